"""The working of a question in which variables range: all rows at once, or one after another."""

from collections.abc import Iterator
from itertools import islice

from symbn.asking.topics import offered
from symbn.errors import UndefinedValue
from symbn.model.events import Assignment
from symbn.model.variable import worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, key, table_rows
from symbn.working.page import Page

_MOST_ROWS_DERIVED = 4
OTHER_ROWS_ZERO = "The other rows have probability 0."


def derive(page: Page, node: ex.Expression, is_result: bool = False) -> None:
    """Ends with the table, and leaves all its values known."""
    variables, start = ex.free_variables(node), len(page.blocks)
    page.pending.append(node)
    is_written = any(method(page, node) for method in reversed(offered("methods", "table")))
    page.pending.pop()
    if not is_written:
        row_by_row(page, node)
    shown: dict[tuple[str, ...], rec.Row] = {}
    last = page.blocks[-1] if len(page.blocks) > start else None
    if isinstance(last, rec.Tabulation) and list(map(key, last.columns)) == [key(node)]:
        page.blocks.pop()
        order = [last.variables.index(variable) for variable in variables]
        shown = {tuple(row.states[n] for n in order): row for row in last.rows}
    rows = []
    for at in table_rows(node):
        states = tuple(at[variable] for variable in variables)
        working = shown[states].cells[0] if states in shown else ()
        rows.append(rec.Row(states, (_cell(page, node, at, working, is_result),)))
    page.write(rec.Tabulation(variables, (node,), tuple(rows), is_result))


def _cell(
    page: Page,
    node: ex.Expression,
    at: Assignment,
    working: tuple[ex.Expression, ...],
    is_result: bool,
) -> tuple[ex.Expression, ...]:
    try:
        value = page.evaluator.simplified(node, at)
    except UndefinedValue:
        return ()
    row = at_states(node, at)
    page.confirm(row, value)
    shown = page.learn(row, value)
    return (*working[:-1], ex.Constant(value) if is_result else shown)


def row_by_row(page: Page, node: ex.Expression) -> None:
    count = worlds_of(ex.free_variables(node))
    most = page.limits.terms if page.derivation.detail == "full" else _MOST_ROWS_DERIVED
    rows: Iterator[ex.Expression]
    rows = filter(page.is_defined, (at_states(node, at) for at in table_rows(node)))
    which = f"All {count:,} rows"
    possible = _possible_rows(page, node) if count > most else []
    if has_zeros := 0 < len(possible) < count:
        rows, count = iter(possible), len(possible)
        which = f"All {count:,} rows of probability above 0"
    for row in islice(rows, count if count <= most else 1):
        page.work_out(row)
    if count > most:
        page.say_folded(f"{which} are worked out alike.")
    elif has_zeros:
        page.say(OTHER_ROWS_ZERO)


def _possible_rows(page: Page, node: ex.Expression) -> list[ex.Expression]:
    """Those of a table of probabilities that are not 0. Empty unless all rows have a value."""
    if not isinstance(node, ex.Probability):
        return []
    try:
        return [
            at_states(node, at) for at in table_rows(node) if page.evaluator.value(node, at) != 0
        ]
    except UndefinedValue:
        return []
