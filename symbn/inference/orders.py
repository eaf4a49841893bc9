"""The best elimination orders of a small problem, by dynamic programming over sets of variables.

The factor that eliminating a variable leaves depends on which variables went before it, and not on
their order. So 2**n sets stand for n! orders.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from symbn.inference.plan import Axis, Scope


class BestOrders(NamedTuple):
    largest: int
    """The entries of the largest new factor, after summing out. No order has fewer."""
    orders: int
    """How many orders do that well."""
    example: tuple[Axis, ...]
    """The one among them with the least work."""


def best_orders(
    scopes: Sequence[Scope], sizes: Mapping[Axis, int], hidden: Sequence[Axis]
) -> BestOrders:
    near = {axis: {other for s in scopes if axis in s for other in s} for axis in hidden}

    @cache
    def entries(gone: frozenset[Axis], axis: Axis) -> int:
        reached, pending = {axis}, [axis]
        while pending:
            new = near[pending.pop()] - reached
            reached |= new
            pending += new & gone
        return math.prod(sizes[other] for other in reached - gone - {axis})

    def choices(gone: frozenset[Axis]) -> list[Axis]:
        return [axis for axis in hidden if axis not in gone]

    @cache
    def largest(gone: frozenset[Axis]) -> int:
        worst = (max(entries(gone, axis), largest(gone | {axis})) for axis in choices(gone))
        return min(worst, default=1)

    bound = largest(frozenset())

    @cache
    def within(gone: frozenset[Axis]) -> tuple[int, int, tuple[Axis, ...]]:
        """The ways to finish within the bound: their number, and the least work with its order."""
        ways = []
        for axis in choices(gone):
            if max(entries(gone, axis), largest(gone | {axis})) <= bound:
                count, work, order = within(gone | {axis})
                ways.append((count, work + entries(gone, axis) * sizes[axis], (axis, *order)))
        _, work, order = min(ways, key=lambda way: way[1], default=(1, 0, ()))
        return sum(way[0] for way in ways) or 1, work, order

    count, _, example = within(frozenset())
    return BestOrders(bound, count, example)
