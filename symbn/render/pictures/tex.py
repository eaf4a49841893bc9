"""Plain text for pdflatex."""

_SIGNS = {char: "\\" + char for char in "#$%&{}_"} | {
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\`{}",
    "-": "-{}", "'": "'{}", ",": ",{}", "…": r"\dots{}", "≈": r"$\approx$", "⊥": r"$\perp$",
    "→": r"$\rightarrow$", "←": r"$\leftarrow$", "¬": r"$\neg$", "−": "$-$", "×": r"$\times$",
    "θ": r"$\theta$", "∞": r"$\infty$", "·": r"$\cdot$", "≠": r"$\neq$",
}  # fmt: skip


def tex_text(text: str) -> str:
    """LaTeX reads the letters of Western Europe as they are."""
    return "".join(
        _SIGNS.get(c, c if c.isascii() or "À" <= c <= "ÿ" else f"[U+{ord(c):04X}]") for c in text
    )
