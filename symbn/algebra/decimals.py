"""Decimals read and written digit for digit, as scaled integers."""

import re
from collections.abc import Sequence

import numpy as np

from symbn.algebra.numbers import Value
from symbn.algebra.numerals import DECIMAL, decimal_parts
from symbn.algebra.printing import integer_text
from symbn.algebra.rings import Cells
from symbn.errors import ModelError, ParseError, TooLarge

MOST_PLACES = 400
"""Past the smallest double, so no tool writes more."""

_SIGNED = re.compile(rf"([-+]?)({DECIMAL})")
_SHORT_PLACES = 14


def parts(text: str) -> tuple[int, int]:
    """The digits of an entry, and how many of them stand after the point."""
    whole, _, fraction = text.partition(".")
    if len(text) < 40 and text.isascii() and (plain := whole + fraction).isdigit():
        return int(plain), len(fraction)
    if len(text) > 2 * MOST_PLACES:
        raise TooLarge(f"an entry may have {MOST_PLACES} decimal places at most.")
    match = _SIGNED.fullmatch(text)
    if match is None:
        unseen = " bnlearn writes it for a row that no case fits: fit with method = 'bayes'."
        hint = unseen if text in ("NaN", "NA") else ""
        raise ParseError(f"'{text[:40]}' is no number. Entries are decimals such as 0.25.{hint}")
    digits, power = decimal_parts(match[2])
    if not digits:
        return 0, 0
    if match[1] == "-":
        raise ModelError(f"the entry {text[:40]} is negative. A probability lies between 0 and 1.")
    if abs(power) > MOST_PLACES:
        raise TooLarge(f"an entry may have {MOST_PLACES} decimal places at most.")
    return digits, -power


def scaled(read: Sequence[tuple[int, int]], size: int) -> tuple[Cells, int]:
    """These `parts` as integers with the same decimal places, of which `size` may be summed."""
    places = max(0, *{own for _, own in read})
    integers = [digits * 10 ** (places - own) for digits, own in read]
    fits = max(10**places, max(integers)) * size * 100 < 2**63
    return np.array(integers, np.int64 if fits else object), places


def text(digits: int, places: int) -> str:
    """`(250, 3)` gives `0.25`."""
    padded = integer_text(digits).zfill(places + 1)
    point = len(padded) - places
    return f"{padded[:point]}.{padded[point:]}".rstrip("0").rstrip(".")


def short_decimal(value: Value) -> str | None:
    """All the digits of a number, or None unless they end within a few places."""
    if not value.is_Rational or 10**_SHORT_PLACES % value.q:
        return None
    sign = "-" if value.p < 0 else ""
    return sign + text(abs(value.p) * 10**_SHORT_PLACES // value.q, _SHORT_PLACES)
