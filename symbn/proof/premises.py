"""What a proof may assume, and the part of it that bears on a goal."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal, TypeAlias

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.markov import local_statements, pairwise_statements
from symbn.graph.separation import AnyGraph, nodes_of
from symbn.graph.separators import cut_statements
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.tables import Distribution
from symbn.proof.triples import Triple, Universe, claim_of, names_in, union

MarkovProperty: TypeAlias = Literal["global", "local", "pairwise"]


def check_variable_count(count: int) -> None:
    if count > limits.PROOF_VARIABLES:
        raise TooLarge(
            f"there are too many variables for a proof: {count:,}, and the limit is "
            f"{limits.PROOF_VARIABLES:,}. In a graph of any size, ask for dsep(X _|_ Y | Z)."
        )


def _markov_statements(graph: AnyGraph, kind: MarkovProperty) -> Iterator[Statement]:
    if isinstance(graph, Dag) or kind != "pairwise":
        return local_statements(graph)
    if math.comb(len(graph.nodes), 2) - len(graph.edges) > limits.PROOF_PREMISES:
        raise TooLarge(
            f"this graph has more than {limits.PROOF_PREMISES:,} pairwise statements, which is "
            "the limit for a proof. Start from the local ones."
        )
    return pairwise_statements(graph)


class Premises:
    """Given statements, and the Markov statements of a graph.

    Those of a DAG are its local ones. Those of an undirected graph are of the `kind` chosen, and
    by default the global ones: all its separations. They are too many to list, so `markov` then
    has only the local ones and any `separations` that are asked for.
    """

    def __init__(
        self,
        given: Iterable[Statement] = (),
        graph: AnyGraph | None = None,
        kind: MarkovProperty | None = None,
        separations: Iterable[Statement] = (),
    ) -> None:
        self.given, self.graph = tuple(given), graph
        self.undirected = graph if isinstance(graph, UndirectedGraph) else None
        self.kind: MarkovProperty = (kind or "global") if self.undirected else "local"
        if len(self.given) > limits.PROOF_PREMISES:
            raise TooLarge(
                f"a proof may start from {limits.PROOF_PREMISES:,} given statements at most."
            )
        check_variable_count(len(nodes_of(graph) if graph else names_in(*self.given)))
        found = _markov_statements(graph, self.kind) if graph else ()
        self.markov = *found, *(s for s in separations if self.is_global(claim_of(s)))
        self.all = self.given + self.markov

    @cached_property
    def by_claim(self) -> dict[Claim, Statement]:
        return {claim_of(statement): statement for statement in reversed(self.all)}

    @cached_property
    def _markov_claims(self) -> frozenset[Claim]:
        return frozenset(map(claim_of, self.markov))

    def is_global(self, claim: Claim) -> bool:
        """Whether it is a separation, and all of those may be assumed."""
        graph = self.undirected if self.kind == "global" else None
        return bool(graph and graph.reachable(claim.left, claim.given).isdisjoint(claim.right))

    def is_markov(self, claim: Claim) -> bool:
        return claim in self._markov_claims or self.is_global(claim)

    def citing(self, separations: Iterable[Statement]) -> "Premises":
        """The same premises, with these listed too if they are global Markov statements."""
        return Premises(self.given, self.graph, self.kind, separations)

    def claims_on(self, table: Distribution) -> list[Claim]:
        """Claims whose truth in this table makes all the premises true in it.

        A variable that never varies can be dropped from any statement, and so from the graph.
        """
        if self.undirected is None or self.kind != "global":
            return list(self.by_claim)
        columns = zip(table.variables, zip(*table.weights, strict=True), strict=True)
        varying = dict.fromkeys(name for name, states in columns if len(set(states)) > 1)
        edges = (edge for edge in self.undirected.edges if varying.keys() >= set(edge))
        cuts = list(islice(cut_statements(UndirectedGraph(varying, edges)), limits.PROOF_PREMISES))
        if len(cuts) == limits.PROOF_PREMISES:
            raise Rejected("the graph has too many separations to try")
        return [*self.by_claim, *map(claim_of, cuts)]

    def names(self, *goals: Statement) -> tuple[str, ...]:
        """In the graph's order, or else as they first occur."""
        names = tuple(nodes_of(self.graph)) if self.graph else names_in(*self.given, *goals)
        check_variable_count(len(names))
        return names


@dataclass(frozen=True, slots=True)
class Problem:
    """An implication on the variables 0 to `size` − 1. Those of the goal come first."""

    size: int
    premises: tuple[Triple, ...]
    goal: Triple


def restricted(premises: Sequence[Triple], kept: int) -> Iterator[tuple[Triple, Triple]]:
    """Each premise that says something of the `kept` variables, and what it says of them."""
    for premise in premises:
        if premise.left & kept and premise.right & kept:
            yield premise, Triple(premise.left & kept, premise.right & kept, premise.given)


def essential(premises: Sequence[Statement], goal: Statement) -> tuple[Universe, Problem]:
    """Leaves out each variable that is neither in the goal nor in a condition.

    That loses nothing: a counterexample stays one when such a variable is made constant. Of a
    graph's Markov statements, it leaves those of the goal's ancestors.
    """
    everything = Universe(names_in(goal, *premises))
    triples, wanted = list(map(everything.triple, premises)), everything.triple(goal).span
    kept, smaller = 0, (1 << len(everything.names)) - 1
    while smaller != kept:
        kept = smaller
        smaller = wanted | union(premise.given for premise, _ in restricted(triples, kept))
    universe = Universe(dict.fromkeys(everything.named(kept) + everything.names))
    size = kept.bit_count()
    parts = restricted(list(map(universe.triple, premises)), (1 << size) - 1)
    unique = tuple(dict.fromkeys(part for _, part in parts))
    return universe, Problem(size, unique, universe.triple(goal))
