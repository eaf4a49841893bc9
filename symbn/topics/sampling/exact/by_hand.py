"""Samples that are drawn from a given list of random numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.errors import QuestionError, listing
from symbn.model.events import Assignment, Is, Ranging, literals
from symbn.model.variable import Variable
from symbn.topics.sampling.exact.blanket import Resampling
from symbn.topics.sampling.exact.case import Case, equated
from symbn.topics.sampling.exact.weights import Weight
from symbn.topics.sampling.names import RULES, Sampler
from symbn.working import expressions as ex
from symbn.working import records as rec

CONVENTION = (
    "The states of a variable share the interval [0, 1) in their declared order. Each part is as "
    "long as the state's probability, and includes its left end."
)


@dataclass(frozen=True)
class Draw:
    number: ex.Constant
    chances: Mapping[str, Value]
    given: Assignment
    """What the chances depend on."""
    drawn: Is
    interval: tuple[Value, Value]


@dataclass
class HandSample:
    world: dict[Variable, str]
    draws: list[Draw] = field(default_factory=list)
    is_rejected: bool = False


class Drawing:
    """As many whole samples as the numbers make. With `early`, a rejected one uses no more."""

    def __init__(
        self,
        case: Case,
        numbers: Sequence[ex.Constant],
        method: Sampler,
        order: Sequence[Variable] = (),
        start: Assignment | None = None,
        early: bool = False,
    ) -> None:
        self._case, self._method, self._early = case, method, early
        self._fixed = case.settings if method == "rejection" else case.fixed
        self.order = self._checked_order([v for v in order if v not in self._fixed])
        case.check_possible(case.fixed, "the evidence")
        self.samples: list[HandSample] = []
        world = self._checked_start(start) if method == "gibbs" else dict(self._fixed)
        supply = iter(numbers)
        while sample := self._next(world, supply):
            self.samples.append(sample)
            world = sample.world if method == "gibbs" else world
        if not self.samples:
            raise QuestionError(
                f"a sample takes {len(self.order)} numbers, for {listing(self.order)}. Give more."
            )
        self.left_over = len(numbers) - sum(len(sample.draws) for sample in self.samples)

    def _checked_order(self, order: list[Variable]) -> list[Variable]:
        free = self._case.in_order(v for v in self._case.network.variables if v not in self._fixed)
        if not free:
            raise QuestionError("every variable is in the evidence, so there is nothing to draw.")
        if order and sorted(order, key=free.index) != free:
            raise QuestionError(f"the order must name each of {listing(free)} once.")
        known = set(self._fixed)
        for variable in order if self._method != "gibbs" else ():
            for parent in self._case.table(variable).parents:
                if parent not in known:
                    raise QuestionError(f"{variable} cannot be drawn before its parent {parent}.")
            known.add(variable)
        return order or free

    def _checked_start(self, start: Assignment | None) -> dict[Variable, str]:
        world = self._case.completed(start or {})
        if lacking := [variable for variable in self.order if variable not in world]:
            raise QuestionError(
                f"Gibbs sampling needs a start with a state for {listing(lacking)}."
            )
        return world

    def _next(self, before: Assignment, supply: Iterator[ex.Constant]) -> HandSample | None:
        sample = HandSample(dict(before))
        for variable in self.order:
            number = next(supply, None)
            if number is None:
                return None
            sample.draws.append(self._draw(variable, sample.world, number))
            state = sample.world[variable] = sample.draws[-1].drawn.state
            sample.is_rejected |= self._case.observed.get(variable, state) != state
            if sample.is_rejected and self._early:
                break
        sample.world = {v: sample.world[v] for v in self._case.in_order(sample.world)}
        return sample

    def _draw(self, variable: Variable, world: Assignment, number: ex.Constant) -> Draw:
        if self._method == "gibbs":
            resampling = Resampling(self._case, variable, world)
            given, chances = resampling.around, resampling.chances
        else:
            table = self._case.table(variable)
            given = {parent: world[parent] for parent in table.parents}
            chances = table.row(*given.values())
        low = ZERO
        for state, chance in chances.items():
            if not chance.is_number:
                raise QuestionError(
                    f"this draw of {variable} depends on symbols. Give them values with 'where'."
                )
            if number.value < low + chance:
                return Draw(number, chances, given, Is(variable, state), (low, low + chance))
            low += chance
        raise AssertionError("the chances sum to 1, and the number is less")

    def weight(self, sample: HandSample) -> Value:
        if self._method == "weighting":
            return Weight(self._case, sample.world).value
        return ZERO if sample.is_rejected else ONE

    def outcome(self, sample: HandSample, in_full: bool = False) -> rec.Text:
        text: rec.Text = (literals(sample.world),)
        if self._method != "weighting":
            return (*text, *[": rejected"] * sample.is_rejected)
        weight = Weight(self._case, sample.world)
        numbers = equated(weight.numbers, weight.value) if in_full else [ex.Constant(weight.value)]
        return (*text, ": weight ", *rec.separated(numbers, " = "))

    def rule(self) -> rec.Remark:
        end = " It then uses no more numbers." if self._early else " It is completed all the same."
        return rec.remark(RULES[self._method] + end * (self._method == "rejection"))

    def working(self, most: int) -> Iterator[rec.Block]:
        yield self.rule()
        yield rec.remark(CONVENTION)
        header = ("Draw from",), ("Probabilities",), ("Number",), ("Lies in",), ("State",)
        for count, sample in enumerate(islice(self.samples, most), 1):
            if len(self.samples) > 1:
                yield rec.Heading((f"Sample {count}",))
            yield rec.Grid(header, tuple(map(_row, sample.draws)))
            yield rec.Remark(self.outcome(sample, in_full=True))
        if len(self.samples) > most:
            yield rec.remark("The other samples are drawn in the same way.")


def _row(draw: Draw) -> tuple[rec.Text, ...]:
    given = tuple(Is(variable, state) for variable, state in draw.given.items())
    low, high = map(ex.Constant, draw.interval)
    return (
        (ex.Probability(Ranging(draw.drawn.variable), given),),
        rec.separated(map(ex.Constant, draw.chances.values())),
        (draw.number,),
        ("[", low, ", ", high, ")"),
        (draw.drawn,),
    )
