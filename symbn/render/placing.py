"""Fitting equations and tables to a page of known width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from symbn.render import boxes as bx
from symbn.render.boxes import EMPTY, Box, Row
from symbn.render.breaking import Ruler
from symbn.render.parts import Equations, LaidEquation, LaidTable

_SHARE_OF_REASONS = 0.33
"""Of the page: what reasons may claim although formulas then have to break."""


class PlacedLine(NamedTuple):
    depth: int
    """0 for a left side, 1 for a step, 2 for the rest of a broken formula."""
    formula: Box
    reason: Box
    overhangs: bool


@dataclass(frozen=True, slots=True)
class Page:
    ruler: Ruler
    width: float
    indent: float
    gap: float
    """Between two columns."""
    overhangs: bool = True
    """Whether a formula without a reason beside it may reach into the column of reasons."""

    def lines(self, part: Equations) -> Iterator[PlacedLine]:
        measure = self.ruler.width
        steps = [step for equation in part.equations for step in equation.steps]
        reasons = max((measure(step.reason) for step in steps), default=0)
        needed = max((measure(s.formula) for s in steps if s.reason.items), default=0)
        left_over = self.width - self.gap - self.indent - needed
        reasons = min(reasons, max(left_over, self.width * _SHARE_OF_REASONS))
        beside = self.width - reasons - self.gap * bool(reasons)
        for equation in part.equations:
            for depth, formula, reason in self._equation(equation, beside):
                formulas = self._broken(depth, formula, beside, bool(reason.items))
                notes = self.ruler.lines(reason, reasons)
                overhangs = [depth * self.indent + measure(line) > beside for line in formulas]
                if reason.items and overhangs[0] and bx.is_tall(formula):
                    notes.insert(0, EMPTY)
                for at, (line, note) in enumerate(zip_longest(formulas, notes, fillvalue=EMPTY)):
                    yield PlacedLine(2 if at else depth, line, note, any(overhangs[at : at + 1]))

    def _equation(self, equation: LaidEquation, beside: float) -> list[tuple[int, Box, Row]]:
        """On one line if it is short, and else with each step on its own."""
        steps = equation.steps
        if not any(step.reason.items for step in steps):
            most, reason = self.width if self.overhangs else beside, EMPTY
        elif len(steps) == 1:
            most = beside if equation.kind == "definition" else min(beside, self.width / 2)
            reason = steps[0].reason
        else:
            most, reason = 0, EMPTY
        if self.ruler.width(equation.whole) <= most:
            return [(0, equation.whole, reason)]
        return [(0, equation.left, EMPTY), *((1, *step) for step in steps)]

    def _broken(self, depth: int, formula: Box, beside: float, has_reason: bool) -> list[Box]:
        """A fraction would rather push its reason down than be written with a slash."""
        whole = self.width if self.overhangs else beside
        room = beside if has_reason else whole
        is_stacked = any(isinstance(box, bx.Fraction) for box in bx.walk(formula))
        if self.ruler.width(formula) + depth * self.indent <= (whole if is_stacked else room):
            return [formula]
        return self.ruler.lines(formula, room - 2 * self.indent)

    def wanted(self, table: LaidTable) -> list[float]:
        """The widths of the columns on an endless page."""
        measure = self.ruler.width
        widths = [
            max((measure(r[at]) for r in table.rows), default=0) for at in range(len(table.header))
        ]
        for heading, columns in table.headings():
            spanned = sum(widths[at] + self.gap for at in columns) - self.gap
            widths[columns[-1]] += max(0, measure(heading) - spanned)
        return widths

    def columns(self, table: LaidTable) -> list[float]:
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
