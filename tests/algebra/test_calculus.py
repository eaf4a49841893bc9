"""Substitution, derivatives, limits and solutions, as they are asked for."""

import pytest
import sympy
from sympy import Rational, exp, log, sqrt

import symbn
from symbn import ask, parse

p, q, k, t = sympy.symbols("p q k t")
TEST = "P(D) = p \n P(T | D) = 9/10 \n P(T | ~D) = q"
TWO = "P(A) = p \n P(B) = p"


@pytest.mark.parametrize(
    ("model", "question", "expected"),
    [
        (TEST, "P(D | T) where p = 1/10, q = .3", Rational(1, 4)),
        (TEST, "P(D | T) where q = 9/10", p),
        (TEST, "diff(P(T), p)", Rational(9, 10) - q),
        (TEST, "diff(P(D | T), p) where p = 0, q = 1/10", 9),
        (TEST, "limit(P(D | T), q -> 0)", 1),
        (TWO, "limit(P(A | A or B), p -> 0)", Rational(1, 2)),
        ("P(A) = k/(k+1)", "odds(A)", k),
        ("P(A) = k/(k+1)", "limit(P(A), k -> oo)", 1),
        ("P(A) = exp(-t) \n P(B) = exp(-t)", "P(A, B)", exp(-2 * t)),
        ("P(A) = exp(-t)", "limit(P(A), t -> oo)", 0),
        ("P(A) = sqrt(2)/2 \n P(B) = sqrt(2)/2", "P(A, B)", Rational(1, 2)),
        ("A -> B", "P(B | ~A)", sympy.Symbol("theta_B_true__A_false")),
    ],
)
def test_closed_forms(model, question, expected):
    assert sympy.simplify(ask(parse(model), question).value - expected) == 0


@pytest.mark.parametrize(
    ("model", "question", "solutions"),
    [
        (TWO, "solve(P(A, B) = 1/4, p)", [Rational(1, 2)]),
        (TWO, "solve(P(A, B) = 1/2, p)", [sqrt(2) / 2]),
        (TWO, "solve(P(A, ~B) = 3/16, p)", [Rational(1, 4), Rational(3, 4)]),
        (TWO, "solve(P(A, ~B) = 1/2, p)", []),
        (TWO, "solve(P(A, B) = 4, p)", []),
        (TWO, "solve(P(B | A) = 0, p)", []),
        ("P(A) = p \n P(B) = 3p", "solve(P(A) = 1/2, p)", []),
        ("P(A) = exp(-t)", "solve(P(A) = 1/2, t)", [log(2)]),
        (TEST, "solve(P(D | T) = 1/2, p) where q = 1/10", [Rational(1, 10)]),
    ],
)
def test_only_valid_solutions_are_kept(model, question, solutions):
    assert ask(parse(model), question).value == solutions


def test_a_closed_form_names_what_it_cancelled():
    found = ask(parse(TWO), "P(B | A)")
    assert (found.value, found.conditions) == (p, (p,))


@pytest.mark.parametrize(
    ("question", "error"),
    [
        ("P(D) where p = 2", symbn.QuestionError),
        ("P(T | D) where p = 0", symbn.ImpossibleEvidence),
        ("limit(P(D), p -> oo)", symbn.QuestionError),
        ("limit(1/(2p - 1), p -> 1/2)", symbn.UndefinedValue),
        ("solve(P(D) = p, p)", symbn.Undecided),
        ("solve(P(T) = 1/2, p)", symbn.Undecided),
        ("P(D | T) > P(D)", symbn.Undecided),
    ],
)
def test_what_has_no_answer(question, error):
    with pytest.raises(error):
        ask(parse(TEST), question)
