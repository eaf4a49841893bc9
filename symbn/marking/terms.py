"""The square brackets at the end of an `ask` or `check` line: `[2 points, 3 digits]`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from symbn import limits
from symbn.algebra.numbers import read_number
from symbn.algebra.numerals import with_points
from symbn.asking.reading.precision import ANY_PRECISION, Precision, Rounding, Tolerance, fraction
from symbn.errors import ParseError, Place

_POINTS = r"(?:[0-9]{1,6}(?:[.,][0-9]{1,4})?|\.[0-9]{1,4})"
_UNIT = r"\s*(?:points?|pts?|marks?)\.?"
_TERM = re.compile(
    rf"""(?P<points>{_POINTS}){_UNIT}
      | (?P<digits>[1-9][0-9]{{0,2}})\s*(?:(?:significant\s+)?(?:digits?|figures?)|sf)
      | (?P<decimals>[1-9][0-9]{{0,2}})\s*(?:decimals?|(?:decimal\s+)?places?|dp)
      | (?P<lines>[0-9]{{1,6}})\s*lines?
      | (?P<query>show\s+query)
      | (?P<exact>exact)(?:\s+fraction|\s+value)?
      | (?:within\s*±?|±|\+/?-)\s*(?P<within>\S.*)""",
    re.VERBOSE | re.IGNORECASE,
)
_PRECISIONS = frozenset({"digits", "decimals", "exact", "within"})
_NAME = r"(?P<name>[^\W\d][\w -]*?)"
_AMOUNT = rf"(?:(?P<points>{_POINTS}){_UNIT}|(?P<share>[0-9.,/]+\s*%?))"
_SHARES = (
    re.compile(rf"{_AMOUNT}\s+for\s+{_NAME}", re.IGNORECASE),
    re.compile(rf"{_NAME}(?:\s*[:=]\s*|\s+){_AMOUNT}", re.IGNORECASE),
)


@dataclass(frozen=True, slots=True)
class Terms:
    points: Decimal = Decimal(1)
    precision: Precision = ANY_PRECISION
    earned: Mapping[str, Decimal] = field(default_factory=dict)
    """The points for an answer that does not pass, by the name of its mistake."""
    lines: int | None = None
    """Of room to answer on paper."""
    shows_query: bool = False


def _tolerance(text: str) -> Tolerance:
    size = read_number(with_points(text.strip()) or "")
    if size is None or size <= 0:
        raise ParseError(
            f"a tolerance is a number above 0, such as 0.005 or 1%, not '{text[:40]}'."
        )
    return Tolerance(fraction(size), text.strip())


def precision_of(
    digits: int | None, decimals: int | None, exact: bool, within: str | None = None
) -> Precision:
    if (digits is not None) + (decimals is not None) + exact + (within is not None) > 1:
        raise ParseError(
            "demand only one of: significant digits, decimal places, an exact value, a tolerance."
        )
    count = decimals if digits is None else digits
    if count is None:
        return Precision(is_exact=exact, within=None if within is None else _tolerance(within))
    if not isinstance(count, int) or not 1 <= count <= 999:
        raise ParseError(f"the digits to demand are a number from 1 to 999, not {count!r}.")
    return Precision(Rounding(count, is_significant=decimals is None))


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _earned(term: re.Match[str], points: Decimal) -> Decimal:
    share = read_number(with_points(term["share"] or "") or "")
    own = None if share is None else round(points * share.p / share.q, 4)
    own = _decimal(term["points"]) if term["points"] else own
    if own is None or own > points:
        raise ParseError(f"'{term[0]}' is no share of the points. Write one from 0% to 100%.")
    return own


def _terms(text: str) -> Terms:
    found: dict[str, str] = {}
    shares: dict[str, re.Match[str]] = {}
    for part in map(str.strip, re.split(r";|(?<![0-9]),|,(?![0-9])", text)):
        term = _TERM.fullmatch(part)
        if term is not None and term.lastgroup is not None:
            if term.lastgroup in found or len(_PRECISIONS & {term.lastgroup, *found}) > 1:
                raise ParseError("give each term once, and demand one precision.")
            found[term.lastgroup] = term[term.lastgroup]
        elif share := next(filter(None, (form.fullmatch(part) for form in _SHARES)), None):
            if shares.setdefault(mistake_key(share["name"]), share) is not share:
                raise ParseError(f"{share['name']} has two shares. Keep one.")
        else:
            raise ParseError(
                f"'{part}' is not understood. Write terms such as [2 points, 3 digits], "
                "[4 decimals], [exact], [within 0.005], [8 lines] or [50% for complement]."
            )
    counts = "digits", "decimals", "lines"
    digits, decimals, lines = (int(found[key]) if key in found else None for key in counts)
    if lines and lines > limits.ROOM_LINES:
        raise ParseError(f"a page has room for {limits.ROOM_LINES} lines. Ask for no more.")
    points = _decimal(found.get("points", "1"))
    precision = precision_of(digits, decimals, "exact" in found, found.get("within"))
    earned = {name: _earned(own, points) for name, own in shares.items()}
    return Terms(points, precision, earned, lines, "query" in found)


def mistake_key(name: str) -> str:
    """What `follow-through` and `Follow through` share."""
    return re.sub(r"[\s_-]+", "-", name.strip().lower())


def read_terms(place: Place | None) -> Terms:
    try:
        return Terms() if place is None else _terms(place.content)
    except ParseError as error:
        raise ParseError(error.message, place) from None
