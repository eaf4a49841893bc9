"""The cells of one column as states: those of a model's variable, or read off the cells."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.errors import (
    Message,
    ModelError,
    Option,
    ParseError,
    SymbnError,
    TooLarge,
    UnknownName,
    listing,
    suggestion,
)
from symbn.formats.spreadsheets import cells
from symbn.formats.spreadsheets.totals import says_total
from symbn.model.names import folded
from symbn.model.variable import Variable
from symbn.topics.learning.data import MISSING, Array
from symbn.topics.learning.reading.sources import Records

_PAIRS = (("true", "false"), ("yes", "no"), ("1", "0"), ("t", "f"), ("y", "n"), ("on", "off"))
_WHOLE = re.compile(r"([-+]?[0-9]+)[.,]0{1,2}")
"""As pandas writes the integers of a column that has a gap."""
_LIKE_MISSING = frozenset({"na", "n/a", "nan", "null", "#n/a", "<na>"})
_FEW_STATES, _MANY_STATES = 12, 32
# Shorter names that differ in case, such as the genotypes Aa and aa, are meant to differ.
_WORD_LENGTH = 3


def _number(text: str) -> Value | None:
    """A state may only look like a number, as the genotype 0/0 does."""
    try:
        return cells.number(text)
    except SymbnError:
        return None


class Column:
    def __init__(self, records: Records, place: int, missing: Collection[str]) -> None:
        self._records, self._place = records, place
        self.texts = records.tally.texts[place]
        self.codes = records.tally.codes[:, place]
        self.shown = [text for text in self.texts if folded(text) not in missing]
        """The distinct cells that are no gaps."""
        declared = records.categories.get(place, ())
        self.declared = [text for text in declared if folded(text) not in missing]
        self.possible = self.declared or self.shown
        """What the states are read from."""

    @property
    def is_numeric(self) -> bool:
        return None not in map(_number, self.shown[:_MANY_STATES])

    def where(self, text: str) -> str:
        row = int(np.argmax(self.codes == self.texts.index(text)))
        return self._records.where(row, self._place)

    def _check_discrete(self, name: str, cases: float) -> None:
        count = len(self.shown)
        way_out = Message(
            "Put its values into classes or declare its states in a model",
            Message(", or use ", Option("ignore", name)),
            ".",
        )
        is_spread = count > cases / 2
        numbers = [_number(text) for text in self.shown[: limits.COLUMN_STATES]]
        pairs = zip(self.shown, numbers, strict=False)
        broken = [text for text, number in pairs if number is not None and not number.is_Integer]
        if numbers.count(None) <= count // 4 and (
            count > _MANY_STATES
            or (count > _FEW_STATES and (broken or is_spread))
            or (broken and is_spread and count > 2)
        ):
            text = broken[0] if broken else self.shown[_FEW_STATES]
            raise ParseError(
                f"{self.where(text)}: this column looks continuous, with {count:,} different "
                f"numbers such as {text}. "
                + way_out
                + Message(" If it holds counts, use ", Option("count", name), ".")
            )
        if count > limits.COLUMN_STATES:
            raise TooLarge(
                f"{self.where(self.shown[limits.COLUMN_STATES])}: this column has {count:,} "
                f"different values; the limit is {limits.COLUMN_STATES:,}. " + way_out
            )
        if count > _FEW_STATES and count == cases:
            raise ParseError(
                f"{self.where(self.shown[_FEW_STATES])}: every row has its own value here, so the "
                f"column looks like a label. " + way_out
            )

    def _spellings(self) -> list[list[str]]:
        """The cells, grouped by the state that they mean."""
        groups: dict[str, list[str]] = defaultdict(list)
        is_boolean = any({folded(text) for text in self.possible} == set(pair) for pair in _PAIRS)
        for text in self.possible:
            is_word = is_boolean or len(text) >= _WORD_LENGTH
            groups[folded(text) if is_word else text].append(text)
        return list(groups.values())

    def variable(self, name: str, cases: float) -> Variable:
        """True comes before false. Categories and numbers keep their order, and words get that of
        the alphabet."""
        if not self.possible:
            raise ParseError(
                f"{self._records.where(None, self._place)}: this column has no values, so its "
                "states are unknown. Declare them in a model"
                + Message(", or use ", Option("ignore", name))
                + "."
            )
        if not self.declared:
            self._check_discrete(name, cases)
        elif len(self.declared) > limits.COLUMN_STATES:
            raise TooLarge(
                f"{self._records.where(None, self._place)}: this column has {len(self.declared):,} "
                f"categories; the limit is {limits.COLUMN_STATES:,}. Remove those that are unused."
            )
        states = [max(group, key=str.islower) for group in self._spellings()]
        if all(_WHOLE.fullmatch(state) or state.lstrip("-").isdecimal() for state in states):
            states = list(dict.fromkeys(_WHOLE.sub(r"\1", state) for state in states))
        by_folded = {folded(state): state for state in states}
        if by_folded.keys() <= {"true", "false"}:
            return self._named(name, ["true", "false"])
        for pair in _PAIRS:
            if by_folded.keys() == set(pair) or (
                by_folded.keys() < set(pair) and pair in _PAIRS[:3]
            ):
                return self._named(name, [by_folded.get(state, state) for state in pair])
        if self.declared:
            return self._named(name, states)
        numbers = {state: _number(state) for state in states}
        if None in numbers.values():
            return self._named(name, sorted(states, key=lambda state: (folded(state), state)))
        return self._named(name, sorted(states, key=lambda state: (numbers[state], state)))

    def _named(self, name: str, states: list[str]) -> Variable:
        try:
            return Variable(name, states)
        except ModelError as error:
            odd = next((text for text in self.shown if not text.isprintable()), None)
            where = self._records.where(None, self._place) if odd is None else self.where(odd)
            raise ParseError(f"{where}: {error.message}") from None

    def notes(self, variable: Variable) -> Iterator[str]:
        """On states that were read off the cells."""
        for state in variable.states:
            if "total" in folded(state) and says_total(state):
                yield f"'{state}' is a state of {variable}. If it marks sums, remove those rows."
            is_dash = state in ("-", "–", ".") and "+" not in variable.states
            if folded(state) in _LIKE_MISSING or is_dash:
                yield Message(
                    f"'{state}' is a state of {variable}. If it means a missing value, use ",
                    Option("missing", state, is_quoted=True),
                    ".",
                )
        for group in self._spellings():
            if len(group) > 1 and variable.true_state is None:
                yield f"{listing(group)} are taken as one state of {variable}."

    def _state(self, variable: Variable, text: str) -> str:
        whole = _WHOLE.fullmatch(text)
        state = variable.find_state(text) or (whole and variable.find_state(whole[1]))
        word = whole[1] if whole else folded(text)
        for pair in _PAIRS:
            if not state and variable.true_state and word in pair:
                state = variable.truth(word == pair[0])
        if state:
            return state
        hint = suggestion(text, variable.states)
        if folded(text) in _LIKE_MISSING | {"none", "-"} or not hint:
            hint = Message(
                " Correct the cell, or declare the state; for a gap, use ",
                Option("missing", text, is_quoted=True),
                ".",
            )
        raise UnknownName(
            f"{self.where(text)}: {variable} has no state '{text}'. Its states are "
            f"{listing(variable.states)}." + hint
        )

    def positions(self, variable: Variable, kind: type) -> Array:
        found = {text: variable.index(self._state(variable, text)) for text in self.shown}
        return np.array([found.get(text, MISSING) for text in self.texts], kind)[self.codes]
