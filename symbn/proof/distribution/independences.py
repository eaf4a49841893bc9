"""Sources of independence statements: a graph, or a distribution that is asked many times."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TypeAlias

from symbn import limits
from symbn.algebra.rings import Cells
from symbn.errors import TooLarge
from symbn.graph.markov import elementary_statements
from symbn.inference.conditional import weigh
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.model.variable import Variable, worlds_of
from symbn.proof.distribution.deciding import decide, is_bare_above, is_guaranteed
from symbn.proof.distribution.drawn import instance
from symbn.proof.distribution.equations import all_zero, masses_of
from symbn.proof.distribution.weights import check_some_weight
from symbn.proof.triples import names_in

Holds: TypeAlias = Callable[[Statement], bool]


def is_bare(model: Model) -> bool:
    return is_bare_above(model, model.tables)


def decider(model: Model, options: Options) -> Holds:
    """For a model of any size: each statement is decided by itself, the graph being asked first."""
    check_some_weight(model, options)
    conditioned = ConditionedModel(model, options)
    return cache(lambda statement: decide(conditioned, statement, is_brief=True).holds)


def check_count(names: Sequence[object], what: str, most: int = limits.SURVEYED_VARIABLES) -> None:
    if len(names) > most:
        raise TooLarge(
            f"{what} takes at most {most} variables, and here are {len(names)}. "
            "Use fewer variables, or ask about single statements."
        )


def marginal_cells(variables: Sequence[Variable]) -> int:
    return math.prod(variable.size + 1 for variable in variables)


class _Marginals:
    """The marginals of a small distribution, each summed from one with a variable more.

    A survey needs all 2**n of them, and an elimination for each would cost far more.
    """

    def __init__(self, model: Model, options: Options, names: Sequence[str]) -> None:
        self._model, self._conditioned = model, ConditionedModel(model, options)
        self._variables = list(map(model.variable, names))
        self._axes = {name: axis for axis, name in enumerate(names)}
        self._ring = self._conditioned.ring(self._variables)
        self._known: dict[frozenset[str], Cells] = {}

    def _of(self, names: frozenset[str]) -> Cells:
        if names not in self._known:
            extra = next((name for name in self._axes if name not in names), None)
            if extra is None:
                cells = weigh(self._conditioned, self._variables, self._ring).cells
            else:
                cells = self._of(names | {extra}).sum(axis=self._axes[extra], keepdims=True)
            self._known[names] = cells
        return self._known[names]

    def holds(self, statement: Statement) -> bool:
        sets = statement.given, statement.left, statement.right
        first = [self._axes[name] for names in sets for name in names]
        cells = self._of(frozenset(names_in(statement)))
        cells = cells.transpose(first + [a for a in range(cells.ndim) if a not in first])
        shape = [worlds_of(map(self._model.variable, names)) for names in sets]
        return all_zero(masses_of(cells.reshape(shape)).gap, self._ring)


class SmallDistribution:
    """Decides any statement about a few variables: those named, or else all of the model's.

    With symbols, a statement must hold for all their values.
    """

    def __init__(
        self,
        model: Model,
        options: Options,
        what: str,
        names: Sequence[str] = (),
        most: int = limits.SURVEYED_VARIABLES,
    ) -> None:
        self.model, self._options = model, options
        self.names = list(names) or [variable.name for variable in model.variables]
        self.is_bare = is_bare_above(model, self.names)
        check_count(self.names, what, most)
        check_some_weight(model, options)
        cells = 0 if model.is_continuous else marginal_cells(list(map(model.variable, self.names)))
        if not self.is_bare and cells > limits.SURVEYED_CELLS:
            raise TooLarge(
                f"{what} needs all the marginals, which have {cells:,} entries here; the limit is "
                f"{limits.SURVEYED_CELLS:,}. Use fewer variables or states."
            )

    @cached_property
    def _tests(self) -> list[_Marginals | Model]:
        """Values for the symbols refute most statements far sooner than polynomials do."""
        models = instance(self.model) if self.model.symbols else None, self.model
        known = (model for model in models if model is not None)
        return [m if m.is_continuous else _Marginals(m, self._options, self.names) for m in known]

    def holds_in_numbers(self, statement: Statement) -> bool:
        """Whether the numbers bear it out, without regard to the graph."""
        return all(test.holds(statement) for test in self._tests)

    def holds(self, statement: Statement) -> bool:
        if is_guaranteed(self.model, statement):
            return True
        return not self.is_bare and self.holds_in_numbers(statement)

    def independences(self) -> list[Statement]:
        """Those about two single variables. They determine all the others."""
        statements = list(elementary_statements(self.names))
        return list(filter(self.holds, self._options.progress.over(statements, "deciding")))
