"""The paths between two sets of variables, with the valves that open or close them.

Each node inside a path is a valve: sequential (→ W →), divergent (← W →) or convergent (→ W ←).
The first two are closed if W is given. The third is closed unless W or a descendant is given.
A path is open if all its valves are. A path that passes through a further node of either set
adds nothing to the shorter one inside it, so it is left out.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal, TypeAlias

from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph

Link: TypeAlias = Literal["->", "<-"]
ValveKind: TypeAlias = Literal["sequential", "divergent", "convergent"]

MOST_PATHS = 20
"""So many are listed, unless the caller says otherwise."""

_Arrival: TypeAlias = tuple[str, Link | None]
"""A node, and the link by which the ball came to it. Where the ball starts there is none."""


@dataclass(frozen=True, slots=True)
class Valve:
    nodes: tuple[str, str, str]
    links: tuple[Link, Link]
    observed: str | None
    """Why it is as it is: the node itself if given; else, if convergent, a given descendant."""

    @property
    def node(self) -> str:
        return self.nodes[1]

    @property
    def kind(self) -> ValveKind:
        if self.links[0] == self.links[1]:
            return "sequential"
        return "convergent" if self.links[0] == "->" else "divergent"

    @property
    def is_open(self) -> bool:
        return (self.kind == "convergent") == (self.observed is not None)


@dataclass(frozen=True, slots=True)
class Trail:
    """A path, which may run against the arrows. It has a valve for each inner node."""

    nodes: tuple[str, ...]
    links: tuple[Link, ...]
    valves: tuple[Valve, ...]

    @property
    def is_open(self) -> bool:
        return all(valve.is_open for valve in self.valves)

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """As in the graph: the parent first."""
        steps = zip(pairwise(self.nodes), self.links, strict=True)
        return tuple((a, b) if link == "->" else (b, a) for (a, b), link in steps)


@dataclass(frozen=True, slots=True)
class Paths:
    """All the paths, shortest first. If they are too many: one open path, or else the frontier."""

    trails: tuple[Trail, ...]
    is_complete: bool
    frontier: tuple[Valve, ...] = ()

    @property
    def is_separated(self) -> bool:
        return not any(trail.is_open for trail in self.trails)


def ways_down(dag: Dag, given: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each given node and ancestor of one: the next node down, and the nearest given one."""
    ways = {node: (node, node) for node in given}
    pending = deque(given)
    while pending:
        node = pending.popleft()
        for parent in dag.parents[node]:
            if parent not in ways:
                ways[parent] = node, ways[node][1]
                pending.append(parent)
    return ways


class _Valves:
    def __init__(self, dag: Dag, given: Sequence[str]) -> None:
        self._dag, self._ways = dag, ways_down(dag, given)

    def observed(self, node: str, before: Link, after: Link) -> str | None:
        nearest = self._ways[node][1] if node in self._ways else None
        return nearest if nearest == node or (before, after) == ("->", "<-") else None

    def at(self, nodes: tuple[str, str, str], links: tuple[Link, Link]) -> Valve:
        return Valve(nodes, links, self.observed(nodes[1], *links))

    def trail(self, nodes: Sequence[str]) -> Trail:
        links: list[Link] = [
            "->" if a in self._dag.parents[b] else "<-" for a, b in pairwise(nodes)
        ]
        triples = zip(nodes, nodes[1:], nodes[2:], strict=False)
        return Trail(tuple(nodes), tuple(links), tuple(map(self.at, triples, pairwise(links))))

    def exits(self, node: str) -> tuple[tuple[Link, tuple[str, ...]], ...]:
        return ("->", self._dag.children[node]), ("<-", self._dag.parents[node])

    def roll(self, sources: Sequence[str]) -> dict[_Arrival, _Arrival]:
        """Where the ball comes, nearest first, and from where. A shortest way repeats no node."""
        came_from: dict[_Arrival, _Arrival] = {(s, None): (s, None) for s in sources}
        pending = deque(came_from)
        while pending:
            node, before = here = pending.popleft()
            for after, others in self.exits(node):
                is_convergent = (before, after) == ("->", "<-")
                if before is None or is_convergent == bool(self.observed(node, before, after)):
                    for other in others:
                        if (other, after) not in came_from and (other, None) not in came_from:
                            came_from[other, after] = here
                            pending.append((other, after))
        return came_from


