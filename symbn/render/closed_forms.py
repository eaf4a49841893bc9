"""A sympy value as an expression tree, so that it is laid out like any other formula."""

import sympy

from symbn.algebra.normal import Phi
from symbn.algebra.numbers import Value
from symbn.algebra.printing import ordered_terms
from symbn.working import expressions as ex


def _product(factors: list[ex.Expression]) -> ex.Expression:
    if len(factors) > 1:
        return ex.Multiply(tuple(factors))
    return factors[0] if factors else ex.Constant(sympy.S.One)


def _term(value: Value) -> ex.Expression:
    coefficient, rest = value.as_coeff_Mul()
    if coefficient.is_extended_negative:
        return ex.Negative(_multiple(-coefficient, rest))
    return _multiple(coefficient, rest)


def _multiple(coefficient: Value, rest: Value) -> ex.Expression:
    if rest == 1 or not coefficient.is_Rational:
        return ex.Constant(coefficient * rest)
    factors = rest.as_ordered_factors()
    logs = [factor for factor in factors if isinstance(factor, sympy.log)]
    if logs and 1 / sympy.log(2) in factors:
        weight = coefficient * rest / logs[0] * sympy.log(2)
        bits = ex.Function("log2", as_expression(logs[0].args[0]))
        return bits if weight == 1 else ex.Multiply((as_expression(weight), bits))
    tops, bottoms = (
        [] if n == 1 else [as_expression(sympy.Integer(n))] for n in (coefficient.p, coefficient.q)
    )
    for factor in factors:
        if factor.is_Pow and factor.exp.is_negative:
            bottoms.append(_factor(factor.base, -factor.exp))
        else:
            tops.append(_factor(*factor.args) if factor.is_Pow else _factor(factor, sympy.S.One))
    return ex.Divide(_product(tops), _product(bottoms)) if bottoms else _product(tops)


def _factor(base: Value, exponent: Value) -> ex.Expression:
    if exponent == sympy.S.Half:
        return ex.Function("sqrt", as_expression(base))
    if exponent != 1:
        return ex.Power(as_expression(base), as_expression(exponent))
    if isinstance(base, sympy.log | sympy.exp | Phi):
        return ex.Function(type(base).__name__, as_expression(base.args[0]))
    return as_expression(base) if base.is_Add or base.is_Mul else ex.Constant(base)


def as_expression(value: Value) -> ex.Expression:
    """Its constants are symbols, fractions that are not negative, and what has no other layout."""
    return ex.Add(tuple(map(_term, ordered_terms(value)))) if value.is_Add else _term(value)
