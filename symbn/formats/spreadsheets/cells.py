"""The text of a cell, and the number that it stands for."""

import datetime
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from symbn.algebra.numbers import Value, read_number
from symbn.algebra.numerals import PASTED, AmbiguousNumber, with_points
from symbn.model.names import folded

FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet runs text that starts with one of these, unless an apostrophe stands first."""

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*]')
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")

TOTAL = re.compile(
    r"(?:(?:grand |sub-?|(?P<of>.*) )?totals?|overall|gesamt|summe|[σ∑]|sum(?: of .*)?"
    r"|(?P<all>all)(?: .*)?):?",
    re.IGNORECASE,
)
"""How pivot tables and people mark a row of sums. `all` is also an ordinary state."""


class DateCell(str):
    """A cell that a workbook holds as a date or time. Its text is ISO 8601."""

    __slots__ = ()


def cleaned(text: str) -> str:
    if isinstance(text, DateCell):
        return text
    text = text.strip()
    return text[1:] if text[:1] == "'" and text.startswith(FORMULA_SIGNS, 1) else text


def heading_key(name: str) -> str:
    """What two headings share if they differ only in letter case and spacing."""
    return " ".join(folded(name).replace("_", " ").split())


@lru_cache(maxsize=2**14, typed=True)
def workbook_text(value: object, number_format: str) -> str:
    """What was typed into a cell, as far as its value and format tell."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    # A spreadsheet keeps 15 digits. Those beyond are noise, as in 0.1 + 0.2.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if not number.is_finite():
        return str(value)
    shape = _LITERAL.sub("", number_format)
    if "%" in shape:
        return f"{number.scaleb(2):f}%"
    if "?/" in shape:
        fraction = Fraction(value).limit_denominator(10**6)
        if Decimal(f"{float(fraction):.15g}") == number:
            return str(fraction)
    return f"{number:f}".zfill(len(shape) if set(shape) == {"0"} else 0)


def number(text: str, group_marks: str = "") -> Value | None:
    """The value of `0.25`, `0,25`, `25%`, `1/4` or `1 234`; None for any other text.

    `1,234` is refused as ambiguous if its mark is among the `group_marks`.
    """
    text = " ".join(text.translate(PASTED).split())
    if grouped := _GROUPED.fullmatch(text):
        whole, mark, fraction = grouped.groups()
        if fraction or mark not in ",." or whole.count(mark) > 1:
            return read_number(f"{whole.replace(mark, '')}.{fraction or 0}")
        if mark in group_marks:
            raise AmbiguousNumber(
                f"'{text}' may be {text.replace(mark, '')} or a decimal. "
                "Save the numbers without a mark between the thousands."
            )
    return read_number(with_points(text) or "")
