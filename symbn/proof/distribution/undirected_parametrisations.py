"""Separation is complete: factors that have no other independences, or that lack a given one."""

import random
from collections.abc import Callable, Sequence
from itertools import count, pairwise, product

from symbn.errors import QuestionError
from symbn.graph.separation import path_around
from symbn.model.base import Model
from symbn.model.markov_network import MarkovFactor, MarkovNetwork
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import Variable
from symbn.proof.distribution.parametrisations import first_faithful, refuse_constants

AGREEING, DIFFERING = 3, 1
"""The weights on the path of a witness."""


def _on_edges(
    model: Model, graph: UndirectedGraph, weights: Callable[[Variable, Variable], Sequence[int]]
) -> MarkovNetwork:
    """One factor for each edge, under a name that no variable has."""
    names = (name for name in (f"f{n}" for n in count(1)) if model.find_variable(name) is None)
    scopes = [tuple(map(model.variable, edge)) for edge in graph.edges]
    factors = [MarkovFactor(next(names), scope, weights(*scope)) for scope in scopes]
    return MarkovNetwork(factors, variables=model.variables)


def faithful_factors(model: Model, graph: UndirectedGraph) -> Model:
    """Small whole weights above 0 on each edge, whose independences are just the separations."""
    refuse_constants([model.variable(name) for edge in graph.edges for name in edge])
    rng = random.Random(0)

    def weights(most: int, a: Variable, b: Variable) -> list[int]:
        """Their first two rows are out of proportion, so that the edge is no idle one."""
        while True:
            own = [rng.randint(1, most) for _ in range(a.size * b.size)]
            if own[0] * own[b.size + 1] != own[1] * own[b.size]:
                return own

    return first_faithful(
        model, graph, lambda most: _on_edges(model, graph, lambda a, b: weights(most, a, b))
    )


def carrying_path(graph: UndirectedGraph, statement: Statement) -> tuple[str, ...]:
    path = path_around(graph, statement)
    if path is None:
        raise QuestionError(
            f"{statement} is a separation, so it holds whatever the factors are. "
            "Only a statement with an open path has a witness."
        )
    return path


def witness_factors(model: Model, graph: UndirectedGraph, statement: Statement) -> MarkovNetwork:
    """Weights above 0 on each edge, with which a statement that is no separation fails.

    Along one open path, two neighbours tend to be both in their first states, or both off them.
    Each step keeps some correlation, so the ends have some. All other weights are 1.
    """
    path = carrying_path(graph, statement)
    refuse_constants(list(map(model.variable, path)))
    steps = set(map(frozenset, pairwise(path)))

    def weights(a: Variable, b: Variable) -> list[int]:
        if {a.name, b.name} not in steps:
            return [1] * (a.size * b.size)
        places = product(range(a.size), range(b.size))
        return [AGREEING if (i == 0) == (j == 0) else DIFFERING for i, j in places]

    return _on_edges(model, graph, weights)
