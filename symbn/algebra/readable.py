"""The short way to write a polynomial: factored, with `1 - p` kept together where that helps."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import combinations
from typing import TypeAlias, TypeVar

import sympy
from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symbn.algebra.exponentials import is_exponential
from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.polynomials import Polynomial, Polynomials, Quotient, multiply

T = TypeVar("T")
Factors: TypeAlias = list[tuple[Polynomial, int]]

# Nobody reads a form with more terms, or more bits in its numbers, so it is not worth the search.
_MOST_TERMS_TO_REGROUP = 300
_MOST_BITS_TO_REGROUP = 1_500
# With more terms, FLINT may take seconds to find that a polynomial has no factors.
_QUICKLY_FACTORED = 300
# Sub-polynomials for which every generator is tried; after that, only the most promising one.
_SEARCH_BUDGET = 150
_MOST_PUT_BACK = 25


def _length(value: Value) -> int:
    """The signs that a reader has to take in."""
    if value.is_Mul:
        return sum(_length(factor) for factor in value.args if factor != -1)
    if value.is_Add:
        if ONE in value.args and all(term is ONE or (-term).is_Symbol for term in value.args):
            # 1 - p is read as one thing: the chance of the opposite.
            return sum(map(_length, value.args))
        # Brackets cost a little, and each minus more.
        minuses = sum(term.could_extract_minus_sign() for term in value.args)
        return sum(map(_length, value.args)) + 2 * minuses + 1
    if value.is_Pow:
        return _length(value.base) + 1
    return 1 if value.is_Rational else 2


def _leans_negative(polynomial: Polynomial) -> bool:
    """The sign when every generator is small and positive, as probabilities are."""
    if constant := polynomial[(0,) * polynomial.context().nvars()]:
        return bool(constant < 0)
    return min(polynomial.terms(), key=lambda term: sum(term[0]))[1] < 0


def _is_worth_regrouping(polynomial: Polynomial) -> bool:
    if not 2 < len(polynomial) <= _MOST_TERMS_TO_REGROUP or polynomial.total_degree() == 1:
        return False
    return sum(number.bit_length() for number in polynomial.coeffs()) <= _MOST_BITS_TO_REGROUP


def _split(polynomial: Polynomial, in_full: bool) -> tuple[int, list[tuple[Polynomial, int]]]:
    """A constant and irreducible or, unless `in_full`, square-free factors with their exponents.

    It goes by way of the rationals, whose factors are whole too. Over the integers, python-flint
    overflows as it sorts factors with coefficients past 2³¹.
    """
    context = polynomial.context()
    over_fractions = fmpq_mpoly_ctx.get(context.names(), context.ordering())
    rational = fmpq_mpoly(polynomial, over_fractions)
    constant, factors = rational.factor() if in_full else rational.factor_squarefree()
    return constant.p, [
        (context.from_dict({powers: number.p for powers, number in factor.terms()}), exponent)
        for factor, exponent in factors
    ]


def _factors(polynomial: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
    degrees = polynomial.degrees()
    if len(polynomial) > _QUICKLY_FACTORED and 1 in degrees:
        # a*x + b is irreducible once it is divided by gcd(a, b).
        x = degrees.index(1)
        common = polynomial.derivative(x).gcd(polynomial.subs({x: 0}))
        constant, factors = _factors(common)
        return constant, [*factors, (polynomial / common, 1)]
    # Factoring in full can take minutes at high degrees.
    return _split(polynomial, in_full=max(degrees) <= 200)


def factorise(polynomial: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
    """A constant and irreducible factors with their exponents, written `1 - p`, not `p - 1`."""
    constant, factors = _factors(polynomial)
    turned = []
    for factor, exponent in factors:
        if _leans_negative(factor):
            factor, constant = -factor, constant * (-1) ** exponent
        turned.append((factor, int(exponent)))
    return int(constant), turned


def _remembering(work: Callable[[Polynomial], T]) -> Callable[[Polynomial], T]:
    """As `functools.cache`, which cannot take FLINT's polynomials since they have no hash."""
    known: dict[tuple[int, int], list[tuple[Polynomial, T]]] = {}

    def remembered(polynomial: Polynomial) -> T:
        alike = known.setdefault((len(polynomial), int(polynomial.leading_coefficient())), [])
        for other, result in alike:
            if other == polynomial:
                return result
        alike.append((polynomial, result := work(polynomial)))
        return result

    return remembered


