"""Posteriors in linear Gaussian networks against pgmpy's floats, and long runs of the filter.

A posterior is the first on a model that is built anew, outside the time. pgmpy's row of evidence
is built outside the time too.
"""

import math
import random
from functools import partial
from typing import Any

import symbn
from benchmarks.harness import duration, first_run, process_memory, seconds, table
from symbn import gaussian

SIZE, SEEDS = 50, range(5)
WALK = "X[0] ~ N(0, 1)\nX[t] ~ N(X[t-1], 2)\nY[t] ~ N(X[t], 1)"
TRACK = """
X[0], V[0] ~ N(0, 1)
X[t] ~ N(X[t-1] + V[t-1], 1/2)
V[t] ~ N(V[t-1], 1/4)
Y[t] ~ N(X[t], 2)
"""


def network(seed: int) -> gaussian.GaussianNetwork:
    """One to three parents each, with coefficients of one decimal place."""
    chance = random.Random(seed)

    def equation(place: int) -> gaussian.NormalEquation:
        parents = chance.sample(range(place), min(place, chance.randint(1, 3)))
        weights = {f"X{n}": f"{chance.choice('+-')}.{chance.randint(1, 9)}" for n in parents}
        mean, variance = chance.randint(-3, 3), chance.randint(1, 4)
        return gaussian.normal(f"X{place}", mean, weights=weights, variance=variance)

    return gaussian.GaussianNetwork(map(equation, range(SIZE)))


def times(seed: int, observed: int, asked: int) -> tuple[float, float]:
    import pandas

    chance = random.Random(seed)
    names = chance.sample([f"X{place}" for place in range(SIZE)], observed + asked)
    given, targets = {name: chance.randint(-5, 5) for name in names[asked:]}, names[:asked]
    row = pandas.DataFrame({name: [float(value)] for name, value in given.items()})

    def in_floats(peer: Any) -> Any:
        return peer.predict_probability(row)

    exactly = partial(gaussian.distribution, variables=targets, given=given)
    found, (order, means, covariance) = (
        exactly(network(seed)),
        in_floats(symbn.to_pgmpy(network(seed))),
    )
    place = order.index(targets[0])
    pairs = (found.mean[0], means[0][place]), (found.covariance[0][0], covariance[place][place])
    assert all(math.isclose(a, b, abs_tol=1e-5) for a, b in pairs), "symbn and pgmpy differ"
    ours = first_run(partial(network, seed), exactly)
    return ours, first_run(lambda: symbn.to_pgmpy(network(seed)), in_floats)


def posterior_row(observed: int, asked: int) -> list[object]:
    pairs = [times(seed, observed, asked) for seed in SEEDS]
    ours, theirs = (sum(own) / len(pairs) for own in zip(*pairs, strict=True))
    worst = max(a / b for a, b in pairs)
    return [
        observed,
        asked,
        duration(ours),
        duration(theirs),
        f"{ours / theirs:.2f}",
        f"{worst:.2f}",
    ]


def filter_row(name: str, text: str, is_smoothing: bool = False) -> list[object]:
    model, cells, taken = symbn.parse(text), [], []
    for steps in 100, 1_000:
        chance = random.Random(0)
        given = {f"Y[{step}]": chance.randint(-9, 9) for step in range(1, steps + 1)}
        run = partial(gaussian.distribution, model, f"X[{1 if is_smoothing else steps}]", given)
        digits = round(run().covariance[0][0].q.bit_length() * math.log10(2))
        taken.append((seconds(run), steps * digits))
        cells += duration(taken[-1][0]), digits
    return [name, *cells, *(f"{b / a:.0f}" for a, b in zip(*taken, strict=True))]


def run() -> None:
    sizes = (5, 1), (10, 1), (25, 1), (10, 5), (25, 25), (10, 40)
    header = ["observed", "asked", "symbn", "pgmpy", "ratio", "on the worst network"]
    title = f"A posterior on {SIZE} variables, the mean of {len(SEEDS)} networks"
    table(title, header, [posterior_row(*own) for own in sizes])
    rows = [
        filter_row("a random walk", WALK),
        filter_row("position and velocity", TRACK),
        filter_row("the same, smoothed", TRACK, is_smoothing=True),
    ]
    header = ["filter", "100 steps", "digits", "1,000 steps", "digits"]
    header += "times as long", "times the digits, over all steps"
    table(f"The Kalman filter; {process_memory()}", header, rows)
