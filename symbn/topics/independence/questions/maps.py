"""How another graph stands to the model: equivalent, an I-map, a minimal or a perfect one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from symbn.asking.answer import Report
from symbn.asking.shapes.words import Truth
from symbn.errors import QuestionError
from symbn.graph.equivalence import Difference, difference, v_structures
from symbn.graph.markov import dag_with, only_in
from symbn.graph.separation import AnyGraph, neighbours_of, nodes_of, own_graph, separation_word
from symbn.inference.conditioned import Options
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.distribution.imaps import false_claim, missed_independence, spare_edge
from symbn.proof.distribution.independences import SmallDistribution, decider, is_bare
from symbn.proof.distribution.undirected_imaps import UndirectedFit
from symbn.topics.independence.questions.base import (
    Finding,
    OfModel,
    Reasons,
    Solution,
    T,
    graph_shape,
)
from symbn.topics.independence.working.blocking import line
from symbn.topics.independence.working.graphs import Equivalence, arrow, v_structure
from symbn.topics.independence.working.maps import (
    Faithfulness,
    GraphClaims,
    edges_steps,
    graph_word,
)
from symbn.topics.independence.working.properties import edges_needed, imap_claims
from symbn.topics.independence.working.valves import name
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record, Text, separated

_NOT_SHOWN = ", and the graph does not show it"


def _pairs_suffice(graph: AnyGraph) -> str:
    return (
        f"Every independence must be a {separation_word(graph)} as well. It is enough to go "
        "through the statements about two single variables."
    )


def has_dashes(call: Node) -> bool:
    """Whether it lists an edge without a direction."""
    return any("--" in structure.chain(item)[1] for item in structure.items_of(call))


@dataclass(frozen=True)
class OfGraph(Finding[T]):
    """The graph has all the model's variables. Those that its text leaves out stand alone."""

    is_undirected: ClassVar[bool] = False
    """Whether the question takes no other kind."""

    graph: AnyGraph

    @property
    def about(self) -> Iterable[str]:
        return nodes_of(self.graph)

    @classmethod
    def on(
        cls, model: Model, nodes: Iterable[str], arrows: Iterable[Edge], lines: Iterable[Edge] = ()
    ) -> Self:
        """A graph without any edge is taken to be of the model's own kind."""
        names = [variable.name for variable in model.representative_part(nodes).variables]
        arrows, lines = list(arrows), list(lines)
        if arrows and cls.is_undirected:
            raise QuestionError(f"{cls.word} takes a graph without arrows, such as A -- B -- C.")
        if arrows and lines:
            raise QuestionError(
                f"{cls.word} takes a graph with arrows or one without, and this has edges of both "
                "kinds. Write all of them as A -> B, or all as A -- B."
            )
        if lines or (not arrows and (cls.is_undirected or model.undirected)):
            return cls(UndirectedGraph(names, lines))
        return cls(dag_with(names, arrows))

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        read = structure.mixed_graph if has_dashes(node) else structure.graph
        return cls.on(reader.model, *read(reader.sentences, node))

    def text(self) -> Text:
        return f"{self.word}(", *graph_shape(self.graph).text(), ")"


def verdict(flaw: Text, *notes: Text) -> Report:
    """True, unless there is a flaw to name."""
    return Report(Truth(not flaw), remarks=[flaw, *notes] if flaw else notes)


def _difference(first: AnyGraph, second: AnyGraph) -> Difference | None:
    """An undirected graph counts as a skeleton without v-structures."""
    if isinstance(first, Dag) and isinstance(second, Dag):
        return difference(first, second)
    both = (first, second, True), (second, first, False)
    for one, other, in_first in both:
        if edge := next((e for e in one.edges if e[1] not in neighbours_of(other, e[0])), None):
            return Difference("edge", edge, in_first)
    for one, _, in_first in both:
        if isinstance(one, Dag) and (found := v_structures(one)):
            return Difference("v-structure", found[0], in_first)
    return None


