"""Derivations by the rules of a first course: Bayes' rule, case analysis and the product rule.

Evidence below the targets is turned round by Bayes' rule. What is then left looks down the arrows,
and case analysis on the missing parents brings it to table entries.
"""

from collections.abc import Callable, Iterator, Sequence

from symbn.inference.conditional import assignments
from symbn.model.events import Is
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability.working.goals import Goal, Setting, variables_in, without_irrelevant
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, operands, plus, times, with_operands
from symbn.working.page import Page
from symbn.working.rules.networks import Independence
from symbn.working.rules.probability import BayesRule, CaseAnalysis, ProductRule


def bayes_rule(goal: Goal, effects: Sequence[Setting]) -> rec.Step:
    rest = [setting for setting in goal.evidence if setting not in effects]
    top = times([chance(effects, (*goal.targets, *rest)), chance(goal.targets, rest)])
    return rec.Step(ex.Divide(top, chance(effects, rest)), BayesRule())


class Textbook:
    def __init__(self, page: Page, network: Network) -> None:
        self._page, self._network, self._dag = page, network, network.dag

    def _followed_up(self, step: rec.Step | None) -> list[rec.Step] | None:
        """The step and the tidying that it allows, unless they condition on the impossible."""
        if step is None:
            return None
        steps = [step, *self._tidied(step.expression)]
        parts = {operand for each in steps for operand in operands(each.expression)}
        return steps if all(map(self._is_defined, parts)) else None

    def _rule(self, goal: Goal) -> rec.Step | None:
        if effects := self._effects(goal):
            return bayes_rule(goal, effects)
        parents = self._missing_parents(goal)
        below = self._below(goal)
        if len(goal.targets) > 1 and (
            not parents or worlds_of(parents) > 4 or any(p.name in below for p in parents)
        ):
            return rec.Step(self._chain_rule(goal), ProductRule(len(goal.targets)))
        if not parents or worlds_of(parents) > self._page.limits.terms:
            return None
        return self._case_analysis(goal, parents)

    def _below(self, goal: Goal) -> set[str]:
        return self._dag.with_descendants(v.name for v in variables_in(goal.targets))

    def _effects(self, goal: Goal) -> list[Setting]:
        below = self._below(goal)
        return [setting for setting in goal.evidence if setting.variable.name in below]

    def _missing_parents(self, goal: Goal) -> list[Variable]:
        tables = (self._network.tables[v.name] for v in variables_in(goal.targets))
        parents = dict.fromkeys(parent for table in tables for parent in table.parents)
        return [parent for parent in parents if parent not in goal.variables]

    def _chain_rule(self, goal: Goal) -> ex.Expression:
        order = sorted(goal.targets, key=lambda setting: self._dag.rank[setting.variable.name])
        return times(chance([s], (*order[:n], *goal.evidence)) for n, s in enumerate(order))

    def _case_analysis(self, goal: Goal, variables: Sequence[Variable]) -> rec.Step:
        cases = [[Is(*pair) for pair in at.items()] for at in assignments(variables, "a sum")]
        terms = [
            (chance(goal.targets, (*case, *goal.evidence)), chance(case, goal.evidence))
            for case in cases
        ]
        possible = [times(term) for term in terms if self._is_defined(term[0])]
        return rec.Step(plus(possible), CaseAnalysis(tuple(variables), len(possible) < len(terms)))

    def _is_defined(self, node: ex.Expression) -> bool:
        goal = Goal.of(node)
        if goal is None or not goal.evidence:
            return True
        above = self._dag.with_ancestors(v.name for v in variables_in(goal.evidence))
        tables = (self._network.tables[name] for name in above)
        arrays = (t.values if t.numerators is None else t.numerators for t in tables)
        return not any(0 in array for array in arrays) or self._page.is_defined(node)

    def _tidied(self, expression: ex.Expression) -> Iterator[rec.Step]:
        longest = 0
        used: dict[Statement, None] = {}

        def split(goal: Goal) -> ex.Expression:
            nonlocal longest
            if len(goal.targets) == 1 or self._effects(goal) or self._missing_parents(goal):
                return goal.expression
            longest = max(longest, len(goal.targets))
            return self._chain_rule(goal)

        def shortened(goal: Goal) -> ex.Expression:
            goal, statement = without_irrelevant(self._network, goal)
            used.update({statement: None} if statement else {})
            return goal.expression

        expression = self._with_goals(expression, split)
        if longest:
            yield rec.Step(expression, ProductRule(longest))
        expression = self._with_goals(expression, shortened)
        if used:
            yield rec.Step(expression, Independence(tuple(used)))

    def _with_goals(
        self, expression: ex.Expression, change: Callable[[Goal], ex.Expression]
    ) -> ex.Expression:
        def changed(node: ex.Expression) -> ex.Expression:
            goal = Goal.of(node)
            return node if goal is None or self._page.known(node) else change(goal)

        return with_operands(expression, changed)

    def _denominator(self, goal: Goal, node: ex.Expression) -> list[rec.Step] | None:
        """What Bayes' rule for `goal` divides by, as the sum of the numerators of all cases."""
        below, causes = Goal.of(node), variables_in(goal.targets)
        if below is None or worlds_of(causes) > self._page.limits.terms:
            return None
        return self._followed_up(self._case_analysis(below, causes))

    def write(self, left: ex.Expression, goal: Goal, before: Sequence[rec.Step]) -> bool:
        """Whether a rule was fit for the goal. If not, nothing is written."""
        page, steps = self._page, self._followed_up(self._rule(goal))
        if steps is None:
            return False
        right = steps[-1].expression
        if not isinstance(right, ex.Divide) or page.known(right.bottom):
            page.expand(left, *before, *steps)
            return True
        page.write(rec.Chain(left, (*before, *steps)))
        for operand in operands(right.top):
            page.need(operand)
        below = None if page.known(right.bottom) else self._denominator(goal, right.bottom)
        if below:
            page.expand(right.bottom, *below)
        for operand in operands(right.bottom):
            page.need(operand)
        page.close(left, right)
        return True
