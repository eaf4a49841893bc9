"""Working on cliques, fill-in and treewidth. Its checks go by other theorems than the search."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise

from symbn.errors import TooLarge, counted
from symbn.model.clique_tree import Clique
from symbn.topics.markov.shapes import braced
from symbn.topics.markov.triangulation import Edge, Removal
from symbn.working import records as rec
from symbn.working.reference import Reference

_MOST_NODES = 1_200
_MOST_SETS = 50_000

Neighbours = dict[str, set[str]]


def neighbours_in(reference: Reference) -> Neighbours:
    """Read off the model's own factors or edges."""
    model = reference.model
    near: Neighbours = {variable.name: set() for variable in model.variables}
    edges = model.undirected.edges if model.undirected else ()
    for scope in (*edges, *(factor.axes for factor in model.potentials.values())):
        for name in scope:
            near[name] |= set(scope) - {name}
    return near


def _reached_through(near: Neighbours, node: str, gone: set[str] | frozenset[str]) -> set[str]:
    """Its neighbours once others are `gone`: those to which a path leads through gone nodes."""
    seen, pending = {node}, [node]
    while pending:
        fresh = near[pending.pop()] - seen
        seen |= fresh
        pending += fresh & gone
    return seen - gone - {node}


def _check_size(count: int, most: int) -> None:
    if count > most:
        raise TooLarge("this is too large to check.")


def edges_text(edges: Iterable[Edge]) -> rec.Text:
    return rec.separated(rec.Path(edge, ("--",)) for edge in edges) or ("none",)


def cycle_path(cycle: Sequence[str]) -> rec.Path:
    return rec.Path((*cycle, cycle[0]), tuple("--" for _ in cycle))


def first_rows(
    header: Iterable[str], rows: Iterable[tuple[rec.Text, ...]], count: int, most: int, noun: str
) -> Iterator[rec.Record]:
    """A table of at most so many of `count` rows, which says how many it leaves out."""
    yield rec.Grid(tuple((title,) for title in header), tuple(islice(rows, most)))
    if count > most:
        yield rec.remark(f"The table leaves out the last {counted(count - most, noun)}.")


@dataclass(frozen=True)
class Eliminations(rec.Fact):
    removals: tuple[Removal, ...]
    most_rows: int

    subject = ("the table of eliminations",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "To eliminate a node, join all its neighbours to each other, and take it out. The "
            "edges that this adds are the fill-in."
        )
        rows = (
            (
                (rec.Names((node,)),),
                (rec.Names(near) if near else "none",),
                edges_text(fill_in),
                (braced((node, *near)),),
            )
            for node, near, fill_in in self.removals
        )
        header = "node", "neighbours", "fill-in", "clique"
        yield from first_rows(header, rows, len(self.removals), self.most_rows, "node")

    def is_true(self, reference: Reference) -> bool:
        near = neighbours_in(reference)
        _check_size(len(near), _MOST_NODES)
        gone: set[str] = set()
        for node, neighbours, fill_in in self.removals:
            if node in gone or set(neighbours) != _reached_through(near, node, gone):
                return False
            joined = {other: _reached_through(near, other, gone) for other in neighbours}
            apart = {frozenset((a, b)) for a, b in combinations(joined, 2) if b not in joined[a]}
            if apart != set(map(frozenset, fill_in)):
                return False
            gone.add(node)
        return True


@dataclass(frozen=True)
class ChordlessCycle(rec.Fact):
    cycle: tuple[str, ...]

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "The cycle ",
            cycle_path(self.cycle),
            f" has {len(self.cycle)} nodes, and no edge joins two of them that are not next to "
            "each other on it. So the graph is not chordal.",
        )

    def is_true(self, reference: Reference) -> bool:
        near, nodes = neighbours_in(reference), set(self.cycle)
        is_cycle = all(b in near[a] for a, b in pairwise((*self.cycle, self.cycle[0])))
        has_chord = any(len(near[node] & nodes) != 2 for node in nodes)
        return len(nodes) == len(self.cycle) >= 4 and is_cycle and not has_chord


