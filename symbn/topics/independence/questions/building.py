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
from symbn.graph.separation import AnyGraph, own_graph, separation_word
from symbn.inference.conditioned import ConditionedModel
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.markov_network import MarkovNetwork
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
from symbn.proof.distribution.undirected_parametrisations import (
    AGREEING,
    DIFFERING,
    carrying_path,
    faithful_factors,
    witness_factors,
)
from symbn.render.models import model_blocks, table_block
from symbn.topics.independence.questions.base import (
    Finding,
    OfModel,
    OfStatement,
    OfVariables,
    Solution,
    time_note,
)
from symbn.topics.independence.questions.converting import Conversion
from symbn.topics.independence.questions.maps import IsPerfectMap
from symbn.topics.independence.questions.objections import skeleton_flaw
from symbn.topics.independence.working.equations import IndependenceClaim, numeric_steps
from symbn.topics.independence.working.graphs import arrow
from symbn.topics.independence.working.maps import Faithfulness, graph_word, imap_steps
from symbn.topics.independence.working.tables import Agreement, NoisyParity, ReversedArc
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
            dag = minimal_imap(self.names, decider(model, options), own_graph(model))
        conversion, build = Conversion(model, dag), partial(network_on, dag, model, options)
        report = Report(
            Graph.of(dag), (), conversion.remarks(), keys=conversion.keys(), build=build
        )
        word = graph_word(model, is_bare_above(model, self.names))
        return Solution(dag, report, lambda _: [*imap_steps(dag, word), *conversion.steps()])

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str | None:
        """Where there are zeros, an order may have several."""
        rank = {name: place for place, name in enumerate(self.names)}
        if extra := sorted(claimed.nodes.difference(rank)):
            return f"{extra[0]} is not in this order."
        for a, b in claimed.edges:
            if rank[a] >= rank[b]:
                return f"{a} -> {b} runs against the order: a parent must come before its child."
        dag, model = dag_with(self.names, claimed.edges), self._model(evaluator)
        holds = decider(model, evaluator.options)
        if claim := false_claim(dag, holds):
            is_bare = is_bare_above(model, self.names)
            fault = "the model's graph does not guarantee" if is_bare else "fails"
            return f"This is no I-map. It claims {claim}, which {fault}."
        if spare := spare_edge(dag, holds):
            edge = f"{spare.right[0]} -> {spare.left[0]}"
            return f"This is an I-map, but no minimal one: {edge} can be spared, since {spare}."
        return None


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

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str:
        right = Graph.of(self.find(evaluator).network.dag)
        if flaw := skeleton_flaw(right, claimed):
            return flaw
        a, b = next(edge for edge in claimed.edges if edge not in right.edges)
        return f"The new graph has {b} -> {a}, and not {a} -> {b}."


def _numbers(model: Model) -> str:
    return "factors" if model.undirected else "tables"


def _is_for(model: Model, graph: AnyGraph) -> bool:
    """A factor of ones may be left out, so factors need not use every edge."""
    if isinstance(graph, Dag) or (own := model.undirected) is None:
        return model.graph == graph
    return set(own.nodes) == set(graph.nodes) and all(graph.joins(*edge) for edge in own.edges)


class _Parametrisation(Finding[Model]):
    """New tables or factors for the model's graph. The value is the text of a `.bn` file."""

    def _report(self, evaluator: Evaluator, found: Model, note: Text) -> Report:
        notes, tables = [note, *time_note(evaluator.model, self.about)], model_blocks(found)
        return Report(NewTables(found), remarks=notes, tables=tables, build=lambda: found)

    @abstractmethod
    def _flaw(self, claimed: Evaluator, graph: AnyGraph) -> str:
        """Of other tables for the graph. Empty if they are as good."""

    def objection(self, claimed: NewTables, evaluator: Evaluator) -> str | None:
        own, right = claimed.model, self._model(evaluator)
        if not _is_for(own, self._graph(evaluator)):
            return f"These {_numbers(own)} are not for the model's graph."
        if any(variable.size != right.variable(variable.name).size for variable in own.variables):
            return "Each variable needs as many states as it has in the model."
        return self._flaw(Evaluator(own, evaluator.options), self._graph(evaluator)) or None


