"""The options of a part whose answer is one of a few, or a set of variables."""

import math
import re
import string
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from symbn.asking.shapes.numbers import BestAssignments
from symbn.asking.shapes.policies import BestPolicy
from symbn.asking.shapes.sets import NameSet
from symbn.asking.shapes.words import Truth
from symbn.exams.handed import Part, choice_text
from symbn.exams.platforms.fields import (
    Choice,
    Field,
    Option,
    feedback_on,
    share_of,
)
from symbn.model.names import folded, state_text, variable_text

_MOST_OPTIONS = 16
_NONE_OF_THESE = "None of these"


def _spaced(text: str) -> str:
    """An export of responses takes a `<` for the start of a tag, unless a space follows."""
    return re.sub("<(?! )", "< ", text.replace("<=", "≤"))


def _option(part: Part, text: str, answer: str) -> Option:
    mark = part.marker.mark(answer)
    return Option(_spaced(text), answer, share_of(part, mark), feedback_on(mark))


def _lettered(part: Part, texts: Sequence[str], answers: Sequence[str]) -> list[Field]:
    """Nothing if the options are too many, or symbn itself could not mark one."""
    is_marked = all(part.marker.mark(own).points is not None for own in answers)
    if not (is_marked and 1 < len(answers) <= _MOST_OPTIONS):
        return []
    letters = part.marker.choices or string.ascii_lowercase
    options = zip(letters, texts, answers, strict=False)
    return [Choice(tuple(_option(part, f"({x}) {text}", own) for x, text, own in options))]


def _assignments(part: Part, shape: BestAssignments) -> list[Field]:
    variables = list(map(part.key.model.variable, shape.assignments[0]))
    if math.prod(variable.size for variable in variables) > _MOST_OPTIONS:
        return []
    worlds = [
        list(zip(variables, states, strict=True))
        for states in product(*(v.states for v in variables))
    ]
    texts = [", ".join(f"{v.name} = {state}" for v, state in world) for world in worlds]
    typed = [", ".join(f"{variable_text(v.name)}={state_text(s)}" for v, s in w) for w in worlds]
    return _lettered(part, texts, typed)


def _members(part: Part, members: Sequence[str]) -> list[Field]:
    named = getattr(part.key.body, "names", ())
    names = [v.name for v in part.key.model.variables if v.name in members or v.name not in named]
    options = [Option(_spaced(n), variable_text(n), Fraction(n in members)) for n in sorted(names)]
    options.append(Option(_NONE_OF_THESE, "", Fraction(not members)))
    are_distinct = len({folded(own.text) for own in options}) == len(options) <= _MOST_OPTIONS
    if part.key.model.runs_over_time or not {*members} <= {*names} or not are_distinct:
        return []
    return [Choice(tuple(options), is_multiple=True)]


def choice_fields(part: Part) -> list[Field]:
    """One, or none if the answer is of another kind or has too many options."""
    if choices := part.marker.choices:
        return _lettered(part, [choice_text(own.answer) for own in choices.values()], [*choices])
    match part.shape:
        case Truth():
            return [Choice(tuple(_option(part, own, own.lower()) for own in ("True", "False")))]
        case BestAssignments() as shape:
            return _assignments(part, shape)
        case BestPolicy(policy) if not policy.variables and policy.symbol is None:
            states = part.key.model.variable(policy.decision).states
            return _lettered(part, states, list(map(state_text, states)))
        case NameSet(names, may_be_none=False) if names is not None:
            return _members(part, names)
    return []
