"""What the benchmarks share: a clock, the outside data, and tables."""

import json
import multiprocessing
import os
import resource
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import symbn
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


def first_run(
    build: Callable[[], Any], solve: Callable[[Any], object], repeats: int = 30, budget: float = 3
) -> float:
    """The least processor time to solve a model that no run has seen before."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        model = build()
        start = time.process_time()
        solve(model)
        times.append(time.process_time() - start)
    return min(times)


def peak_memory(work: Callable[[], object]) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 2**20:.0f} MB"


def seconds_within(limit: float, work: Callable[[], object]) -> float | None:
    """One run, in a process of its own. None if it takes more than `limit` of processor time."""
    context = multiprocessing.get_context("fork")
    taken = context.Value("d", 0, lock=False)

    def measure() -> None:
        taken.value = seconds(work, repeats=1)

    process = context.Process(target=measure)
    process.start()
    while process.is_alive() and _used(process.pid) <= limit:
        process.join(0.05)
    assert process.exitcode != 1, "the peer failed"
    process.kill()
    process.join()
    return taken.value or None


def _used(pid: int | None) -> float:
    """From outside, because a timer within the process coarsens its clock to the kernel's ticks."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def listed_queries() -> dict[str, list[dict[str, Any]]]:
    """By the name of the network."""
    listed = json.loads((shared() / "networks" / "queries.json").read_text(encoding="utf-8"))
    return {file.removesuffix(".bif.gz"): queries for file, queries in listed.items()}


def network(name: str) -> Any:
    return symbn.load(shared() / "networks" / f"{name}.bif.gz")


def process_memory() -> str:
    """Of this process so far, with its models and the libraries that it has imported."""
    return f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = aligned([header, *([str(cell) for cell in row] for row in rows)])
    print(title, *lines, "", sep="\n", flush=True)
