"""A probability as the sum over the worlds in which its event holds."""

from dataclasses import dataclass

from symbn.errors import QuestionError, count_text
from symbn.inference.updating import interventions
from symbn.model.events import Ranging, holds_at, literals, variables_of
from symbn.model.evidence import Do, events_in, observed
from symbn.model.table import parent_states
from symbn.model.variable import worlds_of
from symbn.topics.probability.working.goals import Goal
from symbn.topics.probability.working.products import Factorisation
from symbn.topics.probability.working.sentences import conditioning
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, plus, times
from symbn.working.page import Page
from symbn.working.reference import Reference
from symbn.working.rules.networks import NetworkChainRule
from symbn.working.rules.probability import CasesSummed

_MOST_WORLDS = 4096
_MOST_NAMED = 4


@dataclass(frozen=True)
class MatchingWorlds(rec.Rule):
    """A term for each world of the `variables` in which the event holds, or its number."""

    name = "sum over the matching worlds"

    variables: ex.Variables

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability) or observed(before.given):
            return False
        if isinstance(after, ex.Sum):
            is_whole = set(ex.mentioned(after)) == set(reference.model.variables)
            return is_whole and CasesSummed(after.variables).allows(before, after, reference)
        done = interventions(before.given)
        every = (
            dict(zip(self.variables, states, strict=True))
            for states in reference.model.worlds or parent_states(self.variables)
        )
        expected = [
            chance([literals(world)], before.given)
            for world in every
            if holds_at(before.event, world | done)
        ]
        terms = after.terms if isinstance(after, ex.Add) else (after,)[: len(expected)]
        return len(terms) == len(expected) and all(map(reference.is_equation, expected, terms))


def derive(page: Page, node: ex.Probability) -> None:
    done = tuple(item for item in node.given if isinstance(item, Do))
    if evidence := observed(node.given):
        return page.expand(node, conditioning(node.event, evidence, done))
    model = page.entries.covering(variables_of(node.event, *events_in(done)))
    settings = interventions(done)
    variables = tuple(v for v in model.variables if v not in settings)
    if model.tables and worlds_of(variables) > _MOST_WORLDS:
        raise QuestionError(
            f"this network has {count_text(worlds_of(variables))} worlds, and the method worlds "
            f"lists {_MOST_WORLDS:,} at most. Choose elimination."
        )
    every = model.worlds or parent_states(variables)
    worlds = [dict(zip(variables, states, strict=True)) for states in every]
    worlds = [world for world in worlds if holds_at(node.event, world | settings)]
    if len(worlds) > page.limits.rows:
        return page.fold(node, f"The sum over {len(worlds):,} matching worlds is left out.")
    total = plus(chance([literals(world)], done) for world in worlds)
    step = rec.Step(total, MatchingWorlds(variables))
    if not worlds or not variables or (model.worlds and len(worlds) <= _MOST_NAMED):
        return page.close(node, total, [step]) if variables else page.state(node)
    goal = Goal(tuple(map(Ranging, variables)), (), done)
    entry: ex.Expression = goal.expression
    if model.tables:
        parts = Factorisation(model, goal)
        entry = times(map(parts.entry, parts.tables))
        page.write(
            rec.Chain(goal.expression, (rec.Step(entry, NetworkChainRule(is_cut=bool(done))),))
        )
    rows = (rec.Row(tuple(w.values()), (page.cell(goal.expression, entry, w),)) for w in worlds)
    page.say("The worlds that count for ", node, ":")
    page.write(rec.Tabulation(variables, (goal.expression,), tuple(rows)))
    numbers = page.numbers(total, {})
    return page.close(node, numbers, [rec.Step(numbers, step.rule)])
