"""Abduction, action and prediction, for a model of functions and noise."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.inference.conditional import assignments
from symbn.model.base import Model
from symbn.model.events import Is, holds_at, joined
from symbn.model.evidence import observed
from symbn.model.formulas import Nested, leaves, variables_in
from symbn.model.names import Counterfactual
from symbn.model.table import Table
from symbn.model.twin import Copy, Twin, is_function
from symbn.model.variable import Variable, worlds_of
from symbn.topics.causal.counterfactuals import counterfactuals_in, settings_of
from symbn.topics.expectation.quantities import Expectation, shown
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, numbers_in, plus, times
from symbn.working.calculator import Calculator
from symbn.working.numeric import value_over
from symbn.working.reference import Reference


class Case(NamedTuple):
    """One state of the noise that the evidence allows, with what follows from it."""

    noise: tuple[str, ...]
    prior: Value
    states: tuple[str, ...]
    outcome: Value
    """The value of the formula, or for an event 1 or 0."""


def _cells(parts: Iterable[rec.Inline]) -> list[rec.Text]:
    return [(part,) for part in parts]


def _sure_state(table: Table, parents: list[str]) -> str:
    return next(state for state, entry in table.row(*parents).items() if entry == 1)


def _asked(node: ex.Probability | Expectation) -> tuple[Variable, ...]:
    if isinstance(node, Expectation):
        return variables_in(node.formula)
    return ex.mentioned(ex.Probability(node.event))


def _outcome(node: ex.Probability | Expectation, world: Mapping[Variable, str]) -> Value:
    if isinstance(node, ex.Probability):
        return ONE if holds_at(node.event, world) else ZERO
    there = at_states(value_over(node.formula, _asked(node)), world)
    return Calculator().value(numbers_in(there) or there, {})


def _solve(model: Model, name: str, noise: Mapping[str, str], known: dict[str, str]) -> str:
    """By the equations of the model itself. `known` starts as the settings of this world."""
    if isinstance(name, Counterfactual):
        return _solve(model, name.base, noise, dict(name.settings))
    if name not in known:
        table = model.tables[name]
        known[name] = noise.get(name) or _sure_state(
            table, [_solve(model, parent.name, noise, known) for parent in table.parents]
        )
    state = known[name]
    return _solve(model, state, noise, {}) if isinstance(state, Counterfactual) else state


@dataclass(frozen=True)
class ThreeSteps(rec.Fact):
    node: ex.Probability | Expectation
    noise: tuple[Variable, ...]
    cases: tuple[Case, ...]

    @staticmethod
    def of(model: Model, node: ex.Probability | Expectation, most: int) -> "ThreeSteps | None":
        """None unless all chance lies beyond the settings' reach, in at most so many cases."""
        assert model.graph is not None
        twin, tables = Twin(model.graph, model.variable, ex.mentioned(node)), model.tables
        free = [c for c in twin.copies if not (c.state or is_function(tables[c.original.name]))]
        noise = tuple(copy.original for copy in free)
        is_nested = isinstance(node, Expectation) and any(
            isinstance(own, Nested) for own in leaves(node.formula)
        )
        if not free or is_nested or any(c.settings for c in free) or worlds_of(noise) > 16 * most:
            return None
        cases = []
        for row in assignments(noise, "the noise"):
            states, prior = dict[Copy, str](), ONE
            for copy in twin.copies:
                table, inputs = tables[copy.original.name], [states[own] for own in copy.inputs]
                if copy in free:
                    states[copy] = row[copy.original]
                    prior *= table.row(*inputs)[states[copy]]
                else:
                    states[copy] = copy.state or _sure_state(table, inputs)
            world = {own: states[copy] for own, copy in twin.asked.items()}
            if not is_zero(prior) and holds_at(joined("and", observed(node.given)), world):
                asked = tuple(map(world.__getitem__, _asked(node)))
                cases.append(
                    Case(tuple(row.values()), reduced(prior), asked, _outcome(node, world))
                )
        return ThreeSteps(node, noise, tuple(cases)) if len(cases) <= most else None

    @property
    def _total(self) -> Value:
        return reduced(arithmetic.total(case.prior for case in self.cases))

    def _posterior(self, case: Case) -> ex.Constant:
        return ex.Constant(reduced(case.prior / self._total))

    def _abduction(self) -> Iterator[rec.Record]:
        names = rec.names_of(self.noise)
        if not self.node.given:
            yield rec.remark(
                "Abduction. Nothing is observed, so the noise, ", names, ", keeps its prior."
            )
            return
        yield rec.remark(
            "Abduction. The evidence ", rec.Conditions(self.node.given), " leaves these states of "
            "the noise, ", names, ". Their priors sum to ", ex.Constant(self._total), ".",
        )  # fmt: skip
        rows = (
            (*_cells(case.noise), (ex.Constant(case.prior),), (self._posterior(case),))
            for case in self.cases
        )
        yield rec.Grid((*_cells(self.noise), ("prior",), ("posterior",)), tuple(rows))

    def _action(self) -> Iterator[rec.Record]:
        def equation(name: str, to: str) -> rec.Text:
            return (
                rec.Names((name,)),
                " := ",
                rec.Names((to,)) if isinstance(to, Counterfactual) else to,
            )

        worlds = dict.fromkeys(map(settings_of, counterfactuals_in(self.node)))
        said = [
            part
            for number, own in enumerate(worlds)
            for place, setting in enumerate(own)
            for part in (
                " and " if place else "; in another, " if number else "",
                *equation(*setting),
            )
        ]
        where = "In one world, " if len(worlds) > 1 else "Now "
        yield rec.remark(
            f"Action. {where}", *said, ". The other equations, and the noise, stay as they are."
        )

    def _prediction(self) -> Iterator[rec.Record]:
        node, asked = self.node, _asked(self.node)
        is_event = isinstance(node, ex.Probability)
        has_own = isinstance(node, Expectation) and not isinstance(node.formula, Variable)
        last: list[rec.Text] = [("it holds",)] if is_event else []
        last += [(shown(node.formula),)] if isinstance(node, Expectation) and has_own else []

        def cells(case: Case) -> Iterator[rec.Text]:
            yield from (*_cells(case.noise), (self._posterior(case),), *_cells(case.states))
            if last:
                yield (
                    ("yes" if case.outcome else "no",) if is_event else (ex.Constant(case.outcome),)
                )

        yield rec.remark("Prediction. Solve the equations for each state of the noise.")
        header = *_cells(self.noise), ("probability",), *_cells(asked), *last
        yield rec.Grid(header, tuple(tuple(cells(case)) for case in self.cases))

    @property
    def arithmetic(self) -> ex.Expression:
        """The sum that ends the prediction."""
        counted = [case for case in self.cases if case.outcome != 0]
        if isinstance(self.node, ex.Probability):
            return plus(map(self._posterior, counted))
        return plus(times([ex.Constant(own.outcome), self._posterior(own)]) for own in counted)

    def shown(self) -> Iterator[rec.Record]:
        yield from self._abduction()
        yield from self._action()
        yield from self._prediction()

    def is_true(self, reference: Reference) -> bool:
        model, node, found = reference.model, self.node, []
        for row in assignments(self.noise, "the noise"):
            noise = {variable.name: state for variable, state in row.items()}
            world = {own: _solve(model, own.name, noise, {}) for own in ex.mentioned(node)}
            prior = reference.value(ex.Probability(joined("and", map(Is, row, row.values()))), {})
            if not is_zero(prior) and holds_at(joined("and", observed(node.given)), world):
                states = tuple(map(world.__getitem__, _asked(node)))
                found.append(Case(tuple(row.values()), prior, states, _outcome(node, world)))
        return len(found) == len(self.cases) and all(
            is_zero(ours.prior - theirs.prior) and ours._replace(prior=theirs.prior) == theirs
            for ours, theirs in zip(found, self.cases, strict=True)
        )
