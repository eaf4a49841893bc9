"""What an exam has beside working: a line for the name, points, room to answer, and page breaks.

A body is text that is already in the format.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, groupby
from typing import NamedTuple

from symbn.render import html, latex, markdown
from symbn.render.style import Format
from symbn.render.tex_text import tex_text

_TABLE_CHARACTERS, _CELL_CHARACTERS = 75, 4
"""The width of a page, and what a cell takes beside its text."""
_LINE_MILLIMETRES = 8


class Cover(NamedTuple):
    title: str
    variant: int
    corner: str
    """What has the points, such as `Problem`."""
    points: Sequence[tuple[str, str]]
    """Headings with their points, the total last."""
    is_to_fill_in: bool

    def tables(self) -> Iterator[list[list[str]]]:
        """Each is as wide as a page allows."""
        ends = accumulate(len(heading) + _CELL_CHARACTERS for heading, _ in self.points)
        lines = groupby(
            zip(ends, self.points, strict=True), lambda own: own[0] // _TABLE_CHARACTERS
        )
        for _, line in lines:
            headings, points = zip(*(cell for _, cell in line), strict=True)
            earned = [["Earned", *[""] * len(points)]] if self.is_to_fill_in else []
            yield [[self.corner, *headings], ["Points", *points], *earned]


class Room(NamedTuple):
    lines: int
    has_answer_line: bool


class ExamWriter(ABC):
    page_break = ""

    @abstractmethod
    def cover(self, cover: Cover) -> str: ...

    @abstractmethod
    def problem(self, heading: str, points: str, opening: str) -> str:
        """The heading stays on one page with the `opening`."""

    def tables(self, body: str) -> str:
        """Side by side, where the format allows."""
        return body

    @abstractmethod
    def picture(self, source: str) -> str:
        """From TikZ, SVG or an image link."""

    @abstractmethod
    def part(self, label: str, points: str, body: str, room: Room | None) -> str:
        """With room, it stays on one page."""

    @abstractmethod
    def document(self, title: str, scripts: dict[int, str]) -> str:
        """Each variant starts a page."""


class _Latex(ExamWriter):
    page_break = r"\clearpage"
    # On a page of its own side, or a printer puts it on the back of another student's script.
    _NEW_SCRIPT = (
        r"\clearpage\ifodd\value{page}\else\null\thispagestyle{empty}\clearpage\fi"
        r"\setcounter{page}{1}"
    )

    def cover(self, cover: Cover) -> str:
        lines = [
            rf"\pagestyle{{myheadings}}\markright{{Variant {cover.variant}}}",
            rf"\noindent{{\Large\bfseries {tex_text(cover.title)}\par}}\bigskip",
        ]
        if cover.is_to_fill_in:
            lines.append(
                r"\medskip\noindent Name:~\hrulefill\hrulefill\quad ID:~\hrulefill\quad "
                rf"\fbox{{Variant {cover.variant}}}\par\bigskip"
            )
        for table in cover.tables():
            rows = (" & ".join(map(tex_text, row)) + r" \\ \hline" for row in table)
            lines += (
                r"\noindent{\renewcommand{\arraystretch}{1.4}"
                r"\setlength{\tabcolsep}{.8em}"
                rf"\begin{{tabular}}{{|l|*{{{len(table[0]) - 1}}}{{c|}}}}\hline",
                *rows,
                r"\end{tabular}}\par\medskip",
            )
        return "\n".join(lines)

    def problem(self, heading: str, points: str, opening: str) -> str:
        text = rf"{{\large\bfseries {tex_text(heading)}}}\hfill({points})\par" + f"\n{opening}"
        return rf"\bigskip\medskip{self._unbroken(text)}\par\nobreak\bigskip"

    def tables(self, body: str) -> str:
        return latex.side_by_side(body)

    def _unbroken(self, text: str) -> str:
        return rf"\noindent\begin{{minipage}}{{\linewidth}}{text}\end{{minipage}}"

    def picture(self, source: str) -> str:
        return f"\\begin{{center}}\n{source}\\end{{center}}"

    def part(self, label: str, points: str, body: str, room: Room | None) -> str:
        text = rf"\noindent\textbf{{{tex_text(label)}}}\quad({points})\par\nobreak" + f"\n{body}"
        if room is None:
            return rf"\bigskip{text}"
        ending = r"\hfill Answer:~\rule[-2pt]{6cm}{.4pt}" if room.has_answer_line else ""
        space = rf"\par\rule{{0pt}}{{{room.lines * _LINE_MILLIMETRES}mm}}{ending}"
        return rf"\bigskip{self._unbroken(text + space)}"

    def document(self, title: str, scripts: dict[int, str]) -> str:
        text = f"\n\n{self._NEW_SCRIPT}\n\n".join(scripts.values())
        return latex.document(text, ["tikz"] if r"\begin{tikzpicture}" in text else [])


class _Html(ExamWriter):
    page_break = '<div style="break-after: page"></div>'

    def cover(self, cover: Cover) -> str:
        lines = [f"<h1>{escape(cover.title)}</h1>"]
        if cover.is_to_fill_in:
            lines.append(
                '<p class="name">Name: <span class="blank long"></span> ID: <span class="blank">'
                f'</span> <span class="boxed">Variant {cover.variant}</span></p>'
            )
        for table in cover.tables():
            cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in table)
            lines += '<table class="points">', *(f"<tr>{row}</tr>" for row in cells), "</table>"
        return "\n".join(lines)

    def problem(self, heading: str, points: str, opening: str) -> str:
        text = f'<h2>{escape(heading)} <span class="points">({points})</span></h2>'
        return f'<div class="opening">{text}\n{opening}</div>'

    def tables(self, body: str) -> str:
        return f'<div class="model">{body}</div>'

    def picture(self, source: str) -> str:
        return f"<figure>{source}</figure>"

    def part(self, label: str, points: str, body: str, room: Room | None) -> str:
        text = f'<h3>{escape(label)} <span class="points">({points})</span></h3>\n{body}'
        if room is None:
            return text
        ending = 'Answer: <span class="blank"></span>' if room.has_answer_line else ""
        height = f"min-height: {room.lines * _LINE_MILLIMETRES}mm"
        return f'<div class="part">{text}\n<div class="room" style="{height}">{ending}</div></div>'

    def document(self, title: str, scripts: dict[int, str]) -> str:
        heads = (
            f'@page variant-{number} {{ @top-right {{ content: "Variant {number}" }} }}\n'
            for number in scripts
        )
        articles = (
            f'<article class="exam" style="page: variant-{number}">\n{text}\n</article>'
            for number, text in scripts.items()
        )
        css = html.stylesheet("exam.css") + "".join(heads)
        return html.document("\n".join(articles), title, css)


class _Markdown(ExamWriter):
    def cover(self, cover: Cover) -> str:
        lines = [f"# {markdown.prose(cover.title)}"]
        if cover.is_to_fill_in:
            blank = r"\_" * 20
            lines.append(f"Name: {blank}{blank} ID: {blank} **Variant {cover.variant}**")
        lines += (
            markdown.table([list(map(markdown.prose, row)) for row in own])
            for own in cover.tables()
        )
        return "\n\n".join(lines)

    def problem(self, heading: str, points: str, opening: str) -> str:
        return f"## {markdown.prose(heading)} ({points})\n\n{opening}"

    def picture(self, source: str) -> str:
        return source

    def part(self, label: str, points: str, body: str, room: Room | None) -> str:
        space = f"\n\n{'<br>' * room.lines}" if room and room.lines else ""
        return f"#### {markdown.prose(label)} ({points})\n\n{body}{space}"

    def document(self, title: str, scripts: dict[int, str]) -> str:
        return "\n\n---\n\n".join(scripts.values())


WRITERS: dict[Format, ExamWriter] = {"latex": _Latex(), "html": _Html(), "markdown": _Markdown()}
