"""Questions about the plan of an elimination: the scopes of an order, and the best order."""

import math
from dataclasses import dataclass
from types import MappingProxyType

from symbn import limits
from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.errors import ParseError, QuestionError, TooLarge, listing
from symbn.explain import derivations
from symbn.explain.goals import Factorisation, Goal
from symbn.explain.manner import Manner
from symbn.explain.plans import Layout, entries
from symbn.inference.evaluation import Evaluator
from symbn.inference.plan import Plan
from symbn.inference.updating import static_model
from symbn.language.questions import Kind, Reader
from symbn.language.sentences import set_members
from symbn.language.syntax import Node
from symbn.model.events import variables_of
from symbn.model.network import Network
from symbn.model.variable import Variable
from symbn.questions.answer import Answer
from symbn.questions.inquiries import Inquiry
from symbn.render.outcome import Outcome


def _layout(evaluator: Evaluator, goal: Goal) -> Layout:
    """Nothing is pruned: an exam's order names every variable, relevant or not."""
    network = static_model(evaluator.model, goal.variables)
    if not isinstance(network, Network):
        raise QuestionError("elimination needs a graph, and a joint table has none.")
    return Layout(Factorisation(network, goal.with_targets_ranging(), prune=False))


def _best_order(layout: Layout) -> ex.Variables:
    if len(layout.parts.hidden) > limits.ORDERED_VARIABLES:
        raise TooLarge(
            f"the best order is searched for {limits.ORDERED_VARIABLES} variables at most, and "
            f"here there are {len(layout.parts.hidden):,}. Leave the order out of eliminate(…) to "
            "see a good one."
        )
    return tuple(layout.variables([name])[0] for name in layout.best.example)


@dataclass(frozen=True)
class Eliminate(Inquiry):
    """The scope of each new factor, without the observed variables."""

    goal: Goal
    order: ex.Variables

    def text(self) -> rec.Text:
        order = ("; ", rec.names_of(self.order)) if self.order else ()
        return "eliminate(", self.goal.expression, *order, ")"

    def _plan(self, layout: Layout, evaluator: Evaluator) -> Plan:
        if not self.order:
            return layout.plan([layout.parts.hidden], evaluator.options.order)
        hidden = set(layout.parts.hidden)
        for variable in (variable for variable in self.order if variable not in hidden):
            role = (
                "is in the question" if variable in self.goal.variables else "comes later in time"
            )
            raise QuestionError(
                f"{variable} {role}, so it is not eliminated. "
                f"The hidden variables are: {listing(layout.parts.hidden) or 'none'}."
            )
        return layout.following(variable.name for variable in self.order)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        layout = _layout(evaluator, self.goal)
        plan = self._plan(layout, evaluator)
        scopes = [tuple(v.name for v in layout.variables(step.scope)) for step in plan.steps]
        shown = Outcome(self.text()), layout.grid(enumerate(plan.steps, 1))
        order = [layout.variable(step).name for step in plan.steps]
        return Answer(text, scopes, _shown=shown, _keys={"order": order})

    def working(self, evaluator: Evaluator, found: Answer, manner: Manner) -> list[rec.Block]:
        layout = _layout(evaluator, self.goal)
        plan = self._plan(layout, evaluator)
        return [*derivations.of_plan(evaluator, layout, plan, manner), *found.blocks()]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        """A scope may or may not list the observed variables that its factor speaks of."""
        layout = _layout(evaluator, self.goal)
        plan = self._plan(layout, evaluator)
        spoken = [{v for v in t.family if v in layout.parts.fixed} for t in layout.parts.tables]
        for step in plan.steps:
            spoken.append(set().union(*(spoken[number] for number in step.inputs)))
        given = [_mentioned(nodes, reader) for nodes in _listed_scopes(claimed, len(plan.steps))]
        return len(given) == len(plan.steps) and all(
            scope - observed == set(layout.variables(step.scope))
            for scope, step, observed in zip(
                given, plan.steps, spoken[len(layout.parts.tables) :], strict=True
            )
        )


def _sections(claimed: Node) -> list[tuple[Node, ...]]:
    return [claimed.children] if claimed.kind == "items" else [s.children for s in claimed.children]


def _listed_scopes(claimed: Node, expected: int) -> list[tuple[Node, ...]]:
    """From `A; B, C`, `{A}, {B, C}`, `[[A], [B, C]]` or `f1(A), f2(B, C)`."""

    def inside(node: Node) -> tuple[Node, ...]:
        node = node.children[-1] if node.kind == "adjacent" else node
        if node.kind == "brackets":
            return tuple(item for section in node.children for item in section.children)
        return set_members(node)

    sections = _sections(claimed)
    if len(sections) > 1:
        return [tuple(member for item in items for member in inside(item)) for items in sections]
    (items,) = sections
    is_wrapped = len(items) == 1 and items[0].kind == "brackets"
    if is_wrapped and (expected > 1 or any(node.kind == "brackets" for node in inside(items[0]))):
        return _listed_scopes(items[0], expected)
    if expected == 1 and all(item.is_name for item in items):
        return [tuple(member for item in items for member in inside(item))]
    return list(map(inside, items))


def _mentioned(nodes: tuple[Node, ...], reader: Reader) -> set[Variable]:
    return set(variables_of(*map(reader.sentences.event, nodes)))


@dataclass(frozen=True)
class BestOrder(Inquiry):
    """An order whose largest new factor, after summing out, has the fewest entries."""

    goal: Goal

    def text(self) -> rec.Text:
        return "best_order(", self.goal.expression, ")"

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        layout = _layout(evaluator, self.goal)
        order = _best_order(layout)
        best, every = layout.best, math.factorial(len(order))
        listed = rec.names_of(order) if order else "nothing is hidden"
        outcome = (
            f"its largest new factor has {entries(best.largest)} after summing out; "
            f"{best.orders:,} of {every:,} orders do as well"
        )
        return Answer(
            text,
            [variable.name for variable in order],
            _shown=[Outcome((self, ": ", listed)), *[Outcome((outcome,), indent=2)] * bool(order)],
            _keys={"largest_factor": str(best.largest), "ties": str(best.orders)},
        )

    def working(self, evaluator: Evaluator, found: Answer, manner: Manner) -> list[rec.Block]:
        layout = _layout(evaluator, self.goal)
        plan = layout.following(layout.best.example)
        return [*derivations.of_plan(evaluator, layout, plan, manner), *found.blocks()]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        layout = _layout(evaluator, self.goal)
        items = [item for section in _sections(claimed) for item in section]
        items = [name for i in items for name in (i.children if i.kind == "arrows" else [i])]
        order = reader.sentences.variables(items)
        if sorted(order, key=str) != sorted(layout.parts.hidden, key=str):
            return False
        plan = layout.following(variable.name for variable in order)
        return max(map(layout.left_by, plan.steps), default=1) == layout.best.largest


def _goal(reader: Reader, call: Node, most_sections: int) -> Goal:
    sections = call.children
    if call.signs != (";",) * (len(sections) - 1) or len(sections) > most_sections:
        raise reader.misused(call)
    if len(sections[0].children) != 1:
        raise reader.misused(call)
    (node,) = sections[0].children
    goal = Goal.of(reader.expression(node))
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
