"""Samples that are drawn from a given list of random numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbn.algebra.numbers import ZERO
from symbn.errors import QuestionError, listing
from symbn.model.events import Assignment, Is
from symbn.model.variable import Variable
from symbn.topics.sampling.exact.blanket import resampling
from symbn.topics.sampling.exact.case import Case, entry
from symbn.topics.sampling.exact.drawings import Draw, Drawing, HandSample, Instructions
from symbn.topics.sampling.exact.weights import Weight
from symbn.working import expressions as ex


@dataclass(frozen=True)
class HandSampler:
    case: Case
    asked: Instructions

    def drawing(self) -> Drawing:
        """As many whole samples as the numbers make."""
        case, asked = self.case, self.asked
        world = dict(case.settings if asked.method == "rejection" else case.fixed)
        order = self._order(world)
        case.check_possible(case.fixed, "the evidence")
        if asked.method == "gibbs":
            world = case.completed(asked.start or {})
            if lacking := [variable for variable in order if variable not in world]:
                raise QuestionError(
                    f"Gibbs sampling needs a start with a state for {listing(lacking)}."
                )
        samples, supply = [], iter(asked.numbers)
        while sample := self._next(order, dict(world), supply):
            samples.append(sample)
            world = sample.world if asked.method == "gibbs" else world
        if not samples:
            raise QuestionError(
                f"a sample takes {len(order)} numbers, for {listing(order)}. Give more."
            )
        left_over = len(asked.numbers) - sum(len(sample.draws) for sample in samples)
        return Drawing(asked, order, tuple(samples), left_over)

    def _order(self, fixed: Assignment) -> ex.Variables:
        """The variables that are not `fixed`, in the order of their draws."""
        order = [variable for variable in self.asked.order if variable not in fixed]
        free = self.case.in_order(v for v in self.case.network.variables if v not in fixed)
        if not free:
            raise QuestionError("every variable is in the evidence, so there is nothing to draw.")
        if order and sorted(order, key=free.index) != free:
            raise QuestionError(f"the order must name each of {listing(free)} once.")
        known = set(fixed)
        for variable in order if self.asked.method != "gibbs" else ():
            for parent in self.case.table(variable).parents:
                if parent not in known:
                    raise QuestionError(f"{variable} cannot be drawn before its parent {parent}.")
            known.add(variable)
        return tuple(order or free)

    def _next(
        self, order: ex.Variables, world: dict[Variable, str], supply: Iterator[ex.Constant]
    ) -> HandSample | None:
        draws, is_rejected = [], False
        for variable in order:
            number = next(supply, None)
            if number is None:
                return None
            draws.append(self._draw(variable, world, number))
            state = world[variable] = draws[-1].drawn.state
            is_rejected |= self.case.observed.get(variable, state) != state
            if is_rejected and self.asked.early:
                break
        world = {variable: world[variable] for variable in self.case.in_order(world)}
        weight = Weight.of(self.case, world) if self.asked.method == "weighting" else None
        return HandSample(tuple(draws), world, is_rejected, weight)

    def _draw(self, variable: Variable, world: Assignment, number: ex.Constant) -> Draw:
        if self.asked.method == "gibbs":
            around = tuple(self.case.blanket(variable))
            chances = [
                *map(ex.Constant, resampling(self.case, (variable,), world).chances.values())
            ]
        else:
            table = self.case.table(variable)
            around = table.parents
            chances = [entry(table, {**world, variable: state}) for state in variable.states]
        given, low = tuple(Is(member, world[member]) for member in around), ZERO
        for state, chance in zip(variable.states, chances, strict=True):
            if not chance.value.is_number:
                raise QuestionError(
                    f"this draw of {variable} depends on symbols. Give them values with 'where'."
                )
            high = low + chance.value
            if number.value < high:
                return Draw(given, tuple(chances), number, (low, high), Is(variable, state))
            low = high
        raise AssertionError("the chances sum to 1, and the number is less")
