"""The values that a symbol may take in a variant: `p in 0.1..0.4`, or `k in {2, 3, 5}`."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import NamedTuple

import sympy

from symbn import limits
from symbn.algebra.numbers import ONE, ZERO, Value, read_number
from symbn.errors import ParseError, Place, TooLarge, UnknownName, listing, suggestion
from symbn.language.lines import ModelLine
from symbn.language.tokens import PLAIN_SIGNS, unquoted
from symbn.model.base import Model

_LINE = re.compile(r"""(?P<name>"[^"]*"|\w+) *(?:in\b|∈) *(?P<values>.*)""", re.IGNORECASE)
_STEP = re.compile(r"(?P<ends>.*?),? +(?:step|by) +(?P<step>\S+)", re.IGNORECASE)
_USAGE = "a range looks like p in 0.1..0.4, p in 0.1..0.4 step 0.05, or k in {2, 3, 5}."
_FEW, _MANY = 5, 40
"""The values that a round step, and a fine one, should leave at least."""


class Range(NamedTuple):
    round: list[Value]
    every: list[Value]


def _multiples(low: Value, high: Value, step: Value) -> list[Value]:
    return [step * n for n in range(int(sympy.ceiling(low / step)), int(high // step) + 1)]


def _spread(low: Value, high: Value) -> Range:
    """Whole numbers between whole ends. Else twentieths and hundredths, or finer if need be."""
    is_whole = low.is_Integer and high.is_Integer and high - low > 1
    top = sympy.Integer(10) ** len(str(int(high - low)))
    steps = (top / 10**power / part for power in range(limits.RANGE_PLACES) for part in (1, 2))
    usable = list(takewhile(lambda step: step >= 1 or not is_whole, steps))

    def leaving(count: int) -> list[Value]:
        step = next((step for step in usable if (high - low) / step >= count), usable[-1])
        return _multiples(low, high, step)

    return Range(leaving(2 * _FEW + 1 if high - low == 1 else _FEW), leaving(_MANY))


def default_range(model: Model, symbol: sympy.Symbol) -> Range:
    """Small whole numbers for what may have any size, as a utility may, and else probabilities."""
    low, high = (ZERO, ONE) if model.is_normalised else model.region.bounds(symbol)
    entries = (entry for table in model.tables.values() for entry in table.expressions)
    if model.is_continuous or (model.utilities and not any(own.has(symbol) for own in entries)):
        low, high = ZERO, sympy.oo
    if low.is_finite and not high.is_finite:
        start = max(2, int(sympy.floor(low)) + 1)
        return _spread(sympy.Integer(start), sympy.Integer(start + 7))
    return Range(*([p for p in values if 0 < p < 1] for values in _spread(ZERO, ONE)))


def _number(text: str, place: Place) -> Value:
    value = read_number(text.strip()) if len(text) < 40 else None
    if value is None or max(abs(value.p), value.q) > 10**limits.RANGE_PLACES:
        raise ParseError(f"'{text.strip()}' is no short number: {_USAGE}", place)
    return value


def _range(text: str, place: Place) -> Range:
    if text[0] + text[-1] == "{}" and ".." not in text:
        if re.search(r"(?<![0-9./])0,[0-9]", text):
            raise ParseError("write a decimal with a point, and a space after each comma.", place)
        listed = list(dict.fromkeys(_number(item, place) for item in text[1:-1].split(",")))
        return Range(listed, listed)
    stepped = _STEP.fullmatch(text)
    ends = (stepped["ends"] if stepped else text).strip("[]{} ")
    parts = re.split(r"\.\.(?:\.(?![0-9]))?" if ".." in ends else ",", ends)
    if len(parts) != 2:
        raise ParseError(_USAGE, place)
    low, high = (_number(part, place) for part in parts)
    step = _number(stepped["step"], place) if stepped else None
    if low > high or (step is not None and step <= 0):
        raise ParseError("a range goes from low to high, by a step above 0.", place)
    if step is None:
        found = _spread(low, high) if low < high else Range([low], [low])
        return found if found.round else Range([low, high], [low, high])
    if (high - low) / step >= limits.RANGE_VALUES:
        raise TooLarge(f"a range has {limits.RANGE_VALUES:,} values at most.", place)
    every = [low + n * step for n in range(int((high - low) // step) + 1)]
    return Range(every, every)


def read_ranges(
    lines: Iterable[ModelLine], free: Collection[sympy.Symbol], unknowns: Collection[sympy.Symbol]
) -> dict[sympy.Symbol, Range]:
    """Only the `free` symbols may have one. The questions are about the `unknowns`."""
    by_name, found = {symbol.name: symbol for symbol in free}, {}
    for place in (line.place for line in lines):
        match = _LINE.fullmatch(place.content.translate(PLAIN_SIGNS))
        if match is None or not match["values"]:
            raise ParseError(_USAGE, place)
        name = unquoted(match["name"]) if match["name"][0] == '"' else match["name"]
        if any(symbol.name == name for symbol in unknowns):
            raise ParseError(f"a question is about {name}, so it must stay a symbol.", place)
        if name not in by_name:
            known = f" The symbols are {listing(sorted(by_name))}." if by_name else ""
            hint = suggestion(name, by_name) or known
            raise UnknownName(f"no symbol is called '{name}'.{hint}", place)
        if by_name[name] in found:
            raise ParseError(f"{name} has a range already. Remove one.", place)
        found[by_name[name]] = _range(match["values"], place)
    return found
