"""Exact values for people to read."""

import sympy

from symbn.algebra.cases import has_cases, in_each_case
from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal
from symbn.algebra.simplify import is_finite
from symbn.algebra.stretches import stretches_of
from symbn.model.names import EntryPrinter


class _Readable(EntryPrinter):
    """Reads back in the question language, and writes bits with log2."""

    def _print_Piecewise(self, cases: Value) -> str:
        return "; ".join(f"{self._print(part)} if {where}" for part, where in stretches_of(cases))

    def _print_Mul(self, product: Value) -> str:
        factors = list(product.args)
        logs = [factor for factor in factors if isinstance(factor, sympy.log)]
        if not logs or 1 / sympy.log(2) not in factors:
            return super()._print_Mul(product)
        factors.remove(logs[0])
        factors.remove(1 / sympy.log(2))
        weight, bits = sympy.Mul(*factors), f"log2({self._print(logs[0].args[0])})"
        if weight in (1, -1):
            return bits if weight == 1 else f"-{bits}"
        return (
            f"({self._print(weight)})*{bits}" if weight.is_Add else f"{self._print(weight)}*{bits}"
        )


def value_text(value: Value) -> str:
    return _Readable().doprint(in_each_case(value, lambda own: own) if has_cases(value) else value)


def decimal_text(value: Value, digits: int) -> str:
    """`≈ 0.04539`, or `= 0.25` where that is exact. Empty for an integer or a closed form."""
    if not value.is_number or value.is_Integer or not is_finite(value):
        return ""
    text, is_exact = decimal(value, digits)
    return f"{'=' if is_exact else '≈'} {text}"
