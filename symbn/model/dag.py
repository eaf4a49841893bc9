"""A directed acyclic graph on names."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from types import MappingProxyType

from symbn.errors import ModelError


class Cycle(ModelError):
    """`nodes` runs along the arrows, and ends where it starts."""

    def __init__(self, nodes: list[str]) -> None:
        shown = nodes if len(nodes) <= 14 else [*nodes[:10], "…", *nodes[-2:]]
        super().__init__(f"the graph has a cycle: {' -> '.join(shown)}. Remove one of its arrows.")
        self.nodes = nodes


def _reach(start: Iterable[str], links: Mapping[str, tuple[str, ...]]) -> set[str]:
    reached = set(start)
    pending = list(reached)
    while pending:
        for node in links[pending.pop()]:
            if node not in reached:
                reached.add(node)
                pending.append(node)
    return reached


class Dag:
    """Built from each node's parents. Every parent must be a node too."""

    def __init__(self, parents: Mapping[str, Iterable[str]]) -> None:
        self.parents = MappingProxyType({node: tuple(own) for node, own in parents.items()})
        self.order = self._parents_first()

    def _parents_first(self) -> tuple[str, ...]:
        """The nodes' own order, where that already has parents before children."""
        seen: set[str] = set()
        for node, parents in self.parents.items():
            if not seen.issuperset(parents):
                try:
                    return tuple(TopologicalSorter(self.parents).static_order())
                except CycleError as error:
                    raise Cycle(error.args[1]) from None
            seen.add(node)
        return tuple(self.parents)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dag) and (
            self.parents.keys() == other.parents.keys() and set(self.edges) == set(other.edges)
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.edges))

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return tuple((parent, node) for node, parents in self.parents.items() for parent in parents)

    @cached_property
    def children(self) -> Mapping[str, tuple[str, ...]]:
        children: dict[str, list[str]] = {node: [] for node in self.parents}
        for parent, node in self.edges:
            children[parent].append(node)
        return MappingProxyType({node: tuple(own) for node, own in children.items()})

    @cached_property
    def rank(self) -> Mapping[str, int]:
        """Each node's place in `order`."""
        return MappingProxyType({node: place for place, node in enumerate(self.order)})

    def with_ancestors(self, nodes: Iterable[str]) -> set[str]:
        return _reach(nodes, self.parents)

    def with_descendants(self, nodes: Iterable[str]) -> set[str]:
        return _reach(nodes, self.children)
