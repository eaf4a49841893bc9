"""Sets of variables joined by edges, which may or may not make a junction tree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from symbn.model.names import variable_text

Clique: TypeAlias = tuple[str, ...]


def clique_text(clique: Iterable[str]) -> str:
    return "{" + ", ".join(map(variable_text, clique)) + "}"


@dataclass(frozen=True)
class CliqueTree:
    """No two cliques have the same members. An edge is a pair of places in `cliques`."""

    cliques: tuple[Clique, ...]
    edges: tuple[tuple[int, int], ...] = ()
    homes: tuple[tuple[str, int], ...] = ()
    """The factors that were given a clique, by name, each with the place of that clique."""

    @staticmethod
    def of_chains(chains: Sequence[Sequence[Clique]]) -> "CliqueTree":
        """Each clique of a chain is joined to the next. Equal cliques list their members alike."""
        cliques = tuple(dict.fromkeys(clique for chain in chains for clique in chain))
        places = {clique: place for place, clique in enumerate(cliques)}
        pairs = ((places[a], places[b]) for chain in chains for a, b in pairwise(chain) if a != b)
        return CliqueTree(cliques, tuple(dict.fromkeys((min(own), max(own)) for own in pairs)))

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        near: list[list[int]] = [[] for _ in self.cliques]
        for a, b in self.edges:
            near[a].append(b)
            near[b].append(a)
        return tuple(tuple(sorted(own)) for own in near)

    @cached_property
    def _places(self) -> dict[frozenset[str], int]:
        return {frozenset(clique): place for place, clique in enumerate(self.cliques)}

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, clique in enumerate(self.cliques):
            for name in clique:
                found.setdefault(name, []).append(place)
        return found

    def holders(self, name: str) -> Sequence[int]:
        """The places of the cliques that have this variable."""
        return self._holders.get(name, ())

    def place_of(self, members: Iterable[str]) -> int | None:
        return self._places.get(frozenset(members))

    def separator(self, a: int, b: int) -> Clique:
        """What two cliques share, in the same order whichever is named first."""
        first, second = sorted((a, b))
        return tuple(name for name in self.cliques[first] if name in self.cliques[second])

    def links(self) -> list[tuple[Clique, ...]]:
        """The two cliques of each edge, and then each clique that has none."""
        pairs = ((self.cliques[a], self.cliques[b]) for a, b in self.edges)
        lone = ((own,) for own, near in zip(self.cliques, self.neighbours, strict=True) if not near)
        return [*pairs, *lone]
