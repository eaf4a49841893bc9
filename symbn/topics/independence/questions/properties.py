"""The pairwise, local and global Markov properties of an undirected graph."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.sets import Statements
from symbn.errors import Undecided
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.closure import Closure
from symbn.proof.distribution.undirected_imaps import UndirectedFit, markov_statements
from symbn.proof.premises import MarkovProperty
from symbn.proof.triples import Deadline, Universe
from symbn.topics.independence.questions.base import OfModel, Solution
from symbn.topics.independence.questions.maps import IsImap, OfGraph, verdict
from symbn.topics.independence.questions.objections import list_flaw, no_separation
from symbn.topics.independence.working.maps import graph_word
from symbn.topics.independence.working.properties import PropertyClaims, PropertyStatements
from symbn.working.evaluation import Evaluator


class _Listed(OfModel[list[Statement]]):
    """The statements of one property of the model's own graph."""

    kind: ClassVar[MarkovProperty]

    def _undirected(self, model: Model) -> UndirectedGraph:
        if model.undirected is None:
            advice = f"To try one on the model, ask is_{self.word}(A -- B -- C)."
            if model.graph is not None or model.runs_over_time:
                advice += " For the statements of its arrows, ask for markov or separations."
            raise model.lacks("an undirected graph", self.word, advice)
        return model.undirected

    def solve(self, evaluator: Evaluator) -> Solution[list[Statement]]:
        graph = self._undirected(evaluator.model)
        found = list(markov_statements(graph, self.kind))
        remarks = [("every other separation follows from these",)] * (self.kind == "global")
        report = Report(Statements(found, nodes=graph.nodes), remarks=remarks if found else [])
        return Solution(found, report, lambda _: [PropertyStatements(self.kind, tuple(found))])


class PairwiseMarkov(_Listed):
    word, kind = "pairwise_markov", "pairwise"

    def objection(self, claimed: Statements, evaluator: Evaluator) -> str:
        graph = self._undirected(evaluator.model)
        kind = "is a separation, but no pairwise statement: that has two variables, given the rest."
        return list_flaw(
            self.find(evaluator),
            claimed.statements,
            lambda extra: no_separation(graph, extra) or f"{extra} {kind}",
        )


class GlobalMarkov(_Listed):
    """Separations from which all the others follow in any distribution."""

    word, kind = "global_markov", "global"

    def objection(self, claimed: Statements, evaluator: Evaluator) -> str | None:
        """Any list of separations is right that says as much."""
        graph = self._undirected(evaluator.model)
        for statement in claimed.statements:
            if flaw := no_separation(graph, statement):
                return flaw
        if missed := next(self._not_following(claimed.statements, graph, evaluator), None):
            return f"These are separations, but so is {missed}, which does not follow from them."
        return None

    def _not_following(
        self, premises: Iterable[Statement], graph: UndirectedGraph, evaluator: Evaluator
    ) -> Iterator[Statement]:
        universe, deadline = Universe(graph.nodes), Deadline(limits.PROOF_SECONDS)
        closure = Closure(map(universe.triple, premises), deadline=deadline)
        for statement in self.find(evaluator):
            if not closure.source(universe.triple(statement)):
                if deadline.passed:
                    raise Undecided("it takes too long to find what follows from these statements.")
                yield statement


class _HasProperty(OfGraph[bool]):
    """Whether the model's distribution has a property for the undirected graph that is named."""

    is_undirected = True
    kind: ClassVar[MarkovProperty]

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        graph, model = self.graph, self._model(evaluator)
        assert isinstance(graph, UndirectedGraph)
        fit = UndirectedFit(model, evaluator.options, graph.nodes)
        claim, word = fit.false_statement(graph, self.kind), graph_word(model, fit.is_bare)
        fault = "the model's graph does not guarantee" if fit.is_bare else "fails"
        report = verdict(("the property claims ", claim, f", which {fault}") if claim else ())
        return Solution(
            not claim, report, lambda _: [PropertyClaims.of(graph, self.kind, fit.holds, word)]
        )


class IsPairwiseMarkov(_HasProperty):
    word, kind = "is_pairwise_markov", "pairwise"


class IsLocalMarkov(_HasProperty):
    word, kind = "is_local_markov", "local"


class IsGlobalMarkov(IsImap):
    """To have the global property is to have the graph as an I-map."""

    word = "is_global_markov"
    is_undirected = True
