"""Exponentials as whole powers of a few, so that polynomials see how they are related.

`exp(2*t)` and `exp(-t)` are u² and 1/u for u = exp(t); `exp(1/2)` and `exp(2)` are u and u⁴.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

import sympy

from symbn.algebra.numbers import Value

Powers: TypeAlias = dict[Value, int]
"""A product of generators, each with its exponent."""

# Past this, polynomials in one generator would cost more than those in several.
_HIGHEST_POWER = 5_000


def is_exponential(value: Value) -> bool:
    return value is sympy.E or isinstance(value, sympy.exp)


def is_sum_of_exponentials(value: Value) -> bool:
    """Whether each term is a product of exponentials and positive fractions, and so positive."""
    if value.is_Add or value.is_Mul:
        return all(map(is_sum_of_exponentials, value.args))
    if value.is_Pow and value.exp.is_Integer:
        return is_sum_of_exponentials(value.base)
    return is_exponential(value) or bool(value.is_Rational and value.p > 0)


def _exponents(exponentials: Iterable[Value]) -> dict[Value, dict[Value, Value]]:
    """The terms of each exponent, with their rational coefficients.

    A sum is taken apart only if some term stands with both signs, as in an Ising model's field.
    """
    whole = {own: own.as_base_exp()[1] for own in exponentials}
    apart = {
        own: {
            term: n for n, term in (t.as_coeff_Mul(rational=True) for t in sympy.Add.make_args(e))
        }
        for own, e in whole.items()
    }
    signed = {(term, n.p > 0) for terms in apart.values() for term, n in terms.items()}
    if any((term, not is_positive) in signed for term, is_positive in signed):
        return apart
    return {own: dict([e.as_coeff_Mul(rational=True)[::-1]]) for own, e in whole.items()}


@lru_cache(maxsize=1024)
def as_powers(exponentials: frozenset[Value]) -> dict[Value, Powers]:
    """Each of them in common generators, as far as that takes no huge power."""
    exponents = _exponents(exponentials)
    counts = defaultdict[Value, list[Value]](list)
    for terms in exponents.values():
        for term, count in terms.items():
            counts[term].append(count)
    units = {}
    for term, own in counts.items():
        unit = sympy.Rational(-1 if max(own) < 0 else 1, math.lcm(*(count.q for count in own)))
        if max(map(abs, own)) <= _HIGHEST_POWER * abs(unit) and is_exponential(
            sympy.exp(unit * term)
        ):
            units[term] = unit
    return {
        own: {sympy.exp(units[term] * term): int(n / units[term]) for term, n in terms.items()}
        for own, terms in exponents.items()
        if terms.keys() <= units.keys()
    }
