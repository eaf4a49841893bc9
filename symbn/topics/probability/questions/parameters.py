"""The count of free parameters, node by node."""

from dataclasses import dataclass

import sympy

from symbn.algebra.numbers import Value
from symbn.errors import QuestionError
from symbn.inference.memory import count_text
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment
from symbn.model.table import Table
from symbn.model.variable import worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus, times, whole_number
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page
from symbn.working.quantities import Quantity

_HEADER = ("Variable",), ("Parents",), ("Rows",), ("Free in a row",), ("Parameters",)


def _row(table: Table) -> tuple[rec.Text, ...]:
    counts = worlds_of(table.parents), table.variable.size - 1, table.free_parameters
    parents = rec.names_of(table.parents) if table.parents else "none"
    return (table.variable,), (parents,), *((count_text(count),) for count in counts)


@dataclass(frozen=True)
class Parameters(Quantity):
    """The free entries in the tables of `variables`, or in all. A template counts once."""

    noun = "free parameters"
    needs_graph = True

    variables: ex.Variables = ()

    @property
    def is_about_all(self) -> bool:
        return True

    def text(self) -> rec.Text:
        return rec.call("parameters", *([rec.names_of(self.variables)] if self.variables else ()))

    def _tables(self, model: Model) -> list[Table]:
        names = dict.fromkeys(variable.name for variable in self.variables) or model.tables
        if missing := [name for name in names if name not in model.tables]:
            raise QuestionError(f"{missing[0]} has no table of its own: it uses the template.")
        return [model.tables[name] for name in names]

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        model = evaluator.unbound
        if not model.tables:
            return sympy.Integer(worlds_of(self.variables or model.variables) - 1)
        return sympy.Integer(sum(table.free_parameters for table in self._tables(model)))

    def derive(self, page: Page) -> None:
        model = page.evaluator.model
        if not model.tables:
            worlds = times(whole_number(v.size) for v in self.variables or model.variables)
            free = plus([worlds, ex.Negative(whole_number(1))])
            return page.close(self, free, [rec.Step(free, "one for each world but the last")])
        tables = self._tables(model)
        page.say(
            "A table has a row for each combination of the parents' states. "
            "A row sums to 1, so its last entry is not free."
        )
        page.write(rec.Grid(_HEADER, tuple(map(_row, tables[: 2 * page.limits.rows]))))
        if not model.runs_over_time and not self.variables:
            free_in_joint = count_text(worlds_of(model.variables) - 1)
            page.say(f"The full joint table would have {free_in_joint}.")
        if len(tables) > 2 * page.limits.rows:
            return page.fold(self, f"And so on, for all {len(tables):,} variables.")
        total = plus(whole_number(table.free_parameters) for table in tables)
        return page.close(self, total, [rec.Step(total)])


def _read(reader: Reader, call: Node) -> Parameters:
    named = reader.sections(call, "")[0] if call.kind == "call" else ()
    return Parameters(reader.templates().variables(named))


KINDS = {"parameters": Kind("parameters(X, Y)", _read, may_be_bare=True, is_quantity=True)}
