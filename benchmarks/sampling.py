"""Sampling from `alarm`, against pgmpy, and how time and memory grow with the samples."""

import gzip
import logging
import tempfile
import warnings
from functools import partial
from pathlib import Path

import symbn
from benchmarks.harness import duration, peak_memory, seconds, shared, table

ROWS = 100_000
EVIDENCE = {"BP": "LOW", "HRBP": "HIGH"}


def _against_pgmpy(model, path: Path, folder: Path) -> None:
    from pgmpy.readwrite import BIFReader
    from pgmpy.sampling import BayesianModelSampling

    peer = BIFReader(string=gzip.decompress(path.read_bytes()).decode()).get_model()
    sampler, file = BayesianModelSampling(peer), folder / "samples.csv"
    theirs = {"size": ROWS, "seed": 1, "show_progress": False, "n_jobs": 1}
    ours = partial(symbn.sample, model, samples=ROWS, seed=1)
    jobs = {
        "forward, as rows": (lambda: list(ours().rows()), lambda: sampler.forward_sample(**theirs)),
        "forward, to a CSV file": (
            lambda: ours().save(file),
            lambda: sampler.forward_sample(**theirs).to_csv(file, index=False),
        ),
        "weighting, as rows": (
            lambda: list(ours(given=EVIDENCE).rows()),
            lambda: sampler.likelihood_weighted_sample(list(EVIDENCE.items()), **theirs),
        ),
    }
    rows = []
    for name, works in jobs.items():
        own, other = map(seconds, works)
        rows.append((name, duration(own), duration(other), f"{own / other:.2f}"))
    table(f"{ROWS:,} samples of alarm", ("", "symbn", "pgmpy", "ratio"), rows)


def _growth(model) -> None:
    rows = []
    for method, fewer in ("forward", ROWS), ("weighting", ROWS), ("gibbs", ROWS // 5):
        given = None if method == "forward" else EVIDENCE
        work = partial(symbn.sample, model, given=given, method=method, seed=1)
        small, large = (partial(work, samples=count) for count in (fewer, 10 * fewer))
        first, second = seconds(small), seconds(large)
        times = duration(first), duration(second), f"{second / first:.1f}"
        rows.append((method, f"{fewer:,}", *times, peak_memory(small), peak_memory(large)))
    header = "", "samples", "time", "for 10 times", "ratio", "memory", "for 10 times"
    table("Estimating every variable of alarm", header, rows)


def run() -> None:
    path = shared() / "networks" / "alarm.bif.gz"
    model = symbn.load(path)
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        _against_pgmpy(model, path, Path(folder))
    _growth(model)