def trail_along(dag: Dag, nodes: Sequence[str], given: Sequence[str]) -> Trail:
    """Each two nodes in a row must have an edge."""
    return _Valves(dag, given).trail(nodes)


def open_path(dag: Dag, statement: Statement) -> Trail | None:
    """A shortest open path from the left side to the right, found in linear time."""
    valves, targets = _Valves(dag, statement.given), set(statement.right)
    came_from = valves.roll(statement.left)
    arrival = next((arrival for arrival in came_from if arrival[0] in targets), None)
    if arrival is None:
        return None
    nodes = [arrival[0]]
    while arrival[1] is not None:
        arrival = came_from[arrival]
        nodes.append(arrival[0])
    return valves.trail(nodes[::-1])


def frontier(dag: Dag, sources: Sequence[str], given: Sequence[str]) -> tuple[Valve, ...]:
    """The closed valves at which the ball stops, one of each kind at a node.

    Every closed path from a source has its first closed valve at one of these nodes.
    """
    valves = _Valves(dag, given)
    came_from = valves.roll(sources)
    found: dict[tuple[str, ValveKind], Valve] = {}
    for (node, before), (previous, _) in came_from.items():
        for after, others in valves.exits(node):
            other = next((other for other in others if other != previous), None)
            if before is not None and other is not None:
                valve = valves.at((previous, node, other), (before, after))
                if not valve.is_open:
                    found.setdefault((node, valve.kind), valve)
    return tuple(found.values())


def simple_paths(
    neighbours: Mapping[str, Sequence[str]], sources: Sequence[str], targets: set[str]
) -> Iterator[tuple[str, ...]]:
    """Johnson's search, in linear time a path: a dead end stays blocked until it is one no more."""
    blocked = set(sources)
    waiting: dict[str, set[str]] = {}
    for source in sources:
        path, choices, fruitful = [source], [iter(neighbours[source])], [False]
        while path:
            node = next(choices[-1], None)
            if node in targets:
                yield (*path, node)
                fruitful[-1] = True
            elif node is None:
                choices.pop()
                last, was_fruitful = path.pop(), fruitful.pop()
                if path and was_fruitful:
                    fruitful[-1], freed = True, [last]
                    for free in freed:
                        blocked.discard(free)
                        freed += blocked & waiting.pop(free, set())
                elif path:
                    for other in neighbours[last]:
                        waiting.setdefault(other, set()).add(last)
            elif node not in blocked:
                blocked.add(node)
                path.append(node)
                choices.append(iter(neighbours[node]))
                fruitful.append(False)


def find_loop(skeleton: UndirectedGraph) -> tuple[str, ...] | None:
    """A cycle of the undirected graph, which ends where it starts. None in a forest."""
    came_from: dict[str, str] = {}

    def way_back(node: str) -> list[str]:
        way = [node]
        while came_from[way[-1]] != way[-1]:
            way.append(came_from[way[-1]])
        return way

    for root in (node for node in skeleton.nodes if node not in came_from):
        came_from[root], reached = root, [root]
        for node in reached:
            for other in skeleton.neighbours[node]:
                if other not in came_from:
                    came_from[other] = node
                    reached.append(other)
                elif other != came_from[node]:
                    down, up = way_back(node), way_back(other)
                    shared = len(set(down) & set(up))
                    return *down[-shared::-1], *up[: len(up) - shared + 1]
    return None


def paths_between(dag: Dag, statement: Statement, most: int = MOST_PATHS) -> Paths:
    neighbours = {node: own + dag.children[node] for node, own in dag.parents.items()}
    found = list(islice(simple_paths(neighbours, statement.left, set(statement.right)), most + 1))
    if len(found) <= most:
        return Paths(tuple(map(_Valves(dag, statement.given).trail, sorted(found, key=len))), True)
    trail = open_path(dag, statement)
    if trail is not None:
        return Paths((trail,), False)
    return Paths((), False, frontier(dag, statement.left, statement.given))
