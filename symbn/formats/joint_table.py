"""A joint table from a spreadsheet: a column for each variable, and one for the numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np
import sympy

from symbn import limits
from symbn.algebra.decimals import MOST_PLACES
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.errors import ModelError, TooLarge, listing
from symbn.formats.spreadsheets import DateCell, Spreadsheet, SpreadsheetRow, Tally
from symbn.formats.spreadsheets.cells import TOTAL, heading_key
from symbn.formats.spreadsheets.totals import Mark, first_total
from symbn.model.joint import Joint
from symbn.model.rows import number_label
from symbn.model.variable import Variable

_COUNTS = ("count", "counts", "frequency", "freq", "cases", "number", "weight", "#", "n")
_PERCENTS = ("percent", "percentage", "%")
_PROBABILITIES = ("probability", "probabilities", "prob", "proportion", "pr", "p")
_HEADINGS = (*_COUNTS, *_PERCENTS, *_PROBABILITIES)
_PREVIEW_ROWS = 200
_ROW_NAMES = ("world", "ω", "row", "id", "index", "no.", "#")
_REMARKS = ("remark", "comment", "note", "description", "explanation")
_TRUTH_WORDS = ("true", "false", "yes", "no")


def _kind(heading: str) -> str:
    """`P(A, B)` gives `p`, and `Share (%)` gives `%`."""
    word = "%" if "%" in heading else re.split(r"[(\[]", heading.lower())[0].strip()
    return word if word in _HEADINGS else ""


def _says_total(cells: Sequence[str]) -> bool:
    label = "".join(cells)
    marked = TOTAL.fullmatch(label)
    return not label or bool(marked and not marked["all"])


def _are_proportional(one: Sequence[Value], other: Sequence[Value]) -> bool:
    """To within rounding."""
    scale = sympy.Add(*one) / sympy.Add(*other)
    gaps = (abs(ours - theirs * scale) for ours, theirs in zip(one, other, strict=True))
    return bool(sympy.Add(*gaps) * 10 <= sympy.Add(*one))


class SheetJoint(Joint):
    stated_sum: Value = ONE
    """What the sheet's probabilities came to, before each was divided by it."""


