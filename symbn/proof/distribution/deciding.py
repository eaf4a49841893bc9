"""Whether one independence holds in a distribution, and on what grounds.

The graph is asked first. Where it gives no guarantee and there are numbers, inference finds the
marginal of the statement's own variables. With symbols, it must hold for all valid values.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, product
from random import Random

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.errors import QuestionError, TooLarge
from symbn.graph.markov import touched
from symbn.graph.separation import AnyGraph, is_separated, own_graph, reachable
from symbn.inference.conditional import weigh
from symbn.inference.conditioned import ConditionedModel
from symbn.model.base import Model
from symbn.model.events import Event, Is, Ranging, conjuncts, literals, ranging_in, variables_of
from symbn.model.statement import Statement
from symbn.model.variable import Variable, worlds_of
from symbn.proof.distribution.drawn import instance
from symbn.proof.distribution.equations import (
    Equation,
    conditions,
    event_equations,
    statement_equations,
)
from symbn.proof.distribution.weights import is_positive, vanishing_total, without_idle_factors
from symbn.proof.triples import names_in

MOST_SYMBOLS = 24
"""With more, polynomials are past reading. Values that refute the statement are tried first."""

_FEW_ROWS = 2**12
_MOST_PAIRS = 50
_MOST_ELIMINATIONS = 100
"""In the search for one equation that fails, unless a single case takes more."""


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool
    in_graph: Statement | None = None
    """The separation that would guarantee it, if the graph has a say."""
    is_guaranteed: bool = False
    is_symbolic: bool = False
    failure: Equation | None = None
    """There is none where the graph alone decides, or where it took values for the symbols."""
    polynomials: tuple[Value, ...] = ()
    """With symbols: it holds exactly where all of these are 0."""
    nonzero: tuple[Value, ...] = ()
    """The factors of a Markov network's Z. Nothing is said of values that make one of them 0."""
    checked: Statement | None = None
    """A smaller statement that follows from the one asked, if that is what failed."""


def _size(conditioned: ConditionedModel, statement: Statement) -> int:
    """The number of its equations."""
    return worlds_of(map(conditioned.model.variable, names_in(statement)))


def _graph_statement(conditioned: ConditionedModel, *sets: Iterable[str]) -> Statement | None:
    """What to ask the graph, if the sets are disjoint and the evidence only fixes variables."""
    if own_graph(conditioned.model) is None or conditioned.weightings:
        return None
    if not all(isinstance(event, Is) for event in conditioned.events):
        return None
    left, right, given = map(tuple, sets)
    given += tuple(
        variable.name for event in conditioned.events for variable in variables_of(event)
    )
    names = left + right + given
    return Statement(left, right, given) if len(set(names)) == len(names) else None


def is_bare_above(model: Model, names: Iterable[str]) -> bool:
    """Whether the graph has the last word. A variable with one state can depend on nothing."""
    model.check_no_decisions("a test of independence")
    if model.graph is None or model.is_continuous:
        return model.is_bare and model.undirected is not None
    tables = (model.tables[name] for name in model.graph.with_ancestors(names))
    return all(table.is_bare and table.variable.size > 1 for table in tables)


def _pruned(conditioned: ConditionedModel, variables: Iterable[Variable]) -> ConditionedModel:
    model = conditioned.model
    if not model.tables:
        return conditioned
    tables = (model.tables[name] for name in conditioned.relevant(variables))
    return replace(conditioned, model=model.with_tables(tables))


def _by_numbers(
    conditioned: ConditionedModel,
    failing: Callable[[ConditionedModel], Iterator[Equation]],
    is_brief: bool = False,
) -> Verdict:
    model = conditioned.model
    weights = [w for soft in conditioned.weightings for w in (*soft.weights, soft.rest)]
    is_symbolic = bool(model.symbols) or any(weight.free_symbols for weight in weights)
    if len(model.symbols) > MOST_SYMBOLS and not weights:
        numeric = instance(model)
        if numeric is not None and next(failing(replace(conditioned, model=numeric)), None):
            return Verdict(False, is_symbolic=True)
    equations = failing(conditioned)
    first = next(equations, None)
    nonzero = () if is_brief else vanishing_total(model, conditioned.options)
    if first is None or not is_symbolic:
        return Verdict(first is None, is_symbolic=is_symbolic, failure=first, nonzero=nonzero)
    region, equations = Region(model.region.constraints), chain([first], equations)
    if is_brief:
        return Verdict(not any(conditions([e], region) for e in equations), is_symbolic=True)
    polynomials = conditions(equations, region, nonzero)
    if not polynomials:
        return Verdict(True, is_symbolic=True, nonzero=nonzero)
    return Verdict(False, is_symbolic=True, failure=first, polynomials=polynomials, nonzero=nonzero)


def essential(graph: AnyGraph, statement: Statement) -> Statement:
    """An equivalent statement, without the variables that the graph makes idle.

    It must be no separation. A side keeps only those that screen the other side off from the rest
    of it, and what is given keeps only those that tell something of either side.
    """
    left, right, given = statement.left, statement.right, statement.given
    for _ in range(2):
        near = touched(graph, left, right + given)
        left, right = tuple(name for name in right if name in near), left
    near = touched(graph, left + right, given)
    given = tuple(name for name in given if name in near)
    for side, other in (left, right), (right, left):
        near = touched(graph, side, given) | touched(graph, side, other + given)
        kept = tuple(name for name in given if name in near)
        idle = set(given) - near
        if all(idle.isdisjoint(reachable(graph, side, kept + more)) for more in ((), other)):
            given = kept
    return Statement(left, right, given)


