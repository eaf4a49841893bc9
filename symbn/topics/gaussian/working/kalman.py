"""The table of the Kalman filter: prediction, gain and update."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero
from symbn.model.evidence import Given
from symbn.topics.expectation.quantities import shown
from symbn.topics.gaussian.filtering import Filter, TimeStep
from symbn.topics.gaussian.shapes import Rows
from symbn.topics.gaussian.working.step_tables import (
    Row,
    StepTable,
    any_singular,
    cell,
    chosen,
    letters,
    moments,
    with_gaps,
)
from symbn.working import building
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.options import Detail
from symbn.working.page import value_of
from symbn.working.reference import Reference

_MOST_WORKED: dict[Detail, int] = {"brief": 0, "normal": 3, "full": 60}
_LETTERS = "F", "u", "Q", "H", "d", "R"
_SCALAR_RULES = (
    "prediction: mean = F · mean + u, and variance = F² · variance + Q",
    "gain: K = H · variance / (H² · variance + R)",
    "update: mean + K · (reading - H · mean - d), and (1 - K · H) · variance",
)


def _matrix_rules() -> tuple[rec.Text, ...]:
    def total(*terms: str) -> ex.Expression:
        signed = (ex.Negative(letters(t[1:])) if t[0] == "-" else letters(t) for t in terms)
        return building.plus(signed)

    inverse = ex.Power(letters("S"), ex.Negative(building.whole_number(1)))
    return (
        ("prediction: the mean ", letters("m"), " becomes ", total("F m", "u"),
         ", and the covariance ", letters("C"), " becomes ", total("F C F'", "Q")),
        ("innovation: for the reading ", letters("y"), " it is ", letters("v"), " = ",
         total("y", "-H m", "-d"), ", with the covariance ", letters("S"), " = ",
         total("H C H'", "R")),
        ("gain: ", letters("K"), " = ", building.times([letters("C"), letters("H'"), inverse])),
        ("update: ", total("m", "K v"), ", and ", total("C", "-K H C")),
    )  # fmt: skip


@dataclass(frozen=True)
class FilterTable(StepTable):
    subject = ("the table of the filter",)

    worked: int
    """How many of the first steps have their arithmetic written out."""

    @staticmethod
    def of(done: Given, run: Filter, detail: Detail) -> "FilterTable":
        steps, rows = {own.step: own for own in run.space.steps}, []
        for step in chosen(list(steps), run.space.target, detail):
            predicted, gain, updated, innovation = run.rows[step]
            gains = () if gain is None else run.field.values(gain)
            before, after = moments(run, predicted), moments(run, updated)
            news = moments(run, innovation) if innovation else None
            rows.append(Row(steps[step], before, gains, after, news))
        divisors = (own.innovation.covariance for own in run.rows.values() if own.innovation)
        most = _MOST_WORKED[detail]
        worked = most if len(steps) <= most + 1 else min(1, most)
        return FilterTable(done, run.space, tuple(rows), any_singular(run, divisors), worked)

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
        spread = "variance" if self.is_scalar else "covariance"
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
            named = ((ex.Named(name), " = ", *cell(own)) for name, own in steady.items())
            yield rec.remark("Here ", *rec.joined(named), ".")
        rules = tuple(zip(_SCALAR_RULES)) if self.is_scalar else _matrix_rules()
        yield rec.Items(rules if has_readings else rules[:1])

    def _readings(self, step: TimeStep) -> rec.Text:
        if self.is_scalar:
            return cell(tuple((own.value,) for own in step.readings))
        return rec.joined(
            (shown(own.subject.formula()), " = ", *cell(((own.value,),))) for own in step.readings
        )

    def _scalar_table(self, varying: Sequence[str]) -> rec.Grid:
        def cells(row: Row) -> tuple[rec.Text, ...]:
            own, predicted = self._parameters(row.step), row.predicted or ((), ())
            is_prior = row is self.rows[0] and not row.gain
            before = (
                *(own.get(name, ()) for name in varying),
                *(((), ()) if is_prior else predicted),
            )
            after = map(cell, (row.gain, *row.estimate))
            return (str(row.step.step),), *map(cell, before), self._readings(row.step), *after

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
        rows = with_gaps([(row.step.step, [cells(row)]) for row in self.rows])
        used = [place for place in range(len(header)) if any(row[place] for row in rows)]
        return rec.Grid(
            tuple((header[p],) for p in used), tuple(tuple(row[p] for p in used) for row in rows)
        )

    def _matrix_table(self, varying: Sequence[str]) -> rec.Grid:
        def lines(row: Row) -> list[tuple[rec.Text, ...]]:
            own, (mean, spread) = self._parameters(row.step), row.predicted or ((), ())
            found: list[tuple[rec.Text, ...]]
            found = [((name,), cell(own[name]), ()) for name in varying if name in own]
            found.append(
                (("prior" if row is self.rows[0] else "prediction",), cell(mean), cell(spread))
            )
            if row.innovation:
                found += (
                    (("reading",), self._readings(row.step), ()),
                    (("innovation",), *map(cell, row.innovation)),
                    (("gain",), cell(row.gain), ()),
                )
                found.append((("update",), cell(row.estimate[0]), cell(row.estimate[1])))
            return [
                (() if place else (str(row.step.step),), *own) for place, own in enumerate(found)
            ]

        rows = with_gaps([(row.step.step, lines(row)) for row in self.rows])
        return rec.Grid((("step",), ("stage",), ("mean, or value",), ("covariance",)), rows)

    def _arithmetic(self) -> Iterator[tuple[str, ex.Expression, Value]]:
        """Of the first steps of a scalar filter: each value with its name and its sum."""
        last: tuple[Value, Value] | None = None
        for row in self.rows[: self.worked + 1] if self.is_scalar and self.worked else ():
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
        yield self._scalar_table(varying) if self.is_scalar else self._matrix_table(varying)
        yield from self.footnotes()

    def is_true(self, reference: Reference) -> bool:
        are_sums = all(is_zero(value_of(own) - value) for _, own, value in self._arithmetic())
        return are_sums and super().is_true(reference)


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
