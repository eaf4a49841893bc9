"""The value of a probability or moment that no table gives: an effect, or a counterfactual.

`way_to` finds the first way that settles it. The value and the working both follow that way.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge, Undecided
from symbn.inference.updating import check_one_kind, is_beyond_tables
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.events import Assignment, Is
from symbn.model.evidence import Do
from symbn.model.twin import Unsettled
from symbn.render.notation import question_text
from symbn.render.values import value_text
from symbn.topics.causal import counterfactuals, effects
from symbn.topics.causal.bounding import Range, range_of, responses_of
from symbn.topics.causal.programs import NotLinear
from symbn.topics.causal.responses import probability_of
from symbn.topics.expectation.quantities import Expectation, Moment
from symbn.working import expressions as ex
from symbn.working.building import at_states, key, one_minus
from symbn.working.evaluation import Evaluable, Evaluator

Reason = Literal[
    "measured", "complement", "cases", "identification", "consistency", "one world", "factors",
    "linearity", "definition",
]  # fmt: skip


@dataclass(frozen=True)
class Rewriting:
    reason: Reason
    expression: ex.Expression


def is_beyond(model: Model, node: ex.Question) -> bool:
    is_kind = isinstance(node, ex.Probability | Moment)
    return is_kind and is_beyond_tables(model, ex.mentioned(node), ex.evidence_of(node))


def on_twin(evaluator: Evaluator, node: ex.Expression) -> Evaluator | None:
    """For the twin network, if the tables give one."""
    variables = ex.mentioned(node)
    with suppress(Unsettled):
        if evaluator.model.tables:
            return evaluator.about(("twin", variables), lambda own: own.finite_part(variables))
    return None


def measured(model: Model, node: ex.Probability) -> Rewriting | None:
    """What the file states for it, or for the other state of a variable that has two."""
    listed = model.measurements if isinstance(model, CausalGraph) else ()
    stated = {key(probability_of(own)): own for own in listed}
    if own := stated.get(key(node)):
        return Rewriting("measured", ex.Constant(own.value, own.written))
    if isinstance(event := node.event, Is) and event.variable.size == 2:
        (other,) = set(event.variable.states) - {event.state}
        if key(opposite := ex.Probability(Is(event.variable, other), node.given)) in stated:
            return Rewriting("complement", one_minus(opposite))
    return None


def _of_counterfactual(model: Model, node: ex.Probability) -> Rewriting | None:
    if (plainer := counterfactuals.by_consistency(model, node)) != node:
        return Rewriting("consistency", plainer)
    if done := counterfactuals.as_intervention(model, node):
        return Rewriting("one world", done)
    formula = counterfactuals.by_factors(model, node)
    return Rewriting("factors", formula) if formula else None


def rewriting(evaluator: Evaluator, node: ex.Expression) -> Rewriting | None:
    """The node in terms of plainer ones, if there is a way."""
    model = evaluator.model
    if isinstance(node, Expectation):
        if linear := counterfactuals.by_linearity(node):
            return Rewriting("linearity", linear)
        return Rewriting("definition", counterfactuals.by_values(node))
    if isinstance(node, Moment):
        definition = node.definition(model)
        return Rewriting("definition", definition) if definition else None
    assert isinstance(node, ex.Probability)
    effects.check_not_soft(node.given)
    if counterfactuals.counterfactuals_in(node):
        return _of_counterfactual(model, node)
    if (stated := measured(model, node)) or model.worlds is None:
        return stated
    if (term := effects.term_of(node)) is None:
        return Rewriting("cases", effects.by_cases(node))
    return Rewriting("identification", effects.formula_for(evaluator, node, term))


def check_askable(model: Model, node: ex.Expression) -> None:
    for own in ex.walk(node):
        if isinstance(own, ex.Probability | Moment):
            check_one_kind(ex.mentioned(own), ex.evidence_of(own))
    if not model.tables:
        effects.check_observed(effects.causes_of(model, "this"), ex.mentioned(node))
    if model.is_bare:
        raise QuestionError(
            f"{question_text(node)} has no value, since the graph has no numbers. Put a joint "
            "table beside it or, for the formula of an effect, ask for identify(P(Y | do(X)))."
        )


def _by_rewriting(evaluator: Evaluator, node: ex.Expression) -> Value:
    found = rewriting(evaluator, node)
    if found is None:
        raise Unsettled(f"the numbers of the model do not settle {question_text(node)}.")
    if found.reason == "identification" and isinstance(node, ex.Probability):
        term = effects.term_of(node)
        assert term is not None
        return effects.identified_value(evaluator, node, term)
    return evaluator.simplified(ex.Sum((), found.expression), {})


def known_value(evaluator: Evaluator, node: ex.Expression) -> Value | None:
    """That of a part which is neither an effect nor a counterfactual."""
    model = evaluator.model
    for own in ex.walk(node):
        definition = own.definition(model) if isinstance(own, Evaluable) else None
        is_effect = any(isinstance(item, Do) for item in ex.evidence_of(own))
        if is_beyond(model, own) or is_effect:
            return None
        if definition and known_value(evaluator, definition) is None:
            return None
    return evaluator.simplified(node, {})


def range_for(evaluator: Evaluator, node: ex.Expression) -> Range:
    def make() -> Range:
        return range_of(evaluator, node, lambda part: known_value(evaluator, part))

    return evaluator.remember(("range", node), make)


class _WithoutPrograms(Evaluator):
    def beyond_tables(self, node: ex.Expression, at: Assignment) -> Value:
        check_askable(self.model, node := at_states(node, at))
        twin = on_twin(self, node)
        return twin.simplified(node, {}) if twin else _by_rewriting(self, node)


def without_programs(evaluator: Evaluator, node: ex.Expression) -> Value:
    """Its value by formulas and twin networks alone."""
    own = _WithoutPrograms(evaluator.model, evaluator.options)
    own.bindings = evaluator.bindings
    return own.simplified(node, {})


def _may_be_pinned(model: Model, node: ex.Expression) -> bool:
    """An effect is refused by the graph alone, unless a trial or the like adds to the joint."""
    has_more = isinstance(model, CausalGraph) and bool(model.measurements)
    return has_more or bool(counterfactuals.counterfactuals_in(node))


def way_to(evaluator: Evaluator, node: ex.Expression) -> tuple[Value, Evaluator | Range | None]:
    """Its value, and the twin network or linear program that gave it. None is for a rewriting."""
    check_askable(model := evaluator.model, node)
    if isinstance(model, CausalGraph) and model.measurements:
        with suppress(TooLarge):
            responses_of(evaluator)
    if twin := on_twin(evaluator, node):
        return twin.simplified(node, {}), twin
    try:
        return _by_rewriting(evaluator, node), None
    except (Unsettled, ImpossibleEvidence):
        if not _may_be_pinned(model, node):
            raise
    try:
        found = range_for(evaluator, node)
    except Undecided:
        raise Undecided(
            f"whether the numbers settle {question_text(node)} may depend on the symbols. Give "
            "them values with 'where'."
        ) from None
    except (NotLinear, TooLarge):
        raise Unsettled(
            f"no formula gives {question_text(node)} from the numbers of the model. Write each "
            "variable as a function of its parents and of noise, or ask for bounds(…)."
        ) from None
    if not is_zero(found.upper - found.lower):
        lower, upper = map(value_text, (found.lower, found.upper))
        raise Unsettled(
            f"the numbers of the model do not settle {question_text(node)}: it may be anything "
            f"from {lower} to {upper}. Ask for bounds(…), or write each "
            "variable as a function of its parents and of noise."
        )
    return found.lower, found


def value(evaluator: Evaluator, node: ex.Expression) -> Value:
    """What the evaluator asks for. Nothing ranges in the node."""
    return way_to(evaluator, node)[0]
