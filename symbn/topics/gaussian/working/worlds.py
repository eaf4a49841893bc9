"""Abduction, action and prediction: a counterfactual in terms of the actual world."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import sympy

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.model.evidence import Given
from symbn.model.names import Counterfactual
from symbn.topics.expectation.quantities import Expectation, Variance, shown
from symbn.topics.gaussian.combinations import Combination, real
from symbn.topics.gaussian.conditioning import parents_first
from symbn.topics.gaussian.evidence import Conditioned, linear_model
from symbn.topics.gaussian.reference import Noises
from symbn.topics.gaussian.shapes import described
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference

_MOST_NOISES = 8


class _Noise(NamedTuple):
    """That of the variable `name`, and what the evidence says of it."""

    name: str
    formula: Combination
    mean: Value
    variance: Value

    def text(self) -> rec.Text:
        if self.formula == Combination.just(self.name):
            return real(self.name), *described(self.mean, self.variance)
        subject = (
            "the noise of ",
            real(self.name),
            ", which is ",
            shown(self.formula.formula()),
            ",",
        )
        return *subject, *described(self.mean, self.variance)


class _Change(NamedTuple):
    """By how much a variable differs in the other world."""

    name: str
    by: Combination
    ends: tuple[Value, Value] | None
    """Its values here and there, if the evidence settles both."""

    def text(self) -> rec.Text:
        said = real(self.name), " changes by ", shown(self.by.formula())
        if self.ends is None:
            return said
        return *said, ", from ", ex.Constant(self.ends[0]), " to ", ex.Constant(self.ends[1])


def _sides(name: str, by: Combination) -> list[Combination]:
    return [Combination.just(name), Combination.total([(1, Combination.just(name)), (1, by)])]


def _changes(conditioned: Conditioned, name: Counterfactual) -> Iterator[_Change]:
    changes = conditioned.changes(name)
    for own, by in changes.items():
        found = conditioned.posterior(_sides(own, by)) if len(changes) <= _MOST_NOISES else None
        is_sure = found and all(found.covariance(place, place) == 0 for place in (0, 1))
        yield _Change(own, by, (found.mean(0), found.mean(1)) if found and is_sure else None)


@dataclass(frozen=True)
class ThreeSteps(rec.Fact):
    subject = ("the three steps of a counterfactual",)

    name: Counterfactual
    given: Given
    noises: tuple[_Noise, ...]
    changes: tuple[_Change, ...]
    result: Combination

    @staticmethod
    def of(conditioned: Conditioned, name: Counterfactual) -> "ThreeSteps":
        above = parents_first([name.base], conditioned.equation).values()
        noisy = [own for own in above if own.has_noise and conditioned.observations]
        noisy = noisy if len(noisy) <= _MOST_NOISES else []
        formulas = [Combination.just(own.name).minus(own.mean) for own in noisy]
        found = conditioned.posterior(formulas)
        noises = (
            _Noise(own.name, formula, found.mean(place), found.covariance(place, place))
            for place, (own, formula) in enumerate(zip(noisy, formulas, strict=True))
        )
        changes, result = _changes(conditioned, name), conditioned.factual(Combination.just(name))
        return ThreeSteps(name, conditioned.given, tuple(noises), tuple(changes), result)

    def shown(self) -> Iterator[rec.Record]:
        settings = dict(self.name.settings)

        def listed(are_set: bool) -> Iterator[rec.Record]:
            lines = tuple(own.text() for own in self.changes if (own.name in settings) == are_set)
            yield rec.Items(lines) if lines else rec.remark("Nothing changes that bears on it.")

        given = " Given the evidence:" if self.noises else ""
        yield rec.remark(
            "Abduction, for ", real(self.name), f". Each noise is the same in both worlds.{given}"
        )
        if self.noises:
            yield rec.Items(tuple(own.text() for own in self.noises))
        yield rec.remark("Action. What is set no longer follows its parents:")
        yield from listed(are_set=True)
        if any(own.name not in settings for own in self.changes):
            yield rec.remark("Prediction. Each arrow passes a change on, times its coefficient:")
            yield from listed(are_set=False)
        yield rec.remark("So ", real(self.name), " = ", shown(self.result.formula()), ".")

    def is_true(self, reference: Reference) -> bool:
        model, engine = linear_model(reference.engine), reference.engine
        noises = Noises(model.equation)

        def is_same(value: Value, own: Combination) -> bool:
            terms = (weight * noises.value(name) for name, weight in own.weights.items())
            return is_zero(engine.constant(value) - sympy.Add(own.constant, *terms))

        def has_moments(own: Combination, *values: Value) -> bool:
            moments = Expectation(own.formula(), self.given), Variance(own.formula(), self.given)
            return all(map(reference.is_equation, moments, map(ex.Constant, values)))

        def is_noise(own: _Noise) -> bool:
            whole = Combination.total([(1, own.formula), (1, model.equation(own.name).mean)])
            is_left = is_same(noises.value(own.name), whole)
            return is_left and has_moments(own.formula, own.mean, own.variance)

        def is_change(own: _Change) -> bool:
            gap = noises.value(own.name, self.name.settings) - noises.value(own.name)
            ends = zip(_sides(own.name, own.by), own.ends or (), strict=False)
            return is_same(gap, own.by) and all(has_moments(*end, ZERO) for end in ends)

        return (
            is_same(noises.value(self.name), self.result)
            and all(map(is_noise, self.noises))
            and all(map(is_change, self.changes))
        )
