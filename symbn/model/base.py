"""What every kind of model offers."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Self

import sympy

from symbn import notebook
from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.errors import ModelError, QuestionError, UnknownName, listing, suggestion
from symbn.model.causes import Causes, Pair, Roles
from symbn.model.clique_tree import CliqueTree
from symbn.model.dag import Dag
from symbn.model.decision import Decision, Utility
from symbn.model.equation import Equation
from symbn.model.names import Counterfactual
from symbn.model.potential import Potential
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import Variable


class Model(ABC):
    """A question asks a model for what it offers, and never for its class.

    What a kind of model lacks keeps the default here. `lacks` words the refusal.
    """

    noun: ClassVar[str] = "this model"
    """What a message calls a model of its kind."""
    runs_over_time: ClassVar[bool] = False
    """If so, it has no end, and only its `finite_part` has a graph and factors."""
    is_normalised: ClassVar[bool] = True
    """Whether the product of its factors sums to 1 by itself, with no Z to divide by."""
    is_continuous: ClassVar[bool] = False
    """If so, it has `equations` and no factors, and the topics give its values."""
    is_bare: bool = False
    """Whether it is a graph alone, with no numbers and no symbols in their place."""

    variables: tuple[Variable, ...]
    notes: tuple[str, ...] = ()
    """What a reader should know of how the model was made, such as rows that were rescaled."""
    tables: Mapping[str, Table] = MappingProxyType({})
    """The conditional tables that it is written in, by their variables' names."""
    equations: Mapping[str, Equation] = MappingProxyType({})
    """What it has in their place, if it is continuous."""
    worlds: Mapping[tuple[str, ...], Value] | None = None
    """The probability of each world, if the model lists them. Those left out have 0."""
    written: Mapping[tuple[str, ...], str] = MappingProxyType({})
    """Those of these probabilities that were typed, as they were."""
    tree: CliqueTree | None = None
    """The junction tree that its author fixed for messages, if any."""
    roles: Roles = Roles()
    confounders: Mapping[str, Pair] = MappingProxyType({})
    """Those of its variables that only stand for an edge X ↔ Y, each with that pair."""
    decisions: tuple[Decision, ...] = ()
    """In the order in which they are taken. Their variables have no tables."""
    utilities: Mapping[str, Utility] = MappingProxyType({})

    @cached_property
    def choices(self) -> Mapping[str, Variable]:
        """The variables of the decisions, by their names."""
        return MappingProxyType({own.variable.name: own.variable for own in self.decisions})

    @property
    def graph(self) -> Dag | None:
        """The directed graph whose d-separations are independences of the model."""
        return None

    @property
    def has_numbers(self) -> bool:
        """False for a graph alone, whether or not symbols θ fill its tables."""
        tables = self.tables.values()
        return not (self.is_bare or (tables and all(own.is_bare for own in tables)))

    @property
    def causes(self) -> Causes | None:
        """What causes what, and what is hidden, if its arrows say that."""
        return None

    @property
    def with_arrows_alone(self) -> "Model":
        """One with a `graph` of its arrows, without any X ↔ Y."""
        return self

    @property
    def with_confounders(self) -> "Model":
        """One whose `graph` decides its d-separations: each X ↔ Y is a hidden variable there."""
        return self

    @cached_property
    def undirected(self) -> UndirectedGraph | None:
        """The undirected graph that it is drawn as, whose separations are its independences."""
        return None

    @cached_property
    def potentials(self) -> Mapping[str, Potential]:
        """The factors that it is written in, by their names. A table of X is `f_X`."""
        return MappingProxyType({table.name: table for table in self.tables.values()})

    def with_tree(self, tree: CliqueTree | None) -> Self:
        """The same model, with this junction tree fixed. The caller vouches that it is one."""
        if tree is self.tree:
            return self
        model = copy.copy(self)
        model.tree = tree
        return model

    def with_roles(self, roles: Roles) -> Self:
        """The same model, with these variables hidden or singled out."""
        if roles == self.roles:
            return self
        model = copy.copy(self)
        model.roles = roles
        return model

    def factors(self, about: Iterable[Variable]) -> Sequence[Potential]:
        """Those whose product, summed over all else, weighs the states of these variables.

        The weights need not sum to 1. Each of the variables is in some scope. A factor may be left
        out only if that changes no weight, so that weights about different variables compare.
        """
        raise self.lacks("factors", "this")

    def finite_part(self, variables: Iterable[Variable] = ()) -> "Model":
        """As much of the model as covers these variables."""
        return self

    def representative_part(self, names: Iterable[str] = ()) -> "Model":
        """The finite part for these names or, without any, one that shows all of the structure."""
        return self.finite_part(list(map(self.variable, names)))

    def intervened(self, settings: Mapping[Variable, str]) -> Self:
        """The model in which these variables are set, whatever their causes are."""
        if settings:
            advice = "It does not say what causes what. Write the model as a network."
            raise self.lacks("a graph", "do", advice)
        return self

    def with_tables(self, tables: Iterable[Table]) -> Self:
        """A model of the same kind, written in these tables."""
        raise self.lacks("tables", "this")

    def holds(self, statement: Statement, by_definition: bool = False) -> bool:
        """Whether its equations make this true, for all values of the symbols.

        `by_definition` is for replay, and shares no code with the other way.
        """
        raise self.lacks("equations", "this")

    @property
    def has_density(self) -> bool:
        """Whether its equations are seen to leave no values of the variables out."""
        return False

    def on_graph(self, dag: Dag) -> "Model":
        """The same distribution of these nodes, in equations along an I-map."""
        raise self.lacks("equations", "this")

    def lacks(self, offer: str, asker: str, advice: str = "") -> QuestionError:
        """The refusal of a question that needs what this model does not offer."""
        return QuestionError(f"{asker} needs {offer}, and {self.noun} has none. {advice}".rstrip())

    @property
    def settled_variables(self) -> tuple[Variable, ...]:
        """Those that have a distribution, whatever is decided."""
        return self.variables

    def check_no_decisions(self, asker: str) -> None:
        """Refuses what needs one distribution over all there is in the model."""
        if is_diagram(self):
            raise QuestionError(
                f"{asker} does not work on {self.noun}. Write it as a network, with a table for "
                "each decision and no utilities."
            )

    def check_has_states(self, asker: str) -> None:
        """Refuses what goes through the states of variables."""
        if self.is_continuous:
            advice = "Ask for P, E, Var or Cov, or about independence or the graph."
            raise self.lacks("tables", asker, advice)

    @property
    def expressions(self) -> Iterable[Value]:
        """The entries that are not fractions."""
        factors = self.tables.values() or self.factors(self.variables)
        return (value for factor in factors for value in factor.expressions)

    @cached_property
    def has_only_fractions(self) -> bool:
        return next(iter(self.expressions), None) is None

    @abstractmethod
    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> Self:
        """The model with values for some of its symbols."""

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def constants(self) -> tuple[str, ...]:
        """The names of the variables that have a single state."""
        return tuple(variable.name for variable in self.variables if len(variable.states) == 1)

    def find_variable(self, name: str) -> Variable | None:
        if isinstance(name, Counterfactual) and name not in self._by_name:
            base = self._by_name.get(name.base)
            return base and Variable(name, base.states)
        return self._by_name.get(name)

    def variable(self, name: str) -> Variable:
        found = self.find_variable(name)
        if found is None:
            raise UnknownName(f"no variable is called '{name}'.{suggestion(name, self._by_name)}")
        return found

    @cached_property
    def symbols(self) -> tuple[sympy.Symbol, ...]:
        """In the order of their names."""
        found = {symbol for value in self.expressions for symbol in value.free_symbols}
        if len({symbol.name for symbol in found}) < len(found):
            raise ModelError("two different sympy symbols have the same name. Use one for both.")
        return tuple(sorted(found, key=str))

    @cached_property
    def region(self) -> Region:
        """The values of the symbols for which no entry is negative."""
        return Region(self.expressions)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {listing(self.variables)}>"

    def _repr_html_(self) -> str:
        return notebook.model_html(self)


def is_diagram(model: object) -> bool:
    """Whether it is a model with decisions or utilities."""
    return isinstance(model, Model) and bool(model.decisions or model.utilities)
