"""Counterfactual probabilities and expectations in terms of plainer ones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from symbn.algebra.numbers import ONE, Value
from symbn.asking.attempts import rewritten
from symbn.graph.projection import Projection
from symbn.model.base import Model
from symbn.model.causes import Causes
from symbn.model.dag import Dag
from symbn.model.events import Event, Is, Ranging, conjuncts, fixed_states, joined, variables_of
from symbn.model.evidence import Do, observed
from symbn.model.formulas import Formula, Number, Operation, variables_in
from symbn.model.names import Counterfactual, Settings
from symbn.model.twin import Copy, Twin
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Expectation
from symbn.working import expressions as ex
from symbn.working.building import chance, plus, summed, times

_Asked = TypeVar("_Asked", bound=ex.Probability | Expectation)


def counterfactuals_in(node: ex.Question) -> list[Variable]:
    return [own for own in ex.mentioned(node) if own.is_counterfactual]


def imagined(variable: Variable, settings: Settings) -> Variable:
    """The variable, had these settings been made."""
    if not settings:
        return variable
    return Variable(Counterfactual(variable.name, settings), variable.states)


def actual(model: Model, variable: Variable) -> Variable:
    name = variable.name
    return model.variable(name.base) if isinstance(name, Counterfactual) else variable


def settings_of(variable: Variable) -> Settings:
    return variable.name.settings if isinstance(variable.name, Counterfactual) else ()


def graph_of(model: Model) -> Projection:
    """Where a model has all its tables, it does not matter what is hidden."""
    assert model.causes is not None
    return Projection.of(Causes(model.causes.arrows) if model.graph else model.causes)


def twin_of(
    model: Model, graph: Projection, variables: Iterable[Variable], settings: Settings = ()
) -> Twin:
    dag = model.graph or Dag({name: graph.in_order(own) for name, own in graph.parents.items()})
    return Twin(dag, model.variable, variables, settings)


def by_consistency(model: Model, node: ex.Probability) -> ex.Probability:
    """Without each setting that makes no difference: it acts on nothing, or is what was seen."""
    graph = graph_of(model)
    seen = {v.name: s for v, s in fixed_states(observed(node.given)).items()}

    def plainer(variable: object) -> Variable | None:
        if not (isinstance(variable, Variable) and variable.is_counterfactual):
            return None
        base = actual(model, variable)
        settings = dict(settings_of(variable))
        bearing = graph.ancestors([base.name], graph.nodes.difference(settings))
        acting = {base.name} if base.name in settings else graph.parents_of(bearing)
        kept: dict[str, str] = {}
        for name in graph.in_order(acting):
            if seen.get(name) != settings[name] or graph.ancestors([name], graph.nodes) & {*kept}:
                kept[name] = settings[name]
        return imagined(base, tuple(pair for pair in settings.items() if pair[0] in kept))

    return rewritten(node, plainer)


def as_intervention(model: Model, node: _Asked) -> _Asked | None:
    """P(y | do(x), w), if all that the node names lies in the one world where x is set."""
    graph, variables = graph_of(model), ex.mentioned(node)
    settings = tuple({pair: None for own in variables for pair in settings_of(own)})
    if len(dict(settings)) < len(settings) or any(
        isinstance(s, Counterfactual) for _, s in settings
    ):
        return None
    alike = {own: imagined(actual(model, own), settings) for own in variables}
    copies = twin_of(model, graph, [*alike, *alike.values()]).asked
    if any(copies[own] is not copies[other] for own, other in alike.items()):
        return None
    plain = rewritten(node, lambda own: actual(model, own) if isinstance(own, Variable) else None)
    done = Do(joined("and", (Is(model.variable(name), state) for name, state in settings)))
    return replace(plain, given=(done, *plain.given))


def _joint(model: Model, events: list[Event]) -> ex.Expression | None:
    """By the factors of the twin network, if no district stands in it in two ways."""
    if not any(own.is_counterfactual for own in variables_of(*events)):
        return chance(events)
    graph, states = graph_of(model), fixed_states(events)
    twin = twin_of(model, graph, states)
    at = {twin.asked[variable]: state for variable, state in states.items()}
    if len(at) < len(events) or any(own.state is not None for own in at):
        return None
    if any(copies[1:] for copies in twin.responses.values()):
        return None

    def event(copy: Copy) -> Event:
        state = copy.state or at.get(copy)
        return Ranging(copy.original) if state is None else Is(copy.original, state)

    copies = {own.name: copy for own, (copy,) in twin.responses.items()}
    factors: list[ex.Expression] = []
    for district in reversed(graph.districts(frozenset(copies))):
        members = [copies[name] for name in graph.in_order(district)]
        inputs = list({own: None for copy in members for own in copy.inputs if own not in members})
        if len({own.original for own in (*members, *inputs)}) < len(members) + len(inputs):
            return None
        own, given = joined("and", map(event, members)), list(map(event, inputs))
        if model.tables:
            factors.append(ex.Listed(own, tuple(given)))
        else:
            factors.append(ex.Probability(own, (Do(joined("and", given)),) if given else ()))
    return summed((c.original for c in copies.values() if c not in at), times(factors))


def by_factors(model: Model, node: ex.Probability) -> ex.Expression | None:
    """Such as the mediation formula. None where a variable would have to respond twice."""
    events, seen = conjuncts(node.event), observed(node.given)
    if not all(isinstance(own, Is) for own in (*events, *seen)):
        return None
    top = _joint(model, list(dict.fromkeys([*events, *seen])))
    bottom = _joint(model, seen) if seen else None
    return ex.Divide(top, bottom) if top and bottom else None if seen else top


def _terms(formula: Formula, factor: Value = ONE) -> Iterator[tuple[Value, Formula]]:
    match formula:
        case Operation("+", operands):
            for operand in operands:
                yield from _terms(operand, factor)
        case Operation("-", (operand,)):
            yield from _terms(operand, -factor)
        case Operation("*", (Number(value), operand) | (operand, Number(value))):
            yield from _terms(operand, factor * value)
        case Operation("/", (operand, Number(value))) if value.is_number and value != 0:
            yield from _terms(operand, factor / value)
        case _:
            yield factor, formula


def by_linearity(node: Expectation) -> ex.Expression | None:
    """So that E(Y[X=1] - Y[X=0]) needs neither world to meet the other."""
    terms = list(_terms(node.formula))
    if terms == [(ONE, node.formula)]:
        return None

    def term(factor: Value, formula: Formula) -> ex.Expression:
        if factor.is_number and factor < 0:
            return ex.Negative(term(-factor, formula))
        if isinstance(formula, Number):
            return ex.Constant(factor * formula.value)
        own = replace(node, formula=formula)
        return own if factor == ONE else times([ex.Constant(factor), own])

    return plus(term(*own) for own in terms)


def by_values(node: Expectation) -> ex.Expression:
    return ex.Sum(variables_in(node.formula), node.term())
