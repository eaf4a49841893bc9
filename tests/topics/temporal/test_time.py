"""Models over time, against matrices and brute force."""

from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Matrix, Rational

import symbn
from symbn import Variable, ask, parse
from tests import oracle

STATES = ["a", "b", "c"]
matrices = st.lists(oracle.rows(3, zeros=False), min_size=3, max_size=3)


def hmm(transition, emission):
    hidden, observed = Variable("X", STATES), Variable("Y", STATES)
    initial = [Rational(1, 2), Rational(1, 3), Rational(1, 6)]
    return symbn.hmm(hidden, observed, initial=initial, transition=transition, emission=emission)


def flipping(stay, arrive):
    return parse(f"P(X[0]) = 1/2 \n P(X[t] | X[t-1]) = {stay} \n P(X[t] | ~X[t-1]) = {arrive}")


@given(matrices, matrices)
def test_the_stationary_distribution_is_fixed_by_a_step(transition, emission):
    model = hmm(transition, emission)
    shares = Matrix([list(symbn.stationary(model, "X").values())])
    assert (shares * Matrix(transition), sum(shares)) == (shares, 1)
    assert list(symbn.stationary(model, "Y").values()) == list(shares * Matrix(emission))


def test_a_stationary_distribution_in_symbols():
    a, b = sympy.symbols("a b")
    found = ask(flipping("1 - a", "b"), "stationary(X=true)")
    assert (found.value, found.conditions) == (b / (a + b), (a + b,))


def test_periodic_and_absorbing_chains_have_one():
    assert symbn.stationary(flipping(0, 1), "X")["true"] == Rational(1, 2)
    assert symbn.stationary(flipping(1, "1/9"), "X")["true"] == 1


def test_a_chain_that_never_moves_has_many():
    with pytest.raises(symbn.QuestionError, match="more than one"):
        symbn.stationary(flipping(1, 0), "X")


def test_a_chain_that_looks_back_two_steps():
    rows = "P(X[t] | X[t-2]) = 1/2 \n P(X[t] | ~X[t-2]) = 1/4"
    model = parse(f"P(X[0]) = 1 \n P(X[1]) = 0 \n {rows}")
    assert symbn.stationary(model, "X")["true"] == Rational(1, 3)


@pytest.mark.slow
@given(matrices, matrices, st.lists(st.integers(0, 2), min_size=3, max_size=3))
def test_filtering_smoothing_prediction_and_the_best_sequence(transition, emission, seen):
    model, paths = hmm(transition, emission), {}
    for path in product(range(3), repeat=5):
        chances = [transition[path[t - 1]][path[t]] for t in range(1, 5)]
        chances += (emission[path[t]][y] for t, y in enumerate(seen, 1))
        paths[path] = sympy.prod(chances) * Rational(3 - path[0], 6)
    total, evidence = sum(paths.values()), {f"Y[{t}]": STATES[y] for t, y in enumerate(seen, 1)}
    for step in 1, 3, 4:
        expected = [
            sum(p for path, p in paths.items() if path[step] == x) / total for x in range(3)
        ]
        assert list(symbn.posterior(model, f"X[{step}]", evidence).values()) == expected
    best = symbn.most_probable(model, "X[0..4]", evidence)
    top = max(paths.values())
    assert (best.value, best.ties) == (top / total, list(paths.values()).count(top))


SIGNALS = symbn.hmm(
    Variable("X"), Variable("O", ["a", "b"]), initial=0.5, transition=[0.7, 0.2],
    emission=[[0.9, 0.1], [0.4, 0.6]],
)  # fmt: skip


@pytest.mark.parametrize("sequence", ["O[1..4] = (a, b, b, a)", "O[1..4]=[a,b,b,a]"])
def test_a_sequence_gives_each_step_its_state(sequence):
    spelled_out = ask(SIGNALS, "P(X[2] | O[1]=a, O[2]=b, O[3]=b, O[4]=a)")
    assert ask(SIGNALS, f"P(X[2] | {sequence})") == spelled_out
    assert ask(SIGNALS, f"P({sequence}) + P({sequence.replace('=', '!=')})").value == 1


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("P(X[2] | a, b)", r"'a' needs a step.*O\[1\]=a"),
        ("P(X[2] | O[1..4] = (a, b))", "here are 2 for 4"),
        ("P(X[2] | O[1..2] = (a, c))", "no state 'c'"),
    ],
)
def test_a_faulty_sequence(question, message):
    with pytest.raises(symbn.SymbnError, match=message):
        ask(SIGNALS, question)


def test_a_step_that_nobody_named_is_not_unrolled():
    model = parse("P(B) = .3\nP(S[t] | B) = .9\nP(S[t] | ~B) = .2")
    answer = ask(model, "P(B | S[1], S[2])")
    assert answer.value == Rational(243, 271)
    assert "S[0]" not in answer.render(steps=True)
    assert list(model.unrolled(2).tables) == ["B", "S[1]", "S[2]"]
    assert ask(model, "P(B | S[0], S[2])").value == answer.value
