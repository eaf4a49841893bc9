"""`chow_liu` and `best_graph`: the edges that fit a file best."""

from dataclasses import dataclass
from functools import cached_property

from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.graphs import Graph
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Cycle, Dag
from symbn.topics.learning.data import Data
from symbn.topics.learning.graph_choice import BestGraph
from symbn.topics.learning.learn import criterion_for
from symbn.topics.learning.measures import check_complete
from symbn.topics.learning.on_data.calls import DataQuery, read_call
from symbn.topics.learning.structure.scores import Scorer
from symbn.topics.learning.structure.search import Constraints, best_graphs
from symbn.topics.learning.structure.trees import Tree, chow_liu, is_best
from symbn.topics.learning.working.definitions import Cases
from symbn.topics.learning.working.trees import link_path, tree_working
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions


@dataclass(frozen=True, eq=False)
class _Edges(DataQuery):
    model: Model

    @cached_property
    def _file(self) -> tuple[Data, tuple[str, ...]]:
        _, data, notes = self.call.paired(self.model)
        check_complete(data, self.call.word)
        return data, notes

    def _report(self, graph: Graph, ties: int, tie: str) -> Report:
        remarks = [(tie,)] if ties > 1 else []
        return Report(graph, remarks=remarks, keys={"ties": str(ties)}, notes=self._file[1])


class _BestTree(_Edges):
    @cached_property
    def _tree(self) -> Tree:
        return chow_liu(self._file[0], Constraints())

    def answer(self, evaluator: Evaluator) -> Report:
        tree = self._tree
        paths = [link_path(tree, link) for link in tree.links if link.fate == "taken"]
        graph = Graph(
            [(path.nodes[0], path.nodes[1]) for path in paths], link="--", may_be_directed=True
        )
        return self._report(graph, tree.ties, f"one of {tree.ties} trees that tie")

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return [*tree_working(Cases(self._file[0]), self._tree), *found.lines()]

    def is_also_right(self, claimed: Graph, evaluator: Evaluator) -> bool:
        """Any tree that ties: without directions, or with its edges pointing away from a root."""
        edges = claimed.edges
        has_collider = claimed.link == "->" and len({child for _, child in edges}) < len(edges)
        return not has_collider and is_best(self._tree, list(map(frozenset, edges)))


class _BestGraph(_Edges):
    @cached_property
    def _best(self) -> BestGraph:
        data, option = self._file[0], self.call.option
        with self.call.spelling_errors():
            scorer = Scorer(data, criterion_for(data, option("score"), option("ess")))
            tied = best_graphs(scorer, Constraints())
        return BestGraph(scorer.named(tied[0]), scorer, Constraints(), tied)

    def answer(self, evaluator: Evaluator) -> Report:
        best = self._best
        edges = [
            (parent.name, own[-1].name) for own in best.families.values() for parent in own[:-1]
        ]
        return self._report(Graph(edges), best.ties, "one of several graphs that tie")

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return [*self._best.working(Cases(self._file[0])), *found.lines()]

    def is_also_right(self, claimed: Graph, evaluator: Evaluator) -> bool:
        """Any graph that ties."""
        scorer, edges = self._best.scorer, claimed.edges
        parents = {name: [a for a, b in edges if b == name] for name in scorer.data.places}
        try:
            Dag(parents)
        except Cycle:
            return False
        masks = (sum(1 << scorer.data.places[name] for name in own) for own in parents.values())
        return scorer.compare(enumerate(masks), enumerate(self._best.tied[0])) >= 0


def read(reader: Reader, node: Node) -> ex.Question:
    call = read_call(reader, node)
    return (_BestTree if call.word == "chow_liu" else _BestGraph)(call, reader.model)
