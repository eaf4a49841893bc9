"""What all the working shares: how long numbers, graphs and tables are put."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import sympy

from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal
from symbn.model.events import Assignment, Is, Ranging
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.topics.learning.data import Array, Families
from symbn.topics.learning.products import Product
from symbn.working import expressions as ex
from symbn.working import records as rec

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


def approximately(value: float) -> str:
    return f"≈ {value:.6f}"


def rounded(value: Value) -> rec.Text:
    return (ex.Constant(value),) if value.is_Integer else (f"≈ {decimal(value, _DIGITS)[0]}",)


def exactly(value: Value) -> rec.Text:
    """The value alone if it can be read, and else its decimal."""
    return (ex.Constant(value),) if is_readable(value) else rounded(value)


def number(value: Value) -> rec.Text:
    """The value and its decimal if it can be read, and else only the decimal."""
    return (rec.Number(value),) if is_readable(value) else rounded(value)


def logarithm(product: Product, in_bits: bool = False) -> rec.Text:
    if len(product.powers) <= MOST_ENTRIES and all(f.bits() < 2_000 for f in product.powers):
        value = product.logarithm(in_bits)
        if is_readable(value):
            return (rec.Number(value),)
    return (f"≈ {product.log_decimal(_DIGITS, in_bits)}",)


def equals(text: rec.Text) -> rec.Text:
    """To follow a name: `= value`, or `≈ decimal`."""
    return (" " if isinstance(text[0], str) else " = ", *text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def states_text(assignment: Assignment) -> rec.Text:
    return rec.separated(Is(variable, state) for variable, state in assignment.items())


def arrow(parent: Variable, child: Variable) -> rec.Path:
    return rec.Path((parent.name, child.name), ("->",))


def edges_text(families: Families) -> rec.Text:
    edges = (arrow(parent, own[-1]) for own in families.values() for parent in own[:-1])
    return rec.separated(edges) or ("no edges",)


def theta(family: Sequence[Variable]) -> ex.Entry:
    return ex.Entry(Ranging(family[-1]), tuple(map(Ranging, family[:-1])))


def family_text(family: Sequence[Variable]) -> rec.Text:
    *parents, variable = family
    return (variable, " given ", rec.names_of(parents)) if parents else (variable,)


def rows_of(family: Sequence[Variable], *arrays: Array) -> Iterator[tuple[tuple[str, ...], ...]]:
    """The parents' states, with that row of each array."""
    rows = (array.reshape(-1, family[-1].size) for array in arrays)
    return zip(parent_states(family[:-1]), *rows, strict=True)


def table_grid(
    family: Sequence[Variable], values: Array, cell: Callable[[Value], rec.Text], total: bool
) -> rec.Grid:
    *parents, variable = family
    header: list[rec.Inline] = [
        *parents,
        *(Is(variable, state) for state in variable.states),
        *["total"] * total,
    ]
    rows = (
        [*((state,) for state in states), *map(cell, [*row, *[sympy.Add(*row)] * total])]
        for states, row in rows_of(family, values)
    )
    return grid(header, rows)


def cut_short(rows: Sequence[object], what: str) -> list[rec.Block]:
    left = len(rows) - MOST_ENTRIES
    return [rec.remark(f"{left:,} more {what} are not shown.")] if left > 0 else []
