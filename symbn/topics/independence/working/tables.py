"""The working for new tables: those of a reversed arc, and those of a witness."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.asking.shapes.graphs import Graph
from symbn.inference.conditional import assignments
from symbn.model.dag import Dag
from symbn.model.events import Ranging
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.variable import Variable
from symbn.topics.independence.working.blocking import is_open_between, line
from symbn.topics.independence.working.judge import Judge, graph_of
from symbn.topics.independence.working.valves import name
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states
from symbn.working.records import remark
from symbn.working.reference import Reference
from symbn.working.rules.substitution import are_values_of


def _entry(family: ex.Variables) -> ex.Listed:
    return ex.Listed(Ranging(family[-1]), tuple(map(Ranging, family[:-1])))


class NewEntry(NamedTuple):
    states: tuple[str, ...]
    arithmetic: ex.Expression | None
    """None where the row cannot occur."""
    value: Value

    def cells(self) -> tuple[rec.Text, ...]:
        opening: rec.Text = ("cannot occur, so any value will do: ",)
        if self.arithmetic is not None:
            opening = self.arithmetic, " = "
        return *((state,) for state in self.states), (*opening, ex.Constant(self.value))


@dataclass(frozen=True)
class ReversedArc(rec.Fact):
    """The new tables of `effect` and `cause`, from the `product` of their old entries."""

    subject = ("the new tables",)

    cause: Variable
    effect: Variable
    shared: ex.Variables
    shared_names: rec.Names
    product: ex.Multiply
    marginals: tuple[NewEntry, ...]
    posteriors: tuple[NewEntry, ...]

    @staticmethod
    def of(old: Network, new: Network, parent: str, child: str) -> "ReversedArc":
        tables = old.tables[child], old.tables[parent]
        marginal, posterior = (new.tables[node] for node in (child, parent))
        cause, shared = posterior.variable, marginal.parents
        marginals, posteriors = [], []
        for row in assignments(marginal.family, "the new table"):
            total, states = marginal.entry(row), tuple(row.values())
            worlds = [row | {cause: state} for state in cause.states]
            terms = [ex.Multiply(tuple(ex.Constant(t.entry(w)) for t in tables)) for w in worlds]
            marginals.append(NewEntry(states, ex.Add(tuple(terms)), total))
            for world, term in zip(worlds, terms, strict=True):
                share = None if is_zero(total) else ex.Divide(term, ex.Constant(total))
                posteriors.append(NewEntry((*world.values(),), share, posterior.entry(world)))
        names = rec.names_of((v for v in old.variables if v in shared), is_set=True)
        product = ex.Multiply(tuple(_entry(table.family) for table in tables))
        return ReversedArc(
            cause, marginal.variable, shared, names, product, tuple(marginals), tuple(posteriors)
        )

    def shown(self) -> Iterator[rec.Record]:
        pair = name(self.cause.name), " and ", name(self.effect.name)
        text: rec.Text = "Only the tables of ", *pair, " change, and their product stays the same."
        if self.shared:
            text += " Each takes on the other's parents, so both have ", self.shared_names, "."
        yield rec.Remark(text)
        upper = *self.shared, self.effect
        total, share = ex.Sum((self.cause,), self.product), ex.Divide(self.product, _entry(upper))
        for family, rule, formula, rows in (
            (upper, "By case analysis, ", total, self.marginals),
            ((*upper, self.cause), "By Bayes' rule, ", share, self.posteriors),
        ):
            yield remark(rule, ex.Comparison((_entry(family), formula), ("=",)), ":")
            header: tuple[rec.Text, ...] = *((variable,) for variable in family), (_entry(family),)
            yield rec.Grid(header, tuple(row.cells() for row in rows))

    def is_true(self, reference: Reference) -> bool:
        Judge.of(reference).spend(200 * len(self.posteriors))
        family, total = (*self.shared, self.effect, self.cause), ex.Sum((self.cause,), self.product)

        def is_right(entry: NewEntry) -> bool:
            at = dict(zip(family, entry.states, strict=False))
            formula = at_states(total, at)
            if self.cause in at:
                below = reference.value(formula, {})
                if entry.arithmetic is None:
                    return reference.are_equal(below, ZERO)
                formula = ex.Divide(at_states(self.product, at), ex.Constant(below))
            return (
                entry.arithmetic is not None
                and are_values_of(formula, entry.arithmetic, reference)
                and reference.is_equation(entry.arithmetic, ex.Constant(entry.value))
            )

        parents = graph_of(reference).parents
        others = {*parents[self.cause.name], *parents[self.effect.name]} - {self.cause.name}
        is_shared = others == set(self.shared_names.names) == {v.name for v in self.shared}
        return is_shared and all(map(is_right, self.marginals + self.posteriors))


@dataclass(frozen=True)
class NoisyParity(rec.Fact):
    """The tables of `witness`, and those of the model, which lacks the arrows that they ignore.

    Influence flows only in the `tree`, where `pair` is all that is left of the statement `asked`.
    """

    subject = ("the tables of the witness",)

    witness: Network
    tree: Dag
    asked: Statement
    pair: Statement
    if_even: Value
    if_odd: Value

    def shown(self) -> Iterator[rec.Record]:
        yield remark(
            "Let influence flow along this open path alone, and from each convergent valve down "
            "to a given variable: ",
            *Graph.of(self.tree).text(),
            ".",
        )
        yield remark(
            f"There, each child is in its first state with probability {self.if_even} if an even "
            f"number of those parents are off their first states, and else with {self.if_odd}. "
            "All other tables are uniform.",
        )
        if self.pair != self.asked:
            implied = self.asked, " would imply ", self.pair
            yield remark("With these tables ", *implied, ", and that fails.")

    def _is_as_said(self, table: Table, judge: Judge) -> bool:
        judge.spend(table.values.size)
        heeded = self.tree.parents.get(table.variable.name, ())
        axes = [axis for axis, parent in enumerate(table.parents) if parent.name in heeded]
        if not heeded:
            return len(set(table.values.flat)) == 1
        return len(axes) == len(heeded) and all(
            value == (self.if_odd if sum(row[axis] > 0 for axis in axes) % 2 else self.if_even)
            for row, value in np.ndenumerate(table.values[..., 0])
        )

    def is_true(self, reference: Reference) -> bool:
        asked, pair, judge = self.asked, self.pair, Judge.of(reference)
        tables = *self.witness.tables.values(), *reference.model.tables.values()
        return (
            set(pair.left) <= set(asked.left)
            and set(pair.right) <= set(asked.right)
            and set(pair.given) == set(asked.given) & set(self.tree.parents)
            and not judge.separates(pair, self.tree)
            and all(self._is_as_said(table, judge) for table in tables)
        )


@dataclass(frozen=True)
class Agreement(rec.Fact):
    """The factors of the model, a witness. Only those along the `path` have weights but 1."""

    subject = ("the factors of the witness",)

    asked: Statement
    path: tuple[str, ...]
    agreeing: int
    differing: int

    @property
    def pair(self) -> Statement:
        return Statement(self.path[:1], self.path[-1:])

    def shown(self) -> Iterator[rec.Record]:
        yield remark(
            "Let influence flow along this open path alone: ",
            line(*self.path),
            f". There, an edge weighs {self.agreeing} if both its ends are in their first states "
            f"or neither is, and else {self.differing}. All other weights are 1.",
        )
        if self.pair != self.asked:
            implied = self.asked, " would imply ", self.pair
            yield remark("With these factors ", *implied, ", and that fails.")

    def is_true(self, reference: Reference) -> bool:
        steps = [set(step) for step in pairwise(self.path)]
        weights = {True: self.agreeing, False: self.differing}
        return is_open_between(reference, self.path, self.asked) and all(
            value == (weights[(at[0] == 0) == (at[1] == 0)] if set(factor.axes) in steps else 1)
            for factor in reference.model.potentials.values()
            for at, value in np.ndenumerate(factor.values)
        )
