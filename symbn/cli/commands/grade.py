"""`symbn grade`."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

import click

from symbn.algebra.numbers import read_number
from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.exams.folders import KEY
from symbn.formats.overwriting import will_read
from symbn.formats.saving import make_folder, together, write_text
from symbn.formats.spreadsheets import check_writable
from symbn.marking.classes import grade as grading
from symbn.marking.classes import reports
from symbn.marking.classes.gradebooks import Gradebook, gradebook_notes
from symbn.render.documents import render
from symbn.render.style import DEFAULT_WIDTH, SUFFIXES, Style


def _share(context: click.Context, option: click.Parameter, text: str) -> Decimal:
    share = read_number(text)
    if share is None or not 0 <= share <= 1:
        raise click.BadParameter(f"'{text}' is no share from 0 to 1. Write it as 0.5 or 50%.")
    return round(Decimal(share.p) / share.q, 4)


def _write_feedback(marks: grading.Marks, folder: Path, style: Style, steps: bool) -> None:
    make_folder(folder)
    style = replace(style, standalone=True, abridge=False, width=DEFAULT_WIDTH)
    named = list(zip(marks.scripts, reports.file_names(marks.scripts), strict=True))
    for script, name in progress_bar().over(named, "writing feedback"):
        page = render(reports.feedback(script, steps), style)
        write_text(folder / f"{name}{SUFFIXES[style.format]}", page + "\n")


@click.command()
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=common.PATH)
@click.argument("answers", type=common.FILE)
@common.output_option("Write the marks, with feedback, to this .csv, .tsv or .xlsx file.")
@click.option(
    "--gradebook",
    type=click.Choice(get_args(Gradebook), case_sensitive=False),
    help="Write to that file the totals, as this platform's gradebook imports them.",
)
@click.option("--names", is_flag=True, help="Keep the students' names in that file.")
@click.option(
    "--reviewed",
    type=common.FILE,
    metavar="FILE",
    help="Earlier marks, in which a person has put points in the place of 'review'.",
)
@click.option(
    "--feedback",
    type=common.FOLDER,
    metavar="FOLDER",
    help="Also write a page for each student, in the --format.",
)
@click.option("--steps", is_flag=True, help="On those pages, show the working of what was missed.")
@click.option("--id", "id_column", metavar="COLUMN", help="The column that tells the students.")
@click.option(
    "--close",
    default="0",
    callback=_share,
    metavar="SHARE",
    help="The share of the points that a close answer earns.  [default: 0]",
)
@common.memory_option
@common.presenting_on_stdout
def grade(
    sheets: tuple[Path, ...],
    answers: Path,
    output: Path | None,
    gradebook: Gradebook | None,
    names: bool,
    feedback: Path | None,
    steps: bool,
    out: common.Output,
    **options: Any,
) -> None:
    """Mark a class, and sum up its mistakes.

    SHEET is a .bn file with ask lines, or a folder from 'symbn exercise'. Several are one exam.
    ANSWERS is a CSV or XLSX file with a row for each student and a column for each label, or a
    platform's export of responses. An answer that cannot be read is left for a person to review.

    \b
    Examples:
      symbn grade quiz.bn quiz_answers.csv -o marks.csv
      symbn grade quiz.bn answers.xlsx -o marks.xlsx --feedback pages --format html
      symbn grade variants answers.csv -o marks.csv --close 50%
      symbn grade midterm responses.csv -o upload.csv --gradebook moodle
    """
    if steps and feedback is None:
        raise click.UsageError("--steps is for the pages of --feedback. Name a folder for them.")
    if (gradebook or names) and output is None:
        raise click.UsageError("--gradebook and --names are for the file of -o. Name one.")
    if output and gradebook:
        grading.check_gradebook(gradebook, output)
    elif output:
        check_writable(output)
    for folder in filter(Path.is_dir, sheets):
        # Marking does not open the key, but it is part of the folder that is read.
        will_read(folder / KEY)
    marks = grading.grade(sheets, answers, **options, progress=progress_bar())
    common.note(*marks.notes, *(gradebook_notes(marks.scripts) if gradebook else ()))
    with together():
        if feedback:
            _write_feedback(marks, feedback, out.style, steps)
        if output:
            with progress_bar().task("writing marks"):
                marks.save(output, gradebook=gradebook, names=names)
    if feedback:
        # The format is that of the pages, and the terminal gets plain text.
        out = common.Output(replace(out.style, format="text", standalone=False), out.as_json)
    if out.as_json:
        for script in marks.scripts:
            out.add((), script.as_dict)
    else:
        out.add([*([] if output else [reports.marks_grid(marks)]), *reports.summary(marks)], dict)
    out.finish()
