"""Variable elimination as an exam asks for it: the nested sum, then one factor after another."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from symbn.inference.plan import Plan, PlanStep
from symbn.model.events import Ranging
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working import enumeration
from symbn.topics.probability.working.costs import NewFactor
from symbn.topics.probability.working.goals import spelled_out
from symbn.topics.probability.working.plans import Scopes
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import times
from symbn.working.page import Page, value_of
from symbn.working.reference import Reference
from symbn.working.rules.networks import FactorsLeft, MovingInward

_MOST_SYMBOLIC_CELLS = 64


def _taken_out(
    variable: Variable, factors: Sequence[ex.Expression], maximised: Collection[Variable]
) -> ex.Reduction:
    if variable in maximised:
        return ex.Maximum((variable,), times(factors))
    return ex.Sum((variable,), times(factors))


@dataclass(frozen=True)
class BestStates(rec.Fact):
    """A factor's table, with the states that reach its `maximum` in each row."""

    table: rec.Tabulation
    maximum: ex.Maximum
    best: tuple[tuple[str, ...], ...]
    """Empty for a row that is 0 whatever the state."""

    @staticmethod
    def of(page: Page, table: rec.Tabulation, maximum: ex.Maximum) -> "BestStates":
        (variable,) = maximum.variables

        def best(row: rec.Row) -> tuple[str, ...]:
            at = dict(zip(table.variables, row.states, strict=True))
            values = {
                s: value_of(page.numbers(maximum.body, {**at, variable: s}))
                for s in variable.states
            }
            top = max(values.values())
            return (
                tuple(s for s in values if values[s] == top) if value_of(row.cells[0][-1]) else ()
            )

        return BestStates(table, maximum, tuple(map(best, table.rows)))

    def shown(self) -> Iterator[rec.Record]:
        def noted(row: rec.Row, states: tuple[str, ...]) -> rec.Row:
            settings = rec.separated(
                (spelled_out(self.maximum.variables[0], s) for s in states), " or "
            )
            return replace(row, remark=("at ", *settings) if states else ())

        table = replace(self.table, rows=tuple(map(noted, self.table.rows, self.best)))
        yield as_shown(table)
        if not table.variables and table.rows[0].remark:
            yield rec.remark("It is reached ", *table.rows[0].remark, ".")

    def is_true(self, reference: Reference) -> bool:
        (variable,), maximum = self.maximum.variables, self.maximum
        for row, states in zip(self.table.rows, self.best, strict=True):
            at = dict(zip(self.table.variables, row.states, strict=True))
            top, is_void = (
                reference.value(maximum, at),
                reference.value(self.table.columns[0], at) == 0,
            )
            reaching = (
                s
                for s in variable.states
                if reference.value(maximum.body, {**at, variable: s}) == top
            )
            if states != (() if is_void else tuple(reaching)):
                return False
        return True


def as_shown(table: rec.Tabulation) -> rec.Block:
    """A factor without variables is one number, and needs no table."""
    if table.variables:
        return table
    return rec.Chain(table.columns[0], tuple(map(rec.Step, table.rows[0].cells[0])))


