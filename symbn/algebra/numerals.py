"""The one grammar of numbers as text. Whatever reads a number takes its value from here.

    number   = [sign] term ["/" term]
    term     = numeral ["%"]
    numeral  = decimal | recurring | ¾ and its like

`with_points` is the layer for answers and cells, where a comma may stand inside a number.
"""

import math
import re
import unicodedata

from flint import fmpz

from symbn import limits
from symbn.errors import ParseError, TooLarge, UndefinedValue

PASTED = str.maketrans("−–—‐‑‒﹣－＋０１２３４５６７８９．％／⁄∕÷", "--------+0123456789.%////")
"""From the signs of word processors and East Asian keyboards to plain ones."""

FRACTIONS = "¼½¾⅐-⅞"
"""For a character class."""

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
RECURRING = r"[0-9]*+\.[0-9]*(?:\([0-9]+\)|(?:[0-9][\u0304\u0305])+)"
"""The digits in brackets, or under a bar, repeat: `0.1(6)` is 1/6."""
NUMERAL = rf"(?:{RECURRING}|{DECIMAL}|[{FRACTIONS}])"

LIKE_PRODUCT = re.compile(r"(\.[0-9]++)(\([0-9]+\))")
"""The end of a recurring decimal that could be a product too, as in `0.3(1) + 0.7(2)`."""

_NUMBER = re.compile(rf"([-+]?)({NUMERAL})\s*(%)?(?:\s*/\s*({NUMERAL})\s*(%)?)?")
_RECURRING_PARTS = re.compile(r"([0-9]*)\.((?:[0-9](?![\u0304\u0305]))*+)(.+)")
_THOUSANDS = r"(?<![0-9.,])[1-9][0-9]{0,2}(?:%s[0-9]{3})+(?![0-9]|,[0-9])"


class AmbiguousNumber(ParseError):
    """Text that people write for two different values."""


def check_digits(count: float) -> None:
    if count > limits.DIGITS:
        raise TooLarge(f"this number has more than {limits.DIGITS:,} digits, which is the limit.")


def decimal_parts(text: str) -> tuple[int, int]:
    """The digits and the power of ten of an unsigned decimal: `1.25e-3` gives (125, -5)."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    check_digits(math.inf if len(exponent) > 12 else len(mantissa) + abs(int(exponent or 0)))
    # fmpz, because int() refuses more than 4,300 digits.
    return int(fmpz(whole + fraction)), int(exponent or 0) - len(fraction)


def is_number(text: str) -> bool:
    """Whether `text` has the form of a number, which may still be refused, as `1/0` is."""
    return _NUMBER.fullmatch(text.translate(PASTED)) is not None


def is_recurring(numeral: str) -> bool:
    return numeral.endswith((")", "\u0304", "\u0305"))


def check_operand(numeral: str) -> None:
    """Refuses a numeral that is clear by itself, but not inside arithmetic."""
    if LIKE_PRODUCT.search(numeral):
        product = LIKE_PRODUCT.sub(r"\1*\2", numeral)
        raise AmbiguousNumber(
            f"in arithmetic, {numeral[:40]} may be a recurring decimal or a product. "
            f"Write a fraction, or {product[:41]}."
        )


def check_percentage(top: str, bottom: str) -> None:
    """Refuses `top/bottom%` if they make a fraction: `1/3%` may be 1/300 or 100/3."""
    if top.isdigit() and bottom.isdigit():
        raise AmbiguousNumber(
            "a fraction with % may mean two things. Leave the % out, "
            f"or write {top[:20]}%/{bottom[:20]} or {top[:20]}/({bottom[:20]}%)."
        )


def _term(numeral: str, percent: str | None) -> tuple[int, int]:
    """The numerator and the denominator."""
    if numeral.isascii() and numeral[-1] != ")":
        digits, power = decimal_parts(numeral)
        top, bottom = digits * 10 ** max(power, 0), 10 ** max(-power, 0)
    elif recurring := _RECURRING_PARTS.fullmatch(numeral):
        whole, fixed, period = (re.sub("[^0-9]", "", part) for part in recurring.groups())
        # Moved by one period, the decimal has the same tail, which cancels in the difference.
        top = decimal_parts(whole + fixed + period)[0] - decimal_parts(f"0{whole}{fixed}")[0]
        bottom = (10 ** len(period) - 1) * 10 ** len(fixed)
    else:
        top, bottom = map(int, unicodedata.normalize("NFKC", numeral).split("⁄"))
    return top, 100 * bottom if percent else bottom


def quotient(text: str) -> tuple[int, int] | None:
    """A numerator and a denominator of the number that `text` is. None for any other text."""
    match = _NUMBER.fullmatch(text if text.isascii() else text.translate(PASTED))
    if match is None:
        return None
    sign, above, percent_above, below, percent_below = match.groups()
    top, bottom = _term(above, percent_above)
    if below:
        check_operand(above)
        check_operand(below)
        if percent_below and not percent_above:
            check_percentage(above, below)
        divisor, scale = _term(below, percent_below)
        if not divisor:
            raise UndefinedValue("division by zero.")
        top, bottom = top * scale, bottom * divisor
    return -top if sign == "-" else top, bottom


def with_points(text: str, is_count: bool = False) -> str | None:
    """`text` with its decimal commas as points, and without marks between thousands.

    A comma between digits is a decimal point, except in a count, beside a point, or as in
    `95/100,000`. None if the commas fit neither reading.
    """
    marks = "[,. '’]" if is_count else ","
    grouped = re.sub(_THOUSANDS % marks, lambda group: re.sub("[^0-9]", "", group[0]), text)
    is_whole = is_count or "." in text or ("/" in text and "%" not in text)
    if is_whole and not re.search("[0-9],[0-9]|^[-+]?,", grouped):
        return grouped
    if re.search(r"[0-9],[0-9]+[.,][0-9]|\.[0-9]+,[0-9]", text):
        return None
    return re.sub(r"(?:(?<=[0-9+-])|^),(?=[0-9])|(?<=[0-9]),(?=\([0-9]+\)|$)", ".", text)
