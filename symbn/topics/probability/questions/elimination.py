"""Questions about the plan of an elimination: the scopes of an order, and the best order."""

import math
from dataclasses import dataclass
from types import MappingProxyType

from symbn import limits
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.sets import Order, SetSequence
from symbn.errors import ParseError, QuestionError, TooLarge, listing
from symbn.inference.plan import Plan
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.topics.probability.working import elimination, weights
from symbn.topics.probability.working.costs import entries
from symbn.topics.probability.working.goals import Goal
from symbn.topics.probability.working.plans import Scopes
from symbn.topics.probability.working.products import Weighing, product_for
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.partition import Partition
from symbn.working.records import Outcome


def _scopes(evaluator: Evaluator, goal: Goal) -> Scopes:
    """Nothing is pruned: an exam's order names every variable, relevant or not."""

    def make() -> Scopes:
        network = evaluator.model.finite_part(goal.variables)
        return Scopes(product_for(network, goal.with_targets_ranging(), prune=False))

    return evaluator.remember((Scopes, goal), make)


def _working(
    evaluator: Evaluator, scopes: Scopes, plan: Plan, derivation: DerivationOptions
) -> list[rec.Record]:
    """The factors of a plan, which need not take out all hidden variables."""
    page = derivations.new_page(evaluator, derivation)
    if evaluator.model.is_bare:
        page.say("The graph has no factors, so each edge counts as one.")
        return [*page.blocks, *(scopes.costs(plan, False) if plan.steps else ())]
    if isinstance(scopes.parts, Weighing):
        weights.say_notation(page)
        weights.say_lone(page, scopes.parts)
    elimination.of_product(page, scopes, plan)
    return page.blocks


def _subject(goal: Goal) -> ex.Expression:
    """A goal without targets is a total weight, for which all else is summed out."""
    return goal.expression if goal.targets else Partition(goal.joint().expression.event)


def _best_order(scopes: Scopes) -> ex.Variables:
    if len(scopes.parts.hidden) > limits.ORDERED_VARIABLES:
        raise TooLarge(
            f"the best order is searched for {limits.ORDERED_VARIABLES} variables at most, and "
            f"here there are {len(scopes.parts.hidden):,}. Leave the order out of eliminate(…) to "
            "see a good one."
        )
    return tuple(scopes.variables([name])[0] for name in scopes.best.example)


@dataclass(frozen=True)
class Eliminate(Query):
    """The scope of each new factor, without the observed variables."""

    goal: Goal
    order: ex.Variables

    def text(self) -> rec.Text:
        order = ("; ", rec.names_of(self.order)) if self.order else ()
        return "eliminate(", _subject(self.goal), *order, ")"

    def _plan(self, scopes: Scopes, evaluator: Evaluator) -> Plan:
        if not self.order:
            return scopes.plan([scopes.parts.hidden], evaluator.options.order)
        hidden = set(scopes.parts.hidden)
        for variable in (variable for variable in self.order if variable not in hidden):
            role = (
                "is in the question" if variable in self.goal.variables else "comes later in time"
            )
            raise QuestionError(
                f"{variable} {role}, so it is not eliminated. "
                f"The hidden variables are: {listing(scopes.parts.hidden) or 'none'}."
            )
        return scopes.following(variable.name for variable in self.order)

    def answer(self, evaluator: Evaluator) -> Report:
        scopes = _scopes(evaluator, self.goal)
        plan = self._plan(scopes, evaluator)
        left = [tuple(v.name for v in scopes.variables(step.scope)) for step in plan.steps]
        order = [scopes.variable(step).name for step in plan.steps]
        return Report(
            SetSequence(left), tables=[scopes.schedule(plan).grid()], keys={"order": order}
        )

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        scopes = _scopes(evaluator, self.goal)
        plan = self._plan(scopes, evaluator)
        return [*_working(evaluator, scopes, plan, derivation), *found.lines()]

    def is_also_right(self, claimed: SetSequence, evaluator: Evaluator) -> bool:
        """A scope may list the observed variables that its factor speaks of."""
        scopes = _scopes(evaluator, self.goal)
        plan, parts = self._plan(scopes, evaluator), scopes.parts
        spoken = [{v.name for v in factor.scope if v in parts.fixed} for factor in parts.factors]
        for step in plan.steps:
            spoken.append(set().union(*(spoken[number] for number in step.inputs)))
        return len(claimed.sets) == len(plan.steps) and all(
            set(scope) - seen == set(step.scope)
            for scope, step, seen in zip(
                claimed.sets, plan.steps, spoken[len(parts.factors) :], strict=True
            )
        )


@dataclass(frozen=True)
class BestOrder(Query):
    """An order whose largest new factor, after summing out, has the fewest entries."""

    goal: Goal

    def text(self) -> rec.Text:
        return "best_order(", _subject(self.goal), ")"

    def answer(self, evaluator: Evaluator) -> Report:
        scopes = _scopes(evaluator, self.goal)
        order = Order(tuple(variable.name for variable in _best_order(scopes)))
        best, every = scopes.best, math.factorial(len(order.names))
        keys = {"largest_factor": str(best.largest), "ties": str(best.orders)}
        if not order.names:
            return Report(order, blocks=[Outcome((self, ": nothing is hidden"))], keys=keys)
        outcome = (
            f"its largest new factor has {entries(best.largest)} after summing out; "
            f"{best.orders:,} of {every:,} orders do as well"
        )
        return Report(order, remarks=[(outcome,)], keys=keys)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        scopes = _scopes(evaluator, self.goal)
        plan = scopes.following(scopes.best.example)
        return [*_working(evaluator, scopes, plan, derivation), *found.lines()]

    def is_also_right(self, claimed: Order, evaluator: Evaluator) -> bool:
        scopes = _scopes(evaluator, self.goal)
        if sorted(claimed.names) != sorted(variable.name for variable in scopes.parts.hidden):
            return False
        steps = scopes.following(claimed.names).steps
        return max(map(scopes.left_by, steps), default=1) == scopes.best.largest


def _goal(reader: Reader, call: Node, most_sections: int) -> Goal:
    sections = call.children
    if call.signs != (";",) * (len(sections) - 1) or len(sections) > most_sections:
        raise reader.misused(call)
    if len(sections[0].children) != 1:
        raise reader.misused(call)
    (node,) = sections[0].children
    asked = reader.expression(node)
    settings = asked.settings() if isinstance(asked, Partition) else None
    goal = Goal.of(asked) if settings is None else Goal((), tuple(settings))
    if goal is None:
        raise ParseError(
            "expected a probability whose events give states to different variables, "
            "such as P(Y | Z=z).",
            node.place,
        )
    return goal


def _read_eliminate(reader: Reader, call: Node) -> Eliminate:
    goal = _goal(reader, call, 2)
    order = reader.sentences.variables(call.children[1].children) if call.signs else ()
    if len(set(order)) < len(order):
        raise QuestionError("a variable stands twice in the order. List it once.")
    return Eliminate(goal, order)


KINDS = MappingProxyType(
    {
        "eliminate": Kind("eliminate(P(Y | z); X, T, U)", _read_eliminate),
        "best_order": Kind(
            "best_order(P(Y | z))", lambda reader, call: BestOrder(_goal(reader, call, 1))
        ),
    }
)
