"""What the questions about independence and graphs share."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeAlias, TypeVar

from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.graphs import Graph
from symbn.graph.separation import AnyGraph, own_graph
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.triples import names_in
from symbn.topics.independence.questions.causal_views import Confounders, with_confounders
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import About, Block, Names, Record, Tabulation, Text, call

T = TypeVar("T")
Reasons: TypeAlias = Callable[[DerivationOptions], Iterable[Record]]
"""Writes the working. It is called only if that is asked for."""
_WITHOUT_A_GRAPH = (
    "Ask about its numbers, as in A _|_ B | C, or build a graph for it with imap(A, B, C)."
)
_WITHOUT_ARROWS = "For a directed graph that fits it, ask for imap(A, B, C)."


@dataclass(frozen=True)
class Solution(Generic[T]):
    value: T
    """As Python callers get it."""
    report: Report
    reasons: Reasons


def _of_new_network(block: Block, found: Answer) -> Record:
    """A table in an answer is of the network that it builds, and lists even impossible rows."""
    if not isinstance(block, Tabulation) or found.model is None:
        return block
    listed = tuple(
        ex.Listed(column.event, column.given) if isinstance(column, ex.Probability) else column
        for column in block.columns
    )
    return About(found.model, (replace(block, columns=listed),))


class Finding(Query, Generic[T]):
    allows_continuous = True

    word: ClassVar[str]

    @property
    def about(self) -> Iterable[str]:
        """The names that say how far a model over time is unrolled."""
        return ()

    def _model(self, evaluator: Evaluator) -> Model:
        """The part of the model that the question and its working are about."""
        return evaluator.model.representative_part(self.about)

    def _network(self, evaluator: Evaluator) -> Network:
        model = self._model(evaluator)
        return Network.of(
            model, self.word, _WITHOUT_ARROWS if model.undirected else _WITHOUT_A_GRAPH
        )

    def _graph(self, evaluator: Evaluator) -> AnyGraph:
        """The model's own, with arrows or without."""
        return own_graph(self._model(evaluator)) or self._dag(evaluator)

    def _dag(self, evaluator: Evaluator) -> Dag:
        return self._model(evaluator).graph or self._network(evaluator).dag

    @abstractmethod
    def solve(self, evaluator: Evaluator) -> Solution[T]: ...

    def _solved(self, evaluator: Evaluator) -> Solution[T]:
        return evaluator.remember(self, lambda: self.solve(evaluator))

    def find(self, evaluator: Evaluator) -> T:
        """The value alone. A question whose report is costly has a shorter way to it."""
        return self._solved(evaluator).value

    def answer(self, evaluator: Evaluator) -> Report:
        return self._solved(evaluator).report

    def _confounders(self, evaluator: Evaluator) -> tuple[tuple[str, Edge], ...]:
        """Those that its working may name."""
        return tuple(evaluator.model.confounders.items())

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[Record]:
        reasons = tuple(self._solved(evaluator).reasons(derivation))
        if (part := self._model(evaluator)) is not evaluator.model:
            reasons = (About(part, reasons),)
        if confounders := self._confounders(evaluator):
            reasons = (Confounders(confounders), *reasons)
        return [*reasons, *(_of_new_network(block, found) for block in found.lines())]


@dataclass(frozen=True)
class OfVariables(Finding[T]):
    """`word(A, B)` is about these variables, and the bare word about all."""

    names: tuple[str, ...] = ()

    @property
    def about(self) -> Iterable[str]:
        return self.names

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        if node.signs:
            raise reader.misused(node)
        listed = node.children[0].children if node.children else ()
        return cls(structure.names(reader.sentences, listed))

    def text(self) -> Text:
        return call(self.word, Names(self.names)) if self.names else (self.word,)

    def _time_note(self, evaluator: Evaluator) -> list[Text]:
        """For an answer that is complete once its variables are named."""
        return [] if self.names else time_note(evaluator.model)


class OfObserved(OfVariables[T]):
    """The bare word leaves out hidden variables. A causal graph without a joint speaks itself."""

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return with_confounders(evaluator) if evaluator.model.worlds is None else evaluator

    def _names(self, evaluator: Evaluator) -> Sequence[str]:
        hidden, variables = evaluator.model.roles.hidden, self._model(evaluator).variables
        return self.names or [own.name for own in variables if own.name not in hidden]


class OfModel(OfVariables[T]):
    """A bare `word`, which is about the whole model."""

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        if node.signs or any(section.children for section in node.children):
            raise reader.misused(node)
        return cls()


@dataclass(frozen=True)
class OfStatement(Finding[T]):
    """`word(X ⊥ Y | Z)`."""

    statement: Statement

    @property
    def about(self) -> Iterable[str]:
        return names_in(self.statement)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        return cls(reader.statement(node))

    def text(self) -> Text:
        return call(self.word, self.statement)


def graph_shape(graph: AnyGraph) -> Graph:
    if isinstance(graph, Dag):
        return Graph.of(graph)
    lone = [node for node, own in graph.neighbours.items() if not own]
    return Graph(graph.edges, lone, link="--", is_whole=True)


def time_note(model: Model, names: Iterable[str] = ()) -> list[Text]:
    """Says where a model over time was cut off, for an answer that would grow with it."""
    if not model.runs_over_time:
        return []
    return [("(in the model as far as ", model.representative_part(names).variables[-1], ")")]
