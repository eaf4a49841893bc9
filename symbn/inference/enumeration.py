"""Inference world by world: the way for a joint table, and the reference for the others.

It stays apart from plans and `contract`, so that it and elimination can test each other.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from symbn import limits
from symbn.algebra.rings import Element, Integers, Ring, cells
from symbn.errors import TooLarge, count_text
from symbn.inference.conditioned import Best, ConditionedModel, Weights
from symbn.model.events import holds
from symbn.model.potential import Potential
from symbn.model.variable import Variable, worlds_of

_World = dict[str, int]
_Worlds = tuple[list[tuple[_World, Element]], Element]
"""Each world with its weight, and the denominator of those."""


def check_rows(variables: Sequence[Variable], what: str) -> None:
    rows = worlds_of(variables)
    if rows > limits.ANSWER_ROWS or len(variables) > 60:
        raise TooLarge(
            f"{what} over {len(variables)} variables would have {count_text(rows)} rows; "
            f"the limit is {limits.ANSWER_ROWS:,}. Ask about fewer variables."
        )


def _multiplied_out(factors: Sequence[Potential], ring: Ring) -> _Worlds:
    """Takes in one factor after another. For a network, that is the chain rule."""
    check_rows(list({v: None for factor in factors for v in factor.scope}), "the joint")
    worlds: list[tuple[_World, Element]] = [({}, 1)]
    denominator = 1
    for factor in factors:
        for variable in factor.scope:
            if variable.name not in worlds[0][0]:
                states = [{variable.name: position} for position in range(variable.size)]
                worlds = [(world | state, weight) for world, weight in worlds for state in states]
        scaled, scale = ring.scaled(factor.values.flat)
        entries, names = cells(scaled, factor.shape), factor.axes
        worlds = [(at, weight * entries[tuple([at[n] for n in names])]) for at, weight in worlds]
        denominator *= scale
    return worlds, denominator


def _worlds(conditioned: ConditionedModel, variables: Sequence[Variable], ring: Ring) -> _Worlds:
    model = conditioned.model
    if model.worlds is None:
        return _multiplied_out(conditioned.factors(variables), ring)
    weights, denominator = ring.scaled(model.worlds.values())
    worlds = [
        {v.name: v.index(state) for v, state in zip(model.variables, states, strict=True)}
        for states in model.worlds
    ]
    return list(zip(worlds, weights, strict=True)), denominator


def _totals(
    conditioned: ConditionedModel, variables: Sequence[Variable], ring: Ring
) -> tuple[dict[tuple[int, ...], Element], Element]:
    worlds, denominator = _worlds(conditioned, variables, ring)
    weightings = []
    for weighting in conditioned.weightings:
        scaled, scale = ring.scaled([*weighting.weights, weighting.rest])
        weightings.append((weighting.events, scaled))
        denominator *= scale

    def multipliers(world: _World) -> Iterator[Element]:
        for events, scaled in weightings:
            yield scaled[next((i for i, event in enumerate(events) if holds(event, world)), -1)]

    totals: dict[tuple[int, ...], Element] = {}
    for world, weight in worlds:
        if all(holds(event, world) for event in conditioned.events):
            place = tuple(world[variable.name] for variable in variables)
            totals[place] = totals.get(place, 0) + weight * math.prod(multipliers(world))
    return totals, denominator


def weigh(
    conditioned: ConditionedModel,
    variables: Sequence[Variable],
    ring: Ring,
    up_to_scale: bool = False,
) -> Weights:
    """As `elimination.weigh`."""
    totals, denominator = _totals(conditioned, variables, ring)
    weights = np.zeros([variable.size for variable in variables], dtype=object)
    for place, total in totals.items():
        weights[place] = total
    return Weights(weights, denominator)


def maximise(conditioned: ConditionedModel, targets: Sequence[Variable]) -> Best:
    """The heaviest assignments to the targets, with all else summed out."""
    totals, denominator = _totals(conditioned, targets, Integers())
    top = max(totals.values(), default=0)
    tied = sorted(place for place, total in totals.items() if total == top)
    assignments = [
        {target: target.states[i] for target, i in zip(targets, place, strict=True)}
        for place in tied[: limits.LISTED_TIES]
    ]
    return Best(top, denominator, len(tied), assignments)