class Elimination:
    """Writes the steps of a plan. Those of `maximised` variables take the maximum, not the sum."""

    def __init__(
        self, page: Page, scopes: Scopes, plan: Plan, maximised: Collection[Variable] = ()
    ) -> None:
        self._page, self._scopes, self._plan = page, scopes, plan
        self._maximised, self._parts = maximised, scopes.parts

    def _nested(self) -> ex.Expression:
        terms = self._parts.entries
        for step in self._plan.steps:
            inputs = [terms[number] for number in sorted(step.inputs)]
            terms.append(_taken_out(self._scopes.variable(step), inputs, self._maximised))
        return times(terms[number] for number in sorted(self._plan.remaining))

    def opening(self, left: ex.Expression, steps: list[rec.Step]) -> None:
        """`steps` lead from `left` to the flat sum. The nested one follows."""
        if self._plan.steps and (nested := self._nested()) != steps[-1].expression:
            rule = MovingInward("sums")
            if self._maximised:
                rule = MovingInward("sums and maxima" if self._parts.hidden else "maxima")
            steps = [*steps, rec.Step(nested, rule)]
        self._page.write(rec.Chain(left, tuple(steps)))

    def _has_room_for_factors(self) -> bool:
        limits, plan = self._page.limits, self._plan
        widest = max((len(step.inputs) for step in plan.steps), default=0)
        return (
            len(plan.steps) * 6 <= limits.lines and max(widest, len(plan.remaining)) <= limits.terms
        )

    def has_room_for_numbers(self) -> bool:
        page, steps, parts = self._page, self._plan.steps, self._parts
        left = [
            variable for variable in self._parts.goal.ranging if variable not in self._maximised
        ]
        rows = [*map(self._scopes.left_by, steps), worlds_of(left)]
        if not self._has_room_for_factors() or max(rows) > page.limits.rows:
            return False
        if any(self._scopes.variable(step).size > page.limits.terms for step in steps):
            return False
        if parts.is_bare and page.derivation.detail != "full":
            return False
        if self._maximised and not parts.can_be_maximised:
            return False
        if not (self._maximised or parts.has_only_fractions):
            return self._plan.cost <= _MOST_SYMBOLIC_CELLS
        return sum(rows) <= page.limits.lines

    def factors(self, with_numbers: bool) -> ex.Expression | None:
        """Writes each step. Gives the product that is left, unless only an outline fits."""
        page, scopes, steps = self._page, self._scopes, self._plan.steps
        if steps:
            shown = steps if len(steps) <= page.limits.lines else steps[: page.limits.rows]
            rest = f" and {len(steps) - len(shown):,} more" if len(shown) < len(steps) else ""
            page.say("Order of elimination: ", rec.names_of(map(scopes.variable, shown)), rest, ".")
        taken = {step.variable for step in steps}
        if idle := [name for name in page.evaluator.options.order if name not in taken]:
            why = "in the question, or pruned"
            page.say(
                "Not eliminated, though in the given order: ", rec.Names(tuple(idle)), f" ({why})."
            )
        if not self._has_room_for_factors():
            if steps:
                page.write(replace(scopes.schedule(self._plan), most_rows=page.limits.rows))
            return None
        terms = self._parts.entries
        for step in steps:
            inputs = [terms[number] for number in sorted(step.inputs)]
            terms.append(self._factor(step, inputs, with_numbers))
        return times(terms[number] for number in sorted(self._plan.remaining))

    def _factor(self, step: PlanStep, inputs: list[ex.Expression], with_numbers: bool) -> ex.Named:
        page, scopes = self._page, self._scopes
        variable, scope = scopes.variable(step), scopes.variables(step.scope)
        name = page.new_factor(map(Ranging, scope))
        body = _taken_out(variable, inputs, self._maximised)
        is_brief = page.derivation.detail == "brief"
        if not is_brief:
            page.write(NewFactor(scopes.eliminated(step), body))
        page.write(rec.Definition(name, body))
        if with_numbers:
            table = page.tabulated(name, body, scope)
            if not is_brief:
                page.write(
                    BestStates.of(page, table, body)
                    if isinstance(body, ex.Maximum)
                    else as_shown(table)
                )
        return name

    def costs(self) -> None:
        if self._plan.steps:
            self._page.write(*self._scopes.costs(self._plan, bool(self._maximised)))


def of_product(page: Page, scopes: Scopes, plan: Plan) -> bool:
    """Writes the working of the joint of a goal. False if its arithmetic is not shown."""
    parts, elimination = scopes.parts, Elimination(page, scopes, plan)
    joint = parts.joint
    enumeration.say_pruned(page, parts)
    is_whole = len(plan.steps) == len(parts.hidden)
    if enumeration.is_short(parts) and is_whole:
        elimination.opening(joint, enumeration.flat_sum(parts))
    with_numbers = is_whole and elimination.has_room_for_numbers()
    rest = elimination.factors(with_numbers)
    if rest is not None and is_whole:
        steps = [rec.Step(rest, FactorsLeft())]
        if with_numbers:
            enumeration.work_out_rows(page, joint, steps)
        else:
            page.write(rec.Chain(joint, tuple(steps)))
    elimination.costs()
    return with_numbers
