"""A typed function for each kind of question, for callers who have names and not text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

import sympy

from symbn import limits
from symbn.algebra.numbers import Entry, Value, exact
from symbn.derivation import expressions as ex
from symbn.errors import QuestionError
from symbn.inference.conditional import Conditional
from symbn.inference.evaluation import Evaluator
from symbn.inference.situation import Options
from symbn.inference.updating import situate
from symbn.language.questions import Reader, whole
from symbn.language.scope import Scope, expanded
from symbn.language.sentences import Sentences
from symbn.language.syntax import parse
from symbn.model import constructors
from symbn.model.base import Model
from symbn.model.events import Event, Is, Ranging, joined
from symbn.model.evidence import Do, Evidence, Given, Soft
from symbn.model.table import Table
from symbn.model.variable import State, Variable
from symbn.questions.answer import Answer, ValueTable
from symbn.questions.asking import answer, checked_model, guarded, options_for

Names: TypeAlias = str | Variable | Iterable[str | Variable]
States: TypeAlias = Mapping[str, State]
EventLike: TypeAlias = States | str
"""States by variable, all of which hold; or a sentence such as `A or not B`."""


@dataclass(frozen=True)
class Intervention:
    settings: States


@dataclass(frozen=True)
class SoftEvidence:
    kind: Literal["jeffrey", "factor", "likelihood"]
    variable: str
    weights: Mapping[State, Entry]


EvidenceLike: TypeAlias = EventLike | Intervention | SoftEvidence
GivenLike: TypeAlias = EvidenceLike | Sequence[EvidenceLike] | None


def do(settings: States) -> Intervention:
    """Evidence that these variables were set, not seen."""
    return Intervention(settings)


def jeffrey(variable: str, probabilities: Mapping[State, Entry]) -> SoftEvidence:
    """Evidence that gives these states these probabilities. The others share what is left."""
    return SoftEvidence("jeffrey", variable, probabilities)


def bayes_factor(variable: str, factors: Mapping[State, Entry]) -> SoftEvidence:
    """Evidence that multiplies the weight of these states, and leaves that of the others."""
    return SoftEvidence("factor", variable, factors)


def likelihood(variable: str, weights: Mapping[State, Entry]) -> SoftEvidence:
    """A noisy report, with its likelihood under each state."""
    return SoftEvidence("likelihood", variable, weights)


def _variables(model: Model, names: Names) -> tuple[Variable, ...]:
    scope = Scope.of(checked_model(model))
    items = [names] if isinstance(names, str | Variable) else names
    texts = (item.name if isinstance(item, Variable) else str(item) for item in items)
    return tuple(scope.variable(name) for text in texts for name in expanded(text))


def names_of(model: Model, names: Names) -> tuple[str, ...]:
    return tuple(variable.name for variable in _variables(model, names))


def _one_variable(model: Model, name: str | Variable) -> Variable:
    variables = _variables(model, name)
    if len(variables) != 1:
        raise QuestionError(f"expected one variable, not {name!r}. For a table, use symbn.ask.")
    return variables[0]


def _sentence(scope: Scope, text: str) -> Event:
    line = parse(whole(text), lambda _: False)
    if line.signs or not line.children[0].children:
        raise QuestionError("expected an event, such as 'A, not B'.", line.place)
    event = Sentences(scope).conjunction(line.children[0].children)
    for variable in ex.ranging_in(event):
        raise QuestionError(f"name a state of {variable}. For a table, use symbn.ask.", line.place)
    return event


def event_of(model: Model, event: EventLike) -> Event:
    if isinstance(event, str):
        return _sentence(Scope.of(checked_model(model)), event)
    if not isinstance(event, Mapping):
        raise QuestionError(f"expected states by variable, such as {{'A': 'true'}}, not {event!r}.")
    pairs = ((v, state) for name, state in event.items() for v in _variables(model, name))
    return joined("and", (Is(variable, variable.state(state)) for variable, state in pairs))


def _evidence(model: Model, item: EvidenceLike) -> Evidence:
    if isinstance(item, Intervention):
        return Do(event_of(model, item.settings))
    if isinstance(item, SoftEvidence):
        variable = _one_variable(model, item.variable)
        if not item.weights:
            raise QuestionError(f"{item.kind} needs a number for at least one state of {variable}.")
        events = tuple(Is(variable, variable.state(state)) for state in item.weights)
        return Soft(item.kind, events, tuple(map(exact, item.weights.values())))
    return event_of(model, item)


def given_of(model: Model, given: GivenLike) -> Given:
    items = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return tuple(_evidence(model, item) for item in items if item)


def _answer(model: Model, question: ex.Question) -> Answer:
    with guarded(None):
        return answer(checked_model(model), question, Options())


def posterior(
    model: Model,
    target: str | Variable,
    given: GivenLike = None,
    *,
    order: Sequence[str] = (),
    max_memory: int = limits.MEMORY_BYTES,
) -> dict[str, Value]:
    """The probability of each state of `target`, in the states' order."""
    return posterior_under(options_for(model, order, max_memory), model, target, given)


