"""Factors: arrays of ring elements with a name for each axis."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from symbn.algebra.rings import Cells, Ring, cells
from symbn.inference.plan import Axis, Scope


class Factor(NamedTuple):
    scope: Scope
    cells: Cells

    def sizes(self) -> dict[Axis, int]:
        return dict(zip(self.scope, self.cells.shape, strict=True))

    def restricted(self, positions: Mapping[Axis, int]) -> "Factor":
        """The slice where these axes have these positions."""
        if positions.keys().isdisjoint(self.scope):
            return self
        place = tuple(positions.get(axis, slice(None)) for axis in self.scope)
        scope = tuple(axis for axis in self.scope if axis not in positions)
        # The ellipsis keeps a single cell an array.
        return Factor(scope, self.cells[(*place, ...)])

    def along(self, scope: Sequence[Axis]) -> Cells:
        """The cells with their axes in this order, and length 1 on those that the factor lacks."""
        own = [self.scope.index(axis) for axis in scope if axis in self.scope]
        sizes = self.sizes()
        return self.cells.transpose(own).reshape([sizes.get(axis, 1) for axis in scope])


UNIT = Factor((), cells([1], ()))


def multiply(left: Factor, right: Factor, ring: Ring) -> Factor:
    sizes = left.sizes() | right.sizes()
    scope, count = tuple(sizes), math.prod(sizes.values())
    ring.check_product(left.cells, right.cells, count, count)
    out = np.empty(tuple(sizes.values()), dtype=object)
    return Factor(scope, np.multiply(left.along(scope), right.along(scope), out=out))


def _merged(factors: Iterable[Factor], ring: Ring) -> list[Factor]:
    """One factor for each scope, smallest first.

    Equal scopes are multiplied in pairs, so that thousands of them cost little more than the
    last multiplication.
    """
    by_scope: dict[frozenset[Axis], list[Factor]] = {}
    for factor in factors:
        by_scope.setdefault(frozenset(factor.scope), []).append(factor)
    for alike in by_scope.values():
        while len(alike) > 1:
            odd = alike[len(alike) // 2 * 2 :]
            alike[:] = [multiply(a, b, ring) for a, b in zip(alike[::2], alike[1::2], strict=False)]
            alike += odd
    return sorted((alike[0] for alike in by_scope.values()), key=lambda factor: factor.cells.size)


def _folded(factors: Sequence[Factor], ring: Ring) -> Factor:
    result = factors[0] if factors else UNIT
    for factor in factors[1:]:
        result = multiply(result, factor, ring)
    return result


def product(factors: Iterable[Factor], ring: Ring) -> Factor:
    return _folded(_merged(factors, ring), ring)


def sum_out(variable: Axis, factors: Iterable[Factor], ring: Ring) -> Factor:
    """Sum the product over `variable`. The last multiplication is fused with the sum."""
    *smaller, right = _merged(factors, ring)
    if not smaller:
        scope = tuple(axis for axis in right.scope if axis != variable)
        summed = right.cells.sum(axis=right.scope.index(variable), keepdims=True)
        return Factor(scope, summed.squeeze(right.scope.index(variable)))
    left = _folded(smaller, ring)
    sizes = left.sizes() | right.sizes()
    shared = [axis for axis in left.scope if axis in right.scope and axis != variable]
    only_left = [axis for axis in left.scope if axis not in right.scope]
    only_right = [axis for axis in right.scope if axis not in left.scope]
    scope = (*shared, *only_left, *only_right)
    shape = [sizes[axis] for axis in scope]
    batch, inner = math.prod(shape[: len(shared)]), sizes[variable]
    ring.check_product(left.cells, right.cells, inner * math.prod(shape), math.prod(shape))
    rows = left.along([*shared, *only_left, variable]).reshape(batch, -1, inner)
    columns = right.along([*shared, variable, *only_right]).reshape(batch, inner, -1)
    return Factor(scope, np.matmul(rows, columns).reshape(shape))
