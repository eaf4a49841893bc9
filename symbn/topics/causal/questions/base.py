"""What the questions about the effect of some variables on others share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symbn.errors import ParseError, QuestionError
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.names import Counterfactual
from symbn.topics.causal.working.conditions import Members


def marked_ends(reader: Reader, word: str, usage: str) -> tuple[Members, Members]:
    """The exposure and the outcome that the model names."""
    roles = reader.model.roles
    if not (roles.exposure and roles.outcome):
        raise ParseError(
            f"{word} is written like this: {usage}. It can stand alone only if the model has the "
            "lines 'exposure X' and 'outcome Y'."
        )
    return roles.exposure, roles.outcome


class Sections(NamedTuple):
    """Of a call. `is_fit` if only semicolons part them, and at most one bar follows."""

    before: list[Sequence[Node]]
    given: Sequence[Node] | None
    is_fit: bool

    @staticmethod
    def of(call: Node) -> "Sections":
        """Where each is one item, commas do for the semicolons."""
        sections: list[Sequence[Node]] = [section.children for section in call.children]
        signs = "".join(call.signs)
        given = sections.pop() if signs.endswith("|") else None
        if len(sections) == 1:
            sections = [[item] for item in sections[0]]
        return Sections(sections, given, set(signs.removesuffix("|")) <= {";"})


def name_sets(reader: Reader, call: Node, count: int) -> tuple[list[Members], Members]:
    """So many sets, and one that is given."""
    sections, given, is_fit = Sections.of(call)
    sets = [structure.names(reader.sentences, section) for section in sections]
    if not (is_fit and len(sets) == count and all(sets)):
        raise reader.misused(call)
    return sets, structure.names(reader.sentences, given or ())


def is_no_cause(model: Model, x: Iterable[str], y: Iterable[str]) -> bool:
    return model.causes is not None and model.causes.arrows.with_descendants(x).isdisjoint(y)


def check_apart(*sets: Members) -> None:
    names = [name for own in sets for name in own]
    if doubled := next((name for name in names if names.count(name) > 1), None):
        raise QuestionError(f"{doubled} stands twice in this question. The sets must not overlap.")
    if imagined := next((name for name in names if isinstance(name, Counterfactual)), None):
        raise QuestionError(f"this question is about the variables of the graph, not {imagined}.")
