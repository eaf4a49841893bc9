"""Any text for pdflatex: in ASCII, in any font encoding, and never a command."""

import unicodedata

from symbn.render.symbols import GREEK

MATH_SIGNS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {
    "ε": r"\varepsilon", "ς": r"\varsigma", "ϕ": r"\phi", "φ": r"\varphi", "ϑ": r"\vartheta",
    "µ": r"\mu", "ο": "o", "¬": r"\neg", "·": r"\cdot", "×": r"\times", "≈": r"\approx",
    "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "⊥": r"\perp", "→": r"\rightarrow",
    "←": r"\leftarrow", "↔": r"\leftrightarrow", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow",
    "∧": r"\wedge", "∨": r"\vee", "⊕": r"\oplus", "∪": r"\cup", "∩": r"\cap", "∈": r"\in",
    "∉": r"\notin", "⊆": r"\subseteq", "∅": r"\emptyset", "∞": r"\infty", "∂": r"\partial",
    "‖": r"\parallel", "−": "-", "±": r"\pm", "√": r"\surd", "∑": r"\sum", "∏": r"\prod",
    "•": r"\bullet", "°": r"{}^\circ", "ⁿ": "{}^n",
    **{small: f"{{}}_{digit}" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{small: f"{{}}^{digit}" for digit, small in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}  # fmt: skip

_CHARACTERS = {char: "\\" + char for char in "#$%&{}_"} | {
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\`{}",
    "[": "{[}", "]": "{]}", "*": "{*}", "…": r"\dots{}", "–": r"\textendash{}",
    "—": r"\textemdash{}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "\u00a0": "~",
    "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}",
    "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "£": r"\pounds{}", "§": r"\S{}",
    "€": r"\texteuro{}", "\n": " ", "\t": " ",
    # The Greek capitals that look like Latin ones have no commands.
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)),
}  # fmt: skip
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d",
    "\u0327": "c",
}  # fmt: skip
_LIGATURES = "-',"
CODE_POINT = "{[}U+"
"""Starts what stands for a character that TeX lacks."""


def has_glyph(char: str) -> bool:
    return not _character(char).startswith(CODE_POINT)


def _character(char: str) -> str:
    if char in _CHARACTERS:
        return _CHARACTERS[char]
    if char in MATH_SIGNS:
        return rf"\ensuremath{{{MATH_SIGNS[char]}}}"
    if " " <= char <= "~":
        return char
    base, *marks = list(unicodedata.normalize("NFD", char))
    if len(marks) == 1 and marks[0] in _ACCENTS and has_glyph(base):
        return f"\\{_ACCENTS[marks[0]]}{{{_character(base)}}}"
    return f"{CODE_POINT}{ord(char):04X}{{]}}"


def tex_text(text: str) -> str:
    """A character that TeX's own fonts lack is shown by its code point, as `[U+96E8]`."""
    text = unicodedata.normalize("NFC", text)
    return "".join(
        _character(char) + ("{}" if char in _LIGATURES and char == after else "")
        for char, after in zip(text, text[1:] + " ", strict=False)
    )
