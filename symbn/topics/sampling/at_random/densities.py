"""A model and its evidence in floats. Weights are logarithms, so that none is too small."""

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
from symbn.model.potential import Potential
from symbn.model.variable import Variable
from symbn.topics.sampling.names import drawing_order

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
        self.conditioned, self.model = conditioned, conditioned.model
        model = self.model
        weights = (weight for soft in conditioned.weightings for weight in soft.weights)
        symbols = {*model.symbols, *(s for w in weights for s in w.free_symbols)}
        if symbols:
            raise QuestionError(
                f"sampling needs numbers for {listing(sorted(symbols, key=str))}. Give them in the "
                "model, or after a question, as in: P(A) where p = 1/2"
            )
        self.order = tuple(map(model.variable, drawing_order(model, "sampling")))
        self.tables = [model.tables[v.name] for v in self.order] if model.tables else []
        self.potentials = self.tables or model.factors(model.variables)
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
        self._logs: dict[int, Floats] = {}

    def logs(self, factor: Potential) -> Floats:
        """Of one of the `potentials`."""
        if id(factor) not in self._logs:
            if factor.numerators is None:
                logs = np.array([_log(value) for value in factor.values.flat])
            else:
                logs = np.array([math.log(n) if n else -math.inf for n in factor.numerators.flat])
                logs -= math.log(factor.denominator)
            self._logs[id(factor)] = logs.reshape(factor.shape)
        return self._logs[id(factor)]

    @cached_property
    def holders(self) -> dict[Variable, list[LogFactor]]:
        """For each unobserved variable, in the order of their draws, the `factors` that have it."""
        holders: dict[Variable, list[LogFactor]] = {
            variable: [] for variable in self.order if variable not in self.observed
        }
        for factor in self.factors:
            for variable in factor.variables:
                holders[variable].append(factor)
        return holders

    @cached_property
    def factors(self) -> list[LogFactor]:
        """Over the unobserved variables. Their product is proportional to the posterior."""
        whole = [LogFactor(own.scope, self.logs(own)) for own in self.potentials]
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
