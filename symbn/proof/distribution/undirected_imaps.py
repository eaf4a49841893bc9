"""Undirected graphs that fit a distribution.

Such a graph is an I-map if the distribution has its global Markov property. That follows from the
pairwise or the local one by intersection, and so in a graph or where no world has probability 0.
Elsewhere every cut of the graph has to be tried.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Literal, TypeAlias

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.markov import blanket, local_statements, only_in, pairwise_statements, touched
from symbn.graph.separation import is_separated, own_graph
from symbn.graph.separators import cut_statements
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.distribution.deciding import is_bare_above
from symbn.proof.distribution.independences import decider
from symbn.proof.distribution.weights import is_positive
from symbn.proof.premises import MarkovProperty

Edge: TypeAlias = tuple[str, str]
Grounds: TypeAlias = Literal["graph", "positive", "zeros"]
"""Why some claims are enough: the model's graph decides them, or intersection holds, or neither."""

_FEW_NODES = 6
"""Among so many, a statement with all the rest given is still easy to read."""
_MANY_NODES, _FEW_TRIES = 20, 5
"""Among more nodes an elimination is slow. Of statements too many to finish, so few are tried."""


def markov_statements(graph: UndirectedGraph, kind: MarkovProperty) -> Iterator[Statement]:
    """Those that make up the property. Past the limit for their kind, `TooLarge` is raised."""
    count = len(graph.nodes)
    if kind == "global":
        for number, statement in enumerate(cut_statements(graph)):
            if number == limits.LISTED_SEPARATORS:
                raise TooLarge(
                    f"the global Markov property of this graph takes more than {number:,} "
                    "statements, which is the limit. Ask about the local property, which is the "
                    "same where no world has probability 0, or about single statements."
                )
            yield statement
        return
    lines = count if kind == "local" else count * (count - 1) // 2 - len(graph.edges)
    if lines * count > limits.MARKOV_NODES**2:
        raise TooLarge(
            f"the {kind} Markov statements of this graph hold {lines * count:,} names, and the "
            f"limit is {limits.MARKOV_NODES**2:,}. Ask about single statements."
        )
    yield from local_statements(graph) if kind == "local" else pairwise_statements(graph)


def _has_too_many_cuts(graph: UndirectedGraph) -> bool:
    return any(islice(cut_statements(graph), limits.LISTED_SEPARATORS, None))


def _too_many_cuts() -> TooLarge:
    return TooLarge(
        "some worlds may have probability 0, so a graph without all the model's edges is an "
        "I-map only if each of its global Markov statements holds. Here they are more than "
        f"{limits.LISTED_SEPARATORS:,}, which is the limit. Ask about single statements."
    )


def without_edge(graph: UndirectedGraph, edge: Edge) -> UndirectedGraph:
    return UndirectedGraph(graph.nodes, (own for own in graph.edges if set(own) != set(edge)))


def _given_the_rest(names: Sequence[str], a: str, b: str) -> Statement:
    return Statement((a,), (b,), tuple(name for name in names if name not in (a, b)))


class UndirectedFit:
    """Tries undirected graphs on some variables of a model. The others are summed out."""

    def __init__(self, model: Model, options: Options, names: Sequence[str]) -> None:
        self.names, self.own_graph = tuple(names), own_graph(model)
        self.holds, self.is_bare = decider(model, options), is_bare_above(model, names)
        self.has_intersection = self.is_bare or is_positive(model)

    def grounds(self, graph: UndirectedGraph) -> Grounds:
        if self.is_bare or (self.own_graph and only_in(graph, self.own_graph) is None):
            return "graph"
        return "positive" if self.has_intersection else "zeros"

    def deciding_property(self, graph: UndirectedGraph) -> MarkovProperty:
        """The simplest whose statements make this graph an I-map."""
        if self.grounds(graph) == "zeros":
            return "global"
        return "pairwise" if len(graph.nodes) <= _FEW_NODES else "local"

    def false_statement(self, graph: UndirectedGraph, kind: MarkovProperty) -> Statement | None:
        statements = markov_statements(graph, kind)
        if kind == "global" and self.grounds(graph) == "zeros" and _has_too_many_cuts(graph):
            return self._early_failure(graph)
        return next((s for s in statements if not self.holds(s)), None)

    def _early_failure(self, graph: UndirectedGraph) -> Statement:
        own, cuts = self.own_graph, islice(cut_statements(graph), limits.LISTED_SEPARATORS)
        doubtful = (cut for cut in cuts if not (own and is_separated(own, cut)))
        tries = _FEW_TRIES if len(graph.nodes) > _MANY_NODES else None
        for cut in islice(doubtful, tries):
            if not self.holds(cut):
                return cut
        raise _too_many_cuts()

    def false_claim(self, graph: UndirectedGraph) -> Statement | None:
        """A separation that does not hold, about two variables if possible. An I-map has none."""
        claim = self.false_statement(graph, self.deciding_property(graph))
        if claim is None:
            return None
        pairs = (Statement((a,), (b,), claim.given) for a in claim.left for b in claim.right)
        return next((pair for pair in pairs if not self.holds(pair)), claim)

    def need_for(self, imap: UndirectedGraph, edge: Edge) -> Statement | None:
        """What an I-map would falsely claim without this edge. None if it can be spared."""
        is_few = len(imap.nodes) <= _FEW_NODES
        claim = _given_the_rest(imap.nodes if is_few else imap.in_order(blanket(imap, edge)), *edge)
        return self.false_claim(without_edge(imap, edge)) if self.holds(claim) else claim

    def spare_edge(self, imap: UndirectedGraph) -> Edge | None:
        return next((edge for edge in imap.edges if self.need_for(imap, edge) is None), None)

    def _known_imap(self) -> UndirectedGraph:
        """One that takes no numbers: the moral graph for a DAG, and for a table the complete."""
        names, graph = self.names, self.own_graph
        if graph is None:
            return UndirectedGraph(names, combinations(names, 2))
        near = {a: touched(graph, [a], [name for name in names if name != a]) for a in names}
        return UndirectedGraph(names, ((a, b) for a in names for b in near[a]))

    def dependence_graph(self) -> UndirectedGraph:
        """Joins two variables that are dependent given all the rest. Every I-map has its edges."""
        known = self._known_imap()
        if self.is_bare:
            return known
        needed = (e for e in known.edges if not self.holds(_given_the_rest(self.names, *e)))
        return UndirectedGraph(self.names, needed)

    def minimal_imap(self) -> UndirectedGraph:
        """The only one, unless there are zeros.

        One pass is enough: with fewer edges a graph claims more, so a needed edge stays needed.
        """
        graph = self._known_imap()
        is_large = not self.has_intersection and len(self.names) > _MANY_NODES
        doubtful = (edge for edge in graph.edges if self.holds(_given_the_rest(self.names, *edge)))
        # Refused at the first such edge, since each of the others may take an elimination.
        if is_large and any(doubtful) and _has_too_many_cuts(graph):
            raise _too_many_cuts()
        forced = self.dependence_graph()
        if self.has_intersection or self.false_claim(forced) is None:
            return forced
        for edge in reversed(graph.edges):
            if not forced.joins(*edge) and self.need_for(graph, edge) is None:
                graph = without_edge(graph, edge)
        return graph
