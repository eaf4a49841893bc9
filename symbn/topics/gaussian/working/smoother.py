"""The table of the Rauch–Tung–Striebel smoother, which goes back over that of the filter."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbn.model.evidence import Given
from symbn.topics.gaussian.filtering import Filter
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

_SCALAR_RULES = (
    "gain: J = F · variance / predicted variance",
    "mean + J · (smoothed mean - predicted mean)",
    "variance + J² · (smoothed variance - predicted variance)",
)


def _matrix_rules() -> tuple[rec.Text, ...]:
    def moved(letter: str, *after: ex.Expression) -> ex.Expression:
        gap = ex.Add((ex.Named(letter, "s"), ex.Negative(ex.Named(letter, "p"))))
        return ex.Add((letters(letter), building.times([letters("J"), gap, *after])))

    inverse = ex.Power(ex.Named("C", "p"), ex.Negative(building.whole_number(1)))
    return (
        ("gain: ", letters("J"), " = ", building.times([letters("C"), letters("F'"), inverse])),
        ("mean: ", moved("m")),
        ("covariance: ", moved("C", letters("J'"))),
    )


@dataclass(frozen=True)
class SmootherTable(StepTable):
    subject = ("the table of the smoother",)

    @staticmethod
    def of(done: Given, run: Filter, detail: Detail) -> "SmootherTable":
        steps, found = {own.step: own for own in run.space.steps}, run.smoothed()
        rows = (
            Row(steps[n], None, run.field.values(found[n].gain), moments(run, found[n].estimate))
            for n in chosen(list(found), run.space.target, detail)
        )
        divisors = (run.rows[step + 1].predicted.covariance for step in found)
        return SmootherTable(done, run.space, tuple(rows), any_singular(run, divisors))

    def shown(self) -> Iterator[rec.Record]:
        spread = "variance" if self.is_scalar else "covariance"
        meant = "predicted or smoothed" if self.is_scalar else "predicted (p) or smoothed (s)"
        yield rec.remark(
            "Smoothing goes back from the last step, where it agrees with the filter. What is "
            f"{meant} here is of the step after:"
        )
        yield rec.Items(tuple(zip(_SCALAR_RULES)) if self.is_scalar else _matrix_rules())
        rows = [
            (row.step.step, [((str(row.step.step),), *map(cell, (row.gain, *row.estimate)))])
            for row in self.rows
        ]
        header = ("step",), ("gain",), ("smoothed mean",), (f"smoothed {spread}",)
        yield rec.Grid(header, with_gaps(rows))
        yield from self.footnotes()
