"""Factors that a person names in their working: `f1(A) = Σ_B P(B) P(A | B)`.

Each later use is replaced by the formula, so the rest of symbn never meets the name.
"""

import re
import unicodedata
from dataclasses import replace

from symbn import limits
from symbn.asking.claims import asks_the_model
from symbn.errors import ParseError, Place, TooLarge
from symbn.language.questions import function_name

_CALL = re.compile(r"(?<![\w\]])([^\W\d]\w*)\(([^()|]*)\)")
_BARE = r"(?<![\w=~¬!+-])(?<!Σ_){}(?![\w\[(]|\s*(?:[=≠]|!=))"
_BELOW_SUM = r"[Σ∑]_\{[^{}]*\}|sum\([^():]*:"


def _name(call: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", call[1]).replace("_", "")


def _arguments(call: re.Match[str]) -> list[str]:
    return [argument.strip() for argument in call[2].split(",") if argument.strip()]


class Definitions:
    def __init__(self) -> None:
        self._formulas: dict[str, tuple[list[str], str]] = {}

    def define(self, left: Place, right: Place) -> bool:
        """Whether the equation gives a new name to its right side."""
        call = _CALL.fullmatch(left.content)
        if (
            call is None
            or function_name(call[1])
            or asks_the_model(call[0])
            or _name(call) in self._formulas
            or not re.fullmatch(r"[^\W\d]\d*", _name(call))
        ):
            return False
        formula = self.expanded(right)
        self._formulas[_name(call)] = _arguments(call), formula.content
        return True

    def expanded(self, place: Place) -> Place:
        length = place.end

        def formula(call: re.Match[str]) -> str:
            nonlocal length
            if _name(call) not in self._formulas:
                return call[0]
            (names, text), arguments = self._formulas[_name(call)], _arguments(call)
            if len(arguments) != len(names):
                raise ParseError(f"{call[1]} was defined as {call[1]}({', '.join(names)}).", place)
            for name, argument in zip(names, arguments, strict=True):
                text = _with_argument(text, name, argument)
            if (length := length + len(text)) > limits.LINE_CHARACTERS:
                raise TooLarge("with its factors written out, this line is too long.", place)
            return f"({text})"

        text = place.text[: place.start] + _CALL.sub(formula, place.content)
        return place if length == place.end else replace(place, text=text, end=len(text))


def _with_argument(text: str, name: str, argument: str) -> str:
    """A bare variable takes each state in turn, here as under a sum."""
    new = f"{name}=*" if argument == name else argument
    bare = _BARE.format(re.escape(name))
    pattern = rf"({_BELOW_SUM})|(?<!\w){re.escape(name)}=\*|{bare}"
    return re.sub(pattern, lambda match: match[1] or new, text)
