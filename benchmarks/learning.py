"""Learning from samples of `alarm`, against pgmpy, and how time and memory grow with the rows.

Every time includes reading the CSV file. The two programs' results are compared first.
"""

import logging
import random
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import symbn
from benchmarks.harness import duration, peak_memory, seconds, shared, table
from symbn.model.table import parent_states

ROWS = 100_000
FEWER = 10_000


def _peer_tables(path: Path, model):
    import pandas as pd
    from pgmpy.models import DiscreteBayesianNetwork

    return DiscreteBayesianNetwork(model.edges).fit(pd.read_csv(path))


def _peer_tree(path: Path):
    import pandas as pd
    from pgmpy.estimators import TreeSearch

    # On integers it is about five times as fast as on the states' names.
    codes = pd.read_csv(path).apply(lambda column: pd.factorize(column)[0])
    search = TreeSearch(codes, root_node="CO", n_jobs=1)
    return search.estimate(estimator_type="chow-liu", show_progress=False)


def _check_agreement(path: Path, model) -> None:
    ours, theirs = symbn.learn(path, model).model, _peer_tables(path, model)
    for name, own in ours.tables.items():
        cpd = theirs.get_cpds(name)
        # pandas reads TRUE and FALSE as Booleans.
        known = {key: [str(s).upper() for s in cpd.state_names[key]] for key in cpd.variables}
        for states, value in zip(parent_states(own.family), own.values.flat, strict=True):
            if value.is_number:
                entry = {v.name: state for v, state in zip(own.family, states, strict=True)}
                place = tuple(known[key].index(entry[key]) for key in cpd.variables)
                assert abs(cpd.values[place] - float(value)) < 1e-9, entry
    tree = symbn.learn(path, structure="chow-liu", root="CO").model
    assert set(tree.edges) == set(_peer_tree(path).edges)


def _against_pgmpy(path: Path, model) -> None:
    _check_agreement(path, model)
    jobs = {
        "maximum likelihood": (
            partial(symbn.learn, path, model),
            partial(_peer_tables, path, model),
        ),
        "Chow–Liu": (partial(symbn.learn, path, structure="chow-liu"), partial(_peer_tree, path)),
    }
    rows = []
    for name, works in jobs.items():
        own, other = (seconds(work, budget=5) for work in works)
        rows.append((name, duration(own), duration(other), f"{own / other:.2f}"))
    table(f"Learning from {ROWS:,} rows of alarm", ("", "symbn", "pgmpy", "ratio"), rows)


def _growth(path: Path, model) -> None:
    more, repeated = path.with_name("more.csv"), path.with_name("repeated.csv")
    symbn.sample(model, samples=10 * ROWS, seed=2).save(more)
    header, body = path.read_text(encoding="utf-8").split("\n", 1)
    repeated.write_text(f"{header}\n{body * 10}", encoding="utf-8")
    rows, first = [], []
    for name, file in ("100,000", path), ("the same, ten times", repeated), ("1,000,000", more):
        works = partial(symbn.learn, file, model), partial(symbn.learn, file, structure="chow-liu")
        times = [seconds(work, budget=8) for work in works]
        first = first or times
        with file.open(encoding="utf-8") as lines:
            distinct = len(set(lines)) - 1
        cells = (f"{duration(t)} ({t / base:.1f})" for t, base in zip(times, first, strict=True))
        rows.append((name, f"{distinct:,}", *cells, peak_memory(works[0])))
    table("More rows", ("rows", "distinct", "maximum likelihood", "Chow–Liu", "memory"), rows)


def _searches(folder: Path, model) -> None:
    whole, gaps, draw = folder / "whole.csv", folder / "gaps.csv", random.Random(1)
    run = symbn.sample(model, samples=FEWER, seed=1)
    run.save(whole)
    holed = ([cell if draw.random() > 0.05 else "?" for cell in row] for row in run.rows())
    gaps.write_text("\n".join(map(",".join, [run.columns, *holed])), encoding="utf-8")
    learn = partial(symbn.learn, whole)
    jobs: dict[str, Callable[[], object]] = {
        "exact search, 12 variables": partial(learn, structure="best", ignore=run.columns[12:]),
        "exact search, 14 variables": partial(learn, structure="best", ignore=run.columns[14:]),
        "hill climbing, 37 variables": partial(learn, structure="climb"),
        "one exact step of EM, 5% gaps": partial(
            symbn.learn, gaps, symbn.bare_graph(model.edges, model.variables), iterations=1
        ),
        "EM to convergence, 5% gaps": partial(
            symbn.learn, gaps, symbn.bare_graph(model.edges, model.variables)
        ),
        "structural EM, 5% gaps": partial(symbn.learn, gaps),
    }
    rows = [(name, duration(seconds(work))) for name, work in jobs.items()]
    table(f"Other methods, on {FEWER:,} rows", ("", "symbn"), rows)


def run() -> None:
    model = symbn.load(shared() / "networks" / "alarm.bif.gz")
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "alarm.csv")
        symbn.sample(model, samples=ROWS, seed=1).save(path)
        _against_pgmpy(path, model)
        _growth(path, model)
        _searches(Path(folder), model)
