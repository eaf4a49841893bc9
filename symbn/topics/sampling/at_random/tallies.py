"""Estimates and their standard errors, from sums that do not grow with the samples."""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from symbn import limits
from symbn.errors import QuestionError, TooLarge
from symbn.inference.conditional import assignments
from symbn.model.events import Event, Ranging, bound, conjuncts, holds, joined, ranging_in
from symbn.topics.sampling.at_random.densities import Batch, Floats

_BLOCKS, _CHECKPOINTS = 1024, 200


class Estimand:
    """An event, or, where variables range in it, one for each row of their table."""

    def __init__(self, event: Event) -> None:
        self.event, self.variables = event, ranging_in(event)
        self.rest = joined("and", (e for e in conjuncts(event) if not isinstance(e, Ranging)))
        if inside := ranging_in(self.rest):
            raise QuestionError(f"name a state of {inside[0]} where it stands inside a sentence.")
        self.rows = list(assignments(self.variables, "a table"))
        self.events = [bound(event, row) for row in self.rows]

    def row_numbers(self, batch: Batch) -> np.ndarray:
        """For each sample, the row that holds in it, or one past the last."""
        numbers = np.zeros(len(batch.logs), np.intp)
        for variable in self.variables:
            numbers = numbers * variable.size + batch.columns[variable.name]
        return np.where(holds(self.rest, batch.columns), numbers, len(self.rows))


def _long_run_variance(series: Floats) -> float:
    """The sum of the autocovariances at all lags, by Geyer's initial positive sequence."""
    count, centred = len(series), series - series.mean()
    covariances = np.correlate(centred, centred, "full")[count - 1 :] / count
    pairs = covariances[:-1:2] + covariances[1::2]
    leading = pairs[np.logical_and.accumulate(pairs > 0)]
    # A chain whose samples alternate is not trusted to beat independent ones.
    return max(2 * leading.sum() - covariances[0], covariances[0])


class Tally:
    """Weighted counts for the rows of some targets, one after another, over `count` samples."""

    def __init__(self, targets: Sequence[Estimand], count: int, is_chain: bool) -> None:
        self._targets, self._seen = targets, 0
        self._starts = np.cumsum([0, *(len(target.rows) for target in targets)])
        size = int(self._starts[-1])
        if size > limits.ESTIMATES:
            raise TooLarge(
                f"a run estimates at most {limits.ESTIMATES:,} probabilities, not {size:,}. "
                "Ask a question about fewer variables."
            )
        self.kept, self.scale = 0, -math.inf
        """All weights are in units of exp(scale), the largest so far."""
        self.sums, self._squares = np.zeros(size), np.zeros(size)
        self.total, self._total_squares = 0.0, 0.0
        # A chain's samples are also counted in blocks, whose series shows their autocorrelation.
        self._block = math.ceil(count / _BLOCKS)
        self._blocks = np.zeros((math.ceil(count / self._block), size)) if is_chain else None
        stops = np.geomspace(1, count, _CHECKPOINTS if size <= limits.PLOT_LINES else 0).round()
        self._stops = sorted(set(map(int, stops)))
        self.trace: dict[int, Floats] = {}
        """The estimates after some numbers of samples."""

    def add(self, batch: Batch) -> None:
        size, scale = len(batch.logs), max(self.scale, batch.logs.max())
        if scale > -math.inf:
            shrink, self.scale = math.exp(self.scale - scale), scale
            self.sums *= shrink
            self.total *= shrink
            self._squares *= shrink**2
            self._total_squares *= shrink**2
            self._count(batch, np.exp(batch.logs - scale))
        self._seen += size

    def _count(self, batch: Batch, weights: Floats) -> None:
        numbers = [target.row_numbers(batch) for target in self._targets]

        def summed(weights: Floats) -> Floats:
            parts = (
                np.bincount(own[: len(weights)], weights, len(target.rows) + 1)[:-1]
                for target, own in zip(self._targets, numbers, strict=True)
            )
            return np.concatenate([[], *parts])

        for stop in self._stops:
            if 0 < stop - self._seen <= len(weights):
                first = weights[: stop - self._seen]
                if total := self.total + first.sum():
                    self.trace[stop] = (self.sums + summed(first)) / total
        if self._blocks is not None:
            blocks = (self._seen + np.arange(len(weights))) // self._block
            for target, start, own in zip(self._targets, self._starts, numbers, strict=False):
                inside = own < len(target.rows)
                np.add.at(self._blocks, (blocks[inside], start + own[inside]), 1)
        self.kept += int(np.isfinite(batch.logs).sum())
        self.sums += summed(weights)
        self._squares += summed(weights**2)
        self.total += weights.sum()
        self._total_squares += (weights**2).sum()

    @property
    def estimates(self) -> Floats:
        return np.minimum(self.sums / self.total, 1)

    @property
    def effective(self) -> float:
        """How many samples of equal weight these are worth."""
        return self.total**2 / self._total_squares

    @property
    def errors(self) -> Floats:
        if self._blocks is not None:
            whole = self._blocks[: self._seen // self._block] / self._block
            variances = [_long_run_variance(column) for column in whole.T]
            return np.sqrt(np.array(variances) * self._block / self._seen)
        # The delta method for a ratio: Σ w² (x - p)² / (Σ w)², where x is 0 or 1.
        share, others = self.estimates, np.maximum(self._total_squares - self._squares, 0)
        return np.sqrt(self._squares * (1 - share) ** 2 + others * share**2) / self.total

    def text(self, total: float) -> str:
        """One of the sums: a count, or else a weight to six digits."""
        if self.scale == 0 and float(total).is_integer():
            return f"{total:,.0f}"
        return f"≈ {Decimal(total) * Decimal(self.scale).exp():.6g}" if total else "0"
