"""The likelihood weight of a given sample, and the estimate from given samples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import QuestionError, UndefinedValue, listing
from symbn.model.events import (
    ALWAYS,
    Assignment,
    Event,
    Is,
    conjuncts,
    event_text,
    holds,
    literals,
    variables_of,
)
from symbn.topics.sampling.exact.case import Case, entry, equated, missing, plus, theta, times
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.rules.substitution import TableEntries

_ROWS_SHOWN = 32
_UNWEIGHTED = ex.Constant(ONE)


class Weight:
    """The product of the observed variables' entries, given their parents in the sample."""

    def __init__(self, case: Case, sample: Assignment) -> None:
        self._world = case.completed(sample)
        self._tables = [case.table(variable) for variable in case.in_order(case.observed)]
        if lacking := missing(self._tables, self._world):
            raise QuestionError(
                f"the weight depends on the parents of the evidence. Give a state for {lacking}."
            )
        entries = [entry(table, self._world) for table in self._tables]
        self.numbers = times(entries)
        self.value = reduced(arithmetic.product(number.value for number in entries))

    def working(self) -> list[rec.Block]:
        thetas = times([theta(table, self._world) for table in self._tables])
        first, *rest = equated(self.numbers, self.value)
        steps = (
            rec.Step(first, TableEntries() if self._tables else rec.Arithmetic()),
            *map(rec.Step, rest),
        )
        return [
            rec.remark(
                "Observed variables are not drawn. Each multiplies the weight by the probability "
                "of its state, given the states of its parents in the sample. So the weight is"
            ),
            rec.Chain(thetas, steps, is_result=True),
        ]


@dataclass(frozen=True)
class Sample:
    states: Assignment
    weight: ex.Constant = _UNWEIGHTED


def _holds(event: Event, states: Assignment) -> bool:
    if lacking := [v for v in variables_of(event) if v not in states]:
        raise QuestionError(
            f"the sample {event_text(literals(states))} needs a state for {listing(lacking)}."
        )
    return bool(holds(event, {v.name: v.index(state) for v, state in states.items()}))


class Count:
    """Given samples, of which those count that agree with the evidence.

    A sample that leaves out an observed variable agrees on it. With `weighed_in`, each sample also
    gets its likelihood weight in that case.
    """

    def __init__(
        self, samples: Sequence[Sample], evidence: Event = ALWAYS, weighed_in: Case | None = None
    ) -> None:
        self._samples, self._is_weighted = samples, weighed_in is not None
        parts = conjuncts(evidence)
        observed = {part.variable: part.state for part in parts if isinstance(part, Is)}
        self._worlds = [{**observed, **sample.states} for sample in samples]
        self._weights: dict[int, tuple[ex.Expression, Value]] = {}
        for number, (sample, world) in enumerate(zip(samples, self._worlds, strict=True)):
            own = sample.weight
            if weighed_in is not None:
                weight = Weight(weighed_in, world)
                factors = [weight.numbers] if own.value == 1 else [own, weight.numbers]
                self._weights[number] = times(factors), own.value * weight.value
            elif all(_holds(part, world) for part in parts):
                self._weights[number] = own, own.value
        self.total = self._total(list(self._weights))
        if is_zero(self.total):
            raise UndefinedValue(
                "there is no estimate: no sample agrees with the evidence and has a weight above 0."
            )

    def _total(self, numbers: Sequence[int]) -> Value:
        return reduced(arithmetic.total([ZERO, *(self._weights[n][1] for n in numbers)]))

    def _matching(self, event: Event) -> list[int]:
        return [number for number in self._weights if _holds(event, self._worlds[number])]

    def estimate(self, event: Event) -> Value:
        return reduced(self._total(self._matching(event)) / self.total)

    def quotients(self, event: Event) -> tuple[ex.Expression, ...]:
        """The working for one estimate, which ends with its value."""
        groups = self._matching(event), list(self._weights)
        found: list[ex.Expression] = []
        if len(self._samples) <= _ROWS_SHOWN and not self._are_plain():
            top, bottom = (plus([self._shown(number) for number in group]) for group in groups)
            found.append(ex.Divide(top, bottom))
        top, bottom = (ex.Constant(self._total(group)) for group in groups)
        value = self.estimate(event)
        if (top.value, bottom.value) != value.as_numer_denom():
            found.append(ex.Divide(top, bottom))
        found.append(ex.Constant(value))
        return tuple(dict.fromkeys(found))

    def _shown(self, number: int) -> ex.Expression:
        working, value = self._weights[number]
        return working if isinstance(working, ex.Constant) else ex.Constant(value)

    def _are_plain(self) -> bool:
        return not self._is_weighted and all(s.weight.value == 1 for s in self._samples)

    def listed(self) -> Iterator[rec.Block]:
        """The samples, with what each counts for."""
        rejects = len(self._weights) < len(self._samples)
        yield rec.remark(
            *["Samples that contradict the evidence are rejected. "] * rejects,
            f"The estimate is the share{'' if self._are_plain() else ', by weight,'} of the "
            f"{'other ' * rejects}samples in which the event holds.",
        )
        rows = []
        for number, sample in enumerate(self._samples[:_ROWS_SHOWN]):
            counts: rec.Text = ("rejected",)
            if number in self._weights:
                counts = rec.separated(equated(*self._weights[number]), " = ")
            rows.append(((literals(sample.states),), counts))
        yield rec.Grid((("Sample",), ("Weight",)), tuple(rows))
        if len(self._samples) > _ROWS_SHOWN:
            yield rec.remark(f"The other {len(self._samples) - _ROWS_SHOWN:,} are not listed.")
