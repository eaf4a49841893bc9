"""Numbers in words: `ten`, `two thirds`, `one in four`."""

import re

_UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"
_PARTS = "half", "third", "quarter", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"
_COUNTS = {word: count for count, word in enumerate(_UNITS)}
_COUNTS |= {word: 10 * count for count, word in enumerate(_TENS, 2)}
_DIVISORS = {word: count for count, word in enumerate(_PARTS, 2)} | {"fourth": 4}

_COUNT = rf"(?:(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_UNITS[1:10])})|{'|'.join(_COUNTS)})\b"
_VALUE = re.compile(
    r"(?i)(?P<lead>^ *|[=≈:] ?|\b(?:is|are|equals|about|roughly|only) )"
    rf"(?:(?:(?P<top>{_COUNT}|a)[- ]|(?=half))(?P<part>{'|'.join(_DIVISORS)})s?"
    rf"|(?P<count>{_COUNT})(?: (?:in|out of) (?P<among>{_COUNT}))?)"
    r"(?=$|[.,;)]| ?%| per ?cent| (?:free |independent )?param| bits?\b| because| since)"
)


def _count(words: str) -> int:
    return sum(_COUNTS.get(word, 1) for word in re.split("[- ]", words.lower()))


def _digits(value: re.Match[str]) -> str:
    top = f"{value['lead']}{_count(value['top'] or value['count'] or 'a')}"
    if value["part"]:
        return f"{top}/{_DIVISORS[value['part'].lower()]}"
    return f"{top}/{_count(value['among'])}" if value["among"] else top


def with_digits(text: str) -> str:
    """Only where the words are a whole value, and not in `there is one path`."""
    return _VALUE.sub(_digits, text)
