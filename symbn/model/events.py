"""Events: propositional sentences about the states of variables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbn.model.names import state_text
from symbn.model.variable import Variable

Assignment: TypeAlias = Mapping[Variable, str]
Connective: TypeAlias = Literal["and", "or", "xor", "implies", "iff"]


@dataclass(frozen=True, slots=True)
class Is:
    """The variable is in this state."""

    variable: Variable
    state: str


@dataclass(frozen=True, slots=True)
class Ranging:
    """`X=*`, or X within a sum over X: the variable takes each of its states in turn."""

    variable: Variable


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Event"


@dataclass(frozen=True, slots=True)
class Compound:
    """Operands joined by one connective. `implies` and `iff` take exactly two."""

    connective: Connective
    operands: tuple["Event", ...]


Event: TypeAlias = Is | Ranging | Not | Compound

ALWAYS = Compound("and", ())


def joined(connective: Connective, operands: Iterable[Event]) -> Event:
    operands = tuple(operands)
    return operands[0] if len(operands) == 1 else Compound(connective, operands)


def negated(event: Event) -> Event:
    """The opposite event, as a plain state where the variable has just one other."""
    if isinstance(event, Is) and event.variable.true_state is not None:
        return Is(event.variable, event.variable.truth(event.state != event.variable.true_state))
    return event.operand if isinstance(event, Not) else Not(event)


def conjuncts(event: Event) -> list[Event]:
    if isinstance(event, Compound) and event.connective == "and":
        return [part for operand in event.operands for part in conjuncts(operand)]
    return [event]


def literals(assignment: Assignment) -> Event:
    return joined("and", (Is(variable, state) for variable, state in assignment.items()))


def atoms(event: Event) -> Iterator[Is | Ranging]:
    if isinstance(event, Is | Ranging):
        yield event
    elif isinstance(event, Not):
        yield from atoms(event.operand)
    else:
        for operand in event.operands:
            yield from atoms(operand)


def variables_of(*events: Event) -> tuple[Variable, ...]:
    """In the order of first mention."""
    return tuple(dict.fromkeys(atom.variable for event in events for atom in atoms(event)))


def ranging_in(*events: Event) -> tuple[Variable, ...]:
    found = (atom for event in events for atom in atoms(event) if isinstance(atom, Ranging))
    return tuple(dict.fromkeys(atom.variable for atom in found))


def fixed_states(events: Iterable[Event]) -> dict[Variable, str]:
    """The state that each plain `X=x` among these events gives. The others are passed over."""
    return {event.variable: event.state for event in events if isinstance(event, Is)}


def bound(event: Event, assignment: Assignment) -> Event:
    """The event with ranging variables set to their states in `assignment`."""
    if isinstance(event, Ranging) and event.variable in assignment:
        return Is(event.variable, assignment[event.variable])
    if isinstance(event, Not):
        return negated(bound(event.operand, assignment))
    if isinstance(event, Compound):
        return Compound(event.connective, tuple(bound(e, assignment) for e in event.operands))
    return event


def holds(event: Event, positions: Mapping[str, Any]) -> Any:
    """The truth of an event, given each variable's state by position. Arrays of them work too."""
    if isinstance(event, Is):
        return positions[event.variable.name] == event.variable.index(event.state)
    if isinstance(event, Ranging):
        raise ValueError(f"{event.variable} has not been bound to a state")
    if isinstance(event, Not):
        return holds(event.operand, positions) ^ True
    truths = [holds(operand, positions) for operand in event.operands]
    match event.connective:
        case "and":
            return reduce(lambda a, b: a & b, truths, True)
        case "or":
            return reduce(lambda a, b: a | b, truths, False)
        case "xor":
            return reduce(lambda a, b: a ^ b, truths, False)
        case "implies":
            return (truths[0] ^ True) | truths[1]
        case "iff":
            return truths[0] == truths[1]


def holds_at(event: Event, world: Assignment) -> bool:
    return bool(holds(event, {v.name: v.index(state) for v, state in world.items()}))


def truth_table(event: Event, variables: Sequence[Variable]) -> NDArray[np.bool_]:
    """Where the event holds, with an axis for each of these variables."""
    shape = [variable.size for variable in variables]
    grid = zip((v.name for v in variables), np.indices(shape, sparse=True), strict=True)
    return np.broadcast_to(holds(event, dict(grid)), shape)


class Spelling:
    """Writes events as they are typed. Other notations override the parts."""

    def __init__(self, summed: frozenset[Variable] = frozenset()) -> None:
        self.summed = summed

    def variable(self, variable: Variable) -> str:
        return str(variable)

    def equals(self, variable: Variable, state: str | None, equal: bool = True) -> str:
        shown = "*" if state is None else state_text(state)
        return f"{variable}{'=' if equal else '≠'}{shown}"

    def false(self, variable: Variable) -> str:
        return self.negation(self.variable(variable))

    def negation(self, operand: str) -> str:
        return f"¬{operand}"

    def brackets(self, inside: str) -> str:
        return f"({inside})"

    def connect(self, connective: Connective, operands: list[str]) -> str:
        return f" {connective} ".join(operands) or ("true" if connective == "and" else "false")

    def commas(self, items: Iterable[str]) -> str:
        return ", ".join(items)

    def listed(self, event: Event) -> str:
        """With commas for the outermost `and`, as inside `P(...)`."""
        parts = conjuncts(event)
        if len(parts) < 2:
            return self.event(event)
        return self.commas(map(self._operand, parts))

    def event(self, event: Event) -> str:
        match event:
            case Is(variable, state):
                if variable.true_state in (None, "1") or variable in self.summed:
                    return self.equals(variable, state)
                is_true = state == variable.true_state
                return self.variable(variable) if is_true else self.false(variable)
            case Ranging(variable):
                bare = variable.true_state is None or variable in self.summed
                return self.variable(variable) if bare else self.equals(variable, None)
            case Not(Is(variable, state)):
                return self.equals(variable, state, equal=False)
            case Not(Ranging(variable)) if variable in self.summed:
                return self.negation(self.variable(variable))
            case Not(operand):
                return self.negation(self.brackets(self.event(operand)))
            case Compound(connective, operands):
                return self.connect(connective, [self._operand(part) for part in operands])

    def _operand(self, event: Event) -> str:
        text = self.event(event)
        return self.brackets(text) if isinstance(event, Compound) and event.operands else text


def event_text(event: Event) -> str:
    return Spelling().listed(event)
