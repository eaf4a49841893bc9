"""The two rings that inference runs in. Fractions are cleared first and divided out last."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbn import limits
from symbn.algebra.matrices import integer_matmul
from symbn.algebra.numbers import ZERO, Value, ratio
from symbn.algebra.polynomials import Polynomials, lowest_terms, too_many_terms
from symbn.algebra.readable import Writer, factorise
from symbn.algebra.simplify import can_vanish, is_zero, reduced

Element: TypeAlias = Any
"""An integer of Python or FLINT, or a FLINT polynomial. They mix freely under + and *."""

Cells: TypeAlias = NDArray[Any]

_MOST_TERMS_IN_A_FACTOR = 20 * limits.TERMS


def cells(items: Iterable[Any], shape: Sequence[int] = (-1,)) -> Cells:
    """An array of objects. `np.array` would take a polynomial for a sequence of its terms."""
    return np.fromiter(items, dtype=object).reshape(shape)


class Ring(Protocol):
    is_quick: bool
    """Whether a few products cost less than the work of avoiding them."""

    def scaled(self, values: Iterable[Value]) -> tuple[list[Element], Element]:
        """The values times a common denominator, and that denominator."""

    def is_zero(self, element: Element) -> bool: ...

    def ratio(self, top: Element, bottom: Element) -> Value:
        """The reduced, readable quotient."""

    def raw_ratio(self, top: Element, bottom: Element) -> Value:
        """The quotient for comparing, which is far quicker to write than one for reading."""

    def vanishing_factors(self, element: Element) -> list[Value]:
        """The factors that some values of the symbols could make 0."""

    def matmul(self, rows: Cells, columns: Cells) -> Cells:
        """The products of two stacks of matrices. Refused if the elements would grow too long."""


class Integers:
    is_quick = True

    def scaled(self, values: Iterable[Value]) -> tuple[list[Element], Element]:
        values = list(values)
        denominator = math.lcm(*{value.q for value in values})
        return [value.p * (denominator // value.q) for value in values], denominator

    def is_zero(self, element: Element) -> bool:
        return bool(element == 0)

    def ratio(self, top: Element, bottom: Element) -> Value:
        return ratio(top, bottom)

    raw_ratio = ratio

    def vanishing_factors(self, element: Element) -> list[Value]:
        return []

    def matmul(self, rows: Cells, columns: Cells) -> Cells:
        return integer_matmul(rows, columns)


class SymbolicRing:
    is_quick = False

    def __init__(self, values: Iterable[Value]) -> None:
        self.values = tuple(values)
        self._polynomials = Polynomials(self.values)
        self._writer = Writer(self._polynomials)
        self._one = self._polynomials.constant(1)

    def scaled(self, values: Iterable[Value]) -> tuple[list[Element], Element]:
        quotients = [self._polynomials.quotient(value) for value in values]
        denominator = self._one
        for _, bottom in quotients:
            denominator = denominator * lowest_terms(bottom, denominator)[0]
        return [top * (denominator / bottom) for top, bottom in quotients], denominator

    def is_zero(self, element: Element) -> bool:
        if self._polynomials.is_free or element == 0:
            return bool(element == 0)
        return is_zero(self._polynomials.expression(self._one * element))

    def ratio(self, top: Element, bottom: Element) -> Value:
        if self.is_zero(top):
            return ZERO
        value = self._writer.quotient(*lowest_terms(self._one * top, self._one * bottom))
        return value if self._polynomials.is_free else reduced(value)

    def raw_ratio(self, top: Element, bottom: Element) -> Value:
        if self.is_zero(top):
            return ZERO
        above, below = lowest_terms(self._one * top, self._one * bottom)
        return self._polynomials.expression(above) / self._polynomials.expression(below)

    def vanishing_factors(self, element: Element) -> list[Value]:
        factors = factorise(self._one * element)[1]
        return list(filter(can_vanish, (self._writer.irreducible(f) for f, _ in factors)))

    def matmul(self, rows: Cells, columns: Cells) -> Cells:
        longest, terms = [], float(rows.size * columns.shape[2])
        results = terms / rows.shape[2]
        for side in rows, columns:
            polynomials = [element for element in side.flat if not isinstance(element, int)]
            longest.append(max(polynomials, key=len, default=self._one))
            terms *= max(1, sum(map(len, polynomials)) / side.size)
        degrees = zip(*(polynomial.degrees() for polynomial in longest), strict=True)
        monomials = math.prod(int(max(a, 0) + max(b, 0)) + 1 for a, b in degrees)
        if terms > 1e10 or min(terms, results * monomials) > _MOST_TERMS_IN_A_FACTOR:
            raise too_many_terms()
        return np.matmul(rows, columns)


def ring_for(values: Iterable[Value]) -> Ring:
    """The cheapest ring that holds all these values."""
    beyond_fractions = [value for value in values if not value.is_Rational]
    return SymbolicRing(beyond_fractions) if beyond_fractions else Integers()
