"""Soft evidence: Jeffrey's rule, the Bayes factor, and the noisy sensor."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.simplify import complement, is_zero, reduced
from symbn.inference.updating import is_satisfiable, rest_of
from symbn.model.events import Event, Is, Ranging, joined, negated, variables_of
from symbn.model.evidence import Given, Soft
from symbn.model.variable import worlds_of
from symbn.topics.probability.questions.odds import FromOdds, Odds, by_odds
from symbn.topics.probability.working.goals import Goal
from symbn.topics.probability.working.sentences import conditioning
from symbn.topics.probability.working.soft_rules import (
    JeffreysRule,
    Reweighting,
    last_soft,
    weight_of,
)
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, plus, times, whole_number
from symbn.working.page import Page
from symbn.working.reference import Reference
from symbn.working.rules.probability import CaseAnalysis

_MOST_LINES_PIECE_BY_PIECE = 20


def _cases(page: Page, soft: Soft) -> list[tuple[Event, Value]]:
    """Each event with its number, and the rest with what it gets. Those with 0 are left out."""
    weights = [page.evaluator.constant(weight) for weight in soft.weights]
    cases = list(zip(soft.events, weights, strict=True))
    if is_satisfiable(rest_of(soft)):
        rest, variables = negated(joined("or", soft.events)), variables_of(*soft.events)
        if len(variables) == 1 and all(isinstance(event, Is) for event in soft.events):
            others = [Is(variables[0], state) for state in variables[0].states]
            others = [event for event in others if event not in soft.events]
            rest = others[0] if len(others) == 1 else rest
        cases.append((rest, complement(weights) if soft.kind == "jeffrey" else ONE))
    return [(event, weight) for event, weight in cases if not is_zero(weight)]


def _weighted(page: Page, weight: Value, node: ex.Expression) -> ex.Expression:
    return node if weight == 1 else times([page.entries.shown(weight), node])


@dataclass(frozen=True)
class _Ratio(rec.Fact):
    """Of the weights that soft evidence gives to its only two cases."""

    soft: Soft
    cases: tuple[Event, Event]
    factor: Value

    def shown(self) -> Iterator[rec.Record]:
        factor = ex.Constant(self.factor)
        if self.soft.kind == "likelihood":
            yield rec.remark(
                "Only the ratio of the likelihoods matters: a Bayes factor of ", factor, "."
            )
        else:
            yield rec.remark(
                *("Read as a noisy sensor, the report is ", factor, " times as likely given "),
                *(self.cases[0], " as given ", self.cases[1], "."),
            )

    def is_true(self, reference: Reference) -> bool:
        one, other = (ex.Constant(weight_of(self.soft, case)) for case in self.cases)
        return reference.is_equation(ex.Divide(one, other), ex.Constant(self.factor))


def derive(page: Page, node: ex.Probability) -> None:
    soft, before, after = last_soft(node.given)
    if len(soft.events) > page.limits.terms:
        return page.fold(node, "The sum over all cases of the soft evidence is left out.")
    cases = _cases(page, soft)
    if soft.kind == "jeffrey":
        if after:
            return page.expand(node, conditioning(node.event, after, (*before, soft)))
        terms = (_weighted(page, q, chance([node.event], (*before, e))) for e, q in cases)
        return page.expand(node, rec.Step(plus(terms), JeffreysRule()))
    if len(cases) == 2:
        (event, weight), (other, other_weight) = cases
        page.write_once(_Ratio(soft, (event, other), reduced(weight / other_weight)))
    odds = Odds(node.event, node.given)
    if by_odds(page, odds):
        from_odds = ex.Divide(odds, plus([whole_number(1), odds]))
        return page.expand(node, rec.Step(from_odds, FromOdds()))
    # Weights and observations commute, so the observations can go first.
    given = (*before, *after)
    shared = [(e, k) for e, k in cases if is_satisfiable(joined("and", [node.event, e]))]
    top = plus(_weighted(page, k, chance([node.event, event], given)) for event, k in shared)
    bottom = plus(_weighted(page, k, chance([event], given)) for event, k in cases)
    rule = Reweighting(soft.kind)
    step, events = rec.Step(ex.Divide(top, bottom), rule), [event for event, _ in cases]
    drafts = [page.draft()]
    drafts[0].expand(node, step)
    if drafts[0].lines - page.lines > _MOST_LINES_PIECE_BY_PIECE:
        drafts += _by_one_table(page.draft(), node, step, events, given)
    return page.adopt(min(drafts, key=lambda draft: draft.lines))


def _by_one_table(
    page: Page, node: ex.Probability, step: rec.Step, cases: list[Event], given: Given
) -> list[Page]:
    """From the joint table of the variable that is asked about and the one that is reported on."""
    asked, variables = node.event, variables_of(node.event, *cases)
    if not isinstance(asked, Is) or len(variables) != 2 or worlds_of(variables) > page.limits.terms:
        return []
    joint = chance(map(Ranging, variables), given)
    if Goal.of(joint) is None or not all(
        isinstance(case, Is) and case.variable != asked.variable for case in cases
    ):
        return []
    page.write(rec.Chain(node, (step,)))
    page.derive(page, joint)
    for case in cases:
        terms = [chance([Is(asked.variable, s), case], given) for s in asked.variable.states]
        by_cases = rec.Step(plus(terms), CaseAnalysis((asked.variable,)))
        page.expand(chance([case], given), by_cases)
    page.close(node, step.expression)
    return [page]
