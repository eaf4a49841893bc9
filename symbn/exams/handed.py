"""One variant of one problem, as a student is handed it: its model, its parts and their solutions.

It is read back from its own text, so that its key is the one that marking will use.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

import sympy

from symbn.algebra.normal import Phi
from symbn.algebra.numbers import Value
from symbn.asking.reading.precision import Precision
from symbn.asking.shapes.numbers import TableOfValues, Valued
from symbn.asking.shapes.policies import BestPolicy
from symbn.errors import SymbnError, TooLarge
from symbn.exams.decimals import rounding_for
from symbn.exams.exam import Problem
from symbn.exams.layout import Layout, read_layout
from symbn.exams.stating import diagrams, stated
from symbn.exams.wording import in_words
from symbn.inference.conditioned import Options
from symbn.language.model_file import read_document
from symbn.marking.classes.marker import Marker, as_number
from symbn.marking.mistakes import MISTAKES
from symbn.marking.papers import paper_of
from symbn.render.formulas import LINKS
from symbn.render.pictures import graphviz
from symbn.render.pictures.records import Diagram
from symbn.working import expressions as ex
from symbn.working.records import Block, Inline, Outcome, Remark, Text, remark, separated


def points_text(points: Decimal) -> str:
    return f"{as_number(points)} {'point' if points == 1 else 'points'}"


def demand_text(precision: Precision) -> str:
    return f"Give {precision}." if str(precision) else ""


def row_names(table: TableOfValues) -> list[str]:
    """Such as `Rain = true, Wind = low`."""
    rows = (zip(table.table.variables, states, strict=True) for states in table.table)
    return [", ".join(f"{name} = {state}" for name, state in row) for row in rows]


def choice_text(text: str) -> str:
    return re.sub(r"(?<= )(?:->|<-|--)(?= )", lambda sign: LINKS[sign[0]], text)


def shown_choice(text: str) -> Inline:
    if fraction := re.fullmatch("(-?[0-9]+)(?:/([1-9][0-9]*))?", text):
        return ex.Constant(sympy.Rational(int(fraction[1]), int(fraction[2] or 1)), text)
    return choice_text(text)


class Part:
    def __init__(self, marker: Marker, shows_queries: bool) -> None:
        self.marker, self.key, self.terms = marker, marker.key, marker.task.terms
        self.label, self.shape = marker.task.label, marker.key.expected.shape
        self.is_prose = marker.is_prose
        self._shows_query = (shows_queries or self.terms.shows_query) and not self.is_prose

    @cached_property
    def question(self) -> list[Block]:
        """Its wording, without the choices and the precision."""
        own = self.marker.task.line.wording
        wording: Text = (own,) if own else in_words(self.key.question, self.key.model)
        blocks: list[Block] = [Remark(wording)]
        if symbols := self._symbols():
            blocks.append(remark("Answer in terms of ", *separated(map(ex.Constant, symbols)), "."))
        if self._shows_query:
            blocks.append(Outcome((self.key.question,)))
        if self.marker.choices and isinstance(self.shape, TableOfValues):
            blocks.append(remark(f"The values are for {'; '.join(row_names(self.shape))}."))
        return blocks

    def _values(self) -> list[Value]:
        values = self.shape.values if isinstance(self.shape, Valued) else ()
        return [own for own in values if own is not None]

    def _symbols(self) -> list[sympy.Symbol]:
        """Those that stay in its answer."""
        if isinstance(self.shape, BestPolicy):
            return list(filter(None, [self.shape.policy.symbol]))
        return sorted(set().union(*(own.free_symbols for own in self._values())), key=str)

    @property
    def notes(self) -> Iterator[str]:
        yield from self.key.expected.notes
        if rounding_for(self.terms.precision) and any(own.has(Phi) for own in self._values()):
            yield (
                f"{self.label} needs values of the normal distribution function. Allow a "
                "calculator, or hand out a table and a tolerance that suits it."
            )
        right = [own for own in self.marker.choices.values() if own.passes]
        if right[1:] and isinstance(self.shape, Valued) and not self.key.expected.ties:
            yield f"in some variants, several choices of {self.label} are right. Each is accepted."

    @property
    def demand(self) -> list[Block]:
        return [remark(said)] if (said := demand_text(self.key.precision)) else []

    def choices(self, is_solved: bool = False) -> Iterator[Block]:
        for letter, check in self.marker.choices.items():
            causes = (cause.name for cause in check.likeliest)
            why = "right" if check.passes else " and ".join(causes) or "wrong"
            verdict = f" — {why}" if is_solved else ""
            yield Outcome((f"({letter}) ", shown_choice(check.answer), verdict), indent=2)

    @cached_property
    def solution(self) -> list[Block]:
        try:
            return self.key.expected.blocks(steps=True)
        except TooLarge:
            return self.key.expected.blocks()


class Handed:
    """`variant` counts from 1. `data` are the blocks that show the problem's data files."""

    def __init__(
        self, problem: Problem, variant: int, name: str, data: list[Block], options: Options
    ) -> None:
        own = problem.variants[variant - 1]
        self.variant, self.title, self.text = variant, own.title, own.text()
        self.story: list[Block] = [remark(own.story)] if own.story else []
        document = read_document(self.text, str(problem.folder / f"{name}.bn"))
        paper, self._data = paper_of(document, name), data
        self._model, self._layout = document.model, read_layout(document)
        self.parts: list[Part] = []
        for task, asked in zip(paper.tasks, own.questions, strict=True):
            try:
                marker = Marker(paper, task, Decimal(0), MISTAKES, options)
            except SymbnError as error:
                # The variant's file is not written, so the teacher's own line must stand for it.
                error.message, error.place = f"in variant {variant}, {error.message}", asked.origin
                raise
            self.parts.append(Part(marker, self._layout.shows_queries))
        self.points = sum((part.terms.points for part in self.parts), Decimal(0))

    def _shown(self, is_solved: bool) -> Layout:
        return Layout() if is_solved else self._layout

    def diagrams(self, is_solved: bool = False) -> list[tuple[str, Diagram]]:
        """Each with what it shows, such as `graph`. Without Graphviz there are none."""
        return list(
            diagrams(self._model, self._shown(is_solved)) if graphviz.is_installed() else ()
        )

    @property
    def notes(self) -> Iterator[str]:
        yield from (note for part in self.parts for note in part.notes)
        if not graphviz.is_installed() and any(diagrams(self._model, self._layout)):
            yield f"the pages have no graph. {graphviz.MISSING}"

    def model(self, is_solved: bool = False) -> list[Block]:
        return [*stated(self._model, self._shown(is_solved)), *self._data]
