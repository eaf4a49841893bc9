"""Gibbs sampling on Markov networks, against sums over all worlds."""

import math
import random
from fractions import Fraction
from itertools import product

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn.testing import markov_networks
from symbn.topics.sampling.at_random import starts
from symbn.topics.sampling.questions.chain_facts import Matrix
from symbn.topics.sampling.questions.gibbs import Blanket
from symbn.topics.sampling.result import FirstSamples
from tests.topics.sampling.test_working import all_working, asked, fact_of

RING = symbn.parse("""
A, B, C, D: 0, 1
factor f1(A, B) = 30, 5, 1, 10
factor f2(B, C) = 100, 1, 1, 100
factor f3(C, D) = 1, 100, 100, 1
factor f4(D, A) = 100, 1, 1, 100
""")
LOCKED = symbn.parse("A, B: 0, 1\nfactor f(A, B) = 1, 0, 0, 2")


def weights(model):
    """By the states of each world."""

    def weight(states):
        world = dict(zip(model.variables, states, strict=True))
        return math.prod(factor.entry(world) for factor in model.potentials.values())

    return {states: weight(states) for states in product(*(v.states for v in model.variables))}


@given(markov_networks(max_variables=4), st.data())
def test_a_draw_is_the_conditional_given_all_others(model, data):
    (first, *others), each = model.variables, weights(model)
    state, *rest = data.draw(st.sampled_from([states for states, own in each.items() if own]))
    evidence = ", ".join(f"{v}={own}" for v, own in zip(others, rest, strict=True))
    found = symbn.ask(model, f"gibbs({first}={state} | {evidence})")
    assert found.value == each[state, *rest] / sum(each[own, *rest] for own in first.states)


@settings(max_examples=15)
@given(markov_networks(max_variables=4, max_states=2), st.randoms(use_true_random=True))
def test_no_false_alarm_in_the_working(model, chance):
    list(all_working(model, model.variables, chance))


def test_working_with_symbols():
    model = symbn.parse("A, B: 0, 1\nfactor g(A, B) = exp(t), 1, w, exp(t)\nfactor h(A) = 1, 2")
    asked_about = {
        q.split("(")[0]
        for n in range(6)
        for q in all_working(model, model.variables, random.Random(n))
    }
    assert asked_about >= {"gibbs", "transition", "estimate"}
    assert symbn.ask(model, "gibbs(A=1 | B=0) where t = 0, w = 3").value == Fraction(6, 7)


@settings(max_examples=40)
@given(markov_networks(max_variables=4, max_states=2))
def test_a_chain_is_called_reducible_if_its_worlds_fall_apart(model):
    possible = [states for states, own in weights(model).items() if own]
    moves = networkx.Graph(
        (a, b) for a, b in product(possible, repeat=2) if sum(map(str.__ne__, a, b)) <= 1
    )
    run = symbn.sample(model, samples=20, burn_in=0, seed=0)
    assert set(run.rows()) <= set(possible)
    assert "Where it holds" in run.steps.render()
    matrix = symbn.ask(model, f"transition({', '.join(map(str, model.variables))})")
    is_reducible = not networkx.is_connected(moves)
    assert bool(run.warnings) == matrix.as_dict()["reducible"] == is_reducible


@pytest.mark.parametrize("question", [None, "P(A=1 | C=0)", "P(B=* | A=1 or D=0, factor(C=1: 3))"])
def test_estimates_lie_near_the_exact_values(question):
    run = symbn.sample(RING, question, seed=1)
    assert (run.method, run.warnings) == ("gibbs", [])
    for estimate in run.estimates:
        assert estimate.exact == symbn.ask(RING, estimate.question).value
        assert abs(estimate.value - estimate.exact) < 4 * estimate.standard_error


def test_a_chain_that_is_stuck_without_zeros_is_noticed():
    model = symbn.parse("A, B: 0, 1\nfactor f(A, B) = 1e9, 1, 1, 1e9")
    assert "not mixed" in symbn.sample(model, seed=1).warnings[0]


def test_a_start_is_searched_for_where_guessing_fails(monkeypatch):
    monkeypatch.setattr(starts, "_TRIES", 0)
    run = symbn.sample(LOCKED, given="A=1 or B=1", samples=3, seed=0)
    assert set(run.rows()) == {("1", "1")}


def test_what_is_impossible_is_refused():
    with pytest.raises(symbn.ImpossibleEvidence, match="evidence is impossible"):
        symbn.sample(LOCKED, given="A=0, B=1")
    with pytest.raises(symbn.ImpossibleEvidence, match="the start"):
        symbn.sample(LOCKED, start="A=0, B=1")
    empty = symbn.parse("A, B: 0, 1\nfactor f(A, B) = 1, 0, 0, 2\nfactor g(A, B) = 0, 1, 1, 0")
    for ask in (lambda: symbn.sample(empty), lambda: symbn.ask(empty, "transition(A, B)")):
        with pytest.raises(symbn.ImpossibleEvidence, match="Z = 0"):
            ask()


@pytest.mark.parametrize("method", ["forward", "rejection", "weighting"])
def test_methods_that_need_parents_are_refused(method):
    with pytest.raises(symbn.QuestionError, match="needs conditional tables"):
        symbn.sample(RING, method=method)
    with pytest.raises(symbn.QuestionError, match="needs conditional tables"):
        symbn.ask(RING, f"sample(.1, .2, .3, .4; {method})")


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        ("weight(A=1 | B=0)", "needs conditional tables"),
        ("estimate(A=1 | B=0; (A=1); weighting)", "needs conditional tables"),
        ("estimate(A=1 | do(B=0); (A=1))", "do needs arrows"),
        ("gibbs(A=1 | do(B=0), D=1)", "do needs arrows"),
        ("gibbs(A=1 | B=0)", "a state for D"),
    ],
)
def test_refusals(question, fault):
    with pytest.raises(symbn.QuestionError, match=fault):
        symbn.ask(RING, question)


def test_given_numbers_make_a_chain():
    found = symbn.ask(RING, "sample(.3, .9, .2, .5 | C=0, D=1; start: (A=0, B=0))")
    # A=0 has 3/13 given B=0. B=0 has 10/11 given A=1, and 600/601 given A=0.
    assert [(own["A"], own["B"]) for own in found.assignments] == [("1", "0"), ("0", "0")]


def test_marking():
    question = "gibbs(A=1 | B=0, D=1)"
    assert symbn.check(RING, question, "100/(30 + 100)").verdict == "exact"
    assert symbn.check(RING, question, "100").verdict == "wrong"


def test_false_claims_are_noticed():
    blanket, is_refused = fact_of(Blanket, asked(RING, "gibbs(A=1 | B=0, D=1)"))
    assert is_refused(members=blanket.members[:1])
    matrix, is_refused = fact_of(Matrix, asked(RING, "transition(A, B | C=0, D=1)"))
    assert is_refused(rows=dict(zip(matrix.rows, reversed(matrix.rows.values()), strict=True)))
    _, is_refused = fact_of(FirstSamples, lambda: symbn.sample(LOCKED, samples=5, seed=0).steps)
    assert is_refused(rows=(("0", "1"),))


def test_a_wrong_chain_is_marked():
    question = "sample(.3, .9 | C=0, D=1; start: (A=0, B=0))"
    verdicts = [symbn.check(RING, question, f"A=1, B={state}").verdict for state in (0, 1)]
    assert verdicts == ["exact", "wrong"]
