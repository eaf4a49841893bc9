"""The rules that turn a mean or a covariance of normal variables into simpler ones.

Each gives the right side of its step, or None where it does not apply. Replay finds that side
anew, and compares the values of the two with the engine's, which uses none of these rules.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.model.evidence import Given
from symbn.model.formulas import Formula
from symbn.model.names import Counterfactual
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Covariance, Expectation, Moment, Variance, shown
from symbn.topics.gaussian.combinations import Combination, real
from symbn.topics.gaussian.conditioning import parents_first
from symbn.topics.gaussian.evidence import Conditioned, Observation
from symbn.topics.gaussian.tails import Tail
from symbn.topics.gaussian.working.paths import paths_between
from symbn.working import building
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference

Rewriting: TypeAlias = tuple[rec.Text, ex.Expression] | None
"""The words that go on from the name of the rule, and the right side."""


def covariance(left: Formula, right: Formula, given: Given) -> Moment:
    """The same node whichever way round, so that it is worked out once."""
    if left == right:
        return Variance(left, given)
    one, other = sorted((left, right), key=lambda own: (len(str(own)), str(own)))
    return Covariance(one, other, given)


def multiple(factors: Iterable[Value], node: ex.Expression | None = None) -> ex.Expression:
    """Their product with the node, without the ones, and with its sign in front."""
    signed = [(own.could_extract_minus_sign() and not own.is_Add, own) for own in factors]
    sizes = (-own if is_negative else own for is_negative, own in signed)
    parts: list[ex.Expression] = [ex.Constant(own) for own in sizes if own != 1]
    product = building.times([*parts, node] if node else parts)
    return ex.Negative(product) if sum(is_negative for is_negative, _ in signed) % 2 else product


def _expanded(sides: list[Combination], given: Given) -> list[ex.Expression]:
    """The terms of the mean of one combination, or of the covariance of two."""
    own, *other = ([(real(name), w) for name, w in side.weights.items()] for side in sides)
    if not other:
        terms = [multiple([w], Expectation(v, given)) for v, w in own]
        return terms + [multiple([sides[0].constant])] * (sides[0].constant != 0)
    if own != other[0]:
        return [multiple([a, b], covariance(v, w, given)) for v, a in own for w, b in other[0]]
    squares = (
        building.times([ex.Power(ex.Constant(w), building.whole_number(2)), Variance(v, given)])
        if w**2 != 1
        else Variance(v, given)
        for v, w in own
    )
    pairs = combinations(own, 2)
    mixed = (multiple([2 * ONE, a, b], covariance(v, w, given)) for (v, a), (w, b) in pairs)
    return [*squares, *mixed]


def _names(node: Moment) -> list[str]:
    """Those of its variables, if it is about plain ones."""
    names = [own.name for own in node.formulas if isinstance(own, Variable)]
    is_plain = len(names) == len(node.formulas)
    return names if is_plain and not any(isinstance(own, Counterfactual) for own in names) else []


def _by_linearity(conditioned: Conditioned, node: Moment) -> Rewriting:
    if all(isinstance(own, Variable) for own in node.formulas):
        return None
    sides = list(map(conditioned.combination, node.formulas))
    return (), building.plus(_expanded(sides, node.given))


def _in_actual_world(conditioned: Conditioned, node: Moment) -> Rewriting:
    if not any(isinstance(own, Variable) and own.is_counterfactual for own in node.formulas):
        return None
    sides = [conditioned.factual(conditioned.combination(own)) for own in node.formulas]
    return (), building.plus(_expanded(sides, node.given))


def _as_known(conditioned: Conditioned, node: Moment) -> Rewriting:
    seen = {
        name: own.value
        for own in conditioned.observations
        for name in own.subject.weights
        if own.subject == Combination.just(name)
    }
    for name in _names(node):
        if (value := (seen | conditioned.settings).get(name)) is not None:
            how = " is set" if name in conditioned.settings else " is observed"
            return (real(name), how), ex.Constant(value if isinstance(node, Expectation) else ZERO)
    return None


def _by_paths(conditioned: Conditioned, node: Moment) -> Rewriting:
    names = _names(node)
    if conditioned.observations or len(set(names)) < 2:
        return None
    if (paths := paths_between(conditioned.equation, *names)) is None:
        return None
    terms = (multiple(own.weights, Variance(real(own.top), node.given)) for own in paths)
    return (), building.plus(terms)


def _by_equation(conditioned: Conditioned, node: Moment) -> Rewriting:
    """That of a variable whose noise is independent of the evidence, and of the other side."""
    names = _names(node)
    for place, name in enumerate(names):
        others = parents_first(set(names) - {name}, conditioned.equation)
        if name not in conditioned.above_evidence and name not in others:
            own = conditioned.equation(name)
            sides = [own.mean if other == name else Combination.just(other) for other in names]
            terms = _expanded(sides, node.given)
            if place + 1 < len(names) and not others and own.has_noise:
                terms.append(ex.Constant(own.variance))
            return (real(name),), building.plus(terms)
    return None


def _last_observation(conditioned: Conditioned) -> tuple[Observation, Formula, Given]:
    """With what it is about, and the evidence before it."""
    *earlier, last = conditioned.observations
    return last, last.subject.formula(), conditioned.given_only(earlier)


def _without_repetition(conditioned: Conditioned, node: Moment) -> Rewriting:
    if not conditioned.observations:
        return None
    last, subject, before = _last_observation(conditioned)
    if conditioned.evaluator.simplified(Variance(subject, before), {}) != 0:
        return None
    if isinstance(node, Expectation):
        return (last.event,), Expectation(node.formula, before)
    return (last.event,), covariance(node.formulas[0], node.formulas[1], before)


def _by_conditioning(conditioned: Conditioned, node: Moment) -> Rewriting:
    """On the last observation, as for any two variables that are jointly normal."""
    if not conditioned.observations:
        return None
    last, subject, before = _last_observation(conditioned)
    first, *second = (covariance(own, subject, before) for own in node.formulas)
    spread = Variance(subject, before)
    if isinstance(node, Expectation):
        surprise = ex.Add((ex.Constant(last.value), ex.Negative(Expectation(subject, before))))
        shift = ex.Multiply((ex.Divide(first, spread), surprise))
        return (shown(subject),), ex.Add((Expectation(node.formula, before), shift))
    two = building.whole_number(2)
    top = ex.Power(first, two) if second == [first] else ex.Multiply((first, *second))
    prior = covariance(node.formulas[0], node.formulas[1], before)
    return (shown(subject),), ex.Add((prior, ex.Negative(ex.Divide(top, spread))))


ACROSS_WORLDS, BY_PATHS = "the counterfactual, as above", "sum over the paths"
LOCAL: dict[str, Callable[[Conditioned, Moment], Rewriting]] = {
    "linearity": _by_linearity,
    ACROSS_WORLDS: _in_actual_world,
    "since": _as_known,
}
"""By their names. These come first, since they need nothing of the rest of the model."""
RULES = LOCAL | {
    BY_PATHS: _by_paths,
    "equation of": _by_equation,
    "nothing is learned from": _without_repetition,
    "conditioning on": _by_conditioning,
}


@dataclass(frozen=True)
class NormalRule(rec.Rule):
    """One of the `RULES`."""

    key: str
    words: rec.Text

    @property
    def name(self) -> str:
        return self.key

    @property
    def detail(self) -> rec.Text:
        return self.words

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not (isinstance(before, Moment) and reference.model.is_continuous):
            return False
        conditioned = Conditioned.of(reference.engine, before.given)
        return RULES[self.key](conditioned, before) == (self.words, after)


@dataclass(frozen=True)
class Standardising(rec.Rule):
    name = "standardising"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        is_fit = isinstance(before, ex.Probability) and reference.model.is_continuous
        return is_fit and Tail.of(reference.engine, before).formula() == after  # type: ignore[arg-type]


@dataclass(frozen=True)
class WithoutVariance(Standardising):
    name = "the variance is 0, so the value is certain"
