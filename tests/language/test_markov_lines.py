import pytest
import sympy
from hypothesis import given

import symbn
from symbn.formats import bn
from symbn.markov import MarkovFactor, MarkovNetwork, undirected_graph
from symbn.testing import markov_networks, undirected_graphs

STATES = "A, B: 0, 1\n"
A, B = (symbn.Variable(name, [0, 1]) for name in "AB")


@pytest.mark.parametrize(
    "lines",
    [
        "factor f(A, B) = 30, 5, 1, 10",
        "factor f(A,B)=30,5,1,10",
        "Factor f (A, B) = [30, 5, 1, 10]",
        "factor f(A, B): 30 5 1 10",
        "factor f(A, B) = 30; 5; 1; 10",
        "factor f(A, B) = 3e1, 10/2, 100%, 2 * 5",
        "factor f(A, B):\n  0 0 30\n  0 1 5\n  1 0 1\n  1 1 10",
        "factor f(A, B):\r\n1,1,10\r\n\r\n0,0,30\r\n0,1,5\r\n1,0,1",
        "factor f(A, B):\n  B A weight\n  0 0 30\n  0 1 1\n  1 0 5\n  1 1 10",
        "factor f(A, B):\n| A | B | f(A, B) |\n|---|---|---|\n|0|0|30|\n|0|1|5|\n|1|0|1|\n|1|1|10|",
        "A -- B\nfactor f(A, B) = 30, 5, 1, 10",
    ],
)
def test_one_factor_as_it_is_typed(lines):
    assert symbn.parse(STATES + lines) == MarkovNetwork([MarkovFactor("f", [A, B], [30, 5, 1, 10])])


@pytest.mark.parametrize("text", ["A -- B -- C", "A--B, B--C", "A — B\nC - B", "B\nA -- B; C -- B"])
def test_a_bare_graph_as_it_is_typed(text):
    assert symbn.parse(text) == undirected_graph([("A", "B"), ("B", "C")])


def test_factors_that_share_a_name_all_count():
    model = symbn.parse(STATES + "factor f(A, B) = 1, 2, 3, 4\n" * 2)
    assert list(model.potentials) == ["f1", "f2"]
    assert "Each counts" in model.notes[0]
    assert symbn.ask(model, "P(A=1)").value == sympy.Rational(5, 6)


def test_a_list_of_weights_says_which_states_it_took():
    model = symbn.parse("factor f(A) = 1, 3")
    assert "true first" in model.notes[0]
    assert symbn.ask(model, "P(A)").value == sympy.Rational(1, 4)


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        ("factor: a, b\nP(factor) = .3, .7", "P(factor=a)", "3/10"),
        ("factor -> clique\nP(factor) = .3", "P(factor)", "3/10"),
        ("jointree: {a, b}\nP(jointree) = .3, .7", "P(jointree=a)", "3/10"),
        ("X: factor, b\nP(X) = 1, 0\nP(Y | X):\nfactor p(1 - p)\nb 1 - p", "P(Y)", "p*(1 - p)"),
        ("X: a, b\nP(X) = 1, 0\nP(Y | X):\na 1 - p\nb p", "P(Y)", "1 - p"),
        ("factor, B: 0, 1\nfactor -- B\nfactor f(factor, B) = 1, 2, 3, 4", "P(factor=1)", "7/10"),
    ],
)
def test_the_new_words_take_no_name(text, question, value):
    assert str(symbn.ask(symbn.parse(text), question).value) == value


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("factor f(A, B) = 1, 2, 3", "3 weights, and needs 4"),
        ("factor f(A, B) = 1,5, 2, 3, 4", "ambiguous"),
        ("factor f(A) = 1,000", "1,000"),
        ("factor f(A, B) = 1, -2, 3, 4", "negative weight -2"),
        ("factor f(A) = 0, 0", "no world has any weight"),
        ("factor f(A) = w, -1 - w", "no value of the symbols"),
        ("factor f(A, A) = 1, 2, 3, 4", "stands twice"),
        ("factor f(A, B):\n 0 0 1\n 0 1 1\n 1 1 1", "no row for A=1, B=0"),
        ("factor f(A):\n 0 1\n 1 1\n 0 2", "given twice"),
        ("factor f(A):\n 0 1 2\n 1 1", "one weight"),
        ("factor f(A):\n 0 1\n 2 1", "no state '2'"),
        ("factor f(A, B)", "a factor looks like"),
        ("factor f() = 1", "a factor looks like"),
        ("factor f(A):", "weights are missing"),
        ("factor f(a) = 1, 2", "Write A"),
        ("factor A(B) = 1, 2", "a factor and of a variable"),
        ("factor P(A) = 1, 2", "another name"),
        ("factor f(X[t]) = 1, 2", "no steps in time"),
        ("factor f(A) = 1, 2\nP(B) = .5", "belongs to a Bayesian network"),
        ("A -> B\nB -- C", "belongs to a Bayesian network"),
        ("A -> B -- C", "a graph is written like"),
        ("A -- A", "to itself"),
        ("A -- B\nfactor f(A) = 1, 2", "no factor has both"),
        (f"factor f({', '.join(f'X{i}' for i in range(30))}) = 1", "too large"),
    ],
)
def test_refusals_name_their_line(lines, said):
    with pytest.raises(symbn.SymbnError, match=said) as error:
        symbn.parse(STATES + lines)
    assert error.value.place.line > 1


@given(markov_networks() | undirected_graphs().filter(lambda own: own.edges))
def test_what_is_saved_reads_back(model):
    """A graph without any edge is of both kinds, and is read as a Bayesian network."""
    saved = symbn.parse(bn.write(model))
    assert (saved, saved.variables) == (model, model.variables)


def test_odd_names_read_back():
    odd = [symbn.Variable(name, ["no way", "ask"]) for name in ("ask", "a b", "0", "factor")]
    factors = [MarkovFactor("my factor", odd[:3], range(8)), MarkovFactor("or", odd[3:], ["w", 1])]
    chain = [("ask", "a b"), ("a b", "0"), ("0", "factor")]
    for model in MarkovNetwork(factors), undirected_graph(chain, odd):
        assert symbn.parse(bn.write(model)) == model


def test_a_factor_from_python():
    by_rows = MarkovFactor("f", [A, B], {(0, 0): 30, (0, 1): "5", (1, 1): 10, (1, 0): 1.0})
    assert by_rows == MarkovFactor("f", [A, B], [30, 5, 1, 10])
    assert by_rows.weight(0, 1) == 5
    with pytest.raises(symbn.ModelError, match="no row for 1"):
        MarkovFactor("f", [A], {0: 1})
    with pytest.raises(symbn.ModelError, match="two factors are called f"):
        MarkovNetwork([by_rows, by_rows])
    with pytest.raises(symbn.ModelError, match="Use one Variable"):
        MarkovNetwork([by_rows], variables=[symbn.Variable("A")])
