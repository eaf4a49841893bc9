"""Variable elimination as an exam asks for it: the nested sum, then one factor after another."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from symbn.inference.plan import Plan, PlanStep
from symbn.model.events import Assignment, Ranging
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working import enumeration
from symbn.topics.probability.working.goals import spelled_out
from symbn.topics.probability.working.plans import Scopes, entries
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import times
from symbn.working.page import Page, value_of

_MOST_SYMBOLIC_CELLS = 64


def _taken_out(
    variable: Variable, factors: Sequence[ex.Expression], maximised: Collection[Variable]
) -> ex.Expression:
    return (ex.Maximum if variable in maximised else ex.Sum)((variable,), times(factors))


def with_best_states(page: Page, table: rec.Tabulation, maximum: ex.Maximum) -> rec.Tabulation:
    """Notes beside each row which states reach the maximum, for tracing back."""
    (variable,) = maximum.variables

    def noted(row: rec.Row) -> rec.Row:
        at: Assignment = dict(zip(table.variables, row.states, strict=True))
        top = value_of(row.cells[0][-1])
        options = ((s, page.numbers(maximum.body, {**at, variable: s})) for s in variable.states)
        values = {state: value_of(numbers) for state, numbers in options}
        best = [spelled_out(variable, s) for s in values if values[s] == max(values.values())]
        return replace(row, remark=("at ", *rec.separated(best, " or ")) if top else ())

    return replace(table, rows=tuple(map(noted, table.rows)))


def _as_chain(name: ex.Named, row: rec.Row) -> rec.Chain:
    """A factor without variables is one number, and needs no table."""
    *working, value = row.cells[0]
    return rec.Chain(name, (*map(rec.Step, working), rec.Step(value, detail=row.remark)))


class Elimination:
    """Writes the steps of a plan. Those of `maximised` variables take the maximum, not the sum."""

    def __init__(
        self, page: Page, scopes: Scopes, plan: Plan, maximised: Collection[Variable] = ()
    ) -> None:
        self._page, self._scopes, self._plan = page, scopes, plan
        self._maximised, self._parts = maximised, scopes.parts

    def _nested(self) -> ex.Expression:
        terms: list[ex.Expression] = list(map(self._parts.entry, self._parts.tables))
        for step in self._plan.steps:
            inputs = [terms[number] for number in sorted(step.inputs)]
            terms.append(_taken_out(self._scopes.variable(step), inputs, self._maximised))
        return times(terms[number] for number in sorted(self._plan.remaining))

    def opening(self, left: ex.Expression, steps: list[rec.Step]) -> None:
        """`steps` lead from `left` to the flat sum. The nested one follows."""
        if self._plan.steps and (nested := self._nested()) != steps[-1].expression:
            moved = ["sums"] * bool(self._parts.hidden) + ["maxima"] * bool(self._maximised)
            steps = [*steps, rec.Step(nested, f"moving {' and '.join(moved)} inward")]
        self._page.write(rec.Chain(left, tuple(steps)))

    def _has_room_for_factors(self) -> bool:
        limits, plan = self._page.limits, self._plan
        widest = max((len(step.inputs) for step in plan.steps), default=0)
        return (
            len(plan.steps) * 6 <= limits.lines and max(widest, len(plan.remaining)) <= limits.terms
        )

    def has_room_for_numbers(self) -> bool:
        page, steps, tables = self._page, self._plan.steps, self._parts.tables
        left = [
            variable for variable in self._parts.goal.ranging if variable not in self._maximised
        ]
        rows = [*map(self._scopes.left_by, steps), worlds_of(left)]
        if not self._has_room_for_factors() or max(rows) > page.limits.rows:
            return False
        if any(self._scopes.variable(step).size > page.limits.terms for step in steps):
            return False
        if any(table.is_bare for table in tables) and page.derivation.detail != "full":
            return False
        if any(table.is_bare or table.expressions for table in tables):
            return not self._maximised and self._plan.cost <= _MOST_SYMBOLIC_CELLS
        return sum(rows) <= page.limits.lines

    def factors(self, with_numbers: bool) -> ex.Expression | None:
        """Writes each step. Gives the product that is left, unless only an outline fits."""
        page, scopes, steps = self._page, self._scopes, self._plan.steps
        if steps:
            shown = steps if len(steps) <= page.limits.lines else steps[: page.limits.rows]
            rest = f" and {len(steps) - len(shown):,} more" * (len(shown) < len(steps))
            page.say("Order of elimination: ", rec.names_of(map(scopes.variable, shown)), rest, ".")
        taken = {step.variable for step in steps}
        if idle := [name for name in page.evaluator.options.order if name not in taken]:
            why = "in the question, or pruned"
            page.say(
                "Not eliminated, though in the given order: ", rec.Names(tuple(idle)), f" ({why})."
            )
        if not self._has_room_for_factors():
            page.write(*(scopes.outline(self._plan, page.limits.rows) if steps else ()))
            return None
        terms: list[ex.Expression] = list(map(self._parts.entry, self._parts.tables))
        for step in steps:
            inputs = [terms[number] for number in sorted(step.inputs)]
            terms.append(self._factor(step, inputs, with_numbers))
        return times(terms[number] for number in sorted(self._plan.remaining))

    def _factor(self, step: PlanStep, inputs: list[ex.Expression], with_numbers: bool) -> ex.Named:
        page, scopes = self._page, self._scopes
        variable, scope = scopes.variable(step), scopes.variables(step.scope)
        name = ex.Named("f", str(page.next_number()), tuple(map(Ranging, scope)))
        body = _taken_out(variable, inputs, self._maximised)
        is_brief = page.derivation.detail == "brief"
        if not is_brief:
            verb = "Maximise" if variable in self._maximised else "Sum"
            before = (
                f"{len(inputs)} factors, whose product has" if inputs[1:] else "one factor, with"
            )
            sizes = f"{before} {entries(step.cells)}; the new factor has {scopes.left_by(step):,}."
            page.write(rec.remark(f"{verb} out ", variable, f". It is in {sizes}"))
        page.write(rec.Definition(name, body))
        if with_numbers:
            table = page.tabulated(name, body, scope)
            if isinstance(body, ex.Maximum):
                table = with_best_states(page, table, body)
            if not is_brief:
                page.write(table if scope else _as_chain(name, table.rows[0]))
        return name

    def costs(self) -> None:
        scopes, plan = self._scopes, self._plan
        if plan.steps:
            self._page.write(
                scopes.largest_factor(plan, "maximising" if self._maximised else "summing")
            )
            if not self._maximised and len(plan.steps) == len(self._parts.hidden):
                self._page.write(*scopes.comparison(plan), scopes.operations(plan))


def of_network(page: Page, scopes: Scopes, plan: Plan) -> bool:
    """Writes the working of the joint of a goal. False if its arithmetic is not shown."""
    parts, elimination = scopes.parts, Elimination(page, scopes, plan)
    joint = parts.goal.joint()
    enumeration.say_pruned(page, parts)
    is_whole = len(plan.steps) == len(parts.hidden)
    if enumeration.is_short(parts) and is_whole:
        elimination.opening(joint.expression, enumeration.flat_sum(parts))
    with_numbers = is_whole and elimination.has_room_for_numbers()
    rest = elimination.factors(with_numbers)
    if rest is not None and is_whole:
        steps = [rec.Step(rest, "the factors that are left")]
        if with_numbers:
            enumeration.work_out_rows(page, joint, steps)
        else:
            page.write(rec.Chain(joint.expression, tuple(steps)))
    elimination.costs()
    return with_numbers
