"""Which column of a class's table holds the IDs, the variants, and each question's answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symbn.errors import ParseError, UnknownName, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow
from symbn.formats.spreadsheets.columns import notes_on_left_out
from symbn.marking.papers import VARIANT, Task, label_key

_ID = re.compile(
    r"(?:(?:student|candidate|exam|sis|sis user|user|matriculation) ?)?id(?: number)?"
    r"|(?:student|candidate|exam|matriculation|roll) (?:number|no|nr)|sid|matrikel(?:nummer| ?nr)"
)
_NAME = re.compile(r"student|candidate|user ?name|login|e ?mail(?: address)?|(?:\w+ )?name")


class Columns(NamedTuple):
    student: int
    variant: int | None
    answers: list[int]
    notes: list[str]

    def is_student(self, row: SpreadsheetRow) -> bool:
        return True

    def given(self, row: SpreadsheetRow) -> list[str]:
        return [row.cells[at] for at in self.answers]


def _column_of(task: Task, sheet: Spreadsheet, keys: Sequence[str], labels: set[str]) -> int | None:
    """By its label, by its wording, or by a heading such as `Q1: How likely…` or `Q1 (2 pts)`."""
    if (found := sheet.find_column(task.label)) is not None:
        return found
    own = label_key(task.label)
    starts = [label_key(re.split(r": |\. | [-–(\[]", heading)[0]) for heading in sheet.header]
    for fitting in (
        # Moodle's "Question 1" holds the wording, and its "Response 1" the answer.
        [at for at, key in enumerate(keys) if key == f"response {own}"],
        [at for at, key in enumerate(keys) if key == own],
        [at for at, key in enumerate(keys) if key and key == label_key(task.line.wording)],
        [at for at, start in enumerate(starts) if start == own and keys[at] not in labels],
    ):
        if len(fitting) > 1:
            raise ParseError(
                f"{sheet.where(sheet.header_row)}: '{sheet.header[fitting[0]]}' and "
                f"'{sheet.header[fitting[1]]}' could both be {task.label}. Head one just so."
            )
        if fitting:
            return fitting[0]
    return None


def find_columns(
    sheet: Spreadsheet, rows: Sequence[SpreadsheetRow], tasks: Sequence[Task], id_column: str | None
) -> Columns:
    keys, labels = list(map(label_key, sheet.header)), {label_key(t.label) for t in tasks}
    found = {task.label: _column_of(task, sheet, keys, labels) for task in tasks}
    if missing := [label for label, column in found.items() if column is None]:
        raise UnknownName(
            f"{sheet.where(sheet.header_row)}: no column is headed {listing(missing)}. Head each "
            f"column of answers with its question's label. The columns are {listing(sheet.header)}."
        )
    answers = [column for column in found.values() if column is not None]
    if len(set(answers)) < len(answers):
        raise ParseError(
            f"{sheet.where(sheet.header_row)}: two questions fit one column. Head the columns "
            f"{listing(found)}."
        )
    variant = sheet.find_column(VARIANT)
    others = [at for at in range(len(keys)) if at not in (variant, *answers)]
    if not others and id_column is None:
        raise ParseError(f"{sheet.source} has no column for the students. Add one, headed ID.")
    named = (at for kind in (_ID, _NAME) for at in others if kind.fullmatch(keys[at]))
    student = next(named, others[0]) if id_column is None else sheet.column(id_column)
    notes = []
    if id_column is None and keys[student] != "id":
        notes.append(f"{sheet.source}: the column '{sheet.header[student]}' gives the IDs.")
    left = (sheet.header[at] for at in others if at != student)
    unused = [own for own in left if not any(k.fullmatch(label_key(own)) for k in (_ID, _NAME))]
    notes += notes_on_left_out(sheet.source, unused, "question")
    return Columns(student, variant, answers, notes)
