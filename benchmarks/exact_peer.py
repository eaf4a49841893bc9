"""The listed posteriors against lea, which also answers in exact fractions."""

from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import symbn
from benchmarks.harness import duration, listed_queries, network, seconds, seconds_within, table

PEER_SECONDS = 4


def in_lea(model: symbn.Network) -> dict[str, Any]:
    import lea

    def row(own: symbn.Table, *states: str) -> Any:
        return lea.pmf({s: Fraction(p.p, p.q) for s, p in own.row(*states).items() if p})

    nodes: dict[str, Any] = {}
    for name in model.dag.order:
        own = model.tables[name]
        rows = {states: row(own, *states) for states in product(*(p.states for p in own.parents))}
        parents = [nodes[parent.name] for parent in own.parents]
        nodes[name] = lea.joint(*parents).switch(rows) if parents else rows[()]
    return nodes


def ask_lea(nodes: dict[str, Any], query: dict[str, Any]) -> None:
    seen = (nodes[name] == state for name, state in query["given"].items())
    found = nodes[query["target"]].given(*seen).calc().pmf_dict()
    assert all(found.get(state, 0) == Fraction(text) for state, text in query["exact"].items())


def run() -> None:
    rows = []
    for name in "asia", "sachs", "child":
        model, queries = network(name), listed_queries()[name]
        nodes = in_lea(model)
        ours = sum(
            seconds(partial(symbn.posterior, model, q["target"], q["given"])) for q in queries
        )
        theirs, over = 0.0, ""
        for work in (partial(ask_lea, nodes, query) for query in queries):
            taken = seconds_within(PEER_SECONDS, work)
            theirs += seconds(work) if taken and taken < 0.2 else taken or PEER_SECONDS
            over = over if taken else "over "
        rows.append([name, duration(ours), over + duration(theirs), f"{over}{theirs / ours:,.0f}"])
    table("Five posteriors, in fractions", ["network", "symbn", "lea", "times faster"], rows)
