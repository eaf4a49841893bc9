"""A causal diagram on its observed variables alone: its latent projection (Verma, 1993).

A → B if a directed path leads from A to B through hidden variables only. A ↔ B if some hidden
variable reaches both in that way. A district is a set that such edges ↔ hold together.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from symbn.model.causes import Causes

Nodes: TypeAlias = frozenset[str]


def _reach(start: Iterable[str], links: Mapping[str, Nodes], within: Nodes) -> Nodes:
    reached = set(start)
    pending = list(reached)
    while pending:
        pending += (fresh := (links[pending.pop()] & within) - reached)
        reached |= fresh
    return frozenset(reached)


def reached_by_hidden(causes: Causes) -> dict[str, Nodes]:
    """For each hidden variable and confounder, the observed variables that it acts on first."""
    dag, found = causes.full, dict[str, Nodes]()
    for name in reversed(dag.order):
        if name in causes.hidden or name in causes.confounders:
            found[name] = frozenset().union(*(found.get(c, {c}) for c in dag.children[name]))
    return found


@dataclass(frozen=True)
class Projection:
    """Both mappings have every variable, parents first."""

    parents: Mapping[str, Nodes]
    spouses: Mapping[str, Nodes]

    @staticmethod
    def of(causes: Causes) -> "Projection":
        below = reached_by_hidden(causes)
        parents = {name: set[str]() for name in causes.observed}
        spouses = {name: set[str]() for name in causes.observed}
        for name in causes.observed:
            for child in causes.arrows.children[name]:
                for reached in below.get(child, [child]):
                    parents[reached].add(name)
        for together in below.values():
            for name in together:
                spouses[name] |= together - {name}
        return Projection(*({n: frozenset(own[n]) for n in own} for own in (parents, spouses)))

    @cached_property
    def nodes(self) -> Nodes:
        return frozenset(self.parents)

    @cached_property
    def rank(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(self.parents)}

    @cached_property
    def children(self) -> Mapping[str, Nodes]:
        found = {name: set[str]() for name in self.parents}
        for name, own in self.parents.items():
            for parent in own:
                found[parent].add(name)
        return {name: frozenset(own) for name, own in found.items()}

    def on(self, nodes: Nodes) -> "Projection":
        """What is left once all other nodes are gone, with their edges."""
        parts = self.parents, self.spouses
        return Projection(*({n: own[n] & nodes for n in own if n in nodes} for own in parts))

    def hiding(self, name: str) -> "Projection":
        """The projection in which this variable is hidden too."""
        parents, spouses = dict(self.parents), dict(self.spouses)
        above, beside = parents.pop(name), spouses.pop(name)
        below = frozenset(node for node, own in parents.items() if name in own)
        for node in beside:
            spouses[node] = (spouses[node] | below) - {name, node}
        for node in below:
            parents[node] = (parents[node] | above) - {name}
            spouses[node] = (spouses[node] | beside | below) - {name, node}
        return Projection(parents, spouses)

    def touched(
        self, sources: Nodes, given: Nodes, into: Nodes = frozenset(), out_of: Nodes = frozenset()
    ) -> set[str]:
        """The nodes, given or not, at which an open path from a source ends.

        The edges `into` some nodes are cut, and the arrows `out_of` others.
        """
        by_tail, by_head = set(sources), set[str]()
        pending = [(source, False) for source in sources]
        while pending:
            node, is_by_head = pending.pop()
            heads: Nodes = frozenset()
            if is_by_head == (node in given) and node not in into:
                tails = self.parents[node] - by_tail - out_of
                by_tail |= tails
                pending += ((own, False) for own in tails)
                heads = self.spouses[node]
            if node not in given and node not in out_of:
                heads |= self.children[node]
            by_head |= (heads := heads - by_head - into)
            pending += ((own, True) for own in heads)
        return by_tail | by_head

    def descendants(self, nodes: Iterable[str]) -> Nodes:
        """With the nodes themselves."""
        return _reach(nodes, self.children, self.nodes)

    def in_order(self, nodes: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(nodes, key=self.rank.__getitem__))

    def parents_of(self, nodes: Nodes) -> Nodes:
        """Those outside the set."""
        return frozenset[str]().union(*map(self.parents.__getitem__, nodes)) - nodes

    def ancestors(self, nodes: Iterable[str], within: Nodes) -> Nodes:
        """With the nodes themselves, in the graph that is left on `within`."""
        return _reach(nodes, self.parents, within)

    def district(self, nodes: Iterable[str], within: Nodes) -> Nodes:
        return _reach(nodes, self.spouses, within)

    def districts(self, within: Nodes) -> list[Nodes]:
        found: list[Nodes] = []
        for name in self.in_order(within):
            if not any(name in own for own in found):
                found.append(self.district([name], within))
        return found
