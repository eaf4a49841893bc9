"""The steps of EM: completed rows, expected counts, new tables, and why the likelihood rises."""

from collections.abc import Iterator, Sequence

from symbn.algebra.simplify import is_finite, is_zero
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.topics.learning.data import Arrays, Data, Families
from symbn.topics.learning.em import EmRun, Iteration, exact_steps
from symbn.topics.learning.estimation import Prior
from symbn.topics.learning.likelihood import (
    Bound,
    CompletedRow,
    bound,
    completed_rows,
    count_completions,
    guess_of,
    numeric_likelihood,
)
from symbn.topics.learning.structural_em import Round
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.counting import estimates, formula, values_of
from symbn.working import records as rec

_LOGS_SHOWN = 10


def _network(families: Families, tables: Arrays) -> Network:
    return Network(
        Table.of_values(family[-1], family[:-1], list(values_of(tables[name]).flat))
        for name, family in families.items()
    )


def _is_readable(tables: Arrays) -> bool:
    bits = max(entry.height_bits() for table in tables.values() for entry in table.flat)
    return bool(bits <= phrases.READABLE_DIGITS)


def _leading(row: CompletedRow, place: int) -> list[rec.Text]:
    """A row and its count stand beside its first completion only."""
    own = [phrases.states_text(row.observed) or ("nothing",), phrases.exactly(row.count)]
    completion = phrases.states_text(row.completions[place]) or ("no gap",)
    return [*(own if place == 0 else [(), ()]), completion]


def _completed(network: Network, data: Data) -> Iterator[rec.Block]:
    yield rec.remark(
        "E-step. Each row x is shared out among its completions z, by their posterior "
        "P(z | x) = P(x, z) / P(x) under the current tables."
    )
    if count_completions(data) > phrases.MOST_ENTRIES:
        yield rec.remark(f"There are over {phrases.MOST_ENTRIES} completed rows: too many to list.")
        return
    rows = (
        [
            *_leading(row, place),
            *map(phrases.exactly, (joint, share)),
            phrases.number(row.count * share),
        ]
        for row in completed_rows(network, data)
        for place, (joint, share) in enumerate(zip(row.joints, row.posteriors, strict=True))
    )
    yield phrases.grid(["x", "count", "z", "P(x, z)", "P(z | x)", "expected count"], rows)


def _identity(found: Bound) -> rec.Block:
    """Said only after it is checked."""
    terms = found.log_likelihood, found.lower_bound, found.divergence
    if not all(map(is_finite, terms)):
        return rec.remark("q gives weight to a completion that is impossible, so KL is infinite.")
    assert is_zero(terms[0] - terms[1] - terms[2])
    return rec.remark(
        "Each of the three is worked out exactly from its definition, and "
        "log p − L(q, θ) − KL(q ‖ p) is exactly 0."
    )


def _why_it_rises(before: Network, after: Network, data: Data) -> Iterator[rec.Block]:
    old, new = bound(before, data), bound(after, data, guess_of(before))
    yield rec.remark(
        "For any distribution q of the gaps, log p(data | θ) = L(q, θ) + KL(q ‖ p). The E-step "
        "takes the posterior for q, which makes KL 0. The M-step raises L with q held fixed, and "
        "KL is never negative, so log p cannot fall."
    )
    rows = (
        [(label,), *map(phrases.rounded, (own.log_likelihood, own.lower_bound, own.divergence))]
        for label, own in (("before the M-step", old), ("after it", new))
    )
    yield phrases.grid(["θ", "log p(data | θ)", "L(q, θ)", "KL(q ‖ p)"], rows)
    yield _identity(new)


def bound_working(found: Bound) -> Iterator[rec.Block]:
    yield rec.remark(
        "Over the rows x, each as often as it is counted, and their completions z: "
        "L(q, θ) = Σ q(z) log(P(x, z) / q(z)), and KL(q ‖ p) = Σ q(z) log(q(z) / P(z | x))."
    )
    rows = [
        [*_leading(row, place), *map(phrases.exactly, values)]
        for row, guesses in zip(found.rows, found.guesses, strict=True)
        for place, values in enumerate(zip(guesses, row.joints, row.posteriors, strict=True))
    ]
    header = ["x", "count", "z", "q(z)", "P(x, z)", "P(z | x)"]
    yield phrases.grid(header, rows[: phrases.MOST_ENTRIES])
    yield from phrases.cut_short(rows, "completions")
    names = "log p(data | θ)", "L(q, θ)", "KL(q ‖ p)"
    values = found.log_likelihood, found.lower_bound, found.divergence
    yield rec.Items(
        tuple((f"{name} = ", rec.Number(value)) for name, value in zip(names, values, strict=True))
    )
    yield _identity(found)


