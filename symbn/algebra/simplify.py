"""Reduced forms, and the test for zero on which every exact verdict rests."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product

import sympy
from sympy.core.evalf import PrecisionExhausted

from symbn.algebra.cases import cases_of, has_cases, in_each_case
from symbn.algebra.exponentials import is_sum_of_exponentials
from symbn.algebra.intervals import interval_at, sign_at
from symbn.algebra.logarithms import split_logarithms
from symbn.algebra.numbers import ONE, ZERO, Value, height
from symbn.algebra.polynomials import Polynomials
from symbn.algebra.printing import abridged, python_text
from symbn.algebra.readable import Writer, factorise
from symbn.errors import Undecided

# From between 0 and 1 to the other places where a symbol may live.
_MOVES: tuple[Callable[[Value], Value], ...] = (
    lambda x: x,
    lambda x: 1 - x,
    lambda x: 1 / x,
    lambda x: -x,
    lambda x: -1 / x,
)


def _with_relations_applied(value: Value) -> Value:
    """Multiplied out, so that sympy turns `sqrt(2)**2` into 2 and `exp(t)*exp(-t)` into 1."""
    for _ in range(3):
        ring = Polynomials([value])
        top, bottom = ring.quotient(value)
        value, before = ring.expression(top) / ring.expression(bottom), value
        if value == before:
            break
    return value


def reduced(value: Value) -> Value:
    """`value` in lowest terms and in a readable form."""
    if value.is_Atom or not is_finite(value):
        return value
    if has_cases(value):
        return in_each_case(value, reduced)
    if value.has(sympy.log):
        return _reduced_logarithms(value)
    ring = Polynomials([value])
    if not ring.is_free:
        if is_zero(value):
            return ZERO
        value = _with_relations_applied(value)
        if value.is_number and all(generator.is_Pow for generator in ring.generators):
            return sympy.expand(sympy.radsimp(value))
        ring = Polynomials([value])
    return Writer(ring).quotient(*ring.quotient(value))


def weighted(weight: Value, times: Value) -> Value:
    """The product, with `weight` reduced and its sign in front: `-(1 - p)*log(1 - p)`."""
    weight = reduced(weight)
    if weight.is_number:
        return weight * times
    ring = Polynomials([weight])
    return Writer(ring).quotient(*ring.quotient(weight), times)


def _by_logarithms(value: Value) -> dict[Value, Value]:
    """For each product of logarithms, the weight that it has in `value`."""
    if not value.has(sympy.log):
        return {ONE: value}
    if value.is_Add:
        return _gathered(pair for term in value.args for pair in _by_logarithms(term).items())
    if not value.is_Mul:
        return {value: ONE}
    terms = {ONE: ONE}
    for factor in map(_by_logarithms, value.args):
        terms = _gathered((a * b, terms[a] * factor[b]) for a, b in product(terms, factor))
    return terms


def _gathered(pairs: Iterable[tuple[Value, Value]]) -> dict[Value, Value]:
    groups: dict[Value, list[Value]] = {}
    for key, term in pairs:
        groups.setdefault(key, []).append(term)
    return {key: sympy.Add(*terms) for key, terms in groups.items()}


def _reduced_logarithms(value: Value) -> Value:
    if is_zero(value):
        return ZERO
    # Only in lowest terms does the logarithm of a logistic model's odds show its exponential.
    logs = (log for log in value.atoms(sympy.log) if log.args[0].has(sympy.exp, sympy.E))
    value = split_logarithms(value.xreplace({log: sympy.log(reduced(log.args[0])) for log in logs}))
    if not value.is_number:
        terms = _by_logarithms(value)
        factors = (factor for own in terms for factor in sympy.Mul.make_args(own))
        if any(factor.as_base_exp()[0].is_Add for factor in factors):
            # Something like a quotient of two entropies, which is clearer as it stands.
            return value
        return sympy.Add(*(weighted(weight, own) for own, weight in terms.items()))
    ring = Polynomials([value])
    top, bottom = map(ring.expression, ring.quotient(value))
    if bottom.is_Add:
        return top / bottom if sign_of_number(bottom) != -1 else (-top) / (-bottom)
    return sympy.Add(*(term / bottom for term in sympy.Add.make_args(top)))


def is_finite(value: Value) -> bool:
    return not value.has(sympy.oo, -sympy.oo, sympy.zoo, sympy.nan)


def sign_of_number(value: Value) -> int | None:
    """-1 or 1 once the digits of a real number are certain; None if they all keep cancelling."""
    if value.is_Rational:
        return (value.p > 0) - (value.p < 0) or None
    if sign := sign_at(value, {}):
        return sign
    try:
        digits = value.evalf(5, strict=True, maxn=500 + 2 * height(value).bit_length())
    except PrecisionExhausted:
        return None
    return None if digits == 0 or not digits.is_extended_real else 1 if digits > 0 else -1


def sample_points(symbols: Iterable[sympy.Symbol]) -> Iterator[dict[sympy.Symbol, Value]]:
    """A few fixed points, in general position, with every symbol between 0 and 1."""
    ordered = sorted(symbols, key=str)
    for modulus, scale in (101, 1), (103, 4), (107, 50), (109, 1), (113, 2):
        yield {
            symbol: sympy.Rational(1 + pow(11, 3 + index, modulus) % (modulus - 1), modulus * scale)
            for index, symbol in enumerate(ordered)
        }


def _has_free_arguments(value: Value) -> bool:
    """Whether each logarithm that is expanded is of a rational function, and so hides no law."""
    expanded = (log for log in value.atoms(sympy.log) if not log.is_number or log.has(sympy.exp))
    return Polynomials(log.args[0] for log in expanded).is_free


def _logarithms_of_factors(value: Value, known: Mapping[Value, Value]) -> Value:
    """log(f * g) as log|f| + log|g|, each irreducible factor's being `known` or a new symbol.

    A factor that is a power gives up its exponent first, as in log(p^p).
    """
    names = {sympy.E: ONE, **known}

    def expanded(argument: Value) -> Value:
        ring, terms = Polynomials([argument]), []
        for polynomial, sign in zip(ring.quotient(argument), (1, -1), strict=True):
            constant, factors = factorise(polynomial)
            terms.append(sign * sympy.log(abs(constant)))
            terms += (sign * count * of_factor(ring.expression(own)) for own, count in factors)
        return sympy.Add(*terms)

    def of_factor(factor: Value) -> Value:
        base, exponent = factor.as_base_exp()
        if exponent != 1:
            return exponent * expanded(base)
        return names.setdefault(factor, sympy.Dummy())

    logs = (log for log in value.atoms(sympy.log) if not log.is_number)
    return value.xreplace({log: expanded(log.args[0]) for log in logs})


def _expanded_logarithms(value: Value) -> Value:
    """Meanwhile exp(w) is a symbol and exp(-w) its reciprocal, so that their relation shows."""
    exponents = {
        own: sympy.expand(own.exp).as_coefficients_dict() for own in value.atoms(sympy.exp)
    }
    unit = math.lcm(*(n.q for terms in exponents.values() for n in terms.values()))
    growths = {term: sympy.Dummy() for terms in exponents.values() for term in terms}
    powers = {
        own: sympy.Mul(*(growths[term] ** (n * unit) for term, n in terms.items()))
        for own, terms in exponents.items()
    }
    known = {symbol: term / unit for term, symbol in growths.items()}
    value = _logarithms_of_factors(value.xreplace(powers), known)
    return value.xreplace({symbol: sympy.exp(term) for symbol, term in known.items()})


def _is_seen_not_zero(value: Value) -> bool:
    """At small points or, if the value is real at none, as log(2p - 1) is, at others."""
    if value.is_number:
        return sign_of_number(value) is not None
    small = list(sample_points(value.free_symbols))
    for moved in _MOVES:
        found = [interval_at(value, {s: moved(x) for s, x in point.items()}) for point in small]
        if real := [own for own in found if own.is_finite()]:
            return any(own != 0 for own in real)
    return False


def is_zero(value: Value) -> bool:
    """Whether `value` is 0 for all values of its symbols. Quotients of polynomials are decided.

    What stands in a logarithm or under a root is taken to be positive. For text that a user typed,
    `branches.signs_agree` looks at that too.
    """
    if value.is_Atom or not is_finite(value):
        return bool(value == 0)
    if has_cases(value):
        return all(map(is_zero, cases_of(value).parts))
    plain = split_logarithms(_expanded_logarithms(value)) if value.has(sympy.log) else value
    ring = Polynomials([plain])
    top, _ = ring.quotient(plain)
    if top.is_zero():
        return True
    if len(ring.generators) == 1 and isinstance(root := ring.generators[0], sympy.CRootOf):
        unknown = root.poly.gen
        return bool(sympy.rem(ring.expression(top, {root: unknown}), root.poly.as_expr()) == 0)
    # Only then are the symbols that stand for logarithms independent of all else.
    is_faithful = _has_free_arguments(value) and all(
        own.is_Symbol or own.is_number for own in ring.generators
    )
    if ring.is_free and is_faithful:
        return False
    if _with_relations_applied(ring.expression(top)) == 0:
        return True
    if _is_seen_not_zero(plain if is_faithful else value):
        return False
    if value.is_number and value.is_algebraic:
        unknown = sympy.Dummy()
        return bool(sympy.minimal_polynomial(value, unknown) == unknown)
    positive = {symbol: sympy.Dummy(positive=True) for symbol in value.free_symbols}
    value_there = value.xreplace(positive)
    if value_there.rewrite(sympy.exp) == 0 or sympy.simplify(value_there) == 0:
        return True
    raise Undecided(f"cannot tell whether {abridged(python_text(value))} is 0.")


def vanishing_factors(value: Value) -> list[Value]:
    """The irreducible factors of the numerator that some values of the symbols could make 0."""
    if value.is_number:
        return []
    ring = Polynomials([value])
    writer = Writer(ring)
    factors = [writer.irreducible(factor) for factor, _ in factorise(ring.quotient(value)[0])[1]]
    # A root is 0 where what stands under it is.
    found = (vanishing_factors(f.base) if f.is_Pow and f.exp.is_Rational else [f] for f in factors)
    return list(dict.fromkeys(factor for own in found for factor in own if can_vanish(factor)))


def can_vanish(factor: Value) -> bool:
    return not (factor.is_number or is_sum_of_exponentials(factor))


def complement(values: Iterable[Value]) -> Value:
    """One minus the sum: the entry that completes a row."""
    rest = ONE - sympy.Add(*values)
    return ZERO if is_zero(rest) else rest
