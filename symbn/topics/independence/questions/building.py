"""Questions whose answer is a new network: I-maps, reversed arcs, and tables for a graph."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Self

from symbn.algebra.numbers import ratio
from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.words import NewTables
from symbn.errors import QuestionError
from symbn.formats import bn
from symbn.graph.markov import dag_with
from symbn.inference.conditioned import ConditionedModel
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.network import Network
from symbn.proof.distribution.deciding import is_bare_above
from symbn.proof.distribution.imaps import false_claim, minimal_imap, network_on, spare_edge
from symbn.proof.distribution.independences import decider
from symbn.proof.distribution.parametrisations import (
    can_verify,
    carrying_tree,
    faithful_network,
    witness_network,
)
from symbn.proof.distribution.reversal import Reversal, reverse_arc
from symbn.render.models import model_blocks, table_block
from symbn.topics.independence.questions.base import Finding, OfModel, OfStatement, time_note
from symbn.topics.independence.questions.maps import IsFaithful
from symbn.topics.independence.working.equations import IndependenceClaim, numeric_steps
from symbn.topics.independence.working.graphs import arrow
from symbn.topics.independence.working.maps import (
    Faithfulness,
    imap_steps,
)
from symbn.topics.independence.working.tables import NoisyParity, ReversedArc
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import About, Names, Record, Text, call


@dataclass(frozen=True)
class Imap(Finding[Dag]):
    """The minimal I-map for an order. Variables that are not in it are summed out."""

    word = "imap"

    order: tuple[str, ...]

    @property
    def about(self) -> Iterable[str]:
        return self.order

    def __post_init__(self) -> None:
        if not self.order:
            raise QuestionError("an I-map needs an order of variables, as in imap(A, B, C).")
        if len(set(self.order)) < len(self.order):
            twice = next(name for name in self.order if self.order.count(name) > 1)
            raise QuestionError(f"{twice} stands twice in the order. List it once.")

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        if node.signs:
            raise reader.misused(node)
        return cls(tuple(v.name for v in reader.sentences.variables(node.children[0].children)))

    def text(self) -> Text:
        return call(self.word, Names(self.order))

    def find(self, evaluator: Evaluator) -> Dag:
        model = self._model(evaluator)
        with evaluator.options.progress.task("finding parents"):
            return minimal_imap(self.order, decider(model, evaluator.options), model.graph)

    def network(self, evaluator: Evaluator, found: Dag) -> Network:
        return network_on(found, self._model(evaluator), evaluator.options)

    def report(self, evaluator: Evaluator, found: Dag) -> Report:
        return Report(Graph.of(found), build=partial(self.network, evaluator, found))

    def reasons(
        self, evaluator: Evaluator, found: Dag, derivation: DerivationOptions
    ) -> Iterable[Record]:
        model = self._model(evaluator)
        return imap_steps(found, is_bare_above(model, self.order))

    def is_also_right(self, claimed: Graph, evaluator: Evaluator) -> bool:
        """Where there are zeros, an order may have several."""
        nodes, edges = claimed.nodes, claimed.edges
        rank = {name: place for place, name in enumerate(self.order)}
        if not rank.keys() >= nodes or any(rank[a] >= rank[b] for a, b in edges):
            return False
        dag = dag_with(self.order, edges)
        holds = decider(self._model(evaluator), evaluator.options)
        return false_claim(dag, holds) is None and spare_edge(dag, holds) is None


@dataclass(frozen=True)
class Reverse(Finding[Reversal]):
    word = "reverse"

    parent: str
    child: str

    @property
    def about(self) -> Iterable[str]:
        return self.parent, self.child

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        nodes, edges = structure.graph(reader.sentences, node)
        if len(edges) != 1 or len(nodes) != 2:
            raise reader.misused(node)
        return cls(*edges[0])

    def text(self) -> Text:
        return "reverse(", arrow(self.parent, self.child), ")"

    def find(self, evaluator: Evaluator) -> Reversal:
        return reverse_arc(self._network(evaluator), self.parent, self.child)

    def report(self, evaluator: Evaluator, found: Reversal) -> Report:
        network = found.network
        notes: list[Text] = [(note,) for note in network.notes]
        return Report(
            Graph.of(network.dag),
            found.nonzero,
            notes + time_note(evaluator.model, self.about),
            [table_block(network.tables[name]) for name in (self.child, self.parent)],
            keys={"model": bn.write(network)},
            build=lambda: network,
        )

    def reasons(
        self, evaluator: Evaluator, found: Reversal, derivation: DerivationOptions
    ) -> Iterable[Record]:
        yield ReversedArc.of(self._network(evaluator), found, self.parent, self.child)


class _Parametrisation(Finding[Network]):
    """New tables for the model's graph. The value is the text of a `.bn` file."""

    @abstractmethod
    def _notes(self, evaluator: Evaluator, found: Network) -> list[Text]: ...

    def report(self, evaluator: Evaluator, found: Network) -> Report:
        notes, tables = self._notes(evaluator, found), model_blocks(found)
        return Report(NewTables(found), remarks=notes, tables=tables, build=lambda: found)

    @abstractmethod
    def _flaw(self, claimed: Evaluator) -> str:
        """Of other tables for the graph. Empty if they are as good."""

    def objection(self, claimed: NewTables, evaluator: Evaluator) -> str:
        own, right = claimed.model, self._network(evaluator)
        if (
            own.graph is None
            or own.tables.keys() != right.tables.keys()
            or {*own.graph.edges} != {*right.edges}
        ):
            return "These tables are not for the model's graph."
        if any(variable.size != right.variable(variable.name).size for variable in own.variables):
            return "Each variable needs as many states as it has in the model."
        return self._flaw(Evaluator(own, evaluator.options))

    def is_also_right(self, claimed: NewTables, evaluator: Evaluator) -> bool:
        return not self.objection(claimed, evaluator)


