"""An answer that is a range of values, with both its ends."""

import re
from dataclasses import dataclass
from typing import Any

from symbn.algebra.numbers import Value, read_number
from symbn.asking.reading import words
from symbn.asking.reading.numbers import Copied, NumberReader
from symbn.asking.shapes.base import indented
from symbn.asking.shapes.numbers import Chains, OneValue, Valued
from symbn.errors import ParseError
from symbn.language.questions import Reader, whole
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working.records import Block, Inline, Number, Text

ENDS = "lower", "upper"

_LOWER, _UPPER = (
    rf"(?:the )?(?:{own})(?: bound| limit)?(?: is|:| ?=)? ?"
    for own in ("lower|lb|min(?:imum)?|at least", "upper|ub|max(?:imum)?|at most")
)
_AND = r"(?:[;\n] ?|,? and |, )"
_IN_WORDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_LOWER}(?P<lower>.+?){_AND}{_UPPER}(?P<upper>.+)",
        rf"{_UPPER}(?P<upper>.+?){_AND}{_LOWER}(?P<lower>.+)",
        r"(?:it (?:is|lies) )?between (?P<lower>.+?) and (?P<upper>.+)",
        r"(?:(?:anything )?from )?(?P<lower>.+?)(?: to | ?\.\.+ ?)(?P<upper>.+)",
    )
]
_AT_MOST = r"<=|≤|⩽"
_PERCENT = re.compile(r"(?i)(?:%|per ?cent|pct)$")
_NAME = r"[^\W\d]\w{0,30}"


def _in_words(text: str) -> list[str] | None:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _IN_WORDS)), None)
    return found and [found["lower"], found["upper"]]


def _in_brackets(text: str) -> list[str]:
    inside = words.unbracketed(text)
    for separator in r"[;\n]", ", ", ",":
        if len(ends := words.split(separator, inside)) == 2 and (
            separator != "," or inside != text
        ):
            return ends
    return [inside]


@dataclass(frozen=True)
class Interval(Valued):
    """`subject` is what lies in it. An answer may call that by one of the `nouns`."""

    lower: Value
    upper: Value
    subject: ex.Expression
    nouns: tuple[str, ...] = ()

    @property
    def value(self) -> list[Value]:
        return [self.lower, self.upper]

    @property
    def values(self) -> list[Value]:
        return self.value

    def heading(self, question: Inline) -> Text:
        return question, " = [", ex.Constant(self.lower), ", ", ex.Constant(self.upper), "]"

    def below(self) -> list[Block]:
        if all(own.is_Integer or not own.is_number for own in self.value):
            return []
        return indented([("from ", Number(self.lower), " to ", Number(self.upper))])

    def typed(self) -> str:
        return f"[{', '.join(map(value_text, self.value))}]"

    def json_keys(self, digits: int) -> dict[str, Any]:
        decimals = [OneValue(own).json_keys(digits).get("decimal") for own in self.value]
        return {"decimals": decimals} if all(decimals) else {}

    def _check_subject(self, text: str, reader: Reader) -> None:
        if text.lower() in ("p", *map(str.lower, self.nouns)):
            return
        if (
            not re.fullmatch(_NAME, text)
            and reader.question(reader.parse(whole(text))) == self.subject
        ):
            return
        raise ParseError(f"'{text[:60]}' may not be what is bounded. Give just [lower, upper].")

    def _ends(self, text: str, reader: Reader) -> list[str]:
        if len(chain := words.split(_AT_MOST, text)) == 3:
            self._check_subject(chain[1].strip(), reader)
            return chain[::2]
        if len(member := words.split("∈|(?<= )(?:(?:is|lies) )?(?:in |(?=between ))", text)) == 2:
            if member[0].strip().lower() != "it":
                self._check_subject(member[0].strip(), reader)
            text = member[1].strip()
        lower, *upper = _in_words(text) or _in_brackets(text)
        return [f"{lower}%" if upper and self._shares_percent(lower, upper[0]) else lower, *upper]

    def _shares_percent(self, lower: str, upper: str) -> bool:
        """As in `39 to 78%`. In `0.39 to 78%` it need not, and the nearer reading is meant."""
        is_bare = re.fullmatch(r"-?[0-9.]+", lower.strip()) and _PERCENT.search(upper.strip())
        if not is_bare or (value := read_number(lower)) is None:
            return False
        if abs(value) >= 1 or not self.lower.is_number:
            return bool(abs(value) >= 1)
        return bool(abs(value / 100 - self.lower) < abs(value - self.lower))

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        """One value says that the two ends are equal. `[a, b] ≈ [c, d]` gives each end twice."""
        sides = words.split("≈|(?<=\\]) ?=", text) if text.startswith("[") else [text]
        pairs = [self._ends(side.strip(), reader) for side in sides]
        if any(len(own) == 1 for own in pairs) and (self.lower != self.upper or "," in text):
            raise ParseError("expected both bounds, as in [1/4, 3/4].")
        try:
            return [
                [value for own in pairs for value in numbers.chain(own[place].strip(), row)]
                for row, place in enumerate((0, -1))
            ]
        except Copied:
            # A formula may be a line of working above the bounds, and no end at all.
            raise ParseError("expected a number for each bound, as in [1/4, 3/4].") from None
