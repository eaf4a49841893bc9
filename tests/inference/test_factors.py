"""A model that offers nothing but factors, whose weights sum to anything, against brute force."""

import math
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbn
from symbn.algebra.rings import Integers
from symbn.asking.asking import answer
from symbn.inference.conditioned import Options
from symbn.inference.elimination import integer_factor
from symbn.inference.factor import Factor, sizes_of
from symbn.inference.junction_tree import HuginTree, JunctionTree
from symbn.inference.plan import follow, make_plan
from symbn.inference.running import MaxProduct, SumProduct
from symbn.model.base import Model
from symbn.model.events import Is
from symbn.model.potential import Potential
from symbn.topics.probability.questions.most_probable import MostProbable
from tests.inference.test_fast_paths import lowered, switches


class Product(Model):
    def __init__(self, potentials):
        self.own = potentials
        self.variables = tuple({v: None for own in potentials for v in own.scope})

    def factors(self, about):
        return self.own

    def substituted(self, bindings):
        return Product(
            [Potential(p.scope, [v.subs(bindings) for v in p.values.flat]) for p in self.own]
        )


@st.composite
def products(draw):
    variables = [symbn.Variable(name, range(draw(st.integers(1, 3)))) for name in "VWXYZ"]
    scopes = st.lists(st.sampled_from(variables), max_size=3, unique=True)
    weights = st.sampled_from([1, 2, 30, sympy.Rational(5, 3), 7, 0]).map(sympy.S)
    return Product(
        [
            Potential(scope, [draw(weights) for _ in product(*(v.states for v in scope))])
            for scope in [variables[:2], *draw(st.lists(scopes, max_size=6))]
        ]
    )


def weighed_worlds(model, seen=()):
    """Each world that agrees with what was seen, by the variables' names, and its weight."""
    found = []
    for states in product(*(v.states for v in model.variables)):
        world = {v.name: state for v, state in zip(model.variables, states, strict=True)}
        places = ([v.index(world[v.name]) for v in own.scope] for own in model.own)
        entries = (own.values[tuple(at)] for own, at in zip(model.own, places, strict=True))
        if world == world | dict(seen):
            found.append((world, math.prod(entries)))
    return found


def totals(worlds, names, combine=sum):
    rows = {}
    for world, weight in worlds:
        rows.setdefault(tuple(world[name] for name in names), []).append(weight)
    return {row: combine(weights) for row, weights in sorted(rows.items())}


@given(st.data(), products(), switches)
def test_posteriors_marginals_and_explanations(data, model, names):
    observed = data.draw(st.lists(st.sampled_from(model.variables[1:]), max_size=2, unique=True))
    seen = {v.name: data.draw(st.sampled_from(v.states)) for v in observed}
    worlds = weighed_worlds(model, seen)
    total, first = sum(weight for _, weight in worlds), model.variables[0]
    with lowered(names):
        if total == 0:
            for ask in symbn.marginals, lambda *both: symbn.posterior(model, first, seen):
                with pytest.raises(symbn.ImpossibleEvidence):
                    ask(model, seen)
            return
        marginals, compiled = symbn.marginals(model, seen), symbn.compile(model)
        for v in model.variables:
            expected = {s: totals(worlds, [v.name]).get((s,), 0) / total for s in v.states}
            assert marginals[v.name] == symbn.posterior(model, v, seen) == expected
            assert compiled.posterior(v, seen) == expected
        evidence = tuple(Is(v, seen[v.name]) for v in observed)
        for targets, engine in product((None, (first,)), ("elimination", "enumeration")):
            free = [v.name for v in targets or model.variables if v.name not in seen]
            rows = totals(worlds, free)
            best = {row for row, weight in rows.items() if weight == max(rows.values())}
            found = answer(model, MostProbable(targets, evidence), Options(engine=engine))
            assert (found.value, found.ties) == (max(rows.values()) / total, len(best))
            assert {tuple(own.values()) for own in found.assignments} <= best


