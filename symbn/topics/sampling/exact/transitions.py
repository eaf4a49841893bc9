"""The exact transition matrix of a small Gibbs chain."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symbn import limits
from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.simplify import reduced
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge
from symbn.model.events import Ranging
from symbn.model.table import parent_states
from symbn.model.variable import Variable, worlds_of
from symbn.topics.sampling.at_random.zeros import gap_in
from symbn.topics.sampling.exact.blanket import (
    DrawTable,
    GivenBlanket,
    Resampling,
    States,
    product_for,
    resampling,
)
from symbn.topics.sampling.exact.case import Case, missing
from symbn.topics.sampling.exact.chain_facts import Matrix, Move, Steps
from symbn.topics.sampling.names import Scan
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, plus, times
from symbn.working.page import Page

_SPELLED_OUT = 8


class _Draw(NamedTuple):
    variable: Variable
    around: States
    """Those of the chain's variables in its blanket."""
    state: str
    chance: Value


class GibbsChain:
    """A systematic step draws each variable in turn. A random step draws one, chosen uniformly."""

    def __init__(self, case: Case, variables: ex.Variables, scan: Scan) -> None:
        self._case, self._variables, self._scan = case, variables, scan
        for variable in variables:
            if variable in case.fixed:
                raise QuestionError(f"{variable} is in the evidence, so the chain never draws it.")
        if lacking := missing(case.tables_with(*variables), [*variables, *case.fixed]):
            raise QuestionError(
                f"these draws depend on {lacking} too. List each before the bar, or give its state "
                "after it."
            )
        case.check_possible(case.fixed, "the evidence")
        self._around = {v: [m for m in case.blanket(v) if m in variables] for v in variables}
        self._resamplings: dict[Variable, dict[States, Resampling]] = {v: {} for v in variables}
        self._choice = ratio(1, len(variables))

    def totals(self) -> list[Value]:
        """What the draws so far were divided by."""
        return [own.total for done in self._resamplings.values() for own in done.values()]

    def _draw(self, variable: Variable, states: States, state: str) -> _Draw:
        world, done = dict(zip(self._variables, states, strict=True)), self._resamplings[variable]
        around = tuple(world[member] for member in self._around[variable])
        if around not in done:
            done[around] = resampling(self._case, (variable,), self._case.fixed | world)
        return _Draw(variable, around, state, done[around].chances[state,])

    def _draws(self, before: States, after: States) -> Iterator[_Draw]:
        """The draws that a step may make, or, if systematic, must make."""
        if self._scan == "random":
            changed = [place for place, state in enumerate(after) if state != before[place]]
            for place in [] if len(changed) > 1 else changed or range(len(after)):
                yield self._draw(self._variables[place], before, after[place])
            return
        for place, variable in enumerate(self._variables):
            yield (draw := self._draw(variable, after[:place] + before[place:], after[place]))
            if draw.chance == 0:
                return

    def _chance(self, before: States, after: States) -> Value:
        chances = [draw.chance for draw in self._draws(before, after)]
        if self._scan == "systematic":
            return reduced(math.prod(chances, start=ONE))
        return reduced(self._choice * sum(chances, ZERO))

    def _combined(self, draws: Sequence[ex.Expression]) -> ex.Expression:
        if self._scan == "systematic":
            return times(draws)
        has_choice = draws and self._choice != 1
        return times([ex.Constant(self._choice), plus(draws)]) if has_choice else plus(draws)

    def _conditional(self, variable: Variable) -> GivenBlanket:
        around = map(Ranging, self._around[variable])
        return GivenBlanket(Ranging(variable), (*around, *self._case.given))

    def _at(self, variable: Variable, around: States, state: str) -> dict[Variable, str]:
        return dict(zip([*self._around[variable], variable], [*around, state], strict=True))

    def formula(self, before: States, after: States) -> ex.Expression:
        """The probability of a step, in terms of those of its draws."""
        draws = [
            at_states(self._conditional(variable), self._at(variable, around, state))
            for variable, around, state, _ in self._draws(before, after)
        ]
        return self._combined(draws)

    def posterior(self) -> dict[States, Value]:
        if worlds_of(self._variables) > limits.CHAIN_STATES:
            raise TooLarge(
                f"this chain has more than {limits.CHAIN_STATES} states, which is the limit. "
                "Ask for one entry of the matrix."
            )
        try:
            return resampling(self._case, self._variables, self._case.fixed).chances
        except ImpossibleEvidence:
            raise ImpossibleEvidence(
                "the evidence is impossible: every state of the chain has probability 0. "
                "Check the evidence and the zeros in the tables."
            ) from None

    def matrix(self) -> Matrix:
        possible = np.array([chance != 0 for chance in self.posterior().values()])
        gap = gap_in(self._variables, possible.reshape([v.size for v in self._variables]))
        states = list(parent_states(self._variables))
        rows: dict[States, dict[States, Value] | None] = {}
        for before in states:
            try:
                rows[before] = {after: self._chance(before, after) for after in states}
            except ImpossibleEvidence:
                rows[before] = None
        return Matrix(self._variables, self._case.given, self._scan, rows, gap)

    def moves(self, matrix: Matrix) -> Iterator[Move]:
        """The arithmetic of each entry that is not 0, unless the matrix is large."""
        for before, row in matrix.rows.items() if len(matrix.rows) <= _SPELLED_OUT else ():
            for after, chance in row.items() if row else ():
                if chance != 0:
                    draws = [ex.Constant(draw.chance) for draw in self._draws(before, after)]
                    yield Move(before, after, self._combined(draws), chance)

    def steps(self, moves: Iterable[Move] = ()) -> Steps:
        return Steps(self._variables, self._case.given, self._scan, self._choice, tuple(moves))

    def write_draws(self, page: Page) -> None:
        """Writes the distributions that were drawn from so far."""
        if any(self._resamplings.values()):
            page.say(
                "A variable is drawn given its Markov blanket: multiply the entries of its own "
                "table and of its children's, and normalise."
            )
        for variable, done in self._resamplings.items():
            column, product = self._conditional(variable), product_for(self._case, variable)
            quotient = ex.Divide(product, ex.Sum((variable,), product))
            cases = (self._at(variable, own, state) for own in done for state in variable.states)
            rows = [rec.Row(tuple(at.values()), (page.cell(column, quotient, at),)) for at in cases]
            if rows:
                table = rec.Tabulation((*self._around[variable], variable), (column,), tuple(rows))
                page.write_once(DrawTable(table, quotient))
