"""A linear model under what stands after the bar, and the distributions that it then gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import sympy

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ImpossibleEvidence, QuestionError
from symbn.inference.updating import check_one_kind
from symbn.model.events import Compare, Event, Is, Ranging, conjuncts, event_text
from symbn.model.evidence import Do, Given, Soft, observed
from symbn.model.formulas import Formula, Nested, Number, formula_text, with_leaves
from symbn.model.names import Amount, Counterfactual
from symbn.model.variable import Variable
from symbn.render.values import value_text
from symbn.topics.gaussian.combinations import Combination, NotLinear
from symbn.topics.gaussian.conditioning import Contradiction, Posterior, condition, parents_first
from symbn.topics.gaussian.equations import NormalEquation
from symbn.topics.gaussian.networks import LinearModel, fixed
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator


def linear_model(evaluator: Evaluator, asker: str = "this") -> LinearModel:
    model = evaluator.model
    if not isinstance(model, LinearModel):
        raise model.lacks("normal variables", asker, "They are written like X ~ N(0, 1).")
    return model


@dataclass(frozen=True)
class Observation:
    """That a combination without a constant has a value, as the `event` says."""

    event: Event
    subject: Combination
    value: Value

    @property
    def is_open(self) -> bool:
        """Whether its value is not given, and stays in the answer under the variable's name."""
        return isinstance(self.event, Ranging)


