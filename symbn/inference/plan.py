"""Elimination plans, made from scopes and sizes alone."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeAlias

from symbn.inference.ordering import (
    MIN_FILL,
    Heuristic,
    Neighbours,
    greedy_order,
    is_narrow,
    sweeping_order,
)

Axis: TypeAlias = Hashable
"""A variable's name, or the number of a helper variable that encodes a sentence."""

Scope: TypeAlias = tuple[Axis, ...]
Stages: TypeAlias = Sequence[Collection[Axis]]
"""The axes to eliminate: all those of one stage before any of the next."""


class PlanStep(NamedTuple):
    """Multiply the factors `inputs` and remove `variable`; the result is the next new factor."""

    variable: Axis
    inputs: tuple[int, ...]
    scope: Scope
    cells: int
    """The size of the product, before the variable is removed."""


@dataclass(frozen=True, slots=True)
class Plan:
    """Factors are numbered: first those `given`, then one for each step."""

    given: int
    steps: tuple[PlanStep, ...]
    remaining: tuple[int, ...]
    """The factors that no step uses. Their product is the result."""

    @property
    def cost(self) -> int:
        return sum([step.cells for step in self.steps])

    @property
    def largest(self) -> int:
        return max((step.cells for step in self.steps), default=1)

    def numbered(self) -> dict[int, PlanStep]:
        """Each step, by the number of its result."""
        return dict(enumerate(self.steps, self.given))

    def fused(self) -> dict[int, PlanStep]:
        """As `numbered`, but a step that only sums the result of another is made part of it."""
        steps: dict[int, PlanStep] = {}
        for number, step in enumerate(self.steps, self.given):
            if len(step.inputs) == 1 and (first := steps.pop(step.inputs[0], None)):
                step = PlanStep(first.variable, first.inputs, step.scope, first.cells)
            steps[number] = step
        return steps


def linked_to(start: Iterable[Axis], scopes: Iterable[Collection[Axis]]) -> set[Axis]:
    """These axes, and all to which a chain of overlapping scopes leads from them."""
    holders: dict[Axis, list[Collection[Axis]]] = {}
    for scope in scopes:
        for axis in scope:
            holders.setdefault(axis, []).append(scope)
    reached = list(start)
    for axis in reached:
        for scope in holders.pop(axis, ()):
            reached += scope
    return set(reached)


def follow(scopes: Sequence[Scope], sizes: Mapping[Axis, int], order: Iterable[Axis]) -> Plan:
    """The plan that eliminates in this order. A factor waits for the first of its axes."""
    order, scopes = list(order), list(scopes)
    given, last = len(scopes), len(order)
    turn = (dict.fromkeys(sizes, last) | dict(zip(order, range(last), strict=True))).__getitem__
    buckets: list[list[int]] = [[] for _ in range(last + 1)]
    for number, scope in enumerate(scopes):
        buckets[min(map(turn, scope)) if scope else last].append(number)
    steps = []
    for variable, inputs in zip(order, buckets, strict=False):
        joined = dict.fromkeys(chain.from_iterable(map(scopes.__getitem__, inputs)))
        cells = math.prod(map(sizes.__getitem__, joined))
        del joined[variable]
        buckets[min(map(turn, joined)) if joined else last].append(len(scopes))
        scopes.append(tuple(joined))
        steps.append(PlanStep(variable, tuple(inputs), scopes[-1], cells))
    return Plan(given, tuple(steps), tuple(buckets[last]))


def _linked(
    scopes: Sequence[Scope], stages: Stages
) -> tuple[list[Axis], Neighbours, list[list[int]]]:
    """The axes as the scopes name them and, by their places there, their graph and stages."""
    axes = list(dict.fromkeys(chain.from_iterable(scopes)))
    numbers = dict(zip(axes, range(len(axes)), strict=True))
    graph: Neighbours = [set() for _ in axes]
    for scope in scopes:
        if len(scope) > 1:
            nodes = set(map(numbers.__getitem__, scope))
            for node in nodes:
                graph[node] |= nodes
    for node, near in enumerate(graph):
        near.discard(node)
    return axes, graph, [[numbers[axis] for axis in stage if axis in numbers] for stage in stages]


def greedy_plans(
    scopes: Sequence[Scope],
    sizes: Mapping[Axis, int],
    stages: Stages,
    heuristics: Iterable[Heuristic],
) -> Iterator[Plan]:
    """A plan by each heuristic. A tie goes to the axis that the scopes name first."""
    axes, graph, numbered = _linked(scopes, stages)
    by_number = list(map(sizes.__getitem__, axes))
    for heuristic in heuristics:
        order = greedy_order(graph, by_number, numbered, heuristic)
        yield follow(scopes, sizes, map(axes.__getitem__, order))


def sweeping_plan(
    scopes: Sequence[Scope], sizes: Mapping[Axis, int], stages: Stages
) -> Plan | None:
    """The plan that goes from one end of the graph to the other. None if its front is too wide."""
    axes, graph, numbered = _linked(scopes, stages)
    order = sweeping_order(graph, numbered)
    return follow(scopes, sizes, map(axes.__getitem__, order)) if is_narrow(graph, order) else None


def make_plan(scopes: Sequence[Scope], sizes: Mapping[Axis, int], stages: Stages) -> Plan:
    """The plan in min-fill order."""
    return next(greedy_plans(scopes, sizes, stages, [MIN_FILL]))
