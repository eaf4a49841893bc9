"""The short way to write a polynomial: factored, with `1 - p` kept together where that helps."""

import sympy

from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.polynomials import Polynomial, Polynomials

# Nobody reads a form longer than this, so it is not worth the search.
_MOST_TERMS_TO_REGROUP = 300
# Sub-polynomials for which every generator is tried; after that, only the most promising one.
_SEARCH_BUDGET = 150


def _length(value: Value) -> int:
    """The signs that a reader has to take in."""
    if value.is_Mul:
        return sum(_length(factor) for factor in value.args if factor != -1)
    if value.is_Add:
        # Brackets cost a little, and so does each minus.
        minuses = sum(term.could_extract_minus_sign() for term in value.args)
        return sum(map(_length, value.args)) + minuses + 1
    if value.is_Pow:
        return _length(value.base) + 1
    return 1 if value.is_Rational else 2


def _leans_negative(polynomial: Polynomial) -> bool:
    """The sign when every generator is small and positive, as probabilities are."""
    return min(polynomial.terms(), key=lambda term: sum(term[0]))[1] < 0


def factorise(polynomial: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
    """A constant and irreducible factors with their exponents, written `1 - p`, not `p - 1`."""
    if max(polynomial.degrees()) > 200:
        # Factoring in full can take minutes at such degrees.
        constant, factors = polynomial.factor_squarefree()
    else:
        constant, factors = polynomial.factor()
    turned = []
    for factor, exponent in factors:
        if _leans_negative(factor):
            factor, constant = -factor, constant * (-1) ** exponent
        turned.append((factor, int(exponent)))
    return int(constant), turned


class Writer:
    """Turns polynomials of one ring into sympy values, remembering those that it has seen."""

    def __init__(self, ring: Polynomials) -> None:
        self._ring = ring
        self._known: dict[str, Value] = {}

    def quotient(self, top: Polynomial, bottom: Polynomial) -> Value:
        """`top / bottom`, which have no common factor."""
        if top.is_zero():
            return ZERO
        (above, upper), (below, lower) = factorise(top), factorise(bottom)
        return sympy.Mul(
            ratio(above, below),
            *(self.irreducible(factor) ** exponent for factor, exponent in upper),
            *(self.irreducible(factor) ** -exponent for factor, exponent in lower),
        )

    def irreducible(self, polynomial: Polynomial) -> Value:
        if not 2 < len(polynomial) <= _MOST_TERMS_TO_REGROUP:
            return self._ring.expression(polynomial)
        key = str(polynomial)
        if key not in self._known:
            self._known[key] = self._ring.expression(polynomial)
            self._known[key] = min(self._known[key], *self._regroupings(polynomial), key=_length)
        return self._known[key]

    def _factored(self, polynomial: Polynomial) -> Value:
        return self.quotient(polynomial, self._ring.constant(1))

    def _regroupings(self, polynomial: Polynomial) -> list[Value]:
        splits = [
            (self._ring.generators[index], parts)
            for index, degree in enumerate(polynomial.degrees())
            if 0 < degree <= 12
            for parts in [self._by_cases(polynomial, index, int(degree))]
        ]
        splits.sort(key=lambda split: sum(map(_factored_size, split[1])))
        forms = [self._ring.expression(polynomial)]
        for generator, parts in splits[: 3 if len(self._known) < _SEARCH_BUDGET else 1]:
            last = len(parts) - 1
            forms.append(
                sympy.Add(
                    *(
                        generator**k * (ONE - generator) ** (last - k) * self._factored(part)
                        for k, part in enumerate(parts)
                    )
                )
            )
        if len(polynomial) <= 64 and polynomial.total_degree() > 1:
            # 1 - (1 - p)(1 - q), the shape of a noisy-OR.
            _, factors = factorise(1 - polynomial)
            if sum(exponent for _, exponent in factors) > 1:
                forms.append(ONE - self._factored(1 - polynomial))
        return forms

    def _by_cases(self, polynomial: Polynomial, index: int, degree: int) -> list[Polynomial]:
        """The coefficients of `p**k * (1 - p)**(degree - k)`, for the generator p at `index`."""
        generator = self._ring.context.gen(index)
        parts = []
        for k in range(degree + 1):
            parts.append(polynomial.subs({index: 0}))
            polynomial = (polynomial - parts[-1] * (1 - generator) ** (degree - k)) / generator
        return parts


def _factored_size(polynomial: Polynomial) -> int:
    return sum(len(factor) for factor, _ in polynomial.factor()[1])
