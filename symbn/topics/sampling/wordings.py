"""The questions of this topic in plain words, for exam papers."""

from collections.abc import Iterable

from symbn.asking import phrases as say
from symbn.asking.phrases import Description, Descriptions, Tasks, fill, sentences
from symbn.model.base import Model
from symbn.model.events import Assignment, Is, literals, variables_of
from symbn.model.evidence import observed
from symbn.model.variable import Variable
from symbn.topics.sampling.questions.case import Case
from symbn.topics.sampling.questions.chain_facts import ChainOf
from symbn.topics.sampling.questions.draws import Draws
from symbn.topics.sampling.questions.gibbs import GibbsDraw
from symbn.topics.sampling.questions.particles import questions as particles
from symbn.topics.sampling.questions.particles.step import Step, listed, plan_of
from symbn.topics.sampling.questions.transition import Transition, TransitionEntry
from symbn.topics.sampling.questions.weights import EstimateFrom, WeightOf
from symbn.working import records as rec
from symbn.working.records import Text

_METHODS = {
    "forward": "forward (prior) sampling",
    "rejection": "rejection sampling",
    "weighting": "likelihood weighting",
    "gibbs": "Gibbs sampling",
}
_MOST_STATES_LISTED = 6


def _sample(states: Assignment) -> Text:
    return fill("({})", literals(states))


def _state_order(variables: Iterable[Variable]) -> Text:
    """`true, false`, or such a list for each kind of variable."""

    def written(states: tuple[str, ...]) -> str:
        is_run = all(map(str.isdigit, states)) and len(states) > _MOST_STATES_LISTED
        if is_run and list(map(int, states)) == list(range(int(states[0]), int(states[-1]) + 1)):
            return f"{states[0]}, {states[1]}, …, {states[-1]}"
        return ", ".join(states)

    kinds: dict[tuple[str, ...], list[Variable]] = {}
    for variable in variables:
        kinds.setdefault(tuple(variable.states), []).append(variable)
    if len(kinds) == 1:
        return (written(*kinds),)
    orders = (fill("{} for {}", written(states), say.names(own)) for states, own in kinds.items())
    return rec.joined(orders, "; ")


def _joint_order(variables: tuple[Variable, ...]) -> Text:
    if not variables[1:]:
        return _state_order(variables)
    template = "{}, with the later of {} changing faster"
    return fill(template, _state_order(variables), say.names(variables))


def _intervals(variables: Iterable[Variable]) -> Text:
    template = (
        "To draw a variable, divide [0, 1) among its states in the order {}. Each interval is as "
        "long as the state's probability and includes its left end."
    )
    return fill(template, _state_order(variables))


def _draws(question: Draws, model: Model) -> Text:
    method, start = question.method, question.start or {}
    case = Case.of(model, question.given, (*question.order, *start))
    fixed = case.settings if method == "rejection" else case.fixed
    every = question.order or case.in_order(case.model.variables)
    order = tuple(variable for variable in every if variable not in fixed)
    outcome = "are accepted" if method == "rejection" else "these numbers give"
    rule: Text = ()
    if method == "gibbs":
        rule = fill("The chain starts from {}, which does not count as a sample.", _sample(start))
    elif question.early:
        rule = ("Abandon a sample as soon as it contradicts the evidence.",)
    elif method == "rejection":
        rule = ("Complete each sample, even one that contradicts the evidence.",)
    return sentences(
        fill("Carry out {}{}.", _METHODS[method], say.after_comma(question.given)),
        fill("For each sample, draw {}.", say.in_turn(order)),
        rule,
        fill("Use the random numbers {}, one for each draw.", rec.separated(question.numbers)),
        _intervals(order),
        f"List in order all the complete samples that {outcome}.",
    )


def _gibbs(node: GibbsDraw, model: Model) -> Description:
    variable, rest = node.target.variable, say.after_comma(node.given)
    if isinstance(node.target, Is):
        template = "the probability that a Gibbs sampler, in redrawing {}, draws {}{}"
        return Description(fill(template, variable, say.spelled_out(node.target), rest))
    template = "the distribution from which a Gibbs sampler redraws {}{}"
    return Description(fill(template, variable, rest))


