"""The count of free parameters, node by node."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import sympy

from symbn.algebra.numbers import Value
from symbn.errors import QuestionError, count_text
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.events import Assignment
from symbn.model.table import Table
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working.interactions import Share, Shares, shares_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import operands, plus, times, whole_number
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference

_HEADER = ("Variable",), ("Parents",), ("Rows",), ("Free in a row",), ("Parameters",)


class _Count(NamedTuple):
    variable: Variable
    parents: ex.Variables
    rows: int
    free: int
    parameters: int


@dataclass(frozen=True)
class _Counts(rec.Fact):
    counts: tuple[_Count, ...]
    in_joint: int | None

    def shown(self) -> Iterator[rec.Record]:
        rows = (
            (
                (variable,),
                (rec.names_of(parents) if parents else "none",),
                *((count_text(n),) for n in numbers),
            )
            for variable, parents, *numbers in self.counts
        )
        yield rec.Grid(_HEADER, tuple(rows))
        if self.in_joint is not None:
            yield rec.remark(f"The full joint table would have {count_text(self.in_joint)}.")

    def is_true(self, reference: Reference) -> bool:
        for variable, parents, rows, free, parameters in self.counts:
            table = reference.model.tables[variable.name]
            *above, columns = table.shape
            if (parents, rows, free, parameters) != (
                table.parents,
                math.prod(above),
                columns - 1,
                rows * free,
            ):
                return False
        return self.in_joint in (
            None,
            math.prod(len(v.states) for v in reference.model.variables) - 1,
        )


@dataclass(frozen=True)
class _AllButOneWorld(rec.Rule):
    name = "one for each world but the last"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, Parameters) or reference.model.worlds is None:
            return False
        sizes = [len(variable.states) for variable in before.variables or reference.model.variables]
        return list(operands(after)) == list(map(whole_number, [*sizes, 1]))


@dataclass(frozen=True)
class Parameters(Quantity):
    """The free entries in the tables of `variables`, or in all. A template counts once.

    For a Markov network, it is the dimension of the distributions that its factors can give.
    """

    noun = "free parameters"
    needs_graph = is_count = True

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

    def _shares(self, model: Model) -> list[Share]:
        if self.variables:
            advice = "Its factors share their parameters. For them all, ask for parameters."
            raise model.lacks("a table for each variable", "parameters(…)", advice)
        return shares_of(model)

    def _by_factors(self, page: Page) -> None:
        shares, most = self._shares(page.evaluator.model), 2 * page.limits.rows
        if page.evaluator.model.is_bare:
            page.say("The graph has no factors, so each maximal clique gets one.")
        page.write(Shares(shares[:most]))
        if len(shares) > most:
            return page.fold(self, f"And so on, for all {len(shares):,} factors.")
        total = plus(whole_number(share.parameters) for share in shares)
        return page.close(self, total, [rec.Step(total)])

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        model = evaluator.unbound
        if isinstance(model, CausalGraph):
            raise model.lacks("a graph", "parameters")
        if model.undirected:
            return sympy.Integer(sum(share.parameters for share in self._shares(model)))
        if not model.tables:
            return sympy.Integer(worlds_of(self.variables or model.variables) - 1)
        return sympy.Integer(sum(table.free_parameters for table in self._tables(model)))

    def derive(self, page: Page) -> None:
        model = page.evaluator.model
        if model.undirected:
            return self._by_factors(page)
        if not model.tables:
            worlds = times(whole_number(v.size) for v in self.variables or model.variables)
            free = plus([worlds, ex.Negative(whole_number(1))])
            return page.close(self, free, [rec.Step(free, _AllButOneWorld())])
        tables = self._tables(model)
        page.say(
            "A table has a row for each combination of the parents' states. "
            "A row sums to 1, so its last entry is not free."
        )
        counts = tuple(
            _Count(
                t.variable, t.parents, worlds_of(t.parents), t.variable.size - 1, t.free_parameters
            )
            for t in tables[: 2 * page.limits.rows]
        )
        is_whole = not model.runs_over_time and not self.variables
        page.write(_Counts(counts, worlds_of(model.variables) - 1 if is_whole else None))
        if len(tables) > 2 * page.limits.rows:
            return page.fold(self, f"And so on, for all {len(tables):,} variables.")
        total = plus(whole_number(table.free_parameters) for table in tables)
        return page.close(self, total, [rec.Step(total)])


def _read(reader: Reader, call: Node) -> Parameters:
    named = reader.sections(call, "")[0] if call.kind == "call" else ()
    return Parameters(reader.templates().variables(named))


KINDS = {"parameters": Kind("parameters(X, Y)", _read, may_be_bare=True, is_quantity=True)}
