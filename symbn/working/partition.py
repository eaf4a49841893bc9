"""Z, the total weight of some worlds: what a probability is before it is normalised."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from symbn.algebra.numbers import ONE, Value
from symbn.inference.conditional import no_weight, weigh
from symbn.model.base import Model
from symbn.model.events import (
    ALWAYS,
    Assignment,
    Event,
    Is,
    Ranging,
    bound,
    conjuncts,
    joined,
    ranging_in,
    variables_of,
)
from symbn.model.potential import Potential
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, summed, times
from symbn.working.evaluation import Evaluator
from symbn.working.quantities import Quantity

LETTER, WORD = "Z", "partition"


def has_letter(model: Model) -> bool:
    """Whether `Z` is free to mean the total weight: the model needs one, and has no other Z."""
    is_taken = model.find_variable(LETTER) or LETTER in model.potentials
    return not (model.is_normalised or is_taken or any(s.name == LETTER for s in model.symbols))


def weight_of(factor: Potential, settings: Iterable[Is | Ranging] = ()) -> ex.Expression:
    """Its entry, in which the variables without a setting range. 1 if it only stands in."""
    known = {setting.variable: setting for setting in settings}
    arguments = tuple(known.get(variable, Ranging(variable)) for variable in factor.scope)
    return ex.Weight(factor.name, arguments) if factor.name else ex.Constant(ONE)


@dataclass(frozen=True)
class Partition(ex.Total, Quantity):
    """Where the factors are normalised already, it is the probability of the event."""

    noun = "the partition function"
    other_nouns = (
        *(LETTER, "normalising constant", "normalizing constant", "normalisation", "normalization"),
        *("normaliser", "normalizer", "total weight"),
    )
    needs_graph = True

    word: str = field(default=WORD, compare=False)

    @staticmethod
    def of(model: Model, events: Iterable[Event] = ()) -> "Partition":
        """Of the worlds in which all the events hold. It is shown as Z where it can be."""
        return Partition(chance(events).event, LETTER if has_letter(model) else WORD)

    @property
    def is_about_all(self) -> bool:
        return True

    def text(self) -> rec.Text:
        if self.event != ALWAYS:
            return rec.call(self.word, self.event)
        return (ex.Named(LETTER),) if self.word == LETTER else rec.call(self.word, "")

    def settings(self) -> list[Is | Ranging] | None:
        """The parts of its event, if each is a state of a variable of its own."""
        parts = list(dict.fromkeys(conjuncts(self.event)))
        plain = [part for part in parts if isinstance(part, Is | Ranging)]
        return plain if len(plain) == len(parts) == len(variables_of(*parts)) else None

    def definition(self, model: Model) -> ex.Expression:
        if model.is_normalised:
            return ex.Constant(ONE) if self.event == ALWAYS else ex.Probability(self.event)
        if (settings := self.settings()) is None:
            return times([ex.Probability(self.event), replace(self, event=ALWAYS)])
        named = set(variables_of(self.event))
        product = times(weight_of(factor, settings) for factor in model.potentials.values())
        return summed((v for v in model.variables if v not in named), product)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        if evaluator.model.is_normalised:
            return super().value(evaluator, at)
        # What ranges by itself is an axis of one elimination.
        axes = ranging_in(*(part for part in conjuncts(self.event) if isinstance(part, Ranging)))
        others = (part for part in conjuncts(self.event) if not isinstance(part, Ranging))
        rest = bound(joined("and", others), at)
        conditioned = evaluator.conditioned((), (), {}).observing(rest)
        ring = evaluator.remember(Partition, lambda: conditioned.ring(()))
        cells, denominator, apart = evaluator.remember(
            (Partition, axes, rest), lambda: weigh(conditioned, axes, ring)
        )
        place = tuple(variable.index(at[variable]) for variable in axes)
        weight = ring.ratio(cells[place] * apart, denominator)
        if weight == 0:
            if self.event == ALWAYS:
                raise no_weight()
            Partition(ALWAYS).value(evaluator, {})
        return weight
