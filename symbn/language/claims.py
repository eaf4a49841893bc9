"""A `check` line, split into its question and the answer that it claims.

The split is made on the text, since an answer may be written in ways that no question is.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symbn.algebra.arithmetic import FUNCTIONS
from symbn.errors import ParseError, Place
from symbn.language.lines import masked
from symbn.language.questions import function_name
from symbn.language.tokens import at

_EQUALS = r"(?<![<>!:=])==?(?![>=])|[＝≈]"
_STATEMENT = r"[<>≤≥≠⊥⫫⟂]|!=|_\|+_"
_CALL = re.compile(r"(?<![^\W\d])([^\W\d]\w*+) *+(\()?")


def outermost(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches that stand in no brackets and no quotes."""
    depth = 0
    for match in re.finditer(rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|{pattern}", masked(text)):
        depth += bool(match["open"]) - bool(match["close"])
        if not (depth or match["open"] or match["close"]):
            yield match


def asks_the_model(text: str) -> bool:
    """Whether there is a `P(…)` or the like in it."""
    return any(
        function_name(word) not in (None, *FUNCTIONS) and (bracket or word.lower() == "parameters")
        for word, bracket in _CALL.findall(masked(text))
    )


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
