"""Working on junction trees: how one is laid out, and whether a tree of cliques is one."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbn.model.clique_tree import Clique, CliqueTree
from symbn.model.names import variable_text
from symbn.topics.markov.shapes import braced
from symbn.topics.markov.triangulation import Removal
from symbn.topics.markov.working.triangulation import first_rows, neighbours_in
from symbn.working import records as rec
from symbn.working.reference import Reference


def _has_cycle(tree: CliqueTree) -> bool:
    import networkx as nx

    return bool(tree.edges) and not nx.is_forest(nx.MultiGraph(tree.edges))


def _is_connected(tree: CliqueTree, name: str) -> bool:
    """Without a cycle, some cliques are joined among themselves if one edge fewer joins them."""
    holders = set(tree.holders(name))
    ends = sum(len(holders.intersection(tree.neighbours[place])) for place in holders)
    return ends == 2 * (len(holders) - 1)


def _covers(tree: CliqueTree, reference: Reference) -> bool:
    """In a chordal graph, a clique holds all of a factor if some clique holds each pair of it."""
    pairs = ((a, b) for a, near in neighbours_in(reference).items() for b in (a, *near))
    return all(set(tree.holders(a)).intersection(tree.holders(b)) for a, b in pairs)


def is_junction_tree(tree: CliqueTree, reference: Reference) -> bool:
    names = (variable.name for variable in reference.model.variables)
    if _has_cycle(tree) or not all(_is_connected(tree, name) for name in names):
        return False
    return _covers(tree, reference)


@dataclass(frozen=True)
class KeptCliques(rec.Fact):
    """Of the cliques that the eliminations above have made, those that lie in no other."""

    removals: tuple[Removal, ...]
    cliques: tuple[Clique, ...]

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "A clique that lies inside another is dropped. The others are joined to a tree, so "
            "that those that hold a variable are joined among themselves."
        )

    def is_true(self, reference: Reference) -> bool:
        made = {node: frozenset((node, *near)) for node, near, _ in self.removals}
        inside = {n for node, near, _ in self.removals for n in near if made[n] < made[node]}
        return {made[node] for node in made.keys() - inside} == set(map(frozenset, self.cliques))


@dataclass(frozen=True)
class TreeLayout(rec.Fact):
    """A junction tree whose `homes` has every factor. Its cliques are numbered from 1."""

    tree: CliqueTree
    most_rows: int

    def shown(self) -> Iterator[rec.Record]:
        tree = self.tree
        held: list[list[str]] = [[] for _ in tree.cliques]
        for name, place in tree.homes:
            held[place].append(variable_text(name))
        rows: list[tuple[rec.Text, ...]] = [
            ((str(place + 1),), (braced(clique),), (", ".join(held[place]) or "none",))
            for place, clique in enumerate(tree.cliques)
        ]
        columns = ("clique", "variables", "factors")[: 3 if tree.homes else 2]
        yield from first_rows(
            columns, [row[: len(columns)] for row in rows], len(rows), self.most_rows, "row"
        )
        if tree.edges:
            rows = [
                ((f"{a + 1} -- {b + 1}",), (braced(tree.separator(a, b)),)) for a, b in tree.edges
            ]
            yield from first_rows(("edge", "separator"), rows, len(rows), self.most_rows, "row")

    def is_true(self, reference: Reference) -> bool:
        factors, homes = reference.model.potentials, self.tree.homes
        if sorted(name for name, _ in homes) != sorted(factors):
            return False
        fit = (set(factors[name].axes) <= set(self.tree.cliques[place]) for name, place in homes)
        return all(fit) and is_junction_tree(self.tree, reference)


@dataclass(frozen=True)
class RunningIntersection(rec.Fact):
    """For each variable, whether the cliques that hold it are joined among themselves."""

    tree: CliqueTree
    joined: tuple[tuple[str, bool], ...]
    most_rows: int

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "There is no cycle. The running intersection property asks that the cliques which "
            "hold a variable are joined among themselves."
        )
        rows: list[tuple[rec.Text, ...]] = [
            (
                (rec.Names((name,)),),
                rec.separated(braced(self.tree.cliques[i]) for i in self.tree.holders(name)),
                ("yes" if is_joined else "no",),
            )
            for name, is_joined in sorted(self.joined, key=lambda row: row[1])
        ]
        yield from first_rows(
            ("variable", "cliques", "joined"), rows, len(rows), self.most_rows, "row"
        )

    def is_true(self, reference: Reference) -> bool:
        agree = (_is_connected(self.tree, name) == is_joined for name, is_joined in self.joined)
        return not _has_cycle(self.tree) and all(agree)


@dataclass(frozen=True)
class IsJunctionTree(rec.Fact):
    tree: CliqueTree
    holds: bool

    def shown(self) -> Iterator[rec.Record]:
        if self.holds:
            yield rec.remark("The variables of each factor, or edge, stand together in a clique.")

    def is_true(self, reference: Reference) -> bool:
        return is_junction_tree(self.tree, reference) == self.holds
