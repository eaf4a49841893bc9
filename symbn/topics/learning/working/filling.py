"""The steps of EM: completed rows, expected counts, new tables, and why the likelihood rises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from flint import arb

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_finite, is_zero
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.topics.learning.data import Arrays, Families, value_of
from symbn.topics.learning.em import EmRun
from symbn.topics.learning.likelihood import (
    Bound,
    CompletedRow,
    bound,
    completed_rows,
    count_completions,
    guess_for,
)
from symbn.topics.learning.structure.scores import Criterion
from symbn.topics.learning.structure.structural_em import Round
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.counting import Wanted, estimates, formula
from symbn.topics.learning.working.definitions import (
    Cases,
    DataFact,
    Point,
    Tables,
    agrees,
    log_prior,
    point_in,
    real,
    total,
)
from symbn.working import records as rec
from symbn.working.reference import Reference

_TERMS = "log p(data | θ)", "L(q, θ)", "KL(q ‖ p)"
_COST_OF_A_GUESS = 400


def network_of(families: Families, tables: Arrays) -> Network:
    return Network(
        Table.of_values(family[-1], family[:-1], list(map(value_of, tables[name].flat)))
        for name, family in families.items()
    )


def _leading(row: CompletedRow, place: int) -> list[rec.Text]:
    """A row and its count stand beside its first completion only."""
    own = [phrases.states_text(row.observed) or ("nothing",), phrases.exactly(row.count)]
    completion = phrases.states_text(row.completions[place]) or ("no gap",)
    return [*(own if place == 0 else [(), ()]), completion]


def _are_completed(
    cases: Cases, rows: Sequence[CompletedRow], tables: Tables, point: Point
) -> bool:
    """Whether these are all the rows, each with all its completions and their probabilities."""
    for row, true in zip(rows, cases.completed(tables, point), strict=False):
        worlds = ({**row.observed, **completion} for completion in row.completions)
        cells = [tuple(v.index(world[v]) for v in cases.data.variables) for world in worlds]
        claimed = [row.count, *row.joints, *row.posteriors]
        truths = [true.times, *true.joints, *true.posteriors]
        if cells != true.worlds or not all(
            agrees(own, truth, point) for own, truth in zip(claimed, truths, strict=True)
        ):
            return False
    return len(rows) == len(cases.data)


@dataclass(frozen=True)
class _EStep(DataFact):
    rows: tuple[CompletedRow, ...]
    tables: Tables = field(compare=False)

    subject = ("the completed rows",)

    def shown(self) -> Iterator[rec.Record]:
        lines = (
            [
                *_leading(row, place),
                *map(phrases.exactly, (joint, share)),
                phrases.number(row.count * share),
            ]
            for row in self.rows
            for place, (joint, share) in enumerate(zip(row.joints, row.posteriors, strict=True))
        )
        yield phrases.grid(["x", "count", "z", "P(x, z)", "P(z | x)", "expected count"], lines)

    def holds(self, reference: Reference) -> bool:
        return _are_completed(self.cases, self.rows, self.tables, {})


def is_bound(cases: Cases, found: Bound) -> bool:
    """Whether the completed rows, each q(z) and the three terms are right."""
    point, tables = point_in(found.network, found.q or found.network), Tables.of(found.network)
    if not _are_completed(cases, found.rows, tables, point):
        return False
    guessing = found.q and Reference.of(found.q)
    whole, lower, apart = arb(0), arb(0), arb(0)
    for row, guesses in zip(found.rows, found.guesses, strict=True):
        times, chance = real(row.count), total(real(joint, point) for joint in row.joints)
        whole += times * chance.log()
        for completion, joint, guess in zip(row.completions, row.joints, guesses, strict=True):
            truth = posterior = real(joint, point) / chance
            if guessing and completion:
                cases.spend(_COST_OF_A_GUESS)
                asked = guess_for(guessing.model, completion, row.observed)
                truth = real(guessing.value(asked, {}), point)
            if not agrees(guess, truth, point):
                return False
            if not truth.is_zero():
                lower += times * truth * (posterior * chance / truth).log()
                apart += times * truth * (truth / posterior).log()
    terms = found.terms
    if not all(agrees(*pair, point) for pair in zip(terms, (whole, lower, apart), strict=True)):
        return False
    return not all(map(is_finite, terms)) or is_zero(terms[0] - terms[1] - terms[2])


def _identity(found: Bound) -> rec.Remark:
    if not all(map(is_finite, found.terms)):
        return rec.remark("q gives weight to a completion that is impossible, so KL is infinite.")
    return rec.remark(
        "Each of the three is worked out exactly from its definition, and "
        "log p − L(q, θ) − KL(q ‖ p) is exactly 0."
    )


@dataclass(frozen=True)
class _Rise(DataFact):
    before: Bound
    after: Bound

    subject = ("the rise of the likelihood",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "For any distribution q of the gaps, log p(data | θ) = L(q, θ) + KL(q ‖ p). The E-step "
            "takes the posterior for q, which makes KL 0. The M-step raises L with q held fixed, "
            "and KL is never negative, so log p cannot fall."
        )
        labelled = ("before the M-step", self.before), ("after it", self.after)
        rows = ([(label,), *map(phrases.rounded, own.terms)] for label, own in labelled)
        yield phrases.grid(["θ", *_TERMS], rows)
        yield _identity(self.after)

    def holds(self, reference: Reference) -> bool:
        old, new = real(self.before.terms.lower_bound), real(self.after.terms.lower_bound)
        return not old > new and all(is_bound(self.cases, b) for b in (self.before, self.after))


@dataclass(frozen=True)
class BoundWorking(DataFact):
    found: Bound

    subject = ("the terms of the bound",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "Over the rows x, each as often as it is counted, and their completions z: "
            "L(q, θ) = Σ q(z) log(P(x, z) / q(z)), and KL(q ‖ p) = Σ q(z) log(q(z) / P(z | x))."
        )
        rows = [
            [*_leading(row, place), *map(phrases.exactly, values)]
            for row, guesses in zip(self.found.rows, self.found.guesses, strict=True)
            for place, values in enumerate(zip(guesses, row.joints, row.posteriors, strict=True))
        ]
        header = ["x", "count", "z", "q(z)", "P(x, z)", "P(z | x)"]
        yield phrases.grid(header, rows[: phrases.MOST_ENTRIES])
        yield from phrases.cut_short(rows, "completions")
        named = zip(_TERMS, self.found.terms, strict=True)
        yield rec.Items(tuple((f"{name} = ", rec.Number(value)) for name, value in named))
        yield _identity(self.found)

    def holds(self, reference: Reference) -> bool:
        return is_bound(self.cases, self.found)


@dataclass(frozen=True)
class TablesAfter(DataFact):
    steps: int
    rows: dict[str, phrases.Rows]
    run: EmRun = field(compare=False)

    subject = ("the tables from which a step starts",)

    def shown(self) -> Iterator[rec.Record]:
        for name, rows in self.rows.items():
            yield phrases.table_grid(self.run.families[name], rows, phrases.exactly)

    def holds(self, reference: Reference) -> bool:
        tables = Tables(self.run.families, self.run.start)
        for _ in range(self.steps):
            tables = self.cases.after_step(tables, self.run.prior)
        for name, rows in self.rows.items():
            claimed = [entry for row in rows.values() for entry in row]
            if not all(map(agrees, claimed, map(real, tables.entries[name].flat))):
                return False
        return all(sum(row) == 1 for rows in self.rows.values() for row in rows.values())


def step_working(
    cases: Cases, run: EmRun, number: int, after: Network, wanted: Wanted | None = None
) -> Iterator[rec.Record]:
    """Of the step of an exact run that gives the tables `after`."""
    data, families, prior, step = cases.data, run.families, run.prior, run.steps[number - 1]
    before, tables = network_of(families, step.tables), Tables(families, step.tables)
    is_listed = count_completions(data) <= phrases.MOST_ENTRIES
    rows = tuple(completed_rows(before, data)) if is_listed else ()
    yield rec.Heading((f"Step {number} of EM",))
    yield rec.remark(
        "E-step. Each row x is shared out among its completions z, by their posterior "
        "P(z | x) = P(x, z) / P(x) under the current tables."
    )
    if is_listed:
        yield _EStep(cases, rows, tables)
    else:
        yield rec.remark(f"There are over {phrases.MOST_ENTRIES} completed rows: too many to list.")
    yield rec.remark("M-step. The tables are estimated as if the expected counts had been seen.")
    if number == 1 or wanted is not None:
        yield formula(prior, is_expected=True)
    yield rec.About(after, tuple(estimates(cases, families, step.counts, prior, wanted, tables)))
    # From a likelihood of 0, there is no bound to raise.
    if is_listed and all(any(row.joints) for row in rows) and not prior and wanted is None:
        yield _Rise(cases, bound(before, data), bound(after, data, before))


@dataclass(frozen=True)
class Trace(DataFact):
    """The log-likelihood after each of the first steps, and after the last."""

    logs: dict[int, Value | float]
    run: EmRun = field(compare=False)

    subject = ("the log-likelihood after each step",)

    def shown(self) -> Iterator[rec.Record]:
        rows = ([(f"{step}",), phrases.number(log)] for step, log in self.logs.items())
        yield phrases.grid(["after step", "log-likelihood"], rows)
        if self.run.prior:
            yield rec.remark(
                "With pseudocounts α, what never falls is the likelihood times the product of all "
                "θ^α."
            )

    def holds(self, reference: Reference) -> bool:
        """A long run is not repeated: near a saddle, floats may rightly take another way."""
        tables, last = Tables(self.run.families, self.run.start), max(self.logs)
        for step, log in self.logs.items():
            if step == last:
                tables = Tables(self.run.families, self.run.tables)
            elif step:
                tables = self.cases.after_step(tables, self.run.prior)
            if not agrees(log, self.cases.log_likelihood(tables)):
                return False
        return True


@dataclass(frozen=True)
class Rounds(DataFact):
    rounds: tuple[Round, ...]
    criterion: Criterion | None = field(compare=False)

    subject = ("the rounds of structural EM",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.Heading(("Structural EM",))
        yield rec.remark(
            "Each round fills in the gaps with the current network, searches for a graph on the "
            "completed rows, and fits its tables by EM. The search ends when a round does not "
            f"raise the {'BIC' if self.criterion else 'likelihood'} of the data as they were "
            "observed."
        )
        titles = ["log-likelihood", "BIC"] if self.criterion else ["log-likelihood"]
        rows = (
            [
                (f"{number}",),
                *map(phrases.number, (own.log_likelihood, own.score)[: len(titles)]),
                phrases.edges_text(own.families),
            ]
            for number, own in enumerate(self.rounds, 1)
        )
        yield phrases.grid(["round", *titles, "graph"], rows)

    def holds(self, reference: Reference) -> bool:
        for own in self.rounds:
            score = log = self.cases.log_likelihood(Tables(own.families, own.tables))
            if self.criterion:
                for family in own.families.values():
                    score += log_prior(family, self.criterion) - self.cases.penalty(family)
            if not (agrees(own.log_likelihood, log) and agrees(own.score, score)):
                return False
        scores = [own.score for own in self.rounds]
        return scores == sorted(scores)
