"""Separation in an undirected graph: each path, and the given variable that blocks it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from symbn.graph.markov import touched
from symbn.graph.paths import open_path, simple_paths
from symbn.graph.separation import AnyGraph, neighbours_of, path_around
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.topics.independence.working.judge import Judge, undirected_of
from symbn.topics.independence.working.valves import (
    MOST_PATHS,
    PathCount,
    Separation,
    open_path_note,
    path_of,
    sides_of,
)
from symbn.working.options import DerivationOptions
from symbn.working.records import Fact, Items, Names, Path, Record, Text, remark
from symbn.working.reference import Reference

Nodes = tuple[str, ...]
_RULE = "Without arrows, a path is blocked exactly if a given variable lies on it."


def line(*nodes: str) -> Path:
    """A path without directions."""
    return Path(nodes, tuple("--" for _ in nodes[1:]))


def shortest_open_path(graph: AnyGraph, statement: Statement) -> Path:
    """The statement must be no separation."""
    if isinstance(graph, Dag):
        trail = open_path(graph, statement)
        assert trail is not None
        return path_of(trail)
    return line(*path_around(graph, statement) or ())


def is_path_between(reference: Reference, path: Nodes, statement: Statement) -> bool:
    """Whether it runs along edges from the left side to the right, and repeats no node."""
    graph = undirected_of(reference)
    return (
        len(set(path)) == len(path) > 1
        and path[0] in statement.left
        and path[-1] in statement.right
        and set(path[1:-1]).isdisjoint(statement.left + statement.right)
        and all(b in neighbours_of(graph, a) for a, b in pairwise(path))
    )


def is_open_between(reference: Reference, path: Nodes, statement: Statement) -> bool:
    return is_path_between(reference, path, statement) and set(path).isdisjoint(statement.given)


@dataclass(frozen=True)
class Reach(Fact):
    """What the `sources` reach once the `given` nodes are gone, and which of those it borders."""

    subject = ("what the paths reach",)

    sources: Nodes
    given: Nodes
    reached: Nodes
    border: Nodes

    @staticmethod
    def of(graph: UndirectedGraph, sources: Nodes, given: Nodes) -> "Reach":
        reached = graph.in_order(graph.reachable(sources, given).difference(sources))
        return Reach(sources, given, reached, graph.in_order(touched(graph, sources, given)))

    def shown(self) -> Iterator[Record]:
        start: Text = ("From ",)
        if self.given:
            start = "Take ", Names(self.given), " out of the graph. From "
        found: Text = ("no other node",)
        if self.reached:
            found = "just ", Names(self.reached, is_set=True)
        stops = (" Every edge that leads further ends in ", Names(self.border, True), ".")
        sources = Names(self.sources, len(self.sources) > 1)
        yield remark(*start, sources, ", paths reach ", *found, ".", *stops * bool(self.border))

    def is_true(self, reference: Reference) -> bool:
        graph, judge = undirected_of(reference), Judge.of(reference)
        inside = {*self.sources, *self.reached}
        beside = {b for edge in graph.edges for a, b in (edge, edge[::-1]) if a in inside} - inside
        return (
            inside.isdisjoint(self.given)
            and beside == set(self.border) <= set(self.given)
            and not any(
                judge.separates(Statement(self.sources, (n,), self.given)) for n in self.reached
            )
        )


@dataclass(frozen=True)
class Blocking(Fact):
    """A verdict with all the `paths`. If they are more than `most`: one open, or else the reach."""

    statement: Statement
    is_separated: bool
    paths: tuple[Nodes, ...]
    most: int | None = None
    reach: Reach | None = None

    @staticmethod
    def of(
        graph: UndirectedGraph, statement: Statement, is_separated: bool, most: int
    ) -> "Blocking":
        every = simple_paths(graph.neighbours, statement.left, set(statement.right))
        if len(paths := sorted(islice(every, most + 1), key=len)) <= most:
            return Blocking(statement, is_separated, tuple(paths))
        if path := path_around(graph, statement):
            return Blocking(statement, is_separated, (path,), most)
        reach = Reach.of(graph, statement.left, statement.given)
        return Blocking(statement, is_separated, (), most, reach)

    def _item(self, path: Nodes) -> Text:
        given = tuple(node for node in path if node in self.statement.given)
        if given:
            return line(*path), ": blocked by ", Names(given)
        why = "no variable on it is given" if path[2:] else "nothing can block an edge"
        return line(*path), f": open, since {why}"

    def shown(self) -> Iterator[Record]:
        statement = self.statement
        sides, given = (statement.left, statement.right), statement.given
        verb = " are separated by " if self.is_separated else " are not separated by "
        conclusion = *sides_of(statement), verb, Names(given, len(given) != 1), "."
        if self.most is None and not self.paths:
            yield PathCount(sides, 0, False, (" So ", *conclusion))
            return
        yield remark(_RULE)
        if self.most is None:
            yield PathCount(sides, len(self.paths), False)
        else:
            yield PathCount(
                sides, self.most, True, (" One open path is enough.",) * len(self.paths)
            )
        yield self.reach or Items(tuple(map(self._item, self.paths)))
        reason = "Every path is blocked, so " if self.is_separated else "A path is open, so "
        yield remark(reason, *conclusion)

    def is_true(self, reference: Reference) -> bool:
        statement, reach = self.statement, self.reach
        if reach and (reach.sources, reach.given) != (statement.left, statement.given):
            return False
        are_blocked = not any(set(path).isdisjoint(statement.given) for path in self.paths)
        return (
            self.is_separated == are_blocked == reference.separates(statement)
            and len(set(self.paths)) == len(self.paths)
            and all(is_path_between(reference, path, statement) for path in self.paths)
        )


def separation_fact(
    graph: AnyGraph, statement: Statement, is_separated: bool, derivation: DerivationOptions
) -> Fact:
    """The paths that show a verdict, in a graph of either kind."""
    if isinstance(graph, Dag):
        return Separation.of(graph, statement, is_separated, derivation)
    return Blocking.of(graph, statement, is_separated, MOST_PATHS[derivation.detail])


@dataclass(frozen=True)
class Neighbours(Fact):
    nodes: Nodes
    blanket: Nodes

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Without arrows, the blanket of ",
            Names(self.nodes),
            " is the set of the neighbours, ",
            Names(self.blanket, is_set=True),
            ". Every path to any other variable passes through one of them.",
        )

    def is_true(self, reference: Reference) -> bool:
        own = set(self.nodes)
        touching = (edge for edge in undirected_of(reference).edges if not own.isdisjoint(edge))
        return set(self.blanket) == {node for edge in touching for node in edge} - own


@dataclass(frozen=True)
class DisjointPaths(Fact):
    """As many paths as the statement has given nodes, no two through the same node."""

    subject = ("that no separator is smaller",)

    statement: Statement
    paths: Sequence[Nodes]

    def shown(self) -> Iterator[Record]:
        if not self.paths[1:]:
            yield remark(
                "None is smaller, since ",
                *open_path_note(line(*self.paths[0])),
                " if nothing is given.",
            )
            return
        yield remark(
            f"None is smaller. These {len(self.paths)} paths share no inner node, so each takes "
            "one of its own to block it:"
        )
        yield Items(tuple((line(*path),) for path in self.paths))

    def is_true(self, reference: Reference) -> bool:
        inner = [node for path in self.paths for node in path[1:-1]]
        return (
            len(self.paths) == len(self.statement.given)
            and len(inner) == len(set(inner))
            and all(is_path_between(reference, path, self.statement) for path in self.paths)
        )
