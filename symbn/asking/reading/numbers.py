"""One value: `4,5 %`, `95/2093`, or a whole line such as `P(d | t) = 95/2093 ≈ 0.045`."""

import re
from dataclasses import dataclass

import sympy

from symbn.algebra.numbers import read_number
from symbn.algebra.numerals import DECIMAL, RECURRING, AmbiguousNumber, with_points
from symbn.asking.claims import asks_the_model
from symbn.asking.reading.formulas import FormulaReader
from symbn.asking.reading.precision import Written
from symbn.errors import ParseError, SymbnError
from symbn.language.lines import outermost

_PLAIN = re.compile(rf"(?P<number>[-+]?{DECIMAL})(?P<dots> ?(?:…|\.\.\.))? ?(?P<percent>%)?")
_FRACTION = re.compile(r"[0-9]{1,99} ?/ ?[1-9][0-9]{0,99}")
_EQUALS = r"=>|==|~=|=~|[=≈≃≅≐⇒→]|->|(?<=[0-9)%]) ?(?:~|,? (?:or )?(?:approx(?:imately|\.)?|about))"
_HEDGE = re.compile(
    r"^(?:(?:the |final )*(?:answer|ans|result|probability)(?: is\b| ?:)|approx(?:imately|\.)?"
    r"|about|around|roughly|ca\.?|~) ?| ?(?:bits?|\(?rounded\)?|\(?approx\.?\)?"
    r"|(?<= )(?:chance|probability|likely)"
    r"|[ (](?:rounded )?(?:to )?[0-9]+ ?(?:[sd]\.? ?[fp]\.?|sig\.? figs?\.?|decimals?"
    r"|significant (?:digit|figure)s?|decimal places?)\)?)$",
    re.IGNORECASE,
)
_COUNTED = re.compile(
    r"(?i)(?<=[0-9)]) (?:free |independent )?(?:param(?:eter)?s?|numbers?|entries)(?: in total)?$"
)
_SCIENTIFIC = re.compile(
    r"([-+]?[0-9]+(?:\.[0-9]+)?) ?[*x×·⋅] ?10 ?"
    r"(?:(?:\^|\*\*) ?[({]?([-+]?[0-9]+)[)}]?|(⁻?[⁰¹²³⁴-⁹]+))"
)
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_ASIDE = re.compile(
    rf"(?P<main>.*[0-9%)])(?: \((?P<bare>{DECIMAL} ?%?)| ?\( ?[=≈~] ?(?P<marked>[^()]+))\)"
)
_WORDS = {
    **dict.fromkeys(("undefined", "undef", "not defined")),
    **dict.fromkeys(("oo", "∞", "+∞", "inf", "infinity", "infinite"), sympy.oo),
    **dict.fromkeys(("-oo", "-∞", "-inf", "-infinity"), -sympy.oo),
}


class Copied(Exception):
    """The answer is a question again."""


@dataclass(frozen=True)
class NumberReader:
    formulas: FormulaReader
    is_count: bool = False
    is_odds: bool = False

    def chain(self, text: str) -> list[Written]:
        """The values on the sides of its equals signs. A name or a `P(…)` among them is skipped."""
        if plain := _PLAIN.fullmatch(text) if not self.is_count else None:
            return [_decimal(plain)]
        if _FRACTION.fullmatch(text):
            return [Written(read_number(text))]
        text = _COUNTED.sub("", text) if self.is_count else text
        parts = [part for side in sides(text) for part in _with_aside(side)]
        kept = [part for part in parts if not self._is_question(part)]
        if parts and not kept:
            raise Copied
        if len(kept) > 1 and re.fullmatch(r"[^\W\d][\w ]*", kept[0]):
            del kept[0]
        if not kept:
            raise ParseError("expected a value, such as 3/7, 0.43 or 43%.")
        values = []
        for part in kept[:-1]:
            try:
                values.append(self.value(part))
            except SymbnError:
                continue  # Working that cannot be read takes nothing from the result.
        return [*values, self.value(kept[-1])]

    def _is_question(self, text: str) -> bool:
        lower_p = "p" not in self.formulas.symbols and re.search(r"\bp ?\(", text)
        return bool(asks_the_model(text) or lower_p or re.search(r"\bPr? ?[\[{]|ℙ", text))

    def value(self, text: str) -> Written:
        text = _HEDGE.sub("", _HEDGE.sub("", text)).strip()
        if text.lower() in _WORDS:
            return Written(_WORDS[text.lower()])
        text = self._with_points(re.sub(r"(?i) ?\b(?:per ?cent|pct)$", "%", text))
        if scientific := _SCIENTIFIC.fullmatch(text):
            text = f"{scientific[1]}e{scientific[2] or scientific[3].translate(_RAISED)}"
        if plain := _PLAIN.fullmatch(re.sub(r"^[({\[] ?([^()]*?) ?[)}\]]$", r"\1", text)):
            return _decimal(plain)
        over = "to|:" if self.is_odds else "in|out of|over"
        text = re.sub(rf"^([0-9.]+) ?(?:{over}) ?([0-9.]+)$", r"\1/\2", text)
        has_decimals = bool(re.search("[.%]", re.sub(RECURRING, "", text)))
        return Written(self.formulas.value(text), has_decimals=has_decimals)

    def _with_points(self, text: str) -> str:
        if self.is_count and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
            raise AmbiguousNumber(
                f"{text} may be {text.replace('.', '')} or a decimal. Leave the point out."
            )
        plain = with_points(text, self.is_count)
        if plain is None:
            raise ParseError("expected one value, and this looks like several.")
        return plain


def sides(text: str) -> list[str]:
    """What stands between the equals signs."""
    text = text.replace("\n", " ")
    spans = [match.span() for match in outermost(rf"{_EQUALS}|(?<=\)) ?(?::|is\b)", text)]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    found = (text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [side for side in found if side]


def _with_aside(side: str) -> list[str]:
    """`0.045 (4.5%)` says one thing twice, and `(0.9) (0.1)` is a product."""
    aside = _ASIDE.fullmatch(re.sub(r"(?<=[0-9]),(?=[0-9]+ ?%?\)$)", ".", side))
    if aside is None or (aside["bare"] and not re.fullmatch(r"[-0-9.,/% ]+", aside["main"])):
        return [side]
    return [aside["main"], aside["bare"] or aside["marked"]]


def _decimal(plain: re.Match[str]) -> Written:
    return Written.decimal(plain["number"], bool(plain["percent"]), bool(plain["dots"]))
