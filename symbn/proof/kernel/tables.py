"""Counterexamples: exact tables in which the premises hold and the goal fails."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symbn.proof.kernel.claims import Claim, Rejected, spelled


@dataclass(frozen=True, slots=True)
class Distribution:
    """A world's probability is its share of all the weights. Worlds left out have 0."""

    variables: tuple[str, ...]
    weights: Mapping[tuple[int, ...], int]

    def margin(self, names: frozenset[str]) -> list[int]:
        """For each world in turn, the weight of all the worlds that agree with it on `names`."""
        places = [place for place, name in enumerate(self.variables) if name in names]
        keys = [tuple(world[place] for place in places) for world in self.weights]
        sums: Counter[tuple[int, ...]] = Counter()
        for key, weight in zip(keys, self.weights.values(), strict=True):
            sums[key] += weight
        return [sums[key] for key in keys]


@dataclass(frozen=True, slots=True)
class Violation:
    """A world in which P(x, y | z) is not P(x | z) P(y | z)."""

    world: tuple[int, ...]
    together: Fraction
    left: Fraction
    right: Fraction


def violation(table: Distribution, claim: Claim) -> Violation | None:
    """None if the claim holds.

    Worlds of probability 0 need no test: if the equation holds in all the others, then its right
    sides there already sum to 1 for each z, which leaves 0 for the rest.
    """
    sets = claim.span, claim.left | claim.given, claim.right | claim.given, claim.given
    for world, xyz, xz, yz, z in zip(table.weights, *map(table.margin, sets), strict=True):
        if xyz * z != xz * yz:
            return Violation(world, Fraction(xyz, z), Fraction(xz, z), Fraction(yz, z))
    return None


def check_counterexample(
    table: Distribution, premises: Iterable[Claim], goal: Claim, positive: bool
) -> Violation:
    names = set(table.variables)
    if len(names) < len(table.variables) or any(len(w) != len(names) for w in table.weights):
        raise Rejected("each world needs one state for each variable")
    if not table.weights or not all(isinstance(w, int) and w > 0 for w in table.weights.values()):
        raise Rejected("the weights must be positive whole numbers")
    worlds = math.prod(len(set(states)) for states in zip(*table.weights, strict=True))
    if positive and len(table.weights) < worlds:
        raise Rejected("the table is not strictly positive")
    premises = list(premises)
    for claim in *premises, goal:
        if not claim.span <= names:
            raise Rejected(f"the table lacks {spelled(claim.span - names)}")
    for premise in premises:
        if violation(table, premise) is not None:
            raise Rejected(f"the premise {premise} fails in the table")
    found = violation(table, goal)
    if found is None:
        raise Rejected(f"the goal {goal} holds in the table")
    return found
