"""Tables from counts: θ(x | u) = (N(x, u) + α(x, u)) / Σₓ (N(x, u) + α(x, u)).

With every pseudocount α at 0 this is maximum likelihood. Otherwise it is the posterior mean under
a Dirichlet prior with the parameters α.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sympy
from flint import fmpq

from symbn import limits
from symbn.algebra.decimals import short_decimal
from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.rings import cells
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import QuestionError, TooLarge
from symbn.model.network import Network
from symbn.model.rows import row_label
from symbn.model.table import Table, check_size, parent_states
from symbn.model.theta import ThetaTable
from symbn.model.variable import Variable, worlds_of
from symbn.topics.learning.data import Array, Arrays, Families, Family, value_of

DECIMALS = 12
"""The places to which an entry that was found with floats is rounded."""


class Pseudocount(NamedTuple):
    """For the entries of `variable`, or of all tables, that agree with `states`."""

    value: Value
    variable: Variable | None = None
    states: Mapping[Variable, str] = {}


@dataclass(frozen=True)
class Prior:
    """A rule that names more overrides one that names less."""

    rules: tuple[Pseudocount, ...] = ()

    def __bool__(self) -> bool:
        return any(rule.value != 0 for rule in self.rules)

    @property
    def is_symbolic(self) -> bool:
        return not all(rule.value.is_Rational for rule in self.rules)

    def values(self, family: Family) -> Array:
        found = np.full([variable.size for variable in family], ZERO, dtype=object)
        own = (rule for rule in self.rules if rule.variable in (None, family[-1]))
        for rule in sorted(own, key=lambda rule: len(rule.states) + (rule.variable is not None)):
            if others := [variable for variable in rule.states if variable not in family]:
                raise QuestionError(
                    f"a pseudocount of {rule.variable} names {others[0]}, which is no parent of it."
                )
            place = (v.index(rule.states[v]) if v in rule.states else slice(None) for v in family)
            found[tuple(place)] = rule.value
        return found

    def fractions(self, families: Families) -> dict[str, Array]:
        return {name: fractions_of(self.values(family)) for name, family in families.items()}


class Unseen(NamedTuple):
    """A row with no count and no pseudocount. Any distribution fits the data equally well."""

    family: Family
    states: tuple[str, ...]

    def __str__(self) -> str:
        return row_label(self.family[-1], self.family[:-1], self.states)


def fractions_of(values: Array) -> Array:
    return cells((fmpq(value.p, value.q) for value in values.flat), values.shape)


def families_of(network: Network) -> Families:
    return checked({name: table.family for name, table in network.tables.items()})


def checked(families: Families) -> Families:
    for *parents, variable in families.values():
        check_size(variable, parents, limits.LEARNED_CELLS)
    cells_in_all = sum(map(worlds_of, families.values()))
    if cells_in_all > limits.LEARNED_CELLS:
        raise TooLarge(
            f"the tables would have {cells_in_all:,} entries; the limit for learning is "
            f"{limits.LEARNED_CELLS:,}. Use a graph with fewer parents."
        )
    return families


def is_numeric(table: Table) -> bool:
    return not table.is_bare and table.numerators is not None


def entries_of(table: Table) -> Array:
    assert table.numerators is not None
    return table.numerators * fmpq(1, table.denominator)


def normalised(counts: Array, otherwise: Array | int = 0) -> Array:
    """Each row divided by its sum. Where that is 0, the row of `otherwise`."""
    totals = counts.sum(axis=-1, keepdims=True)
    is_empty = totals == 0
    return np.where(is_empty, otherwise, counts / np.where(is_empty, 1, totals))


def _exact_row(counts: Array, pseudocounts: Array) -> list[Value] | None:
    if all(value.is_Rational for value in pseudocounts):
        tops = counts + fractions_of(pseudocounts)
        total = tops.sum()
        return None if total == 0 else [value_of(top / total) for top in tops]
    sums = [value_of(count) + value for count, value in zip(counts, pseudocounts, strict=True)]
    total = sympy.Add(*sums)
    return None if is_zero(total) else [reduced(top / total) for top in sums]


def _rounded_row(counts: Array, pseudocounts: Array) -> list[Value] | None:
    """Decimals that sum to exactly 1. What is possible stays so."""
    tops = counts + pseudocounts.astype(float)
    if not tops.any():
        return None
    units = np.maximum(np.rint(tops / tops.sum() * 10**DECIMALS).astype(np.int64), tops > 0)
    units[units.argmax()] += 10**DECIMALS - units.sum()
    return [ratio(int(unit), 10**DECIMALS) for unit in units]


def _undefined_row(names: list[str], variable: Variable) -> list[Value]:
    """Symbols that say what they are, should an answer come to depend on them."""
    row = [sympy.Symbol(name.replace("theta", "undefined", 1)) for name in names]
    rest = variable.index(variable.truth(False)) if variable.true_state else -1
    row[rest] += ONE - sympy.Add(*row)
    return row


def _table(family: Family, counts: Array, prior: Prior, unseen: list[Unseen]) -> Table:
    """Its undefined rows are added to `unseen`."""
    *parents, variable = family
    size, is_exact = variable.size, counts.dtype == object
    rows = zip(counts.reshape(-1, size), prior.values(family).reshape(-1, size), strict=True)
    values: list[Value] = []
    names: list[str] = []
    for states, row in zip(parent_states(parents), rows, strict=True):
        entries = [ONE] if size == 1 else (_exact_row if is_exact else _rounded_row)(*row)
        if entries is None:
            names = names or list(ThetaTable(variable, parents).names())
            entries = _undefined_row(names[len(values) : len(values) + size], variable)
            unseen.append(Unseen(family, states))
        values += entries
    written = {} if is_exact else {i: t for i, v in enumerate(values) if (t := short_decimal(v))}
    return Table.of_values(variable, parents, values, written)


def estimate(families: Families, counts: Arrays, prior: Prior) -> tuple[Network, list[Unseen]]:
    """The network, and its undefined rows. Counts that are floats give rounded decimals."""
    unseen: list[Unseen] = []
    tables = [_table(family, counts[name], prior, unseen) for name, family in families.items()]
    return Network(tables), unseen
