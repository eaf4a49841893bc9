"""One seeded run of a sampler, which can be replayed instead of being stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import cached_property

import numpy as np

from symbn import limits
from symbn.errors import QuestionError, TooLarge, UndefinedValue
from symbn.model.events import Assignment
from symbn.model.variable import Variable
from symbn.topics.sampling.at_random import samplers
from symbn.topics.sampling.at_random.densities import Density, Floats
from symbn.topics.sampling.at_random.samplers import Batch
from symbn.topics.sampling.at_random.tallies import Estimand, Tally
from symbn.topics.sampling.at_random.zeros import chain_warnings
from symbn.topics.sampling.names import Sampler
from symbn.working import records as rec

_FEW = 100
_WEIGHT_DIGITS = 12


def _decimals(logs: Floats) -> list[Decimal]:
    """The weights with these logarithms, which may be far too small for floats."""
    context = Context(prec=_WEIGHT_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
    distinct, places = np.unique(logs, return_inverse=True)
    weights = [context.normalize(context.exp(Decimal(log))) for log in distinct.tolist()]
    return [weights[place] for place in places.tolist()]


@dataclass(frozen=True)
class Run:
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
            return samplers.given_world(self.density, self.start)
        return samplers.possible_world(self.density, np.random.default_rng([self.seed, 1]))

    def batches(self, what: str = "sampling") -> Iterator[Batch]:
        """Every call gives the same samples. Impossible evidence is refused before the first."""
        density, random = self.density, np.random.default_rng(self.seed)
        world = self._first_world if self.method != "forward" else {}
        with density.conditioned.options.progress.task(what, self._rounds) as advance:
            if self.method == "gibbs":
                schedule = self.count, self.burn_in, self.thin
                yield from samplers.gibbs(density, world, *schedule, random, advance)
                return
            for batch in samplers.ancestral(
                density, self.count, random, self.method == "weighting"
            ):
                yield batch
                advance(len(batch.logs))

    def rows(self, what: str = "sampling") -> Iterator[tuple[str | Decimal, ...]]:
        """The states of each sample that is not rejected and, in weighting, then its weight."""
        variables = self.density.network.variables
        names = [np.array(variable.states, object) for variable in variables]
        for batch in self.batches(what):
            kept = np.isfinite(batch.logs) | (self.method == "weighting")
            pairs = zip(variables, names, strict=True)
            columns = [states[batch.columns[v.name][kept]].tolist() for v, states in pairs]
            if self.method == "weighting":
                columns.append(_decimals(batch.logs))
            yield from zip(*columns, strict=True)

    def tally(self, targets: Sequence[Estimand]) -> Tally:
        rows = sum(len(target.rows) for target in targets)
        if rows > limits.ESTIMATES:
            raise TooLarge(
                f"a run estimates at most {limits.ESTIMATES:,} probabilities, not {rows:,}. "
                "Ask a question about fewer variables."
            )
        tally = Tally(targets, self.count, self.method == "gibbs", rows <= limits.PLOT_LINES)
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
            found.append((
                f"These samples are worth only about {tally.effective:.0f} of equal weight, so the "
                "standard errors are unreliable too. Draw more, or choose another method.",
            ))  # fmt: skip
        return found
