"""Working as Markdown with `$` mathematics, for GitHub and Jupyter.

GitHub reads a formula as Markdown first, and so drops a backslash before punctuation. Formulas here
have none. One with a name that would need it, such as `a_b`, is written as code instead.
"""

import re
from collections.abc import Callable

from symbn.render import boxes as bx
from symbn.render.boxes import EMPTY, Box, Row
from symbn.render.linear import linear
from symbn.render.parts import Bullets, Equations, LaidProof, LaidTable, Paragraph, Part
from symbn.render.placing import Page, PlacedLine
from symbn.render.tex_math import INDENTS, RULER, TexMath

_PAGE = Page(RULER, width=52, indent=1, gap=2, overhangs=False)
_UNFIT_FOR_MATH = re.compile(r"[\\`*_{}\[\]<>#$%&^~|]")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]|:(?=\S)|(?<=www)\.|@")
_LIST_MARK = re.compile(r"^( *[0-9]*)([-+.)])(?= |$|-)")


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


def _is_fit(box: Box) -> bool:
    leaves = (part for part in bx.walk(box) if isinstance(part, bx.Leaf) and part.kind != "number")
    return not any(_UNFIT_FOR_MATH.search(leaf.text) for leaf in leaves)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    space = " " if "`" in text else ""
    return f"{_fence(text, 1)}{space}{text}{space}{_fence(text, 1)}"


def _prose(text: str) -> str:
    # Only in an element of its own is a dollar sign safe from both.
    return _MARKUP.sub(r"\\\g<0>", text).replace("$", "<span>$</span>").replace("\n", " ")


def _running(text: Row) -> str:
    written = ""
    for item in text.items:
        if isinstance(item, bx.Leaf) and bx.is_text(item):
            written += _prose(item.text) if item.kind == "prose" else _code(item.text)
        elif not _is_fit(item):
            written += _code(linear(item).strip())
        elif item != EMPTY:
            style = r"\displaystyle " if bx.is_tall(item) else ""
            written += " ".join(f"${style}{_tex(line)}$" for line in RULER.lines(item, _PAGE.width))
    return _LIST_MARK.sub(r"\1\\\2", written)


def _line(line: PlacedLine) -> str:
    reason = "" if line.reason == EMPTY else f" && {_tex(line.reason)}"
    return f"& {INDENTS[line.depth]}{_tex(line.formula)}{reason}"


def _table(table: LaidTable) -> str:
    header, *rows = (
        [_running(cell).replace("\\|", "|").replace("|", "\\|") for cell in row]
        for row in (table.header, *table.rows)
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, [":--"] * len(header), *rows))


def write(part: Part, as_text: Callable[[], str]) -> str:
    """`as_text` gives the same part as a terminal shows it."""
    match part:
        case Equations(equations):
            boxes = (b for e in equations for b in (e.whole, *(s.reason for s in e.steps)))
            if not all(map(_is_fit, boxes)):
                text = as_text()
                return f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"
            lines = " \\cr\n".join(map(_line, _PAGE.lines(part)))
            return f"$$\n\\begin{{aligned}}\n{lines}\n\\end{{aligned}}\n$$"
        case LaidTable():
            return _table(part)
        case LaidProof(proved):
            return "\n".join(
                f"{number}. {_running(claim)} — {_running(reason)}".removesuffix(" — ")
                for number, (claim, reason) in enumerate(proved, 1)
            )
        case Paragraph(words, kind):
            return f"#### {_running(words)}" if kind == "heading" else _running(words)
        case Bullets(items):
            return "\n".join(f"- {_running(item)}" for item in items)
