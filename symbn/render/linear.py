"""Boxes as one line of text."""

import unicodedata

from symbn.render import boxes as bx
from symbn.render.boxes import Box
from symbn.render.symbols import GREEK

_SUBSCRIPTS, _SUPERSCRIPTS, _DIGITS = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789"
_SMALL = {
    "sub": str.maketrans(_DIGITS, _SUBSCRIPTS),
    "sup": str.maketrans(_DIGITS, _SUPERSCRIPTS),
}
_ASCII = str.maketrans(
    {letter: name for name, letter in GREEK.items()}
    | dict(zip(_SUBSCRIPTS, _DIGITS, strict=True))
    | {small: f"^{digit}" for small, digit in zip(_SUPERSCRIPTS, _DIGITS, strict=True)}
    | {
        "¬": "~", "·": "*", "×": "x", "≈": "~=", "≠": "!=", "≤": "<=", "≥": ">=", "⊥": "_|_",
        "→": "->", "←": "<-", "↔": "<->", "⇒": "=>", "⇔": "<=>", "—": "--", "–": "-", "−": "-",
        "…": "...", "∞": "oo", "Σ": "sum", "∑": "sum", "∏": "product", "‖": "||", "∅": "{}",
        "∧": "and", "∨": "or", "∪": "union", "∩": "intersect", "∈": "in", "∉": "not in",
        "‘": "'", "’": "'", "“": '"', "”": '"', "•": "-", "±": "+-", "√": "sqrt", "─": "-",
        "✓": "ok", "✗": "x", "ⁿ": "^n", "½": "1/2", "\u00a0": " ",
    }
)  # fmt: skip


def linear(box: Box, ascii: bool = False) -> str:
    """With `ascii`, signs are spelled out. A name stays as it is."""
    match box:
        case bx.Leaf(kind, text):
            is_kept = not ascii or kind == "code" or (kind == "name" and len(text) > 1)
            return text if is_kept else text.translate(_ASCII)
        case bx.Row(items):
            return "".join([linear(item, ascii) for item in items])
        case bx.Sign(text, space):
            text = text.translate(_ASCII) if ascii else text
            return f" {text} " if space == "around" else f"{text} " if space == "after" else text
        case bx.Fenced(inside, fences):
            return fences[0] + linear(inside, ascii) + fences[1]
        case bx.Script(base, script, place):
            small = linear(script, ascii)
            if small.isdigit() and place in _SMALL and not ascii:
                return linear(base) + small.translate(_SMALL[place])
            if not isinstance(script, bx.Leaf | bx.Fenced):
                small = f"({small})" if place == "sup" else f"{{{small}}}"
            return f"{linear(base, ascii)}{'^' if place == 'sup' else '_'}{small}"
        case bx.Overline(inside):
            text = linear(inside, ascii)
            if len(text) == 1:
                return unicodedata.normalize("NFC", text + "\u0304")
            return "".join(char if char == '"' else char + "\u0305" for char in text)
        case bx.Fraction() | bx.Root() | bx.Stack() | bx.Matrix():
            return linear(bx.opened(box), ascii)
