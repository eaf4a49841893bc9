"""Expectation maximisation: count as if the gaps were filled in by the current tables, and repeat.

No step lowers the likelihood; with pseudocounts α, none lowers the likelihood times Π θ^α.
"""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, count

import numpy as np
from flint import fmpq

from symbn import limits
from symbn.algebra.rings import cells
from symbn.errors import ImpossibleEvidence, Message, Option, QuestionError, TooLarge
from symbn.model.network import Network
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.progress import SILENT, Progress
from symbn.topics.learning.data import MISSING, Array, Arrays, Data, Families
from symbn.topics.learning.estimation import Prior, Unseen, entries_of, is_numeric, normalised
from symbn.topics.learning.posteriors import Split, check_possible, row_counts, split

TOLERANCE = 1e-9
"""EM has converged when no entry's move in a step, times its row's share of the cases, is more."""

# Rows that hardly any case fits settle slowest, and matter least. But they too must settle.
_LEAST_SHARE = 1e-4


@dataclass(frozen=True)
class Iteration:
    tables: Arrays
    counts: Arrays
    """Expected under `tables`."""


@dataclass(frozen=True)
class EmRun:
    families: Families
    prior: Prior
    start: Arrays
    steps: tuple[Iteration, ...]
    """All of an exact run. Of a run in floats, only the last."""
    tables: Arrays
    """After the last step. A row without a count keeps its earlier entries."""
    logs: tuple[float, ...] = ()
    """For a run in floats, the log-likelihood at the start and after each step."""
    is_converged: bool = False


def starting_tables(network: Network, hidden: Iterable[Variable], seed: int) -> dict[str, Array]:
    """The model's numbers. A table without any is uniform or, beside a hidden variable, random:
    from uniform tables EM could never tell that variable's states apart."""
    draw, unseen, tables = random.Random(seed), set(hidden), {}
    for name, table in network.tables.items():
        if is_numeric(table):
            tables[name] = entries_of(table)
            continue
        most = 1 if unseen.isdisjoint(table.family) else 9
        weights = (fmpq(draw.randint(1, most)) for _ in range(math.prod(table.shape)))
        tables[name] = normalised(cells(weights, table.shape))
    return tables


def uninformed(network: Network, data: Data) -> Iterator[Unseen]:
    """The rows of tables that the likelihood cannot depend on: no case that fits their parents'
    states shows the variable, or anything below it."""
    tells = {v.name: data.column(v) != MISSING for v in data.variables}
    for name in reversed(network.dag.order):
        for child in network.dag.children[name]:
            tells[name] |= tells[child]
    for name, table in network.tables.items():
        fits = np.zeros(table.shape[:-1], dtype=bool)
        telling = data.taken(tells[name])
        if table.parents and len(telling):
            for codes in telling.merged(table.parents).codes.T.tolist():
                fits[tuple(slice(None) if code == MISSING else code for code in codes)] = True
        elif len(telling):
            continue
        if table.variable.size > 1:
            rows = compress(parent_states(table.parents), ~fits.ravel())
            yield from (Unseen(table.family, states) for states in rows)


def _check_start(data: Data, families: Families, tables: Arrays) -> None:
    """Refuses a row with a gap and, apart from it, an entry that is 0."""
    has_gaps = (data.codes == MISSING).any(axis=0)
    for name, family in families.items():
        if (zeros := tables[name] == 0).any():
            columns = np.array([data.column(variable) for variable in family])
            faulty = has_gaps & (columns != MISSING).all(axis=0) & zeros[tuple(columns)]
            if faulty.any():
                raise ImpossibleEvidence(
                    f"{data.where(data.lines[faulty].min())}: the table of {family[-1]} "
                    "gives this row probability 0, so its gaps cannot be filled in. Start from "
                    "tables without zeros."
                )


def _check_digits(arrays: Iterable[Array], step: int) -> None:
    bits = max(number.height_bits() for array in arrays for number in array.flat)
    if bits * math.log10(2) > limits.DIGITS:
        fewer = Message(" Ask for ", Option("iterations", step - 1), ".") if step > 1 else ""
        floats = Message(
            " Without ", Option("iterations"), ", learn runs to convergence in floating point."
        )
        raise TooLarge(
            Message(
                f"step {step} of exact EM needs numbers of more than {limits.DIGITS:,} digits, "
                "which is the limit; the digits multiply with each step.",
                fewer,
                floats,
            )
        )


