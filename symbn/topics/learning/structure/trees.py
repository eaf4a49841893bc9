"""Chow–Liu: the tree of highest likelihood is a maximum spanning tree of mutual informations."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from flint import fmpq_mat

from symbn.errors import Message, Option, QuestionError
from symbn.model.variable import Variable
from symbn.progress import SILENT, Progress
from symbn.topics.learning.data import Data, Families
from symbn.topics.learning.products import Product
from symbn.topics.learning.structure.scores import Criterion, Scorer
from symbn.topics.learning.structure.search import Constraints, Edge, ParentMasks

Fate: TypeAlias = Literal["required", "taken", "tied", "cycle", "forbidden"]


class Link(NamedTuple):
    pair: tuple[Variable, Variable]
    rank: int
    """From 1 for the highest mutual information. Links that tie exactly share a rank."""
    is_tie: bool
    fate: Fate
    """A link that is `tied` is left out, but is in another tree that is just as good."""

    @property
    def names(self) -> Edge:
        return self.pair[0].name, self.pair[1].name


@dataclass(frozen=True)
class Tree:
    scorer: Scorer
    constraints: Constraints
    links: tuple[Link, ...]
    """In the order in which Kruskal's algorithm looks at them."""
    families: Families
    ties: int
    """How many trees are best, leaving the direction of their edges aside."""

    def columns(self, link: Link) -> list[int]:
        return [self.scorer.data.places[name] for name in link.names]

    def information(self, link: Link) -> Product:
        """Its logarithm is the mutual information."""
        return self.scorer.dependence(*self.columns(link)) ** (1 / self.scorer.data.total)

    def ties_with(self, edges: Collection[frozenset[str]]) -> bool:
        """Whether these edges are a best tree too. All best trees have edges of the same ranks."""
        links = [link for link in self.links if frozenset(link.names) in edges]
        ranks = [link.rank for link in self.links if link.fate == "taken"]
        components = _Components(len(self.families))
        return (
            len(links) == len(edges)
            and all(components.join(*self.columns(link)) for link in links)
            and [link.rank for link in links] == ranks
        )


class _Components:
    def __init__(self, size: int) -> None:
        self.of = list(range(size))

    def join(self, first: int, second: int) -> bool:
        kept, gone = self.of[first], self.of[second]
        if kept != gone:
            self.of = [kept if own == gone else own for own in self.of]
        return kept != gone


def _spanning_forests(links: Iterable[tuple[int, int]], leaders: list[int]) -> int:
    """Kirchhoff's theorem, with one node of each component, its leader, struck out."""
    links = list(links)
    nodes = {node for link in links for node in link if leaders[node] != node}
    places = {node: place for place, node in enumerate(nodes)}
    laplacian = fmpq_mat(len(nodes), len(nodes))
    for link in links:
        ends = [places[node] for node in link if node in places]
        for row in ends:
            for column in ends:
                laplacian[row, column] += 1 if row == column else -1
    return int(laplacian.det().p)


def _ranked(scorer: Scorer, progress: Progress) -> list[list[tuple[int, int]]]:
    """All pairs of columns, from the most dependent down, in groups that tie exactly."""
    pairs = list(combinations(range(len(scorer.data.variables)), 2))
    rough = {pair: scorer.rough_dependence(*pair) for pair in progress.over(pairs, "counting")}

    def lower(a: tuple[int, int], b: tuple[int, int]) -> int:
        if abs(rough[a] - rough[b]) > scorer.margin:
            return 1 if rough[a] < rough[b] else -1
        return (scorer.dependence(*b) / scorer.dependence(*a)).sign()

    groups: list[list[tuple[int, int]]] = []
    # Sorted roughly first, so that the exact sort has little left to compare.
    for pair in sorted(sorted(pairs, key=lambda pair: -rough[pair]), key=cmp_to_key(lower)):
        if groups and lower(groups[-1][0], pair) == 0:
            groups[-1].append(pair)
        else:
            groups.append([pair])
    return [sorted(group) for group in groups]


def _directed(
    size: int, links: Iterable[tuple[int, int]], required: set[tuple[int, int]], root: int | None
) -> ParentMasks:
    """Away from `root`, or else from the first column that suits the required edges."""
    near: list[list[int]] = [[] for _ in range(size)]
    for first, second in links:
        near[first].append(second)
        near[second].append(first)
    parents: dict[int, int] = {}
    for start in range(size) if root is None else (root, *range(size)):
        if start in parents:
            continue
        reached, pending = {start: 0}, [start]
        for node in pending:
            fresh = [other for other in near[node] if other not in reached]
            reached |= dict.fromkeys(fresh, 1 << node)
            pending += fresh
        if all(reached[child] == 1 << parent for parent, child in required if child in reached):
            parents |= reached
        elif start == root:
            raise QuestionError(
                Message("a required edge points towards the root. Leave out ", Option("root"), ".")
            )
    if len(parents) < size:
        search = Message(Option("structure", "best"), " with ", Option("max_parents", 1))
        raise QuestionError(
            "the required edges point at each other in the best tree, so no root suits them all. "
            "Turn one round, or use " + search + "."
        )
    return tuple(parents[node] for node in range(size))


def chow_liu(
    data: Data, constraints: Constraints, root: str | None = None, progress: Progress = SILENT
) -> Tree:
    """A forbidden edge is left out in both directions, since direction does not count here."""
    scorer, size = Scorer(data, Criterion("bic")), len(data.variables)
    required, forbidden = (
        {(data.places[parent], data.places[child]) for parent, child in edges}
        for edges in (constraints.required, constraints.forbidden)
    )
    components = _Components(size)
    for edge in required:
        if not components.join(*edge):
            raise QuestionError("the required edges make a loop, and a tree has none.")
    links: list[Link] = []
    chosen, ties = [], 1
    for group in _ranked(scorer, progress):
        before, joining, rank = components.of, [], len(links) + 1
        for a, b in group:
            if (a, b) in required or (b, a) in required:
                fate: Fate = "required"
            elif (a, b) in forbidden or (b, a) in forbidden:
                fate = "forbidden"
            elif before[a] == before[b]:
                fate = "cycle"
            else:
                joining.append((before[a], before[b]))
                fate = "taken" if components.join(a, b) else "tied"
            links.append(Link((data.variables[a], data.variables[b]), rank, len(group) > 1, fate))
            if fate in ("required", "taken"):
                chosen.append((a, b))
        ties *= _spanning_forests(joining, components.of) if len(joining) > 1 else 1
    graph = _directed(size, chosen, required, None if root is None else data.places[root])
    return Tree(scorer, constraints, tuple(links), scorer.named(graph), ties)
