"""The points that a person has put in the place of `review`, in a file of marks."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from symbn.errors import ParseError, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow
from symbn.marking.classes.scripts import REVIEW, Script
from symbn.marking.papers import Task


def _points(table: Spreadsheet, row: SpreadsheetRow, column: int, task: Task) -> Decimal | None:
    text = row.cells[column]
    if text.casefold() in ("", REVIEW):
        return None
    value = table.number(text)
    points = None if value is None or "%" in text else round(Decimal(value.p) / value.q, 4)
    if points is None or not 0 <= points <= task.terms.points:
        raise ParseError(
            f"{table.where(row.number, column)}: '{text[:40]}' is no number of points from 0 to "
            f"{task.terms.points}. Write one, or leave '{REVIEW}'."
        )
    return points


def with_reviewed(
    scripts: Sequence[Script], tasks: Sequence[Task], path: str | os.PathLike[str]
) -> tuple[list[Script], list[str]]:
    """Only what symbn leaves to a person is taken. A note names other marks that differ.

    A doubt about a whole script goes once its cell in the column `review` is empty.
    """
    table = Spreadsheet(path, ["id", *(task.label for task in tasks)])
    column, rows = table.column("id"), list(table.rows())
    listed = Counter(row.cells[column].casefold() for row in rows)
    marked = Counter(script.id.casefold() for script in scripts)
    sure = {key for key in listed if key and listed[key] == marked[key] == 1}
    by_id = {key: row for row in rows if (key := row.cells[column].casefold()) in sure}
    column_of = cache(table.column)
    remarks, changed, differing = table.find_column(REVIEW), [], []
    for script in scripts:
        if row := by_id.get(script.id.casefold()):
            marks = dict(script.marks)
            for task in tasks:
                mark, points = marks[task.label], _points(table, row, column_of(task.label), task)
                if points is not None and mark.points is None:
                    marks[task.label] = replace(mark, points=points, doubt="")
                elif points not in (None, mark.points):
                    differing.append(f"{task.label} of {script.id}")
            is_seen = remarks is not None and not row.cells[remarks]
            script = replace(script, marks=marks, doubts=() if is_seen else script.doubts)
        changed.append(script)
    notes = list(table.notes)
    if differing:
        notes.append(
            f"{path} has other points than symbn gives for {listing(differing, 5)}. Only those in "
            f"the place of '{REVIEW}' are taken."
        )
    if unknown := [key for key in listed if key not in sure]:
        notes.append(f"{path}: these IDs are doubled or unknown, and left out: {listing(unknown)}.")
    return changed, notes
