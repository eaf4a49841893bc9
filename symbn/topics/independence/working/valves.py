"""d-separation as in the lecture: each path, each valve, open or closed and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from symbn.graph.paths import Paths, Trail, Valve, frontier, open_path, paths_between
from symbn.graph.separation import neighbours_of
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.judge import Judge, either_graph_of, graph_of
from symbn.working.options import DerivationOptions
from symbn.working.records import Fact, Items, Names, Path, Record, Text, remark
from symbn.working.reference import Reference

MOST_PATHS = {"brief": 3, "normal": 12, "full": 200}
_LONGEST_IN_A_NOTE = 10
_Nodes = tuple[str, ...]


def name(node: str) -> Names:
    return Names((node,))


def path_of(part: Trail | Valve) -> Path:
    return Path(part.nodes, part.links)


def _why(valve: Valve) -> Text:
    node = name(valve.node)
    if valve.observed == valve.node:
        return node, " is given"
    if valve.observed is not None:
        return name(valve.observed), ", a descendant of ", node, ", is given"
    if valve.kind == "convergent":
        return "neither ", node, " nor a descendant of it is given"
    return node, " is not given"


def valve_reasons(valves: Sequence[Valve]) -> Items:
    return Items(
        tuple(
            (path_of(v), f": {v.kind}, {'open' if v.is_open else 'closed'}, since ", *_why(v))
            for v in valves
        )
    )


def open_path_note(path: Path) -> Text:
    """In a few words, why a statement is no separation."""
    if len(path.nodes) <= _LONGEST_IN_A_NOTE:
        return "the path ", path, " is open"
    first, last = name(path.nodes[0]), name(path.nodes[-1])
    return f"a path of {len(path.links):,} edges from ", first, " to ", last, " is open"


class PathChecker:
    """Tests paths and valves against the arrows of a graph, and what is given."""

    def __init__(self, reference: Reference, given: Sequence[str]) -> None:
        self._dag, self._given = graph_of(reference), set(given)
        self._above = {node: self._dag.with_ancestors([node]) for node in given}

    def _is_in_graph(self, part: Trail | Valve) -> bool:
        steps = zip(pairwise(part.nodes), part.links, strict=True)
        arrows = (pair if link == "->" else pair[::-1] for pair, link in steps)
        is_simple = len(set(part.nodes)) == len(part.nodes)
        return is_simple and all(parent in self._dag.parents[child] for parent, child in arrows)

    def is_valve(self, valve: Valve) -> bool:
        reasons = {valve.node} & self._given
        if valve.links == ("->", "<-"):
            reasons = {node for node, above in self._above.items() if valve.node in above}
        is_explained = valve.observed in reasons if reasons else valve.observed is None
        return is_explained and self._is_in_graph(valve)

    def is_closed(self, valve: Valve) -> bool:
        return self.is_valve(valve) and not valve.is_open

    def joins(self, trail: Trail, left: Sequence[str], right: Sequence[str]) -> bool:
        """Whether it is a path from one side to the other, with the right valve at each node."""
        nodes, links = trail.nodes, trail.links
        inner = [(nodes[n : n + 3], links[n : n + 2]) for n in range(len(nodes) - 2)]
        return (
            nodes[0] in left
            and nodes[-1] in right
            and {*left, *right}.isdisjoint(nodes[1:-1])
            and self._is_in_graph(trail)
            and inner == [(valve.nodes, valve.links) for valve in trail.valves]
            and all(map(self.is_valve, trail.valves))
        )


def sides_of(statement: Statement) -> Text:
    left, right = (Names(side, len(side) > 1) for side in (statement.left, statement.right))
    return left, " and ", right


@dataclass(frozen=True)
class PathCount(Fact):
    """So many paths join the `sides` or, if `is_exceeded`, more. `sequel` ends the paragraph."""

    subject = ("the number of paths",)

    sides: tuple[tuple[str, ...], tuple[str, ...]]
    count: int
    is_exceeded: bool
    sequel: Text = ()

    def shown(self) -> Iterator[Record]:
        words = {0: "No path joins ", 1: "One path joins "}.get(self.count)
        if self.is_exceeded:
            words = f"More than {self.count} paths join "
        sides = sides_of(Statement(*self.sides))
        yield remark(words or f"{self.count} paths join ", *sides, ".", *self.sequel)

    def is_true(self, reference: Reference) -> bool:
        graph, judge, (left, right) = either_graph_of(reference), Judge.of(reference), self.sides

        def onward(node: str, passed: set[str]) -> set[str]:
            return set(neighbours_of(graph, node)) - passed

        def with_a_way_out(passed: set[str]) -> set[str]:
            seen, found = passed.union(right), list(right)
            for node in found:
                fresh = onward(node, seen)
                found += fresh
                seen |= fresh
            judge.spend(len(found))
            return set(found)

        count, pending = 0, [(source, set(left)) for source in left]
        while pending and count <= self.count:
            node, passed = pending.pop()
            if node in right:
                count += 1
                continue
            passed.add(node)
            ways = onward(node, passed)
            if len(ways) == 1:
                pending.append((ways.pop(), passed))
            else:
                pending += ((way, set(passed)) for way in sorted(ways & with_a_way_out(passed)))
        return count == self.count + self.is_exceeded


def _trail(label: str, trail: Trail) -> Iterator[Record]:
    state = "open" if trail.is_open else "blocked"
    if trail.valves:
        yield remark(f"{label}, ", path_of(trail), f", is {state}:")
        yield valve_reasons(trail.valves)
    else:
        yield remark(f"{label}, ", path_of(trail), ", is open: an edge has no valve to close.")


@dataclass(frozen=True)
class Separation(Fact):
    """A verdict, with the paths that show it. If they are more than `most`, it is with a few."""

    statement: Statement
    is_separated: bool
    paths: Paths
    most: int

    @staticmethod
    def of(
        dag: Dag, statement: Statement, is_separated: bool, derivation: DerivationOptions
    ) -> "Separation":
        most = MOST_PATHS[derivation.detail]
        return Separation(statement, is_separated, paths_between(dag, statement, most), most)

    def shown(self) -> Iterator[Record]:
        statement, trails = self.statement, self.paths.trails
        sides, given = (statement.left, statement.right), statement.given
        verb = " are d-separated by " if self.is_separated else " are not d-separated by "
        conclusion = *sides_of(statement), verb, Names(given, len(given) != 1), "."
        if self.paths.is_complete and not trails:
            yield PathCount(sides, 0, False, (" So ", *conclusion))
            return
        if self.paths.is_complete:
            yield PathCount(sides, len(trails), False)
            for number, trail in enumerate(trails, 1):
                yield from _trail(f"Path {number}" if len(trails) > 1 else "The path", trail)
        elif trails:
            yield PathCount(sides, self.most, True, (" One open path is enough.",))
            yield from _trail("A shortest one", trails[0])
        else:
            stops = " Bayes ball, sent from the left side, stops at these valves:"
            yield PathCount(sides, self.most, True, (stops,))
            yield valve_reasons(self.paths.frontier)
        reason = "Every path is blocked, so " if self.is_separated else "A path is open, so "
        yield remark(reason, *conclusion)

    def is_true(self, reference: Reference) -> bool:
        statement, trails = self.statement, self.paths.trails
        checker = PathChecker(reference, statement.given)
        return (
            self.is_separated == self.paths.is_separated == reference.separates(statement)
            and len(set(trails)) == len(trails)
            and all(checker.joins(trail, statement.left, statement.right) for trail in trails)
            and all(map(checker.is_closed, self.paths.frontier))
        )


@dataclass(frozen=True)
class Ball(Fact):
    """How the ball gets to the first nodes that it reaches, and where it stops."""

    subject = ("what the ball reaches",)

    sources: tuple[str, ...]
    given: tuple[str, ...]
    reached: tuple[str, ...]
    ways: tuple[Trail, ...]
    closed: tuple[Valve, ...]

    def shown(self) -> Iterator[Record]:
        yield remark(
            "The ball passes a node that is not given, except from parent to parent. "
            "A given node stops it, but bounces it from a parent back to the parents."
        )
        if count := len(self.ways):
            which = "each node" if count == len(self.reached) else f"the first {count} nodes"
            yield remark(f"An open path to {which} that it reaches:")
            yield Items(tuple((name(way.nodes[-1]), ": ", path_of(way)) for way in self.ways))
        if self.closed:
            yield remark("The valves that are closed to it:")
            yield valve_reasons(self.closed)

    def is_true(self, reference: Reference) -> bool:
        checker, judge = PathChecker(reference, self.given), Judge.of(reference)
        ways = zip(self.ways, self.reached, strict=False)
        others = set(graph_of(reference).parents).difference(self.sources, self.given)
        return (
            all(way.is_open and checker.joins(way, self.sources, [end]) for way, end in ways)
            and all(map(checker.is_closed, self.closed))
            and set(self.reached)
            == {n for n in others if not judge.separates(Statement(self.sources, (n,), self.given))}
        )


def ball_steps(
    dag: Dag, sources: _Nodes, given: _Nodes, reached: _Nodes, derivation: DerivationOptions
) -> Iterator[Record]:
    shown = reached[: MOST_PATHS[derivation.detail]]
    ways = filter(None, (open_path(dag, Statement(sources, (n,), given)) for n in shown))
    yield Ball(sources, given, reached, tuple(ways), frontier(dag, sources, given))
