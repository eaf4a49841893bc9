"""Questions that go through every statement about a few variables."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.sets import Statements
from symbn.graph.markov import elementary_statements, ordered_statements
from symbn.graph.separation import is_separated, own_graph
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.imaps import sparsest_imaps
from symbn.proof.distribution.independences import SmallDistribution, check_count
from symbn.proof.triples import names_in
from symbn.topics.independence.questions.base import OfObserved, Solution, T
from symbn.topics.independence.questions.causal_views import with_confounders
from symbn.topics.independence.questions.objections import graph_text, left_out, no_separation
from symbn.topics.independence.working.maps import SparsestMaps, Survey, graph_word
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record


def pairs_in(statement: Statement) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """What follows about two single variables by decomposition and weak union."""
    for pair in product(statement.left, statement.right):
        others = [name for name in statement.left + statement.right if name not in pair]
        for size in range(len(others) + 1):
            for more in combinations(others, size):
                yield frozenset(pair), frozenset(statement.given + more)


def not_covered(right: Iterable[Statement], claimed: Iterable[Statement]) -> str | None:
    """Names what the claimed statements leave unsaid. One about sets stands for its pairs."""
    said = {pair for statement in claimed for pair in pairs_in(statement)}
    missing = [own for own in right if not said.issuperset(pairs_in(own))]
    return left_out(missing) if missing else None


class _Survey(OfObserved[T]):
    most = limits.SURVEYED_VARIABLES

    def _distribution(self, evaluator: Evaluator) -> SmallDistribution:
        model, names = self._model(evaluator), self._names(evaluator)
        return SmallDistribution(model, evaluator.options, self.word, names, self.most)


class Independences(_Survey[list[Statement]]):
    """Those about two single variables. They determine all the others."""

    word = "independences"

    def _search(self, evaluator: Evaluator) -> tuple[list[Statement], bool]:
        """The statements, and whether the graph alone decided them."""
        source = self._distribution(evaluator)
        return source.independences(), source.is_bare

    def solve(self, evaluator: Evaluator) -> Solution[list[Statement]]:
        (found, in_graph), graph = self._search(evaluator), own_graph(self._model(evaluator))
        by_numbers = (s for s in found if graph and not in_graph and not is_separated(graph, s))
        remarks = dict.fromkeys(by_numbers, ", though the graph does not guarantee it")
        report = Report(Statements(found, remarks), remarks=self._time_note(evaluator))
        names = self._names(evaluator)
        return Solution(found, report, lambda _: [Survey.of(names, found, in_graph)])

    def objection(self, claimed: Statements, evaluator: Evaluator) -> str | None:
        right, names = self.find(evaluator), self._names(evaluator)
        known = {pair for statement in right for pair in pairs_in(statement)}
        for statement in claimed.statements:
            if extra := [name for name in names_in(statement) if name not in names]:
                return f"{extra[0]} is not among the variables that are asked about."
            if not known.issuperset(pairs_in(statement)):
                graph = own_graph(self._model(evaluator))
                return (graph and no_separation(graph, statement)) or f"{statement} fails."
        return not_covered(right, claimed.statements)


class Separations(Independences):
    """Those that the graph guarantees, whatever its numbers."""

    word = "separations"

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return with_confounders(evaluator)

    def _search(self, evaluator: Evaluator) -> tuple[list[Statement], bool]:
        graph, names = self._graph(evaluator), self._names(evaluator)
        check_count(names, self.word)
        return [s for s in elementary_statements(names) if is_separated(graph, s)], True


class Sparsest(_Survey[list[Dag]]):
    """All the I-maps with the fewest arrows."""

    word = "sparsest"
    most = limits.SPARSEST_VARIABLES

    def solve(self, evaluator: Evaluator) -> Solution[list[Dag]]:
        source = self._distribution(evaluator)
        with evaluator.options.progress.task("trying orders"):
            found = sparsest_imaps(source.names, source.holds)

        def reasons(derivation: DerivationOptions) -> Iterable[Record]:
            shown = found[: {"brief": 1, "normal": 12, "full": len(found)}[derivation.detail]]
            claims = tuple(tuple(ordered_statements(dag)) for dag in shown)
            word = graph_word(source.model, source.is_bare)
            yield SparsestMaps(tuple(found), len(found[0].edges), claims, word)

        report = Report(Graphs(list(map(Graph.of, found))), remarks=self._time_note(evaluator))
        return Solution(found, report, reasons)

    def objection(self, claimed: Graphs, evaluator: Evaluator) -> str:
        right = list(map(Graph.of, self.find(evaluator)))
        known, named = (set(map(Graph.edge_set, own)) for own in (right, claimed.graphs))
        if extra := [own for own in claimed.graphs if own.edge_set() not in known]:
            count, fewest = len(extra[0].edges), len(right[0].edges)
            if count > fewest:
                return f"{graph_text(extra[0])} has too many arrows: an I-map needs only {fewest}."
            return f"{graph_text(extra[0])} is no I-map of these variables."
        return left_out([graph_text(own) for own in right if own.edge_set() not in named])
