"""Inference world by world: the way for a joint table, and the reference for a network."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from symbn import limits
from symbn.algebra.rings import Element, Integers, Ring
from symbn.errors import TooLarge
from symbn.inference.conditioned import Best, ConditionedModel, Weights
from symbn.inference.memory import count_text
from symbn.model.events import holds
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.variable import Variable

_World = dict[str, int]


def check_rows(variables: Sequence[Variable], what: str) -> None:
    rows = math.prod(variable.size for variable in variables)
    if rows > limits.ANSWER_ROWS or len(variables) > 60:
        raise TooLarge(
            f"{what} over {len(variables)} variables would have {count_text(rows)} rows; "
            f"the limit is {limits.ANSWER_ROWS:,}. Ask about fewer variables."
        )


def _network_worlds(
    network: Network, names: list[str], ring: Ring
) -> tuple[list[tuple[_World, Element]], Element]:
    """The chain rule, one variable after another."""
    check_rows([network.variable(name) for name in names], "the joint")
    worlds: list[tuple[_World, Element]] = [({}, 1)]
    denominator = 1
    for name in names:
        table = network.tables[name]
        entries, scale = ring.scaled(table.values.flat)
        denominator *= scale
        longer = []
        for world, weight in worlds:
            for position in range(table.variable.size):
                place = [*(world[parent.name] for parent in table.parents), position]
                entry = entries[np.ravel_multi_index(place, table.shape)]
                longer.append((world | {name: position}, weight * entry))
        worlds = longer
    return worlds, denominator


def _joint_worlds(joint: Joint, ring: Ring) -> tuple[list[tuple[_World, Element]], Element]:
    weights, denominator = ring.scaled(joint.worlds.values())
    worlds = [
        {v.name: v.index(state) for v, state in zip(joint.variables, states, strict=True)}
        for states in joint.worlds
    ]
    return list(zip(worlds, weights, strict=True)), denominator


def _totals(
    conditioned: ConditionedModel, variables: Sequence[Variable], ring: Ring
) -> tuple[dict[tuple[int, ...], Element], Element]:
    model = conditioned.model
    if isinstance(model, Joint):
        worlds, denominator = _joint_worlds(model, ring)
    else:
        worlds, denominator = _network_worlds(
            Network.of(model, "this"), conditioned.relevant(variables), ring
        )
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
    cells = np.zeros([variable.size for variable in variables], dtype=object)
    for place, total in totals.items():
        cells[place] = total
    return Weights(cells, denominator)


def maximise(conditioned: ConditionedModel, targets: Sequence[Variable]) -> Best:
    """As `maximisation.maximise`."""
    totals, denominator = _totals(conditioned, targets, Integers())
    top = max(totals.values(), default=0)
    tied = sorted(place for place, total in totals.items() if total == top)
    assignments = [
        {target: target.states[i] for target, i in zip(targets, place, strict=True)}
        for place in tied[: limits.LISTED_TIES]
    ]
    return Best(top, denominator, len(tied), assignments)
