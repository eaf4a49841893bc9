"""Follow-through: an answer that is right, given the student's own earlier answers."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbn.algebra.numbers import ratio
from symbn.asking.reading.precision import Written, fraction
from symbn.errors import SymbnError, listing
from symbn.marking.classes.formulas import formulas
from symbn.marking.classes.marker import FOLLOW_THROUGH, Mark, Marker
from symbn.marking.diagnosis import telling_digits
from symbn.marking.verdicts import Cause, is_real
from symbn.model.events import Is, negated, variables_of
from symbn.working import expressions as ex
from symbn.working.building import at_states, key, mapped, operands, table_rows
from symbn.working.evaluation import Evaluator

_Cell: TypeAlias = tuple[int, int]
"""A question's place on the sheet, and a row of its answer."""
_Own: TypeAlias = Mapping[_Cell, fmpq]
_Calculation: TypeAlias = Callable[[_Own], fmpq]

_MOST_ROWS, _FEW_ROUTES = 16, 2


class _Source(NamedTuple):
    """An earlier answer that a probability is, or is the complement of."""

    cell: _Cell
    asked: ex.Expression
    is_complement: bool = False


class _Route(NamedTuple):
    formula: ex.Expression
    cells: frozenset[_Cell]
    calculation: _Calculation


def _rows(marker: Marker) -> list[ex.Expression]:
    """The question for each value of its answer, if those are a few numbers."""
    asked, values = marker.key.question, getattr(marker.key.expected.shape, "values", ())
    if not isinstance(asked, ex.Expression) or marker.key.expected.ties:
        return []
    rows = [at_states(asked, row) for row in table_rows(asked)] if len(values) <= _MOST_ROWS else []
    return rows if len(rows) == len(values) and all(map(is_real, values)) else []


def _event_key(asked: ex.Expression) -> Hashable:
    return key(ex.Probability(asked.event)) if isinstance(asked, ex.Probability) else asked


