"""A Markov network: named factors, whose product is in proportion to the probability."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from types import MappingProxyType

import numpy as np
import sympy

from symbn import limits
from symbn.algebra.arithmetic import substitute
from symbn.algebra.feasibility import conflict
from symbn.algebra.numbers import ONE, Entry, Value, exact
from symbn.algebra.printing import abridged, python_text
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ModelError, TooLarge, UndefinedValue, counted, listing
from symbn.model.base import Model
from symbn.model.names import variable_text
from symbn.model.potential import Potential
from symbn.model.rows import is_negative, never_valid
from symbn.model.undirected import UndirectedEdge, UndirectedGraph
from symbn.model.variable import State, Variable, checked_name, worlds_of

_MOST_AXES = 60


def check_scope(name: str, scope: Sequence[Variable]) -> None:
    if not scope or not all(isinstance(variable, Variable) for variable in scope):
        raise ModelError(f"the factor {name} needs a list of Variable objects, not {scope!r}.")
    doubled, count = Counter(variable.name for variable in scope).most_common(1)[0]
    if count > 1:
        raise ModelError(f"{doubled} stands twice in the factor {name}. List it once.")
    if len(scope) > _MOST_AXES or worlds_of(scope) > limits.TABLE_CELLS:
        raise TooLarge(
            f"the factor {name} is too large. The limits are {limits.TABLE_CELLS:,} weights and "
            f"{_MOST_AXES} variables. Write it as a product of smaller factors."
        )


def check_weight(value: Value, name: str) -> None:
    if is_negative(value):
        raise ModelError(
            f"the factor {name} has the negative weight {abridged(python_text(value))}. A weight "
            "is at least 0; for an energy or a logarithm x, write exp(-x) or exp(x)."
        )


class MarkovFactor(Potential):
    """Weights in a list, the last variable fastest, or by the states of the `scope`.

    >>> a, b = Variable("A", [0, 1]), Variable("B", [0, 1])
    >>> MarkovFactor("f1", [a, b], [30, 5, 1, "w"]).weight(0, 1)
    5
    """

    def __init__(
        self,
        name: str,
        scope: Sequence[Variable],
        weights: Sequence[Entry] | Mapping[tuple[State, ...], Entry],
        *,
        written: Mapping[int, str] | None = None,
    ) -> None:
        self._name = checked_name(name, "factor")
        scope = (scope,) if isinstance(scope, Variable) else tuple(scope)
        check_scope(name, scope)
        self._set_scope(scope)
        entries = self._listed(weights)
        values = list(map(exact, entries))
        for value in dict.fromkeys(values):
            check_weight(value, name)
        if all(map(is_zero, dict.fromkeys(values))):
            raise ModelError(
                f"all the weights of the factor {name} are 0, so no world has any weight. "
                "Give one a weight above 0."
            )
        super().__init__(scope, values)
        typed = {i: str(e).strip() for i, e in enumerate(entries) if isinstance(e, str | float)}
        self.written = MappingProxyType(typed | dict(written or {}))

    def _listed(self, weights: Sequence[Entry] | Mapping[tuple[State, ...], Entry]) -> list[Entry]:
        if isinstance(weights, Mapping):
            return self._by_rows(weights)
        if isinstance(weights, str) or not isinstance(weights, Iterable):
            raise ModelError(f"the weights of {self.label} are a list, not {weights!r}.")
        entries = list(weights.flat if isinstance(weights, np.ndarray) else weights)
        if len(entries) != math.prod(self.shape):
            raise ModelError(
                f"the factor {self.label} has {counted(len(entries), 'weight')}, and needs "
                f"{math.prod(self.shape):,}: one for each combination of states, with the last "
                "variable changing fastest."
            )
        return entries

    def _by_rows(self, weights: Mapping[tuple[State, ...], Entry]) -> list[Entry]:
        rows = {self._states(k if isinstance(k, tuple) else (k,)): e for k, e in weights.items()}
        if len(rows) < len(weights):
            raise ModelError(f"the factor {self.label} names a row twice. Remove one.")
        every = list(product(*(variable.states for variable in self.scope)))
        if missing := next((states for states in every if states not in rows), None):
            raise ModelError(
                f"the factor {self.label} has no row for {listing(missing)}. Give a weight for "
                "each combination of states, even if it is 0 or 1."
            )
        return [rows[states] for states in every]

    def _states(self, key: Sequence[State]) -> tuple[str, ...]:
        if len(key) != len(self.scope):
            raise ModelError(f"a row of {self.label} has a state for each variable, not {key!r}.")
        return tuple(map(Variable.state, self.scope, key))

    @property
    def name(self) -> str:
        return self._name

    @property
    def label(self) -> str:
        """`f1(A, B)`, as it is typed."""
        return f"{variable_text(self.name)}({', '.join(map(str, self.scope))})"

    def weight(self, *states: State) -> Value:
        return self.entry(dict(zip(self.scope, self._states(states), strict=True)))

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "MarkovFactor":
        affected = [e for e in self.expressions if not e.free_symbols.isdisjoint(bindings)]
        if not affected:
            return self
        try:
            new = {entry: reduced(substitute(entry, bindings)) for entry in affected}
        except UndefinedValue as error:
            raise ModelError(f"a weight of {self.label} has no value: {error.message}") from None
        kept = {i: text for i, text in self.written.items() if self.values.flat[i] not in new}
        values = [new.get(value, value) for value in self.values.flat]
        return MarkovFactor(self.name, self.scope, values, written=kept)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MarkovFactor):
            return False
        pairs = zip(self.values.flat, other.values.flat, strict=False)
        is_alike = (self.name, self.scope) == (other.name, other.scope)
        return is_alike and all(ours == theirs or is_zero(ours - theirs) for ours, theirs in pairs)

    def __hash__(self) -> int:
        return hash((self.name, self.scope))

    def __repr__(self) -> str:
        return f"<MarkovFactor {self.label}>"


def _variables(listed: Iterable[Variable]) -> tuple[Variable, ...]:
    found: dict[str, Variable] = {}
    for variable in listed:
        if not isinstance(variable, Variable):
            raise ModelError(f"{variable!r} is no Variable. Write symbn.Variable({variable!r}).")
        if (first := found.setdefault(variable.name, variable)) != variable:
            raise ModelError(
                f"{variable} has the states {listing(first.states)} in one place, but "
                f"{listing(variable.states)} in another. Use one Variable."
            )
    if not found:
        raise ModelError("the model has no variables. Give at least one factor or edge.")
    return tuple(found.values())


class MarkovNetwork(Model):
    """Its graph joins the variables that share a factor.

    `variables` fixes their order, and may add some that no factor has. Each state of such a
    variable weighs 1.
    """

    noun = "a Markov network"
    is_normalised = False

    def __init__(
        self,
        factors: Iterable[MarkovFactor],
        *,
        variables: Iterable[Variable] = (),
        notes: Iterable[str] = (),
    ) -> None:
        named: dict[str, MarkovFactor] = {}
        for factor in factors:
            if not isinstance(factor, MarkovFactor):
                raise ModelError(f"{factor!r} is no MarkovFactor. Give a list of those.")
            if factor.name in named:
                raise ModelError(f"two factors are called {factor.name}. Give each its own name.")
            named[factor.name] = factor
        self.potentials: Mapping[str, MarkovFactor] = MappingProxyType(named)
        self.variables = _variables([*variables, *(v for f in named.values() for v in f.scope)])
        self.notes = tuple(notes)
        if both := next((name for name in named if self.find_variable(name)), None):
            raise ModelError(f"{both} is the name of a factor and of a variable. Rename one.")
        if entries := conflict(self.expressions):
            raise ModelError(
                f"no value of the symbols makes every weight valid: {never_valid(entries)}. "
                "Correct a weight, or use another symbol."
            )

    @cached_property
    def undirected(self) -> UndirectedGraph:
        scopes = (factor.axes for factor in self.potentials.values())
        return UndirectedGraph.of_scopes(self._by_name, scopes)

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Pairs of names without a direction, in the order of the variables."""
        return tuple(map(UndirectedEdge, self.undirected.edges))

    @cached_property
    def _all_factors(self) -> tuple[Potential, ...]:
        held = {name for factor in self.potentials.values() for name in factor.axes}
        ones = (Potential([v], [ONE] * v.size) for v in self.variables if v.name not in held)
        return (*self.potentials.values(), *ones)

    def factors(self, about: Iterable[Variable]) -> Sequence[Potential]:
        """All of them, since none sums to 1. A variable that has none gets one without a name."""
        return self._all_factors

    @property
    def expressions(self) -> Iterable[Value]:
        return (value for factor in self.potentials.values() for value in factor.expressions)

    def intervened(self, settings: Mapping[Variable, str]) -> "MarkovNetwork":
        if settings:
            advice = (
                "An edge without a direction does not say what causes what. To observe a "
                "variable, leave do out; to set one, write the model as a Bayesian network."
            )
            raise self.lacks("arrows", "do", advice)
        return self

    def with_factors(self, factors: Iterable[MarkovFactor]) -> "MarkovNetwork":
        """The same variables and junction tree, with these factors."""
        network = MarkovNetwork(factors, variables=self.variables, notes=self.notes)
        return network.with_tree(self.tree)

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "MarkovNetwork":
        return self.with_factors(own.substituted(bindings) for own in self.potentials.values())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, MarkovNetwork)
            and (self.potentials, self._by_name) == (other.potentials, other._by_name)
            and self.undirected == other.undirected
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.variables))


class BareMarkovNetwork(MarkovNetwork):
    """An undirected graph without numbers."""

    noun = "a bare undirected graph"
    is_bare = True

    def __init__(
        self,
        variables: Iterable[Variable],
        edges: Iterable[tuple[str, str]],
        *,
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__((), variables=variables, notes=notes)
        self.undirected = UndirectedGraph(self._by_name, edges)
        for node in self.undirected.nodes:
            self.variable(node)

    def factors(self, about: Iterable[Variable]) -> Sequence[Potential]:
        advice = "Give its cliques weights, as in: factor f1(A, B) = 30, 5, 1, w"
        raise self.lacks("factors", "this", advice)

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "BareMarkovNetwork":
        return self
