"""Models that are built in Python."""

import math
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Rational

import symbn
from symbn import Joint, Network, Table, TemporalModel, Variable

A, B, C = map(Variable, "ABC")
GRADE = Variable("Grade", ["high", "mid", "low"])


@pytest.mark.parametrize(
    "row",
    [["1/2", "1/3", "1/6"], [0.5, Fraction(1, 3)], {"low": "1/6", "high": "50%"}],
)
def test_ways_to_give_a_row(row):
    assert list(Table(GRADE, row).row().values()) == [Rational(1, n) for n in (2, 3, 6)]


def test_listed_rows_have_the_last_parent_fastest():
    rows = {(True, True): 0.1, (True, False): 0.2, (False, True): 0.3, (False, False): 0.4}
    assert Table(C, [0.1, 0.2, 0.3, 0.4], [A, B]) == Table(C, rows, [A, B])


@pytest.mark.parametrize(
    ("states", "true"),
    [(["no", "Yes"], "Yes"), ([0, 1], "1"), (["T", "F"], "T"), (["a", "b"], None), (["on"], None)],
)
def test_which_variables_are_boolean(states, true):
    assert Variable("X", states).true_state == true


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: Variable("X", ["a", "a"]), "twice"),
        (lambda: Variable("X", "ab"), "as a list"),
        (lambda: Variable("X", []), "no states"),
        (lambda: Table(A, [0.5, 0.4]), "sums to 9/10"),
        (lambda: Table(A, -0.1), "negative"),
        (lambda: Table(A, 1.5), "more than 1"),
        (lambda: Table(A, ["p", "p"]), "not to 1"),
        (lambda: Table(B, {True: 0.5}, [A]), "no row"),
        (lambda: Table(B, [0.5] * 4, [A, A]), "twice"),
        (lambda: Network([]), "no variables"),
        (lambda: Network([Table(A, 0.5), Table(A, 0.5)]), "two tables"),
        (lambda: Network([Table(B, [0.5, 0.5], [A])]), "has no table"),
        (lambda: Network([Table(B, [1, 1], [A]), Table(Variable("A", [0, 1]), 1)]), "states"),
        (lambda: symbn.bare_graph([("A", "B"), ("B", "A")]), "cycle: . -> . -> ."),
        (lambda: Joint([A], {(True,): 0.5}), "sums to 1/2"),
        (lambda: Joint([A, B], {(True,): 1}), "a state for each"),
        (lambda: TemporalModel([Table(A, 0.5)]), "needs a template"),
        (lambda: symbn.noisy_or(A, {GRADE: 0.5}), "Boolean"),
        (lambda: symbn.noisy_or(A, {B: 2}), "above 1"),
    ],
)
def test_parts_that_make_no_model(build, words):
    with pytest.raises(symbn.ModelError, match=words):
        build()


def test_a_model_cannot_be_changed():
    model = Network([Table(A, 0.5)])
    with pytest.raises(TypeError):
        model.tables["B"] = Table(B, 0.5)
    with pytest.raises(ValueError, match="read-only"):
        model.tables["A"].values[0] = 1


def test_a_noisy_or_fails_only_if_every_cause_does():
    backwards, q = Variable("B", ["no", "yes"]), sympy.Symbol("q")
    table = symbn.noisy_or(C, {A: "9/10", backwards: q}, leak="1/100")
    for a, b in product([True, False], repeat=2):
        failures = [Rational(99, 100), Rational(1, 10) ** int(a), (1 - q) ** int(b)]
        assert sympy.expand(table.row(a, b)["false"] - math.prod(failures)) == 0


def test_a_logical_node():
    table = symbn.logical(C, "A and Grade != low", [A, GRADE])
    assert [table.row(a, g)["true"] for a in A.states for g in GRADE.states] == [1, 1, 0, 0, 0, 0]


def test_a_bare_graph_has_a_symbol_for_each_free_parameter():
    model = symbn.bare_graph([("A", "Grade")], [GRADE, "Lone"])
    assert len(model.symbols) == symbn.parameters(model) == 6


def test_an_unrolled_hmm_is_the_network_that_one_would_write():
    model = symbn.hmm(A, B, initial=0.5, transition=[0.7, 0.3], emission=[0.9, 0.2])
    start, hidden, seen = map(Variable, ["A[0]", "A[1]", "B[1]"])
    tables = (
        Table(start, 0.5),
        Table(hidden, [0.7, 0.3], [start]),
        Table(seen, [0.9, 0.2], [hidden]),
    )
    assert model.unrolled(1) == Network(tables)
    with pytest.raises(symbn.TooLarge, match="stationary"):
        model.unrolled(10**6)
