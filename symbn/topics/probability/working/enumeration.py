"""A joint probability as one sum of products of table entries."""

from collections.abc import Sequence

from symbn.inference.conditional import assignments
from symbn.inference.updating import interventions
from symbn.model.base import Model
from symbn.model.events import Ranging
from symbn.model.evidence import Given
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working.goals import Factorisation, Goal, some_names
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, chance, summed, times
from symbn.working.page import Page

# Beyond these, a sum over the whole joint is neither readable nor quick to replay.
_MOST_TABLES, _MOST_WORLDS = 16, 2**14
_MOST_BEFORE_PRUNING = 8
_MOST_CHAINS = 4


def is_short(parts: Factorisation) -> bool:
    """Whether the sum of the product can be written as a formula."""
    if len(parts.tables) > _MOST_TABLES:
        return False
    return worlds_of([*parts.hidden, *parts.goal.ranging]) <= _MOST_WORLDS


def say_cut(page: Page, network: Model, given: Given) -> None:
    for variable in interventions(given):
        parents = network.tables[variable.name].parents
        arrows = [rec.Path((parent.name, variable.name), ("->",)) for parent in parents]
        cuts = (
            (" cuts ", *rec.separated(arrows)) if arrows else (" cuts no arrow, as none enters it",)
        )
        page.say("Setting ", variable, *cuts, ". Its table goes, and all others stay as they are.")


def say_pruned(page: Page, parts: Factorisation) -> None:
    if parts.pruned:
        ending = "it, so its table sums" if len(parts.pruned) == 1 else "them, so their tables sum"
        reason = f". Nothing asked or observed lies at or below {ending} to 1."
        page.say("Pruned: ", *some_names(parts.pruned), reason)


def chain_rule(parts: Factorisation, body: ex.Expression) -> rec.Step:
    return rec.Step(body, "chain rule for networks", ("in the cut graph",) * bool(parts.goal.done))


def flat_sum(parts: Factorisation) -> list[rec.Step]:
    """From the joint of the goal to the sum, over the hidden variables, of a product of tables."""
    goal, product = parts.goal, times(map(parts.entry, parts.tables))
    shows_pruning = parts.pruned and len(parts.every) <= _MOST_BEFORE_PRUNING
    shows_pruning = shows_pruning and worlds_of(t.variable for t in parts.every) <= _MOST_WORLDS
    tables = parts.every if shows_pruning else parts.tables
    hidden = [t.variable for t in tables if t.variable not in goal.variables]
    steps = []
    if hidden:
        world = chance((parts.setting(table.variable) for table in tables), goal.done)
        on = ("on ", rec.names_of(hidden))
        steps.append(rec.Step(summed(hidden, world), "case analysis", on))
    steps.append(chain_rule(parts, summed(hidden, times(map(parts.entry, tables)))))
    if shows_pruning:
        rule = (
            "dropping a sum that equals 1"
            if len(parts.pruned) == 1
            else "dropping sums that equal 1"
        )
        over = ("over ", rec.names_of(parts.pruned))
        steps.append(rec.Step(summed(parts.hidden, product), rule, over))
    return steps


def _nested(parts: Factorisation) -> ex.Expression:
    """Each table stands outside the sums that it does not depend on."""
    depth = {variable: number for number, variable in enumerate(parts.hidden, 1)}
    levels: list[list[ex.Expression]] = [[] for _ in range(len(depth) + 1)]
    for table in parts.tables:
        levels[max(depth.get(variable, 0) for variable in table.family)].append(parts.entry(table))
    for variable in reversed(parts.hidden):
        inner = ex.Sum((variable,), times(levels.pop()))
        levels[-1].append(inner)
    return times(levels[0])


def work_out_rows(page: Page, goal: Goal, steps: Sequence[rec.Step]) -> None:
    """The steps, and then the arithmetic of the last one for each state of what ranges."""
    left, right = goal.expression, steps[-1].expression
    if not goal.ranging:
        return page.close(left, right, steps)
    page.write(rec.Chain(left, tuple(steps)))
    if worlds_of(goal.ranging) > _MOST_CHAINS or not any(
        isinstance(n, ex.Sum) for n in ex.walk(right)
    ):
        return page.write(page.tabulated(left, right, goal.ranging))
    for at in assignments(goal.ranging, "a table"):
        page.close(at_states(left, at), at_states(right, at))
    return None


def _fits(page: Page, goal: Goal, hidden: Sequence[Variable]) -> bool:
    return worlds_of(hidden) <= page.limits.terms and worlds_of(goal.ranging) <= page.limits.rows


def of_network(page: Page, parts: Factorisation) -> bool:
    """Writes the working of the joint. False if its arithmetic is too long to show."""
    goal = parts.goal.joint()
    say_pruned(page, parts)
    if not is_short(parts) and len(parts.tables) > page.limits.terms * (not parts.hidden):
        return False
    steps, nested = flat_sum(parts), _nested(parts)
    if nested != steps[-1].expression and parts.hidden:
        steps.append(rec.Step(nested, "moving sums inward"))
    if not _fits(page, goal, parts.hidden):
        page.write(rec.Chain(goal.expression, tuple(steps)))
        return False
    work_out_rows(page, goal, steps)
    return True


def of_joint(page: Page, joint: Model, goal: Goal) -> bool:
    """As `of_network`, for a joint table."""
    goal = goal.joint()
    hidden = [variable for variable in joint.variables if variable not in goal.variables]
    if not _fits(page, goal, hidden):
        return False
    if hidden:
        by_variable = {setting.variable: setting for setting in goal.targets}
        world = chance(by_variable.get(v, Ranging(v)) for v in joint.variables)
        step = rec.Step(summed(hidden, world), "sum over the matching worlds")
        page.write(rec.Chain(goal.expression, (step,)))
    right = step.expression if hidden else goal.expression
    page.write(page.tabulated(goal.expression, right, goal.ranging))
    return True
