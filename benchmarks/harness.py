"""What the benchmarks share: a clock, the outside data, and tables."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path

from symbn.render.columns import aligned

ROOT = Path(__file__).parents[1]


def shared() -> Path:
    folder = ROOT.parent / "shared"
    if not folder.exists():
        sys.exit("this benchmark needs the outside data in ../shared.")
    return folder


def seconds(work: Callable[[], object], repeats: int = 5, budget: float = 2) -> float:
    """The least processor time of some runs. No run starts once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_memory(work: Callable[[], object]) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 2**20:.0f} MB"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = aligned([header, *([str(cell) for cell in row] for row in rows)])
    print(title, *lines, "", sep="\n", flush=True)
