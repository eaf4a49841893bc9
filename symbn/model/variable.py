"""A random variable: one with finitely many named states, or a continuous one."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from symbn.algebra.numbers import ONE, ZERO, Value, exact, read_number
from symbn.algebra.numerals import is_number
from symbn.errors import ModelError, NoStates, UnknownName, listing, suggestion
from symbn.model.names import Amount, Counterfactual, folded, variable_text

State: TypeAlias = str | int | bool
"""A state's name. A number stands for its digits, and a bool for a Boolean variable's state."""


_TRUTH_PAIRS = {"true": "false", "t": "f", "yes": "no", "y": "n", "on": "off", "1": "0"}
_TRUTH_WORDS = {"true": True, "t": True, "yes": True, "false": False, "f": False, "no": False}


def checked_name(name: str, what: str) -> str:
    if not isinstance(name, str) or not name:
        raise ModelError(f"the name of a {what} must be text that is not empty, not {name!r}.")
    if not name.isprintable() and any(
        unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in name
    ):
        raise ModelError(f"the name {name!r} has a line break or control character. Remove it.")
    return name


def _true_state(states: tuple[str, ...]) -> str | None:
    if len(states) == 2:
        for one, other in states, states[::-1]:
            signed = one.startswith("+") and other == "-" + one[1:]
            if signed or _TRUTH_PAIRS.get(one.lower()) == other.lower():
                return one
    return None


class Values(tuple[str, ...]):
    """States from a range or a formula. Another number is just a value that does not occur."""

    __slots__ = ()


REALS = Values()
"""The states of a continuous variable, which cannot be listed. Each is an `Amount`."""


@dataclass(frozen=True, slots=True, init=False)
class Variable:
    """`Variable("Rain")` is true or false; `Variable("Grade", ["high", "low"])` lists states."""

    name: str
    states: tuple[str, ...]
    true_state: str | None = field(compare=False, repr=False)
    """The state that the bare name stands for, if the variable is Boolean."""
    _positions: dict[str, int] = field(compare=False, repr=False)

    def __init__(self, name: str, states: Iterable[State] = ("true", "false")) -> None:
        if isinstance(states, str | int | set | frozenset):
            raise ModelError(f"give the states of {name} as a list, in order, not as {states!r}.")
        kind = Values if isinstance(states, Values | range) else tuple
        names = kind(checked_name(str(state), "state") for state in states)
        positions = {state: index for index, state in enumerate(names)}
        if not names and states is not REALS:
            raise ModelError(f"{name} has no states. List at least one.")
        if len(positions) < len(names):
            doubled = Counter(names).most_common(1)[0][0]
            raise ModelError(f"{name} has the state '{doubled}' twice. List each state once.")
        object.__setattr__(self, "name", checked_name(name, "variable"))
        object.__setattr__(self, "states", names or REALS)
        object.__setattr__(self, "true_state", _true_state(names))
        object.__setattr__(self, "_positions", positions)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return variable_text(self.name)

    @property
    def is_continuous(self) -> bool:
        return not self.states

    @property
    def size(self) -> int:
        if not self.states:
            raise NoStates(
                f"this needs a list of the states of {self}, which is continuous. Ask for "
                f"P({self}), E({self}), Var({self}) or P({self} > 0)."
            )
        return len(self.states)

    def index(self, state: str) -> int:
        return self._positions[state]

    def truth(self, value: bool) -> str:
        """The state of a Boolean variable that means true, or the one that means false."""
        return next(state for state in self.states if (state == self.true_state) == value)

    @property
    def is_counterfactual(self) -> bool:
        return isinstance(self.name, Counterfactual)

    @property
    def is_numeric(self) -> bool:
        """Whether each of its states reads as a number."""
        return all(map(is_number, self.states))

    def number(self, state: str) -> Value:
        """What a state counts as in arithmetic: the number that it reads as, or else 1 or 0."""
        if (value := read_number(state)) is not None:
            return value
        if self.true_state is None:
            raise ModelError(
                f"{self} cannot stand in arithmetic, since its state '{state}' is no number."
            )
        return ONE if state == self.true_state else ZERO

    def find_state(self, state: State) -> str | None:
        """The state so called: exactly, or in another case, or by another word for true."""
        text = str(state)
        if text in self._positions:
            return text
        alike = [own for own in self.states if folded(own) == folded(text)]
        if len(alike) == 1:
            return alike[0]
        if self.true_state is not None and text.lower() in _TRUTH_WORDS:
            return self.truth(_TRUTH_WORDS[text.lower()])
        return None

    def find_number(self, text: str) -> str | None:
        """The one state that is the same number, as `1/2` is for 0.5."""
        if not (is_number(text) and self.is_numeric):
            return None
        value = read_number(text)
        alike = [own for own in self.states if read_number(own) == value]
        return alike[0] if len(alike) == 1 else None

    def state(self, state: State) -> str:
        if self.is_continuous:
            return state if isinstance(state, Amount) else Amount(exact(state))
        found = self.find_state(state) or self.find_number(str(state))
        if found is None:
            raise UnknownName(
                f"{self} has no state '{state}'. Its states are {listing(self.states)}."
                + ("" if self.is_numeric else suggestion(str(state), self.states))
            )
        return found


def worlds_of(variables: Iterable[Variable]) -> int:
    return math.prod(variable.size for variable in variables)
