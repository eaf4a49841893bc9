"""Events: propositional sentences about the states of variables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbn.algebra.numbers import ONE
from symbn.errors import QuestionError, UndefinedValue
from symbn.model.formulas import (
    Condition,
    Formula,
    Number,
    Operation,
    Positions,
    formula_text,
    variables_in,
    with_leaves,
)
from symbn.model.names import setting_text
from symbn.model.outcomes import Outcomes, Tabulator
from symbn.model.variable import Variable, worlds_of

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


@dataclass(frozen=True, slots=True)
class Compare:
    """A chain of formulas such as `2 <= X + Y < 5`, with one relation between each two."""

    sides: tuple[Formula, ...]
    relations: tuple[str, ...]

    def as_arithmetic(self) -> Operation:
        """1 where it holds, and elsewhere 0."""
        return Operation("*", tuple(map(Operation, self.relations, pairwise(self.sides))))

    def truths(self, outcomes: Outcomes) -> NDArray[np.bool_]:
        """From the outcomes of its arithmetic."""
        if error := next((own for own in outcomes.values if isinstance(own, UndefinedValue)), None):
            raise QuestionError(
                f"{event_text(self)} is neither true nor false in some states: {error.message} "
                "Write it so that both sides always have a value."
            )
        return np.asarray(np.array(outcomes.values, dtype=bool)[outcomes.codes])


Event: TypeAlias = Is | Ranging | Not | Compound | Compare

ALWAYS = Compound("and", ())
_MOST_REMEMBERED = 2**17
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}


@dataclass(frozen=True, slots=True)
class Indicator(Condition):
    """An event within a formula."""

    event: Event

    def variables(self) -> tuple[Variable, ...]:
        return variables_of(self.event)

    def holds(self, positions: Positions) -> Any:
        return holds(self.event, positions)

    def text(self) -> str:
        return Spelling().event(self.event)

    def as_arithmetic(self) -> Operation | None:
        match self.event:
            case Compare():
                return self.event.as_arithmetic()
            case Not(operand):
                return Operation("!=", (Indicator(operand), Number(ONE)))
            case Compound(connective, operands) if operands:
                signs = {"and": "min", "or": "max", "xor": "!=", "implies": "<=", "iff": "="}
                return Operation(signs[connective], tuple(map(Indicator, operands)))
        return None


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


def simple_events(event: Event) -> Iterator[Is | Ranging | Compare]:
    """What its connectives join."""
    if isinstance(event, Not):
        yield from simple_events(event.operand)
    elif isinstance(event, Compound):
        for operand in event.operands:
            yield from simple_events(operand)
    else:
        yield event


def has_comparison(*events: Event) -> bool:
    return any(isinstance(own, Compare) for event in events for own in simple_events(event))


def atoms(event: Event) -> Iterator[Is | Ranging]:
    """The states that it names, and the variables that range. A comparison has neither."""
    return (own for own in simple_events(event) if not isinstance(own, Compare))


def variables_of(*events: Event) -> tuple[Variable, ...]:
    """In the order of first mention."""
    found: list[Variable] = []
    for own in (own for event in events for own in simple_events(event)):
        found += variables_in(*own.sides) if isinstance(own, Compare) else (own.variable,)
    return tuple(dict.fromkeys(found))


def ranging_in(*events: Event) -> tuple[Variable, ...]:
    """Those that make rows of a table. A continuous one stays a letter in a formula instead."""
    found = (atom for event in events for atom in atoms(event) if isinstance(atom, Ranging))
    return tuple(dict.fromkeys(atom.variable for atom in found if atom.variable.states))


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


def renamed_formula(formula: Formula, new: Mapping[Variable, Variable]) -> Formula:
    """With other variables that have the same states."""

    def renamed(event: Event) -> Event:
        match event:
            case Is(variable, state):
                return Is(new[variable], state)
            case Not(operand):
                return Not(renamed(operand))
            case Compound(connective, operands):
                return Compound(connective, tuple(map(renamed, operands)))
            case Compare(sides, relations):
                return Compare(tuple(renamed_formula(side, new) for side in sides), relations)
        return event

    def changed(leaf: Formula) -> Formula:
        if isinstance(leaf, Indicator):
            return Indicator(renamed(leaf.event))
        return new[leaf] if isinstance(leaf, Variable) else leaf

    return with_leaves(formula, changed)


@lru_cache(maxsize=64)
def _remembered(event: Compare) -> tuple[tuple[Variable, ...], NDArray[np.bool_] | None]:
    """Its variables and, unless that is large, its truth table. Some callers go world by world."""
    variables = variables_of(event)
    if worlds_of(variables) > _MOST_REMEMBERED or len(variables) > 30:
        return variables, None
    return variables, event.truths(Tabulator().table(event.as_arithmetic(), variables))


def _is_so(event: Compare, positions: Positions) -> Any:
    variables, table = _remembered(event)
    if table is None:
        return event.truths(Tabulator().at(event.as_arithmetic(), positions))
    return table[tuple(positions[variable.name] for variable in variables)]


def holds(event: Event, positions: Mapping[str, Any]) -> Any:
    """The truth of an event, given each variable's state by position. Arrays of them work too."""
    if isinstance(event, Is):
        return positions[event.variable.name] == event.variable.index(event.state)
    if isinstance(event, Ranging):
        raise ValueError(f"{event.variable} has not been bound to a state")
    if isinstance(event, Not):
        return holds(event.operand, positions) ^ True
    if isinstance(event, Compare):
        return _is_so(event, positions)
    return combined(event, [holds(operand, positions) for operand in event.operands])


def combined(event: Compound, truths: Sequence[Any]) -> Any:
    """Its truth, from those of its operands."""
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
    places = zip((v.name for v in variables), np.indices(shape, sparse=True), strict=True)
    return np.broadcast_to(holds(event, dict(places)), shape)


class Spelling:
    """Writes events as they are typed. Other notations override the parts."""

    def __init__(self, summed: frozenset[Variable] = frozenset()) -> None:
        self.summed = summed

    def variable(self, variable: Variable) -> str:
        return str(variable)

    def equals(self, variable: Variable, state: str | None, equal: bool = True) -> str:
        shown = "*" if state is None else setting_text(state)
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
            case Compare((first, *others), relations):
                pairs = zip(relations, others, strict=True)
                rest = (f" {_SIGNS.get(sign, sign)} {_side_text(side)}" for sign, side in pairs)
                return _side_text(first) + "".join(rest)
        raise TypeError(f"not an event: {event!r}")

    def _operand(self, event: Event) -> str:
        text = self.event(event)
        return self.brackets(text) if isinstance(event, Compound) and event.operands else text


def _side_text(side: Formula) -> str:
    return f"({side.text()})" if isinstance(side, Indicator) else formula_text(side)


def world_text(world: Assignment) -> str:
    return event_text(literals(world))


def event_text(event: Event) -> str:
    return Spelling().listed(event)
