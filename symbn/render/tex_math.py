"""Boxes as TeX mathematics, and how wide TeX will set them."""

import re

from symbn.render import boxes as bx
from symbn.render.boxes import Box
from symbn.render.breaking import Ruler
from symbn.render.symbols import GREEK
from symbn.render.tex_text import MATH_SIGNS, has_glyph, tex_text

_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")
_LETTERS = frozenset(GREEK.values())
_SCRIPT_SIZE = 0.8
_SIGN_EMS = {
    "": 0.2,
    " ": 0.2,
    "Σ": 1.7,
    "where": 5.2,
    "if": 1.2,
    "|": 0.85,
    "·": 0.75,
    ",": 0.45,
    "/": 0.5,
}
INDENTS = ("", r"\quad ", r"\qquad ")


class TexMath:
    """For LaTeX with amsmath."""

    SIGNS = MATH_SIGNS | {
        "": r"\,", "Σ": r"\sum", "|": r"\mid", "{": r"\{", "}": r"\}", ":": r"\colon",
        "*": r"\ast", "—": r"\mathbin{\text{---}}", "_": r"\_", "^": r"\hat{\ }",
        "if": r"\;\text{if}\;",
        "where": r"\quad\text{where}\quad",
    }  # fmt: skip
    PERCENT, NEW_LINE = r"\%", r" \\ "
    MOST_COLUMNS = 10
    """Of a matrix that is set as one."""

    def escaped(self, text: str) -> str:
        return tex_text(text)

    def write(self, box: Box) -> str:
        match box:
            case bx.Leaf():
                return self._leaf(box)
            case bx.Row(items):
                return self._joined([self.write(item) for item in items])
            case bx.Sign(text, space):
                sign = self.SIGNS.get(text, text)
                if space != "none":
                    return f" {sign} " if space == "around" else f"{sign} "
                # Braces take away the space that TeX puts around an operator.
                return f"{{{sign}}}" if text in "=≠*" else sign
            case bx.Fenced(inside, fences):
                left, right = (self.SIGNS.get(fence, fence) for fence in fences)
                if bx.is_tall(inside):
                    left, right = rf"\left{left}", rf"\right{right}"
                return self._joined([left, self.write(inside), right])
            case bx.Fraction(top, bottom):
                return rf"\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"
            case bx.Script(base, script, place):
                head = self.write(base)
                head = f"{{{head}}}" if isinstance(base, bx.Script) else head
                return f"{head}{'^' if place == 'sup' else '_'}{{{self.write(script)}}}"
            case bx.Stack(lines):
                return rf"\substack{{{self.NEW_LINE.join(map(self.write, lines))}}}"
            case bx.Matrix(rows) if len(rows[0]) > self.MOST_COLUMNS:
                return self.write(bx.opened(box))
            case bx.Matrix(rows):
                # The braces keep its signs from a table around it.
                cells = r" \\[3pt] ".join(" & ".join(map(self.write, row)) for row in rows)
                return rf"{{\begin{{bmatrix}}{cells}\end{{bmatrix}}}}"
            case bx.Root(inside):
                return rf"\sqrt{{{self.write(inside)}}}"
            case bx.Overline(inside):
                is_letter = isinstance(inside, bx.Leaf) and len(inside.text) == 1
                return f"\\{'bar' if is_letter else 'overline'}{{{self.write(inside)}}}"

    def _joined(self, pieces: list[str]) -> str:
        """A command must not run into a letter."""
        return "".join(
            f"{piece} " if after[:1].isalpha() and _COMMAND_AT_END.search(piece[-20:]) else piece
            for piece, after in zip(pieces, [*pieces[1:], ""], strict=False)
        )

    def _leaf(self, leaf: bx.Leaf) -> str:
        text = leaf.text
        is_plain = text.isascii() and text.isalnum()
        match leaf.kind:
            case "number":
                return text.replace("%", self.PERCENT).replace("…", r"\dots ")
            case "name" if is_plain:
                return text if len(text) == 1 else rf"\mathit{{{text}}}"
            case "name":
                return MATH_SIGNS[text] if text in _LETTERS else rf"\textit{{{self.escaped(text)}}}"
            case "word" if is_plain:
                return f"\\{text}" if text in ("max", "lim", "Pr") else rf"\mathrm{{{text}}}"
        return rf"\{'texttt' if leaf.kind == 'code' else 'text'}{{{self.escaped(text)}}}"


def _character_width(char: str) -> float:
    if not char.isascii():
        return 0.8 if has_glyph(char) else 5.2
    if char in "MWmw%&@#":
        return 0.95
    if char.isupper() or char in "+=<>_":
        return 0.77
    if char in " fijlt.,:;'()[]":
        return 0.34
    return 0.45 if char in "cersz" else 0.5 if char in "0123456789agoy" else 0.56


def em_width(box: Box) -> float:
    """A little more than the width in Computer Modern."""
    match box:
        case bx.Leaf("code", text):
            return sum(max(0.55, _character_width(char)) for char in text)
        case bx.Leaf(_, text):
            return sum(map(_character_width, text))
        case bx.Row(items):
            return sum(map(em_width, items))
        case bx.Sign(text, space):
            return _SIGN_EMS.get(text, 1.35 if space == "around" else 0.8)
        case bx.Fenced(inside):
            return em_width(inside) + (1.8 if bx.is_tall(inside) else 0.8)
        case bx.Fraction(top, bottom):
            return max(em_width(top), em_width(bottom)) + 0.4
        case bx.Stack(lines):
            return max(map(em_width, lines))
        case bx.Matrix(rows):
            return 0.6 + sum(1 + max(map(em_width, own)) for own in zip(*rows, strict=True))
        case bx.Script(base, script, "under"):
            return max(em_width(base), _SCRIPT_SIZE * em_width(script))
        case bx.Script(base, script):
            return em_width(base) + _SCRIPT_SIZE * em_width(script)
        case bx.Root(inside) | bx.Overline(inside):
            return em_width(inside) + isinstance(box, bx.Root)


RULER = Ruler(em_width, cuts_leaves=True, slack=2.2)