class Faithful(OfModel[Model], _Parametrisation):
    word = "faithful"

    def _flaw(self, claimed: Evaluator, graph: AnyGraph) -> str:
        if IsPerfectMap(graph).find(claimed):
            return ""
        return f"These {_numbers(claimed.model)} have an independence that the graph does not show."

    def find(self, evaluator: Evaluator) -> Model:
        model = self._model(evaluator)
        with evaluator.options.progress.task(f"trying {_numbers(model)}"):
            if model.undirected:
                return faithful_factors(model, model.undirected)
            return faithful_network(self._network(evaluator))

    def solve(self, evaluator: Evaluator) -> Solution[Model]:
        graph, found = self._graph(evaluator), self.find(evaluator)
        word, numbers = separation_word(graph), _numbers(found)
        note = "not verified, as the graph is too large: only a coincidence makes them unfaithful"
        method = (
            f"Every {word} holds, whatever the {numbers}. Any other independence needs a "
            f"polynomial in the entries to vanish, and for almost all {numbers} none does."
        )
        if can_verify(found):
            note = f"verified: with these {numbers}, the independences are just the {word}s"
            method += (
                f" So {numbers} in small numbers are drawn, and each other statement about two "
                "variables is checked to fail. That covers the statements about sets."
            )
        reason = About(found, (Faithfulness(graph, None, method),))
        return Solution(found, self._report(evaluator, found, (note,)), lambda _: [reason])


class Witness(OfStatement[Model], _Parametrisation):
    word = "witness"

    def _flaw(self, claimed: Evaluator, graph: AnyGraph) -> str:
        holds = decider(claimed.model, claimed.options)(self.statement)
        return f"With these {_numbers(claimed.model)}, {self.statement} holds." if holds else ""

    def find(self, evaluator: Evaluator) -> Model:
        model = self._model(evaluator)
        if model.undirected:
            return witness_factors(model, model.undirected, self.statement)
        return witness_network(self._network(evaluator), self.statement)

    def solve(self, evaluator: Evaluator) -> Solution[Model]:
        found = self.find(evaluator)
        note = f"with these {_numbers(found)}, ", self.statement, " fails"
        report = self._report(evaluator, found, note)
        if isinstance(found, MarkovNetwork):
            return Solution(found, report, partial(self._along_path, evaluator, found))
        return Solution(
            found, report, partial(self._in_tree, evaluator, Network.of(found, self.word))
        )

    def _along_path(
        self, evaluator: Evaluator, found: MarkovNetwork, derivation: DerivationOptions
    ) -> Iterable[Record]:
        path = carrying_path(found.undirected, self.statement)
        factors = Agreement(self.statement, path, AGREEING, DIFFERING)
        # The factors of ones change no probability, and would make the graph wide.
        thin = found.with_factors(f for f in found.potentials.values() if {*f.axes} <= {*path})
        claim = IndependenceClaim.of(ConditionedModel(thin, evaluator.options), (), factors.pair)
        yield About(found, (factors,))
        yield About(thin, tuple(numeric_steps(claim, claim.verdict(), derivation)))

    def _in_tree(
        self, evaluator: Evaluator, found: Network, derivation: DerivationOptions
    ) -> Iterable[Record]:
        network = self._network(evaluator)
        tree, pair = carrying_tree(network.dag, self.statement)
        thin = witness_network(network, self.statement, thin=True)
        claim = IndependenceClaim.of(ConditionedModel(thin, evaluator.options), (), pair)
        failure = numeric_steps(claim, claim.verdict(), derivation)
        tables = NoisyParity(found, tree, self.statement, pair, ratio(3, 4), ratio(1, 4))
        yield About(thin, (tables, *failure))
