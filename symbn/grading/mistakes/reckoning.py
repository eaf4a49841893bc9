"""Works out the hundreds of attempts at one question, which share most of their sums."""

import math
from collections.abc import Callable, Hashable
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np

from symbn.algebra.numbers import Value, ratio
from symbn.algebra.rings import Cells, Integers
from symbn.derivation import expressions as ex
from symbn.errors import UndefinedValue
from symbn.grading.mistakes.attempt import Attempt, both, observed
from symbn.inference.conditional import weigh
from symbn.inference.evaluation import Evaluator
from symbn.inference.situation import Options, Situation
from symbn.inference.updating import cut, interventions, static_model
from symbn.model.base import Model
from symbn.model.events import Assignment, Compound, Event, Is, Not, bound, holds, variables_of
from symbn.model.evidence import Given, Soft, bound_evidence, events_in
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable

T = TypeVar("T")

_LISTED_WORLDS = 1024


class Sums:
    """Sums of products of entries as a student forms them: nothing assumes that a row sums to 1."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._known: dict[Hashable, tuple[Any, object]] = {}

    def once(self, key: Hashable, make: Callable[[], T], of: object = None) -> T:
        """`of` is told apart by identity, and kept so that its identity stays its own."""
        found = self._known.get((key, id(of)))
        if found is None:
            found = self._known[key, id(of)] = make(), of
        return found[0]

    def probability(self, model: Model, below: Model, event: Event, given: Given) -> Value | None:
        """None where this is left to the engine: soft evidence, a joint, irrational entries."""
        if any(isinstance(item, Soft) for item in given):
            return None
        about, seen = frozenset(variables_of(event, *events_in(given))), observed(given)
        top = self._weight(model, given, about, both(event, *seen))
        bottom = self._weight(below, given, about, both(*seen)) if seen else (1, 1)
        if top is None or bottom is None:
            return None
        if bottom[0] == 0:
            raise UndefinedValue("the evidence is impossible.")
        return ratio(top[0] * bottom[1], top[1] * bottom[0])

    def _weight(
        self, model: Model, given: Given, about: frozenset[Variable], event: Event
    ) -> tuple[int, int] | None:
        settings = interventions(given)
        network = self.once(
            (about, frozenset(settings.items())),
            lambda: cut(static_model(model, about), settings),
            model,
        )
        if not isinstance(network, Network):
            return None
        return self.once((about, event), lambda: self._sum(network, about, event), network)

    def _sum(
        self, network: Network, about: frozenset[Variable], event: Event
    ) -> tuple[int, int] | None:
        names = network.dag.with_ancestors(variable.name for variable in about)
        tables = [table for name, table in network.tables.items() if name in names]
        if any(table.numerators is None for table in tables):
            return None
        axes = tuple(table.variable for table in tables)
        if math.prod(variable.size for variable in axes) > _LISTED_WORLDS:
            return self._eliminated(network, about, event)
        worlds = self.once(axes, lambda: self._worlds(tables, axes), network)
        chosen = self.once((axes, event), lambda: _where_true(event, axes))
        return worlds[chosen].sum(), math.prod(table.denominator for table in tables)

    def _worlds(self, tables: list[Table], axes: tuple[Variable, ...]) -> Cells:
        def spread(table: Table) -> Cells:
            assert table.numerators is not None
            order = np.argsort([axes.index(variable) for variable in table.family])
            shape = [variable.size if variable in table.family else 1 for variable in axes]
            return table.numerators.transpose(order).reshape(shape).astype(object)

        factors = (self.once(axes, partial(spread, table), table) for table in tables)
        return reduce(np.multiply, factors)

    def _eliminated(
        self, network: Network, about: frozenset[Variable], event: Event
    ) -> tuple[int, int]:
        # To mention a variable keeps its table in the product.
        firsts = (Is(v, v.states[0]) for v in about.difference(variables_of(event)))
        kept = both(event, *(Compound("or", (first, Not(first))) for first in firsts))
        weights = weigh(Situation(network, self.options).observing(kept), (), Integers())
        return weights.cells.item() * weights.apart, weights.denominator


def _where_true(event: Event, axes: tuple[Variable, ...]) -> Cells:
    shape = tuple(variable.size for variable in axes)
    positions = dict(zip((v.name for v in axes), np.indices(shape, sparse=True), strict=True))
    return np.broadcast_to(holds(event, positions), shape)


class Reckoner(Evaluator):
    """The value of one attempt."""

    def __init__(self, attempt: Attempt, sums: Sums) -> None:
        super().__init__(attempt.model, sums.options)
        self._attempt, self._sums = attempt, sums

    def value(self, expression: ex.Question, at: Assignment) -> Value:
        attempt = self._attempt
        if isinstance(expression, ex.Probability):
            key = expression, frozenset(at.items()), id(attempt.below)
            value = self._sums.once(key, lambda: self._looked_up(expression, at), attempt.model)
        else:
            value = super().value(expression, at)
        return (
            attempt.rounding(value) if attempt.rounding and expression in attempt.rounded else value
        )

    def _looked_up(self, asked: ex.Probability, at: Assignment) -> Value:
        model, below = self._attempt.model, self._attempt.below or self._attempt.model
        given = tuple(bound_evidence(item, at) for item in asked.given)
        value = self._sums.probability(model, below, bound(asked.event, at), given)
        return super().value(asked, at) if value is None else value
