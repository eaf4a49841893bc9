"""A table in working, with bars or in columns, as one line for each of its cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from symbn.language.lines import outermost
from symbn.language.prose.markup import Line
from symbn.language.prose.names import ShortNames
from symbn.model.names import state_text
from symbn.model.variable import Variable

_CALL = re.compile(r"\w[(\[]")
_VALUE = re.compile(r"[-(]*\.?[0-9]|\w+\(|[-–]$")


class Cell(NamedTuple):
    line: Line
    row: tuple[str, ...] = ()
    """The states of its row. Empty, too, for a line outside any table."""


def _cells(text: str) -> list[str]:
    has_bars = text.strip().startswith("|") or text.strip().endswith("|")
    cuts = [cut.span() for cut in outermost(r"\|" if has_bars else r"  +", text.expandtabs(4).strip())]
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
    is_heading = (not re.match(r"[-.]?[0-9]", own) and not any(outermost("[=≈∝⟨⟩]", own)) for own in cells)
    return len(cells) > 1 and all(is_heading)


def _row(header: Sequence[str], line: Line, names: ShortNames) -> Iterator[Cell]:
    cells, states, labels = _cells(line.text), [], []
    for heading, cell in zip([*header, *[""] * len(cells)], cells, strict=False):
        variable = names.find(heading, states=False) if heading else None
        setting = names.setting(variable, cell) if isinstance(variable, Variable) and cell else None
        if isinstance(variable, Variable) and setting is None:
            setting = names.one_event(cell.split()) if not _VALUE.match(cell) else None  # type: ignore[assignment]
        if setting is not None and hasattr(setting, "state"):
            states.append(f"{setting.variable}={state_text(setting.state)}")
        elif not _VALUE.match(cell) or (_CALL.search(cell) and not _CALL.search(heading) and not labels and not states):
            labels.append(cell)
            yield Cell(Line(line.number, cell))
        elif _CALL.search(heading):
            yield Cell(Line(line.number, f"{heading} = {cell}"), tuple(states))
        elif labels and _CALL.search(labels[-1]):
            yield Cell(Line(line.number, f"{labels[-1]} = {cell}"), tuple(states))
        else:
            yield Cell(Line(line.number, f"{' '.join([*states, *labels, heading])}: {cell}"))


def with_tables_as_cells(lines: Sequence[Line], names: ShortNames) -> Iterator[Cell]:
    at = 0
    while at < len(lines):
        header = _cells(lines[at].text)

        def is_row(line: Line, width: int = len(header)) -> bool:
            cells = _cells(line.text)
            is_equation = bool(cells) and any(outermost("[=≈]", cells[0])) and "(" in cells[0]
            has_value = any(map(_VALUE.match, cells))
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
