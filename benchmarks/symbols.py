"""Closed forms, with symbols in place of some entries: FLINT against plain sympy.

A symbol splits the weight of the first two states of a row. The rows are picked by a seed, among
those that the query needs and the evidence agrees with, so that pruning removes no symbol. The
peer runs the same elimination on sympy expressions, and cancels the quotients at the end.
"""

import random
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import sympy

import symbn
from benchmarks.harness import (
    duration,
    listed_queries,
    network,
    process_memory,
    seconds,
    seconds_within,
    table,
)
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.inference.elimination import draft_for, factors_of
from symbn.inference.factor import contract
from symbn.inference.sentences import SignedEncoding
from symbn.model.events import Is
from symbn.model.table import parent_states

Query = dict[str, Any]
Point = dict[sympy.Symbol, sympy.Expr]

NETWORKS = "alarm", "hepar2", "win95pts", "insurance"
# The peer is stopped after this many times symbn's time, or these seconds if that is later.
PATIENCE, PEER_SECONDS = 200, 5


def rows_in_play(model: symbn.Network, query: Query) -> list[tuple[str, int]]:
    given, found = query["given"], []
    for name in sorted(model.dag.with_ancestors([query["target"], *given])):
        own = model.tables[name]
        if given.get(name, own.variable.states[0]) not in own.variable.states[:2]:
            continue
        for number, states in enumerate(parent_states(own.parents)):
            agrees = all(
                given.get(p.name, s) == s for p, s in zip(own.parents, states, strict=True)
            )
            if agrees and any(list(own.row(*states).values())[:2]):
                found.append((name, number))
    return found


def with_symbols(
    model: symbn.Network, places: Iterable[tuple[str, int]]
) -> tuple[symbn.Network, Point]:
    """The network with a symbol in each of these rows, and the values that undo that."""
    tables, point = dict(model.tables), {}
    for count, (name, number) in enumerate(places):
        old, symbol = tables[name], sympy.Symbol(f"p{count}")
        rows = old.values.reshape(-1, old.variable.size).copy()
        point[symbol] = rows[number, 0]
        rows[number, :2] = symbol, rows[number, :2].sum() - symbol
        tables[name] = symbn.Table.of_values(old.variable, old.parents, list(rows.flat))
    return symbn.Network(tables.values()), point


class Expressions:
    """As much of a ring as elimination needs."""

    is_quick = False
    matmul = staticmethod(np.matmul)

    def scaled(self, values: Any) -> Any:
        return list(values), 1


def by_sympy(model: symbn.Network, plain: symbn.Network, query: Query) -> None:
    """The plan is made on the `plain` network, since planning looks at the digits of entries."""
    seen = tuple(Is(model.variable(name), state) for name, state in query["given"].items())
    ring: Any = Expressions()
    target, kept = [model.variable(query["target"])], [query["target"]]
    factors, shapes = (
        factors_of(ConditionedModel(own, Options(), seen), target, SignedEncoding(ring)).factors
        for own in (model, plain)
    )
    live = dict(enumerate(factors))
    for number, step in draft_for(shapes, kept, Options()).finished("inputs").fused().items():
        live[number] = contract([live.pop(i) for i in step.inputs], step.scope, ring)
    weights = contract(list(live.values()), kept, ring).cells
    for weight in weights:
        sympy.cancel(weight / weights.sum())


def ours(model: symbn.Network, query: Query, point: Point) -> tuple[float, int]:
    """The time for all the target's states, and the terms of the longest sum."""
    found = []

    def work() -> None:
        sympy.core.cache.clear_cache()
        found[:] = [symbn.posterior(model, query["target"], query["given"])]

    taken = seconds(work, repeats=3, budget=1)
    for state, value in found[0].items():
        assert value.xreplace(point) == sympy.Rational(query["exact"][state]), state
    sums = (add for value in found[0].values() for add in value.atoms(sympy.Add))
    return taken, max((len(add.args) for add in sums), default=1)


def measured(plain: symbn.Network, query: Query, places: Any, with_peer: bool) -> list[object]:
    model, point = with_symbols(plain, places)
    taken, terms = ours(model, query, point)
    if not with_peer:
        return [f"{terms:,}", duration(taken), "", ""]
    limit = max(PEER_SECONDS, PATIENCE * taken)
    theirs = seconds_within(limit, partial(by_sympy, model, plain, query))
    over, theirs = "" if theirs else "over ", theirs or limit
    return [f"{terms:,}", duration(taken), over + duration(theirs), f"{over}{theirs / taken:,.0f}"]


def run() -> None:
    rows = []
    for name in NETWORKS:
        plain, query = network(name), listed_queries()[name][0]
        places = rows_in_play(plain, query)
        random.Random(0).shuffle(places)
        for count in 8, 16, 32:
            rows.append([name, count, *measured(plain, query, places[:count], count <= 16)])
        # The worst case: symbols in different tables multiply the terms.
        apart = list(dict(places).items())[:16]
        rows.append([name, f"{len(apart)}, one a table", *measured(plain, query, apart, False)])
    table(
        f"A posterior as closed forms, which give the listed fractions; {process_memory()}",
        ["network", "symbols", "terms", "symbn", "sympy", "times faster"],
        rows,
    )
