"""Exact values as text, at any length, and their decimals."""

import re
from typing import Any

import sympy
from flint import fmpz
from sympy.printing.str import StrPrinter

from symbn.algebra.numbers import Value, height

_LONG_INTEGER = re.compile(r"[0-9]{61,}")
_LONGEST_SHOWN = 600


def integer_text(number: int) -> str:
    """Unlike `str`, this has no limit of 4,300 digits."""
    return str(fmpz(number))


def _complements(term: Value) -> int:
    """How many factors are of the form 1 - x."""
    bases = (factor.as_base_exp() for factor in sympy.Mul.make_args(term))
    return sum(
        int(n) for base, n in bases if base.is_Add and 1 in base.args and n.is_Integer and n > 0
    )


def ordered_terms(value: Value) -> list[Value]:
    """The terms of a sum, led by a positive one: `1 - p - q`, not `-p - q + 1`."""
    terms = value.as_ordered_terms() if len(value.args) <= 500 else list(value.args)
    if value.is_number and value.has(sympy.log):
        terms.sort(key=lambda term: max((log.args[0] for log in term.atoms(sympy.log)), default=0))
    elif not value.is_number:
        # The case p comes before the case 1 - p, and a constant before what is taken from it.
        subtracts = any(term.could_extract_minus_sign() for term in terms)
        terms.sort(
            key=lambda term: (
                -1 if subtracts and term.is_Rational and term.p > 0 else _complements(term)
            )
        )
    first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
    terms.remove(first)
    return [first, *terms]


def _name_under(power: Value) -> str:
    """`p` for p, p**2 and so on. Empty for anything else."""
    base = power.base if power.is_Pow and power.exp.is_Integer and power.exp.p > 0 else power
    return str(base.name) if type(base) is sympy.Symbol else ""


class PythonPrinter(StrPrinter):
    """Python syntax that sympy reads back."""

    def _print_Integer(self, number: Value) -> str:
        return integer_text(number.p)

    def _print_Rational(self, number: Value) -> str:
        return integer_text(number.p) + (f"/{integer_text(number.q)}" if number.q != 1 else "")

    def _print_Mul(self, product: Value) -> str:
        # A plain monomial, of which a sum may have thousands, without sympy's slow sorting.
        number, *powers = product.args
        if not number.is_Integer or abs(number.p) < 2 or not all(map(_name_under, powers)):
            return str(super()._print_Mul(product))
        powers.sort(key=_name_under)
        return "*".join(map(self._print, (number, *powers)))

    def _print_Exp1(self, _: Value) -> str:
        # E would read back as a symbol.
        return "exp(1)"

    def _print_Phi(self, phi: Value) -> str:
        # sympy knows no Phi.
        return f"({self._print(phi.by_erf())})"

    def _as_ordered_terms(self, value: Value, order: Any = None) -> list[Value]:
        return ordered_terms(value)


def python_text(value: Value) -> str:
    return PythonPrinter().doprint(value)


def abridged(text: str) -> str:
    """`text` with the middle of long numbers, and the end of a long formula, left out."""
    text = _LONG_INTEGER.sub(lambda n: f"{n[0][:12]}…{n[0][-12:]}[{len(n[0])} digits]", text)
    if len(text) > _LONGEST_SHOWN:
        return f"{text[:_LONGEST_SHOWN]}…[{len(text) - _LONGEST_SHOWN:,} more characters]"
    return text


def _approximation(value: Value, digits: int) -> Value:
    """A rational that agrees with an irrational `value` well past `digits` digits."""
    return sympy.Rational(
        value.evalf(digits + 30, maxn=digits + 500 + 2 * height(value).bit_length())
    )


def _rounded(number: Value, digits: int) -> tuple[str, int, bool]:
    """The leading digits, the power of ten of the first, and whether nothing was cut off."""
    top, bottom = fmpz(abs(number.p)), fmpz(number.q)
    # log10(2) is just over 0.30102, so this is the power or lies within a few of it.
    power = int(top.bit_length() - bottom.bit_length()) * 30103 // 100000
    while True:
        shift = digits - 1 - power
        divisor = bottom * fmpz(10) ** max(-shift, 0)
        leading, rest = divmod(top * fmpz(10) ** max(shift, 0), divisor)
        surplus = (len(str(leading)) if leading else 0) - digits
        if not surplus:
            break
        power += surplus
    text = str(leading + int(2 * rest >= divisor))
    return text[:digits], power + len(text) - digits, rest == 0


def decimal(value: Value, digits: int) -> tuple[str, bool]:
    """A real number to `digits` significant digits, and whether that decimal is exact."""
    if value == 0:
        return "0", True
    number = value if value.is_Rational else _approximation(value, digits)
    text, power, whole = _rounded(number, digits)
    whole = whole and value.is_Rational
    if whole:
        text = text.rstrip("0")
    if power < -6 or power >= (max(digits, 15) if whole else digits):
        body = f"{text[0]}.{text[1:]}".rstrip(".") + f"e{power}"
    elif power < 0:
        body = "0." + "0" * (-power - 1) + text
    else:
        body = f"{text[: power + 1].ljust(power + 1, '0')}.{text[power + 1 :]}".rstrip(".")
    return ("-" if number.p < 0 else "") + body, whole
