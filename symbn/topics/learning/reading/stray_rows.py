"""Rows of a data table that are no cases: totals, and a second header."""

from collections.abc import Sequence

import numpy as np

from symbn.errors import ParseError
from symbn.formats.spreadsheets.cells import TOTAL
from symbn.topics.learning.data import Array
from symbn.topics.learning.reading.sources import Records

_ROWS_TRIED = 20


def says_total(text: str) -> bool:
    """As a pivot table marks its sums: `Total`, `Grand Total`, `yes Total`, `All`."""
    return bool(TOTAL.fullmatch(text))


def refuse_totals(records: Records, weights: Array, counts: int) -> None:
    """A word alone proves nothing, since `all` may be a state. The sums must be right too."""
    tally = records.tally
    columns = [at for at in range(len(tally.texts)) if at != counts]
    is_marked = np.zeros(len(weights), bool)
    for at in columns:
        is_marked |= np.array(list(map(says_total, tally.texts[at])))[tally.codes[:, at]]
    is_marked[-1] |= not any(tally.texts[at][tally.codes[-1, at]] for at in columns)

    def summed(row: int) -> Array:
        """The rows of which this one would be the total."""
        is_summed = ~is_marked
        for at in columns:
            texts, cell = tally.texts[at], tally.texts[at][tally.codes[row, at]]
            if state := marked["of"] if (marked := TOTAL.fullmatch(cell)) else cell:
                is_summed &= tally.codes[:, at] == (texts.index(state) if state in texts else -1)
        return weights[is_summed]

    rows = np.flatnonzero(is_marked)[:_ROWS_TRIED].tolist()
    parts = [summed(row) for row in rows]
    are_sums = all(part.sum() == weights[row] for row, part in zip(rows, parts, strict=True))
    if are_sums and any(len(part) > 1 for part in parts):
        raise ParseError(
            f"{records.where(rows[0], counts)}: this row is the total of others, and would count "
            "them twice. Remove all totals."
        )


def _is_numbering(header: Sequence[str]) -> bool:
    """Whether the headings count the columns from 0 or 1, and so may well be values too."""
    return any(all(own == str(at) for at, own in enumerate(header, first)) for first in (0, 1))


def refuse_second_header(records: Records) -> None:
    header, tally = records.header, records.tally
    if (
        len(header) > 1
        and not _is_numbering(header)
        and all(map(tuple.__contains__, tally.texts, header))
    ):
        is_heading = tally.codes == list(map(tuple.index, tally.texts, header))
        rows = np.flatnonzero(is_heading.any(axis=1))
        if len(rows) == 1:
            raise ParseError(
                f"{records.where(int(rows[0]))}: this row repeats the header. Remove it or, if "
                "both rows are cases, add one at the top with the names of the variables."
            )
