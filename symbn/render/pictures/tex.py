"""Plain text for pdflatex, in ASCII and in any font encoding."""

_SIGNS = {char: "\\" + char for char in "#$%&{}_"} | {
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\`{}",
    "-": "-{}", "'": "'{}", ",": ",{}", "…": r"\dots{}", "≈": r"$\approx$", "⊥": r"$\perp$",
    "→": r"$\rightarrow$", "←": r"$\leftarrow$", "¬": r"$\neg$", "−": "$-$", "×": r"$\times$",
    "∞": r"$\infty$", "·": r"$\cdot$", "≠": r"$\neq$", "∧": r"$\wedge$", "∨": r"$\vee$",
}  # fmt: skip


def tex_text(text: str) -> str:
    return "".join(_SIGNS.get(c, c if c.isascii() else f"[U+{ord(c):04X}]") for c in text)
