"""The data files that questions name, as tables on the paper."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from symbn.errors import SymbnError
from symbn.exams.exam import Problem
from symbn.exams.template import Variant
from symbn.formats.spreadsheets import Spreadsheet
from symbn.topics.learning.reading.columns import COUNT_HEADINGS
from symbn.working.records import Block, Grid, remark

_MOST_ROWS = 32


def _columns(sheet: Spreadsheet, variant: Variant) -> list[int]:
    """Those of variables and counts. A question may name another column for its counts."""
    asked = " ".join(own.question for own in variant.questions)
    counts = (a or b for a, b in re.findall(r'count *[:=] *(?:"([^"]*)"|(\w+))', asked))
    names = (*(own.name for own in variant.model.variables), *COUNT_HEADINGS, *counts)
    return sorted({at for name in names if (at := sheet.find_column(name)) is not None})


def _blocks(path: Path, variant: Variant) -> Iterator[Block]:
    """The rows as they are or, if those are many, how often each occurs. Else nothing."""
    sheet = Spreadsheet(path, [own.name for own in variant.model.variables])
    columns = _columns(sheet, variant)
    rows = [tuple(row.cells[at] or "?" for at in columns) for row in sheet.rows()]
    header = [sheet.header[at] for at in columns]
    if len(rows) > _MOST_ROWS:
        rows = [(*row, str(count)) for row, count in Counter(rows).items()]
        header.append("Number of such rows")
    if columns and len(rows) <= _MOST_ROWS:
        cells = tuple(tuple((cell,) for cell in row) for row in rows)
        yield Grid(tuple((own,) for own in header), cells)
        yield from [remark("A ? is a missing value.")] if any("?" in own for own in rows) else ()


def data_blocks(problem: Problem) -> tuple[list[Block], list[str]]:
    """The data that fit on a page, and a note on each file that does not."""
    blocks, notes = list[Block](), []
    for name, path in problem.data.items():
        try:
            table = list(_blocks(path, problem.variants[0]))
        except SymbnError:  # A question may name a model's file too.
            table = []
        if table:
            blocks += remark(f"These are the data of {name.as_posix()}:"), *table
        else:
            notes.append(f"{name} is no table that fits on a page. Hand out the file itself.")
    return blocks, notes
