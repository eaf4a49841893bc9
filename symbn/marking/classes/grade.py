"""`grade`: one script for each row of a class's table."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from symbn import limits
from symbn.asking.attempts import Mistake
from symbn.errors import ParseError, QuestionError, listing
from symbn.formats.spreadsheets import Spreadsheet, SpreadsheetRow, write_sheet
from symbn.formats.spreadsheets.writing import Cell
from symbn.inference.conditioned import Options
from symbn.marking.classes.columns import Columns, find_columns
from symbn.marking.classes.following import FollowThrough
from symbn.marking.classes.headings import Heading
from symbn.marking.classes.marker import OTHER_VARIANT, Mark, Marker, as_number
from symbn.marking.classes.other_variants import Match, OtherVariants
from symbn.marking.mistakes import MISTAKES
from symbn.marking.papers import VARIANT, Paper, load_paper, load_variants, variant_key
from symbn.marking.verdicts import Cause, quotation
from symbn.progress import SILENT, Progress

_UNMARKED = Mark("", "review", None)
_SCRIPTS_SAMPLED = 50


@dataclass(frozen=True, eq=False, repr=False)
class Script:
    """What one student handed in, marked."""

    id: str
    row: int
    variant: str
    marks: Mapping[str, Mark]
    """By label."""
    markers: Sequence[Marker]
    """Empty if the row as a whole could not be marked."""
    doubts: Sequence[str]
    """About the row as a whole."""

    @property
    def total(self) -> Decimal | None:
        """Of the answers that could be marked."""
        points = (mark.points or Decimal(0) for mark in self.marks.values())
        return sum(points, Decimal(0)) if self.markers else None

    @property
    def out_of(self) -> Decimal:
        return sum((marker.task.terms.points for marker in self.markers), Decimal(0))

    @property
    def review(self) -> list[str]:
        """All that a person must look at."""
        return [*self.doubts, *(f"{q}: {m.doubt}" for q, m in self.marks.items() if m.doubt)]

    @property
    def feedback(self) -> str:
        lines = (
            f"{label}: {mark.verdict}. {mark.explanation}".strip() + f" Answer: {marker.solution}"
            for (label, mark), marker in zip(self.marks.items(), self.markers, strict=False)
            if mark.verdict in ("close", "wrong", "blank")
        )
        return " // ".join(lines)

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        total = self.total
        return {
            "id": self.id,
            "row": self.row,
            **({VARIANT: self.variant} if self.variant else {}),
            "total": None if total is None else as_number(total),
            "marks": {label: mark.as_dict() for label, mark in self.marks.items()},
            "review": self.review,
        }

    def __repr__(self) -> str:
        points = (
            ""
            if self.total is None
            else f": {points_shown(self.total)} of {points_shown(self.out_of)}"
        )
        return f"<Script {self.id}{points}{', to review' if self.review else ''}>"


def points_shown(points: Decimal | None) -> Cell:
    return "review" if points is None else as_number(points)


@dataclass(frozen=True, repr=False)
class Marks:
    """What `grade` gives back."""

    labels: Sequence[str]
    scripts: Sequence[Script]
    notes: Sequence[str]
    """On how the table of answers was read."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """As CSV, TSV or XLSX, by the suffix."""
        has_variants = any(script.variant for script in self.scripts)
        names = ["id", VARIANT] if has_variants else ["id"]
        header = [*names, *self.labels, "total", "review", "feedback"]
        rows: Iterator[list[Cell]] = (
            [
                *([script.id, script.variant] if has_variants else [script.id]),
                *(points_shown(mark.points) for mark in script.marks.values()),
                points_shown(script.total),
                " // ".join(script.review),
                script.feedback,
            ]
            for script in self.scripts
        )
        write_sheet(Path(path), header, rows)

    def __repr__(self) -> str:
        return f"<Marks of {len(self.scripts):,} scripts for {listing(self.labels)}>"


def _share(close: object) -> Decimal:
    if not isinstance(close, int | float | Decimal) or not 0 <= close <= 1:
        raise QuestionError(f"the share for a close answer is from 0 to 1, not {close!r}.")
    return Decimal(str(close))


def _id_doubts(rows: Sequence[SpreadsheetRow], column: int) -> dict[int, str]:
    by_id = defaultdict(list)
    for row in rows:
        by_id[row.cells[column].casefold()].append(row.number)
    doubts = dict.fromkeys(by_id.pop("", ()), "The row has no ID.")
    for numbers in (numbers for numbers in by_id.values() if len(numbers) > 1):
        doubts |= dict.fromkeys(numbers, f"The ID is doubled, in rows {listing(numbers)}.")
    return doubts


def _check_is_one_sheet(
    paper: Paper, table: Spreadsheet, rows: Sequence[SpreadsheetRow], columns: Columns
) -> None:
    column = columns.variant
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


def _check_is_not_shifted(
    scripts: Sequence[Script], rows: Sequence[SpreadsheetRow], later: Sequence[Heading]
) -> None:
    """A pledge or a student number as the first question moves all the others on."""
    sample = list(zip(scripts, rows, strict=True))[:_SCRIPTS_SAMPLED]
    right = sum(bool(mark) for script, _ in sample for mark in script.marks.values())
    shifted = sum(
        bool(marker.mark(row.cells[heading.column]))
        for script, row in sample
        for marker, heading in zip(script.markers, later, strict=False)
    )
    if shifted > 2 * right:
        raise ParseError(
            f"there are more numbered columns than questions, and the answers seem to start at "
            f"'{later[0].text[:50]}'. Head each column of answers with its question's label."
        )


def grade(
    sheet: str | os.PathLike[str],
    answers: str | os.PathLike[str],
    *,
    id_column: str | None = None,
    close: float | Decimal = 0,
    mistakes: Mapping[str, Mistake] = MISTAKES,
    max_memory: int = limits.MEMORY_BYTES,
    progress: Progress = SILENT,
) -> Marks:
    """Marks a CSV or XLSX file that has a row for each student and a column for each label.

    `sheet` is a `.bn` file, or a folder of variants. A `close` answer earns that share of the
    points. An answer that cannot be read raises nothing: it is left for review.
    """
    share, options, path = _share(close), Options(max_memory=max_memory), Path(sheet)
    papers = load_variants(path) if path.is_dir() else {"": load_paper(path)}
    first = next(iter(papers.values()))
    labels = [task.label for task in first.tasks]
    with progress.task("reading"):
        table = Spreadsheet(answers, [*labels, VARIANT, id_column or "id"])
        rows = list(table.rows(keep_ragged=True))
        columns = find_columns(table, rows, first.tasks, id_column)
        rows = list(filter(columns.is_student, rows))
    if not rows:
        raise ParseError(f"{table.source} has no rows of answers below its header.")
    if not path.is_dir():
        _check_is_one_sheet(first, table, rows, columns)
    elif columns.variant is None:
        table.column(VARIANT)
    id_doubts = _id_doubts(rows, columns.student)

    @cache
    def markers_of(paper: Paper) -> list[Marker]:
        return [Marker(paper, task, share, mistakes, options) for task in paper.tasks]

    following_of = cache(lambda paper: FollowThrough(markers_of(paper)))
    others = OtherVariants(papers.values(), markers_of)

    def script(row: SpreadsheetRow) -> Script:
        variant = "" if columns.variant is None else row.cells[columns.variant]
        paper = papers.get(variant_key(variant)) if path.is_dir() else first
        fault = _row_fault(row) or (
            "" if paper else f"No variant is called '{quotation(variant).text}'."
        )
        markers = markers_of(paper) if paper and not fault else []
        given = (m.mark(cell) for m, cell in zip(markers, columns.given(row), strict=False))
        own, misnamed = list(given), ""
        if len(papers) > 1 and (match := others.find(markers, own)):
            own, misnamed = _of_other_variant(match, markers, own)
        elif paper and markers:
            own = list(following_of(paper).marks(own))
        marks = dict.fromkeys(labels, _UNMARKED) | dict(zip(labels, own, strict=False))
        doubts = [doubt for doubt in (id_doubts.get(row.number), fault, misnamed) if doubt]
        return Script(row.cells[columns.student], row.number, variant, marks, markers, doubts)

    scripts = list(map(script, progress.over(rows, "marking")))
    _check_is_not_shifted(scripts, rows, columns.later)
    notes = [*table.notes, *columns.notes]
    notes += dict.fromkeys(n for s in scripts for m in s.markers for n in m.key.expected.notes)
    return Marks(labels, scripts, notes)


def _of_other_variant(
    match: Match, markers: Sequence[Marker], marks: Sequence[Mark]
) -> tuple[list[Mark], str]:
    """The marks with that cause, and what a person should know."""
    cause = Cause(OTHER_VARIANT, (f"This is the answer of {match.variant}.",))
    own = [
        marker.with_cause(mark, cause) if place in match.places and mark.check is not None else mark
        for place, (marker, mark) in enumerate(zip(markers, marks, strict=True))
    ]
    labels = listing(markers[place].task.label for place in match.places)
    return own, f"The script answers another variant: {labels} would be right in {match.variant}."


def _row_fault(row: SpreadsheetRow) -> str:
    """With too many or too few cells, nobody knows which answer stands under which label."""
    return row.fault[:1].upper() + row.fault[1:]
