"""The working for `graphs(…)`: how many DAGs each statement leaves, and their classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, compress, permutations, product

from symbn.asking.shapes.graphs import Graph
from symbn.graph.markov import dag_with
from symbn.graph.orientation import Pdag
from symbn.language.structure import Demand
from symbn.model.dag import Dag
from symbn.topics.graphs.working.edges import both_ways, lines_text
from symbn.working.records import Fact, Items, Names, Record, Text, remark
from symbn.working.reference import Reference, separates_in_moral_graph


def demand_text(demand: Demand) -> Text:
    return (demand.statement,) if demand.holds else ("not ", demand.statement)


def _every_dag(nodes: tuple[str, ...]) -> list[Dag]:
    """Each is some of the arrows that point forwards in some order."""
    found = set()
    for order in permutations(nodes):
        forwards = list(combinations(order, 2))
        choices = product((False, True), repeat=len(forwards))
        found |= {frozenset(compress(forwards, chosen)) for chosen in choices}
    return [dag_with(nodes, arrows) for arrows in found]


@dataclass(frozen=True)
class Sieve(Fact):
    nodes: tuple[str, ...]
    demands: tuple[Demand, ...]
    counts: tuple[int, ...]
    """Of all the DAGs, and then of those that are left after each demand."""
    found: tuple[Dag, ...]

    def shown(self) -> Iterator[Record]:
        count = "is one DAG" if self.counts[0] == 1 else f"are {self.counts[0]:,} DAGs"
        yield remark(f"There {count} on ", Names(self.nodes), ".")
        if self.demands:
            yield Items(tuple(map(self._item, self.demands, self.counts[1:])))

    @staticmethod
    def _item(demand: Demand, count: int) -> Text:
        statement, left = (
            demand.statement,
            f" That leaves {count:,}." if count else " None is left.",
        )
        given: Text = (" given ", Names(statement.given)) if statement.given else ()
        ends = " between ", Names(statement.left), " and ", Names(statement.right)
        if not demand.holds:
            return *demand_text(demand), ": some path", *ends, " is open", *given, ".", left
        edges = lines_text(product(statement.left, statement.right))
        blocked = ", and every path", *ends, " is blocked", *given
        return statement, ": there is no edge ", *edges, *blocked, ".", left

    def is_true(self, reference: Reference) -> bool:
        left = _every_dag(self.nodes)
        counts = [len(left)]
        for own in self.demands:
            left = [
                dag for dag in left if separates_in_moral_graph(dag, own.statement) == own.holds
            ]
            counts.append(len(left))
        is_listed = len(left) == len(self.found) and set(left) == set(self.found)
        return tuple(counts) == self.counts and is_listed


@dataclass(frozen=True)
class Classes(Fact):
    """CPDAGs, each with the members of its class."""

    classes: tuple[tuple[Pdag, tuple[Dag, ...]], ...]

    def shown(self) -> Iterator[Record]:
        def item(graph: Pdag, members: tuple[Dag, ...]) -> Text:
            edges = Graph.partly_directed(graph.arrows, graph.lines).text() or ("no edges",)
            return *edges, f": {len(members):,} {'DAGs' if members[1:] else 'DAG'}"

        if self.classes:
            yield remark(
                "Markov equivalent graphs fit or fail together. By their CPDAGs, these fit:"
            )
            yield Items(tuple(item(*own) for own in self.classes))

    def is_true(self, reference: Reference) -> bool:
        """A CPDAG has the edges of each member, and the arrows that all of them share."""
        return all(
            all(both_ways(dag.edges) == both_ways(graph.skeleton.edges) for dag in members)
            and graph.directed == set.intersection(*(set(dag.edges) for dag in members))
            for graph, members in self.classes
        )
