"""What the working of a Gibbs chain claims. Replay checks it by taking steps of its own."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, TypeAlias

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.errors import TooLarge, UndefinedValue
from symbn.model.events import Event, Ranging, joined, literals
from symbn.model.evidence import Given
from symbn.model.variable import Variable
from symbn.topics.sampling.at_random.zeros import Gap
from symbn.topics.sampling.names import Scan
from symbn.topics.sampling.questions.case import equated
from symbn.topics.sampling.questions.definitions import Definitions
from symbn.topics.sampling.questions.gibbs import GivenBlanket, States
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus, times
from symbn.working.page import value_of
from symbn.working.reference import Reference

Distribution: TypeAlias = Mapping[States, Value]

_SUMS_SHOWN, _MOST_SYMBOLIC_STATES = 32, 16


@dataclass(frozen=True)
class ChainOf:
    """Which Gibbs chain a question or a fact is about."""

    variables: ex.Variables
    given: Given
    scan: Scan

    def world(self, states: States) -> dict[Variable, str]:
        return dict(zip(self.variables, states, strict=True))

    def event(self, states: States) -> Event:
        return literals(self.world(states))


def _true_row(chain: ChainOf, definitions: Definitions, before: States) -> Distribution | None:
    """Where one step may lead. None if a draw on the way is undefined."""

    def redrawn(shares: Distribution, place: int) -> Distribution:
        after = defaultdict[States, Value](lambda: ZERO)
        for states, share in shares.items():
            world = definitions.fixed | chain.world(states)
            for state, chance in definitions.redrawn(chain.variables[place], world).items():
                if chance != 0:
                    after[*states[:place], state, *states[place + 1 :]] += share * chance
        return after

    start: Distribution = {before: ONE}
    places = range(len(chain.variables))
    try:
        if chain.scan == "systematic":
            return reduce(redrawn, places, start)
        rows = [redrawn(start, place) for place in places]
    except UndefinedValue:
        return None
    reached = {after for row in rows for after in row}
    return {after: sum(row.get(after, ZERO) for row in rows) / len(rows) for after in reached}


class Move(NamedTuple):
    before: States
    after: States
    arithmetic: ex.Expression
    chance: Value


@dataclass(frozen=True)
class Steps(ChainOf, rec.Fact):
    choice: Value
    """The probability with which a random step chooses each variable."""
    moves: tuple[Move, ...]

    def shown(self) -> Iterator[rec.Record]:
        names = rec.names_of(self.variables)
        if self.scan == "systematic":
            yield rec.remark(
                "A step draws ", names, " in this order, each given the latest states of the "
                "others. So the probability of a step is the product of its draws' probabilities.",
            )  # fmt: skip
        else:
            yield rec.remark(
                "A step chooses one of ", names, ", each with probability ",
                ex.Constant(self.choice), ", and draws it given the others. It cannot change two "
                "variables, and it can stay where it is by drawing any of them.",
            )  # fmt: skip
        rows = []
        for before, after, working, chance in self.moves:
            sides = rec.separated(equated(working, ex.Constant(chance)), " = ")
            rows.append(((self.event(before),), (self.event(after),), sides))
        if rows:
            yield rec.Grid((("From",), ("To",), ("Probability",)), tuple(rows))

    def is_true(self, reference: Reference) -> bool:
        definitions = Definitions(reference, self.given, self.variables)
        return self.choice * len(self.variables) == 1 and all(
            reference.are_equal(chance, (_true_row(self, definitions, before) or {}).get(after))
            and reference.are_equal(chance, value_of(working))
            for before, after, working, chance in self.moves
        )


@dataclass(frozen=True)
class Matrix(ChainOf, rec.Fact):
    rows: Mapping[States, Distribution | None]
    """None where a draw is undefined. That happens only in an impossible state."""
    gap: Gap | None
    """The proof that the chain is reducible, if it is."""
    parts: str = "tables"
    """What the model is written in."""

    @property
    def subject(self) -> rec.Text:
        return ("the matrix",)

    def shown(self) -> Iterator[rec.Block]:
        rows = []
        for before, row in self.rows.items():
            cells = [ex.Constant(row[after]) if row else "undefined" for after in self.rows]
            rows.append(((self.event(before),), *((cell,) for cell in cells)))
        header = ("from \\ to",), *((self.event(after),) for after in self.rows)
        yield rec.Grid(header, tuple(rows))
        if self.gap:
            yield rec.Remark(self.gap.text(self.parts))

    def is_true(self, reference: Reference) -> bool:
        entries = (chance for row in self.rows.values() if row for chance in row.values())
        if len(self.rows) > _MOST_SYMBOLIC_STATES and not all(e.is_Rational for e in entries):
            raise TooLarge("this matrix has too many closed forms.")
        definitions = Definitions(reference, self.given, self.variables)
        for before, row in self.rows.items():
            true = _true_row(self, definitions, before)
            if row is None or true is None:
                if row is not true:
                    return False
            elif not all(reference.are_equal(row[to], true.get(to, ZERO)) for to in self.rows):
                return False
        return self.gap is None or self._is_gap(self.gap, definitions)

    def _is_gap(self, gap: Gap, definitions: Definitions) -> bool:
        """Whether both ends are possible, and no steps lead from the one to the other."""
        tables = [table for v in self.variables for table in definitions.mentioning[v]]
        worlds = ({**definitions.fixed, **end} for end in (gap.start, gap.end))
        if any(is_zero(table.entry(world)) for world in worlds for table in tables):
            return False
        start, end = (tuple(own[v] for v in self.variables) for own in (gap.start, gap.end))
        reached, pending = {start}, [start]
        while pending:
            row = self.rows[pending.pop()] or {}
            new = {after for after, chance in row.items() if chance != 0} - reached
            reached |= new
            pending += new
        return end not in reached


@dataclass(frozen=True)
class Stationarity(rec.Fact):
    """One step of a matrix, which is a fact of its own, leaves the posterior as it is."""

    matrix: Matrix
    posterior: Distribution

    def _flows(self, after: States) -> list[tuple[Value, Value]]:
        """The posterior of each state that can lead here, and the probability of that step."""
        rows = self.matrix.rows.items()
        flows = ((self.posterior[before], row[after]) for before, row in rows if row)
        return [flow for flow in flows if 0 not in flow]

    def shown(self) -> Iterator[rec.Record]:
        is_folded = len(self.posterior) > _SUMS_SHOWN
        yield rec.remark(
            "Let the chain start from the posterior. The probability of a state after one step is "
            "the sum, over the states before, of their posterior times the probability of the step."
            " For each state that gives its posterior again.",
            " The sums are too long to show." if is_folded else "",
        )
        rows = []
        for after, chance in self.posterior.items():
            value, flows = ex.Constant(chance), [] if is_folded else self._flows(after)
            total = plus(times(map(ex.Constant, flow)) for flow in flows)
            rows.append(rec.Row(after, ((value,) if is_folded else equated(total, value),)))
        variables = self.matrix.variables
        column = GivenBlanket(joined("and", map(Ranging, variables)), self.matrix.given)
        yield rec.Tabulation(variables, (column,), tuple(rows))

    def is_true(self, reference: Reference) -> bool:
        return all(
            reference.are_equal(chance, arithmetic.total(map(math.prod, self._flows(after))))
            for after, chance in self.posterior.items()
        )
