"""Mistakes that answer another question than the one that was asked."""

import re
from dataclasses import replace

import sympy

from symbn.algebra.numbers import ONE
from symbn.asking.attempts import Attempt, Rewrites, both, in_each, observed, unobserved
from symbn.inference.updating import is_satisfiable, rest_of
from symbn.model.events import Event, conjuncts, event_text, negated, variables_of
from symbn.model.evidence import Do, Evidence, Given, Soft
from symbn.model.variable import Variable
from symbn.working import expressions as ex

_CONDITIONAL = (ex.Probability, ex.Odds, ex.MostProbable, ex.Entropy, ex.MutualInformation)
_STEP = re.compile(r"(.*?)_?\[?([0-9]{1,9})\]?")


def _items(given: Given) -> list[Evidence]:
    parts = ([item] if isinstance(item, Do | Soft) else conjuncts(item) for item in given)
    return [part for some in parts for part in some]


@in_each(ex.Probability)
def inverted_conditional(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    seen = observed(asked.given)
    for swapped in ([seen] if seen else []) + [[event] for event in seen if len(seen) > 1]:
        kept = [event for event in seen if event not in swapped]
        other = ex.Probability(both(*swapped), (*unobserved(asked.given), asked.event, *kept))
        yield (
            ("This is ", other, ", the other way round. Bayes' rule turns it into ", asked, "."),
            other,
        )


@in_each(*_CONDITIONAL)
def evidence_ignored(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    items = _items(asked.given)
    for left_out in [[item] for item in items] + ([items] if len(items) > 1 else []):
        other = replace(asked, given=tuple(item for item in items if item not in left_out))
        which = ", ".join(map(_evidence_text, left_out))
        text = f": the evidence {which} is left out. Condition on all that is given."
        yield ("This answers ", other, text), other


def _evidence_text(item: Evidence) -> str:
    if isinstance(item, Soft):
        return f"{item.kind}({', '.join(map(event_text, item.events))})"
    return f"do({event_text(item.settings)})" if isinstance(item, Do) else event_text(item)


@in_each(*_CONDITIONAL)
def seeing_for_doing(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    if any(isinstance(item, Do) for item in asked.given):
        given = tuple(item.settings if isinstance(item, Do) else item for item in asked.given)
        seen = replace(asked, given=given)
        right = (
            "To intervene, first cut the arrows into what is set: it says nothing of its causes."
        )
        yield ("This answers ", seen, f", which observes what should be set. {right}"), seen


@in_each(*_CONDITIONAL)
def soft_evidence_kind(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    for place, soft in enumerate(asked.given):
        if not isinstance(soft, Soft):
            continue
        right = (
            "Jeffrey's rule gives the events exactly these probabilities, whatever they had before."
            if soft.kind == "jeffrey"
            else "These numbers multiply the probabilities so far, which are then normalised."
        )
        for what, other in _other_kinds(soft):
            given = (*asked.given[:place], other, *asked.given[place + 1 :])
            yield (f"This takes the soft evidence {what}. {right}",), replace(asked, given=given)


def _other_kinds(soft: Soft) -> list[tuple[str, Evidence]]:
    events, weights = soft.events, soft.weights
    if is_satisfiable(rest_of(soft)):
        rest = negated(events[0]) if len(events) == 1 else rest_of(soft)
        events += (rest,)
        weights += (ONE - sympy.Add(*weights) if soft.kind == "jeffrey" else ONE,)
    certain: tuple[str, Evidence] = "as certain", events[weights.index(max(weights))]
    if soft.kind == "jeffrey":
        return [
            ("as likelihoods", Soft("likelihood", events, weights)),
            ("as a Bayes factor", replace(soft, kind="factor")),
            certain,
        ]
    shares = tuple(weight / sympy.Add(*weights) for weight in weights)
    as_new = "as new probabilities, by Jeffrey's rule"
    return [
        (as_new, Soft("jeffrey", events, shares)),
        (as_new, replace(soft, kind="jeffrey")),
        certain,
    ]


def _step(variable: Variable) -> int | None:
    match = _STEP.fullmatch(variable.name)
    return int(match[2]) if match else None


def _is_in_chain(variable: Variable, attempt: Attempt) -> bool:
    """Whether a variable such as `X2` has a child `X3`. A number alone does not make it a time."""
    own = _STEP.fullmatch(variable.name)
    children = (_STEP.fullmatch(t.variable.name) for t in attempt.relevant if variable in t.parents)
    return any(own and child and child[1] == own[1] for child in children)


@in_each(ex.Probability, ex.Odds)
def filtering_for_smoothing(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    steps = [_step(v) or 0 for v in variables_of(asked.event) if _is_in_chain(v, attempt)]

    def is_later(event: Event) -> bool:
        return any((_step(variable) or 0) > max(steps) for variable in variables_of(event))

    if steps and any(map(is_later, observed(asked.given))):
        so_far = (event for event in observed(asked.given) if not is_later(event))
        filtered = replace(asked, given=(*unobserved(asked.given), *so_far))
        right = "Later evidence counts too: multiply by the backward message, and normalise."
        yield ("This is the filtered estimate ", filtered, f". {right}"), filtered
