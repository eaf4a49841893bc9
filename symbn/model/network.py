"""A Bayesian network: a table for each variable, on a graph without cycles."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

import numpy as np
import sympy

from symbn.algebra.feasibility import conflict
from symbn.algebra.numbers import Value
from symbn.errors import ModelError, listing, suggestion
from symbn.model.base import Model
from symbn.model.causes import Causes
from symbn.model.dag import Dag
from symbn.model.rows import never_valid
from symbn.model.table import Table
from symbn.model.theta import check_distinct_names
from symbn.model.twin import Twin
from symbn.model.variable import Variable


class Conflict(ModelError):
    """Tables that need different values of the symbols which they share."""

    def __init__(self, nodes: list[str], entries: list[Value]) -> None:
        tables = "tables" if len(nodes) > 1 else "table"
        super().__init__(
            f"no value of the symbols makes every row a distribution: in the {tables} of "
            f"{listing(nodes)}, {never_valid(entries)}. Correct an entry, or use another symbol."
        )
        self.nodes = nodes


def _check_symbols(tables: Iterable[Table]) -> None:
    owners = {e: t.variable.name for t in tables if not t.is_bare for e in t.expressions}
    if entries := conflict(owners):
        raise Conflict(list(dict.fromkeys(owners[entry] for entry in entries)), entries)


def tables_by_name(tables: Iterable[Table]) -> dict[str, Table]:
    by_name: dict[str, Table] = {}
    for table in tables:
        if not isinstance(table, Table):
            raise ModelError(f"a model is built from a list of tables, and {table!r} is no Table.")
        if table.variable.name in by_name:
            raise ModelError(f"{table.variable} has two tables. Remove one.")
        by_name[table.variable.name] = table
    if not by_name:
        raise ModelError("the model has no variables. Give at least one table, as in P(A) = 1/2.")
    return by_name


class Network(Model):
    """Built from one `Table` for each variable. The graph is read off the tables' parents."""

    noun = "a network"

    def __init__(self, tables: Iterable[Table], *, notes: Iterable[str] = ()) -> None:
        self.tables: Mapping[str, Table] = MappingProxyType(tables_by_name(tables))
        self.variables = tuple(table.variable for table in self.tables.values())
        self.notes = tuple(notes)
        self.has_only_fractions = all(t.has_only_fractions for t in self.tables.values())
        for table in self.tables.values():
            self._check_parents(table)
        self.dag = Dag({name: [p.name for p in t.parents] for name, t in self.tables.items()})
        check_distinct_names(self.tables.values())
        if not self.has_only_fractions:
            _check_symbols(self.tables.values())

    def _check_parents(self, table: Table) -> None:
        for parent in table.parents:
            own = self.tables.get(parent.name)
            if own is None:
                raise ModelError(
                    f"{parent}, a parent of {table.variable}, has no table. Add one."
                    + suggestion(parent.name, self.tables)
                )
            if own.variable.states != parent.states:
                raise ModelError(
                    f"{parent} has the states {listing(own.variable.states)} in its own table, but "
                    f"{listing(parent.states)} in that of {table.variable}. Use one Variable."
                )

    @staticmethod
    def of(model: Model, asker: str, advice: str = "") -> "Network":
        """A finite model as the network that `asker` needs, or else the refusal."""
        if not isinstance(model, Network):
            if model.equations:
                raise model.lacks("tables", asker)
            raise model.lacks("arrows" if model.undirected else "a graph", asker, advice)
        return model

    @property
    def graph(self) -> Dag:
        return self.dag

    @property
    def causes(self) -> Causes:
        return Causes(self.dag, (), self.roles.hidden)

    def finite_part(self, variables: Iterable[Variable] = ()) -> "Network":
        """For counterfactual variables, their twin network."""
        variables = tuple(variables)
        if all(own.name in self.tables or not own.is_counterfactual for own in variables):
            return self
        return Network(Twin(self.dag, self.variable, variables).tables(self.tables))

    def factors(self, about: Iterable[Variable]) -> list[Table]:
        """The tables of these variables and their ancestors, parents first. The others sum to 1."""
        names = self.dag.with_ancestors(variable.name for variable in about)
        return [self.tables[name] for name in sorted(names, key=self.dag.rank.__getitem__)]

    def intervened(self, settings: Mapping[Variable, str]) -> "Network":
        """Each of these variables has no parents, and is sure to be as set."""
        if not settings:
            return self
        tables = dict(self.tables)
        for variable, state in settings.items():
            certain = np.array([int(own == state) for own in variable.states])
            tables[variable.name] = Table.of_weights(variable, (), certain)
        return Network(tables.values())

    def with_tables(self, tables: Iterable[Table]) -> "Network":
        return Network(tables).with_tree(self.tree).with_roles(self.roles)

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Pairs of names, the parent first."""
        return self.dag.edges

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "Network":
        tables = (table.substituted(bindings) for table in self.tables.values())
        return Network(tables, notes=self.notes).with_tree(self.tree).with_roles(self.roles)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Network)
            and self.tables == other.tables
            and self.roles.is_like(other.roles)
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.variables))
