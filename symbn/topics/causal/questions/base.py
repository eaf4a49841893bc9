"""What the questions about the effect of some variables on others share."""

from collections.abc import Iterable, Sequence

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


def name_sets(reader: Reader, call: Node, count: int) -> tuple[list[Members], Members]:
    """So many sets, parted by semicolons or, if each is one item, by commas; and one given."""
    sections: list[Sequence[Node]] = [section.children for section in call.children]
    signs = "".join(call.signs)
    given = sections.pop() if signs.endswith("|") else ()
    if len(sections) == 1:
        sections = [[item] for item in sections[0]]
    is_fit = len(sections) == count and set(signs.removesuffix("|")) <= {";"}
    sets = [structure.names(reader.sentences, section) for section in sections]
    if not (is_fit and all(sets)):
        raise reader.misused(call)
    return sets, structure.names(reader.sentences, given)


def is_no_cause(model: Model, x: Iterable[str], y: Iterable[str]) -> bool:
    return model.causes is not None and model.causes.arrows.with_descendants(x).isdisjoint(y)


def check_apart(*sets: Members) -> None:
    names = [name for own in sets for name in own]
    if doubled := next((name for name in names if names.count(name) > 1), None):
        raise QuestionError(f"{doubled} stands twice in this question. The sets must not overlap.")
    if imagined := next((name for name in names if isinstance(name, Counterfactual)), None):
        raise QuestionError(f"this question is about the variables of the graph, not {imagined}.")
