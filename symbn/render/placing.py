"""Fitting equations and tables to a page of known width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from symbn.render.boxes import EMPTY, Box
from symbn.render.breaking import Ruler
from symbn.render.parts import Equation, Equations, Table

_SHARE_OF_REASONS = 0.3
"""Of the page: what reasons may claim although formulas then have to break."""


class Line(NamedTuple):
    depth: int
    """0 for a left side, 1 for a step, 2 for the rest of a broken formula."""
    formula: Box
    reason: Box


@dataclass(frozen=True, slots=True)
class Page:
    ruler: Ruler
    width: float
    indent: float
    gap: float
    """Between two columns."""

    def lines(self, part: Equations, room: float | None = None) -> Iterator[Line]:
        """Formulas take up to `room`, or else what the reasons leave."""
        measure = self.ruler.width
        steps = [step for equation in part.equations for step in equation.steps]
        reasons = max((measure(step.reason) for step in steps), default=0)
        needed = max((measure(s.formula) for s in steps if s.reason.items), default=0)
        left_over = self.width - self.gap - self.indent - needed
        reasons = min(reasons, max(left_over, self.width * _SHARE_OF_REASONS))
        beside = self.width - reasons - self.gap * bool(reasons)
        for equation in part.equations:
            yield from self._equation(equation, beside, room or beside, reasons)

    def _equation(
        self, equation: Equation, beside: float, room: float, reasons: float
    ) -> Iterator[Line]:
        width, steps = self.ruler.width(equation.whole), equation.steps
        if not any(step.reason.items for step in steps) and width <= room:
            yield Line(0, equation.whole, EMPTY)
        elif len(steps) == 1 and width <= (
            beside if equation.kind == "definition" else min(beside, self.width / 2)
        ):
            yield from self._broken(
                0, equation.whole, beside + 2 * self.indent, steps[0].reason, reasons
            )
        else:
            yield from self._broken(0, equation.left, room, EMPTY, reasons)
            for formula, reason in steps:
                yield from self._broken(
                    1, formula, beside if reason.items else room, reason, reasons
                )

    def _broken(
        self, depth: int, formula: Box, room: float, reason: Box, reasons: float
    ) -> Iterator[Line]:
        fits = self.ruler.width(formula) + depth * self.indent <= room
        formulas = [formula] if fits else self.ruler.lines(formula, room - 2 * self.indent)
        pairs = zip_longest(formulas, self.ruler.lines(reason, reasons), fillvalue=EMPTY)
        return (Line(2 if at else depth, *pair) for at, pair in enumerate(pairs))

    def wanted(self, table: Table) -> list[float]:
        """The widths of the columns on an endless page."""
        measure = self.ruler.width
        widths = [
            max((measure(r[at]) for r in table.rows), default=0) for at in range(len(table.header))
        ]
        for heading, columns in table.headings():
            spanned = sum(widths[at] + self.gap for at in columns) - self.gap
            widths[columns[-1]] += max(0, measure(heading) - spanned)
        return widths

    def columns(self, table: Table) -> list[float]:
        """Their widths. If the page is too narrow, the widest columns share what the rest leave."""
        widths = self.wanted(table)
        return _shared(widths, self.width - self.indent - self.gap * (len(widths) - 1))


def _shared(widths: Sequence[float], room: float) -> list[float]:
    for place, width in enumerate(sorted(widths)):
        share = room / (len(widths) - place)
        if width > share:
            return [min(own, share) for own in widths]
        room -= width
    return list(widths)
