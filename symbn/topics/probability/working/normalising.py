"""From the joint of the targets and the evidence to a conditional probability."""

from collections.abc import Callable, Sequence

from symbn.inference.conditional import assignments
from symbn.model.events import joined
from symbn.model.variable import worlds_of
from symbn.topics.probability.working.goals import Goal, variables_in
from symbn.topics.probability.working.sentences import conditioning
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, plus, summed
from symbn.working.page import Page
from symbn.working.rules.probability import CaseAnalysis, CasesSummed
from symbn.working.rules.substitution import Normalising

FOLDED = "The arithmetic would run to pages, and is left out."

_MOST_CASES = 8

WorkOut = Callable[[Goal], bool]
"""Writes the working of the joint of a goal, and says whether its values are then known."""


def _of_evidence(page: Page, goal: Goal) -> None:
    """The probability of the evidence, from the joint in which the targets range."""
    targets, evidence = variables_in(goal.targets), goal.of_evidence()
    total = summed(targets, goal.joint().expression)
    step = rec.Step(total, CasesSummed(targets))
    if evidence.ranging:
        page.write(rec.Chain(evidence.expression, (step,)))
        page.write(page.tabulated(evidence.expression, total, evidence.ranging))
        return
    if worlds_of(targets) <= 4:
        total = plus(at_states(goal.joint().expression, at) for at in assignments(targets, "a sum"))
        step = rec.Step(total, CaseAnalysis(targets))
    page.close(evidence.expression, total, [step])


def derive(
    page: Page,
    left: ex.Expression,
    goal: Goal,
    before: Sequence[rec.Step],
    work_out: WorkOut,
    all_cases: bool = False,
) -> None:
    """`before` leads from `left` to the goal. A table that is folded is left to the caller.

    The targets range in the joint if `all_cases` says so, or if their cases are few.
    """
    steps, right = list(before), goal.expression
    if goal.evidence:
        steps.append(conditioning(joined("and", goal.targets), goal.evidence, goal.done))
    quotient = steps[-1].expression if goal.evidence else right
    if steps:
        page.write(rec.Chain(left, tuple(steps)))
    every_case = goal.with_targets_ranging()
    is_whole = all_cases or every_case == goal
    if goal.evidence and (is_whole or worlds_of(variables_in(goal.targets)) <= _MOST_CASES):
        is_known = work_out(every_case)
        if is_known:
            _of_evidence(page, every_case)
    else:
        is_known = work_out(goal) and (not goal.evidence or work_out(goal.of_evidence()))
    if not is_known:
        page.say_folded(FOLDED)
        if not goal.ranging:
            page.state(left)
    elif steps and goal.ranging:
        page.say("Normalising:" if goal.evidence else "So:")
        page.write(page.tabulated(left, quotient, ex.free_variables(left)))
    elif steps:
        page.close(left, quotient, rule=Normalising() if goal.evidence else None)
