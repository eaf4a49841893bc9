"""The heaviest assignments by max-product elimination, with all their ties."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from symbn import limits
from symbn.algebra.rings import Cells, Integers
from symbn.inference.conditioned import Best, ConditionedModel
from symbn.inference.elimination import balanced_product, factors_of
from symbn.inference.factor import Factor, product
from symbn.inference.plan import Axis, Scope
from symbn.inference.planning import Draft
from symbn.inference.running import MaxProduct, SumProduct, run
from symbn.inference.sentences import GateEncoding
from symbn.model.variable import Variable


class _Choice(NamedTuple):
    """For each assignment to `scope`, which positions of `variable` reach the maximum."""

    variable: Axis
    scope: Scope
    reaches: Cells

    def positions(self, chosen: dict[Axis, int]) -> list[int]:
        return np.flatnonzero(self.reaches[tuple(chosen[axis] for axis in self.scope)]).tolist()


def _trace_back(choices: list[_Choice]) -> Iterator[dict[Axis, int]]:
    """Every way through the choices, from the last one made. No way leads to a dead end."""
    chosen: dict[Axis, int] = {}
    untried: list[list[int]] = []
    while True:
        if len(untried) < len(choices):
            untried.append(choices[-1 - len(untried)].positions(chosen))
        else:
            yield chosen
            while untried and not untried[-1]:
                untried.pop()
            if not untried:
                return
        chosen[choices[-len(untried)].variable] = untried[-1].pop(0)


def maximise(conditioned: ConditionedModel, targets: Sequence[Variable]) -> Best:
    """Sum out all other variables, then maximise out the targets. All entries are fractions."""
    ring, options = Integers(), conditioned.options
    encoding = GateEncoding(ring, conditioned.model)
    built = factors_of(conditioned, targets, encoding)
    maximised: dict[Axis, None] = dict.fromkeys(target.name for target in targets)
    settled = {*maximised, *(variable.name for variable in conditioned.observed)}
    maximised |= {axis: None for axis, spoken in enumerate(encoding.helpers) if spoken <= settled}
    summed = {axis: None for f in built.factors for axis in f.scope if axis not in maximised}
    plan = Draft(built.factors, [summed, maximised], options).finished("products")

    live, steps = dict(enumerate(built.factors)), plan.numbered()
    sums = {number: step for number, step in steps.items() if step.variable in summed}
    maxima = {number: step for number, step in steps.items() if number not in sums}
    both = chain(
        run(sums, live, SumProduct(ring)), run(maxima, live, MaxProduct(ring), with_products=True)
    )
    ties: dict[int, Factor] = {}
    choices = []
    for number, step, top, weights in options.progress.over(both, "maximising", len(steps)):
        if weights is None:
            continue
        axes = (*top.scope, step.variable)
        reaches = weights.along(axes) == top.cells[..., None]
        choices.append(_Choice(step.variable, top.scope, reaches))
        counts = product((ties.pop(i) for i in step.inputs if i in ties), ring).along(axes)
        reaching = np.where(reaches, counts, 0)
        ties[number] = Factor(top.scope, reaching.sum(axis=-1, keepdims=True)[..., 0])

    assignments = [
        {target: target.states[chosen[target.name]] for target in targets}
        for chosen in islice(_trace_back(choices), limits.LISTED_TIES)
    ]
    return Best(
        int(product(live.values(), ring).cells.item()),
        balanced_product(built.denominators),
        int(product(ties.values(), ring).cells.item()),
        assignments,
    )
