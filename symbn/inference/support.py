"""Dropping the states that zeros rule out, which can shrink a plan a hundredfold."""

from collections import deque
from collections.abc import Collection, Sequence

import numpy as np

from symbn.algebra.rings import Cells
from symbn.inference.factor import Factor, sizes_of
from symbn.inference.plan import Axis

# Products for each factor, past which it pays to look for states that zeros rule out.
WORTH_NARROWING = 1_500


def live_states(factors: Sequence[Factor]) -> dict[Axis, Cells]:
    """Each axis's states, less those at which some factor is 0 for all live states of the rest."""
    live = {axis: np.arange(size) for axis, size in sizes_of(factors).items()}
    masks = {i: mask for i, f in enumerate(factors) if not (mask := f.cells.astype(bool)).all()}
    holders: dict[Axis, list[int]] = {}
    for number in masks:
        for axis in factors[number].scope:
            holders.setdefault(axis, []).append(number)
    pending, waiting = deque(masks), set(masks)
    while pending:
        waiting.remove(number := pending.popleft())
        scope = factors[number].scope
        mask = _taken(masks[number], [live[axis] for axis in scope])
        for axis, places in zip(scope, mask.nonzero() if scope else (), strict=True):
            counts = np.bincount(places, minlength=len(live[axis]))
            if np.count_nonzero(counts) < len(counts):
                live[axis] = live[axis][counts > 0]
                woken = [i for i in holders[axis] if i != number and i not in waiting]
                pending += woken
                waiting.update(woken)
    return live


def _taken(array: Cells, states: Sequence[Cells]) -> Cells:
    for place, own in enumerate(states):
        if len(own) < array.shape[place]:
            array = array.take(own, axis=place)
    return array


def only(factors: Sequence[Factor], live: dict[Axis, Cells]) -> list[Factor]:
    """The factors at just these states. An axis with one leaves the scopes, and links nothing."""
    settled: dict[Axis, int] = {axis: 0 for axis, states in live.items() if len(states) == 1}
    smaller = (Factor(s, _taken(array, [live[axis] for axis in s])) for s, array in factors)
    return [factor.restricted(settled) for factor in smaller]


def narrowed(factors: Sequence[Factor], kept: Collection[Axis]) -> list[Factor]:
    """Factors with the same sum over all axes but those `kept`, which keep all their states."""
    live, sizes = live_states(factors), sizes_of(factors)
    if not all(map(len, live.values())):
        dtype = factors[0].cells.dtype
        return [Factor((), np.zeros((), dtype)), *_masks(kept, live, sizes, dtype)]
    settled = [axis for axis in kept if len(live[axis]) == 1]
    known = _masks(settled, live, sizes, factors[0].cells.dtype)
    live |= {axis: np.arange(sizes[axis]) for axis in kept if axis not in settled}
    return [*only(factors, live), *known]


def _masks(
    axes: Collection[Axis], live: dict[Axis, Cells], sizes: dict[Axis, int], dtype: np.dtype
) -> list[Factor]:
    """For each axis, 1 at its live states and 0 at the others."""
    flags = (np.isin(np.arange(sizes[axis]), live[axis]).astype(int) for axis in axes)
    return [Factor((axis,), own.astype(dtype)) for axis, own in zip(axes, flags, strict=True)]
