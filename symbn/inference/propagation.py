"""All marginals of some factors of integers, from the two passes over a junction tree."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from symbn.algebra.rings import Cells, Integers, cells
from symbn.inference.conditioned import Options
from symbn.inference.factor import Factor, contract, sizes_of
from symbn.inference.junction_tree import JunctionTree
from symbn.inference.plan import Axis
from symbn.inference.planning import Draft
from symbn.inference.running import SumProduct
from symbn.inference.support import WORTH_NARROWING, live_states, only
from symbn.progress import Progress


def _without_idle_axes(factor: Factor) -> Factor:
    """Less the axes along which it is constant, as when nothing below a variable was seen."""
    scope, array = factor
    stride, idle = array.size, {}
    for place, (axis, size) in enumerate(factor.sizes().items()):
        stride //= size
        if factor.cells.flat[stride * (size - 1)] == array.flat[0]:
            first = array[(slice(None),) * place + (slice(1),)]
            if (array == first).all():
                array, idle[axis] = first, 0
    return Factor(scope, array).restricted(idle)


class _UpToScale(SumProduct):
    """Sums that leave out what is constant, since it would only lengthen every entry."""

    def marginal(self, factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
        return _without_idle_axes(contract([f for f in factors if f.scope], kept, self.ring))


def _marginals(tree: JunctionTree, progress: Progress) -> dict[Axis, Cells] | None:
    """Each axis is read off the smallest separator that has it, or else off its one clique."""
    steps, size = tree.steps, sizes_of(tree.up.values()).__getitem__
    smallest: dict[Axis, int] = {}
    for number in sorted(steps, key=lambda i: -math.prod(map(size, steps[i].scope))):
        smallest |= dict.fromkeys(steps[number].scope, number)
    found: dict[Axis, Cells] = {}
    with progress.task("propagating", 3 * sum(step.cells for step in steps.values())) as advance:
        for done in tree.collect():
            advance(done.step.cells)
        if any(not scope and array == 0 for scope, array in tree.up.values()):
            return None
        for number in tree.distribute():
            step = steps[number]
            for axis in set(step.scope).union(*[tree.up[i].scope for i in step.inputs]):
                if smallest.get(axis, number) == number:
                    found[axis] = tree.belief(number, [axis]).along([axis])
            tree.forget(number)
            advance(2 * step.cells)
    return found


class Propagation:
    """A draft of the two passes over factors of integers. `run` carries it out."""

    def __init__(self, factors: Sequence[Factor], options: Options) -> None:
        self._options, self._sizes = options, sizes_of(factors)
        self._live = {axis: np.arange(size) for axis, size in self._sizes.items()}
        self.draft = Draft(factors, [self._sizes], options)
        if self.draft.costs_more_than(WORTH_NARROWING):
            self._live = live_states(factors)
            is_possible = all(map(len, self._live.values()))
            factors = only(factors, self._live) if is_possible else [Factor((), cells([0], ()))]
            self.draft = Draft(factors, [sizes_of(factors)], options)
        self._factors = factors

    def run(self) -> dict[Axis, Cells] | None:
        """For each axis, integers in proportion to its marginal. None if every world weighs 0."""
        steps = self.draft.finished("results").fused()
        tree = JunctionTree(self._factors, steps, _UpToScale(Integers()))
        found = _marginals(tree, self._options.progress)
        if found is None:
            return None
        marginals = {axis: cells([0] * size) for axis, size in self._sizes.items()}
        for axis, weights in marginals.items():
            weights[self._live[axis]] = found.get(axis, 1)
        return marginals