def misconception(first=30):
    """The loop of four students in Koller and Friedman, figure 4.1."""
    a, b, c, d = (symbn.Variable(name, [0, 1]) for name in "ABCD")
    weights = {
        (a, b): (first, 5, 1, 10),
        (b, c): (100, 1, 1, 100),
        (c, d): (1, 100, 100, 1),
        (d, a): (100, 1, 1, 100),
    }
    return Product([Potential(scope, list(map(sympy.S, own))) for scope, own in weights.items()])


def test_questions_in_text_on_a_loop():
    model, total = misconception(), sympy.Integer(7_201_840)
    assert symbn.ask(model, "P(A=0, B=1, C=1, D=0)").value == 5_000_000 / total
    assert symbn.ask(model, "mpe()").value == 5_000_000 / total
    worlds = weighed_worlds(model, {"D": "1"})
    either = sum(weight for world, weight in worlds if "1" in (world["A"], world["B"]))
    assert symbn.ask(model, "P(A or B | D)").value == either / sum(w for _, w in worlds)
    assert symbn.ask(model, "A _|_ C | B, D").value is True
    assert symbn.ask(model, "A _|_ C | B").value is False
    with pytest.raises(symbn.QuestionError, match="do needs a graph"):
        symbn.ask(model, "P(A | do(B))")


def test_a_weight_may_be_a_symbol():
    model = misconception(sympy.Symbol("w"))
    weights = totals(weighed_worlds(model), "B")
    expected = weights["1",] / sum(weights.values())
    assert sympy.cancel(symbn.ask(model, "P(B)").value - expected) == 0
    assert symbn.ask(model, "P(B) where w = 30").value == symbn.ask(misconception(), "P(B)").value


def calibrated(kind, factors, plan, semiring=SumProduct):
    tree = kind(factors, plan.numbered(), semiring(Integers()))
    list(tree.collect())
    assert sorted(tree.distribute()) == list(tree.cliques)
    return tree


def test_the_cliques_and_messages_of_a_loop():
    factors = list(map(integer_factor, misconception().own))
    plan = follow([f.scope for f in factors], sizes_of(factors), "ACBD")
    tree = calibrated(JunctionTree, factors, plan)
    shown = [("".join(sorted(c.scope)), c.parent, c.factors) for c in tree.cliques.values()]
    assert shown == [("ABD", 6, (0, 3)), ("BCD", 6, (1, 2)), ("BD", 7, ()), ("D", None, ())]
    over_a = [[30 * 100 + 1, 30 + 100], [5 * 100 + 10, 5 + 10 * 100]]
    over_c = [[100 + 100, 100 * 100 + 1], [1 + 100 * 100, 100 + 100]]
    assert tree.message(4, 6).along("BD").tolist() == over_a
    assert tree.message(6, 4).along("BD").tolist() == over_c
    assert [factor.cells.item() for factor in tree.remaining.values()] == [7_201_840]


@given(products(), st.sampled_from([JunctionTree, HuginTree]), st.booleans())
def test_every_clique_comes_to_know_its_marginal(model, kind, by_max):
    factors = [Factor(tuple(v.name for v in own.scope), own.values) for own in model.own]
    sizes = sizes_of(factors)
    plan = make_plan([f.scope for f in factors], sizes, [list(sizes)])
    tree = calibrated(kind, factors, plan, MaxProduct if by_max else SumProduct)
    combine, worlds = max if by_max else sum, weighed_worlds(model)
    total = combine(weight for _, weight in worlds)
    assert math.prod(factor.cells.item() for factor in tree.remaining.values()) == total
    for number, clique in tree.cliques.items():
        for names in clique.scope, clique.separator:
            belief = list(tree.belief(number, names).along(names).flat)
            expected = totals(worlds, names, combine).values()
            assert [own * total for own in belief] == [own * combine(belief) for own in expected]
            assert any(belief) or total == 0
