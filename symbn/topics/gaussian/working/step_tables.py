"""What the tables of the filter and the smoother share. Replay checks each row with the engine."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy

from symbn.algebra.fields import Matrix
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.model.evidence import Given
from symbn.render.pictures.models import decimal_label
from symbn.render.values import value_text
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.conditioning import Posterior
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.filtering import Estimate, Filter, StateSpace, TimeStep
from symbn.topics.gaussian.shapes import Rows
from symbn.working import building
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.options import Detail
from symbn.working.reference import Reference

_MOST_ROWS: dict[Detail, int] = {"brief": 6, "normal": 12, "full": 60}
_LONGEST_EXACT = 15
_NO_INVERSE = (
    "At some step the variance that the gain divides by is 0, or its matrix has no inverse, since "
    "something is certain already. That part is left out of the gain."
)


class Row(NamedTuple):
    """The smoother has no prediction, and a step without a reading no innovation."""

    step: TimeStep
    predicted: tuple[Rows, Rows] | None
    gain: Rows
    estimate: tuple[Rows, Rows]
    innovation: tuple[Rows, Rows] | None = None


def _is_long(value: Value) -> bool:
    return bool(value.is_number and len(value_text(value)) > _LONGEST_EXACT)


def cell(rows: Rows) -> rec.Text:
    """A number, a matrix, or nothing."""
    entries = tuple(
        tuple(decimal_label(own) if _is_long(own) else ex.Constant(own) for own in row)
        for row in rows
    )
    return (rec.Matrix(entries),) if sum(map(len, rows)) > 1 else sum(entries, ())


def moments(run: Filter, estimate: Estimate) -> tuple[Rows, Rows]:
    return run.field.values(estimate.mean), run.field.values(estimate.covariance)


def any_singular(run: Filter, matrices: Iterable[Matrix]) -> bool:
    return any(run.field.solve(own, own).dependent for own in matrices)


def letters(formula: str) -> ex.Expression:
    """A product of matrices, such as `F C F'`, in which the mark transposes."""
    return building.times(
        ex.Power(ex.Named(own[0]), ex.Named("T")) if own[1:] else ex.Named(own)
        for own in formula.split()
    )


def chosen(steps: Sequence[int], target: int, detail: Detail) -> list[int]:
    """All of them or, of too many, the first ones, the target and the last."""
    most = _MOST_ROWS[detail]
    if len(steps) <= most:
        return list(steps)
    kept = {*steps[: most // 2], *steps[-2:], target}
    return [step for step in steps if step in kept]


def with_gaps(
    groups: Sequence[tuple[int, list[tuple[rec.Text, ...]]]],
) -> tuple[tuple[rec.Text, ...], ...]:
    """The rows of each step, with dots where steps are left out."""
    rows: list[tuple[rec.Text, ...]] = []
    for place, (step, own) in enumerate(groups):
        if place and abs(step - groups[place - 1][0]) > 1:
            rows.append((("…",), *[()] * (len(own[0]) - 1)))
        rows += own
    return tuple(rows)


@dataclass(frozen=True)
class StepTable(rec.Fact):
    done: Given
    space: StateSpace = field(repr=False, compare=False)
    rows: tuple[Row, ...]
    is_singular: bool
    """Whether some gain has nothing to divide by."""

    @property
    def is_scalar(self) -> bool:
        return len(self.space.bases) == 1 and all(len(own.readings) < 2 for own in self.space.steps)

    def footnotes(self) -> Iterator[rec.Record]:
        if self.is_singular:
            yield rec.remark(_NO_INVERSE)
        cells = (
            own
            for row in self.rows
            for own in (*(row.predicted or ()), row.gain, *row.estimate, *(row.innovation or ()))
        )
        if any(_is_long(value) for own in cells for values in own for value in values):
            yield rec.remark("Long fractions are shown as decimals. The working itself is exact.")

    def _joint(self, reference: Reference, targets: Sequence[Combination], last: int) -> Posterior:
        """By the engine, given the readings up to the `last` step."""
        steps = (own for own in self.space.steps if own.step <= last)
        seen = *self.space.inputs, *(reading for own in steps for reading in own.readings)
        return Conditioned(reference.engine, (*self.done, *(own.event for own in seen))).posterior(
            targets
        )

    def _is_right(self, row: Row, reference: Reference) -> bool:
        step, size = row.step.step, len(self.space.bases)
        state = list(map(Combination.just, self.space.state(step)))

        def fits(found: Posterior, mean: Rows, spread: Rows) -> bool:
            own = sympy.Matrix(found.covariance_rows)[:size, :size] - sympy.Matrix(spread)
            return all(map(is_zero, (*own, *(found.mean(n) - mean[n][0] for n in range(size)))))

        if row.predicted is None:
            after = list(map(Combination.just, self.space.state(step + 1)))
            before, last = self._joint(reference, state + after, step), self.space.steps[-1].step
        else:
            readings = [own.subject for own in row.step.readings]
            before, last = self._joint(reference, state + readings, step - 1), step
        # A gain is the regression of the state on what is learned.
        whole = sympy.Matrix(before.covariance_rows)
        gaps = (
            sympy.Matrix(row.gain) * whole[size:, size:] - whole[:size, size:]
            if row.gain
            else [ZERO]
        )
        if row.innovation:
            seen = (own.value - before.mean(size + n) for n, own in enumerate(row.step.readings))
            surprise, spread = map(sympy.Matrix, row.innovation)
            gaps = [*gaps, *(surprise - sympy.Matrix([*seen])), *(spread - whole[size:, size:])]
        return (
            all(map(is_zero, gaps))
            and (row.predicted is None or fits(before, *row.predicted))
            and fits(self._joint(reference, state, last), *row.estimate)
        )

    def is_true(self, reference: Reference) -> bool:
        return all(self._is_right(row, reference) for row in self.rows)
