"""Sources of independence statements: a graph, or a distribution that is asked many times."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeAlias

from symbn.algebra.rings import Cells
from symbn.errors import TooLarge
from symbn.graph.markov import elementary_statements
from symbn.graph.separation import is_separated
from symbn.inference.conditional import weigh
from symbn.inference.situation import Options, Situation
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.distribution.deciding import is_bare_above, names_in
from symbn.proof.distribution.drawn import instance
from symbn.proof.distribution.equations import all_zero, masses_of, rows_of

Holds: TypeAlias = Callable[[Statement], bool]

MOST_VARIABLES = 10
"""For going through every statement about two variables."""

MOST_CELLS = 2**18
"""All the marginals of a distribution whose every statement is checked."""


def is_bare(model: Network | Joint) -> bool:
    return isinstance(model, Network) and is_bare_above(model, model.tables)


def check_count(names: Sequence[object], what: str, most: int = MOST_VARIABLES) -> None:
    if len(names) > most:
        raise TooLarge(
            f"{what} takes at most {most} variables, and here are {len(names)}. "
            "Use a smaller model, or ask about single statements."
        )


def marginal_cells(model: Network | Joint) -> int:
    return math.prod(variable.size + 1 for variable in model.variables)


class _Marginals:
    """Each marginal of a small distribution is summed from one with a variable more."""

    def __init__(self, model: Network | Joint, options: Options) -> None:
        self._model, self._situation = model, Situation(model, options)
        self._axes = {variable.name: axis for axis, variable in enumerate(model.variables)}
        self._ring = self._situation.ring(model.variables)
        self._known: dict[frozenset[str], Cells] = {}

    def _of(self, names: frozenset[str]) -> Cells:
        if names not in self._known:
            extra = next((name for name in self._axes if name not in names), None)
            if extra is None:
                cells = weigh(self._situation, self._model.variables, self._ring).cells
            else:
                cells = self._of(names | {extra}).sum(axis=self._axes[extra], keepdims=True)
            self._known[names] = cells
        return self._known[names]

    def holds(self, statement: Statement) -> bool:
        sets = statement.given, statement.left, statement.right
        first = [self._axes[name] for names in sets for name in names]
        cells = self._of(frozenset(names_in(statement)))
        cells = cells.transpose(first + [a for a in range(cells.ndim) if a not in first])
        shape = [rows_of(map(self._model.variable, names)) for names in sets]
        return all_zero(masses_of(cells.reshape(shape)).gap, self._ring)


class SmallDistribution:
    """Decides any statement about a small model. With symbols, it must hold for all values."""

    def __init__(self, model: Network | Joint, options: Options, what: str) -> None:
        self.model, self._options = model, options
        self.names = [variable.name for variable in model.variables]
        self._is_bare = is_bare(model)
        check_count(self.names, what)
        if not self._is_bare and marginal_cells(model) > MOST_CELLS:
            raise TooLarge(
                f"{what} needs all the marginals, which have {marginal_cells(model):,} entries "
                f"here; the limit is {MOST_CELLS:,}. Use fewer variables or states."
            )

    @cached_property
    def _tests(self) -> list[_Marginals]:
        """Values for the symbols refute most statements far sooner than polynomials do."""
        numeric = instance(self.model) if self.model.symbols else None
        return [_Marginals(m, self._options) for m in (numeric, self.model) if m is not None]

    def holds(self, statement: Statement) -> bool:
        if isinstance(self.model, Network) and is_separated(self.model.dag, statement):
            return True
        return not self._is_bare and all(test.holds(statement) for test in self._tests)

    def independences(self) -> list[Statement]:
        """Those about two single variables. They determine all the others."""
        return list(filter(self.holds, elementary_statements(self.names)))
