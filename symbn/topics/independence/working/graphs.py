"""The working for what is read off a graph: Markov statements, blankets, equivalence."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from symbn.graph.equivalence import v_structures
from symbn.graph.markov import blanket_parts, in_order
from symbn.graph.separation import AnyGraph
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.blocking import Neighbours, line
from symbn.topics.independence.working.judge import Judge, either_graph_of, graph_of
from symbn.topics.independence.working.valves import name
from symbn.working.records import Fact, Grid, Items, Names, Path, Record, Text, remark, separated
from symbn.working.reference import Reference


def arrow(parent: str, child: str) -> Path:
    return Path((parent, child), ("->",))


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


def blanket_steps(
    graph: AnyGraph, nodes: tuple[str, ...], blanket: tuple[str, ...]
) -> Iterator[Record]:
    if isinstance(graph, Dag):
        parts = tuple(in_order(graph, part) for part in blanket_parts(graph, nodes))
        yield BlanketParts(nodes, parts, blanket)
    else:
        yield Neighbours(nodes, blanket)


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
            tuple((line(*pair), ", the parents of ", name(c)) for pair, c in self.marriages)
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


class Pattern(NamedTuple):
    """What decides a graph's separations. An undirected one has no v-structures."""

    skeleton: tuple[tuple[str, ...], ...]
    v_structures: tuple[tuple[str, ...], ...]

    def unordered(self) -> tuple[object, object]:
        return _undirected(self.skeleton), {(frozenset(v[::2]), v[1]) for v in self.v_structures}

    def is_that_of(self, graph: AnyGraph) -> bool:
        edges, families = _undirected(graph.edges), graph.parents if isinstance(graph, Dag) else {}
        valves = ((a, c, b) for c, own in families.items() for a, b in product(own, own) if a < b)
        unjoined = tuple(valve for valve in valves if frozenset(valve[::2]) not in edges)
        return self.unordered() == Pattern(graph.edges, unjoined).unordered()


@dataclass(frozen=True)
class Equivalence(Fact):
    """Of the model's graph and the `other`. In each pair, the model's comes first."""

    other: AnyGraph
    is_equivalent: bool
    patterns: tuple[Pattern, Pattern]
    only_in: tuple[Statement | None, Statement | None] = None, None
    are_dags: bool = True

    @staticmethod
    def of(own: AnyGraph, other: AnyGraph, is_equivalent: bool) -> "Equivalence":
        rank = own.rank.__getitem__

        def pattern(graph: AnyGraph) -> Pattern:
            edges = (tuple(sorted(edge, key=rank)) for edge in graph.edges)
            found = v_structures(graph) if isinstance(graph, Dag) else []
            valves = ((min(a, b, key=rank), c, max(a, b, key=rank)) for a, c, b in found)
            return Pattern(tuple(sorted(edges, key=lambda e: [*map(rank, e)])), tuple(valves))

        are_dags = isinstance(own, Dag) and isinstance(other, Dag)
        return Equivalence(other, is_equivalent, (pattern(own), pattern(other)), are_dags=are_dags)

    def shown(self) -> Iterator[Record]:
        word = "d-separation" if self.are_dags else "separation"
        yield remark(
            f"Two graphs have the same {word}s exactly if they have the same skeleton and "
            "the same v-structures: convergent valves whose two ends no edge joins."
            + ("" if self.are_dags else " An undirected graph has none.")
        )
        items: list[Text] = []
        for owner, pattern in zip(("model's", "other"), self.patterns, strict=True):
            edges = separated(line(*edge) for edge in pattern.skeleton)
            valves = separated(map(v_structure, pattern.v_structures))
            items.append((f"The {owner} graph, skeleton: ", *(edges or ("none",))))
            items.append((f"The {owner} graph, v-structures: ", *(valves or ("none",))))
        yield Items(tuple(items))
        for owner, statement in zip(("model's", "other"), self.only_in, strict=True):
            if statement:
                yield remark(statement, f" is a {word} only in the {owner} graph.")

    def is_true(self, reference: Reference) -> bool:
        graphs, separates = (either_graph_of(reference), self.other), Judge.of(reference).separates
        examples = zip(self.only_in, graphs, graphs[::-1], strict=True)
        return (
            all(map(Pattern.is_that_of, self.patterns, graphs))
            and self.is_equivalent == (self.patterns[0].unordered() == self.patterns[1].unordered())
            and all(separates(s, one) and not separates(s, two) for s, one, two in examples if s)
        )
