"""A typed function for each question about causes."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from symbn.algebra.numbers import Value
from symbn.asking.arguments import (
    GivenLike,
    VariablesLike,
    given_of,
    one_variable,
    variables_named,
)
from symbn.asking.asking import checked_model, guarded
from symbn.asking.topics import read_question, reader_for
from symbn.errors import QuestionError
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Event, Is
from symbn.model.network import Network
from symbn.model.variable import State
from symbn.render.notation import question_text
from symbn.render.working import Working
from symbn.topics.causal.effects import causes_of
from symbn.topics.causal.questions import criteria, measures
from symbn.topics.causal.questions.bounds import Bounds
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.independence.calling import find, name_set
from symbn.topics.probability.functions import answer_to
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

Treatment = str | tuple[str, State, State]
"""Text such as `X` or `X=drug`, or a variable with its treated and its control state."""


def _ends(
    model: Model, treatments: VariablesLike, outcomes: VariablesLike
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    x, y = name_set(model, treatments), name_set(model, outcomes)
    if not (x and y):
        raise QuestionError("an effect needs a treatment and an outcome.")
    return x, y


def backdoor_sets(
    model: Model, treatments: VariablesLike, outcomes: VariablesLike
) -> list[frozenset[str]]:
    """Every minimal one, the smaller first."""
    return list(
        map(frozenset, find(model, criteria.BackDoors(*_ends(model, treatments, outcomes))))
    )


def frontdoor_sets(
    model: Model, treatments: VariablesLike, outcomes: VariablesLike
) -> list[frozenset[str]]:
    """Every minimal one, the smaller first."""
    return list(
        map(frozenset, find(model, criteria.FrontDoors(*_ends(model, treatments, outcomes))))
    )


def is_backdoor(
    model: Model, treatments: VariablesLike, outcomes: VariablesLike, given: VariablesLike = ()
) -> bool:
    x, y = _ends(model, treatments, outcomes)
    return find(model, criteria.IsBackDoor(x, y, name_set(model, given)))


def is_frontdoor(
    model: Model, treatments: VariablesLike, outcomes: VariablesLike, through: VariablesLike
) -> bool:
    x, y = _ends(model, treatments, outcomes)
    return find(model, criteria.IsFrontDoor(x, y, name_set(model, through)))


def instruments(
    model: Model, treatments: VariablesLike, outcomes: VariablesLike
) -> dict[str, frozenset[str]]:
    """Each with a smallest set that must be given."""
    found = find(model, criteria.Instruments(*_ends(model, treatments, outcomes)))
    return {name: frozenset(given) for name, given in found}


def is_instrument(
    model: Model,
    instrument: VariablesLike,
    treatments: VariablesLike,
    outcomes: VariablesLike,
    given: VariablesLike = (),
) -> bool:
    (names, _), (x, y) = _ends(model, instrument, outcomes), _ends(model, treatments, outcomes)
    return find(model, criteria.IsInstrument(x, y, name_set(model, given), names))


def _expression(model: Model, text: str) -> ex.Expression:
    checked_model(model)
    with guarded(place := whole(text)):
        found = read_question(model, place)
        if not isinstance(found, ex.Expression):
            raise QuestionError("expected a quantity, such as P(Y | do(X)).")
    return found


@dataclass(frozen=True)
class Identified:
    """What `identify` gives back. It is true in an `if` just when the effect is identifiable."""

    formula: str | None
    """In the observed variables, as `symbn.ask` reads it."""
    _question: Identify = field(repr=False)
    _evaluator: Evaluator = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.formula is not None

    @cached_property
    def hedge(self) -> tuple[frozenset[str], frozenset[str]] | None:
        """Its larger set and its smaller."""
        found = self._question.identification(self._evaluator).hedge
        return found and (found.outer, found.inner)

    @cached_property
    def witnesses(self) -> tuple[Network, Network] | None:
        """Two models that agree on the observed joint and differ on the effect."""
        with guarded(None):
            return None if self else self._question.witnesses(self._evaluator).models

    @cached_property
    def steps(self) -> Working:
        """The derivation, or the hedge and the two models. It is checked on first use."""
        return answer_to(self._evaluator.model, self._question).steps


def identify(model: Model, effect: str) -> Identified:
    """For an effect such as `P(Y | do(X), W)`."""
    asked = _expression(model, effect)
    with guarded(whole(effect)):
        if type(asked) is not ex.Probability:
            raise QuestionError("expected one probability, such as P(Y | do(X)).")
        question, evaluator = Identify(asked), Evaluator(model, Options())
        formula = question.formula(evaluator)
    return Identified(question_text(formula) if formula else None, question, evaluator)


def bounds(model: Model, quantity: str) -> tuple[Value, Value]:
    """The sharp lower and upper bound of a quantity such as `PN(X; Y)`."""
    lower, upper = cast(list[Value], answer_to(model, Bounds(_expression(model, quantity))).value)
    return lower, upper


def counterfactual(model: Model, event: str, given: str = "") -> Value:
    """The probability of an event such as `~Y[X=false]`, given one such as `X, Y`."""
    text = f"P({event} | {given})" if given else f"P({event})"
    return answer_to(model, _expression(model, text)).value


def _measure(
    kind: type[measures.Measure],
    model: Model,
    treatment: Treatment,
    outcome: str,
    given: GivenLike,
    mediators: VariablesLike | None = None,
) -> Value:
    reader = reader_for(checked_model(model))
    causes_of(model, kind.word)

    def items(text: str) -> tuple[Node, ...]:
        line = reader.parse(whole(text))
        if line.signs or not line.children[0].children:
            raise QuestionError("expected a variable or an event, such as X or X=1.", line.place)
        return line.children[0].children

    with guarded(None):
        if isinstance(treatment, tuple):
            variable = one_variable(model, treatment[0])
            events: list[Event] = [Is(variable, variable.state(own)) for own in treatment[1:]]
        else:
            events = list(map(reader.sentences.event, items(treatment)))
        treated, control = measures.contrast_of(events)
        formula, evidence = measures.outcome_of(reader, items(outcome)), given_of(model, given)
        if not issubclass(kind, measures.Mediated):
            return answer_to(model, kind(treated, control, formula, evidence)).value
        between = (
            measures.mediators_between(model, treated.variable, formula)
            if mediators is None
            else variables_named(model, mediators)
        )
        return answer_to(model, kind(treated, control, formula, evidence, between)).value


def average_effect(
    model: Model, treatment: Treatment, outcome: str, given: GivenLike = None
) -> Value:
    """E(Y[X=1] - Y[X=0] | given)."""
    return _measure(measures.AverageEffect, model, treatment, outcome, given)


def effect_on_treated(
    model: Model, treatment: Treatment, outcome: str, given: GivenLike = None
) -> Value:
    """E(Y[X=1] - Y[X=0] | X=1, given)."""
    return _measure(measures.EffectOnTreated, model, treatment, outcome, given)


def necessity(model: Model, treatment: Treatment, outcome: str, given: GivenLike = None) -> Value:
    """P(not Y[X=0] | X=1, Y, given)."""
    return _measure(measures.Necessity, model, treatment, outcome, given)


def sufficiency(model: Model, treatment: Treatment, outcome: str, given: GivenLike = None) -> Value:
    """P(Y[X=1] | X=0, not Y, given)."""
    return _measure(measures.Sufficiency, model, treatment, outcome, given)


def necessity_and_sufficiency(
    model: Model, treatment: Treatment, outcome: str, given: GivenLike = None
) -> Value:
    """P(Y[X=1], not Y[X=0] | given)."""
    return _measure(measures.NecessityAndSufficiency, model, treatment, outcome, given)


def direct_effect(
    model: Model, treatment: Treatment, outcome: str, mediators: VariablesLike | None = None
) -> Value:
    """The natural one: E(Y[X=1, M=M[X=0]] - Y[X=0]). By default, past all other parents of Y."""
    return _measure(measures.DirectEffect, model, treatment, outcome, None, mediators)


def indirect_effect(
    model: Model, treatment: Treatment, outcome: str, mediators: VariablesLike | None = None
) -> Value:
    """The natural one: E(Y[X=0, M=M[X=1]] - Y[X=0]). By default, through all other parents of Y."""
    return _measure(measures.IndirectEffect, model, treatment, outcome, None, mediators)