def by_numbers(
    conditioned: ConditionedModel, statement: Statement, is_brief: bool = False
) -> Verdict:
    """The verdict of the numbers alone, without regard to the graph."""
    pruned = _pruned(conditioned, map(conditioned.model.variable, names_in(statement)))
    if asked := _graph_statement(conditioned, statement.left, statement.right, statement.given):
        pruned = replace(pruned, model=without_idle_factors(pruned.model, asked))
    return _by_numbers(
        pruned, lambda own: statement_equations(own, statement, only_failing=True), is_brief
    )


def _possible_states(conditioned: ConditionedModel, names: Iterable[str], seed: int) -> Event:
    """States for these variables that can occur together. With the seed 0, the first such."""
    chosen: dict[Variable, str] = {}
    is_any_possible, rng = (
        is_positive(conditioned.model) and not conditioned.mentioned(),
        Random(seed),
    )
    for variable in map(conditioned.model.variable, names):
        states = list(variable.states)
        if not is_any_possible:
            narrowed = conditioned.observing(literals(chosen))
            ring = narrowed.ring([variable])
            cells = weigh(narrowed, [variable], ring, up_to_scale=True).cells
            states = [
                s for s, cell in zip(states, cells, strict=True) if not ring.is_zero(cell)
            ] or states
        chosen[variable] = rng.choice(states) if seed else states[0]
    return literals(chosen)


def _refuted_in_part(conditioned: ConditionedModel, statement: Statement) -> Verdict:
    """Too many equations to check them all, but one pair of variables in one case may fail."""
    near = set(statement.right)
    if graph := own_graph(conditioned.model):
        near &= reachable(graph, statement.left, statement.given)
    every = product(statement.left, [name for name in statement.right if name in near])
    pairs = list(islice(every, _MOST_PAIRS))
    for seed in range(max(1, _MOST_ELIMINATIONS // (len(pairs) + len(statement.given) + 1))):
        case = _possible_states(conditioned, statement.given, seed)
        for a, b in pairs:
            verdict = by_numbers(conditioned.observing(case), Statement((a,), (b,)))
            if not verdict.holds:
                failure = verdict.failure and replace(verdict.failure, given=case)
                part = Statement((a,), (b,), statement.given)
                return replace(verdict, failure=failure, polynomials=(), checked=part)
    raise TooLarge(
        f"this independence stands for more than {limits.ANSWER_ROWS:,} equations, which is the "
        "limit, and none of those that were tried fails. Ask about fewer variables."
    )


def is_guaranteed(model: Model, statement: Statement) -> bool:
    """Whether the model has a graph that separates the two sides."""
    graph = own_graph(model)
    return graph is not None and is_separated(graph, statement)


def _check_free_to_depend(model: Model, statement: Statement) -> None:
    """A bare undirected graph has no numbers to fall back on where a variable has one state."""
    if not model.constants or model.undirected is None:
        return
    reached = model.undirected.reachable(statement.left, statement.given + model.constants)
    if reached.isdisjoint(statement.right):
        raise QuestionError(
            f"{statement} is no separation, but each open path has a variable with one state, such "
            f"as {model.constants[0]}, and nothing depends on that. Give it two states."
        )


def decide(conditioned: ConditionedModel, statement: Statement, is_brief: bool = False) -> Verdict:
    """The verdict on sets of variables, in the context of the evidence.

    One that `is_brief` does not go on to find the values of the symbols for which it would hold.
    """
    model, checked = conditioned.model, statement
    if model.is_continuous:
        return Verdict(is_guaranteed(model, statement) or model.holds(statement))
    in_graph = _graph_statement(conditioned, statement.left, statement.right, statement.given)
    if in_graph is not None and (graph := own_graph(model)):
        if is_separated(graph, in_graph):
            return Verdict(True, in_graph, is_guaranteed=True)
        if is_bare_above(model, names_in(in_graph)):
            _check_free_to_depend(model, in_graph)
            return Verdict(False, in_graph, is_symbolic=True)
        if not conditioned.events and _size(conditioned, statement) > _FEW_ROWS:
            checked = essential(graph, statement)
    if _size(conditioned, checked) > limits.ANSWER_ROWS:
        return replace(_refuted_in_part(conditioned, checked), in_graph=in_graph)
    verdict = replace(by_numbers(conditioned, checked, is_brief), in_graph=in_graph)
    return verdict if checked == statement else replace(verdict, checked=checked)


def decide_events(
    conditioned: ConditionedModel, left: Event, right: Event, given: Event
) -> Verdict:
    """The verdict on two events. `given` is the part of the evidence in which variables range."""
    in_graph = None
    if all(isinstance(part, Ranging) for part in conjuncts(given)):
        sets = variables_of(left), variables_of(right), ranging_in(given)
        in_graph = _graph_statement(conditioned, *([v.name for v in own] for own in sets))
    if in_graph is not None and is_guaranteed(conditioned.model, in_graph):
        return Verdict(True, in_graph, is_guaranteed=True)
    verdict = _by_numbers(
        _pruned(conditioned, variables_of(left, right, given)),
        lambda own: (e for e in event_equations(own, left, right, given) if not e.holds),
    )
    return replace(verdict, in_graph=in_graph)
