"""The 120 listed posteriors of the bnlearn networks: exact, against two peers in floating point.

Each time is for a network's five queries, with the model loaded, on one thread, and with a new
engine for each query. The peers get the same tables as symbn, and their answers are checked too.
"""

import json
import logging
import math
import multiprocessing
import resource
import warnings
from collections.abc import Callable
from contextlib import suppress
from statistics import geometric_mean
from typing import Any

import numpy as np
from flint import fmpq

import symbn
from benchmarks.harness import duration, seconds, shared, table

Query = dict[str, Any]
Ask = Callable[[Query], list[float]]

PEER_BYTES = 3 * 2**30
PEER_SECONDS = 20


def floats(entries: symbn.Table) -> np.ndarray:
    return (entries.numerators / entries.denominator).astype(float)


def pyagrum(model: symbn.Network, method: str) -> Ask:
    import pyagrum as gum

    network = gum.BayesNet()
    for variable in model.variables:
        network.add(gum.LabelizedVariable(variable.name, "", list(variable.states)))
    for name, own in model.tables.items():
        # pyAgrum lists cells with the variable fastest, then the parents as they were added.
        for parent in reversed(own.parents):
            network.addArc(parent.name, name)
        network.cpt(name).fillWith(floats(own).ravel().tolist())

    def ask(query: Query) -> list[float]:
        engine = getattr(gum, method)(network)
        engine.setNumberOfThreads(1)
        engine.setEvidence(query["given"])
        engine.addTarget(query["target"])
        return engine.posterior(query["target"]).tolist()

    return ask


def pgmpy(model: symbn.Network) -> Ask:
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    network = DiscreteBayesianNetwork(model.edges)
    network.add_nodes_from(model.tables)
    for name, own in model.tables.items():
        *parent_sizes, size = own.shape
        parents = [parent.name for parent in own.parents]
        states = {variable.name: list(variable.states) for variable in own.family}
        columns = floats(own).reshape(-1, size).T
        network.add_cpds(TabularCPD(name, size, columns, parents, parent_sizes, states))

    def ask(query: Query) -> list[float]:
        engine = VariableElimination(network)
        return engine.query([query["target"]], query["given"], show_progress=False).values.tolist()

    return ask


def peer_seconds(prepare: Callable[[], Ask], queries: list[Query]) -> float | None:
    """None if the peer passes its limit of time or memory. It runs in a process of its own."""
    context = multiprocessing.get_context("fork")
    result = context.Value("d", math.nan)

    def measure() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PEER_SECONDS, PEER_SECONDS))
        with suppress(MemoryError):
            ask, found = prepare(), []
            taken = seconds(lambda: found.append([ask(query) for query in queries]), budget=1)
            for query, values in zip(queries, found[0], strict=True):
                listed = [float(fmpq(text)) for text in query["exact"].values()]
                assert np.allclose(values, listed, atol=1e-6), query["target"]
            result.value = taken

    process = context.Process(target=measure)
    process.start()
    process.join()
    # A limit ends the process with a signal, which shows as a negative code.
    assert process.exitcode is not None and process.exitcode <= 0, "the peer failed"
    return None if math.isnan(result.value) else result.value


def our_seconds(model: symbn.Network, queries: list[Query]) -> float:
    found = []

    def work() -> None:
        found.append([symbn.posterior(model, q["target"], q["given"]) for q in queries])

    taken = seconds(work, budget=1)
    for query, values in zip(queries, found[0], strict=True):
        listed = {state: fmpq(text) for state, text in query["exact"].items()}
        assert {s: fmpq(v.p, v.q) for s, v in values.items()} == listed, query["target"]
    return taken


def measured(name: str, queries: list[Query]) -> tuple[float, float | None, float | None]:
    """Our time, that of pyAgrum's faster method, and pgmpy's."""
    model = symbn.load(shared() / "networks" / name)
    lazy = peer_seconds(lambda: pyagrum(model, "LazyPropagation"), queries)
    plain = peer_seconds(lambda: pyagrum(model, "VariableElimination"), queries)
    faster = min(filter(None, (lazy, plain)), default=None)
    return our_seconds(model, queries), faster, peer_seconds(lambda: pgmpy(model), queries)


def run() -> None:
    with warnings.catch_warnings(action="ignore"):
        # Once, here, and not in each forked process.
        import pgmpy.inference
        import pyagrum  # noqa: F401
    logging.getLogger(pgmpy.__name__).setLevel(logging.ERROR)
    listed = json.loads((shared() / "networks" / "queries.json").read_text(encoding="utf-8"))
    rows = []
    ratios: tuple[list[float], list[float]] = [], []
    for name, queries in listed.items():
        ours, *peers = measured(name, queries)
        rows.append([name.removesuffix(".bif.gz"), duration(ours)])
        for theirs, own in zip(peers, ratios, strict=True):
            own += [ours / theirs] if theirs else []
            rows[-1] += [duration(theirs), f"{own[-1]:.2f}"] if theirs else ["over limit", ""]
    means = [cell for own in ratios for cell in (f"{len(own)} networks", f"{geometric_mean(own):.2f}")]
    table(
        "Five posteriors on each network, all equal to the listed fractions",
        ["network", "symbn", "pyAgrum", "ratio", "pgmpy", "ratio"],
        [*rows, ["geometric mean", "", *means]],
    )
