"""How another graph stands to the model: equivalent, an I-map, a minimal or a perfect one."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Self

from symbn.graph.equivalence import Difference, difference, only_in
from symbn.graph.markov import dag_with
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.distribution.imaps import false_claim, missed_independence, spare_edge
from symbn.proof.distribution.independences import SmallDistribution, decider, is_bare
from symbn.topics.independence.questions.base import (
    Finding,
    OfModel,
    Report,
    T,
    call,
    network_for,
    time_note,
    verdict,
)
from symbn.topics.independence.working.graphs import (
    arrow,
    difference_note,
    equivalence_steps,
    graph_text,
)
from symbn.topics.independence.working.maps import claims_steps, edges_steps, truth_word
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Block, Text, remark


@dataclass(frozen=True)
class _OfGraph(Finding[T]):
    """The graph has all the model's variables. Those that its text leaves out stand alone."""

    word: ClassVar[str]
    dag: Dag

    @classmethod
    def on(cls, model: Model, nodes: tuple[str, ...], edges: tuple[Edge, ...]) -> Self:
        return cls(
            dag_with(
                (variable.name for variable in model.representative_part(nodes).variables), edges
            )
        )

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        return cls.on(reader.model, *structure.graph(reader.sentences, node))

    def text(self) -> Text:
        return call(self.word, *graph_text(self.dag))


class Equivalent(_OfGraph[Difference | None]):
    word = "equivalent"

    def _own(self, evaluator: Evaluator) -> Dag:
        return network_for(self.word, evaluator.model, self.dag.parents).dag

    def find(self, evaluator: Evaluator) -> Difference | None:
        return difference(self._own(evaluator), self.dag)

    def report(self, evaluator: Evaluator, found: Difference | None) -> Report:
        return verdict(found is None, difference_note(found))

    def reasons(
        self, evaluator: Evaluator, found: Difference | None, derivation: DerivationOptions
    ) -> list[Block]:
        own = self._own(evaluator)
        blocks = equivalence_steps(own, self.dag)
        for first, second, owner in (own, self.dag, "model's"), (self.dag, own, "other"):
            if found is not None and (statement := only_in(first, second)):
                blocks.append(remark(statement, f" is a d-separation only in the {owner} graph."))
        return blocks


class Flaw(NamedTuple):
    kind: Literal["false claim", "spare arrow", "missed"]
    statement: Statement


def _flaw_note(flaw: Flaw, is_bare: bool) -> Text:
    statement = flaw.statement
    if flaw.kind == "false claim":
        fault = "the model's graph does not guarantee" if is_bare else "fails"
        return "the graph claims ", statement, f", which {fault}"
    truth = truth_word(True, is_bare) + " in the model's graph" * is_bare
    if flaw.kind == "missed":
        return statement, f"{truth}, and the graph does not show it"
    return arrow(statement.right[0], statement.left[0]), " can be spared: ", statement, truth


def _missed(model: Model, dag: Dag, evaluator: Evaluator, word: str) -> Flaw | None:
    """An independence that an I-map does not show. The model's own graph may name one cheaply."""
    missed = only_in(model.dag, dag) if isinstance(model, Network) else None
    if missed is None and not is_bare(model):
        holds = SmallDistribution(model, evaluator.options, word).holds
        missed = missed_independence(dag, holds, evaluator.options.progress)
    return Flaw("missed", missed) if missed else None


_PAIRS_SUFFICE = (
    "Every independence must be a d-separation as well. It is enough to go through the statements "
    "about two single variables."
)


class IsImap(_OfGraph[Flaw | None]):
    """Of the model's distribution or, if it is a bare graph, of that graph."""

    word = "is_imap"

    def _model(self, evaluator: Evaluator) -> Model:
        return evaluator.model.representative_part(self.dag.parents)

    def _further_flaw(self, evaluator: Evaluator) -> Flaw | None:
        return None

    def _further_steps(self, evaluator: Evaluator) -> list[Block]:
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
    ) -> list[Block]:
        model = self._model(evaluator)
        blocks = claims_steps(self.dag, decider(model, evaluator.options), is_bare(model))
        is_imap = found is None or found.kind != "false claim"
        return blocks + self._further_steps(evaluator) if is_imap else blocks


class IsMinimalImap(IsImap):
    word = "is_minimal_imap"

    def _further_flaw(self, evaluator: Evaluator) -> Flaw | None:
        spare = spare_edge(self.dag, decider(self._model(evaluator), evaluator.options))
        return Flaw("spare arrow", spare) if spare else None

    def _further_steps(self, evaluator: Evaluator) -> list[Block]:
        model = self._model(evaluator)
        return edges_steps(self.dag, decider(model, evaluator.options), is_bare(model))


class IsPerfectMap(IsImap):
    word = "is_perfect_map"

    def _further_flaw(self, evaluator: Evaluator) -> Flaw | None:
        return _missed(self._model(evaluator), self.dag, evaluator, self.word)

    def _further_steps(self, evaluator: Evaluator) -> list[Block]:
        model = self._model(evaluator)
        if isinstance(model, Network) and is_bare(model):
            return equivalence_steps(model.dag, self.dag)
        return [remark(_PAIRS_SUFFICE)]


@dataclass(frozen=True)
class IsFaithful(OfModel[Flaw | None]):
    """Whether a network's own graph is a perfect map of its numbers."""

    word = "is_faithful"

    def find(self, evaluator: Evaluator) -> Flaw | None:
        network = network_for("is_faithful", evaluator.model)
        return _missed(network, network.dag, evaluator, "is_faithful")

    def report(self, evaluator: Evaluator, found: Flaw | None) -> Report:
        note = () if found is None else _flaw_note(found, is_bare=False)
        return verdict(found is None, note, *time_note(evaluator.model))

    def reasons(
        self, evaluator: Evaluator, found: Flaw | None, derivation: DerivationOptions
    ) -> list[Block]:
        if is_bare(evaluator.model.representative_part()):
            return [remark("For all tables at once, just the d-separations hold.")]
        return [remark(f"Every d-separation holds in a network. {_PAIRS_SUFFICE}")]
