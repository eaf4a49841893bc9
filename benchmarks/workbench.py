"""The time from a click in the workbench until the page has drawn all that follows from it.

It drives Chromium with the tests' helpers, so it needs the `test` extra.
"""

import os
import shutil
import statistics
import sys
from itertools import cycle, islice

from playwright.sync_api import sync_playwright

from benchmarks.harness import duration, table
from tests.web.driving import Bench, Server

CLICKS = 20
GOAL = 0.2

# Timed in the page, since the driver's own messages take longer than some answers.
TIMED = """async (target, value) => {
  const start = performance.now();
  if (value === null) target.click();
  else {
    target.value = value;
    target.dispatchEvent(new Event(target.type === "range" ? "input" : "change"));
  }
  await new Promise(done => {
    const look = () => document.body.ariaBusy === "false" && done();
    new MutationObserver(look).observe(document.body, { attributes: true });
  });
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def _observing(bench):
    bench.example("asia", "Explore")
    return [(bench.state(name, "true"), None) for name in ("Asia", "XRay", "Dyspnoea", "Smoker")]


def _observing_over_time(bench):
    bench.example("umbrella", "Explore")
    return [(bench.state(f"Umbrella[{step}]", "true"), None) for step in (1, 2, 3)]


def _sliding(bench):
    bench.example("symbolic_chain", "Explore")
    bench.click(bench.state("Z", "true"))
    sliders = cycle(bench.page.get_by_role("slider").all())
    return [(next(sliders), str(5 + 4 * move)) for move in range(CLICKS)]


def _asking(bench):
    bench.example("burglary", "Ask")
    questions = "P(John | Burglary)", "P(Burglary | John, Mary)", "mpe(John, Mary)"
    return [(bench.page.get_by_role("button", name=text, exact=True), None) for text in questions]


def _separating(bench):
    bench.example("asia", "Independence")
    bench.click(bench.node("Bronchitis"), bench.node("Cancer"))
    return [(bench.node(name), None) for name in ("Smoker", "Dyspnoea", "Either")]


def _checking(answer):
    def prepared(bench):
        bench.example("burglary", "Practise")
        bench.click("P(Burglary | John, Mary)")
        bench["#attempt"].fill(answer)
        return [(bench.page.get_by_role("button", name="Check"), None)]

    return prepared


def _opening(bench):
    bench.tab("Explore")
    return [(bench["#examples"], f"{name}.bn") for name in ("asia", "student", "burglary")]


CASES = {
    "asia: observe a state": _observing,
    "umbrella: observe a state": _observing_over_time,
    "symbolic_chain: move a slider, with the plot": _sliding,
    "burglary: ask, with the derivation": _asking,
    "asia: paths, with the proof or counterexample": _separating,
    "burglary: check a right answer": _checking("0.284"),
    "burglary: check a wrong answer": _checking("0.63"),
    "open an example and explore it": _opening,
}


def run() -> None:
    program = shutil.which("chromium") or sys.exit("this benchmark needs chromium.")
    rows = []
    with (
        Server() as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as browser,
    ):
        bench = Bench(browser.new_page(), server.address)
        for name, prepared in CASES.items():
            moves = islice(cycle(prepared(bench)), CLICKS)
            times = [target.evaluate(TIMED, value) for target, value in moves]
            assert not bench[".problem:visible"].count(), name
            late = sum(time >= GOAL for time in times)
            rows.append((name, duration(statistics.median(times)), duration(max(times)), late))
    header = "", "median", "slowest", f"over {duration(GOAL)}"
    table(f"{CLICKS} clicks of each kind, by the clock on the wall", header, rows)
    print(f"  Load average: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")
