"""Closed forms at a point, as intervals that are sure to hold the value.

This is quick where sympy's exact numbers are not, as for p^p or 2^(p^-9), and never wrong.
"""

import math
from collections.abc import Mapping
from functools import lru_cache

import sympy
from flint import arb, ctx, fmpq, fmpz_poly

from symbn.algebra.normal import Phi
from symbn.algebra.numbers import Value, height

_SPARE_BITS = 1_000


def interval(value: Value, known: dict[Value, arb]) -> arb:
    """`known` holds those of the symbols, and gains the parts. What is not real gives NaN."""
    if value not in known:
        known[value] = _from_parts(value, known)
    return known[value]


@lru_cache(maxsize=1024)
def real_zeros(coefficients: tuple[int, ...], bits: int = _SPARE_BITS) -> list[arb]:
    """In order, of the polynomial with these coefficients, the constant first."""
    with ctx.workprec(bits):
        zeros = fmpz_poly(list(coefficients)).complex_roots()
    return sorted((own.real for own, _ in zeros if own.imag == 0), key=arb.mid)


def _from_parts(value: Value, known: dict[Value, arb]) -> arb:
    if value.is_Rational:
        return arb(fmpq(value.p, value.q))
    if value.is_Add or value.is_Mul:
        parts = [interval(part, known) for part in value.args]
        return sum(parts) if value.is_Add else math.prod(parts)
    if value.is_Pow:
        return interval(value.base, known) ** interval(value.exp, known)
    if isinstance(value, sympy.exp):
        return interval(value.exp, known).exp()
    if isinstance(value, sympy.log):
        return interval(value.args[0], known).log()
    if isinstance(value, Phi):
        return (-interval(value.args[0], known) / arb(2).sqrt()).erfc() / 2
    if isinstance(value, sympy.CRootOf) and value.is_real:
        return real_zeros(tuple(map(int, value.poly.all_coeffs()[::-1])), ctx.prec)[value.index]
    if value.is_number and value.is_real:
        # Such as e.
        middle = interval(sympy.Rational(value.evalf(60)), known)
        return middle * arb(1, fmpq(1, 10**50))
    return arb.nan()


def interval_at(value: Value, point: Mapping[sympy.Symbol, Value]) -> arb:
    """With digits enough that long numbers in the value can cancel."""
    with ctx.workprec(_SPARE_BITS + 4 * height(value).bit_length()):
        return interval(value, {symbol: interval(own, {}) for symbol, own in point.items()})


def sign_at(value: Value, point: Mapping[sympy.Symbol, Value]) -> int | None:
    """-1 or 1 if it is certain. None where the value may be 0, or is infinite or not real."""
    found = interval_at(value, point)
    return None if not found.is_finite() else 1 if found > 0 else -1 if found < 0 else None
