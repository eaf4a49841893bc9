"""One style of number in a table: no `.95` beside `0.55`, and no decimal beside a fraction."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence, Sized
from dataclasses import replace
from typing import TypeGuard

from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import operands, with_operands

_MOST_DIGITS = 12


def _short_decimal(value: Value) -> str | None:
    text, is_exact = decimal(value, _MOST_DIGITS)
    return text if is_exact and "e" not in text else None


def _style(number: ex.Constant) -> str:
    """One that nobody typed is shown as a fraction, but may do as a decimal too."""
    if not number.written:
        return "either" if _short_decimal(number.value) else "fraction"
    return (
        "fraction" if "/" in number.written else "percent" if "%" in number.written else "decimal"
    )


def _as_fraction(number: ex.Constant) -> ex.Constant:
    return number if _style(number) == "fraction" else ex.Constant(number.value)


def _as_decimal(number: ex.Constant) -> ex.Constant:
    return (
        number
        if _style(number) == "decimal"
        else ex.Constant(number.value, _short_decimal(number.value))
    )


def _with_zero(number: ex.Constant) -> ex.Constant:
    is_cut = number.written and number.written.startswith(".")
    return ex.Constant(number.value, f"0{number.written}") if is_cut else number


def _is_fraction(node: ex.Question) -> TypeGuard[ex.Constant]:
    return isinstance(node, ex.Constant) and node.value.is_Rational and not node.value.is_Integer


def _restyled(side: ex.Expression, change: Callable[[ex.Constant], ex.Constant]) -> ex.Expression:
    return with_operands(side, lambda part: change(part) if _is_fraction(part) else part)


def in_one_style(table: rec.Tabulation) -> rec.Tabulation:
    """Where styles are mixed, all take that into which every number goes exactly.

    Beside arithmetic, each printed column goes by itself: .3 / .34 is 15/17, and no decimal.
    """
    has_arithmetic = any(cell[1:] for row in table.rows for cell in row.cells)

    def group(column: int, place: int, cell: Sized) -> Hashable:
        return (column, place == len(cell) - 1) if has_arithmetic else None

    styles, has_zero = defaultdict[Hashable, set[str]](set), False
    for row in table.rows:
        for column, cell in enumerate(row.cells):
            for place, side in enumerate(cell):
                for number in filter(_is_fraction, operands(side)):
                    styles[group(column, place, cell)].add(_style(number))
                    has_zero |= (number.written or "").startswith("0.")
    for column in range(len(table.columns)) if has_arithmetic else ():
        arithmetic, values = styles[column, False], styles[column, True]
        # Working that has found 9/16 is in fractions, and the reader must find 9/16 again.
        if "either" in arithmetic or ("either" in values and not table.is_result):
            arithmetic.add("fraction")
            values.add("fraction")
    needs_zeros = has_zero or any(len(own) > 1 and "fraction" not in own for own in styles.values())
    if not (needs_zeros or any(len(own) > 1 for own in styles.values())):
        return table

    def side_of(column: int, place: int, cell: Sequence[ex.Expression]) -> ex.Expression:
        side, own = cell[place], styles[group(column, place, cell)]
        if len(own) > 1:
            side = _restyled(side, _as_fraction if "fraction" in own else _as_decimal)
        return _restyled(side, _with_zero) if needs_zeros else side

    def cells(row: rec.Row) -> Iterator[tuple[ex.Expression, ...]]:
        for column, cell in enumerate(row.cells):
            yield tuple(side_of(column, place, cell) for place in range(len(cell)))

    return replace(table, rows=tuple(replace(row, cells=tuple(cells(row))) for row in table.rows))
