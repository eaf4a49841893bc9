"""The treewidth: the least, over all orders, of the most neighbours that a node has when it goes.

A greedy order bounds it from above. Contracting edges never raises it, and it is at least the
smallest degree, which bounds it from below. Where the bounds differ, orders are searched.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from symbn import limits
from symbn.errors import TooLarge
from symbn.model.undirected import UndirectedGraph
from symbn.topics.markov.triangulation import Removal, completed_order, eliminated

_Neighbours: TypeAlias = dict[int, frozenset[int]]


class Minor(NamedTuple):
    """Connected groups of nodes, each of which touches at least `degree` others."""

    degree: int
    groups: list[list[int]]


class Width(NamedTuple):
    width: int
    removals: list[Removal]
    """Of an order that has this width."""
    groups: list[tuple[str, ...]]
    """Those of a minor that shows that no order does better. Empty if it took a search."""


class _OutOfSteps(Exception):
    pass


def width_of(removals: Iterable[Removal]) -> int:
    return max(len(removal.neighbours) for removal in removals)


def _is_almost_clique(near: _Neighbours, nodes: frozenset[int]) -> bool:
    """Whether all but one of the nodes are joined to each other."""
    gaps = [gap for node in nodes if len(gap := nodes - near[node]) > 1]
    return not gaps or bool(frozenset.intersection(*gaps))


def _after(near: _Neighbours, node: int) -> _Neighbours:
    own = near[node]
    rest = near | {other: (near[other] | own) - {node, other} for other in own}
    del rest[node]
    return rest


class _Search:
    def __init__(self) -> None:
        self._steps = limits.TREEWIDTH_STEPS

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfSteps

    def minor(self, graph: _Neighbours, enough: int) -> Minor:
        """Merges a node of the least degree with the neighbour that it shares the fewest with."""
        near = {node: set(own) for node, own in graph.items()}
        groups = {node: [node] for node in near}
        best = Minor(0, [])
        while best.degree < enough and len(near) > best.degree + 1:
            self._spend(1 + len(near) // 8)
            node = min(near, key=lambda own: len(near[own]))
            if len(near[node]) > best.degree:
                best = Minor(len(near[node]), list(map(sorted, groups.values())))
            own, group = near.pop(node), groups.pop(node)
            if own:
                self._spend(len(own))
                into = min(sorted(own), key=lambda other: len(own & near[other]))
                groups[into] += group
                for other in own:
                    near[other].remove(node)
                    near[other] |= own - {into} if other == into else {into}
        return best

    def order(self, near: _Neighbours, width: int, failed: set[frozenset[int]]) -> list[int] | None:
        """One of this width, or None. What is left depends on which nodes went, not on when."""
        order: list[int] = []
        while len(near) > width + 1:
            few = [node for node, own in near.items() if len(own) <= width]
            self._spend(len(near) + width * len(few))
            # Eliminating such a node contracts an edge, and so does no harm.
            safe = next((node for node in few if _is_almost_clique(near, near[node])), None)
            if safe is None:
                rest = self._branch(near, few, width, failed)
                return None if rest is None else [*order, *rest]
            near = _after(near, safe)
            order.append(safe)
        return [*order, *near]

    def _branch(
        self, near: _Neighbours, choices: list[int], width: int, failed: set[frozenset[int]]
    ) -> list[int] | None:
        if frozenset(near) not in failed and self.minor(near, width + 1).degree <= width:
            for node in sorted(choices, key=lambda own: len(near[own])):
                if (rest := self.order(_after(near, node), width, failed)) is not None:
                    return [node, *rest]
        failed.add(frozenset(near))
        return None


def treewidth(graph: UndirectedGraph) -> Width:
    rank, search, minor = graph.rank, _Search(), Minor(0, [])
    near = {
        rank[node]: frozenset(map(rank.__getitem__, own)) for node, own in graph.neighbours.items()
    }
    best = eliminated(graph, completed_order(graph))
    try:
        minor = search.minor(near, width_of(best))
        while width_of(best) > minor.degree:
            if (order := search.order(near, width_of(best) - 1, set())) is None:
                return Width(width_of(best), best, [])
            best = eliminated(graph, (graph.nodes[node] for node in order))
    except (_OutOfSteps, RecursionError):
        raise TooLarge(
            f"the treewidth lies between {max(minor.degree, 1)} and {width_of(best)}. To settle "
            f"it takes more than {limits.TREEWIDTH_STEPS:,} steps of search, which is the limit. "
            "For a good tree, which may not be the best, ask jointree."
        ) from None
    groups = [tuple(graph.nodes[node] for node in group) for group in minor.groups]
    return Width(minor.degree, best, groups)