@dataclass(frozen=True)
class WholeOrder(rec.Fact):
    """The order of the table above has all the nodes, and needs so many fill-in edges."""

    removals: tuple[Removal, ...]
    added: int

    def shown(self) -> Iterator[rec.Record]:
        if self.added:
            edges = f"these {self.added:,} edges" if self.added > 1 else "this edge"
            yield rec.remark(f"With {edges} the graph is chordal.")
        else:
            yield rec.remark("No edge had to be added, so the graph is chordal as it is.")

    def is_true(self, reference: Reference) -> bool:
        is_whole = {own.node for own in self.removals} == neighbours_in(reference).keys()
        return is_whole and self.added == sum(len(own.fill_in) for own in self.removals)


@dataclass(frozen=True)
class CliqueList(rec.Fact):
    cliques: tuple[Clique, ...]
    most_rows: int

    subject = ("the list of cliques",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "In a clique, every two nodes are joined. It is maximal if no other node is joined to "
            "all of it."
        )
        rows = (((braced(clique),), edges_text(combinations(clique, 2))) for clique in self.cliques)
        header = "maximal clique", "its edges"
        yield from first_rows(header, rows, len(self.cliques), self.most_rows, "clique")

    def is_true(self, reference: Reference) -> bool:
        """Goes through every clique, the small ones too."""
        near, maximal = neighbours_in(reference), set()
        pending: list[tuple[Clique, set[str]]] = [((node,), own) for node, own in near.items()]
        for clique, common in pending:
            _check_size(len(pending), _MOST_SETS)
            pending += (((*clique, n), common & near[n]) for n in common if n > clique[-1])
            maximal |= set() if common else {frozenset(clique)}
        return maximal == set(map(frozenset, self.cliques))


@dataclass(frozen=True)
class LeastWidth(rec.Fact):
    """The order of the table above has this width, and none has less."""

    removals: tuple[Removal, ...]
    width: int
    groups: tuple[Clique, ...]
    """Of a minor in which each has `width` neighbours, if one is known."""

    subject = ("that no order has a smaller width",)

    def shown(self) -> Iterator[rec.Record]:
        few = counted(self.width, "neighbour")
        yield rec.remark(
            f"No node has more than {few} when it goes, so the largest clique has "
            f"{counted(self.width + 1, 'node')}, and the treewidth is at most {self.width}."
        )
        if self.groups:
            merged = [braced(group) for group in self.groups if len(group) > 1]
            contracting = "Merge ", *rec.separated(merged), ", each into one node. "
            is_whole = sum(map(len, self.groups)) == len(self.removals)
            kept = rec.Names(tuple(node for group in self.groups for node in group))
            yield rec.remark(
                *(() if is_whole else ("Keep only ", kept, ". ")),
                *(contracting if merged else ()),
                "" if is_whole and not merged else "That cannot raise the treewidth. ",
                f"Every node has at least {few} here, and so has the first that any order "
                "eliminates. So no order does better.",
            )
        elif self.width:
            yield rec.remark("A search of all orders finds none that does better.")

    def is_true(self, reference: Reference) -> bool:
        near = neighbours_in(reference)
        if {own.node for own in self.removals} != near.keys():
            return False
        if max(len(own.neighbours) for own in self.removals) != self.width:
            return False
        return self._has_minor(near) if self.groups else not self._has_better_order(near)

    def _has_minor(self, near: Neighbours) -> bool:
        owner = {node: group for group in self.groups for node in group}
        for group in self.groups:
            inside = {node: near[node].intersection(group) for node in group}
            joined = (_reached_through(inside, group[0], set(group) - {own}) for own in group[1:])
            touched = {owner[other] for node in group for other in near[node] if other in owner}
            if not all(joined) or len(touched - {group}) < self.width:
                return False
        return len(owner) == sum(map(len, self.groups))

    def _has_better_order(self, near: Neighbours) -> bool:
        reached: set[frozenset[str]] = {frozenset()}
        work = 0
        for _ in near:
            _check_size(work := work + len(reached) * len(near), 4 * _MOST_SETS)
            reached = {
                gone | {node}
                for gone in reached
                for node in near.keys() - gone
                if len(_reached_through(near, node, gone)) < self.width
            }
        return bool(reached)
