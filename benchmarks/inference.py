"""The 120 listed posteriors of the bnlearn networks: exact, against two peers in floating point.

Each query is timed by itself, with the model loaded, on one thread, and with a new
engine for each query. The peers get the same tables as symbn, and their answers are checked too.
"""

import importlib
import logging
import multiprocessing
import resource
import warnings
from collections.abc import Callable
from contextlib import suppress
from math import inf
from statistics import geometric_mean
from typing import Any

import numpy as np
from flint import fmpq

import symbn
from benchmarks.harness import duration, listed_queries, network, process_memory, seconds, table

Query = dict[str, Any]
Ask = Callable[[Query], list[float]]

PEER_BYTES = 3 * 2**30
PEER_SECONDS = 60


def pyagrum(model: symbn.Network, method: str) -> Ask:
    import pyagrum as gum

    theirs = symbn.to_pyagrum(model)

    def ask(query: Query) -> list[float]:
        engine = getattr(gum, method)(theirs)
        engine.setNumberOfThreads(1)
        engine.setEvidence(query["given"])
        engine.addTarget(query["target"])
        return engine.posterior(query["target"]).tolist()

    return ask


def pgmpy(model: symbn.Network) -> Ask:
    from pgmpy.inference import VariableElimination

    theirs = symbn.to_pgmpy(model)

    def ask(query: Query) -> list[float]:
        engine = VariableElimination(theirs)
        return engine.query([query["target"]], query["given"], show_progress=False).values.tolist()

    return ask


def timed(ask: Callable[[Query], Any], query: Query) -> tuple[float, Any]:
    found = []
    return seconds(lambda: found.append(ask(query)), repeats=9, budget=0.2), found[0]


def peer_seconds(prepare: Callable[[], Ask], queries: list[Query]) -> list[float]:
    """Infinite where the peer passes a limit of time or memory. It has a process of its own."""
    context = multiprocessing.get_context("fork")
    times = context.Array("d", [inf] * len(queries), lock=False)

    def measure() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
        ask = prepare()
        for number, query in enumerate(queries):
            with suppress(MemoryError):
                times[number], values = timed(ask, query)
                listed = [float(fmpq(text)) for text in query["exact"].values()]
                assert np.allclose(values, listed, atol=1e-6), query["target"]

    process = context.Process(target=measure)
    process.start()
    # A limit on processor time would do too, but it coarsens the clock to the kernel's ticks.
    process.join(PEER_SECONDS)
    assert process.exitcode != 1, "the peer failed"
    process.kill()
    process.join()
    return list(times)


def our_seconds(model: symbn.Network, query: Query) -> float:
    taken, values = timed(lambda q: symbn.posterior(model, q["target"], q["given"]), query)
    listed = {state: fmpq(text) for state, text in query["exact"].items()}
    assert {s: fmpq(v.p, v.q) for s, v in values.items()} == listed, query["target"]
    return taken


def measured(name: str, queries: list[Query]) -> tuple[list[float], ...]:
    """For each query our time, that of pyAgrum's faster method, and pgmpy's."""
    model = network(name)
    lazy = peer_seconds(lambda: pyagrum(model, "LazyPropagation"), queries)
    plain = peer_seconds(lambda: pyagrum(model, "VariableElimination"), queries)
    ours = [our_seconds(model, query) for query in queries]
    return ours, list(map(min, lazy, plain)), peer_seconds(lambda: pgmpy(model), queries)


def mean(ratios: list[float], what: str) -> list[str]:
    """A ratio of 0 stands for a peer that did not finish, and is left out."""
    finished = list(filter(None, ratios))
    return [f"{len(finished)} {what}", f"{geometric_mean(finished):.2f}"]


def run() -> None:
    with warnings.catch_warnings(action="ignore"):
        # Once, here, and not in each forked process.
        for module in "pyagrum", "pgmpy.inference":
            importlib.import_module(module)
    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    rows = []
    by_network: tuple[list[float], list[float]] = [], []
    by_query: tuple[list[float], list[float]] = [], []
    for name, queries in listed_queries().items():
        ours, *peers = measured(name, queries)
        rows.append([name, duration(sum(ours))])
        for theirs, totals, singles in zip(peers, by_network, by_query, strict=True):
            singles += (a / b for a, b in zip(ours, theirs, strict=True))
            totals.append(ratio := sum(ours) / sum(theirs))
            rows[-1] += [duration(sum(theirs)), f"{ratio:.2f}"] if ratio else ["over limit", ""]
    for what, both in ("networks", by_network), ("queries", by_query):
        rows.append(["geometric mean", "", *mean(both[0], what), *mean(both[1], what)])
    table(
        f"Five posteriors on each network, all equal to the listed fractions; {process_memory()}",
        ["network", "symbn", "pyAgrum", "ratio", "pgmpy", "ratio"],
        rows,
    )
