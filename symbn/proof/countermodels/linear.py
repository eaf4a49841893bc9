"""Counterexamples whose variables are linear maps of uniform digits modulo a prime.

The entropy of a set of such variables is the rank of their maps. A linear program proposes ranks
under which the premises hold and the goal fails, and vectors with those ranks are then sought.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from random import Random

import numpy as np
from numpy.typing import NDArray

from symbn.proof.countermodels import Worlds
from symbn.proof.entropies import separating_ranks
from symbn.proof.premises import Problem
from symbn.proof.triples import Deadline

MOST_VARIABLES = 8
_MOST_POINTS = 256
_TRIES = 10


class _Space:
    """The vectors of one length, by number. A subspace is a row that marks its members."""

    def __init__(self, prime: int, dimension: int) -> None:
        self._prime = prime
        self._points = np.array(list(product(range(prime), repeat=dimension)))
        sums = (self._points[:, None] + self._points) % prime
        self._sums = sums @ prime ** np.arange(dimension)[::-1]

    def _widened(self, subspaces: NDArray[np.bool_], vector: int) -> NDArray[np.bool_]:
        for _ in range(self._prime - 1):
            subspaces = subspaces | subspaces[:, self._sums[vector]]
        return subspaces

    def bases(self, ranks: Sequence[int], order: list[int], random: Random) -> list[list[int]]:
        """Vectors for each variable, picked at random among those that the ranks allow.

        The list is empty if the picks lead nowhere.
        """
        sets, spans = [0], np.arange(len(self._points))[None] == 0
        bases: list[list[int]] = [[] for _ in order]
        for place in order:
            lacking = np.array([ranks[s | 1 << place] - ranks[s] for s in sets])
            wider = spans
            for left in range(ranks[1 << place], 0, -1):
                allowed = wider[lacking == 0].all(axis=0) & ~wider[lacking == left].any(axis=0)
                if not allowed.any():
                    return []
                vector = random.choice(np.flatnonzero(allowed).tolist())
                bases[place].append(vector)
                lacking = lacking - ~wider[:, vector]
                wider = self._widened(wider, vector)
            if lacking.any():
                return []
            sets, spans = sets + [s | 1 << place for s in sets], np.vstack([spans, wider])
        return bases

    def worlds(self, bases: Sequence[list[int]]) -> Worlds:
        digits = self._points @ self._points.T % self._prime
        states = [digits[:, basis] @ self._prime ** np.arange(len(basis)) for basis in bases]
        return Counter(map(tuple, np.transpose(states).tolist()))


def refutation(problem: Problem, random: Random, deadline: Deadline) -> Worlds | None:
    """One try, at one corner of the region that Shannon's inequalities leave."""
    size = problem.size
    costs = [random.random() ** 8 for _ in range(1 << size)]
    ranks = separating_ranks(size, problem.premises, problem.goal, costs, deadline)
    for prime in 2, 3, 5:
        if ranks is None or prime ** ranks[-1] > _MOST_POINTS:
            break
        space = _Space(prime, ranks[-1])
        for _ in range(_TRIES):
            if bases := space.bases(ranks, random.sample(range(size), size), random):
                return space.worlds(bases)
    return None
