"""A model over time: tables for the first steps, and templates for all later ones."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Generic, TypeVar

import sympy

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.errors import ModelError, TooLarge, UnknownName, suggestion
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.equation import Equation
from symbn.model.names import Timed, timed
from symbn.model.network import Network, tables_by_name
from symbn.model.table import Table
from symbn.model.variable import Variable


class TimeError(ModelError):
    """A fault in how the table of `name` stands in time."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.nodes = [name]


Finite = TypeVar("Finite", bound=Model)


class OverTime(Model, Generic[Finite]):
    """A model without an end, whose `templates` apply at each step after the `first_step`."""

    runs_over_time = True

    templates: Mapping[str, Table | Equation]
    """By their variables' names without the step."""
    first_step: int
    last_explicit_step: int
    lag: int
    """How many steps the templates look back."""

    @abstractmethod
    def unrolled(self, last_step: int, also: Iterable[str] = ()) -> Finite:
        """The network up to `last_step`, with the variables in `also` whatever their step."""

    @abstractmethod
    def finite_part(self, variables: Iterable[Variable] = ()) -> Finite: ...

    def representative_part(self, names: Iterable[str] = ()) -> Finite:
        """Without names, the network as far as it takes for the steps to repeat."""
        if variables := list(map(self.variable, names)):
            return self.finite_part(variables)
        return self.unrolled(self.last_explicit_step + self.lag + 1)


class TemporalModel(OverTime[Network]):
    """Built from tables for names such as `Rain[0]`, templates such as `Rain[t]`, and others.

    Templates apply from one step after the first explicit one, wherever no explicit table does.
    On that first step itself a template applies only to a variable that something names.
    """

    noun = "a model over time"
    _latest_part: tuple[list[str], Network] | None = None

    def __init__(self, tables: Iterable[Table]) -> None:
        self.tables: Mapping[str, Table] = MappingProxyType(tables_by_name(tables))
        self.variables = tuple(table.variable for table in self.tables.values())
        times = {name: time for name in self.tables if (time := timed(name))}
        self.templates: Mapping[str, Table] = MappingProxyType(
            {time.base: self.tables[name] for name, time in times.items() if time.relative}
        )
        if not self.templates:
            raise ModelError("a model over time needs a template, such as P(X[t] | X[t-1]).")
        steps = [time.step for time in times.values() if not time.relative]
        self.first_step, self.last_explicit_step = min(steps, default=0), max(steps, default=0)
        for table in self.tables.values():
            self._check_times(table)
        Dag({t.variable.name: self._same_step_parents(t) for t in self.templates.values()})
        self.lag = max(
            (-time.step for t in self.templates.values() for time in _relative_times(t.parents)),
            default=0,
        )
        # Whatever can be wrong with a step shows within these.
        self.representative_part()

    def _check_times(self, table: Table) -> None:
        name = table.variable.name
        own = timed(name)
        if own and own.relative and own.step:
            raise TimeError(name, f"write the template of {table.variable} for {own.base}[t].")
        template = self.templates.get(own.base) if own else None
        if template and template.variable.states != table.variable.states:
            raise TimeError(name, f"{table.variable} must have the states of {template.variable}.")
        for time in _relative_times(table.parents):
            if not (own and own.relative):
                raise TimeError(
                    name, f"{time} can be a parent only in a template, such as P(X[t] | …)."
                )
            if time.step > 0:
                raise TimeError(
                    name, f"{table.variable} cannot depend on {time}, which comes later."
                )
            if time.base not in self.templates:
                raise TimeError(
                    name,
                    f"{time.base}[t] has no table. Add one.{suggestion(time.base, self.templates)}",
                )

    def _same_step_parents(self, template: Table) -> list[str]:
        return [str(time) for time in _relative_times(template.parents) if not time.step]

    def find_variable(self, name: str) -> Variable | None:
        time = timed(name)
        if time is not None and time.relative:
            return None
        if name in self.tables or time is None or time.base not in self.templates:
            return super().find_variable(name)
        if time.step < self.first_step:
            raise UnknownName(f"there is no {name}: time starts at step {self.first_step}.")
        return Variable(name, self.templates[time.base].variable.states)

    def _table(self, name: str) -> Table:
        """The explicit table, or the template moved to this step."""
        time = timed(name)
        if name in self.tables:
            return self.tables[name]
        if time is None or time.base not in self.templates:
            raise ModelError(f"{name} has no table. Add one.{suggestion(name, self.tables)}")
        template = self.templates[time.base]
        parents = []
        for parent in template.parents:
            earlier = timed(parent.name)
            if earlier is not None and earlier.relative:
                step = time.step + earlier.step
                if step < self.first_step:
                    raise TimeError(
                        template.variable.name,
                        f"{name} has no table: its template looks back to before step "
                        f"{self.first_step}. Add P({name}).",
                    )
                parent = Variable(str(Timed(earlier.base, step)), parent.states)
            parents.append(parent)
        return template.renamed(Variable(name, template.variable.states), parents)

    def unrolled(self, last_step: int, also: Iterable[str] = ()) -> Network:
        if last_step - self.first_step > limits.TIME_STEPS:
            raise TooLarge(
                f"step {last_step:,} is past the limit of {limits.TIME_STEPS:,} steps. "
                "For the long run, ask for stationary(X)."
            )
        tables: dict[str, Table] = {}
        pending = [name for name in self.tables if _step(name) in (None, self.first_step)]
        pending = [name for name in pending if not _relative_times([self.tables[name].variable])]
        pending += also
        for name in self.tables:
            if self.first_step < (_step(name) or 0) <= last_step:
                pending.append(name)
        for step in range(self.first_step + 1, last_step + 1):
            pending += (str(Timed(base, step)) for base in self.templates)
        # A network needs a variable, even where there are only templates and no step is named.
        pending = pending or [str(Timed(base, self.first_step)) for base in self.templates]
        for name in pending:
            if name not in tables:
                tables[name] = self._table(name)
                pending += (parent.name for parent in tables[name].parents)
        in_time = sorted(tables, key=lambda name: -1 if (step := _step(name)) is None else step)
        return Network(tables[name] for name in in_time)

    def finite_part(self, variables: Iterable[Variable] = ()) -> Network:
        """The network as far as the latest of these variables."""
        names, latest = [variable.name for variable in variables], self._latest_part
        # The terms of a sum or a maximum ask for the same part, one after another.
        if latest is None or latest[0] != names:
            last_step = max((_step(name) or 0 for name in names), default=0)
            self._latest_part = latest = names, self.unrolled(last_step, names)
        return latest[1]

    def with_tables(self, tables: Iterable[Table]) -> "TemporalModel":
        return TemporalModel(tables)

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "TemporalModel":
        return TemporalModel(table.substituted(bindings) for table in self.tables.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TemporalModel) and self.tables == other.tables

    def __hash__(self) -> int:
        return hash(frozenset(self.variables))


def _relative_times(variables: Iterable[Variable]) -> list[Timed]:
    return [time for v in variables if (time := timed(v.name)) is not None and time.relative]


def _step(name: str) -> int | None:
    """The step of `Rain[3]`. Templates, and names without an index, have none."""
    time = timed(name)
    return None if time is None or time.relative else time.step
