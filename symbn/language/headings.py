"""The first row of a table, where it names the columns: `Grade  P(strong | Grade)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symbn.errors import ParseError, Place, listing
from symbn.language.fields import leading_labels
from symbn.language.lines import masked
from symbn.language.table_rows import find_state
from symbn.language.tokens import at
from symbn.model.names import folded
from symbn.model.variable import Variable

_COLUMN = re.compile(
    r"""(?P<call>(?i:p|pr|prob|θ)\s*\()(?P<event>[^|()]*)(?:\|[^()]*)?\)
      | (?P<plain>(?i:p|pr|prob|probability|θ))(?![^ ,;|:])
      | [^ ,;|:=]+(?:\s*=\s*[^ ,;|:=]+)?""",
    re.VERBOSE,
)


class ColumnLayout(NamedTuple):
    """How the rows of a table are to be read."""

    rows: list[Place]
    variables: list[Variable]
    """Those whose states start each row, in order."""
    states: list[str]
    """What each entry is the probability of. Empty if no heading says so."""


def _state_of(child: Variable, place: Place) -> str | None:
    """From `weak`, `~b` or `Letter=weak`."""
    mask = masked(place.text[: place.end])
    if (sign := mask.find("=", place.start)) >= 0:
        if folded(place.text[place.start : sign].strip(' "')) != folded(child.name):
            return None
        place = at(place, sign + 1, place.end)
    labels, rest = leading_labels(place, 1)
    return find_state(child, labels[0].text) if labels and rest.start == rest.end else None


def _states(child: Variable, rest: Place, columns: list[re.Match[str]]) -> list[str] | None:
    """None if the columns are numbers or symbols, so that the row is no heading."""
    places = [at(rest, *column.span("event" if column["call"] else 0)) for column in columns]
    texts = [place.text[place.start : place.end].strip() for place in places]
    if len(columns) == 1 and (columns[0]["plain"] or folded(texts[0]) == folded(child.name)):
        return []
    found = [_state_of(child, place) for place in places]
    if not any(column["call"] for column in columns):
        # `a 1 0` is the row where A is true.
        is_entry = any(text[0].isdigit() and text not in child.states for text in texts)
        if is_entry or None in found:
            return None
    for state, place in zip(found, places, strict=True):
        if state is None or found.count(state) > 1:
            raise ParseError(
                f"each column of this heading must name another state of {child}, which has "
                f"{listing(child.states)}. The heading may also be left out.",
                place,
            )
    return [state for state in found if state is not None]


def _heading(
    row: Place, variables: Sequence[Variable]
) -> tuple[list[Variable], Place, list[re.Match[str]]] | None:
    labels, rest = leading_labels(row, len(variables))
    by_name = {variable.name: variable for variable in variables}
    if sorted(label.text for label in labels) != sorted(by_name):
        return None
    named = [by_name[label.text] for label in labels]
    if named and named[0].name in named[0].states:
        return None
    return named, rest, list(_COLUMN.finditer(masked(rest.text[: rest.end]), rest.start))


def of_worlds(rows: list[Place], variables: Sequence[Variable]) -> ColumnLayout:
    """For rows that each have one probability. `A B .3` is no heading, but a world."""
    if rows and (heading := _heading(rows[0], variables)):
        named, _, columns = heading
        if all(column["call"] or column["plain"] for column in columns):
            return ColumnLayout(rows[1:], named, [])
    return ColumnLayout(rows, list(variables), [])


def of_table(rows: list[Place], parents: Sequence[Variable], child: Variable) -> ColumnLayout:
    by_entry = of_worlds(rows, [*parents, child])
    # With nothing after it, `A B` may also head a column with the probability of B.
    width = len(parents) + 2
    if len(by_entry.rows) < len(rows) and len(leading_labels(rows[0], width)[0]) == width:
        return by_entry
    if len(rows) > 1 and (heading := _heading(rows[0], parents)):
        named, rest, columns = heading
        states = _states(child, rest, columns) if columns else []
        is_root_row = len(rows) == 2 and not any(column[0].isdigit() for column in columns)
        if states is not None and (parents or is_root_row):
            return ColumnLayout(rows[1:], named, states)
    return ColumnLayout(rows, list(parents), [])
