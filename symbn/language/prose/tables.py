"""A table in working, with bars or in columns, as one line for each of its cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from symbn.language.lines import outermost
from symbn.language.prose.markup import Line
from symbn.language.prose.names import ShortNames
from symbn.model.events import Is
from symbn.model.names import state_text
from symbn.model.variable import Variable

_CALL = re.compile(r"\w[(\[]")
_PRODUCT = re.compile(r".*\w *(?:[×*·]| x ) *\w.*")
_VALUE = re.compile(r"[-(]*\.?[0-9]|\w+\(|[-–]$")


class Cell(NamedTuple):
    line: Line
    row: tuple[str, ...] = ()
    """The states of its row. Empty, too, for a line outside any table."""


def _cells(text: str) -> list[str]:
    has_bars = text.strip().startswith("|") or text.strip().endswith("|")
    has_bars |= any(outermost(r" \| ", text)) and not re.search(r"_\||[⊥⫫⟂]", text)
    cuts = [
        cut.span() for cut in outermost(r"\|" if has_bars else r"  +", text.expandtabs(4).strip())
    ]
    if not has_bars and "\t" in text:
        return [cell.strip() for cell in text.strip().split("\t")]
    text, edges = text.expandtabs(4).strip(), [0, *(edge for cut in cuts for edge in cut)]
    cells: list[str] = []
    for start, end in zip(edges[::2], [*edges[1::2], len(text)], strict=True):
        cell = text[start:end].strip()
        if cells and cell[:1] in ("=", "≈"):
            cells[-1] += f" {cell}"
        elif cell or (has_bars and 0 < start < end):
            cells.append(cell)
    return cells


def _is_header(cells: Sequence[str]) -> bool:
    is_heading = (
        not re.match(r"[-.]?[0-9]", own) and not any(outermost("[=≈∝⟨⟩]", own)) for own in cells
    )
    return len(cells) > 1 and all(is_heading)


def _state(heading: str, cell: str, names: ShortNames) -> Is | None:
    """If the heading is a variable, the state that the cell names."""
    variable = names.find(heading, states=False) if heading and cell else None
    if not isinstance(variable, Variable):
        return None
    found = names.setting(variable, cell) or names.one_event(cell.split())
    return found if isinstance(found, Is) and found.variable == variable else None


def _row(header: Sequence[str], line: Line, names: ShortNames) -> Iterator[Cell]:
    states: list[str] = []
    labels: list[str] = []
    for heading, cell in zip_longest(header, _cells(line.text), fillvalue=""):
        is_label = _CALL.search(cell) and not (_CALL.search(heading) or labels or states)
        if state := _state(heading, cell, names):
            states.append(f"{state.variable}={state_text(state.state)}")
        elif is_label or not _VALUE.match(cell):
            labels.append(cell)
            yield Cell(Line(line.number, cell))
        elif formula := next((own for own in (heading, *labels[-1:]) if _CALL.search(own)), None):
            yield Cell(Line(line.number, f"{formula} = {cell}"), tuple(states))
        else:
            said = " ".join([*states, *labels, _PRODUCT.sub("product", heading)])
            yield Cell(Line(line.number, f"{said}: {cell}"))


def with_tables_as_cells(lines: Sequence[Line], names: ShortNames) -> Iterator[Cell]:
    at = 0
    while at < len(lines):
        header = _cells(lines[at].text)

        def is_row(line: Line, width: int = len(header)) -> bool:
            cells = _cells(line.text)
            is_equation = bool(cells) and any(outermost("[=≈]", cells[0])) and "(" in cells[0]
            has_value = any(_VALUE.match(own) and not _CALL.match(own) for own in cells)
            return width <= len(cells) <= width + 1 and has_value and not is_equation

        following = (lines[later] for later in range(at + 1, len(lines)))
        rows = list(takewhile(is_row, following)) if _is_header(header) else []
        if not rows:
            yield Cell(lines[at])
        for row in rows:
            # Over the labels of the rows, the corner may be empty.
            is_short = len(_cells(row.text)) > len(header) and not names.find(header[0])
            yield from _row([""] * is_short + header, row, names)
        at += 1 + len(rows)
