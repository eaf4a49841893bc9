"""What the kernel reasons about, and how it says no."""

from collections.abc import Iterable
from dataclasses import dataclass


class Rejected(Exception):
    """Evidence that does not show what it claims. `str()` names the mismatch."""


def spelled(names: Iterable[str]) -> str:
    return ", ".join(sorted(names)) or "nothing"


@dataclass(frozen=True, slots=True)
class Claim:
    """`left ⊥ right | given`, for disjoint sets of discrete variables."""

    left: frozenset[str]
    right: frozenset[str]
    given: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if not self.left or not self.right:
            raise Rejected("a side of the statement is empty")
        if len(self.span) < len(self.left) + len(self.right) + len(self.given):
            raise Rejected("the sets of the statement overlap")

    @property
    def span(self) -> frozenset[str]:
        return self.left | self.right | self.given

    @property
    def mirrored(self) -> "Claim":
        return Claim(self.right, self.left, self.given)

    @property
    def both_ways(self) -> tuple["Claim", "Claim"]:
        return self, self.mirrored

    def __str__(self) -> str:
        sides = f"{spelled(self.left)} ⊥ {spelled(self.right)}"
        return f"{sides} | {spelled(self.given)}" if self.given else sides
