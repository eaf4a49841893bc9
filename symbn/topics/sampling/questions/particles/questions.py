"""What is asked of a step: its particles, their weights, the total, and estimates."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from symbn.algebra.numbers import Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import is_zero
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import conditions_of
from symbn.asking.queries import Query
from symbn.asking.shapes.base import Shape, ValueTable, as_json, indented
from symbn.asking.shapes.numbers import OneValue
from symbn.errors import Undecided, counted
from symbn.model.events import Assignment, Event, bound
from symbn.render.notation import question_text
from symbn.topics.sampling.questions import base
from symbn.topics.sampling.questions.particles.checking import Claims
from symbn.topics.sampling.questions.particles.filtering import Filter
from symbn.topics.sampling.questions.particles.sets import ParticleSet
from symbn.topics.sampling.questions.particles.step import Step, listed
from symbn.topics.sampling.questions.particles.tables import Belief, Weights
from symbn.topics.sampling.questions.particles.working import Filtering, conventions
from symbn.topics.sampling.questions.states import NAMED, is_about
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import table_rows
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page


@dataclass(frozen=True)
class OfStep(Query):
    step: Step

    @abstractmethod
    def shape(self, run: Filter) -> Shape:
        """The answer, by a filter that may be mistaken."""

    def run(self, evaluator: Evaluator) -> Filter:
        return evaluator.remember(self.step, lambda: Filter(self.step, evaluator.model))

    def events(self) -> Iterable[Event]:
        """Those that are estimated."""
        return ()

    def fact(self, evaluator: Evaluator) -> Filtering:
        run = self.run(evaluator)
        plan, case = run.plan, run.plan.case
        estimates = tuple((event, run.estimate(event)) for event in self.events())
        entries = (case.entry_name(case.table(own), case.fixed) for own in plan.sensors)
        has_shares = bool(self.step.resample or estimates)
        claims = Claims(
            self.step,
            plan.drawn,
            plan.variables,
            run.moves,
            run.moved,
            tuple(ex.Listed(own.event, own.given) for own in entries if isinstance(own, ex.Entry)),
            run.weights if plan.sensors else (),
            run.total if plan.sensors or has_shares else None,
            run.shares if has_shares else (),
            run.parts if self.step.resample else (),
            run.result,
            estimates,
        )
        return Filtering(claims)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        fact = self.fact(evaluator)
        is_idle = not (self.step.move or fact.claims.weights or fact.claims.shares)
        return [*found.lines()] if is_idle else [self.title(evaluator), fact]

    def title(self, evaluator: Evaluator) -> rec.Outcome:
        bindings = tuple(evaluator.bindings.items())
        return rec.Outcome((question_text(ex.Where(self, bindings) if bindings else self),))


def _stages(run: Filter) -> dict[str, Any]:
    """For JSON."""
    names = tuple(variable.name for variable in run.variables)
    keys: dict[str, Any] = {}
    if run.step.move:
        keys["moved"] = [dict(zip(names, own, strict=True)) for own in run.moved]
    if run.plan.sensors:
        keys["weights"] = [python_text(own.value) for own in run.weights]
        keys["total"] = python_text(run.total)
    if not is_zero(run.total):
        keys["belief"] = as_json(ValueTable(names, run.belief))
    return keys


@dataclass(frozen=True)
class Particles(OfStep):
    def text(self) -> rec.Text:
        return self.step.text()

    def shape(self, run: Filter) -> ParticleSet:
        is_weighed = run.plan.sensors and not self.step.resample
        weights = tuple(own.value for own in run.weights) if is_weighed else ()
        before = run.moved if self.step.resample else self.step.particles
        return ParticleSet(run.variables, run.result, weights, before)

    def answer(self, evaluator: Evaluator) -> Report:
        run = self.run(evaluator)
        shape = self.shape(run)
        lines = [listed(run.variables, run.result)]
        if shape.weights:
            lines.append(("weights: ", *rec.separated(map(ex.Constant, shape.weights))))
        rules = conventions(self.step, run.plan.drawn, run.variables)
        closing = rec.joined(rules, " ")
        remarks = [rec.Remark(closing)] if closing else []
        if self.step.resample:
            evaluator.divisors.append(run.total)
        return Report(
            shape,
            conditions_of(evaluator, shape.value),
            blocks=[self.title(evaluator), *indented(lines), *remarks],
            keys={"assignments": shape.assignments, **_stages(run)},
        )

    def objection(self, claimed: ParticleSet, evaluator: Evaluator) -> str | None:
        right = self.shape(self.run(evaluator))
        if len(claimed.particles) != len(right.particles):
            given = counted(len(claimed.particles), "particle")
            return f"The answer has {given}, and the filter keeps {len(right.particles):,}."
        if not right.has_same_counts(claimed):
            return ""
        if right.has_same_particles(claimed):
            raise Undecided("these are the right particles, but not with their exact weights.")
        if not claimed.is_numbered:
            raise Undecided(
                "these are the right particles in another order. List them in the order of their "
                "numbers, or count them."
            )
        return "These are the right particles, but the numbers give them in another order."

    def goes_by(self, label: str) -> bool:
        words = r"new|moved|resampled|final|after|the|particles?|move|resampling|time|elapse|update"
        return bool(re.fullmatch(rf"(?i)(?:(?:{words})(?: |$))+", label))


@dataclass(frozen=True)
class ParticleWeights(OfStep):
    def text(self) -> rec.Text:
        return "weight(", *self.step.text(), ")"

    def shape(self, run: Filter) -> Weights:
        return Weights.of(run.variables, run.moved, [own.value for own in run.weights])

    def answer(self, evaluator: Evaluator) -> Report:
        shape = self.shape(self.run(evaluator))
        return Report(shape, conditions_of(evaluator, shape.value))

    def goes_by(self, label: str) -> bool:
        return label.lower() in ("weights", "the weights")


@dataclass(frozen=True)
class _Diagnosed(OfStep):
    """A quantity as no expression, so that the mistakes of exact inference are not tried on it."""

    asked: OfStep

    def text(self) -> rec.Text:
        return self.asked.text()

    def shape(self, run: Filter) -> Shape:
        return self.asked.shape(run)

    def answer(self, evaluator: Evaluator) -> Report:
        return self.asked.answer(evaluator)


@dataclass(frozen=True)
class _OfStepQuantity(OfStep, base.ExactQuantity):
    def for_diagnosis(self) -> Any:
        return _Diagnosed(self.step, self)

    def derive(self, page: Page) -> None:
        page.write(self.fact(page.evaluator))
        page.state(self)


@dataclass(frozen=True)
class TotalWeight(_OfStepQuantity):
    noun = "the total weight"
    other_nouns = ("sum of the weights",)

    def text(self) -> rec.Text:
        return "weight(", *self.step.text(), "; total)"

    def shape(self, run: Filter) -> OneValue:
        return OneValue(run.total)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        return self.run(evaluator).total


@dataclass(frozen=True)
class ParticleEstimate(_OfStepQuantity):
    noun = "an estimate"
    other_nouns = ("belief", "beliefs", "share", "shares", "normalised normalized weights")

    event: Event

    def text(self) -> rec.Text:
        return base.call_text("estimate", [self.event], (), self.step.text())

    def events(self) -> Iterable[Event]:
        return (bound(self.event, at) for at in table_rows(self))

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        run = self.run(evaluator)
        estimate = run.estimate(bound(self.event, at))
        evaluator.divisors.append(run.total)
        return estimate

    def shape(self, run: Filter) -> OneValue | Belief:
        variables, values = ex.free_variables(self), list(map(run.estimate, self.events()))
        if not variables:
            return OneValue(values[0])
        rows = (tuple(at[own] for own in variables) for at in table_rows(self))
        names = tuple(own.name for own in variables)
        return Belief(ValueTable(names, dict(zip(rows, values, strict=True))))

    def answer(self, evaluator: Evaluator) -> Report:
        if not ex.free_variables(self):
            return super().answer(evaluator)
        run = self.run(evaluator)
        shape = self.shape(run)
        evaluator.divisors.append(run.total)
        return Report(shape, conditions_of(evaluator, shape.value))

    def goes_by(self, label: str) -> bool:
        """A belief is written as what it estimates, given any evidence of earlier steps too."""
        named = NAMED.fullmatch(label)
        return bool(named and label[0] not in "wW" and is_about(named["states"], self.event))
