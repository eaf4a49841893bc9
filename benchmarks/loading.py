"""Loading large networks, against pyAgrum: the bnlearn BIF files, and the same as XMLBIF and NET.

Both read the same unpacked file, up to a model that is ready for questions.
"""

import gzip
import tempfile
import warnings
from functools import partial
from pathlib import Path

import symbn
from benchmarks.harness import duration, seconds, shared, table

NETWORKS = "mildew", "diabetes", "pathfinder"


def row(path: Path) -> list[str]:
    import pyagrum as gum

    ours, theirs = seconds(partial(symbn.load, path)), seconds(partial(gum.loadBN, str(path)))
    size = f"{path.stat().st_size / 2**20:.1f} MB"
    return [path.name, size, duration(ours), duration(theirs), f"{ours / theirs:.2f}"]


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
    table("Loading a file", ["file", "size", "symbn", "pyAgrum", "ratio"], rows)