def posterior_under(
    options: Options, model: Model, target: str | Variable, given: GivenLike
) -> dict[str, Value]:
    variable = _one_variable(model, target)
    situation, _ = situate(model, given_of(model, given), [variable], options)
    chance = Conditional(situation, targets=[variable])
    return {state: chance({variable: state}) for state in variable.states}


def marginals(
    model: Model,
    given: GivenLike = None,
    *,
    variables: Names | None = None,
    max_memory: int = limits.MEMORY_BYTES,
) -> dict[str, dict[str, Value]]:
    """The `posterior` of every variable, or of these `variables`, all from one run."""
    options = options_for(model, (), max_memory)
    named = None if variables is None else _variables(model, variables)
    with guarded(None):
        found = Evaluator(model, options).marginals(named, given_of(model, given))
    return {variable.name: own for variable, own in found.items()}


def probability(model: Model, event: EventLike, given: GivenLike = None) -> Value:
    return _answer(model, ex.Probability(event_of(model, event), given_of(model, given))).value


def odds(model: Model, event: EventLike, given: GivenLike = None) -> Value:
    return _answer(model, ex.Odds(event_of(model, event), given_of(model, given))).value


def most_probable(model: Model, targets: Names | None = None, given: GivenLike = None) -> Answer:
    """MAP over `targets`, or the MPE if there are none. See `.assignments` and `.ties`."""
    variables = None if targets is None else _variables(model, targets)
    return _answer(model, ex.MostProbable(variables, given_of(model, given)))


def entropy(model: Model, variables: Names, known: Names = (), given: GivenLike = None) -> Value:
    """In bits, averaged over the variables `known`, after the evidence `given`."""
    question = ex.Entropy(
        _variables(model, variables), _variables(model, known), given_of(model, given)
    )
    return _answer(model, question).value


def mutual_information(
    model: Model, left: Names, right: Names, known: Names = (), given: GivenLike = None
) -> Value:
    """In bits, averaged over the variables `known`, after the evidence `given`."""
    x, y, z = (_variables(model, names) for names in (left, right, known))
    return _answer(model, ex.MutualInformation(x, y, z, given_of(model, given))).value


def kl_divergence(
    model: Model, variables: Names, p_given: GivenLike, q_given: GivenLike = None
) -> Value:
    """KL(P(variables | p_given); P(variables | q_given)), in bits."""
    over = tuple(dict.fromkeys(_variables(model, variables)))
    table = joined("and", map(Ranging, over))
    p, q = (ex.Probability(table, given_of(model, given)) for given in (p_given, q_given))
    return _answer(model, ex.Divergence(p, q, over, over)).value


def stationary(model: Model, variable: str) -> dict[str, Value]:
    """The long-run probability of each state of a variable such as `Rain`."""
    template = Reader(checked_model(model)).templates().scope.variable(variable)
    table = cast(ValueTable, _answer(model, ex.Stationary(Ranging(template))).value)
    return {state: table[state] for state in template.states}


def parameters(model: Model) -> int:
    """The number of free parameters."""
    return int(cast(sympy.Integer, _answer(model, ex.Parameters()).value))


def logical(variable: Variable, sentence: str, parents: Sequence[Variable]) -> Table:
    """The table of a variable that is true exactly when a sentence about its parents holds."""
    by_name = {parent.name: parent for parent in parents}
    return constructors.logical(variable, _sentence(Scope(parents, by_name.get), sentence))
