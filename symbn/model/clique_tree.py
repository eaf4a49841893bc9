"""Sets of variables joined by edges, which may or may not make a junction tree."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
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
