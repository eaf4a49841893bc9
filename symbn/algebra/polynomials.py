"""sympy expressions as quotients of FLINT polynomials, and back.

Whatever is no polynomial, such as `exp(-t)` or `sqrt(2)`, becomes one more generator. An identity
between polynomials stays true when such values are put back, so the arithmetic is sound. The
converse fails (`sqrt(2)**2 - 2`), which is why `simplify.is_zero` looks again afterwards.
"""

import math
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import sympy
from flint import fmpz_mpoly, fmpz_mpoly_ctx

from symbn import limits
from symbn.algebra.exponentials import as_powers, is_exponential
from symbn.algebra.long_sums import sum_of_terms
from symbn.algebra.numbers import Value
from symbn.errors import TooLarge, UndefinedValue

Polynomial: TypeAlias = fmpz_mpoly
Quotient: TypeAlias = tuple[Polynomial, Polynomial]

# Up to this many terms, sympy's own constructors are as quick as any.
FEW_TERMS = 4
_LONGEST_MULTIPLICATION = 200 * limits.TERMS


def _as_power(value: Value) -> tuple[Value, int]:
    """A generator and its exponent: `2^(-2*t)` is `2^(-t)` squared."""
    base, exponent = value.as_base_exp()
    count, rest = exponent.as_coeff_Mul(rational=True)
    return base ** (rest * sympy.sign(count) / count.q), abs(count.p)


def _collect_atoms(value: Value, found: set[Value]) -> None:
    """Adds the parts that are no fraction, sum, product or whole power."""
    if value.is_Add or value.is_Mul:
        for argument in value.args:
            _collect_atoms(argument, found)
    elif value.is_Pow and value.exp.is_Integer:
        _collect_atoms(value.base, found)
    elif not value.is_Rational:
        found.add(value)


def too_many_terms() -> TooLarge:
    return TooLarge(
        f"this closed form would have more than {limits.TERMS:,} terms, which is the limit. "
        "Give some of the symbols a value with 'where'."
    )


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _LONGEST_MULTIPLICATION:
        raise too_many_terms()
    product = left * right
    if len(product) > limits.TERMS:
        raise too_many_terms()
    return product


def _raised(base: Polynomial, exponent: int) -> Polynomial:
    if exponent > limits.DEGREE * 10:
        raise TooLarge(f"an exponent is past {limits.DEGREE:,}, which is the limit.")
    if len(base) > 1:
        by_terms = math.comb(len(base) + exponent - 1, exponent)
        by_degrees = math.prod(int(degree) * exponent + 1 for degree in base.degrees())
        terms = min(by_terms, by_degrees)
        if terms > limits.TERMS or terms * exponent > 2 * limits.DEGREE**2:
            raise too_many_terms()
    return base**exponent


def lowest_terms(top: Polynomial, bottom: Polynomial) -> Quotient:
    common = top.gcd(bottom)
    return top / common, bottom / common


class Polynomials:
    """The polynomials over the integers in which the given values can be written."""

    def __init__(self, values: Iterable[Value]) -> None:
        atoms: set[Value] = set()
        for value in values:
            _collect_atoms(value, atoms)
        self._powers = {own: dict([(own, 1) if own.is_Symbol else _as_power(own)]) for own in atoms}
        if exponentials := frozenset(filter(is_exponential, atoms)):
            self._powers |= as_powers(exponentials)
        found = {generator for powers in self._powers.values() for generator in powers}
        self.generators: list[Value] = sorted(found, key=sympy.default_sort_key)
        self.context = fmpz_mpoly_ctx.get(("x", max(1, len(found))), "lex")
        self._by_value = dict(zip(self.generators, self.context.gens(), strict=False))

    @property
    def is_free(self) -> bool:
        """Whether all generators are symbols, so that no hidden relation holds among them."""
        return all(generator.is_Symbol for generator in self.generators)

    def constant(self, number: int) -> Polynomial:
        return self.context.constant(number)

    def quotient(self, value: Value) -> Quotient:
        """The numerator and denominator, without a common factor, of one of the ring's values."""
        if value.is_Rational:
            return self.constant(value.p), self.constant(value.q)
        if value.is_Add:
            return self._sum([self.quotient(term) for term in value.args])
        if value.is_Mul:
            top = bottom = self.constant(1)
            for above, below in map(self.quotient, value.args):
                top, bottom = multiply(top, above), multiply(bottom, below)
            return (top, bottom) if bottom.is_one() else lowest_terms(top, bottom)
        if value.is_Pow and value.exp.is_Integer:
            top, bottom = self.quotient(value.base)
            if value.exp < 0:
                if top.is_zero():
                    raise UndefinedValue("division by zero.")
                top, bottom = bottom, top
            return _raised(top, abs(value.exp.p)), _raised(bottom, abs(value.exp.p))
        sides = [self.constant(1), self.constant(1)]
        for generator, exponent in self._powers[value].items():
            sides[exponent < 0] *= _raised(self._by_value[generator], abs(exponent))
        return sides[0], sides[1]

    def _sum(self, terms: list[Quotient]) -> Quotient:
        """Added in halves, so that a long sum is not copied once for each term."""
        if len(terms) == 1:
            return terms[0]
        middle = len(terms) // 2
        (a, b), (c, d) = self._sum(terms[:middle]), self._sum(terms[middle:])
        if b.is_one() and d.is_one():
            return a + c, b
        b_alone, d_alone = lowest_terms(b, d)
        return lowest_terms(multiply(a, d_alone) + multiply(c, b_alone), multiply(b, d_alone))

    def expression(
        self, polynomial: Polynomial, names: Mapping[Value, Value] | None = None
    ) -> Value:
        """The polynomial multiplied out, as a sympy value. `names` stand for some generators."""
        generators = [names.get(own, own) for own in self.generators] if names else self.generators
        if len(polynomial) > limits.TERMS:
            raise too_many_terms()
        if len(polynomial) > FEW_TERMS and self.is_free:
            return sum_of_terms(polynomial, generators)
        return sympy.Add(
            *(
                sympy.Mul(
                    sympy.Integer(int(coefficient)),
                    *(g ** int(n) for g, n in zip(generators, exponents, strict=False) if n),
                )
                for exponents, coefficient in polynomial.terms()
            )
        )
