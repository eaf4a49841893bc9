"""The forward, backward and Viterbi tables of a hidden Markov model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from symbn.inference.conditional import assignments
from symbn.model.events import Is, Ranging
from symbn.model.names import timed
from symbn.model.network import Network
from symbn.model.variable import Variable
from symbn.topics.probability.working import normalising
from symbn.topics.probability.working.elimination import BestStates
from symbn.topics.probability.working.goals import Goal, some_names, variables_in
from symbn.topics.probability.working.products import Factorisation, Product
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, leaves, operands, summed, times
from symbn.working.forms import is_factorisation
from symbn.working.page import Page
from symbn.working.reference import Reference

_STEPS_BEFORE_FOLDING = 2
_MOST_SYMBOLIC_STEPS = 4


@dataclass(frozen=True)
class TimeStep:
    """The hidden variable of one step, its entry, and what was observed of it."""

    step: int
    variable: Variable
    move: ex.Listed
    reports: tuple[ex.Listed, ...]

    def named(self, letter: str) -> ex.Named:
        return ex.Named(letter, str(self.step), (Ranging(self.variable),))


def moments_of(parts: Factorisation) -> list[TimeStep] | None:
    """None unless what is unobserved is one chain in time, and each observation hangs from it."""
    goal, seen = parts.goal, {setting.variable for setting in parts.goal.evidence}
    if goal.done or not all(isinstance(setting, Is) for setting in goal.evidence):
        return None
    chain = [table for table in parts.tables if table.variable not in seen]
    reports: dict[Variable, list[ex.Listed]] = {table.variable: [] for table in chain}
    times_of = {table.variable: timed(table.variable.name) for table in parts.tables}
    if len(chain) < 2 or chain[0].parents or None in times_of.values():
        return None
    steps = {variable: time.step for variable, time in times_of.items() if time}
    for earlier, later in pairwise(chain):
        if later.parents != (earlier.variable,) or steps[later.variable] <= steps[earlier.variable]:
            return None
    for table in (table for table in parts.tables if table.variable in seen):
        if len(table.parents) != 1 or table.parents[0] not in reports:
            return None
        if steps[table.variable] != steps[table.parents[0]]:
            return None
        reports[table.parents[0]].append(parts.entry(table))
    return [
        TimeStep(steps[t.variable], t.variable, parts.entry(t), tuple(reports[t.variable]))
        for t in chain
    ]


@dataclass(frozen=True)
class _Messages(rec.Rule):
    """A joint probability as the product of the messages with these `letters`."""

    is_proof = True

    letters: str

    @property
    def name(self) -> str:
        return "the last forward table" if self.letters == "α" else "forward times backward"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        letters = "".join(
            leaf.letter if isinstance(leaf, ex.Named) else "?" for leaf in leaves(after)
        )
        return letters == self.letters and is_factorisation(before, after, reference)


class MessageTables:
    """Writes messages one step after another, until there is no more room."""

    def __init__(self, page: Page, parts: Factorisation, moments: Sequence[TimeStep]) -> None:
        self._page, self._moments = page, moments
        size = max(moment.variable.size for moment in moments)
        self.fit = size <= page.limits.terms and len(moments) * (size + 2) <= page.limits.lines // 2
        if not parts.has_only_fractions:
            self.fit = self.fit and len(moments) <= _MOST_SYMBOLIC_STEPS
        self._shows_any = size <= page.limits.terms

    def _write(
        self, messages: Iterator[tuple[ex.Named, ex.Expression, ex.Expression | None]]
    ) -> None:
        """Each message may come with the probability that normalising it gives."""
        page = self._page
        for number, (name, body, normalised) in enumerate(messages):
            if not self.fit and (number > _STEPS_BEFORE_FOLDING or not self._shows_any):
                return page.say(f"And so on, over all {len(self._moments):,} steps.")
            variables = ex.free_variables(name)
            table = page.tabulated(name, body, variables)
            if normalised is not None:
                quotient = ex.Divide(name, summed(variables, name))
                cells = (page.cell(normalised, quotient, at) for at in assignments(variables, ""))
                rows = zip(table.rows, cells, strict=True)
                table = replace(
                    table,
                    columns=(name, normalised),
                    rows=tuple(replace(row, cells=(*row.cells, cell[-1:])) for row, cell in rows),
                )
            maxima = [part for part in operands(body) if isinstance(part, ex.Maximum)]
            page.write(
                rec.Definition(name, body),
                BestStates.of(page, table, maxima[0]) if maxima else table,
            )
        return None

    def _onward(
        self, letter: str, moments: Sequence[TimeStep], maximised: frozenset[Variable]
    ) -> Iterator[tuple[ex.Named, ex.Expression, ex.Expression | None]]:
        seen: list[Is | Ranging] = []
        for earlier, moment in pairwise([None, *moments]):
            assert moment is not None
            arrival: ex.Expression = moment.move
            if earlier is not None:
                over = ex.Maximum if earlier.variable in maximised else ex.Sum
                arrival = over((earlier.variable,), times([moment.move, earlier.named(letter)]))
            seen += (r.event for r in moment.reports if isinstance(r.event, Is))
            filtered = chance([Ranging(moment.variable)], seen) if seen and not maximised else None
            yield moment.named(letter), times([*moment.reports, arrival]), filtered

    def forward(self, last: int) -> None:
        self._page.say(
            *("Forward: ", ex.Named("α"), " is the probability of a state together with the "),
            "evidence up to its step.",
        )
        self._write(self._onward("α", self._moments[: last + 1], frozenset()))

    def backward(self, first: int) -> None:
        def messages() -> Iterator[tuple[ex.Named, ex.Expression, None]]:
            rest: list[ex.Expression] = []
            for later, moment in pairwise(reversed(self._moments[first:])):
                body = ex.Sum((later.variable,), times([later.move, *later.reports, *rest]))
                rest = [moment.named("β")]
                yield moment.named("β"), body, None

        self._page.say(
            "Backward: ", ex.Named("β"), " is the probability of the later evidence, given a state."
        )
        self._write(messages())

    def viterbi(self, maximised: frozenset[Variable]) -> None:
        self._page.say(
            *("Viterbi: ", ex.Named("m"), " is the probability of the best path to a state, "),
            "together with the evidence up to its step.",
        )
        if others := [m.variable for m in self._moments if m.variable not in maximised]:
            self._page.say("The path leaves out ", *some_names(others), ", so there m is a sum.")
        self._write(self._onward("m", self._moments, maximised))


def _likelihood(page: Page, network: Network, left: ex.Probability, goal: Goal) -> bool:
    """The probability of a run of observations is the sum of the last forward table."""
    parts = Factorisation(network, Goal((), goal.targets, goal.done))
    moments = moments_of(parts)
    if moments is None:
        return False
    tables, last = MessageTables(page, parts, moments), moments[-1]
    tables.forward(len(moments) - 1)
    if tables.fit:
        total = ex.Sum((last.variable,), last.named("α"))
        page.close(left, total, [rec.Step(total, _Messages("α"))])
    else:
        page.fold(left, normalising.FOLDED)
    return True


def on_network(
    page: Page, network: Network, left: ex.Probability, goal: Goal, before: Sequence[rec.Step]
) -> bool:
    """Filtering, prediction, smoothing or a likelihood. False, with nothing written, for others."""
    target = goal.targets[0].variable
    if timed(target.name) is None:
        return False
    if len(goal.targets) > 1:
        return not goal.evidence and not before and _likelihood(page, network, left, goal)
    parts = Factorisation(network, goal.with_targets_ranging())
    moments = moments_of(parts)
    if moments is None:
        return False
    place = next(n for n, moment in enumerate(moments) if moment.variable == target)
    tables, is_last = MessageTables(page, parts, moments), place == len(moments) - 1

    def work_out(every_case: Goal) -> bool:
        tables.forward(place)
        if not is_last:
            tables.backward(place)
        if not tables.fit:
            return False
        joint, letters = parts.goal.joint(), "α" if is_last else "αβ"
        product = times(moments[place].named(letter) for letter in letters)
        page.write(rec.Chain(joint.expression, (rec.Step(product, _Messages(letters)),)))
        table = page.tabulated(joint.expression, product, [target])
        if not is_last:
            page.write(table)
        if not goal.evidence and not goal.ranging and not before:
            page.close(left, goal.expression)
        return True

    normalising.derive(page, left, goal, before, work_out, all_cases=True)
    return True


def maximum(page: Page, parts: Product) -> tuple[ex.Expression, bool] | None:
    """The maximum, and whether its value is known. None if this is no path of a hidden chain."""
    if not isinstance(parts, Factorisation):
        return None
    moments, maximised = moments_of(parts), frozenset(variables_in(parts.goal.targets))
    if moments is None:
        return None
    if maximised != {moment.variable for moment in moments[-len(maximised) :]}:
        return None
    messages = MessageTables(page, parts, moments)
    messages.viterbi(maximised)
    return ex.Maximum((moments[-1].variable,), moments[-1].named("m")), messages.fit
