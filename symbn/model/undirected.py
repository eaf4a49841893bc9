"""An undirected graph on names."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import combinations
from types import MappingProxyType

from symbn.errors import ModelError


class UndirectedEdge(tuple[str, str]):
    """A pair of names that, unlike a plain pair, is not taken for an arrow."""

    __slots__ = ()


class UndirectedGraph:
    """Nodes keep their order, and so do the neighbours of each. The ends of an edge are nodes."""

    def __init__(self, nodes: Iterable[str], edges: Iterable[tuple[str, str]] = ()) -> None:
        near: dict[str, set[str]] = {node: set() for node in nodes}
        for a, b in edges:
            if a == b:
                raise ModelError(f"an edge joins {a} to itself. Remove it.")
            near.setdefault(a, set()).add(b)
            near.setdefault(b, set()).add(a)
        self.nodes = tuple(near)
        self.rank: Mapping[str, int] = MappingProxyType({n: i for i, n in enumerate(near)})
        self.neighbours: Mapping[str, tuple[str, ...]] = MappingProxyType(
            {node: self.in_order(own) for node, own in near.items()}
        )
        self._near = near

    @staticmethod
    def of_scopes(nodes: Iterable[str], scopes: Iterable[Iterable[str]]) -> "UndirectedGraph":
        """Two nodes are joined if some scope holds both. For a DAG's families, its moral graph."""
        return UndirectedGraph(nodes, (pair for own in scopes for pair in combinations(own, 2)))

    def in_order(self, nodes: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(set(nodes), key=self.rank.__getitem__))

    def joins(self, a: str, b: str) -> bool:
        return b in self._near[a]

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Each once, the earlier node first."""
        pairs = ((a, b) for a, own in self.neighbours.items() for b in own)
        return tuple((a, b) for a, b in pairs if self.rank[a] < self.rank[b])

    def with_edges(self, edges: Iterable[tuple[str, str]]) -> "UndirectedGraph":
        return UndirectedGraph(self.nodes, [*self.edges, *edges])

    def reachable(self, sources: Iterable[str], given: Iterable[str] = ()) -> set[str]:
        """The nodes that a path from a source comes to, the sources included, if none is given."""
        closed = set(given)
        reached = set(sources) - closed
        pending = list(reached)
        while pending:
            fresh = self._near[pending.pop()] - reached - closed
            reached |= fresh
            pending += fresh
        return reached

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UndirectedGraph) and self._near == other._near

    def __hash__(self) -> int:
        return hash(frozenset(map(frozenset, self.edges)))
