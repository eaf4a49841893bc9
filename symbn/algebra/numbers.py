"""Exact values from what users give: text, Python numbers and sympy expressions."""

import math
import numbers
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

import sympy
from flint import fmpq

from symbn.algebra.numerals import quotient
from symbn.errors import ModelError

Value: TypeAlias = sympy.Expr
Entry: TypeAlias = int | float | str | Fraction | Decimal | sympy.Expr

ZERO: Value = sympy.S.Zero
ONE: Value = sympy.S.One

_SHORT = 2**1000
_ALLOWED = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Symbol, sympy.Rational, sympy.exp, sympy.log)


def _remember_primes(number: int, factors: Iterable[int]) -> None:
    type(sympy.factor_cache).add(sympy.factor_cache, number, filter(sympy.isprime, factors))


# sympy 1.14 offers its cache factors that are not prime, and so fails on the root of a product of
# two large numbers that are close.
sympy.factor_cache.add = _remember_primes


def ratio(numerator: int, denominator: int) -> Value:
    """The reduced fraction. FLINT's gcd stays quick where Python's turns quadratic."""
    if type(numerator) is type(denominator) is int and 0 < denominator < _SHORT:
        common = math.gcd(numerator, denominator)
        return sympy.Rational.from_coprime_ints(numerator // common, denominator // common)
    reduced = fmpq(numerator, denominator)
    return sympy.Rational.from_coprime_ints(int(reduced.p), int(reduced.q))


def height(value: Value) -> int:
    """The largest numerator or denominator in `value`, or 1."""
    return max((max(abs(n.p), n.q) for n in value.atoms(sympy.Rational)), default=1)


def read_number(text: str) -> Value | None:
    """The value of `3`, `-.25`, `2e-3`, `95%`, `1/3`, `¾` or `0.(3)`; None for any other text."""
    found = quotient(text)
    return None if found is None else ratio(*found)


def exact(entry: Entry) -> Value:
    """The exact value of a Python argument. A float means the decimal that it prints as."""
    if isinstance(entry, sympy.Expr):
        return _exact_expression(entry)
    if isinstance(entry, numbers.Rational):
        return ratio(int(entry.numerator), int(entry.denominator))
    if isinstance(entry, str) and entry.isidentifier():
        return sympy.Symbol(entry)
    if isinstance(entry, str | numbers.Real | Decimal):
        value = read_number(str(entry).strip())
        if value is not None:
            return value
    raise ModelError(
        f"{entry!r} is no number. Give a number, text such as '1/3' or '95%', "
        "the name of a symbol, or a sympy expression."
    )


def _exact_expression(expression: Value) -> Value:
    if expression.is_Rational:
        return expression
    floats = expression.atoms(sympy.Float)
    expression = expression.xreplace({number: exact(str(number)) for number in floats})
    for part in sympy.preorder_traversal(expression):
        if not isinstance(part, _ALLOWED) and part != sympy.E:
            raise ModelError(
                f"{part} cannot stand in an entry. Use numbers, symbols, + - * /, powers, "
                "exp and log."
            )
    return expression
