"""A question that is only a word, and not quite one that symbn knows."""

import pytest

import symbn
from symbn.errors import UnknownName

DAG = symbn.parse("A -> C <- B")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("topological_sort", "Did you mean 'topological_order'?"),
        ("topological order", "Did you mean 'topological_order'?"),
        ("v-structures", "Did you mean 'v_structures'?"),
        ("non-descendants(A)", "Did you mean nondescendants(X)?"),
        ("parents", "parents is written like this: parents(X)."),
        ("imap", "imap is written like this: imap(A, B, C)."),
        ("alpha", "no symbol is called 'alpha'"),
        ("A", "A is a variable"),
    ],
)
def test_the_word_that_was_meant(question, message):
    with pytest.raises(UnknownName) as caught:
        symbn.ask(DAG, question)
    assert message in caught.value.message


def test_a_symbol_of_the_model_comes_first():
    model = symbn.parse("P(A) = parent")
    assert str(symbn.ask(model, "parent").value) == "parent"
    with pytest.raises(UnknownName, match="Did you mean 'parent'"):
        symbn.ask(model, "parennt")
