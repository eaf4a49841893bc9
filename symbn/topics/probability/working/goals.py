"""A probability whose events just set variables, and the part of a network that it needs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from symbn.inference.updating import interventions
from symbn.model.events import Is, Ranging, conjuncts, ranging_in
from symbn.model.evidence import Do, Soft
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance

Setting: TypeAlias = Is | Ranging

_MOST_NAMES = 12


def variables_in(settings: Iterable[Setting]) -> ex.Variables:
    return tuple(setting.variable for setting in settings)


def spelled_out(variable: Variable, state: str) -> Is:
    """For prose, where `A` alone would not read as `A=true`."""
    return Is(Variable(variable.name, [state]), state)


def some_names(variables: Iterable[Variable]) -> rec.Text:
    """`A, B and C`, with the end of a long list counted."""
    *others, last = variables = tuple(variables)
    if len(variables) > _MOST_NAMES:
        return rec.names_of(variables[:8]), f" and {len(variables) - 8:,} more"
    return (rec.names_of(others), " and ", last) if others else (last,)


@dataclass(frozen=True)
class Goal:
    """P(targets | done, evidence). No variable stands in it twice."""

    targets: tuple[Setting, ...]
    evidence: tuple[Setting, ...] = ()
    done: tuple[Do, ...] = ()

    @staticmethod
    def of(node: ex.Expression) -> "Goal | None":
        if not isinstance(node, ex.Probability) or any(isinstance(i, Soft) for i in node.given):
            return None
        done = tuple(item for item in node.given if isinstance(item, Do))
        seen = (p for e in node.given if not isinstance(e, Do | Soft) for p in conjuncts(e))
        sides = [list(dict.fromkeys(side)) for side in (conjuncts(node.event), seen)]
        targets, evidence = (tuple(e for e in side if isinstance(e, Setting)) for side in sides)
        if not targets or ranging_in(*(item.settings for item in done)):
            return None
        variables = [*variables_in(targets + evidence), *interventions(done)]
        is_plain = len(targets + evidence) == sum(map(len, sides))
        is_plain = is_plain and len(set(variables)) == len(variables)
        return Goal(targets, evidence, done) if is_plain else None

    @cached_property
    def expression(self) -> ex.Probability:
        return chance(self.targets, (*self.done, *self.evidence))

    @cached_property
    def variables(self) -> ex.Variables:
        return (*variables_in(self.targets + self.evidence), *interventions(self.done))

    @cached_property
    def ranging(self) -> ex.Variables:
        return ranging_in(*self.targets, *self.evidence)

    def joint(self) -> "Goal":
        return Goal(self.targets + self.evidence, (), self.done)

    def of_evidence(self) -> "Goal":
        return Goal(self.evidence, (), self.done)

    def with_targets_ranging(self) -> "Goal":
        return replace(self, targets=tuple(map(Ranging, variables_in(self.targets))))


def without_irrelevant(network: Network, goal: Goal) -> tuple[Goal, Statement | None]:
    """The goal without the evidence that is d-separated from its targets by the rest.

    Such evidence shares no table with anything that the targets reach through unobserved variables
    among the ancestors of the goal.
    """
    if not goal.evidence or goal.done:
        return goal, None
    dag = network.dag
    observed = {setting.variable.name for setting in goal.evidence}
    relevant = dag.with_ancestors(variable.name for variable in goal.variables)
    pending = [setting.variable.name for setting in goal.targets]
    reached, opened = set(pending), set()
    while pending:
        name = pending.pop()
        for owner in name, *dag.children[name]:
            if owner in relevant and owner not in opened:
                opened.add(owner)
                new = {owner, *dag.parents[owner]} - reached
                reached |= new
                pending += new - observed
    kept = tuple(s for s in goal.evidence if s.variable.name in reached)
    if len(kept) == len(goal.evidence):
        return goal, None
    dropped = [s for s in goal.evidence if s.variable.name not in reached]
    sides = (tuple(s.variable.name for s in side) for side in (goal.targets, dropped, kept))
    return Goal(goal.targets, kept), Statement(*sides)
