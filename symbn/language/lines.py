"""Sorts the lines of a `.bn` file by kind, before any name has a meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from symbn.errors import Place
from symbn.language.tokens import PLAIN_SIGNS, QUOTED, SPACE, at, check_length

Kind = Literal["ask", "check", "table", "entry", "definition", "graph", "declaration", "other"]

_CODE = re.compile(rf"(?:(?<![\w\\])(?:{QUOTED})|[^\#])*+", re.VERBOSE)
_QUOTED = re.compile(rf"(?<![\w\\])(?:{QUOTED})", re.VERBOSE)
_SPACE = re.compile(f"[{SPACE}]")
_KEYWORD = re.compile(r"(ask|check)\b(?!\s*(?:[:,\[≔→←]|->|<-|$))", re.IGNORECASE)
_HEAD = re.compile(r"(?:p|pr|prob|[ℙ𝑃𝐏])\s*\(", re.IGNORECASE)
_NAME = re.compile(r"""(?:[^\W\d][\w\u0300-\u036f]*|"_*")(?:\[[^\]]*\])?""")
_FILLER = re.compile(r"[-=+|:,; ]*+")
"""An empty row from a spreadsheet, or the rule under a heading."""
_ARROW = re.compile(r"->|<-|[→←⟶⟵]")


@dataclass(slots=True)
class Line:
    """`place` covers the line without its indentation, comment and any `ask` or `check`."""

    kind: Kind
    place: Place
    rows: list[Place] = field(default_factory=list)


def masked(text: str) -> str:
    """Text of the same length, with plain signs and spaces, and nothing inside quotes."""
    text = _QUOTED.sub(lambda name: '"' + "_" * (len(name[0]) - 2) + '"', text)
    return _SPACE.sub(" ", text).translate(PLAIN_SIGNS)


def _kind(code: str, in_table: bool, indented: bool) -> Kind | None:
    """None for a row of the table above. Rows need no indentation unless they look like more."""
    keyword = _KEYWORD.match(code)
    if keyword and not (indented and not re.search(r"\w\(|parameters|_\|_|⊥", code)):
        return "ask" if keyword[1].lower() == "ask" else "check"
    if _HEAD.match(code) and not (indented and not code.endswith(":") and "=" not in code):
        return "table" if code.endswith(":") else "entry"
    if ":=" in code or "≔" in code:
        return "definition"
    if _ARROW.search(code):
        return "graph"
    if indented:
        return None
    if ":" in code:
        return "declaration"
    if _NAME.fullmatch(code):
        return "graph"
    return None if in_table else "other"


def sorted_lines(text: str, source: str) -> Iterator[Line]:
    """Each line with something on it; a table comes whole, with its rows."""
    table: Line | None = None
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if not raw:
            continue
        check_length(Place(raw, source=source, line=number))
        code = masked(raw[: _CODE.match(raw).end()]).rstrip()  # type: ignore[union-attr]
        start = len(code) - len(code.lstrip())
        if _FILLER.fullmatch(code):
            continue
        place = Place(raw, start, len(code), source, number)
        indented = table is not None and start > table.place.start
        kind = _kind(code[start:], table is not None, indented)
        if table is not None and kind is None:
            table.rows.append(place)
            continue
        if table is not None:
            yield table
        if kind in ("ask", "check"):
            rest = code[start + len(kind) :]
            place = at(place, len(code) - len(rest.lstrip()), len(code))
        table = Line("table", place) if kind == "table" else None
        if table is None:
            yield Line(kind or "other", place)
    if table is not None:
        yield table
