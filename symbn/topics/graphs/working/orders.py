"""The working for a topological order, and for its Markov statements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.graphs.working.edges import arrows_in, linked, nodes_in
from symbn.working.records import Fact, Grid, Names, Record, Text, remark
from symbn.working.reference import Reference


class Place(NamedTuple):
    """A variable in an order."""

    node: str
    parents: tuple[str, ...]
    others: tuple[str, ...] = ()
    """Its other predecessors, where they matter."""


def _cells(place: Place) -> tuple[Text, ...]:
    return (Names((place.node,)),), *((Names(own, is_set=True),) for own in place[1:])


def _has_parents_first(places: Sequence[Place], reference: Reference) -> bool:
    parents = linked(((b, a) for a, b in arrows_in(reference)), nodes_in(reference))
    rank = {place.node: number for number, place in enumerate(places)}
    return len(rank) == len(places) and all(
        set(own) == parents[node] and all(rank[parent] < rank[node] for parent in own)
        for node, own, _ in places
    )


@dataclass(frozen=True)
class ParentsFirst(Fact):
    places: tuple[Place, ...]

    @staticmethod
    def of(dag: Dag) -> "ParentsFirst":
        return ParentsFirst(tuple(Place(node, dag.parents[node]) for node in dag.order))

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Take a variable whose parents have all been taken, until none is left. Where several "
            "are ready, any of them will do."
        )
        yield Grid((("Taken",), ("Parents",)), tuple(_cells(own)[:2] for own in self.places))

    def is_true(self, reference: Reference) -> bool:
        is_whole = len(self.places) == len(nodes_in(reference))
        return is_whole and _has_parents_first(self.places, reference)


@dataclass(frozen=True)
class OrderedMarkovTable(Fact):
    places: tuple[Place, ...]
    statements: tuple[Statement, ...]
    """The answer, which has one for each variable with other predecessors."""

    @staticmethod
    def of(dag: Dag, statements: Sequence[Statement]) -> "OrderedMarkovTable":
        others = {statement.left[0]: statement.right for statement in statements}
        places = (Place(node, dag.parents[node], others.get(node, ())) for node in dag.order)
        return OrderedMarkovTable(tuple(places), tuple(statements))

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Given its parents, each variable is independent of the others that come before it."
        )
        header = ("Variable",), ("Parents",), ("Other predecessors",)
        yield Grid(header, tuple(map(_cells, self.places)))

    def is_true(self, reference: Reference) -> bool:
        earlier: set[str] = set()
        for node, parents, others in self.places:
            if set(others) != earlier.difference(parents):
                return False
            earlier.add(node)
        tabled = [Statement((p.node,), p.others, p.parents) for p in self.places if p.others]
        return list(self.statements) == tabled and _has_parents_first(self.places, reference)
