"""The least value of c·x where Ax = b and x ≥ 0, by the revised simplex method in fractions.

sympy's `linprog` gives no multipliers, and they are the certificate.
"""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mat

_PATIENCE = 30
"""After so many pivots without a gain, Bland's rule takes over, which cannot cycle."""


class Optimum(NamedTuple):
    basis: list[int]
    multipliers: list[fmpq]
    """y, with yA ≤ c and y·b the optimum."""
    inverse: fmpq_mat
    """Of the basis. Times b, it gives the x that attains the optimum."""


def independent_rows(rows: Sequence[Sequence[fmpq]]) -> list[int]:
    """The places of those that are no combination of earlier ones."""
    echelon, rank = fmpq_mat(rows).transpose().rref()
    return [next(j for j in range(len(rows)) if echelon[i, j]) for i in range(rank)]


class _Simplex:
    """Each row has an artificial column after the real ones. They are the first basis."""

    def __init__(self, rows: Sequence[Sequence[fmpq]], sides: Sequence[fmpq]) -> None:
        self._size, self._count = len(rows), len(rows[0])
        self._rows, self._matrix = rows, fmpq_mat(rows)
        self._sides = fmpq_mat(self._size, 1, list(sides))
        self.basis = list(range(self._count, self._count + self._size))
        self.inverse = fmpq_mat(self._size, self._size)
        for row, side in enumerate(sides):
            self.inverse[row, row] = -1 if side < 0 else 1

    def _direction(self, column: int) -> list[fmpq]:
        return (self.inverse * fmpq_mat([[row[column]] for row in self._rows])).entries()

    def _pivot(self, row: int, column: int) -> None:
        direction = self._direction(column)
        scaled = fmpq_mat([[self.inverse[row, j] / direction[row] for j in range(self._size)]])
        direction[row] -= 1
        self.inverse -= fmpq_mat(self._size, 1, direction) * scaled
        self.basis[row] = column

    def values(self) -> list[fmpq]:
        return (self.inverse * self._sides).entries()

    def minimise(self, costs: Sequence[fmpq]) -> list[fmpq]:
        """Gives the multipliers. The optimum must be finite."""
        real, idle = fmpq_mat([list(costs[: self._count])]), 0
        while True:
            multipliers = fmpq_mat([[costs[own] for own in self.basis]]) * self.inverse
            reduced = (real - multipliers * self._matrix).entries()
            if (least := min(reduced)) >= 0:
                return multipliers.entries()
            first = (column for column, own in enumerate(reduced) if own < 0)
            column = next(first) if idle > _PATIENCE else reduced.index(least)
            parts = enumerate(zip(self.values(), self._direction(column), self.basis, strict=True))
            step, _, row = min((x / d, own, row) for row, (x, d, own) in parts if d > 0)
            idle = 0 if step else idle + 1
            self._pivot(row, column)

    def make_feasible(self) -> bool:
        self.minimise([fmpq(0)] * self._count + [fmpq(1)] * self._size)
        artificial = [row for row, own in enumerate(self.basis) if own >= self._count]
        if any(self.values()[row] for row in artificial):
            return False
        for row in artificial:
            line = fmpq_mat([[self.inverse[row, j] for j in range(self._size)]]) * self._matrix
            self._pivot(row, next(j for j, own in enumerate(line.entries()) if own))
        return True


def minima(
    rows: Sequence[Sequence[fmpq]], sides: Sequence[fmpq], objectives: Sequence[Sequence[fmpq]]
) -> list[Optimum] | None:
    """One for each objective, or None if no x fits. The rows must be independent."""
    simplex = _Simplex(rows, sides)
    if not simplex.make_feasible():
        return None
    found = []
    for costs in objectives:
        multipliers = simplex.minimise(costs)
        found.append(Optimum(list(simplex.basis), multipliers, fmpq_mat(simplex.inverse)))
    return found
