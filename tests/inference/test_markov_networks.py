"""The one engine on Markov networks: against sums over all worlds, and on grids."""

import math
from itertools import product

import networkx
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

import symbn
from benchmarks.markov import grid
from symbn.inference import marginals, planning, search
from symbn.inference.conditioned import Options
from symbn.inference.elimination import integer_factor
from symbn.inference.factor import sizes_of
from symbn.inference.plan import sweeping_plan
from symbn.testing import holds, markov_networks, statements


def weights(model):
    for states in product(*(variable.states for variable in model.variables)):
        world = dict(zip(model.variables, states, strict=True))
        yield world, math.prod(factor.entry(world) for factor in model.potentials.values())


@pytest.mark.parametrize("is_forced", [False, True], ids=["as it is", "swept, in FLINT"])
@given(markov_networks(max_variables=6), st.data())
def test_all_marginals(is_forced, model, data):
    possible = [(world, weight) for world, weight in weights(model) if weight]
    some, _ = data.draw(st.sampled_from(possible))
    seen = {v: some[v] for v in model.variables[: data.draw(st.integers(0, 2))]}
    kept = [(world, weight) for world, weight in possible if seen.items() <= world.items()]
    total = sum(weight for _, weight in kept)
    with pytest.MonkeyPatch.context() as patch:
        if is_forced:
            patch.setattr(planning, "DEAR", 0)
            patch.setattr(planning, "improved", lambda _, own, stages, __: swept(own, stages))
            patch.setattr(marginals, "_LONG_BITS", 0)
        found = symbn.marginals(model, {v.name: state for v, state in seen.items()})
    assert found == {
        v.name: {s: sum(own for world, own in kept if world[v] == s) / total for s in v.states}
        for v in model.variables
    }


def swept(shapes: search.Shapes, stages):
    return sweeping_plan(shapes.scopes, shapes.sizes, stages)


def test_a_grid_gets_a_plan_no_wider_than_its_side():
    factors = list(map(integer_factor, grid(14).potentials.values()))
    assert (
        planning.Draft(factors, [sizes_of(factors)], Options()).finished("inputs").largest <= 2**15
    )


def test_the_marginals_of_a_grid_are_its_posteriors():
    found = symbn.marginals(model := grid(9))
    for name in "x0_0", "x4_4", "x8_1", "x8_8":
        assert found[name] == symbn.posterior(model, name)


def test_a_star_is_not_swept():
    scopes = [("hub", leaf) for leaf in range(100)]
    sizes = dict.fromkeys(["hub", *range(100)], 2)
    assert sweeping_plan(scopes, sizes, [sizes]) is None


@given(markov_networks(), st.data())
def test_what_the_graph_separates_is_independent(model, data):
    statement, graph = data.draw(statements(model)), symbn.to_networkx(model)
    graph.remove_nodes_from(statement.given)
    pairs = product(statement.left, statement.right)
    assert any(networkx.has_path(graph, *pair) for pair in pairs) or holds(model, statement)


@given(markov_networks(positive=True))
def test_positive_networks_have_no_zeros(model):
    assert all(weight > 0 for _, weight in weights(model))


def test_other_networks_have_some():
    example = find(markov_networks(), lambda model: any(own == 0 for _, own in weights(model)))
    assert len(example.variables) == 2
