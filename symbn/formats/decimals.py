"""Tables from the decimals that other tools write, read digit for digit into integers."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from symbn import limits
from symbn.algebra.numbers import DECIMAL, decimal_parts, ratio
from symbn.errors import ModelError, ParseError, Place, TooLarge, listing, located
from symbn.model.rows import number_label, row_label
from symbn.model.table import Table, check_family, check_size
from symbn.model.variable import Variable

_SIGNED = re.compile(rf"([-+]?)({DECIMAL})")
# Past the smallest double, so no tool writes more.
_MOST_PLACES = 400


class TableBuilder:
    """Builds the tables of one file, and notes which had rows that did not quite sum to 1."""

    def __init__(self) -> None:
        self._parts: dict[str, tuple[int, int]] = {}
        self._rescaled: dict[Variable, int] = {}
        self._cells = 0

    def reserve(self, variable: Variable, parents: Sequence[Variable]) -> None:
        """Refuse a table by its size, before any of it is read."""
        check_family(variable, parents)
        check_size(variable, parents, limits.TABLE_CELLS)
        self._cells += variable.size * int(np.prod([parent.size for parent in parents]))
        if self._cells > limits.MODEL_CELLS:
            raise TooLarge(f"the tables have more than {limits.MODEL_CELLS:,} entries, the limit.")

    def _read(self, text: str) -> tuple[int, int]:
        match = _SIGNED.fullmatch(text)
        if match is None:
            raise ParseError(f"'{text[:40]}' is no number. Entries are decimals such as 0.25.")
        digits, power = decimal_parts(match[2])
        if match[1] == "-" and digits:
            raise ModelError(f"the entry {text} is negative. A probability lies between 0 and 1.")
        if digits and abs(power) > _MOST_PLACES:
            raise TooLarge(f"an entry may have {_MOST_PLACES} decimal places at most.")
        return digits, power if digits else 0

    def table(
        self,
        variable: Variable,
        parents: Sequence[Variable],
        entries: Sequence[str],
        place_of_row: Callable[[int], Place],
    ) -> Table:
        """`entries` run row after row, the last parent fastest."""
        distinct = dict.fromkeys(entries)
        for text in distinct:
            if text not in self._parts:
                try:
                    self._parts[text] = self._read(text)
                except (ParseError, ModelError, TooLarge):
                    with located(place_of_row(entries.index(text) // variable.size)):
                        raise
        places = max(0, *(-self._parts[text][1] for text in distinct))
        scaled = {t: self._parts[t][0] * 10 ** (self._parts[t][1] + places) for t in distinct}
        one = 10**places
        fits = max(one, *scaled.values()) * variable.size * 100 < 2**63
        weights = np.fromiter(map(scaled.get, entries), np.int64 if fits else object, len(entries))
        sums = weights.reshape(-1, variable.size).sum(axis=1)
        for row in np.flatnonzero(abs(sums - one) * 100 > one).tolist():
            positions = np.unravel_index(row, [parent.size for parent in parents])
            states = [parent.states[i] for parent, i in zip(parents, positions, strict=True)]
            raise ModelError(
                f"the row {row_label(variable, parents, states)} sums to "
                f"{number_label(ratio(int(sums[row]), one))}, not to 1. Correct its entries.",
                place_of_row(row),
            )
        if inexact := int(np.count_nonzero(sums != one)):
            self._rescaled[variable] = inexact
        return Table.of_weights(variable, parents, weights)

    def notes(self, source: str) -> list[str]:
        if not self._rescaled:
            return []
        count = sum(self._rescaled.values())
        rows = "1 row sums" if count == 1 else f"{count:,} rows sum"
        return [
            f"{source}: {rows} to nearly 1 (in {listing(self._rescaled, 3)}); "
            "each is divided by its sum."
        ]
