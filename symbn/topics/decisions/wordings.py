"""The questions of this topic in plain words, for exam papers."""

from dataclasses import replace

from symbn.asking import phrases as say
from symbn.asking.phrases import Description, Descriptions, Tasks, fill, sentences
from symbn.model.base import Model
from symbn.model.events import Is, Ranging
from symbn.topics.decisions.expected_utility import (
    ExpectedUtility,
    diagram_of,
    open_decisions,
    unseen,
)
from symbn.topics.decisions.questions.at_best import AtBest
from symbn.topics.decisions.questions.information import ValueOfInformation
from symbn.topics.decisions.questions.policies import PolicyOf
from symbn.working.records import Text

_KNOWN = "What is given is known when the remaining decisions are taken."


def _choices(chosen: tuple[Is | Ranging, ...]) -> Text:
    return say.series(
        say.spelled_out(own) if isinstance(own, Is) else fill("a state of {}", own.variable)
        for own in chosen
    )


def _expected_utility(node: ExpectedUtility, model: Model) -> Description:
    condition = say.given(node.given)
    is_open = open_decisions(diagram_of(model, "EU"), node.known)
    noun = fill("the {}expected utility{}", "maximum " if is_open else "", condition)
    if node.chosen:
        noun = fill("the expected utility of choosing {}{}", _choices(node.chosen), condition)
    conventions = sentences(
        "Every other decision is taken optimally." if is_open and node.chosen else "",
        _KNOWN if is_open and node.given else "",
    )
    return Description(noun, (), conventions)


def _information(node: ValueOfInformation, model: Model) -> Description:
    decision = node.decision(diagram_of(model, "VPI"))
    news = (*say.names(node.variables), " together" if node.variables[1:] else "")
    template = "the value of perfect information about {}, learned before the decision {}{}"
    return Description(fill(template, news, decision, say.after_comma(node.given)))


def _at_best(node: AtBest, model: Model) -> Description:
    setting: Text = ("Suppose that every decision follows its optimal policy.",)
    if node.chosen:
        template = "Suppose that {} is chosen, and that every other decision is taken optimally."
        setting = fill(template, _choices(node.chosen))
    inner = say.about("the resulting value of {}", node.body, model)
    return replace(inner, setting=sentences(setting, inner.setting))


def _policy(question: PolicyOf, model: Model) -> Text:
    diagram, decision = diagram_of(model, "policy"), question.decision
    condition, template = say.given(question.given), "Find an optimal choice for the decision {}{}."
    rows: Text = ()
    if seen := tuple(unseen(diagram, decision, question.given)):
        template = "Find an optimal policy for the decision {}{}."
        has_past = any(variable.name in model.choices for variable in seen)
        even = " that can arise, even after a poor earlier choice" if has_past else ""
        rows = fill("Give a best choice for {}{}.", say.every_state(seen), even)
    is_last = open_decisions(diagram, question.given)[-1] == decision
    return sentences(
        fill(template, decision, condition),
        rows,
        "" if is_last else "Later decisions are taken optimally.",
        "Where choices tie, any one will do.",
    )


TASKS: Tasks = {PolicyOf: _policy}
DESCRIPTIONS: Descriptions = {
    ExpectedUtility: _expected_utility,
    ValueOfInformation: _information,
    AtBest: _at_best,
}
