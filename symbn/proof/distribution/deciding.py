"""Whether one independence holds in a distribution, and on what grounds.

The graph is asked first. Where it gives no guarantee and there are numbers, inference finds the
marginal of the statement's own variables. With symbols, it must hold for all valid values.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, product

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.derivation.expressions import ranging_in
from symbn.errors import TooLarge
from symbn.graph.markov import touched
from symbn.graph.separation import is_separated, reachable
from symbn.inference.conditional import weigh
from symbn.inference.situation import Situation
from symbn.model.dag import Dag
from symbn.model.events import Event, Is, Ranging, conjuncts, literals, variables_of
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.proof.distribution.drawn import instance
from symbn.proof.distribution.equations import (
    Equation,
    conditions,
    event_equations,
    rows_of,
    statement_equations,
)

MOST_SYMBOLS = 24
"""With more, polynomials are past reading. Values that refute the statement are tried first."""

_FEW_ROWS = 2**12
_MOST_PAIRS = 50


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool
    in_graph: Statement | None = None
    """The d-separation that would guarantee it, if the graph has a say."""
    is_guaranteed: bool = False
    is_symbolic: bool = False
    failure: Equation | None = None
    """There is none where the graph alone decides, or where it took values for the symbols."""
    polynomials: tuple[Value, ...] = ()
    """With symbols: it holds exactly where all of these are 0."""
    checked: Statement | None = None
    """A smaller statement that follows from the one asked, if that is what failed."""


def names_in(statement: Statement) -> tuple[str, ...]:
    return statement.left + statement.right + statement.given


def size_of(situation: Situation, statement: Statement) -> int:
    """The number of its equations."""
    return rows_of(map(situation.model.variable, names_in(statement)))


def _graph_statement(situation: Situation, *sets: Iterable[str]) -> Statement | None:
    """The graph speaks only of disjoint sets, and of evidence that fixes variables."""
    if not isinstance(situation.model, Network) or situation.weightings:
        return None
    if not all(isinstance(event, Is) for event in situation.events):
        return None
    left, right, given = map(tuple, sets)
    given += tuple(variable.name for event in situation.events for variable in variables_of(event))
    names = left + right + given
    return Statement(left, right, given) if len(set(names)) == len(names) else None


def is_bare_above(network: Network, names: Iterable[str]) -> bool:
    """Whether the graph has the last word. A variable with one state can depend on nothing."""
    tables = (network.tables[name] for name in network.dag.with_ancestors(names))
    return all(table.is_bare and table.variable.size > 1 for table in tables)


def _pruned(situation: Situation, variables: Iterable[Variable]) -> Situation:
    model = situation.model
    if not isinstance(model, Network):
        return situation
    return replace(situation, model=Network(model.tables[n] for n in situation.relevant(variables)))


def _by_numbers(
    situation: Situation, failing: Callable[[Situation], Iterator[Equation]]
) -> Verdict:
    model = situation.model
    weights = [w for soft in situation.weightings for w in (*soft.weights, soft.rest)]
    is_symbolic = bool(model.symbols) or any(weight.free_symbols for weight in weights)
    if len(model.symbols) > MOST_SYMBOLS and not weights:
        numeric = instance(model)
        if numeric is not None and next(failing(replace(situation, model=numeric)), None):
            return Verdict(False, is_symbolic=True)
    equations = failing(situation)
    first = next(equations, None)
    if first is None or not is_symbolic:
        return Verdict(first is None, is_symbolic=is_symbolic, failure=first)
    polynomials = conditions(chain([first], equations), Region(model.region.constraints))
    if not polynomials:
        return Verdict(True, is_symbolic=True)
    return Verdict(False, is_symbolic=True, failure=first, polynomials=polynomials)


def essential(dag: Dag, statement: Statement) -> Statement:
    """An equivalent statement, without the variables that the graph makes idle.

    It must be d-connected. A side keeps only those that screen the other side off from the rest
    of it, and what is given keeps only those that tell something of either side.
    """
    left, right, given = statement.left, statement.right, statement.given
    for _ in range(2):
        near = touched(dag, left, right + given)
        left, right = tuple(name for name in right if name in near), left
    for side, other in (left, right), (right, left):
        near = touched(dag, side, given) | touched(dag, side, other + given)
        kept = tuple(name for name in given if name in near)
        idle = set(given) - near
        if all(idle.isdisjoint(reachable(dag, side, kept + more)) for more in ((), other)):
            given = kept
    return Statement(left, right, given)


def by_numbers(situation: Situation, statement: Statement) -> Verdict:
    """Without regard to the graph."""
    pruned = _pruned(situation, map(situation.model.variable, names_in(statement)))
    return _by_numbers(pruned, lambda own: statement_equations(own, statement, only_failing=True))


def _possible_states(situation: Situation, names: Iterable[str]) -> Event:
    """States for these variables that can occur together, the first such one by one."""
    chosen: dict[Variable, str] = {}
    for variable in map(situation.model.variable, names):
        narrowed = situation.observing(literals(chosen))
        ring = narrowed.ring([variable])
        cells = weigh(narrowed, [variable], ring, up_to_scale=True).cells
        place = next((i for i, cell in enumerate(cells) if not ring.is_zero(cell)), 0)
        chosen[variable] = variable.states[place]
    return literals(chosen)


def _refuted_in_part(situation: Situation, statement: Statement) -> Verdict:
    """Too many equations to check them all, but one pair of variables in one case may fail."""
    model = situation.model
    case = _possible_states(situation, statement.given)
    near = set(statement.right)
    if isinstance(model, Network):
        near &= reachable(model.dag, statement.left, statement.given)
    pairs = product(statement.left, [name for name in statement.right if name in near])
    for a, b in islice(pairs, _MOST_PAIRS):
        verdict = by_numbers(situation.observing(case), Statement((a,), (b,)))
        if not verdict.holds:
            failure = verdict.failure and replace(verdict.failure, given=case)
            part = Statement((a,), (b,), statement.given)
            return replace(verdict, failure=failure, polynomials=(), checked=part)
    raise TooLarge(
        f"this independence stands for more than {limits.ANSWER_ROWS:,} equations, which is the "
        "limit, and none of those that were tried fails. Ask about fewer variables."
    )


def _by_graph(situation: Situation, in_graph: Statement | None) -> Verdict | None:
    model = situation.model
    if in_graph is not None and isinstance(model, Network) and is_separated(model.dag, in_graph):
        return Verdict(True, in_graph, is_guaranteed=True)
    return None


def decide(situation: Situation, statement: Statement) -> Verdict:
    """Of sets of variables, in the context of the situation's evidence."""
    model, checked = situation.model, statement
    in_graph = _graph_statement(situation, statement.left, statement.right, statement.given)
    if guaranteed := _by_graph(situation, in_graph):
        return guaranteed
    if in_graph is not None and isinstance(model, Network):
        if is_bare_above(model, names_in(in_graph)):
            return Verdict(False, in_graph, is_symbolic=True)
        if not situation.events and size_of(situation, statement) > _FEW_ROWS:
            checked = essential(model.dag, statement)
    if size_of(situation, checked) > limits.ANSWER_ROWS:
        return replace(_refuted_in_part(situation, checked), in_graph=in_graph)
    verdict = replace(by_numbers(situation, checked), in_graph=in_graph)
    return verdict if checked == statement else replace(verdict, checked=checked)


def decide_events(situation: Situation, left: Event, right: Event, given: Event) -> Verdict:
    """`given` is the part of the evidence in which variables range."""
    in_graph = None
    if all(isinstance(part, Ranging) for part in conjuncts(given)):
        sets = variables_of(left), variables_of(right), ranging_in(given)
        in_graph = _graph_statement(situation, *([v.name for v in own] for own in sets))
    if guaranteed := _by_graph(situation, in_graph):
        return guaranteed
    verdict = _by_numbers(
        _pruned(situation, variables_of(left, right, given)),
        lambda own: (e for e in event_equations(own, left, right, given) if not e.holds),
    )
    return replace(verdict, in_graph=in_graph)
