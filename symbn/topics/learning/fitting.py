"""Tables for a graph, and what there is to say about them: one class for each way to find them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from symbn.errors import Message, Option, counted, listing
from symbn.model.network import Network
from symbn.topics.learning import em
from symbn.topics.learning.data import Arrays, Data, Families
from symbn.topics.learning.estimation import Prior, Unseen, estimate, is_numeric
from symbn.topics.learning.likelihood import (
    ClosedForm,
    count_completions,
    likelihood_of,
    numeric_likelihood,
)
from symbn.topics.learning.products import Product
from symbn.topics.learning.working import counting, filling, phrases
from symbn.topics.learning.working.counting import Wanted
from symbn.topics.learning.working.definitions import Cases
from symbn.working import records as rec

_STEPS_SHOWN = 10


class Fit:
    """By counting."""

    is_exact = True
    iterations = 0
    is_converged = True

    def __init__(self, cases: Cases, families: Families, counts: Arrays, prior: Prior) -> None:
        self.cases, self.families, self.counts, self.prior = cases, families, counts, prior
        self.network, self.unseen = estimate(families, counts, prior)

    @property
    def method(self) -> str:
        return f"Bayesian estimates, {_with(self.prior)}" if self.prior else "maximum likelihood"

    @cached_property
    def likelihood(self) -> Product | ClosedForm | float:
        """After a run in floats, its logarithm."""
        return likelihood_of(self.network, self.cases.data)

    def working(self, wanted: Wanted | None = None) -> Iterator[rec.Record]:
        """Of all tables or, if they are exact, of the entries that are `wanted`."""
        if wanted is None:
            yield rec.Heading(("The tables",))
        yield counting.formula(self.prior)
        yield from counting.estimates(self.cases, self.families, self.counts, self.prior, wanted)
        if wanted is None:
            yield from counting.likelihood_working(self.cases, self.network)

    def notes(self) -> Iterator[str]:
        """On the rows of tables that the data do not decide."""
        if self.unseen:
            yield (
                f"{_labels(self.unseen)} {'are' if self.unseen[1:] else 'is'} undefined: no case "
                "has those states of the parents. The model has symbols there, called undefined_…. "
                "For numbers, " + Message("add cases or use ", Option("pseudocount", 1), ".")
            )
        if not self.cases.data.is_complete and not self.prior:
            undefined, uninformed = set(self.unseen), em.uninformed(self.network, self.cases.data)
            if rows := [row for row in uninformed if row not in undefined]:
                yield (
                    f"the data say nothing about {_labels(rows)}: every case that may have those "
                    "states of the parents has a gap there. EM leaves such a row as it started."
                )


class _Em(Fit):
    def __init__(self, cases: Cases, run: em.EmRun) -> None:
        super().__init__(cases, run.families, run.steps[-1].counts, run.prior)
        self.run, self.is_converged = run, run.is_converged
        self.iterations = len(run.steps) if self.is_exact else len(run.logs) - 1

    def _tables_after(self, steps: int, tables: Arrays) -> Iterator[rec.Record]:
        after = f"The tables after {counted(steps, 'step')}"
        yield rec.Heading((after if steps else "The starting tables",))
        if sum(table.size for table in tables.values()) > phrases.MOST_ENTRIES:
            yield rec.remark("They have too many entries to show.")
            return
        rows = {name: counting.count_rows(own, tables[name]) for name, own in self.families.items()}
        yield filling.TablesAfter(self.cases, steps, rows, self.run)

    def _steps_shown(self) -> list[int]:
        return [*range(min(self.iterations, _STEPS_SHOWN)), self.iterations]


class ExactEm(_Em):
    def __init__(self, cases: Cases, run: em.EmRun, steps_asked: int) -> None:
        super().__init__(cases, run)
        self._steps_asked = steps_asked

    @property
    def method(self) -> str:
        method = f"{counted(self.iterations, 'exact step')} of EM"
        if self.prior:
            method += f", {_with(self.prior)}"
        if self.iterations < self._steps_asked:
            method += ", after which nothing changes"
        return method

    @cached_property
    def likelihood(self) -> Product | ClosedForm:
        if self.prior.is_symbolic:
            return likelihood_of(self.network, self.cases.data)
        return numeric_likelihood(self.cases.data, self.families, self.run.tables)

    def working(self, wanted: Wanted | None = None) -> Iterator[rec.Record]:
        """For the entries that are `wanted`, only the last step is shown."""
        cases, run, is_symbolic = self.cases, self.run, self.prior.is_symbolic
        tables = [*(step.tables for step in run.steps), run.tables]
        if wanted is not None:
            yield from self._tables_after(self.iterations - 1, tables[-2])
            yield from filling.step_working(cases, run, self.iterations, self.network, wanted)
            return
        yield from self._tables_after(0, run.start)
        for number, step in enumerate(run.steps, 1):
            if number > _STEPS_SHOWN or (number > 1 and not _is_readable(step.tables)):
                yield rec.remark(f"From step {number} on, the working is too long to show.")
                break
            after = (
                self.network if is_symbolic else filling.network_of(run.families, tables[number])
            )
            yield from filling.step_working(cases, run, number, after)
        if not is_symbolic:
            yield rec.Heading(("The likelihood, step by step",))
            logs = {
                n: phrases.logarithm(numeric_likelihood(cases.data, self.families, tables[n]))
                for n in self._steps_shown()
            }
            yield filling.Trace(cases, logs, run)


class FloatEm(_Em):
    is_exact = False

    def __init__(self, cases: Cases, run: em.EmRun, rounds: filling.Rounds | None = None) -> None:
        """`rounds` are those of structural EM, if the run comes at their end."""
        super().__init__(cases, run)
        self.likelihood, self._rounds = run.logs[-1], rounds

    @property
    def method(self) -> str:
        end = "converged after" if self.is_converged else "stopped, not yet converged, after"
        return (
            f"EM in floating point{f' {_with(self.prior)}' if self.prior else ''}, {end} "
            f"{counted(self.iterations, 'step')}. The tables are approximate, and other "
            "starting tables may end higher"
        )

    def _first_step(self) -> Iterator[rec.Record]:
        """It is shown exactly, where it can be read."""
        data, start = self.cases.data, self.run.start
        yield from self._tables_after(0, start)
        if _is_readable(start) and count_completions(data) <= phrases.MOST_ENTRIES:
            first = em.exact_steps(data, self.families, start, self.prior, 1)
            after = filling.network_of(self.families, first.tables)
            yield from filling.step_working(self.cases, first, 1, after)

    def working(self, wanted: Wanted | None = None) -> Iterator[rec.Record]:
        yield from [self._rounds] if self._rounds else self._first_step()
        yield rec.Heading(("To convergence, in floating point",))
        yield filling.Trace(
            self.cases, {n: self.run.logs[n] for n in self._steps_shown()}, self.run
        )


def _with(prior: Prior) -> str:
    if len(prior.rules) == 1 and prior.rules[0].variable is None:
        return f"with the pseudocount {prior.rules[0].value}"
    return "with pseudocounts"


def _is_readable(tables: Arrays) -> bool:
    bits = max(entry.height_bits() for table in tables.values() for entry in table.flat)
    return bool(bits <= phrases.READABLE_DIGITS)


def _labels(rows: Sequence[Unseen]) -> str:
    more = f" and {counted(len(rows) - 3, 'more row')}" if len(rows) > 3 else ""
    return "; ".join(map(str, rows[:3])) + more


def notes_on_start(network: Network, data: Data, start: Arrays, seed: int) -> Iterator[str]:
    if lacking := [t.variable for t in network.tables.values() if not is_numeric(t)]:
        drawn = Message(
            ", or beside a hidden variable from random ones (", Option("seed", seed), ")"
        )
        yield Message(
            f"the model has no numbers for {listing(lacking)}, so EM starts from uniform tables",
            drawn if data.hidden else "",
            ".",
        )
    for variable in data.hidden:
        children = network.dag.children[variable.name]
        axes = ((start[name], network.tables[name].family.index(variable)) for name in children)
        if children and all(np.all(own == own.take([0], axis)) for own, axis in axes):
            yield (
                f"the starting tables treat all states of {variable} alike, so EM can never tell "
                "them apart. Start from tables that differ."
            )
