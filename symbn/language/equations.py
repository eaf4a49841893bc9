"""Working as people type it: chains of equations, with labels, reasons and remarks around them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from symbn import limits
from symbn.errors import ParseError, Place, TooLarge, located
from symbn.language.leniency import with_plain_arithmetic, without_latex
from symbn.language.lines import masked, numbered_lines, outermost
from symbn.language.tokens import at, check_length

_LABEL = re.compile(r"\s*(?:[•>]|\(?(?:[0-9]{1,3}|[a-z]|[ivx]{2,4})[.):])\s+(?=[=≈]|\w+\()")
_MARK = re.compile(r"[(\[{]|[)\]}]|(?<![<>!])==?(?!>)|~=|[≈≃≅＝∝]")
_WORD = re.compile(r"[(\[]?([^\W\d]\w*)(\(?)")
_GAP = re.compile(r"\s{2,}|\s(?=[(\[][^\W\d]{3}|(?i:by|since|because|using|bits?)\b)")
_LEAD_IN = re.compile(r"(?:[^\W\d]+[\s,:.]+)+?(?=\w+\(|[Σ∑]_)")
_EQUATION = re.compile(r"\w\([^()]*\)\s*[=≈]")
_DECIMAL_COMMA = re.compile(r"(?<![0-9])(?![1-9][0-9]{0,2}\{,\}[0-9]{3}\b)([0-9]++)\{,\}")
"""`1{,}000` is left out, since its comma may stand between thousands."""
UNNORMALISED = (
    "leaves out the normalising constant, so this step cannot be marked. Write the division out, "
    "as in P(A | B) = P(B | A) P(A) / P(B)."
)
_OPERATORS = "+-*/^·×⋅÷"


class Side(NamedTuple):
    place: Place
    """A side that runs over several lines has them joined to its first."""
    is_approximate: bool
    """Whether ≈ stands before it."""


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _plain(raw: str) -> str:
    """The line in the question language. A comma separates here, unless LaTeX says `0{,}5`."""
    code = masked(raw).partition("#")[0]
    text, comment = raw[: len(code)], raw[len(code) :]
    if re.search(r"[\\$]|\{,\}|^\s*&|&\s*=", code):
        text = without_latex(_DECIMAL_COMMA.sub(r"\1.", text)).replace("\n", " ")
        # Outside brackets, & aligns the rows.
        marks = {mark.start() for mark in outermost("&", text)}
        text = "".join(" " if place in marks else char for place, char in enumerate(text))
    return with_plain_arithmetic(text) + comment


class _Lines:
    def __init__(self, is_formula_word: Callable[[str], bool]) -> None:
        self._is_formula_word = is_formula_word

    def _is_prose(self, text: str) -> bool:
        if text.startswith("|") or re.match(r"[^()=]*(?:⊥|_\|_)", text):
            return True
        word = _WORD.match(re.sub(r"^a (?=[a-z]{3})", "", text))
        if word is None or word[2] or word[1].startswith(("Σ", "sum_")):
            return False
        return not self._is_formula_word(word[1])

    def code(self, raw: str, depth: int) -> tuple[str, int]:
        """The line without its comment and reason, and where it starts after its label."""
        code = masked(raw.replace("\t", "\u00a0").replace("’", " ")).partition("#")[0]
        code = re.sub(r"(?<=\w)'", " ", code)
        label = None if depth else _LABEL.match(code)
        start = label.end() if label else len(code) - len(code.lstrip())
        if not depth and self._is_prose(code[start:]):
            if not re.search(r"(?:^|\s)[=≈]", code) or code.rstrip().endswith(":"):
                return "", 0
            if (lead_in := _LEAD_IN.match(code, start)) is None:
                return code.rstrip(), start
            start = lead_in.end()
        gaps = {gap.end() for gap in _GAP.finditer(code, start)}
        gaps |= {tab.end() for tab in re.finditer(r"\t\s*", raw) if tab.start() > start}
        end = next((gap for gap in sorted(gaps) if self._is_reason(code, gap, depth)), len(code))
        return code[:end].rstrip(" .,;"), start

    def _is_reason(self, code: str, gap: int, depth: int) -> bool:
        # Inside brackets only a wide gap can be the margin between a formula and its reason.
        is_inside = depth + _depth(code[:gap]) > 0 and not code[:gap].endswith("    ")
        return not is_inside and self._is_prose(code[gap : gap + 200])


def _pieces(code: str, start: int, depth: int) -> Iterator[tuple[str, int, int]]:
    """The stretches between the equals signs outside brackets, each with the sign before it."""
    sign = ""
    for mark in _MARK.finditer(code, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth <= 0 and mark[0] not in "()[]{}":
            yield sign, start, mark.start()
            sign, start = mark[0], mark.end()
    yield sign, start, len(code)


def _joined(side: Side, more: Place) -> Side:
    place, text = side.place, more.content
    if not place.content.strip():
        return side._replace(place=more)
    whole = f"{place.text[: place.end]} {text.strip()}"
    check_length(place := replace(place, text=whole, end=len(whole)))
    return side._replace(place=place)


def read_chains(
    text: str, source: str, is_formula_word: Callable[[str], bool]
) -> tuple[list[list[Side]], list[int]]:
    """The chains, and the lines that have an equation inside a remark.

    A line goes on one that is unfinished, and on any if it starts with a sign or is indented.
    """
    passed_over = []
    chains: list[list[Side]] = []
    lines = _Lines(is_formula_word)
    indent = depth = count = 0
    last = ""
    for typed in numbered_lines(text, source):
        with located(typed):
            raw = _plain(typed.text)
        line = replace(typed, text=raw, end=len(raw))
        code, start = lines.code(raw, depth)
        if _EQUATION.search(raw.partition("#")[0], len(code)):
            passed_over.append(line.line)
        if not re.search(r"[\w()]", code[start:]):
            continue
        pieces = list(_pieces(code, start, depth))
        is_unfinished = depth > 0 or (bool(last) and last in f"{_OPERATORS}=≈")
        is_indented = start > indent and len(pieces) == 1 and not raw[:start].strip()
        if not chains or not (is_unfinished or is_indented or code[start] in f"{_OPERATORS}=≈~＝∝"):
            chains.append([Side(at(line, start, start), False)])
            indent = start
        for sign, begin, end in pieces:
            if sign == "∝":
                raise ParseError(f"∝ {UNNORMALISED}", at(line, begin - 1, begin))
            if sign:
                chains[-1].append(Side(at(line, begin, begin), sign not in ("=", "==", "＝")))
            if piece := code[begin:end].strip():
                begin = code.index(piece, begin)
                chains[-1][-1] = _joined(chains[-1][-1], at(line, begin, begin + len(piece)))
        depth, last, count = max(0, depth + _depth(code[start:])), code[-1], count + len(pieces)
        if count > limits.EQUATIONS:
            raise TooLarge(f"working may have {limits.EQUATIONS:,} lines and equations at most.")
    for chain in chains:
        for side in chain:
            if side.place.start == side.place.end:
                raise ParseError("a side of this equation is missing.", side.place)
        if len(chain) == 1:
            raise ParseError(
                "this is no equation. Write it as A = B, or start the next line with =.",
                chain[0].place,
            )
    return chains, passed_over
