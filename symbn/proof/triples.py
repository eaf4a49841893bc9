"""Statements as three bit masks, which is how the search handles them."""

import time
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from symbn.model.statement import Statement
from symbn.proof.kernel.claims import Claim


class Triple(NamedTuple):
    left: int
    right: int
    given: int

    @property
    def span(self) -> int:
        return self.left | self.right | self.given

    @property
    def mirrored(self) -> "Triple":
        return Triple(self.right, self.left, self.given)

    def covers(self, other: "Triple") -> bool:
        """Whether dropping variables from the sides, or moving them to the condition, gives it."""
        return not (
            other.left & ~self.left
            or other.right & ~self.right
            or self.given & ~other.given
            or other.given & ~self.span
        )

    def gives(self, other: "Triple") -> bool:
        return self.covers(other) or self.covers(other.mirrored)


def places(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def subsets(mask: int) -> Iterator[int]:
    """From the whole set down to the empty one."""
    subset = mask
    while subset:
        yield subset
        subset = (subset - 1) & mask
    yield 0


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def elementary(triple: Triple) -> Iterator[Triple]:
    """Statements on single variables that together say the same: MI's chain rule, term by term."""
    for a in places(triple.left):
        for b in places(triple.right):
            before = triple.left & ((1 << a) - 1) | triple.right & ((1 << b) - 1)
            yield Triple(1 << a, 1 << b, triple.given | before)


def claim_of(statement: Statement) -> Claim:
    return Claim(frozenset(statement.left), frozenset(statement.right), frozenset(statement.given))


def names_in(*statements: Statement) -> tuple[str, ...]:
    """In the order in which they first occur."""
    return tuple(dict.fromkeys(name for s in statements for name in s.left + s.right + s.given))


class Universe:
    """Gives each name a bit."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self.bits = {name: 1 << place for place, name in enumerate(self.names)}

    def mask(self, names: Iterable[str]) -> int:
        return union(self.bits[name] for name in names)

    def named(self, mask: int) -> tuple[str, ...]:
        return tuple(self.names[place] for place in places(mask))

    def triple(self, statement: Statement | Claim) -> Triple:
        return Triple(*map(self.mask, (statement.left, statement.right, statement.given)))

    def statement(self, triple: Triple) -> Statement:
        return Statement(*map(self.named, triple))

    def claim(self, triple: Triple) -> Claim:
        return Claim(*(frozenset(self.named(mask)) for mask in triple))


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return not self.remaining

    def share(self, fraction: float) -> "Deadline":
        return Deadline(self.remaining * fraction)
