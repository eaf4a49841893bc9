"""What `sample` gives back: estimates, the samples behind them, and their checked working."""

import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import sympy

from symbn import limits
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import is_zero
from symbn.asking.pictures.drawing import Picture
from symbn.errors import TooLarge
from symbn.inference.conditioned import ConditionedModel
from symbn.model.events import Assignment
from symbn.model.names import folded
from symbn.render.documents import plain, render
from symbn.render.pictures.models import value_label
from symbn.render.pictures.records import Guideline, Plot, Series, shortened
from symbn.render.style import Format, Style
from symbn.render.working import Working
from symbn.topics.sampling.at_random.samplers import Run
from symbn.topics.sampling.at_random.tallies import Tally
from symbn.topics.sampling.names import NAMES, RULES
from symbn.topics.sampling.questions.weights import holds_in
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference
from symbn.working.replay import checked

_SAMPLES_SHOWN, _VARIABLES_SHOWN, _LONGEST_LABEL = 5, 12, 50
_LONG_CHAIN, _FAR, _FAR_ERRORS = 100, 0.02, 5
_SLOW = (
    "An estimate is further from the exact value than its standard error explains, so this chain "
    "has not mixed yet. Where variables are tied strongly, that can take very many rounds."
)
_TOLERANCE = 2e-5
"""The relative error that replay allows in floats. Each of two sums is shown to six digits."""


