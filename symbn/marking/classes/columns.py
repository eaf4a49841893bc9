"""Which column of a class's table holds the IDs, the variants, and each question's answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbn.errors import ParseError, SymbnError, UnknownName, counted, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow
from symbn.formats.spreadsheets.cells import heading_key
from symbn.formats.spreadsheets.columns import notes_on_left_out
from symbn.marking.classes import scores
from symbn.marking.classes.headings import Heading, read_headings
from symbn.marking.classes.matching import Matching, Pairs, match_columns
from symbn.marking.classes.students import Kind, find_ids, is_summary, kind_by_heading
from symbn.marking.papers import VARIANT, Task, label_key

_LONGEST_HEADING = 50
_IN_PERCENT = re.compile(r"(?i)[(\[] ?(?:in )?(?:%|per ?cent) ?[)\]]")
_EXPORT_ANSWERS = (
    "Export what the students answered: in Canvas the quiz's Student Analysis, in Moodle the "
    "Responses report, in Gradescope the submission_metadata.csv of Export Submissions."
)


class Columns(NamedTuple):
    student: int
    variant: int | None
    answers: list[int]
    notes: list[str]
    """On what was taken for what, and what was left out."""
    percentages: frozenset[int]
    """Those whose heading says that its numbers are."""
    later: list[Heading]
    """If a platform counts more questions than the sheet has, the last of them, one for each."""
    beside: list[Heading]
    """Those that hold neither answers nor variants."""

    def is_student(self, row: SpreadsheetRow) -> bool:
        return not is_summary(row)

    def given(self, row: SpreadsheetRow) -> list[str]:
        """The answers in this row. A platform's sign for no answer is an empty one."""
        return [self._cell(row.cells[at], at) for at in self.answers]

    def _cell(self, text: str, column: int) -> str:
        if column in self.percentages and re.fullmatch(r"[0-9]*[.,]?[0-9]+", text):
            return f"{text}%"
        return "" if text in scores.NO_ANSWER else text


def _short(heading: Heading) -> str:
    text = "".join(char if char.isprintable() else " " for char in heading.text)
    return text if len(text) <= _LONGEST_HEADING else f"{text[: _LONGEST_HEADING - 1].rstrip()}…"


def _quoted(headings: Iterable[Heading], most: int = 3) -> str:
    return listing((f"'{_short(heading)}'" for heading in headings), most)


def _missing(
    missing: Sequence[Task],
    headings: Sequence[Heading],
    answers: Sequence[Heading],
    doubtful: Sequence[Heading],
    count: int,
) -> SymbnError:
    """Why these of the `count` questions have no column. `doubtful` are scores by their cells."""
    labels, keys = listing(t.label for t in missing), {label_key(t.label) for t in missing}
    points = [own for own in headings if own.role == "score"]
    named = [own for own in points if own.key in keys]
    if points and not answers and (named or len(missing) == count):
        points = named or points
        fix = f" If these are answers after all, head them like '{missing[0].label} answer'."
        return ParseError(
            f"the cells under {_quoted(points)} are scores, not answers. {_EXPORT_ANSWERS}"
            + (fix if any(own.column == points[0].column for own in doubtful) else "")
        )
    order = (
        f" Nor can the order tell, with {counted(len(answers), 'column')} of answers for "
        f"{counted(count, 'question')}."
    )
    shown = (_short(own) for own in headings if own.role in ("plain", "answer"))
    return UnknownName(
        f"no column is headed {labels}.{order if answers and len(answers) != count else ''} Head "
        f"each column of answers with its question's label. The columns are {listing(shown, 20)}."
    )


def _match(
    tasks: Sequence[Task],
    headings: Sequence[Heading],
    rows: Sequence[SpreadsheetRow],
    reserved: Sequence[int | None],
    doubtful: Sequence[Heading],
) -> Matching:
    """A column for every question, or an error. The `reserved` ones hold something else."""
    free = [h for h in headings if h.role in ("plain", "answer") and h.column not in reserved]
    answers = [own for own in free if own.role == "answer" and kind_by_heading(own) > Kind.NAME]
    matching = match_columns(tasks, free, answers, rows)
    if missing := [task for task in tasks if task not in matching.pairs]:
        raise _missing(missing, headings, answers, doubtful, len(tasks))
    plain = [own for own in matching.pairs.values() if own.role == "plain"]
    numbered = [own for own in free if own.role == "plain" and own.key[:1].isdigit()]
    for parts in (plain, numbered) if plain else ():
        if total := scores.total_of(parts, headings, rows):
            raise ParseError(
                f"the cells under {_quoted(parts)} add up to '{total.text}', so they are scores, "
                f"not answers. {_EXPORT_ANSWERS} If they are answers after all, remove "
                f"'{total.text}'."
            )
    return matching


