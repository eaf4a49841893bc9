"""Known mistakes about causes, in a number, a formula or a set to adjust for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypeAlias

from symbn.asking.attempts import Attempt, Mistake, MistakenAnswers, Rewrites, in_each
from symbn.asking.shapes.paths import with_confounding
from symbn.asking.shapes.sets import NameSets
from symbn.graph.paths import open_path
from symbn.graph.projection import Nodes, Projection
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.events import Ranging, variables_of
from symbn.model.evidence import Do, Soft, observed
from symbn.model.statement import Statement
from symbn.topics.causal.counterfactuals import actual, as_intervention, counterfactuals_in
from symbn.topics.causal.criteria import NOTHING, Effect
from symbn.topics.causal.judge import Judge
from symbn.topics.causal.questions.criteria import Adjustment, BackDoors, IsBackDoor
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.causal.shapes import EffectFormula
from symbn.topics.expectation.quantities import Expectation
from symbn.topics.independence.working.valves import path_of
from symbn.working import expressions as ex
from symbn.working.building import chance
from symbn.working.records import Names, Text

_Fault: TypeAlias = Literal["mediator", "collider", "weights"]
_Asked: TypeAlias = ex.Probability | Expectation

_MOST_NODES = 40


def _effect(model: Model, x: Nodes, y: Nodes) -> Effect | None:
    causes = model.causes
    if causes is None or len(causes.observed) > _MOST_NODES or not (x and y and x.isdisjoint(y)):
        return None
    graph = Projection.of(causes)
    return Effect(graph, x, y) if x | y <= graph.nodes else None


def _fault_of(model: Model, effect: Effect, names: Nodes) -> tuple[_Fault, Text] | None:
    graph, causes = effect.graph, model.causes
    assert causes is not None
    between = (graph.ancestors(effect.y, graph.nodes) & effect.affected) - effect.x
    adjusts = "This adjusts for ", Names(graph.in_order(names))
    if mediators := graph.in_order(names & between):
        said = " is a mediator, so holding it fixed takes away a part of the effect."
        return "mediator", (*adjusts, ". ", Names(mediators[:1]), said)
    parents = causes.full.parents.items()
    others = Dag(
        {n: [p for p in own if p not in effect.x or n not in between] for n, own in parents}
    )
    path = open_path(others, Statement(*map(graph.in_order, (effect.x, effect.y, names))))
    if path and (valve := next((v for v in path.valves if v.kind == "convergent"), None)):
        shown = with_confounding(path_of(path), {*causes.confounders, *model.confounders})
        return "collider", (
            *adjusts,
            ", which opens ",
            shown,
            " at the collider ",
            Names((valve.node,)),
            ".",
        )
    return None


def _wrong_sets(model: Model, effect: Effect, fault: _Fault) -> Iterator[tuple[Text, Nodes]]:
    """One variable by itself, and beside a right set."""
    graph, right = effect.graph, effect.adjustment(NOTHING) or NOTHING
    if fault == "weights":
        said = (
            "This weights each stratum by its share among the treated, which only gives back the "
        )
        yield from [((said, "association. Weight it by its share in everyone."), right)] * bool(
            right
        )
        return
    others = graph.nodes - effect.x - effect.y
    sets = (base | {name} for base in (NOTHING, right) for name in graph.in_order(others))
    for names in dict.fromkeys([*sets, others]):
        if (found := _fault_of(model, effect, names)) and found[0] == fault:
            yield found[1], names


def _adjusted(model: Model, asked: _Asked, fault: _Fault) -> Rewrites:
    if any(isinstance(item, Soft) for item in asked.given):
        return
    done = [item.settings for item in asked.given if isinstance(item, Do)]
    seen, outcome = observed(asked.given), ex.mentioned(replace(asked, given=()))
    x, y, w = (
        frozenset(v.name for v in own)
        for own in (variables_of(*done), outcome, variables_of(*seen))
    )
    effect = _effect(model, x, y)
    for text, names in _wrong_sets(model, effect, fault) if effect else ():
        if names.isdisjoint(w) and len(names) < 8:
            over = tuple(own for own in model.variables if own.name in names)
            strata = list(map(Ranging, over))
            weight = chance(strata, [*done, *seen] if fault == "weights" else seen)
            within = replace(asked, given=(*done, *seen, *strata))
            yield text, ex.Sum(over, ex.Multiply((within, weight)))


def _adjusting(fault: _Fault) -> Mistake:
    @in_each(ex.Probability, Expectation, is_worked=True)
    def in_numbers(attempt: Attempt, asked: _Asked) -> Rewrites:
        return _adjusted(attempt.model, asked, fault)

    def mistake(attempt: Attempt) -> MistakenAnswers:
        model, question = attempt.model, attempt.question
        if isinstance(question, Identify):
            judge = Judge(model, question.effect)
            for text, formula in _adjusted(model, question.effect, fault):
                yield text, EffectFormula(formula, judge)
        elif not isinstance(question, Adjustment | BackDoors | IsBackDoor):
            yield from in_numbers(attempt)
        elif fault != "weights" and isinstance(question, IsBackDoor):
            effect, names = question.effect(model), frozenset(question.given)
            if names <= effect.graph.nodes and (found := _fault_of(model, effect, names)):
                yield from [(found[1], True)] * (found[0] == fault)
        elif fault != "weights":
            for text, names in _wrong_sets(model, question.effect(model), fault):
                yield text, names if isinstance(question, Adjustment) else NameSets([tuple(names)])

    return mistake


def seeing_for_doing(attempt: Attempt) -> MistakenAnswers:
    if isinstance(question := attempt.question, Identify):
        given = (own.settings if isinstance(own, Do) else own for own in question.effect.given)
        formula = replace(question.effect, given=tuple(given))
        said = "This is ", formula, ", which observes what should be set."
        yield said, EffectFormula(formula, Judge(attempt.model, question.effect))


@in_each(ex.Probability, Expectation)
def doing_for_imagining(attempt: Attempt, asked: _Asked) -> Rewrites:
    model, seen = attempt.model, observed(asked.given)
    if not counterfactuals_in(bare := replace(asked, given=())) or not seen:
        return
    if (done := as_intervention(model, bare)) is None:
        return
    taken = set(ex.mentioned(done))
    kept = [own for own in seen if taken.isdisjoint(actual(model, v) for v in variables_of(own))]
    for given in dict.fromkeys([done.given, (*done.given, *kept)]):
        said = (
            ", an intervention on a new case. A counterfactual is about the case that was seen: "
            "first learn about its noise from the evidence, and then intervene."
        )
        yield ("This answers ", own := replace(done, given=given), said), own


def control_first(attempt: Attempt) -> MistakenAnswers:
    match attempt.question:
        case ex.Add((left, ex.Negative(right))) if not attempt.is_worked and (
            counterfactuals_in(attempt.question)
            or any(isinstance(own, Do) for own in ex.evidence_of(left))
        ):
            said = "This has the wrong sign. An effect is the treated less the control."
            yield said, attempt.asking(ex.Add((right, ex.Negative(left))))


MISREADINGS: dict[str, Mistake] = {
    "intervention-for-counterfactual": doing_for_imagining,
    "seeing-for-doing": seeing_for_doing,
}
MISTAKES: dict[str, Mistake] = {
    "reversed-difference": control_first,
    "adjusted-for-mediator": _adjusting("mediator"),
    "adjusted-for-collider": _adjusting("collider"),
    "weighted-by-treated": _adjusting("weights"),
}
