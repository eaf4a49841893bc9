"""The exact transition matrix of a small Gibbs chain, and the proof that it keeps the posterior."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import TypeAlias

import numpy as np

from symbn import limits
from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge
from symbn.model.events import Event, Ranging, joined, literals
from symbn.model.evidence import Given
from symbn.model.variable import Variable
from symbn.topics.sampling.at_random.zeros import Gap, gap_in
from symbn.topics.sampling.exact.blanket import Resampling, blanket_of
from symbn.topics.sampling.exact.case import Case, entry, equated, missing, plus, times
from symbn.topics.sampling.names import Scan
from symbn.working import expressions as ex
from symbn.working import records as rec

States: TypeAlias = tuple[str, ...]
"""A state of the chain: one for each of its variables."""

_SPELLED_OUT, _SUMS_SHOWN = 8, 32


class GibbsChain:
    """A systematic step draws each variable in turn. A random step draws one, chosen uniformly."""

    def __init__(self, case: Case, variables: Sequence[Variable], scan: Scan) -> None:
        self._case, self.variables, self._scan = case, tuple(variables), scan
        for variable in variables:
            if variable in case.fixed:
                raise QuestionError(f"{variable} is in the evidence, so the chain never draws it.")
        if lacking := missing(case.tables_with(*variables), [*variables, *case.fixed]):
            raise QuestionError(
                f"these draws depend on {lacking} too. List each before the bar, or give its state "
                "after it."
            )
        case.check_possible(case.fixed, "the evidence")
        self._blankets = {variable: blanket_of(case, variable) for variable in variables}
        self._resamplings: dict[tuple[Variable, States], Resampling] = {}

    @cached_property
    def states(self) -> list[States]:
        """The last variable changes fastest."""
        if math.prod(variable.size for variable in self.variables) > limits.CHAIN_STATES:
            raise TooLarge(
                f"this chain has more than {limits.CHAIN_STATES} states, which is the limit. "
                "Ask for one entry of the matrix."
            )
        return list(product(*(variable.states for variable in self.variables)))

    def world(self, states: States) -> dict[Variable, str]:
        return dict(zip(self.variables, states, strict=True))

    def _resampling(self, place: int, states: States) -> Resampling:
        variable, world = self.variables[place], self._case.fixed | self.world(states)
        key = variable, tuple(world[member] for member in self._blankets[variable])
        if key not in self._resamplings:
            self._resamplings[key] = Resampling(self._case, variable, world)
        return self._resamplings[key]

    def totals(self) -> list[Value]:
        """What the draws so far were divided by."""
        return [resampling.total for resampling in self._resamplings.values()]

    def _draws(self, before: States, after: States) -> list[Value]:
        """The probabilities of the draws that a step may make, or, if systematic, must make."""
        if self._scan == "random":
            changed = [place for place, state in enumerate(after) if state != before[place]]
            places = [] if len(changed) > 1 else changed or range(len(after))
            return [self._resampling(place, before).chances[after[place]] for place in places]
        draws = []
        for place, state in enumerate(after):
            draws.append(self._resampling(place, after[:place] + before[place:]).chances[state])
            if draws[-1] == 0:
                break
        return draws

    def formula(self, before: States, after: States) -> ex.Expression:
        draws = [ex.Constant(chance) for chance in self._draws(before, after)]
        if self._scan == "systematic":
            return times(draws)
        choice = [ex.Constant(ratio(1, len(after)))] if draws and len(after) > 1 else []
        return times([*choice, plus(draws)])

    def chance(self, before: States, after: States) -> Value:
        draws = self._draws(before, after)
        if self._scan == "systematic":
            return reduced(math.prod(draws, start=ONE))
        return reduced(sum(draws, ZERO) / len(after))

    @cached_property
    def matrix(self) -> dict[States, dict[States, Value] | None]:
        """A row is None where a draw is undefined. That happens only in an impossible state."""
        rows: dict[States, dict[States, Value] | None] = {}
        for before in self.states:
            try:
                rows[before] = {after: self.chance(before, after) for after in self.states}
            except ImpossibleEvidence:
                rows[before] = None
        return rows

    @cached_property
    def posterior(self) -> dict[States, Value]:
        """From the tables alone, so that the matrix can be checked against it."""
        tables, weights = self._case.tables_with(*self.variables), {}
        for states in self.states:
            world = self._case.fixed | self.world(states)
            weights[states] = arithmetic.product(entry(table, world).value for table in tables)
        total = reduced(arithmetic.total(weights.values()))
        if is_zero(total):
            raise ImpossibleEvidence(
                "the evidence is impossible: every state of the chain has probability 0. "
                "Check the evidence and the zeros in the tables."
            )
        return {states: reduced(weight / total) for states, weight in weights.items()}

    def gap(self) -> Gap | None:
        possible = np.array([chance != 0 for chance in self.posterior.values()])
        return gap_in(self.variables, possible.reshape([v.size for v in self.variables]))

    def event(self, states: States) -> Event:
        return literals(self.world(states))

    def grid(self) -> rec.Grid:
        rows = []
        for before, row in self.matrix.items():
            cells = [ex.Constant(row[after]) if row else "undefined" for after in self.states]
            rows.append(((self.event(before),), *((cell,) for cell in cells)))
        header = ("from \\ to",), *((self.event(after),) for after in self.states)
        return rec.Grid(header, tuple(rows))

    def rule(self) -> rec.Remark:
        names = rec.names_of(self.variables)
        if self._scan == "systematic":
            return rec.remark(
                "A step draws ", names, " in this order, each given the latest states of the "
                "others. So the probability of a step is the product of its draws' probabilities.",
            )  # fmt: skip
        return rec.remark(
            "A step chooses one of ", names, ", each with probability ",
            ex.Constant(ratio(1, len(self.variables))), ", and draws it given the others. "
            "It cannot change two variables, and it can stay where it is by drawing any of them.",
        )  # fmt: skip

    def draws(self) -> Iterator[rec.Block]:
        """The distributions that were drawn from so far."""
        yield rec.remark(
            "A variable is drawn given its Markov blanket: multiply the entries of its own table "
            "and of its children's, and normalise."
        )
        for variable, blanket in self._blankets.items():
            fixed = self._case.fixed
            free = [member for member in blanket if member not in fixed]
            given: Given = (*map(Ranging, free), *self._case.given)
            rows = []
            for (own, around), resampling in self._resamplings.items():
                if own == variable:
                    world = dict(zip(blanket, around, strict=True))
                    for state, chance in resampling.chances.items():
                        cell = equated(resampling.quotient(state), chance)
                        rows.append(rec.Row((*(world[m] for m in free), state), (cell,)))
            column = ex.Probability(Ranging(variable), given)
            if rows:
                yield rec.Tabulation((*free, variable), (column,), tuple(rows))

    def working(self) -> Iterator[rec.Block]:
        matrix = {before: row for before, row in self.matrix.items() if row}
        yield rec.Heading(("The draws",))
        yield from self.draws()
        yield rec.Heading(("The steps",))
        yield self.rule()
        if len(self.states) <= _SPELLED_OUT:
            rows = (
                (
                    (self.event(before),),
                    (self.event(after),),
                    rec.separated(equated(self.formula(before, after), chance), " = "),
                )
                for before, row in matrix.items()
                for after, chance in row.items()
                if chance != 0
            )
            yield rec.Grid((("From",), ("To",), ("Probability",)), tuple(rows))
        yield rec.Heading(("The posterior is stationary",))
        yield from self._stationarity(matrix)

    def _stationarity(self, matrix: dict[States, dict[States, Value]]) -> Iterator[rec.Block]:
        is_folded = len(self.states) > _SUMS_SHOWN
        yield rec.remark(
            "Let the chain start from the posterior. The probability of a state after one step is "
            "the sum, over the states before, of their posterior times the probability of the step."
            " For each state that gives its posterior again.",
            *[" The sums are too long to show."] * is_folded,
        )
        rows = []
        for after, posterior in self.posterior.items():
            flows = [(self.posterior[before], row[after]) for before, row in matrix.items()]
            flows = [flow for flow in flows if 0 not in flow]
            assert is_zero(arithmetic.total([-posterior, *map(math.prod, flows)]))
            total = plus([times([ex.Constant(part) for part in flow]) for flow in flows])
            cell = (ex.Constant(posterior),) if is_folded else equated(total, posterior)
            rows.append(rec.Row(after, (cell,)))
        column = ex.Probability(joined("and", map(Ranging, self.variables)), self._case.given)
        yield rec.Tabulation(self.variables, (column,), tuple(rows))
