"""The linear program over response types (Balke and Pearl, 1997), and its certified optimum."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from symbn import limits
from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.region import Region
from symbn.algebra.simplex import Optimum, independent_rows, minima
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ImpossibleEvidence, TooLarge, Undecided, count_text, listing
from symbn.graph.projection import Nodes
from symbn.model.causal_graph import CausalGraph
from symbn.model.twin import Unsettled
from symbn.topics.causal.responses import (
    NoModel,
    Polynomial,
    Response,
    Responses,
    Row,
    probability_of,
)
from symbn.working import expressions as ex
from symbn.working.building import whole_number
from symbn.working.replay import withheld

Coefficients: TypeAlias = tuple[Value, ...]
"""One for each unknown."""
CERTAIN: frozenset[Response] = frozenset()


class NotLinear(Unsettled):
    pass


class Equation(NamedTuple):
    """`coefficients · q = side`. `label` is the probability that the side is, if it is one."""

    coefficients: Coefficients
    side: Value
    label: ex.Expression | None = None


class Types(NamedTuple):
    """Those of one district: each gives a state to each of the `rows`."""

    rows: tuple[Row, ...]
    states: tuple[tuple[str, ...], ...]


class Certificate(NamedTuple):
    """The `point` fits, and attains the `value`. The `multipliers` bound the rest."""

    value: Value
    point: tuple[tuple[int, Value], ...]
    multipliers: tuple[Value, ...]


def _is_never_negative(value: Value, region: Region) -> bool:
    if value.is_number:
        return bool(value >= 0)
    is_entry = any(is_zero(value - own) for own in region.constraints)
    return is_entry or -1 not in region.signs(value)


@dataclass(frozen=True)
class Program:
    """The question is `objective · q / divisor`. The unknowns are the chances of the `types`.

    If it `is_fractional`, they are divided by an unknown denominator, and one more unknown is 1
    over that (Charnes and Cooper, 1962).
    """

    types: tuple[Types, ...]
    equations: tuple[Equation, ...]
    objective: Coefficients
    divisor: Value = ONE
    is_fractional: bool = False

    def certifies(self, certificate: Certificate, sign: int, region: Region) -> bool:
        """Whether its value is the least of `objective · q`, or for the sign -1 the greatest."""
        value, point, multipliers = certificate

        def at_point(coefficients: Coefficients) -> Value:
            return arithmetic.total(coefficients[place] * own for place, own in point)

        used = [(y, own) for y, own in zip(multipliers, self.equations, strict=True) if y != 0]
        columns = set(zip(self.objective, *(own.coefficients for _, own in used), strict=True))
        gaps = (
            c - sum(y * a for (y, _), a in zip(used, rest, strict=True)) for c, *rest in columns
        )
        return (
            all(_is_never_negative(own, region) for _, own in point)
            and all(is_zero(at_point(own.coefficients) - own.side) for own in self.equations)
            and is_zero(at_point(self.objective) - value)
            and is_zero(arithmetic.total(y * own.side for y, own in used) - value)
            and all(sign * gap >= 0 for gap in gaps)
        )


def combined(parts: Iterable[tuple[Value, Polynomial]]) -> Polynomial:
    found: Polynomial = {}
    for factor, polynomial in parts:
        for key, value in polynomial.items():
            found[key] = found.get(key, ZERO) + factor * value
    return {key: reduced(value) for key, value in found.items() if not is_zero(value)}


def no_model() -> NoModel:
    return NoModel(
        "no model of this graph gives all these numbers. Correct one, or add an edge: a survey and "
        "a trial can differ only if X <-> Y, and an instrument must meet the instrumental "
        "inequality."
    )


class _Unknowns:
    """The types of the districts that some polynomials need, side by side."""

    def __init__(self, responses: Responses, polynomials: Sequence[Polynomial]) -> None:
        self._responses, self.rows = responses, dict[Nodes, set[Row]]()
        self.observations: dict[Response, Value] = {}
        for key in (key for own in polynomials for key in own):
            self._check_linear(key)
            for response in key:
                rows = self.rows.setdefault(responses.district_of(response), set())
                rows.update(row for row, _ in response)
        for district, rows in self.rows.items():
            found = responses.observations(district)
            if responses.model.tables:
                entries = ((row, state) for row in rows for state in responses.possible(row))
                found = {frozenset([own]): responses.entry(*own) for own in entries}
            found |= {
                r: p for r, p in responses.stated.items() if responses.district_of(r) == district
            }
            rows.update(row for response in found for row, _ in response)
            self.observations |= found
        sizes = (math.prod(len(responses.possible(r)) for r in own) for own in self.rows.values())
        if (count := sum(sizes)) > limits.RESPONSE_TYPES:
            raise TooLarge(
                f"this has {count_text(count)} response types, and the limit is "
                f"{limits.RESPONSE_TYPES:,}. Use fewer states, or fewer parents."
            )
        districts = filter(self.rows.__contains__, responses.graph.districts(responses.graph.nodes))
        self.types = {district: self._types(self.rows[district]) for district in districts}
        self._states = {district: np.array(own.states) for district, own in self.types.items()}

    def _names(self, district: Nodes) -> str:
        return listing(self._responses.graph.in_order(district))

    def _check_linear(self, key: frozenset[Response]) -> None:
        districts = sorted(map(self._responses.district_of, key), key=self._names)
        if districts[1:]:
            raise NotLinear(
                f"this is not linear: it multiplies the unknown responses of "
                f"{self._names(districts[0])} by those of {self._names(districts[1])}."
            )
        if districts and not self._responses.has_one_cause(districts[0]):
            raise NotLinear(
                f"this is not linear: {self._names(districts[0])} hang together through several "
                "hidden causes, whose independence is no linear condition. One hidden cause of "
                "them all gives bounds that hold here too, but may be wider."
            )

    def _place(self, row: Row, state: str = "") -> tuple[int, list[int]]:
        model, pairs = self._responses.model, (*row.parents, (row.name, state))
        places = [model.variable(name).index(own) for name, own in pairs if own]
        return self._responses.graph.rank[row.name], places

    def _types(self, rows: set[Row]) -> Types:
        ordered = tuple(sorted(rows, key=self._place))
        return Types(ordered, tuple(product(*map(self._responses.possible, ordered))))

    def coefficients(self, polynomial: Polynomial, whole: Nodes | None = None) -> Coefficients:
        """Its constant goes to the types of the district `whole`, or else of the first."""
        whole = whole or next(iter(self.types))
        parts = {d: np.full(len(own.states), ZERO, dtype=object) for d, own in self.types.items()}
        for key, value in polynomial.items():
            response = next(iter(key), frozenset())
            district = self._responses.district_of(response) if response else whole
            rows, has_it = self.types[district].rows, np.ones(len(parts[district]), dtype=bool)
            for row, state in response:
                has_it &= self._states[district][:, rows.index(row)] == state
            parts[district][has_it] += value
        return tuple(own for part in parts.values() for own in part)

    def equations(self) -> Iterator[Equation]:
        for district in self.types:
            yield Equation(self.coefficients({CERTAIN: ONE}, district), ONE, whole_number(1))

        def fullest_first(response: Response) -> tuple[int, list[tuple[int, list[int]]]]:
            return -len(response), sorted(self._place(*own) for own in response)

        for response in sorted(self.observations, key=fullest_first):
            coefficients = self.coefficients({frozenset([response]): ONE})
            label = self._responses.as_probability(response)
            yield Equation(coefficients, self.observations[response], label)


def _measured(responses: Responses) -> Iterator[tuple[Polynomial, Value, ex.Expression | None]]:
    """Each as the two sides of an equation, and its label."""
    model = responses.model
    for own in model.measurements if isinstance(model, CausalGraph) else ():
        top, bottom = responses.quotient(node := probability_of(own))
        if bottom.keys() == {CERTAIN}:
            left, side = combined([(1 / bottom[CERTAIN], top)]), own.value
        else:
            left, side = combined([(ONE, top), (-own.value, bottom)]), ZERO
        if left.keys() - {CERTAIN}:
            yield left, side, node if bottom.keys() == {CERTAIN} else None
        elif not is_zero(gap := reduced(left.get(CERTAIN, ZERO) - side)):
            raise no_model() if gap.is_number else _needs_numbers()


def program_for(responses: Responses, top: Polynomial, bottom: Polynomial) -> Program | None:
    """Of `top / bottom`. None if it needs no unknown."""
    measured = list(_measured(responses))
    polynomials = [top, bottom, *(left for left, *_ in measured)]
    if all(own.keys() <= {CERTAIN} for own in polynomials):
        return None
    unknowns = _Unknowns(responses, polynomials)
    equations = list(unknowns.equations())
    equations += (Equation(unknowns.coefficients(left), *rest) for left, *rest in measured)
    types, objective = tuple(unknowns.types.values()), unknowns.coefficients(top)
    if bottom.keys() == {CERTAIN}:
        return _in_numbers(Program(types, tuple(equations), objective, bottom[CERTAIN]))
    equations = [Equation((*own.coefficients, -own.side), ZERO) for own in equations]
    equations.append(Equation((*unknowns.coefficients(bottom), ZERO), ONE, whole_number(1)))
    return Program(types, tuple(equations), (*objective, ZERO), is_fractional=True)


def check_fit(responses: Responses, region: Region) -> None:
    """Refuses measurements that no model gives, as far as a linear program can tell."""
    stated: Polynomial = {frozenset([own]): ONE for own in responses.stated}
    with suppress(NotLinear, TooLarge, Undecided):
        if program := program_for(responses, stated, {CERTAIN: ONE}):
            solved(program, region)


def _in_numbers(program: Program) -> Program:
    """With the objective divided out, if that leaves only numbers."""
    divided = {own: reduced(own / program.divisor) for own in set(program.objective)}
    if not all(own.is_number for own in divided.values()):
        return program
    return replace(
        program, objective=tuple(map(divided.__getitem__, program.objective)), divisor=ONE
    )


def _needs_numbers() -> Undecided:
    return Undecided(
        "the symbols leave these bounds open, since which limit binds may depend on them. Give "
        "them values with 'where'."
    )


def _fractions(values: Iterable[Value]) -> list[fmpq]:
    values = list(values)
    if not all(own.is_Rational for own in values):
        raise _needs_numbers()
    return [fmpq(own.p, own.q) for own in values]


def _value(number: fmpq) -> Value:
    return ratio(int(number.p), int(number.q))


def _certificate(
    optimum: Optimum, sides: Mapping[int, Value], count: int, sign: int
) -> Certificate:
    """`sides` are those of the equations that were used, by their places among all `count`."""

    def times_sides(row: Sequence[fmpq]) -> Value:
        pairs = zip(row, sides.values(), strict=True)
        return reduced(arithmetic.total(_value(own) * side for own, side in pairs if own))

    weights = map(times_sides, optimum.inverse.tolist())
    point = sorted(own for own in zip(optimum.basis, weights, strict=True) if own[1] != 0)
    multipliers = dict(zip(sides, map(_value, optimum.multipliers), strict=True))
    every = tuple(sign * multipliers.get(place, ZERO) for place in range(count))
    return Certificate(sign * times_sides(optimum.multipliers), tuple(point), every)


def solved(program: Program, region: Region) -> tuple[Certificate, Certificate]:
    """The least and the greatest value, both checked.

    With symbols, it is solved at one valid point. That solution must then hold at all of them.
    """
    symbols = set().union(*(own.side.free_symbols for own in program.equations))
    point = next(region.points(symbols), {}) if symbols else {}
    rows = [_fractions(own.coefficients) for own in program.equations]
    sides = _fractions(arithmetic.substitute(own.side, point) for own in program.equations)
    costs, kept = _fractions(program.objective), independent_rows(rows)
    optima = None
    if len(independent_rows([[*r, s] for r, s in zip(rows, sides, strict=True)])) == len(kept):
        objectives = costs, [-own for own in costs]
        optima = minima([rows[at] for at in kept], [sides[at] for at in kept], objectives)
    if optima is None and not symbols and program.is_fractional:
        # Without its last equation, which says that the denominator is not 0.
        plain = (Equation(own[:-1], -own[-1]) for own, *_ in program.equations[:-1])
        solved(Program((), tuple(plain), program.objective[:-1]), region)
        raise ImpossibleEvidence("the evidence is impossible in every model with these numbers.")
    if optima is None:
        raise _needs_numbers() if symbols else no_model()
    used = {at: program.equations[at].side for at in kept}
    least, greatest = (
        _certificate(own, used, len(rows), sign) for own, sign in zip(optima, (1, -1), strict=True)
    )
    if not (program.certifies(least, 1, region) and program.certifies(greatest, -1, region)):
        raise _needs_numbers() if symbols else withheld("these bounds failed their check")
    return least, greatest
