"""What each student handed in, from a platform's export for questions that symbn wrote.

Moodle's Responses report has each question's text in a cell, and the response in another. Canvas's
Student Analysis has the text in a heading, the responses below it, and their points beside them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

from symbn.errors import ParseError, counted, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow
from symbn.marking.classes.columns import student_column
from symbn.marking.classes.headings import read_headings
from symbn.marking.classes.scores import NO_ANSWER
from symbn.marking.classes.students import Kind, is_summary, kind_by_heading
from symbn.marking.classes.submissions import Given, Submission, Submissions
from symbn.marking.forms import FORMS, Box, Form, reference_in, reference_text
from symbn.marking.problems import Variants, first_of
from symbn.marking.verdicts import quotation
from symbn.model.names import folded

_FIRST_PART = re.compile(r"(\D{1,20}?)1 ?:")
"""`part 1:`, in the student's language."""
_UNFINISHED = "in progress", "overdue", "never submitted", "not started"
_GRADE = re.compile(r"\D+/ ?[0-9]+(?:[.,][0-9]+)?")
_NOT_ASKED = Given("", "the export has no question for it.")


class _Response(NamedTuple):
    reference: str
    text: str


def _plain(text: str) -> str:
    return " ".join(folded(text).split())


def _in_parts(text: str, count: int) -> list[str] | None:
    """Moodle's `part 1: x; part 2: y`."""
    if not (first := _FIRST_PART.match(text)):
        return None
    _, *pieces = re.split(rf"(?:^|;)\s*{re.escape(first[1])}([0-9]+) ?:", text)
    return pieces[1::2] if pieces[::2] == [str(n + 1) for n in range(count)] else None


def _at_commas(text: str) -> list[str]:
    """Canvas's `x,y`, in which a student's own comma has a backslash."""
    return [piece.replace("\\,", ",") for piece in re.split(r"(?<!\\),", text)]


def _chosen(box: Box, text: str) -> str | None:
    return next((own for shown, own in box.options.items() if _plain(shown) == _plain(text)), None)


def _in_blanks(text: str, boxes: Sequence[Box]) -> list[str] | None:
    """A list that was left empty leaves no gap, so the others are found by their options."""
    pieces = _at_commas(text)
    if len(pieces) == len(boxes):
        return pieces
    found = [next((p for p in pieces if _chosen(box, p) is not None), "") for box in boxes]
    return found if [own for own in found if own] == pieces else None


def _answer(box: Box, text: str, is_canvas: bool) -> str | None:
    """As symbn reads it. None if the ticks are no set."""
    if not (box.is_multiple and text):
        # A proof was typed with a semicolon after each line, in case the lines are run together.
        return _chosen(box, text) or re.sub(r";\s*(?:\n|$)", "\n", text).strip()
    ticked = [_chosen(box, own) for own in (_at_commas(text) if is_canvas else text.split(";"))]
    if None in ticked or ("" in ticked and ticked[1:]):
        return None
    return "{" + ", ".join(filter(None, ticked)) + "}"


def _answers(form: Form, text: str, is_canvas: bool) -> Iterator[tuple[str, Given]]:
    """Each with the label of its part."""
    text, count = "" if text in NO_ANSWER else text.replace("\u00a0", " "), len(form.boxes)
    pieces: list[str] | None = [text] * count
    if text and form.is_embedded:
        pieces = _in_blanks(text, form.boxes) if is_canvas else _in_parts(text, count)
    pairs = zip(form.boxes, pieces or [text] * count, strict=True)
    for part, run in groupby(pairs, lambda pair: pair[0].part):
        typed = [(box, piece.strip()) for box, piece in run]
        cells = [_answer(box, piece, is_canvas) for box, piece in typed]
        said = "; ".join(piece for _, piece in typed) if pieces else text
        if not pieces:
            doubt = "cannot be told from the other answers in its cell."
        elif None in cells:
            doubt = "is no set of the choices."
        elif any(cells) and not all(cells):
            doubt = "leaves some of its boxes empty."
        else:
            may_be_cut = typed[0][0].may_be_cut and not is_canvas
            yield part, Given("; ".join(filter(None, cells)), may_be_cut=may_be_cut)
            continue
        yield part, Given(said, f"'{quotation(said).text}' {doubt}")


