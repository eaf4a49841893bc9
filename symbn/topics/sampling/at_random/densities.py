"""A network and its evidence in floats. Weights are logarithms, so that none is too small."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import sympy
from numpy.typing import NDArray

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero
from symbn.errors import QuestionError, listing
from symbn.inference.conditioned import ConditionedModel, Weighting
from symbn.inference.enumeration import check_rows
from symbn.model.events import Is, holds, variables_of
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable

Floats: TypeAlias = NDArray[np.float64]
Columns: TypeAlias = Mapping[str, Any]
"""By a variable's name, the positions of its states in some samples."""


@dataclass(frozen=True)
class Batch:
    columns: Columns
    logs: Floats
    """The logarithm of each sample's weight. A rejected sample has the weight 0."""


@dataclass(frozen=True)
class LogFactor:
    variables: tuple[Variable, ...]
    logs: Floats


def _log(value: Value) -> float:
    if is_zero(value):
        return -math.inf
    return math.log(value.p) - math.log(value.q) if value.is_Rational else float(sympy.log(value))


def log_weights(weighting: Weighting, columns: Columns) -> Floats:
    logs = np.array(_log(weighting.rest))
    for event, weight in zip(weighting.events, weighting.weights, strict=True):
        logs = np.where(holds(event, columns), _log(weight), logs)
    return logs


class Density:
    def __init__(self, conditioned: ConditionedModel) -> None:
        self.conditioned, self.network = conditioned, Network.of(conditioned.model, "sampling")
        weights = (weight for soft in conditioned.weightings for weight in soft.weights)
        symbols = {*self.network.symbols, *(s for w in weights for s in w.free_symbols)}
        if symbols:
            raise QuestionError(
                f"sampling needs numbers for {listing(sorted(symbols, key=str))}. Give them in the "
                "model, or after a question, as in: P(A) where p = 1/2"
            )
        self.tables = [self.network.tables[name] for name in self.network.dag.order]
        self.observed = {v: v.index(state) for v, state in conditioned.observed.items()}
        sentences = (
            event
            for event in conditioned.events
            if not isinstance(event, Is) or conditioned.observed[event.variable] != event.state
        )
        self.weightings = (
            *conditioned.weightings,
            *(Weighting((event,), (sympy.S.One,), sympy.S.Zero) for event in sentences),
        )
        """The evidence that cannot be met by holding a variable in one state."""
        self._logs: dict[Variable, Floats] = {}

    def logs(self, table: Table) -> Floats:
        if table.variable not in self._logs:
            if table.numerators is None:
                logs = np.array([_log(value) for value in table.values.flat])
            else:
                logs = np.array([math.log(n) if n else -math.inf for n in table.numerators.flat])
                logs -= math.log(table.denominator)
            self._logs[table.variable] = logs.reshape(table.shape)
        return self._logs[table.variable]

    @cached_property
    def factors(self) -> list[LogFactor]:
        """Over the unobserved variables. Their product is proportional to the posterior."""
        whole = [LogFactor(table.family, self.logs(table)) for table in self.tables]
        for weighting in self.weightings:
            variables = variables_of(*weighting.events)
            check_rows(variables, "a piece of evidence")
            shape = [variable.size for variable in variables]
            grid = dict(zip((v.name for v in variables), np.indices(shape), strict=True))
            whole.append(LogFactor(variables, np.broadcast_to(log_weights(weighting, grid), shape)))
        return [
            LogFactor(
                tuple(v for v in factor.variables if v not in self.observed),
                factor.logs[tuple(self.observed.get(v, slice(None)) for v in factor.variables)],
            )
            for factor in whole
        ]
