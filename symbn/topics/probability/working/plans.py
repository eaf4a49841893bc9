"""An elimination plan for a goal."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from symbn.inference.ordering import MIN_SIZE
from symbn.inference.orders import BestOrders, best_orders
from symbn.inference.plan import Axis, Plan, PlanStep, follow, greedy_plans, make_plan
from symbn.inference.planning import DEAR
from symbn.model.variable import Variable
from symbn.topics.probability.working.costs import (
    AmongOrders,
    Eliminated,
    LargestFactor,
    Operations,
    Schedule,
)
from symbn.topics.probability.working.products import Product
from symbn.working import records as rec

_MOST_SEARCHED = 8
_MOST_BY_HAND = 100


class Scopes:
    """The scopes of the factors of a goal, once what is fixed has been put in."""

    def __init__(self, parts: Product) -> None:
        self.parts = parts
        self._variables: dict[Axis, Variable] = {v.name: v for v in parts.variables}
        fixed = {variable.name for variable in parts.fixed}
        self.scopes = [
            tuple([name for name in factor.axes if name not in fixed]) for factor in parts.factors
        ]
        self.sizes = {name: variable.size for name, variable in self._variables.items()}

    @cached_property
    def _rank(self) -> dict[Axis, int]:
        return {name: number for number, name in enumerate(self._variables)}

    def variables(self, scope: Iterable[Axis]) -> tuple[Variable, ...]:
        """In the order of the model, which in a network has parents first."""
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

    def eliminated(self, step: PlanStep) -> Eliminated:
        scope = self.variables(step.scope)
        return Eliminated(
            self.variable(step), len(step.inputs), step.cells, scope, self.left_by(step)
        )

    def schedule(self, plan: Plan) -> Schedule:
        parts, steps = self.parts, tuple(map(self.eliminated, plan.steps))
        return Schedule(tuple(parts.variables), len(parts.factors), tuple(parts.fixed), steps)

    def costs(self, plan: Plan, is_maximising: bool) -> list[rec.Fact]:
        schedule, parts, count = self.schedule(plan), self.parts, len(plan.steps)
        facts: list[rec.Fact] = [LargestFactor(schedule, is_maximising)]
        if is_maximising or count != len(parts.hidden):
            return facts
        if 2 <= count <= _MOST_SEARCHED:
            example = tuple(self._variables[name] for name in self.best.example)
            facts.append(AmongOrders(schedule, self.best.largest, self.best.orders, example))
        return [*facts, Operations(schedule, tuple(parts.pruned))]
