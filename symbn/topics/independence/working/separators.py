"""The working for separators: that each separates, and that it is minimal or smallest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from symbn.graph.markov import in_order
from symbn.graph.paths import Trail, open_path
from symbn.graph.separation import AnyGraph
from symbn.graph.separators import disjoint_paths
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.blocking import (
    DisjointPaths,
    is_open_between,
    separation_fact,
    shortest_open_path,
)
from symbn.topics.independence.working.judge import Judge, graph_of
from symbn.topics.independence.working.valves import PathChecker, name, open_path_note, path_of
from symbn.working.options import DerivationOptions
from symbn.working.records import Fact, Items, Names, Path, Record, remark
from symbn.working.reference import Reference

_MOST_SEPARATORS = {"brief": 1, "normal": 4, "full": 50}


def _without(statement: Statement, node: str) -> Statement:
    return replace(statement, given=tuple(other for other in statement.given if other != node))


def _ancestors(dag: Dag, sides: Statement) -> set[str]:
    return dag.with_ancestors(sides.left + sides.right).difference(sides.left, sides.right)


@dataclass(frozen=True)
class NoneToSpare(Fact):
    """For each given node, a path that is open without it."""

    statement: Statement
    trails: tuple[Trail | Path, ...]
    """Only in a DAG do they have valves."""

    def shown(self) -> Iterator[Record]:
        paths = (own if isinstance(own, Path) else path_of(own) for own in self.trails)
        pairs = zip(self.statement.given, paths, strict=False)
        yield remark("No node can be spared:")
        yield Items(tuple(("without ", name(n), ", ", *open_path_note(way)) for n, way in pairs))

    def is_true(self, reference: Reference) -> bool:
        def is_open(node: str, trail: Trail | Path) -> bool:
            fewer = _without(self.statement, node)
            if isinstance(trail, Path):
                return is_open_between(reference, trail.nodes, fewer)
            checker = PathChecker(reference, fewer.given)
            return trail.is_open and checker.joins(trail, fewer.left, fewer.right)

        given = self.statement.given
        return len(given) == len(self.trails) and all(map(is_open, given, self.trails))


@dataclass(frozen=True)
class OtherSeparators(Fact):
    """Minimal ones whose paths are not shown."""

    subject = ("the other separators",)

    statements: tuple[Statement, ...]

    def shown(self) -> Iterator[Record]:
        yield remark("The others go alike.")

    def is_true(self, reference: Reference) -> bool:
        separates = Judge.of(reference).separates
        spared = (_without(s, node) for s in self.statements for node in s.given)
        return all(map(separates, self.statements)) and not any(map(separates, spared))


@dataclass(frozen=True)
class NoneSmaller(Fact):
    subject = ("that no separator is smaller",)

    statement: Statement

    def shown(self) -> Iterator[Record]:
        yield remark(
            "None is smaller: this is a minimum cut between the two sides in the moral graph of "
            "their ancestors."
        )

    def is_true(self, reference: Reference) -> bool:
        """A smaller one could be cut down to ancestors, and filled up with them."""
        if not self.statement.given:
            return reference.separates(self.statement)
        ancestors = sorted(_ancestors(graph_of(reference), self.statement))
        smaller = combinations(ancestors, len(self.statement.given) - 1)
        separates = Judge.of(reference).separates
        return not any(separates(replace(self.statement, given=nodes)) for nodes in smaller)


@dataclass(frozen=True)
class JoiningEdge(Fact):
    """One of an undirected graph, between the two `sides`."""

    sides: Statement
    edge: Path

    def shown(self) -> Iterator[Record]:
        yield remark("The path ", self.edge, " has no inner node, so no set blocks it.")

    def is_true(self, reference: Reference) -> bool:
        nodes = self.edge.nodes
        return len(nodes) == 2 and is_open_between(reference, nodes, self.sides)


@dataclass(frozen=True)
class AncestorsGiven(Fact):
    statement: Statement

    def shown(self) -> Iterator[Record]:
        opening = "If any set separates the two sides, then that of their ancestors does: "
        yield remark(opening, Names(self.statement.given, is_set=True), ".")

    def is_true(self, reference: Reference) -> bool:
        return set(self.statement.given) == _ancestors(graph_of(reference), self.statement)


def _open_without(graph: AnyGraph, statement: Statement, node: str) -> Trail | Path:
    fewer = _without(statement, node)
    trail = open_path(graph, fewer) if isinstance(graph, Dag) else None
    return trail or shortest_open_path(graph, fewer)


def separator_steps(
    graph: AnyGraph,
    sides: Statement,
    separators: Sequence[tuple[str, ...]],
    derivation: DerivationOptions,
) -> Iterator[Record]:
    """That each separates, and that it has no node to spare."""
    if not separators and isinstance(graph, Dag):
        statement = replace(sides, given=in_order(graph, _ancestors(graph, sides)))
        yield AncestorsGiven(statement)
        yield separation_fact(graph, statement, False, derivation)
    elif not separators:
        yield JoiningEdge(sides, shortest_open_path(graph, sides))
    statements = tuple(replace(sides, given=nodes) for nodes in separators)
    most = _MOST_SEPARATORS[derivation.detail]
    for statement in statements[:most]:
        yield remark("Take ", Names(statement.given, is_set=True), " as given.")
        yield separation_fact(graph, statement, True, derivation)
        if statement.given:
            trails = (_open_without(graph, statement, node) for node in statement.given)
            yield NoneToSpare(statement, tuple(trails))
    if statements[most:]:
        yield OtherSeparators(statements[most:])


def none_smaller(graph: AnyGraph, statement: Statement) -> Fact:
    """That no separator has fewer nodes than this statement has given, which are some."""
    if isinstance(graph, Dag):
        return NoneSmaller(statement)
    return DisjointPaths(statement, disjoint_paths(graph, statement))
