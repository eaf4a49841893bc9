"""All marginals from one plan, in two passes.

The way up is elimination, which keeps what each step makes. The way down gives each of those
results its complement: all the other factors, summed down to its scope. A result times its
complement is the joint of that scope. Nothing is divided, so zeros need no care.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from symbn.algebra.rings import Cells, Integers, cells
from symbn.inference.conditioned import Options
from symbn.inference.factor import Factor, contract, sizes_of
from symbn.inference.plan import Axis, PlanStep
from symbn.inference.planning import Draft
from symbn.inference.support import WORTH_NARROWING, live_states, only

_RING = Integers()


def _without_idle_axes(factor: Factor) -> Factor:
    """Summing out a variable that nothing below was seen of leaves such axes."""
    scope, array = factor
    stride, idle = array.size, {}
    for place, (axis, size) in enumerate(factor.sizes().items()):
        stride //= size
        if factor.cells.flat[stride * (size - 1)] == array.flat[0]:
            first = array[(slice(None),) * place + (slice(1),)]
            if (array == first).all():
                array, idle[axis] = first, 0
    return Factor(scope, array).restricted(idle)


def _summed(factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
    """Up to scale: a constant is left out, since it would only lengthen every entry."""
    return _without_idle_axes(contract([f for f in factors if f.scope], kept, _RING))


def _complements(
    outside: list[Factor],
    inside: Sequence[int],
    made: Mapping[int, Factor],
    steps: Mapping[int, PlanStep],
) -> Iterator[tuple[int, Factor]]:
    """For each result `inside`, the product of all else. In halves: there may be thousands."""
    if len(inside) == 1:
        yield inside[0], _summed(outside, steps[inside[0]].scope)
        return
    if len(inside) > 3:
        outside = [_summed(outside, {axis for i in inside for axis in steps[i].scope})]
    middle = len(inside) // 2
    for own, others in (inside[:middle], inside[middle:]), (inside[middle:], inside[:middle]):
        yield from _complements([*outside, *(made[i] for i in others)], own, made, steps)


def _two_passes(
    factors: Sequence[Factor], steps: dict[int, PlanStep], options: Options
) -> dict[Axis, Cells] | None:
    made, sizes = dict(enumerate(factors)), sizes_of(factors)
    smallest: dict[Axis, int] = {}
    for number in sorted(steps, key=lambda i: -math.prod(map(sizes.__getitem__, steps[i].scope))):
        smallest |= dict.fromkeys(steps[number].scope, number)
    found: dict[Axis, Cells] = {}
    complements: dict[int, Factor] = {}
    with options.progress.task("propagating", 3 * sum(s.cells for s in steps.values())) as advance:
        for number, step in steps.items():
            made[number] = _summed([made[i] for i in step.inputs], step.scope)
            advance(step.cells)
        if any(not scope and array == 0 for scope, array in made.values()):
            return None
        for number, step in reversed(steps.items()):
            outside = [complements.pop(number)] if step.scope else []
            given = [made[i] for i in step.inputs if i not in steps]
            results = [i for i in step.inputs if i in steps]
            if results:
                complements.update(_complements([*outside, *given], results, made, steps))
            for axis in step.scope:
                if smallest[axis] == number:
                    found[axis] = _summed([made[number], *outside], [axis]).along([axis])
            for axis in sizes_of(given).keys() - smallest.keys():
                inputs = [made[i] for i in step.inputs]
                found[axis] = _summed([*inputs, *outside], [axis]).along([axis])
            del made[number]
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
        found = _two_passes(self._factors, self.draft.finished("results").fused(), self._options)
        if found is None:
            return None
        marginals = {axis: cells([0] * size) for axis, size in self._sizes.items()}
        for axis, weights in marginals.items():
            weights[self._live[axis]] = found.get(axis, 1)
        return marginals
