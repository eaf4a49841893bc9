"""The factors whose product, summed over the hidden variables, is the joint of a goal."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import sympy

from symbn.algebra.exponentials import is_sum_of_exponentials
from symbn.algebra.numbers import ONE
from symbn.inference.updating import interventions
from symbn.model.base import Model
from symbn.model.events import Is, Ranging, fixed_states
from symbn.model.network import Network
from symbn.model.potential import Potential
from symbn.model.table import Table
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working.goals import Goal, Setting
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.partition import Partition, weight_of
from symbn.working.rules.networks import NetworkChainRule, ProductOfFactors


class Product(ABC):
    factors: Sequence[Potential]
    variables: Sequence[Variable]
    """Those that the factors account for, in the order in which scopes are written."""
    pruned: Sequence[Variable] = ()

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.fixed: Mapping[Variable, str] = interventions(goal.done) | fixed_states(
            goal.targets + goal.evidence
        )

    @property
    def hidden(self) -> list[Variable]:
        named = set(self.goal.variables)
        return [variable for variable in self.variables if variable not in named]

    @property
    def is_bare(self) -> bool:
        """Whether some factor has no numbers."""
        return False

    @property
    def has_only_fractions(self) -> bool:
        return not (self.is_bare or any(factor.expressions for factor in self.factors))

    @property
    def can_be_maximised(self) -> bool:
        """Whether the largest of some products can be read off them."""
        return self.has_only_fractions

    def setting(self, variable: Variable) -> Setting:
        return Is(variable, self.fixed[variable]) if variable in self.fixed else Ranging(variable)

    @property
    def entries(self) -> list[ex.Expression]:
        """One for each factor, with the fixed states put in."""
        return list(map(self.entry, self.factors))

    @abstractmethod
    def entry(self, factor: Potential) -> ex.Expression: ...

    @abstractmethod
    def total(self, settings: Sequence[Setting]) -> ex.Expression:
        """What the product comes to over the worlds that have these states."""

    @property
    def joint(self) -> ex.Expression:
        return self.total(self.goal.targets + self.goal.evidence)

    @property
    @abstractmethod
    def rule(self) -> rec.Rule:
        """Why the joint is this product."""


class Factorisation(Product):
    """Of a Bayesian network, whose product is a probability."""

    def __init__(self, model: Model, goal: Goal, prune: bool = True) -> None:
        super().__init__(goal)
        network, done = Network.of(model, "elimination"), interventions(goal.done)
        graph = network.intervened(done)
        named = {variable.name for variable in goal.variables}
        needed = graph.dag.with_ancestors(named) if prune else network.tables
        skipped = {variable.name for variable in done}
        self.every = [network.tables[name] for name in network.dag.order if name not in skipped]
        self.tables = self.factors = [t for t in self.every if t.variable.name in needed]
        self.variables = [table.variable for table in self.tables]
        self.pruned = [t.variable for t in self.every if t.variable.name not in needed]

    @property
    def is_bare(self) -> bool:
        return any(table.is_bare for table in self.tables)

    def entry(self, factor: Potential) -> ex.Listed:
        *parents, variable = map(self.setting, factor.scope)
        return ex.Listed(variable, tuple(parents))

    def theta(self, table: Table) -> ex.Entry:
        return ex.Entry(self.setting(table.variable), tuple(map(self.setting, table.parents)))

    def total(self, settings: Sequence[Setting]) -> ex.Probability:
        return Goal(tuple(settings), (), self.goal.done).expression

    @property
    def rule(self) -> rec.Rule:
        return NetworkChainRule(is_cut=bool(self.goal.done))


class Weighing(Product):
    """Of a Markov network, whose product is a weight. In a bare graph, each edge is a factor."""

    def __init__(self, model: Model, goal: Goal) -> None:
        super().__init__(goal)
        self._model = model.intervened(interventions(goal.done))
        self.variables = model.variables
        edges = model.undirected.edges if model.undirected and model.is_bare else ()
        named = [*model.potentials.values(), *(_ones(*map(model.variable, e)) for e in edges)]
        held = {variable for factor in named for variable in factor.scope}.union(self.fixed)
        self.lone = [variable for variable in self.variables if variable not in held]
        self.factors = [*named, *map(_ones, self.lone)]

    @property
    def can_be_maximised(self) -> bool:
        weights = [value for factor in self.factors for value in factor.expressions]
        are_powers = all(
            own.is_number and is_sum_of_exponentials(own) and not own.has(sympy.Add)
            for own in weights
        )
        return not weights or (are_powers and not self.hidden)

    def entry(self, factor: Potential) -> ex.Expression:
        return weight_of(factor, map(self.setting, factor.scope))

    def total(self, settings: Sequence[Setting]) -> Partition:
        return Partition.of(self._model, settings)

    @property
    def rule(self) -> rec.Rule:
        return ProductOfFactors()


def _ones(*scope: Variable) -> Potential:
    return Potential(scope, [ONE] * worlds_of(scope))


def product_for(model: Model, goal: Goal, prune: bool = True) -> Product:
    return Factorisation(model, goal, prune) if model.is_normalised else Weighing(model, goal)
