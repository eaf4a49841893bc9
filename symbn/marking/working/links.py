"""Whether one side of a chain follows from the side before it, in each case of the chain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import fmpq

from symbn.algebra.normal import Phi
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import reduced
from symbn.asking.reading.precision import fraction
from symbn.errors import Undecided
from symbn.language.prose.claims import Side
from symbn.marking.verdicts import is_near, is_real
from symbn.marking.working.rounding import Roundings, is_roughly, literal
from symbn.marking.working.steps import Standing
from symbn.model.events import Assignment, literals
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference

_LONGEST = 100
_OF_A_TABLE = fmpq(1, 400)
"""How far Φ moves when z is rounded to two places, and its value to three."""


@dataclass(frozen=True)
class Case:
    """A chain so far, for one state of what ranges in it. Each side is an expression of its own."""

    at: Assignment
    last: ex.Expression
    exact: Value | None
    """The value of the chain before anything was rounded."""
    is_first: bool = True


class Link(NamedTuple):
    truth: Standing
    cases: list[Case]
    reason: rec.Text = ()


def _difference(at: Assignment, left: Value | None, right: Value | None) -> rec.Text:
    where: rec.Text = ("with ", literals(at), ", ") if at else ()
    if left is None or right is None:
        side = "the left side" if left is None else "the right side"
        causes = "it divides by 0, conditions on the impossible, or is not real"
        return *where, f"{side} is undefined: {causes}"
    if any(value.free_symbols and len(value_text(value)) > _LONGEST for value in (left, right)):
        return *where, "the two sides are different functions of the symbols"
    ours, theirs = (rec.Number(reduced(value)) for value in (left, right))
    return *where, "the left side is ", ours, ", but the right side is ", theirs


class Links:
    def __init__(
        self, reference: Reference, roundings: Roundings, others: Sequence[Reference] = ()
    ) -> None:
        """A side may also be about one of the `others`, where the question compares models."""
        self.reference, self.roundings, self._others = reference, roundings, others
        self._has_rounded = False

    def start(self, at: Assignment, expression: ex.Expression) -> Case:
        return Case(at, expression, self.reference.defined(expression, {}))

    def link(self, cases: Sequence[Case], rights: Sequence[ex.Expression], side: Side) -> Link:
        """In a table, a row in which either side is undefined does not count. Some row must."""
        every = [
            (case, right, self.reference.defined(case.last, {}), self.reference.defined(right, {}))
            for case, right in zip(cases, rights, strict=True)
        ]
        every = [self._as_meant(*row) for row in every] if self._others else every
        rows = [row for row in every if row[2] is not None and row[3] is not None]
        anew = [Case(case.at, right, value) for case, right, _, value in every]
        if not rows:
            return Link("false", anew, _difference(every[0][0].at, *every[0][2:]))
        if side.relation in ex.SIGNS and side.relation != "=":
            holds = [self._compares(case, right, side.relation) for case, right, _, _ in rows]
            if any(holds) if side.relation == "!=" else all(holds):
                return Link("true", anew)
            case, _, before, after = rows[holds.index(False)]
            reason = (
                "the left side is ",
                rec.Number(before),
                ", and the right side ",
                rec.Number(after),
            )
            return Link("false", anew, reason)
        truth: Standing = "true"
        following = []
        for case, right, before, after in every:
            exact = case.exact if case.exact is not None else after
            if (
                before is not None
                and after is not None
                and not self.reference.are_equal(before, after)
            ):
                truth, exact = "rounded", self._rounded_from(case, right, side)
                if exact is None and self._may_be_rounded(right, side, before, after):
                    raise Undecided("the sides differ a little, perhaps by a rounding above.")
                if exact is None:
                    return Link("false", anew, _difference(case.at, before, after))
            following.append(replace(case, last=right, exact=exact, is_first=False))
        self._has_rounded |= truth == "rounded"
        return Link(truth, following)

    def _may_be_rounded(
        self, right: ex.Expression, side: Side, before: Value, after: Value
    ) -> bool:
        """Whether sides that differ may do so by a rounding that the chain does not show.

        A filter carries its roundings on, a calculator keeps more digits than are written, and a
        printed table of Φ rounds z.
        """
        if self.reference.model.is_continuous and is_real(before) and is_real(after):
            if (before - after).has(Phi) and abs(fraction(before - after)) <= _OF_A_TABLE:
                return True
            own = literal(right)
            if own and own.digits > 2 and abs(fraction(before - after)) < (own.unit or 0) < 1:
                return True
            if side.relation == "≈" and is_near(after, before):
                return True
            if self._has_rounded and "." in side.text and is_roughly(after, before):
                return True
        return self.roundings.may_be_carried(right, before)

    def _as_meant(
        self, case: Case, right: ex.Expression, before: Value | None, after: Value | None
    ) -> tuple[Case, ex.Expression, Value | None, Value | None]:
        """With the values on another model, if the sides agree only there."""
        for other in () if self.reference.are_equal(before, after) else self._others:
            ours, theirs = (other.defined(side, {}) for side in (case.last, right))
            is_rounded = ours is not None and ours != before and self.roundings.reaches(right, ours)
            if is_rounded or other.are_equal(ours, theirs):
                return replace(case, exact=ours), right, theirs, theirs
        return case, right, before, after

    def _rounded_from(self, case: Case, right: ex.Expression, side: Side) -> Value | None:
        """The exact value for which both sides may stand.

        A rounded number is never rounded again, or many small steps would make a large one.
        """
        reaches, exact = self.roundings.reaches, case.exact
        before, after = (self.reference.value(own, {}) for own in (case.last, right))
        is_approximate, written = side.relation == "≈", literal(right)
        if exact is None or self.reference.are_equal(exact, after):
            return exact
        # Beside a large mean, 1% can be many standard deviations.
        is_loose = is_approximate and not self.reference.model.is_continuous
        if reaches(right, exact, is_approximate) or (is_loose and is_near(after, exact)):
            return exact
        goes_on = side.text.endswith(("…", "...")) and is_real(exact)
        if (
            written
            and goes_on
            and any(written.is_truncation_of(fraction(v)) for v in (exact, before))
        ):
            return exact
        if not case.is_first:
            is_result = literal(case.last) is None and (written or is_roughly(after, exact))
            return exact if is_result and reaches(right, before, is_approximate) else None
        for restored in self.roundings.restored(case.last):
            if self.reference.are_equal(restored, after) or reaches(
                right, restored, is_approximate
            ):
                return restored
        is_exact = written is None or after.is_Integer
        return after if is_exact and reaches(case.last, after, is_approximate) else None

    def _compares(self, case: Case, right: ex.Expression, relation: str) -> bool:
        left, value = self.reference.value(case.last, {}), self.reference.value(right, {})
        if self.reference.are_equal(left, value):
            return 0 in ex.SIGNS[relation]
        if relation == "!=":
            if self.roundings.reaches(right, left):
                raise Undecided("the sides differ only by rounding. Is = meant?")
            return True
        signs = self.reference.engine.region().signs(left - value)
        if signs <= ex.SIGNS[relation] or signs.isdisjoint(ex.SIGNS[relation]):
            return signs <= ex.SIGNS[relation]
        raise Undecided("the symbols leave this open.")
