"""Linear programs over Shannon's inequalities. HiGHS works in floats, so it only makes proposals.

The unknowns are the entropies of all sets of variables. The inequalities say that each elementary
mutual information, MI(a; b | K) for single variables a and b, is at least 0.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, combinations

import flint
import highspy

from symbn.proof.ledger import Weighted
from symbn.proof.triples import Deadline, Triple, subsets

MOST_VARIABLES = 10
_NOISE = 1e-7
_Row = tuple[Mapping[int, int], float, float]
"""Coefficients by unknown, and the bounds of their sum."""


def elementary_triples(size: int) -> Iterator[Triple]:
    for a, b in combinations([1 << place for place in range(size)], 2):
        yield from (Triple(a, b, given) for given in subsets((1 << size) - 1 & ~(a | b)))


def _information(triple: Triple, sign: int = 1) -> dict[int, int]:
    """As a sum of entropies, by their sets. That of the empty set is 0."""
    x, y, z = triple
    return {s: c * sign for s, c in ((x | z, 1), (y | z, 1), (x | y | z, -1), (z, -1)) if s}


def _minimum(
    costs: Sequence[float], upper: Sequence[float], rows: Sequence[_Row], deadline: Deadline
) -> list[float] | None:
    """A vertex of least cost, with every unknown at least 0. None if there is none in time."""
    solver = highspy.Highs()
    options = {"output_flag": False, "solver": "simplex", "time_limit": deadline.remaining}
    for option, value in options.items():
        solver.setOptionValue(option, value)
    solver.addCols(len(costs), costs, [0] * len(costs), upper, 0, [], [], [])
    sums, lowest, highest = zip(*rows, strict=True)
    *starts, count = accumulate(map(len, sums), initial=0)
    unknowns = [unknown for terms in sums for unknown in terms]
    values = [value for terms in sums for value in terms.values()]
    solver.addRows(len(rows), lowest, highest, count, starts, unknowns, values)
    solver.run()
    solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return list(solver.getSolution().col_value) if solved else None


def consequences(size: int, premises: Sequence[Triple], deadline: Deadline) -> set[Triple] | None:
    """The elementary statements that seem to follow, both ways round.

    One program finds them all. Each term earns up to 1 for being positive, and since solutions
    can be added and scaled, only a term that is forced to 0 earns nothing.
    """
    terms, sets = list(elementary_triples(size)), 1 << size
    rows: list[_Row] = [(_information(premise), 0, 0) for premise in premises]
    rows += ((_information(t) | {sets + n: -1}, 0, math.inf) for n, t in enumerate(terms))
    costs, upper = [0] * sets + [-1] * len(terms), [math.inf] * sets + [1] * len(terms)
    solution = _minimum(costs, upper, rows, deadline)
    if solution is None:
        return None
    forced = [term for term, earned in zip(terms, solution[sets:], strict=True) if earned < 0.5]
    return {*forced, *(term.mirrored for term in forced)}


def identity(
    size: int, premises: Sequence[Triple], goal: Triple, deadline: Deadline
) -> tuple[Weighted, Weighted] | None:
    """A sum over the premises that equals the goal's term and some more, in whole numbers."""
    terms = [*premises, *elementary_triples(size)]
    columns = [_information(t, 1 if n < len(premises) else -1) for n, t in enumerate(terms)]
    target = Counter(_information(goal))
    sums: dict[int, dict[int, int]] = {subset: {} for subset in range(1, 1 << size)}
    for number, column in enumerate(columns):
        for subset, coefficient in column.items():
            sums[subset][number] = coefficient
    rows = [(row, target[subset], target[subset]) for subset, row in sums.items()]
    solution = _minimum([1] * len(terms), [math.inf] * len(terms), rows, deadline)
    if solution is None:
        return None
    # Only the choice of terms is taken from the floats. Their weights are solved for exactly.
    chosen = [number for number, weight in enumerate(solution) if weight > _NOISE]
    system = [[*(row.get(n, 0) for n in chosen), target[subset]] for subset, row in sums.items()]
    reduced, scale, rank = flint.fmpz_mat(system).rref()
    if rank != len(chosen):
        return None
    weights = [Fraction(int(reduced[row, rank]), int(scale)) for row in range(rank)]
    if min(weights) <= 0:
        return None
    whole = Fraction(math.lcm(*(weight.denominator for weight in weights)))
    weighted = [(weight * whole, terms[n]) for weight, n in zip(weights, chosen, strict=True)]
    cut = sum(number < len(premises) for number in chosen)
    return tuple(weighted[:cut]), ((whole, goal), *weighted[cut:])


def separating_ranks(
    size: int,
    premises: Sequence[Triple],
    goal: Triple,
    costs: Sequence[float],
    deadline: Deadline,
) -> list[int] | None:
    """Whole-number entropies, by set, under which the premises hold and the goal fails."""
    rows: list[_Row] = [(_information(premise), 0, 0) for premise in premises]
    rows += ((_information(term), 0, math.inf) for term in elementary_triples(size))
    everything = (1 << size) - 1
    rows += (({everything: 1, everything ^ 1 << place: -1}, 0, 0) for place in range(size))
    rows.append((_information(goal), 1, 1))
    solution = _minimum(costs, [0] + [math.inf] * everything, rows, deadline)
    if solution is None:
        return None
    ranks = [Fraction(entropy).limit_denominator(100) for entropy in solution]
    scale = math.lcm(*(rank.denominator for rank in ranks))
    return [int(rank * scale) for rank in ranks]
