"""A linear Gaussian network: an equation for each variable, on a graph without cycles."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Self

import sympy

from symbn.algebra.feasibility import conflict, may_be_positive
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.printing import python_text
from symbn.algebra.region import Region
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ModelError, listing, suggestion
from symbn.model.base import Model
from symbn.model.causes import Causes
from symbn.model.dag import Dag
from symbn.model.names import Amount, variable_text
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.conditioning import Posterior, condition
from symbn.topics.gaussian.equations import NormalEquation
from symbn.topics.gaussian.reference import Noises


class EquationError(ModelError):
    """A fault in the equations of these `nodes`."""

    def __init__(self, nodes: Iterable[str], message: str) -> None:
        super().__init__(message)
        self.nodes = list(nodes)


class LinearModel(Model):
    """What a finite network and one over time share."""

    is_continuous = True
    stage_size: ClassVar[int]
    """How many variables the engine takes at once."""

    equations: Mapping[str, NormalEquation]

    def __init__(self, equations: Iterable[NormalEquation]) -> None:
        by_name: dict[str, NormalEquation] = {}
        for own in equations:
            if not isinstance(own, NormalEquation):
                raise ModelError(f"{own!r} is no equation. Make each with symbn.gaussian.normal.")
            if by_name.setdefault(own.name, own) is not own:
                raise ModelError(f"{own.variable} has two equations. Remove one.")
        if not by_name:
            raise ModelError("the model has no variables. Give at least one, as in X ~ N(0, 1).")
        for name, own in by_name.items():
            members = map(by_name.get, own.joint.means if own.joint else ())
            if not all(member and member.joint == own.joint for member in members):
                by_name[name] = replace(own, joint=None)
        self.equations = MappingProxyType(by_name)
        self.variables = tuple(own.variable for own in by_name.values())
        if shared := [symbol.name for symbol in self.symbols if symbol.name in by_name]:
            raise ModelError(f"{shared[0]} is both a variable and a symbol. Rename one.")
        self._check_variances()

    def _check_variances(self) -> None:
        if spreads := conflict(self.region.constraints):
            names = [name for name, own in self.equations.items() if own.spread in spreads]
            raise EquationError(
                names,
                f"whatever the symbols are, there is a negative variance in the equations of "
                f"{listing(map(variable_text, names))}. A variance is 0 or more.",
            )
        for own in (own for own in self.equations.values() if not own.spread.is_number):
            if not (may_be_positive(own.spread, self.region) or is_zero(own.spread)):
                lead = "this is no covariance matrix: " if own.joint else ""
                raise EquationError(
                    [own.name],
                    f"{lead}the noise of {own.variable} has the variance "
                    f"{python_text(own.variance)}. Unless that is 0, the model has a negative "
                    "variance. Correct it.",
                )

    @abstractmethod
    def equation(self, name: str) -> NormalEquation: ...

    @abstractmethod
    def rank(self, name: str) -> int:
        """Low for a variable that comes early."""

    @property
    def expressions(self) -> Iterator[Value]:
        for own in self.equations.values():
            values = *own.weights.values(), own.mean.constant, own.spread
            yield from (value for value in values if not value.is_Rational)

    @cached_property
    def region(self) -> Region:
        """No variance is negative, and no symbol that stands only squared, as in N(0, s^2)."""
        spreads, values = [own.spread for own in self.equations.values()], set(self.expressions)
        squared = {own.base for value in spreads for own in value.atoms(sympy.Pow) if own.exp == 2}
        roots = (
            own
            for own in self.symbols
            if own in squared and all(value == value.xreplace({own: -own}) for value in values)
        )
        joints = (own.joint for own in self.equations.values() if own.joint)
        return Region([*spreads, *roots, *(own for joint in joints for own in joint.deviations)])

    @property
    def has_density(self) -> bool:
        return all(self.region.signs(own.variance) == {1} for own in self.equations.values())

    def with_equations(self, change: Callable[[NormalEquation], NormalEquation]) -> Self:
        return type(self)(map(change, self.equations.values())).with_roles(self.roles)

    def with_settings(self, values: Mapping[str, Value]) -> Self:
        """The model in which these variables have these values, whatever their causes are."""
        if not values:
            return self
        # A value that is left open has the name of its variable, which no symbol may have.
        known = {name: ZERO if own == sympy.Symbol(name) else own for name, own in values.items()}
        equations = {**self.equations, **{name: fixed(name, own) for name, own in known.items()}}
        return type(self)(equations.values()).with_roles(self.roles)

    def intervened(self, settings: Mapping[Variable, str]) -> Self:
        amounts = ((v.name, own) for v, own in settings.items() if isinstance(own, Amount))
        return self.with_settings({name: own.value for name, own in amounts})

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> Self:
        changed = self.with_equations(lambda own: own.substituted(bindings))
        for symbol, value in bindings.items():
            if symbol in self.region.constraints and value.is_number and value.is_negative:
                raise ModelError(f"{symbol} is a standard deviation, and so cannot be negative.")
        return changed

    def joint(self, names: Sequence[str], known: Sequence[str]) -> Posterior:
        """Of these variables, where those `known` are 0. Its covariances hold for any values."""
        in_order = sorted(known, key=self.rank)
        targets, zeros = (list(map(Combination.just, own)) for own in (names, in_order))
        return condition(self.equation, targets, zeros, self.stage_size, is_checked=False)

    def holds(self, statement: Statement, by_definition: bool = False) -> bool:
        if by_definition:
            return Noises(self.equation).are_independent(statement)
        found, count = (
            self.joint(statement.left + statement.right, statement.given),
            len(statement.left),
        )
        rows = found.covariances.tolist()[:count]
        return all(found.field.is_zero(entry) for row in rows for entry in row[count:])

    def on_graph(self, dag: Dag) -> "GaussianNetwork":
        """Each variable gets its regression on its new parents."""

        def regression(name: str, parents: Sequence[str]) -> NormalEquation:
            found = self.joint([*parents, name], ())
            field, (*above, (*across, variance)) = found.field, found.covariance_rows
            spread, column = [row[:-1] for row in above], [[own] for own in across]
            solved = field.solve(field.of_values(spread), field.of_values(column))
            weights = [own for (own,) in field.values(solved.unknowns)]
            constant = found.mean(len(parents)) - sum(
                w * found.mean(n) for n, w in enumerate(weights)
            )
            variance -= sum(weight * own for weight, own in zip(weights, across, strict=True))
            mean = Combination(dict(zip(parents, weights, strict=True)), reduced(constant))
            return NormalEquation(name, mean, reduced(variance))

        return GaussianNetwork(regression(*family) for family in dag.parents.items())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, LinearModel)
            and self.equations == other.equations
            and self.roles.is_like(other.roles)
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.equations))


def without_equation(name: str, child: str, known: Iterable[str]) -> EquationError:
    text = variable_text(name)
    return EquationError(
        [child],
        f"{text}, a parent of {variable_text(child)}, has no equation. Add one, such as "
        f"{text} ~ N(0, 1).{suggestion(name, known)}",
    )


class GaussianNetwork(LinearModel):
    """Built from one equation for each variable, as `normal` makes them."""

    noun = "a linear Gaussian network"
    stage_size = 64

    def __init__(self, equations: Iterable[NormalEquation]) -> None:
        super().__init__(equations)
        for name, own in self.equations.items():
            if parent := next((p for p in own.weights if p not in self.equations), None):
                raise without_equation(parent, name, self.equations)
        self.dag = Dag({name: own.weights for name, own in self.equations.items()})

    def equation(self, name: str) -> NormalEquation:
        return self.equations[name]

    def rank(self, name: str) -> int:
        return self.dag.rank[name]

    @property
    def graph(self) -> Dag:
        return self.dag

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Pairs of names, the parent first."""
        return self.dag.edges

    @property
    def causes(self) -> Causes:
        return Causes(self.dag, (), self.roles.hidden)


def fixed(name: str, value: Value) -> NormalEquation:
    return NormalEquation(name, Combination({}, value), ZERO)
