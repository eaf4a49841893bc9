"""The working for what is read off a graph: Markov statements, blankets, separators."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

from symbn.graph.equivalence import v_structures
from symbn.graph.markov import blanket_parts, in_order
from symbn.graph.paths import Trail, open_path
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.judge import Judge, graph_of
from symbn.topics.independence.working.valves import PathChecker, Separation, name, open_path_note
from symbn.working.options import DerivationOptions
from symbn.working.records import Fact, Grid, Items, Names, Path, Record, Text, remark, separated
from symbn.working.reference import Reference

_MOST_SEPARATORS = {"brief": 1, "normal": 4, "full": 50}


def arrow(parent: str, child: str) -> Path:
    return Path((parent, child), ("->",))


def _line(one: str, other: str) -> Path:
    return Path((one, other), ("--",))


def v_structure(nodes: tuple[str, ...]) -> Path:
    return Path(nodes, ("->", "<-"))


def _undirected(edges: Iterable[Collection[str]]) -> set[frozenset[str]]:
    return set(map(frozenset, edges))


def is_markov_statement(dag: Dag, statement: Statement) -> bool:
    """Whether it sets one node against all its other non-descendants, given its parents."""
    node, *more = statement.left
    rest = set(dag.parents) - dag.with_descendants([node]) - set(dag.parents[node])
    is_given_parents = set(statement.given) == set(dag.parents[node])
    return not more and is_given_parents and set(statement.right) == rest


class MarkovRow(NamedTuple):
    node: str
    parents: tuple[str, ...]
    descendants: tuple[str, ...]
    others: tuple[str, ...]


@dataclass(frozen=True)
class MarkovTable(Fact):
    rows: tuple[MarkovRow, ...]
    statements: tuple[Statement, ...]
    """The answer, which has one for each row with any others."""

    @staticmethod
    def of(dag: Dag, nodes: Iterable[str], statements: Sequence[Statement]) -> "MarkovTable":
        others = {statement.left[0]: statement.right for statement in statements}

        def row(node: str) -> MarkovRow:
            below = in_order(dag, dag.with_descendants([node]) - {node})
            return MarkovRow(node, in_order(dag, dag.parents[node]), below, others.get(node, ()))

        return MarkovTable(tuple(map(row, nodes)), tuple(statements))

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Given its parents, each variable is independent of its other non-descendants."
        )
        yield Grid(
            (("Variable",), ("Parents",), ("Descendants",), ("Other non-descendants",)),
            tuple(((name(r.node),), *((Names(s, is_set=True),) for s in r[1:])) for r in self.rows),
        )

    def is_true(self, reference: Reference) -> bool:
        dag = graph_of(reference)

        def is_right(row: MarkovRow) -> bool:
            # Where there is no cycle, only the descendants are just the children of their line.
            children = {c for node in (row.node, *row.descendants) for c in dag.children[node]}
            listed = row.node, *row.parents, *row.descendants, *row.others
            return (
                set(row.parents) == set(dag.parents[row.node])
                and set(row.descendants) == children
                and sorted(listed) == sorted(dag.parents)
            )

        stated = [(s.left, s.right, set(s.given)) for s in self.statements]
        tabled = [((row.node,), row.others, set(row.parents)) for row in self.rows if row.others]
        return stated == tabled and all(map(is_right, self.rows))


@dataclass(frozen=True)
class BlanketParts(Fact):
    nodes: tuple[str, ...]
    parts: tuple[tuple[str, ...], ...]
    blanket: tuple[str, ...]

    def shown(self) -> Iterator[Record]:
        labels = "parents: ", "children: ", "the children's other parents: "
        parts = zip(labels, self.parts, strict=True)
        yield remark("The blanket of ", Names(self.nodes), " has three parts.")
        yield Items(tuple((label, Names(part, is_set=True)) for label, part in parts))
        yield remark("Once they are given, every path to any other variable is blocked.")

    def is_true(self, reference: Reference) -> bool:
        dag, own = graph_of(reference), set(self.nodes)
        parents = {a for a, b in dag.edges if b in own} - own
        children = {b for a, b in dag.edges if a in own} - own
        partners = {a for a, b in dag.edges if b in children} - own
        rest = tuple(set(dag.parents).difference(own, self.blanket))
        return (
            list(map(set, self.parts)) == [parents, children, partners]
            and set(self.blanket) == parents | children | partners
            and (not rest or reference.separates(Statement(self.nodes, rest, self.blanket)))
        )


def blanket_steps(dag: Dag, nodes: tuple[str, ...], blanket: tuple[str, ...]) -> Iterator[Record]:
    yield BlanketParts(nodes, tuple(in_order(dag, p) for p in blanket_parts(dag, nodes)), blanket)


@dataclass(frozen=True)
class MoralGraph(Fact):
    """Of the nodes `kept`: those `asked` for and their ancestors, or else all."""

    asked: tuple[str, ...]
    kept: tuple[str, ...]
    marriages: tuple[tuple[tuple[str, str], str], ...]
    edges: tuple[tuple[str, str], ...]

    def shown(self) -> Iterator[Record]:
        if self.asked:
            yield remark("Keep these variables and their ancestors: ", Names(self.kept), ".")
        if not self.marriages:
            yield remark("Any two parents of a child are joined already. Drop the directions.")
            return
        yield remark("Join any two parents of a child that are not joined yet:")
        yield Items(
            tuple((_line(*pair), ", the parents of ", name(c)) for pair, c in self.marriages)
        )
        yield remark("Then drop the directions of the arrows.")

    def is_true(self, reference: Reference) -> bool:
        dag, kept = graph_of(reference), set(self.kept)
        families = ((node, *dag.parents[node]) for node in kept)
        edges = _undirected(pair for family in families for pair in combinations(family, 2))
        return (
            kept == dag.with_ancestors(self.asked or dag.parents)
            and _undirected(self.edges) == edges
            and _undirected(pair for pair, _ in self.marriages) == edges - _undirected(dag.edges)
            and all(c in kept and set(pair) <= set(dag.parents[c]) for pair, c in self.marriages)
        )


def _without(statement: Statement, node: str) -> Statement:
    return replace(statement, given=tuple(other for other in statement.given if other != node))


def _ancestors(dag: Dag, sides: Statement) -> set[str]:
    return dag.with_ancestors(sides.left + sides.right).difference(sides.left, sides.right)


@dataclass(frozen=True)
class NoneToSpare(Fact):
    """For each given node, a path that is open without it."""

    statement: Statement
    trails: tuple[Trail | None, ...]

    def shown(self) -> Iterator[Record]:
        pairs = zip(self.statement.given, self.trails, strict=False)
        yield remark("No node can be spared:")
        yield Items(tuple(("without ", name(n), ", ", *open_path_note(way)) for n, way in pairs))

    def is_true(self, reference: Reference) -> bool:
        def is_open(node: str, trail: Trail | None) -> bool:
            fewer = _without(self.statement, node)
            checker = PathChecker(reference, fewer.given)
            return bool(trail and trail.is_open and checker.joins(trail, fewer.left, fewer.right))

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
class AncestorsGiven(Fact):
    statement: Statement

    def shown(self) -> Iterator[Record]:
        opening = "If any set separates the two sides, then that of their ancestors does: "
        yield remark(opening, Names(self.statement.given, is_set=True), ".")

    def is_true(self, reference: Reference) -> bool:
        return set(self.statement.given) == _ancestors(graph_of(reference), self.statement)


def separator_steps(
    dag: Dag, sides: Statement, separators: Sequence[tuple[str, ...]], derivation: DerivationOptions
) -> Iterator[Record]:
    """That each separates, and that it has no node to spare."""
    if not separators:
        statement = replace(sides, given=in_order(dag, _ancestors(dag, sides)))
        yield AncestorsGiven(statement)
        yield Separation.of(dag, statement, False, derivation)
    statements = tuple(replace(sides, given=nodes) for nodes in separators)
    most = _MOST_SEPARATORS[derivation.detail]
    for statement in statements[:most]:
        yield remark("Take ", Names(statement.given, is_set=True), " as given.")
        yield Separation.of(dag, statement, True, derivation)
        if statement.given:
            trails = (open_path(dag, _without(statement, node)) for node in statement.given)
            yield NoneToSpare(statement, tuple(trails))
    if statements[most:]:
        yield OtherSeparators(statements[most:])


class Pattern(NamedTuple):
    """What decides a graph's d-separations."""

    skeleton: tuple[tuple[str, ...], ...]
    v_structures: tuple[tuple[str, ...], ...]

    def unordered(self) -> tuple[object, object]:
        return _undirected(self.skeleton), {(frozenset(v[::2]), v[1]) for v in self.v_structures}

    def is_that_of(self, dag: Dag) -> bool:
        edges = _undirected(dag.edges)
        valves = (
            (a, c, b) for c, own in dag.parents.items() for a, b in product(own, own) if a < b
        )
        unjoined = tuple(valve for valve in valves if frozenset(valve[::2]) not in edges)
        return self.unordered() == Pattern(dag.edges, unjoined).unordered()


