"""The identity of mutual informations that backs a line by Shannon's inequalities.

identity for line 4:
MI(A; B | C) + 2 · MI(A; C) = MI(A; B) + …
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from symbn.errors import ParseError, Place
from symbn.language.lines import masked
from symbn.language.statements import Sets, StatementReader
from symbn.language.tokens import at

IDENTITY = re.compile(r"\s*identity for line ([0-9]{1,9}):?", re.IGNORECASE)
_TERM = re.compile(
    r"\s*(?P<sign>[=+]?)\s*(?:(?P<weight>[0-9]{1,100}(?:/[1-9][0-9]{0,99})?)\s*[*·×]?\s*)?"
    r"M?(?P<call>I\([^()]*\))\s*",
    re.IGNORECASE,
)

Terms: TypeAlias = list[tuple[Fraction, Sets]]
Identity: TypeAlias = tuple[Terms, Terms]


def read_identity(lines: Sequence[Place], reader: StatementReader) -> tuple[str, Identity]:
    """The label of its line, and its two sides."""
    text = " ".join(line.text[: line.end] for line in lines)
    whole, code = Place(text, 0, len(text), lines[0].source, lines[0].line), masked(text)
    head = IDENTITY.match(code)
    assert head is not None
    sides: list[Terms] = [[]]
    edge = head.end()
    while (term := _TERM.match(code, edge)) and bool(term["sign"]) == bool(sides[0]):
        if term["sign"] == "=":
            sides.append([])
        sets = reader.read(at(whole, *term.span("call")))
        sides[-1].append((Fraction(term["weight"] or 1), sets))
        edge = term.end()
    if edge < len(code) or len(sides) != 2:
        raise ParseError(
            "an identity is two sums with = between them, of terms such as 2 · MI(A; B | C). "
            "It may also be left out.",
            at(whole, edge, edge + 1),
        )
    return str(int(head[1])), (sides[0], sides[1])
