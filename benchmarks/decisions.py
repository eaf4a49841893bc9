"""The MEU of influence diagrams, against pyAgrum's solver.

Each run is the first question on a model that is built anew, outside the time. pyAgrum gets the
fastest of the ways to state the diagram that give the MEU without forgetting.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import symbn
from benchmarks.harness import duration, first_run, process_memory, shared, table

DECISIONS = 6


def chain(length: int, is_hidden: bool) -> str:
    """A machine wears out. Each decision to repair it sees its state, or a noisy sensor of that.

    The sensor is poor enough that earlier readings matter, so a solver cannot leave them out.
    """
    states = "good, worn, broken"
    lines = [f"S1: {states}", "P(S1) = .6, .3, .1"]
    for t in range(1, length + 1):
        if is_hidden:
            lines += [f"O{t}: {states}", f"P(O{t} | S{t}):"]
            lines += ["  good .6, .3, .1", "  worn .25, .5, .25", "  broken .15, .3, .55"]
        lines += [f"D{t}: run, repair", f"decision D{t} | {'O' if is_hidden else 'S'}{t}"]
        lines.append(f"utility U{t}(S{t}, D{t}) = 100, 30, 60, 10, -20, -40")
        if t < length:
            lines += [f"S{t + 1}: {states}", f"P(S{t + 1} | S{t}, D{t}):"]
            lines += ["  good run .8, .15, .05", "  worn run 0, .7, .3", "  broken run 0, 0, 1"]
            lines += [
                "  good repair 1, 0, 0",
                "  worn repair .9, .1, 0",
                "  broken repair .7, .2, .1",
            ]
    return "\n".join(lines)


def models() -> Iterator[tuple[str, Callable[[], Any]]]:
    folder = shared() / "formats" / "more_kinds"
    for path in sorted(own for own in folder.iterdir() if own.suffix in (".xdsl", ".net", ".dne")):
        yield path.stem, partial(symbn.load, path)
    for kind, is_hidden in ("hidden", True), ("observed", False):
        yield (
            f"chain of {DECISIONS}, state {kind}",
            partial(symbn.parse, chain(DECISIONS, is_hidden)),
        )


def meu(model: Any) -> Any:
    return symbn.ask(model, "MEU()").value


def as_drawn(model: Any) -> Any:
    """pyAgrum's diagram, without the arcs that only say what is remembered."""
    theirs = symbn.to_pyagrum(model)
    for decision in model.decisions:
        for seen in set(model.knowledge[decision.variable]) - set(decision.known):
            theirs.eraseArc(seen.name, decision.variable.name)
    return theirs


def meu_in_floats(theirs: Any, order: list[str] | None = None) -> float:
    """With an `order`, nothing is forgotten. NaN where pyAgrum cannot solve it otherwise."""
    import pyagrum

    engine = pyagrum.ShaferShenoyLIMIDInference(theirs)
    if order:
        engine.addNoForgettingAssumption(order)
    if not engine.isSolvable():
        return math.nan
    engine.makeInference()
    return engine.MEU()["mean"]


def row(name: str, build: Callable[[], Any]) -> list[object]:
    model = build()
    value = float(meu(model))
    ways = {
        "as drawn": (partial(as_drawn, model), meu_in_floats),
        "no forgetting": (partial(as_drawn, model), partial(meu_in_floats, order=[*model.choices])),
        "all arcs": (partial(symbn.to_pyagrum, model), meu_in_floats),
    }
    right = [way for way, (make, solve) in ways.items() if math.isclose(solve(make()), value)]
    assert "no forgetting" in right, f"symbn and pyAgrum differ on {name}"
    theirs, way = min((first_run(*ways[way]), way) for way in right)
    ours = first_run(build, meu)
    return [name, f"{value:.6g}", duration(ours), duration(theirs), f"{ours / theirs:.2f}", way]


def run() -> None:
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    rows = [row(name, build) for name, build in models()]
    header = ["model", "MEU", "symbn", "pyAgrum", "ratio", "pyAgrum's fastest way"]
    table(f"MEU of an influence diagram; {process_memory()}", header, rows)
