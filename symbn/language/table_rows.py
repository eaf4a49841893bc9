"""The rows under a heading such as `P(Letter | Grade):`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbn.algebra.numbers import read_number
from symbn.errors import ParseError, Place, UnknownName, listing
from symbn.language.fields import Cell, Label, entries, leading_labels
from symbn.model.names import folded
from symbn.model.variable import Variable


class TableRow(NamedTuple):
    states: dict[Variable, str]
    cells: list[Cell]
    place: Place


def _find_state(variable: Variable, text: str) -> str | None:
    """By its name or, for a Boolean variable A, as `a`, `+a`, `-a` or `~a`."""
    state = variable.find_state(text)
    unsigned = text[1:] if text[:1] in "+-~¬!" else text
    if state is None and variable.true_state and folded(unsigned) == folded(variable.name):
        return variable.truth(text == unsigned or text[0] == "+")
    return state


def _state(variable: Variable, label: Label) -> str:
    state = _find_state(variable, label.text)
    if state is not None:
        return state
    try:
        return variable.state(label.text)
    except UnknownName as error:
        if variable == Variable(variable.name):
            error.message += f" For others, declare them, as in '{variable}: low, high'."
        error.place = label.place
        raise


def without_heading(
    rows: list[Place], columns: Sequence[Variable], states: Sequence[str] = ()
) -> list[Place]:
    """Leaves out a first row that names the columns, unless it has `states` in another order."""
    if not rows or not columns:
        return rows
    texts = [label.text for label in leading_labels(rows[0], len(columns) + len(states) + 1)[0]]
    names, rest = texts[: len(columns)], texts[len(columns) :]
    if names != [column.name for column in columns] or names[0] in columns[0].states:
        return rows
    if rest and set(rest) <= set(states):
        if rest == list(states[: len(rest)]):
            return rows[1:]
        raise ParseError(
            f"the entries of a row follow the declared order, {listing(states)}, and this heading "
            "has another. Change the declaration or the columns.",
            rows[0],
        )
    # `A B .3` is no heading but the row where A and B are true.
    return rows[1:] if not rest or re.search(r"(?i)^p(r|rob\w*)?$|p\w*\(", " ".join(rest)) else rows


def lists_each_entry(rows: list[Place], parents: Sequence[Variable], child: Variable) -> bool:
    """Whether each row is the parents' states, the variable's state, and one probability."""
    keys = []
    for row in rows:
        labels, rest = leading_labels(row, len(parents) + 1)
        if rest.start == rest.end or _find_state(child, labels[-1].text) is None:
            return False
        keys.append(tuple(label.text for label in labels[:-1]))
        if len(entries(rest)) != 1:
            return False
    if len(rows) == 1 and not parents:
        labels, rest = leading_labels(rows[0], 1)
        return read_number(labels[0].text) is None and entries(rest)[0].value.is_number
    return len(set(keys)) < len(keys)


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
