"""Normal forms, in which the tests of rules compare the two sides of a step."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, cast

from symbn.algebra.numbers import ONE, ZERO
from symbn.model.events import Event, Is, Ranging, conjuncts, variables_of
from symbn.model.evidence import Do, Given, Soft, events_in, observed
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.reference import Reference


class EventSets(NamedTuple):
    """A probability in which the order of events no longer shows."""

    events: frozenset[Event]
    known: frozenset[Event]
    """What is observed after the last soft evidence, if there is any."""
    context: Hashable
    """The interventions, and all up to the last soft evidence. No rule moves these."""

    @staticmethod
    def of(node: ex.Probability | ex.Entry) -> "EventSets":
        given: Given = node.given
        cut = max((n + 1 for n, item in enumerate(given) if isinstance(item, Soft)), default=0)
        done = frozenset(
            p for item in given if isinstance(item, Do) for p in conjuncts(item.settings)
        )
        earlier = tuple(item for item in given[:cut] if not isinstance(item, Do))
        return EventSets(
            frozenset(conjuncts(node.event)), frozenset(observed(given[cut:])), (done, earlier)
        )


def terms_of(node: ex.Expression) -> tuple[ex.Expression, ...]:
    if isinstance(node, ex.Add):
        return node.terms
    return () if node == ex.Constant(ZERO) else (node,)


def powers_of(node: ex.Expression) -> "Counter[Hashable]":
    """Each factor with its power, negative below the line. A probability is its `EventSets`.

    The weight of an event is its probability, times the total weight.
    """
    found = Counter[Hashable]()
    match node:
        case ex.Multiply(factors):
            for factor in factors:
                found.update(powers_of(factor))
        case ex.Divide(top, bottom):
            found.update(powers_of(top))
            found.subtract(powers_of(bottom))
        case ex.Probability() | ex.Entry():
            found[EventSets.of(node)] = 1
        case ex.Total(event):
            found.update([EventSets.of(ex.Probability(event)), ex.Total])
        case _ if node != ex.Constant(ONE):
            found[node] = 1
    return found


def in_joints(node: ex.Expression) -> dict[Hashable, int]:
    """The factors once each P(a | b) is P(a, b) / P(b), and all has cancelled that can."""
    found = Counter[Hashable]()
    for factor, power in powers_of(node).items():
        if not isinstance(factor, EventSets):
            found[factor] += power
            continue
        for events, sign in (factor.events | factor.known, 1), (factor.known, -1):
            if events:
                found[EventSets(events, frozenset(), factor.context)] += sign * power
    return {factor: power for factor, power in found.items() if power}


def changes(
    before: ex.Expression, after: ex.Expression
) -> list[tuple[ex.Expression, ex.Expression]]:
    """The products and operands that differ, where the sums and quotients around them are alike."""
    if before == after:
        return []
    is_alike = type(before) is type(after) and isinstance(before, ex.Add | ex.Divide | ex.Negative)
    old, new = (cast(tuple[ex.Expression, ...], ex.parts(side)) for side in (before, after))
    if not is_alike or len(old) != len(new):
        return [(before, after)]
    return [pair for one, other in zip(old, new, strict=True) for pair in changes(one, other)]


def are_exclusive(cases: Iterable[Iterable[Event]]) -> bool:
    """Whether any two of these conjunctions give some variable two states."""
    settings = [{(e.variable, e.state) for e in case if isinstance(e, Is)} for case in cases]
    return all(
        len(dict(one | other)) < len(one | other) for one, other in combinations(settings, 2)
    )


@dataclass(frozen=True)
class Flat:
    """max Σ of one product: all sums and maxima moved outward, and all names unfolded."""

    maximised: frozenset[Variable]
    summed: frozenset[Variable]
    factors: "Counter[ex.Expression]"
    ranging: frozenset[Variable]
    """Free or bound."""

    @property
    def bound(self) -> frozenset[Variable]:
        return self.maximised | self.summed


def flattened(node: ex.Expression, reference: Reference) -> Flat | None:
    """None where an operator cannot move outward: past another use of its variable, or a sum."""
    match node:
        case ex.Named():
            return flattened(reference.unfolded(node), reference)
        case ex.Sum(variables, body) | ex.Maximum(variables, body):
            inner = flattened(body, reference)
            if inner is None or not inner.bound.isdisjoint(variables):
                return None
            inner = replace(inner, ranging=inner.ranging.union(variables))
            if isinstance(node, ex.Maximum):
                return replace(inner, maximised=inner.maximised.union(variables))
            return None if inner.maximised else replace(inner, summed=inner.summed.union(variables))
        case ex.Multiply(factors):
            whole = Flat(frozenset(), frozenset(), Counter(), frozenset())
            for part in (flattened(factor, reference) for factor in factors):
                if part is None or part.bound & whole.ranging or part.ranging & whole.bound:
                    return None
                whole = Flat(
                    whole.maximised | part.maximised,
                    whole.summed | part.summed,
                    whole.factors + part.factors,
                    whole.ranging | part.ranging,
                )
            return whole
    alone = Counter([] if node == ex.Constant(ONE) else [node])
    return Flat(frozenset(), frozenset(), alone, frozenset(ex.free_variables(node)))


def _is_product_of_weights(total: ex.Total, old: Flat, new: Flat, reference: Reference) -> bool:
    """Whether `new` has each factor of the model once, and sums over all that is not named."""
    model, hidden = reference.model, new.summed - old.summed
    settings = [*set(conjuncts(total.event)), *map(Ranging, hidden)]
    states = {own.variable: own for own in settings if isinstance(own, Is | Ranging)}
    if not old.summed <= new.summed or not len(settings) == len(states) == len(model.variables):
        return False
    return new.factors == Counter(
        ex.Weight(name, tuple(states[variable] for variable in factor.scope))
        for name, factor in model.potentials.items()
    )


def is_factorisation(before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
    """Whether `after` is the network's product of tables for the joint probability `before`.

    It has one entry for each variable that is named or above one, and sums over those not named.
    For a total weight, it is the product of all factors.
    """
    old, new = flattened(before, reference), flattened(after, reference)
    if old is None or new is None or old.factors.total() != 1 or old.maximised != new.maximised:
        return False
    (joint,) = old.factors
    if isinstance(joint, ex.Total):
        return _is_product_of_weights(joint, old, new, reference)
    if not isinstance(joint, ex.Probability) or not all(isinstance(e, Do) for e in joint.given):
        return False
    done = [part for event in events_in(joint.given) for part in conjuncts(event)]
    named = {*conjuncts(joint.event), *done}
    hidden = new.summed - old.summed
    settings = named | set(map(Ranging, hidden))
    if not old.summed <= new.summed or not hidden.isdisjoint(variables_of(*named)):
        return False
    if not all(isinstance(s, Is | Ranging) for s in named) or len(settings) != len(
        variables_of(*settings)
    ):
        return False
    owners = []
    for entry in new.factors.elements():
        table = reference.table_of(entry)
        if table is None or not settings.issuperset(
            p for e in ex.own_events(entry) for p in conjuncts(e)
        ):
            return False
        owners.append(table.variable)
    return Counter([*owners, *variables_of(*done)]) == Counter(variables_of(*settings))
