"""d-separation is complete: tables that have no other independences, or that lack a given one."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from symbn import limits
from symbn.errors import QuestionError, Undecided
from symbn.graph.markov import dag_with
from symbn.graph.paths import open_path, ways_down
from symbn.graph.separation import AnyGraph, is_separated
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.table import Table, check_size
from symbn.model.variable import Variable
from symbn.proof.distribution.drawn import drawn_table
from symbn.proof.distribution.imaps import missed_independence
from symbn.proof.distribution.independences import SmallDistribution, marginal_cells

# Tried in turn. The larger the denominator, the rarer an independence by coincidence.
_DENOMINATORS = (5, 5, 10, 10, 10, 20, 20, 101, 101, 1009, 1009)
_UNVERIFIED_DENOMINATOR = 101

M = TypeVar("M", bound=Model)


def refuse_constants(variables: Sequence[Variable]) -> None:
    for variable in variables:
        if variable.size == 1:
            raise QuestionError(
                f"{variable} has one state, so no tables make it depend on anything. Give it two."
            )


def can_verify(model: Model) -> bool:
    is_few = len(model.variables) <= limits.SURVEYED_VARIABLES
    return is_few and marginal_cells(model.variables) <= limits.SURVEYED_CELLS


def first_faithful(model: Model, graph: AnyGraph, drawn: Callable[[int], M]) -> M:
    """The first model, `drawn` from ever larger numbers, with no independence beyond the graph."""
    if not can_verify(model):
        return drawn(_UNVERIFIED_DENOMINATOR)
    for candidate in map(drawn, _DENOMINATORS):
        distribution = SmallDistribution(candidate, Options(), "a test of faithfulness")
        if missed_independence(graph, distribution.holds) is None:
            return candidate
    raise Undecided("no faithful tables were found for this graph.")


def faithful_network(network: Network) -> Network:
    """New, strictly positive tables in small fractions, for the same variables and graph.

    Where `can_verify`, their independences are checked to be just the d-separations. Elsewhere
    they are in general position, which fails only by coincidence.
    """
    refuse_constants([network.variable(name) for edge in network.edges for name in edge])
    rng = random.Random(0)

    def drawn(denominator: int) -> Network:
        tables = network.tables.values()
        return Network(drawn_table(t.variable, t.parents, denominator, rng) for t in tables)

    return first_faithful(network, network.dag, drawn)


def carrying_tree(dag: Dag, statement: Statement) -> tuple[Dag, Statement]:
    """An open path, with a way down from each convergent valve to a given node, and no cycle.

    With it comes the statement about the path's two ends and the given nodes of the tree.
    """
    trail = open_path(dag, statement)
    if trail is None:
        raise QuestionError(
            f"{statement} is a d-separation, so it holds whatever the tables are. "
            "Only a d-connected statement has a witness."
        )
    edges, ways = dict.fromkeys(trail.edges), ways_down(dag, statement.given)
    for node in (valve.node for valve in trail.valves if valve.kind == "convergent"):
        while (below := ways[node][0]) != node:
            edges[node, below], node = None, below

    def tree_of(edges: Mapping[tuple[str, str], None]) -> tuple[Dag, Statement]:
        nodes = dict.fromkeys((trail.nodes[0], *(n for e in edges for n in e), trail.nodes[-1]))
        given = tuple(name for name in statement.given if name in nodes)
        return dag_with(nodes, edges), Statement(trail.nodes[:1], trail.nodes[-1:], given)

    if len(edges) >= len(tree_of(edges)[0].parents):
        # Where ways down meet each other or the path, an open path with fewer such valves exists.
        for edge in list(edges):
            fewer = {other: None for other in edges if other != edge}
            edges = edges if is_separated(*tree_of(fewer)) else fewer
    return tree_of(edges)


def _parity_table(variable: Variable, parents: Sequence[Variable], heeded: Sequence[str]) -> Table:
    """The first state has 3/4 if an even number of heeded parents are off theirs, else 1/4."""
    check_size(variable, parents, limits.TABLE_CELLS)
    shape = [parent.size for parent in parents]
    weights = np.ones((*shape, variable.size), dtype=np.int64)
    if heeded:
        grid = zip(parents, np.indices(shape, sparse=True), strict=True)
        is_odd = sum(places > 0 for parent, places in grid if parent.name in heeded) % 2
        weights *= np.where(is_odd, 3, 1)[..., None]
        weights[..., 0] = np.where(is_odd, 1, 3) * (variable.size - 1)
    return Table.of_weights(variable, parents, weights)


def witness_network(network: Network, statement: Statement, thin: bool = False) -> Network:
    """Strictly positive tables on the same graph, in which a d-connected statement fails.

    Along one open path each variable is a noisy copy of its parent, or the noisy parity of its
    two; all else is uniform. Each step keeps some correlation, so the ends have some. `thin`
    leaves out the arrows that the tables ignore, which changes no probability.
    """
    tree, _ = carrying_tree(network.dag, statement)
    refuse_constants([network.variable(name) for name in tree.parents])
    tables = []
    for name, table in network.tables.items():
        heeded = tree.parents.get(name, ())
        parents = [parent for parent in table.parents if not thin or parent.name in heeded]
        tables.append(_parity_table(table.variable, parents, heeded))
    return Network(tables)
