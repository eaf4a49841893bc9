"""Hidden causes and trials in a `.bn` file."""

import pytest
from sympy import Rational

import symbn
from symbn.causal import CausalGraph
from symbn.formats import bn

BOW = "X -> Y\nX <-> Y\n"


@pytest.mark.parametrize(
    "text",
    [
        "X -> Y; X <-> Y",
        "Y <- X\nY ↔ X",
        "X→Y\r\nX<-->Y",
        "X <-> Y <- X",
        "X -> Y, Y <-> X, X <-> Y",
    ],
)
def test_spellings_of_a_hidden_common_cause(text):
    assert symbn.parse(text) == CausalGraph([("X", "Y")], [("X", "Y")])


@pytest.mark.parametrize(
    "line", ["hidden U, V", "Hidden U\nlatent V;", "unobserved V, U  # unknown"]
)
def test_spellings_of_hidden(line):
    model = symbn.parse(f"U -> X <- V\n{line}")
    assert isinstance(model, symbn.Network)
    assert set(model.roles.hidden) == {"U", "V"}


@pytest.mark.parametrize(
    "trial",
    [
        "P(Y | do(X)) = .3\nP(Y | do(~X)) = 10%",
        "P(~Y | DO(X=true)) = .7\nP(Y | do(X=false)) = .1, .9",
        "P(Y | do(X)):\n  true .3\n  false .1",
    ],
)
def test_spellings_of_a_trial(trial):
    assert symbn.ask(symbn.parse(BOW + trial), "ATE(X; Y)").value == Rational(1, 5)


@pytest.mark.parametrize(
    "text",
    [
        BOW + "exposure X\noutcome Y\nLone",
        BOW + "P(X) = p\nP(Y | X) = .5\nP(Y | ~X) = .25\nP(Y | do(X)) = q",
        BOW + "U -> X\nU: a, b, c\nhidden U\nP(Y, X):\n  true true .5\n  false true .5",
        BOW + "Z -> X\nP(X, Y | Z) = .2\nP(Z) = .5",
        "P(U) = .5\nX := U\nhidden U",
    ],
)
def test_it_reads_back(text):
    model = symbn.parse(text)
    assert symbn.parse(bn.write(model)) == model


def test_the_new_words_take_no_name():
    text = "outcome: hidden, exposure\nP(outcome):\nhidden p\nexposure 1 - p\n"
    model = symbn.parse(text + "P(latent | exposure) = .5\nP(latent | outcome=hidden) = .1")
    assert not model.roles
    assert str(symbn.ask(model, "P(outcome=hidden)").value) == "p"
    assert symbn.ask(symbn.parse("hidden -> outcome"), "parents(outcome)").value == {"hidden"}
    assert symbn.ask(symbn.parse("P(A) = PN"), "PN(1 - PN)").value is not None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X <-> X", "itself"),
        ("Z -> X <=> Y", "A <-> B"),
        (BOW + "hidden Z", "no variable is called 'Z'"),
        (BOW + "hidden X Y", "lists names"),
        (BOW + "hidden: X", "leave out the colon"),
        (BOW + "hidden X\nexposure X", "Keep one"),
        (BOW + "Y -> X", "cycle"),
        ("A -- B\nhidden A", "Markov network"),
        (BOW + "P(Y | do(X)) = 1.5", "more than 1"),
        (BOW + "P(Y | do(X)) = .5\nP(~Y | do(X)) = .4", "sum to"),
        (BOW + "P(Y | do(X)) = .5\nP(Y | do(X)) = .5", "twice"),
        (BOW + "P(X | do(X)) = .5", "twice"),
        (BOW + "hidden X\nP(Y | do(X)) = .5", "X is hidden"),
        (BOW + "Z -> X\nP(X, Y):\n  true true 1", "hidden Z"),
        (BOW + "decision D", "decisions"),
        ("X[t-1] -> X[t]\nX[t] <-> Y[t]", "over time"),
        ("P(Y | do(X), Z) = .5", "needs a graph"),
    ],
)
def test_faults(text, message):
    with pytest.raises(symbn.SymbnError, match=message) as caught:
        symbn.parse(text)
    assert caught.value.place is not None


def test_questions_about_the_graph():
    model = symbn.parse("Z -> X\n" + BOW)
    assert symbn.ask(model, "dsep(Z _|_ Y | X)").value is False
    assert symbn.ask(model, "paths(Z; Y)").value == ["Z -> X -> Y", "Z -> X <-> Y"]
    assert symbn.ask(model, "ancestors(Y)").value == {"X", "Z"}
    assert symbn.dsep(symbn.parse("A <-> B <-> C"), "A", "C")
    with pytest.raises(symbn.QuestionError, match="needs a network"):
        symbn.ask(model, "cpdag")
