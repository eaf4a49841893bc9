"""A ring of exact real numbers that can be compared, for maxima of weights such as `exp(1/2)`."""

from collections.abc import Iterable
from functools import total_ordering

import numpy as np
from flint import arb

from symbn.algebra.intervals import interval_at
from symbn.algebra.numbers import Value
from symbn.algebra.polynomials import Polynomial, multiply
from symbn.algebra.rings import Cells, Element, Ring, SymbolicRing
from symbn.algebra.simplify import sign_of_number
from symbn.errors import Undecided


@total_ordering
class _Real:
    """A polynomial in some irrational numbers, and an interval around its value.

    The intervals decide nearly every comparison. Where they overlap, the polynomials do.
    """

    __slots__ = "bounds", "polynomial", "ring"

    def __init__(self, ring: "OrderedRing", polynomial: Polynomial, bounds: arb) -> None:
        self.ring, self.polynomial, self.bounds = ring, polynomial, bounds

    def __add__(self, other: Element) -> "_Real":
        own = self.ring.real(other)
        return _Real(self.ring, self.polynomial + own.polynomial, self.bounds + own.bounds)

    def __mul__(self, other: Element) -> "_Real":
        own = self.ring.real(other)
        return _Real(self.ring, multiply(self.polynomial, own.polynomial), self.bounds * own.bounds)

    __radd__, __rmul__ = __add__, __mul__

    def _compared(self, other: Element) -> int:
        own = self.ring.real(other)
        if not self.bounds.overlaps(own.bounds):
            return 1 if self.bounds > own.bounds else -1
        return self.ring.sign(self.polynomial - own.polynomial)

    def __eq__(self, other: object) -> bool:
        return self._compared(other) == 0

    def __lt__(self, other: Element) -> bool:
        return self._compared(other) < 0

    def __int__(self) -> int:
        """Roughly, for the planner, which judges the memory that cells take by their size."""
        return int(self.bounds.mid().floor().unique_fmpz())

    __hash__ = None  # type: ignore[assignment]


class OrderedRing(SymbolicRing):
    """For values without symbols. Its elements mix with integers, and take `<`, `==` and `max`.

    It serves to find the best assignment, whose probability a plain ring then gives.
    """

    def real(self, element: Element) -> _Real:
        if isinstance(element, _Real):
            return element
        return _Real(self, self._one * int(element), arb(int(element)))

    def _value(self, polynomial: Polynomial) -> Value:
        return self._polynomials.expression(polynomial)

    def sign(self, polynomial: Polynomial) -> int:
        if super().is_zero(polynomial):
            return 0
        if (sign := sign_of_number(self._value(polynomial))) is None:
            raise Undecided("cannot tell which of two weights is the larger.")
        return sign

    def scaled(self, values: Iterable[Value]) -> tuple[list[Element], Element]:
        """The denominator is positive, so that the order stays."""
        tops, bottom = super().scaled(values)
        sign = self.sign(bottom)
        signed = (sign * polynomial for polynomial in (*tops, bottom))
        *reals, below = (_Real(self, own, interval_at(self._value(own), {})) for own in signed)
        return reals, below

    def matmul(self, rows: Cells, columns: Cells) -> Cells:
        return np.matmul(rows, columns)


def ordered(ring: Ring) -> OrderedRing | None:
    """The same ring with its order, if it holds irrational numbers and no symbol."""
    if isinstance(ring, SymbolicRing) and all(value.is_number for value in ring.values):
        return OrderedRing(ring.values)
    return None
