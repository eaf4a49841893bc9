"""The states of the treatment and the outcome that a student's formula speaks of."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from symbn.asking.attempts import rewritten
from symbn.model.events import Assignment, Event, Is, Not, Ranging, conjuncts, variables_of
from symbn.model.variable import Variable
from symbn.working import expressions as ex

_MOST_READINGS = 64


def _events(sides: Sequence[ex.Expression]) -> Iterator[Event]:
    nodes = (node for side in sides for node in ex.walk(side))
    return (part for node in nodes for event in ex.own_events(node) for part in conjuncts(event))


def literal_states(
    asked: Assignment, text: str, sides: Sequence[ex.Expression]
) -> dict[Variable, str]:
    """Those of a question, where the bare name of a Boolean variable says that it is true.

    A small letter is rather the state that is asked about, unless its negation is there too.
    """
    negated = {
        own.operand.variable
        for own in _events(sides)
        if isinstance(own, Not) and isinstance(own.operand, Ranging)
    }
    names = set(re.findall(r"\w+", text))
    return {
        own: own.true_state
        for own in asked
        if own.true_state and (own in negated or own.name in names)
    }


def possible_states(asked: Assignment) -> Iterator[Assignment]:
    """Each bare name may be the state that is asked about, or say that its variable is true."""
    true = [(v, v.true_state) for v in asked if v.true_state and v.true_state != asked[v]]
    choices = (own for count in range(len(true) + 1) for own in combinations(true, count))
    return ({**asked, **dict(own)} for own in islice(choices, _MOST_READINGS))


def examples_in(sides: Sequence[ex.Expression], variables: Sequence[Variable]) -> set[Event]:
    """The one state in which they name a variable, for those of the `variables` that have one."""
    named = {own for own in _events(sides) if isinstance(own, Is | Not)}
    free = {own for side in sides for own in ex.free_variables(side)}
    each = ({own for own in named if variables_of(own) == (v,)} for v in variables)
    return {
        own
        for events in each
        for own in events
        if len(events) == 1 and not (isinstance(own, Is) and own.variable in free)
    }


def generalised(sides: Sequence[ex.Expression], examples: set[Event]) -> list[ex.Expression]:
    """With the variable of each example ranging over all its states."""

    def ranging(part: object) -> Event | None:
        is_example = isinstance(part, Is | Not) and part in examples
        return Ranging(variables_of(part)[0]) if is_example and isinstance(part, Event) else None

    return [rewritten(side, ranging) for side in sides]
