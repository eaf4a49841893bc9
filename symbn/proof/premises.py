"""What a proof may assume, and the part of it that bears on a goal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.markov import markov_statement
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.kernel.claims import Claim
from symbn.proof.triples import Triple, Universe, claim_of, names_in, union


def check_variable_count(count: int) -> None:
    if count > limits.PROOF_VARIABLES:
        raise TooLarge(
            f"there are too many variables for a proof: {count:,}, and the limit is "
            f"{limits.PROOF_VARIABLES:,}. In a graph of any size, ask for dsep(X _|_ Y | Z)."
        )


class Premises:
    """Given statements, and the Markov statements of a graph."""

    def __init__(self, given: Iterable[Statement] = (), dag: Dag | None = None) -> None:
        self.given, self.dag = tuple(given), dag
        if len(self.given) > limits.PROOF_PREMISES:
            raise TooLarge(
                f"a proof may start from {limits.PROOF_PREMISES:,} given statements at most."
            )
        check_variable_count(len(dag.order if dag else names_in(*self.given)))
        found = (markov_statement(dag, node) for node in dag.parents) if dag else ()
        self.markov = tuple(filter(None, found))
        self.all = self.given + self.markov

    @cached_property
    def by_claim(self) -> dict[Claim, Statement]:
        return {claim_of(statement): statement for statement in reversed(self.all)}

    def names(self, *goals: Statement) -> tuple[str, ...]:
        """In the graph's order, or else as they first occur."""
        names = tuple(self.dag.parents) if self.dag else names_in(*self.given, *goals)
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
