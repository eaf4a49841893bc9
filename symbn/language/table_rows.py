"""The rows under a heading such as `P(Letter | Grade):`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sympy

from symbn.algebra.numbers import read_number
from symbn.algebra.numerals import is_number
from symbn.errors import ParseError, Place, listing, located
from symbn.language.fields import Cell, Label, entries, leading_labels
from symbn.language.roster import offering_states
from symbn.model.names import folded
from symbn.model.variable import Variable


class TableRow(NamedTuple):
    states: dict[Variable, str]
    cells: list[Cell]
    place: Place


def find_state(variable: Variable, text: str) -> str | None:
    """By its name or, for a Boolean variable A, as `a`, `+a`, `-a` or `~a`."""
    state = variable.find_state(text)
    unsigned = text[1:] if text[:1] in "+-~¬!" else text
    if state is None and variable.true_state and folded(unsigned) == folded(variable.name):
        return variable.truth(text == unsigned or text[0] == "+")
    return state


def _state(variable: Variable, label: Label) -> str:
    state = find_state(variable, label.text)
    if state is not None:
        return state
    with located(label.place), offering_states(variable):
        return variable.state(label.text)


def lists_each_entry(rows: list[Place], parents: Sequence[Variable], child: Variable) -> bool:
    """Whether each row is the parents' states, the variable's state, and one probability."""
    split = [leading_labels(row, len(parents) + 1) for row in rows]
    if any(rest.start == rest.end for _, rest in split):
        return False
    if len(rows) == 1 and not parents:
        (label,), rest = split[0]
        is_entry = child.size > 1 and is_number(label.text)
        if is_entry or find_state(child, label.text) is None:
            return False
        return [cell.value.is_number for cell in entries(rest)] == [True]
    keys = {tuple(label.text for label in labels[:-1]) for labels, _ in split}
    return len(keys) < len(rows) and all(
        _sets_one_entry(child, labels[-1].text, rest) for labels, rest in split
    )


def _sets_one_entry(child: Variable, label: str, rest: Place) -> bool:
    """A label that is no state counts too, unless the row makes sense with it as an entry."""
    if find_state(child, label) is not None:
        return len(entries(rest)) == 1
    if not re.fullmatch(r"\w+", label) or rest.text[rest.start] in "+-*/^%":
        return False
    cells, number = entries(rest), read_number(label)
    first = sympy.Symbol(label) if number is None else number
    return len(cells) == 1 and first + cells[0].value != 1


def read_rows(rows: list[Place], columns: Sequence[Variable]) -> Iterator[TableRow]:
    for row in rows:
        labels, rest = leading_labels(row, len(columns))
        states = {v: _state(v, label) for v, label in zip(columns, labels, strict=False)}
        if rest.start == rest.end:
            raise ParseError(
                f"this row is too short. It needs a state for each of {listing(columns)}, "
                "then the probabilities.",
                row,
            )
        yield TableRow(states, entries(rest), row)


def by_column(row: TableRow, child: Variable, states: Sequence[str]) -> Iterator[TableRow]:
    """A row for each entry, where a heading has named their states."""
    if len(row.cells) != len(states):
        raise ParseError(
            f"the heading names a column for {listing(states)}, so a row needs {len(states)}, "
            f"not {len(row.cells)}, of the probabilities.",
            row.place,
        )
    for state, cell in zip(states, row.cells, strict=True):
        yield TableRow({**row.states, child: state}, [cell], row.place)
