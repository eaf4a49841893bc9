"""The typed functions give what the same question gives as text."""

import pytest

import symbn

MODEL = symbn.parse("""
Grade: high, mid, low
P(A) = 1/5
P(Grade | A) = 1/2, 1/3, 1/6
P(Grade | ~A) = 1/10, 3/10, 3/5
P(B | Grade):
  high .9
  mid  .5
  low  .2
""")


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"B": True}, "B"),
        ({"b": "FALSE", "A": True}, "~B, A"),
        ("A or not B", "A or not B"),
        (symbn.do({"B": True}), "do(B)"),
        (symbn.jeffrey("B", {True: 0.7}), "jeffrey(B: .7)"),
        (symbn.bayes_factor("A", {True: "k"}), "factor(A: k)"),
        (symbn.likelihood("B", {True: 4, False: 1}), "likelihood(B: 4, ~B: 1)"),
        ([{"A": False}, symbn.jeffrey("B", {True: "1/3"})], "~A, jeffrey(B: 1/3)"),
    ],
)
def test_each_kind_of_evidence(given, text):
    table = symbn.ask(MODEL, f"P(Grade | {text})").value
    found = symbn.posterior(MODEL, "Grade", given)
    assert list(found.items()) == [(state, table[state]) for state in ("high", "mid", "low")]


@pytest.mark.parametrize(
    ("function", "arguments", "text"),
    [
        (symbn.probability, ({"A": True, "Grade": "low"}, "B"), "P(A, low | B)"),
        (symbn.odds, ("A", "B"), "odds(A | B)"),
        (symbn.entropy, (["A", "B"], "Grade"), "entropy(A, B | Grade)"),
        (symbn.entropy, ("A", (), {"B": True}), "entropy(A | B=true)"),
        (symbn.mutual_information, ("A", "B"), "MI(A; B)"),
        (symbn.mutual_information, ("A", "Grade", "B"), "MI(A; Grade | B)"),
        (symbn.kl_divergence, ("Grade", "B"), "KL(P(Grade | B); P(Grade))"),
        (symbn.parameters, (), "parameters"),
    ],
)
def test_each_kind_of_number(function, arguments, text):
    assert function(MODEL, *arguments) == symbn.ask(MODEL, text).value


def test_most_probable():
    assert symbn.most_probable(MODEL, given="B") == symbn.ask(MODEL, "mpe(B)")
    assert symbn.most_probable(MODEL, "Grade", "B") == symbn.ask(MODEL, "map(Grade | B)")


def test_dsep():
    assert symbn.dsep(MODEL, "A", "B", given="Grade")
    assert not symbn.dsep(MODEL, "A", "B")


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((MODEL, "Grad"), symbn.UnknownName, "Did you mean 'Grade'"),
        ((MODEL, "A", {"Grade": "hihg"}), symbn.UnknownName, "Did you mean 'high'"),
        ((MODEL, ["A", "B"]), symbn.QuestionError, "one variable"),
        ((MODEL, "A", "Grade"), symbn.QuestionError, "name a state"),
        ((MODEL, "A", 3), symbn.QuestionError, "states by variable"),
        ((MODEL, "A", "B, ~B"), symbn.ImpossibleEvidence, "impossible"),
        (("model.bn", "A"), symbn.ModelError, "symbn.load"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        symbn.posterior(*arguments)