def _taken(pairs: Pairs) -> str:
    """`Q1 is 'Response 1', …`, with the middle left out where it follows from the ends."""
    said = [f"{task.label} is '{_short(heading)}'" for task, heading in pairs.items()]
    shapes = {re.sub("[0-9]+", "", own.text) for own in pairs.values()}
    is_regular = len(shapes) == 1 and all(label_key(t.label) == h.key for t, h in pairs.items())
    if is_regular and len(said) > 6:
        return f"{said[0]}, {said[1]}, and so on until {said[-1]}"
    return ", ".join(said)


def _notes_on_answers(
    tasks: Sequence[Task], matching: Matching, rows: Sequence[SpreadsheetRow]
) -> list[str]:
    pairs = {task: matching.pairs[task] for task in tasks}
    ordered = {task: pairs[task] for task in matching.by_order}
    renamed = {
        task: heading
        for task, heading in pairs.items()
        if task not in ordered and heading_key(heading.text) != heading_key(task.label)
    }
    notes = [f"{_taken(renamed)}."] if renamed else []
    if ordered:
        notes.append(
            f"by the order of the columns alone, {_taken(ordered)}. Check that this is so."
        )
    if any(task.terms.points > 1 for task in tasks) and all(
        heading.role == "plain" and scores.are_all_or_nothing(heading, rows, task.terms.points)
        for task, heading in pairs.items()
    ):
        notes.append("every answer is 0 or its question's points. Check that they are no scores.")
    return notes


def _later(pairs: Pairs, others: Sequence[Heading]) -> list[Heading]:
    if any(heading_key(own.text) == heading_key(task.label) for task, own in pairs.items()):
        return []
    surplus = [own for own in others if own.role in ("plain", "answer") and own.key.isdigit()]
    numbered = sorted([*pairs.values(), *surplus], key=lambda own: own.column)
    return numbered[-len(pairs) :] if surplus else []


def _variant_column(sheet: Spreadsheet, headings: Sequence[Heading]) -> int | None:
    """A quiz may ask for the variant as it asks any question."""
    answers = (own for own in headings if own.role == "answer")
    asked = (own.column for own in answers if VARIANT in map(label_key, own.wordings))
    found = sheet.find_column(VARIANT)
    return next(asked, None) if found is None else found


def student_column(
    sheet: Spreadsheet,
    headings: Sequence[Heading],
    rows: Sequence[SpreadsheetRow],
    id_column: str | None,
) -> tuple[int, list[str]]:
    """The one that is named, or else the best of these. A note says which, unless that is plain."""
    if id_column is not None:
        return sheet.column(id_column), []
    if not (usable := [own for own in headings if own.role in ("plain", "answer")]):
        raise ParseError(f"{sheet.source} has no column for the students. Add one, headed ID.")
    ids, passed_over = find_ids(usable, rows)
    why = f", as '{_short(passed_over)}' does not tell the students apart" if passed_over else ""
    is_plain = ids.text.lower() == "id" and not passed_over
    return ids.column, [] if is_plain else [f"the column '{_short(ids)}' gives the IDs{why}."]


def find_columns(
    sheet: Spreadsheet, rows: Sequence[SpreadsheetRow], tasks: Sequence[Task], id_column: str | None
) -> Columns:
    """Goes by the headings, and by the cells where a heading might also stand over points."""
    summaries = [row.number for row in rows if is_summary(row)]
    rows = [row for row in rows if not row.fault and not is_summary(row)]
    headings = read_headings(sheet.header, rows, {label_key(task.label) for task in tasks})
    doubtful = scores.score_columns(headings, rows)
    headings = [replace(own, role="score") if own in doubtful else own for own in headings]
    variant = _variant_column(sheet, headings)
    student = None if id_column is None else sheet.column(id_column)
    try:
        matching = _match(tasks, headings, rows, (variant, student), doubtful)
    except SymbnError as error:
        raise type(error)(f"{sheet.where(sheet.header_row)}: {error.message}") from None
    answers = [matching.pairs[task].column for task in tasks]
    about = [own for own in headings if own.column not in (variant, *answers)]
    student, notes = student_column(sheet, about, rows, id_column)
    others = [own for own in about if own.column != student]
    if variant is not None and heading_key(sheet.header[variant]) != VARIANT:
        notes.append(f"the column '{_short(headings[variant])}' gives the variants.")
    notes += _notes_on_answers(tasks, matching, rows)
    if summaries:
        notes.append(f"these rows are no students, and are left out: {listing(summaries)}.")
    if beside := [own for own in others if own.role not in ("plain", "answer")]:
        notes.append(f"scores, wordings and remarks are left out: {_quoted(beside)}.")
    # Names and further IDs are plainly no answers, and go unmentioned.
    unused = [own for own in others if own not in beside and kind_by_heading(own) > Kind.NAME]
    # A question that nobody marks matters more than a timestamp, so the list must reach it.
    unused.sort(key=lambda own: own.role != "answer")
    left_out = notes_on_left_out(sheet.source, list(map(_short, unused)), "question")
    notes = [f"{sheet.source}: {note}" for note in notes] + left_out
    percentages = frozenset(own.column for own in headings if _IN_PERCENT.search(own.text))
    return Columns(
        student, variant, answers, notes, percentages, _later(matching.pairs, others), about
    )