class Writer:
    """Turns polynomials of one ring into sympy values, remembering those that it has seen."""

    def __init__(self, ring: Polynomials) -> None:
        self._ring = ring
        self._known: dict[str, Value] = {}
        self._exponentials = [n for n, own in enumerate(ring.generators) if is_exponential(own)]
        # The rows of a table share their denominator.
        self._factorise, self._expanded = _remembering(factorise), _remembering(ring.expression)

    def quotient(self, top: Polynomial, bottom: Polynomial, times: Value = ONE) -> Value:
        """`top / bottom`, which have no common factor.

        Multiplying by `times` afterwards would be too late to keep `-(1 - p)` from turning `p - 1`.
        """
        if top.is_zero():
            return ZERO
        if self._exponentials:
            top, bottom = self._expanded_to_fewer_terms(top, bottom)
        (above, upper), (below, lower) = self._factorise(top), self._factorise(bottom)
        if self._exponentials:
            parts = self._with_exponentials(upper, lower)
            return sympy.Mul(ratio(above, below), times, *parts)
        return sympy.Mul(
            ratio(above, below),
            times,
            *(self.irreducible(factor) ** exponent for factor, exponent in upper),
            *(self.irreducible(factor) ** -exponent for factor, exponent in lower),
        )

    def _expanded_to_fewer_terms(self, top: Polynomial, bottom: Polynomial) -> Quotient:
        """To cancel 1 + e from 1 + e⁹ leaves nine terms, so it is put back where that happened."""
        for index in self._exponentials:
            generator = self._ring.context.gen(index)
            while min(top.coeffs() + bottom.coeffs()) < 0:
                degree = int(max(own.degrees()[index] for own in (top, bottom)))
                sums = (1 + generator**n for n in range(1, min(degree, _MOST_PUT_BACK) + 1))
                ways = [(top, bottom), *((top * own, bottom * own) for own in sums)]
                shortest = min(ways, key=lambda way: len(way[0]) + len(way[1]))
                if shortest is ways[0]:
                    break
                top, bottom = shortest
        return top, bottom

    def _with_exponentials(self, upper: Factors, lower: Factors) -> Iterator[Value]:
        """The factors of a quotient, as `exp(t) + exp(-t)` and not `(1 + exp(2*t))/exp(t)`."""
        signed = [*self._merged(upper), *((own, -n) for own, n in self._merged(lower))]
        sums = [(own, n) for own, n in signed if len(own) > 1]
        divisors = [ONE] * len(sums)
        for index, generator in enumerate(self._ring.generators):
            power = sum(int(own.degrees()[index]) * n for own, n in signed if len(own) == 1)
            if power < 0 and index in self._exponentials:
                shifts = _shifts([(int(own.degrees()[index]), n) for own, n in sums], power)
                divisors = [d * generator**n for d, n in zip(divisors, shifts, strict=True)]
                power = 0 if any(shifts) else power
            yield generator**power
        for (own, count), divisor in zip(sums, divisors, strict=True):
            if divisor == 1:
                yield self.irreducible(own) ** count
            else:
                yield sympy.Add(*(term / divisor for term in self._expanded(own).args)) ** count

    def _merged(self, factors: Factors) -> Factors:
        """`1 + exp(3)` again, in the place of `(1 + e)(1 - e + e²)`."""
        factors = list(factors)
        while True:
            places = [
                place
                for place, (own, _) in enumerate(factors)
                if len(own) > 1 and any(own.degrees()[index] for index in self._exponentials)
            ]
            for one, other in combinations(places, 2):
                (left, m), (right, n) = factors[one], factors[other]
                both = left * right
                is_cured = min(both.coeffs()) > 0 > min(left.coeffs() + right.coeffs())
                if is_cured or len(both) <= max(len(left), len(right)):
                    factors[one], factors[other] = (left, m - min(m, n)), (right, n - min(m, n))
                    factors = [*((own, k) for own, k in factors if k), (both, min(m, n))]
                    break
            else:
                return _without_minus(factors)

    def irreducible(self, polynomial: Polynomial) -> Value:
        is_plain_sum = bool(self._exponentials) and min(polynomial.coeffs()) > 0
        if is_plain_sum or not _is_worth_regrouping(polynomial):
            return self._expanded(polynomial)
        key = str(polynomial)
        if key not in self._known:
            self._known[key] = self._ring.expression(polynomial)
            self._known[key] = min(self._known[key], *self._regroupings(polynomial), key=_length)
        return self._known[key]

    def _factored(self, polynomial: Polynomial, times: Value = ONE) -> Value:
        return self.quotient(polynomial, self._ring.constant(1), times)

    def _regroupings(self, polynomial: Polynomial) -> list[Value]:
        splits = sorted(
            self._splits(polynomial),
            key=lambda split: sum(_factored_size(part) for part, _ in split),
        )
        forms = [self._ring.expression(polynomial)]
        for split in splits[: 3 if len(self._known) < _SEARCH_BUDGET else 1]:
            forms.append(sympy.Add(*(self._factored(part, times) for part, times in split)))
        if len(polynomial) <= 64:
            # 1 - (1 - p)(1 - q), the shape of a noisy-OR.
            _, factors = factorise(1 - polynomial)
            if sum(exponent for _, exponent in factors) > 1:
                forms.append(ONE - self._factored(1 - polynomial))
        return forms

    def _splits(self, polynomial: Polynomial) -> Iterator[list[tuple[Polynomial, Value]]]:
        """Ways to write the polynomial as a sum of products, each free of one generator in part."""
        for index, degree in enumerate(map(int, polynomial.degrees())):
            if not 0 < degree <= 12:
                continue
            p = self._ring.generators[index]
            parts = self._by_cases(polynomial, index, degree)
            yield [(part, p**k * (ONE - p) ** (degree - k)) for k, part in enumerate(parts)]
            slope = polynomial.derivative(index)
            if degree == 1 and any(map(_is_complement, factorise(slope)[1])):
                # The last case of a variable with several states: w * (1 - p - q).
                yield [(parts[0], ONE), (slope, p)]

    def _by_cases(self, polynomial: Polynomial, index: int, degree: int) -> list[Polynomial]:
        """The coefficients of `p**k * (1 - p)**(degree - k)`, for the generator p at `index`."""
        generator = self._ring.context.gen(index)
        parts = []
        for k in range(degree + 1):
            parts.append(polynomial.subs({index: 0}))
            polynomial = (polynomial - parts[-1] * (1 - generator) ** (degree - k)) / generator
        return parts


