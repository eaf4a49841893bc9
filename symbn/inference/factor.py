"""Factors: arrays of ring elements with a name for each axis."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from symbn.algebra.rings import Cells, Ring, cells
from symbn.inference.plan import Axis, Scope

# Up to this many multiplications, one plain loop over all cells beats arranging matrices.
TINY = 500
_MOST_IN_ONE_LOOP = 16
_ALL = slice(None)


class Factor(NamedTuple):
    scope: Scope
    cells: Cells

    def sizes(self) -> dict[Axis, int]:
        return dict(zip(self.scope, self.cells.shape, strict=True))

    def restricted(self, positions: Mapping[Axis, int]) -> "Factor":
        """The slice where these axes have these positions."""
        if positions.keys().isdisjoint(self.scope):
            return self
        place = [positions.get(axis, _ALL) for axis in self.scope]
        scope = [axis for axis in self.scope if axis not in positions]
        # The ellipsis keeps a single cell an array.
        return Factor(tuple(scope), self.cells[(*place, ...)])

    def along(self, scope: Sequence[Axis]) -> Cells:
        """The cells with their axes in this order, and length 1 on those that the factor lacks."""
        if scope == self.scope:
            return self.cells
        own = self.cells.transpose([self.scope.index(axis) for axis in scope if axis in self.scope])
        if own.ndim == len(scope):
            return own
        return own[tuple([_ALL if axis in self.scope else None for axis in scope])]


UNIT = Factor((), cells([1], ()))


def sizes_of(factors: Iterable[Factor]) -> dict[Axis, int]:
    sizes: dict[Axis, int] = {}
    for scope, array in factors:
        sizes.update(zip(scope, array.shape, strict=True))
    return sizes


def is_tiny(factors: Sequence[Factor], sizes: Mapping[Axis, int]) -> bool:
    few = len(factors) <= _MOST_IN_ONE_LOOP >= len(sizes)
    return few and math.prod(sizes.values()) * (len(factors) - 1) <= TINY


def contract(factors: Sequence[Factor], kept: Collection[Axis], ring: Ring) -> Factor:
    """The product of the factors, summed over all axes but those that are `kept`."""
    if len(factors) <= 1:
        return reduced_to(factors[0], kept) if factors else UNIT
    if ring.is_quick and is_tiny(factors, sizes := sizes_of(factors)):
        return _in_one_loop(factors, sizes, kept)
    left, *others = _merged(factors, ring) if len(factors) > 2 else factors
    for number, right in enumerate(others, 1):
        later = [factor.scope for factor in others[number:]]
        left = _pair(left, right, set(kept).union(*later), ring)
    return reduced_to(left, kept)


def product(factors: Iterable[Factor], ring: Ring) -> Factor:
    factors = list(factors)
    return contract(factors, sizes_of(factors), ring)


def reduced_to(factor: Factor, kept: Collection[Axis], by: np.ufunc = np.add) -> Factor:
    """The factor, with all axes removed but those that are `kept`."""
    scope, array = factor
    gone = tuple([place for place, axis in enumerate(scope) if axis not in kept])
    if not gone:
        return factor
    total = by.reduce(array, gone, array.dtype, keepdims=True).squeeze(gone)
    return Factor(tuple([axis for axis in scope if axis in kept]), total)


def _in_one_loop(
    factors: Sequence[Factor], sizes: Mapping[Axis, int], kept: Collection[Axis]
) -> Factor:
    label = list(sizes).index
    operands: list[Any] = []
    for scope, array in factors:
        operands += array, list(map(label, scope))
    scope = tuple([axis for axis in sizes if axis in kept])
    result = np.einsum(*operands, list(map(label, scope)))
    return Factor(scope, result if scope else np.array(result, dtype=array.dtype))


def _merged(factors: Iterable[Factor], ring: Ring) -> list[Factor]:
    """One factor for each scope, smallest first."""
    by_scope: dict[frozenset[Axis], list[Factor]] = {}
    for factor in factors:
        by_scope.setdefault(frozenset(factor.scope), []).append(factor)
    merged = [_in_halves(alike, ring) for alike in by_scope.values()]
    return sorted(merged, key=lambda factor: factor.cells.size)


def _in_halves(alike: Sequence[Factor], ring: Ring) -> Factor:
    """The product of factors of one scope. Thousands cost little more than the last step."""
    if len(alike) == 1:
        return alike[0]
    scope, shape = alike[0].scope, alike[0].cells.shape
    middle = len(alike) // 2
    left, right = (
        _in_halves(half, ring).along(scope).reshape(-1, 1, 1)
        for half in (alike[:middle], alike[middle:])
    )
    return Factor(scope, ring.matmul(left, right).reshape(shape))


def _pair(left: Factor, right: Factor, kept: set[Axis], ring: Ring) -> Factor:
    """Two factors contracted, as a stack of matrix products, so their product is never held."""
    left, right = (
        reduced_to(left, kept.union(right.scope)),
        reduced_to(right, kept.union(left.scope)),
    )
    both = [axis for axis in left.scope if axis in right.scope]
    batch = [axis for axis in both if axis in kept]
    inner = [axis for axis in both if axis not in kept]
    only_left = [axis for axis in left.scope if axis not in both]
    only_right = [axis for axis in right.scope if axis not in both]
    rows, columns = left.along(batch + only_left + inner), right.along(batch + inner + only_right)
    count = math.prod(rows.shape[: len(batch)])
    depth = math.prod(columns.shape[len(batch) : len(both)])
    result = ring.matmul(rows.reshape(count, -1, depth), columns.reshape(count, depth, -1))
    shape = rows.shape[: len(batch) + len(only_left)] + columns.shape[len(both) :]
    return Factor((*batch, *only_left, *only_right), result.reshape(shape))
