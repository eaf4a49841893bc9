"""Totals in the layouts that the gradebooks of Moodle and Canvas import."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from symbn.errors import QuestionError, listing
from symbn.formats.spreadsheets.writing import Cell
from symbn.marking.classes.marker import as_number
from symbn.marking.classes.scripts import Script
from symbn.marking.classes.students import Kind

Gradebook: TypeAlias = Literal["moodle", "canvas"]
Rows: TypeAlias = list[list[Cell]]

_IN_MOODLE = {"ID number": Kind.INSTITUTION, "Username": Kind.LOGIN, "Email address": Kind.EMAIL}


def _first(script: Script, *kinds: Kind) -> str:
    return next((text for kind in kinds for text in script.said(kind) if text), "")


def _totals(scripts: Sequence[Script]) -> Iterator[tuple[Script, Cell]]:
    """One for each ID. It is empty while a person must look at anything, such as a doubled ID."""
    for script in {own.id.casefold(): own for own in scripts if own.id}.values():
        is_final = not script.review and all(m.points is not None for m in script.marks.values())
        yield script, as_number(script.total) if is_final and script.total is not None else ""


def _for_moodle(scripts: Sequence[Script], item: str, names: Sequence[str]) -> Rows:
    kinds = {h: kind for h, kind in _IN_MOODLE.items() if any(_first(s, kind) for s in scripts)}
    if not kinds:
        raise QuestionError(
            "Moodle finds a student by ID number, username or e-mail address, and the answers have "
            "none of these. Add such a column to them."
        )
    rows: Rows = [[*kinds, *names, item, "Feedback"]]
    for script, total in _totals(scripts):
        # Its reader takes a backslash for the start of an escape.
        feedback = script.feedback.replace("\\", "∖") if total != "" else ""
        ids = (_first(script, kind) for kind in kinds.values())
        rows.append([*ids, *(script.said(Kind.NAME) if names else ()), total, feedback])
    return rows


def _for_canvas(scripts: Sequence[Script], item: str) -> Rows:
    most = max(script.out_of for script in scripts)
    rows: Rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", item],
        ["Points Possible", "", "", "", "", as_number(most) if most else ""],
    ]
    for script, total in _totals(scripts):
        ids = _first(script, Kind.ID), _first(script, Kind.INSTITUTION)
        login = _first(script, Kind.LOGIN, Kind.EMAIL)
        rows.append([" ".join(script.said(Kind.NAME)).strip(), *ids, login, "", total])
    return rows


def gradebook_rows(
    gradebook: Gradebook, scripts: Sequence[Script], item: str, names: Sequence[str]
) -> Rows:
    """The header first. `item` heads the totals, and `names` the columns of names to keep."""
    return (
        _for_moodle(scripts, item, names) if gradebook == "moodle" else _for_canvas(scripts, item)
    )


def gradebook_notes(scripts: Sequence[Script]) -> Iterator[str]:
    if waiting := [script.id for script, total in _totals(scripts) if total == ""]:
        yield (
            f"the gradebook has no total for {listing(waiting, 5)}, since a person must look. "
            "Write the marks, put points for each 'review', empty the column 'review', and give "
            "that file as --reviewed. Where a student has several rows, keep one in the answers."
        )
    if nameless := [script.row for script in scripts if not script.id]:
        yield f"these rows have no ID, and are not in the gradebook: {listing(nameless)}."
