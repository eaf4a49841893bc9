"""`grade`: one script for each row of a class's table."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from symbn import limits
from symbn.asking.attempts import Mistake
from symbn.errors import FileError, ParseError, QuestionError, check_choice, listing
from symbn.formats.files import suffix
from symbn.formats.spreadsheets import Spreadsheet, write_sheet
from symbn.formats.spreadsheets.writing import Cell
from symbn.inference.conditioned import Options
from symbn.marking.classes.following import FollowThrough
from symbn.marking.classes.gradebooks import Gradebook, gradebook_rows
from symbn.marking.classes.marker import OTHER_VARIANT, Mark, Marker
from symbn.marking.classes.other_variants import Match, OtherVariants
from symbn.marking.classes.responses import Export
from symbn.marking.classes.reviewed import with_reviewed
from symbn.marking.classes.scripts import REVIEW, Script, points_shown
from symbn.marking.classes.students import Kind, details_reader
from symbn.marking.classes.submissions import Given, Submission, Submissions, from_columns
from symbn.marking.forms import load_forms
from symbn.marking.mistakes import MISTAKES
from symbn.marking.papers import VARIANT, Paper, variant_key
from symbn.marking.problems import ONLY, Variants, first_of, load_problems
from symbn.marking.verdicts import Cause, quotation
from symbn.progress import SILENT, Progress

_Path: TypeAlias = str | os.PathLike[str]

_UNMARKED = Mark("", "review", None)
_SCRIPTS_SAMPLED = 50


@dataclass(frozen=True, repr=False)
class Marks:
    """What `grade` gives back."""

    labels: Sequence[str]
    scripts: Sequence[Script]
    notes: Sequence[str]
    """On how the table of answers was read."""
    name: str = "marks"
    """Of the sheet or its folder. It heads the totals in a gradebook."""

    def save(self, path: _Path, *, gradebook: Gradebook | None = None, names: bool = False) -> None:
        """As CSV, TSV or XLSX, by the suffix. `names` keeps the columns of the students' names.

        For the `gradebook` of `"moodle"` or `"canvas"`, it is a CSV file of the totals.
        """
        kept = [own.heading for own in self.scripts[0].details if names and own.kind == Kind.NAME]
        if gradebook is None:
            rows = self._rows(kept)
        else:
            check_gradebook(gradebook, Path(path))
            rows = iter(gradebook_rows(gradebook, self.scripts, self.name, kept))
        write_sheet(Path(path), list(map(str, next(rows))), rows)

    def _rows(self, names: Sequence[str]) -> Iterator[list[Cell]]:
        variant = [VARIANT] if any(script.variant for script in self.scripts) else []
        yield ["id", *names, *variant, *self.labels, "total", REVIEW, "feedback"]
        for script in self.scripts:
            yield [
                script.id,
                *(script.said(Kind.NAME) if names else ()),
                *([script.variant] if variant else []),
                *(points_shown(mark.points) for mark in script.marks.values()),
                points_shown(script.total),
                " // ".join(script.review),
                script.feedback,
            ]

    def __repr__(self) -> str:
        return f"<Marks of {len(self.scripts):,} scripts for {listing(self.labels)}>"


def check_gradebook(gradebook: str, path: Path) -> None:
    check_choice("gradebook", gradebook, Gradebook)
    if suffix(path) != ".csv":
        raise FileError(f"a gradebook imports a CSV file. Give {path} a name that ends in .csv.")


def _share(close: object) -> Decimal:
    if not isinstance(close, int | float | Decimal) or not 0 <= close <= 1:
        raise QuestionError(f"the share for a close answer is from 0 to 1, not {close!r}.")
    return Decimal(str(close))


def _id_doubts(submissions: Sequence[Submission]) -> dict[int, str]:
    by_id = defaultdict(list)
    for own in submissions:
        by_id[own.id.casefold()].append(own.row.number)
    doubts = dict.fromkeys(by_id.pop("", ()), "The row has no ID.")
    for numbers in (numbers for numbers in by_id.values() if len(numbers) > 1):
        doubts |= dict.fromkeys(numbers, f"The ID is doubled, in rows {listing(numbers)}.")
    return doubts


def _check_is_not_shifted(scripts: Sequence[Script], submissions: Submissions) -> None:
    """A pledge or a student number as the first question moves all the others on."""
    sample = list(zip(scripts, submissions.each, strict=True))[:_SCRIPTS_SAMPLED]
    later = submissions.later
    right = sum(bool(mark) for script, _ in sample for mark in script.marks.values())
    shifted = sum(
        bool(marker.mark(own.row.cells[heading.column]))
        for script, own in sample
        for marker, heading in zip(script.markers, later, strict=False)
    )
    if shifted > 2 * right:
        raise ParseError(
            f"there are more numbered columns than questions, and the answers seem to start at "
            f"'{later[0].text[:50]}'. Head each column of answers with its question's label."
        )


def _mark(marker: Marker, given: Given) -> Mark:
    doubt = given.doubt
    if given.may_be_cut and marker.mark(given.text).verdict == "wrong":
        doubt = (
            f"'{quotation(given.text).text}' is wrong, unless the export has dropped a < and what "
            "follows it. Look at the attempt itself."
        )
    return Mark(given.text, "review", None, doubt=doubt) if doubt else marker.mark(given.text)


class _Problem:
    """Marks the answers to one problem, in whichever variant."""

    def __init__(self, variants: Variants, markers_of: Callable[[Paper], list[Marker]]) -> None:
        self._variants, self.markers_of = variants, cache(markers_of)
        self._following = cache(lambda paper: FollowThrough(self.markers_of(paper)))
        self._others = OtherVariants(variants.values(), self.markers_of)

    def paper(self, variant: str) -> Paper | None:
        return self._variants.get(ONLY) or self._variants.get(variant_key(variant))

    def marks(self, paper: Paper, answers: Sequence[Given]) -> tuple[list[Mark], str]:
        """With what a person should know of them all."""
        markers = self.markers_of(paper)
        marks = [_mark(marker, given) for marker, given in zip(markers, answers, strict=True)]
        if len(self._variants) > 1 and (match := self._others.find(markers, marks)):
            return _of_other_variant(match, markers, marks)
        return list(self._following(paper).marks(marks)), ""


def _marked(
    submission: Submission, problems: Sequence[_Problem]
) -> tuple[list[Marker], list[Mark], list[str]]:
    """With the doubts about the row as a whole. One with a fault has neither markers nor marks."""
    # With too many or too few cells, nobody knows which answer stands under which label.
    if fault := submission.row.fault or submission.fault:
        return [], [], [fault[:1].upper() + fault[1:]]
    markers, marks, doubts = list[Marker](), list[Mark](), list[str]()
    for problem, name, answers in zip(
        problems, submission.variants, submission.answers, strict=True
    ):
        if (paper := problem.paper(name)) is None:
            called = f"No variant is called '{quotation(name).text}'."
            return [], [], [called if name else "The row names no variant."]
        own, doubt = problem.marks(paper, answers)
        markers += problem.markers_of(paper)
        marks += own
        doubts.append(doubt)
    return markers, marks, doubts


def _submissions(
    table: Spreadsheet,
    problems: Sequence[Variants],
    markers: Sequence[Marker],
    id_column: str | None,
) -> Submissions:
    rows = list(table.rows(keep_ragged=True))
    folders = [None if ONLY in own else Path(first_of(own).source).parent for own in problems]
    forms = [load_forms(folder) if folder else {} for folder in folders]
    if export := Export(table, rows):
        if not all(folders):
            raise QuestionError(
                f"{table.source} answers questions that 'symbn exercise' wrote. In place of a "
                "sheet, give its folder."
            )
        return export.submissions(problems, forms, id_column)
    # A platform does not number the questions as the sheet does.
    if any(forms) and export.lacks_questions and table.find_column(VARIANT) is None:
        raise ParseError(
            f"{table.source} does not say which question each response is to. From Moodle, "
            "download the responses with the question text."
        )
    in_prose = [marker.task for marker in markers if marker.is_prose]
    return from_columns(table, rows, problems, in_prose, id_column)


def grade(
    sheet: _Path | Sequence[_Path],
    answers: _Path,
    *,
    id_column: str | None = None,
    close: float | Decimal = 0,
    mistakes: Mapping[str, Mistake] = MISTAKES,
    max_memory: int = limits.MEMORY_BYTES,
    progress: Progress = SILENT,
    reviewed: _Path | None = None,
) -> Marks:
    """Marks a CSV or XLSX file that has a row for each student and a column for each label.

    `sheet` is a `.bn` file, a folder of variants, or a list of those as one exam. A `close` answer
    earns that share of the points. An answer that cannot be read raises nothing: it is left for
    review. `reviewed` is a file of marks in which a person has given the points for those.
    """
    share, options = _share(close), Options(max_memory=max_memory)
    paths = [Path(sheet)] if isinstance(sheet, str | os.PathLike) else list(map(Path, sheet))

    def markers_of(paper: Paper) -> list[Marker]:
        return [Marker(paper, task, share, mistakes, options) for task in paper.tasks]

    with progress.task("reading"):
        variants = load_problems(paths)
        problems = [_Problem(own, markers_of) for own in variants]
        pairs = zip(problems, variants, strict=True)
        firsts = list(chain(*(problem.markers_of(first_of(own)) for problem, own in pairs)))
        labels = [marker.task.label for marker in firsts]
        table = Spreadsheet(answers, [*labels, VARIANT, id_column or "id"])
        submissions = _submissions(table, variants, firsts, id_column)
    if not submissions.each:
        raise ParseError(f"{table.source} has no rows of answers below its header.")
    id_doubts = _id_doubts(submissions.each)
    details_of = details_reader(submissions.beside, submissions.student)

    def script(submission: Submission) -> Script:
        row, named = submission.row, submission.variants
        markers, own, doubts = _marked(submission, problems)
        return Script(
            submission.id,
            row.number,
            " + ".join(named) if len(set(named)) > 1 else named[0],
            dict.fromkeys(labels, _UNMARKED) | dict(zip(labels, own, strict=False)),
            markers,
            list(filter(None, [id_doubts.get(row.number), *doubts])),
            details_of(row),
        )

    scripts = list(map(script, progress.over(submissions.each, "marking")))
    _check_is_not_shifted(scripts, submissions)
    notes = [*table.notes, *submissions.notes]
    notes += dict.fromkeys(n for s in scripts for m in s.markers for n in m.key.expected.notes)
    if reviewed is not None:
        scripts, on_reviewed = with_reviewed(scripts, [own.task for own in firsts], reviewed)
        notes += on_reviewed
    return Marks(labels, scripts, notes, paths[0].resolve().stem)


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
