"""The Chow–Liu tree: the mutual informations, and the choices of Kruskal's algorithm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import sympy

from symbn.algebra.numbers import Value
from symbn.errors import TooLarge
from symbn.model.variable import Variable
from symbn.topics.learning.structure.search import Constraints, Edge
from symbn.topics.learning.structure.trees import Link, Tree
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.counting import are_counts, count_rows
from symbn.topics.learning.working.definitions import Cases, DataFact, agrees, is_above
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus
from symbn.working.reference import Reference

_FATES = {"tied": "left out, but as good as one taken", "cycle": "would close a cycle"}
_MOST_PAIRS_WORKED = 10
# With larger weights, two mutual informations could differ by less than the check can see.
_MOST_WEIGHT = 2**80


def link_path(link: Link) -> rec.Path:
    return rec.Path(link.names, ("--",))


def informations(tree: Tree, links: Sequence[Link]) -> tuple[tuple[Link, Value], ...]:
    """The links, each with its mutual information as it is shown."""
    return tuple((link, phrases.logarithm(tree.information(link), in_bits=True)) for link in links)


def information_grid(links: Sequence[tuple[Link, Value]]) -> rec.Grid:
    rows: Iterator[list[rec.Text]] = (
        [
            (f"{link.rank} (tie)" if link.is_tie else f"{link.rank}",),
            (link_path(link),),
            phrases.number(information),
            (_FATES.get(link.fate, link.fate),),
        ]
        for link, information in links
    )
    return phrases.grid(["rank", "pair", "mutual information, in bits", "edge"], rows)


@dataclass(frozen=True)
class _Information(DataFact):
    pair: tuple[Variable, Variable]
    counts: phrases.Rows
    value: Value

    subject = ("a mutual information",)

    def _worked(self) -> ex.Expression:
        rows = list(self.counts.values())
        size = sympy.Add(*map(sum, rows))
        columns = list(map(sum, zip(*rows, strict=True)))
        shares = (
            (count / size, count * size / (sum(row) * column))
            for row in rows
            for count, column in zip(row, columns, strict=True)
            if count
        )
        return plus(
            ex.Multiply((ex.Constant(share), ex.Function("log2", ex.Constant(ratio))))
            for share, ratio in shares
        )

    def shown(self) -> Iterator[rec.Record]:
        first, second = self.pair
        yield rec.remark("Counts of ", first, " and ", second, ":")
        yield phrases.count_grid(self.pair, self.counts)
        value = phrases.equals(phrases.number(self.value))
        yield rec.remark("MI(", first, "; ", second, ") = ", self._worked(), *value)

    def holds(self, reference: Reference) -> bool:
        truth = self.cases.information(*self.pair)
        return (
            are_counts(self.cases, self.pair, self.counts)
            and agrees(self.value, truth)
            and agrees(reference.value(self._worked(), {}), truth)
        )


def _are_joined(pair: Edge, edges: Sequence[set[str]]) -> bool:
    reached = {pair[0]}
    while new := set().union(*(edge for edge in edges if edge & reached)) - reached:
        reached |= new
    return pair[1] in reached


@dataclass(frozen=True)
class _Kruskal(DataFact):
    """The first of all pairs, from the most dependent down."""

    links: tuple[tuple[Link, Value], ...]
    constraints: Constraints = field(compare=False)

    subject = ("the ranking of the pairs",)

    def shown(self) -> Iterator[rec.Record]:
        yield information_grid(self.links)

    def _fate(self, link: Link, place: int) -> str:
        required = list(map(set, self.constraints.required))
        if set(link.names) in [*required, *map(set, self.constraints.forbidden)]:
            return "required" if set(link.names) in required else "forbidden"
        taken = [own for own, _ in self.links[:place] if own.fate == "taken"]
        if not _are_joined(link.names, required + [set(own.names) for own in taken]):
            return "taken"
        better = [set(own.names) for own in taken if own.rank < link.rank]
        return "cycle" if _are_joined(link.names, required + better) else "tied"

    def holds(self, reference: Reference) -> bool:
        if self.cases.data.weights.sum() > _MOST_WEIGHT:
            raise TooLarge("these counts are too fine to check.")
        every = list(combinations(self.cases.data.variables, 2))
        self.cases.spend(len(every) * len(self.links) // 10)
        truths = {pair: self.cases.information(*pair) for pair in every}
        for place, (link, information) in enumerate(self.links):
            truth = truths[link.pair]
            higher = sum(is_above(other, truth) for other in truths.values())
            as_high = sum(not is_above(truth, other) for other in truths.values())
            if not (
                agrees(information, truth)
                and higher <= place < as_high
                and (link.rank, link.is_tie) == (higher + 1, as_high > higher + 1)
                and link.fate == self._fate(link, place)
            ):
                return False
        return len({link.pair for link, _ in self.links}) == min(len(every), phrases.MOST_ENTRIES)


def tree_working(cases: Cases, tree: Tree) -> Iterator[rec.Record]:
    yield rec.Heading(("The tree",))
    yield rec.remark(
        "The log-likelihood of a tree is N times the sum of the mutual informations along its "
        "edges, less a part that is the same for all trees. From the frequencies P in the data, "
        "MI(X; Y) = Σ P(x, y) log2(P(x, y) / (P(x) P(y)))."
    )
    worked = sorted(tree.links, key=tree.columns) if len(tree.links) <= _MOST_PAIRS_WORKED else []
    for link, information in informations(tree, worked):
        counts = cases.data.counts({"": link.pair})[""]
        if counts.size <= phrases.MOST_ENTRIES // _MOST_PAIRS_WORKED:
            yield _Information(cases, link.pair, count_rows(link.pair, counts), information)
    yield rec.remark(
        "Take the pairs from the highest down, and skip any that would close a cycle (Kruskal's "
        "algorithm). The values are compared exactly. Then point all edges away from a root; "
        "every root gives the same distribution."
    )
    if tree.links:
        links = informations(tree, tree.links[: phrases.MOST_ENTRIES])
        yield _Kruskal(cases, links, tree.constraints)
        yield from phrases.cut_short(tree.links, "pairs")
