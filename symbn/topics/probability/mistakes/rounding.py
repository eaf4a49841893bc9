"""Rounding before the end, at each place where people do it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symbn.algebra.rings import cells
from symbn.asking.attempts import Attempt, MistakenAnswers, both
from symbn.asking.reading.precision import Rounding
from symbn.model.dag import Dag
from symbn.model.events import Event, Is, Ranging, joined, negated, variables_of
from symbn.model.variable import worlds_of
from symbn.topics.probability.mistakes.calculating import Parts
from symbn.topics.probability.mistakes.tables import tables_in_use, with_entries
from symbn.topics.probability.questions.odds import Odds
from symbn.working import expressions as ex
from symbn.working.building import one_minus
from symbn.working.quantities import Quantity
from symbn.working.records import Text

_ROUNDINGS = (
    *(Rounding(places, is_significant=False) for places in (2, 3, 4, 5)),
    *(Rounding(digits) for digits in (2, 3, 4)),
)
_MOST_CASES = 16


class _Route(NamedTuple):
    what: Text
    calculation: ex.Expression
    rounded: tuple[ex.Expression, ...]


def _by_bayes(attempt: Attempt, asked: ex.Probability) -> Iterator[_Route]:
    """The target's prior, from its parents, is updated by the evidence that lies below it."""
    tables = {table.variable.name: table for table in attempt.relevant}
    if not isinstance(asked.event, Is | Ranging) or not tables:
        return
    parts, target = Parts(asked), asked.event.variable
    dag = Dag({name: [p.name for p in table.parents] for name, table in tables.items()})
    below = dag.with_descendants([target.name])
    after = [e for e in parts.seen if any(v.name in below for v in variables_of(e))]
    before = [event for event in parts.seen if event not in after]
    hidden = tuple(v for v in tables[target.name].parents if v not in attempt.mentioned)
    cases = (asked.event, Ranging(target))
    likelihoods = tuple(parts.p(joined("and", after), case, *before) for case in cases)

    def updated(priors: list[ex.Expression]) -> tuple[ex.Expression, tuple[ex.Expression, ...]]:
        if not after:
            return priors[0], ()
        top, term = map(ex.Multiply, zip(priors, likelihoods, strict=True))
        return ex.Divide(top, ex.Sum((target,), term)), (top, term)

    priors: list[ex.Expression] = [parts.p(case, *before) for case in cases]
    if after:
        whole, terms = updated(priors)
        yield _Route(("the products, before they are normalised,",), whole, terms)
        yield _Route((priors[0],), whole, tuple(priors))
        yield _Route(("the likelihoods",), whole, likelihoods)
    if hidden and worlds_of(hidden) <= _MOST_CASES:
        states: list[Event] = [Ranging(variable) for variable in hidden]
        weight = parts.p(joined("and", states), *before)
        summands = [ex.Multiply((weight, parts.p(case, *states, *before))) for case in cases]
        sums: list[ex.Expression] = [ex.Sum(hidden, summand) for summand in summands]
        whole, terms = updated(sums)
        names = " and ".join(map(str, hidden))
        yield _Route((f"the probabilities of {names}",), whole, (weight,))
        yield _Route((f"the terms of the sum over {names}",), whole, tuple(summands))
        yield _Route(("the result of each step",), whole, (weight, *sums, *terms))


def _routes(attempt: Attempt) -> Iterator[_Route]:
    asked = attempt.question
    if isinstance(asked, Odds):
        chance = ex.Probability(asked.event, asked.given)
        yield _Route((chance,), ex.Divide(chance, one_minus(chance)), (chance,))
    elif isinstance(asked, ex.Probability):
        parts = Parts(asked)
        if parts.seen:
            quotient = ex.Divide(parts.top, parts.bottom)
            yield _Route((parts.top, " and ", parts.bottom), quotient, (parts.top, parts.bottom))
            yield _Route((parts.bottom,), quotient, (parts.bottom,))
            yield _Route((parts.top,), quotient, (parts.top,))
            joints = parts.top, parts.p(both(negated(parts.event), parts.evidence))
            normalised = ex.Divide(parts.top, ex.Add(joints))
            yield _Route((joints[0], " and ", joints[1]), normalised, joints)
        yield from _by_bayes(attempt, asked)
    elif isinstance(asked, ex.Expression):
        kinds = ex.Probability | Quantity
        inner = tuple(node for node in list(ex.walk(asked))[1:] if isinstance(node, kinds))
        if inner:
            yield _Route(("each part",), asked, inner)


def early_rounding(attempt: Attempt) -> MistakenAnswers:
    if attempt.is_worked:
        return
    tables, routes = tables_in_use(attempt), list(_routes(attempt))
    for rounding in _ROUNDINGS:
        rest = f" to {rounding}. Keep fractions, or more digits, and round only at the end."
        entries = ((t, cells(map(rounding, t.values.flat), t.shape)) for t in tables)
        changed = [with_entries(t, new) for t, new in entries if (new != t.values).any()]
        if changed:
            yield (
                f"This comes of rounding the entries of the tables{rest}",
                attempt.with_tables(*changed),
            )
        for what, calculation, rounded in routes:
            way = replace(attempt.asking(calculation), rounding=rounding, rounded=rounded)
            yield ("This comes of rounding ", *what, rest), replace(way, is_worked=True)
