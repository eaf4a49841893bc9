"""The search for a quick plan. It goes on only while it costs less than the plan would."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from symbn.algebra.matrices import FLINT_ENTRY, product_time
from symbn.inference import ordering
from symbn.inference.plan import Axis, Plan, PlanStep, Scope, Stages, greedy_plans, sweeping_plan

# Nanoseconds of running the plan, for each axis, that justify one more try.
TRY = 500_000
_MOST_RESTARTS = 60
# Past this many products no luck with the order makes a plan fit, so it is refused promptly.
_HOPELESS = 10**13


class Shapes(NamedTuple):
    """All that planning knows of the factors. `bits` is the length of each one's entries."""

    scopes: Sequence[Scope]
    sizes: Mapping[Axis, int]
    bits: Sequence[int]


class Extent(NamedTuple):
    """How many entries a factor has, and how long they are."""

    entries: int
    bits: int


def extents(
    steps: Mapping[int, PlanStep], shapes: Shapes
) -> Iterator[tuple[int, Extent, Extent, Extent]]:
    """For each step its number, the product of its smaller inputs, the largest, and the result."""
    scopes, size = dict(enumerate(shapes.scopes)), shapes.sizes.__getitem__
    known = {i: Extent(math.prod(map(size, scopes[i])), b) for i, b in enumerate(shapes.bits)}
    for number, step in steps.items():
        *smaller, largest = sorted(step.inputs, key=known.__getitem__)
        axes = set(chain.from_iterable(map(scopes.__getitem__, smaller)))
        left = Extent(math.prod(map(size, axes)), sum([known[i].bits for i in smaller]))
        scopes[number] = step.scope
        known[number] = Extent(math.prod(map(size, step.scope)), left.bits + known[largest].bits)
        yield number, left, known[largest], known[number]


def running_time(plan: Plan, shapes: Shapes) -> float:
    """In nanoseconds, roughly. Long entries make a product dear, most of all on both sides."""
    if plan.cost > _HOPELESS:
        return plan.cost * 10**9
    steps, total = plan.fused(), 0.0
    for number, left, right, result in extents(steps, shapes):
        products, entries = steps[number].cells, left.entries + right.entries + result.entries
        total += products * product_time(left.bits, right.bits)
        total += min(products * FLINT_ENTRY / 4, entries * FLINT_ENTRY)
        total += result.entries * result.bits / 10
    return total


def improved(plan: Plan, shapes: Shapes, stages: Stages, passes: int) -> Plan:
    """The quickest of `plan` and those of a sweep, of min-fill and of seeded restarts.

    `passes` is the work to be done along the plan, counted in eliminations.
    """
    bases = ordering.WEIGHTED_MIN_FILL, ordering.MIN_FILL, ordering.MIN_SIZE
    restarts = (ordering.jittered(bases[seed % 3], seed) for seed in range(_MOST_RESTARTS))
    others = greedy_plans(shapes.scopes, shapes.sizes, stages, chain(bases[:2], restarts))
    least = running_time(plan, shapes)
    swept = sweeping_plan(shapes.scopes, shapes.sizes, stages)
    if swept and swept.largest <= plan.largest and (time := running_time(swept, shapes)) < least:
        plan, least = swept, time
    for tries in range(1, _MOST_RESTARTS + 3):
        is_quick = least * passes < TRY * len(shapes.sizes) * tries
        # Restarts only vary the greedy orders, so they are spared where a sweep beats those.
        if is_quick or (tries > 2 and (plan is swept or plan.cost > _HOPELESS)):
            break
        other = next(others)
        if (time := running_time(other, shapes)) < least:
            plan, least = other, time
    return plan
