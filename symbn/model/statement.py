"""An independence statement about sets of variables."""

from collections.abc import Hashable
from dataclasses import dataclass

from symbn.errors import QuestionError
from symbn.model.names import variable_text


@dataclass(frozen=True, slots=True)
class Statement:
    """`left ⊥ right | given`. Names keep the order in which they were written."""

    left: tuple[str, ...]
    right: tuple[str, ...]
    given: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.left or not self.right:
            raise QuestionError(
                "both sides of an independence need a variable. "
                "In I(X, Z, Y) and dsep(X, Z, Y) the conditioning set Z stands in the middle."
            )
        seen: set[str] = set()
        for name in self.left + self.right + self.given:
            if name in seen:
                raise QuestionError(f"{name} stands twice in {self}. The sets must not overlap.")
            seen.add(name)

    @property
    def key(self) -> Hashable:
        """The same for two that differ only in the order of their names, or of their sides."""
        return frozenset(map(frozenset, (self.left, self.right))), frozenset(self.given)

    def __str__(self) -> str:
        left, right, given = (
            ", ".join(map(variable_text, names)) for names in (self.left, self.right, self.given)
        )
        return f"{left} ⊥ {right} | {given}" if given else f"{left} ⊥ {right}"
