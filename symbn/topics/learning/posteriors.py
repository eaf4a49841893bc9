"""The E-step: for many rows at once, the posterior of what each row lacks.

It is variable elimination in which every factor has one more axis, the last, along the rows. Each
step keeps P(its variable | its scope, the row). Going back through the steps multiplies those into
the posterior of every family. The same code runs on FLINT fractions and on floats.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from flint import fmpq

from symbn import limits
from symbn.errors import ImpossibleEvidence, TooLarge
from symbn.inference.factor import Factor
from symbn.inference.plan import Axis, Scope, make_plan
from symbn.model.variable import Variable
from symbn.topics.learning.data import MISSING, Array, Arrays, Data, Families, distinct

ROWS: Axis = 0
"""No variable has this name."""

_FLOAT_CELLS_AT_ONCE = 2**21
_EXACT_ROWS_AT_ONCE = 32
# Floats are rescaled after so many factors, before a long product can underflow.
_RESCALING = 8
# Up to this cost for a row, one plan for all rows beats a plan for each pattern of gaps.
_CHEAP_PLAN = 20_000


@dataclass(frozen=True, slots=True)
class Pass:
    """One elimination, on some rows of a batch."""

    data: Data
    conditionals: list[Factor]
    """For each step, with the axes: its variable, its scope, the rows."""
    scales: list[Array]
    """Their product is, for each row, the sum over its completions of the product of the tables."""


class Batch:
    """Rows whose gaps in these families all lie among the `open` variables."""

    def __init__(self, data: Data, families: Families, open: Sequence[Variable]) -> None:
        self.data, self.families = data, families
        self.open = {variable.name: variable for variable in open}
        self._scopes: list[Scope] = [
            tuple(v.name for v in family if v.name in self.open) for family in families.values()
        ]
        sizes: dict[Axis, int] = {variable.name: variable.size for variable in open}
        self.plan = make_plan(self._scopes, sizes, [list(sizes)])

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
            yield self._eliminate(tables, self.data.taken(slice(first, first + size)))

    def _cells(self, family: Sequence[Variable], data: Data) -> tuple[Array, ...]:
        """An index into the family's table, with an axis for each open variable, then the rows."""
        ranges = [np.arange(v.size) for v in family if v.name in self.open]
        grids = iter(np.ix_(*ranges))
        return tuple(
            next(grids)[..., None] if v.name in self.open else data.column(v) for v in family
        )

    def _eliminate(self, tables: Arrays, data: Data) -> Pass:
        live = {
            number: Factor((*scope, ROWS), tables[name][self._cells(family, data)])
            for number, (scope, (name, family)) in enumerate(
                zip(self._scopes, self.families.items(), strict=True)
            )
        }
        rescales, conditionals, scales = not is_exact(tables), [], []
        for number, step in enumerate(self.plan.steps, len(live)):
            variable, scope = self.open[cast(str, step.variable)], (*step.scope, ROWS)
            codes = data.column(variable)
            fits = (codes == np.arange(variable.size)[:, None]) | (codes == MISSING)
            product = Factor((step.variable, ROWS), fits.astype(np.int8))
            joint = product.along((step.variable, *scope))
            for done, factor in enumerate(map(live.pop, step.inputs), 1):
                joint = joint * factor.along((step.variable, *scope))
                if rescales and (done % _RESCALING == 0 or done == len(step.inputs)):
                    scales.append(joint.reshape(-1, len(data)).max(axis=0))
                    joint /= _nonzero(scales[-1])
            summed = joint.sum(axis=0)
            conditionals.append(Factor((step.variable, *scope), joint / _nonzero(summed)))
            live[number] = Factor(scope, summed)
        return Pass(data, conditionals, scales + [factor.cells for factor in live.values()])

    def add_counts(self, done: Pass, counts: Arrays) -> None:
        """Adds each row's count, spread over its completions."""
        weights = row_counts(done.data, is_exact(counts))
        shares = dict.fromkeys(self.plan.remaining, Factor((ROWS,), weights))
        scopes = [*self._scopes, *(step.scope for step in self.plan.steps)]
        steps = list(enumerate(zip(self.plan.steps, done.conditionals, strict=True)))
        for place, (step, (scope, conditional)) in reversed(steps):
            joint = conditional * shares.pop(len(self._scopes) + place).along(scope)
            for number in step.inputs:
                kept = (*scopes[number], ROWS)
                others = tuple(n for n, axis in enumerate(scope) if axis not in kept)
                left = tuple(axis for axis in scope if axis in kept)
                shares[number] = Factor(left, joint.sum(axis=others) if others else joint)
        for number, (name, family) in enumerate(self.families.items()):
            share = shares[number].along((*scopes[number], ROWS))
            if len(scopes[number]) == len(family):
                counts[name][...] += share.sum(axis=-1)
            else:
                np.add.at(counts[name], self._cells(family, done.data), share)


def is_exact(arrays: Arrays) -> bool:
    return bool(next(iter(arrays.values())).dtype == object)


def row_counts(data: Data, exact: bool) -> Array:
    counts = data.weights.astype(object) * fmpq(1, data.unit) if exact else data.weights / data.unit
    return counts if exact else counts.astype(float)


def _nonzero(divisors: Array) -> Array:
    """What is divided by a 0 here is 0 itself, and stays so."""
    return np.where(divisors == 0, 1, divisors)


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
    return Batch(data.merged(list(columns)), own, [v for v in columns if v.name in names])


@dataclass(frozen=True)
class Split:
    """The data, as batches with gaps and the counts of all that no batch covers."""

    batches: list[Batch]
    counts: dict[str, Array]


def split(data: Data, families: Families, exact: bool) -> Split:
    """Fractions cost for each operation, so they get the smallest batches. Floats cost for each
    call of numpy, so they get one batch where that is cheap."""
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
    open = [v for v in data.variables if data.column(v).min() == MISSING]
    batch, parts, start = Batch(data, families, open), [], 0
    for done in batch.passes(tables):
        codes, rows = done.data.codes, np.arange(len(done.data))
        shares = np.ones(len(rows))
        for scope, conditional in reversed(done.conditionals):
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


def row_values(done: Pass) -> Array:
    """For an exact pass, the probability that its tables give each row."""
    return np.prod(done.scales, axis=0)
