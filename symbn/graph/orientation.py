"""Partly directed graphs, and how a skeleton gets its arrows.

The DAGs of one equivalence class share a skeleton and its immoralities. Their CPDAG has an arrow
wherever they all agree. Three rules find those arrows (Meek, 1995). Each directs A – B as A → B:

1. if C → A, and no edge joins C and B; else there would be a new immorality;
2. if A → C → B; else there would be a cycle;
3. if A – C → B and A – D → B, and no edge joins C and D; else there would be one or the other.

Meek's fourth rule is needed only where arrows are known beforehand.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from symbn.model.dag import Dag
from symbn.model.undirected import UndirectedGraph

Edge: TypeAlias = tuple[str, str]
Triple: TypeAlias = tuple[str, str, str]
"""Three nodes in a row. In an immorality, the child stands in the middle."""

MEEK_RULES = 1, 2, 3


def skeleton_of(dag: Dag) -> UndirectedGraph:
    return UndirectedGraph(dag.parents, dag.edges)


def unshielded_triples(skeleton: UndirectedGraph) -> Iterator[Triple]:
    """Each A – C – B in which no edge joins A and B."""
    for middle, own in skeleton.neighbours.items():
        yield from ((a, middle, b) for a, b in combinations(own, 2) if not skeleton.joins(a, b))


@dataclass(frozen=True)
class Pdag:
    """A skeleton, some of whose edges are directed."""

    skeleton: UndirectedGraph
    directed: frozenset[Edge] = frozenset()

    @cached_property
    def arrows(self) -> tuple[Edge, ...]:
        pairs = ((a, b) for a, own in self.skeleton.neighbours.items() for b in own)
        return tuple(pair for pair in pairs if pair in self.directed)

    @cached_property
    def lines(self) -> tuple[Edge, ...]:
        """The edges without a direction."""
        return tuple(e for e in self.skeleton.edges if self.directed.isdisjoint((e, e[::-1])))


class Orientation(NamedTuple):
    """An arrow, by one of Meek's rules or, as rule 0, by an immorality."""

    arrow: Edge
    rule: int
    others: tuple[str, ...]
    """The C and D of the rule, or the other parent in the immorality."""


Conflict: TypeAlias = tuple[Orientation, Orientation]


@dataclass(frozen=True)
class Oriented:
    graph: Pdag
    rounds: tuple[tuple[Orientation, ...], ...]
    """What Meek's rules added. A round rests only on the arrows from before it."""
    conflicts: tuple[Conflict, ...]
    """The edges that are asked to point both ways. They stay undirected, and the rules stop."""


class _Arrows:
    def __init__(self, skeleton: UndirectedGraph) -> None:
        self._skeleton = skeleton
        self.parents: dict[str, list[str]] = {node: [] for node in skeleton.nodes}
        self.lines = {node: dict.fromkeys(own) for node, own in skeleton.neighbours.items()}
        self.directed: set[Edge] = set()

    def add(self, asked: Iterable[Orientation]) -> tuple[list[Orientation], list[Conflict]]:
        """Those that were added, and those that contradict each other."""
        first: dict[Edge, Orientation] = {}
        for own in asked:
            first.setdefault(own.arrow, own)
        added = [own for (a, b), own in first.items() if (b, a) not in first]
        for (a, b), _, _ in added:
            self.directed.add((a, b))
            self.parents[b].append(a)
            del self.lines[a][b], self.lines[b][a]
        both = ((own, first[b, a]) for (a, b), own in first.items() if a < b and (b, a) in first)
        return added, list(both)

    def grounds(self, rule: int, a: str, b: str) -> Iterator[tuple[str, ...]]:
        """The other nodes with which the rule directs A – B as A → B."""
        joins = self._skeleton.joins
        if rule == 1:
            return ((c,) for c in self.parents[a] if not joins(c, b))
        if rule == 2:
            return ((c,) for c in self.parents[b] if (a, c) in self.directed)
        between = (c for c in self.parents[b] if c in self.lines[a])
        return (pair for pair in combinations(between, 2) if not joins(*pair))

    def asked_by(self, rule: int, near: Iterable[str]) -> Iterator[Orientation]:
        for node in self._skeleton.in_order(near):
            for other in self.lines[node]:
                for arrow in (node, other), (other, node):
                    if others := next(self.grounds(rule, *arrow), None):
                        yield Orientation(arrow, rule, others)


def orient(
    skeleton: UndirectedGraph, immoralities: Iterable[Triple], rules: Sequence[int] = MEEK_RULES
) -> Oriented:
    """The arrows of the immoralities, and all that the rules add to them.

    A round applies the lowest rule that applies at all, everywhere at once. So the order of the
    nodes plays no part, even where no DAG has these immoralities.
    """
    arrows, rounds = _Arrows(skeleton), []
    added, conflicts = arrows.add(
        Orientation((parent, child), 0, (other,))
        for a, child, b in immoralities
        for parent, other in ((a, b), (b, a))
    )
    # A rule can newly apply only to an edge that touches a new arrow.
    touched: dict[int, set[str]] = {rule: set() for rule in rules}
    while added and not conflicts:
        for near in touched.values():
            near.update(node for own in added for node in own.arrow)
        added = []
        for rule in rules:
            added, conflicts = arrows.add(arrows.asked_by(rule, touched[rule]))
            touched[rule].clear()
            if added or conflicts:
                rounds.append(tuple(added))
                break
    return Oriented(Pdag(skeleton, frozenset(arrows.directed)), tuple(rounds), tuple(conflicts))


def extension(graph: Pdag) -> Dag | tuple[str, ...]:
    """A DAG that keeps the arrows and adds no immorality, or else nodes of which none can be last.

    A node can be last if no arrow leaves it, and each of its undirected neighbours is joined to
    all its other neighbours (Dor and Tarsi, 1992).
    """
    skeleton = graph.skeleton
    left = {node: list(own) for node, own in skeleton.neighbours.items()}

    def can_be_last(node: str) -> bool:
        undirected = (own for own in left[node] if (own, node) not in graph.directed)
        return all((node, own) not in graph.directed for own in left[node]) and all(
            own == other or skeleton.joins(own, other) for own in undirected for other in left[node]
        )

    parents = {}
    while left:
        last = next(filter(can_be_last, reversed(left)), None)
        if last is None:
            return tuple(left)
        parents[last] = left.pop(last)
        for parent in parents[last]:
            left[parent].remove(last)
    return Dag({node: parents[node] for node in skeleton.nodes})