class FollowThrough:
    """For the questions of one sheet. The routes to each are found once, when first needed."""

    def __init__(self, markers: Sequence[Marker]) -> None:
        self._markers = markers
        self._evaluator: Evaluator = markers[0].key.plain_evaluator
        self._rows = cache(lambda place: _rows(markers[place]))
        self._routes = cache(self._find_routes)
        self._value = cache(lambda asked: fraction(self._evaluator.simplified(asked, {})))

    def _sources(self, place: int) -> dict[Hashable, list[_Source]]:
        found: dict[Hashable, list[_Source]] = {}
        for earlier in reversed(range(place)):
            for row, asked in enumerate(self._rows(earlier)):
                found.setdefault(_event_key(asked), []).insert(0, _Source((earlier, row), asked))
                if isinstance(asked, ex.Probability):
                    event = asked.event
                    others = (
                        [Is(event.variable, s) for s in event.variable.states if s != event.state]
                        if isinstance(event, Is)
                        else []
                    )
                    opposite = ex.Probability(
                        others[0] if len(others) == 1 else negated(event), asked.given
                    )
                    found.setdefault(_event_key(opposite), []).append(
                        _Source((earlier, row), opposite, True)
                    )
        return found

    def _source(self, operand: ex.Expression, sources: Sequence[_Source]) -> _Source | None:
        """By an independence, a probability with more or less evidence may be the same."""
        if own := next((s for s in sources if key(s.asked) == key(operand)), None):
            return own
        given = set(ex.evidence_of(operand))
        for source in sources:
            theirs = set(ex.evidence_of(source.asked))
            if (given < theirs or theirs < given) and self._value(source.asked) == self._value(
                operand
            ):
                return source
        return None

    def _find_routes(self, place: int, row: int) -> list[_Route]:
        sources = self._sources(place)
        earlier = (own.asked for alike in sources.values() for own in alike)
        over = list(
            variables_of(*(own.event for own in earlier if isinstance(own, ex.Probability)))
        )
        source_of = cache(lambda own: self._source(own, sources.get(_event_key(own), ())))
        routes = []
        for formula in (
            formulas(self._evaluator.model, self._rows(place)[row], over) if sources else ()
        ):
            with suppress(SymbnError):
                used = {own: found for own in operands(formula) if (found := source_of(own))}
                if used:
                    cells = frozenset(source.cell for source in used.values())
                    routes.append(_Route(formula, cells, self._compiled(formula, used)))
        return routes

    def _compiled(self, node: ex.Expression, used: Mapping[ex.Expression, _Source]) -> _Calculation:
        """A class has thousands of answers, and sympy would take a hundred times as long."""
        if node in used:
            (cell, _, is_complement), right = used[node], self._value(node)
            return lambda own: (
                right if cell not in own else 1 - own[cell] if is_complement else own[cell]
            )
        if used.keys().isdisjoint(operands(node)):
            value = self._value(node)
            return lambda own: value
        parts = [
            self._compiled(part, used) for part in ex.parts(node) if isinstance(part, ex.Expression)
        ]
        match node:
            case ex.Add():
                return lambda own: sum(part(own) for part in parts)
            case ex.Multiply():
                return lambda own: math.prod(part(own) for part in parts)
            case ex.Divide():
                return lambda own: parts[0](own) / parts[1](own)
            case ex.Negative():
                return lambda own: -parts[0](own)

        def in_sympy(own: _Own) -> fmpq:
            numbers = (ex.Constant(ratio(n.p, n.q)) for n in (part(own) for part in parts))
            return fraction(self._evaluator.value(mapped(node, lambda _: next(numbers)), {}))

        return in_sympy

    def marks(self, marks: Sequence[Mark]) -> Iterator[Mark]:
        """The marks of one script, of which some may now say that they follow through."""
        wrong: dict[_Cell, Written] = {}
        rounded: dict[_Cell, Written] = {}
        for place, (marker, mark) in enumerate(zip(self._markers, marks, strict=True)):
            values = mark.numbers
            has_share = FOLLOW_THROUGH in marker.task.terms.earned
            earlier = wrong | rounded if has_share else wrong
            cause = (
                earlier and values and not mark and self._cause(place, values, earlier, has_share)
            )
            yield marker.with_cause(mark, cause) if cause else mark
            if mark.verdict != "exact":
                (rounded if mark else wrong).update(
                    {(place, row): own for row, own in enumerate(values)}
                )

    def _cause(
        self,
        place: int,
        values: Sequence[Written],
        earlier: Mapping[_Cell, Written],
        has_share: bool,
    ) -> Cause | None:
        if len(self._rows(place)) != len(values):
            return None
        found = []
        for row, written in enumerate(values):
            routes = [own for own in self._routes(place, row) if not own.cells.isdisjoint(earlier)]
            # With few digits, one of many routes would fit by chance.
            fewest = 2 if has_share or len(routes) <= _FEW_ROUTES or values[1:] else 3
            fitting = (own for own in routes if self._fits(place, own, written, earlier))
            if not routes or telling_digits(written) < fewest or not (route := next(fitting, None)):
                return None
            found.append(route)
        places = sorted({cell[0] for route in found for cell in route.cells if cell in earlier})
        labels = listing(self._markers[own].task.label for own in places)
        noun = "answers" if places[1:] else "answer"
        how = (", as ", found[0].formula) if found[0].formula != self._rows(place)[0] else ()
        return Cause(FOLLOW_THROUGH, (f"This is right given your {noun} to {labels}", *how, "."))

    def _fits(
        self, place: int, route: _Route, written: Written, earlier: Mapping[_Cell, Written]
    ) -> bool:
        """The student may have gone on with more digits than they wrote down."""
        used = {cell: earlier[cell] for cell in route.cells if cell in earlier}
        own, precision = written.number, self._markers[place].key.precision
        try:
            results = [route.calculation({cell: w.number for cell, w in used.items()})]
            margin = max((written.unit or 0) / fmpq(2), precision.margin(results[0]) or 0)
            if written.unit and abs(own - results[0]) * 20 < abs(own):
                halves = {c: w.unit / 2 if w.unit and w.digits > 2 else 0 for c, w in used.items()}
                shifted = (
                    {c: w.number + sign * halves[c] for c, w in used.items()} for sign in (-1, 1)
                )
                results += map(route.calculation, shifted)
        except (ZeroDivisionError, SymbnError):
            return False
        return bool(min(results) - margin <= own <= max(results) + margin)