@dataclass(frozen=True)
class Equivalence(Fact):
    """Of the model's graph and the `other`. In each pair, the model's comes first."""

    other: Dag
    is_equivalent: bool
    patterns: tuple[Pattern, Pattern]
    only_in: tuple[Statement | None, Statement | None] = None, None

    @staticmethod
    def of(own: Dag, other: Dag, is_equivalent: bool) -> "Equivalence":
        rank = own.rank.__getitem__

        def pattern(dag: Dag) -> Pattern:
            edges = (tuple(sorted(edge, key=rank)) for edge in dag.edges)
            valves = (
                (min(a, b, key=rank), c, max(a, b, key=rank)) for a, c, b in v_structures(dag)
            )
            return Pattern(tuple(sorted(edges, key=lambda e: [*map(rank, e)])), tuple(valves))

        return Equivalence(other, is_equivalent, (pattern(own), pattern(other)))

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Two graphs have the same d-separations exactly if they have the same skeleton and "
            "the same v-structures: convergent valves whose two ends no edge joins."
        )
        items: list[Text] = []
        for owner, pattern in zip(("model's", "other"), self.patterns, strict=True):
            edges = separated(_line(*edge) for edge in pattern.skeleton)
            valves = separated(map(v_structure, pattern.v_structures))
            items.append((f"The {owner} graph, skeleton: ", *(edges or ("none",))))
            items.append((f"The {owner} graph, v-structures: ", *(valves or ("none",))))
        yield Items(tuple(items))
        for owner, statement in zip(("model's", "other"), self.only_in, strict=True):
            if statement:
                yield remark(statement, f" is a d-separation only in the {owner} graph.")

    def is_true(self, reference: Reference) -> bool:
        graphs, separates = (graph_of(reference), self.other), Judge.of(reference).separates
        examples = zip(self.only_in, graphs, graphs[::-1], strict=True)
        return (
            all(map(Pattern.is_that_of, self.patterns, graphs))
            and self.is_equivalent == (self.patterns[0].unordered() == self.patterns[1].unordered())
            and all(separates(s, one) and not separates(s, two) for s, one, two in examples if s)
        )
