"""Working as LaTeX. A fragment needs amsmath and nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import TypeVar

from symbn.render import boxes as bx
from symbn.render.boxes import Box, Row
from symbn.render.breaking import words
from symbn.render.parts import Bullets, Equations, LaidProof, LaidTable, Paragraph, Part
from symbn.render.placing import Page, PlacedLine
from symbn.render.style import Style
from symbn.render.tex_math import INDENTS, RULER, TexMath, em_width
from symbn.render.tex_text import tex_text

T = TypeVar("T")

_HEAD = r"""\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath}
\usepackage[margin=2.2cm]{geometry}
"""
_OPENING = (
    r"\begingroup\raggedright\allowdisplaybreaks\setlength{\parskip}{.5\baselineskip}"
    "\n"
    r"\abovedisplayskip=4pt \belowdisplayskip=4pt \jot=4pt \renewcommand{\arraystretch}{1.15}"
)
# In ems. A fragment fits the article class at any of its sizes.
_OWN_PAGE, _ANY_PAGE = 46, 33
_LONGEST_PIECE, _NARROWEST_COLUMN = 14, 5
# TeX keeps an environment in its memory, and a tabular on one page.
_LINES_PER_ALIGNMENT, _LINES_PER_TABULAR, _PIECES_PER_PARAGRAPH = 200, 32, 2000


def document(text: str, packages: Iterable[str] = ()) -> str:
    more = "".join(f"\\usepackage{{{package}}}\n" for package in packages)
    return f"{_HEAD}{more}\\begin{{document}}\n\n{text}\n\n\\end{{document}}"


def side_by_side(text: str) -> str:
    """With tables that follow one another in one paragraph, as many to a line as fit."""
    text = text.replace(
        "\\end{tabular}\\medskip\n\n\\quad\\begin", "\\end{tabular}\n\\mbox{\\quad}\\begin"
    )
    return "{\\lineskip=1em\n" + text.replace(r"\begin{tabular}{", r"\begin{tabular}[t]{") + "}"


def _batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _piece(box: Box, style: str) -> str:
    if isinstance(box, bx.Leaf) and bx.is_text(box):
        return tex_text(box.text) if box.kind == "prose" else rf"\texttt{{{tex_text(box.text)}}}"
    first = box
    while isinstance(first, Row) and first.items:
        first = first.items[0]
    starts_with_sign = first is not box and isinstance(first, bx.Sign) and first.space == "around"
    opening = (style if bx.is_tall(box) else "") + ("{}" if starts_with_sign else "")
    return f"${opening}{TexMath().write(box).strip()}$"


def _running(text: Row, most: float = _LONGEST_PIECE) -> str:
    """Prose and formulas, which TeX may break wherever a piece ends."""
    written = []
    for item in text.items:
        is_easy = isinstance(item, bx.Leaf) and item.kind == "prose"
        if is_easy and all(em_width(w) <= most for w in words(item)):
            pieces = [item]
        else:
            pieces = RULER.lines(item, most)
        spelled = (_piece(piece, r"\displaystyle ") for piece in pieces)
        # TeX reads a line at a time, and a line has a limit.
        paragraphs = ("\\allowbreak%\n".join(b) for b in _batches(spelled, _PIECES_PER_PARAGRAPH))
        written.append("\\endgraf\n".join(paragraphs))
    return "".join(written)


def _line(line: PlacedLine) -> str:
    formula = INDENTS[line.depth] + TexMath().write(line.formula).strip()
    formula = rf"\lefteqn{{{{}}{formula}}}" if line.overhangs else formula
    return f"& {formula} && {TexMath().write(line.reason)}".rstrip()


def _alignment(lines: Sequence[PlacedLine]) -> str:
    """No page ends on a left side, and a little space parts one equation from the next."""
    ends = [
        r"\\[3pt]" if not after.depth else r"\\" if line.depth else r"\\*"
        for line, after in pairwise(lines)
    ]
    rows = (f"{_line(line)} {end}".rstrip() for line, end in zip(lines, [*ends, ""], strict=True))
    return "\n".join([r"\begin{flalign*}", *rows, r"\end{flalign*}"])


class LatexPage:
    def __init__(self, style: Style) -> None:
        self._page = Page(RULER, _OWN_PAGE if style.standalone else _ANY_PAGE, indent=1, gap=1.3)

    def write(self, parts: Iterable[Part]) -> str:
        written = [_OPENING]
        is_after_prose = False
        for part in parts:
            # A blank line before a display would leave an empty line on the page.
            is_joined = is_after_prose and isinstance(part, Equations | Bullets)
            written += ["\n" if is_joined else "\n\n", self._part(part)]
            is_after_prose = isinstance(part, Paragraph)
        return "".join([*written, "\n\\par\\endgroup"])

    def _part(self, part: Part) -> str:
        most = self._page.width - 3
        match part:
            case Equations():
                batches = _batches(self._page.lines(part), _LINES_PER_ALIGNMENT)
                return "\n".join(map(_alignment, batches))
            case LaidTable():
                return self._table(part) + r"\medskip"
            case LaidProof():
                return self._table(part.table()) + r"\medskip"
            case Paragraph(text, "heading"):
                return rf"\medskip{{\bfseries\boldmath {_running(text)}}}\nopagebreak"
            case Paragraph(text, kind, indent):
                running = _running(text, most if kind == "outcome" else _LONGEST_PIECE)
                return rf"\quad {running}" if indent else running
            case Bullets(items):
                lines = (rf"\item {_running(item)}" for item in items)
                opening = r"{\parskip=0pt \begin{itemize}\itemsep=0pt \parskip=0pt"
                return "\n".join([opening, *lines, r"\end{itemize}}"]) if items else ""

    def _table(self, table: LaidTable) -> str:
        widths = self._page.columns(table)
        is_narrowed = [
            any(em_width(row[at]) > width for row in table.rows) for at, width in enumerate(widths)
        ]
        heights = [_height(row, widths) for row in table.rows]
        is_cramped = widths != self._page.wanted(table) and max(widths) < _NARROWEST_COLUMN
        if is_cramped or max(heights, default=0) > _LINES_PER_TABULAR:
            return "\n\n".join(_as_sentence(table, row) for row in table.rows)
        columns = "".join(
            f"p{{{w:.1f}em}}" if n else "l" for w, n in zip(widths, is_narrowed, strict=True)
        )
        head = (
            rf"\quad\begin{{tabular}}{{@{{}}{columns}@{{}}}}" + "\n" + self._header(table, widths)
        )
        foot = ("\\hline\n" if table.has_header else "") + r"\end{tabular}"
        tabulars, used = [""], 0
        for row, height in zip(table.rows, heights, strict=True):
            if used + height > _LINES_PER_TABULAR:
                tabulars, used = [*tabulars, ""], 0
            tabulars[-1] += " & ".join(map(_cell, row, widths, is_narrowed)) + " \\tabularnewline\n"
            used += height
        return "\n\n".join(head + rows + foot for rows in tabulars)

    def _header(self, table: LaidTable, widths: Sequence[float]) -> str:
        if not table.has_header:
            return ""
        cells = []
        for heading, columns in table.headings():
            room = sum(widths[at] + self._page.gap for at in columns) - self._page.gap
            is_narrowed = em_width(heading) > room + 0.01
            cell = _cell(heading, room + 0.01, is_narrowed)
            if len(columns) > 1 or is_narrowed:
                kind = f"p{{{room:.1f}em}}" if is_narrowed else "l"
                left = "@{}" if columns.start == 0 else ""
                right = "@{}" if columns.stop == len(widths) else ""
                cell = rf"\multicolumn{{{len(columns)}}}{{{left}{kind}{right}}}{{{cell}}}"
            cells.append(cell)
        return f"\\hline\n{' & '.join(cells)} \\tabularnewline\n\\hline\n"


def _height(row: Sequence[Row], widths: Sequence[float]) -> int:
    boxes = (box for cell in row for box in bx.walk(cell))
    # The rows of a matrix stand further apart than lines do.
    matrices = (len(box.rows) * 4 // 3 for box in boxes if isinstance(box, bx.Matrix))
    return max((*map(len, map(RULER.lines, row, widths)), *matrices), default=1)


def _cell(text: Row, width: float, is_narrowed: bool) -> str:
    if not is_narrowed:
        return "".join(_piece(item, "") for item in text.items)
    return r"\raggedright " + _running(text, width)


def _as_sentence(table: LaidTable, row: Sequence[Row]) -> str:
    """A row of a table that no page can hold."""
    return "; ".join(
        (f"{_running(heading)}: " if heading.items else "")
        + " ".join(_running(row[at]) for at in columns)
        for heading, columns in table.headings()
    )
