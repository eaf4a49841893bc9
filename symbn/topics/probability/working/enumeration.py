"""A joint probability as one sum of products of table entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbn.inference.conditional import assignments
from symbn.inference.updating import interventions
from symbn.model.base import Model
from symbn.model.events import Ranging
from symbn.model.evidence import Given
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working.goals import Goal, some_names
from symbn.topics.probability.working.products import Factorisation, Product
from symbn.topics.probability.working.worlds import MatchingWorlds
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, chance, summed, times
from symbn.working.page import Page
from symbn.working.reference import Reference
from symbn.working.rules.networks import DroppingSums, MovingInward
from symbn.working.rules.probability import CasesSummed

# Beyond these, a sum over the whole joint is neither readable nor quick to replay.
_MOST_TABLES, _MOST_WORLDS = 16, 2**14
_MOST_BEFORE_PRUNING = 8
_MOST_CHAINS = 4


def is_short(parts: Product) -> bool:
    """Whether the sum of the product can be written as a formula."""
    if len(parts.factors) > _MOST_TABLES:
        return False
    return worlds_of([*parts.hidden, *parts.goal.ranging]) <= _MOST_WORLDS


@dataclass(frozen=True)
class _Cut(rec.Fact):
    variable: Variable
    parents: ex.Variables

    def shown(self) -> Iterator[rec.Record]:
        arrows = rec.separated(
            rec.Path((p.name, self.variable.name), ("->",)) for p in self.parents
        )
        yield rec.remark(
            *("Setting ", self.variable, " cuts "),
            *(arrows or ("no arrow, as none enters it",)),
            ". Its table goes, and all others stay as they are.",
        )

    def is_true(self, reference: Reference) -> bool:
        return reference.part([self.variable]).tables[self.variable.name].parents == self.parents


@dataclass(frozen=True)
class _Pruned(rec.Fact):
    """No table that is `kept` mentions one of these variables."""

    variables: ex.Variables
    kept: ex.Variables

    def shown(self) -> Iterator[rec.Record]:
        ending = "them, so their tables sum" if self.variables[1:] else "it, so its table sums"
        reason = f". Nothing asked or observed lies at or below {ending} to 1."
        yield rec.remark("Pruned: ", *some_names(self.variables), reason)

    def is_true(self, reference: Reference) -> bool:
        tables = reference.part(self.variables + self.kept).tables
        return set(self.variables).isdisjoint(
            v for own in self.kept for v in tables[own.name].family
        )


def say_cut(page: Page, network: Model, given: Given) -> None:
    for variable in interventions(given):
        page.write_once(_Cut(variable, network.tables[variable.name].parents))


def say_pruned(page: Page, parts: Product) -> None:
    if parts.pruned:
        page.write_once(_Pruned(tuple(parts.pruned), tuple(parts.variables)))


def flat_sum(parts: Product) -> list[rec.Step]:
    """From the joint of the goal to the sum, over the hidden variables, of a product of tables."""
    goal, product = parts.goal, times(parts.entries)
    if not isinstance(parts, Factorisation):
        return [rec.Step(summed(parts.hidden, product), parts.rule)]
    shows_pruning = parts.pruned and len(parts.every) <= _MOST_BEFORE_PRUNING
    shows_pruning = shows_pruning and worlds_of(t.variable for t in parts.every) <= _MOST_WORLDS
    tables = parts.every if shows_pruning else parts.tables
    hidden = [t.variable for t in tables if t.variable not in goal.variables]
    steps = []
    if hidden:
        world = chance((parts.setting(table.variable) for table in tables), goal.done)
        steps.append(rec.Step(summed(hidden, world), CasesSummed(tuple(hidden))))
    steps.append(rec.Step(summed(hidden, times(map(parts.entry, tables))), parts.rule))
    if shows_pruning:
        steps.append(rec.Step(summed(parts.hidden, product), DroppingSums(tuple(parts.pruned))))
    return steps


def _nested(parts: Product) -> ex.Expression:
    """Each factor stands outside the sums that it does not depend on."""
    depth = {variable: number for number, variable in enumerate(parts.hidden, 1)}
    levels: list[list[ex.Expression]] = [[] for _ in range(len(depth) + 1)]
    for factor in parts.factors:
        levels[max(depth.get(variable, 0) for variable in factor.scope)].append(parts.entry(factor))
    for variable in reversed(parts.hidden):
        inner = ex.Sum((variable,), times(levels.pop()))
        levels[-1].append(inner)
    return times(levels[0])


def work_out_rows(page: Page, left: ex.Expression, steps: Sequence[rec.Step]) -> None:
    """The steps, and then the arithmetic of the last one for each state of what ranges."""
    ranging, right = ex.free_variables(left), steps[-1].expression
    if not ranging:
        return page.close(left, right, steps)
    page.write(rec.Chain(left, tuple(steps)))
    if worlds_of(ranging) > _MOST_CHAINS or not any(isinstance(n, ex.Sum) for n in ex.walk(right)):
        return page.write(page.tabulated(left, right, ranging))
    for at in assignments(ranging, "a table"):
        page.close(at_states(left, at), at_states(right, at))
    return None


def _fits(page: Page, goal: Goal, hidden: Sequence[Variable]) -> bool:
    return worlds_of(hidden) <= page.limits.terms and worlds_of(goal.ranging) <= page.limits.rows


def of_product(page: Page, parts: Product) -> bool:
    """Writes the working of the joint. False if its arithmetic is too long to show."""
    goal = parts.goal.joint()
    say_pruned(page, parts)
    if not is_short(parts) and (parts.hidden or len(parts.factors) > page.limits.terms):
        return False
    steps, nested = flat_sum(parts), _nested(parts)
    if nested != steps[-1].expression and parts.hidden:
        steps.append(rec.Step(nested, MovingInward()))
    if not _fits(page, goal, parts.hidden):
        page.write(rec.Chain(parts.joint, tuple(steps)))
        return False
    work_out_rows(page, parts.joint, steps)
    return True


def of_joint(page: Page, joint: Model, goal: Goal) -> bool:
    """As `of_product`, for a joint table."""
    goal = goal.joint()
    hidden = [variable for variable in joint.variables if variable not in goal.variables]
    if not _fits(page, goal, hidden):
        return False
    if hidden:
        by_variable = {setting.variable: setting for setting in goal.targets}
        world = chance(by_variable.get(v, Ranging(v)) for v in joint.variables)
        step = rec.Step(summed(hidden, world), MatchingWorlds(joint.variables))
        page.write(rec.Chain(goal.expression, (step,)))
    right = step.expression if hidden else goal.expression
    page.write(page.tabulated(goal.expression, right, goal.ranging))
    return True
