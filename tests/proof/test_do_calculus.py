"""The kernel takes a rule just when it is true, and no derivation that has been tampered with."""

import random
from dataclasses import replace
from itertools import product

import pytest

import symbn
from symbn.graph.projection import Projection
from symbn.proof.kernel.claims import Rejected
from symbn.proof.kernel.do_calculus import Lemma, Step, check_derivation, holds, licence_for
from symbn.proof.kernel.formulas import Product, Quotient, Sum, Term, are_equal
from symbn.topics.causal.deriving import derivation
from tests.causes import Tables, random_diagram


def term(outcome, actions="", seen=""):
    return Term(*map(frozenset, (outcome, actions, seen)))


@pytest.mark.parametrize("seed", range(90))
def test_a_rule_holds_just_when_its_equation_does(seed):
    chance, rule = random.Random(seed), seed % 3 + 1
    diagram = random_diagram(chance, 5, 2, has_hidden=False)
    y, z, x, w, more = chance.sample(diagram.names, 5)
    z, x, w = z + more * (seed % 2), x * chance.randint(0, 1), w * chance.randint(0, 1)
    left = term(y, x, w + z) if rule < 3 else term(y, x + z, w)
    right = term(y, x + z, w) if rule == 2 else term(y, x, w)
    licence, truth = licence_for(diagram.parents(), left, right), Tables.random(diagram, chance)
    values = {
        truth.effect(*(dict.fromkeys(part, "1") for part in (own.outcome, own.actions, own.seen)))
        for own in (left, right)
    }
    assert licence == licence_for(diagram.parents(), right, left)
    assert (licence.rule, holds(diagram.parents(), licence)) == (rule, len(values) == 1)


@pytest.mark.parametrize(
    "other",
    [term("Y", "X"), term("Z", "X"), term("Y", "", "Z"), term("Y", "Z"), term("Y", "XZ", "W")],
)
def test_other_changes_are_no_rule(other):
    with pytest.raises(Rejected):
        licence_for(dict.fromkeys("WXYZ", ()), term("Y", "X"), other)


def summed(over, *factors):
    return Sum(frozenset(over), Product(factors))


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (term("Y", "X"), summed("Z", term("Y", "X", "Z"), term("Z", "X")), True),
        (term("Y", "X"), summed("Z", term("Y", "X", "Z"), term("Z")), False),
        (term("Y", "", "X"), summed("Z", term("Y", "", "XZ"), term("Z")), False),
        (term("Y", "", "X"), Quotient(term("XY"), term("X")), True),
        (term("Y"), summed("Z", term("Y")), False),
        (term("Y"), summed("X", term("Y", "X")), False),
        (term("Y"), summed("Z", term("YZ"), summed("Z", term("Z"))), True),
        (
            Product((term("M", "", "X"), summed("X", term("Y", "", "XM"), term("X")))),
            summed("X", term("M", "", "X"), term("Y", "", "XM"), term("X")),
            False,
        ),
        (
            summed("A", term("A", "", "W"), summed("B", term("Y", "", "AB"), term("B"))),
            summed("AB", term("B"), term("A", "", "W"), term("Y", "", "AB")),
            True,
        ),
    ],
)
def test_the_laws_of_probability(left, right, expected):
    assert are_equal(left, right) == are_equal(right, left) == expected


def test_a_derivation_needs_its_graph_and_every_step():
    causes = symbn.parse("X -> M -> Y\nX <-> Y").causes
    parents = causes.full.parents
    lemmas = derivation(parents, Projection.of(causes), term("Y", "X"))
    check_derivation(parents, lemmas)
    with pytest.raises(Rejected, match="does not hold"):
        check_derivation({**parents, "Y": ("X", *parents["Y"])}, lemmas)
    for place in range(len(lemmas) - 1):
        with pytest.raises(Rejected, match="not been proved"):
            check_derivation(parents, lemmas[:place] + lemmas[place + 1 :])
    for place, gone in product(range(len(lemmas)), range(4)):
        steps = lemmas[place].steps
        if gone < len(steps) - 1:
            shorter = replace(lemmas[place], steps=steps[:gone] + steps[gone + 1 :])
            with pytest.raises(Rejected):
                check_derivation(parents, [*lemmas[:place], shorter])
    with pytest.raises(Rejected, match="laws of probability"):
        check_derivation(parents, [Lemma(term("Y", "X"), (Step(term("Y", "", "X")),))])
