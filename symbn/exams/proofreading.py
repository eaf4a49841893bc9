"""What a teacher should know of a sheet before its papers are handed out."""

import re
from collections.abc import Iterator

from symbn.errors import QuestionError, listing
from symbn.exams.layout import Layout, read_layout
from symbn.exams.stating import stated
from symbn.exams.template import PLACEHOLDER, Template, symbols_in
from symbn.marking.papers import VARIANT, label_key
from symbn.topics.probability.questions.prose import InProse

_HEADINGS_OF_MARKS = "id", VARIANT, "total", "review", "feedback"


def check_sheet(template: Template) -> None:
    """Refuses what would otherwise fail only after the search for numbers, or in marking."""
    read_layout(template.paper.document)
    for task, question in template.questions.items():
        if isinstance(question, InProse) and not task.line.wording:
            raise QuestionError(
                f'a part in prose needs a wording: ask {task.label} "Explain why.": prose(…)',
                task.line.place,
            )
        if label_key(task.label) in _HEADINGS_OF_MARKS:
            raise QuestionError(
                f"the marks have a column '{task.label}' of their own. Choose another label.",
                task.line.place,
            )


def _unfilled(template: Template, texts: list[str]) -> Iterator[str]:
    """`{A}` and `{1}` may be sets."""
    model = template.model
    known = {str(own) for own in (*template.ranges, *model.variables)}
    known |= {state for own in model.variables if not own.is_continuous for state in own.states}
    found = (own for text in texts for own in re.findall(r"\{([\w +*/-]+)\}", text))
    if left := dict.fromkeys(f"{{{own}}}" for own in found if not (own in known or own.isdigit())):
        yield (
            f"students will see {listing(left)} as it is. Only the bare name of a symbol that gets "
            "values is filled in."
        )


def _unseen(template: Template, told: list[str]) -> Iterator[str]:
    layout = read_layout(template.paper.document)
    if layout.hidden or layout.hides_tables:
        whole, shown = (
            symbols_in(tuple(stated(template.model, own))) for own in (Layout(), layout)
        )
        said = {name for text in told for name in PLACEHOLDER.findall(text)}
        hidden = (own.name for own in (whole - shown) & template.ranges.keys())
        if unseen := sorted(set(hidden) - said):
            yield (
                f"the value of {listing(unseen)} is hidden, and differs between the variants. If "
                f"students need it, write {{{unseen[0]}}} in the introduction or a wording."
            )


def notes_on_sheet(template: Template) -> list[str]:
    told = [template.title, template.story, *(task.line.wording for task in template.questions)]
    answers = [own.model_answer for own in template.questions.values() if isinstance(own, InProse)]
    return [*_unfilled(template, told + answers), *_unseen(template, told)]
