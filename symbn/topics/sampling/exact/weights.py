"""The likelihood weight of a given sample, and the estimates from given samples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import QuestionError, UndefinedValue, listing
from symbn.model.events import (
    Assignment,
    Event,
    Is,
    conjuncts,
    event_text,
    holds,
    literals,
    variables_of,
)
from symbn.model.evidence import Given, events_in
from symbn.model.table import Table
from symbn.topics.sampling.exact.case import Case, entry, equated, missing, one_style
from symbn.topics.sampling.exact.definitions import Definitions
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus, times
from symbn.working.reference import Reference

_ROWS_SHOWN = 32
_UNWEIGHTED = ex.Constant(ONE)


def observed_tables(case: Case, world: Assignment) -> list[Table]:
    """The tables whose entries make up the likelihood weight of a sample with its evidence."""
    tables = list(map(case.table, case.in_order(case.observed)))
    if lacking := missing(tables, world):
        raise QuestionError(
            f"the weight depends on the parents of the evidence. Give a state for {lacking}."
        )
    return tables


class Weight(NamedTuple):
    factors: tuple[ex.Constant, ...]
    value: Value

    @staticmethod
    def of(case: Case, sample: Assignment, own: ex.Constant = _UNWEIGHTED) -> "Weight":
        """The likelihood weight of a sample, times any weight of its `own`."""
        world = case.completed(sample)
        entries = tuple(entry(table, world) for table in observed_tables(case, world))
        factors = entries if own.value == 1 else (own, *entries)
        return Weight(factors, reduced(arithmetic.product(factor.value for factor in factors)))

    def is_product_of(self, factors: list[Value], definitions: Definitions) -> bool:
        return definitions.is_product(self.value, (own.value for own in self.factors), factors)

    def numbers(self) -> tuple[ex.Constant, ...]:
        return ex.Constant(self.value), *self.factors

    def text(self, style: Mapping[Value, ex.Constant]) -> rec.Text:
        product = times(style[factor.value] for factor in self.factors)
        return rec.separated(equated(product, style[self.value]), " = ")


@dataclass(frozen=True)
class Sample:
    states: Assignment = field(hash=False)
    weight: ex.Constant = _UNWEIGHTED


def holds_in(event: Event, states: Assignment) -> bool:
    if lacking := [v for v in variables_of(event) if v not in states]:
        raise QuestionError(
            f"the sample {event_text(literals(states))} needs a state for {listing(lacking)}."
        )
    return bool(holds(event, {v.name: v.index(state) for v, state in states.items()}))


def _total(terms: Iterable[Value]) -> Value:
    return reduced(arithmetic.total([ZERO, *terms]))


class Share(NamedTuple):
    event: Event
    terms: tuple[Value, ...]
    """The weights of the samples in which the event holds."""
    total: Value
    estimate: Value


@dataclass(frozen=True)
class Count(rec.Fact):
    """What each of some given samples counts for, and the estimates that follow.

    A sample that leaves out an observed variable agrees on it.
    """

    given: Given
    samples: Sequence[Sample]
    is_weighting: bool
    """Whether each sample also gets its likelihood weight."""
    weights: Sequence[Weight | None]
    """None for a sample that is rejected."""
    total: Value
    shares: tuple[Share, ...] = ()

    @staticmethod
    def of(given: Given, samples: Sequence[Sample], weighed_in: Case | None) -> "Count":
        evidence = [part for event in events_in(given) for part in conjuncts(event)]

        def weight(sample: Sample, world: Assignment) -> Weight | None:
            if weighed_in is not None:
                return Weight.of(weighed_in, world, sample.weight)
            agrees = all(holds_in(part, world) for part in evidence)
            return Weight((sample.weight,), sample.weight.value) if agrees else None

        weights = tuple(map(weight, samples, _worlds(given, samples)))
        total = _total(own.value for own in weights if own)
        if is_zero(total):
            raise UndefinedValue(
                "there is no estimate: no sample agrees with the evidence and has a weight above 0."
            )
        return Count(given, samples, weighed_in is not None, weights, total)

    def share(self, event: Event) -> Share:
        pairs = zip(self.weights, _worlds(self.given, self.samples), strict=True)
        terms = tuple(weight.value for weight, world in pairs if weight and holds_in(event, world))
        total = _total(terms)
        return Share(event, terms, total, reduced(total / self.total))

    def estimating(self, events: Iterable[Event]) -> "Count":
        return replace(self, shares=tuple(map(self.share, events)))

    @property
    def _is_plain(self) -> bool:
        return not self.is_weighting and all(s.weight.value == 1 for s in self.samples)

    def shown(self) -> Iterator[rec.Record]:
        share = "share" if self._is_plain else "share, by weight,"
        if all(self.weights):
            yield rec.remark(
                f"The estimate is the {share} of the samples in which the event holds."
            )
        else:
            yield rec.remark(
                "Samples that contradict the evidence are rejected. The estimate is the "
                f"{share} of the other samples in which the event holds."
            )
        listed = list(zip(self.samples[:_ROWS_SHOWN], self.weights, strict=False))
        sums = map(ex.Constant, (self.total, *(own.total for own in self.shares)))
        style = one_style([*sums, *(n for _, weight in listed if weight for n in weight.numbers())])
        rows = (
            ((literals(sample.states),), weight.text(style) if weight else ("rejected",))
            for sample, weight in listed
        )
        yield rec.Grid((("Sample",), ("Weight",)), tuple(rows))
        if len(self.samples) > _ROWS_SHOWN:
            yield rec.remark(f"The other {len(self.samples) - _ROWS_SHOWN:,} are not listed.")
        for own in self.shares:
            sides = rec.separated([*self._quotients(own, style), rec.Number(own.estimate)], " = ")
            yield rec.remark("Estimate of ", ex.Probability(own.event, self.given), ": ", *sides)

    def _quotients(self, share: Share, style: Mapping[Value, ex.Constant]) -> list[ex.Divide]:
        def added(terms: Iterable[Value]) -> ex.Expression:
            return plus(style.get(term, ex.Constant(term)) for term in terms)

        found = []
        if len(self.samples) <= _ROWS_SHOWN and not self._is_plain:
            found.append(ex.Divide(added(share.terms), added(w.value for w in self.weights if w)))
        if (share.total, self.total) != share.estimate.as_numer_denom():
            found.append(ex.Divide(style[share.total], style[self.total]))
        return list(dict.fromkeys(found))

    def is_true(self, reference: Reference) -> bool:
        about = {variable for sample in self.samples for variable in sample.states}
        definitions, kept = Definitions(reference, self.given, about), []
        for sample, weight in zip(self.samples, self.weights, strict=True):
            world = {**definitions.fixed, **sample.states}
            if all(holds_in(part, world) for part in definitions.evidence) != bool(weight):
                return False
            if weight:
                likelihoods = definitions.likelihoods(world) if self.is_weighting else []
                if not weight.is_product_of([sample.weight.value, *likelihoods], definitions):
                    return False
                kept.append((world, weight.value))
        return reference.are_equal(self.total, sum((value for _, value in kept), ZERO)) and all(
            list(share.terms) == [value for world, value in kept if holds_in(share.event, world)]
            and reference.are_equal(share.total, sum(share.terms, ZERO))
            and reference.are_equal(share.total, share.estimate * self.total)
            for share in self.shares
        )


def _worlds(given: Given, samples: Iterable[Sample]) -> Iterator[Assignment]:
    parts = (part for event in events_in(given) for part in conjuncts(event))
    observed = {part.variable: part.state for part in parts if isinstance(part, Is)}
    return ({**observed, **sample.states} for sample in samples)
