"""A table under its header: row by row, or counted."""

import csv
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.errors import ParseError, SymbnError
from symbn.formats.decoding import encoding_notes
from symbn.formats.spreadsheets import cells
from symbn.formats.spreadsheets.columns import columns_headed, missing_column
from symbn.formats.spreadsheets.grids import SPACE, Delimited, Worksheet, grids
from symbn.formats.spreadsheets.headers import headers

_BATCH = 200


class SpreadsheetRow(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: tuple[str, ...]
    """One for each heading, without the spaces around it."""
    fault: str = ""
    """Where in the file, and why, the cells may not be under their headings."""


@dataclass(frozen=True)
class Tally:
    """The distinct rows, and how often each occurs. Two may be equal but for their spacing."""

    texts: tuple[tuple[str, ...], ...]
    """For each column, its distinct cells in the order in which they first occur."""
    codes: NDArray[np.int32]
    """Cell `column` of distinct row `row` is `texts[column][codes[row, column]]`."""
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, counts: Mapping[tuple[str, ...], int], width: int) -> Self:
        """From how often each row occurs. A short row ends in empty cells."""
        known: list[dict[str, int]] = [{} for _ in range(width)]
        codes = np.empty((len(counts), width), np.int32, order="F")
        for column, own in enumerate(known):
            texts = (row[column] if column < len(row) else "" for row in counts)
            codes[:, column] = [own.setdefault(text, len(own)) for text in texts]
        return cls(tuple(map(tuple, known)), codes, np.fromiter(counts.values(), np.int64))

    def row(self, row: int) -> tuple[str, ...]:
        return tuple(texts[code] for texts, code in zip(self.texts, self.codes[row], strict=True))


