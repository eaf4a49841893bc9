"""Where data come from: a file, rows in Python, or a data frame. All become tallied text."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbn.algebra.numbers import Value, read_number
from symbn.errors import Message, Option, ParseError, listing
from symbn.formats.files import suffix
from symbn.formats.spreadsheets import Spreadsheet, Tally
from symbn.formats.spreadsheets.columns import columns_headed

Source: TypeAlias = str | PathLike[str] | Iterable[Mapping[str, Any]] | Iterable[Sequence[Any]]
"""A path, a data frame, an array, a mapping for each row, or a header and then sequences."""


class Records(ABC):
    """A table of cases under its header."""

    source: str
    header: tuple[str, ...]
    tally: Tally
    notes: list[str]
    categories: Mapping[int, tuple[str, ...]] = MappingProxyType({})
    """The states that a column declares, whether or not they occur."""
    blank_cases = 0
    """Rows of only gaps, which the tally leaves out. A file's empty rows are none."""
    is_header_a_row = True
    """If so it may be a first case, which the names of a data frame's columns are not."""

    def notes_on_empty_rows(self) -> list[str]:
        """For work in which a case that shows nothing would count."""
        return []

    @abstractmethod
    def find_column(self, name: str) -> int | None: ...

    def number(self, text: str, is_count: bool = False) -> Value | None:
        return read_number(text)

    @abstractmethod
    def where(self, row: int | None, column: int | None = None) -> str:
        """For a message. `row` counts among those of the tally; None is the header."""


class _File(Records):
    def __init__(self, path: str | PathLike[str], expected: Collection[str]) -> None:
        self._sheet = Spreadsheet(path, expected)
        self.source, self.header = self._sheet.source, self._sheet.header
        self.tally, self.notes = self._sheet.tally(), self._sheet.notes

    def notes_on_empty_rows(self) -> list[str]:
        if (row := self._sheet.first_empty_row()) is None:
            return []
        return [
            f"{self._sheet.where(row)}: an empty row is no case. If it is one in which nothing was "
            "seen, write ? in its cells."
        ]

    def find_column(self, name: str) -> int | None:
        return self._sheet.find_column(name)

    def number(self, text: str, is_count: bool = False) -> Value | None:
        return self._sheet.number(text, is_count=is_count)

    def where(self, row: int | None, column: int | None = None) -> str:
        if row is None:
            return self._sheet.where(self._sheet.header_row, column)
        cells = self.tally.row(row)
        number = next(own.number for own in self._sheet.rows() if own.cells == cells)
        return self._sheet.where(number, column)


def _text(cell: Any) -> str:
    """None, NaN and the missing values of pandas are empty. The text 'None' is a state."""
    if isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    if isinstance(cell, str):
        return cell.strip()
    is_missing = cell is None or type(cell).__name__ == "NAType" or np.any(cell != cell)
    return "" if is_missing else str(cell)


class _Rows(Records):
    source = "the data"

    def __init__(self, header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> None:
        """`header` may grow while the rows are read."""
        self.is_header_a_row = False
        counts: Counter[tuple[str, ...]] = Counter()
        self._numbers: list[int] = []
        for number, row in enumerate(rows, 1):
            cells = tuple(map(_text, row))
            if any(cells):
                if cells not in counts:
                    self._numbers.append(number)
                counts[cells] += 1
            else:
                self.blank_cases += 1
        self.header = tuple(str(name).strip() for name in header)
        self.notes = []
        self.tally = Tally.of(counts, len(self.header))

    def find_column(self, name: str) -> int | None:
        found = columns_headed(self.header, name)
        if len(found) > 1:
            raise ParseError(f"the data have two columns called '{name}'. Rename or remove one.")
        return found[0] if found else None

    def where(self, row: int | None, column: int | None = None) -> str:
        own = "" if row is None else f", row {self._numbers[row]}"
        return f"the data{own}" + ("" if column is None else f", column {self.header[column]}")


def _is_row(row: Any) -> bool:
    return isinstance(row, Sequence) and not isinstance(row, str | bytes)


def _not_data(thing: Any) -> ParseError:
    return ParseError(
        "data are a path, a data frame, an array, a dict for each row, or a header followed by a "
        f"list for each row; not {thing!r:.60}."
    )


def _cells(rows: Iterable[Any], header: list[Any]) -> Iterator[Sequence[Any]]:
    """Fills in `header`: from the first row, or from the keys of the rows as they come."""
    number = 0
    for row in rows:
        if isinstance(row, np.ndarray):
            row = row.tolist()
        elif hasattr(row, "_asdict"):
            row = row._asdict()
        if isinstance(row, Mapping):
            header += (name for name in row if name not in header)
            row = [row.get(name) for name in header]
        elif not _is_row(row):
            raise _not_data(row)
        elif not header:
            header.extend(row)
            continue
        number += 1
        if len(row) != len(header):
            column = f"column {header[len(row)]}" if len(row) < len(header) else "past the end"
            raise ParseError(
                f"the data, row {number}, {column}: the row has {len(row)} cells, but the header "
                f"has {len(header)}. Write None for a value that is missing."
            )
        yield row


def _of_rows(rows: Iterable[Any]) -> _Rows:
    header: list[Any] = []
    records = _Rows(header, _cells(rows, header))
    records.is_header_a_row = True
    return records


def _of_frame(frame: Any) -> _Rows:
    records = _Rows(list(frame.columns), frame.itertuples(index=False, name=None))
    if named := [name for name in frame.index.names if name is not None]:
        records.notes.append(
            f"the frame's index is left out: {listing(named)}. If it holds a variable, call "
            "reset_index() first."
        )
    kinds = enumerate(frame.dtypes)
    records.categories = {
        at: tuple(map(_text, kind.categories)) for at, kind in kinds if hasattr(kind, "categories")
    }
    return records


def _of_array(array: NDArray[Any]) -> _Rows:
    """Its fields name the columns, or else a first row of names. Without either they are 0, 1, …"""
    if array.ndim not in ((1,) if array.dtype.names else (1, 2)):
        raise ParseError(
            "an array of data has a row for each case and a column for each variable, and this "
            f"one has the shape {array.shape}. Reshape it."
        )
    rows = array.tolist()
    if array.dtype.names:
        return _Rows(array.dtype.names, rows)
    if not rows or (array.ndim == 1 and (_is_row(rows[0]) or isinstance(rows[0], Mapping))):
        return _of_rows(rows)
    first, *rest = rows = rows if array.ndim == 2 else [[cell] for cell in rows]
    are_names = all(isinstance(cell, str | bytes) for cell in first) and not any(
        _text(name) == _text(cell) for row in rest for name, cell in zip(first, row, strict=True)
    )
    if are_names:
        records = _Rows(list(map(_text, first)), rest)
        records.notes.append(f"the array's first row is its header: {listing(records.header)}.")
    else:
        records = _Rows(range(len(first)), rows)
        records.notes.append(f"the array has no header. Its columns are {listing(records.header)}.")
    return records


def records_of(source: Source, expected: Collection[str]) -> Records:
    if isinstance(source, str | PathLike):
        if suffix(Path(source)) in (".bn", ".bif"):
            raise ParseError(
                f"{source} is a model, and data are a CSV or XLSX file."
                + Message(" Give it with ", Option("model"), ".")
            )
        return _File(source, expected)
    if hasattr(source, "itertuples"):
        return _of_frame(source)
    if isinstance(source, np.ndarray):
        return _of_array(source)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        raise _not_data(source)
    return _of_rows(source)
