"""What is read off a graph node by node: Markov statements, blankets, the moral graph."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from symbn import limits
from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.sets import NameSet, Statements
from symbn.errors import QuestionError, TooLarge, listing
from symbn.graph.markov import blanket, in_order, markov_statement, marriages
from symbn.graph.separation import neighbours_of, nodes_of, own_graph, separation_word
from symbn.language.structure import Edge
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.names import Timed, timed
from symbn.model.statement import Statement
from symbn.model.temporal import OverTime
from symbn.proof.distribution.imaps import screening_set
from symbn.proof.distribution.independences import decider
from symbn.topics.independence.questions.base import OfVariables, Solution, time_note
from symbn.topics.independence.questions.objections import list_flaw, no_separation, skeleton_flaw
from symbn.topics.independence.working.graphs import MarkovTable, MoralGraph, blanket_steps
from symbn.topics.independence.working.maps import joint_blanket_steps
from symbn.topics.independence.working.properties import PropertyStatements
from symbn.working.evaluation import Evaluator

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram


class Markov(OfVariables[list[Statement]]):
    """The local statements, in a graph of either kind."""

    allows_decisions = True
    word = "markov"

    def solve(self, evaluator: Evaluator) -> Solution[list[Statement]]:
        graph = self._graph(evaluator)
        nodes = self.names or nodes_of(graph)
        if len(nodes) * len(nodes_of(graph)) > limits.MARKOV_NODES**2:
            raise TooLarge(
                f"all the Markov statements are listed for {limits.MARKOV_NODES:,} variables at "
                "most. Name a few, as in markov(A, B)."
            )
        found = [statement for node in nodes if (statement := markov_statement(graph, node))]
        shape = Statements(found, nodes=() if isinstance(graph, Dag) else graph.nodes)
        report = Report(shape, remarks=time_note(evaluator.model, self.names))
        if isinstance(graph, Dag):
            return Solution(found, report, lambda _: [MarkovTable.of(graph, nodes, found)])
        reason = PropertyStatements("local", tuple(found), self.names)
        return Solution(found, report, lambda _: [reason])

    def objection(self, claimed: Statements, evaluator: Evaluator) -> str:
        graph = self._graph(evaluator)
        whose = f" of {listing(self.names)}" if self.names else ""
        rest = "all the rest, given its neighbours"
        if isinstance(graph, Dag):
            rest = "all its other non-descendants, given its parents"
        kind = (
            f"is a {separation_word(graph)}, but no local statement{whose}: that sets the "
            f"variable against {rest}."
        )
        return list_flaw(
            self.find(evaluator),
            claimed.statements,
            lambda extra: no_separation(graph, extra) or f"{extra} {kind}",
        )


class LocalMarkov(Markov):
    word = "local_markov"


@dataclass(frozen=True)
class Blanket(OfVariables[tuple[str, ...]]):
    """In a joint table: a minimal set that screens the variables off from all the others."""

    allows_decisions = True
    word = "blanket"

    def __post_init__(self) -> None:
        if not self.names:
            raise QuestionError("a blanket is that of a variable, as in blanket(A).")

    def _model(self, evaluator: Evaluator) -> Model:
        return self.with_children(evaluator.model)

    def with_children(self, model: Model) -> Model:
        """A finite model. One over time goes far enough to hold all the children."""
        if not isinstance(model, OverTime):
            return model
        heeded = {parent.name for table in model.templates.values() for parent in table.parents}
        if endless := [name for name in self.names if name in heeded]:
            raise QuestionError(
                f"{endless[0]} has a child in every step, so its blanket has no end."
            )
        steps = [time.step for time in map(timed, self.names) if time is not None]
        last = max([model.last_explicit_step, *steps]) + model.lag
        later = (str(Timed(base, last)) for base in model.templates if last > model.first_step)
        return model.unrolled(last, [*self.names, *later])

    def _rest(self, model: Model, screen: tuple[str, ...] = ()) -> tuple[str, ...]:
        return tuple(v.name for v in model.variables if v.name not in self.names + screen)

    def solve(self, evaluator: Evaluator) -> Solution[tuple[str, ...]]:
        model = self._model(evaluator)
        if (graph := own_graph(model)) is None:
            found = screening_set(self.names, self._rest(model), decider(model, evaluator.options))
            steps = partial(joint_blanket_steps, self.names, found, self._rest(model, found))
        else:
            found = in_order(graph, blanket(graph, self.names))
            steps = partial(blanket_steps, graph, self.names, found)
        return Solution(found, Report(NameSet(found)), lambda _: steps())

    def objection(self, claimed: NameSet, evaluator: Evaluator) -> str | None:
        """A joint with zeros may have several."""
        model, names = self._model(evaluator), claimed.names or ()
        if own := [name for name in names if name in self.names]:
            return f"{own[0]} is not in its own blanket."
        if own_graph(model):
            right = self.find(evaluator)
            if extra := [name for name in names if name not in right]:
                return f"{extra[0]} is not in the blanket of {listing(self.names)}."
            return f"This leaves out {listing([name for name in right if name not in names])}."
        holds = decider(model, evaluator.options)
        rest = self._rest(model, names)
        if rest and not holds(screening := Statement(self.names, rest, names)):
            return f"This is no blanket: {screening} fails."
        kept = screening_set(self.names, names, holds)
        spare = [name for name in names if name not in kept]
        return f"This is not minimal: {spare[0]} can be spared." if spare else None


def married_diagram(dag: Dag, nodes: Collection[str], edges: Sequence[Edge]) -> "Diagram":
    """An undirected graph, in which the edges that the DAG lacks stand out."""
    from symbn.render.pictures.graphs import graph_diagram
    from symbn.render.pictures.records import Caption

    added = [(a, b) for a, b in edges if b not in neighbours_of(dag, a)]
    legend = [Caption("joins two parents of one child", "added")] if added else []
    return graph_diagram(list(nodes), edges, added=added, caption=legend)


class Moral(OfVariables[list[Edge]]):
    """Of the whole graph, or of some variables with their ancestors."""

    word = "moral"

    @staticmethod
    def fact(dag: Dag, asked: tuple[str, ...], edges: Sequence[Edge]) -> MoralGraph:
        """That these are the edges. The DAG has only the nodes that are kept."""
        joined = tuple(marriages(dag, dag.parents).items())
        return MoralGraph(asked, tuple(dag.parents), joined, tuple(edges))

    def kept(self, evaluator: Evaluator) -> Dag:
        """The part of the model's graph that is moralised."""
        whole = self._dag(evaluator)
        kept = in_order(whole, whole.with_ancestors(self.names or whole.parents))
        return Dag({node: whole.parents[node] for node in kept})

    def solve(self, evaluator: Evaluator) -> Solution[list[Edge]]:
        dag = self.kept(evaluator)
        edges = [*dag.edges, *marriages(dag, dag.parents)]
        report = Report(Graph(edges, link="--"), remarks=self._time_note(evaluator))
        return Solution(edges, report, lambda _: [self.fact(dag, self.names, edges)])

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str | None:
        return skeleton_flaw(Graph(self.find(evaluator), link="--"), claimed)

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        dag = self.kept(evaluator)
        return married_diagram(dag, dag.parents, self.find(evaluator))
