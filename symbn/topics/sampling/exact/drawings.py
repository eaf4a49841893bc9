"""The record of samples that were drawn by hand, which replay checks draw by draw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symbn.algebra.numbers import ZERO, Value
from symbn.errors import QuestionError
from symbn.model.events import Assignment, Is, Ranging, literals
from symbn.model.evidence import Given
from symbn.model.variable import Variable
from symbn.topics.sampling.exact.case import one_style
from symbn.topics.sampling.exact.definitions import Definitions
from symbn.topics.sampling.exact.weights import Weight
from symbn.topics.sampling.names import RULES, Sampler
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference

_CONVENTION = (
    "The states of a variable share the interval [0, 1) in their declared order. Each part is as "
    "long as the state's probability, and includes its left end."
)
_HEADER = ("Draw from",), ("Probabilities",), ("Number",), ("Lies in",), ("State",)


@dataclass(frozen=True)
class Instructions:
    numbers: tuple[ex.Constant, ...]
    given: Given
    method: Sampler
    order: ex.Variables = ()
    start: Assignment | None = None
    early: bool = False
    """Whether a rejected sample uses no more numbers."""

    def __post_init__(self) -> None:
        if self.start and self.method != "gibbs":
            raise QuestionError("only gibbs has a start. Choose that method, or leave it out.")
        if self.early and self.method != "rejection":
            raise QuestionError("only rejection can end a sample early.")
        for number in self.numbers:
            if not (number.value.is_Rational and 0 <= number.value < 1):
                raise QuestionError(
                    f"a random number is at least 0 and less than 1, unlike {number.written}."
                )


class Draw(NamedTuple):
    given: tuple[Is, ...]
    """What the chances depend on."""
    chances: tuple[ex.Constant, ...]
    number: ex.Constant
    interval: tuple[Value, Value]
    drawn: Is

    def numbers(self) -> tuple[ex.Constant, ...]:
        return *map(ex.Constant, self.interval), self.number, *self.chances

    def row(self, style: Mapping[Value, ex.Constant]) -> tuple[rec.Text, ...]:
        (low, high), number = self.interval, style[self.number.value]
        return (
            (ex.Probability(Ranging(self.drawn.variable), self.given),),
            rec.separated(style[chance.value] for chance in self.chances),
            # A random number that was typed as a decimal is never turned into a fraction.
            (number if "." in (number.written or "") else self.number,),
            ("[", style[low], ", ", style[high], ")"),
            (self.drawn,),
        )

    def is_true(self, definitions: Definitions, world: Assignment, is_gibbs: bool) -> bool:
        variable, table = self.drawn.variable, definitions.tables[self.drawn.variable]
        around = definitions.blanket(variable) if is_gibbs else set(table.parents)
        if not around <= world.keys() or set(self.given) != {Is(v, world[v]) for v in around}:
            return False
        if is_gibbs:
            chances = list(definitions.redrawn(variable, world).values())
        else:
            chances = list(table.row(*(world[parent] for parent in table.parents)).values())
        place = variable.index(self.drawn.state)
        low, high = (sum(chances[:end], ZERO) for end in (place, place + 1))
        is_as_shown = [own.value for own in self.chances] == chances and self.interval == (
            low,
            high,
        )
        return is_as_shown and bool(low <= self.number.value < high)


class HandSample(NamedTuple):
    draws: tuple[Draw, ...]
    world: dict[Variable, str]
    is_rejected: bool
    weight: Weight | None
    """None unless the method is likelihood weighting."""

    def outcome(self, in_full: bool = False) -> rec.Text:
        states = literals(self.world)
        if self.weight is None:
            return (states, ": rejected") if self.is_rejected else (states,)
        if in_full:
            return states, ": weight ", *self.weight.text(one_style(self.weight.numbers()))
        return states, ": weight ", ex.Constant(self.weight.value)

    def grid(self) -> rec.Grid:
        style = one_style(number for draw in self.draws for number in draw.numbers())
        return rec.Grid(_HEADER, tuple(draw.row(style) for draw in self.draws))


@dataclass(frozen=True)
class Drawing(rec.Fact):
    asked: Instructions
    order: ex.Variables
    samples: tuple[HandSample, ...]
    left_over: int
    most_shown: int = field(default=0, compare=False)
    """The samples whose draws are shown."""
    title: str = field(default="", compare=False)
    """The question, which stands above the list of all samples."""

    def listed(self) -> Iterator[rec.Block]:
        yield rec.Outcome((self.title,))
        yield from (rec.Outcome(sample.outcome(), indent=2) for sample in self.samples)

    def convention(self) -> rec.Remark:
        rest = " ".join([_CONVENTION, *self._unused()])
        return rec.remark("The numbers go to ", rec.names_of(self.order), " in turn. ", rest)

    def _unused(self) -> Iterator[str]:
        if count := self.left_over:
            unused = "The last number is" if count == 1 else f"The last {count:,} numbers are"
            yield f"{unused} too few for another sample."

    def shown(self) -> Iterator[rec.Record]:
        rule, are_several = RULES[self.asked.method], len(self.samples) > 1
        if self.asked.early:
            rule += " It then uses no more numbers."
        elif self.asked.method == "rejection":
            rule += " It is completed all the same."
        yield from map(rec.remark, (rule, _CONVENTION))
        for count, sample in enumerate(self.samples[: self.most_shown], 1):
            if are_several:
                yield rec.Heading((f"Sample {count}",))
            yield from (sample.grid(), rec.Remark(sample.outcome(in_full=True)))
        if len(self.samples) > self.most_shown:
            yield rec.remark("The other samples are drawn in the same way.")
        yield from map(rec.remark, self._unused())
        if are_several:
            yield from self.listed()

    def is_true(self, reference: Reference) -> bool:
        asked, definitions = self.asked, Definitions(reference, self.asked.given, self.order)
        held = definitions.settings if asked.method == "rejection" else definitions.fixed
        before = {**(asked.start or {}), **held}
        for sample in self.samples:
            if not self._follows(sample, dict(before), definitions):
                return False
            before = sample.world if asked.method == "gibbs" else before
        used = tuple(draw.number for sample in self.samples for draw in sample.draws)
        return (
            set(self.order) == definitions.tables.keys() - held.keys()
            and used == asked.numbers[: len(used)]
            and len(asked.numbers) - len(used) == self.left_over < len(self.order)
        )

    def _follows(
        self, sample: HandSample, world: dict[Variable, str], definitions: Definitions
    ) -> bool:
        """Whether the sample is what its numbers make of this world."""
        method, contradictions = self.asked.method, []
        for count, draw in enumerate(sample.draws, 1):
            if not draw.is_true(definitions, world, method == "gibbs"):
                return False
            variable, state = draw.drawn.variable, draw.drawn.state
            world[variable] = state
            if definitions.fixed.get(variable, state) != state:
                contradictions.append(count)
        due = self.order[: contradictions[0]] if self.asked.early and contradictions else self.order
        drawn = tuple(draw.drawn.variable for draw in sample.draws)
        if (drawn, sample.world, sample.is_rejected) != (due, world, bool(contradictions)):
            return False
        if sample.weight is None:
            return method != "weighting"
        return sample.weight.is_product_of(definitions.likelihoods(world), definitions)
