"""From sheets to an exam: for each problem, its variants."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbn.asking.asking import answer, guarded
from symbn.asking.shapes.numbers import Valued
from symbn.errors import QuestionError, SymbnError
from symbn.exams.choices import evened, with_choices
from symbn.exams.proofreading import check_sheet, notes_on_sheet
from symbn.exams.selection import select
from symbn.exams.shuffling import can_be_shuffled, cannot_be_shuffled, shuffled, tie_of
from symbn.exams.template import Template, Variant
from symbn.inference.conditioned import Options
from symbn.marking.papers import load_paper
from symbn.marking.problems import ONLY, with_distinct_labels
from symbn.working import expressions as ex
from symbn.working.quantities import is_count

_SEEDS_APART = 2**64
_MOST_SYMBOLS = 24
"""With more, a closed form takes too long to find out whether it has any."""


@dataclass(frozen=True)
class Problem:
    variants: Sequence[Variant]
    folder: Path = Path()
    """Where its data files are looked for."""
    data: Mapping[Path, Path] = field(default_factory=dict)
    """Each of those by the name that the questions give it."""
    notes: Sequence[str] = ()


def _is_about_graph(template: Template, options: Options) -> bool:
    """Whether it is a bare graph whose answers numbers would not change."""

    def needs_numbers(question: ex.Question) -> bool:
        is_slow = isinstance(question, ex.Expression) and is_large and not is_count(question)
        if is_slow or isinstance(question, ex.Probability | ex.Solve | ex.Comparison):
            return True
        try:
            with guarded(None):
                shape = answer(template.model, question, options).shape
        except SymbnError:
            return True
        values = shape.values if isinstance(shape, Valued) else ()
        return any(value is not None and value.free_symbols for value in values)

    is_bare = can_be_shuffled(template.model) and not template.paper.document.ranges
    is_large = is_bare and len(template.ranges) > _MOST_SYMBOLS
    return is_bare and not any(map(needs_numbers, template.questions.values()))


@dataclass(frozen=True)
class Setter:
    """Makes so many variants of each sheet. The same seed gives the same."""

    count: int
    seed: int
    options: Options
    choices: int | None = None
    shuffles: bool = False

    def problems(self, sheets: Sequence[Path]) -> Iterator[Problem]:
        papers = [
            own[ONLY] for own in with_distinct_labels([{ONLY: load_paper(s)} for s in sheets])
        ]
        templates = list(map(Template, papers, sheets))
        for template in templates:
            check_sheet(template)
        if self.shuffles and not any(can_be_shuffled(own.model) for own in templates):
            raise cannot_be_shuffled(papers[0].document.model, sheets[0])
        for place, (template, sheet) in enumerate(zip(templates, sheets, strict=True)):
            lead = f"{sheet}: " if sheets[1:] else ""
            try:
                problem = self._problem(
                    template, sheet, self.seed + place * _SEEDS_APART, bool(lead)
                )
            except SymbnError as error:
                error.message = error.message if error.place else lead + error.message
                raise
            yield replace(problem, notes=[lead + note for note in problem.notes])

    def _problem(self, template: Template, sheet: Path, seed: int, has_others: bool) -> Problem:
        paper, model, chance = template.paper, template.model, random.Random(seed)
        is_shuffled = (self.shuffles and can_be_shuffled(model)) or (
            model.is_bare and self.count > 1
        )
        if is_shuffled and (tie := tie_of(template)):
            made = [template.at({})] * self.count
            notes = [f"all variants have the same graph, since no other fits the sheet's {tie}."]
        elif is_shuffled:
            made, notes = shuffled(template, self.count, chance, self.options)
        elif _is_about_graph(template, self.options):
            made, notes = self._alike(
                template, "Its answers need no numbers: --shuffle varies them."
            )
        elif template.ranges:
            made, notes = select(template, self.count, seed, self.options)
        elif has_others or self.count == 1:
            made, notes = self._alike(template, "It has no symbol to give values to.")
        else:
            raise QuestionError(
                f"{sheet} has no symbol to give values to. Write one in place of a number, as in "
                "P(A) = p, and if you like its range: p in 0.1..0.4. To set the sheet as it is, "
                "ask for one variant."
            )
        if self.choices:
            every = self.options.progress.over(made, "finding choices")
            offered = [with_choices(own, self.choices, chance, self.options) for own in every]
            made, few = evened(offered, self.choices)
            notes += few
        layout = tuple(line.place.content for line in paper.document.layout)
        made = [replace(own, layout=layout) for own in made]
        return Problem(made, sheet.parent, template.data_files(), notes_on_sheet(template) + notes)

    def _alike(self, template: Template, why: str) -> tuple[list[Variant], list[str]]:
        notes = [f"the sheet is the same in all variants. {why}"] if self.count > 1 else []
        return [template.at({})] * self.count, notes
