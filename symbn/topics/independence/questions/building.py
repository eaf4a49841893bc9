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
from symbn.topics.independence.questions.base import (
    Finding,
    OfModel,
    OfStatement,
    OfVariables,
    Solution,
    time_note,
)
from symbn.topics.independence.questions.maps import IsFaithful
from symbn.topics.independence.working.equations import IndependenceClaim, numeric_steps
from symbn.topics.independence.working.graphs import arrow
from symbn.topics.independence.working.maps import Faithfulness, imap_steps
from symbn.topics.independence.working.tables import NoisyParity, ReversedArc
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import About, Record, Text, call


@dataclass(frozen=True)
class Imap(OfVariables[Dag]):
    """The minimal I-map for the order of the `names`. Other variables are summed out."""

    word = "imap"

    def __post_init__(self) -> None:
        if not self.names:
            raise QuestionError("an I-map needs an order of variables, as in imap(A, B, C).")
        if len(set(self.names)) < len(self.names):
            twice = next(name for name in self.names if self.names.count(name) > 1)
            raise QuestionError(f"{twice} stands twice in the order. List it once.")

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        if node.signs:
            raise reader.misused(node)
        return cls(tuple(v.name for v in reader.sentences.variables(node.children[0].children)))

    def solve(self, evaluator: Evaluator) -> Solution[Dag]:
        model, options = self._model(evaluator), evaluator.options
        with options.progress.task("finding parents"):
            dag = minimal_imap(self.names, decider(model, options), model.graph)
        report = Report(Graph.of(dag), build=partial(network_on, dag, model, options))
        return Solution(dag, report, lambda _: imap_steps(dag, is_bare_above(model, self.names)))

    def is_also_right(self, claimed: Graph, evaluator: Evaluator) -> bool:
        """Where there are zeros, an order may have several."""
        nodes, edges = claimed.nodes, claimed.edges
        rank = {name: place for place, name in enumerate(self.names)}
        if not rank.keys() >= nodes or any(rank[a] >= rank[b] for a, b in edges):
            return False
        dag = dag_with(self.names, edges)
        holds = decider(self._model(evaluator), evaluator.options)
        return false_claim(dag, holds) is None and spare_edge(dag, holds) is None


class Reverse(OfVariables[Reversal]):
    """The `names` are a parent and its child."""

    word = "reverse"

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        nodes, edges = structure.graph(reader.sentences, node)
        if len(edges) != 1 or len(nodes) != 2:
            raise reader.misused(node)
        return cls(edges[0])

    def text(self) -> Text:
        return call(self.word, arrow(*self.names))

    def find(self, evaluator: Evaluator) -> Reversal:
        return reverse_arc(self._network(evaluator), *self.names)

    def solve(self, evaluator: Evaluator) -> Solution[Reversal]:
        old, found = self._network(evaluator), self.find(evaluator)
        new = found.network
        report = Report(
            Graph.of(new.dag),
            found.nonzero,
            [*((note,) for note in new.notes), *time_note(evaluator.model, self.names)],
            [table_block(new.tables[name]) for name in reversed(self.names)],
            keys={"model": bn.write(new)},
            build=lambda: new,
        )
        return Solution(found, report, lambda _: [ReversedArc.of(old, new, *self.names)])


class _Parametrisation(Finding[Network]):
    """New tables for the model's graph. The value is the text of a `.bn` file."""

    def _report(self, evaluator: Evaluator, found: Network, note: Text) -> Report:
        notes, tables = [note, *time_note(evaluator.model, self.about)], model_blocks(found)
        return Report(NewTables(found), remarks=notes, tables=tables, build=lambda: found)

    @abstractmethod
    def _flaw(self, claimed: Evaluator) -> str:
        """Of other tables for the graph. Empty if they are as good."""

    def objection(self, claimed: NewTables, evaluator: Evaluator) -> str | None:
        own, right = claimed.model, self._network(evaluator)
        if (
            own.graph is None
            or own.tables.keys() != right.tables.keys()
            or {*own.graph.edges} != {*right.edges}
        ):
            return "These tables are not for the model's graph."
        if any(variable.size != right.variable(variable.name).size for variable in own.variables):
            return "Each variable needs as many states as it has in the model."
        return self._flaw(Evaluator(own, evaluator.options)) or None


class Faithful(OfModel[Network], _Parametrisation):
    word = "faithful"

    def _flaw(self, claimed: Evaluator) -> str:
        if IsFaithful().find(claimed):
            return ""
        return "These tables have an independence that the graph does not show."

    def find(self, evaluator: Evaluator) -> Network:
        with evaluator.options.progress.task("trying tables"):
            return faithful_network(self._network(evaluator))

    def solve(self, evaluator: Evaluator) -> Solution[Network]:
        dag, found = self._dag(evaluator), self.find(evaluator)
        note = "not verified, as the graph is too large: only a coincidence makes them unfaithful"
        method = (
            "Every d-separation holds, whatever the tables. Any other independence needs a "
            "polynomial in the entries to vanish, and for almost all tables none does."
        )
        if can_verify(found):
            note = "verified: with these tables, the independences are just the d-separations"
            method += (
                " So tables in small fractions are drawn, and each d-connected statement about two "
                "variables is checked to fail. That covers the statements about sets."
            )
        reason = About(found, (Faithfulness(dag, None, method),))
        return Solution(found, self._report(evaluator, found, (note,)), lambda _: [reason])


class Witness(OfStatement[Network], _Parametrisation):
    word = "witness"

    def _flaw(self, claimed: Evaluator) -> str:
        holds = decider(claimed.model, claimed.options)(self.statement)
        return f"With these tables, {self.statement} holds." if holds else ""

    def find(self, evaluator: Evaluator) -> Network:
        return witness_network(self._network(evaluator), self.statement)

    def solve(self, evaluator: Evaluator) -> Solution[Network]:
        found = self.find(evaluator)
        report = self._report(evaluator, found, ("with these tables, ", self.statement, " fails"))
        return Solution(found, report, partial(self._reasons, evaluator, found))

    def _reasons(
        self, evaluator: Evaluator, found: Network, derivation: DerivationOptions
    ) -> Iterable[Record]:
        network = self._network(evaluator)
        tree, pair = carrying_tree(network.dag, self.statement)
        thin = witness_network(network, self.statement, thin=True)
        claim = IndependenceClaim.of(ConditionedModel(thin, evaluator.options), (), pair)
        failure = numeric_steps(claim, claim.verdict(), derivation)
        tables = NoisyParity(found, tree, self.statement, pair, ratio(3, 4), ratio(1, 4))
        yield About(thin, (tables, *failure))
