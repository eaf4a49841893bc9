"""Splits a line into tokens. Every way of typing or pasting a sign gives the same token."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from symbn import limits
from symbn.algebra.numerals import FRACTIONS, NUMERAL, PASTED
from symbn.errors import ParseError, Place, TooLarge
from symbn.model.names import KEYWORDS

SPACE = r"\s\u00ad\u200b-\u200d\u2060\ufeff"
"""For a character class: white space, and the invisible marks that come with pasted text."""

QUOTED = r"""
    "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | [“„”«][^“„”«»"]*+[“”»"] | [‘‚’][^‘‚’']*+[‘’']
"""
"""For a verbose pattern."""

PLAIN_SIGNS = PASTED | str.maketrans("∣│｜ǀ❘∑", "|||||Σ")

EXTREMES = "max", "min"

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SIGNS = {
    "SEPARATOR": {";": ";", "|": "|", "||": "|| ‖ ∥", "⊥": "_|_ _||_ ⊥ ⊥⊥ ⫫ ⟂"},
    "ARROW": {
        "->": "-> --> → ⟶",
        "<-": "<- <-- ← ⟵",
        "implies": "=> ⇒ ⟹",
        "iff": "<-> <--> <=> ↔ ⟷ ⇔",
    },
    "OR": {"or": "∨ ∪"},
    "XOR": {"xor": "⊕ ⊻"},
    "AND": {"and": "& && ∧ ∩"},
    "NOT": {"not": "~ ¬ ! ∼ ˜ ￢"},
    "RELATION": {
        **{"=": "= == ＝", "!=": "!= ≠ =\u0338 <> ∉", "<": "<", ">": ">"},
        **{"<=": "<= ≤ ⩽", ">=": ">= ≥ ⩾", "in": "∈"},
    },
    "SIGN": {"+": "+", "-": "-"},
    "TIMES": {"*": "* × · ⋅ ∗ ∙", "/": "/"},
    "POWER": {"^": "^ ** ˆ"},
    "PERCENT": {"%": "%"},
    "COMMA": {",": ", ，"},
    "COLON": {":": ":"},
    "DEFINE": {":=": ":= ≔"},
    "OPEN": {"(": "(", "[": "[", "{": "{"},
    "CLOSE": {")": ")", "]": "]", "}": "}"},
    "NAME": {"oo": "∞", "∅": "∅"},
}
_BY_SPELLING = {
    spelling: (kind, text)
    for kind, signs in _SIGNS.items()
    for text, spellings in signs.items()
    for spelling in spellings.split()
}
_WORDS = {"and": "AND", "or": "OR", "xor": "XOR", "not": "NOT", "in": "RELATION"}
_WORDS |= {"implies": "ARROW", "iff": "ARROW", "where": "SEPARATOR", "is": "SEPARATOR"}
_BEFORE_OPERAND = {"OPEN", "DEFINE", "RELATION", "SIGN", "TIMES", "AND", "OR", "NOT"}
_CLOSING = {"(": ")", "[": "]", "{": "}"}

_TOKEN = re.compile(
    rf"""[{SPACE}]*+(?:
        (?P<end>\#.*|$)
      | (?P<number>(?![0-9]+\.\.){NUMERAL})
      | (?P<superscript>⁻?[{_SUPERSCRIPTS}]+)
      | (?P<sign>{"|".join(map(re.escape, sorted(_BY_SPELLING, key=len, reverse=True)))})
      | (?: (?P<quoted>{QUOTED})
          | (?P<word>(?:(?!_\|\|?_|[{_SUPERSCRIPTS}{FRACTIONS}])[\w\u0300-\u036f])++) )
        (?:\[\s*(?P<index>[0-9]{{1,9}}(?:\s*\.\.\s*[0-9]{{1,9}})?|t(?:\s*[-+]\s*[0-9]{{1,9}})?)\s*\])?
      | (?P<other>.)
    )""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    type: str
    text: str
    """Normalised: a name without its quotes, a sign in its plainest spelling."""
    start: int
    end: int


def unquoted(text: str) -> str:
    return re.sub(r"""\\(["'\\])""", r"\1", text[1:-1]) if text[0] in "\"'" else text[1:-1]


def at(line: Place, start: int, end: int) -> Place:
    return Place(line.text, start, end, line.source, line.line)


def check_length(place: Place) -> None:
    if len(place.text) > limits.LINE_CHARACTERS:
        limit = f"{limits.LINE_CHARACTERS:,} characters"
        raise TooLarge(f"this line is longer than the limit of {limit}.", at(place, 0, 1))


def tokenize(
    place: Place,
    is_function: Callable[[str], bool],
    is_symbol: Callable[[str], bool] = lambda _: False,
) -> list[Token]:
    """The tokens of a stretch of a line, with its brackets checked."""
    check_length(place)
    tokens: list[Token] = []
    plain = place.text.translate(PLAIN_SIGNS)
    for match in _TOKEN.finditer(plain, place.start, place.end):
        if match["end"] is not None:
            break
        after_equals = bool(tokens) and tokens[-1].text in ("=", "!=")
        for token in _tokens_of(match, place, after_equals):
            before = tokens[-1] if tokens else token
            if token[:2] == ("OPEN", "(") and before.type == "NAME" and is_function(before.text):
                tokens[-1] = before._replace(type="FUNCTION")
            if (before.type, token.type, token.text) == ("NOT", "RELATION", "in"):
                token = Token("RELATION", "!=", tokens.pop().start, token.end)
            is_less = before.text == "<-" and before.type == "ARROW" and before.end == token.start
            is_less = is_less and token.type == "NUMBER" and len(tokens) > 1
            if is_less and tokens[-2].type != "NUMBER" and tokens[1].type != "DEFINE":
                # X<-1 compares with -1. In a definition it has always been an arrow.
                tokens[-1] = Token("RELATION", "<", before.start, before.end - 1)
                tokens.append(Token("SIGN", "-", before.end - 1, before.end))
            tokens.append(token)
    _check_brackets(tokens, place)
    _mark_extremes(tokens)
    _mark_abs(tokens, is_symbol)
    return _with_bars_as_abs(tokens) if plain.count("|") > 1 else tokens


def _mark_abs(tokens: list[Token], is_symbol: Callable[[str], bool]) -> None:
    """`abs(a)` is a call, unless abs is a symbol, as it is if it also stands by itself."""
    places = [number for number, token in enumerate(tokens) if token[:2] == ("NAME", "abs")]
    touching = (
        tokens[n + 1 :][:1] == [("OPEN", "(", tokens[n].end, tokens[n].end + 1)] for n in places
    )
    if places and all(touching) and not is_symbol("abs"):
        for number in places:
            tokens[number] = tokens[number]._replace(type="FUNCTION")


def _with_bars_as_abs(tokens: list[Token]) -> list[Token]:
    """A bar where an operand must start opens `|a - b|`, if a bar after an operand closes it."""
    result: list[Token] = []
    opened: list[list[int]] = [[]]
    for token in tokens:
        before = result[-1].type if result else ""
        if token.type == "OPEN":
            opened.append([])
        elif token.type == "CLOSE":
            opened.pop()
        elif token[:2] == ("SEPARATOR", "|"):
            if before in ("NAME", "QUOTED", "NUMBER", "CLOSE") and opened[-1]:
                start = opened[-1].pop()
                bar = result[start]
                result[start : start + 1] = (
                    bar._replace(type="FUNCTION", text="abs"),
                    bar._replace(type="OPEN", text="("),
                )
                token = token._replace(type="CLOSE", text=")")
            elif before in _BEFORE_OPERAND or (before in ("COMMA", "SEPARATOR") and opened[1:]):
                opened[-1].append(len(result))
        result.append(token)
    return result


def _mark_extremes(tokens: list[Token]) -> None:
    """`max(a, b)` is a call. Without a comma it stays a product, with a symbol called max."""
    opened: list[int] = []
    for number, token in enumerate(tokens):
        if token.type == "OPEN":
            opened.append(number)
        elif token.type == "CLOSE":
            opened.pop()
        elif token.text in (",", ";") and opened and opened[-1]:
            name, bracket = tokens[opened[-1] - 1 : opened[-1] + 1]
            if name.type == "NAME" and name.text.lower() in EXTREMES and bracket.text == "(":
                tokens[opened[-1] - 1] = name._replace(type="FUNCTION")


def _tokens_of(match: re.Match[str], place: Place, after_equals: bool) -> list[Token]:
    group = next(name for name, text in match.groupdict().items() if text is not None)
    text, start, end = match[group], match.start(group), match.end()
    index = "" if match["index"] is None else f"[{_plain_index(match['index'])}]"
    match group:
        case "number":
            return [Token("NUMBER", text, start, end)]
        case "superscript":
            digits = unicodedata.normalize("NFKC", text).translate(PLAIN_SIGNS)
            return [Token("POWER", "^", start, start), Token("NUMBER", digits, start, end)]
        case "sign":
            kind, plain = _BY_SPELLING[text]
            return [Token("ANY" if after_equals and plain == "*" else kind, plain, start, end)]
        case "quoted":
            name = unquoted(place.text[start : match.end(group)])
            return [Token("QUOTED", name + index, start, end)]
        case "word":
            word = unicodedata.normalize("NFKC", text)
            if word.lower() in KEYWORDS and not after_equals and not index:
                return [Token(_WORDS[word.lower()], word.lower(), start, end)]
            return [Token("NAME", word + index, start, end)]
    if text in "'’′" and re.match(r"[\w\])]", place.text[start - 1 : start]):
        raise ParseError(
            "a prime has no meaning here. For 'not A', write ~A. If it is part of a name, put the "
            "name in double quotes.",
            at(place, start, end),
        )
    if text in "\"'“„”«‘‚’":
        raise ParseError("this quote is never closed. Add the closing one.", at(place, start, end))
    shown = f"'{text}'" if text.isprintable() else f"the character U+{ord(text):04X}"
    raise ParseError(
        f"{shown} has no meaning here. If it is part of a name, put the name in quotes.",
        at(place, start, end),
    )


def _plain_index(index: str) -> str:
    index = re.sub(r"[0-9]+", lambda digits: str(int(digits[0])), "".join(index.split()))
    return "t" if index in ("t+0", "t-0") else index


def _check_brackets(tokens: list[Token], place: Place) -> None:
    opened: list[Token] = []
    for token in tokens:
        here = at(place, token.start, token.end) if token.type in ("OPEN", "CLOSE") else None
        if token.type == "OPEN":
            opened.append(token)
            if len(opened) > limits.NESTING:
                raise TooLarge(f"brackets may be nested {limits.NESTING} deep at most.", here)
        elif token.type == "CLOSE":
            if not opened:
                raise ParseError(f"this '{token.text}' closes nothing. Remove it.", here)
            expected = _CLOSING[opened.pop().text]
            if token.text != expected:
                raise ParseError(
                    f"expected '{expected}' here. If the brackets are part of a name, put the name "
                    "in quotes.",
                    here,
                )
    if opened:
        raise ParseError(
            f"this '{opened[-1].text}' is never closed. Add '{_CLOSING[opened[-1].text]}'.",
            at(place, opened[-1].start, opened[-1].end),
        )
