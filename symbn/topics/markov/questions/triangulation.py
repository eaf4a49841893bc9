"""`cliques`, `is_chordal`, `triangulate` and `treewidth`. A Bayesian network is moralised first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeVar

import sympy

from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.numbers import OneValue
from symbn.asking.shapes.words import Truth
from symbn.errors import QuestionError, listing
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.clique_tree import Clique
from symbn.model.events import Assignment
from symbn.model.undirected import UndirectedGraph
from symbn.topics.independence.questions.base import Finding, OfModel, OfVariables, Solution
from symbn.topics.independence.questions.reading_off import Moral
from symbn.topics.markov import triangulation as tri
from symbn.topics.markov.shapes import Cliques
from symbn.topics.markov.treewidth import treewidth
from symbn.topics.markov.triangulation import Edge, Removal
from symbn.topics.markov.working import triangulation as facts
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.quantities import Quantity

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram

T = TypeVar("T")


class OnMoralGraph(Finding[T]):
    def graph(self, evaluator: Evaluator) -> UndirectedGraph:
        def make() -> UndirectedGraph:
            return tri.interaction_graph(self._model(evaluator), self.word)

        return evaluator.remember((UndirectedGraph, self), make)

    def marriages(self, evaluator: Evaluator) -> list[Edge]:
        """The edges that moralising adds."""
        dag = self._model(evaluator).graph
        arrows = set(map(frozenset, dag.edges)) if dag else set()
        return [e for e in self.graph(evaluator).edges if dag and frozenset(e) not in arrows]

    def _on_marriages(self, evaluator: Evaluator) -> list[rec.Text]:
        joined = self.marriages(evaluator)
        if not joined or joined[6:]:
            return [("(in the moral graph)",)] if joined else []
        return [("(in the moral graph, which adds ", *facts.edges_text(joined), ")")]

    def _moralising(self, evaluator: Evaluator, how: DerivationOptions) -> Iterable[rec.Record]:
        model = self._model(evaluator)
        return (
            Moral().solve(Evaluator(model, evaluator.options)).reasons(how) if model.graph else ()
        )

    def _drawn(
        self, evaluator: Evaluator, added: Iterable[Edge] = (), marked: Iterable[str] = ()
    ) -> "Diagram":
        from symbn.render.pictures.graphs import graph_diagram
        from symbn.render.pictures.records import Caption

        graph, added = self.graph(evaluator), list(added)
        legend = [Caption("fill-in", "added")] if added else []
        return graph_diagram(
            graph.nodes, graph.edges, added=added, highlighted=list(marked), caption=legend
        )


class OfOrder(OnMoralGraph[T], OfVariables[T]):
    """The `names` are eliminated first, in this order."""

    def __init__(self, names: tuple[str, ...] = ()) -> None:
        if doubled := [name for name, count in Counter(names).items() if count > 1]:
            raise QuestionError(f"{doubled[0]} stands twice in the order. List it once.")
        super().__init__(names)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        if node.signs:
            raise reader.misused(node)
        listed = node.children[0].children if node.children else ()
        return cls(tuple(variable.name for variable in reader.sentences.variables(listed)))

    def _eliminating(
        self, evaluator: Evaluator, removals: list[Removal], how: DerivationOptions
    ) -> Iterator[rec.Record]:
        yield from self._moralising(evaluator, how)
        if len(removals) > len(self.names):
            lead = "After the given order, the" if self.names else "The"
            yield rec.remark(f"{lead} next node is always one that needs the fewest new edges.")
        yield facts.Eliminations(tuple(removals), how.limits.lines)
        if len(removals) == len(self.graph(evaluator).nodes):
            yield facts.WholeOrder(tuple(removals), len(tri.fill_in_of(removals)))


class MaximalCliques(OnMoralGraph[list[Clique]], OfModel[list[Clique]]):
    word = "cliques"

    def solve(self, evaluator: Evaluator) -> Solution[list[Clique]]:
        found = tri.maximal_cliques(self.graph(evaluator))

        def reasons(how: DerivationOptions) -> Iterator[rec.Record]:
            yield from self._moralising(evaluator, how)
            yield facts.CliqueList(tuple(found), how.limits.lines)

        remarks = [*self._on_marriages(evaluator), *self._time_note(evaluator)]
        return Solution(found, Report(Cliques(found), remarks=remarks), reasons)

    def objection(self, claimed: Cliques, evaluator: Evaluator) -> str:
        graph, right = self.graph(evaluator), list(map(set, self.find(evaluator)))
        for names in (own for own in claimed.sets if set(own) not in right):
            if larger := next((own for own in right if own > set(names)), None):
                more = listing(graph.in_order(larger.difference(names)))
                return f"{{{listing(names)}}} is a clique, but not maximal: {more} can be added."
            pairs = ((a, b) for a in names for b in names if a != b and a in graph.rank)
            for a, b in (pair for pair in pairs if not graph.joins(*pair)):
                return f"{{{listing(names)}}} is no clique: no edge joins {a} and {b}."
        return "A maximal clique is missing."

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        return self._drawn(evaluator)


class IsChordal(OnMoralGraph[bool], OfModel[bool]):
    word = "is_chordal"

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        graph = self.graph(evaluator)
        cycle = tri.chordless_cycle(graph)

        def reasons(how: DerivationOptions) -> Iterator[rec.Record]:
            yield from self._moralising(evaluator, how)
            if cycle:
                yield facts.ChordlessCycle(cycle)
                return
            removals = tuple(tri.eliminated(graph, tri.order_without_fill_in(graph)))
            yield rec.remark("A graph is chordal exactly if some order needs no fill-in.")
            yield from (
                facts.Eliminations(removals, how.limits.lines),
                facts.WholeOrder(removals, 0),
            )

        remarks: list[rec.Text] = [*self._on_marriages(evaluator), *self._time_note(evaluator)]
        if cycle:
            remarks.insert(0, ("the cycle ", facts.cycle_path(cycle), " has no chord"))
        return Solution(
            not cycle, Report(Truth(not cycle, noun="chordal"), remarks=remarks), reasons
        )

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        return self._drawn(evaluator, marked=tri.chordless_cycle(self.graph(evaluator)))


class Triangulate(OfOrder[list[Edge]]):
    """The fill-in of this order. Without one, any edges that make the graph chordal are right."""

    word = "triangulate"

    def solve(self, evaluator: Evaluator) -> Solution[list[Edge]]:
        graph = self.graph(evaluator)
        removals = tri.eliminated(graph, self.names or tri.completed_order(graph))
        found = tri.fill_in_of(removals)
        remarks = [*self._on_marriages(evaluator), *self._time_note(evaluator)]
        if self.names and (cycle := tri.chordless_cycle(tri.without(graph, removals))):
            path = facts.cycle_path(cycle)
            remarks.append(("the order is not whole, and leaves ", path, " without a chord"))
        keys = {"order": [removal.node for removal in removals]}
        report = Report(Graph(found, link="--"), remarks=remarks, keys=keys)
        return Solution(found, report, lambda how: self._eliminating(evaluator, removals, how))

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str | None:
        """With the fill-in, an answer may list the marriages, or the whole graph."""
        graph, listed = self.graph(evaluator), set(map(frozenset, claimed.lines))
        if not claimed.nodes <= graph.rank.keys() or any(len(edge) < 2 for edge in listed):
            return ""
        old = [edge for edge in graph.edges if frozenset(edge) in listed]
        if old not in ([], self.marriages(evaluator), list(graph.edges)):
            there = next((e for e in old if e not in self.marriages(evaluator)), old[0])
            return f"{' -- '.join(there)} is no fill-in: it is in the graph before any node goes."
        if not self.names:
            cycle = tri.chordless_cycle(graph.with_edges(claimed.lines))
            return f"The cycle {' -- '.join((*cycle, cycle[0]))} has no chord." if cycle else None
        for node, _, fill_in in tri.eliminated(graph, self.names):
            if missed := [edge for edge in fill_in if frozenset(edge) not in listed]:
                return f"Eliminating {node} adds {' -- '.join(missed[0])}, which is missing."
        right = graph.with_edges(self.find(evaluator))
        extra = [edge for edge in claimed.lines if not right.joins(*edge)]
        return f"This order does not add {' -- '.join(extra[0])}." if extra else None

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        return self._drawn(evaluator, self.find(evaluator))


@dataclass(frozen=True)
class Treewidth(OnMoralGraph[int], OfModel[int], Quantity):
    word = noun = "treewidth"
    is_count = needs_graph = True

    def solve(self, evaluator: Evaluator) -> Solution[int]:
        if evaluator.model.runs_over_time:
            raise QuestionError("the treewidth of a model over time depends on its last step.")
        width, removals, groups = treewidth(self.graph(evaluator))

        def reasons(how: DerivationOptions) -> Iterator[rec.Record]:
            yield from self._moralising(evaluator, how)
            yield facts.Eliminations(tuple(removals), how.limits.lines)
            yield facts.LeastWidth(tuple(removals), width, tuple(groups))

        keys = {"order": [removal.node for removal in removals]}
        shape = OneValue(sympy.Integer(width))
        return Solution(
            width, Report(shape, remarks=self._on_marriages(evaluator), keys=keys), reasons
        )

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        return sympy.Integer(self.find(evaluator))

    def derive(self, page: Page) -> None:
        page.write(*self._solved(page.evaluator).reasons(page.derivation))
        page.state(self)

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        removals = tri.eliminated(self.graph(evaluator), found.report.keys["order"])
        widest = max(removals, key=lambda removal: len(removal.neighbours))
        return self._drawn(evaluator, tri.fill_in_of(removals), (widest.node, *widest.neighbours))


KINDS = {
    "cliques": Kind("cliques", MaximalCliques.read, may_be_bare=True),
    "is_chordal": Kind("is_chordal", IsChordal.read, may_be_bare=True),
    "triangulate": Kind("triangulate or triangulate(A, B, C)", Triangulate.read, may_be_bare=True),
    "treewidth": Kind("treewidth", Treewidth.read, may_be_bare=True, is_quantity=True),
}
