"""Works out the hundreds of attempts at one question, which share most of their sums."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value, ratio
from symbn.algebra.rings import Cells, Integers
from symbn.asking.attempts import Attempt, both
from symbn.errors import UndefinedValue
from symbn.inference.conditional import assignments, weigh
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.inference.elimination import integer_factor
from symbn.inference.factor import product
from symbn.inference.updating import interventions, is_beyond_tables
from symbn.model.base import Model
from symbn.model.events import (
    Assignment,
    Compound,
    Event,
    Is,
    Not,
    bound,
    truth_table,
    variables_of,
)
from symbn.model.evidence import Soft, bound_evidence, events_in, observed
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

T = TypeVar("T")

_LISTED_WORLDS = 1024


@dataclass(frozen=True, eq=False)
class _Total:
    """The sum over the worlds of an event, with the tables of `about` and their ancestors."""

    about: frozenset[Variable]
    settings: frozenset[tuple[Variable, str]]
    event: Event


@dataclass(frozen=True, eq=False)
class _Quotient:
    top: _Total
    bottom: _Total | None
    is_soft: bool


class _Listed(NamedTuple):
    axes: tuple[Variable, ...]
    names: tuple[str, ...]
    worlds: Cells | None
    """None if they are too many."""
    denominator: int


class Sums:
    """Sums of products of entries as a student forms them: nothing assumes that a row sums to 1."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._known: dict[Hashable, tuple[Any, object]] = {}

    def forget(self) -> None:
        self._known.clear()

    def once(self, key: Hashable, make: Callable[[], T], of: object = None) -> T:
        """`of` is told apart by identity, and kept so that its identity stays its own."""
        found = self._known.get((key, id(of)))
        if found is None:
            found = self._known[key, id(of)] = make(), of
        return found[0]

    def quotient(self, asked: ex.Probability, at: Assignment) -> _Quotient:
        """One object for all equal questions, so that their trees are hashed once."""

        def make() -> _Quotient:
            given = tuple(bound_evidence(item, at) for item in asked.given)
            event, seen = bound(asked.event, at), observed(given)
            about = frozenset(variables_of(event, *events_in(given)))
            settings = frozenset(interventions(given).items())

            def total(*events: Event) -> _Total:
                parts = about, settings, both(*events)
                return self.once(parts, lambda: _Total(*parts))

            is_soft = any(isinstance(item, Soft) for item in given)
            return _Quotient(total(event, *seen), total(*seen) if seen else None, is_soft)

        states = frozenset(at.items())
        return self.once(states, lambda: self.once((asked, states), make), asked)

    def probability(self, model: Model, below: Model, asked: _Quotient) -> Value | None:
        """None where the engine does it: soft evidence, a joint, decisions, irrational entries."""
        if asked.is_soft or model.decisions:
            return None
        top = self._weight(model, asked.top)
        bottom = self._weight(below, asked.bottom) if asked.bottom else (1, 1)
        if top is None or bottom is None:
            return None
        if bottom[0] == 0:
            raise UndefinedValue("the evidence is impossible.")
        return ratio(top[0] * bottom[1], top[1] * bottom[0])

    def _weight(self, model: Model, total: _Total) -> tuple[int, int] | None:
        return self.once(total, lambda: self._sum(model, total), model)

    def _sum(self, model: Model, total: _Total) -> tuple[int, int] | None:
        about, settings = total.about, total.settings
        network = self.once(
            (about, settings), lambda: model.finite_part(about).intervened(dict(settings)), model
        )
        listed = self.once(about, lambda: self._listed(network, about), network)
        if listed is None:
            return None
        if listed.worlds is None:
            return self._eliminated(network, about, total.event)
        chosen = self.once((listed.names, total), lambda: truth_table(total.event, listed.axes))
        return listed.worlds[chosen].sum(), listed.denominator

    def _listed(self, network: Model, about: frozenset[Variable]) -> _Listed | None:
        """The joint, if it is small: one product then serves every event about these variables."""
        if network.worlds is not None:
            return None
        tables = network.factors(about)
        if any(table.numerators is None for table in tables):
            return None
        axes = tuple({variable: None for table in tables for variable in table.scope})
        names = tuple(variable.name for variable in axes)

        def worlds() -> Cells:
            return product(map(integer_factor, tables), Integers()).along(names)

        joint = self.once(names, worlds, network) if worlds_of(axes) <= _LISTED_WORLDS else None
        if not network.is_normalised:
            whole = 0 if joint is None else joint.sum()
            return _Listed(axes, names, joint, whole) if whole else None
        return _Listed(axes, names, joint, math.prod(table.denominator for table in tables))

    def _eliminated(
        self, network: Model, about: frozenset[Variable], event: Event
    ) -> tuple[int, int]:
        # To mention a variable keeps its table in the product.
        firsts = (Is(v, v.states[0]) for v in about.difference(variables_of(event)))
        kept = both(event, *(Compound("or", (first, Not(first))) for first in firsts))
        weights = weigh(ConditionedModel(network, self.options).observing(kept), (), Integers())
        return weights.cells.item() * weights.apart, weights.denominator


def _combined(parts: list[Value], is_sum: bool) -> Value:
    """Fractions take a short cut past sympy."""
    if not all(part.is_Rational for part in parts):
        return arithmetic.total(parts) if is_sum else arithmetic.product(parts)
    below = math.prod(part.q for part in parts)
    tops = (part.p * (below // part.q) if is_sum else part.p for part in parts)
    return ratio(sum(tops) if is_sum else math.prod(tops), below)


class AttemptEvaluator(Evaluator):
    """The value of one attempt."""

    def __init__(self, attempt: Attempt, sums: Sums) -> None:
        super().__init__(attempt.model, sums.options)
        self._attempt, self._sums = attempt, sums

    def value(self, expression: ex.Question, at: Assignment) -> Value:
        attempt = self._attempt
        if isinstance(expression, ex.Probability):
            value = self._looked_up(expression, at)
        elif isinstance(expression, ex.Add | ex.Multiply):
            parts = [self.value(part, at) for part in ex.parts(expression)]
            value = _combined(parts, is_sum=isinstance(expression, ex.Add))
        elif isinstance(expression, ex.Divide):
            value = self.divide(self.value(expression.top, at), self.value(expression.bottom, at))
        elif isinstance(expression, ex.Sum):
            value = self._summed(expression, at)
        else:
            value = super().value(expression, at)
        return (
            attempt.rounding(value) if attempt.rounding and expression in attempt.rounded else value
        )

    def _summed(self, total: ex.Sum, at: Assignment) -> Value:
        rows = self._sums.once("rows", lambda: list(assignments(total.variables, "a sum")), total)
        return _combined([self._term(total.body, {**at, **row}) for row in rows], is_sum=True)

    def divide(self, top: Value, bottom: Value) -> Value:
        if top.is_Rational and bottom.is_Rational and bottom.p > 0:
            return ratio(top.p * bottom.q, top.q * bottom.p)
        return super().divide(top, bottom)

    def _looked_up(self, asked: ex.Probability, at: Assignment) -> Value:
        model, below = self._attempt.model, self._attempt.below or self._attempt.model
        quotient = self._sums.quotient(asked, at)
        if is_beyond_tables(model, quotient.top.about, asked.given):
            return super().value(asked, at)
        value = self._sums.probability(model, below, quotient)
        if value is None:
            return self._sums.once(quotient, partial(super().value, asked, at), model)
        return value
