"""The working for the Markov properties of an undirected graph, and for undirected I-maps."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from symbn.inference.conditional import assignments
from symbn.model.events import literals
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import worlds_of
from symbn.proof.distribution.independences import Holds
from symbn.proof.distribution.undirected_imaps import (
    Edge,
    Grounds,
    UndirectedFit,
    markov_statements,
    without_edge,
)
from symbn.proof.premises import MarkovProperty
from symbn.topics.independence.working.blocking import line
from symbn.topics.independence.working.judge import Judge, either_graph_of, undirected_of
from symbn.topics.independence.working.maps import Trial, Trials, tried_in_turn
from symbn.topics.independence.working.valves import name
from symbn.working import expressions as ex
from symbn.working.records import Fact, Grid, Names, Record, Text, remark, separated
from symbn.working.reference import Reference

MEANINGS = {
    "pairwise": "any two variables that no edge joins are independent, given all the rest",
    "local": "given its neighbours, each variable is independent of all the rest",
    "global": "any two sets are independent given a third that separates them",
}
_CUTS = (
    "It is enough to take each minimal separator, and to set each piece that it leaves, if that "
    "touches all of it, against the rest. The other separations follow without intersection."
)


def _pieces(graph: UndirectedGraph, given: Collection[str]) -> list[set[str]]:
    pieces = [{node} for node in graph.nodes if node not in given]
    for edge in graph.edges:
        joined = [piece for piece in pieces if not piece.isdisjoint(edge)]
        if len(joined) == 2:
            pieces.remove(joined[1])
            joined[0] |= joined[1]
    return pieces


def _keys(graph: UndirectedGraph, kind: MarkovProperty, judge: Judge) -> set[Hashable]:
    """Those of the statements of a property, from its definition and not by the search."""
    nodes = set(graph.nodes)

    def beside(piece: Collection[str]) -> set[str]:
        return {b for a in piece for b in graph.neighbours[a]}.difference(piece)

    cuts: list[tuple[Collection[str], Collection[str]]] = []
    if kind == "local":
        cuts = [((node,), beside((node,))) for node in nodes]
    elif kind == "pairwise":
        judge.spend(len(nodes) ** 2)
        cuts = [((a,), nodes - {a, b}) for a, b in combinations(nodes, 2) if b not in beside((a,))]
    else:
        judge.spend(len(nodes) << len(nodes))
        for given in (own for size in range(len(nodes)) for own in combinations(nodes, size)):
            full = [piece for piece in _pieces(graph, given) if beside(piece) == set(given)]
            cuts += ((piece, given) for piece in full if full[1:])
    sets = ((piece, nodes.difference(piece, given), given) for piece, given in cuts)
    return {Statement(*map(tuple, own)).key for own in sets if own[1]}


def is_statement_of(graph: UndirectedGraph, kind: str, statement: Statement) -> bool:
    """Whether it is a local or a pairwise statement of the graph, with either side first."""
    if len(statement.left + statement.right + statement.given) != len(graph.nodes):
        return False
    alone = [side[0] for side in (statement.left, statement.right) if len(side) == 1]
    if kind == "local":
        return any(set(graph.neighbours[node]) == set(statement.given) for node in alone)
    return len(alone) == 2 and not graph.joins(*alone)


def _definition(kind: MarkovProperty) -> str:
    cuts = f" {_CUTS}" if kind == "global" else ""
    return f"The {kind} Markov property says that {MEANINGS[kind]}.{cuts}"


@dataclass(frozen=True)
class PropertyStatements(Fact):
    """All those of a property of the model's graph, or the local ones of some `nodes`."""

    subject = ("the list of statements",)

    kind: MarkovProperty
    statements: tuple[Statement, ...]
    nodes: tuple[str, ...] = ()

    def shown(self) -> Iterator[Record]:
        yield remark(_definition(self.kind))
        if not self.statements:
            yield remark("Here the edges leave no such statement.")
        elif self.kind == "local":
            sets = ((s.left[0], s.given, s.right) for s in self.statements)
            rows = (((name(a),), (Names(b, True),), (Names(c, True),)) for a, b, c in sets)
            yield Grid((("Variable",), ("Neighbours",), ("The rest",)), tuple(rows))

    def is_true(self, reference: Reference) -> bool:
        graph = undirected_of(reference)
        if self.kind != "local":
            keys = _keys(graph, self.kind, Judge.of(reference))
            return Counter(s.key for s in self.statements) == Counter(keys)
        near = {node: set(graph.neighbours[node]) for node in self.nodes or graph.nodes}
        rows = [((node,), set(graph.nodes) - own - {node}, own) for node, own in near.items()]
        stated = [(s.left, set(s.right), set(s.given)) for s in self.statements]
        return stated == [row for row in rows if row[1]]


@dataclass(frozen=True)
class PropertyClaims(Fact):
    """The statements of a property of `graph`, tried as far as the first that fails."""

    subject = ("the statements that the graph makes",)

    graph: UndirectedGraph
    kind: MarkovProperty
    holds: bool
    tried: Trials

    @staticmethod
    def of(
        graph: UndirectedGraph, kind: MarkovProperty, holds: Holds, by_graph: str
    ) -> "PropertyClaims":
        tried = tried_in_turn(markov_statements(graph, kind), holds, by_graph)
        return PropertyClaims(graph, kind, all(trial.holds for trial in tried.trials), tried)

    def shown(self) -> Iterator[Record]:
        if not self.tried.trials:
            yield remark("The graph is complete, and claims no independence.")
            return
        where = " In the model's graph:" if self.tried.by_graph else " In the distribution:"
        yield remark(_definition(self.kind) + where)
        yield self.tried

    def is_true(self, reference: Reference) -> bool:
        trials = self.tried.trials
        if self.holds != all(trial.holds for trial in trials):
            return False
        keys, stated = (
            _keys(self.graph, self.kind, Judge.of(reference)),
            {t.statement.key for t in trials},
        )
        return stated == keys if self.holds else stated <= keys


