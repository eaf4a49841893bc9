"""An implication, cut down to the variables that bear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbn.model.statement import Statement
from symbn.proof.triples import Triple, Universe, names_in, union


@dataclass(frozen=True, slots=True)
class Problem:
    """On the variables 0 to `size` − 1. Those of the goal come first."""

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
    everything = Universe(names_in([goal, *premises]))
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
