"""From counts to tables, and from tables to the likelihood."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import sympy
from flint import fmpq

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.model.events import Ranging
from symbn.model.network import Network
from symbn.model.table import parent_states
from symbn.topics.learning.data import Array, Arrays, Families, Family, value_of
from symbn.topics.learning.estimation import Prior
from symbn.topics.learning.likelihood import likelihood_powers
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.definitions import (
    Cases,
    Cell,
    DataFact,
    Tables,
    agrees,
    point_in,
    real,
    total,
)
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, plus, times
from symbn.working.reference import Reference

States: TypeAlias = tuple[str, ...]
Wanted: TypeAlias = Mapping[str, Collection[States]]
"""The entries to show: for some variables, the states of the parents and of the variable."""


def formula(prior: Prior, is_expected: bool = False) -> rec.Remark:
    count = "the expected number of cases" if is_expected else "the number of cases"
    # With gaps the posterior is a mixture, and one step does not give its mean.
    meaning = (
        "where the posterior of such counts is highest under a Dirichlet prior with the "
        "parameters α + 1"
        if is_expected
        else "the mean of the posterior under a Dirichlet prior with the parameters α"
    )
    if not prior:
        return rec.remark(
            f"N(x, u) is {count} in which a variable is x and its parents are u, and N(u) is its "
            "sum over x. The likelihood is highest at θ(x | u) = N(x, u) / N(u)."
        )
    return rec.remark(
        f"N(x, u) is {count} in which a variable is x and its parents are u, and α(x, u) is the "
        "pseudocount. With N(u) and α(u) their sums over x, θ(x | u) = (N(x, u) + α(x, u)) / "
        f"(N(u) + α(u)): {meaning}."
    )


def cell_of(family: Family, states: States) -> Cell:
    """`states` may be those of the parents alone."""
    return tuple(variable.index(state) for variable, state in zip(family, states, strict=False))


def count_rows(family: Family, counts: Array) -> phrases.Rows:
    rows = phrases.rows_of(family, counts)
    return {states: tuple(map(value_of, row)) for states, row in rows.items()}


def are_counts(cases: Cases, family: Family, rows: phrases.Rows) -> bool:
    counts = cases.counts(family)
    return all(
        count == value_of(counts.get((*cell_of(family, states), place), fmpq()))
        for states, row in rows.items()
        for place, count in enumerate(row)
    )


def _worked(top: list[Value], bottom: list[Value]) -> tuple[ex.Expression, ...]:
    """A quotient of two sums and its value, or only that where the two would look the same."""
    value = reduced(sympy.Add(*top) / sympy.Add(*bottom))
    if len(bottom) == 1 and [value.p, value.q] == top + bottom:
        return (ex.Constant(value),)
    return ex.Divide(*(plus(map(ex.Constant, own)) for own in (top, bottom))), ex.Constant(value)


def _with_extra(count: Value, pseudocount: Value) -> list[Value]:
    return [count, pseudocount] if pseudocount != 0 else [count]


@dataclass(frozen=True)
class _Estimates(DataFact):
    """Counts, and the entries that follow. Replay holds those against the learned model."""

    family: Family
    counts: phrases.Rows
    entries: Collection[States]
    prior: Prior = field(compare=False)
    filling: Tables | None = field(compare=False)
    """What fills in the gaps, if the counts are expected ones."""

    @property
    def subject(self) -> rec.Text:
        return "the counts of ", self.family[-1]

    def shown(self) -> Iterator[rec.Record]:
        family, pseudocounts = self.family, self.prior.values(self.family)
        noun = "Expected counts" if self.filling else "Counts"
        yield rec.remark(f"{noun} of ", *phrases.family_text(family), ":")
        yield phrases.count_grid(family, self.counts)
        rows: list[rec.Row] = []
        unseen = []
        is_readable = all(phrases.is_readable(n) for row in self.counts.values() for n in row)
        for states, counts in self.counts.items() if is_readable else ():
            extras = pseudocounts[cell_of(family, states)]
            bottom = _with_extra(sympy.Add(*counts), sympy.Add(*extras))
            if is_zero(sympy.Add(*bottom)):
                unseen.append(phrases.states_text(dict(zip(family, states, strict=False))))
                continue
            rows += (
                rec.Row((*states, state), (_worked(_with_extra(count, extra), bottom),))
                for state, count, extra in zip(family[-1].states, counts, extras, strict=True)
                if (*states, state) in self.entries
            )
        if rows:
            theta = ex.Entry(Ranging(family[-1]), tuple(map(Ranging, family[:-1])))
            yield rec.Tabulation(family, (theta,), tuple(rows))
        for parents in unseen if family[-1].size > 1 else ():
            yield rec.remark("No case has ", *parents, ", so that row is 0 / 0: undefined.")

    def holds(self, reference: Reference) -> bool:
        if self.filling is None:
            return are_counts(self.cases, self.family, self.counts)
        expected = self.cases.expected_counts(self.filling)[self.family[-1].name]
        return all(
            all(map(agrees, row, expected[cell_of(self.family, states)]))
            for states, row in self.counts.items()
        )


def estimates(
    cases: Cases,
    families: Families,
    counts: Arrays,
    prior: Prior,
    wanted: Wanted | None = None,
    filling: Tables | None = None,
) -> Iterator[rec.Record]:
    for name in families if wanted is None else wanted:
        family = families[name]
        size = counts[name].size if wanted is None else len(wanted[name])
        if size > phrases.MOST_ENTRIES:
            too_many = f": the {size:,} entries are too many to show."
            yield rec.remark(*phrases.family_text(family), too_many)
            continue
        entries = list(parent_states(family) if wanted is None else wanted[name])
        rows = {
            states[:-1]: tuple(map(value_of, counts[name][cell_of(family, states[:-1])]))
            for states in entries
        }
        yield _Estimates(cases, family, rows, entries, prior, filling)


@dataclass(frozen=True)
class Frequencies(DataFact):
    """The counts of the worlds that occur. Replay holds their shares against the joint table."""

    variables: Family
    counts: dict[States, Value]
    size: Value

    subject = ("the frequencies",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            f"Each probability is a frequency: a number of cases, divided by all {self.size}. "
            "A combination of states that no case has gets 0."
        )
        rows = [rec.Row(own, (_worked([n], [self.size]),)) for own, n in self.counts.items()]
        column = chance(map(Ranging, self.variables))
        yield rec.Tabulation(self.variables, (column,), tuple(rows[: phrases.MOST_ENTRIES]))
        yield from phrases.cut_short(rows, "rows")

    def holds(self, reference: Reference) -> bool:
        claimed = {cell_of(self.variables, states): n for states, n in self.counts.items()}
        counted = {cell: value_of(n) for cell, n in self.cases.counts(self.variables).items()}
        return claimed == counted and self.size == value_of(self.cases.size)


@dataclass(frozen=True)
class _Likelihood(DataFact):
    powers: tuple[tuple[Value, Value], ...]

    subject = ("the likelihood",)

    def shown(self) -> Iterator[rec.Record]:
        factors = (
            ex.Constant(base) if power == 1 else ex.Power(ex.Constant(base), ex.Constant(power))
            for base, power in self.powers or [(ONE, ONE)]
        )
        yield rec.Definition(ex.Named("L"), times(factors))

    def holds(self, reference: Reference) -> bool:
        point = point_in(reference.model)
        claimed = total(real(power) * real(base, point).log() for base, power in self.powers)
        return agrees(claimed, self.cases.log_likelihood(Tables.of(reference.model), point))


def likelihood_working(cases: Cases, network: Network) -> Iterator[rec.Record]:
    data = cases.data
    yield rec.Heading(("The likelihood",))
    yield rec.remark(
        "The cases are independent, so the likelihood is the product of their probabilities: "
        + (
            "each entry θ(x | u) to the power of its count N(x, u)."
            if data.is_complete
            else "for each row, the probability of what it shows, to the power of its count."
        )
    )
    if not data.is_complete and len(data) > phrases.MOST_ENTRIES:
        return
    powers = tuple(power for power in likelihood_powers(network, data) if power[0] != 1)
    if len(powers) <= phrases.MOST_ENTRIES and all(phrases.is_readable(b) for b, _ in powers):
        yield _Likelihood(cases, powers)
