"""Which known mistakes lead to an answer. They are worked out once for a question.

With few digits and many candidates something always fits, so a match counts only where chance
would seldom give one.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

import sympy
from flint import fmpq

from symbn.algebra.numbers import Value
from symbn.asking.attempts import Attempt, Mistake, Mistaken
from symbn.asking.queries import Query
from symbn.asking.reading.precision import Written, fraction
from symbn.asking.shapes.base import Discrete, Shape
from symbn.asking.shapes.numbers import TableOfValues, Valued
from symbn.errors import SymbnError, UndefinedValue
from symbn.inference.conditioned import Options
from symbn.marking.attempt_values import AttemptEvaluator, Sums
from symbn.marking.verdicts import Cause, is_real
from symbn.model.events import Assignment
from symbn.topics.probability.mistakes import EARLY_ROUNDING
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.records import Text

_WORK = 300_000
"""The ways of one mistake that are tried, times the size of the tables."""
_FEW_PAIRS, _MANY_PAIRS = 120, 600
_FEW_WAYS = 6
_PAIR_DIGITS, _MANY_PAIRS_DIGITS = 4, 7
"""The digits that an answer needs for a few pairs to be tried, and for many."""
_NEIGHBOURHOOD, _MOST_NEIGHBOURS = 1000, 20
"""A pair counts if at most this many of the nearest answers would also be put down to one."""
_NEAR = fmpq(1, 5)
"""Past this relative error, rounding is no longer what went wrong."""
_BY_CHANCE = ("wrong-entry", "dropped-factor", "base-rate-ignored", EARLY_ROUNDING)
_SAYING_WHICH = ("wrong-entry", "evidence-ignored")


@dataclass(frozen=True, eq=False)
class Slip:
    """One mistake, or two together, and where that leads."""

    causes: tuple[Cause, ...]
    result: Mistaken
    values: tuple[Value | None, ...] = ()
    """One for each row of the question, if it leads to numbers."""
    assignments: Sequence[Assignment] = ()

    @property
    def name(self) -> str:
        return self.causes[0].name

    @cached_property
    def numbers(self) -> tuple[fmpq | None, ...]:
        return tuple(fraction(value) if is_real(value) else None for value in self.values)


class Diagnosis(NamedTuple):
    causes: list[Cause]
    together: bool = False
    is_close: bool = False


class _Index:
    """Slips in the order of their value in one row."""

    def __init__(self, slips: Iterable[Slip], row: int) -> None:
        keys = {s: n for s in slips if s.values and (n := s.numbers[row]) is not None}
        self._slips, self._keys = sorted(keys, key=keys.__getitem__), sorted(keys.values())

    def within(self, centre: fmpq, radius: fmpq) -> list[Slip]:
        start = bisect_left(self._keys, centre - radius)
        return self._slips[start : bisect_right(self._keys, centre + radius, start)]


def telling_digits(written: Written) -> int:
    """How unlikely a match by chance is, in digits. Zeros after the point count as one."""
    if written.value is None or not is_real(written.value):
        return 0
    if written.unit is not None:
        return written.digits + (0 < 10 * abs(fraction(written.value)) < 1)
    number = fraction(written.value)
    return 0 if number in (0, 1) else max(2, len(str(abs(number.p) * number.q)))


def _fits(cells: Sequence[Written], slip: Slip) -> bool:
    return all(
        cell.is_rounding_of(number) if number is not None else cell.value is None
        for cell, number in zip(cells, slip.numbers, strict=True)
    )


class Diagnoser:
    """`rows` give the question's ranging variables their states. There are no symbols here."""

    def __init__(
        self,
        attempt: Attempt,
        rows: Sequence[Assignment],
        mistakes: Mapping[str, Mistake],
        options: Options,
    ) -> None:
        self._attempt, self._rows, self._mistakes = attempt, rows, mistakes
        self._sums = Sums(options)
        self._indexes: dict[tuple[int, int], _Index] = {}
        self._paired: dict[int, list[Slip]] = {}
        self._spreads: dict[tuple[str, int, str], int] = {}
        self._ways: dict[str, list[Slip]] = {}

    @cached_property
    def _most_ways(self) -> int:
        size = sum(math.prod(table.shape) + 40 for table in self._attempt.relevant)
        # Nothing is pruned from a Markov network, and each attempt builds one anew.
        size += sum(2 * (math.prod(factor.shape) + 40) for factor in self._attempt.factors)
        return max(3, _WORK // (size + 40 * len(self._rows)))

    def _in_rows(self, shape: Valued) -> tuple[Value | None, ...]:
        """Its values in the order of the question's rows, or none if they do not fit them."""
        if len(shape.values) != len(self._rows):
            return ()
        if isinstance(shape, TableOfValues):
            rows = [{v.name: state for v, state in row.items()} for row in self._rows]
            keys = [tuple(row.get(name, "") for name in shape.table.variables) for row in rows]
            if set(keys) == set(shape.table):
                return tuple(shape.table[key] for key in keys)
        return tuple(shape.values)

    def _slip(self, causes: tuple[Cause, ...], result: Mistaken) -> Slip:
        if isinstance(result, Mapping):
            return Slip(causes, result, assignments=[result])
        if isinstance(result, sympy.Expr):
            return Slip(causes, result, (result,) * len(self._rows))
        if isinstance(result, Valued):
            return Slip(causes, result, self._in_rows(result))
        if not isinstance(result, Attempt):
            return Slip(causes, result)
        if isinstance(asked := result.question, Query) and not isinstance(asked, ex.Expression):
            report = asked.answer(Evaluator(result.model, self._sums.options))
            return self._slip(causes, report.shape)
        evaluator = AttemptEvaluator(result, self._sums)
        if isinstance(result.question, MostProbable):
            best = result.question.explanation(evaluator, {})
            return Slip(causes, result, (best.posterior,), best.assignments)
        values: list[Value | None] = []
        for row in self._rows:
            try:
                values.append(evaluator.value(result.question, row))
            except UndefinedValue:
                values.append(None)
        return Slip(causes, result, tuple(values))

    def _slips(
        self, name: str, attempt: Attempt, before: tuple[Cause, ...] = (), lead: Text = ()
    ) -> Iterator[Slip]:
        """A mistake that leads nowhere, say to a division by 0, is passed over."""
        with suppress(SymbnError):
            for text, result in islice(self._mistakes[name](attempt), self._most_ways):
                cause = Cause(name, (*lead, *((text,) if isinstance(text, str) else text)))
                asked = result.question if isinstance(result, Attempt) else attempt.question
                if asked is attempt.question or self._rows[0].keys() >= {*ex.free_variables(asked)}:
                    with suppress(SymbnError):
                        yield self._slip((*before, cause), result)

    @cached_property
    def right(self) -> Slip:
        return self._slip((), self._attempt)

    def ways(self, name: str) -> list[Slip]:
        """Those of one mistake, without working out the others. None if it is not made here."""
        if name in self._mistakes and name not in self._ways:
            self._ways[name] = list(self._slips(name, self._attempt))
        return self._ways.get(name, [])

    @cached_property
    def every_way(self) -> list[Slip]:
        """Also those that happen to lead to the right answer."""
        return [slip for name in self._mistakes for slip in self.ways(name)]

    @cached_property
    def singles(self) -> list[Slip]:
        """Mistakes with fewer ways come first: a match with one of them says more."""
        slips = [slip for slip in self.every_way if self._is_plausible(slip)]
        ways = Counter(name for name, _ in {(slip.name, slip.numbers) for slip in slips})
        return sorted(slips, key=lambda slip: ways[slip.name])

    def _is_plausible(self, slip: Slip) -> bool:
        if not slip.values:
            return True
        if slip.name == EARLY_ROUNDING and not all(
            own is None or right is None or abs(own - right) <= _NEAR * abs(right)
            for own, right in zip(slip.numbers, self.right.numbers, strict=True)
        ):
            return False
        return slip.numbers != self.right.numbers or bool(slip.assignments)

    def _pairs(self, most: int) -> list[Slip]:
        """Of two different mistakes, as far as there is room, those with the fewest ways first."""
        distinct = {(slip.name, slip.numbers): slip for slip in reversed(self.singles)}.values()
        by_name = {
            name: firsts
            for name in self._mistakes
            if name != EARLY_ROUNDING and (firsts := [s for s in distinct if s.name == name])
        }
        kinds = sorted(
            combinations(by_name, 2), key=lambda ns: math.prod(len(by_name[n]) for n in ns)
        )
        found = (
            slip
            for one, other in kinds
            for first in by_name[one]
            if isinstance(first.result, Attempt)
            for slip in self._seconds(first.result, first.causes, other, by_name[other])
        )
        known = {slip.numbers for slip in (self.right, *self.singles)} if kinds else set()
        tried = islice(found, min(most, self._most_ways))
        # The attempts are let go: a class has many questions, and each has hundreds of them.
        pairs = [Slip(s.causes, False, s.values) for s in tried if s.numbers not in known]
        self._sums.forget()
        return pairs

    def _seconds(
        self, first: Attempt, before: tuple[Cause, ...], name: str, alone: Sequence[Slip]
    ) -> Iterator[Slip]:
        """After a misread table, the calculations are those that are known, on other numbers."""
        own = self._attempt
        known = [(s, s.result) for s in alone if isinstance(s.result, Attempt)]
        is_alike = first.question is own.question and not self.right.assignments
        if (
            not is_alike
            or len(known) < len(alone)
            or any(a.model is not own.model for _, a in known)
        ):
            is_misread = first.question is not own.question and not first.is_worked
            lead: Text = (
                ("Then there is a mistake in ", first.question, " itself. ") if is_misread else ()
            )
            yield from self._slips(name, first, before, lead)
            return
        for slip, attempt in known:
            with suppress(SymbnError):
                both = replace(attempt, model=first.model, below=first.below)
                yield self._slip((*before, *slip.causes), both)

    def _near(self, pairs: int, row: int, cell: Written, units: int = 1) -> list[Slip]:
        """Among so many pairs or, with 0, among the single mistakes."""
        if (pairs, row) not in self._indexes:
            if pairs not in self._paired:
                self._paired[pairs] = self._pairs(pairs) if pairs else self.singles
            self._indexes[pairs, row] = _Index(self._paired[pairs], row)
        radius = (cell.unit or fmpq(0)) * units / 2
        return self._indexes[pairs, row].within(fraction(cell.value), radius)

    def of_numbers(self, cells: Sequence[Written]) -> Diagnosis:
        if not all(cell.value is None or is_real(cell.value) for cell in cells):
            return Diagnosis([])
        row, cell = max(enumerate(cells), key=lambda pair: telling_digits(pair[1]))
        digits = telling_digits(cell)
        if cell.value is None:
            return Diagnosis([])
        fitting = [slip for slip in self._near(0, row, cell) if _fits(cells, slip)]
        if not any(cell.has_decimals for cell in cells):
            fitting = [slip for slip in fitting if slip.name != EARLY_ROUNDING]
        claimed = (
            tuple(None if c.value is None else fraction(c.value) for c in cells) if fitting else ()
        )
        if digits < 3:
            fitting = [s for s in fitting if self._tells(s, row, cell, s.numbers == claimed)]
        if fitting:
            fitting.sort(key=lambda slip: (slip.numbers != claimed, self._ranks[slip]))
            exact = {slip.name for slip in fitting if slip.numbers == claimed} - {EARLY_ROUNDING}
            is_close = not exact and any(slip.name == EARLY_ROUNDING for slip in fitting)
            fitting.sort(key=lambda slip: not (is_close and slip.name == EARLY_ROUNDING))
            return Diagnosis(_causes(fitting), is_close=is_close)
        if digits >= _PAIR_DIGITS:
            pairs = _MANY_PAIRS if digits >= _MANY_PAIRS_DIGITS else _FEW_PAIRS
            fitting = [slip for slip in self._near(pairs, row, cell) if _fits(cells, slip)]
            crowd = self._near(pairs, row, cell, _NEIGHBOURHOOD) if fitting else []
            if fitting and len({slip.numbers for slip in crowd}) <= _MOST_NEIGHBOURS:
                return Diagnosis(list(fitting[0].causes), together=True)
        return Diagnosis([])

    @cached_property
    def _ranks(self) -> dict[Slip, int]:
        return {slip: rank for rank, slip in enumerate(self.singles)}

    @cached_property
    def _by_name(self) -> dict[str, list[Slip]]:
        return {name: [s for s in self.singles if s.name == name] for name in self._mistakes}

    def _tells(self, slip: Slip, row: int, cell: Written, is_equal: bool) -> bool:
        """Whether a match with an answer as short as `0.3` or `0.25` is worth a word."""
        digits = telling_digits(cell)
        if slip.name == EARLY_ROUNDING and cell.unit is not None and cell.digits < 2:
            return False
        if digits == 2 and is_equal:
            return True
        unit = cell.unit if digits == 2 and cell.unit else fmpq(1, 10**9)
        most = _FEW_WAYS // (1 + (digits < 2))
        return (is_equal or digits == 2) and self._spread(slip.name, row, unit) <= most

    def _spread(self, name: str, row: int, unit: fmpq) -> int:
        """How many answers this mistake gives, once they are rounded to the `unit`."""
        if (key := (name, row, str(unit))) not in self._spreads:
            own = (s.numbers[row] for s in self._by_name[name] if s.values)
            rounded = {(number / unit + fmpq(1, 2)).floor() for number in own if number is not None}
            self._spreads[key] = len(rounded)
        return self._spreads[key]

    def of_assignment(self, claimed: Assignment) -> Diagnosis:
        """Only mistakes about maximising count. Too many others would pick any assignment."""
        return Diagnosis(
            _causes(
                slip
                for slip in self.singles
                if slip.name not in _BY_CHANCE
                and any(claimed.items() <= best.items() for best in slip.assignments)
            )
        )

    def of_shape(self, claimed: Discrete) -> Diagnosis:
        return Diagnosis(_causes(s for s in self.every_way if _is_same(s.result, claimed)))


def _is_same(result: Mistaken, claimed: Discrete) -> bool:
    if isinstance(result, Shape):
        return isinstance(result, type(claimed)) and result.is_same(claimed)
    return isinstance(result, type(claimed.value)) and bool(result == claimed.value)


def _causes(slips: Iterable[Slip]) -> list[Cause]:
    """One for each name, or two where it matters which entry or evidence it was."""
    by_name: dict[str, list[Cause]] = {}
    for slip in slips:
        by_name.setdefault(slip.name, []).append(slip.causes[0])
    return [
        cause
        for name, causes in by_name.items()
        for cause in list(dict.fromkeys(causes))[: 1 + (name in _SAYING_WHICH)]
    ]
