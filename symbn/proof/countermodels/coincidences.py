"""Counterexamples that rest on a coincidence of numbers, which no graph explains.

The tables of a random network are filled from very few different rows, so that effects often
cancel. Many such networks are tested at once, in whole numbers.
"""

import math
from itertools import product
from random import Random

import numpy as np
from numpy.typing import NDArray

from symbn.proof.countermodels import Worlds
from symbn.proof.premises import Problem
from symbn.proof.triples import Triple

MOST_VARIABLES = 6
_CELLS = 2**15


def _holds(joints: NDArray[np.int64], triple: Triple) -> NDArray[np.bool_]:
    """For each joint. The last axis counts them."""
    axes = tuple(range(joints.ndim - 1))

    def margin(mask: int) -> NDArray[np.int64]:
        return joints.sum(tuple(axis for axis in axes if not mask >> axis & 1), keepdims=True)

    x, y, z = triple
    return (margin(x | y | z) * margin(z) == margin(x | z) * margin(y | z)).all(axes)


def refutation(problem: Problem, positive: bool, random: Random) -> Worlds | None:
    """One try, on one graph."""
    sizes = [random.choice((2, 2, 2, 3)) for _ in range(problem.size)]
    count = _CELLS // math.prod(sizes)
    numbers = np.random.default_rng(random.getrandbits(32))
    joints = np.ones((*sizes, count), dtype=np.int64)
    order, density = random.sample(range(problem.size), problem.size), random.uniform(0.4, 1)
    for position, place in enumerate(order):
        rows = [r for r in product(range(positive, 5), repeat=sizes[place]) if sum(r) == 4]
        rows = random.sample(rows, random.choice((2, 2, 3)))
        parents = [parent for parent in order[:position] if random.random() < density]
        shape = [size if axis in parents else 1 for axis, size in enumerate(sizes)]
        table = np.array(rows)[numbers.integers(len(rows), size=(*shape, count))]
        joints *= table.swapaxes(place, -1)[..., 0]
    for premise in problem.premises:
        joints = joints[..., _holds(joints, premise)]
    joints = joints[..., ~_holds(joints, problem.goal)]
    if not joints.size:
        return None
    return {world: int(weight) for world, weight in np.ndenumerate(joints[..., 0]) if weight}