@dataclass(frozen=True)
class Faithful(OfModel[Network], _Parametrisation):
    word = "faithful"

    def _flaw(self, claimed: Evaluator) -> str:
        is_faithful = IsFaithful().find(claimed) is None
        return (
            "" if is_faithful else "These tables have an independence that the graph does not show."
        )

    def find(self, evaluator: Evaluator) -> Network:
        with evaluator.options.progress.task("trying tables"):
            return faithful_network(self._network(evaluator))

    def _notes(self, evaluator: Evaluator, found: Network) -> list[Text]:
        note = (
            "verified: with these tables, the independences are just the d-separations"
            if can_verify(found)
            else "not verified, as the graph is too large: only a coincidence makes them unfaithful"
        )
        return [(note,), *time_note(evaluator.model)]

    def reasons(
        self, evaluator: Evaluator, found: Network, derivation: DerivationOptions
    ) -> Iterable[Record]:
        method = (
            "Every d-separation holds, whatever the tables. Any other independence needs a "
            "polynomial in the entries to vanish, and for almost all tables none does."
        )
        if can_verify(found):
            method += (
                " So tables in small fractions are drawn, and each d-connected statement about two "
                "variables is checked to fail. That covers the statements about sets."
            )
        yield About(found, (Faithfulness(self._dag(evaluator), None, method),))


class Witness(OfStatement[Network], _Parametrisation):
    word = "witness"

    def _flaw(self, claimed: Evaluator) -> str:
        holds = decider(claimed.model, claimed.options)(self.statement)
        return f"With these tables, {self.statement} holds." if holds else ""

    def find(self, evaluator: Evaluator) -> Network:
        return witness_network(self._network(evaluator), self.statement)

    def _notes(self, evaluator: Evaluator, found: Network) -> list[Text]:
        notes = time_note(evaluator.model, self.about)
        return [("with these tables, ", self.statement, " fails"), *notes]

    def reasons(
        self, evaluator: Evaluator, found: Network, derivation: DerivationOptions
    ) -> Iterable[Record]:
        network = self._network(evaluator)
        tree, pair = carrying_tree(network.dag, self.statement)
        thin = witness_network(network, self.statement, thin=True)
        claim = IndependenceClaim.of(ConditionedModel(thin, evaluator.options), (), pair)
        failure = numeric_steps(claim, claim.verdict(), derivation)
        tables = NoisyParity(found, tree, self.statement, pair, ratio(3, 4), ratio(1, 4))
        yield About(thin, (tables, *failure))
