"""The tables of the Kalman filter and of the smoother. Replay checks each row with the engine."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.model.evidence import Given
from symbn.render.pictures.models import decimal_label
from symbn.render.values import value_text
from symbn.topics.expectation.quantities import shown
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.conditioning import Posterior
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.filtering import Estimate, Filter, StateSpace, TimeStep
from symbn.topics.gaussian.shapes import Rows
from symbn.working import building
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.options import Detail
from symbn.working.page import value_of
from symbn.working.reference import Reference

_MOST_ROWS: dict[Detail, int] = {"brief": 6, "normal": 12, "full": 60}
_MOST_WORKED: dict[Detail, int] = {"brief": 0, "normal": 3, "full": 60}
_LONGEST_EXACT = 15
_LETTERS = "F", "u", "Q", "H", "d", "R"
_SCALAR_RULES = (
    "prediction: mean = F · mean + u, and variance = F^2 · variance + Q",
    "gain: K = H · variance / (H^2 · variance + R)",
    "update: mean + K · (reading - H · mean - d), and (1 - K · H) · variance",
)
_MATRIX_RULES = (
    "prediction: the mean m becomes F m + u, and the covariance C becomes F C F' + Q",
    "gain: K = C H' (H C H' + R)^-1, where ' transposes",
    "update: m + K (reading - H m - d), and (I - K H) C",
)


class _Row(NamedTuple):
    """Of the smoother too, which has no prediction."""

    step: TimeStep
    predicted: tuple[Rows, Rows] | None
    gain: Rows
    estimate: tuple[Rows, Rows]


def _is_long(value: Value) -> bool:
    return bool(value.is_number and len(value_text(value)) > _LONGEST_EXACT)


def _cell(rows: Rows) -> rec.Text:
    """A number, a list for a column, or a list of rows."""

    def listed(values: Iterable[Value]) -> rec.Text:
        return rec.separated(
            decimal_label(own) if _is_long(own) else ex.Constant(own) for own in values
        )

    if len(rows) <= 1 and all(len(row) == 1 for row in rows):
        return listed(own for (own,) in rows)
    if len(rows[0]) == 1:
        return "(", *listed(own for (own,) in rows), ")"
    return "[", *[part for row in rows for part in (", ", "[", *listed(row), "]")][1:], "]"


def _chosen(steps: Sequence[int], target: int, detail: Detail) -> list[int]:
    """All of them or, of too many, the first ones, the target and the last."""
    most = _MOST_ROWS[detail]
    if len(steps) <= most:
        return list(steps)
    kept = {*steps[: most // 2], *steps[-2:], target}
    return [step for step in steps if step in kept]


def _with_gaps(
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
class KalmanTables(rec.Fact):
    subject = ("the tables of the filter",)

    done: Given
    space: StateSpace = field(repr=False)
    forward: tuple[_Row, ...]
    backward: tuple[_Row, ...]
    worked: int
    """How many of the first steps have their arithmetic written out."""

    @staticmethod
    def of(conditioned: Conditioned, run: Filter, detail: Detail) -> "KalmanTables":
        values, steps = run.field.values, {own.step: own for own in run.space.steps}

        def moments(own: Estimate) -> tuple[Rows, Rows]:
            return values(own.mean), values(own.covariance)

        forward, smoothed, target = [], run.smoothed(), run.space.target
        for step in _chosen(list(steps), target, detail):
            predicted, gain, updated = run.rows[step]
            gains = () if gain is None else values(gain)
            forward.append(_Row(steps[step], moments(predicted), gains, moments(updated)))
        backward = (
            _Row(steps[step], None, values(smoothed[step].gain), moments(smoothed[step].estimate))
            for step in _chosen(list(smoothed), target, detail)
        )
        worked = (
            _MOST_WORKED[detail]
            if len(steps) <= _MOST_WORKED[detail] + 1
            else min(1, _MOST_WORKED[detail])
        )
        return KalmanTables(conditioned.done, run.space, tuple(forward), tuple(backward), worked)

    @property
    def _is_scalar(self) -> bool:
        return len(self.space.bases) == 1 and all(len(own.readings) < 2 for own in self.space.steps)

    def _parameters(self, step: TimeStep) -> dict[str, Rows]:
        """The first step has a prior in the place of a motion."""
        motion = step.motion if step is not self.space.steps[0] else ((), (), ())
        return {
            name: own for name, own in zip(_LETTERS, (*motion, *step.sensor), strict=True) if own
        }

    def _sorted_parameters(self) -> tuple[dict[str, Rows], list[str]]:
        """Those that are the same at each step, and the letters of the others."""
        values = {name: dict[Rows, None]() for name in _LETTERS}
        for step in self.space.steps:
            for name, own in self._parameters(step).items():
                values[name][own] = None
        steady = {name: next(iter(own)) for name, own in values.items() if len(own) == 1}
        return steady, [name for name, own in values.items() if len(own) > 1]

    def _opening(self, steady: dict[str, Rows]) -> Iterator[rec.Record]:
        spread = "variance" if self._is_scalar else "covariance"
        names = rec.Names(tuple(f"{base}[t]" for base in self.space.bases))
        state = ("(", names, ")") if self.space.bases[1:] else (names,)
        has_readings = any(own.readings for own in self.space.steps)
        reading = (
            f" A reading is H times the state, plus d, plus noise of {spread} R." * has_readings
        )
        yield rec.remark(
            "The Kalman filter. The state ", *state,
            f" is F times the last state, plus u, plus noise of {spread} Q.{reading}",
        )  # fmt: skip
        if steady:
            named = [
                part for name, own in steady.items() for part in (", ", f"{name} = ", *_cell(own))
            ]
            yield rec.remark("Here ", *named[1:], ".")
        rules = _SCALAR_RULES if self._is_scalar else _MATRIX_RULES
        yield rec.Items(tuple((own,) for own in rules[: 3 if has_readings else 1]))

    def _readings(self, step: TimeStep) -> rec.Text:
        if self._is_scalar:
            return _cell(tuple((own.value,) for own in step.readings))
        pairs = (
            (", ", shown(own.subject.formula()), " = ", *_cell(((own.value,),)))
            for own in step.readings
        )
        return tuple(part for pair in pairs for part in pair)[1:]

    def _scalar_table(self, varying: Sequence[str]) -> rec.Grid:
        def cells(row: _Row) -> tuple[rec.Text, ...]:
            own, predicted = self._parameters(row.step), row.predicted or ((), ())
            is_prior = row is self.forward[0] and not row.gain
            before = (
                *(own.get(name, ()) for name in varying),
                *(((), ()) if is_prior else predicted),
            )
            after = map(_cell, (row.gain, *row.estimate))
            return (str(row.step.step),), *map(_cell, before), self._readings(row.step), *after

        header = (
            "step",
            *varying,
            "predicted mean",
            "predicted variance",
            "reading",
            "gain",
            "mean",
            "variance",
        )
        rows = _with_gaps([(row.step.step, [cells(row)]) for row in self.forward])
        used = [place for place in range(len(header)) if any(row[place] for row in rows)]
        return rec.Grid(
            tuple((header[p],) for p in used), tuple(tuple(row[p] for p in used) for row in rows)
        )

    def _matrix_table(self, varying: Sequence[str]) -> rec.Grid:
        def lines(row: _Row) -> list[tuple[rec.Text, ...]]:
            own, (mean, spread) = self._parameters(row.step), row.predicted or ((), ())
            found: list[tuple[rec.Text, ...]]
            found = [((name,), _cell(own[name]), ()) for name in varying if name in own]
            found.append(
                (("prior" if row is self.forward[0] else "prediction",), _cell(mean), _cell(spread))
            )
            if row.gain:
                found += (
                    (("reading",), self._readings(row.step), ()),
                    (("gain",), _cell(row.gain), ()),
                )
                found.append((("update",), _cell(row.estimate[0]), _cell(row.estimate[1])))
            return [
                (() if place else (str(row.step.step),), *own) for place, own in enumerate(found)
            ]

        rows = _with_gaps([(row.step.step, lines(row)) for row in self.forward])
        return rec.Grid((("step",), ("stage",), ("mean, or value",), ("covariance",)), rows)

    def _arithmetic(self) -> Iterator[tuple[str, ex.Expression, Value]]:
        """Of the first steps of a scalar filter: each value with its name and its sum."""
        last: tuple[Value, Value] | None = None
        for row in self.forward[: self.worked + 1] if self._is_scalar and self.worked else ():
            assert row.predicted is not None
            mean, spread, new_mean, new_spread = (
                own[0][0] for own in (*row.predicted, *row.estimate)
            )
            p = {name: own[0][0] for name, own in self._parameters(row.step).items()}
            at = f"step {row.step.step}, "
            if last is not None:
                yield f"{at}predicted mean: ", _sum(_times(p["F"], last[0]), p["u"]), mean
                yield f"{at}predicted variance: ", _sum(_times(p["F"], last[1], 2), p["Q"]), spread
            if row.gain and not is_zero(p["H"] ** 2 * spread + p["R"]):
                gain, total = row.gain[0][0], _sum(_times(p["H"], spread, 2), p["R"])
                expected = ex.Negative(_sum(_times(p["H"], mean), p["d"]))
                surprise = ex.Add((ex.Constant(row.step.readings[0].value), expected))
                shift = ex.Multiply((ex.Constant(gain), surprise))
                kept = building.one_minus(_times(p["H"], gain))
                yield f"{at}gain: ", ex.Divide(_times(p["H"], spread), total), gain
                yield f"{at}mean: ", ex.Add((ex.Constant(mean), shift)), new_mean
                yield f"{at}variance: ", ex.Multiply((kept, ex.Constant(spread))), new_spread
            last = new_mean, new_spread

    def _smoother(self) -> Iterator[rec.Record]:
        spread = "variance" if self._is_scalar else "covariance"
        rules = (
            ("gain: J = F · variance / predicted variance",
             "mean + J · (smoothed mean - predicted mean)",
             "variance + J^2 · (smoothed variance - predicted variance)")
            if self._is_scalar
            else ("gain: J = C F' (predicted C)^-1",
                  "m + J (smoothed m - predicted m)",
                  "C + J (smoothed C - predicted C) J'")
        )  # fmt: skip
        yield rec.remark(
            "Smoothing goes back from the last step, where it agrees with the filter. What is "
            "predicted or smoothed here is of the step after:"
        )
        yield rec.Items(tuple((own,) for own in rules))
        rows = [
            (row.step.step, [((str(row.step.step),), *map(_cell, (row.gain, *row.estimate)))])
            for row in self.backward
        ]
        header = ("step",), ("gain",), ("smoothed mean",), (f"smoothed {spread}",)
        yield rec.Grid(header, _with_gaps(rows))

    def shown(self) -> Iterator[rec.Record]:
        steady, varying = self._sorted_parameters()
        yield from self._opening(steady)
        lines = (
            (name, own)
            if own == ex.Constant(value)
            else (name, ex.Comparison((own, ex.Constant(value)), ("=",)))
            for name, own, value in self._arithmetic()
        )
        if worked := tuple(lines):
            yield rec.remark("With the numbers:")
            yield rec.Items(worked)
        yield self._scalar_table(varying) if self._is_scalar else self._matrix_table(varying)
        if self.backward:
            yield from self._smoother()
        cells = (
            own
            for row in self.forward + self.backward
            for own in (*(row.predicted or ()), row.gain, *row.estimate)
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

    def _is_right(self, row: _Row, reference: Reference) -> bool:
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
        return (
            all(map(is_zero, gaps))
            and (row.predicted is None or fits(before, *row.predicted))
            and fits(self._joint(reference, state, last), *row.estimate)
        )

    def is_true(self, reference: Reference) -> bool:
        are_sums = all(is_zero(value_of(own) - value) for _, own, value in self._arithmetic())
        return are_sums and all(
            self._is_right(row, reference) for row in self.forward + self.backward
        )


def _times(scale: Value, value: Value, power: int = 1) -> ex.Expression:
    """Without a factor of 1."""
    factor: ex.Expression = ex.Constant(scale)
    factor = factor if power == 1 else ex.Power(factor, building.whole_number(power))
    return ex.Constant(value) if scale == 1 else ex.Multiply((factor, ex.Constant(value)))


def _sum(first: ex.Expression, value: Value) -> ex.Expression:
    """Without a term of 0."""
    if value == 0:
        return first
    is_negative = value.is_number and value.is_negative
    return ex.Add((first, ex.Negative(ex.Constant(-value)) if is_negative else ex.Constant(value)))
