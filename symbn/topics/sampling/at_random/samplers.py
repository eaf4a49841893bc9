"""The random samplers. Each yields its samples in batches, so memory does not grow with them."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.random import Generator

from symbn.errors import ImpossibleEvidence, QuestionError, listing
from symbn.model.events import Assignment
from symbn.model.variable import Variable
from symbn.progress import Advance
from symbn.topics.sampling.at_random.densities import (
    Columns,
    Density,
    Floats,
    LogFactor,
    log_weights,
)
from symbn.topics.sampling.at_random.zeros import possible_states

_BATCH_CELLS, _PILOT = 2**19, 1000
_REMEMBERED_CELLS = 2**21


@dataclass(frozen=True)
class Batch:
    columns: Columns
    logs: Floats
    """The logarithm of each sample's weight. A rejected sample has the weight 0."""


def _thresholds(logs: Floats) -> Floats:
    """Where each state's part of [0, 1) ends. A state of probability 0 gets an empty part."""
    ends = np.exp(logs - logs.max(axis=-1, keepdims=True)).cumsum(axis=-1)
    return ends[..., :-1] / ends[..., -1:]


def _batch_sizes(density: Density, count: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // len(density.tables))
    return (min(size, count - done) for done in range(0, count, size))


def ancestral(
    density: Density, count: int, random: Generator, clamps: bool, fixed: Assignment | None = None
) -> Iterator[Batch]:
    """Parents first. With `clamps` this is likelihood weighting, and else rejection sampling."""
    held = density.observed | {v: v.index(state) for v, state in (fixed or {}).items()}
    rows_of = {t.variable: density.logs(t).reshape(-1, t.variable.size) for t in density.tables}
    thresholds = {variable: _thresholds(rows).T.copy() for variable, rows in rows_of.items()}
    for size in _batch_sizes(density, count):
        # A row for each sample, so that a longer run starts with the samples of a shorter one.
        numbers = random.random((size, len(density.tables))).T.copy()
        columns: dict[str, Any] = {}
        logs = np.zeros(size)
        for table, own in zip(density.tables, numbers, strict=True):
            variable, rows = table.variable, np.zeros(size, np.intp)
            for parent in table.parents:
                rows = rows * parent.size + columns[parent.name]
            if clamps and variable in held:
                states = np.full(size, held[variable])
                logs += rows_of[variable][rows, states]
            else:
                states = np.zeros(size, np.intp)
                for ends in thresholds[variable]:
                    states += ends[rows] <= own
                if variable in held:
                    logs[states != held[variable]] = -np.inf
            columns[variable.name] = states
        for weighting in density.weightings:
            logs += log_weights(weighting, columns)
        yield Batch(columns, logs)


def possible_world(density: Density, random: Generator) -> dict[Variable, int]:
    """A world that agrees with the evidence. Raises `ImpossibleEvidence` if there is none."""
    batch = next(ancestral(density, _PILOT, random, clamps=True))
    if np.isneginf(batch.logs).all():
        batch = next(ancestral(density, 1, random, clamps=True, fixed=possible_states(density)))
    # Adding Gumbel noise picks a sample with a probability proportional to its weight.
    chosen = (batch.logs + random.gumbel(size=len(batch.logs))).argmax()
    return {v: int(batch.columns[v.name][chosen]) for v in density.network.variables}


def given_world(density: Density, start: Assignment) -> dict[Variable, int]:
    world = density.observed | {variable: variable.index(s) for variable, s in start.items()}
    if lacking := [variable for variable in density.network.variables if variable not in world]:
        raise QuestionError(f"the start needs a state for {listing(lacking)} too.")
    logs = (f.logs[tuple(world[variable] for variable in f.variables)] for f in density.factors)
    if world | density.observed != world or -np.inf in logs:
        raise ImpossibleEvidence("the start has probability 0, given the evidence. Choose another.")
    return world


def _resampler(
    variable: Variable, factors: Sequence[LogFactor], places: dict[Variable, int], remembered: int
) -> Callable[[list[int]], list[float]]:
    """From a world to the thresholds of the variable, which depend on its blanket alone."""
    blanket = list(dict.fromkeys(v for f in factors for v in f.variables if v != variable))
    # The spare place at the end of a world makes even a blanket of one variable give a tuple.
    around = itemgetter(*(places[member] for member in blanket), -1, -1)

    @lru_cache(remembered)
    def thresholds(states: tuple[int, ...]) -> list[float]:
        at: dict[Variable, Any] = dict(zip(blanket, states, strict=False)) | {variable: slice(None)}
        rows = [factor.logs[tuple(at[v] for v in factor.variables)] for factor in factors]
        return _thresholds(np.sum(rows, axis=0)).tolist()

    return lambda world: thresholds(around(world))


def gibbs(
    density: Density,
    start: dict[Variable, int],
    count: int,
    burn_in: int,
    thin: int,
    random: Generator,
    advance: Advance,
) -> Iterator[Batch]:
    """A round draws each unobserved variable in turn. Every `thin`th after `burn_in` is kept."""
    places = {table.variable: place for place, table in enumerate(density.tables)}
    holders: dict[Variable, list[LogFactor]] = {v: [] for v in places if v not in density.observed}
    for factor in density.factors:
        for variable in factor.variables:
            holders[variable].append(factor)
    remembered = _REMEMBERED_CELLS // (1 + sum(v.size + len(f) for v, f in holders.items()))
    draws = [(places[v], _resampler(v, own, places, remembered)) for v, own in holders.items()]
    world = [*map(start.__getitem__, places), 0]
    done = -burn_in
    for size in _batch_sizes(density, burn_in + count * thin):
        kept = []
        for numbers in random.random((size, len(draws))).tolist():
            for (place, thresholds), number in zip(draws, numbers, strict=True):
                world[place] = bisect_right(thresholds(world), number)
            done += 1
            if done > 0 and done % thin == 0:
                kept.append(world[:-1])
        advance(size)
        if kept:
            columns = dict(zip((v.name for v in places), np.array(kept).T, strict=True))
            yield Batch(columns, np.zeros(len(kept)))
