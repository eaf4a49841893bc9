"""The values that symbols may take, and the sign that an expression has on them.

A region is given by expressions that must not be negative: the entries of a model. Signs are
decided in full for one symbol. For several, Bernstein's coefficients on a box or simplex around
the region give a sound test, which for a polynomial of degree one in each symbol, as the
probabilities of a network are, is also complete on a box.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, product

import sympy

from symbn.algebra.cases import cases_of, has_cases, symbol_of
from symbn.algebra.exponentials import is_sum_of_exponentials
from symbn.algebra.intervals import interval_at
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.polynomials import Polynomials
from symbn.algebra.readable import factorise
from symbn.algebra.simplify import is_finite, is_zero, sample_points, sign_of_number

Signs = frozenset[int]
Point = dict[sympy.Symbol, Value]
ANY_SIGN: Signs = frozenset({-1, 0, 1})
_NOT_NEGATIVE: Signs = frozenset({0, 1})
_MOST_COEFFICIENTS = 2**13


def _times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def _sign(number: Value) -> int:
    return 0 if is_zero(number) else sign_of_number(number) or 0


def _roughly(number: Value) -> Value:
    """A fraction that has hundreds of digits in common with a real number."""
    if number.is_Rational:
        return number
    mantissa, exponent = interval_at(number, {}).mid().man_exp()
    return int(mantissa) * sympy.Integer(2) ** int(exponent)


def real_roots(polynomial: Value, symbol: sympy.Symbol) -> list[Value]:
    """The distinct real roots, in order, of a polynomial with rational coefficients."""
    roots = []
    for factor, _ in sympy.Poly(polynomial, symbol).factor_list()[1]:
        roots += factor.real_roots()
    return sorted(roots, key=_roughly)


def connected(constraints: Iterable[Value]) -> list[list[Value]]:
    """The distinct constraints that have symbols, in groups that share none."""
    by_symbol: dict[sympy.Symbol, list[Value]] = {}
    symbols = {value: value.free_symbols for value in dict.fromkeys(constraints)}
    for value, own in symbols.items():
        for symbol in own:
            by_symbol.setdefault(symbol, []).append(value)
    leaders: dict[Value, Value] = {}
    groups: dict[Value, list[Value]] = {}
    for first in (value for value, own in symbols.items() if own):
        pending = [first]
        for value in pending:
            if value not in leaders:
                leaders[value] = first
                pending += (near for s in symbols[value] for near in by_symbol.pop(s, ()))
        groups.setdefault(leaders[first], []).append(first)
    return list(groups.values())


class Region:
    """Where all the `constraints` are at least 0."""

    def __init__(self, constraints: Iterable[Value]) -> None:
        self.constraints = [value for value in dict.fromkeys(constraints) if value.free_symbols]

    def contains(self, point: Point) -> bool:
        """Whether no constraint that the point gives a value is negative or undefined."""
        values = (constraint.xreplace(point) for constraint in self.constraints)
        return all(
            is_finite(value) and value.is_extended_real is not False and _sign(value) >= 0
            for value in values
            if value.is_number
        )

    def points(self, symbols: Iterable[sympy.Symbol]) -> Iterator[Point]:
        """Some points of the region, with values for at least these symbols."""
        every = set(symbols).union(*(value.free_symbols for value in self.constraints))
        for fractions in sample_points(every):
            point = {symbol: self._within(symbol, part) for symbol, part in fractions.items()}
            if self.contains(point):
                yield point

    def points_along(self, symbol: sympy.Symbol, start: Point, cuts: list[Value]) -> list[Point]:
        """Valid points that differ from `start` in one symbol: one between each two cuts' zeros."""
        others = {other: value for other, value in start.items() if other != symbol}
        constraints = [c.xreplace(others) for c in self.constraints if c.has(symbol)]
        crossed = (cut.xreplace(others) for cut in cuts if cut.has(symbol))
        sides = [side for cut in crossed for side in _polynomials_of(cut)]
        cells = _valid_cells(symbol, constraints, sides)
        points = (start | {symbol: inside} for low, inside, high in cells if low != high)
        return list(filter(self.contains, points))

    def around(self, symbols: set[sympy.Symbol]) -> "Region":
        """The region without the constraints that have no bearing on these symbols."""
        groups = (g for g in self._groups if any(c.free_symbols & symbols for c in g))
        return Region(constraint for group in groups for constraint in group)

    @cached_property
    def _groups(self) -> list[list[Value]]:
        return connected(self.constraints)

    def leaves_no_value(self) -> bool:
        """Whether, for some symbol, the rational constraints on it alone never all hold."""
        return not all(_valid_cells(s, own, []) for s, own in self._by_symbol.items())

    def _within(self, symbol: sympy.Symbol, part: Value) -> Value:
        low, high = self.bounds(symbol)
        if low.is_finite:
            return low + part * (high - low if high.is_finite else 4)
        return (high if high.is_finite else 2) - 4 * part

    def bounds(self, symbol: sympy.Symbol) -> tuple[Value, Value]:
        """An interval that holds all valid values. The ends may be infinite."""
        return self._bounds.get(symbol, (-sympy.oo, sympy.oo))

    @cached_property
    def _by_symbol(self) -> dict[sympy.Symbol, list[Value]]:
        """The constraints on one symbol alone."""
        found: dict[sympy.Symbol, list[Value]] = {}
        for constraint in self.constraints:
            if len(constraint.free_symbols) == 1:
                found.setdefault(next(iter(constraint.free_symbols)), []).append(constraint)
        return found

    @cached_property
    def _bounds(self) -> dict[sympy.Symbol, tuple[Value, Value]]:
        bounds = {}
        for symbol, constraints in self._by_symbol.items():
            cells = _valid_cells(symbol, constraints, [])
            low, high = (cells[0][0], cells[-1][2]) if cells else (-sympy.oo, sympy.oo)
            for constraint in constraints:
                # exp(a * t) is a probability only while a * t is at most 0.
                rest = ONE - constraint
                if isinstance(rest, sympy.exp) and (slope := rest.exp / symbol).is_Rational:
                    low, high = (max(low, ZERO), high) if slope < 0 else (low, min(high, ZERO))
            bounds[symbol] = low, high
        return bounds

    def signs(self, value: Value, nonzero: Sequence[Value] = ()) -> Signs:
        """Every sign that `value` takes in the region, and perhaps more where that is hard.

        Points at which one of the irreducible factors `nonzero` is 0 do not count.
        """
        if is_zero(value):
            return frozenset({0})
        if value.is_number:
            return frozenset({sign}) if (sign := sign_of_number(value)) else ANY_SIGN
        if has_cases(value):
            return frozenset().union(*(own.signs(part, nonzero) for part, own in self.cases(value)))
        if is_sum_of_exponentials(value):
            return frozenset({1})
        if value.has(sympy.exp) and (signs := self._signs_by_growths(value, nonzero)):
            return signs & self._signs_by_factors(value, nonzero) or signs
        return self._signs_by_factors(value, nonzero)

    def cases(self, value: Value) -> Iterator[tuple[Value, "Region"]]:
        """Each case of a value that can occur, with the part of the region in which it holds."""
        symbol = symbol_of(value)
        for low, part, high in cases_of(value).within(*self.bounds(symbol)).stretches():
            ends = filter(is_finite, (symbol - low, high - symbol))
            yield part, Region([*self.constraints, *ends])

    def _signs_by_growths(self, value: Value, nonzero: Sequence[Value]) -> Signs | None:
        """With a positive symbol for each exp(t), if the value has t only in powers of that."""
        ring = Polynomials([value, *self._touching(value)])
        sides = ring.quotient(value)
        used = [g for n, g in enumerate(ring.generators) if any(s.degrees()[n] > 0 for s in sides)]
        if not all(g.is_Symbol or (isinstance(g, sympy.exp) and g.free_symbols) for g in used):
            return None
        growths = {g: sympy.Dummy(positive=True) for g in ring.generators if not g.is_Symbol}

        def plain(own: Value) -> Value:
            top, bottom = (ring.expression(side, growths) for side in ring.quotient(own))
            return top / bottom

        # A constraint or a relation that is lost here only widens the region.
        kept = map(plain, self._touching(value))
        constraints = [c for c in kept if c.free_symbols <= {growths.get(g, g) for g in used}]
        for generator in growths.keys() & used:
            exponents = self.signs(generator.exp)
            constraints.append(growths[generator] - (1 if -1 not in exponents else 0))
            constraints += [1 - growths[generator]] if 1 not in exponents else []
        return Region(constraints).signs(plain(value), [*nonzero, *growths.values()])

    def _signs_by_factors(self, value: Value, nonzero: Sequence[Value]) -> Signs:
        ring = Polynomials([value, *self._touching(value)])
        top, bottom = ring.quotient(value)
        if len(value.free_symbols) == 1 and Polynomials([value]).is_free:
            (symbol,) = value.free_symbols
            excluded = (
                f**2 for f in nonzero if f.free_symbols == {symbol} and Polynomials([f]).is_free
            )
            below = ring.expression(bottom) * sympy.Mul(*excluded)
            return self._signs_along(symbol, ring.expression(top), below)
        known = [
            above * (1 if below.leading_coefficient() > 0 else -1)
            for above, below in map(ring.quotient, self._touching(value))
            if below.is_constant()
        ]
        signs = frozenset({1})
        for polynomial in top, bottom:
            constant, factors = factorise(polynomial)
            signs = _times(signs, frozenset({1 if constant > 0 else -1}))
            for factor, exponent in factors:
                expression = ring.expression(factor)
                own = self._signs_of_factor(expression)
                if polynomial is bottom or any(is_zero(expression - f) for f in nonzero):
                    own -= {0}
                if any(factor * entry.content() == entry for entry in known):
                    own &= _NOT_NEGATIVE
                own = frozenset(sign**exponent for sign in own)
                signs = _times(signs, own)
        return signs or ANY_SIGN

    def _touching(self, value: Value) -> list[Value]:
        return [c for c in self.constraints if not c.free_symbols.isdisjoint(value.free_symbols)]

    def _signs_along(self, symbol: sympy.Symbol, top: Value, bottom: Value) -> Signs:
        """One symbol: the sign is constant between the roots."""
        low, high = self.bounds(symbol)
        extra = [end for end in (symbol - low, high - symbol) if is_finite(end)]
        constraints = self._by_symbol.get(symbol, []) + extra
        signs = set()
        for _, point, _ in _valid_cells(symbol, constraints, [top, bottom]):
            if below := _sign(bottom.xreplace({symbol: point})):
                signs.add(_sign(top.xreplace({symbol: point})) * below)
        return frozenset(signs) or ANY_SIGN

    def _signs_of_factor(self, factor: Value) -> Signs:
        if factor.is_number:
            return self.signs(factor)
        if is_sum_of_exponentials(factor) or factor.is_positive:
            return frozenset({1})
        if factor.is_Pow and factor.exp is sympy.S.Half:
            return self.signs(factor.base) - {-1} or _NOT_NEGATIVE
        ring = Polynomials([factor])
        if len(ring.generators) == 1 and ring.is_free:
            return self._signs_along(ring.generators[0], factor, ONE)
        # A generator such as exp(-t) is bounded like a symbol, which only widens the region.
        plain = {g: sympy.Dummy() for g in ring.generators if not (g.is_Symbol or g.is_number)}
        if plain:
            wider = Region(constraint.xreplace(plain) for constraint in self._touching(factor))
            return wider._bernstein(factor.xreplace(plain))
        return self._bernstein(factor)

    def _simplices(self, symbols: set[sympy.Symbol]) -> list[list[sympy.Symbol]]:
        """Disjoint groups of symbols that are not negative and sum to at most 1."""
        groups, free = [], set(symbols)
        for constraint in self.constraints:
            members = sympy.Add.make_args(ONE - constraint)
            if all(member.is_Symbol and self.bounds(member)[0] >= 0 for member in members):
                group = [member for member in members if member in free]
                if len(members) > 1 and group:
                    groups.append(group)
                    free -= set(group)
        return groups

    def _bernstein(self, polynomial: Value) -> Signs:
        """Map the region into the positive orthant, and read the signs off the coefficients."""
        symbols = sorted(polynomial.free_symbols, key=str)
        if not polynomial.is_polynomial(*symbols):
            return ANY_SIGN
        groups = self._simplices(set(symbols))
        grouped = {symbol for group in groups for symbol in group}
        shifts = {}
        for symbol in symbols:
            low, high = self.bounds(symbol)
            if symbol in grouped:
                continue
            if low.is_finite and high.is_finite:
                shifts[symbol] = low + (high - low) * symbol
                groups.append([symbol])
            elif low.is_finite or high.is_finite:
                shifts[symbol] = low + symbol if low.is_finite else high - symbol
            elif all(power % 2 == 0 for (power,) in sympy.Poly(polynomial, symbol).monoms()):
                # Its square takes the values of the positive orthant.
                shifts[symbol] = sympy.sqrt(symbol)
            else:
                return ANY_SIGN
        terms = sympy.Poly(polynomial.xreplace(shifts), *symbols)
        corners: list[list[dict[int, int]]] = []
        for group in groups:
            places = [symbols.index(symbol) for symbol in group]
            degree = max(sum(powers[i] for i in places) for powers in terms.monoms())
            terms = _homogenised(terms, group, places, degree)
            corners.append([{}, *({place: degree} for place in places)])
            if len(terms.monoms()) > _MOST_COEFFICIENTS:
                return ANY_SIGN
        signs = {_sign(coefficient) for coefficient in terms.coeffs()}
        if len(signs) > 1:
            return ANY_SIGN
        present = set(terms.monoms())
        for choice in product(*corners):
            corner = {place: power for part in choice for place, power in part.items()}
            if tuple(corner.get(place, 0) for place in range(len(symbols))) not in present:
                return frozenset(signs | {0})
        return frozenset(signs)


