"""The square brackets at the end of an `ask` or `check` line: `[2 points, 3 digits]`."""

import re
from dataclasses import dataclass
from decimal import Decimal

from symbn.asking.reading.precision import ANY_PRECISION, Precision, Rounding
from symbn.errors import ParseError, Place

_TERM = re.compile(
    r"""(?P<points>[0-9]{1,6}(?:[.,][0-9]{1,4})?|\.[0-9]{1,4})\s*(?:points?|pts?|marks?)\.?
      | (?P<digits>[1-9][0-9]{0,2})\s*(?:(?:significant\s+)?(?:digits?|figures?)|sf)
      | (?P<decimals>[1-9][0-9]{0,2})\s*(?:decimals?|(?:decimal\s+)?places?|dp)
      | (?P<exact>exact)(?:\s+fraction|\s+value)?""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Terms:
    points: Decimal = Decimal(1)
    precision: Precision = ANY_PRECISION


def precision_of(digits: int | None, decimals: int | None, exact: bool) -> Precision:
    if (digits is not None) + (decimals is not None) + exact > 1:
        raise ParseError("demand only one of: significant digits, decimal places, an exact value.")
    count = decimals if digits is None else digits
    if count is None:
        return Precision(is_exact=exact)
    if not isinstance(count, int) or not 1 <= count <= 999:
        raise ParseError(f"the digits to demand are a number from 1 to 999, not {count!r}.")
    return Precision(Rounding(count, is_significant=decimals is None))


def read_terms(place: Place | None) -> Terms:
    if place is None:
        return Terms()
    found: dict[str, str] = {}
    for text in re.split(r";|(?<![0-9]),|,(?![0-9])", place.content):
        term = _TERM.fullmatch(text.strip())
        if term is None or term.lastgroup is None:
            raise ParseError(
                f"'{text.strip()}' is not understood. Write points, and one of the three demands: "
                "[2 points, 3 digits], [4 decimals] or [exact].",
                place,
            )
        if term.lastgroup in found or (term.lastgroup != "points" and found.keys() - {"points"}):
            raise ParseError("give the points once, and demand one precision.", place)
        found[term.lastgroup] = term[term.lastgroup]
    digits, decimals = (int(found[key]) if key in found else None for key in ("digits", "decimals"))
    points = Decimal(found.get("points", "1").replace(",", "."))
    return Terms(points, precision_of(digits, decimals, "exact" in found))
