"""Z and all marginals of Markov networks, against pyAgrum's Markov random fields.

pyAgrum has no call for Z, so it is the weight of one world over that world's probability.
"""

import math
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from flint import fmpz

import symbn
from benchmarks.harness import duration, process_memory, seconds, shared, table
from symbn.algebra.rings import Integers
from symbn.inference.conditioned import Options
from symbn.inference.elimination import eliminate
from symbn.inference.factor import Factor
from symbn.inference.marginals import Propagation
from symbn.model.markov_network import MarkovFactor, MarkovNetwork

SIDE = 12


def grid(side: int) -> MarkovNetwork:
    """Of binary variables, with a factor on each node and edge. Weights run from 0.1 to 0.9."""
    digit = partial(random.Random(0).randint, 1, 9)
    at = {(i, j): symbn.Variable(f"x{i}_{j}", [0, 1]) for i in range(side) for j in range(side)}
    scopes = [[variable] for variable in at.values()]
    scopes += [
        [at[i, j], at[near]] for i, j in at for near in ((i + 1, j), (i, j + 1)) if near in at
    ]
    return MarkovNetwork(
        MarkovFactor(f"f{number}", scope, [f"0.{digit()}" for _ in range(2 ** len(scope))])
        for number, scope in enumerate(scopes, 1)
    )


def models() -> Iterator[tuple[str, Any]]:
    for path in sorted((shared() / "formats" / "more_kinds").glob("*.uai")):
        yield path.stem, symbn.load(path)
    yield f"grid {SIDE} x {SIDE}", grid(SIDE)


def engine_for(theirs: Any) -> Any:
    import pyagrum

    engine = pyagrum.ShaferShenoyMRFInference(theirs)
    engine.setNumberOfThreads(1)
    return engine


def first_world_in_floats(theirs: Any) -> float:
    """The probability of the world in which each variable has its first state."""
    engine = engine_for(theirs)
    engine.setEvidence(dict.fromkeys(theirs.names(), 0))
    return engine.evidenceProbability()


def marginals_in_floats(theirs: Any) -> dict[str, Any]:
    engine = engine_for(theirs)
    engine.makeInference()
    return {name: engine.posterior(name) for name in theirs.names()}


def partition(model: MarkovNetwork) -> Any:
    return symbn.ask(model, "partition()").value


def rows(name: str, model: MarkovNetwork) -> tuple[list[object], list[object]]:
    theirs, factors = symbn.to_pyagrum(model), model.potentials.values()
    z, marginals, floats = partition(model), symbn.marginals(model), marginals_in_floats(theirs)
    first = math.prod(factor.values.flat[0] for factor in factors)
    assert math.isclose(first / z, first_world_in_floats(theirs), rel_tol=1e-9)
    for variable, own in marginals.items():
        assert np.allclose([float(value) for value in own.values()], floats[variable].tolist())
    rounded = [Factor(factor.axes, factor.values.astype(float)) for factor in factors]

    def row(ours: Any, peer: Any, in_floats: Any, longest: int) -> list[object]:
        times = [
            seconds(run, 20, 1) for run in (partial(ours, model), partial(peer, theirs), in_floats)
        ]
        exact, their_time, our_floats = map(duration, times)
        ratio = f"{times[0] / times[1]:.2f}"
        return [name, exact, their_time, ratio, len(str(fmpz(longest))), our_floats]

    longest = max(value.q for own in marginals.values() for value in own.values())
    return (
        row(
            partition,
            first_world_in_floats,
            partial(eliminate, rounded, (), Integers(), Options()),
            z.p,
        ),
        row(
            symbn.marginals,
            marginals_in_floats,
            lambda: Propagation(rounded, Options()).run(),
            longest,
        ),
    )


def run() -> None:
    of_z, of_marginals = zip(*(rows(name, model) for name, model in models()), strict=True)
    header = ["model", "symbn", "pyAgrum", "ratio", "digits", "symbn's engine on floats"]
    table("Z of a Markov network", header, of_z)
    table(f"All marginals of a Markov network; {process_memory()}", header, of_marginals)
