"""Topological orders, and the Markov statements of one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.sets import Order, Statements
from symbn.errors import QuestionError, TooLarge, listing
from symbn.graph.markov import ordered_statements
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.graphs.questions.base import dag_for
from symbn.topics.graphs.working.orders import OrderedMarkovTable, ParentsFirst
from symbn.topics.independence.questions.base import OfModel, OfVariables, Solution
from symbn.topics.independence.questions.causal_views import on_arrows
from symbn.topics.independence.questions.objections import list_flaw
from symbn.working.evaluation import Evaluator
from symbn.working.records import Names


def broken_arrow(dag: Dag, order: Sequence[str]) -> tuple[str, str] | None:
    """The first arrow into a variable of the order whose parent does not stand before it."""
    earlier: set[str] = set()
    for node in order:
        if late := [parent for parent in dag.parents[node] if parent not in earlier]:
            return late[0], node
        earlier.add(node)
    return None


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


class TopologicalOrder(OfModel[tuple[str, ...]]):
    allows_decisions = True
    word = "topological_order"

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return on_arrows(evaluator)

    def solve(self, evaluator: Evaluator) -> Solution[tuple[str, ...]]:
        dag = dag_for(self.word, self._model(evaluator))
        report = Report(Order(dag.order), remarks=self._time_note(evaluator))
        return Solution(dag.order, report, lambda _: [ParentsFirst.of(dag)])

    def objection(self, claimed: Order, evaluator: Evaluator) -> str | None:
        dag, named = dag_for(self.word, self._model(evaluator)), set(claimed.names)
        if twice := _repeated(claimed.names):
            return f"{twice} stands twice."
        if extra := [name for name in claimed.names if name not in dag.parents]:
            return f"{extra[0]} lies beyond the steps that are asked about."
        if missing := [name for name in dag.parents if name not in named]:
            return f"This leaves out {listing(missing)}."
        if arrow := broken_arrow(dag, claimed.names):
            parent, child = arrow
            return f"The arrow {parent} -> {child} needs {parent} before {child}."
        return None


@dataclass(frozen=True)
class OrderedMarkov(OfVariables[list[Statement]]):
    """The `names` are a topological order, or the start of one. By default, the model's own."""

    word = "ordered_markov"

    def __post_init__(self) -> None:
        if twice := _repeated(self.names):
            raise QuestionError(f"{twice} stands twice in the order. List it once.")

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        (listed,) = reader.sections(node, "") if node.children else ((),)
        return cls(tuple(variable.name for variable in reader.sentences.variables(listed)))

    def in_this_order(self, whole: Dag) -> Dag:
        """The graph on the variables of the order, which is then its own."""
        order = self.names or whole.order
        if arrow := broken_arrow(whole, order):
            parent, child = arrow
            raise QuestionError(
                f"this is no topological order: the graph has {parent} -> {child}. Put {parent} "
                f"before {child}, or build another graph for this order with imap(…)."
            )
        if len(order) > limits.MARKOV_NODES:
            raise TooLarge(
                f"the statements are listed for {limits.MARKOV_NODES:,} variables at most. Name "
                "the start of the order, as in ordered_markov(A, B, C)."
            )
        rank = {node: place for place, node in enumerate(order)}
        return Dag({node: sorted(whole.parents[node], key=rank.__getitem__) for node in order})

    def solve(self, evaluator: Evaluator) -> Solution[list[Statement]]:
        dag = self.in_this_order(dag_for(self.word, self._model(evaluator)))
        found = list(ordered_statements(dag))
        order = [] if self.names else [("in the order ", Names(dag.order))]
        report = Report(Statements(found), remarks=[*order, *self._time_note(evaluator)])
        return Solution(found, report, lambda _: [OrderedMarkovTable.of(dag, found)])

    def objection(self, claimed: Statements, evaluator: Evaluator) -> str:
        why = "does not set a variable against all its other predecessors, given its parents."
        return list_flaw(self.find(evaluator), claimed.statements, lambda extra: f"{extra} {why}")
