"""Chow–Liu: the tree of highest likelihood is a maximum spanning tree of mutual informations."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import combinations
from typing import Literal, NamedTuple

from flint import fmpq_mat

from symbn.errors import Message, Option, QuestionError
from symbn.progress import SILENT, Progress
from symbn.topics.learning.data import Data
from symbn.topics.learning.products import Product
from symbn.topics.learning.structure.scores import Criterion, Scorer
from symbn.topics.learning.structure.search import Constraints, ParentMasks


class Link(NamedTuple):
    first: int
    second: int
    rank: int
    """From 1 for the highest mutual information. Links that tie exactly share a rank."""
    fate: Literal["required", "taken", "tied", "cycle", "forbidden"]
    """A link that is `tied` is left out, but is in another tree that is just as good."""


@dataclass(frozen=True)
class Tree:
    scorer: Scorer
    constraints: Constraints
    links: tuple[Link, ...]
    """In the order in which Kruskal's algorithm looks at them."""
    graph: ParentMasks
    ties: int
    """How many trees are best, leaving the direction of their edges aside."""

    def information(self, link: Link) -> Product:
        """Its logarithm is the mutual information."""
        return self.scorer.dependence(link.first, link.second) ** (1 / self.scorer.data.total)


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
    size: int, links: Iterable[Link], required: set[tuple[int, int]], root: int | None
) -> ParentMasks:
    """Away from `root`, or else from the first column that suits the required edges."""
    near: list[list[int]] = [[] for _ in range(size)]
    for first, second, *_ in links:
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
    links, ties, rank = [], 1, 1
    for group in _ranked(scorer, progress):
        before, joining = components.of, []
        for a, b in group:
            if (a, b) in required or (b, a) in required:
                links.append(Link(a, b, rank, "required"))
            elif (a, b) in forbidden or (b, a) in forbidden:
                links.append(Link(a, b, rank, "forbidden"))
            elif before[a] == before[b]:
                links.append(Link(a, b, rank, "cycle"))
            else:
                joining.append((before[a], before[b]))
                links.append(Link(a, b, rank, "taken" if components.join(a, b) else "tied"))
        ties *= _spanning_forests(joining, components.of) if len(joining) > 1 else 1
        rank += len(group)
    chosen = (link for link in links if link.fate in ("required", "taken"))
    graph = _directed(size, chosen, required, None if root is None else data.places[root])
    return Tree(scorer, constraints, tuple(links), graph, ties)


def is_best(tree: Tree, edges: Collection[frozenset[str]]) -> bool:
    """Whether these edges are a best tree too. All best trees have edges of the same ranks."""
    names = [variable.name for variable in tree.scorer.data.variables]
    links = [link for link in tree.links if frozenset((names[link[0]], names[link[1]])) in edges]
    components = _Components(len(names))
    return (
        len(links) == len(edges)
        and all(components.join(link.first, link.second) for link in links)
        and [link.rank for link in links] == [own.rank for own in tree.links if own.fate == "taken"]
    )