class Conditioned:
    """`settings` are made by `do`. The `observations` are in the order in which they stand."""

    def __init__(self, evaluator: Evaluator, given: Given) -> None:
        self.evaluator, self.model, self.given = evaluator, linear_model(evaluator), given
        if any(isinstance(item, Soft) for item in given):
            raise QuestionError(
                "soft evidence weighs states, which a normal variable does not have. For a noisy "
                "report, add a child such as Report ~ N(X, 1), and observe that."
            )
        self.done: Given = tuple(item for item in given if isinstance(item, Do))
        self.settings: dict[str, Value] = {}
        for event in (
            e for item in given if isinstance(item, Do) for e in conjuncts(item.settings)
        ):
            if not isinstance(event, Is | Ranging):
                raise QuestionError(
                    f"do sets variables to numbers, as in do(X=1); {event_text(event)} does not."
                )
            value = self._value(event)
            if not is_zero(self.settings.setdefault(event.variable.name, value) - value):
                raise QuestionError(f"do sets {event.variable} to two values. Keep one.")
        if self.done:
            check_one_kind((), given)
        self.observations = [own for event in observed(given) for own in self._observations(event)]

    @staticmethod
    def of(evaluator: Evaluator, given: Given) -> "Conditioned":
        return evaluator.remember((Conditioned, given), lambda: Conditioned(evaluator, given))

    def _value(self, event: Is | Ranging) -> Value:
        if isinstance(event, Ranging):
            return sympy.Symbol(event.variable.name)
        assert isinstance(event.state, Amount)
        return self.evaluator.constant(event.state.value)

    def _observations(self, event: Event) -> Iterator[Observation]:
        if isinstance(event, Is | Ranging):
            yield Observation(event, Combination.just(event.variable.name), self._value(event))
            return
        if not isinstance(event, Compare) or set(event.relations) != {"="}:
            raise QuestionError(
                f"given {event_text(event)}, the variables are no longer normal. Evidence is an "
                "equation, such as X=2 or X + Y = 5."
            )
        for sides in pairwise(event.sides):
            weights, constant = self.combination(sides[0]).minus(self.combination(sides[1]))
            yield Observation(Compare(sides, ("=",)), Combination(weights), -constant)

    def given_only(self, observations: Sequence[Observation]) -> Given:
        """The interventions, and of the observations only these."""
        return *self.done, *(own.event for own in observations)

    def equation(self, name: str) -> NormalEquation:
        if name in self.settings:
            return fixed(name, self.settings[name])
        return self.model.equation(name)

    def combination(self, formula: Formula) -> Combination:
        """With the values of symbols put in. An inner E(Y | X) is a formula of X."""

        def plain(leaf: Formula) -> Formula:
            if isinstance(leaf, Number) and not leaf.value.is_number:
                return Number(self.evaluator.constant(leaf.value))
            if not (isinstance(leaf, Nested) and isinstance(leaf.question, ex.Expression)):
                return leaf
            value = self.evaluator.simplified(leaf.question, {})
            letters = [s for s in value.free_symbols if self.model.find_variable(s.name)]
            weights = {s.name: reduced(value.diff(s)) for s in sorted(letters, key=str)}
            if any(weight.has(*letters) for weight in weights.values()):
                raise NotLinear(leaf.source)
            return Combination(weights, value.xreplace(dict.fromkeys(letters, ZERO))).formula()

        return Combination.of(with_leaves(formula, plain))

    def changes(self, name: Counterfactual) -> dict[str, Combination]:
        """By how much each variable above it differs in its world. The noises are the same."""
        settings = dict(name.settings)

        def cut(own: str) -> NormalEquation:
            return fixed(own, ZERO) if own in settings else self.model.equation(own)

        found: dict[str, Combination] = {}
        for own, equation in parents_first([name.base], cut).items():
            if isinstance(to := settings.get(own), Amount):
                found[own] = Combination({own: -ONE}, self.evaluator.constant(to.value))
            elif to is not None:
                found[own] = self.factual(Combination.just(to)).minus(Combination.just(own))
            elif moved := [(w, found[p]) for p, w in equation.weights.items() if p in found]:
                found[own] = Combination.total(moved)
        return found

    def factual(self, combination: Combination) -> Combination:
        """The same, in variables of the actual world."""
        imagined = [name for name in combination.weights if isinstance(name, Counterfactual)]
        if not imagined:
            return combination
        check_one_kind(map(self.model.variable, imagined), self.given)

        def actual(name: str) -> Combination:
            if not isinstance(name, Counterfactual):
                return Combination.just(name)
            change = self.changes(name).get(name.base, Combination({}))
            return Combination.total([(ONE, Combination.just(name.base)), (ONE, change)])

        return combination.replacing(actual)

    @cached_property
    def _zeros(self) -> list[tuple[Observation, Combination]]:
        """Each observation as a combination that is 0, the earliest first."""
        pairs = (
            (own, self.factual(Combination(own.subject.weights, -own.value)))
            for own in self.observations
        )
        return sorted(pairs, key=lambda pair: max(map(self.model.rank, pair[1].weights), default=0))

    @cached_property
    def above_evidence(self) -> set[str]:
        """The variables whose noises the observations may tell of."""
        names = (name for _, zero in self._zeros for name in zero.weights)
        return set(parents_first(names, self.equation))

    def posterior(self, targets: Sequence[Combination]) -> Posterior:
        """What it divides by counts among the conditions of the answer."""
        stated = [pair for pair in self._zeros if not pair[0].is_open]
        if len(stated) < len(self._zeros):
            self._run((), stated, is_checked=True)
        found = self._run(targets, self._zeros, is_checked=len(stated) == len(self._zeros))
        if not (divisor := found.field.value(found.divisor)).is_number:
            self.evaluator.divisors.append(divisor)
        return found

    def _run(
        self,
        targets: Sequence[Combination],
        zeros: Sequence[tuple[Observation, Combination]],
        is_checked: bool,
    ) -> Posterior:
        own, size = list(map(self.factual, targets)), self.model.stage_size
        try:
            return condition(self.equation, own, [zero for _, zero in zeros], size, is_checked)
        except Contradiction as error:
            raise _impossible(zeros[error.observation][0], error.gap) from None

    def of_variables(self, variables: Sequence[Variable]) -> Posterior:
        return self.posterior([Combination.just(variable.name) for variable in variables])

    def of_formulas(self, *formulas: Formula) -> Posterior:
        """Remembered, since an answer, its remarks and its working ask for the same."""
        return self.evaluator.remember(
            (self, formulas), lambda: self.posterior(list(map(self.combination, formulas)))
        )


def _impossible(observation: Observation, gap: Value) -> ImpossibleEvidence:
    subject, sure = formula_text(observation.subject.formula()), reduced(observation.value + gap)
    advice = "Correct a value, or leave one out."
    return ImpossibleEvidence(
        f"the evidence contradicts a definition: by the equations and the rest of the evidence, "
        f"{subject} is {value_text(sure)}, and not {value_text(observation.value)}. {advice}"
    )
