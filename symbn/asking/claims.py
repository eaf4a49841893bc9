"""A `check` line, split into its question and the answer that it claims.

The split is made on the text, since an answer may be written in ways that no question is.
"""

import re
from dataclasses import replace
from itertools import pairwise

from symbn.algebra.arithmetic import FUNCTIONS
from symbn.asking.topics import VOCABULARY
from symbn.errors import ParseError, Place
from symbn.language.lines import masked, outermost
from symbn.language.questions import function_name
from symbn.language.tokens import at

_EQUALS = r"(?<![<>!:=])==?(?![>=])|[＝≈]"
_STATEMENT = r"[<>≤≥≠⊥⫫⟂]|!=|_\|+_"
_CALL = re.compile(r"(?<![^\W\d])([^\W\d]\w*+) *+(\()?")


def asks_the_model(text: str) -> bool:
    """Whether there is a `P(…)` or the like in it."""
    for word, bracket in _CALL.findall(masked(text)):
        if name := function_name(word):
            if bracket and name not in FUNCTIONS:
                return True
        elif (kind := VOCABULARY.find(word)) and kind.is_quantity and (bracket or kind.may_be_bare):
            return True
    return False


def _stripped(line: Place, start: int, end: int) -> Place:
    text = line.text[start:end]
    return at(line, start + len(text) - len(text.lstrip()), start + len(text.rstrip()))


def split_claim(line: Place) -> tuple[Place, Place | None]:
    """The question and the answer. A statement that is just asserted has no answer."""
    text = line.text[: line.end]

    def found(pattern: str, start: int = line.start, end: int = line.end) -> list[tuple[int, int]]:
        spans = (match.span() for match in outermost(pattern, text[start:end]))
        return [(start + left, start + right) for left, right in spans]

    for left, right in found(r"(?<![\w=])(?i:is)\b"):
        if not text[right:].strip():
            raise ParseError("a check looks like: check QUESTION is ANSWER.", line)
        return _stripped(line, line.start, left), _stripped(line, right, line.end)
    where = next(iter(found(r"\b(?i:where)\b")), (line.end, line.end))[0]
    signs, end = found(_EQUALS, end=where), where
    if not signs:
        # In `where p = 1/2, q = 1/3 = 1/6` the answer follows the one sign too many.
        commas = [left for left, _ in found(",", where)]
        every = found(_EQUALS, where)
        doubled = pairwise(every)
        signs = [b for a, b in doubled if not any(a[0] < comma < b[0] for comma in commas)]
        end = line.end
    if not signs or found(_STATEMENT, end=signs[0][0]):
        return line, None
    left, right = signs[0]
    if asks_the_model(text[right:end]) or not text[right:end].strip():
        return line, None
    if end == line.end:
        return _stripped(line, line.start, left), _stripped(line, right, end)
    without_answer = line.text[:left] + " " * (end - left) + line.text[end:]
    return replace(line, text=without_answer), _stripped(line, right, end)
