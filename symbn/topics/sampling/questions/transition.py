"""`transition`: the exact matrix of a small Gibbs chain, or one entry of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from symbn import limits
from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.simplify import reduced, vanishing_factors
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.numbers import TableOfValues
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge
from symbn.inference.conditional import no_weight
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Ranging
from symbn.model.table import parent_states
from symbn.model.variable import Variable, worlds_of
from symbn.topics.sampling.at_random.zeros import gap_in
from symbn.topics.sampling.names import Scan, parts_of
from symbn.topics.sampling.questions import base
from symbn.topics.sampling.questions.case import Case, missing
from symbn.topics.sampling.questions.chain_facts import ChainOf, Matrix, Move, Stationarity, Steps
from symbn.topics.sampling.questions.gibbs import (
    DrawTable,
    GivenBlanket,
    Resampling,
    States,
    product_for,
    resampling,
)
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, plus, times
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.rules.substitution import ByDefinition

_SPELLED_OUT = 8


class _Draw(NamedTuple):
    variable: Variable
    around: States
    """Those of the chain's variables in its blanket."""
    state: str
    chance: Value


class GibbsChain:
    """A systematic step draws each variable in turn. A random step draws one, chosen uniformly."""

    def __init__(self, model: Model, asked: ChainOf) -> None:
        self._variables = variables = asked.variables
        self._case = case = Case.of(model, asked.given, variables)
        self._scan = asked.scan
        for variable in variables:
            if variable in case.fixed:
                raise QuestionError(f"{variable} is in the evidence, so the chain never draws it.")
        if lacking := missing(case.factors_with(*variables), [*variables, *case.fixed]):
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
            if not self._case.fixed:
                raise no_weight() from None
            raise ImpossibleEvidence(
                "the evidence is impossible: every state of the chain has probability 0. "
                f"Check the evidence and the zeros in the {parts_of(self._case.model)}."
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
        parts = parts_of(self._case.model)
        return Matrix(self._variables, self._case.given, self._scan, rows, gap, parts)

    def steps(self, matrix: Matrix | None = None) -> Steps:
        """How a step is taken and, of a small matrix, the arithmetic of each entry but the 0s."""
        moves = []
        rows = matrix.rows if matrix and len(matrix.rows) <= _SPELLED_OUT else {}
        for before, row in rows.items():
            for after, chance in (row or {}).items():
                if chance != 0:
                    draws = [ex.Constant(draw.chance) for draw in self._draws(before, after)]
                    moves.append(Move(before, after, self._combined(draws), chance))
        return Steps(self._variables, self._case.given, self._scan, self._choice, tuple(moves))

    def write_draws(self, page: Page) -> None:
        """Writes the distributions that were drawn from so far."""
        if any(self._resamplings.values()):
            entries = (
                "entries of its own table and of its children's"
                if self._case.model.tables
                else "weights of the factors that mention it"
            )
            page.say(
                f"A variable is drawn given its Markov blanket: multiply the {entries}, and "
                "normalise. Below, P(…) stands for that quotient, even in a state that is "
                "impossible."
            )
        for variable, done in self._resamplings.items():
            column, product = self._conditional(variable), product_for(self._case, variable)
            quotient = ex.Divide(product, ex.Sum((variable,), product))
            cases = (self._at(variable, own, state) for own in done for state in variable.states)
            rows = [rec.Row(tuple(at.values()), (page.cell(column, quotient, at),)) for at in cases]
            if rows:
                table = rec.Tabulation((*self._around[variable], variable), (column,), tuple(rows))
                page.write_once(DrawTable(table, quotient))


@dataclass(frozen=True)
class TransitionEntry(ChainOf, base.ExactQuantity):
    noun = "a step"

    before: States
    after: States

    def text(self) -> rec.Text:
        before, after = (
            base.bracketed(self.world(self.before)),
            base.bracketed(self.world(self.after)),
        )
        return base.call_text("transition", (*before, " -> ", *after), self.given, (self.scan,))

    def definition(self, model: Model) -> ex.Expression:
        return GibbsChain(model, self).formula(self.before, self.after)

    def derive(self, page: Page) -> None:
        chain = GibbsChain(page.evaluator.model, self)
        step = rec.Step(chain.formula(self.before, self.after), ByDefinition(self.noun))
        chain.write_draws(page)
        page.write_once(chain.steps())
        page.expand(self, step)


@dataclass(frozen=True)
class Transition(ChainOf, Query):
    def text(self) -> rec.Text:
        return base.call_text(
            "transition", [rec.names_of(self.variables)], self.given, (self.scan,)
        )

    def answer(self, evaluator: Evaluator) -> Report:
        chain, names = (
            GibbsChain(evaluator.model, self),
            [variable.name for variable in self.variables],
        )
        matrix = chain.matrix()
        rows = {
            before + after: row[after] if row else None
            for before, row in matrix.rows.items()
            for after in matrix.rows
        }
        return Report(
            TableOfValues(ValueTable((*names, *(f"next {name}" for name in names)), rows)),
            tuple(dict.fromkeys(f for total in chain.totals() for f in vanishing_factors(total))),
            tables=list(matrix.shown()),
            keys={"reducible": matrix.gap is not None},
        )

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        page, chain = derivations.new_page(evaluator, derivation), GibbsChain(evaluator.model, self)
        matrix = chain.matrix()
        page.write(rec.Heading(("The draws",)))
        chain.write_draws(page)
        page.write(rec.Heading(("The steps",)), chain.steps(matrix))
        page.write(rec.Heading(("The posterior is stationary",)))
        page.write(Stationarity(matrix, chain.posterior()))
        page.write(rec.Heading(("The matrix",)), rec.Outcome((found.question,)), matrix)
        return page.blocks


def _transition(reader: Reader, call: Node) -> ex.Question:
    head, given, rest = base.read_parts(reader, call, 1)
    if rest and len(rest[0]) > 1:
        raise reader.misused(call)
    scan: Scan = base.read_word(rest[0][0], get_args(Scan)) if rest else "systematic"
    arrows = [place for place, item in enumerate(head) if item.signs == ("->",)]
    if not arrows:
        variables = reader.sentences.variables(head)
        if not variables or len(set(variables)) < len(variables):
            raise QuestionError("list each variable of the chain once.")
        return Transition(variables, given, scan)
    place, (last, first) = arrows[0], head[arrows[0]].children
    before = base.read_states(reader, [*head[:place], last])
    after = base.read_states(reader, [first, *head[place + 1 :]])
    if before.keys() != after.keys():
        raise QuestionError("both sides of the arrow need a state for the same variables.")
    ends = (tuple(end[variable] for variable in before) for end in (before, after))
    return TransitionEntry(tuple(before), given, scan, *ends)


_USAGE = "transition(A, B | Evidence; random) or transition((A, B) -> (A, ~B) | Evidence)"
KINDS = {"transition": Kind(_USAGE, _transition, is_quantity=True)}
