"""The count of free parameters, node by node."""

from symbn.inference.memory import count_text
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.temporal import TemporalModel
from symbn.topics.probability.working.goals import worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus, times, whole_number
from symbn.working.page import Page

_HEADER = ("Variable",), ("Parents",), ("Rows",), ("Free in a row",), ("Parameters",)


def _row(table: Table) -> tuple[rec.Text, ...]:
    counts = worlds_of(table.parents), table.variable.size - 1, table.free_parameters
    parents = rec.names_of(table.parents) if table.parents else "none"
    return (table.variable,), (parents,), *((count_text(count),) for count in counts)


def derive(page: Page, node: ex.Parameters) -> None:
    model = page.evaluator.model
    if isinstance(model, Joint):
        worlds = times(whole_number(v.size) for v in node.variables or model.variables)
        free = plus([worlds, ex.Negative(whole_number(1))])
        return page.close(node, free, [rec.Step(free, "one for each world but the last")])
    assert isinstance(model, Network | TemporalModel)
    names = dict.fromkeys(variable.name for variable in node.variables) or model.tables
    tables = [model.tables[name] for name in names]
    page.say(
        "A table has a row for each combination of the parents' states. "
        "A row sums to 1, so its last entry is not free."
    )
    page.write(rec.Grid(_HEADER, tuple(map(_row, tables[: 2 * page.limits.rows]))))
    if isinstance(model, Network) and not node.variables:
        free_in_joint = count_text(worlds_of(model.variables) - 1)
        page.say(f"The full joint table would have {free_in_joint}.")
    if len(tables) > 2 * page.limits.rows:
        return page.fold(node, f"And so on, for all {len(tables):,} variables.")
    total = plus(whole_number(table.free_parameters) for table in tables)
    return page.close(node, total, [rec.Step(total)])
