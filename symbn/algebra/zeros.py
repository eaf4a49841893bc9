"""The real zeros of a function of one symbol: all of them, or an `Undecided`.

Exponentials, logarithms and roots are undone one at a time, until a polynomial is left. sympy's
`solveset` is no help, since it leaves out the zeros that it cannot write down.
"""

import math

import sympy

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.polynomials import Polynomials
from symbn.algebra.printing import abridged, python_text
from symbn.algebra.region import real_roots
from symbn.algebra.simplify import is_finite, is_zero, reduced, sign_of_number, vanishing_factors
from symbn.errors import Undecided

_HIGHEST_DEGREE, _MOST_ROOTS = 400, 4


class _Unsolved(Exception):
    """No way is known to list all the zeros."""


def zeros(factor: Value, symbol: sympy.Symbol) -> list[Value]:
    """Every real zero of one irreducible factor. With other symbols, some may not be real."""
    try:
        if factor.free_symbols == {symbol}:
            return _of_factor(factor, symbol)
        if factor.is_polynomial(symbol) and sympy.degree(factor, symbol) <= 2:
            return list(sympy.roots(factor, symbol))
    except _Unsolved:
        pass
    raise Undecided(f"cannot solve {abridged(python_text(factor))} = 0 for {symbol} exactly.")


def _sign(number: Value) -> int:
    if is_zero(number):
        return 0
    if sign := sign_of_number(number):
        return sign
    raise _Unsolved


def _of_value(value: Value, symbol: sympy.Symbol) -> list[Value]:
    if is_zero(value):
        raise _Unsolved
    return [zero for factor in vanishing_factors(value) for zero in _of_factor(factor, symbol)]


def _of_factor(factor: Value, symbol: sympy.Symbol) -> list[Value]:
    ring = Polynomials([factor])
    if ring.is_free:
        return real_roots(factor, symbol)
    moving = [own for own in ring.generators if own.has(symbol)]
    if moving == [symbol]:
        return _of_polynomial(factor, symbol)
    if all(own.as_base_exp()[0].is_number for own in moving):
        return _of_exponentials(factor, symbol)
    if all(isinstance(own, sympy.log) for own in moving):
        return _of_logarithms(factor, moving, symbol)
    if len(moving) == 1 and _is_root(moving[0]):
        (inner, power), root = moving[0].as_base_exp(), sympy.Dummy()
        plain = ring.expression(ring.quotient(factor)[0], {moving[0]: root})
        values = (own for own in _of_value(plain, root) if _sign(own) >= (0 if power > 0 else 1))
        return [zero for own in values for zero in _of_value(inner - own ** (1 / power), symbol)]
    return _without_roots(factor, symbol)


def _is_root(value: Value) -> bool:
    return bool(value.is_Pow and value.exp.is_Rational and not value.exp.is_Integer)


def _of_polynomial(polynomial: Value, symbol: sympy.Symbol) -> list[Value]:
    """Its coefficients are numbers, but not all are fractions."""
    terms = {n: c for (n,), c in sympy.Poly(polynomial, symbol).terms() if _sign(c)}
    degree = max(terms, default=0)
    if degree == 1:
        return [-terms.get(0, ZERO) / terms[1]]
    if degree == 2:
        a, b, c = (terms.get(n, ZERO) for n in (2, 1, 0))
        square = reduced(b**2 - 4 * a * c)
        signs = {-1: (), 0: (0,), 1: (-1, 1)}[_sign(square)]
        return [(-b + sign * sympy.sqrt(square)) / (2 * a) for sign in signs]
    if degree and terms.keys() == {0, degree}:
        sign = _sign(power := -terms[0] / terms[degree])
        root = (sign * power) ** (ONE / degree)
        return [sign * root] if degree % 2 else [-root, root] if sign > 0 else []
    return _without_roots(polynomial, symbol)


