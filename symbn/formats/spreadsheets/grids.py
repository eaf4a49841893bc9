"""The raw rows of a file. Each separator or worksheet gives a grid that may hold the table."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, TypeAlias

from symbn import limits
from symbn.errors import FileError, ParseError, SymbnError, TooLarge
from symbn.formats import decoding, files
from symbn.formats.spreadsheets.cells import workbook_text

WORKBOOKS = (".xlsx", ".xlsm")
SEPARATORS = "\t;,|"
"""Those that are rarer inside a cell come first."""
SPACE = " "
"""What R's `write.table` separates by. It is the commonest of all inside a cell."""

Records: TypeAlias = Generator[tuple[int, Sequence[str]], None, None]
"""Each row's number, as a spreadsheet shows it, and its cells."""
_Merges: TypeAlias = dict[int, list[tuple[int, int]]]
"""By first row, the column and the last row of each merged cell."""

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})["']""")
_BYTE_ORDER_MARK = "\ufeff"
WORKSHEET_ROWS = 2**20
_WORKSHEETS = 20


def _without_last_spaces(line: str) -> str:
    """Where spaces separate, they would start one more cell."""
    return line.rstrip(" \n") + ("\n" if line.endswith("\n") else "")


@dataclass(frozen=True)
class Delimited:
    path: Path
    encoding: str
    separator: str

    @contextmanager
    def lines(self) -> Iterator[Iterator[str]]:
        with files.opened(self.path) as file, io.TextIOWrapper(file, self.encoding) as text:
            if text.read(1) != _BYTE_ORDER_MARK:
                text.seek(0)
            yield iter(partial(text.readline, limits.LINE_CHARACTERS), "")

    def split(self, lines: Iterator[str], *, strict: bool = False) -> Any:
        if self.separator == SPACE:
            lines = map(_without_last_spaces, lines)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _watched(self, lines: Iterator[str]) -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if "\0" in line:
                raise FileError(f"{self.path} is not text. Save it as CSV UTF-8, or as XLSX.")
            if len(line) == limits.LINE_CHARACTERS:
                raise TooLarge(
                    f"{self.path}, row {number}: a row may have "
                    f"{limits.LINE_CHARACTERS:,} characters at most."
                )
            yield line
        # Ends up in the last cell if a quotation mark is still open.
        yield "\0"

    def records(self) -> Records:
        number = 0
        with self.lines() as lines:
            try:
                for number, cells in enumerate(self.split(self._watched(lines)), 1):
                    if not cells or not cells[-1].endswith("\0"):
                        yield number, cells
                    elif cells != ["\0"]:
                        raise ParseError(
                            f"{self.path}, row {number}: a quotation mark is never closed. "
                            "Close it, or remove it."
                        )
            except csv.Error:
                raise TooLarge(
                    f"{self.path}, row {number + 1}: a cell may have {csv.field_size_limit():,} "
                    "characters at most. Is a quotation mark never closed?"
                ) from None


@contextmanager
def _workbook(path: Path, *, results: bool = False) -> Iterator[Any]:
    import openpyxl

    with files.opened(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                    raise TooLarge(
                        f"{path} unpacks to more than the limit of "
                        f"{limits.WORKBOOK_BYTES // 2**20} MB. Save it as CSV."
                    )
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=results)
            yield book
        except (SymbnError, MemoryError):
            raise
        except Exception:  # openpyxl has no error of its own for a damaged file.
            raise FileError(
                f"{path} is damaged, has a password, or is no XLSX workbook. "
                "Open it in a spreadsheet and save it again."
            ) from None


@dataclass(frozen=True)
class Worksheet:
    path: Path
    title: str
    header_row: int = WORKSHEET_ROWS
    """Below it, a cell that is merged over several rows counts for each."""
    separator = ""

    def _merged(self, book: Any) -> _Merges:
        """Read-only openpyxl skips merged cells."""
        found: _Merges = {}
        if self.header_row < WORKSHEET_ROWS:
            from openpyxl.utils import range_boundaries

            with book[self.title]._get_source() as source:
                pieces = pairwise(chain([b""], iter(partial(source.read, 2**20), b"")))
                ranges = {ref for a, b in pieces for ref in _MERGED.findall(a[-200:] + b)}
            for column, first, _, last in (range_boundaries(ref.decode()) for ref in ranges):
                if column and first and last and self.header_row < first < last:
                    found.setdefault(first, []).append((column - 1, last))
        return found

    def _rows(self, book: Any) -> Iterator[tuple[int, Any]]:
        sheet = book[self.title]
        # Some programs state a wrong size, and the cells beyond it would be lost.
        sheet.reset_dimensions()
        rows = sheet.iter_rows()
        for number in range(1, WORKSHEET_ROWS + 1):
            with warnings.catch_warnings(action="ignore"):
                row = next(rows, None)
            if row is None:
                return
            yield number, row

    def _texts(self, book: Any) -> Generator[tuple[int, list[str]], None, None]:
        """A formula gives its saved result or, if it has none, its own text."""
        with ExitStack() as stack:
            results = None
            for number, row in self._rows(book):
                if any(cell.data_type == "f" for cell in row):
                    results = results or self._rows(
                        stack.enter_context(_workbook(self.path, results=True))
                    )
                    saved = next(cells for at, cells in results if at == number)
                    row = list(map(_result, row, saved))
                yield number, [_text(cell) for cell in row]

    def records(self) -> Records:
        with _workbook(self.path) as book, closing(self._texts(book)) as rows:
            merged = self._merged(book)
            yield from _filled_down(rows, merged) if merged else rows


def _filled_down(rows: Iterator[tuple[int, list[str]]], merged: _Merges) -> Records:
    running: dict[int, tuple[int, str]] = {}
    for number, texts in rows:
        running = {at: own for at, own in running.items() if own[0] >= number}
        for column, (_, text) in running.items():
            texts += [""] * (column + 1 - len(texts))
            texts[column] = text
        starting = (own for own in merged.get(number, ()) if own[0] < len(texts))
        running |= {column: (last, texts[column]) for column, last in starting}
        yield number, texts


def _result(formula: Any, saved: Any) -> Any:
    return formula if saved.value is None and saved.data_type == "n" else saved


def _text(cell: Any) -> str:
    return workbook_text(cell.value, cell.number_format or "" if cell.data_type == "n" else "")


Grid: TypeAlias = Delimited | Worksheet


def grids(path: Path) -> Sequence[Grid]:
    suffix = files.suffix(path)
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise FileError(f"{suffix} files are not read. Save {path} as XLSX or CSV.")
    if suffix in WORKBOOKS:
        with _workbook(path) as book:
            shown = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return [Worksheet(path, title) for title in shown[:_WORKSHEETS]]
    encoding = decoding.encoding_of(path)
    with Delimited(path, encoding, ",").lines() as lines:
        declared = _DECLARED.fullmatch("".join(islice(lines, 1)))
    separators = declared[1] if declared and declared[1] != '"' else SEPARATORS + SPACE
    return [Delimited(path, encoding, separator) for separator in separators]
