"""Random graphs, networks, joints and statements. They shrink to few nodes and uniform rows."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from string import ascii_uppercase

import numpy as np
from hypothesis import strategies as st

from symbn.errors import QuestionError, TooLarge
from symbn.model.base import Model
from symbn.model.constructors import bare_graph
from symbn.model.joint import Joint
from symbn.model.markov_network import BareMarkovNetwork, MarkovFactor, MarkovNetwork
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.variable import Variable, worlds_of
from symbn.proof.kernel.tables import Distribution
from symbn.topics.gaussian.equations import normal
from symbn.topics.gaussian.networks import GaussianNetwork
from symbn.topics.independence.working.proofs import joint_of_weights

MOST_ENTRIES = 2_048
"""Of one table. Hypothesis gives up on an example that takes many more draws."""

_MOST_PARENTS = _LARGEST_SCOPE = 3
_LARGEST_WEIGHT = 6


def check_entries(variables: int, max_states: int) -> None:
    if max_states < 2:
        raise QuestionError(f"max_states must be at least 2, not {max_states}.")
    if max_states**variables > MOST_ENTRIES:
        raise TooLarge(
            f"there are too many variables: {variables} with {max_states} states each make more "
            f"than {MOST_ENTRIES:,} entries. Use fewer variables or states."
        )


def _name_lists(min_variables: int, max_variables: int) -> st.SearchStrategy[list[str]]:
    if not 1 <= min_variables <= max_variables <= len(ascii_uppercase):
        raise QuestionError(
            f"the number of variables cannot run from {min_variables} to {max_variables}. "
            f"Give a range within 1 to {len(ascii_uppercase)}."
        )
    return st.integers(min_variables, max_variables).map(lambda n: list(ascii_uppercase[:n]))


def weight_rows(size: int, positive: bool) -> st.SearchStrategy[list[int]]:
    """Small whole numbers, not all 0. Unless `positive`, zeros are frequent."""
    weight = st.integers(1, _LARGEST_WEIGHT)
    row = st.lists(weight if positive else weight | st.just(0), min_size=size, max_size=size)
    return row.map(lambda weights: weights if any(weights) else [1, *weights[1:]])


def graphs(*, min_variables: int = 2, max_variables: int = 6) -> st.SearchStrategy[Network]:
    """Networks without numbers on A, B, C, …, with arrows in any direction that makes no cycle."""
    return _name_lists(min_variables, max_variables).flatmap(_graphs)


@st.composite
def _graphs(draw: st.DrawFn, names: list[str], most_parents: int | None = None) -> Network:
    order, edges = draw(st.permutations(names)), []
    for place, child in enumerate(order):
        parents = [parent for parent in order[:place] if draw(st.booleans())]
        edges += [(parent, child) for parent in parents[::-1][:most_parents]]
    return bare_graph(edges, names)


def networks(
    *, min_variables: int = 2, max_variables: int = 5, max_states: int = 3, positive: bool = False
) -> st.SearchStrategy[Network]:
    """Networks in small fractions, with up to three parents for a variable. States are 0, 1, …."""
    check_entries(_MOST_PARENTS + 1, max_states)
    shapes = _name_lists(min_variables, max_variables).flatmap(lambda n: _graphs(n, _MOST_PARENTS))
    return shapes.flatmap(lambda graph: _networks(graph, max_states, positive))


@st.composite
def _networks(draw: st.DrawFn, graph: Network, max_states: int, positive: bool) -> Network:
    variables = {n: Variable(n, range(draw(st.integers(2, max_states)))) for n in graph.tables}
    tables = []
    for name, variable in variables.items():
        parents = [variables[parent] for parent in graph.dag.parents[name]]
        rows = [draw(weight_rows(variable.size, positive)) for _ in range(worlds_of(parents))]
        tables.append(Table.of_weights(variable, parents, np.array(rows)))
    return Network(tables)


def gaussian_networks(
    *, min_variables: int = 2, max_variables: int = 5, positive: bool = True
) -> st.SearchStrategy[GaussianNetwork]:
    """Linear Gaussian networks in small whole numbers, so that paths often cancel.

    Unless `positive`, some variables have no noise, and then intersection may fail.
    """
    shapes = graphs(min_variables=min_variables, max_variables=max_variables)
    return shapes.flatmap(lambda graph: _gaussian_networks(graph, positive))


@st.composite
def _gaussian_networks(draw: st.DrawFn, graph: Network, positive: bool) -> GaussianNetwork:
    weight = st.sampled_from((1, -1, 2, -2))
    variance = st.sampled_from((1, 2, 3) if positive else (1, 0, 2))
    return GaussianNetwork(
        normal(
            name,
            draw(st.integers(-3, 3)),
            weights={parent: draw(weight) for parent in parents},
            variance=draw(variance),
        )
        for name, parents in graph.dag.parents.items()
    )


def undirected_graphs(
    *, min_variables: int = 2, max_variables: int = 6
) -> st.SearchStrategy[MarkovNetwork]:
    """Markov networks without numbers on A, B, C, …. Any pair may be joined."""
    return _name_lists(min_variables, max_variables).flatmap(_undirected_graphs)


@st.composite
def _undirected_graphs(draw: st.DrawFn, names: list[str]) -> MarkovNetwork:
    edges = [pair for pair in combinations(names, 2) if draw(st.booleans())]
    return BareMarkovNetwork(map(Variable, names), edges)


def markov_networks(
    *, min_variables: int = 2, max_variables: int = 5, max_states: int = 3, positive: bool = False
) -> st.SearchStrategy[MarkovNetwork]:
    """Markov networks in small whole weights, with up to three variables in a factor.

    States are 0, 1, …. Two factors may have the same variables, and a variable may be in none.
    Unless `positive`, zeros are frequent, but some world always has a weight above 0.
    """
    check_entries(_LARGEST_SCOPE, max_states)
    names = _name_lists(min_variables, max_variables)
    return names.flatmap(lambda own: _markov_networks(own, max_states, positive))


@st.composite
def _markov_networks(
    draw: st.DrawFn, names: list[str], max_states: int, positive: bool
) -> MarkovNetwork:
    variables = [Variable(name, range(draw(st.integers(2, max_states)))) for name in names]
    possible = {v: draw(st.integers(0, v.size - 1)) for v in variables}
    factors, room = [], MOST_ENTRIES
    for number in range(1, 1 + draw(st.integers(1, 2 * len(names)))):
        size = min(draw(st.sampled_from((2, 1, _LARGEST_SCOPE, 2))), len(names))
        scope = draw(
            st.lists(st.sampled_from(variables), min_size=size, max_size=size, unique=True)
        )
        if (room := room - worlds_of(scope)) < 0:
            break
        weights = draw(weight_rows(worlds_of(scope), positive))
        place = np.ravel_multi_index([possible[v] for v in scope], [v.size for v in scope])
        weights[place] = weights[place] or 1
        factors.append(MarkovFactor(f"f{number}", scope, weights))
    return MarkovNetwork(factors, variables=variables)


def joints(
    *, min_variables: int = 2, max_variables: int = 4, max_states: int = 2, positive: bool = False
) -> st.SearchStrategy[Joint]:
    """Joint tables in small fractions on A, B, C, …. Unless `positive`, many entries are 0."""
    names = _name_lists(min_variables, max_variables)
    check_entries(max_variables, max_states)
    return names.flatmap(lambda own: _joints(own, max_states, positive))


@st.composite
def _joints(draw: st.DrawFn, names: Sequence[str], max_states: int, positive: bool) -> Joint:
    worlds = list(product(*(range(draw(st.integers(2, max_states))) for _ in names)))
    weights = draw(weight_rows(len(worlds), positive))
    return joint_of_weights(Distribution(tuple(names), dict(zip(worlds, weights, strict=True))))


def statements(variables: Model | Iterable[str]) -> st.SearchStrategy[Statement]:
    """Statements on these names, or on a model's. `str()` of one is a question for `symbn.ask`."""
    if isinstance(variables, Model):
        variables = [variable.name for variable in variables.variables]
    names = list(dict.fromkeys(variables))
    if len(names) < 2:
        raise QuestionError("a statement needs two variables at least.")
    return _statements(names)


@st.composite
def _statements(draw: st.DrawFn, names: Sequence[str]) -> Statement:
    pair = draw(st.sampled_from(list(combinations(names, 2))))
    roles = dict(zip(draw(st.permutations(pair)), ("left", "right"), strict=True))
    choices = st.sampled_from(("unused", "given", "right", "left"))
    roles |= {name: draw(choices) for name in names if name not in pair}
    sets = (tuple(n for n in names if roles[n] == role) for role in ("left", "right", "given"))
    return Statement(*sets)