def _letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _coded(rows: Iterator[Sequence[str]], width: int) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct texts, and the rows as positions among them."""
    codes: dict[str, int] = defaultdict(count().__next__)
    parts = [np.empty(0, np.int32)]
    while batch := list(islice(rows, _BATCH)):
        if set(map(len, batch)) != {width}:
            raise csv.Error("the rows differ in length")
        parts.append(np.fromiter(map(codes.__getitem__, chain.from_iterable(batch)), np.int32))
    return list(codes), np.concatenate(parts).reshape(-1, width)


def _tally(texts: Sequence[str], codes: NDArray[np.int32], counts: NDArray[np.int64]) -> Tally:
    own_texts = []
    own_codes = np.empty(codes.shape, np.int32, order="F")
    for position, column in enumerate(np.asfortranarray(codes).T):
        first = np.full(len(texts), len(column))
        np.minimum.at(first, column, np.arange(len(column)))
        present = np.flatnonzero(first < len(column))
        present = present[np.argsort(first[present])]
        own: dict[str, int] = {}
        first[present] = [own.setdefault(texts[code], len(own)) for code in present.tolist()]
        own_codes[:, position] = first[column]
        own_texts.append(tuple(own))
    return Tally(tuple(own_texts), own_codes, counts)


class Spreadsheet:
    """The table in a CSV, TSV or XLSX file. Each pass over its rows reads the file anew.

    Headings that are `expected` help to tell the header from a title above it. Columns without a
    heading and empty rows are left out. `notes` is complete once the rows have been read.
    """

    def __init__(self, path: str | PathLike[str], expected: Collection[str] = ()) -> None:
        self.source = str(path)
        found = headers(grids(Path(path)), expected)
        if not found:
            raise ParseError(f"{path} is empty. It needs a row of headings, then the table.")
        best = found[0]
        self._grid, self._width, self.header_row = best.grid, len(best.cells), best.row
        if isinstance(self._grid, Worksheet):
            self._grid = replace(self._grid, header_row=best.row)
        self._positions = [position for position, cell in enumerate(best.cells) if cell]
        self._unnamed = [position for position, cell in enumerate(best.cells) if not cell]
        self.header = tuple(" ".join(cell.split()) for cell in best.cells if cell)
        self._notes: dict[object, str] = {}
        if isinstance(best.grid, Worksheet) and len(found) > 1:
            self._notes["worksheet"] = f"{path}: only the worksheet '{best.grid.title}' is read."
        if isinstance(best.grid, Delimited):
            self._notes |= {note: note for note in encoding_notes(path, best.grid.encoding)}
        if best.grid.separator == SPACE:
            self._notes["spaces"] = (
                f"{path}: spaces are taken to separate the columns. If there is only one, put each "
                "of its cells in quotation marks."
            )
        if best.has_title:
            self._notes["title"] = f"{path}: row {best.row} is the header; those above are skipped."

    @property
    def notes(self) -> list[str]:
        return list(self._notes.values())

    def find_column(self, name: str) -> int | None:
        """The column with this heading: exactly, or else in another letter case or spacing."""
        found = columns_headed(self.header, name)
        if len(found) > 1:
            letters = " and ".join(_letters(self._positions[at]) for at in found[:2])
            raise ParseError(
                f"{self.where(self.header_row)}: columns {letters} are both headed '{name}'. "
                "Rename or remove one."
            )
        return found[0] if found else None

    def column(self, name: str) -> int:
        found = self.find_column(name)
        if found is None:
            raise missing_column(self.where(self.header_row), self.header, name)
        return found

    def where(self, row: int, column: int | None = None) -> str:
        """`data.csv, row 7, column C (Rain)`, to stand before a message."""
        return f"{self.source}, {self._place(row, column)}"

    def _place(self, row: int, column: int | None = None) -> str:
        if column is None:
            return f"row {row}"
        return f"row {row}, column {_letters(self._positions[column])} ({self.header[column]})"

    def where_first(self, column: int, text: str) -> str:
        """Where this text first stands in the column."""
        row = next(row for row in self.rows() if row.cells[column] == text)
        return self.where(row.number, column)

    def number(self, text: str, *, is_count: bool = False) -> Value | None:
        """The value of a cell, or None. A count such as `1,234` is refused as ambiguous."""
        group_marks = ",." if self._grid.separator == ";" else ","
        try:
            return cells.number(text, group_marks if is_count else "")
        except SymbnError as error:
            rows = (row for row in self.rows(keep_ragged=True) if text in row.cells)
            places = (self.where(row.number, row.cells.index(text)) for row in rows)
            raise ParseError(f"{next(places, self.source)}: {error.message}") from None

    def rows(self, *, keep_ragged: bool = False) -> Iterator[SpreadsheetRow]:
        """A row with too many or too few cells is an error or, if kept, has a `fault`."""
        with closing(self._grid.records()) as records:
            for number, raw in records:
                texts = list(map(cells.cleaned, raw))
                if number <= self.header_row or not any(texts):
                    continue
                fault = self._fault(number, texts)
                if fault and not keep_ragged:
                    raise ParseError(f"{self.source}, {fault}")
                texts += [""] * (self._width - len(texts))
                if not fault:
                    self._note_unnamed(number, texts)
                if any(named := tuple(map(texts.__getitem__, self._positions))) or fault:
                    yield SpreadsheetRow(number, named, fault)

    def first_empty_row(self) -> int | None:
        """The first below the header that has cells, all empty. A blank line has none."""
        with closing(self._grid.records()) as records:
            for number, raw in (own for own in records if own[0] > self.header_row and own[1]):
                if not any(cells.cleaned(raw[at]) for at in self._positions if at < len(raw)):
                    return number
        return None

    def _fault(self, row: int, texts: Sequence[str]) -> str:
        if isinstance(self._grid, Worksheet):
            return ""
        if (swallowed := self._swallowed(texts)) is not None:
            return (
                f"{self._place(row)}: a quotation mark is not closed, and takes in what follows, "
                f"from the line '{swallowed[:30]}…' on. Close it, or remove it."
            )
        sizes = f"the row has {len(texts)} of the header's {self._width} cells"
        if len(texts) <= self._positions[-1]:
            column = next(at for at, own in enumerate(self._positions) if own >= len(texts))
            return (
                f"{self._place(row, column)}: {sizes}. Add those that are missing, even if empty."
            )
        if any(texts[self._width :]):
            return (
                f"{self._place(row)}, column {_letters(self._width)}: the row has {len(texts)} "
                f"cells, but the header has {self._width}. "
                f"Put a cell that holds {self._grid.separator!r} in quotation marks."
            )
        return ""

    def _swallowed(self, texts: Sequence[str]) -> str | None:
        """The second line of a ragged row whose lines would each be a whole row."""
        separator = self._grid.separator
        lines = separator.join(texts).split("\n")
        if len(lines) == 1:
            return None
        is_ragged = len(texts) != self._width or any(text.count('"') % 2 for text in texts)
        are_rows = all(line.count(separator) >= self._width - 1 for line in lines if line)
        return next(filter(None, lines[1:]), None) if is_ragged and are_rows else None

    def _note_unnamed(self, row: int, texts: Sequence[str]) -> None:
        for position in chain(self._unnamed, range(self._width, len(texts))):
            if texts[position] and position not in self._notes:
                self._notes[position] = (
                    f"{self.where(row)}: column {_letters(position)} of the sheet has no heading, "
                    "and is left out."
                )

    def tally(self) -> Tally:
        """Counts the rows, in memory that grows with the distinct ones."""
        if isinstance(self._grid, Delimited) and (tally := self._tally_lines(self._grid)):
            return tally
        known: dict[str, str] = {}
        rows = Counter(tuple(map(known.setdefault, row.cells, row.cells)) for row in self.rows())
        return Tally.of(rows, len(self.header))

    def _tally_lines(self, grid: Delimited) -> Tally | None:
        """Splits only the distinct lines. None unless each line is one regular row."""
        counted: Counter[str] = Counter()
        with grid.lines() as lines:
            next(islice(grid.split(lines), self.header_row - 1, None))
            counted.update(lines)
        for line in [line for line in counted if not line.strip(f"{grid.separator} \n")]:
            del counted[line]
        if max(map(len, counted), default=0) == limits.LINE_CHARACTERS:
            return None
        try:
            raw, codes = _coded(grid.split(iter(counted), strict=True), self._width)
        except csv.Error:
            return None
        texts = list(map(cells.cleaned, raw))
        is_filled = np.array(list(map(bool, texts)), bool)[codes]
        if len(codes) != len(counted) or is_filled[:, self._unnamed].any() or "\0" in "".join(raw):
            return None
        kept, counts = is_filled.any(axis=1), np.fromiter(counted.values(), np.int64)
        return _tally(texts, codes[kept][:, self._positions], counts[kept])
