"""The papers and the solutions of an exam: for each variant, and all in one file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from pathlib import Path

from symbn import limits
from symbn.asking.shapes.words import Proof, Truth
from symbn.exams.folders import QUESTIONS, SOLUTIONS
from symbn.exams.handed import Handed, Part, points_text
from symbn.marking.classes.marker import as_number
from symbn.marking.papers import VARIANT
from symbn.marking.problems import PROBLEM
from symbn.render import documents
from symbn.render.exam_pages import WRITERS, Cover, Room
from symbn.render.pictures.markup import svg_source
from symbn.render.pictures.output import scene_of
from symbn.render.pictures.records import Diagram
from symbn.render.pictures.tikz import tikz_source
from symbn.render.style import SUFFIXES, Format, Style
from symbn.render.tex_text import CODE_POINT
from symbn.working.records import Block

_PAGE_WIDTH, _PAGE_HEIGHT = 465, 600
"""The room for a picture on paper, in points."""
_SHRUNK = 0.8
"""Its letters are then as large as those of the text."""


@cache
def _picture(diagram: Diagram, format: Format) -> str:
    scene = scene_of(diagram)
    if format != "latex":
        return svg_source(scene)
    scale = min(_SHRUNK, _PAGE_WIDTH / scene.width, _PAGE_HEIGHT / scene.height)
    return f"\\scalebox{{{scale:.3f}}}{{%\n{tikz_source(scene, standalone=False)}}}\n"


def _room(part: Part) -> Room:
    """It grows with the points, unless the sheet says how much."""
    is_ticked = bool(part.marker.choices) or isinstance(part.shape, Truth)
    usual = 1 if is_ticked else min(limits.ROOM_LINES // 2, 2 + int(2 * part.terms.points))
    is_long = part.is_prose or isinstance(part.shape, Proof)
    return Room(usual if part.terms.lines is None else part.terms.lines, not is_long)


def _points(problems: Sequence[Handed]) -> tuple[str, list[tuple[str, str]]]:
    """Of the problems or, if there is but one, of its parts. The first word says which."""
    each = [(str(number), own.points) for number, own in enumerate(problems, 1)]
    if not problems[1:]:
        each = [(part.label, part.terms.points) for part in problems[0].parts]
    total = sum((points for _, points in each), Decimal(0))
    cells = [(heading, str(as_number(points))) for heading, points in (*each, ("Total", total))]
    return "Problem" if problems[1:] else "Part", cells


class Pages:
    """In one format, either the questions or the solutions. A single problem needs no `title`."""

    def __init__(self, title: str | None, style: Style, is_solved: bool) -> None:
        self._title, self._style, self._is_solved = (
            title,
            replace(style, standalone=True),
            is_solved,
        )
        self._writer, self._suffix = WRITERS[style.format], SUFFIXES[style.format]
        self._folder = SOLUTIONS if is_solved else QUESTIONS
        self._files: dict[Path, str] = {}
        self._scripts: dict[int, str] = {}
        self._heading = ""

    def add(self, name: str, problems: Sequence[Handed]) -> None:
        """One variant of each problem."""
        variant, is_one = problems[0].variant, not problems[1:]
        title = self._title or problems[0].title
        self._heading = f"{title}: solutions" if self._is_solved else title
        heading = f"{self._heading} of variant {variant}" if self._is_solved else title
        cover = Cover(heading, variant, *_points(problems), is_to_fill_in=not self._is_solved)
        pieces = [self._writer.cover(cover)]
        for number, problem in enumerate(problems, 1):
            stem = name if is_one else f"{name}-{PROBLEM}-{number}"
            opening = "\n\n".join([self._body(problem.story), *self._pictures(problem, stem)])
            if self._title:
                named = problem.title if is_one else f"Problem {number}: {problem.title}"
                opening = self._writer.problem(named, points_text(problem.points), opening)
            # A student then sees a model and its first part together.
            pieces += [self._writer.page_break] if number > 1 and not self._is_solved else []
            pieces += opening, self._writer.tables(self._body(problem.model(self._is_solved)))
            pieces += map(self._part, problem.parts)
        self._scripts[variant] = script = "\n\n".join(filter(None, pieces))
        page = self._writer.document(f"{self._heading}, variant {variant}", {variant: script})
        self._files[self._folder / f"{name}{self._suffix}"] = page + "\n"

    def files(self) -> dict[Path, str]:
        whole = self._writer.document(self._heading, self._scripts)
        if self._style.format == "markdown":
            whole = whole.replace(f"]({VARIANT}-", f"]({self._folder}/{VARIANT}-")
        return self._files | {Path(f"all-{self._folder}{self._suffix}"): whole + "\n"}

    @property
    def notes(self) -> Iterator[str]:
        if any(CODE_POINT in script for script in self._scripts.values()):
            yield "LaTeX lacks some letters of this exam, and prints their numbers. Use the HTML."

    def _body(self, blocks: Sequence[Block]) -> str:
        return documents.body(blocks, self._style) if blocks else ""

    def _pictures(self, problem: Handed, stem: str) -> Iterator[str]:
        for noun, diagram in problem.diagrams(self._is_solved):
            picture = _picture(diagram, self._style.format)
            if self._style.format == "markdown":
                file = f"{stem}{'' if noun == 'graph' else '-tree'}.svg"
                self._files[self._folder / file], picture = picture, f"![The {noun}]({file})"
            yield self._writer.picture(picture)

    def _part(self, part: Part) -> str:
        if self._is_solved:
            bodies = [*part.question, *part.choices(is_solved=True)], part.solution
            body, room = "\n\n".join(map(self._body, bodies)), None
        else:
            body, room = self._body([*part.question, *part.demand, *part.choices()]), _room(part)
        return self._writer.part(part.label, points_text(part.terms.points), body, room)
