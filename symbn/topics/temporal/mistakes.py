"""The known mistake about time."""

import re
from dataclasses import replace

from symbn.asking.attempts import Attempt, Rewrites, in_each
from symbn.model.events import Event, variables_of
from symbn.model.evidence import observed, unobserved
from symbn.model.variable import Variable
from symbn.topics.probability.questions.odds import Odds
from symbn.working import expressions as ex

_STEP = re.compile(r"(.*?)_?\[?([0-9]{1,9})\]?")


def _step(variable: Variable) -> int | None:
    match = _STEP.fullmatch(variable.name)
    return int(match[2]) if match else None


def _is_in_chain(variable: Variable, attempt: Attempt) -> bool:
    """Whether a variable such as `X2` has a child `X3`. A number alone does not make it a time."""
    own = _STEP.fullmatch(variable.name)
    children = (_STEP.fullmatch(t.variable.name) for t in attempt.relevant if variable in t.parents)
    return any(own and child and child[1] == own[1] for child in children)


@in_each(ex.Probability, Odds)
def filtering_for_smoothing(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    steps = [_step(v) or 0 for v in variables_of(asked.event) if _is_in_chain(v, attempt)]

    def is_later(event: Event) -> bool:
        return any((_step(variable) or 0) > max(steps) for variable in variables_of(event))

    if steps and any(map(is_later, observed(asked.given))):
        so_far = (event for event in observed(asked.given) if not is_later(event))
        filtered = replace(asked, given=(*unobserved(asked.given), *so_far))
        right = "Later evidence counts too: multiply by the backward message, and normalise."
        yield ("This is the filtered estimate ", filtered, f". {right}"), filtered


MISREADINGS = {"filtering-for-smoothing": filtering_for_smoothing}
