"""Whether formulas agree with an effect, or with each other, on a causal graph."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from symbn.asking.identities import Counterexample, RandomModels
from symbn.errors import Undecided
from symbn.inference.conditional import assignments
from symbn.model.base import Model
from symbn.model.events import Event
from symbn.model.variable import Variable
from symbn.topics.causal.effects import has_do, parts_of, states_in
from symbn.topics.causal.reading import FormulaReader, is_summed_apart
from symbn.working import expressions as ex
from symbn.working.building import at_states
from symbn.working.evaluation import Evaluator


def _part_sets(node: ex.Probability) -> list[set[Event]]:
    return list(map(set, parts_of(node)))


class Judge:
    """Compares formulas with one effect, on random exact models of the diagram."""

    def __init__(self, model: Model, effect: ex.Probability) -> None:
        self.model, self.effect = model.with_confounders, effect
        self.states = states_in(effect)
        self._models: dict[frozenset[Variable], RandomModels] = {}

    @cached_property
    def reader(self) -> FormulaReader:
        return FormulaReader(self.model)

    def read(self, text: str) -> ex.Expression:
        if own := next((v for v in ex.mentioned(self.effect) if is_summed_apart(text, v)), None):
            raise Undecided(
                f"under its sum, {own} may not be {own.name.lower()}. Write {own.name.lower()}' "
                "for the state that the sum has reached."
            )
        return self.reader.read(text)

    def refutation(self, left: ex.Expression, right: ex.Expression) -> Counterexample | None:
        """A model on which they differ, for some states of what ranges in them."""
        both = ex.Add((left, right))
        variables = frozenset(map(self.reader.actual, ex.mentioned(both)))
        primed = [own for own in ex.free_variables(both) if own != self.reader.actual(own)]
        sides = [
            (at, [self.reader.unprimed(own, at) for own in (left, right)])
            for at in assignments(primed, "a formula")
        ]
        about = variables | {*ex.mentioned(self.effect)}
        if about not in self._models:
            self._models[about] = RandomModels(self.model, about)

        def fault(evaluator: Evaluator) -> Counterexample | None:
            for at, own in sides:
                if found := Counterexample.find(evaluator, *own):
                    return replace(found, at={**found.at, **at})
            return None

        return self._models[about].refutation(fault)

    def are_equal(self, sides: Sequence[ex.Expression]) -> bool:
        return not any(self.refutation(sides[0], own) for own in sides[1:])

    def is_effect(self, side: ex.Expression) -> bool:
        """However its interventions are grouped."""
        own = at_states(side, self.states)
        return isinstance(own, ex.Probability) and _part_sets(own) == _part_sets(self.effect)

    def unfit(self, formula: ex.Expression) -> str:
        """Why it is no formula in what is observed, if it is none."""
        if has_do(formula):
            return "This still has do in it. A formula may use only what is observed."
        named = map(self.reader.actual, ex.mentioned(formula))
        hidden = [own for own in named if own.name in self.model.roles.hidden]
        return f"This uses {hidden[0]}, which is hidden." if hidden else ""
