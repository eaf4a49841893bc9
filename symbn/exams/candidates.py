"""Many points within the ranges, those with round numbers and short answers first."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

import sympy
from flint import fmpq

from symbn.algebra.arithmetic import fraction_at
from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer
from symbn.asking.asking import answer, guarded
from symbn.asking.shapes.numbers import Valued
from symbn.errors import SymbnError, TooLarge, Undecided
from symbn.exams.template import Template
from symbn.inference.conditioned import Options
from symbn.marking.papers import Task
from symbn.marking.points import Point, at_point, soft_constraints

Values: TypeAlias = tuple[fmpq | Value | None, ...]

_POINTS, _POINTS_PER_VARIANT = 4000, 100
_DRAWS_PER_POINT = 20
_CLOSED_FORM_SYMBOLS = 16
"""With more, closed forms grow too long. Each point is then worked out, and fewer are tried."""
_FEWER = 10
_LIKE_ANOTHER = 10
"""The cost of a value that equals another or its complement, and so hides a mistake."""
_NO_FRACTION, _NO_VALUE = 40, 1000
"""The costs, as lengths in bits, of a root or logarithm, and of an equation without a solution."""


@dataclass(frozen=True)
class Candidate:
    point: Point
    answers: Mapping[Task, Values]
    """Of the questions whose answers are numbers."""
    cost: int


def _values_of(found: Answer) -> list[Value]:
    values = found.shape.values if isinstance(found.shape, Valued) else ()
    return [value for value in values if value is not None]


def _at(value: Value, point: Point, quick: Mapping[sympy.Symbol, fmpq]) -> fmpq | Value:
    try:
        return fraction_at(value, quick)
    except KeyError:  # A logarithm, or a symbol that stays.
        return value.xreplace(point)


def _length(number: object) -> int:
    if not isinstance(number, fmpq):
        return _NO_FRACTION
    return int(max(number.p.bit_length(), number.q.bit_length()))


def _points(template: Template, count: int, chance: random.Random) -> Iterator[Point]:
    """All of them if they are few. Else drawn, the first half from the round values alone."""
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


class Candidates:
    def __init__(self, template: Template, options: Options) -> None:
        self._template, self._options = template, options
        soft = (c for question in template.questions.values() for c in soft_constraints(question))
        self._constraints = [*template.model.region.constraints, *soft]
        self._forms = {task: self._closed_form(task) for task in template.questions}

    def _closed_form(self, task: Task) -> list[Value] | None:
        template = self._template
        if len(template.model.symbols) > _CLOSED_FORM_SYMBOLS:
            return None
        try:
            with guarded(task.line.place):
                return _values_of(answer(template.model, template.questions[task], self._options))
        except (Undecided, TooLarge):
            return None

    def _worked_out(self, task: Task, point: Point) -> list[Value]:
        attempt = at_point(self._template.model, self._template.questions[task], point)
        return _values_of(answer(attempt.model, attempt.question, self._options))

    def _candidate(self, point: Point) -> Candidate | None:
        quick = {symbol: fmpq(value.p, value.q) for symbol, value in point.items()}
        try:
            bounds = [_at(constraint, point, quick) for constraint in self._constraints]
            if any(b < 0 if isinstance(b, fmpq) else b.is_negative for b in bounds):
                return None
            answers = {
                task: tuple(
                    _at(value, point, quick)
                    for value in (self._worked_out(task, point) if form is None else form)
                )
                for task, form in self._forms.items()
            }
        except (ZeroDivisionError, SymbnError):
            return None
        lengths = [
            max(map(_length, values), default=_NO_VALUE if task in self._template.equations else 0)
            for task, values in answers.items()
        ]
        likes = Counter(min(value, 1 - value) for value in quick.values())
        alike = len(quick) - len(likes) + likes[fmpq(1, 2)] + sum(b == 0 for b in bounds)
        roughness = sum(point[s] not in own.round for s, own in self._template.ranges.items())
        cost = sum(lengths) + 2 * max(lengths) + 2 * roughness + _LIKE_ANOTHER * alike
        return Candidate(point, {task: values for task, values in answers.items() if values}, cost)

    def ranked(self, variants: int, chance: random.Random) -> list[Candidate]:
        count = max(_POINTS, _POINTS_PER_VARIANT * variants)
        count //= _FEWER if None in self._forms.values() else 1
        found: dict[tuple[Value, ...], Candidate | None] = {}
        valid: list[Candidate] = []
        with self._options.progress.task("trying numbers", count) as advance:
            for point in _points(self._template, count, chance):
                if (key := tuple(point.values())) not in found:
                    found[key] = candidate = self._candidate(point)
                    valid += [candidate] if candidate else []
                    advance(bool(candidate))
                if len(valid) == count:
                    break
        return sorted(valid, key=lambda candidate: candidate.cost)
