"""The laws of logarithms and roots are used only where the signs allow them."""

import pytest
from sympy import Rational

import symbn

COIN = symbn.parse("P(A) = p")
LOGISTIC = "P(A) = 1/(1 + exp(-w))"


@pytest.mark.parametrize(
    "claim",
    [
        "log(P(A)-1) = log(1-P(A))",
        "log(-P(A)) = log(P(A))",
        "log(2p-1) = log(1-2p)",
        "log((2p-1)^2) = 2 log(2p-1)",
        "sqrt((p-1)^2) = p-1",
        "sqrt((2p-1)^2) = 2p-1",
        "log(p-1) - log(1-p) = 0",
        "sqrt(p-1)^2 = p-1",
        "exp(log(p/(p-1))) = p/(p-1)",
    ],
)
def test_what_hangs_on_a_sign_is_not_true(claim):
    try:
        holds = symbn.ask(COIN, claim).value
    except (symbn.UndefinedValue, symbn.Undecided):
        holds = False
    assert holds is False


@pytest.mark.parametrize(
    ("model", "claim"),
    [
        ("P(A) = p", "log(p(1-p)) = log(p) + log(1-p)"),
        ("P(A) = p", "log((p-1)^2) = 2 log(1-p)"),
        ("P(A) = p", "H(A) = -p log2(p) - (1-p) log2(1-p)"),
        ("P(A) = 2p-1", "log(4p-2) = log(2) + log(2p-1)"),
        ("P(A) = 2p-1\nP(B) = 2q-1", "H(A, B) = H(A) + H(B)"),
        ("P(A) = p", "2^log(p) = p^log(2)"),
        ("P(A) = 1+d", "H(A) = d log2(-d) - (1+d) log2(1+d)"),
        ("P(A) = 1-exp(t)", "H(A) = -t exp(t)/log(2) - P(A) log2(P(A))"),
        (LOGISTIC, "log(odds(A)) = w"),
        (LOGISTIC, "log(P(~A)) = -log(1 + exp(w))"),
        (LOGISTIC, "log(P(A)) = w/2 - log(exp(w/2) + exp(-w/2))"),
        ("P(A) = k/(k+m)", "log(P(A)) = log(k) - log(k+m)"),
    ],
)
def test_the_laws_hold_where_the_signs_agree(model, claim):
    assert symbn.ask(symbn.parse(model), claim).value is True


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("-p*log2(p) - (1-p)*log2(1-p)", "exact"),
        ("-p*log2(p/(1-p)) - log2(1-p)", "exact"),
        ("-log2(p^p (1-p)^(1-p))", "exact"),
        ("-log2(p^p (1-p)^p)", "wrong"),
        ("-p*log2(p) - (1-p)*log2(p-1)", "wrong"),
        ("-p*log2(-p) - (1-p)*log2(1-p)", "wrong"),
        ("-p*log2(p/(p-1)) - log2(1-p)", "wrong"),
    ],
)
def test_marking_an_entropy(answer, verdict):
    assert symbn.check(COIN, "H(A)", answer).verdict == verdict


def test_working_with_a_wrong_sign_is_invalid():
    assert symbn.verify("log(P(~A)) = log(1-p)", model=COIN)
    assert not symbn.verify("log(P(~A)) = log(p-1)", model=COIN)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("log(odds(A))", "w", "exact"),
        ("log(odds(A))", "-w", "wrong"),
        ("log(odds(A)) where w = 3", "3", "exact"),
        ("log(P(~A)) - log(P(A)) where w = 3", "-3", "exact"),
        ("log(P(~A))", "-log(1+exp(w))", "exact"),
        ("log(P(~A))", "-log(1+exp(-w))", "wrong"),
        ("P(A)", "1/(1+exp(-sqrt(w^2)))", "wrong"),
    ],
)
def test_marking_on_a_logistic_model(question, answer, verdict):
    assert symbn.check(symbn.parse(LOGISTIC), question, answer).verdict == verdict


@pytest.mark.parametrize("claim", ["sqrt(w^2) = w", "log(w^2) = 2 log(w)"])
@pytest.mark.parametrize("model", [LOGISTIC, "P(A) = 1/(1 + w^2)"])
def test_a_symbol_may_be_negative(model, claim):
    with pytest.raises(symbn.Undecided):
        symbn.ask(symbn.parse(model), claim)


@pytest.mark.parametrize("answer", ["-exp(log(p-1))", "-sqrt(p-1)^2"])
def test_an_answer_that_is_not_real_on_the_way_gets_no_verdict(answer):
    with pytest.raises(symbn.SymbnError, match="no real"):
        symbn.check(COIN, "P(~A)", answer)


@pytest.mark.parametrize(
    ("equation", "solutions"),
    [
        ("log(p-1/2) + log(p-3/4) = log(1/8)", [1]),
        ("log(p-1/2) = log(2p-3/4)", []),
        ("sqrt(p-1/2) = sqrt(2p-3/4)", []),
        ("sqrt(p-1/2) = 0", [Rational(1, 2)]),
    ],
)
def test_a_solution_leaves_all_real(equation, solutions):
    assert symbn.ask(COIN, f"solve({equation}, p)").value == solutions
