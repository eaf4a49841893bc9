"""Closed forms in `alarm`, with symbols in place of some entries: FLINT against plain sympy.

Each symbol splits the weight of the first two states of a row that is picked by a seed. The peer
runs the same elimination on sympy expressions, and cancels the quotient at the end.
"""

import json
import multiprocessing
import random
from typing import Any

import sympy

import symbn
from benchmarks.harness import duration, seconds, shared, table
from symbn.algebra.rings import Integers
from symbn.inference.conditional import weigh
from symbn.inference.situation import Options, Situation
from symbn.model.events import Is

PEER_SECONDS = 10


def with_symbols(
    model: symbn.Network, names: list[str], count: int, seed: int
) -> tuple[symbn.Network, dict[sympy.Symbol, sympy.Expr]]:
    """The network with a symbol in `count` of these tables, and the values that undo that."""
    choose, tables, point = random.Random(seed), dict(model.tables), {}
    for number, name in enumerate(choose.sample(names, count)):
        old, symbol = tables[name], sympy.Symbol(f"p{number}")
        rows = old.values.reshape(-1, old.variable.size).copy()
        row = rows[choose.choice([i for i, row in enumerate(rows) if row[0] + row[1]])]
        point[symbol] = row[0]
        row[:2] = symbol, row[0] + row[1] - symbol
        tables[name] = symbn.Table.of_values(old.variable, old.parents, list(rows.flat))
    return symbn.Network(tables.values()), point


class Expressions(Integers):
    def scaled(self, values: Any) -> Any:
        return list(values), 1


def sympy_seconds(model: symbn.Network, query: dict[str, Any]) -> float:
    """0 if it does not finish in time."""
    seen = tuple(Is(model.variable(name), state) for name, state in query["given"].items())
    context = multiprocessing.get_context("fork")
    taken = context.Value("d", 0, lock=False)

    def work() -> None:
        situation = Situation(model, Options(), seen)
        cells = weigh(situation, [model.variable(query["target"])], Expressions()).cells
        for cell in cells:
            sympy.cancel(cell / cells.sum())

    process = context.Process(target=lambda: setattr(taken, "value", seconds(work, repeats=1)))
    process.start()
    process.join(PEER_SECONDS)
    assert process.exitcode != 1, "the peer failed"
    process.kill()
    process.join()
    return taken.value


def our_seconds(
    model: symbn.Network, query: dict[str, Any], point: dict[sympy.Symbol, sympy.Expr]
) -> float:
    """For the readable closed forms of all the target's states."""
    found = []

    def work() -> None:
        sympy.core.cache.clear_cache()
        found.append(symbn.posterior(model, query["target"], query["given"]))

    taken = seconds(work, repeats=3)
    for state, value in found[0].items():
        assert value.xreplace(point) == sympy.Rational(query["exact"][state]), state
    return taken


def run() -> None:
    folder = shared() / "networks"
    alarm = symbn.load(folder / "alarm.bif.gz")
    queries = json.loads((folder / "queries.json").read_text(encoding="utf-8"))["alarm.bif.gz"]
    rows = []
    for count in 4, 8, 16:
        for seed, query in enumerate(queries):
            # Only in tables that the query needs, so that pruning removes no symbol.
            needed = sorted(alarm.dag.with_ancestors([query["target"], *query["given"]]))
            model, point = with_symbols(alarm, needed, count, seed)
            rows.append(
                [count, query["target"], duration(ours := our_seconds(model, query, point))]
            )
            if seed == 0:
                theirs = sympy_seconds(model, query)
                over = [f"over {PEER_SECONDS} s", ""]
                rows[-1] += [duration(theirs), f"{ours / theirs:.3f}"] if theirs else over
            else:
                rows[-1] += ["not run", ""]
    table(
        "A posterior in alarm as closed forms, which give the listed fractions at the true entries",
        ["symbols", "target", "symbn", "sympy", "ratio"],
        rows,
    )
