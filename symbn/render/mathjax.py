"""Formulas as the TeX that MathJax and GitHub read, without delimiters.

GitHub reads a formula as Markdown first, and so drops a backslash before punctuation. Formulas here
have none. One with a name that would need it, such as `a_b`, is not fit, and is written as code.
"""

import re

from symbn.render import boxes as bx
from symbn.render.boxes import EMPTY, Box
from symbn.render.parts import Equations
from symbn.render.placing import Page, PlacedLine
from symbn.render.tex_math import INDENTS, RULER, TexMath

_PAGE = Page(RULER, width=52, indent=1, gap=2, overhangs=False)
_UNFIT_FOR_MATH = re.compile(r"[\\`*_{}\[\]<>#$%&^~|]")


class _Math(TexMath):
    SIGNS = TexMath.SIGNS | {
        "": r"\thinspace", "{": r"\lbrace", "}": r"\rbrace", "<": r"\lt", ">": r"\gt",
        "—": r"\mathbin{\text{—}}", "_": r"\underline{\enspace}", "^": r"\hat{}",
    }  # fmt: skip
    PERCENT, NEW_LINE = r"\text{％}", r" \cr "
    # Markdown would take the & and \\ of a matrix for its own.
    MOST_COLUMNS = 0

    def escaped(self, text: str) -> str:
        return text


def _tex(box: Box) -> str:
    # With a space after it, an underscore cannot open emphasis.
    return re.sub(r"(?<!\w)_", "_ ", _Math().write(box).strip())


def is_fit(box: Box) -> bool:
    leaves = (part for part in bx.walk(box) if isinstance(part, bx.Leaf) and part.kind != "number")
    return not any(_UNFIT_FOR_MATH.search(leaf.text) for leaf in leaves)


def inline(box: Box) -> list[str]:
    """In pieces that each fit a line."""
    style = r"\displaystyle " if bx.is_tall(box) else ""
    return [style + _tex(line) for line in RULER.lines(box, _PAGE.width)] if box != EMPTY else []


def _line(line: PlacedLine) -> str:
    reason = "" if line.reason == EMPTY else f" && {_tex(line.reason)}"
    return f"& {INDENTS[line.depth]}{_tex(line.formula)}{reason}"


def aligned(part: Equations) -> str | None:
    """None if a formula is not fit."""
    boxes = (b for e in part.equations for b in (e.whole, *(s.reason for s in e.steps)))
    if not all(map(is_fit, boxes)):
        return None
    lines = " \\cr\n".join(map(_line, _PAGE.lines(part)))
    return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"
