"""How the time grows with the length of a model.

Ten times the nodes take ten times the steps, on numbers ten times as long. So growth of 10 is the
least that can be, and the digits alone would allow 100.
"""

from collections.abc import Callable
from itertools import pairwise

import sympy
from flint import fmpz

import symbn
from benchmarks.harness import ROOT, duration, process_memory, seconds, table

SIZES = 1_000, 10_000
ROWS = ["0.71", "0.23"]

Work = Callable[[], sympy.Expr]


def filtering(size: int) -> Work:
    """Reading the question and unrolling the model are part of the time."""
    model = symbn.load(ROOT / "worked_examples" / "umbrella.bn")
    return lambda: symbn.ask(model, f"P(Rain[{size}] | Umbrella[1..{size}])").value


def chain(size: int) -> Work:
    nodes = [symbn.Variable(f"X{number}") for number in range(size)]
    links = (symbn.Table(child, ROWS, [parent]) for parent, child in pairwise(nodes))
    model = symbn.Network([symbn.Table(nodes[0], "1/3"), *links])
    return lambda: symbn.posterior(model, nodes[0], {nodes[-1].name: True})["true"]


def naive_bayes(size: int) -> Work:
    effects = {symbn.Variable(f"X{number}"): ROWS for number in range(size - 1)}
    model = symbn.naive_bayes(symbn.Variable("Cause"), "1/3", effects)
    given = {effect.name: number % 3 == 0 for number, effect in enumerate(effects)}
    return lambda: symbn.posterior(model, "Cause", given)["true"]


def run() -> None:
    rows = []
    for make in filtering, chain, naive_bayes:
        small, large = map(make, SIZES)
        digits = len(str(fmpz(large().q)))
        times = seconds(small), seconds(large)
        name = make.__name__.replace("_", " ")
        rows.append([name, *map(duration, times), f"{times[1] / times[0]:.1f}", f"{digits:,}"])
    table(
        f"Long models; {process_memory()}",
        ["model", *(f"{size:,}" for size in SIZES), "growth", "digits of the answer"],
        rows,
    )
