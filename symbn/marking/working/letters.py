"""The letters in working about normal variables, which stand for numbers more often than not."""

import re
from collections.abc import Collection, Iterator

from symbn.asking.reading import words
from symbn.marking.keys import BareKey
from symbn.model.base import Model

_LETTER = r"[^\W\d](?:_\{?[^\W²]{1,20}(?:\|\w{1,9})?\}?|[0-9]*)(?:\[[0-9]+\]|['′])?"
_SIGN = "[-+*/×·^²]"
_AFTER_NUMBER_OR_SIGN = rf"(?<=[0-9])(?![eE][-+]?[0-9])|(?<={_SIGN})|(?<={_SIGN} )"
_BEFORE_SIGN = rf"(?<![\w.'])(?={_LETTER} ?{_SIGN}(?![^\W\d]{{2}}))"
_OPERAND = re.compile(
    rf"(?:{_AFTER_NUMBER_OR_SIGN}|{_BEFORE_SIGN})(?P<name>{_LETTER})(?![^\W²]|\(| [0-9.(])"
)
"""A letter before a number or a bracket may be the sign x, or a function."""
_QUANTITY = re.compile(
    r"(?i)\b(?:E|P|Pr|V|Var|Cov|Corr|SD|ATE|NDE|NIE|do) ?"
    r"(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\[(?:[^\[\]]|\[[^\[\]]*\])*\])"
)
_GIVEN = re.compile(rf"(?<![\w|])({_LETTER}) ?[=≈]")
_NUMBER_OR_BAR = re.compile(r"(?<![\w.\[{|])\.?[0-9]|\|")


def _sides(line: str) -> list[str]:
    """Those after the first, with a number for each E(…) and its like."""
    return [_QUANTITY.sub("1", side) for side in words.split("[=≈]", line)[1:]]


def known_letters(text: str, model: Model, key: BareKey | None) -> set[str]:
    """The symbols, and the names to which the text gives a value."""
    values = getattr(key.expected.shape, "values", ()) if key else ()
    symbols = set(model.symbols).union(*(own.free_symbols for own in values if own is not None))
    names = {*map(str, symbols), *_GIVEN.findall(text), "e", "π"}
    return {name for name in names if not model.find_variable(name)}


def has_open_letter(line: str, known: Collection[str]) -> bool:
    """As `2 X + 1` and `K (y - 3)` have, where the grammar would take the letter for a word."""
    operands = (own["name"] for side in _sides(line) for own in _OPERAND.finditer(side))
    return bool(_NUMBER_OR_BAR.search(line)) and any(name not in known for name in operands)


def resting_on(unread: Collection[int], text: str) -> Iterator[int]:
    """The lines that calculate with a name from one of the `unread`, or from another such line.

    A filter gives its letters new values, so an older one would be taken there.
    """
    lost: set[str] = set()
    for number, line in enumerate(text.split("\n"), 1):
        used = (own for side in _sides(line) for own in re.findall(_LETTER, side))
        if rests := not lost.isdisjoint(used):
            yield number
        given = set(_GIVEN.findall(line))
        lost = lost | given if rests or number in unread else lost - given
