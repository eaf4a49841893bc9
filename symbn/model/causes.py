"""A causal diagram: arrows, hidden variables, and pairs that share a hidden cause."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TypeAlias

from symbn.errors import ModelError
from symbn.model.dag import Dag
from symbn.model.names import folded

Pair: TypeAlias = tuple[str, str]

DAGITTY_MARKS = {"hidden": "latent", "exposure": "exposure", "outcome": "outcome"}
"""The word for each role. DOT has them too, since Graphviz passes over what it does not know."""


@dataclass(frozen=True)
class Roles:
    """The variables that no formula may use, and those that a study is about."""

    hidden: tuple[str, ...] = ()
    exposure: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        seen: dict[str, str] = {}
        for role, names in self.by_word().items():
            for name in names:
                if seen.setdefault(name, role) != role:
                    raise ModelError(f"{name} is marked as {seen[name]} and as {role}. Keep one.")

    def by_word(self) -> dict[str, tuple[str, ...]]:
        return {"hidden": self.hidden, "exposure": self.exposure, "outcome": self.outcome}

    def __bool__(self) -> bool:
        return any(self.by_word().values())

    def is_like(self, other: "Roles") -> bool:
        """But for the order of the names."""
        pairs = zip(self.by_word().values(), other.by_word().values(), strict=True)
        return all(set(ours) == set(theirs) for ours, theirs in pairs)


class Causes:
    """`arrows` has every variable that has a name. `confounded` are the pairs X ↔ Y."""

    def __init__(
        self, arrows: Dag, confounded: Iterable[Pair] = (), hidden: Iterable[str] = ()
    ) -> None:
        self.arrows, self.hidden = arrows, frozenset(hidden)
        pairs: dict[frozenset[str], Pair] = {}
        for a, b in confounded:
            if a == b:
                raise ModelError(f"{a} <-> {b} joins a variable to itself. Remove it.")
            pairs.setdefault(frozenset((a, b)), (a, b))
        self.confounded = tuple(pairs.values())

    @cached_property
    def observed(self) -> tuple[str, ...]:
        """Parents first."""
        return tuple(name for name in self.arrows.order if name not in self.hidden)

    @cached_property
    def confounders(self) -> Mapping[str, Pair]:
        """A new name, U1, U2 and so on, for the hidden cause of each pair."""
        taken = set(map(folded, self.arrows.parents))
        names = (name for number in count(1) if folded(name := f"U{number}") not in taken)
        return dict(zip(names, self.confounded, strict=False))

    @cached_property
    def full(self) -> Dag:
        """With X ← U → Y in the place of each X ↔ Y. Its d-separations are the diagram's."""
        if not self.confounded:
            return self.arrows
        parents = {name: list(own) for name, own in self.arrows.parents.items()}
        for confounder, pair in self.confounders.items():
            for name in pair:
                parents[name].append(confounder)
        return Dag({**dict.fromkeys(self.confounders, ()), **parents})

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Causes)
            and (self.arrows, self.hidden) == (other.arrows, other.hidden)
            and set(map(frozenset, self.confounded)) == set(map(frozenset, other.confounded))
        )

    def __hash__(self) -> int:
        return hash(self.arrows)
