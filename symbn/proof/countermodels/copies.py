"""Counterexamples for undirected graphs: a few variables follow one coin, and no other varies."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from symbn.graph.markov import dag_with
from symbn.graph.separation import path_around
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.countermodels import Worlds
from symbn.proof.countermodels.open_paths import along_path


def along_open_path(
    graph: UndirectedGraph, goal: Statement, names: Sequence[str], positive: bool
) -> Worlds | None:
    """A table with all the graph's separations, in which a goal that is none of them fails."""
    path = path_around(graph, goal)
    assert path is not None
    return along_path(
        dag_with(path, pairwise(path)), Statement(path[:1], path[-1:]), names, positive
    )


def _copies(copied: Collection[str], names: Sequence[str]) -> Worlds:
    return {tuple(side * (name in copied) for name in names): 1 for side in (0, 1)}


def against_pairwise(goal: Statement, names: Sequence[str]) -> Worlds:
    """Of three copies, one is always given in a pairwise statement. The goal must be none."""
    pair = goal.left[0], goal.right[0]
    third = next(name for name in names if name not in pair + goal.given)
    return _copies({*pair, third}, names)


def against_local(graph: UndirectedGraph, goal: Statement, names: Sequence[str]) -> Worlds:
    """Each copy has another as a neighbour. Each side needs a neighbour that is not given."""

    def open_edge(side: Sequence[str]) -> tuple[str, str]:
        return next((a, b) for a in side for b in graph.neighbours[a] if b not in goal.given)

    return _copies(open_edge(goal.left) + open_edge(goal.right), names)
