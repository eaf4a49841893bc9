"""`identify` on random graphs of 30 variables, against y0's bare formula.

Each run gets a graph that is built anew, outside the time. The last two columns pay for more than
y0 does: the kernel's check or the two checked models, and then the replayed working.
"""

import random
import statistics
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import symbn
from benchmarks.harness import duration, first_run, table
from symbn import causal

SIZE, GRAPHS = 30, 40
Edges = list[tuple[str, str]]


def random_case(seed: int, arrows: int, confounded: int) -> tuple[Edges, Edges, str, str]:
    """The outcome has the most ancestors, and the treatment is one of them."""
    chance = random.Random(seed)
    pairs = list(combinations([f"V{n}" for n in range(SIZE)], 2))
    edges, both_ways = chance.sample(pairs, arrows), chance.sample(pairs, confounded)
    dag = symbn.bare_graph(edges).dag
    outcome = max(dag.order, key=lambda name: len(dag.with_ancestors([name])))
    treatment = chance.choice(sorted(dag.with_ancestors([outcome]) - {outcome}))
    return edges, both_ways, treatment, outcome


def by_y0(graph: Any, x: str, y: str) -> object:
    from y0.algorithm.identify import Unidentifiable, identify_outcomes
    from y0.dsl import Variable

    with suppress(Unidentifiable):
        return identify_outcomes(graph, Variable(x), Variable(y))
    return None


def measured(seed: int, arrows: int, confounded: int) -> tuple[bool, list[float]]:
    from y0.graph import NxMixedGraph

    edges, both_ways, x, y = random_case(seed, arrows, confounded)
    theirs = partial(NxMixedGraph.from_str_edges, directed=edges, undirected=both_ways)
    ours, effect = partial(causal.CausalGraph, edges, both_ways), f"P({y} | do({x}))"
    is_found, timed = bool(causal.identify(ours(), effect)), partial(first_run, repeats=3)
    assert is_found == (by_y0(theirs(), x, y) is not None)
    return is_found, [
        timed(theirs, lambda graph: by_y0(graph, x, y)),
        timed(ours, lambda graph: causal.identify(graph, effect)),
        timed(ours, lambda graph: symbn.ask(graph, f"identify({effect})").as_dict()),
        timed(ours, lambda graph: symbn.ask(graph, f"identify({effect})").steps),
    ]


def row(name: str, times: list[list[float]]) -> list[object]:
    peer, *totals = map(sum, zip(*times, strict=True))
    formula, *others = (f"{total / peer:.2f}" for total in totals)
    worst = max(own[1] / own[0] for own in times)
    typical = duration(statistics.median(own[0] for own in times))
    return [name, len(times), typical, formula, f"{worst:.2f}", *others]


def run() -> None:
    rows = []
    for arrows, confounded in (45, 10), (60, 25), (90, 45):
        cases = [measured(seed, arrows, confounded) for seed in range(GRAPHS)]
        for kind, word in (True, "identifiable"), (False, "not identifiable"):
            if times := [own for is_found, own in cases if is_found == kind]:
                rows.append(row(f"{arrows} →, {confounded} ↔, {word}", times))
    header = ["graphs", "count", "y0, median", "formula", "at worst", "checked", "with working"]
    table("identify on 30 variables: total time as a ratio to y0", header, rows)
