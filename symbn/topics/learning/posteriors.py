"""The E-step: for many rows at once, the posterior of what each row lacks.

It is a junction tree in which every factor has one more axis, the last, along the rows. The two
passes give the posterior of every family. The same code runs on FLINT fractions and on floats.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np
from flint import fmpq

from symbn import limits
from symbn.errors import ImpossibleEvidence, TooLarge
from symbn.inference.factor import Factor, reduced_to
from symbn.inference.junction_tree import HuginTree
from symbn.inference.plan import Axis, Scope, make_plan
from symbn.model.variable import Variable
from symbn.topics.learning.data import MISSING, Array, Arrays, Data, Families, distinct

ROWS: Axis = 0
"""No variable has this name."""

_FLOAT_CELLS_AT_ONCE = 2**21
_EXACT_ROWS_AT_ONCE = 32
# A product of floats is rescaled after so many factors, before it can underflow.
_RESCALING = 8
# Up to this cost for a row, one plan for all rows beats a plan for each pattern of gaps.
_CHEAP_PLAN = 20_000


class _RowByRow:
    """Sums of products for all rows at once. Floats are divided by `scales`, lest they underflow.

    The rows lie along the last axis, where broadcasting beats the matrix products of `contract`.
    """

    def __init__(self) -> None:
        self.scales: list[Array] = []

    def _rescaled(self, array: Array, rows: int) -> Array:
        """With 1 as each row's largest entry, unless it is exact or the same for all rows."""
        if array.dtype == object or array.shape[-1] < rows:
            return array
        self.scales.append(array.reshape(-1, rows).max(axis=0))
        return array / np.where(self.scales[-1] == 0, 1, self.scales[-1])

    def product(self, factors: Sequence[Factor]) -> Factor:
        scope = (*{axis: None for own, _ in factors for axis in own if axis != ROWS}, ROWS)
        joint = factors[0].along(scope)
        rows = joint.shape[-1]
        for done, factor in enumerate(factors[1:], 1):
            joint = joint * self._rescaled(factor.along(scope), rows)
            if done % _RESCALING == 0:
                joint = self._rescaled(joint, rows)
        return Factor(scope, joint)

    def marginal(self, factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
        return reduced_to(self.product(factors) if factors[1:] else factors[0], (*kept, ROWS))


@dataclass(frozen=True, slots=True)
class Pass:
    """The way up a tree, on some rows of a batch."""

    data: Data
    tree: HuginTree
    scales: list[Array]
    """Their product is, for each row, the sum over its completions of the product of the tables."""


class Batch:
    """Rows whose gaps in these families all lie among the `open` variables.

    Its factors are what the rows show of each open variable, and then the tables.
    """

    def __init__(self, data: Data, families: Families, open: Collection[Variable]) -> None:
        self.data, self.families = data, families
        self.open = {v.name: v for family in families.values() for v in family if v in open}
        self._scopes: list[Scope] = [(name,) for name in self.open]
        self._scopes += (
            tuple(v.name for v in family if v.name in self.open) for family in families.values()
        )
        sizes: dict[Axis, int] = {name: variable.size for name, variable in self.open.items()}
        self.plan = make_plan(self._scopes, sizes, [list(sizes)])
        self._steps = self.plan.numbered()

    def passes(self, tables: Arrays) -> Iterator[Pass]:
        if self.plan.cost > limits.EM_CELLS:
            raise TooLarge(
                f"{self.data.where(self.data.lines[0])}: filling in its gaps needs factors "
                f"of {self.plan.cost:,} entries; the limit is {limits.EM_CELLS:,}. Use a graph "
                "with fewer edges."
            )
        size = max(1, _FLOAT_CELLS_AT_ONCE // max(1, self.plan.cost))
        if is_exact(tables):
            size = min(size, _EXACT_ROWS_AT_ONCE)
        for first in range(0, len(self.data), size):
            yield self._collect(tables, self.data.taken(slice(first, first + size)))

    def _cells(self, family: Sequence[Variable], data: Data) -> tuple[Array, ...]:
        """An index into the family's table, with an axis for each open variable, then the rows."""
        grids = iter(_grids(tuple([v.size for v in family if v.name in self.open])))
        return tuple([next(grids) if v.name in self.open else data.column(v) for v in family])

    def _factors(self, tables: Arrays, data: Data) -> list[Factor]:
        arrays = [_fitting_states(variable, data) for variable in self.open.values()]
        arrays += (tables[name][self._cells(own, data)] for name, own in self.families.items())
        return [Factor((*s, ROWS), own) for s, own in zip(self._scopes, arrays, strict=True)]

    def _collect(self, tables: Arrays, data: Data) -> Pass:
        semiring = _RowByRow()
        tree = HuginTree(self._factors(tables, data), self._steps, semiring)
        deque(tree.collect(), maxlen=0)
        return Pass(data, tree, semiring.scales + [f.cells for f in tree.remaining.values()])

    def add_counts(self, done: Pass, counts: Arrays) -> None:
        """Adds each row's count, spread over its completions."""
        tree, weights = done.tree, Factor((ROWS,), row_counts(done.data, is_exact(counts)))
        tree.down |= dict.fromkeys(tree.remaining, weights)
        tables = dict(enumerate(self.families.items(), len(self.open)))
        shares = dict.fromkeys(tree.remaining, weights)
        for clique in tree.distribute():
            for number in tables.keys() & tree.steps[clique].inputs:
                shares[number] = tree.belief(clique, self._scopes[number])
            tree.forget(clique)
        for number, (name, family) in tables.items():
            share = shares[number].along((*self._scopes[number], ROWS))
            if len(self._scopes[number]) == len(family):
                counts[name][...] += share.sum(axis=-1)
            else:
                np.add.at(counts[name], self._cells(family, done.data), share)


@lru_cache(1024)
def _grids(shape: tuple[int, ...]) -> tuple[Array, ...]:
    """The positions along each axis, shaped to broadcast with one another and then the rows."""
    return np.indices((*shape, 1), sparse=True)[:-1]


def _fitting_states(variable: Variable, data: Data) -> Array:
    """For each state and row, 1 if the row shows that state or has a gap, and else 0."""
    codes = data.column(variable)
    return ((codes == np.arange(variable.size)[:, None]) | (codes == MISSING)).astype(np.int8)


def is_exact(arrays: Arrays) -> bool:
    return bool(next(iter(arrays.values())).dtype == object)


def row_counts(data: Data, exact: bool) -> Array:
    if exact:
        return data.weights.astype(object) * fmpq(1, data.unit)
    return (data.weights / data.unit).astype(float)


def check_possible(done: Pass) -> None:
    impossible = np.any([scale == 0 for scale in done.scales], axis=0)
    if impossible.any():
        raise ImpossibleEvidence(
            f"{done.data.where(done.data.lines[impossible].min())}: the tables give this "
            "row probability 0, so its gaps cannot be filled in. Start from tables without zeros."
        )


def _groups(gaps: Iterable[str], near: dict[str, set[str]]) -> Iterator[frozenset[str]]:
    """The gaps, in sets that are independent of each other given the rest of the row."""
    left = dict.fromkeys(gaps)
    while left:
        group = [left.popitem()[0]]
        for name in group:
            for other in left.keys() & near[name]:
                del left[other]
                group.append(other)
        yield frozenset(group)


def _batch(data: Data, families: Families, names: Collection[str]) -> Batch:
    """The tables that hold these variables, on the columns that those tables need."""
    own = {n: family for n, family in families.items() if any(v.name in names for v in family)}
    columns = dict.fromkeys(variable for family in own.values() for variable in family)
    return Batch(data.merged(list(columns)), own, {v for v in columns if v.name in names})


@dataclass(frozen=True)
class Split:
    """The data, as batches with gaps and the counts of all that no batch covers."""

    batches: list[Batch]
    counts: dict[str, Array]


def split(data: Data, families: Families, exact: bool) -> Split:
    """The rows in batches.

    Fractions cost for each operation, so they get the smallest batches. Floats cost for each call
    of numpy, so they get one batch where that is cheap.
    """
    gaps = data.codes == MISSING
    names = np.array([variable.name for variable in data.variables], dtype=object)
    if not exact and not data.is_complete:
        has_gaps = gaps.any(axis=0)
        whole = _batch(data.taken(has_gaps), families, set(names[gaps.any(axis=1)]))
        if whole.plan.cost <= _CHEAP_PLAN:
            counts = data.counts(families) | data.taken(~has_gaps).counts(whole.families)
            return Split([whole], {name: own.astype(float) for name, own in counts.items()})
    near: dict[str, set[str]] = defaultdict(set)
    for family in families.values():
        for variable in family:
            near[variable.name].update(other.name for other in family)
    first, which = distinct(gaps)
    by_pattern = np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which)))
    rows: dict[frozenset[str], list[Array]] = defaultdict(list)
    for row, alike in zip(first, by_pattern, strict=False):
        for group in _groups(names[gaps[:, row]], near):
            rows[group].append(alike)
    batches = [
        _batch(data.taken(np.sort(np.concatenate(own))), families, group)
        for group, own in rows.items()
    ]
    kind: Any = object if exact else float
    return Split(batches, {name: own.astype(kind) for name, own in data.counts(families).items()})


