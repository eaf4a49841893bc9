"""Hugin's calibration. Cliques and separators have tables, which each message brings up to date."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.inference.conditional import assignments
from symbn.model.events import Assignment
from symbn.model.table import parent_states
from symbn.model.variable import Variable, worlds_of
from symbn.topics.markov.clusters import ClusterGraph, Link
from symbn.topics.markov.propagation import WeightTable
from symbn.topics.markov.working.messages import entry_of, ranging
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus, summed, times
from symbn.working.page import Page, value_of
from symbn.working.reference import Reference

_RULE = (
    "Each clique starts with the product of its factors, ψ, and each separator with ones, φ. To "
    "send, a clique sums its table down to a new table for the separator. The receiver multiplies "
    "its own by the new one over the old one, where 0/0 counts as 0. A star marks each update."
)


class _Worked(NamedTuple):
    """A table with its formula, and with the arithmetic of each entry."""

    name: ex.Named
    formula: ex.Expression
    arithmetic: tuple[ex.Expression, ...]
    values: tuple[ex.Constant, ...]

    @property
    def variables(self) -> ex.Variables:
        return ex.free_variables(self.name)

    def at(self, world: Assignment) -> ex.Constant:
        place = 0
        for variable in self.variables:
            place = place * variable.size + variable.index(world[variable])
        return self.values[place]

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(self.name, " = ", self.formula)
        rows = (
            (*((state,) for state in states), (own,) if own == value else (own, " = ", value))
            for states, own, value in zip(
                parent_states(self.variables), self.arithmetic, self.values, strict=True
            )
        )
        yield rec.Grid((*((v,) for v in self.variables), (self.name,)), tuple(rows))


def _next(name: ex.Named) -> ex.Named:
    return ex.Named(f"{name.letter}*", name.index, name.arguments)


def _worlds(variables: Sequence[Variable]) -> Iterator[Assignment]:
    return assignments(variables, "a table")


@dataclass(frozen=True)
class HuginRun(rec.Fact):
    graph: ClusterGraph
    initial: tuple[_Worked, ...]
    passes: tuple[tuple[Link, _Worked, _Worked], ...]
    """Each with the new tables of the separator and of the receiver."""
    results: Mapping[Link, WeightTable]
    """What the engine has found for some separators and, under a place twice, some cliques."""

    subject = ("Hugin's tables",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(_RULE)
        for table in self.initial:
            yield from table.shown()
        for (sender, receiver), separator, clique in self.passes:
            yield rec.remark(f"From clique {sender + 1} to clique {receiver + 1}:")
            yield from (*separator.shown(), *clique.shown())

    def is_true(self, reference: Reference) -> bool:
        """By what a message must bring about, and not by its arithmetic."""
        tables = {(place, place): own for place, own in enumerate(self.initial)}
        for cluster, table in zip(self.graph.clusters, self.initial, strict=True):
            product = times(map(entry_of, cluster.factors))
            for world in _worlds(cluster.scope):
                if not reference.are_equal(reference.value(product, world), table.at(world).value):
                    return False
        for (sender, receiver), separator, clique in self.passes:
            old = tables.get((receiver, sender))
            if not _is_marginal(separator, tables[sender, sender], reference):
                return False
            for world in _worlds(clique.variables):
                before, after = tables[receiver, receiver].at(world).value, clique.at(world).value
                below, above = old.at(world).value if old else ONE, separator.at(world).value
                wanted = ZERO if is_zero(below) else before * above / below
                if not reference.are_equal(after, wanted):
                    return False
            tables |= {(sender, receiver): separator, (receiver, receiver): clique}
        every = (*self.initial, *(own for _, *both in self.passes for own in both))
        return all(_adds_up(table, reference) for table in every) and all(
            reference.are_equal(ours.value, theirs)
            for link, result in self.results.items()
            for ours, theirs in zip(tables[link].values, result.values(), strict=True)
        )


def _is_marginal(separator: _Worked, clique: _Worked, reference: Reference) -> bool:
    totals = dict.fromkeys(parent_states(separator.variables), ZERO)
    for world in _worlds(clique.variables):
        totals[tuple(world[v] for v in separator.variables)] += clique.at(world).value
    return all(map(reference.are_equal, totals.values(), (own.value for own in separator.values)))


def _adds_up(table: _Worked, reference: Reference) -> bool:
    """Only 0/0 has no value, and counts as 0."""
    found = (reference.defined(own, {}) or ZERO for own in table.arithmetic)
    return all(map(reference.are_equal, found, (own.value for own in table.values)))


def has_room(page: Page, graph: ClusterGraph, links: Sequence[Link]) -> bool:
    sizes = [worlds_of(cluster.scope) for cluster in graph.clusters]
    lines = sum(sizes) + sum(sizes[receiver] for _, receiver in links)
    return max(sizes) <= page.limits.rows and lines <= 2 * page.limits.lines


def hugin_run(
    page: Page, graph: ClusterGraph, links: Sequence[Link], results: Mapping[Link, WeightTable]
) -> HuginRun:
    """The evidence must be known on the page."""

    def worked(
        name: ex.Named, formula: ex.Expression, cells: list[tuple[ex.Expression, Value]]
    ) -> _Worked:
        values = (page.entries.shown(reduced(value)) for _, value in cells)
        return _Worked(name, formula, tuple(own for own, _ in cells), tuple(values))

    def valued(numbers: ex.Expression) -> tuple[ex.Expression, Value]:
        return numbers, value_of(numbers)

    cliques = []
    for cluster in graph.clusters:
        name, product = (
            ex.Named("ψ", cluster.name, ranging(cluster.scope)),
            times(map(entry_of, cluster.factors)),
        )
        cliques.append(
            worked(
                name, product, [valued(page.numbers(product, at)) for at in _worlds(cluster.scope)]
            )
        )
    initial, passes = tuple(cliques), []
    separators: dict[Link, _Worked] = {}
    for link in links:
        sender, receiver = (cliques[place] for place in link)
        shared, old = graph.separator(link), separators.get(link[::-1])
        lacking = tuple(variable for variable in sender.variables if variable not in shared)
        first = ex.Named("φ", f"{min(link) + 1},{max(link) + 1}", ranging(shared))
        sums = [
            plus(sender.at({**at, **rest}) for rest in _worlds(lacking)) for at in _worlds(shared)
        ]
        new = worked(
            _next(old.name if old else first), summed(lacking, sender.name), list(map(valued, sums))
        )
        cells = []
        for at in _worlds(receiver.variables):
            above: ex.Expression = times([receiver.at(at), new.at(at)])
            numbers = ex.Divide(above, old.at(at)) if old else above
            cells.append((numbers, ZERO) if old and is_zero(old.at(at).value) else valued(numbers))
        formula = times([receiver.name, new.name])
        cliques[link[1]] = worked(
            _next(receiver.name), ex.Divide(formula, old.name) if old else formula, cells
        )
        separators[link] = new
        passes.append((link, new, cliques[link[1]]))
    return HuginRun(graph, initial, tuple(passes), results)
