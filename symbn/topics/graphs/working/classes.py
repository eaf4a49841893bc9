"""The working for a skeleton, its immoralities, its CPDAG and the members of its class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from symbn.graph.orientation import Edge, Oriented, Triple
from symbn.model.dag import Dag
from symbn.topics.graphs.working.edges import (
    arrows_in,
    both_ways,
    collider,
    joined_in,
    lines_text,
    linked,
    nodes_in,
)
from symbn.topics.graphs.working.orienting import MeekSteps
from symbn.topics.independence.working.judge import Judge
from symbn.topics.independence.working.valves import name
from symbn.working.records import Fact, Items, Record, Text, remark
from symbn.working.reference import Reference

_FEW_LINES = 20


@dataclass(frozen=True)
class SkeletonEdges(Fact):
    edges: tuple[Edge, ...]
    had_arrows: bool
    is_listed: bool = False

    def shown(self) -> Iterator[Record]:
        if not self.had_arrows:
            yield remark("The graph has no directions, so it is its own skeleton.")
        elif self.is_listed:
            yield remark(
                "The skeleton is the graph without directions: ", *lines_text(self.edges), "."
            )
        else:
            yield remark("Keep every edge, and drop its direction. No edge is added.")

    def is_true(self, reference: Reference) -> bool:
        is_directed = reference.model.graph is not None
        return both_ways(self.edges) == joined_in(reference) and self.had_arrows == is_directed


@dataclass(frozen=True)
class Colliders(Fact):
    """Each two parents of each child: they are `shielded` by an edge, or make an immorality."""

    immoralities: tuple[Triple, ...]
    shielded: tuple[Triple, ...]

    @staticmethod
    def of(dag: Dag, immoralities: Sequence[Triple]) -> "Colliders":
        rank, known = {node: place for place, node in enumerate(dag.parents)}, set(immoralities)
        every = (
            (a, child, b)
            for child, own in dag.parents.items()
            for a, b in combinations(sorted(own, key=rank.__getitem__), 2)
        )
        return Colliders(tuple(immoralities), tuple(own for own in every if own not in known))

    def shown(self) -> Iterator[Record]:
        def item(triple: Triple, verdict: str, edge: str) -> Text:
            return collider(triple), verdict, edge, name(triple[0]), " and ", name(triple[2])

        rule = "An immorality is a child with two parents that no edge joins."
        if not self.immoralities and not self.shielded:
            yield remark(rule, " No variable has two parents, so there is none.")
            return
        yield remark(rule)
        immoral = (item(own, " is one: ", "no edge joins ") for own in self.immoralities)
        moral = (item(own, " is none: ", "an edge joins ") for own in self.shielded)
        yield Items((*immoral, *moral))

    def is_true(self, reference: Reference) -> bool:
        joined = joined_in(reference)
        into = linked(((b, a) for a, b in arrows_in(reference)), nodes_in(reference))
        every = (
            (a, child, b) for child, own in into.items() for a, b in combinations(sorted(own), 2)
        )
        listed = (min(own, own[::-1]) for own in self.immoralities + self.shielded)
        return (
            sorted(every) == sorted(listed)
            and all((a, b) not in joined for a, _, b in self.immoralities)
            and all((a, b) in joined for a, _, b in self.shielded)
        )


def cpdag_steps(dag: Dag, immoralities: Sequence[Triple], found: Oriented) -> Iterator[Record]:
    yield remark("Markov equivalent graphs have the same skeleton and the same immoralities.")
    yield SkeletonEdges(found.graph.skeleton.edges, had_arrows=True, is_listed=True)
    yield Colliders.of(dag, immoralities)
    if immoralities:
        yield remark("The arrows of an immorality are kept.")
    yield MeekSteps(tuple(immoralities), found)


@dataclass(frozen=True)
class Members(Fact):
    """All the ways to direct the `lines` of the model's CPDAG."""

    subject = ("that no equivalent graph is missing",)

    dags: tuple[Dag, ...]
    lines: tuple[Edge, ...]

    def shown(self) -> Iterator[Record]:
        if not self.lines:
            yield remark("No edge can be turned round, so the graph is alone in its class.")
            return
        count = len(self.lines)
        ways = f"{2**count:,}" if count <= _FEW_LINES else f"2^{count}"
        yield remark(
            f"Of the {ways} ways to direct the undirected edges, "
            f"{len(self.dags):,} make no cycle and no new immorality."
        )

    def is_true(self, reference: Reference) -> bool:
        judge, joined, free = Judge.of(reference), joined_in(reference), both_ways(self.lines)
        fixed = frozenset(arrows_in(reference) - free)
        found, pending = [], [fixed]
        while pending:
            arrows = pending.pop()
            if len(arrows) == len(fixed) + len(self.lines):
                found.append(arrows)
                continue
            judge.spend(len(arrows) // 8 + 1)
            line = self.lines[len(arrows) - len(fixed)]
            for a, b in line, line[::-1]:
                is_moral = all((a, other) in joined for other, child in arrows if child == b)
                if is_moral and _is_acyclic(arrows | {(a, b)}):
                    pending.append(arrows | {(a, b)})
        listed = [frozenset(dag.edges) for dag in self.dags]
        return len(found) == len(listed) and set(found) == set(listed)


def _is_acyclic(arrows: frozenset[Edge]) -> bool:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for parent, child in arrows:
        sorter.add(child, parent)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True
