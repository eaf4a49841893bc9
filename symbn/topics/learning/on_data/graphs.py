"""`chow_liu` and `best_graph`: the edges that fit a file best."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.graphs import Graph
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Cycle, Dag
from symbn.progress import SILENT
from symbn.topics.learning.data import edges_in
from symbn.topics.learning.graph_choice import BestGraph, BestTree, Choice
from symbn.topics.learning.learn import criterion_for
from symbn.topics.learning.measures import check_complete
from symbn.topics.learning.on_data.calls import DataFile, DataQuery, read_call
from symbn.topics.learning.structure.scores import Scorer
from symbn.topics.learning.structure.search import Constraints
from symbn.topics.learning.structure.trees import chow_liu
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions


@dataclass(frozen=True, eq=False)
class _Edges(DataQuery):
    model: Model

    @cached_property
    def _file(self) -> DataFile:
        file = self.call.paired(self.model)
        check_complete(file.cases.data, self.call.word)
        return file

    @property
    @abstractmethod
    def _best(self) -> Choice: ...

    def _report(self, graph: Graph, tie: str) -> Report:
        ties = self._best.ties
        remarks = [] if ties == 1 else [(tie,)]
        return Report(graph, remarks=remarks, keys={"ties": str(ties)}, notes=self._file.notes)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return [*self._best.working(self._file.cases), *found.lines()]


class _BestTree(_Edges):
    @cached_property
    def _best(self) -> BestTree:
        return BestTree(chow_liu(self._file.cases.data, Constraints()))

    def answer(self, evaluator: Evaluator) -> Report:
        edges = [link.names for link in self._best.tree.links if link.fate == "taken"]
        graph = Graph(edges, link="--", may_be_directed=True)
        return self._report(graph, f"one of {self._best.ties} trees that tie")

    def is_also_right(self, claimed: Graph, evaluator: Evaluator) -> bool:
        """Any tree that ties: without directions, or with its edges pointing away from a root."""
        edges = claimed.edges
        has_collider = claimed.link == "->" and len({child for _, child in edges}) < len(edges)
        return not has_collider and self._best.tree.ties_with(list(map(frozenset, edges)))


class _BestGraph(_Edges):
    @cached_property
    def _best(self) -> BestGraph:
        data, option = self._file.cases.data, self.call.option
        with self.call.spelling_errors():
            scorer = Scorer(data, criterion_for(data, option("score"), option("ess")))
            return BestGraph(scorer, Constraints(), SILENT)

    def answer(self, evaluator: Evaluator) -> Report:
        return self._report(Graph(edges_in(self._best.families)), "one of several graphs that tie")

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
