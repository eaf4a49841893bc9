"""`backdoor(X; Y)`, `frontdoor(X; Y)`, `instruments(X; Y)`, and the tests of a single set."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, Self, TypeVar

from symbn import limits
from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.sets import NameSet, NameSets, set_text
from symbn.asking.shapes.words import Truth
from symbn.graph.projection import Nodes, Projection
from symbn.language.questions import Kind, Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.render.notation import plain
from symbn.render.pictures.records import Diagram, NodeLook
from symbn.topics.causal.criteria import Effect
from symbn.topics.causal.effects import causes_of, check_observed
from symbn.topics.causal.instrument_lists import Instrument, InstrumentList, instrument_text
from symbn.topics.causal.marks import marked_diagram
from symbn.topics.causal.questions.base import check_apart, is_no_cause, marked_ends, name_sets
from symbn.topics.causal.working import conditions
from symbn.topics.causal.working.conditions import Condition, Members, first_flaw, up_to_flaw
from symbn.topics.causal.working.listings import AllDoors, AllInstruments
from symbn.topics.graphs.questions.base import at_most
from symbn.topics.independence.questions.base import Finding, Solution
from symbn.topics.independence.questions.causal_views import with_confounders
from symbn.topics.independence.questions.objections import left_out
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions

T = TypeVar("T")

_SHOWN = {"brief": 1, "normal": 4, "full": 64}
"""The sets whose conditions the working goes through."""


@dataclass(frozen=True)
class OfEffect(Finding[T]):
    """Of the treatments `x` on the outcomes `y`."""

    x: Members
    y: Members

    def __post_init__(self) -> None:
        check_apart(self.x, self.y)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        if not any(section.children for section in node.children):
            return cls(*marked_ends(reader, cls.word, f"{cls.word}(X; Y)"))
        if "|" in node.signs:
            raise reader.misused(node)
        return cls(*name_sets(reader, node, 2)[0])

    @property
    def about(self) -> Iterable[str]:
        return self.x + self.y

    def text(self) -> rec.Text:
        return rec.call(self.word, rec.Names(self.x), rec.Names(self.y))

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return with_confounders(evaluator)

    def is_idle(self, model: Model) -> bool:
        return is_no_cause(model, self.x, self.y)

    def _confounders(self, evaluator: Evaluator) -> tuple[tuple[str, Edge], ...]:
        """Its paths have X ↔ Y as it was drawn."""
        return ()

    def _model(self, evaluator: Evaluator, claimed: Iterable[str] = ()) -> Model:
        """Over time, an answer may name a later step than the question does."""
        model = evaluator.model.representative_part([*self.about, *claimed])
        check_observed(causes_of(model, self.word), map(model.variable, self.x + self.y))
        return model

    def effect(self, model: Model) -> Effect:
        graph = Projection.of(causes_of(model, self.word))
        return Effect(graph, frozenset(self.x), frozenset(self.y))

    def _diagram(
        self, evaluator: Evaluator, marks: dict[tuple[NodeLook, str], Members], text: rec.Text = ()
    ) -> Diagram:
        ends: dict[tuple[NodeLook, str], Members] = {
            ("end", "treatment"): self.x,
            ("end", "outcome"): self.y,
        }
        return marked_diagram(self._model(evaluator), ends | marks, text)

    def _overlap(self, names: Members) -> str:
        for role, own in ("a treatment", self.x), ("an outcome", self.y):
            if both := [name for name in names if name in own]:
                return f"{both[0]} is {role} itself."
        return ""


def _in_order(model: Model, names: Nodes) -> Members:
    return tuple(own.name for own in model.variables if own.name in names)


def _some(groups: list[tuple[rec.Text, Iterable[Condition]]], most: int) -> Iterator[rec.Record]:
    for title, own in groups[:most]:
        if groups[1:]:
            yield rec.Heading(title)
        yield from own
    if groups[most:]:
        yield rec.remark("The others are tested alike.")


class Doors(OfEffect[list[Members]]):
    """All the minimal sets, the smaller first."""

    door: ClassVar[Literal["back", "front"]]

    @abstractmethod
    def conditions(self, model: Model, names: Members) -> Iterator[Condition]: ...

    @abstractmethod
    def _search(self, effect: Effect) -> Iterator[Nodes]: ...

    @abstractmethod
    def _widest(self, effect: Effect) -> Nodes:
        """The set whose failure shows best why none will do."""

    def _reasons(
        self, model: Model, found: list[Members], derivation: DerivationOptions
    ) -> Iterator[rec.Record]:
        groups: list[tuple[rec.Text, Iterable[Condition]]] = [
            (("The set ", rec.Names(own, is_set=True)), self.conditions(model, own))
            for own in found
        ]
        yield from _some(groups, _SHOWN[derivation.detail])
        if not found:
            widest = _in_order(model, self._widest(self.effect(model)))
            yield rec.remark("The likeliest set is ", rec.Names(widest, is_set=True), ".")
            yield from up_to_flaw(self.conditions(model, widest))
        yield AllDoors(self.door, self.x, self.y, tuple(found))

    def solve(self, evaluator: Evaluator) -> Solution[list[Members]]:
        model, advice = self._model(evaluator), f"Test one with is_{self.word}(X; Y | A, B)."
        every = self._search(self.effect(model))
        sets = at_most(limits.LISTED_SEPARATORS, every, "minimal sets", advice)
        found = sorted((_in_order(model, own) for own in sets), key=lambda own: (len(own), own))
        shape = NameSets(found, is_adjustment=True)
        return Solution(found, Report(shape), partial(self._reasons, model, found))

    def objection(self, claimed: NameSets, evaluator: Evaluator) -> str:
        right = self.find(evaluator)
        for names in claimed.sets:
            if overlap := self._overlap(names):
                return overlap
            if flaw := first_flaw(self.conditions(self._model(evaluator, names), names)):
                return f"{set_text(names)} fails: {plain(flaw)}."
        for names in claimed.sets:
            if smaller := [set_text(own) for own in right if set(own) < set(names)]:
                return f"{set_text(names)} will do, but is not minimal: {smaller[0]} is enough."
        named = set(map(frozenset, claimed.sets))
        return left_out([set_text(own) for own in right if frozenset(own) not in named])


class BackDoors(Doors):
    word, door = "backdoor", "back"

    def conditions(self, model: Model, names: Members) -> Iterator[Condition]:
        return conditions.of_back_door(model, self.x, self.y, names)

    def _search(self, effect: Effect) -> Iterator[Nodes]:
        return effect.back_doors()

    def _widest(self, effect: Effect) -> Nodes:
        graph = effect.graph
        return graph.ancestors(effect.x | effect.y, graph.nodes) - effect.affected - effect.y


class Adjustment(OfEffect[Members | None]):
    """One minimal back-door set. An answer may give any that meets the criterion."""

    word = "backdoor_set"

    def solve(self, evaluator: Evaluator) -> Solution[Members | None]:
        model = self._model(evaluator)
        names = self.effect(model).adjustment(frozenset())
        found = None if names is None else _in_order(model, names)

        def reasons(derivation: DerivationOptions) -> Iterable[rec.Record]:
            if found is None:
                return BackDoors(self.x, self.y).solve(evaluator).reasons(derivation)
            return conditions.of_back_door(model, self.x, self.y, found)

        shape = NameSet(found, may_be_none=True, is_adjustment=True)
        return Solution(found, Report(shape), reasons)

    def objection(self, claimed: NameSet, evaluator: Evaluator) -> str | None:
        if claimed.names is None:
            return f"There is one: {set_text(self.find(evaluator) or ())}."
        if overlap := self._overlap(claimed.names):
            return overlap
        model = self._model(evaluator, claimed.names)
        tested = conditions.of_back_door(model, self.x, self.y, claimed.names)
        return f"This fails: {plain(flaw)}." if (flaw := first_flaw(tested)) else None


class FrontDoors(Doors):
    word, door = "frontdoor", "front"

    def conditions(self, model: Model, names: Members) -> Iterator[Condition]:
        return conditions.of_front_door(model, self.x, self.y, names)

    def _search(self, effect: Effect) -> Iterator[Nodes]:
        return effect.front_doors()

    def _widest(self, effect: Effect) -> Nodes:
        between = effect.graph.ancestors(effect.y, effect.graph.nodes) & effect.affected
        return between - effect.x - effect.y


class Instruments(OfEffect[list[Instrument]]):
    """Each with a smallest condition. An answer may give any condition that will do."""

    word = "instruments"

    def _conditions(self, model: Model, own: Instrument) -> Iterator[Condition]:
        return conditions.of_instrument(model, self.x, self.y, (own[0],), own[1])

    def _reasons(
        self, model: Model, found: list[Instrument], derivation: DerivationOptions
    ) -> Iterator[rec.Record]:
        groups: list[tuple[rec.Text, Iterable[Condition]]] = [
            (("The instrument ", rec.Names(own[:1])), self._conditions(model, own)) for own in found
        ]
        yield from _some(groups, _SHOWN[derivation.detail])
        yield AllInstruments(self.x, self.y, tuple(name for name, _ in found))

    def solve(self, evaluator: Evaluator) -> Solution[list[Instrument]]:
        model = self._model(evaluator)
        given = dict(self.effect(model).instruments())
        found = [
            (name, _in_order(model, given[name])) for name in _in_order(model, frozenset(given))
        ]
        return Solution(found, Report(InstrumentList(found)), partial(self._reasons, model, found))

    def diagram(self, evaluator: Evaluator, found: Answer) -> Diagram:
        names = tuple(name for name, _ in self.find(evaluator))
        return self._diagram(evaluator, {("marked", "instrument"): names})

    def objection(self, claimed: InstrumentList, evaluator: Evaluator) -> str | None:
        for name, given in claimed.instruments:
            if overlap := self._overlap((name, *given)) or (name in given and f"{name} is given."):
                return overlap
            model = self._model(evaluator, (name, *given))
            if flaw := first_flaw(self._conditions(model, (name, given))):
                return f"{instrument_text((name, given))} fails: {plain(flaw)}."
        named = {name for name, _ in claimed.instruments}
        missing = [instrument_text(own) for own in self.find(evaluator) if own[0] not in named]
        return left_out(missing) if missing else None


@dataclass(frozen=True)
class Test(OfEffect[bool]):
    """Whether the `given` set meets a criterion."""

    noun: ClassVar[str]

    given: Members = ()

    def __post_init__(self) -> None:
        check_apart(self.x, self.y, self.given)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        (x, y), given = name_sets(reader, node, 2)
        return cls(x, y, given)

    @property
    def about(self) -> Iterable[str]:
        return self.x + self.y + self.given

    def _arguments(self) -> tuple[Members, ...]:
        return self.x, self.y

    def separations(self) -> Iterable[Statement]:
        return (Statement(self.x, self.y, self.given),)

    def text(self) -> rec.Text:
        after = (rec.Names(self.given),) if self.given else ()
        return (rec.Call(self.word, tuple(map(rec.Names, self._arguments())), after),)

    @abstractmethod
    def conditions(self, model: Model) -> Iterator[Condition]: ...

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        tested = list(up_to_flaw(self.conditions(self._model(evaluator))))
        flaw = first_flaw(tested)
        report = Report(Truth(not flaw, noun=self.noun), remarks=[flaw] if flaw else [])
        return Solution(not flaw, report, lambda _: tested)

    def diagram(self, evaluator: Evaluator, found: Answer) -> Diagram:
        flaw = first_flaw(self.conditions(self._model(evaluator)))
        return self._diagram(evaluator, {("observed", "in the set"): self.given}, flaw)


class IsBackDoor(Test):
    word, noun = "is_backdoor", "(?:valid )?(?:back-? ?door|adjustment) set"

    def conditions(self, model: Model) -> Iterator[Condition]:
        return conditions.of_back_door(model, self.x, self.y, self.given)


class IsFrontDoor(Test):
    word, noun = "is_frontdoor", "(?:valid )?front-? ?door set"

    def separations(self) -> Iterator[Statement]:
        yield from super().separations()
        if self.given:
            yield from (Statement(self.x, self.given), Statement(self.given, self.y, self.x))

    def conditions(self, model: Model) -> Iterator[Condition]:
        return conditions.of_front_door(model, self.x, self.y, self.given)


@dataclass(frozen=True)
class IsInstrument(Test):
    word, noun = "is_instrument", "(?:valid )?instrument(?:al variable)?"

    names: Members = ()

    def __post_init__(self) -> None:
        check_apart(self.names, self.x, self.y, self.given)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        (names, x, y), given = name_sets(reader, node, 3)
        return cls(x, y, given, names)

    @property
    def about(self) -> Iterable[str]:
        return *super().about, *self.names

    def _arguments(self) -> tuple[Members, ...]:
        return self.names, self.x, self.y

    def separations(self) -> Iterable[Statement]:
        return (Statement(self.names, self.x + self.y, self.given),)

    def conditions(self, model: Model) -> Iterator[Condition]:
        return conditions.of_instrument(model, self.x, self.y, self.names, self.given)


KINDS = {
    "backdoor": Kind("backdoor(X; Y)", BackDoors.read, may_be_bare=True),
    "backdoor_set": Kind("backdoor_set(X; Y)", Adjustment.read, may_be_bare=True),
    "frontdoor": Kind("frontdoor(X; Y)", FrontDoors.read, may_be_bare=True),
    "instruments": Kind("instruments(X; Y)", Instruments.read, may_be_bare=True),
    "is_backdoor": Kind("is_backdoor(X; Y | A, B)", IsBackDoor.read),
    "is_frontdoor": Kind("is_frontdoor(X; Y | M)", IsFrontDoor.read),
    "is_instrument": Kind("is_instrument(Z; X; Y | W)", IsInstrument.read),
}