def _step(
    number: int, step: Iteration, after: Arrays, data: Data, families: Families, prior: Prior
) -> Iterator[rec.Block]:
    yield rec.Heading((f"Step {number} of EM",))
    before = _network(families, step.tables)
    yield from _completed(before, data)
    yield rec.remark("M-step. The tables are estimated as if the expected counts had been seen.")
    if number == 1:
        yield formula(prior, is_expected=True)
    yield from estimates(families, step.counts, prior, "Expected counts")
    if not prior and count_completions(data) <= phrases.MOST_ENTRIES:
        yield from _why_it_rises(before, _network(families, after), data)


def _start(families: Families, tables: Arrays) -> Iterator[rec.Block]:
    yield rec.Heading(("The starting tables",))
    if sum(table.size for table in tables.values()) > phrases.MOST_ENTRIES:
        yield rec.remark("They have too many entries to show.")
        return
    for name, family in families.items():
        yield phrases.table_grid(family, values_of(tables[name]), phrases.exactly, total=False)


def _trace(logs: Sequence[tuple[int, rec.Text]], prior: Prior) -> Iterator[rec.Block]:
    yield phrases.grid(["after step", "log-likelihood"], ([(f"{n}",), log] for n, log in logs))
    if prior:
        yield rec.remark(
            "With pseudocounts α, what never falls is the likelihood times the product of all θ^α."
        )


def _shown(count: int) -> list[int]:
    return sorted({*range(min(count, _LOGS_SHOWN)), count - 1})


def exact_working(run: EmRun, data: Data, families: Families, prior: Prior) -> Iterator[rec.Block]:
    yield from _start(families, run.steps[0].tables)
    tables = [*(step.tables for step in run.steps), run.tables]
    for number, step in enumerate(run.steps, 1):
        if number > _LOGS_SHOWN or (number > 1 and not _is_readable(step.tables)):
            yield rec.remark(f"From step {number} on, the working is too long to show.")
            break
        yield from _step(number, step, tables[number], data, families, prior)
    if not prior.is_symbolic:
        yield rec.Heading(("The likelihood, step by step",))
        found = ((n, numeric_likelihood(data, families, tables[n])) for n in _shown(len(tables)))
        yield from _trace([(n, phrases.logarithm(product)) for n, product in found], prior)


def _convergence(run: EmRun, prior: Prior) -> Iterator[rec.Block]:
    yield rec.Heading(("To convergence, in floating point",))
    logs = [(n, (phrases.approximately(run.logs[n]),)) for n in _shown(len(run.logs))]
    yield from _trace(logs, prior)


def float_working(
    start: Arrays, run: EmRun, data: Data, families: Families, prior: Prior
) -> Iterator[rec.Block]:
    """The first step is shown exactly, where it can be read."""
    yield from _start(families, start)
    if _is_readable(start) and len(data) <= phrases.MOST_ENTRIES >= count_completions(data):
        first = exact_steps(data, families, start, prior, 1)
        yield from _step(1, first.steps[0], first.tables, data, families, prior)
    yield from _convergence(run, prior)


def rounds_working(
    rounds: Sequence[Round], run: EmRun, prior: Prior, has_bic: bool
) -> Iterator[rec.Block]:
    yield rec.Heading(("Structural EM",))
    yield rec.remark(
        "Each round fills in the gaps with the current network, searches for a graph on the "
        "completed rows, and fits its tables by EM. The search ends when a round does not raise "
        f"the {'BIC' if has_bic else 'likelihood'} of the data as they were observed."
    )
    rows = (
        [
            (f"{number}",),
            (phrases.approximately(own.log_likelihood),),
            *[(phrases.approximately(own.score),)] * has_bic,
            phrases.edges_text(own.families),
        ]
        for number, own in enumerate(rounds, 1)
    )
    yield phrases.grid(["round", "log-likelihood", *["BIC"] * has_bic, "graph"], rows)
    yield from _convergence(run, prior)
