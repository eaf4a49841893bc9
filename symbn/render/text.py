"""Working as text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from symbn.render.boxes import Box
from symbn.render.breaking import Ruler
from symbn.render.columns import aligned, padded, width
from symbn.render.linear import linear
from symbn.render.parts import Bullets, Equations, LaidProof, LaidTable, Paragraph, Part
from symbn.render.placing import Page
from symbn.render.style import Style

_LONGEST_ALIGNED = 70

_NARROWEST_COLUMN = 16
_REASON_GAP = 4


def _needs_gap(before: Part, part: Part) -> bool:
    """A line of prose stays with what it leads to, and a definition with its table."""
    if isinstance(part, Paragraph) and (part.indent or part.kind == "heading"):
        return not part.indent
    if isinstance(before, Equations):
        return not (isinstance(part, LaidTable) and before.equations[-1].kind == "definition")
    return isinstance(before, LaidTable | LaidProof)


def _proof_lines(rows: list[list[str]]) -> Iterator[str]:
    """A very long statement does not push the rules of the other lines out of sight."""
    is_long = [len(claim) > _LONGEST_ALIGNED for _, claim, _ in rows]
    cut = [
        [n, "" if long else claim, why] for (n, claim, why), long in zip(rows, is_long, strict=True)
    ]
    for (number, claim, why), long, line in zip(rows, is_long, aligned(cut), strict=True):
        yield f"{line.partition(number)[0]}{number}  {claim}  {why}" if long else line


class TextPage:
    def __init__(self, style: Style) -> None:
        self._ascii, self._width = style.ascii, style.width
        self._ruler = Ruler(lambda box: width(linear(box, style.ascii)), cuts_leaves=False, slack=4)

    def write(self, parts: Iterable[Part]) -> str:
        lines: list[str] = []
        before = None
        for part in parts:
            if before and _needs_gap(before, part):
                lines.append("")
            lines += self._lines(part)
            before = part
        return "\n".join(line.rstrip() for line in lines)

    def _text(self, box: Box) -> str:
        return linear(box, self._ascii).strip(" ")

    def _wrapped(self, box: Box, room: float) -> list[str]:
        return [self._text(line) for line in self._ruler.lines(box, room)]

    def _lines(self, part: Part) -> Iterator[str]:
        match part:
            case Equations():
                yield from self._equations(part)
            case LaidTable():
                yield from self._table(part)
            case LaidProof():
                # Never broken, so that a proof can be read back.
                yield from _proof_lines([list(map(self._text, row)) for row in part.table().rows])
            case Paragraph(text, "outcome", indent):
                yield " " * indent + linear(text, self._ascii)
            case Paragraph(text):
                yield from self._wrapped(text, self._width)
            case Bullets(items):
                for item in items:
                    first, *rest = self._wrapped(item, self._width - 4)
                    yield from (f"  - {first}", *(f"    {line}" for line in rest))

    def _equations(self, part: Equations) -> Iterator[str]:
        page = Page(self._ruler, self._width, indent=2, gap=_REASON_GAP)
        lines = [
            ("  " * line.depth + self._text(line.formula), self._text(line.reason))
            for line in page.lines(part)
        ]
        widths = (width(formula) for formula, reason in lines if reason)
        column = max((cells for cells in widths if cells < self._width), default=0) + _REASON_GAP
        return (padded(formula + "  ", column) + reason for formula, reason in lines)

    def _table(self, table: LaidTable) -> Iterator[str]:
        shares = Page(self._ruler, self._width, indent=2, gap=2).columns(table)
        rooms = [max(share, _NARROWEST_COLUMN) for share in shares]
        rows = [list(map(self._wrapped, row, rooms)) for row in table.rows]
        widths = [
            max((width(line) for row in rows for line in row[at]), default=0)
            for at in range(len(rooms))
        ]
        if table.has_header:
            headings, spans = [], []
            for heading, columns in table.headings():
                headings.append(self._wrapped(heading, sum(rooms[at] + 2 for at in columns) - 2))
                spanned = sum(widths[at] + 2 for at in columns) - 2
                spans.append(max(spanned, *map(width, headings[-1])))
                widths[columns[-1]] += spans[-1] - spanned
            yield from _side_by_side(headings, spans)
        for row in rows:
            yield from _side_by_side(row, widths)


def _side_by_side(cells: Sequence[Sequence[str]], widths: Sequence[int]) -> Iterator[str]:
    for line in zip_longest(*cells, fillvalue=""):
        yield "  " + "  ".join(map(padded, line, widths))
