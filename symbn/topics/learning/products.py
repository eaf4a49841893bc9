"""Likelihoods and scores: products of powers, kept in factors because they can be very long.

Such a product is compared with 1 by its logarithm in ball arithmetic, whose error is bounded.
Only if that cannot tell is the logarithm split over coprime integers, which decides.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import sympy
from flint import arb, ctx, fmpq, fmpz

from symbn import limits
from symbn.algebra.logarithms import sum_of_bits
from symbn.algebra.numbers import ZERO, Value, ratio
from symbn.algebra.printing import decimal, python_text
from symbn.errors import TooLarge
from symbn.topics.learning.data import value_of

_BITS = 256
# A longer number stays whole under its logarithm: splitting it costs much, and shows nothing.
_MOST_BITS_SPLIT = 1_000
# Before cancelling, a product may be this much longer than its value may be.
_CANCELLING = 30


class Rising(NamedTuple):
    """a (a + 1) … (a + length - 1), which is Γ(a + length) / Γ(a), for a = top / bottom."""

    top: int
    bottom: int = 1
    length: int = 1

    def fraction(self) -> fmpq:
        if self.bottom == 1:
            return fmpq(fmpz(self.top).rising(self.length))
        return fmpq(self._steps(0, self.length), fmpz(self.bottom) ** self.length)

    def _steps(self, start: int, stop: int) -> fmpz:
        if stop - start <= 32:
            return fmpz(math.prod(self.top + n * self.bottom for n in range(start, stop)))
        middle = (start + stop) // 2
        return self._steps(start, middle) * self._steps(middle, stop)

    def ball(self) -> arb:
        start = arb(self.top) / self.bottom
        return start.log() if self.length == 1 else (start + self.length).lgamma() - start.lgamma()

    def bits(self) -> int:
        last = self.top + (self.length - 1) * self.bottom
        return self.length * max(last, self.bottom).bit_length()

    def __str__(self) -> str:
        start = python_text(ratio(self.top, self.bottom))
        if self.length > 1:
            return f"rf({start}, {self.length})"
        return start if self.bottom == 1 else f"({start})"


class Product:
    """Positive factors with rational exponents. A factor may also be 0, in a likelihood."""

    def __init__(self, powers: Iterable[tuple[Rising, fmpq | int]] = ()) -> None:
        gathered: dict[Rising, fmpq] = defaultdict(fmpq)
        for factor, exponent in powers:
            gathered[factor] += exponent
        self.powers = {f: e for f, e in gathered.items() if e != 0 and f != (1, 1, 1)}
        self.is_zero = any(factor.top == 0 for factor in self.powers)

    @staticmethod
    def of(powers: Iterable[tuple[fmpq, fmpq | int]]) -> "Product":
        return Product((Rising(int(base.p), int(base.q)), exponent) for base, exponent in powers)

    def __iter__(self) -> Iterator[tuple[Rising, fmpq]]:
        return iter(self.powers.items())

    def __mul__(self, other: "Product") -> "Product":
        return Product([*self, *other])

    def __truediv__(self, other: "Product") -> "Product":
        return self * other**-1

    def __pow__(self, power: fmpq | int) -> "Product":
        return Product((factor, exponent * power) for factor, exponent in self)

    def _ball(self, bits: int) -> arb:
        with ctx.workprec(bits):
            return sum((factor.ball() * exponent for factor, exponent in self), arb(0))

    def _terms(self) -> list[tuple[Value, Value]]:
        return [(value_of(exponent), value_of(factor.fraction())) for factor, exponent in self]

    def sign(self) -> int:
        """Of the logarithm: 1, 0 or -1 as the product is above, at or below 1."""
        if self.is_zero:
            return -1
        bits = _BITS
        while (ball := self._ball(bits)).contains(0):
            if bits == _BITS and sum_of_bits(self._terms()) == 0:
                return 0
            bits *= 4
        return 1 if ball > 0 else -1

    def log_decimal(self, digits: int, in_bits: bool = False) -> str:
        if self.is_zero or self.sign() == 0:
            return "-oo" if self.is_zero else "0"
        bits = _BITS + 4 * digits
        while (ball := self._ball(bits)).rel_accuracy_bits() < 4 * digits + 64:
            bits *= 4
        with ctx.workprec(bits):
            mantissa, exponent = (ball / arb(2).log() if in_bits else ball).mid().man_exp()
        return decimal(value_of(mantissa * fmpq(2) ** int(exponent)), digits)[0]

    def fraction(self, most_digits: int = limits.DIGITS) -> Value | None:
        """Multiplied out, unless that is longer than `most_digits`, or has a root."""
        if self.is_zero:
            return ZERO
        bits = sum(factor.bits() * int(abs(exponent).ceil()) for factor, exponent in self)
        has_root = any(exponent.q != 1 for _, exponent in self)
        if has_root or bits * 3 // 10 > _CANCELLING * most_digits:
            return None
        parts = [factor.fraction() ** int(exponent.p) for factor, exponent in self] or [fmpq(1)]
        while len(parts) > 1:
            parts = [math.prod(parts[first : first + 2]) for first in range(0, len(parts), 2)]
        return value_of(parts[0]) if parts[0].height_bits() * 0.30103 <= most_digits else None

    def value(self) -> Value:
        """A fraction or, where that would be too long, the same number as a product of powers."""
        found = self.fraction()
        if found is not None:
            return found
        powers = []
        for factor, exponent in self:
            base = ratio(factor.top, factor.bottom)
            if factor.length > 1:
                base = sympy.rf(base, factor.length, evaluate=False)
            powers.append(sympy.Pow(base, value_of(exponent), evaluate=False))
        return sympy.Mul(*powers, evaluate=False)

    def __str__(self) -> str:
        """In Python syntax, with sympy's `rf` for a rising factorial."""
        found = self.fraction()
        if found is not None:
            return python_text(found)
        return "*".join(f"{factor}**({exponent})" for factor, exponent in self)

    def logarithm(self, in_bits: bool = False) -> Value:
        """As a sum of multiples of logarithms of integers; mostly of primes."""
        if self.is_zero:
            return -sympy.oo
        if sum(factor.bits() for factor in self.powers) * 0.3 > _CANCELLING * limits.DIGITS:
            raise TooLarge(
                f"this logarithm would have more than {_CANCELLING * limits.DIGITS:,} digits, "
                "which is the limit. 'symbn learn' shows its decimal."
            )
        terms, whole = [], []
        for exponent, base in self._terms():
            if max(base.p, base.q).bit_length() <= _MOST_BITS_SPLIT:
                terms.append((exponent, base))
            else:
                whole.append(exponent * sympy.log(base, evaluate=False))
        split = sympy.Add.make_args(sum_of_bits(terms))
        if in_bits:
            return sympy.Add(*split, *(term / sympy.log(2) for term in whole))
        return sympy.Add(*(term * sympy.log(2) for term in split), *whole)
