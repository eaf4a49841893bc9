"""Probabilities from the list of all worlds, by their definitions. Replay trusts these.

Nothing here is shared with the engine but the rings: no plan, no factor, no encoding of evidence.
"""

import math
from collections.abc import Hashable

import numpy as np
import sympy

from symbn.algebra.arithmetic import divide
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.rings import Cells, Element, cells, ring_for
from symbn.algebra.simplify import is_zero
from symbn.errors import UndefinedValue
from symbn.inference.updating import is_beyond_tables
from symbn.model.base import Model
from symbn.model.events import (
    ALWAYS,
    Assignment,
    Compound,
    Event,
    Not,
    atoms,
    fixed_states,
    holds,
    literals,
    variables_of,
)
from symbn.model.evidence import Do, Given, Soft, events_in, observed
from symbn.model.table import parent_states
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex

_MOST_WORLDS, _MOST_SYMBOLIC_WORLDS, _MOST_SOFT_CASES = 4096, 256, 64


class _Listing:
    """The weight of every world of some variables, after some of them were set."""

    def __init__(self, model: Model, over: ex.Variables, settings: Assignment) -> None:
        shape = [variable.size for variable in over]
        grids = np.indices(shape, sparse=True)
        self._positions = {variable.name: grid for variable, grid in zip(over, grids, strict=True)}
        if model.worlds is not None:
            arrays = [cells((model.worlds.get(w, ZERO) for w in parent_states(over)), shape)]
        else:
            tables = (model.tables[v.name] for v in over if v not in settings)
            factors = tables if model.tables else model.factors(over)
            arrays = [f.values[tuple(map(self._positions.__getitem__, f.axes))] for f in factors]
        self._ring = ring_for({v for array in arrays for v in array.flat if not v.is_Rational})
        self._weights: Cells = np.ones(shape, dtype=object)
        for array in arrays:
            scaled, _ = self._ring.scaled(array.flat)
            self._weights = self._weights * cells(scaled, array.shape)
        self._as_set = literals(settings)

    def _total(self, event: Event) -> Element:
        truth = holds(Compound("and", (event, self._as_set)), self._positions)
        return sum(self._weights[np.broadcast_to(truth, self._weights.shape)])

    def conditional(self, event: Event, known: Event) -> Value:
        below = self._total(known)
        if self._ring.is_zero(below):
            raise UndefinedValue("what is given has probability 0.")
        return self._ring.raw_ratio(self._total(Compound("and", (event, known))), below)

    def probability(self, event: Event, given: Given) -> Value:
        """`given` holds no intervention."""
        if not any(isinstance(item, Soft) for item in given):
            return self.conditional(event, Compound("and", tuple(observed(given))))
        return divide(self._weight(event, given), self._weight(ALWAYS, given))

    def _weight(self, event: Event, given: Given) -> Value:
        """Not normalised. The last item of evidence is applied to what the others leave."""
        if not given:
            return self.conditional(event, ALWAYS)
        earlier, last = given[:-1], given[-1]
        if not isinstance(last, Soft):
            return self._weight(Compound("and", (event, *observed((last,)))), earlier)
        rest = ONE - sympy.Add(*last.weights) if last.kind == "jeffrey" else ONE
        cases = (*last.events, Not(Compound("or", last.events)))
        terms = []
        for case, number in zip(cases, (*last.weights, rest), strict=True):
            if not is_zero(number):
                old = self._weight(case, earlier) if last.kind == "jeffrey" else ONE
                share = divide(self._weight(Compound("and", (event, case)), earlier), old)
                terms.append(number * share)
        return sympy.Add(*terms)


def _above(model: Model, named: frozenset[Variable]) -> set[str]:
    """These variables and their ancestors. What a decision knows is no cause of it."""
    above, pending = set(), [variable.name for variable in named]
    while pending:
        if (name := pending.pop()) not in above:
            above.add(name)
            pending += model.tables[name].axes if name in model.tables else ()
    return above


class Worlds:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._listings: dict[Hashable, _Listing | None] = {}

    def probability(self, event: Event, given: Given) -> Value | None:
        """None if there are too many worlds to list. Nothing ranges in the question."""
        if math.prod(len(e.events) + 1 for e in given if isinstance(e, Soft)) > _MOST_SOFT_CASES:
            return None
        named = frozenset(variables_of(event, *events_in(given)))
        if is_beyond_tables(self._model, named, given):
            return None
        done = (part for item in given if isinstance(item, Do) for part in atoms(item.settings))
        chosen = fixed_states(observed(given))
        settings = fixed_states(done) | {
            v: chosen[v] for v in self._model.choices.values() if v in chosen
        }
        key = named, frozenset(settings.items())
        if key not in self._listings:
            self._listings[key] = self._listing(named, settings)
        listing = self._listings[key]
        return listing and listing.probability(
            event, tuple(e for e in given if not isinstance(e, Do))
        )

    def _listing(self, named: frozenset[Variable], settings: Assignment) -> _Listing | None:
        """The variables that are not named, nor above one that is, would only sum to 1."""
        model = self._model.finite_part(named)
        over, is_symbolic = model.variables, not model.tables and bool(model.symbols)
        if model.tables and model.graph:
            above = _above(model, named)
            over = tuple(variable for variable in over if variable.name in above)
            if any(v.name in model.choices and v not in settings for v in over):
                return None
            tables = (model.tables[name] for name in above if name in model.tables)
            is_symbolic = any(table.numerators is None for table in tables)
        elif settings:
            return None
        if len(over) > 30 or worlds_of(over) > (
            _MOST_SYMBOLIC_WORLDS if is_symbolic else _MOST_WORLDS
        ):
            return None
        key = over, frozenset(settings.items())
        if key not in self._listings:
            self._listings[key] = _Listing(model, over, settings)
        return self._listings[key]
