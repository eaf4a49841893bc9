"""The working of effects that must be identified, and of counterfactuals."""

from dataclasses import dataclass

from symbn.asking import derivations, table_derivations
from symbn.errors import SymbnError
from symbn.model.causal_graph import CausalGraph
from symbn.model.evidence import Soft
from symbn.model.variable import worlds_of
from symbn.topics.causal import effects, values
from symbn.topics.causal.bounding import Range
from symbn.topics.causal.working.programs import ProgramSolved
from symbn.topics.causal.working.proofs import derivation_of
from symbn.topics.causal.working.three_steps import ThreeSteps
from symbn.topics.expectation.quantities import Expectation, Moment
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import operands
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page
from symbn.working.reference import Reference

_NAMES: dict[values.Reason, str] = {
    "measured": "as stated",
    "complement": "complement",
    "cases": "case analysis",
    "identification": "the formula above",
    "consistency": "consistency: a setting changes only what it affects, and only if it is new",
    "one world": "all of it lies in the world of one intervention",
    "factors": "each variable responds once, to its parents in the twin network",
    "linearity": "linearity",
    "definition": "definition",
}


@dataclass(frozen=True)
class Rewritten(rec.Rule):
    """Its form is found anew. Replay then compares the values of its two sides."""

    reason: values.Reason

    @property
    def name(self) -> str:
        return _NAMES[self.reason]

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        is_fit = values.is_beyond(reference.model, before)
        return is_fit and values.rewriting(reference.engine, before) == values.Rewriting(
            self.reason, after
        )


def _by_three_steps(page: Page, node: ex.Expression) -> bool:
    if not isinstance(node, ex.Probability | Expectation) or page.derivation.method != "auto":
        return False
    is_soft = any(isinstance(item, Soft) for item in node.given)
    steps = None if is_soft else ThreeSteps.of(page.evaluator.model, node, page.limits.rows)
    if steps is not None:
        page.write(steps)
        page.close(node, steps.arithmetic)
    return steps is not None


def _is_short(page: Page, expression: ex.Expression) -> bool:
    sums = (own for own in ex.walk(expression) if isinstance(own, ex.Sum))
    return all(worlds_of(own.variables) <= page.limits.terms for own in sums)


def _rewrite(page: Page, node: ex.Expression, found: values.Rewriting) -> None:
    """Where the joint was given as tables, a formula takes its numbers from those."""
    model, formula = page.evaluator.model, found.expression
    step = rec.Step(formula, Rewritten(found.reason))
    survey = model.survey if isinstance(model, CausalGraph) else None
    if found.reason == "identification" and survey and survey.tables:
        inner = Evaluator(survey, page.evaluator.options)
        records = derivations.of_expression(inner, formula, page.derivation)
        page.write(rec.Chain(node, (step,)), rec.About(survey, tuple(records)))
    elif any(isinstance(own, ex.Sum) for own in operands(formula)):
        page.write(rec.Chain(node, (step,)))
        page.need(formula)
    else:
        return page.expand(node, step)
    return page.state(node)


def _on_twin(page: Page, node: ex.Expression, twin: Evaluator) -> None:
    if _by_three_steps(page, node):
        return
    try:
        found = values.rewriting(page.evaluator, node) if page.derivation.method == "auto" else None
    except SymbnError:
        found = None
    if found and _is_short(page, found.expression) and page.is_defined(found.expression):
        _rewrite(page, node, found)
        return
    page.say(
        "In the twin network, each variable has a copy for each world in which it can differ. A "
        "copy has the table of its original, and one that is set is sure to be as set."
    )
    inner = Evaluator(twin.model, twin.options)
    page.write(
        rec.About(twin.model, tuple(derivations.of_expression(inner, node, page.derivation)))
    )
    page.state(node)


def _derive(page: Page, node: ex.Expression) -> bool:
    evaluator = page.evaluator
    if not values.is_beyond(evaluator.model, node):
        return False
    _, way = values.way_to(evaluator, node)
    if isinstance(way, Evaluator):
        _on_twin(page, node, way)
    elif isinstance(way, Range):
        if way.program:
            page.write(ProgramSolved(node, way, evaluator.model, page.limits.rows))
            page.say("Every model with these numbers gives the same value.")
        else:
            page.say("The numbers of the model give the chance of each response that this needs.")
        page.state(node)
    else:
        found = values.rewriting(evaluator, node)
        assert found is not None
        term = effects.term_of(node) if isinstance(node, ex.Probability) else None
        if found.reason == "identification" and term:
            proved = effects.identification(evaluator, term)
            page.write_once(derivation_of(proved, evaluator.model, page.limits.lines))
        _rewrite(page, node, found)
    return True


def probability(page: Page, node: ex.Probability) -> bool:
    return _derive(page, node)


def moment(page: Page, node: Moment) -> bool:
    return _derive(page, node)


def table(page: Page, node: ex.Expression) -> bool:
    is_beyond = any(values.is_beyond(page.evaluator.model, own) for own in ex.walk(node))
    if is_beyond:
        table_derivations.row_by_row(page, node)
    return is_beyond
