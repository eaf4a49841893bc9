"""A known mistake may give its answer in any shape, or as an attempt at a `Query`."""

import random
from dataclasses import replace

import pytest

import symbn
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.numbers import TableOfValues
from symbn.exams import choices
from symbn.exams.template import Asked, Variant
from symbn.inference.conditioned import Options
from symbn.topics.probability.questions.marginals import AllMarginals

RAIN = "P(A) = 1/3\nP(B | A) = 6/7\nP(B | ~A) = 1/7"


def swapped(attempt):
    if isinstance(attempt.question, AllMarginals):
        p = attempt.model.tables["A"].values[0]
        rows = {("false", "A"): p, ("true", "A"): 1 - p}
        yield "Swapped.", TableOfValues(ValueTable(("state", "variable"), rows))


def unconditioned(attempt):
    if isinstance(attempt.question, AllMarginals):
        yield "No evidence.", attempt.asking(replace(attempt.question, given=()))


def unmarried(attempt):
    yield "Not married.", Graph([("A", "C"), ("B", "C")], link="--")


MISTAKES = {"swapped": swapped, "unconditioned": unconditioned, "unmarried": unmarried}


def causes(text, question, answer):
    found = symbn.check(symbn.parse(text), question, answer, mistakes=MISTAKES)
    assert found.verdict == "wrong"
    return [cause.name for cause in found.causes]


@pytest.mark.parametrize(
    ("answer", "names"),
    [
        ("2/3; 1/3", ["swapped"]),
        ("0.667; 0.333", ["swapped"]),
        ("1/3; 2/3", ["unconditioned"]),
        ("0.665; 0.335", []),
    ],
)
def test_a_table_is_compared_by_its_values(answer, names):
    assert causes(RAIN, "marginals(A | B)", answer) == names


def test_a_table_with_symbols():
    assert causes(RAIN.replace("1/3", "p"), "marginals(A | B)", "1 - p; p") == ["swapped"]


def test_a_discrete_shape_is_compared_by_is_same():
    assert causes("A -> C <- B", "moral", "C -- B, C -- A") == ["unmarried"]
    assert causes("A -> C <- B", "moral", "C -- B") == []


@pytest.mark.parametrize(
    ("text", "question", "mistaken", "count"),
    [(RAIN, "marginals(A | B)", "2/3; 1/3", 4), ("A -> C <- B", "moral", "A -- C; B -- C", 2)],
)
def test_mistaken_shapes_are_offered_as_choices(monkeypatch, text, question, mistaken, count):
    monkeypatch.setattr(choices, "SLIPS", MISTAKES)
    variant = Variant("", "", symbn.parse(text), (Asked("Q1", question),))
    (asked,) = choices.with_choices(variant, 4, random.Random(1), Options()).questions
    assert mistaken in asked.choices.values()
    passing = [symbn.check(variant.model, question, own).passes for own in asked.choices.values()]
    assert (len(passing), sum(passing)) == (count, 1)
