"""What can stand after the bar: observed events, interventions and soft evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from symbn.algebra.numbers import Value
from symbn.model.events import Assignment, Event, bound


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