def _chain(chain: ChainOf) -> Text:
    step = fill("redraws {}", say.in_turn(chain.variables))
    if chain.scan == "random":
        step = ("redraws one of these variables, chosen uniformly at random",)
    template = "A Gibbs sampler runs over {}{}. Each step {}."
    return fill(template, say.names(chain.variables), say.after_comma(chain.given), step)


def _transition(question: Transition, model: Model) -> Text:
    return sentences(
        _chain(question),
        "Find the transition matrix of one step, with a row for each state before the step and a "
        "column for each state after it.",
        fill("List the states in the order {}.", _joint_order(question.variables)),
    )


def _transition_entry(node: TransitionEntry, model: Model) -> Description:
    ends = (_sample(node.world(states)) for states in (node.before, node.after))
    noun = fill("the probability that one step leads from {} to {}", *ends)
    return Description(noun, _chain(node))


def _weight(node: WeightOf, model: Model) -> Description:
    template = "the weight that likelihood weighting gives to the sample ({}){}"
    return Description(fill(template, node.sample, say.after_comma(node.given)))


def _estimate(node: EstimateFrom, model: Model) -> Description:
    has_weights = any(own.weight.value != 1 for own in node.samples)
    samples = (
        (*_sample(own.states), *((" with weight ", own.weight) if has_weights else ()))
        for own in node.samples
    )
    source = "Likelihood weighting has drawn" if node.weighting else "You are given"
    rule, seen = "", set(variables_of(*observed(node.given)))
    if node.weighting and has_weights:
        rule = "Each of these weights is still to be multiplied by the sample's likelihood weight."
    elif not node.weighting and any(seen - own.states.keys() for own in node.samples):
        rule = "A sample that leaves out an observed variable agrees with the evidence on it."
    setting = sentences(fill("{} these samples: {}.", source, rec.joined(samples, "; ")), rule)
    subject = (*say.chance(node.event), *say.given(node.given))
    return Description(fill("the estimate that these samples give of {}", subject), setting)


def _filter(step: Step, model: Model) -> Text:
    """The stages of a step, as instructions."""
    plan = plan_of(step, model)
    start = listed(step.variables, step.particles)
    stages = [fill("A particle filter has the particles {}.", start)]
    if step.given:
        stages.append(fill("It is{}.", say.given(step.given)))
    if step.move:
        template = "Move each particle in turn by drawing {}, with the random numbers {}."
        stages.append(fill(template, say.in_turn(plan.drawn), rec.separated(step.move)))
        stages.append(_intervals(plan.drawn))
    if plan.sensors:
        stages.append(fill("Weight the particles by the evidence on {}.", say.names(plan.sensors)))
    if step.resample:
        parts: Text = ("the particles in the order of their list",)
        if step.layout == "states":
            parts = fill("the states in the order {}", _joint_order(plan.variables))
        template = (
            "Resample with the random numbers {}. For that, divide [0, 1) among {}. Each interval "
            "is as long as its share of the total weight and includes its left end."
        )
        stages.append(fill(template, rec.separated(step.resample), parts))
    return sentences(*stages)


def _particle_estimate(node: particles.ParticleEstimate, model: Model) -> Description:
    which = "resampled " if node.step.resample else ""
    noun = fill("the estimate that the {}particles give of {}", which, say.chance(node.event))
    return Description(noun, _filter(node.step, model))


TASKS: Tasks = {
    Draws: _draws,
    Transition: _transition,
    particles.Particles: lambda question, model: sentences(
        _filter(question.step, model), "List the resulting particles in order."
    ),
    particles.ParticleWeights: lambda question, model: sentences(
        _filter(question.step, model), "Give the weight of each particle, without normalising."
    ),
}
DESCRIPTIONS: Descriptions = {
    GibbsDraw: _gibbs,
    TransitionEntry: _transition_entry,
    WeightOf: _weight,
    EstimateFrom: _estimate,
    particles.TotalWeight: lambda node, model: Description(
        ("the total weight of the particles, before normalising",), _filter(node.step, model)
    ),
    particles.ParticleEstimate: _particle_estimate,
}
