"""Between a model and a graph of the other kind: undirected I-maps, and what a graph loses."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.sets import Statements
from symbn.graph.separation import AnyGraph, is_separated, nodes_of, own_graph
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.markov_network import BareMarkovNetwork
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.distribution.imaps import lost_separations
from symbn.proof.distribution.independences import SmallDistribution, decider
from symbn.proof.distribution.undirected_imaps import UndirectedFit
from symbn.proof.triples import names_in
from symbn.topics.independence.questions.base import OfVariables, Solution, graph_shape
from symbn.topics.independence.questions.maps import OfGraph
from symbn.topics.independence.questions.objections import no_separation
from symbn.topics.independence.questions.reading_off import Moral, married_diagram
from symbn.topics.independence.questions.surveys import not_covered
from symbn.topics.independence.working.losses import Losses, Unshown
from symbn.topics.independence.working.maps import graph_word
from symbn.topics.independence.working.properties import undirected_imap_steps
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record, Text, remark, separated

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram

_LOSSES_SHOWN = 6
_MOST_PAIRS = {"brief": 6, "normal": 21, "full": 200}


class Conversion:
    """What an I-map loses of the model's graph, if that is of the other kind."""

    def __init__(self, model: Model, imap: AnyGraph) -> None:
        own, self._imap = own_graph(model), imap
        is_other_kind = own is not None and isinstance(own, Dag) != isinstance(imap, Dag)
        self._lost = lost_separations(own, imap) if own and is_other_kind else []
        is_whole = len(nodes_of(imap)) == len(model.variables)
        self._is_known = is_other_kind and (is_whole or bool(self._lost))

    def remarks(self) -> list[Text]:
        if not self._lost:
            return [("no separation of the model's graph is lost",)] * self._is_known
        more = len(self._lost) - _LOSSES_SHOWN
        shown = separated(self._lost[:_LOSSES_SHOWN], "; ")
        return [("lost: ", *shown, f"; and {more:,} more" if more > 0 else "")]

    def keys(self) -> dict[str, list[str]]:
        return {"lost": list(map(str, self._lost))} if self._is_known else {}

    def steps(self) -> list[Record]:
        return [Losses(self._imap, tuple(self._lost))] if self._is_known else []


def bare_undirected(graph: UndirectedGraph, model: Model) -> BareMarkovNetwork:
    return BareMarkovNetwork(map(model.variable, graph.nodes), graph.edges)


class UndirectedImap(OfVariables[UndirectedGraph]):
    """A minimal one for the distribution, or for a bare graph. Other variables are summed out."""

    word = "undirected_imap"

    def fit(self, evaluator: Evaluator) -> UndirectedFit:
        model = self._model(evaluator)
        names = self.names or [variable.name for variable in model.variables]
        return evaluator.remember(
            (self, "fit"), lambda: UndirectedFit(model, evaluator.options, names)
        )

    def solve(self, evaluator: Evaluator) -> Solution[UndirectedGraph]:
        model, fit = self._model(evaluator), self.fit(evaluator)
        with evaluator.options.progress.task("finding edges"):
            found = fit.minimal_imap()
        conversion = Conversion(model, found)
        several: list[Text] = []
        if not fit.has_intersection and found != fit.dependence_graph():
            several = [("this is one of several, since some worlds have probability 0",)]
        report = Report(
            graph_shape(found),
            remarks=[*several, *conversion.remarks(), *self._time_note(evaluator)],
            keys=conversion.keys(),
            build=partial(bare_undirected, found, model),
        )

        def reasons(derivation: DerivationOptions) -> Iterator[Record]:
            if fit.is_bare and model.graph is not None and not self.names:
                yield remark(
                    "Given all the rest, a path is open between a variable and its parents, its "
                    "children, and their other parents, and no others. So take the moral graph."
                )
                yield Moral.fact(model.graph, (), found.edges)
            else:
                most = _MOST_PAIRS[derivation.detail]
                yield from undirected_imap_steps(fit, found, graph_word(model), most)
            yield from conversion.steps()

        return Solution(found, report, reasons)

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str | None:
        """Where there are zeros, there may be several."""
        fit = self.fit(evaluator)
        if extra := sorted(claimed.nodes.difference(fit.names)):
            return f"{extra[0]} is not in this graph."
        if loops := [a for a, b in claimed.edges if a == b]:
            return f"No edge joins {loops[0]} to itself."
        graph = UndirectedGraph(fit.names, claimed.edges)
        if claim := fit.false_claim(graph):
            fault = "the model's graph does not guarantee" if fit.is_bare else "fails"
            return f"This is no I-map. It claims {claim}, which {fault}."
        if edge := fit.spare_edge(graph):
            return f"This is an I-map, but no minimal one: {' -- '.join(edge)} can be spared."
        return None

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram | None":
        dag, imap = self._model(evaluator).graph, self.find(evaluator)
        return None if dag is None or self.names else married_diagram(dag, imap.nodes, imap.edges)


class Lost(OfGraph[list[Statement]]):
    """The model's independences of two single variables that the graph does not show."""

    word = "lost"

    def _unshown(self, statements: Iterable[Statement]) -> list[Statement]:
        return [statement for statement in statements if not is_separated(self.graph, statement)]

    def solve(self, evaluator: Evaluator) -> Solution[list[Statement]]:
        source = SmallDistribution(self._model(evaluator), evaluator.options, self.word)
        found = self._unshown(source.independences())
        reason = Unshown(self.graph, tuple(found), source.is_bare)
        return Solution(found, Report(Statements(found)), lambda _: [reason])

    def objection(self, claimed: Statements, evaluator: Evaluator) -> str | None:
        model = self._model(evaluator)
        holds, own = decider(model, evaluator.options), own_graph(model)
        for statement in claimed.statements:
            if extra := [name for name in names_in(statement) if name not in nodes_of(self.graph)]:
                return f"{extra[0]} is not in this graph."
            if not holds(statement):
                why = own and no_separation(own, statement)
                return f"In the model, {why}" if why else f"{statement} fails in the model."
            if is_separated(self.graph, statement):
                return f"{statement} is not lost: this graph shows it too."
        return not_covered(self.find(evaluator), claimed.statements)
