"""Separation in a graph. In a DAG that is d-separation, by Bayes ball.

A path is blocked by an observed variable on it, unless both arrows point into that variable. Such
a collider blocks the path unless it, or a descendant of it, is observed. X and Y are d-separated
if all paths between them are blocked; then they are independent whatever the tables hold.

The ball finds all open paths at once. It passes through an unobserved node in every way but from
parent to parent, and an observed node only bounces it from a parent back to the parents. It
crosses each edge at most once in each direction, so the time is linear in the size of the graph.

An undirected graph has no colliders: every observed variable blocks, and no other does.
"""

from collections import deque
from collections.abc import Collection, Iterable
from typing import TypeAlias

from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph

AnyGraph: TypeAlias = Dag | UndirectedGraph


def own_graph(model: Model) -> AnyGraph | None:
    """The graph, of either kind, whose separations are independences of the model."""
    return model.graph or model.undirected


def nodes_of(graph: AnyGraph) -> Collection[str]:
    """In the order of the model."""
    return graph.parents.keys() if isinstance(graph, Dag) else graph.rank.keys()


def neighbours_of(graph: AnyGraph, node: str) -> tuple[str, ...]:
    """The nodes that share an edge with this one, whichever way it points."""
    if isinstance(graph, Dag):
        return graph.parents[node] + graph.children[node]
    return graph.neighbours[node]


def separation_word(graph: AnyGraph | None) -> str:
    return "separation" if isinstance(graph, UndirectedGraph) else "d-separation"


def reachable(graph: AnyGraph, sources: Iterable[str], given: Iterable[str]) -> set[str]:
    """The unobserved nodes with an open path from a source, the sources included."""
    if isinstance(graph, UndirectedGraph):
        return graph.reachable(sources, given)
    observed = set(given)
    sent_up: set[str] = set()
    sent_down: set[str] = set()
    balls = [(source, True) for source in sources]
    while balls:
        node, from_child = balls.pop()
        if from_child != (node in observed) and node not in sent_up:
            sent_up.add(node)
            balls += ((parent, True) for parent in graph.parents[node])
        if node not in observed and node not in sent_down:
            sent_down.add(node)
            balls += ((child, False) for child in graph.children[node])
    return sent_down


def is_separated(graph: AnyGraph, statement: Statement) -> bool:
    return reachable(graph, statement.left, statement.given).isdisjoint(statement.right)


def path_around(graph: UndirectedGraph, statement: Statement) -> tuple[str, ...] | None:
    """The nodes of a shortest path from the left side to the right that avoids what is given."""
    came_from: dict[str, str | None] = dict.fromkeys(statement.left + statement.given)
    pending, targets = deque(statement.left), set(statement.right)
    while pending and pending[0] not in targets:
        node = pending.popleft()
        fresh = [other for other in graph.neighbours[node] if other not in came_from]
        came_from |= dict.fromkeys(fresh, node)
        pending += fresh
    path = list(pending)[:1]
    while path and (before := came_from[path[-1]]) is not None:
        path.append(before)
    return tuple(reversed(path)) or None
