"""Commas without a space that part values, as in `max(21,20)` and `α(54,68)`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symbn.language.prose.claims import Choices

NO_LISTS = "a comma in brackets is part of a number"
ALL_LISTS = "every comma in brackets parts values"

_LOOKED_BACK = 40
_BETWEEN_DIGITS = re.compile(r"(?<=[0-9]),(?=[0-9])(?!0[0-9])")
_OTHER_SEPARATOR = re.compile(r";|(?<![0-9]),|,(?![0-9])")
_ARITHMETIC = re.compile(r"[-+*/×·⋅^.,0-9 ()]+")
_LIKE_ONE_NUMBER = re.compile(r"(?<![0-9.])0,|,[0-9]{3}(?![0-9.])")
_ANGLES = re.compile(r"<([0-9][-+*/×·.,0-9 ]*+)>")
_EXTREME = re.compile(r"\b(?:max|min)(?:_(?:\{[^{}]*\}|[^\W_]\w*))? ?$")
_NO_FACTOR = re.compile(r"(?:[/^_]|\*\*|\b(?!(?:alpha|eta|[αηcCkKZ])$)[^\W\d]\w*)$")
"""The brackets after it hold a divisor, an index or arguments."""


def _brackets(text: str) -> Iterator[tuple[int, str]]:
    """Where each pair opens, and what it holds, with what lies in inner pairs blanked."""
    levels: list[tuple[int, list[str]]] = []
    for place, char in enumerate(text):
        if char in "([{⟨":
            levels.append((place, []))
        elif levels and char in ")]}⟩":
            start, inner = levels.pop()
            yield start, "".join(inner)
            if levels:
                levels[-1][1].append(f"({' ' * (place - start - 1)})")
        elif levels:
            levels[-1][1].append(char)


def with_lists_apart(text: str, has_decimal_commas: bool, choices: Choices) -> str:
    """`text` with a space after each comma that parts the values in a pair of brackets."""

    def is_list(before: str, inner: str) -> bool:
        has_separator = _OTHER_SEPARATOR.search(inner)
        if extreme := _EXTREME.search(before):
            # Over a variable, a maximum may have one term.
            is_one = "_" in extreme[0] and _LIKE_ONE_NUMBER.search(inner)
            return not (has_separator or is_one) or choices(ALL_LISTS)
        if has_separator or _NO_FACTOR.search(before) or not _ARITHMETIC.fullmatch(inner):
            return False
        if has_decimal_commas or _LIKE_ONE_NUMBER.search(inner):
            return choices(ALL_LISTS)
        return not choices(NO_LISTS)

    if not _BETWEEN_DIGITS.search(text):
        return text
    cuts = [0, len(text)]
    for start, inner in _brackets(_ANGLES.sub(r"⟨\1⟩", text)):
        commas = [start + 1 + own.end() for own in _BETWEEN_DIGITS.finditer(inner)]
        if commas and is_list(text[max(start - _LOOKED_BACK, 0) : start], inner):
            cuts += commas
    cuts.sort()
    return " ".join(text[start:end] for start, end in pairwise(cuts))
