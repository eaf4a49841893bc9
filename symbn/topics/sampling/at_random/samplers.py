"""The random samplers. Each yields its samples in batches, so memory does not grow with them."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.random import Generator

from symbn import limits
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge, UndefinedValue, listing
from symbn.model.events import Assignment
from symbn.model.variable import Variable
from symbn.progress import Advance
from symbn.topics.sampling.at_random.densities import Batch, Density, Floats, LogFactor, log_weights
from symbn.topics.sampling.at_random.starts import world_by_factors
from symbn.topics.sampling.at_random.tallies import Estimand, Tally
from symbn.topics.sampling.at_random.zeros import chain_warnings, possible_states
from symbn.topics.sampling.names import Sampler
from symbn.working import records as rec

_BATCH_CELLS, _PILOT = 2**19, 1000
_REMEMBERED_CELLS = 2**21
_FEW = 100
_WEIGHT_DIGITS = 12


def _thresholds(logs: Floats) -> Floats:
    """Where each state's part of [0, 1) ends. A state of probability 0 gets an empty part."""
    ends = np.exp(logs - logs.max(axis=-1, keepdims=True)).cumsum(axis=-1)
    return ends[..., :-1] / ends[..., -1:]


def _batch_sizes(density: Density, count: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // len(density.order))
    return (min(size, count - done) for done in range(0, count, size))


def _ancestral(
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


def _possible_world(density: Density, random: Generator) -> dict[Variable, int]:
    """A world that agrees with the evidence. Raises `ImpossibleEvidence` if there is none."""
    if not density.tables:
        return world_by_factors(density, random)
    batch = next(_ancestral(density, _PILOT, random, clamps=True))
    if np.isneginf(batch.logs).all():
        batch = next(_ancestral(density, 1, random, clamps=True, fixed=possible_states(density)))
    # Adding Gumbel noise picks a sample with a probability proportional to its weight.
    chosen = (batch.logs + random.gumbel(size=len(batch.logs))).argmax()
    return {v: int(batch.columns[v.name][chosen]) for v in density.model.variables}


def _given_world(density: Density, start: Assignment) -> dict[Variable, int]:
    world = density.observed | {variable: variable.index(s) for variable, s in start.items()}
    if lacking := [variable for variable in density.model.variables if variable not in world]:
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


def _decimals(logs: Floats) -> list[Decimal]:
    """The weights with these logarithms, which may be far too small for floats."""
    context = Context(prec=_WEIGHT_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
    distinct, places = np.unique(logs, return_inverse=True)
    weights = [context.normalize(context.exp(Decimal(log))) for log in distinct.tolist()]
    return [weights[place] for place in places.tolist()]


@dataclass(frozen=True)
class Run:
    """One seeded run of a sampler, which can be replayed instead of being stored."""

    density: Density
    method: Sampler
    count: int
    seed: int
    burn_in: int = 0
    thin: int = 1
    start: Assignment | None = None

    def __post_init__(self) -> None:
        for what, number, least in (
            ("the number of samples", self.count, 1),
            ("the seed", self.seed, 0),
            ("the burn-in", self.burn_in, 0),
            ("the thinning", self.thin, 1),
        ):
            if not isinstance(number, int) or number < least:
                raise QuestionError(f"{what} is a whole number from {least} up, not {number!r}.")
        if self._rounds > limits.SAMPLES:
            raise TooLarge(f"a run makes at most {limits.SAMPLES:,} samples, kept or not.")

    @property
    def _rounds(self) -> int:
        return self.burn_in + self.count * self.thin

    @cached_property
    def _first_world(self) -> dict[Variable, int]:
        if self.start:
            return _given_world(self.density, self.start)
        return _possible_world(self.density, np.random.default_rng([self.seed, 1]))

    def batches(self, what: str = "sampling") -> Iterator[Batch]:
        """Every call gives the same samples. Impossible evidence is refused before the first."""
        density, random = self.density, np.random.default_rng(self.seed)
        world = self._first_world if self.method != "forward" else {}
        with density.conditioned.options.progress.task(what, self._rounds) as advance:
            if self.method == "gibbs":
                yield from self._gibbs(world, random, advance)
                return
            for batch in _ancestral(density, self.count, random, self.method == "weighting"):
                yield batch
                advance(len(batch.logs))

    def _gibbs(
        self, start: dict[Variable, int], random: Generator, advance: Advance
    ) -> Iterator[Batch]:
        """Each round draws every unobserved variable. Every `thin`th after `burn_in` is kept."""
        density = self.density
        places = {variable: place for place, variable in enumerate(density.order)}
        holders = density.holders
        remembered = _REMEMBERED_CELLS // (1 + sum(v.size + len(f) for v, f in holders.items()))
        draws = [(places[v], _resampler(v, own, places, remembered)) for v, own in holders.items()]
        world = [*map(start.__getitem__, places), 0]
        done = -self.burn_in
        for size in _batch_sizes(density, self._rounds):
            kept = []
            for numbers in random.random((size, len(draws))).tolist():
                for (place, thresholds), number in zip(draws, numbers, strict=True):
                    world[place] = bisect_right(thresholds(world), number)
                done += 1
                if done > 0 and done % self.thin == 0:
                    kept.append(world[:-1])
            advance(size)
            if kept:
                columns = dict(zip((v.name for v in places), np.array(kept).T, strict=True))
                yield Batch(columns, np.zeros(len(kept)))

    def rows(self, what: str = "sampling") -> Iterator[tuple[str | Decimal, ...]]:
        """The states of each sample that is not rejected and, in weighting, then its weight."""
        variables = self.density.model.variables
        names = [np.array(variable.states, object) for variable in variables]
        for batch in self.batches(what):
            kept = np.isfinite(batch.logs) | (self.method == "weighting")
            pairs = zip(variables, names, strict=True)
            columns = [states[batch.columns[v.name][kept]].tolist() for v, states in pairs]
            if self.method == "weighting":
                columns.append(_decimals(batch.logs))
            yield from zip(*columns, strict=True)

    def tally(self, targets: Sequence[Estimand]) -> Tally:
        tally = Tally(targets, self.count, self.method == "gibbs")
        for batch in self.batches():
            tally.add(batch)
        if not tally.kept:
            better = "weighting" if self.method == "rejection" else "gibbs"
            raise UndefinedValue(
                f"the evidence is possible, but so rare that none of {self.count:,} samples agrees "
                f"with it. Draw more, or choose the method {better}."
            )
        return tally

    def warnings(self, tally: Tally) -> list[rec.Text]:
        found = chain_warnings(self.density) if self.method == "gibbs" else []
        if tally.effective < _FEW <= self.count:
            other = ", or choose another method" if self.density.tables else ""
            found.append((
                f"These samples are worth only about {tally.effective:.0f} of equal weight, so the "
                f"standard errors are unreliable too. Draw more{other}.",
            ))  # fmt: skip
        return found
