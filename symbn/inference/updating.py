"""Applying what stands after the bar: interventions first, then the rest from left to right."""

from collections.abc import Iterable
from dataclasses import replace

import sympy

from symbn.algebra.feasibility import conflict
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.rings import Integers
from symbn.algebra.simplify import complement, is_zero, reduced, sign_of_number
from symbn.errors import ImpossibleEvidence, QuestionError
from symbn.inference.conditional import Conditional, weigh
from symbn.inference.conditioned import ConditionedModel, Options, Weighting
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.events import Compound, Event, Is, Not, conjuncts, event_text, variables_of
from symbn.model.evidence import Do, Given, Soft, events_in, observed
from symbn.model.network import Network
from symbn.model.rows import never_valid, number_label
from symbn.model.table import Table
from symbn.model.variable import Variable


def _chosen(given: Given, model: Model) -> dict[Variable, str]:
    chosen: dict[Variable, str] = {}
    for event in observed(given):
        if not isinstance(event, Is) or event.variable.name not in model.choices:
            continue
        if chosen.setdefault(event.variable, event.state) != event.state:
            raise QuestionError(f"{event.variable} is given two choices. Keep one.")
    return chosen


def interventions(given: Given, model: Model | None = None) -> dict[Variable, str]:
    """With a model, also those of its decisions that are given: a choice is set, not observed."""
    settings = _chosen(given, model) if model and model.decisions else {}
    for event in (e for item in given if isinstance(item, Do) for e in conjuncts(item.settings)):
        if not isinstance(event, Is):
            raise QuestionError(
                f"do sets each variable to one state, as in do(X=1); {event_text(event)} does not."
            )
        if settings.setdefault(event.variable, event.state) != event.state:
            raise QuestionError(f"do sets {event.variable} to two states. Keep one.")
    return settings


def is_satisfiable(event: Event) -> bool:
    """Whether the event holds in any world at all, whatever the model."""
    uniform = map(Table.uniform, variables_of(event))
    weights = weigh(ConditionedModel(Network(uniform), Options()).observing(event), (), Integers())
    return bool(weights.cells.item() * weights.apart != 0)


def check_cases(soft: Soft) -> None:
    for number, event in enumerate(soft.events[1:], 1):
        earlier = soft.events[:number]
        if is_satisfiable(Compound("and", (event, Compound("or", earlier)))):
            other = next(e for e in earlier if is_satisfiable(Compound("and", (event, e))))
            raise QuestionError(
                f"the events of {soft.kind} must be exclusive, but {event_text(other)} and "
                f"{event_text(event)} can both hold. For two reports, write {soft.kind} twice."
            )
    for weight in soft.weights:
        if weight.is_number and sign_of_number(weight) == -1:
            raise QuestionError(
                f"{soft.kind} cannot take the negative number {number_label(weight)}."
            )
    if soft.kind == "likelihood" and is_satisfiable(rest_of(soft)):
        raise QuestionError(
            "likelihood must cover every case, and these events do not. Add the missing ones, "
            "or use factor, which gives them the weight 1."
        )


def soft_constraints(soft: Soft) -> list[Value]:
    """What must be at least 0 for the evidence to be valid."""
    rest = [ONE - sympy.Add(*soft.weights)] if soft.kind == "jeffrey" else []
    return [*soft.weights, *rest]


def _check_symbols(model: Model, given: Given) -> None:
    soft = [value for item in given if isinstance(item, Soft) for value in soft_constraints(item)]
    if symbols := set().union(*(value.free_symbols for value in soft)):
        shared = symbols.intersection(model.symbols)
        own = model.region.around(shared).constraints if shared else []
        if found := conflict([*soft, *own]):
            raise QuestionError(
                "no value of the symbols makes this soft evidence valid: "
                f"{never_valid(found)}. Correct a weight."
            )


def rest_of(soft: Soft) -> Event:
    return Not(Compound("or", soft.events))


def _jeffrey(conditioned: ConditionedModel, soft: Soft, nonzero: list[Value]) -> Weighting:
    """Each event is weighted by its new probability over its present one."""
    left = complement(soft.weights)
    total = number_label(reduced(sympy.Add(*soft.weights)))
    if left.is_number and sign_of_number(left) == -1:
        raise QuestionError(f"the probabilities of jeffrey sum to {total}, which is more than 1.")
    if left != 0 and not is_satisfiable(rest_of(soft)):
        raise QuestionError(
            f"the events of jeffrey cover every case, so their probabilities must sum to 1, "
            f"not to {total}."
        )
    weights = []
    for event, new in zip((*soft.events, rest_of(soft)), (*soft.weights, left), strict=True):
        if is_zero(new):
            weights.append(ZERO)
            continue
        conditional = Conditional(conditioned, event)
        old = conditional({})
        if old == 0:
            raise ImpossibleEvidence(
                f"the evidence is impossible: {event_text(event)} has probability 0, so jeffrey "
                f"cannot raise it to {number_label(new)}."
            )
        nonzero += [*conditional.nonzero(), old]
        weights.append(new / old)
    return Weighting(soft.events, tuple(weights[:-1]), weights[-1])


def is_beyond_tables(model: Model, about: Iterable[Variable], given: Given) -> bool:
    """Whether it is a counterfactual, or needs a distribution that the model does not list."""
    if model.is_continuous:
        return True
    if isinstance(model, CausalGraph) and (
        model.worlds is None or any(isinstance(item, Do) for item in given)
    ):
        return True
    named = *about, *variables_of(*events_in(given))
    return any(own.is_counterfactual and own.name not in model.tables for own in named)


def check_one_world(given: Given, asker: str, instead: str) -> None:
    """For a question about all variables, of which each world has its own."""
    if other := next((v for v in variables_of(*events_in(given)) if v.is_counterfactual), None):
        raise QuestionError(
            f"beside {other}, it is unclear of which world {asker} should speak. Name the "
            f"variables, as in {instead}."
        )


def check_one_kind(about: Iterable[Variable], given: Given) -> None:
    named = *about, *variables_of(*events_in(given))
    other = next((own for own in named if own.is_counterfactual), None)
    if other and any(isinstance(item, Do) for item in given):
        raise QuestionError(
            f"beside {other}, it is unclear in which worlds do acts. Put its settings in the "
            "square brackets of each variable that they are for."
        )


def condition_on(
    model: Model, given: Given, about: Iterable[Variable], options: Options
) -> tuple[ConditionedModel, list[Value]]:
    """The conditioned model for a question `about` some variables, and what must not be 0."""
    model.check_has_states("this")
    check_one_kind(about := tuple(about), given)
    static = model.finite_part((*about, *variables_of(*events_in(given))))
    settings = interventions(given, model)
    set_events = tuple(Is(variable, state) for variable, state in settings.items())
    conditioned = ConditionedModel(static.intervened(settings), options, set_events)
    _check_symbols(model, given)
    nonzero: list[Value] = []
    seen: list[Event] = []
    for item in given:
        if isinstance(item, Soft):
            check_cases(item)
            conditioned = conditioned.observing(Compound("and", tuple(seen)))
            seen.clear()
            if item.kind == "jeffrey":
                weighting = _jeffrey(conditioned, item, nonzero)
            else:
                weighting = Weighting(item.events, item.weights, ONE)
            conditioned = replace(conditioned, weightings=(*conditioned.weightings, weighting))
        elif not isinstance(item, Do):
            seen.append(item)
    return conditioned.observing(Compound("and", tuple(seen))), nonzero
