"""What each student handed in, from a table with a column for each label."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symbn.errors import QuestionError, UnknownName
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


_ON_PAPER = Given("", "in prose, and not in the table.")


class Submission(NamedTuple):
    row: SpreadsheetRow
    id: str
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

    def submission(row: SpreadsheetRow) -> Submission:
        cells = dict(zip(headed, columns.given(row), strict=True))
        answers = [
            [
                _ON_PAPER if t in in_prose and not cells.get(t) else Given(cells[t])
                for t in own.tasks
            ]
            for own in firsts
        ]
        at = columns.variant
        variants = [next(iter(own)) if at is None else row.cells[at] for own in problems]
        return Submission(row, row.cells[columns.student], variants, answers)

    each = list(map(submission, rows))
    return Submissions(each, columns.student, columns.beside, columns.notes, columns.later)
