"""All marginals against pyAgrum's junction tree, and a compiled model against plain queries."""

import random
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from flint import fmpz

import symbn
from benchmarks.harness import duration, listed_queries, network, process_memory, seconds, table

NETWORKS = "alarm", "hepar2", "win95pts", "hailfinder", "andes", "pigs"
CASES = 100


def in_floats(theirs: Any, given: dict[str, str]) -> dict[str, Any]:
    import pyagrum

    engine = pyagrum.LazyPropagation(theirs)
    engine.setNumberOfThreads(1)
    engine.setEvidence(given)
    engine.makeInference()
    return {name: engine.posterior(name) for name in theirs.names()}


def with_short_entries(model: symbn.Network) -> symbn.Network:
    """The same zeros, and weights of 1 and 2 elsewhere: the same products, on fewer digits."""
    choose, tables = np.random.default_rng(0), []
    for own in model.tables.values():
        rows = (own.numerators != 0).astype(int).reshape(-1, own.variable.size)
        for row in rows:
            # Every row gets the same sum, so that the denominator stays short.
            possible = np.flatnonzero(row)
            np.add.at(row, choose.choice(possible, len(row) + 1 - len(possible)), 1)
        tables.append(symbn.Table.of_weights(own.variable, own.parents, rows))
    return symbn.Network(tables)


def all_marginals(name: str, queries: list[dict[str, Any]]) -> list[object]:
    model = network(name)
    theirs, short, digits = symbn.to_pyagrum(model), with_short_entries(model), 0
    times = np.zeros(3)
    for given in (query["given"] for query in queries):
        floats = in_floats(theirs, given)
        for variable, own in symbn.marginals(model, given).items():
            assert np.allclose([float(v) for v in own.values()], floats[variable].tolist())
            digits = max(digits, *(len(str(fmpz(value.q))) for value in own.values()))
        runs = (symbn.marginals, model), (in_floats, theirs), (symbn.marginals, short)
        times += [seconds(partial(*run, given), budget=0.4) for run in runs]
    ours, peer, on_short = times / len(queries)
    return [name, duration(ours), duration(peer), f"{ours / peer:.2f}", digits, duration(on_short)]


def compiled(name: str, query: dict[str, Any]) -> list[object]:
    model, choose = network(name), random.Random(0).choice
    observed = list(map(model.variable, query["given"]))
    cases = [{v.name: choose(v.states) for v in observed} for _ in range(CASES)]

    def answers(posterior: Any) -> list[Any]:
        found = []
        for given in cases:
            with suppress(symbn.ImpossibleEvidence):
                found.append(posterior(query["target"], given))
        return found

    plain = partial(symbn.posterior, model)
    assert answers(plain) == answers(symbn.compile(model).posterior)
    each = seconds(lambda: answers(plain), budget=0.5)
    shared = seconds(lambda: answers(symbn.compile(model).posterior), budget=0.5)
    distinct = len({tuple(given.values()) for given in cases})
    return [name, distinct, duration(each), duration(shared), f"{each / shared:.1f}"]


def run() -> None:
    listed = listed_queries()
    rows = [all_marginals(name, listed[name]) for name in NETWORKS]
    table(
        f"All marginals, the mean over five sets of evidence; {process_memory()}",
        ["network", "symbn", "pyAgrum", "ratio", "digits", "on short entries"],
        rows,
    )
    table(
        f"{CASES} posteriors with random states of the same variables, compiling included",
        ["network", "distinct", "plain", "compiled", "times faster"],
        [compiled(name, listed[name][0]) for name in NETWORKS],
    )
