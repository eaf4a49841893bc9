"""`sample`: reads a question, runs a sampler, and sets the exact values beside the estimates."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from symbn.algebra.numbers import Value
from symbn.asking.arguments import EventLike, GivenLike, read_evidence
from symbn.asking.asking import checked_model, guarded, with_values
from symbn.asking.notes import notes_on_order
from symbn.asking.topics import read_question
from symbn.errors import QuestionError, TooLarge
from symbn.inference.conditional import Conditional
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.inference.conversion import network_of
from symbn.inference.marginals import propagated, propagates
from symbn.inference.updating import condition_on, interventions
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.events import Event, Ranging, variables_of
from symbn.model.evidence import Given, Soft, check_states_named, events_in
from symbn.progress import SILENT, Progress
from symbn.topics.sampling.at_random.densities import Density
from symbn.topics.sampling.at_random.samplers import Run
from symbn.topics.sampling.at_random.tallies import Estimand
from symbn.topics.sampling.names import Sampler, sampler_for
from symbn.topics.sampling.questions.case import states_in
from symbn.topics.sampling.result import Samples
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

SAMPLES, BURN_IN = 10_000, 1_000
_SEEDS = 1_000_000
_CHEAP_BYTES, _CHEAP_TREE_BYTES, _CHEAP_TABLES = 2**22, 2**26, 10_000


@dataclass(frozen=True)
class Request:
    """What is to be estimated. Without an event it is every variable."""

    evaluator: Evaluator
    event: Event | None
    given: Given

    @staticmethod
    def read(
        model: Model, question: str | None, given: GivenLike, progress: Progress = SILENT
    ) -> "Request":
        evaluator = Evaluator(checked_model(model), Options(progress=progress))
        evidence = read_evidence(model, given)
        if question is None:
            return Request(evaluator, None, evidence)
        place = whole(question)
        with guarded(place):
            evaluator, body = with_values(evaluator, read_question(model, place))
            if not isinstance(body, ex.Probability):
                raise QuestionError(
                    "a sampler estimates one probability or table, such as P(A | B) or P(X=*). "
                    "Other questions are for 'ask'."
                )
            check_states_named(body.given)
        return Request(evaluator, body.event, body.given + evidence)


def sample(
    model: Model,
    question: str | None = None,
    *,
    given: GivenLike = None,
    method: Sampler | None = None,
    samples: int = SAMPLES,
    seed: int | None = None,
    burn_in: int | None = None,
    thin: int | None = None,
    start: EventLike | None = None,
    progress: Progress = SILENT,
) -> Samples:
    """Random estimates of a question such as `P(A | B)`, or of every variable's probabilities.

    The method is forward sampling or, if there is evidence, weighting. For a Markov network it is
    `gibbs`, which alone takes `burn_in`, `thin` and `start`. Rejected samples count towards
    `samples`. Without a `seed`, a new one is chosen, and the result tells it.
    """
    request = Request.read(model, question, given, progress)
    method = sampler_for(model, request.given, method)
    if method != "gibbs" and (burn_in, thin, start) != (None, None, None):
        raise QuestionError("burn-in, thinning and a start are for the method gibbs alone.")
    first = states_in(events_in(read_evidence(model, start)))
    with guarded(None):
        conditioned = _conditioned(request)
        observed = conditioned.observed
        every = (Ranging(v) for v in conditioned.model.variables if v not in observed)
        targets = list(map(Estimand, [request.event] if request.event else every))
        run = Run(
            Density(conditioned),
            method,
            samples,
            secrets.randbelow(_SEEDS) if seed is None else seed,
            burn_in if burn_in is not None else BURN_IN if method == "gibbs" else 0,
            1 if thin is None else thin,
            first,
        )
        tally = run.tally(targets)
        exact = [] if request.event else _exact_marginals(conditioned)
        exact = exact or list(_exact_values(conditioned, targets))
    asked = [ex.Probability(event, request.given) for target in targets for event in target.events]
    return Samples(run, tally, asked, exact, notes_on_order(model, request.given))


def _conditioned(request: Request) -> ConditionedModel:
    model = request.evaluator.model
    if model.worlds is not None and not interventions(request.given):
        # The chain rule makes a network of any joint.
        model = network_of(model, combinations((variable.name for variable in model.variables), 2))
    about = variables_of(request.event) if request.event else ()
    with_numbers = request.evaluator.with_values
    given = tuple(with_numbers(item) if isinstance(item, Soft) else item for item in request.given)
    return condition_on(model, given, about, request.evaluator.options)[0]


def _within(memory: int, conditioned: ConditionedModel) -> ConditionedModel:
    return replace(conditioned, options=replace(conditioned.options, max_memory=memory))


def _exact_marginals(conditioned: ConditionedModel) -> list[Value | None]:
    """Those of a Markov network from one run, since each takes all the factors. Else nothing."""
    free = [v for v in conditioned.model.variables if v not in conditioned.observed]
    if conditioned.model.is_normalised or not propagates(conditioned, free):
        return []
    if len(free) <= _CHEAP_TABLES:
        with suppress(TooLarge):
            found = propagated(_within(_CHEAP_TREE_BYTES, conditioned), free)
            return [value for own in found.values() for value in own.values()]
    return [None] * sum(variable.size for variable in free)


def _exact_values(
    conditioned: ConditionedModel, targets: Sequence[Estimand]
) -> Iterator[Value | None]:
    """Until one needs a large factor, or all together have needed many tables."""
    cheap = _within(_CHEAP_BYTES, conditioned)
    budget = _CHEAP_TABLES
    for target in targets:
        values: list[Value | None] = [None] * len(target.rows)
        if budget > 0 and (budget := budget - len(cheap.relevant(variables_of(target.event)))) > 0:
            try:
                chance = Conditional(cheap, target.rest, target.variables)
                values = [chance(row) for row in target.rows]
            except TooLarge:
                budget = 0
        yield from values
