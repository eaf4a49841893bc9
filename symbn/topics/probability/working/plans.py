"""An elimination plan for a goal, and what it costs."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from symbn.inference.memory import count_text
from symbn.inference.ordering import MIN_SIZE
from symbn.inference.orders import BestOrders, best_orders
from symbn.inference.plan import Axis, Plan, PlanStep, follow, greedy_plans, make_plan
from symbn.inference.planning import DEAR
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working.goals import Factorisation
from symbn.working import records as rec

_MOST_SEARCHED = 8
_MOST_BY_HAND = 100
_LARGEST_STEPS = 5


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count_text(count)} {one if count == 1 else many or one + 's'}"


def entries(count: int) -> str:
    return counted(count, "entry", "entries")


class Scopes:
    """The scopes of the tables of a goal, once what is fixed has been put in."""

    def __init__(self, parts: Factorisation) -> None:
        self.parts = parts
        self._variables: dict[Axis, Variable] = {t.variable.name: t.variable for t in parts.tables}
        fixed = {variable.name for variable in parts.fixed}
        self.scopes = [
            tuple([v.name for v in table.family if v.name not in fixed]) for table in parts.tables
        ]
        self.sizes = {name: variable.size for name, variable in self._variables.items()}

    @cached_property
    def _rank(self) -> dict[Axis, int]:
        return {name: number for number, name in enumerate(self._variables)}

    def variables(self, scope: Iterable[Axis]) -> tuple[Variable, ...]:
        """Parents first."""
        return tuple(self._variables[name] for name in sorted(scope, key=self._rank.__getitem__))

    def variable(self, step: PlanStep) -> Variable:
        return self._variables[step.variable]

    def following(self, order: Iterable[Axis]) -> Plan:
        return follow(self.scopes, self.sizes, order)

    def plan(self, stages: Iterable[Sequence[Variable]], first: Sequence[str]) -> Plan:
        """Takes the stages in turn, each starting with those of `first` that it has."""
        ordered: list[Collection[Axis]] = []
        for stage in stages:
            names = dict.fromkeys(variable.name for variable in stage)
            ordered += ([name] for name in first if name in names)
            ordered.append([name for name in names if name not in first])
        if len(self.sizes) > _MOST_BY_HAND:
            # Min-fill takes longer than the answer here, so it is kept for plans that need it.
            (quick,) = greedy_plans(self.scopes, self.sizes, ordered, [MIN_SIZE])
            if quick.cost <= DEAR * len(self.scopes):
                return quick
        return make_plan(self.scopes, self.sizes, ordered)

    @cached_property
    def best(self) -> BestOrders:
        return best_orders(self.scopes, self.sizes, [v.name for v in self.parts.hidden])

    def left_by(self, step: PlanStep) -> int:
        return step.cells // self.sizes[step.variable]

    def largest_factor(self, plan: Plan, verb: str) -> rec.Remark:
        product = max(plan.steps, key=lambda step: step.cells)
        result = max(plan.steps, key=self.left_by)
        before = rec.names_of(self.variables((product.variable, *product.scope)))
        after = (", over ", rec.names_of(self.variables(result.scope))) if result.scope else ()
        return rec.remark(
            *(f"Before {verb} out, the largest factor has {entries(product.cells)}",),
            *(", over ", before, f". After it, the largest has {entries(self.left_by(result))}"),
            *(*after, "."),
        )

    def operations(self, plan: Plan) -> rec.Remark:
        """As by hand: k factors take k - 1 multiplications for each entry of their product."""
        parts = self.parts
        rows = worlds_of(parts.goal.ranging)
        products = sum((len(step.inputs) - 1) * step.cells for step in plan.steps)
        products += (len(plan.remaining) - 1) * rows
        sums = sum(step.cells - self.left_by(step) for step in plan.steps)
        worlds = worlds_of(t.variable for t in parts.every if t.variable not in parts.fixed)
        return rec.remark(
            f"That takes {counted(products, 'multiplication')} and {counted(sums, 'addition')}. "
            f"Summing the full joint, over its {counted(worlds, 'matching world')}, would take "
            f"{count_text(worlds * (len(parts.every) - 1))} and {count_text(worlds - rows)}."
        )

    def comparison(self, plan: Plan) -> list[rec.Remark]:
        """How the order of a whole plan stands among all orders, where they are few enough."""
        count = len(self.parts.hidden)
        if not 2 <= count == len(plan.steps) <= _MOST_SEARCHED:
            return []
        best, orders = self.best, math.factorial(count)
        if best.orders == orders:
            return [rec.remark("No other order does better or worse.")]
        verb = "is" if best.orders == 1 else "are"
        share = f"Of the {orders:,} orders, {best.orders:,} {verb} that good."
        if max(map(self.left_by, plan.steps)) == best.largest:
            return [rec.remark(f"No order does better by that measure. {share}")]
        order = rec.Names(tuple(map(str, best.example)))
        outcome = f" does best: after summing out, its largest factor has {entries(best.largest)}"
        return [rec.remark("The order ", order, f"{outcome}. {share}")]

    def grid(self, numbered: Iterable[tuple[int, PlanStep]]) -> rec.Grid:
        header = (
            "Step",
            "Variable",
            "Factors",
            "Entries before",
            "New factor over",
            "Entries after",
        )
        rows = (
            (
                *((str(number),), (self.variable(step),), (str(len(step.inputs)),)),
                *((count_text(step.cells),), (rec.names_of(self.variables(step.scope), True),)),
                (count_text(self.left_by(step)),),
            )
            for number, step in numbered
        )
        return rec.Grid(tuple((title,) for title in header), tuple(rows))

    def outline(self, plan: Plan, most_rows: int) -> list[rec.Block]:
        """A row for each step or, if they are too many, for the largest."""
        numbered = list(enumerate(plan.steps, 1))
        if len(numbered) <= most_rows:
            return [self.grid(numbered)]
        largest = sorted(sorted(numbered, key=lambda pair: -pair[1].cells)[:_LARGEST_STEPS])
        return [rec.remark(f"The largest of the {len(numbered):,} steps:"), self.grid(largest)]
