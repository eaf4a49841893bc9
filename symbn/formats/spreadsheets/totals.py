"""Finds the rows of a table that sum up others, as pivot tables and people add them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbn.formats.spreadsheets.cells import TOTAL
from symbn.formats.spreadsheets.spreadsheet import Tally

_MOST_TRIED = 20


class Mark(NamedTuple):
    """A word in a column that may mark a total."""

    column: int
    text: str


def says_total(text: str) -> bool:
    """Whether it reads like `Total`, `Grand Total`, `yes Total` or `All`."""
    return bool(TOTAL.fullmatch(text))


def _summed(
    tally: Tally, row: int, columns: Sequence[int], marks: Collection[Mark]
) -> NDArray[np.bool_]:
    """The rows that this one would sum up. An empty cell or a bare mark stands for every state."""
    is_summed = np.ones(len(tally.codes), bool)
    for column in columns:
        texts, state = tally.texts[column], tally.row(row)[column]
        if (column, state) in marks and (marked := TOTAL.fullmatch(state)):
            state = marked["of"]
        if state and state in texts:
            is_summed &= tally.codes[:, column] == texts.index(state)
    return is_summed


def first_total(
    tally: Tally,
    weights: NDArray[Any],
    columns: Sequence[int],
    *,
    may_mark: Callable[[Mark], bool] = lambda _: True,
    fewest_parts: int = 2,
    percent_off: int = 0,
) -> int | None:
    """The first row whose weight is the sum of others. `columns` are those that hold states.

    A word alone proves nothing, since `all` may be a state. So every row that has it must be a
    sum, to within `percent_off`, and one of them a sum of at least `fewest_parts` rows.
    """

    def first_with(marks: Collection[Mark], has_unlabelled_total: bool = False) -> int | None:
        is_marked = np.zeros(len(weights), bool)
        is_marked[-1] = has_unlabelled_total
        for at in {mark.column for mark in marks}:
            is_mark = np.array([(at, text) in marks for text in tally.texts[at]])
            is_marked |= is_mark[tally.codes[:, at]]
        rows = np.flatnonzero(is_marked)[:_MOST_TRIED].tolist()
        parts = [weights[_summed(tally, row, columns, marks) & ~is_marked] for row in rows]
        gap = sum(abs(part.sum() - weights[row]) for row, part in zip(rows, parts, strict=True))
        are_sums = gap == 0 or (percent_off > 0 and gap <= weights[rows].sum() * percent_off / 100)
        return rows[0] if are_sums and any(len(part) >= fewest_parts for part in parts) else None

    words = (Mark(at, text) for at in columns for text in tally.texts[at] if says_total(text))
    marks = list(filter(may_mark, words))
    found = first_with(set(marks), not any(tally.row(-1)[at] for at in columns))
    if found is not None:
        return found
    # One of the words may be a state, and another a mark all the same.
    alone = (first_with({mark}) for mark in marks[:_MOST_TRIED])
    return next((row for row in alone if row is not None), None)
