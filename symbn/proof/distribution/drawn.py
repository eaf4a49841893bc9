"""Numbers in general position, the same on every run, for tables and symbols that have none."""

import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.errors import ModelError
from symbn.model.base import Model
from symbn.model.table import Table, check_size
from symbn.model.variable import Variable

_LARGE_PRIME = 1009


def drawn_table(
    variable: Variable, parents: Sequence[Variable], denominator: int, rng: random.Random
) -> Table:
    """No entry is 0, and rows differ from one another for as long as that is easy."""
    check_size(variable, parents, limits.TABLE_CELLS)
    total = denominator * max(1, variable.size - 1)
    rows: list[list[int]] = []
    for _ in np.ndindex(*(parent.size for parent in parents)):
        for _ in range(20):
            cuts = [0, *sorted(rng.sample(range(1, total), variable.size - 1)), total]
            row = [high - low for low, high in pairwise(cuts)]
            if row not in rows[-denominator // 2 :]:
                break
        rows.append(row)
    return Table.of_weights(variable, parents, np.array(rows))


def instance(model: Model) -> Model | None:
    """The model at some valid values of its symbols, if any are found."""
    rng = random.Random(0)
    values: dict[Value, Value] = {}
    try:
        for table in (table for table in model.tables.values() if table.is_bare):
            drawn = drawn_table(table.variable, table.parents, _LARGE_PRIME, rng)
            pairs = zip(table.values.flat, drawn.values.flat, strict=True)
            values |= {entry: number for entry, number in pairs if entry.is_Symbol}
        model = model.substituted(values) if values else model
        point = next(model.region.points(model.symbols), None)
        return None if point is None else model.substituted(point)
    except ModelError:
        return None