class _Reader:
    def __init__(self, path: Path) -> None:
        self._sheet = sheet = Spreadsheet(path, _HEADINGS)
        self._rows = list(islice(sheet.rows(), limits.SHEET_WORLDS + 1))
        if len(self._rows) > limits.SHEET_WORLDS:
            raise TooLarge(f"{path}: a joint table may have {limits.SHEET_WORLDS:,} rows at most.")
        if len(sheet.header) < 2 or not self._rows:
            raise self._error(
                "a joint table has a column for each variable and one for the probability or "
                "count, with a row for each world under the header."
            )
        self._notes = sheet.notes
        self._column, *others = self._value_columns()
        self._heading = sheet.header[self._column]
        self._kind = _kind(self._heading)
        self._named = [at for at in range(len(sheet.header)) if at not in (self._column, *others)]
        for other in others:
            self._note(f"the column '{sheet.header[other]}' is left out for '{self._heading}'.")
        for column in list(self._named):
            if self._is_aside(column):
                self._named.remove(column)
                self._note(f"the column '{sheet.header[column]}' is no variable, and is left out.")
        if "|" in self._heading:
            self._check_is_joint()
        if self._kind == "weight" and not self._tell_rows_apart(self._named):
            self._note(f"'{self._heading}' is read as each row's count. For raw data: symbn learn.")
        if not self._kind:
            self._check_guess()
            self._note(f"the last column, '{self._heading}', is read as the weight of each world.")

    def _note(self, text: str) -> None:
        self._notes.append(f"{self._sheet.source}: {text}")

    def _error(
        self, text: str, column: int | None = None, row: SpreadsheetRow | None = None
    ) -> ModelError:
        """A fault in this row or, without one, in the header."""
        number = row.number if row else self._sheet.header_row
        return ModelError(f"{self._sheet.where(number, column)}: {text}")

    def _tell_rows_apart(self, columns: Sequence[int], most: int | None = None) -> bool:
        rows = self._rows[:most]
        return len({tuple(row.cells[at] for at in columns) for row in rows}) == len(rows)

    def _is_aside(self, column: int) -> bool:
        """Remarks, or names of the rows, which the worlds do not need."""
        heading = self._sheet.header[column].lower()
        rest = [at for at in self._named if at != column]
        is_name = heading in _ROW_NAMES and len(rest) > 1 and self._tell_rows_apart([column])
        is_remark = heading.removesuffix("s") in _REMARKS and bool(rest)
        return (is_name or is_remark) and self._tell_rows_apart(rest)

    def _check_is_joint(self) -> None:
        """`P(A | b)` is a joint of A, unless what stands after the bar has a column too."""
        given = {heading_key(word) for word in re.findall(r"\w+", self._heading.partition("|")[2])}
        for at in self._named:
            is_given = heading_key(self._sheet.header[at]) in given
            if is_given and len({row.cells[at] for row in self._rows}) > 1:
                fault = "a conditional table is no joint; write it in a .bn file."
                raise self._error(fault, self._column)

    def _check_guess(self) -> None:
        """Raw data and two-way tables also end in a column of numbers."""
        rows = self._rows[:_PREVIEW_ROWS]
        last = [self._number(row, self._column) for row in rows]
        if not all(value is not None and value.is_Integer for value in last):
            return
        first, *inner = self._named
        cells = (row.cells[at] for row in rows for at in inner or [first])
        if set(last) <= {ZERO, ONE} or not self._tell_rows_apart(self._named):
            fault = "raw data, which symbn learn takes"
        elif self._tell_rows_apart([first]) and all(map(str.isdecimal, cells)):
            fault = "a two-way table, which needs a row for each of its cells"
        else:
            return
        raise self._error(
            f"no column is headed 'probability' or 'count', and this looks like {fault}. "
            f"If '{self._heading}' holds counts, head it 'count'."
        )

    def _check_subtotals(self, weights: dict[tuple[str, ...], Value], total: Value) -> None:
        tally = Tally.of(dict.fromkeys(weights, 1), len(self._named))

        def may_mark(mark: Mark) -> bool:
            """`all` is a state beside a single other one, and where the numbers sum to 1."""
            if not (marked := TOTAL.fullmatch(mark.text)):
                return False
            return not marked["all"] or (len(tally.texts[mark.column]) > 2 and total != 1)

        values, columns = np.array([*weights.values()], object), range(len(self._named))
        row = first_total(tally, values, columns, may_mark=may_mark, fewest_parts=1, percent_off=2)
        if row is not None:
            at, word = next(filter(may_mark, map(Mark, columns, tally.row(row))))
            raise ModelError(
                f"{self._sheet.where_first(self._named[at], word)}: the rows marked '{word}' sum "
                "up the others, and would count twice. Remove them or, if that is a state, "
                "rename it."
            )
        *others, last = weights
        is_new = all(last[0] != world[0] for world in others)
        if len(others) > 1 and is_new and total != 1 and 2 * weights[last] == total:
            self._note(f"{listing(last)} is the sum of the others. If it is a total, remove it.")

    def _value_columns(self) -> list[int]:
        """The one to read, then any that say the same again. A variable may be called N or P."""
        sheet, rows = self._sheet, self._rows[:_PREVIEW_ROWS]
        kinds = list(map(_kind, sheet.header))
        last = len(kinds) - 1
        columns = {
            at: [self._number(row, at) or ZERO for row in rows]
            for at, kind in enumerate(kinds)
            if kind or at == last
        }
        numeric = {at: values for at, values in columns.items() if sympy.Add(*values) > 0}
        if not numeric:
            return [max(columns, key=lambda at: (len(kinds[at]) > 1, at))]

        def merit(at: int) -> tuple[bool, bool, bool, int]:
            has_fractions = not all(value.is_Integer for value in numeric[at])
            is_share = has_fractions and kinds[at] != "weight" and bool(max(numeric[at]) <= 1)
            return is_share, len(kinds[at]) > 1, bool(kinds[at]), at

        best = max(numeric, key=merit)
        alike = [at for at in numeric if _are_proportional(numeric[at], numeric[best])]
        rest = [at for at in range(len(kinds)) if at not in alike]
        if not rest or not self._tell_rows_apart(rest, _PREVIEW_ROWS):
            return [best]
        # Counts are exact, where the probabilities beside them are rounded.
        return sorted(alike, key=lambda at: (kinds[at] not in _COUNTS, at != best))

    def _number(self, row: SpreadsheetRow, column: int, *, is_count: bool = False) -> Value | None:
        if len(row.cells[column]) > 2 * MOST_PLACES:
            fault = f"a number may have {MOST_PLACES} decimal places at most."
            raise self._error(fault, column, row)
        return self._sheet.number(row.cells[column], is_count=is_count)

    def _value(self, row: SpreadsheetRow) -> Value:
        text = row.cells[self._column]
        if isinstance(text, DateCell):
            fault = f"the spreadsheet has made a date of this ({text}). Type a fraction as =1/3."
            raise self._error(fault, self._column, row)
        value = self._number(row, self._column, is_count=self._kind in ("", *_COUNTS))
        if value is None:
            fault = f"'{text[:40]}' is no number" if text else "the cell is empty"
            advice = (
                "Write a number such as 0.25, 25% or 1/4."
                if self._kind
                else "Head a column 'probability' or 'count'; for raw data, use symbn learn."
            )
            raise self._error(f"{fault}. {advice}", self._column, row)
        if value < 0:
            raise self._error(f"{text} is negative. Correct it.", self._column, row)
        return value / 100 if self._kind in _PERCENTS and "%" not in text else value

    def _worlds(self) -> Iterator[tuple[SpreadsheetRow, tuple[str, ...]]]:
        spellings: dict[tuple[int, str], str] = {}
        for row in self._rows:
            states = [row.cells[at] for at in self._named]
            if row is self._rows[-1] and _says_total(states) and self._is_sum_of_the_rest(row):
                self._note(f"row {row.number} is the total, and is left out.")
                return
            for position, (at, state) in enumerate(zip(self._named, states, strict=True)):
                if not state:
                    raise self._error("the cell is empty. Give each world a state here.", at, row)
                key = state.lower() if state.lower() in _TRUTH_WORDS else normalize("NFC", state)
                states[position] = spellings.setdefault((at, key), state)
            yield row, tuple(states)

    def _is_sum_of_the_rest(self, last: SpreadsheetRow) -> bool:
        total = self._value(last)
        return bool(abs(sympy.Add(*map(self._value, self._rows[:-1])) - total) <= total / 100)

    def _variables(self, worlds: Sequence[tuple[str, ...]]) -> Iterator[Variable]:
        sheet = self._sheet
        for at, states in zip(self._named, zip(*worlds, strict=True), strict=True):
            sheet.column(sheet.header[at])
            try:
                variable = Variable(sheet.header[at], list(dict.fromkeys(map(str, states))))
            except ModelError as error:
                raise self._error(error.message, at) from None
            looks = {normalize("NFKC", state).casefold().rstrip(".") for state in variable.states}
            if len(looks) < variable.size:
                self._note(
                    f"{variable} has states that are nearly alike: {listing(variable.states)}."
                )
            yield variable

    def joint(self) -> Joint:
        weights: dict[tuple[str, ...], Value] = {}
        written = {}
        for row, states in self._worlds():
            if states in weights and self._kind not in _COUNTS:
                raise ModelError(
                    f"{self._sheet.where(row.number)}: the world {listing(states)} is given twice. "
                    "Remove one or, if the numbers are counts, head their column 'count'."
                )
            weights[states] = weights.get(states, ZERO) + self._value(row)
            written[states] = row.cells[self._column].replace(",", ".")
        total = sympy.Add(*weights.values())
        self._check_subtotals(weights, total)
        is_counted = self._kind in _COUNTS or (
            not self._kind and all(w.is_Integer for w in weights.values())
        )
        if total == 0 or (not is_counted and abs(total - ONE) > ONE / 100):
            advice = (
                "A conditional table is no joint; write it in a .bn file."
                if "|" in self._heading
                else "Correct it or, if it holds counts or weights, head it 'count'."
            )
            raise ModelError(
                f"{self._sheet.source}: the column '{self._heading}' sums to "
                f"{number_label(total)}, not to 1. {advice}"
            )
        if not is_counted and total != 1:
            self._note(f"the probabilities sum to {number_label(total)}; each is divided by that.")
        joint = SheetJoint(
            list(self._variables(list(weights))),
            {states: weight / total for states, weight in weights.items()},
            written=written if total == 1 and self._kind not in (*_COUNTS, *_PERCENTS) else None,
        )
        joint.notes, joint.stated_sum = tuple(self._notes), ONE if is_counted else total
        return joint


def read(path: Path) -> Joint:
    return _Reader(path).joint()
