import pytest
import sympy
from sympy import Rational

import symbn
from symbn import ask, parse


def states(answer):
    return [" ".join(world.values()) for world in answer.assignments]


def test_ties_are_listed_in_the_order_of_the_states_and_without_the_evidence():
    best = ask(parse("P(A) = 1/2 \n P(B) = 1/2 \n C := A xor B"), "mpe(C)")
    assert (best.value, best.ties) == (Rational(1, 2), 2)
    assert best.assignments == [{"A": "true", "B": "false"}, {"A": "false", "B": "true"}]


def test_a_near_tie_is_no_tie():
    best = ask(parse("P(A) = 1/2 - 1e-400"), "mpe()")
    assert (best.ties, states(best)) == (1, ["false"])


def test_a_tie_that_floats_would_miss():
    worlds = "a true .1 \n a false .2 \n b true .3 \n c true .2 \n d true .2"
    joint = parse(f"X: a, b, c, d \n P(X, Y): \n {worlds}")
    for model in joint, symbn.network_of(joint, [("X", "Y")]):
        assert states(ask(model, "map(X)")) == ["a", "b"]


def test_summed_variables_add_no_ties():
    assert ask(parse("P(A) = 2/3 \n P(B) = 1/2"), "map(A)").ties == 1


def test_symbols_that_cannot_change_the_winner():
    best = ask(parse("P(A) = 1/3 \n P(B) = 1/2 \n P(C | A) = p \n P(C | ~A) = 1"), "mpe(C)")
    assert states(best) == ["false true", "false false"]
    assert best.value == 1 / (sympy.Symbol("p") + 2)


def test_symbols_that_can():
    with pytest.raises(symbn.Undecided):
        ask(parse("P(A) = p"), "mpe()")
    assert states(ask(parse("P(A) = p"), "mpe() where p = .6")) == ["true"]
