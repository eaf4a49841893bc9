"""Mistakes that answer another question than the one that was asked."""

from dataclasses import replace

import sympy

from symbn.algebra.numbers import ONE
from symbn.asking.attempts import Attempt, Rewrites, both, in_each
from symbn.inference.updating import is_satisfiable, rest_of
from symbn.model.events import conjuncts, event_text, negated
from symbn.model.evidence import Do, Evidence, Given, Soft, observed, unobserved
from symbn.working import expressions as ex
from symbn.working.quantities import Quantity

_CONDITIONAL = ex.Probability, Quantity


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
    items = _items(ex.evidence_of(asked))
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
    if any(isinstance(item, Do) for item in ex.evidence_of(asked)):
        given = tuple(item.settings if isinstance(item, Do) else item for item in asked.given)
        seen = replace(asked, given=given)
        right = (
            "To intervene, first cut the arrows into what is set: it says nothing of its causes."
        )
        yield ("This answers ", seen, f", which observes what should be set. {right}"), seen


@in_each(*_CONDITIONAL)
def soft_evidence_kind(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    for place, soft in enumerate(ex.evidence_of(asked)):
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
