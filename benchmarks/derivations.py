"""What the working, and the replay within it, costs beside the bare answer."""

import random
from itertools import product

import symbn
from benchmarks.harness import ROOT, duration, seconds, table
from symbn.asking.asking import working
from symbn.inference.conditioned import Options
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.reference import Reference
from symbn.working.replay import checked

TEXTBOOK = (
    ("disease_test", "P(Disease | Test)"),
    ("burglary", "P(Burglary | John, Mary)"),
    ("burglary", "mpe(John, Mary)"),
    ("student", "P(Intelligence | Letter=l0)"),
    ("umbrella", "P(Rain[2] | Umbrella[1..5])"),
    ("murder", "P(david | factor(david: k))"),
)


def large_network(size: int) -> symbn.Model:
    """Each node has the one before it as a parent, and another near by, so that none is pruned."""
    rng, lines = random.Random(0), ["P(X0) = .5", "P(X1 | X0):", "  true .3", "  false .6"]
    for n in range(2, size):
        lines.append(f"P(X{n} | X{n - 1}, X{rng.randrange(max(0, n - 5), n - 1)}):")
        rows = product(("true", "false"), repeat=2)
        lines += (f"  {a} {b} {rng.randint(1, 99)}%" for a, b in rows)
    return symbn.parse("\n".join(lines))


def _row(name: str, model: symbn.Model, question: str) -> tuple[str, ...]:
    bare = seconds(lambda: symbn.ask(model, question).render(), repeats=15)
    worked = seconds(lambda: symbn.ask(model, question).render(steps=True), repeats=15)
    found, evaluator = symbn.ask(model, question), Evaluator(model, Options())
    records = working(evaluator, found.asked, found, DerivationOptions())
    replayed = seconds(lambda: checked(records, Reference(evaluator)), repeats=15)
    return name, question, *map(duration, (bare, worked, replayed)), f"{worked / bare:.2f}"


def run() -> None:
    rows = [
        _row(name, symbn.load(ROOT / "worked_examples" / f"{name}.bn"), question)
        for name, question in TEXTBOOK
    ]
    rows.append(_row("1,000 nodes", large_network(1000), "P(X0 | X999)"))
    table(
        "Derivations, as text",
        ("model", "question", "answer", "with working", "its replay", "ratio"),
        rows,
    )