def _of_exponentials(factor: Value, symbol: sympy.Symbol) -> list[Value]:
    """A sum of terms c exp(r h) is a polynomial, if the rates r are whole steps apart."""
    weights: dict[Value, Value] = {}
    inner = set()
    for term in sympy.Add.make_args(sympy.expand(factor)):
        weight, rest = term.as_independent(symbol, as_Add=False)
        rate = ZERO
        for power in sympy.Mul.make_args(rest) if rest != 1 else ():
            base, exponent = power.as_base_exp()
            if not base.is_number or _sign(base) <= 0:
                raise _Unsolved
            scale, own = exponent.as_independent(symbol, as_Add=False)
            rate += scale * sympy.log(base)
            inner.add(own)
        rate = reduced(rate)
        weights[rate] = weights.get(rate, ZERO) + weight
    if {_sign(weight) for weight in weights.values()} in ({1}, {-1}):
        return []
    if len(inner) != 1 or len(weights) < 2:
        raise _Unsolved
    lowest, second, *_ = sorted(weights, key=lambda rate: rate.evalf(60))
    steps = [reduced((rate - lowest) / (second - lowest)) for rate in weights]
    powers, unit = _as_whole_numbers(steps)
    growth = sympy.Dummy()
    polynomial = sympy.Add(*(c * growth**n for c, n in zip(weights.values(), powers, strict=True)))
    growths = (own for own in _of_value(polynomial, growth) if _sign(own) > 0)
    values = [sympy.log(reduced(own)) / (unit * (second - lowest)) for own in growths]
    (exponent,) = inner
    if exponent == symbol:
        return values
    return [zero for value in values for zero in _of_value(exponent - value, symbol)]


def _as_whole_numbers(numbers: list[Value]) -> tuple[list[int], Value]:
    """Small whole numbers, and the fraction that they are multiples of."""
    if not all(own.is_Rational for own in numbers):
        raise _Unsolved
    unit = ONE / math.lcm(*(own.q for own in numbers))
    if max(map(abs, numbers)) > _HIGHEST_DEGREE * unit:
        raise _Unsolved
    return [int(own / unit) for own in numbers], unit


def _of_logarithms(factor: Value, logarithms: list[Value], symbol: sympy.Symbol) -> list[Value]:
    """A polynomial in one logarithm, or a sum of several, which is that of a product."""
    names = [sympy.Dummy() for _ in logarithms]
    plain = sympy.Poly(factor.xreplace(dict(zip(logarithms, names, strict=True))), *names)
    arguments = [own.args[0] for own in logarithms]
    if len(names) == 1:
        product, values = arguments[0], _of_value(plain.as_expr(), names[0])
    elif plain.total_degree() == 1:
        weights = [plain.coeff_monomial(name) for name in names]
        powers, unit = _as_whole_numbers([reduced(own / weights[0]) for own in weights])
        product = sympy.Mul(*(own**n for own, n in zip(arguments, powers, strict=True)))
        values = [-plain.coeff_monomial(1) / (unit * weights[0])]
    else:
        raise _Unsolved
    found = (
        zero for own in values for zero in _of_value(product - sympy.exp(reduced(own)), symbol)
    )
    return [zero for zero in found if all(_is_positive(own, symbol, zero) for own in arguments)]


def _is_positive(value: Value, symbol: sympy.Symbol, point: Value) -> bool:
    there = value.xreplace({symbol: point})
    return is_finite(there) and there.is_extended_real is not False and _sign(there) > 0


def _without_roots(factor: Value, symbol: sympy.Symbol) -> list[Value]:
    """Clearing a root adds the zeros of its conjugates, so each is tried on the factor itself."""
    ring = Polynomials([factor])
    roots = [own for own in ring.generators if _is_root(own)]
    every = [own for own in factor.atoms(sympy.Pow) if _is_root(own)]
    if not roots or math.prod(own.exp.q for own in {*roots, *every}) > 2**_MOST_ROOTS:
        raise _Unsolved
    root = max(roots, key=sympy.count_ops)
    unknown, power = sympy.Dummy(), sympy.Dummy()
    plain = ring.expression(ring.quotient(factor)[0], {root: unknown})
    names = {own: sympy.Dummy() for own in ring.generators if own != root and not own.is_Symbol}
    cleared = sympy.resultant(plain.xreplace(names), unknown**root.exp.q - power, unknown)
    meanings = {name: own for own, name in names.items()} | {power: root.base**root.exp.p}
    found = _of_value(cleared.xreplace(meanings), symbol)
    values = ((zero, factor.xreplace({symbol: zero})) for zero in found)
    return [zero for zero, there in values if is_finite(there) and _is_real_zero(there)]


def _is_real_zero(number: Value) -> bool:
    return number.is_extended_real is not False and is_zero(number)