class Export:
    """It is true if the table has questions with references."""

    def __init__(self, table: Spreadsheet, rows: Sequence[SpreadsheetRow]) -> None:
        self._table, self._rows = table, [row for row in rows if not is_summary(row)]
        found = ((at, reference_in(text)) for at, text in enumerate(table.header[:-1]))
        self._headed = {at: reference for at, reference in found if reference}
        self._columns = list(self._headed) or [
            at for at in range(len(table.header)) if any(reference_in(r.cells[at]) for r in rows)
        ]

    @property
    def lacks_questions(self) -> bool:
        """Whether it is a report of responses whose questions have no references."""
        return not self and any(own.is_slot for own in read_headings(self._table.header, (), ()))

    def __bool__(self) -> bool:
        return bool(self._columns)

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        """Each question's column, with that of its points in Canvas, or its responses in Moodle."""
        if self._headed:
            return [(at, at + 1) for at in self._columns]
        table, headings = self._table, read_headings(self._table.header, (), ())
        numbered = {own.text.split()[-1]: own.column for own in headings if own.is_slot}
        if lone := [at for at in self._columns if table.header[at].split()[-1] not in numbered]:
            raise ParseError(
                f"{table.where(table.header_row, lone[0])}: no column has the responses to it. "
                "Download the report with the question text and the response. If a column does "
                "hold them, head it like 'Response 1'."
            )
        return [(at, numbered[table.header[at].split()[-1]]) for at in self._columns]

    def _responses(self, row: SpreadsheetRow) -> Iterator[_Response]:
        for at, other in self._pairs:
            first, second = row.cells[at], row.cells[other]
            if self._headed and (first or second):
                yield _Response(self._headed[at], first)
            elif not self._headed and (reference := reference_in(first)):
                yield _Response(reference, second)

    def _submission(
        self,
        row: SpreadsheetRow,
        ids: Sequence[int],
        problems: Sequence[Variants],
        forms: Mapping[str, tuple[int, Form]],
    ) -> Submission:
        drawn: list[list[str]] = [[] for _ in problems]
        given: list[dict[str, Given]] = [{} for _ in problems]
        for reference, text in (own for own in self._responses(row) if own.reference in forms):
            problem, form = forms[reference]
            drawn[problem] += [form.variant] if form.variant else []
            given[problem] |= _answers(form, text, bool(self._headed))
        answers = [
            [own.get(task.line.label, _NOT_ASKED) for task in first_of(variants).tasks]
            for own, variants in zip(given, problems, strict=True)
        ]
        counts = ((number, len(own)) for number, own in enumerate(drawn, 1) if len(own) != 1)
        faults = (f"The row has {counted(count, 'variant')} of problem {n}." for n, count in counts)
        fault = "The row has no finished attempt." if self._is_unfinished(row) else next(faults, "")
        student = next(filter(None, (row.cells[at] for at in ids)), "")
        return Submission(row, student, [own[0] if own else "" for own in drawn], answers, fault)

    def _is_unfinished(self, row: SpreadsheetRow) -> bool:
        """Moodle then has a dash under `Grade/10.00`, in any language."""
        cells = list(zip(self._table.header, row.cells, strict=True))[: self._columns[0]]
        return any(
            _plain(cell) in _UNFINISHED or (cell == "-" and _GRADE.fullmatch(heading))
            for heading, cell in cells
        )

    def submissions(
        self,
        problems: Sequence[Variants],
        forms: Sequence[Mapping[str, Form]],
        id_column: str | None,
    ) -> Submissions:
        """`forms` are those of each problem."""
        table, rows = self._table, [row for row in self._rows if not row.fault]
        known = {ref: (at, form) for at, own in enumerate(forms) for ref, form in own.items()}
        seen = {response.reference for row in rows for response in self._responses(row)}
        if missing := [n for n, own in enumerate(forms, 1) if seen.isdisjoint(own)]:
            raise ParseError(
                f"no question in {table.source} is problem {missing[0]} of this exam. Give the "
                f"folder that the questions were imported from, with its {FORMS}. The same sheets, "
                "options and seed make it again."
            )
        questions = set(chain(*self._pairs))
        header = ["" if at in questions else text for at, text in enumerate(table.header)]
        headings = [own for own in read_headings(header, rows, ()) if own.text]
        beside = [own for own in headings if own.role == "plain"]
        student, notes = student_column(table, beside, rows, id_column)
        notes = [f"{table.source}: {note}" for note in notes]
        others = [f"'{own.text[:40]}'" for own in headings if own.role == "answer"]
        if others := others + [reference_text(own) for own in sorted(seen - known.keys())]:
            notes.append(f"questions that are not of this exam are left out: {listing(others, 3)}.")
        # A platform has its own ID, or an address, for a student who has no number.
        spare = [own.column for own in beside if kind_by_heading(own) <= Kind.EMAIL]
        ids = [student, *(() if id_column else spare)]
        each = [self._submission(row, ids, problems, known) for row in self._rows]
        return Submissions(each, student, beside, notes)
