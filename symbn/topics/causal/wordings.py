"""The questions of this topic in plain words, for exam papers."""

from collections.abc import Callable
from typing import Any

from symbn.asking import phrases as say
from symbn.asking.phrases import (
    Description,
    Descriptions,
    Tasks,
    fill,
    group,
    sentences,
    true_or_false,
)
from symbn.model.base import Model
from symbn.model.events import Indicator
from symbn.topics.causal.questions import criteria, measures
from symbn.topics.causal.questions.bounds import Bounds
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.expectation.quantities import shown
from symbn.topics.independence.wordings import Wording
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.records import Text

_AS_DIFFERENCE = "Take the effect as a difference."
_NO_DESCENDANTS = (
    "Neither an instrument nor what it is conditioned on may be a descendant of the treatment or "
    "of the outcome."
)


def _effect(question: criteria.OfEffect[Any]) -> Text:
    return fill("the effect of {} on {}", group(question.x), group(question.y))


def _hidden(model: Model) -> Text:
    hidden = [own for own in model.variables if own.name in model.roles.hidden]
    if not hidden:
        return ()
    return fill("{} {} not observed.", say.names(hidden), "are" if hidden[1:] else "is")


def _search(template: str) -> Wording:
    return lambda question, model: sentences(_hidden(model), fill(template, _effect(question)))


def _test(door: str) -> Wording:
    def worded(question: criteria.Test, model: Model) -> Text:
        members = rec.Names(question.given, is_set=True)
        tested = fill("the set {}", members) if question.given else "the empty set"
        template = "{} satisfies the {} criterion for {}"
        return sentences(_hidden(model), true_or_false(template, tested, door, _effect(question)))

    return worded


def _is_instrument(question: criteria.IsInstrument, model: Model) -> Text:
    condition = say.given((), question.given) or ", with nothing conditioned on"
    template = "{} is an instrument for {}{}"
    claim = true_or_false(template, group(question.names), _effect(question), condition)
    return sentences(_hidden(model), _NO_DESCENDANTS, claim)


def _identify(question: Identify, model: Model) -> Text:
    template = (
        "Using the graph alone, express {} in terms of the joint distribution of the observed "
        "variables, with no intervention left in the formula. If that cannot be done, say that it "
        "is not identifiable."
    )
    ranging = ex.free_variables(question.effect)
    scope = fill("A formula must hold for {}.", say.every_state(ranging)) if ranging else ()
    return sentences(_hidden(model), fill(template, question.effect), scope)


def _bounds(question: Bounds, model: Model) -> Text:
    own = say.about("the tightest lower and upper bounds on {}", question.subject, model)
    known = "the given numbers"
    if model.tables and model.roles.hidden:
        known = "the joint distribution of the observed variables"
    scope = f"Allow every causal model that has this graph and agrees with {known}."
    return sentences(
        _hidden(model), own.setting, fill("Find {}.", own.noun), own.conventions, scope
    )


def _contrast(node: measures.Measure) -> Text:
    return fill("{} rather than {}", say.spelled_out(node.treated), say.spelled_out(node.control))


def _outcome(node: measures.Measure) -> Text:
    if isinstance(node.outcome, Indicator):
        return say.chance(node.outcome.event)
    return fill("the expected value of {}", shown(node.outcome))


def _of_effect(name: str, node: measures.Measure, tail: Text = ()) -> Text:
    cases = say.after_comma(node.given)
    return fill("the {} of {} on {}{}{}", name, _contrast(node), _outcome(node), tail, cases)


def _on_treated(node: measures.Measure, model: Model) -> Description:
    tail = fill(", among the treated (those with {})", say.spelled_out(node.treated))
    return Description(_of_effect("average causal effect", node, tail), (), (_AS_DIFFERENCE,))


def _causation(kind: str) -> Callable[[Any, Model], Description]:
    def described(node: measures.Measure, model: Model) -> Description:
        assert isinstance(node.outcome, Indicator)
        template = "the probability of {} of the treatment {}, for the outcome {}{}"
        outcome, cases = say.spelled_out(node.outcome.event), say.after_comma(node.given)
        return Description(fill(template, kind, _contrast(node), outcome, cases))

    return described


def _mediated(kind: str) -> Callable[[Any, Model], Description]:
    def described(node: measures.Mediated, model: Model) -> Description:
        role = "mediators" if node.mediators[1:] else "mediator"
        tail = fill(", with {} as the {}", say.names(node.mediators), role)
        template = "Take the effect as a difference from the baseline {}."
        baseline = fill(template, say.spelled_out(node.control))
        return Description(_of_effect(f"natural {kind} effect", node, tail), (), baseline)

    return described


TASKS: Tasks = {
    criteria.BackDoors: _search(
        "List all the minimal sets of observed variables that satisfy the back-door criterion for "
        "{}. The empty set counts as a set. If no set satisfies it, say so."
    ),
    criteria.Adjustment: _search(
        "Find a set of observed variables that satisfies the back-door criterion for {}. Any such "
        "set will do, and it may be empty. If there is none, say so."
    ),
    criteria.FrontDoors: _search(
        "List all the minimal sets of observed variables that satisfy the front-door criterion for "
        "{}. If no set satisfies it, say so."
    ),
    criteria.Instruments: _search(
        "List every observed variable that can serve as an instrument for {}, each with a set to "
        f"condition on if it needs one. {_NO_DESCENDANTS} If there is no instrument, say so."
    ),
    criteria.IsBackDoor: _test("back-door"),
    criteria.IsFrontDoor: _test("front-door"),
    criteria.IsInstrument: _is_instrument,
    Identify: _identify,
    Bounds: _bounds,
}
DESCRIPTIONS: Descriptions = {
    measures.AverageEffect: lambda node, model: Description(
        _of_effect("average causal effect", node), (), (_AS_DIFFERENCE,)
    ),
    measures.EffectOnTreated: _on_treated,
    measures.Necessity: _causation("necessity"),
    measures.Sufficiency: _causation("sufficiency"),
    measures.NecessityAndSufficiency: _causation("necessity and sufficiency"),
    measures.DirectEffect: _mediated("direct"),
    measures.IndirectEffect: _mediated("indirect"),
}
