"""Which column is which variable, which holds the counts, and which variables are hidden."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Number
from typing import TypeAlias

import numpy as np

from symbn import limits
from symbn.errors import (
    Message,
    Option,
    ParseError,
    QuestionError,
    TooLarge,
    UnknownName,
    listing,
    nearest,
)
from symbn.formats.spreadsheets.columns import missing_column, notes_on_left_out
from symbn.formats.spreadsheets.totals import first_total
from symbn.model.constructors import bare_graph
from symbn.model.names import folded
from symbn.model.network import Network
from symbn.model.theta import ThetaTable
from symbn.model.variable import Variable
from symbn.topics.learning.data import MISSING, Array, Data, weights_of
from symbn.topics.learning.reading.sources import Records, Source, records_of
from symbn.topics.learning.reading.states import Column

_COUNTS = ("count", "counts")
_PERHAPS_COUNTS = ("freq", "frequency", "n", "cases")
_WEIGHTS = "weight"
"""As `symbn sample` writes them. Without a model it is more likely someone's weight."""
COUNT_HEADINGS = (*_COUNTS, *_PERHAPS_COUNTS, _WEIGHTS)
_MOST_UNIT_BITS = 3_000

Names: TypeAlias = str | list[str] | tuple[str, ...]


def _texts(names: Names) -> tuple[str, ...]:
    """Names become text, since a data frame's columns may be called by numbers."""
    return tuple(map(str, (names,) if isinstance(names, str | Number) else names))


@dataclass(frozen=True)
class Reading:
    """What the user says about the columns."""

    count: str | None = None
    missing: Names = ()
    ignore: Names = ()
    hidden: Names = ()
    keeps_blank_rows: bool = False
    """A row of only gaps cannot move the best tables, but it does count in a step of EM."""


@dataclass(frozen=True)
class Loaded:
    data: Data
    network: Network
    """The model, with the states that a bare graph takes from the data. Without one, no edges."""
    notes: tuple[str, ...]
    left_out: str
    """The note on the columns that were not used, if there are any."""


def _are_own_states(column: Column) -> bool:
    """A stray cell among true and false is a typo, but a third category is meant."""
    words, truths = set(map(folded, column.possible)), {"true", "false"}
    return not words <= truths if column.declared else words.isdisjoint(truths)


def _is_numbering(header: Sequence[str]) -> bool:
    """Whether the headings count the columns from 0 or 1, and so may well be values too."""
    return any(all(own == str(at) for at, own in enumerate(header, first)) for first in (0, 1))


def _refuse_second_header(records: Records) -> None:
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


