"""Many valid points within the ranges, each with a cost that is low for round numbers."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, product

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symbn.algebra.arithmetic import substitute
from symbn.algebra.numbers import Value
from symbn.algebra.polynomials import Polynomials
from symbn.asking.attempts import Attempt
from symbn.errors import SymbnError
from symbn.exams.template import Template, Variant, symbols_in
from symbn.inference.conditioned import Options
from symbn.marking.points import Point, at_point, soft_constraints
from symbn.model.base import Model
from symbn.working import expressions as ex

_POINTS, _POINTS_PER_VARIANT = 4000, 100
_DRAWS_PER_POINT = 20
_LIKE_ANOTHER, _LIKE_PER_QUESTION = 7, 3
"""The cost of a value that equals another or its complement, and so hides a mistake.

It shortens every answer, so the cost grows with their number.
"""


class Candidate:
    """A point, and the sheet with its values, which is made only if it is needed."""

    def __init__(self, template: Template, point: Point) -> None:
        self._template, self.point = template, point
        self.fractions = {symbol: fmpq(value.p, value.q) for symbol, value in point.items()}
        self.cost = 0
        """Of its own numbers, whatever the answers are."""
        self._settled: dict[tuple[Value, ...], Model] = {}

    @cached_property
    def model(self) -> Model:
        return self._template.model.substituted(self.point)

    def attempt(self, question: ex.Question, more: Point | None = None) -> Attempt:
        """With its values, and `more` for symbols that stay. Questions share their models."""
        more = more or {}
        if symbols_in(question):
            return at_point(self._template.model, question, {**self.point, **more})
        if (key := tuple(chain(*more.items()))) not in self._settled:
            self._settled[key] = self.model.substituted(more) if more else self.model
        return Attempt(self._settled[key], question)

    @cached_property
    def inside(self) -> Point:
        """The values at which the symbols that stay are diagnosed."""
        symbols = self.model.symbols
        return next(self.model.region.points(symbols), {}) if symbols else {}

    @cached_property
    def variant(self) -> Variant:
        return self._template.at(self.point)

    def nudged(self, chance: random.Random) -> "Candidate":
        """A little off, so that nothing is equal by coincidence.

        A symbol with one value keeps it, and so does one in an exponent, which must stay short.
        """
        powers = (
            p for own in self._template.model.expressions for p in own.atoms(sympy.Pow, sympy.exp)
        )
        kept = {symbol for power in powers for symbol in power.exp.free_symbols}
        point = {
            symbol: value + sympy.Rational(chance.randrange(-(10**6), 10**6), 10**11 + 3)
            if len(self._template.ranges[symbol].every) > 1 and symbol not in kept
            else value
            for symbol, value in self.point.items()
        }
        return Candidate(self._template, point)


class RationalFunctions:
    """Closed forms as quotients of FLINT polynomials, to be evaluated at thousands of points."""

    def __init__(self, ring: Polynomials, values: Iterable[Value]) -> None:
        self._symbols = ring.generators
        context = fmpq_mpoly_ctx.get(("x", max(1, len(self._symbols))), "lex")
        self._quotients: list[list[fmpq_mpoly]] = [
            [context.from_dict(side.to_dict()) for side in ring.quotient(value)] for value in values
        ]

    @staticmethod
    def of(values: Sequence[Value]) -> "RationalFunctions | None":
        """None if one has a logarithm, a root or cases."""
        ring = Polynomials(values)
        return RationalFunctions(ring, values) if ring.is_free else None

    def at(self, point: Mapping[sympy.Symbol, fmpq]) -> tuple[fmpq, ...]:
        """A pole is a `ZeroDivisionError`."""
        numbers = [point[symbol] for symbol in self._symbols] or [fmpq(0)]
        return tuple(top(*numbers) / bottom(*numbers) for top, bottom in self._quotients)


def _points(template: Template, count: int, chance: random.Random) -> Iterator[Point]:
    """All of them if they are few. Else drawn, half of them from the round values alone."""
    ranges = template.ranges
    if math.prod(len(own.every) for own in ranges.values()) <= count:
        every = list(product(*(own.every for own in ranges.values())))
        chance.shuffle(every)
        yield from (dict(zip(ranges, values, strict=True)) for values in every)
        return
    for _ in range(count * _DRAWS_PER_POINT):
        finer = chance.choice((0, 0, 0.3, 1))
        yield {
            symbol: chance.choice(own.every if chance.random() < finer else own.round)
            for symbol, own in ranges.items()
        }


class _Costs:
    def __init__(self, template: Template) -> None:
        ranges, model = template.ranges, template.model
        soft = (c for question in template.questions.values() for c in soft_constraints(question))
        # One with a symbol that stays is tested when the model is made.
        every = [c for c in (*model.region.constraints, *soft) if c.free_symbols <= ranges.keys()]
        self._irrational = [c for c in every if not Polynomials([c]).is_free]
        rational = [c for c in every if c not in self._irrational]
        self._rational = RationalFunctions(Polynomials(rational), rational)
        self._like_another = _LIKE_ANOTHER + _LIKE_PER_QUESTION * len(template.questions)
        self._round = {symbol: set(own.round) for symbol, own in ranges.items()}
        self._avoided: dict[sympy.Symbol, set[Value]] = {symbol: set() for symbol in ranges}
        for table in model.tables.values():
            for symbol in ranges.keys() & set(table.expressions):
                self._avoided[symbol].update(own for own in table.values.flat if own.is_Rational)

    def of(self, candidate: Candidate) -> int | None:
        """None if an entry or a weight is not valid there."""
        point = candidate.point
        try:
            bounds = self._rational.at(candidate.fractions)
            others = [substitute(constraint, point) for constraint in self._irrational]
        except (ZeroDivisionError, SymbnError):
            return None
        if any(own < 0 for own in bounds) or any(own.is_negative for own in others):
            return None
        likes = Counter(str(min(value, 1 - value)) for value in candidate.fractions.values())
        alike = len(point) - len(likes) + likes["1/2"] + [*bounds, *others].count(0)
        alike += sum(value in self._avoided[symbol] for symbol, value in point.items())
        roughness = sum(value not in self._round[symbol] for symbol, value in point.items())
        return 2 * roughness + self._like_another * alike


def draw_candidates(
    template: Template, variants: int, chance: random.Random, options: Options
) -> list[Candidate]:
    """Distinct, and in the order in which they were drawn."""
    count, costs = max(_POINTS, _POINTS_PER_VARIANT * variants), _Costs(template)
    seen: set[tuple[Value, ...]] = set()
    valid: list[Candidate] = []
    with options.progress.task("trying numbers", count) as advance:
        for point in _points(template, count, chance):
            if (key := tuple(point.values())) in seen:
                continue
            seen.add(key)
            candidate = Candidate(template, point)
            if (cost := costs.of(candidate)) is not None:
                candidate.cost = cost
                valid.append(candidate)
                advance(1)
            if len(valid) == count:
                break
    return valid
