"""What a sampler does by definition, for replay. It shares no code with those that it checks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import reduced
from symbn.inference.updating import interventions
from symbn.model.events import Assignment, conjuncts, fixed_states, variables_of
from symbn.model.evidence import Given, events_in
from symbn.model.potential import Potential
from symbn.model.variable import Variable
from symbn.working.reference import Reference


class Definitions:
    """The factors that cover the evidence and some variables, less the tables of what is set."""

    def __init__(self, reference: Reference, given: Given, about: Iterable[Variable]) -> None:
        self.settings = interventions(given)
        self.evidence = [part for event in events_in(given) for part in conjuncts(event)]
        self.fixed = fixed_states(self.evidence)
        model = reference.model.finite_part([*about, *variables_of(*self.evidence)])
        tables = model.tables.values()
        self.tables = {t.variable: t for t in tables if t.variable not in self.settings}
        self.variables = set(model.variables).difference(self.settings)
        self.mentioning = defaultdict[Variable, list[Potential]](list)
        for factor in self.tables.values() if tables else model.potentials.values():
            for member in factor.scope:
                self.mentioning[member].append(factor)
        self._redrawn: dict[Hashable, dict[str, Value]] = {}

    def blanket(self, variable: Variable) -> set[Variable]:
        return {v for factor in self.mentioning[variable] for v in factor.scope} - {variable}

    def redrawn(self, variable: Variable, world: Assignment) -> dict[str, Value]:
        """The distribution of a variable while all others stay as they are in the world."""
        factors = self.mentioning[variable]
        key = variable, *(world[v] for factor in factors for v in factor.scope if v != variable)
        if key not in self._redrawn:
            weights = {
                state: arithmetic.product(f.entry({**world, variable: state}) for f in factors)
                for state in variable.states
            }
            total = reduced(arithmetic.total(weights.values()))
            self._redrawn[key] = {
                state: reduced(arithmetic.divide(weight, total))
                for state, weight in weights.items()
            }
        return self._redrawn[key]

    def likelihoods(self, world: Assignment) -> list[Value]:
        """The entries of the observed variables in the world."""
        return [self.tables[v].entry(world) for v in self.fixed if v not in self.settings]
