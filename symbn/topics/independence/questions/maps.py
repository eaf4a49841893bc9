"""How another graph stands to the model: equivalent, an I-map, a minimal or a perfect one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.words import Truth
from symbn.graph.equivalence import difference, only_in
from symbn.graph.markov import dag_with
from symbn.inference.conditioned import Options
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.imaps import false_claim, missed_independence, spare_edge
from symbn.proof.distribution.independences import Holds, SmallDistribution, decider, is_bare
from symbn.topics.independence.questions.base import Finding, OfModel, Reasons, Solution
from symbn.topics.independence.working.graphs import Equivalence, arrow, v_structure
from symbn.topics.independence.working.maps import Faithfulness, GraphClaims, edges_steps
from symbn.topics.independence.working.valves import name
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record, Text, separated

_NOT_SHOWN = ", and the graph does not show it"
_PAIRS_SUFFICE = (
    "Every independence must be a d-separation as well. It is enough to go through the statements "
    "about two single variables."
)


@dataclass(frozen=True)
class _OfGraph(Finding[bool]):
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


def _verdict(flaw: Text, *notes: Text) -> Report:
    """True, unless there is a flaw to name."""
    return Report(Truth(not flaw), remarks=[flaw, *notes] if flaw else notes)


class Equivalent(_OfGraph):
    word = "equivalent"

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        own, other = self._dag(evaluator), self.dag
        found = difference(own, other)
        if found is None:
            report = _verdict((), ("they have the same skeleton and the same v-structures",))
            return Solution(True, report, lambda _: [Equivalence.of(own, other, True)])
        owner = "only the model's graph" if found.in_first else "only the other graph"
        if found.kind == "edge":
            flaw = f"{owner} has an edge between ", *separated(map(name, found.nodes), " and ")
        else:
            flaw = f"{owner} has the v-structure ", v_structure(found.nodes)

        def reasons(_: DerivationOptions) -> Iterable[Record]:
            examples = only_in(own, other), only_in(other, own)
            yield replace(Equivalence.of(own, other, False), only_in=examples)

        return Solution(False, _verdict(flaw), reasons)


def _truth(model: Model) -> str:
    return " is a d-separation in the model's graph" if is_bare(model) else " holds"


def _missed(model: Model, dag: Dag, options: Options, word: str) -> Statement | None:
    """An independence that an I-map does not show. The model's own graph may name one cheaply."""
    missed = only_in(model.graph, dag) if model.graph else None
    if missed is None and not is_bare(model):
        holds = SmallDistribution(model, options, word).holds
        return missed_independence(dag, holds, options.progress)
    return missed


class IsImap(_OfGraph):
    """Of the model's distribution or, if it is a bare graph, of that graph."""

    word = "is_imap"

    def _further(self, model: Model, holds: Holds, options: Options) -> tuple[Text, Reasons]:
        """The flaw, if any, that an I-map has for this question, and the working for that."""
        return (), lambda _: []

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        model = self._model(evaluator)
        holds = decider(model, evaluator.options)
        claim = false_claim(self.dag, holds)
        if claim is None:
            flaw, further = self._further(model, holds, evaluator.options)
        else:
            fault = "the model's graph does not guarantee" if is_bare(model) else "fails"
            flaw = "the graph claims ", claim, f", which {fault}"

        def reasons(derivation: DerivationOptions) -> Iterable[Record]:
            yield GraphClaims.of(self.dag, claim is None, holds, is_bare(model))
            if claim is None:
                yield from further(derivation)

        return Solution(not flaw, _verdict(flaw), reasons)


class IsMinimalImap(IsImap):
    word = "is_minimal_imap"

    def _further(self, model: Model, holds: Holds, options: Options) -> tuple[Text, Reasons]:
        flaw: Text = ()
        if spare := spare_edge(self.dag, holds):
            flaw = arrow(*spare.right, *spare.left), " can be spared: ", spare, _truth(model)
        return flaw, lambda _: edges_steps(self.dag, holds, is_bare(model))


class IsPerfectMap(IsImap):
    word = "is_perfect_map"

    def _further(self, model: Model, holds: Holds, options: Options) -> tuple[Text, Reasons]:
        missed = _missed(model, self.dag, options, self.word)
        flaw = (missed, _truth(model) + _NOT_SHOWN) if missed else ()
        if (own := model.graph) and is_bare(model):
            return flaw, lambda _: [Equivalence.of(own, self.dag, missed is None)]
        return flaw, lambda _: [Faithfulness(self.dag, missed, _PAIRS_SUFFICE)]


class IsFaithful(OfModel[bool]):
    """Whether a network's own graph is a perfect map of its numbers."""

    word = "is_faithful"

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        network = self._network(evaluator)
        missed = _missed(network, network.dag, evaluator.options, self.word)
        method = f"Every d-separation holds in a network. {_PAIRS_SUFFICE}"
        if is_bare(network):
            method = "For all tables at once, just the d-separations hold."
        flaw = (missed, f" holds{_NOT_SHOWN}") if missed else ()
        report = _verdict(flaw, *self._time_note(evaluator))
        return Solution(not missed, report, lambda _: [Faithfulness(network.dag, missed, method)])
