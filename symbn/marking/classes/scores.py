"""Tells columns of points from columns of answers, where their headings leave it open."""

import re
from collections.abc import Sequence
from decimal import Decimal

from symbn.formats.spreadsheets import SpreadsheetRow
from symbn.marking.classes.headings import Heading, is_numbered

NO_ANSWER = ("", "-", "<Unanswered>")
"""Moodle writes the second, and Blackboard the third."""

_POINTS = re.compile(r"(-?[0-9]{1,6}(?:[.,][0-9]{1,20})?)(?: / [0-9.,]+)?")
_TOTAL = re.compile(
    r"(?:total|final|current|overall) (?:score|points|marks?|grade)"
    r"|total|score|points|marks?|grade|sum|summe|gesamt|punkte|bewertung"
)
_GRADEBOOK = re.compile(
    r"(?i)max points|submission id|current score|sis login id|n correct|\D+/[0-9]+[.,]00"
)
"""Headings that a platform puts beside its scores."""
_PADDED = re.compile(r"[0-9]+[.,]00?")
"""A whole number as a program writes it."""


def _filled(heading: Heading, rows: Sequence[SpreadsheetRow]) -> list[str]:
    return [cell for row in rows if (cell := row.cells[heading.column]) not in NO_ANSWER]


def _points(cell: str) -> Decimal | None:
    match = _POINTS.fullmatch(cell)
    return Decimal(match[1].replace(",", ".")) if match else None


def is_total(heading: Heading) -> bool:
    return bool(_TOTAL.fullmatch(heading.key))


def may_be_points(heading: Heading, rows: Sequence[SpreadsheetRow]) -> bool:
    """Whether the column has cells, and each is a whole number of quarters."""
    values = list(map(_points, _filled(heading, rows)))
    return bool(values) and all(value is not None and value * 4 % 1 == 0 for value in values)


def are_all_or_nothing(heading: Heading, rows: Sequence[SpreadsheetRow], full: Decimal) -> bool:
    values = set(map(_points, _filled(heading, rows)))
    return full in values and values <= {Decimal(0), full}


def total_of(
    parts: Sequence[Heading], headings: Sequence[Heading], rows: Sequence[SpreadsheetRow]
) -> Heading | None:
    """The column of totals that these add up to in nearly every row, as answers would not."""
    for total in (own for own in headings if is_total(own) and own not in parts):
        sums = [
            (whole, sum(_points(row.cells[part.column]) or 0 for part in parts))
            for row in rows
            if (whole := _points(row.cells[total.column]))
        ]
        # Each part may have been rounded to two places.
        agreeing = sum(abs(whole - added) * 200 <= len(parts) for whole, added in sums)
        if sums and agreeing >= 0.8 * len(sums):
            return total
    return None


def _cells(
    headings: Sequence[Heading], rows: Sequence[SpreadsheetRow]
) -> list[tuple[str, Heading]]:
    return [(cell, own) for own in headings for cell in _filled(own, rows)]


def _is_typical(cell: str, heading: Heading) -> bool:
    return _points(cell) in (0, heading.maximum or 0) or bool(_PADDED.fullmatch(cell))


def _in_gradebook(plain: Sequence[Heading], rows: Sequence[SpreadsheetRow]) -> list[Heading]:
    """The columns of points in a table that a platform's other headings show to be of scores."""
    # Canvas has `Quiz 1 (4711)`, with the maximum in a row of its own.
    named = [h for h in plain if h.maximum is not None or re.search(r" \([0-9]+\)$", h.text)]
    if not named:
        numbered = [own for own in plain if is_numbered(own.key)]
        cells = [cell for cell, _ in _cells(numbered, rows)]
        are_padded = 2 * sum(bool(_PADDED.fullmatch(cell)) for cell in cells) > len(cells)
        return numbered if are_padded and all(_points(cell) is not None for cell in cells) else []
    filled = _cells(named, rows)
    numbers = [(cell, own) for cell, own in filled if _points(cell) is not None]
    # Partial credit is any short number, so only a long one speaks for answers.
    are_short = not any(re.search(r"[.,][0-9]{3}", cell) for cell, _ in numbers)
    fit = are_short or any(_is_typical(*pair) for pair in numbers)
    return named if not filled or (2 * len(numbers) > len(filled) and fit) else []


def score_columns(headings: Sequence[Heading], rows: Sequence[SpreadsheetRow]) -> list[Heading]:
    """Those under a plain heading that hold points.

    Headings such as `2 (1.5 pts)` are judged together: if one has answers below it, a teacher wrote
    them all, and a 0 or 1 under another is an answer too.
    """
    plain = [own for own in headings if own.role == "plain" and not is_total(own)]
    is_gradebook = any(_GRADEBOOK.fullmatch(own.text) for own in headings)
    if is_gradebook and (found := _in_gradebook(plain, rows)):
        return found
    named = [own for own in plain if own.maximum is not None]
    cells = _cells(named, rows)
    are_in_range = all(
        (value := _points(cell)) is not None and 0 <= value <= (own.maximum or 0)
        for cell, own in cells
    )
    are_typical = bool(cells) and 2 * sum(_is_typical(*pair) for pair in cells) >= len(cells)
    return named if (are_in_range and are_typical) or total_of(named, headings, rows) else []
