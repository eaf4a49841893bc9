"""Leaving out the part of a network that the evidence cuts off from a question.

That part cancels, and matters only in that it must not make the evidence impossible. With few
symbols, its closed form is a fair way to say so. With many, it is far longer than the answer, so
the condition is named instead, and a count of worlds shows that it can be met at all.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.inference.conditioned import ConditionedModel, Weighting
from symbn.inference.plan import linked_to
from symbn.model.events import Is, variables_of
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable

# A cut-off part with more entries in symbols than this is not worked out.
MOST_SPELLED_OUT = 24


class _Named(sympy.Symbol):
    """Stands for a value that is not worked out. No model can have it as a symbol."""

    def _sympystr(self, printer: Any) -> str:
        return str(self.name)

    def _latex(self, printer: Any) -> str:
        return rf"\text{{{self.name}}}"


EVIDENCE: Value = _Named("P(evidence)")


def without_cut_off(
    conditioned: ConditionedModel, asked: Sequence[Variable], known: Sequence[Variable]
) -> ConditionedModel | None:
    """A smaller network with the same P(asked | known) wherever that is defined, if it pays."""
    tables = [conditioned.model.tables[name] for name in conditioned.relevant([*asked, *known])]
    fixed = {*conditioned.observed, *known}
    groups = [(event,) for event in conditioned.events] + [w.events for w in conditioned.weightings]
    scopes = [table.family for table in tables] + [variables_of(*group) for group in groups]
    linked = linked_to(set(asked) - fixed, [set(scope) - fixed for scope in scopes])
    apart = [table for table in tables if linked.isdisjoint(table.family)]
    if sum(len(table.expressions) for table in apart) <= MOST_SPELLED_OUT:
        return None
    kept = [table for table in tables if not linked.isdisjoint(table.family)]
    kept += (Table.uniform(table.variable) for table in apart)
    return ConditionedModel(
        Network(kept),
        conditioned.options,
        tuple(e for e in conditioned.events if isinstance(e, Is) or linked & {*variables_of(e)}),
        tuple(w for w in conditioned.weightings if linked & {*variables_of(*w.events)}),
    )


def support(conditioned: ConditionedModel, about: Sequence[Variable]) -> ConditionedModel:
    """A network without symbols, in which the same worlds are possible."""

    def flag(value: Value) -> Value:
        return ZERO if is_zero(value) else ONE

    def flags(table: Table) -> Table:
        if not table.expressions:
            return table
        weights = np.array([int(flag(value)) for value in table.values.flat])
        return Table.of_weights(table.variable, table.parents, weights)

    return replace(
        conditioned,
        model=Network(
            flags(conditioned.model.tables[name]) for name in conditioned.relevant(about)
        ),
        weightings=tuple(
            Weighting(w.events, tuple(map(flag, w.weights)), flag(w.rest))
            for w in conditioned.weightings
        ),
    )
