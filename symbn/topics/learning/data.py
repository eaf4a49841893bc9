"""Data as the algorithms see them: the distinct rows, as positions of states, with weights."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symbn.algebra.numbers import Value, ratio
from symbn.model.variable import Variable

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = Mapping[str, Array]
"""For each variable, an array in the shape of its table: of FLINT fractions, or of floats."""

Family: TypeAlias = tuple[Variable, ...]
"""A variable's parents, and then itself."""

Families: TypeAlias = Mapping[str, Family]
"""A graph: the family of each variable, by its name."""

MISSING = -1

# Up to here a float holds every integer, so sums of floats are exact.
_WHOLE_FLOATS = 2**53


def edges_in(families: Families) -> list[tuple[str, str]]:
    return [(parent.name, name) for name, family in families.items() for parent in family[:-1]]


def value_of(number: fmpq) -> Value:
    return ratio(number.p, number.q)


def weights_of(numbers: Sequence[int]) -> Array:
    return np.array(numbers, dtype=np.int64 if sum(numbers) < _WHOLE_FLOATS else object)


def sums_by(keys: Array, weights: Array, size: int) -> Array:
    """For each key below `size`, the exact sum of its weights."""
    if weights.dtype != object:
        return np.bincount(keys, weights, size).astype(np.int64)
    sums = np.zeros(size, dtype=object)
    np.add.at(sums, keys, weights)
    return sums


def distinct(codes: Array) -> tuple[Array, Array]:
    """Where each distinct column of `codes` first stands, and which of them each column is."""
    packed = np.ascontiguousarray(codes.T)
    rows = packed.view(f"V{packed.itemsize * len(codes)}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[which]


@dataclass(frozen=True, eq=False)
class Data:
    variables: tuple[Variable, ...]
    codes: Array
    """For each variable and each row, the position of the state, or `MISSING`."""
    weights: Array
    """Positive integers. A row's count is its weight divided by `unit`."""
    lines: Array
    """Each row's number in the source, as `where` takes it."""
    unit: int = 1
    source: str = "the data"
    where: Callable[[int], str] = "row {}".format
    """Where a row stands, for a message."""

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def total(self) -> fmpq:
        """N, the number of cases."""
        return fmpq(int(self.weights.sum()), self.unit)

    @cached_property
    def places(self) -> dict[str, int]:
        return {variable.name: place for place, variable in enumerate(self.variables)}

    @cached_property
    def is_complete(self) -> bool:
        return bool(self.codes.min(initial=0) != MISSING)

    @cached_property
    def hidden(self) -> tuple[Variable, ...]:
        """The variables that no row shows."""
        columns = zip(self.variables, self.codes, strict=True)
        return tuple(variable for variable, column in columns if column.max() == MISSING)

    def column(self, variable: Variable) -> Array:
        return self.codes[self.places[variable.name]]

    def count(self, row: int) -> fmpq:
        return fmpq(int(self.weights[row]), self.unit)

    def observed(self, row: int) -> dict[Variable, str]:
        cells = zip(self.variables, self.codes[:, row], strict=True)
        return {variable: variable.states[code] for variable, code in cells if code != MISSING}

    def taken(self, rows: Array | slice) -> "Data":
        return replace(
            self, codes=self.codes[:, rows], weights=self.weights[rows], lines=self.lines[rows]
        )

    def merged(self, variables: Sequence[Variable]) -> "Data":
        """These columns alone. Rows that are then alike become one."""
        codes = self.codes[[self.places[variable.name] for variable in variables]]
        first, which = distinct(codes)
        weights = sums_by(which, self.weights, len(first))
        codes = np.ascontiguousarray(codes[:, first])
        return replace(
            self, variables=tuple(variables), codes=codes, weights=weights, lines=self.lines[first]
        )

    def tally(self, family: Sequence[Variable]) -> Array:
        """The weight of each combination of states, in the rows that show all of them."""
        shape = [variable.size for variable in family]
        columns, weights = [self.column(variable) for variable in family], self.weights
        if not self.is_complete:
            shown = np.all([column != MISSING for column in columns], axis=0)
            columns, weights = [column[shown] for column in columns], weights[shown]
        keys = np.zeros(len(weights), dtype=np.intp)
        for size, column in zip(shape, columns, strict=True):
            keys *= size
            keys += column
        return sums_by(keys, weights, math.prod(shape)).reshape(shape)

    def counts(self, families: Families) -> dict[str, Array]:
        """N(x, u) for every table, from the rows that show its whole family."""
        return {
            name: self.tally(family).astype(object) * fmpq(1, self.unit)
            for name, family in families.items()
        }
