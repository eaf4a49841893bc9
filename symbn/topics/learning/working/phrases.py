"""What all the working shares: how long numbers, graphs and tables are put."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import sympy

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.printing import decimal
from symbn.model.events import Assignment, Is
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.topics.learning.data import Array, Families, edges_in
from symbn.topics.learning.products import Product
from symbn.working import expressions as ex
from symbn.working import records as rec

Rows: TypeAlias = dict[tuple[str, ...], tuple[Value, ...]]
"""Rows of a table, by the states of the parents."""

MOST_ENTRIES = 200
"""Of one table, or of one list, in the working."""

READABLE_DIGITS = 40
_READABLE_LOGARITHMS = 6
_DIGITS = 8


def grid(header: Iterable[rec.Inline], rows: Iterable[Iterable[rec.Text]]) -> rec.Grid:
    return rec.Grid(tuple((title,) for title in header), tuple(map(tuple, rows)))


def digits_of(value: Value) -> int:
    numbers = value.atoms(sympy.Rational)
    bits = max((max(abs(n.p), n.q).bit_length() for n in numbers), default=0)
    return math.ceil(bits * math.log10(2))


def is_readable(value: Value) -> bool:
    return not value.is_number or (
        digits_of(value) <= READABLE_DIGITS and len(value.args) <= _READABLE_LOGARITHMS
    )


def decimal_text(value: Value) -> str:
    return decimal(sympy.Rational(value) if value.is_Float else value, _DIGITS)[0]


def rounded(value: Value) -> rec.Text:
    return (ex.Constant(value),) if value.is_Integer else (f"≈ {decimal_text(value)}",)


def exactly(value: Value) -> rec.Text:
    """The value alone if it can be read, and else its decimal."""
    return (ex.Constant(value),) if is_readable(value) else rounded(value)


def number(value: Value | float) -> rec.Text:
    """The value and its decimal if it is exact and can be read, and else only the decimal."""
    if isinstance(value, float):
        return (f"≈ {value:.6f}",)
    return (rec.Number(value),) if is_readable(value) and not value.is_Float else rounded(value)


def rounded_logarithm(product: Product, in_bits: bool = False) -> Value:
    """A `sympy.Float`, which is only ever shown; or an exact 0 or -∞."""
    if product.is_zero or product.sign() == 0:
        return -sympy.oo if product.is_zero else ZERO
    return sympy.Float(product.log_decimal(2 * _DIGITS, in_bits), 2 * _DIGITS)


def logarithm(product: Product, in_bits: bool = False) -> Value:
    """Exact if it can be read, and else rounded."""
    if len(product.powers) <= MOST_ENTRIES and all(f.bits() < 2_000 for f in product.powers):
        value = product.logarithm(in_bits)
        if is_readable(value):
            return value
    return rounded_logarithm(product, in_bits)


def equals(text: rec.Text) -> rec.Text:
    """To follow a name: `= value`, or `≈ decimal`."""
    return (" " if isinstance(text[0], str) else " = ", *text)


def states_text(assignment: Assignment) -> rec.Text:
    return rec.separated(Is(variable, state) for variable, state in assignment.items())


def edges_text(families: Families) -> rec.Text:
    edges = (rec.Path(edge, ("->",)) for edge in edges_in(families))
    return rec.separated(edges) or ("no edges",)


def family_text(family: Sequence[Variable]) -> rec.Text:
    *parents, variable = family
    return (variable, " given ", rec.names_of(parents)) if parents else (variable,)


def rows_of(family: Sequence[Variable], array: Array) -> Rows:
    rows = array.reshape(-1, family[-1].size).tolist()
    return dict(zip(parent_states(family[:-1]), map(tuple, rows), strict=True))


def table_grid(
    family: Sequence[Variable], rows: Rows, cell: Callable[[Value], rec.Text], *more: str
) -> rec.Grid:
    """`more` are the titles of any columns after those of the states."""
    *parents, variable = family
    header: list[rec.Inline] = [
        *parents,
        *(Is(variable, state) for state in variable.states),
        *more,
    ]
    lines = ([*((state,) for state in states), *map(cell, row)] for states, row in rows.items())
    return grid(header, lines)


def count_grid(family: Sequence[Variable], rows: Rows) -> rec.Grid:
    with_totals = {states: (*row, sympy.Add(*row)) for states, row in rows.items()}
    return table_grid(family, with_totals, number, "total")


def cut_short(rows: Sequence[object], what: str) -> list[rec.Block]:
    left = len(rows) - MOST_ENTRIES
    return [rec.remark(f"{left:,} more {what} are not shown.")] if left > 0 else []
