"""The count of free parameters, node by node."""

from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import plus, times, whole_number
from symbn.explain.goals import worlds_of
from symbn.explain.sheet import Sheet
from symbn.inference.memory import count_text
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.temporal import TemporalModel

_HEADER = ("Variable",), ("Parents",), ("Rows",), ("Free in a row",), ("Parameters",)


def _row(table: Table) -> tuple[rec.Text, ...]:
    counts = worlds_of(table.parents), table.variable.size - 1, table.free_parameters
    parents = rec.names_of(table.parents) if table.parents else "none"
    return (table.variable,), (parents,), *((count_text(count),) for count in counts)


def derive(sheet: Sheet, node: ex.Parameters) -> None:
    model = sheet.evaluator.model
    if isinstance(model, Joint):
        worlds = times(whole_number(v.size) for v in node.variables or model.variables)
        free = plus([worlds, ex.Negative(whole_number(1))])
        return sheet.close(node, free, [rec.Step(free, "one for each world but the last")])
    assert isinstance(model, Network | TemporalModel)
    names = dict.fromkeys(variable.name for variable in node.variables) or model.tables
    tables = [model.tables[name] for name in names]
    sheet.say(
        "A table has a row for each combination of the parents' states. "
        "A row sums to 1, so its last entry is not free."
    )
    sheet.write(rec.Grid(_HEADER, tuple(map(_row, tables[: 2 * sheet.room.rows]))))
    if isinstance(model, Network) and not node.variables:
        free_in_joint = count_text(worlds_of(model.variables) - 1)
        sheet.say(f"The full joint table would have {free_in_joint}.")
    if len(tables) > 2 * sheet.room.rows:
        return sheet.fold(node, f"And so on, for all {len(tables):,} variables.")
    total = plus(whole_number(table.free_parameters) for table in tables)
    return sheet.close(node, total, [rec.Step(total)])
