"""What the two engines, elimination and enumeration, are asked and what they give back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.rings import Cells, Element, Ring, ring_for
from symbn.model.base import Model
from symbn.model.events import Event, conjuncts, fixed_states, variables_of
from symbn.model.potential import Potential
from symbn.model.variable import Variable
from symbn.progress import SILENT, Progress


@dataclass(frozen=True, slots=True)
class Options:
    order: tuple[str, ...] = ()
    """Variables to eliminate first, in this order. The planner orders the others."""
    max_memory: int = limits.MEMORY_BYTES
    engine: Literal["elimination", "enumeration"] = "elimination"
    progress: Progress = SILENT
    shortcut: "Callable[[ConditionedModel, Sequence[Variable], bool], Weights | None] | None" = None
    """Tried before elimination. It takes what `weigh` does, and gives None if it does not apply."""


@dataclass(frozen=True, slots=True)
class Weighting:
    """Multiplies each world by the weight of the one event that holds in it, or else by `rest`."""

    events: tuple[Event, ...]
    weights: tuple[Value, ...]
    rest: Value


@dataclass(frozen=True, slots=True)
class ConditionedModel:
    """A model whose worlds are cut down to `events` and weighted, but not normalised."""

    model: Model
    options: Options
    events: tuple[Event, ...] = ()
    weightings: tuple[Weighting, ...] = ()

    def observing(self, event: Event) -> Self:
        return replace(self, events=(*self.events, *conjuncts(event)))

    @property
    def observed(self) -> dict[Variable, str]:
        return fixed_states(self.events)

    def mentioned(self) -> tuple[Variable, ...]:
        soft = (event for weighting in self.weightings for event in weighting.events)
        return variables_of(*self.events, *soft)

    @property
    def enumerates(self) -> bool:
        """Whether its questions are answered world by world."""
        return self.model.worlds is not None or self.options.engine == "enumeration"

    def factors(self, variables: Iterable[Variable]) -> Sequence[Potential]:
        """Those of the model's factors that bear on these variables and the evidence."""
        return self.model.factors((*variables, *self.mentioned()))

    def relevant(self, variables: Iterable[Variable]) -> list[str]:
        """The names of the variables in those factors. In a network, parents come first."""
        return list({name: None for factor in self.factors(variables) for name in factor.axes})

    def ring(self, variables: Iterable[Variable]) -> Ring:
        """The ring for questions about these variables."""
        values = [value for soft in self.weightings for value in (*soft.weights, soft.rest)]
        if self.model.has_only_fractions:
            return ring_for(values)
        if self.model.worlds is not None:
            return ring_for([*values, *self.model.expressions])
        return ring_for({*values, *(e for own in self.factors(variables) for e in own.expressions)})


class Weights(NamedTuple):
    """For each assignment of some variables, its worlds' weight: `cells * apart / denominator`."""

    cells: Cells
    denominator: Element
    apart: Element = 1
    """What the parts of the network that are cut off from these variables contribute."""


class Best(NamedTuple):
    """The heaviest assignments: their weight `top / denominator`, their number, and the first."""

    top: Element
    denominator: Element
    ties: int
    assignments: list[dict[Variable, str]]
