"""How another graph stands to the model: equivalent, an I-map, a minimal or a perfect one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph
from symbn.graph.equivalence import Difference, difference, only_in
from symbn.graph.markov import dag_with
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.imaps import false_claim, missed_independence, spare_edge
from symbn.proof.distribution.independences import SmallDistribution, decider, is_bare
from symbn.topics.independence.questions.base import Finding, OfModel, T, time_note, verdict
from symbn.topics.independence.working.graphs import Equivalence, arrow, v_structure
from symbn.topics.independence.working.maps import (
    PAIRS_SUFFICE,
    Faithfulness,
    GraphClaims,
    edges_steps,
    truth_word,
)
from symbn.topics.independence.working.valves import name
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record, Text, separated


@dataclass(frozen=True)
class _OfGraph(Finding[T]):
    """The graph has all the model's variables. Those that its text leaves out stand alone."""

    dag: Dag

    @property
    def about(self) -> Iterable[str]:
        return self.dag.parents

    @classmethod
    def on(cls, model: Model, nodes: tuple[str, ...], edges: tuple[Edge, ...]) -> Self:
        variables = model.representative_part(nodes).variables
        return cls(dag_with((variable.name for variable in variables), edges))

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        return cls.on(reader.model, *structure.graph(reader.sentences, node))

    def text(self) -> Text:
        return f"{self.word}(", *Graph.of(self.dag).text(), ")"


class Equivalent(_OfGraph[Difference | None]):
    word = "equivalent"

    def find(self, evaluator: Evaluator) -> Difference | None:
        return difference(self._dag(evaluator), self.dag)

    def report(self, evaluator: Evaluator, found: Difference | None) -> Report:
        if found is None:
            return verdict(True, ("they have the same skeleton and the same v-structures",))
        owner = "only the model's graph" if found.in_first else "only the other graph"
        if found.kind == "edge":
            ends = separated(map(name, found.nodes), " and ")
            return verdict(False, (f"{owner} has an edge between ", *ends))
        return verdict(False, (f"{owner} has the v-structure ", v_structure(found.nodes)))

    def reasons(
        self, evaluator: Evaluator, found: Difference | None, derivation: DerivationOptions
    ) -> Iterable[Record]:
        own = self._dag(evaluator)
        compared = Equivalence.of(own, self.dag, found is None)
        yield (
            replace(compared, only_in=(only_in(own, self.dag), only_in(self.dag, own)))
            if found
            else compared
        )


class Flaw(NamedTuple):
    kind: Literal["false claim", "spare arrow", "missed"]
    statement: Statement


def _flaw_note(flaw: Flaw, is_bare: bool) -> Text:
    statement = flaw.statement
    if flaw.kind == "false claim":
        fault = "the model's graph does not guarantee" if is_bare else "fails"
        return "the graph claims ", statement, f", which {fault}"
    truth = truth_word(True, is_bare) + (" in the model's graph" if is_bare else "")
    if flaw.kind == "missed":
        return statement, f"{truth}, and the graph does not show it"
    return arrow(statement.right[0], statement.left[0]), " can be spared: ", statement, truth


def _missed(model: Model, dag: Dag, evaluator: Evaluator, word: str) -> Flaw | None:
    """An independence that an I-map does not show. The model's own graph may name one cheaply."""
    missed = only_in(model.graph, dag) if model.graph else None
    if missed is None and not is_bare(model):
        holds = SmallDistribution(model, evaluator.options, word).holds
        missed = missed_independence(dag, holds, evaluator.options.progress)
    return Flaw("missed", missed) if missed else None


class IsImap(_OfGraph[Flaw | None]):
    """Of the model's distribution or, if it is a bare graph, of that graph."""

    word = "is_imap"

    def _further_flaw(self, evaluator: Evaluator) -> Flaw | None:
        return None

    def _further_steps(self, evaluator: Evaluator, found: Flaw | None) -> Iterable[Record]:
        return []

    def find(self, evaluator: Evaluator) -> Flaw | None:
        claim = false_claim(self.dag, decider(self._model(evaluator), evaluator.options))
        return Flaw("false claim", claim) if claim else self._further_flaw(evaluator)

    def report(self, evaluator: Evaluator, found: Flaw | None) -> Report:
        if found is None:
            return verdict(True)
        return verdict(False, _flaw_note(found, is_bare(self._model(evaluator))))

    def reasons(
        self, evaluator: Evaluator, found: Flaw | None, derivation: DerivationOptions
    ) -> Iterable[Record]:
        model = self._model(evaluator)
        is_imap = found is None or found.kind != "false claim"
        yield GraphClaims.of(self.dag, is_imap, decider(model, evaluator.options), is_bare(model))
        if is_imap:
            yield from self._further_steps(evaluator, found)


class IsMinimalImap(IsImap):
    word = "is_minimal_imap"

    def _further_flaw(self, evaluator: Evaluator) -> Flaw | None:
        spare = spare_edge(self.dag, decider(self._model(evaluator), evaluator.options))
        return Flaw("spare arrow", spare) if spare else None

    def _further_steps(self, evaluator: Evaluator, found: Flaw | None) -> Iterable[Record]:
        model = self._model(evaluator)
        return edges_steps(self.dag, decider(model, evaluator.options), is_bare(model))


class IsPerfectMap(IsImap):
    word = "is_perfect_map"

    def _further_flaw(self, evaluator: Evaluator) -> Flaw | None:
        return _missed(self._model(evaluator), self.dag, evaluator, self.word)

    def _further_steps(self, evaluator: Evaluator, found: Flaw | None) -> Iterable[Record]:
        model = self._model(evaluator)
        if model.graph and is_bare(model):
            return [Equivalence.of(model.graph, self.dag, found is None)]
        return [Faithfulness(self.dag, found.statement if found else None, PAIRS_SUFFICE)]


@dataclass(frozen=True)
class IsFaithful(OfModel[Flaw | None]):
    """Whether a network's own graph is a perfect map of its numbers."""

    word = "is_faithful"

    def find(self, evaluator: Evaluator) -> Flaw | None:
        network = self._network(evaluator)
        return _missed(network, network.dag, evaluator, self.word)

    def report(self, evaluator: Evaluator, found: Flaw | None) -> Report:
        note = () if found is None else _flaw_note(found, is_bare=False)
        return verdict(found is None, note, *time_note(evaluator.model))

    def reasons(
        self, evaluator: Evaluator, found: Flaw | None, derivation: DerivationOptions
    ) -> Iterable[Record]:
        network, method = (
            self._network(evaluator),
            f"Every d-separation holds in a network. {PAIRS_SUFFICE}",
        )
        if is_bare(network):
            method = "For all tables at once, just the d-separations hold."
        yield Faithfulness(network.dag, found.statement if found else None, method)
