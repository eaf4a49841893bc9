"""Structural EM (Friedman, 1997): a local search for a graph, in floats, on data with gaps.

Each round fills in the gaps with the current network, finds a graph for the completed rows, and
fits its tables by EM. The new graph is kept only if it raises the score of the data as they are.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from symbn.model.variable import worlds_of
from symbn.progress import SILENT, Progress
from symbn.topics.learning.data import Arrays, Data, Families, weights_of
from symbn.topics.learning.em import EmRun, converge
from symbn.topics.learning.estimation import Prior, checked, normalised
from symbn.topics.learning.posteriors import completions, row_counts
from symbn.topics.learning.structure.scores import Criterion

Search: TypeAlias = Callable[[Data, Families], Families]
"""From complete data and the current graph to the next graph."""

_COMPLETED_ROWS = 100_000
_MOST_ROUNDS = 50
# Between rounds the tables need only be near their best.
_TOLERANCE, _MOST_STEPS = 1e-6, 100
_LEAST_GAIN = 1e-6
# The completed rows' weights are multiples of one over this, as the scores need integers.
_GRAIN = 2**24
# Added to each count at the start of a round, as EM can never leave an entry of 0.
_SMOOTHING = 1e-3


@dataclass(frozen=True)
class Round:
    families: Families
    log_likelihood: float
    score: float
    tables: Arrays = field(compare=False)


def _completed(data: Data, families: Families, tables: Arrays, seed: int) -> Data:
    most = max(2, _COMPLETED_ROWS // len(data))
    codes, rows, shares = completions(data, families, tables, most, np.random.default_rng(seed))
    counts = row_counts(data, exact=False)[rows] * shares
    weights = weights_of([max(1, round(count * _GRAIN)) for count in counts.tolist()])
    whole = replace(data, codes=codes, weights=weights, lines=data.lines[rows], unit=_GRAIN)
    return whole.merged(data.variables)


def _score(data: Data, families: Families, log: float, criterion: Criterion | None) -> float:
    if criterion is None:
        return log
    for *parents, variable in families.values():
        free = worlds_of(parents) * (variable.size - 1)
        log -= free / 2 * math.log(float(data.total))
        log += sum(math.log(float(criterion.weight(p.name, variable.name))) for p in parents)
    return log


def structural_em(
    data: Data,
    families: Families,
    start: Arrays,
    search: Search,
    criterion: Criterion | None,
    prior: Prior,
    seed: int = 0,
    progress: Progress = SILENT,
) -> tuple[list[Round], EmRun]:
    """The graphs that were kept, and the last one's tables. The score is BIC or, without a
    `criterion`, the log-likelihood. The starting graph only serves to fill in the gaps at first."""

    def fitted(families: Families, tables: Arrays) -> EmRun:
        return converge(data, families, tables, Prior(), progress, _TOLERANCE, _MOST_STEPS)

    rounds: list[Round] = []
    with progress.task("structural EM"):
        run = fitted(families, start)
        while len(rounds) < _MOST_ROUNDS:
            completed = _completed(data, families, run.tables, seed + len(rounds))
            found = checked(search(completed, families))
            if rounds and found == families:
                break
            counts = {n: completed.tally(f) / _GRAIN + _SMOOTHING for n, f in found.items()}
            better = fitted(found, {name: normalised(own) for name, own in counts.items()})
            score = _score(data, found, better.logs[-1], criterion)
            if rounds and score <= rounds[-1].score + _LEAST_GAIN:
                break
            families, run = found, better
            rounds.append(Round(families, run.logs[-1], score, run.tables))
        return rounds, converge(data, families, run.tables, prior, progress)
