"""What each student handed in, from a table with a column for each label."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symbn.errors import QuestionError, UnknownName, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow
from symbn.marking.classes.columns import Columns, find_columns
from symbn.marking.classes.headings import Heading
from symbn.marking.papers import VARIANT, Paper, Task, variant_key
from symbn.marking.problems import ONLY, Variants, first_of


class Given(NamedTuple):
    text: str
    doubt: str = ""
    """Why it cannot be marked, if it cannot."""
    may_be_cut: bool = False
    """If so, it cannot be called wrong."""


class Submission(NamedTuple):
    row: SpreadsheetRow
    variants: Sequence[str]
    """For each problem, as the table calls it."""
    answers: Sequence[Sequence[Given]]
    """For each problem, one for each part."""
    fault: str = ""
    """Why none of it can be marked."""


class Submissions(NamedTuple):
    each: Sequence[Submission]
    student: int
    """The column of the IDs."""
    beside: Sequence[Heading]
    """The columns that may say who a student is."""
    notes: Sequence[str]
    later: Sequence[Heading] = ()
    """As in `Columns`."""


def _check_is_one_sheet(
    paper: Paper, table: Spreadsheet, rows: Sequence[SpreadsheetRow], column: int | None
) -> None:
    named = set() if column is None else {variant_key(row.cells[column]) for row in rows} - {""}
    stem = Path(paper.source).stem
    if paper.document.ranges:
        cause = f"{paper.source} has ranges, so it only describes variants"
    elif len(named) > 1:
        cause = f"{table.source} has several variants, and {paper.source} is one sheet"
    elif stem.startswith(f"{VARIANT}-") and named - {variant_key(stem)}:
        cause = f"{table.source} answers another variant than {paper.source}"
    else:
        return
    raise QuestionError(f"{cause}. In its place, give the folder that 'symbn exercise' wrote.")


def _columns(
    table: Spreadsheet,
    rows: Sequence[SpreadsheetRow],
    tasks: Sequence[Task],
    in_prose: Sequence[Task],
    id_column: str | None,
) -> tuple[Columns, list[Task]]:
    """With the parts that have one. Those in prose need none, since they may be on paper."""
    try:
        return find_columns(table, rows, tasks, id_column), list(tasks)
    except UnknownName:
        if not in_prose or not (rest := [task for task in tasks if task not in in_prose]):
            raise
    return find_columns(table, rows, rest, id_column), rest


def from_columns(
    table: Spreadsheet,
    rows: Sequence[SpreadsheetRow],
    problems: Sequence[Variants],
    in_prose: Sequence[Task],
    id_column: str | None,
) -> Submissions:
    """A student has the same variant of every problem."""
    firsts = list(map(first_of, problems))
    tasks = [task for paper in firsts for task in paper.tasks]
    columns, headed = _columns(table, rows, tasks, in_prose, id_column)
    rows = list(filter(columns.is_student, rows))
    has_variants = any(ONLY not in own for own in problems)
    for own in (own[ONLY] for own in problems if ONLY in own):
        _check_is_one_sheet(own, table, rows, None if has_variants else columns.variant)
    if columns.variant is None and any(len(own) > 1 for own in problems):
        table.column(VARIANT)
    cells = [dict(zip(headed, columns.given(row), strict=True)) for row in rows]
    unseen = [task for task in in_prose if not any(own.get(task) for own in cells)]

    def submission(row: SpreadsheetRow, given: dict[Task, str]) -> Submission:
        answers = [
            [Given("", "not in the table.") if t in unseen else Given(given[t]) for t in own.tasks]
            for own in firsts
        ]
        if columns.variant is None:
            return Submission(row, [next(iter(own)) for own in problems], answers)
        return Submission(row, [row.cells[columns.variant]] * len(problems), answers)

    notes = list(columns.notes)
    if unseen:
        labels = listing(task.label for task in unseen)
        notes.append(f"{table.source} has no answers to {labels}, which a person must mark.")
    each = list(map(submission, rows, cells))
    return Submissions(each, columns.student, columns.beside, notes, columns.later)