@dataclass(frozen=True)
class Intersection(Fact):
    """That the axiom holds, so that the pairwise or the local property gives the global one."""

    subject = ("that no world has probability 0",)

    kind: MarkovProperty
    grounds: Grounds

    def shown(self) -> Iterator[Record]:
        why = "No world has probability 0, so the axiom of intersection holds"
        if self.grounds == "graph":
            why = "Separation in the model's graph obeys the axiom of intersection"
        yield remark(f"{why}. By it, all the other separations follow from the {self.kind} ones.")

    def is_true(self, reference: Reference) -> bool:
        model = reference.model
        if self.grounds == "graph":
            return bool(either_graph_of(reference))
        if model.is_continuous:
            return model.has_density
        if model.worlds is None:
            return all(w != 0 for factor in model.potentials.values() for w in factor.values.flat)
        Judge.of(reference).spend(worlds_of(model.variables))
        worlds = map(literals, assignments(model.variables, "a table"))
        return all(reference.value(ex.Probability(world), {}) != 0 for world in worlds)


def imap_claims(fit: UndirectedFit, graph: UndirectedGraph, word: str) -> Iterator[Record]:
    """Why the graph is an I-map, or is none. `word` is that for a separation of the model."""
    grounds, kind = fit.grounds(graph), fit.deciding_property(graph)
    claims = PropertyClaims.of(graph, kind, fit.holds, word if grounds == "graph" else "")
    yield claims
    if claims.holds and claims.tried.trials and grounds != "zeros":
        yield Intersection(kind, grounds)


@dataclass(frozen=True)
class EdgesNeeded(Fact):
    """For each edge of `graph`, a statement that fails, and that it would claim without that."""

    subject = ("that no edge can be spared",)

    graph: UndirectedGraph
    needs: tuple[tuple[Edge, Statement], ...]
    by_graph: str

    def shown(self) -> Iterator[Record]:
        if not self.needs:
            yield remark("It has no edge to spare.")
            return
        yield remark("No edge can be spared. Without it, the graph would claim too much:")
        trials = (Trial((line(*edge), ": "), s, False, s.given) for edge, s in self.needs)
        yield Trials(tuple(trials), self.by_graph)

    def is_true(self, reference: Reference) -> bool:
        graph, separates = self.graph, Judge.of(reference).separates
        return [edge for edge, _ in self.needs] == list(graph.edges) and all(
            separates(claim, UndirectedGraph(graph.nodes, set(graph.edges) - {edge}))
            for edge, claim in self.needs
        )


def edges_needed(fit: UndirectedFit, imap: UndirectedGraph, word: str) -> Iterator[Record]:
    """Why no edge of an I-map can be spared, or why the first that can be spared can."""
    needs = []
    for edge in imap.edges:
        if (claim := fit.need_for(imap, edge)) is None:
            yield remark("Now try it without ", line(*edge), ".")
            yield from imap_claims(fit, without_edge(imap, edge), word)
            return
        needs.append((edge, claim))
    yield EdgesNeeded(imap, tuple(needs), word if fit.is_bare else "")


@dataclass(frozen=True)
class DependentPairs(Fact):
    """Each two of the `names`, given the rest of them. The dependent ones make the `edges`."""

    subject = ("the pairs that are dependent",)

    names: tuple[str, ...]
    edges: tuple[Edge, ...]
    by_graph: str

    def _trials(self) -> Iterator[Trial]:
        for pair in combinations(self.names, 2):
            rest = tuple(other for other in self.names if other not in pair)
            label: Text = (line(*pair), ", since ") if pair in self.edges else ("no edge, since ",)
            yield Trial(label, Statement(pair[:1], pair[1:], rest), pair not in self.edges, rest)

    def shown(self) -> Iterator[Record]:
        yield remark("Every I-map joins two variables that are dependent given all the rest:")
        yield Trials(tuple(self._trials()), self.by_graph)

    def is_true(self, reference: Reference) -> bool:
        """Replay goes on to check each trial."""
        are_distinct = len(set(self.names)) == len(self.names)
        return are_distinct and set(self.edges) <= set(combinations(self.names, 2))


def undirected_imap_steps(
    fit: UndirectedFit, imap: UndirectedGraph, word: str, most_pairs: int
) -> Iterator[Record]:
    names: Sequence[str] = imap.nodes
    forced = fit.dependence_graph()
    is_listed = 0 < len(names) * (len(names) - 1) // 2 <= most_pairs
    if is_listed:
        yield DependentPairs(imap.nodes, forced.edges, word if fit.is_bare else "")
    if is_listed and fit.has_intersection:
        yield Intersection("pairwise", "graph" if fit.is_bare else "positive")
        yield remark("So this graph is an I-map, and the only minimal one.")
        return
    if forced != imap:
        yield remark(
            "Where some worlds have probability 0, the graph of the pairs that are dependent given "
            "the rest may be no I-map. Here it is none."
        )
        yield from imap_claims(fit, forced, word)
        yield remark("So start from an I-map, and remove edges for as long as it stays one.")
    yield remark("Take the graph with ", *(edges_text(imap) or ("no edges",)), ".")
    yield from imap_claims(fit, imap, word)
    if forced != imap or not is_listed:
        yield from edges_needed(fit, imap, word)


def edges_text(graph: UndirectedGraph) -> Text:
    return separated(line(*edge) for edge in graph.edges)
