"""The working of means, covariances and probabilities of normal variables."""

from symbn.algebra.simplify import is_zero
from symbn.model.names import Counterfactual
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Moment
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.filtering import Filter, state_space
from symbn.topics.gaussian.tails import Tail
from symbn.topics.gaussian.working import rules
from symbn.topics.gaussian.working.kalman import FilterTable
from symbn.topics.gaussian.working.paths import Paths, paths_between
from symbn.topics.gaussian.working.smoother import SmootherTable
from symbn.topics.gaussian.working.step_tables import StepTable
from symbn.topics.gaussian.working.worlds import ThreeSteps
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import operands
from symbn.working.page import Page

_PATHS = (
    "A covariance is carried by the paths that have no collider. Each adds the product of its "
    "coefficients, times the variance of the variable from which its arrows lead away."
)


def _write(page: Page, node: ex.Expression, step: rec.Step, *before: rec.Record) -> None:
    """What a step needs comes first, as it does on a blackboard."""
    needed = list(operands(step.expression))
    if len(needed) > 4 * page.limits.terms:
        return page.fold(node, f"Written out, this has {len(needed):,} parts, and is left out.")
    for operand in needed:
        page.need(operand)
    for record in before:
        page.write_once(record)
    return page.close(node, step.expression, [step])


def _by_filter(page: Page, conditioned: Conditioned, node: Moment) -> bool:
    names = [own.name for own in node.formulas if isinstance(own, Variable)]
    # Within a derivation by conditioning, each part would have a table of its own.
    is_whole = not any(
        ex.evidence_of(own) != node.given for own in page.pending if isinstance(own, Moment)
    )
    space = state_space(conditioned, names) if is_whole else None
    if space is None or not (space.steps[1:] or space.steps[0].readings):
        return False
    detail = page.derivation.detail

    def tables() -> list[StepTable]:
        run = Filter(space)
        return [own.of(conditioned.done, run, detail) for own in (FilterTable, SmootherTable)]

    for table in page.evaluator.remember((StepTable, conditioned, space.target, detail), tables):
        if table.rows:
            page.write_once(table)
    page.state(node)
    return True


def _by_rule(page: Page, conditioned: Conditioned, node: Moment, name: str) -> bool:
    if (found := rules.RULES[name](conditioned, node)) is None:
        return False
    names = [own.name for own in node.formulas if isinstance(own, Variable)]
    before: list[rec.Record] = []
    if name == rules.ACROSS_WORLDS:
        for own in (own for own in names if isinstance(own, Counterfactual)):
            page.write_once(ThreeSteps.of(conditioned, own))
    elif name == rules.BY_PATHS:
        paths = tuple(paths_between(conditioned.equation, *names) or ())
        before += rec.remark(_PATHS), Paths((names[0], names[1]), node.given, paths)
    _write(page, node, rec.Step(found[1], rules.NormalRule(name, found[0])), *before)
    return True


def moment(page: Page, node: Moment) -> bool:
    if not page.evaluator.model.is_continuous:
        return False
    conditioned = Conditioned.of(page.evaluator, node.given)
    return (
        any(_by_rule(page, conditioned, node, name) for name in rules.LOCAL)
        or _by_filter(page, conditioned, node)
        or any(_by_rule(page, conditioned, node, name) for name in rules.RULES)
    )


def probability(page: Page, node: ex.Probability) -> bool:
    if not page.evaluator.model.is_continuous:
        return False
    tail = Tail.of(page.evaluator, node)
    rule = rules.WithoutVariance() if is_zero(tail.variance) else rules.Standardising()
    _write(page, node, rec.Step(tail.formula(), rule))
    return True