@dataclass(frozen=True)
class FirstSamples(rec.Fact):
    """Samples that can be drawn, each with its weight if `columns` ends in one."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | Decimal, ...], ...]
    conditioned: ConditionedModel = field(compare=False)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark("The first samples that are kept:")
        cells = tuple(tuple((str(cell),) for cell in row) for row in self.rows)
        yield rec.Grid(tuple((name,) for name in self.columns), cells)

    def is_true(self, reference: Reference) -> bool:
        variables, observed = reference.model.variables, self.conditioned.observed
        if any(v.name != name for v, name in zip(variables, self.columns, strict=False)):
            return False
        for row in self.rows:
            world = dict(zip(variables, map(str, row), strict=False))
            model, weight = reference.model, self._weight_of_evidence(world)
            entries = {name: factor.entry(world) for name, factor in model.potentials.items()}
            if model.tables:
                weight *= math.prod(entries.pop(model.tables[v.name].name) for v in observed)
            if any(map(is_zero, entries.values())) or not observed.items() <= world.items():
                return False
            if len(row) == len(variables):
                if is_zero(weight):
                    return False
            elif abs(sympy.Float(str(row[-1])) - weight) > _TOLERANCE * weight:
                return False
        return True

    def _weight_of_evidence(self, world: Assignment) -> Value:
        """What soft evidence multiplies the world by, or 0 if it contradicts an event."""
        weight = ONE if all(holds_in(event, world) for event in self.conditioned.events) else ZERO
        for soft in self.conditioned.weightings:
            cases = zip(soft.events, soft.weights, strict=True)
            weight *= next((own for event, own in cases if holds_in(event, world)), soft.rest)
        return weight


@dataclass(frozen=True)
class Sums(rec.Fact):
    """Each estimate is its part of the total, with the two as they are printed."""

    corner: str
    labels: Sequence[rec.Inline]
    parts: tuple[str, ...]
    total: str
    estimates: tuple[float, ...]

    def shown(self) -> Iterator[rec.Record]:
        pairs = zip(self.labels, self.parts, strict=True)
        rows = tuple(((label,), (part,), (self.total,)) for label, part in pairs)
        yield rec.Grid(((self.corner,), ("Where it holds",), ("In all",)), rows)

    def is_true(self, reference: Reference) -> bool:
        total, *parts = (
            Decimal(text.removeprefix("≈ ").replace(",", "")) for text in (self.total, *self.parts)
        )
        return all(
            math.isclose(part / total, estimate, rel_tol=_TOLERANCE, abs_tol=sys.float_info.min)
            for part, estimate in zip(parts, self.estimates, strict=True)
        )


@dataclass(frozen=True)
class Estimate:
    question: str
    value: float
    standard_error: float
    exact: Value | None
    """None where it would take long to work out."""

    @property
    def is_far(self) -> bool:
        """Whether it misses the exact value by more than chance explains."""
        if self.exact is None:
            return False
        return abs(self.value - float(self.exact)) > _FAR + _FAR_ERRORS * self.standard_error

    def rounded(self) -> tuple[str, str]:
        """The value and its error, to the second digit of the error."""
        error = self.standard_error
        places = 1 - math.floor(math.log10(error)) if error else 0
        if not 0 < places <= 8:
            return f"{self.value:.4g}", f"{error:.2g}"
        return f"{self.value:.{places}f}", f"{error:.{places}f}"


class Samples:
    """The samples are not stored: `rows` and `save` draw them again from the seed."""

    def __init__(
        self,
        run: Run,
        tally: Tally,
        asked: Sequence[ex.Probability],
        exact: Sequence[Value | None],
        notes: Iterable[str],
    ) -> None:
        self.notes = tuple(notes)
        self._run, self._tally, self._asked = run, tally, asked
        self.method, self.seed = run.method, run.seed
        found = zip(asked, tally.estimates.tolist(), tally.errors.tolist(), exact, strict=True)
        self.estimates = [
            Estimate(plain((q,)), value, error, own) for q, value, error, own in found
        ]
        self._warnings = run.warnings(tally)
        is_long_chain = run.method == "gibbs" and run.count >= _LONG_CHAIN
        if is_long_chain and not self._warnings and any(e.is_far for e in self.estimates):
            self._warnings.append((_SLOW,))
        self.warnings = list(map(plain, self._warnings))
        names = [variable.name for variable in run.density.model.variables]
        taken = set(map(folded, names))
        weight = next(n for n in ("weight", "count", "weight of the sample") if n not in taken)
        self.columns = (*names, weight) if run.method == "weighting" else tuple(names)

    def rows(self) -> Iterator[tuple[str | Decimal, ...]]:
        """Under `columns`: the states of each sample that is kept, then any weight."""
        return self._run.rows("saving")

    def save(self, path: str | os.PathLike[str]) -> None:
        """As CSV, TSV or XLSX, by the suffix."""
        from symbn.formats.spreadsheets import write_sheet

        write_sheet(Path(path), self.columns, self.rows())

    def plot(self) -> Picture:
        """Each estimate against the number of samples so far."""
        trace = self._tally.trace.items()
        if not trace:
            raise TooLarge(
                f"a plot holds from 1 to {limits.PLOT_LINES} lines, not {len(self.estimates):,}. "
                "Ask a question, such as P(A | B)."
            )
        series = (
            Series(shortened(e.question), (tuple((count, own[n]) for count, own in trace),))
            for n, e in enumerate(self.estimates)
        )
        exact = dict.fromkeys(e.exact for e in self.estimates if e.exact is not None)
        are_several = len(exact) > 1
        lines = (
            Guideline(float(y), "" if are_several else f"exact: {value_label(y)}") for y in exact
        )
        notes = ["Each thin dashed line is an exact value."] if are_several else []
        caption = (self._summary(), *notes, *self.warnings)
        plot = Plot(
            tuple(series), "samples", "Estimate", tuple(lines), log_x=True,
            x_range=(1, max(self._run.count, 10)), caption=caption,
        )  # fmt: skip
        return Picture(plot)

    def _summary(self) -> str:
        run, tally = self._run, self._tally
        thinning = f", keeping 1 in {run.thin:,}" if run.thin > 1 else ""
        detail = {
            "rejection": f", of which {tally.kept:,} agree with the evidence",
            "weighting": f", worth about {tally.effective:,.0f} of equal weight",
            "gibbs": f" after a burn-in of {run.burn_in:,}{thinning}",
        }
        samples = f"{run.count:,} samples" if run.count > 1 else "1 sample"
        return f"{NAMES[run.method]}: {samples}{detail.get(run.method, '')}. Seed {run.seed}."

    def _labels(self) -> tuple[str, Sequence[rec.Inline]]:
        """A heading, and what each row estimates. Long evidence is not repeated in each."""
        if any(len(estimate.question) > _LONGEST_LABEL for estimate in self.estimates):
            corner = "Given the evidence" if self._asked[0].given else ""
            return corner, [asked.event for asked in self._asked]
        return "", self._asked

    def _results(self) -> Iterator[rec.Block]:
        yield rec.remark(self._summary())
        has_exact = any(estimate.exact is not None for estimate in self.estimates)
        corner, labels = self._labels()
        header = [corner, "Estimate", "Standard error", *(["Exact"] if has_exact else [])]
        rows = []
        for label, estimate in zip(labels, self.estimates, strict=True):
            value, error = estimate.rounded()
            cells: list[rec.Inline] = [label, f"≈ {value}", error]
            if has_exact:
                cells.append(_exact_cell(estimate.exact))
            rows.append(tuple((cell,) for cell in cells))
        if rows:
            yield rec.Grid(tuple((name,) for name in header), tuple(rows))
        if any(not e.standard_error and e.exact not in (0, 1) for e in self.estimates):
            yield rec.remark("A standard error of 0 only says that these samples did not vary.")
        yield from (rec.remark("Warning: ", *text) for text in self._warnings)

    def _working(self) -> Iterator[rec.Record]:
        tally, is_weighted = self._tally, self.method == "weighting"
        yield rec.remark(RULES[self.method])
        if len(self.columns) <= _VARIABLES_SHOWN:
            rows = tuple(islice(self._run.rows(), _SAMPLES_SHOWN))
            yield FirstSamples(self.columns, rows, self._run.density.conditioned)
        if is_weighted:
            yield rec.remark(
                "An estimate p is the weight of the samples in which its event holds, over the "
                "weight of all. Its squared standard error is the sum of (w (x - p))^2, where w is "
                "a sample's share of the weight, and x is 1 if the event holds in it and else 0."
            )
        else:
            error = (
                "Successive samples are alike, so its standard error is worked out from their "
                "autocovariances."
                if self.method == "gibbs"
                else "Its squared standard error is p (1 - p) / n."
            )
            yield rec.remark(
                "An estimate p is the share of the n kept samples in which its event holds. ", error
            )
        sums, estimates = map(tally.text, tally.sums), (own.value for own in self.estimates)
        yield Sums(*self._labels(), tuple(sums), tally.text(tally.total), tuple(estimates))

    @property
    def steps(self) -> Working:
        return Working(self.blocks(steps=True))

    def blocks(self, steps: bool = False) -> list[rec.Block]:
        reference = Reference.of(self._run.density.model)
        return [*(checked(self._working(), reference) if steps else ()), *self._results()]

    def render(self, format: Format = "text", steps: bool = False, **style: Any) -> str:
        """As text, markdown, latex or html. `style` takes the options of the command line."""
        return render(self.blocks(steps), Style(format=format, **style))

    def as_dict(self, steps: bool = False) -> dict[str, Any]:
        """What `--json` prints."""
        estimates = [
            {
                "question": estimate.question,
                "estimate": estimate.value,
                "standard_error": estimate.standard_error,
                "exact": None if estimate.exact is None else python_text(estimate.exact),
            }
            for estimate in self.estimates
        ]
        run = {"method": self.method, "seed": self.seed, "samples": self._run.count}
        found = {"kept": self._tally.kept, "estimates": estimates, "warnings": self.warnings}
        return {**run, **found} | ({"steps": self.steps.as_list()} if steps else {})

    def __repr__(self) -> str:
        return self.render()


def _exact_cell(exact: Value | None) -> rec.Inline:
    """A fraction that is too long for a table is left to JSON."""
    if exact is None:
        return ""
    label = value_label(exact)
    return label if label.startswith("≈") else rec.Number(exact)
