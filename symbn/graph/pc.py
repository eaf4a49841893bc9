"""The PC algorithm (Spirtes and Glymour, 1991), in the stable form of Colombo and Maathuis (2014).

It starts from the complete graph. Round k tests the ends of each edge given k neighbours of either
end, and removes the edge if they are independent. The neighbours are those from the start of the
round, so the order of the variables does not change the skeleton. A – C – B with A and B apart is
an immorality if C is not in the set that separated them, and Meek's rules do the rest.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.orientation import MEEK_RULES, Oriented, Triple, orient, unshielded_triples
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph


class Trial(NamedTuple):
    """A test of two single variables, and how it came out."""

    statement: Statement
    holds: bool


@dataclass(frozen=True)
class Run:
    rounds: tuple[tuple[Trial, ...], ...]
    separators: Mapping[frozenset[str], Sequence[tuple[str, ...]]]
    """For the ends of each edge that was removed, the sets that were found to separate them."""
    immoralities: tuple[Triple, ...]
    ambiguous: tuple[Triple, ...]
    """Those whose middle is in one of these sets, and not in another. Then no rule is applied."""
    oriented: Oriented

    @property
    def trials(self) -> list[Trial]:
        return [trial for own in self.rounds for trial in own]


def _check_count(count: int) -> None:
    if count > limits.PC_TESTS:
        raise TooLarge(
            f"pc may need more than {limits.PC_TESTS:,} tests here, which is the limit. "
            "Name fewer variables, as in pc(A, B, C)."
        )


def _tests(graph: UndirectedGraph, a: str, b: str, size: int) -> Iterator[Statement]:
    sides = ([node for node in graph.neighbours[end] if node not in (a, b)] for end in (a, b))
    sets = dict.fromkeys(given for side in sides for given in combinations(side, size))
    return (Statement((a,), (b,), given) for given in sets)


def _most_tests(graph: UndirectedGraph, size: int) -> int:
    near = {node: set(own) for node, own in graph.neighbours.items()}
    return sum(
        comb(len(near[a]) - 1, size)
        + comb(len(near[b]) - 1, size)
        - comb(len(near[a] & near[b]), size)
        for a, b in graph.edges
    )


def pc(names: Sequence[str], holds: Callable[[Statement], bool], every_set: bool = False) -> Run:
    """All that PC does with these independences.

    With `every_set`, a round goes on testing an edge that it will remove. That matters only where
    no DAG has just these independences: then the first set that is found depends on the order.
    """
    _check_count(comb(len(names), 2))
    graph = UndirectedGraph(names, combinations(names, 2))
    rounds: list[tuple[Trial, ...]] = []
    separators: dict[frozenset[str], list[tuple[str, ...]]] = {}
    while planned := _most_tests(graph, len(rounds)):
        _check_count(sum(map(len, rounds)) + planned)
        trials = []
        for a, b in graph.edges:
            for statement in _tests(graph, a, b, len(rounds)):
                trials.append(Trial(statement, holds(statement)))
                if trials[-1].holds:
                    separators.setdefault(frozenset((a, b)), []).append(statement.given)
                    if not every_set:
                        break
        rounds.append(tuple(trials))
        graph = UndirectedGraph(names, (e for e in graph.edges if frozenset(e) not in separators))
    is_given = {
        (a, middle, b): {middle in given for given in separators[frozenset((a, b))]}
        for a, middle, b in unshielded_triples(graph)
    }
    immoralities = tuple(triple for triple, own in is_given.items() if own == {False})
    ambiguous = tuple(triple for triple, own in is_given.items() if len(own) > 1)
    oriented = orient(graph, immoralities, () if ambiguous else MEEK_RULES)
    return Run(tuple(rounds), separators, immoralities, ambiguous, oriented)
