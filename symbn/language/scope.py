"""What a name means: first a variable, then a state that only one variable has, then a variable
in another letter case.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from symbn import limits
from symbn.errors import TooLarge, UnknownName, listing, nearest
from symbn.model.base import Model
from symbn.model.events import Is, negated
from symbn.model.names import folded, state_text, timed, variable_text
from symbn.model.variable import Variable

_RANGE = re.compile(r"(.+)\[([0-9]{1,9})\.\.([0-9]{1,9})\]", re.DOTALL)
_MACRON = re.compile("[\u0304\u0305]")


_Owners = dict[str, list[tuple[str, str | None]]]
"""For a spelling, each variable that it fits, without its step, and the state if it is one."""


class _Spellings(NamedTuple):
    by_state: _Owners
    by_folded_name: _Owners
    by_folded_state: _Owners


def _split(name: str) -> tuple[str, str]:
    """`Rain[3]` as `Rain` and `[3]`."""
    time = timed(name)
    return (name, "") if time is None else (time.base, name[len(time.base) :])


def expanded(name: str) -> list[str]:
    """The names that `Rain[1..3]` stands for. Any other name stands for itself."""
    match = _RANGE.fullmatch(name)
    if match is None:
        return [name]
    first, last = int(match[2]), int(match[3])
    if last < first:
        raise UnknownName(f"{name} is empty. Write the earlier step first.")
    if last - first > limits.TIME_STEPS:
        raise TooLarge(f"{name} is past the limit of {limits.TIME_STEPS:,} steps.")
    return [f"{match[1]}[{step}]" for step in range(first, last + 1)]


def _misplaced_state(name: str, state: str, owner: Variable) -> str:
    """For a state that lacks a step, or has one that its variable cannot have."""
    base, state = variable_text(_split(owner.name)[0]), state_text(state)
    if timed(owner.name) is None:
        return f"{owner} does not change over time. Write its state {state} without a step."
    step = 1 if owner.name.endswith("[t]") else _split(owner.name)[1][1:-1]
    return (
        f"'{name}' needs a step that the model has: {state} is a state of {base}, which changes "
        f"over time. Write {base}[{step}]={state} or, for a sequence, "
        f"{base}[1..2] = ({state}, {state_text(owner.states[-1])})."
    )


class Scope:
    """`find` gives the variable of exactly that name, including steps that `variables` lacks."""

    def __init__(
        self,
        variables: Iterable[Variable],
        find: Callable[[str], Variable | None],
        model: Model | None = None,
    ) -> None:
        self._variables, self._find, self.model = variables, find, model

    @staticmethod
    def of(model: Model) -> "Scope":
        return Scope(model.variables, model.find_variable, model)

    @cached_property
    def _bases(self) -> dict[str, Variable]:
        """One variable for each name without its time index."""
        return {_split(variable.name)[0]: variable for variable in self._variables}

    @cached_property
    def _spellings(self) -> _Spellings:
        by_state, by_folded_name, by_folded_state = tables = _Spellings({}, {}, {})
        for base, variable in self._bases.items():
            by_folded_name.setdefault(folded(base), []).append((base, None))
            for state in variable.states:
                by_state.setdefault(state, []).append((base, state))
                by_folded_state.setdefault(folded(state), []).append((base, state))
        return tables

    def _meanings(self, name: str, states: bool) -> Iterable[list[Variable | Is]]:
        base, index = _split(name)
        keys = base, folded(base), folded(base)
        for table, key in zip(self._spellings, keys, strict=True):
            found = [(self._find(owner + index), state) for owner, state in table.get(key, ())]
            yield [Is(v, s) if s else v for v, s in found if v is not None and (states or not s)]

    def exactly(self, name: str) -> Variable | None:
        """The variable of just this name."""
        return self._find(name)

    def find(self, name: str, states: bool = True) -> Variable | Is | None:
        exact = self._find(name)
        if exact is not None:
            return exact
        for meanings in self._meanings(name, states):
            if len(meanings) == 1:
                return meanings[0]
        unbarred, bars = _MACRON.subn("", unicodedata.normalize("NFD", name))
        barred = self.find(unicodedata.normalize("NFC", unbarred)) if bars and states else None
        if isinstance(barred, Variable) and barred.true_state is not None:
            false = negated(Is(barred, barred.true_state))
            return false if isinstance(false, Is) else None
        return None

    def initials(self, word: str) -> list[Variable]:
        """The variables whose names are run together in a word, where that is allowed."""
        return []

    def lookup(self, name: str) -> Variable | Is:
        return self.find(name) or self._refuse(name, states=True)

    def variable(self, name: str) -> Variable:
        found = self.find(name, states=False)
        if isinstance(found, Variable):
            return found
        state = self.find(name)
        if isinstance(state, Is):
            raise UnknownName(f"'{name}' is a state. Name the variable here: {state.variable}.")
        return self._refuse(name, states=False)

    def _refuse(self, name: str, states: bool) -> Variable:
        for meanings in self._meanings(name, states=True):
            if meanings:
                texts = [f"{m.variable}={m.state}" if isinstance(m, Is) else m for m in meanings]
                raise UnknownName(f"'{name}' could mean any of {listing(texts, 5)}. Say which.")
        base, index = _split(name)
        owners = [
            self._bases[own] for own, _ in self._spellings.by_folded_name.get(folded(base), ())
        ]
        known = self._bases.get(base) or next(iter(owners), None)
        if known is not None and timed(known.name) is not None:
            raise UnknownName(
                f"there is no '{name}'. {_split(known.name)[0]} changes over time: name a step "
                f"that the model has, as in {known.name.replace('[t]', '[1]')}."
            )
        if known is not None:
            raise UnknownName(f"{known} does not change over time. Leave out {index}.")
        if alike := self._spellings.by_folded_state.get(folded(base)):
            owner, state = alike[0]
            raise UnknownName(_misplaced_state(name, state or base, self._bases[owner]))
        names = [*self._spellings.by_state, *self._bases] if states else list(self._bases)
        digits = re.search(r"(?<![0-9])([0-9]{1,9})\]?$", name)
        step = f"[{int(digits[1]) if digits else 1}]"
        meant = nearest(base, names)
        if meant in self._bases and timed(self._bases[meant].name):
            meant += step
        what = "variable or state" if states else "variable"
        hint = f"Did you mean '{meant}'?" if meant else f"The variables are {listing(self._bases)}."
        raise UnknownName(f"no {what} is called '{name}'. {hint}")
