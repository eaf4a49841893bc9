"""Answers that a spreadsheet has taken for dates, and the fractions that they may have been."""

import datetime
import re

from symbn.formats.spreadsheets import DateCell

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            *("jan ene gen jän", "feb fév", "mar mär mrz mrt", "apr avr abr", "may mai mag mei"),
            *("jun juin giu", "jul juil lug", "aug aoû ago", "sep set", "oct okt ott out", "nov"),
            "dec dez déc dic",
        ),
        1,
    )
    for name in names.split()
}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[^\W\d]{{0,6}}\.?"
_TIME = r"(?:[ T][0-9:]{4,8}(?: ?[ap]m)?)?"
_NAMED = (
    re.compile(rf"(?P<number>[0-9]{{1,2}})\.?[-/ ]?{_MONTH}(?:[-/ ][0-9]{{2,4}})?"),
    re.compile(rf"{_MONTH}[-/ ](?P<number>[0-9]{{1,4}})(?:,? [0-9]{{4}})?"),
)
_YEAR_FIRST = re.compile(rf"([0-9]{{4}})([-/])([01]?[0-9])\2([0-3]?[0-9]){_TIME}")
_YEAR_LAST = re.compile(
    rf"([0-3]?[0-9])([-/.])([0-3]?[0-9])\2((?:19|20)?[0-9]{{2}}|[0-9]{{4}}){_TIME}"
)
_SERIALS = range(43_831, 54_789)
"""The years 2020 to 2049, as the days that a cell shows once it has lost its date format."""
_DAY_ZERO = datetime.date(1899, 12, 30)


def _fractions(one: int, other: int, year: int) -> list[str]:
    """`3/40` is no day of a month, so it becomes the first of March 1940."""
    with_year = [f"{one * other}/{y}" for y in (year % 100, year) if 1 in (one, other) and y]
    return list(dict.fromkeys([f"{min(one, other)}/{max(one, other)}", *with_year]))


def typed_as(text: str) -> list[str] | None:
    """What may have been typed, if this looks like a date or a time. None if it does not."""
    lower = text.lower() if len(text) < 30 else ""
    if match := _YEAR_FIRST.fullmatch(text):
        return _fractions(int(match[3]), int(match[4]), int(match[1]))
    if match := _YEAR_LAST.fullmatch(lower):
        return _fractions(int(match[1]), int(match[3]), int(match[4]))
    if match := _NAMED[0].fullmatch(lower) or _NAMED[1].fullmatch(lower):
        return _fractions(_MONTHS[match["month"]], int(match["number"]), 0)
    if re.fullmatch("[0-9]{5}", text) and int(text) in _SERIALS:
        date = _DAY_ZERO + datetime.timedelta(int(text))
        return _fractions(date.month, date.day, 0)
    return [] if isinstance(text, DateCell) else None
