"""What Markov equivalent graphs share, and the graphs that share it."""

from collections.abc import Iterator

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.paths import Triples, arrows_of, path_text, route
from symbn.graph.enumeration import class_members
from symbn.graph.equivalence import difference
from symbn.graph.markov import unjoined_parents
from symbn.graph.orientation import Edge, Oriented, Pdag, Triple, orient, skeleton_of
from symbn.model.dag import Dag
from symbn.topics.graphs.objections import (
    as_dag,
    direction_flaw,
    missing_graphs,
)
from symbn.topics.graphs.questions.base import at_most, dag_for, skeleton_for
from symbn.topics.graphs.working.classes import (
    Colliders,
    Members,
    SkeletonEdges,
    cpdag_steps,
)
from symbn.topics.graphs.working.edges import collider, drawn
from symbn.topics.independence.questions.base import OfModel, Solution
from symbn.topics.independence.questions.objections import graph_text, skeleton_flaw
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Path, Record


def immoralities_of(dag: Dag) -> list[Triple]:
    rank = {node: place for place, node in enumerate(dag.parents)}
    every = (
        (*sorted(pair, key=rank.__getitem__), child)
        for child in dag.parents
        for pair in unjoined_parents(dag, child)
    )
    found = at_most(limits.ANSWER_ROWS, every, "immoralities", "Ask about a smaller graph.")
    return [(a, child, b) for a, b, child in found]


def cpdag_of(dag: Dag) -> Oriented:
    return orient(skeleton_of(dag), immoralities_of(dag))


def shape_of(graph: Pdag) -> Graph:
    return Graph.partly_directed(graph.arrows, graph.lines, graph.skeleton.nodes)


class Skeleton(OfModel[tuple[Edge, ...]]):
    word = "skeleton"

    def solve(self, evaluator: Evaluator) -> Solution[tuple[Edge, ...]]:
        model = self._model(evaluator)
        skeleton = skeleton_for(self.word, model)
        lone = [node for node, own in skeleton.neighbours.items() if not own]
        shape = Graph(skeleton.edges, lone, link="--", is_whole=True)
        reason = SkeletonEdges(skeleton.edges, model.graph is not None)
        report = Report(shape, remarks=self._time_note(evaluator))
        return Solution(skeleton.edges, report, lambda _: [reason])

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str | None:
        right = self.answer(evaluator).shape
        assert isinstance(right, Graph)
        return skeleton_flaw(right, claimed)


class Immoralities(OfModel[list[Triple]]):
    word = "immoralities"

    def solve(self, evaluator: Evaluator) -> Solution[list[Triple]]:
        dag = dag_for(self.word, self._model(evaluator))
        found = immoralities_of(dag)
        report = Report(Triples(list(map(collider, found))), remarks=self._time_note(evaluator))
        return Solution(found, report, lambda _: [Colliders.of(dag, found)])

    def objection(self, claimed: Triples, evaluator: Evaluator) -> str:
        arrows = set(dag_for(self.word, self._model(evaluator)).edges)
        for path in claimed.paths:
            a, child, b = path.nodes
            for parent, head in (*arrows_of(path), (a, child), (b, child)):
                if (parent, head) not in arrows:
                    why = f"{path_text(path)} is no immorality: there is no {parent} -> {head}."
                    return why if arrows_of(path) else f"{why} The child stands in the middle."
            if not arrows.isdisjoint([(a, b), (b, a)]):
                shield = path_text(drawn((a, b), arrows))
                return f"{path_text(path)} is no immorality, since the graph has {shield}."
        named = set(map(route, claimed.paths))
        missing = (own for own in map(collider, self.find(evaluator)) if route(own) not in named)
        return f"This leaves out {path_text(next(missing))}."


class Cpdag(OfModel[Pdag]):
    word = "cpdag"

    def solve(self, evaluator: Evaluator) -> Solution[Pdag]:
        dag = dag_for(self.word, self._model(evaluator))
        found = cpdag_of(dag)
        report = Report(shape_of(found.graph), remarks=self._time_note(evaluator))
        return Solution(
            found.graph, report, lambda _: cpdag_steps(dag, immoralities_of(dag), found)
        )

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str:
        dag = dag_for(self.word, self._model(evaluator))
        return skeleton_flaw(shape_of(self.find(evaluator)), claimed) or direction_flaw(
            cpdag_of(dag), immoralities_of(dag), claimed
        )


class Equivalents(OfModel[list[Dag]]):
    """The model's own graph comes first."""

    word = "equivalents"

    def solve(self, evaluator: Evaluator) -> Solution[list[Dag]]:
        dag = dag_for(self.word, self._model(evaluator))
        room = limits.ANSWER_ROWS // (len(dag.parents) + len(dag.edges))
        most = min(limits.LISTED_GRAPHS, max(1, room))
        what = "equivalent graphs" + (" of this size" if most < limits.LISTED_GRAPHS else "")
        found = at_most(most, class_members(dag), what, "Ask for the cpdag, which stands for all.")

        def reasons(_: DerivationOptions) -> Iterator[Record]:
            oriented = cpdag_of(dag)
            yield from cpdag_steps(dag, immoralities_of(dag), oriented)
            yield Members(tuple(found), oriented.graph.lines)

        report = Report(Graphs(list(map(Graph.of, found))), remarks=self._time_note(evaluator))
        return Solution(found, report, reasons)

    def objection(self, claimed: Graphs, evaluator: Evaluator) -> str:
        dag = self.find(evaluator)[0]
        for graph in claimed.graphs:
            if isinstance(own := as_dag(graph, tuple(dag.parents)), str):
                return own
            if odd := difference(own, dag):
                verb = "has" if odd.in_first else "lacks"
                if odd.kind == "edge":
                    part = f"an edge between {odd.nodes[0]} and {odd.nodes[1]}"
                else:
                    part = f"the immorality {path_text(Path(odd.nodes, ('->', '<-')))}"
                return f"{graph_text(graph)} {verb} {part}, unlike the model's graph."
        return missing_graphs(self.find(evaluator), claimed)
