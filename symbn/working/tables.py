"""The working of a question in which variables range: all rows at once, or one after another."""

from itertools import islice

from symbn.errors import UndefinedValue
from symbn.inference.conditional import assignments
from symbn.model.events import Assignment
from symbn.model.variable import Variable
from symbn.topics.probability.working import probabilities
from symbn.topics.probability.working.goals import Goal, worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states
from symbn.working.page import Page, key

_MOST_ROWS_DERIVED = 4


def derive(page: Page, node: ex.Expression, is_result: bool = False) -> None:
    """Ends with the table, and leaves all its values known."""
    variables, goal, start = ex.free_variables(node), Goal.of(node), len(page.blocks)
    page.pending.append(node)
    is_written = isinstance(node, ex.Probability) and goal and probabilities.table(page, node, goal)
    page.pending.pop()
    if not is_written:
        _row_by_row(page, node)
    shown: dict[tuple[str, ...], rec.Row] = {}
    last = page.blocks[-1] if len(page.blocks) > start else None
    if isinstance(last, rec.Tabulation) and list(map(key, last.columns)) == [key(node)]:
        page.blocks.pop()
        order = [last.variables.index(variable) for variable in variables]
        shown = {tuple(row.states[n] for n in order): row for row in last.rows}
    rows = []
    for at in _rows(node):
        states = tuple(at[variable] for variable in variables)
        working = shown[states].cells[0] if states in shown else ()
        rows.append(rec.Row(states, (_cell(page, node, at, working, is_result),)))
    page.write(rec.Tabulation(variables, (node,), tuple(rows), is_result))


def _rows(node: ex.Expression) -> list[dict[Variable, str]]:
    """In a conditional table the rows of one condition stand together."""
    variables = ex.free_variables(node)
    targets = ex.ranging_in(node.event) if isinstance(node, ex.Probability) else ()
    return list(assignments([*(v for v in variables if v not in targets), *targets], "a table"))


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


def _row_by_row(page: Page, node: ex.Expression) -> None:
    count = worlds_of(ex.free_variables(node))
    most = page.limits.terms if page.derivation.detail == "full" else _MOST_ROWS_DERIVED
    rows = filter(page.is_defined, (at_states(node, at) for at in _rows(node)))
    for row in islice(rows, count if count <= most else 1):
        page.work_out(row)
    if count > most:
        page.say_folded(f"All {count:,} rows are worked out alike.")