def _homogenised(
    terms: sympy.Poly, group: list[sympy.Symbol], places: list[int], degree: int
) -> sympy.Poly:
    """Put x / (1 + the group's sum) for each x of the group, and clear the denominator."""
    total = sympy.Poly(ONE + sum(group), *terms.gens, domain=terms.domain)
    by_degree: dict[int, dict[tuple[int, ...], Value]] = {}
    for powers, coefficient in terms.terms():
        by_degree.setdefault(sum(powers[i] for i in places), {})[powers] = coefficient
    return sum(
        sympy.Poly(part, *terms.gens, domain=terms.domain) * total ** (degree - own)
        for own, part in by_degree.items()
    )


def _polynomials_of(value: Value) -> list[Value]:
    """The numerator and denominator of a rational function. Any other value has none."""
    ring = Polynomials([value])
    return list(map(ring.expression, ring.quotient(value))) if ring.is_free else []


def _valid_cells(
    symbol: sympy.Symbol, constraints: list[Value], cuts: list[Value]
) -> list[tuple[Value, Value, Value]]:
    """The roots, and the gaps between them, where the rational constraints hold.

    Each comes as its left end, a point in it, and its right end.
    """
    rational = [value for value in constraints if Polynomials([value]).is_free]
    polynomials = cuts + [side for value in rational for side in _polynomials_of(value)]
    varying = [polynomial for polynomial in polynomials if not polynomial.is_number]
    roots = real_roots(sympy.Mul(*varying), symbol) if varying else []
    cells = []
    for left, right in pairwise([-sympy.oo, *roots, sympy.oo]):
        cells.append((left, between(left, right), right))
        if right.is_finite:
            cells.append((right, right, right))
    valid = Region(rational)
    return [cell for cell in cells if valid.contains({symbol: cell[1]})]


def between(left: Value, right: Value) -> Value:
    """A fraction between two points, either of which may be infinite."""
    if not left.is_finite:
        return sympy.floor(_roughly(right)) - 1 if right.is_finite else ZERO
    if not right.is_finite:
        return sympy.ceiling(_roughly(left)) + 1
    middle = (left + right) / 2
    if middle.is_Rational:
        return middle
    low, high = _roughly(left), _roughly(right)
    # A short one, since it is put into formulas and shown to people.
    steps = 10 ** len(str(int(4 / (high - low))))
    return sympy.Rational(int((low + high) * steps // 2), steps)