def _without_minus(factors: Factors) -> Factors:
    """With the sums multiplied out, if some have a minus in them and their product has none."""
    sums = [(own, count) for own, count in factors if len(own) > 1]
    if all(min(own.coeffs()) > 0 for own, _ in sums):
        return factors
    whole = reduce(multiply, (own**count for own, count in sums))
    if min(whole.coeffs()) < 0:
        return factors
    return [*(factor for factor in factors if len(factor[0]) == 1), (whole, 1)]


def _shifts(sums: list[tuple[int, int]], power: int) -> list[int]:
    """The power of a generator to divide each sum by, so that its own `power` beside them goes.

    Each sum comes as its degree and its exponent. All are 0 if there is no tidy way.
    """
    ways = [[degree // 2 * (count > 0) for degree, count in sums]]
    ways += (
        [-power // count * (place == chosen) for place in range(len(sums))]
        for chosen, (degree, count) in enumerate(sums)
        if degree and count > 0
    )
    fitting = (w for w in ways if sum(n * own[1] for n, own in zip(w, sums, strict=True)) == -power)
    return next(fitting, [0] * len(sums))


def _is_complement(power: tuple[Polynomial, int]) -> bool:
    """Whether the factor is 1 minus a sum of two or more generators."""
    rest = 1 - power[0]
    return len(rest) > 1 and all(sum(powers) == 1 and n == 1 for powers, n in rest.terms())


def _factored_size(polynomial: Polynomial) -> int:
    return sum(len(factor) for factor, _ in _split(polynomial, in_full=True)[1])
