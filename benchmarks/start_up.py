"""The whole process of `symbn ask` on a textbook model, against importing sympy and networkx."""

import os
import resource
import subprocess
import sys

from benchmarks.harness import ROOT, duration, table

REPEATS = 10
MODEL = ROOT / "worked_examples" / "disease_test.bn"
OURS = "-m", "symbn", "ask", str(MODEL), "P(Disease | Test)"
THEIRS = "-c", "import sympy, networkx"


def process_seconds(arguments: tuple[str, ...]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    # Both run from cached bytecode, as installed packages do.
    caching = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, env=caching)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run() -> None:
    # In turn, so that a busy spell of the machine falls on both.
    pairs = [(process_seconds(OURS), process_seconds(THEIRS)) for _ in range(REPEATS)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    table(
        "The whole process",
        ["symbn ask", "import sympy, networkx", "ratio"],
        [[duration(ours), duration(theirs), f"{ours / theirs:.2f}"]],
    )
