"""Mistakes in working out a probability that was understood."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbn.algebra.numbers import ONE
from symbn.asking.attempts import Attempt, MistakenAnswers, Rewrites, both, in_each
from symbn.inference.conditional import assignments
from symbn.inference.updating import rest_of
from symbn.model.events import (
    Compound,
    Event,
    Not,
    Ranging,
    conjuncts,
    literals,
    negated,
    variables_of,
)
from symbn.model.evidence import Soft, observed, unobserved
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.mistakes.tables import flat_priors
from symbn.topics.probability.questions.odds import Odds
from symbn.working import expressions as ex
from symbn.working.building import one_minus

_MOST_TERMS = 16


class Parts:
    """The probabilities that Bayes' rule makes of a question. Interventions stay in all of them."""

    def __init__(self, asked: ex.Probability) -> None:
        self.event, self.seen, self._rest = (
            asked.event,
            observed(asked.given),
            unobserved(asked.given),
        )
        self.evidence = both(*self.seen)
        self.top = self.p(both(self.event, self.evidence))
        self.bottom = self.p(self.evidence)

    def p(self, event: Event, *given: Event) -> ex.Probability:
        return ex.Probability(event, (*self._rest, *given))


@in_each(ex.Probability, is_worked=True)
def not_normalised(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    parts = Parts(asked)
    if parts.seen:
        yield ("This is the joint ", parts.top, ". Divide it by ", parts.bottom, "."), parts.top
    for last in parts.seen if len(parts.seen) > 1 else ():
        before = [event for event in parts.seen if event != last]
        top, bottom = parts.p(both(parts.event, last), *before), parts.p(last, *before)
        yield ("This is ", top, ". Divide it by ", bottom, "."), top
    for soft in asked.given:
        if isinstance(soft, Soft) and soft.kind != "jeffrey":
            cases = zip((*soft.events, rest_of(soft)), (*soft.weights, ONE), strict=True)
            others = tuple(item for item in unobserved(asked.given) if item != soft)
            terms = (
                ex.Multiply((ex.Constant(w), ex.Probability(both(parts.top.event, case), others)))
                for case, w in cases
            )
            text = "This is a weight, not yet a probability. Divide it by the sum of all weights."
            yield (text,), ex.Add(tuple(terms))


@in_each(ex.Probability, is_worked=True)
def _likelihoods_alone(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    parts = Parts(asked)
    if not parts.seen:
        return
    text = (
        "This compares the likelihoods alone, as if all cases were equally likely beforehand. "
        "Multiply each by its prior, such as ",
        parts.p(parts.event),
        ", before you normalise.",
    )
    likelihood, targets = parts.p(parts.evidence, parts.event), variables_of(parts.event)
    against = parts.p(parts.evidence, negated(parts.event))
    yield text, ex.Divide(likelihood, ex.Add((likelihood, against)))
    if 2 < worlds_of(targets) <= _MOST_TERMS:
        each = parts.p(parts.evidence, *map(Ranging, targets))
        yield text, ex.Divide(likelihood, ex.Sum(targets, each))


def base_rate_ignored(attempt: Attempt) -> MistakenAnswers:
    yield from _likelihoods_alone(attempt)
    yield from flat_priors(attempt)


@in_each(ex.Probability, Odds, is_worked=True)
def _opposite_event(attempt: Attempt, asked: ex.Probability | Odds) -> Rewrites:
    opposite = replace(asked, event=negated(asked.event))
    right = "Turn the ratio over." if isinstance(asked, Odds) else "Take it from 1."
    yield ("This is ", opposite, f", of the opposite event. {right}"), opposite


def complement(attempt: Attempt) -> MistakenAnswers:
    yield from _opposite_event(attempt)
    if attempt.is_worked and isinstance(attempt.question, ex.Expression):
        text = "The result is then taken from 1, which gives the opposite event."
        yield text, attempt.asking(one_minus(attempt.question))


@in_each(ex.Probability, is_worked=True)
def wrong_denominator(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    parts = Parts(asked)
    if not parts.seen:
        return
    p, event, evidence, opposite = parts.p, parts.event, parts.evidence, negated(parts.event)
    bottoms: list[ex.Expression] = [
        p(both(opposite, evidence)),
        p(negated(evidence)),
        p(evidence, opposite),
        p(evidence, event),
        ex.Add((p(evidence, event), p(evidence, opposite))),
        p(event),
        p(opposite),
        *(p(one) for one in parts.seen if len(parts.seen) > 1),
    ]
    for bottom in bottoms:
        text = ("This divides by ", bottom, ". Divide by the probability of the evidence, ")
        yield (*text, parts.bottom, "."), ex.Divide(parts.top, bottom)
    alone = "This is the denominator ", parts.bottom, " alone. Divide ", parts.top, " by it."
    yield alone, parts.bottom


def _cases(groups: Sequence[Sequence[Variable]]) -> Iterator[Event]:
    for group in dict.fromkeys(map(tuple, groups)):
        if group and worlds_of(group) <= _MOST_TERMS:
            yield from map(literals, assignments(group, "a sum"))


@in_each(ex.Probability, is_worked=True)
def dropped_term(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    parts, known, tables = Parts(asked), attempt.mentioned, attempt.relevant[::-1]
    every = () if attempt.model.tables else attempt.model.variables
    hidden = [v for v in every or (table.variable for table in tables) if v not in known]
    targets = variables_of(parts.event)
    parents = [[v for v in t.parents if v in hidden] for t in tables if t.variable in known]
    sums = [*parents, hidden, *([variable] for variable in hidden)]

    def text(case: Event, where: str) -> tuple[str | Event, ...]:
        return "The term for ", case, f" is missing from {where}. Add up every case."

    def without(case: Event, whole: ex.Probability) -> ex.Probability:
        return parts.p(both(whole.event, Not(case)))

    if isinstance(parts.event, Compound) and parts.event.connective == "or":
        overlap = "This adds up the events, and counts their overlap twice. Take it off once."
        yield (overlap,), ex.Add(tuple(replace(asked, event=e) for e in parts.event.operands))
    for case in _cases([targets, [*targets, *hidden], *sums] if parts.seen else ()):
        yield text(case, "the denominator"), ex.Divide(parts.top, without(case, parts.bottom))
    for case in _cases(sums):
        top = without(case, parts.top)
        if parts.seen:
            yield text(case, "the numerator"), ex.Divide(top, parts.bottom)
            yield text(case, "both sums"), ex.Divide(top, without(case, parts.bottom))
            rest = parts.p(both(negated(parts.event), parts.evidence))
            yield text(case, "the sum for the event"), ex.Divide(top, ex.Add((top, rest)))
        else:
            yield text(case, "the sum"), top


@in_each(ex.Probability, is_worked=True)
def assumed_independent(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    parts, events = Parts(asked), conjuncts(asked.event)
    p, seen = parts.p, parts.seen

    def text(joint: ex.Probability, product: ex.Expression) -> tuple[str | ex.Expression, ...]:
        return (
            *("This takes ", joint, " as ", product),
            ", but they are not independent. Work out the joint probability by the chain rule.",
        )

    def apart(some: Sequence[Event], *given: Event) -> ex.Expression:
        return ex.Multiply(tuple(p(event, *given) for event in some))

    if len(events) > 1:
        yield text(asked, apart(events, *seen)), apart(events, *seen)
    if isinstance(asked.event, Compound) and asked.event.connective == "or":
        neither = [negated(event) for event in asked.event.operands]
        yield (
            text(p(both(*neither), *seen), apart(neither, *seen)),
            one_minus(apart(neither, *seen)),
        )
    if len(seen) > 1:
        yield text(parts.bottom, apart(seen)), ex.Divide(parts.top, apart(seen))
        naive = ex.Multiply((p(asked.event), apart(seen, asked.event)))
        said = text(p(parts.evidence, asked.event), apart(seen, asked.event))
        targets = variables_of(asked.event)
        if worlds_of(targets) <= _MOST_TERMS:
            case = both(*map(Ranging, targets))
            yield said, ex.Divide(naive, ex.Sum(targets, ex.Multiply((p(case), apart(seen, case)))))
    for table in attempt.relevant[::-1]:
        hidden = tuple(v for v in table.parents if v not in attempt.mentioned)
        if len(hidden) > 1 and worlds_of(hidden) <= 4 * _MOST_TERMS:
            states = [Ranging(variable) for variable in hidden]
            product = apart(states, *seen)
            said = (
                f"This treats {' and '.join(map(str, hidden))}, the parents of {table.variable}, "
                "as independent, and multiplies their separate probabilities. They are dependent, "
                "so weigh each case with their joint probability.",
            )
            yield said, ex.Sum(hidden, ex.Multiply((p(asked.event, *states, *seen), product)))
            if seen:
                top, bottom = (
                    ex.Sum(hidden, ex.Multiply((p(whole.event, *states), apart(states))))
                    for whole in (parts.top, parts.bottom)
                )
                yield said, ex.Divide(top, bottom)
