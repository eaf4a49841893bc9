"""A polynomial in symbols as the sympy value that `Add` and `Mul` would make, but sooner.

The terms of a polynomial are distinct, so there is nothing for sympy to collect. All that is left
of its work is to sort them, which takes far less on ranks than by comparing expressions.
"""

import re
from collections.abc import Sequence
from functools import cmp_to_key

import sympy
from flint import fmpz_mpoly

from symbn.algebra.numbers import Value

_BETWEEN_TERMS = re.compile(" [-+] ")
_POWER = re.compile("x([0-9^]+)")
_ANY_INTEGER = sympy.Integer(2)


def _power(text: str, symbols: Sequence[sympy.Symbol]) -> Value:
    index, _, exponent = text.partition("^")
    return symbols[int(index)] ** int(exponent or 1)


def sum_of_terms(polynomial: fmpz_mpoly, symbols: Sequence[sympy.Symbol]) -> Value:
    # From the text, as in `2*x0*x3^2 - x1`: `monoms` makes an object of every exponent, even of 0.
    text, minus = str(polynomial), sympy.S.NegativeOne
    powers = {power: _power(power, symbols) for power in set(_POWER.findall(text))}
    in_order = sorted([*powers.values(), minus, _ANY_INTEGER], key=cmp_to_key(sympy.Basic.compare))
    ranks = {power: in_order.index(value) for power, value in powers.items()}
    of_minus, of_others = in_order.index(minus), in_order.index(_ANY_INTEGER)
    terms = {}
    numbers = map(int, polynomial.coeffs())
    for term, number in zip(_BETWEEN_TERMS.split(text), numbers, strict=False):
        own = sorted(map(ranks.__getitem__, _POWER.findall(term)))
        factors = list(map(in_order.__getitem__, own))
        if number != 1 or not own:
            factors.insert(0, sympy.Integer(number))
            own[:0] = of_minus if number == -1 else of_others, number
        # A constant comes first, then the terms with the fewest factors.
        length = 0 if factors[-1].is_Integer else len(factors)
        terms[length, *own] = sympy.Mul._from_args(factors, is_commutative=True)
    return sympy.Add._from_args([terms[key] for key in sorted(terms)], is_commutative=True)