def completions(
    data: Data, families: Families, tables: Arrays, most: int, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Rows without gaps: their codes, the rows that they come from, and their shares of those.

    A row is split among all its completions until a share falls below `1 / most`. From there on
    one state is drawn for each gap, so that the shares are right on average.
    """
    open = {v for v in data.variables if data.column(v).min() == MISSING}
    batch, parts, start = Batch(data, families, open), [], 0
    for done in batch.passes(tables):
        codes, rows = done.data.codes, np.arange(len(done.data))
        shares = np.ones(len(rows))
        for scope, conditional in reversed(done.tree.conditionals.values()):
            own, *given = (data.places[cast(str, name)] for name in scope[:-1])
            chances = conditional[(slice(None), *codes[given], rows)]
            bounds = chances.cumsum(axis=0)
            drawn = (bounds < (1 - random.random(len(rows))) * bounds[-1]).sum(axis=0)
            chances = np.where(
                shares * most >= 1, chances, drawn == np.arange(len(chances))[:, None]
            )
            states, kept = chances.nonzero()
            codes, rows, shares = codes[:, kept], rows[kept], shares[kept] * chances[states, kept]
            codes[own] = states
        parts.append((codes, rows + start, shares))
        start += len(done.data)
    codes, rows, shares = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    return codes, rows, shares
