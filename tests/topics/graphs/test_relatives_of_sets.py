"""Relatives of several variables, and in a model over time."""

import pytest

import symbn
from symbn import markov

DIAMOND = symbn.parse("A -> B -> D\nA -> C -> D")
OVER_TIME = symbn.parse("""
P(R[0]) = 1/2
P(R[t] | R[t-1]) = .7
P(R[t] | ~R[t-1]) = .3
P(U[t] | R[t]) = .9
P(U[t] | ~R[t]) = .2
""")


def working(question: str) -> str:
    return symbn.ask(DIAMOND, question).steps.render()


@pytest.mark.parametrize(
    "question", ["parents(A, B)", "descendants(B, D)", "ancestors(A, B)", "nondescendants(B, D)"]
)
def test_there_is_none_outside_the_set(question):
    assert "There is none outside the set." in working(question)


def test_a_parent_of_a_set_need_be_no_nondescendant():
    assert "the parents among them" not in working("nondescendants(A, D)")
    assert "the parents among them" in working("nondescendants(D)")


@pytest.mark.parametrize("names", ["R[0]", "R[1]", ["R[1]", "R[4]"]])
def test_descendants_reach_as_far_as_the_children(names):
    below = markov.descendants(OVER_TIME, names)
    assert markov.children(OVER_TIME, names) <= below
    assert below.isdisjoint(markov.nondescendants(OVER_TIME, names))


def test_the_answer_says_how_far_it_goes():
    answer = str(symbn.ask(OVER_TIME, "descendants(R[1])"))
    assert "{U[1], R[2], U[2]}" in answer
    assert "as far as U[2]" in answer


def test_a_variable_with_a_child_in_every_step_has_descendants():
    model = symbn.parse("P(S) = 1/2\nP(U[t] | S) = .9\nP(U[t] | ~S) = .2")
    assert "U[1]" in markov.descendants(model, "S")
