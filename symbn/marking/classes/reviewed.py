"""The points that a person has put in the place of `review`, in a file of marks."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from symbn.errors import ParseError, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow
from symbn.marking.classes.scripts import REVIEW, Script
from symbn.marking.papers import Task


def _points(table: Spreadsheet, row: SpreadsheetRow, task: Task) -> Decimal | None:
    text = row.cells[column := table.column(task.label)]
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
    """Only what symbn leaves to a person is taken. A note names other marks that differ."""
    table = Spreadsheet(path, ["id", *(task.label for task in tasks)])
    column, rows = table.column("id"), list(table.rows())
    counts = Counter(row.cells[column].casefold() for row in rows)
    by_id = {key: row for row in rows if counts[key := row.cells[column].casefold()] == 1 and key}
    changed, differing = [], []
    for script in scripts:
        marks, row = dict(script.marks), by_id.pop(script.id.casefold(), None)
        for task in tasks if row else ():
            mark, points = marks[task.label], row and _points(table, row, task)
            if isinstance(points, Decimal) and mark.points is None:
                marks[task.label] = replace(mark, points=points, doubt="")
            elif isinstance(points, Decimal) and points != mark.points:
                differing.append(f"{task.label} of {script.id}")
        changed.append(replace(script, marks=marks))
    notes = list(table.notes)
    if differing:
        notes.append(
            f"{path} has other points than symbn gives for {listing(differing, 5)}. Only those in "
            f"the place of '{REVIEW}' are taken."
        )
    if unknown := [*by_id, *(key for key, count in counts.items() if count > 1)]:
        notes.append(f"{path}: these IDs are doubled or unknown, and left out: {listing(unknown)}.")
    return changed, notes
