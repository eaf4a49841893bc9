"""Decides statements for the checks of working: by the moral graph, and by the definition."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from symbn.algebra.rings import Cells, Integers, Ring, cells, ring_for
from symbn.errors import TooLarge, Undecided
from symbn.graph.separation import AnyGraph, nodes_of, own_graph
from symbn.inference.conditional import assignments
from symbn.model.dag import Dag
from symbn.model.events import literals
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import Variable, worlds_of
from symbn.proof.distribution.drawn import instance
from symbn.working import expressions as ex
from symbn.working.reference import Reference, separates_in_moral_graph

_WORK = 400_000
"""For one page. A unit is a node of a graph or a cell of a table, looked at once."""
_PROBABILITY_WORK = 100
_FEW_WORLDS = 4096


def graph_of(reference: Reference) -> Dag:
    graph = reference.model.graph
    if graph is None:
        raise reference.model.lacks("a graph", "d-separation")
    return graph


def undirected_of(reference: Reference) -> UndirectedGraph:
    graph = reference.model.undirected
    if graph is None:
        raise reference.model.lacks("an undirected graph", "separation")
    return graph


def either_graph_of(reference: Reference) -> AnyGraph:
    return reference.model.undirected or graph_of(reference)


def pair_statements(names: Sequence[str]) -> Iterator[Statement]:
    """Every statement about two single variables."""
    for pair in combinations(names, 2):
        rest = [name for name in names if name not in pair]
        for size in range(len(rest) + 1):
            yield from (Statement(pair[:1], pair[1:], given) for given in combinations(rest, size))


class Judge:
    """All the checks of a page share one, and with it one allowance of work."""

    def __init__(self, reference: Reference) -> None:
        self._reference, self._model, self._work = reference, reference.model, _WORK
        self._tables: dict[tuple[Reference, tuple[str, ...]], tuple[Cells, Ring]] = {}

    @staticmethod
    def of(reference: Reference) -> "Judge":
        return reference.engine.remember((Judge, reference), lambda: Judge(reference))

    def spend(self, work: int) -> None:
        if work > self._work:
            raise TooLarge("this is too large to check.")
        self._work -= work

    def spend_on_probabilities(self, count: int, about: Sequence[Variable]) -> None:
        """Where the worlds that bear on them are many, each takes an elimination."""
        model = self._reference.part(about)
        above = model.variables
        if model.graph is not None:
            above = tuple(map(model.variable, model.graph.with_ancestors(v.name for v in about)))
        is_small = worlds_of(above) <= _FEW_WORLDS
        self.spend(count * _PROBABILITY_WORK * (1 if is_small else len(above) // 4 + 1))

    def separates(self, statement: Statement, graph: AnyGraph | None = None) -> bool:
        """In the model's graph, unless another is given."""
        graph = graph or either_graph_of(self._reference)
        self.spend(len(nodes_of(graph)))
        return separates_in_moral_graph(graph, statement)

    @cached_property
    def at_a_point(self) -> Reference:
        """With values for the symbols, which refute far sooner than polynomials do."""
        model = instance(self._model) if self._model.symbols else None
        return self._reference if model is None else Reference.of(model)

    def require_free_symbols(self) -> None:
        """Where the tables pin a symbol to one value, polynomials may differ and yet be equal."""
        region = self._model.region
        if any(region.signs(constraint) == {0} for constraint in region.constraints):
            raise Undecided("the symbols have no room to vary.")

    def holds(self, statement: Statement, among: Sequence[str] = ()) -> bool:
        """For all values of any symbols. Statements `among` the same variables share a table."""
        if own_graph(self._model) and self.separates(statement):
            return True
        if self._model.is_bare:
            return False
        if self._model.is_continuous:
            self.spend(len(self._model.variables) ** 2)
            return self._model.holds(statement, by_definition=True)
        names = tuple(among or sorted(statement.left + statement.right + statement.given))
        if not self._factors(statement, names, self.at_a_point):
            return False
        if self.at_a_point is self._reference or self._factors(statement, names, self._reference):
            return True
        self.require_free_symbols()
        return False

    def _factors(self, statement: Statement, names: tuple[str, ...], reference: Reference) -> bool:
        """Whether P(x, y, z) P(z) = P(x, z) P(y, z) for all states."""
        varying = [name for name in names if self._model.variable(name).size > 1]
        local = self._local_table(statement, varying, reference)
        table, ring = local or self._table(tuple(varying), reference)

        def margin(whole: Cells, kept: tuple[str, ...]) -> Cells:
            others = tuple(axis for axis, name in enumerate(varying, 1) if name not in kept)
            return whole.sum(axis=others, keepdims=True)

        x, y, z = statement.left, statement.right, statement.given
        self.spend(table.size // 8 + 1)
        both = margin(table, x + y + z)
        gaps = both * margin(both, z) - margin(both, x + z) * margin(both, y + z)
        return all(map(ring.is_zero, gaps.flat))

    @cached_property
    def _has_positive_fractions(self) -> bool:
        factors = self._model.potentials.values()
        return all(own.numerators is not None and own.numerators.all() for own in factors)

    def _local_table(
        self, statement: Statement, names: Sequence[str], reference: Reference
    ) -> tuple[Cells, Ring] | None:
        """The product of a Markov network's factors at the two sides, if all their rest is given.

        For each condition it is in proportion to the joint, so long as no weight anywhere is 0.
        """
        sides = {*statement.left, *statement.right}
        if self._model.undirected is None or not self._has_positive_fractions:
            return None
        near = [f for f in reference.model.potentials.values() if not sides.isdisjoint(f.axes)]
        known = sides.union(statement.given).intersection(names)
        if not all(known.issuperset(factor.axes) for factor in near):
            return None
        shape = [1, *(self._model.variable(name).size for name in names)]
        self.spend(math.prod(shape) * len(near) // 8)
        places = dict(zip(names, np.indices(shape, sparse=True)[1:], strict=True))
        table: Cells = np.ones(shape, dtype=object)
        for factor in near:
            assert factor.numerators is not None
            table = table * factor.numerators[tuple(places[name] for name in factor.axes)]
        return table, Integers()

    def _table(self, names: tuple[str, ...], reference: Reference) -> tuple[Cells, Ring]:
        """Their joint, up to scale. A first axis of length 1 keeps even a single cell an array."""
        if (reference, names) not in self._tables:
            variables = list(map(self._model.variable, names))
            self.spend_on_probabilities(worlds_of(variables), variables)
            worlds = assignments(variables, "a table")
            values = [reference.value(ex.Probability(literals(world)), {}) for world in worlds]
            ring = ring_for({value for value in values if not value.is_Rational})
            shape = [1, *(variable.size for variable in variables)]
            self._tables[reference, names] = cells(ring.scaled(values)[0], shape), ring
        return self._tables[reference, names]