class Equivalent(OfGraph[bool]):
    word = "equivalent"

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        own, other = self._graph(evaluator), self.graph
        found = _difference(own, other)
        if found is None:
            are_dags = isinstance(own, Dag) and isinstance(other, Dag)
            valves = "the same v-structures" if are_dags else "no v-structures"
            report = verdict((), (f"they have the same skeleton and {valves}",))
            return Solution(True, report, lambda _: [Equivalence.of(own, other, True)])
        owner = "only the model's graph" if found.in_first else "only the other graph"
        if found.kind == "edge":
            flaw = f"{owner} has an edge between ", *separated(map(name, found.nodes), " and ")
        else:
            flaw = f"{owner} has the v-structure ", v_structure(found.nodes)

        def reasons(_: DerivationOptions) -> Iterable[Record]:
            examples = only_in(own, other), only_in(other, own)
            yield replace(Equivalence.of(own, other, False), only_in=examples)

        return Solution(False, verdict(flaw), reasons)


def _truth(model: Model) -> str:
    return f" is a {graph_word(model)} in the model's graph" if is_bare(model) else " holds"


def _missed(model: Model, graph: AnyGraph, options: Options, word: str) -> Statement | None:
    """An independence that an I-map does not show. The model's own graph may name one cheaply."""
    own = own_graph(model)
    missed = only_in(own, graph) if own else None
    if missed is None and not is_bare(model):
        holds = SmallDistribution(model, options, word).holds
        return missed_independence(graph, holds, options.progress)
    return missed


class IsImap(OfGraph[bool]):
    """Of the model's distribution or, if it is a bare graph, of that graph."""

    word = "is_imap"

    def _further(self, model: Model, options: Options) -> tuple[Text, Reasons]:
        """The flaw, if any, that an I-map has for this question, and the working for that."""
        return (), lambda _: []

    def _false_claim(self, model: Model, options: Options) -> tuple[Statement | None, Reasons]:
        graph = self.graph
        if isinstance(graph, UndirectedGraph):
            fit = UndirectedFit(model, options, graph.nodes)
            return fit.false_claim(graph), lambda _: imap_claims(fit, graph, graph_word(model))
        holds, word = decider(model, options), graph_word(model, is_bare(model))
        claim = false_claim(graph, holds)
        return claim, lambda _: [GraphClaims.of(graph, claim is None, holds, word)]

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        model = self._model(evaluator)
        claim, claims = self._false_claim(model, evaluator.options)
        if claim is not None:
            fault = "the model's graph does not guarantee" if is_bare(model) else "fails"
            return Solution(
                False, verdict(("the graph claims ", claim, f", which {fault}")), claims
            )
        flaw, further = self._further(model, evaluator.options)
        return Solution(not flaw, verdict(flaw), lambda how: [*claims(how), *further(how)])


class IsMinimalImap(IsImap):
    word = "is_minimal_imap"

    def _further(self, model: Model, options: Options) -> tuple[Text, Reasons]:
        graph = self.graph
        flaw: Text = ()
        if isinstance(graph, UndirectedGraph):
            fit = UndirectedFit(model, options, graph.nodes)
            if edge := fit.spare_edge(graph):
                flaw = line(*edge), " can be spared: without it the graph is still an I-map"
            return flaw, lambda _: edges_needed(fit, graph, graph_word(model))
        holds = decider(model, options)
        if spare := spare_edge(graph, holds):
            flaw = arrow(*spare.right, *spare.left), " can be spared: ", spare, _truth(model)
        return flaw, lambda _: edges_steps(graph, holds, graph_word(model, is_bare(model)))


class IsPerfectMap(IsImap):
    word = "is_perfect_map"

    def _further(self, model: Model, options: Options) -> tuple[Text, Reasons]:
        missed = _missed(model, self.graph, options, self.word)
        flaw = (missed, _truth(model) + _NOT_SHOWN) if missed else ()
        if (own := own_graph(model)) and is_bare(model):
            return flaw, lambda _: [Equivalence.of(own, self.graph, missed is None)]
        return flaw, lambda _: [Faithfulness(self.graph, missed, _pairs_suffice(self.graph))]


class IsFaithful(OfModel[bool]):
    """Whether a network's own graph is a perfect map of its numbers."""

    word = "is_faithful"

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        model, graph = self._model(evaluator), self._graph(evaluator)
        missed, word = _missed(model, graph, evaluator.options, self.word), separation_word(graph)
        method = f"Every {word} holds in {model.noun}. {_pairs_suffice(graph)}"
        if is_bare(model):
            numbers = "tables" if isinstance(graph, Dag) else "factors"
            method = f"For all {numbers} at once, just the {word}s hold."
        flaw = (missed, f" holds{_NOT_SHOWN}") if missed else ()
        report = verdict(flaw, *self._time_note(evaluator))
        return Solution(not missed, report, lambda _: [Faithfulness(graph, missed, method)])
