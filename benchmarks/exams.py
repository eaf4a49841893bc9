"""Whole runs of `symbn exercise`. There is no peer, so the ratio is to a tenth of the variants."""

import tempfile
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from benchmarks.harness import ROOT, duration, seconds, table
from symbn.cli.main import main

MODEL = """# A server and its pager
P(Load) = load
P(Disk) = disk
P(Slow | Load, Disk):
  true   true   .9
  true   false  by_load
  false  true   by_disk
  false  false  .1
P(Pager | Slow) = paged
P(Pager | ~Slow) = .1
P(Ticket | Slow) = .6
P(Ticket | ~Slow) = .05
load in 0.1..0.6
disk in 0.1..0.5
by_load in 0.4..0.8
by_disk in 0.4..0.8
paged in 0.6..0.95
"""
SOLVE = "ask solve(P(Disk | factor(Pager: k)) = 0.35, k) [3 digits]\n"
TEN_PARTS = f"""{MODEL}{SOLVE}
ask P(Slow) [3 digits]
ask P(Disk | Slow) [3 digits, 25% for not-normalised]
ask P(Disk | Pager, ~Ticket) [3 digits]
ask P(Load=* | Pager) [3 decimals]
ask 100 * P(Pager) - 20 * P(~Pager) [within 1%]
ask mpe(Pager)
ask dsep(Load _|_ Disk | Ticket)
ask blanket(Load)
ask parameters
"""


def _exercise(sheets: list[Path], folder: Path, variants: int, *options: str) -> None:
    words = [*map(str, sheets), "-o", str(folder / "out"), "--variants", str(variants), *options]
    result = CliRunner().invoke(main, ["exercise", *words])
    assert result.exit_code == 0, result.output


def run() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (ten := folder / "ten.bn").write_text(TEN_PARTS, "utf-8")
        (solve := folder / "solve.bn").write_text(MODEL + SOLVE, "utf-8")
        sample = sorted((ROOT / "worked_examples").glob("exam/*.bn"))
        for title, sheets, *options in (
            ("ten parts, three papers", [ten]),
            ("ten parts, with choices", [ten], "--choices", "4"),
            ("ten parts, both platforms", [ten], "--format", "moodle", "--format", "qti"),
            ("solve alone", [solve]),
            ("the sample exam", sample, "--shuffle"),
        ):
            few, many = (
                seconds(partial(_exercise, sheets, folder, n, *options), 1) for n in (3, 30)
            )
            rows.append((title, duration(few), duration(many), f"{many / few:.1f}"))
    table("Making an exam", ("", "3 variants", "30 variants", "ratio"), rows)
