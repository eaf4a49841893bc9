"""The effects that have names, as in chapter 4 of Pearl, Glymour and Jewell's Primer."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Self

from symbn.algebra.numbers import ONE, ZERO
from symbn.asking.attempts import rewritten
from symbn.errors import QuestionError
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.language.variable_formulas import names_in
from symbn.model.base import Model
from symbn.model.events import Event, Indicator, Is, Ranging, negated, variables_of
from symbn.model.evidence import Do, Given
from symbn.model.formulas import Formula, variables_in
from symbn.model.names import Amount, Counterfactual, Settings
from symbn.model.variable import Variable
from symbn.topics.causal.counterfactuals import graph_of, imagined
from symbn.topics.causal.effects import causes_of
from symbn.topics.causal.questions.base import Sections
from symbn.topics.expectation.quantities import Expectation, shown
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance
from symbn.working.quantities import Quantity


def contrast_of(events: Sequence[Event]) -> tuple[Is, Is]:
    """The treatment and its control, from both or, of two states, from the first.

    A continuous variable by itself stands for one unit of it, against 0.
    """
    first = events[0]
    if isinstance(first, Ranging) and len(events) == 1 and first.variable.is_continuous:
        return Is(first.variable, Amount(ONE)), Is(first.variable, Amount(ZERO))
    if isinstance(first, Is) and len(events) == 1 and len(first.variable.states) == 2:
        (other,) = set(first.variable.states) - {first.state}
        return first, Is(first.variable, other)
    last = events[-1]
    is_pair = len(set(events)) == len(events) == 2 and len(variables_of(*events)) == 1
    if is_pair and isinstance(first, Is) and isinstance(last, Is):
        return first, last
    raise QuestionError(
        "the treatment is one variable with two states, as in X or X=drug. With more states, name "
        "it and its control: X=high, X=none."
    )


def outcome_of(reader: Reader, nodes: Sequence[Node]) -> Formula:
    """An event, or a number such as a wage. A Boolean variable is the event that it is true."""
    is_state = nodes[0].is_name and isinstance(reader.sentences.scope.find(nodes[0].text), Is)
    if nodes[1:] or is_state:
        return Indicator(reader.sentences.conjunction(nodes))
    formula = reader.formula(nodes[0])
    if isinstance(formula, Variable) and formula.true_state is not None:
        return Indicator(Is(formula, formula.true_state))
    return formula


def _difference(left: ex.Expression, right: ex.Expression) -> ex.Expression:
    return ex.Add((left, ex.Negative(right)))


def _mean(formula: Formula, given: Given) -> ex.Expression:
    if isinstance(formula, Indicator):
        return ex.Probability(formula.event, given)
    return Expectation(formula, given)


@dataclass(frozen=True)
class Measure(Quantity):
    """Of being `treated` rather than in the `control`, on the `outcome`."""

    word: ClassVar[str]
    needs_graph = True

    treated: Is
    control: Is
    outcome: Formula
    given: Given = ()

    def __post_init__(self) -> None:
        variables = variables_in(self.outcome)
        if self.treated.variable in variables or not variables:
            raise QuestionError("the outcome is about other variables than the treatment.")
        if any(own.is_counterfactual for own in (self.treated.variable, *variables)):
            raise QuestionError(
                f"{self.word} takes plain variables, and imagines the worlds itself."
            )

    @classmethod
    def _sections(cls, reader: Reader, call: Node) -> tuple[list[Sequence[Node]], Given]:
        causes_of(reader.model, cls.word)
        sections, after, is_fit = Sections.of(call)
        given = () if after is None else reader.given(after)
        if not (is_fit and sections[1:] and all(sections)):
            raise reader.misused(call)
        return sections, given

    @staticmethod
    def _ends(reader: Reader, x: Sequence[Node], y: Sequence[Node]) -> tuple[Is, Is, Formula]:
        return *contrast_of(list(map(reader.sentences.event, x))), outcome_of(reader, y)

    @classmethod
    def read(cls, reader: Reader, call: Node) -> Self:
        (x, y, *more), given = cls._sections(reader, call)
        if more:
            raise reader.misused(call)
        return cls(*cls._ends(reader, x, y), given)

    def _arguments(self) -> rec.Text:
        is_clear = len(self.treated.variable.states) == 2
        contrast = rec.Conditions((self.treated,) if is_clear else (self.treated, self.control))
        return contrast, shown(self.outcome)

    def text(self) -> rec.Text:
        return rec.call(self.word, *self._arguments(), given=self.given)

    def under(self, treatment: Is, more: Settings = ()) -> Formula:
        """The outcome, had the treatment been so."""
        settings = (treatment.variable.name, treatment.state), *more
        return rewritten(
            self.outcome, lambda own: imagined(own, settings) if isinstance(own, Variable) else None
        )

    @abstractmethod
    def formula(self) -> ex.Expression: ...

    def definition(self, model: Model) -> ex.Expression:
        return self.formula()

    @property
    def kin(self) -> Iterable[str]:
        return _IN_WORKING

    def akin(self, model: Model, word: str) -> "Measure | None":
        kind, parts = _IN_WORKING.get(word), (self.treated, self.control, self.outcome, self.given)
        if kind is None or kind is type(self):
            return self if kind else None
        with suppress(QuestionError):
            if not issubclass(kind, Mediated):
                return kind(*parts)
            between = mediators_between(model, self.treated.variable, self.outcome)
            return kind(*parts, getattr(self, "mediators", between))
        return None

    def for_diagnosis(self) -> ex.Expression:
        return self.formula()


class AverageEffect(Measure):
    word, noun = "ATE", "the average treatment effect"
    other_nouns = "ATE", "ACE", "average causal effect", "total effect", "effect"

    def formula(self) -> ex.Expression:
        if self.given:
            means = (_mean(self.under(own), self.given) for own in (self.treated, self.control))
        else:
            means = (_mean(self.outcome, (Do(own),)) for own in (self.treated, self.control))
        return _difference(*means)


class EffectOnTreated(Measure):
    word, noun = "ETT", "the effect on the treated"
    other_nouns = "ETT", "ATT"

    def formula(self) -> ex.Expression:
        given = self.treated, *self.given
        return _difference(_mean(self.outcome, given), _mean(self.under(self.control), given))


class _OfCausation(Measure):
    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.outcome, Indicator):
            raise QuestionError(f"{self.word} needs an event as its outcome, such as Y or Y=high.")

    def _event(self, treatment: Is | None = None) -> Event:
        outcome = self.under(treatment) if treatment else self.outcome
        assert isinstance(outcome, Indicator)
        return outcome.event


class Necessity(_OfCausation):
    word, noun = "PN", "the probability of necessity"
    other_nouns = ("PN",)

    def formula(self) -> ex.Expression:
        return chance(
            [negated(self._event(self.control))], (self.treated, self._event(), *self.given)
        )


class Sufficiency(_OfCausation):
    word, noun = "PS", "the probability of sufficiency"
    other_nouns = ("PS",)

    def formula(self) -> ex.Expression:
        return chance(
            [self._event(self.treated)], (self.control, negated(self._event()), *self.given)
        )


class NecessityAndSufficiency(_OfCausation):
    word, noun = "PNS", "the probability of necessity and sufficiency"
    other_nouns = ("PNS",)

    def formula(self) -> ex.Expression:
        return chance([self._event(self.treated), negated(self._event(self.control))], self.given)


def mediators_between(model: Model, treatment: Variable, outcome: Formula) -> tuple[Variable, ...]:
    """The parents of the outcome that the treatment affects."""
    graph = graph_of(model)
    ends = frozenset(own.name for own in variables_in(outcome)) & graph.nodes
    affected = graph.descendants({treatment.name} & graph.nodes) - {treatment.name}
    return tuple(map(model.variable, graph.in_order(graph.parents_of(ends) & affected)))


def _variables_named(reader: Reader, nodes: Sequence[Node]) -> set[str]:
    found = (reader.sentences.scope.find(own.text) for node in nodes for own in names_in(node))
    return {own.variable.name if isinstance(own, Is) else own.name for own in found if own}


@dataclass(frozen=True)
class Mediated(Measure):
    mediators: tuple[Variable, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.mediators:
            raise QuestionError(f"{self.word} needs a mediator, and the graph has none here.")
        taken = self.treated.variable, *variables_in(self.outcome)
        if any(own in taken or own.is_counterfactual for own in self.mediators):
            raise QuestionError("a mediator is a variable between the treatment and the outcome.")

    @classmethod
    def read(cls, reader: Reader, call: Node) -> Self:
        """The mediators may stand before the outcome or after it: the graph tells them apart."""
        (x, y, *more), given = cls._sections(reader, call)
        if more[1:]:
            raise reader.misused(call)
        if not more:
            treated, control, outcome = cls._ends(reader, x, y)
            between = mediators_between(reader.model, treated.variable, outcome)
            return cls(treated, control, outcome, given, between)
        dag = causes_of(reader.model, cls.word).arrows
        second, third = (_variables_named(reader, part) for part in (y, more[0]))
        is_turned = bool(second) and second <= dag.with_ancestors(third & dag.parents.keys())
        y, named = (more[0], y) if is_turned else (y, more[0])
        return cls(
            *cls._ends(reader, x, y), given, tuple(dict.fromkeys(reader.sentences.variables(named)))
        )

    def _arguments(self) -> rec.Text:
        return *super()._arguments(), rec.names_of(self.mediators)

    def _mixed(self, direct: Is, indirect: Is) -> ex.Expression:
        """The mean under one treatment, with the mediators as under another, less the control's."""
        other = ((indirect.variable.name, indirect.state),)
        natural = tuple((own.name, Counterfactual(own.name, other)) for own in self.mediators)
        mixed = _mean(self.under(direct, natural), self.given)
        return _difference(mixed, _mean(self.under(self.control), self.given))


class DirectEffect(Mediated):
    word, noun = "NDE", "the natural direct effect"
    other_nouns = "NDE", "direct effect"

    def formula(self) -> ex.Expression:
        return self._mixed(self.treated, self.control)


class IndirectEffect(Mediated):
    word, noun = "NIE", "the natural indirect effect"
    other_nouns = "NIE", "indirect effect"

    def formula(self) -> ex.Expression:
        return self._mixed(self.control, self.treated)


_BY_WORD: dict[str, type[Measure]] = {
    **dict.fromkeys(("ATE", "ACE"), AverageEffect),
    **dict.fromkeys(("ETT", "ATT"), EffectOnTreated),
    **{own.word: own for own in (Necessity, Sufficiency, NecessityAndSufficiency)},
    **{own.word: own for own in (DirectEffect, IndirectEffect)},
}
_IN_WORKING: dict[str, type[Measure]] = {**_BY_WORD, "TE": AverageEffect}
KINDS = {
    word: Kind(f"{word}(X; Y{'; M' * issubclass(kind, Mediated)})", kind.read, is_quantity=True)
    for word, kind in _BY_WORD.items()
}
