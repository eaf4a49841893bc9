"""The twin network: a copy of each variable for each world in which it can differ.

Two copies that get the same inputs are one, since a variable answers the same inputs in the same
way in every world. So all that no setting affects is shared.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symbn import limits
from symbn.errors import QuestionError, TooLarge
from symbn.model.dag import Dag
from symbn.model.defined import DefinedTable
from symbn.model.names import Counterfactual, Settings
from symbn.model.table import Table
from symbn.model.variable import Variable


@dataclass(eq=False)
class Copy:
    """One that is set has a `state`, and no inputs. `settings` are those that bear on it."""

    original: Variable
    inputs: tuple["Copy", ...]
    settings: Settings
    state: str | None = None

    @cached_property
    def variable(self) -> Variable:
        if not self.settings:
            return self.original
        return Variable(Counterfactual(self.original.name, self.settings), self.original.states)


class Unsettled(QuestionError):
    """The value depends on more than the model says."""


def is_function(table: Table) -> bool:
    """Whether the parents leave nothing to chance."""
    if isinstance(table, DefinedTable) or table.is_bare:
        return not table.is_bare
    return all(value in (0, 1) for value in table.values.flat)


class Twin:
    """Of some variables, in the world where `settings` hold unless their own say otherwise."""

    def __init__(
        self,
        dag: Dag,
        find: Callable[[str], Variable],
        variables: Iterable[Variable],
        settings: Settings = (),
    ) -> None:
        self._dag, self._find = dag, find
        self._copies: dict[Hashable, Copy] = {}
        self.asked = {own: self._copy(own.name, settings) for own in variables}
        needed = set(self.asked.values())
        for copy in reversed(self._copies.values()):
            needed.update(copy.inputs if copy in needed else ())
        kept = (copy for copy in self._copies.values() if copy in needed)
        self.copies = sorted(kept, key=lambda copy: dag.rank[copy.original.name])
        """Inputs first."""
        names = {copy.variable for copy in self.copies}
        for variable, copy in reversed(self.asked.items()):
            if copy.settings and variable not in names and copy.variable not in self.asked:
                copy.variable = variable

    def _shared(self, name: str, key: Hashable, *parts: object) -> Copy:
        if (name, key) not in self._copies:
            if len(self._copies) == limits.TWIN_NODES:
                raise TooLarge(f"a twin network may have {limits.TWIN_NODES:,} variables.")
            self._copies[name, key] = Copy(self._find(name), *parts)  # type: ignore[arg-type]
        return self._copies[name, key]

    def _copy(self, name: str, outer: Settings) -> Copy:
        settings = dict(outer)
        if isinstance(name, Counterfactual):
            settings |= dict(name.settings)
            name = name.base
        above, pending = {name}, [name]
        while pending:
            if (node := pending.pop()) not in settings:
                pending += (fresh := set(self._dag.parents[node]) - above)
                above |= fresh
        world: dict[str, Copy] = {}
        bearing: dict[str, set[str]] = {}
        for node in sorted(above, key=self._dag.rank.__getitem__):
            if node not in settings:
                inputs = tuple(world[parent] for parent in self._dag.parents[node])
                bearing[node] = set().union(*(bearing[own] for own in self._dag.parents[node]))
                own = tuple(pair for pair in settings.items() if pair[0] in bearing[node])
                world[node] = self._shared(node, inputs, inputs, own)
            elif isinstance(value := settings[node], Counterfactual):
                world[node], bearing[node] = self._copy(value, outer), {node}
            else:
                world[node] = self._shared(node, value, (), ((node, value),), value)
                bearing[node] = {node}
        return world[name]

    @cached_property
    def responses(self) -> Mapping[Variable, list[Copy]]:
        """For each variable, its copies that are not set."""
        found: dict[Variable, list[Copy]] = {}
        for copy in (own for own in self.copies if own.state is None):
            found.setdefault(copy.original, []).append(copy)
        return found

    def left_to_chance(self, tables: Mapping[str, Table]) -> list[Variable]:
        """Those with several copies, of which no table says how they go together."""
        doubled = (own for own, copies in self.responses.items() if copies[1:])
        return [own for own in doubled if not is_function(tables[own.name])]

    @property
    def aliases(self) -> dict[Variable, Variable]:
        """Each variable that was asked for and is the same as another, with that other."""
        return {own: copy.variable for own, copy in self.asked.items() if own != copy.variable}

    def tables(self, tables: Mapping[str, Table]) -> Iterator[Table]:
        """Those of the twin network, from the model's own."""
        if open_ones := self.left_to_chance(tables):
            one, other = (copy.variable for copy in self.responses[open_ones[0]][:2])
            raise Unsettled(
                f"the tables do not say how {one} and {other} go together. Write {open_ones[0]} "
                "as a function of its parents and of noise, or ask for bounds(…)."
            )
        for copy in self.copies:
            if copy.state is None:
                parents = [own.variable for own in copy.inputs]
                yield tables[copy.original.name].renamed(copy.variable, parents)
            else:
                certain = np.array([int(own == copy.state) for own in copy.original.states])
                yield Table.of_weights(copy.variable, (), certain)
        for alias, same in self.aliases.items():
            yield Table.of_weights(alias, [same], np.eye(same.size, dtype=int))
