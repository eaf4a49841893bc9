"""The working of a question in which variables range: all rows at once, or one after another."""

from itertools import islice

from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import at_states
from symbn.errors import UndefinedValue
from symbn.explain import probabilities
from symbn.explain.goals import Goal, worlds_of
from symbn.explain.sheet import Sheet, key
from symbn.inference.conditional import assignments
from symbn.model.events import Assignment
from symbn.model.variable import Variable

_MOST_ROWS_DERIVED = 4


def derive(sheet: Sheet, node: ex.Expression, is_result: bool = False) -> None:
    """Ends with the table, and leaves all its values known."""
    variables, goal, start = ex.free_variables(node), Goal.of(node), len(sheet.blocks)
    sheet.pending.append(node)
    is_written = (
        isinstance(node, ex.Probability) and goal and probabilities.table(sheet, node, goal)
    )
    sheet.pending.pop()
    if not is_written:
        _row_by_row(sheet, node)
    shown: dict[tuple[str, ...], rec.Row] = {}
    last = sheet.blocks[-1] if len(sheet.blocks) > start else None
    if isinstance(last, rec.Tabulation) and list(map(key, last.columns)) == [key(node)]:
        sheet.blocks.pop()
        order = [last.variables.index(variable) for variable in variables]
        shown = {tuple(row.states[n] for n in order): row for row in last.rows}
    rows = []
    for at in _rows(node):
        states = tuple(at[variable] for variable in variables)
        working = shown[states].cells[0] if states in shown else ()
        rows.append(rec.Row(states, (_cell(sheet, node, at, working, is_result),)))
    sheet.write(rec.Tabulation(variables, (node,), tuple(rows), is_result))


def _rows(node: ex.Expression) -> list[dict[Variable, str]]:
    """In a conditional table the rows of one condition stand together."""
    variables = ex.free_variables(node)
    targets = ex.ranging_in(node.event) if isinstance(node, ex.Probability) else ()
    return list(assignments([*(v for v in variables if v not in targets), *targets], "a table"))


def _cell(
    sheet: Sheet,
    node: ex.Expression,
    at: Assignment,
    working: tuple[ex.Expression, ...],
    is_result: bool,
) -> tuple[ex.Expression, ...]:
    try:
        value = sheet.evaluator.simplified(node, at)
    except UndefinedValue:
        return ()
    row = at_states(node, at)
    sheet.confirm(row, value)
    shown = sheet.learn(row, value)
    return (*working[:-1], ex.Constant(value) if is_result else shown)


def _row_by_row(sheet: Sheet, node: ex.Expression) -> None:
    count = worlds_of(ex.free_variables(node))
    most = sheet.room.terms if sheet.manner.detail == "full" else _MOST_ROWS_DERIVED
    rows = filter(sheet.is_defined, (at_states(node, at) for at in _rows(node)))
    for row in islice(rows, count if count <= most else 1):
        sheet.work_out(row)
    if count > most:
        sheet.say_folded(f"All {count:,} rows are worked out alike.")
