"""An equation on a bare graph is tried on random exact tables, before any algebra.

Tables on which it fails refute it. If it is false, its two sides differ by a ratio of polynomials
in the entries, and random entries of 32 bits all but never hit a root of that.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.asking.answer import Report
from symbn.asking.shapes.words import Truth
from symbn.errors import UndefinedValue
from symbn.formats import bn
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.causes import Roles
from symbn.model.events import Assignment, literals
from symbn.model.network import Network
from symbn.model.table import Table, check_size
from symbn.model.variable import Variable, worlds_of
from symbn.render.models import table_block
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import table_rows
from symbn.working.evaluation import Evaluator
from symbn.working.quantities import is_about_all

TRIALS = 3
_PLAIN_TRIALS = 8
_MOST_FOR_ALGEBRA = 18
"""The symbols of tables on which an equation that passes is then proved."""


def _random_table(table: Table, total: int, chance: random.Random) -> Table:
    """No entry is 0, and all are multiples of 1 over the total."""
    size = table.variable.size
    check_size(table.variable, table.parents, limits.ANSWER_ROWS)
    while total <= 2 * size:
        total *= 10
    cuts = (
        sorted(chance.sample(range(1, total), size - 1)) for _ in range(worlds_of(table.parents))
    )
    rows = np.array([np.diff([0, *own, total]) for own in cuts])
    return Table.of_weights(table.variable, table.parents, rows)


class RandomModels:
    """On the part of a graph that bears on some variables. They are the same in every run."""

    def __init__(self, model: Model, variables: Iterable[Variable]) -> None:
        whole = model.with_confounders
        assert whole.graph is not None
        above = whole.graph.with_ancestors(variable.name for variable in variables)
        self.tables = [table for name, table in whole.tables.items() if name in above]
        hidden = tuple(name for name in whole.roles.hidden if name in above)
        self._roles = Roles(hidden)
        self._drawn: dict[tuple[int, int], Evaluator] = {}

    def _some(self, total: int, count: int) -> Iterator[Evaluator]:
        for seed in range(count):
            if (total, seed) not in self._drawn:
                chance = random.Random(seed)
                network = Network(_random_table(table, total, chance) for table in self.tables)
                self._drawn[total, seed] = Evaluator(network.with_roles(self._roles), Options())
            yield self._drawn[total, seed]

    def refutation(
        self, fault: Callable[[Evaluator], "Counterexample | None"]
    ) -> "Counterexample | None":
        """What `fault` finds in one of them. If it can, in the clearest model of tenths."""
        found = next(filter(None, map(fault, self._some(2**32, TRIALS))), None)
        plain = filter(None, map(fault, self._some(10, _PLAIN_TRIALS if found else 0)))
        return max(plain, key=lambda own: abs(own.values[0] - own.values[1]), default=found)


@dataclass(frozen=True)
class Counterexample:
    """In this `model`, and with the variables that range `at` these states, two sides differ."""

    model: Model
    at: Assignment
    values: tuple[Value, Value]

    @staticmethod
    def find(
        evaluator: Evaluator, left: ex.Expression, right: ex.Expression
    ) -> "Counterexample | None":
        """Rows in which the left side has no value do not count."""
        for at in table_rows(ex.Add((left, right))):
            try:
                value = evaluator.simplified(left, at)
            except UndefinedValue:
                if at:
                    continue
                raise
            if not evaluator.are_equal(value, other := evaluator.simplified(right, at)):
                return Counterexample(evaluator.model, at, (value, other))
        return None

    def text(self, left: str, right: str) -> rec.Text:
        """`at A=1 the left side is 1/2 and the right is 1/3`."""
        where = ("at ", literals(self.at), ", ") if self.at else ()
        return (
            *where,
            left,
            rec.Number(self.values[0]),
            f", and {right}",
            rec.Number(self.values[1]),
        )


def listed_table(table: Table) -> rec.Tabulation:
    """Whose entries replay checks even in a row that cannot occur."""
    block = table_block(table)
    columns = (
        ex.Listed(own.event, own.given) for own in block.columns if isinstance(own, ex.Probability)
    )
    return rec.Tabulation(block.variables, tuple(columns), block.rows)


def _is_identity(evaluator: Evaluator, comparison: ex.Comparison) -> bool:
    """Whether it is an equation about a bare graph, and names no symbol."""
    model, nodes = evaluator.model, list(ex.walk(comparison))
    if (
        model.has_numbers
        or model.causes is None
        or evaluator.bindings
        or {*comparison.relations} != {"="}
    ):
        return False
    weights = (w for n in nodes for own in ex.evidence_of(n) for w in getattr(own, "weights", ()))
    values = *weights, *(node.value for node in nodes if isinstance(node, ex.Constant))
    variables = ex.mentioned(comparison)
    return (
        bool(variables)
        and all(value.is_number for value in values)
        and not any(own.is_counterfactual for own in variables)
        and not any(isinstance(n, ex.Where | ex.Derivative | ex.Limit | ex.Weight) for n in nodes)
        and not any(map(is_about_all, nodes))
    )


def on_random_tables(evaluator: Evaluator, comparison: ex.Comparison) -> Report | None:
    """The verdict, or None to leave that to algebra."""
    if not _is_identity(evaluator, comparison):
        return None
    models = RandomModels(evaluator.model, ex.mentioned(comparison))

    def fault(own: Evaluator) -> Counterexample | None:
        found = (Counterexample.find(own, *sides) for sides in pairwise(comparison.operands))
        return next(filter(None, found), None)

    if found := models.refutation(fault):
        model = found.model
        return Report(
            Truth(False, wording="false in general"),
            remarks=[("on these tables, ", *found.text("the left side is ", "the right side is "))],
            tables=list(map(listed_table, model.tables.values())),
            keys={"counterexample": bn.write(model)},
            build=lambda: model,
        )
    symbols = sum(table.free_parameters for table in models.tables)
    if evaluator.model.tables and symbols <= _MOST_FOR_ALGEBRA:
        return None
    said = f"it holds on {TRIALS} random exact models of the graph, and is not proved"
    return Report(Truth(True), remarks=[(said,)], keys={"proved": False})
