"""Writes a table as CSV, TSV or XLSX, so that a spreadsheet runs none of its text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from symbn.algebra.numerals import DECIMAL
from symbn.errors import FileError, TooLarge
from symbn.formats import files, saving
from symbn.formats.spreadsheets.cells import FORMULA_SIGNS
from symbn.formats.spreadsheets.grids import WORKSHEET_ROWS

Cell: TypeAlias = str | int | float | Decimal | None

_SIGNED = re.compile(rf"[-+]{DECIMAL}%?")
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PREVIEW_ROWS = 5000
_WIDEST_COLUMN = 60


def check_writable(path: Path) -> None:
    """Refuses a name that tells no format, before any work is spent on the rows."""
    if path.suffix.lower() != ".xlsx" and files.suffix(path) not in (".csv", ".tsv"):
        raise FileError(
            f"cannot tell the format for {path}. Its name must end in .csv, .tsv, .xlsx."
        )


def _guarded(cell: Cell) -> Cell:
    if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_SIGNS):
        return cell if _SIGNED.fullmatch(cell) else f"'{cell}"
    return cell


def _write_delimited(
    file: IO[bytes], first: Sequence[Sequence[Cell]], rest: Iterable[Sequence[Cell]], separator: str
) -> None:
    # Excel takes a file for UTF-8 only if it has a byte-order mark, which trips other programs.
    encoding = "utf-8" if str(first).isascii() else "utf-8-sig"
    guarded = lru_cache(maxsize=4096, typed=True)(_guarded)
    text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
    rows = (map(guarded, row) for row in chain(first, rest))
    csv.writer(text, delimiter=separator).writerows(rows)
    text.detach()


def _write_workbook(file: IO[bytes], rows: Sequence[Sequence[Cell]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(rows) > WORKSHEET_ROWS:
        raise TooLarge(f"a worksheet holds {WORKSHEET_ROWS:,} rows at most. Write a .csv file.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*rows[:_PREVIEW_ROWS], strict=False), 1):
        width = min(_WIDEST_COLUMN, max(len(str(cell)) for cell in column) + 2)
        sheet.column_dimensions[get_column_letter(number)].width = width

    def stored(value: Cell) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, NOT_IN_XML.sub("\ufffd", value))
        cell.data_type = "s"
        if value.startswith(FORMULA_SIGNS):
            cell.quotePrefix = True
        return cell

    for row in rows:
        sheet.append(list(map(stored, row)))
    book.save(file)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    file = io.BytesIO()
    _write_delimited(file, [header, *rows], (), ",")
    return file.getvalue()


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Text stays text and numbers stay numbers. A failure leaves an old file as it was."""
    check_writable(path)
    rest = iter(rows)
    first = [header, *islice(rest, _PREVIEW_ROWS)]
    with saving.replacing(path) as file:
        if files.suffix(path) == ".xlsx":
            _write_workbook(file, [*first, *islice(rest, WORKSHEET_ROWS)])
        else:
            _write_delimited(file, first, rest, "\t" if files.suffix(path) == ".tsv" else ",")
