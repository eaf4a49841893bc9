"""Rows of a data table that are no cases: totals, and a second header."""

from collections.abc import Sequence

import numpy as np

from symbn.errors import ParseError
from symbn.formats.spreadsheets.totals import first_total
from symbn.topics.learning.data import Array
from symbn.topics.learning.reading.sources import Records


def refuse_totals(records: Records, weights: Array, counts: int) -> None:
    """`counts` is the column that the weights come from."""
    columns = [at for at in range(len(records.header)) if at != counts]
    if (row := first_total(records.tally, weights, columns)) is not None:
        raise ParseError(
            f"{records.where(row, counts)}: this row is the total of others, and would count "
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
