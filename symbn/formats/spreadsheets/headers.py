"""Finds the table in a file: its separator or worksheet, and the row of its header."""

import re
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from symbn.errors import ParseError, TooLarge
from symbn.formats.spreadsheets.cells import cleaned, heading_key
from symbn.formats.spreadsheets.grids import SEPARATORS, SPACE, Grid

_PREVIEW_ROWS = 60
_NUMERIC = re.compile(r"[-+]?[.,]?\d[-+\d.,/eE% ]*")


class _Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: int
    cells: Sequence[str]
    has_title: bool
    merit: tuple[int, ...]
    """How well the grid reads as a table under this header. More is better."""
    joins_lines: bool = False
    """Whether cells in quotes take in several lines, and leave all rows as wide as the header.

    No other separator can then be right, whatever it finds inside those cells.
    """


def _preview(grid: Grid) -> list[_Line]:
    lines: list[_Line] = []
    with closing(grid.records()) as records:
        every = (_Line(number, list(map(cleaned, cells))) for number, cells in records)
        try:
            filled = (line for line in every if "".join(line.cells).strip(SEPARATORS))
            lines.extend(islice(filled, _PREVIEW_ROWS))
        except (ParseError, TooLarge):
            # The separator may be the wrong one. If not, reading the rows meets this again.
            if not lines:
                raise
    return [line for line in lines if not (line.number == 1 and line.cells[0][:4] == "sep=")]


def _reads_as_names(lines: Sequence[_Line], at: int) -> bool:
    """No cell is a number, and none comes again in its column."""
    cells = lines[at].cells
    below = {pair for line in lines[at + 1 :] for pair in enumerate(line.cells)}
    return bool(below) and not any(
        _NUMERIC.fullmatch(cell) or (column, cell) in below
        for column, cell in enumerate(cells)
        if cell
    )


def _has_data_above(lines: Sequence[_Line], at: int) -> bool:
    """Whether a line between the first and this one comes again further down."""
    return any(above.cells == line.cells for above in lines[1:at] for line in lines[at:])


def _by_shape(lines: Sequence[_Line]) -> int:
    """A title is narrower than the table, or is set off from it by an empty row."""
    usual = median_low(line.filled for line in lines[len(lines) // 2 :])
    is_one_column = usual == 1 and not any(any(line.cells[1:]) for line in lines[-3:])
    first = 0
    if not is_one_column or lines[0].filled > 1:
        first = next((at for at, line in enumerate(lines) if line.filled > 1), 0)
    for at in range(first + 1, len(lines) - 1):
        above, line, below = lines[at - 1 : at + 2]
        is_wider = all(line.filled > title.filled for title in lines[:at])
        is_set_off = line.number > above.number + 1 and below.number == line.number + 1
        is_short = any(not title.cells[0] for title in lines[first:at]) or at > first + 4
        if line.filled >= usual and (is_wider or is_set_off) and not is_short:
            return at if _reads_as_names(lines, at) and not _has_data_above(lines, at) else first
    return first


def _lacks_corner(grid: Grid, lines: Sequence[_Line]) -> bool:
    """Whether each row starts with its own name, over which R writes no heading.

    With commas between the cells, one too many is more likely half of a decimal.
    """
    header, *rows = lines
    return (
        grid.separator not in ("", ",")
        and {(len(row.cells), row.filled) for row in rows} == {(header.filled + 1,) * 2}
        and len({row.cells[0] for row in rows}) == len(rows)
    )


def _are_numbered(rows: Sequence[_Line]) -> bool:
    return all(row.cells[0] == str(number) for number, row in enumerate(rows, 1))


def _is_spaced(header: Header, lines: Sequence[_Line], keys: Collection[str]) -> bool:
    """Whether spaces part the cells, or only the words of a single column."""
    names, rows = [cell for cell in header.cells if cell], lines[1:]
    if not set(SEPARATORS).isdisjoint("".join(names)):
        return False
    if sum(heading_key(name) in keys for name in names) > 1:
        return True
    has_row_names = not header.cells[0]
    return (
        not header.has_title
        and (len(names) > 1 or (has_row_names and _are_numbered(rows)))
        and {row.filled - has_row_names for row in rows} == {len(names)}
        and not any(cell.endswith(tuple(SEPARATORS)) for row in rows for cell in row.cells)
    )


def _is_data(line: _Line, header: _Line, expected: Collection[str]) -> bool:
    """Whether a row only happens to hold headings such as `1` or `a`, among other values."""
    keys = set(map(heading_key, line.cells))
    return (
        line.number > header.number
        and line.filled <= header.filled
        and all(key.isdigit() or len(key) == 1 for key in keys.intersection(expected))
        and any(re.search("[0-9@]", key) for key in keys.difference(expected))
    )


def _header(grid: Grid, lines: Sequence[_Line], expected: Collection[str]) -> Header:
    # The one heading over numbered rows is narrower than they are, and yet no title.
    at = 0 if _are_numbered(lines[1:]) and _lacks_corner(grid, lines) else _by_shape(lines)
    found = [
        0
        if _is_data(line, lines[at], expected)
        else len(set(map(heading_key, line.cells)).intersection(expected))
        for line in lines
    ]
    if max(found) > found[at] and (max(found) > 1 or _reads_as_names(lines, found.index(1))):
        at = found.index(max(found))
    header = lines[at]
    if _lacks_corner(grid, lines[at:]):
        header = header._replace(cells=["", *header.cells])
    merit: tuple[int, ...] = (found[at], header.filled > 1)
    joins_lines = False
    if grid.separator:
        rarer = set(SEPARATORS.partition(grid.separator)[0])
        even = [line for line in (header, *lines[at + 1 :]) if len(line.cells) == len(header.cells)]
        merit += (
            set(SEPARATORS).isdisjoint("".join(header.cells)),
            sum(rarer.isdisjoint("".join(line.cells)) for line in even),
            grid.separator == "," and header.filled == 1,
        )
        is_even = header.filled > 1 and len(even) == len(lines) - at > 1
        joins_lines = is_even and any("\n" in cell for line in even for cell in line.cells)
    return Header(grid, header.number, header.cells, at > 0, merit, joins_lines)


def headers(grids: Sequence[Grid], expected: Collection[str]) -> list[Header]:
    """The header of each grid that is not empty, the likeliest first."""
    keys = set(map(heading_key, expected))
    spaced = [grid for grid in grids[1:] if grid.separator == SPACE]
    found = [_header(g, lines, keys) for g in grids if g not in spaced and (lines := _preview(g))]
    found.sort(key=lambda header: (header.joins_lines, header.merit), reverse=True)
    # Spaces are tried last, where nothing else has found an expected heading, or two columns in
    # the first row.
    if found and not found[0].merit[0] and (found[0].has_title or not found[0].merit[1]):
        for grid in spaced:
            lines = _preview(grid)
            if lines and _is_spaced(own := _header(grid, lines, keys), lines, keys):
                return [own]
    return found
