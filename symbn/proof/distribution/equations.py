"""The equations that an independence stands for: P(x, y | z) = P(x | z) P(y | z), or P(z) = 0.

Multiplied out, both clauses are one: P(x, y, z) P(z) = P(x, z) P(y, z). So nothing is divided.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import sympy

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.region import Region
from symbn.algebra.rings import Cells, Element, Integers, Ring
from symbn.algebra.simplify import is_zero
from symbn.inference.conditional import assignments, weigh
from symbn.inference.conditioned import ConditionedModel
from symbn.model.events import ALWAYS, Compound, Event, bound, literals, ranging_in, variables_of
from symbn.model.statement import Statement
from symbn.model.variable import Variable, worlds_of

# For a longer factor it costs too much to ask whether valid values can make it 0.
_MOST_SYMBOLS_TO_BOUND = 5


class Masses(NamedTuple):
    """Proportional to P(x, y, z), P(x, z), P(y, z) and P(z)."""

    both: Element
    left: Element
    right: Element
    given: Element

    @property
    def gap(self) -> Element:
        return self.both * self.given - self.left * self.right


@dataclass(frozen=True, slots=True)
class Equation:
    left: Event
    right: Event
    given: Event
    masses: Masses
    ring: Ring
    scale: Element
    """What the masses were multiplied by. No valid values make it 0."""

    @property
    def holds(self) -> bool:
        return self.ring.is_zero(self.masses.gap)

    @property
    def is_void(self) -> bool:
        """Whether what is given has probability 0."""
        return self.ring.is_zero(self.masses.given)

    def probabilities(self) -> list[Value]:
        """P(x, y | z), P(x | z) and P(y | z)."""
        return [self.ring.ratio(mass, self.masses.given) for mass in self.masses[:3]]

    def product(self) -> Value:
        return self.ring.ratio(self.masses.left * self.masses.right, self.masses.given**2)


def masses_of(cells: Cells) -> Masses:
    """From weights with three axes: what is given, the left side, the right side."""
    left, right = cells.sum(axis=2, keepdims=True), cells.sum(axis=1, keepdims=True)
    return Masses(cells, left, right, left.sum(axis=1, keepdims=True))


def all_zero(cells: Cells, ring: Ring) -> bool:
    return not cells.any() if isinstance(ring, Integers) else all(map(ring.is_zero, cells.flat))


def statement_equations(
    conditioned: ConditionedModel, statement: Statement, only_failing: bool = False
) -> Iterator[Equation]:
    """One for each instantiation of the statement's variables, from a single elimination."""
    sets = statement.given, statement.left, statement.right
    groups = [[conditioned.model.variable(name) for name in names] for names in sets]
    variables = [variable for group in groups for variable in group]
    ring = conditioned.ring(variables)
    weights = weigh(conditioned, variables, ring)
    cells = weights.cells.reshape([worlds_of(group) for group in groups])
    if weights.apart != 1:
        cells = cells * np.fromiter([weights.apart], dtype=object)
    masses = masses_of(cells)
    places = np.argwhere(masses.gap != 0) if only_failing else np.ndindex(cells.shape)
    spread = np.broadcast_arrays(*masses)
    for place in map(tuple, places):
        given, left, right = map(_instantiation, groups, place)
        own = Masses(*(array[place] for array in spread))
        equation = Equation(left, right, given, own, ring, weights.denominator)
        if not (only_failing and equation.holds):
            yield equation


def _instantiation(variables: Sequence[Variable], number: int) -> Event:
    if not variables:
        return ALWAYS
    places = np.unravel_index(number, [variable.size for variable in variables])
    return literals({v: v.states[place] for v, place in zip(variables, places, strict=True)})


def event_equations(
    conditioned: ConditionedModel, left: Event, right: Event, given: Event = ALWAYS
) -> Iterator[Equation]:
    """One equation, or one for each state of the variables that range in the events."""
    ring = conditioned.ring(variables_of(left, right, given))
    known: dict[Event, tuple[Element, Element]] = {}

    def fraction(*events: Event) -> tuple[Element, Element]:
        event = Compound("and", events)
        if event not in known:
            weights = weigh(conditioned.observing(event), (), ring)
            known[event] = weights.cells.item() * weights.apart, weights.denominator
        return known[event]

    for row in assignments(ranging_in(given, left, right), "an independence"):
        x, y, z = (bound(event, row) for event in (left, right, given))
        parts = [fraction(x, y, z), fraction(x, z), fraction(y, z), fraction(z)]
        scale = math.prod(bottom for _, bottom in parts)
        masses = Masses(*(top * (scale // bottom) for top, bottom in parts))
        yield Equation(x, y, z, masses, ring, scale)


def _vanish_only_with(values: Sequence[Value], nonzero: Sequence[Value], region: Region) -> bool:
    """Whether one of `nonzero` is seen to be 0 wherever all the `values` are.

    A sum of positive terms in symbols that are not negative is 0 only by setting symbols to 0.
    """
    symbols = sorted({symbol for value in values for symbol in value.free_symbols}, key=str)
    if not nonzero or not 0 < len(symbols) <= _MOST_SYMBOLS_TO_BOUND:
        return False
    if any(region.bounds(symbol)[0] < 0 for symbol in symbols) or not all(
        value.is_polynomial(*symbols)
        and all(own.is_positive for own in sympy.Poly(value, *symbols).coeffs())
        for value in values
    ):
        return False
    subsets = (own for size in range(len(symbols)) for own in combinations(symbols, size + 1))
    return all(
        any(is_zero(factor.xreplace(point)) for factor in nonzero)
        for point in (dict.fromkeys(own, ZERO) for own in subsets)
        if all(is_zero(value.xreplace(point)) for value in values)
    )


def conditions(
    failing: Iterable[Equation], region: Region, nonzero: Sequence[Value] = ()
) -> tuple[Value, ...]:
    """As `vanishing`, for where all the equations hold."""

    def factors(equation: Equation) -> set[Value]:
        of = equation.ring.vanishing_factors
        return set(of(equation.masses.gap)).difference(of(equation.scale))

    return vanishing(map(factors, failing), region, nonzero)


def vanishing(
    gaps: Iterable[set[Value]], region: Region, nonzero: Sequence[Value] = ()
) -> tuple[Value, ...]:
    """Products that all vanish exactly where each gap, a set of irreducible factors, has a 0.

    None is a multiple of another. If no valid values will do, there is just the number 1. Values
    at which one of the irreducible factors `nonzero` is 0 do not count.
    """
    signs: dict[Value, frozenset[int]] = {}
    products: dict[frozenset[Value], None] = {}
    for gap in gaps:
        factors = gap.difference(nonzero)
        for factor in factors - signs.keys():
            is_short = len(factor.free_symbols) <= _MOST_SYMBOLS_TO_BOUND
            signs[factor] = region.signs(factor) if is_short else frozenset({-1, 0, 1})
            if _vanish_only_with([factor], nonzero, region):
                signs[factor] -= {0}
        if all(signs[factor] != {0} for factor in factors):
            products[frozenset(factor for factor in factors if 0 in signs[factor])] = None
        if frozenset() in products:
            break
    needed = (own for own in products if not any(other < own for other in products))
    found = tuple(sympy.Mul(*factors) for factors in needed)
    return (ONE,) if _vanish_only_with(found, nonzero, region) else found
