"""A possible world of a Markov network, from which a Gibbs chain can start."""

from itertools import count
from typing import Any

import numpy as np
from numpy.random import Generator

from symbn.algebra.region import Region
from symbn.errors import ImpossibleEvidence, Message, Option, TooLarge
from symbn.inference.conditional import impossible
from symbn.inference.conditioned import ConditionedModel
from symbn.inference.explanation import most_probable
from symbn.model.markov_network import MarkovFactor, MarkovNetwork
from symbn.model.variable import Variable
from symbn.topics.sampling.at_random.densities import Density

_TRIES = 5


def _greedy_world(density: Density, random: Generator) -> dict[Variable, int] | None:
    """Each state is drawn by the most that its factors can still give. None at a dead end."""
    world: dict[Variable, int] = {}
    for variable, factors in density.holders.items():
        logs = random.gumbel(size=variable.size)
        for factor in factors:
            at: list[Any] = [world.get(v, slice(None)) for v in factor.variables]
            still_open = [v for v in factor.variables if v not in world]
            others = tuple(axis for axis, v in enumerate(still_open) if v != variable)
            logs = logs + factor.logs[tuple(at)].max(axis=others)
        if np.isneginf(logs).all():
            return None
        world[variable] = int(logs.argmax())
    return world


def _searched_world(density: Density) -> dict[Variable, int]:
    """By elimination on the factors that have zeros, with 1 for every other weight."""
    names = (name for n in count() if not density.model.find_variable(name := f"zeros{n}"))
    flags = [
        MarkovFactor(
            next(names), factor.variables, np.isfinite(factor.logs).astype(int).ravel().tolist()
        )
        for factor in density.factors
        if np.isneginf(factor.logs).any()
    ]
    model = MarkovNetwork(flags, variables=density.holders)
    try:
        best = most_probable(
            ConditionedModel(model, density.conditioned.options), None, lambda: Region(())
        )
    except ImpossibleEvidence:
        raise impossible(density.conditioned) from None
    except TooLarge:
        raise TooLarge(
            Message(
                "the zeros in the factors tie too many variables together to find a possible "
                "world. Give one with ",
                Option("start"),
                ".",
            )
        ) from None
    return {variable: variable.index(state) for variable, state in best.assignments[0].items()}


def world_by_factors(density: Density, random: Generator) -> dict[Variable, int]:
    """A world that agrees with the evidence. Raises `ImpossibleEvidence` if there is none."""
    if any(np.isneginf(factor.logs).all() for factor in density.factors):
        raise impossible(density.conditioned)
    for _ in range(_TRIES):
        if (world := _greedy_world(density, random)) is not None:
            return density.observed | world
    return density.observed | _searched_world(density)
