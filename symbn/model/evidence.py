"""What can stand after the bar: observed events, interventions and soft evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from symbn.algebra.numbers import Value
from symbn.errors import QuestionError
from symbn.model.events import Assignment, Event, bound, conjuncts, ranging_in


@dataclass(frozen=True, slots=True)
class Do:
    """An intervention. `settings` is a conjunction of `variable = state`."""

    settings: Event


@dataclass(frozen=True, slots=True)
class Soft:
    """Exclusive events, each with a number.

    `jeffrey` gives their new probabilities, and the rest gets what is left. `factor` multiplies
    them, and the rest by 1. `likelihood` multiplies them too, and leaves no rest.
    """

    kind: Literal["jeffrey", "factor", "likelihood"]
    events: tuple[Event, ...]
    weights: tuple[Value, ...]


Evidence: TypeAlias = Event | Do | Soft
Given: TypeAlias = tuple[Evidence, ...]


def events_in(given: Given) -> Iterator[Event]:
    for item in given:
        if isinstance(item, Soft):
            yield from item.events
        else:
            yield item.settings if isinstance(item, Do) else item


def bound_evidence(item: Evidence, assignment: Assignment) -> Evidence:
    if isinstance(item, Do):
        return Do(bound(item.settings, assignment))
    if isinstance(item, Soft):
        return replace(item, events=tuple(bound(event, assignment) for event in item.events))
    return bound(item, assignment)


def observed(given: Given) -> list[Event]:
    """The events among the evidence, one by one."""
    return [part for item in given if not isinstance(item, Do | Soft) for part in conjuncts(item)]


def unobserved(given: Given) -> Given:
    """The interventions and the soft evidence."""
    return tuple(item for item in given if isinstance(item, Do | Soft))


def check_states_named(given: Given, advice: str = "") -> None:
    """`{}` in the advice stands for the variable that lacks one."""
    if ranging := ranging_in(*events_in(given)):
        variable = ranging[0]
        needed = f"a state for {variable}, as in {variable}={variable.states[0]}."
        raise QuestionError(f"the evidence needs {needed} {advice.format(variable)}".rstrip())
