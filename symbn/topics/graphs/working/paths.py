"""The working for lists of paths, and for polytrees."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from symbn.asking.shapes.paths import arrows_of
from symbn.topics.graphs.working.edges import arrows_in, joined_in, linked, nodes_in
from symbn.topics.independence.working.judge import Judge
from symbn.working.records import Fact, Items, Names, Path, Record, Text, remark
from symbn.working.reference import Reference


def _is_drawn_right(path: Path, arrows: set[tuple[str, str]]) -> bool:
    own = arrows_of(path)
    return arrows.issuperset(own) and len(own) == (len(path.links) if arrows else 0)


@dataclass(frozen=True)
class EveryPath(Fact):
    subject = ("that no path is missing",)

    left: tuple[str, ...]
    right: tuple[str, ...]
    is_directed: bool
    paths: tuple[Path, ...]

    def shown(self) -> Iterator[Record]:
        if self.is_directed:
            rule = "A directed path follows the arrows."
        elif any(map(arrows_of, self.paths)):
            rule = "A path may run with the arrows or against them, and repeats no variable."
        else:
            rule = "A path goes from neighbour to neighbour, and repeats no variable."
        if self.left[1:] or self.right[1:]:
            rule += " It meets the two sets only at its ends."
        ends = " from ", Names(self.left), " to ", Names(self.right)
        if not self.paths:
            yield remark(rule, " None leads", *ends, ".")
            return
        starts = Counter(Path(path.nodes[:2], path.links[:1]) for path in self.paths)
        count = f"{len(self.paths):,} lead" if self.paths[1:] else "One leads"
        yield remark(rule, f" {count}", *ends, ". By the first step:")
        yield Items(tuple(self._item(start, count) for start, count in starts.items()))

    @staticmethod
    def _item(start: Path, count: int) -> Text:
        return start, f" starts {count:,} {'path' if count == 1 else 'paths'}"

    def is_true(self, reference: Reference) -> bool:
        judge, arrows = Judge.of(reference), arrows_in(reference)
        pairs = arrows if self.is_directed else joined_in(reference)
        onward, back = (linked(p, nodes_in(reference)) for p in (pairs, (e[::-1] for e in pairs)))
        found = []
        pending: list[tuple[str, ...]] = [(start,) for start in self.left]
        while pending:
            path = pending.pop()
            if path[-1] in self.right:
                found.append(path)
                continue
            # Only those from which an end can still be reached, so that no branch is in vain.
            closed, hopeful = {*path, *self.left, *self.right}, list(self.right)
            for node in hopeful:
                hopeful += back[node] - closed
                closed |= back[node]
            judge.spend(len(hopeful) // 8 + 1)
            pending += ((*path, node) for node in onward[path[-1]].intersection(hopeful))
        is_drawn = all(_is_drawn_right(own, arrows) for own in self.paths)
        return is_drawn and sorted(found) == sorted(own.nodes for own in self.paths)


_POLYTREE = "In a polytree, at most one path joins any two variables, whichever way arrows point."


@dataclass(frozen=True)
class Loop(Fact):
    """A path that ends where it starts."""

    loop: Path

    def shown(self) -> Iterator[Record]:
        yield remark(_POLYTREE, " Two paths join any two variables of ", self.loop, ".")

    def is_true(self, reference: Reference) -> bool:
        nodes = self.loop.nodes
        return (
            nodes[0] == nodes[-1]
            and len(set(nodes)) == len(nodes) - 1 >= 3
            and joined_in(reference).issuperset(pairwise(nodes))
            and _is_drawn_right(self.loop, arrows_in(reference))
        )


@dataclass(frozen=True)
class Forest(Fact):
    """A graph with no more edges than it takes to hold its pieces together."""

    nodes: int
    edges: int

    @property
    def pieces(self) -> int:
        return self.nodes - self.edges

    def shown(self) -> Iterator[Record]:
        pieces = "one piece" if self.pieces == 1 else f"{self.pieces:,} pieces"
        yield remark(
            _POLYTREE,
            f" This graph is in {pieces}. To hold that together takes {self.nodes:,} - "
            f"{self.pieces:,} = {self.edges:,} of its edges, one fewer than a piece has variables. "
            "It has no more, so none closes a loop.",
        )

    def is_true(self, reference: Reference) -> bool:
        near = linked(joined_in(reference), nodes_in(reference))
        size, pieces = len(near), 0
        while near:
            pieces += 1
            pending = list(near.popitem()[1])
            while pending:
                pending += near.pop(pending.pop(), ())
        return (size, len(arrows_in(reference)), pieces) == (self.nodes, self.edges, self.pieces)