def _maximised(counts: Arrays, pseudocounts: Arrays, tables: Arrays) -> dict[str, Array]:
    return {name: normalised(counts[name] + pseudocounts[name], tables[name]) for name in tables}


def _exact_counts(parts: Split, tables: Arrays, step: int, progress: Progress) -> Arrays:
    counts = {name: own.copy() for name, own in parts.counts.items()}
    with progress.task(f"EM step {step}", sum(len(b.data) for b in parts.batches)) as advance:
        for batch in parts.batches:
            for done in batch.passes(tables):
                check_possible(done)
                _check_digits(done.scales, step)
                batch.add_counts(done, counts)
                _check_digits((counts[name] for name in batch.families), step)
                advance(len(done.data))
    return counts


def exact_steps(
    data: Data,
    families: Families,
    tables: Arrays,
    prior: Prior,
    iterations: int,
    progress: Progress = SILENT,
) -> EmRun:
    """With a symbolic prior there is one step, and the caller makes its tables from its counts."""
    if prior.is_symbolic and iterations > 1:
        raise _needs_numbers()
    _check_start(data, families, tables)
    parts, steps = split(data, families, exact=True), []
    pseudocounts = (Prior() if prior.is_symbolic else prior).fractions(families)
    for number in range(1, iterations + 1):
        steps.append(Iteration(tables, _exact_counts(parts, tables, number, progress)))
        tables = _maximised(steps[-1].counts, pseudocounts, tables)
        _check_digits(tables.values(), number)
        if is_same := all(np.array_equal(tables[name], steps[-1].tables[name]) for name in tables):
            break
    return EmRun(families, prior, steps[0].tables, tuple(steps), tables, is_converged=is_same)


def _needs_numbers() -> QuestionError:
    return QuestionError(
        "with gaps in the data, a pseudocount may be a symbol only for one step of EM on a given "
        "graph. " + Message("Give it a value, or ask for ", Option("iterations", 1), ".")
    )


def _float_counts(parts: Split, tables: Arrays) -> tuple[Arrays, float]:
    """The expected counts, and the log-likelihood of `tables`."""
    counts, log = {name: own.copy() for name, own in parts.counts.items()}, 0.0
    with np.errstate(divide="ignore"):
        for name, own in counts.items():
            log += own[own > 0] @ np.log(tables[name][own > 0])
    for batch in parts.batches:
        for done in batch.passes(tables):
            check_possible(done)
            log += row_counts(done.data, exact=False) @ np.log(done.scales).sum(axis=0)
            batch.add_counts(done, counts)
    return counts, float(log)


def _largest_move(step: Iteration, tables: Arrays) -> float:
    moves = []
    for name, counts in step.counts.items():
        shares = np.maximum(counts.sum(axis=-1, keepdims=True) / counts.sum(), _LEAST_SHARE)
        moves.append((np.abs(tables[name] - step.tables[name]) * shares).max())
    return float(max(moves))


def converge(
    data: Data,
    families: Families,
    start: Arrays,
    prior: Prior,
    progress: Progress = SILENT,
    tolerance: float = TOLERANCE,
    most_steps: int = limits.EM_STEPS,
) -> EmRun:
    """In floats."""
    if prior.is_symbolic:
        raise _needs_numbers()
    _check_start(data, families, start)
    parts = split(data, families, exact=False)
    pseudocounts = {name: own.astype(float) for name, own in prior.fractions(families).items()}
    tables = {name: own.astype(float) for name, own in start.items()}
    counts, log = _float_counts(parts, tables)
    logs = [log]
    with progress.task("EM"):
        for number in count(1):
            last = Iteration(tables, counts)
            tables = _maximised(counts, pseudocounts, tables)
            counts, log = _float_counts(parts, tables)
            logs.append(log)
            moved = _largest_move(last, tables)
            if moved <= tolerance or number == most_steps:
                break
    return EmRun(families, prior, start, (last,), tables, tuple(logs), moved <= tolerance)