class _Loader:
    def __init__(self, records: Records, network: Network | None, reading: Reading) -> None:
        self._records, self._network, self._hidden = records, network, _texts(reading.hidden)
        self._keeps_blank_rows = reading.keeps_blank_rows
        self._gaps = {"", "?", *map(folded, _texts(reading.missing))}
        # A column with NaN in it holds floats, so its -1 reads -1.0.
        self._gaps |= {f"{gap}.0" for gap in self._gaps if gap.lstrip("-").isdecimal()}
        self._ignored = set(map(self._named, _texts(reading.ignore)))
        self._counts = None if reading.count is None else self._named(str(reading.count))
        taken = {*self._ignored, self._counts}
        self._free = dict.fromkeys(at for at in range(len(records.header)) if at not in taken)
        """The columns that have no role yet."""
        self._notes, self._left_out = list(records.notes), ""

    def _named(self, name: str) -> int:
        found = self._records.find_column(name)
        if found is None:
            raise missing_column(self._records.where(None), self._records.header, name)
        return found

    def _take(self, name: str) -> Column | None:
        found = self._records.find_column(name)
        if found is None or found not in self._free:
            return None
        del self._free[found]
        return Column(self._records, found, self._gaps)

    def _count_column(self) -> int | None:
        """A column called count; or, by another such name, one that can hardly be a variable."""
        records = self._records
        for name in *_COUNTS, *_PERHAPS_COUNTS, *([_WEIGHTS] if self._network else []):
            if (place := records.find_column(name)) not in self._free:
                continue
            if name not in _COUNTS:
                texts = records.tally.texts[place]
                is_variable = set(texts) <= {"0", "1"} or records.tally.counts.max() > 1
                if None in map(records.number, texts) or (is_variable and not self._network):
                    continue
                self._notes.append(f"the column {records.header[place]} is taken as counts.")
            del self._free[place]
            return place
        return None

    def _weights(self) -> tuple[Array, int]:
        """Each row's weight, and the weight of one case."""
        records, times = self._records, self._records.tally.counts
        place = self._counts
        if place is None:
            return times, 1
        column, counts, unit = Column(records, place, ()), [], 1
        for text in column.texts:
            count = records.number(text, is_count=True)
            if count is None or count < 0:
                what = f"{text} is {'negative' if count else 'no clear number'}"
                raise ParseError(
                    f"{column.where(text)}: the count {what if text else 'is missing'}. Write "
                    "how often the row was seen, such as 1200, or 0."
                )
            counts.append(count)
            unit = math.lcm(unit, count.q)
            if count >= 10**limits.COUNT_DIGITS or unit.bit_length() > _MOST_UNIT_BITS:
                raise TooLarge(
                    f"{column.where(text)}: a count may have {limits.COUNT_DIGITS} digits before "
                    "the point, and all counts a common denominator of 900 digits. Round them."
                )
        scaled = [count.p * (unit // count.q) for count in counts]
        rows = zip(column.codes.tolist(), times.tolist(), strict=True)
        weights = weights_of([scaled[code] * own for code, own in rows])
        others = [at for at in range(len(records.header)) if at != place]
        if (row := first_total(records.tally, weights, others)) is not None:
            raise ParseError(
                f"{records.where(row, place)}: this row is the total of others, and would count "
                "them twice. Remove all totals."
            )
        return weights, unit

    def _check_headings(self, columns: dict[str, Column | None]) -> None:
        """Without a model, only this tells a header from a first case."""
        are_values = all(own and name in own.shown for name, own in columns.items())
        if len(columns) > 1 and are_values and self._records.is_header_a_row:
            self._notes.append(
                f"{self._records.where(None)}: each heading is also a value in its column. If "
                "this row is a case, add one above it with the names of the variables."
            )

    def _inferred(self, name: str, column: Column, cases: float) -> Variable:
        variable = column.variable(name, cases)
        self._notes += column.notes(variable)
        is_own_in_each_row = len(column.shown) == cases > 3
        if self._counts is None and (is_own_in_each_row or name == _WEIGHTS) and column.is_numeric:
            self._notes.append(
                Message(
                    f"{name} is taken as a variable. If it holds counts or weights, use ",
                    Option("count", name),
                    Message("; if it numbers the rows, ", Option("ignore", name)),
                    ".",
                )
            )
        return variable

    def _with_own_states(
        self, network: Network, columns: dict[str, Column | None], cases: float
    ) -> Network:
        """A variable that is only drawn in a graph is true or false, unless its cells differ."""
        fixed = {v for table in network.tables.values() if not table.is_bare for v in table.family}
        own = {variable.name: variable for variable in network.variables}
        for name, column in columns.items():
            if column is None or own[name] != Variable(name) or own[name] in fixed:
                continue
            if column.possible and _are_own_states(column):
                own[name] = self._inferred(name, column, cases)
        return Network(
            ThetaTable(own[name], [own[p.name] for p in table.parents]) if table.is_bare else table
            for name, table in network.tables.items()
        )

    def _check_absent(self, network: Network, absent: list[str], present: Iterable[str]) -> None:
        """A variable without a column is hidden only if EM can start, and can learn of it."""
        records = self._records
        said = {network.variable(name).name for name in self._hidden}
        informed = network.dag.with_ancestors(present)
        unused = [records.header[place] for place in self._free]
        for name in absent:
            if name in said:
                continue
            way_out = Message("never observed, use ", Option("hidden", name), ".")
            if records.find_column(name) in self._ignored:
                raise QuestionError(
                    f"{name} is a variable of the model, so its column cannot be ignored. To learn "
                    "as if it were " + way_out
                )
            near = nearest(name, unused)
            if near or network.tables[name].is_bare or name not in informed:
                hint = (
                    f" Is '{near}' meant?"
                    if near
                    else f" The columns are {listing(records.header)}."
                )
                raise UnknownName(
                    f"{records.where(None)}: the column {name} is missing.{hint} If {name} is "
                    + way_out
                )
            self._notes.append(f"{name} has no column, so it is a hidden variable.")
        may_count = self._counts is None and any(
            Column(records, at, ()).is_numeric for at in self._free
        )
        hint = Message(" If one holds counts, name it with ", Option("count"), ".")
        notes = partial(notes_on_left_out, records.source, unused, "variable of the model")
        self._notes += notes(hint if may_count else "")
        # The warning is for functions that may have no such option.
        self._left_out = "".join(notes())

    def _columns_of(self, network: Network) -> dict[str, Column | None]:
        """A heading goes first to the variable that it spells exactly."""
        for name in self._hidden:
            self._take(network.variable(name).name)
        names = sorted(network.tables, key=lambda name: name not in self._records.header)
        found = {name: self._take(name) for name in names}
        return {name: found[name] for name in network.tables}

    def _cases(self, data: Data) -> Data:
        """The rows that count and, unless blank ones are kept, show something."""
        is_counted = data.weights > 0
        is_case = is_counted & (data.codes.max(axis=0) != MISSING)
        if not is_case.any():
            raise ParseError(f"{data.source}: every row is empty or has the count 0. Add cases.")
        if self._keeps_blank_rows:
            is_case = is_counted
        kept = data if is_case.all() else data.taken(is_case)
        if left_out := data.total - kept.total:
            self._notes.append(
                f"rows that show no variable are left out: {left_out} of {data.total} cases."
            )
        return kept

    def load(self) -> Loaded:
        records, network = self._records, self._network
        columns = self._columns_of(network) if network else {}
        if not len(records.tally.counts):
            raise ParseError(
                f"{records.source}: there are no rows below the header. Add the cases."
            )
        _refuse_second_header(records)
        if self._counts is None:
            self._counts = self._count_column()
        weights, unit = self._weights()
        cases = max(int(weights.sum()) / unit, len(weights))
        if network:
            absent = [name for name, column in columns.items() if column is None]
            self._check_absent(network, absent, columns.keys() - absent)
            network = self._with_own_states(network, columns, cases)
            variables = network.variables
        else:
            headings = [records.header[place] for place in self._free]
            columns = {name: self._take(name) for name in headings}
            self._check_headings(columns)
            variables = tuple(self._inferred(n, c, cases) for n, c in columns.items() if c)
        if not any(columns.values()):
            raise ParseError(f"{records.where(None)}: no column is left to learn from.")
        kind = np.int8 if max(variable.size for variable in variables) < 128 else np.int32
        codes = np.full((len(variables), len(weights)), MISSING, kind)
        for place, variable in enumerate(variables):
            if column := columns[variable.name]:
                codes[place] = column.positions(variable, kind)
        lines = np.arange(len(weights))
        if records.blank_cases and self._counts is None:
            codes = np.pad(codes, ((0, 0), (0, 1)), constant_values=MISSING)
            weights, lines = np.append(weights, records.blank_cases), np.append(lines, 0)
        if self._keeps_blank_rows:
            self._notes += records.notes_on_empty_rows()
        data = Data(variables, codes, weights, lines, unit, records.source, records.where)
        data = self._cases(data)
        # Rows that differ only in a column that is not used, or in spelling, are one row.
        is_distinct = len(variables) == len(records.header) and len(data) > limits.COMPLETIONS
        data = data if is_distinct else data.merged(variables)
        return Loaded(
            data, network or bare_graph([], variables), tuple(self._notes), self._left_out
        )


def load_data(source: Source, network: Network | None, reading: Reading) -> Loaded:
    count = _COUNTS[0] if reading.count in (None, "") else str(reading.count)
    expected = [*(network.tables if network else ()), count]
    return _Loader(records_of(source, expected), network, reading).load()
