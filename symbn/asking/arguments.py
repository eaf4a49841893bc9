"""Names, events and evidence that come apart from any question: from Python, or `--given`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from symbn.algebra.numbers import Entry, exact
from symbn.asking.asking import checked_model, guarded
from symbn.asking.topics import reader_for
from symbn.errors import ParseError, QuestionError
from symbn.language.questions import whole
from symbn.language.scope import Scope, expanded
from symbn.language.sentences import Sentences
from symbn.language.syntax import parse
from symbn.model.base import Model
from symbn.model.events import Event, Is, joined, ranging_in
from symbn.model.evidence import Do, Evidence, Given, Soft, check_states_named
from symbn.model.variable import State, Variable

VariablesLike: TypeAlias = str | Variable | Iterable[str | Variable]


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


def variables_named(model: Model, names: VariablesLike) -> tuple[Variable, ...]:
    scope = Scope.of(checked_model(model))
    items = [names] if isinstance(names, str | Variable) else names
    if not isinstance(items, Iterable):
        raise QuestionError(
            f"expected the name of a variable, such as 'A', or a list of names, not {names!r}."
        )
    texts = (item.name if isinstance(item, Variable) else str(item) for item in items)
    return tuple(scope.variable(name) for text in texts for name in expanded(text))


def variable_names(model: Model, names: VariablesLike) -> tuple[str, ...]:
    return tuple(variable.name for variable in variables_named(model, names))


def one_variable(model: Model, name: str | Variable) -> Variable:
    variables = variables_named(model, name)
    if len(variables) != 1:
        raise QuestionError(f"expected one variable, not {name!r}. For a table, use symbn.ask.")
    return variables[0]


def sentence_of(scope: Scope, text: str) -> Event:
    line = parse(whole(text), lambda _: False)
    if line.signs or not line.children[0].children:
        raise QuestionError("expected an event, such as 'A, not B'.", line.place)
    event = Sentences(scope).conjunction(line.children[0].children)
    if ranging := ranging_in(event):
        raise QuestionError(
            f"name a state of {ranging[0]}. For a table, use symbn.ask.", line.place
        )
    return event


def event_of(model: Model, event: EventLike) -> Event:
    if isinstance(event, str):
        return sentence_of(Scope.of(checked_model(model)), event)
    if not isinstance(event, Mapping):
        raise QuestionError(f"expected states by variable, such as {{'A': 'true'}}, not {event!r}.")
    pairs = ((v, state) for name, state in event.items() for v in variables_named(model, name))
    return joined("and", (Is(variable, variable.state(state)) for variable, state in pairs))


def _evidence(model: Model, item: EvidenceLike) -> Evidence:
    if isinstance(item, Intervention):
        return Do(event_of(model, item.settings))
    if isinstance(item, SoftEvidence):
        variable = one_variable(model, item.variable)
        if not item.weights:
            raise QuestionError(f"{item.kind} needs a number for at least one state of {variable}.")
        events = tuple(Is(variable, variable.state(state)) for state in item.weights)
        return Soft(item.kind, events, tuple(map(exact, item.weights.values())))
    return event_of(model, item)


def given_of(model: Model, given: GivenLike) -> Given:
    items = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return tuple(_evidence(model, item) for item in items if item)


def read_evidence(model: Model, given: GivenLike) -> Given:
    """Text may be anything that can stand after the bar."""
    if not isinstance(given, str):
        return given_of(model, given)
    place, reader = whole(given), reader_for(model)
    with guarded(place):
        line = reader.parse(place)
        if line.signs:
            raise ParseError("expected what stands after the bar, such as A, not B, do(C=low).")
        evidence = reader.given(line.children[0].children)
        reader.symbols.check()
        check_states_named(evidence)
    return evidence
