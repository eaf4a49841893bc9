"""What a sampler does by definition, for replay. It shares no code with those that it checks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import reduced
from symbn.inference.updating import interventions
from symbn.model.events import Assignment, conjuncts, fixed_states, variables_of
from symbn.model.evidence import Given, events_in
from symbn.model.table import Table
from symbn.model.variable import Variable
from symbn.working.reference import Reference


class Definitions:
    """The tables that cover the evidence and some variables, without those of what is set."""

    def __init__(self, reference: Reference, given: Given, about: Iterable[Variable]) -> None:
        self.settings = interventions(given)
        self.evidence = [part for event in events_in(given) for part in conjuncts(event)]
        self.fixed = fixed_states(self.evidence)
        model = reference.model.finite_part([*about, *variables_of(*self.evidence)])
        tables = model.tables.values()
        self.tables = {t.variable: t for t in tables if t.variable not in self.settings}
        self.mentioning = defaultdict[Variable, list[Table]](list)
        for table in self.tables.values():
            for member in table.family:
                self.mentioning[member].append(table)
        self._redrawn: dict[Hashable, dict[str, Value]] = {}

    def blanket(self, variable: Variable) -> set[Variable]:
        return {v for table in self.mentioning[variable] for v in table.family} - {variable}

    def redrawn(self, variable: Variable, world: Assignment) -> dict[str, Value]:
        """The distribution of a variable while all others stay as they are in the world."""
        tables = self.mentioning[variable]
        key = variable, *(world[v] for table in tables for v in table.family if v != variable)
        if key not in self._redrawn:
            weights = {
                state: arithmetic.product(t.entry({**world, variable: state}) for t in tables)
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
