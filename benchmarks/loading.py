"""Loading large networks, against pyAgrum: the bnlearn BIF files, and the same as XMLBIF and NET.

Both read the same unpacked file. The peak memory is what symbn allocates while it loads.
"""

import gzip
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import symbn
from benchmarks.harness import duration, seconds, shared, table

NETWORKS = "mildew", "diabetes", "pathfinder"


def row(path: Path) -> list[str]:
    import pyagrum as gum

    ours, theirs = seconds(partial(symbn.load, path)), seconds(partial(gum.loadBN, str(path)))
    tracemalloc.start()
    symbn.load(path)
    sizes = [
        f"{n / 2**20:.1f} MB" for n in (path.stat().st_size, tracemalloc.get_traced_memory()[1])
    ]
    tracemalloc.stop()
    return [path.name, *sizes, duration(ours), duration(theirs), f"{ours / theirs:.2f}"]


def run() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name in NETWORKS:
            path = Path(folder, f"{name}.bif")
            path.write_bytes(
                gzip.decompress((shared() / "networks" / f"{name}.bif.gz").read_bytes())
            )
            rows.append(row(path))
            for suffix in ".bifxml", ".net":
                symbn.save(symbn.load(path), path.with_suffix(suffix))
                rows.append(row(path.with_suffix(suffix)))
    table("Loading a file", ["file", "size", "peak memory", "symbn", "pyAgrum", "ratio"], rows)
