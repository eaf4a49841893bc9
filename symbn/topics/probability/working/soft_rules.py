"""The rules for soft evidence."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

import sympy

from symbn.algebra.numbers import ONE, Value
from symbn.model.events import Event, Is, joined, negated, variables_of
from symbn.model.evidence import Do, Given, Soft, observed
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, key, times
from symbn.working.forms import terms_of
from symbn.working.reference import Reference


def last_soft(given: Given) -> tuple[Soft, Given, list[Event]]:
    """The last soft evidence, all that applies before it, and what is observed after it."""
    place, soft = max((n, item) for n, item in enumerate(given) if isinstance(item, Soft))
    after = given[place + 1 :]
    before = (*given[:place], *(item for item in after if isinstance(item, Do)))
    return soft, before, observed(after)


def weight_of(soft: Soft, case: Event) -> Value:
    """Any case that the evidence does not name is taken for the rest."""
    rest = ONE - sympy.Add(*soft.weights) if soft.kind == "jeffrey" else ONE
    return dict(zip(soft.events, soft.weights, strict=True)).get(case, rest)


def _is_weighted_sum(
    total: ex.Expression,
    soft: Soft,
    operand: Callable[[Event], ex.Expression],
    reference: Reference,
) -> bool:
    """Whether each term is the `operand` for a case of the evidence, times that case's weight."""
    rest = [Is(v, s) for v in variables_of(*soft.events)[:1] for s in v.states]
    cases = [*rest, negated(joined("or", soft.events)), *soft.events]
    weights = defaultdict[Hashable, list[ex.Expression]](list)
    for case in cases:
        weights[key(operand(case))].append(ex.Constant(weight_of(soft, case)))
    for term in terms_of(total):
        *numbers, last = term.factors if isinstance(term, ex.Multiply) else (term,)
        if not any(reference.is_equation(times(numbers), weight) for weight in weights[key(last)]):
            return False
    return True


def _last_kind(node: ex.Expression) -> str | None:
    kinds = [item.kind for item in ex.evidence_of(node) if isinstance(item, Soft)]
    return kinds[-1] if kinds else None


@dataclass(frozen=True)
class JeffreysRule(rec.Rule):
    """P'(a) = Σ q P(a | e), where q is the new probability of the case e."""

    name = "Jeffrey's rule"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability) or _last_kind(before) != "jeffrey":
            return False
        soft, earlier, later = last_soft(before.given)
        return not later and _is_weighted_sum(
            after, soft, lambda e: chance([before.event], (*earlier, e)), reference
        )


@dataclass(frozen=True)
class Reweighting(rec.Rule):
    """P'(a) = Σ k P(a, e) / Σ k P(e), where k is the weight of the case e. Odds just gain k."""

    kind: Literal["factor", "likelihood"]

    @property
    def name(self) -> str:
        return "Bayes factor" if self.kind == "factor" else "Bayes' rule for a noisy sensor"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if _last_kind(before) != self.kind:
            return False
        soft, earlier, later = last_soft(ex.evidence_of(before))
        given, event = (*earlier, *later), ex.own_events(before)[0]
        if not isinstance(before, ex.Probability):
            prior = replace(cast(Any, before), given=given)
            return soft.events == (event,) and after == times([ex.Constant(soft.weights[0]), prior])
        return (
            isinstance(after, ex.Divide)
            and _is_weighted_sum(after.top, soft, lambda e: chance([event, e], given), reference)
            and _is_weighted_sum(after.bottom, soft, lambda e: chance([e], given), reference)
        )
