"""Elimination plans, made from scopes and sizes alone."""

import heapq
import math
import random
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

Axis: TypeAlias = Hashable
"""A variable's name, or the number of a helper variable that encodes a sentence."""

Scope: TypeAlias = tuple[Axis, ...]
_Neighbours: TypeAlias = dict[int, set[int]]
_Score: TypeAlias = Callable[[int, _Neighbours, Sequence[int]], float]

# With more neighbours than this a variable goes last anyway, and counting its fill is quadratic.
_CROWD = 40
# A plan with fewer multiplications than this for each variable is not worth a second look.
_CHEAP = 2_000
_MOST_RESTARTS = 40


@dataclass(frozen=True, slots=True)
class Step:
    """Multiply the factors `inputs` and remove `variable`; the result is the next new factor."""

    variable: Axis
    inputs: tuple[int, ...]
    scope: Scope
    cells: int
    """The size of the product, before the variable is removed."""


@dataclass(frozen=True, slots=True)
class Plan:
    """Factors are numbered: first those given, then one for each step."""

    steps: tuple[Step, ...]
    remaining: tuple[int, ...]
    """The factors that no step uses. Their product is the result."""

    @property
    def cost(self) -> int:
        return sum(step.cells for step in self.steps)

    @property
    def largest(self) -> int:
        return max((step.cells for step in self.steps), default=1)


def follow(scopes: Sequence[Scope], sizes: Mapping[Axis, int], order: Iterable[Axis]) -> Plan:
    """The plan that eliminates in this order."""
    live = dict(enumerate(scopes))
    holders: dict[Axis, dict[int, None]] = {}
    for number, scope in live.items():
        for axis in scope:
            holders.setdefault(axis, {})[number] = None
    steps = []
    for number, variable in enumerate(order, len(scopes)):
        inputs = tuple(i for i in holders.pop(variable) if i in live)
        joined = dict.fromkeys(axis for i in inputs for axis in live.pop(i))
        cells = math.prod(sizes[axis] for axis in joined)
        del joined[variable]
        live[number] = tuple(joined)
        for axis in joined:
            holders[axis][number] = None
        steps.append(Step(variable, inputs, live[number], cells))
    return Plan(tuple(steps), tuple(live))


def _fill(node: int, neighbours: _Neighbours, sizes: Sequence[int]) -> float:
    """The edges that eliminating `node` adds. The smaller factor wins a tie."""
    near = neighbours[node]
    missing = sum(len(near - neighbours[other]) - 1 for other in near)
    return missing + 1 - 1 / math.prod(sizes[other] for other in near)


def _weighted_fill(node: int, neighbours: _Neighbours, sizes: Sequence[int]) -> float:
    near = neighbours[node]
    missing = sum(sizes[a] * sizes[b] for a in near for b in near - neighbours[a] if a < b)
    return missing + 1 - 1 / math.prod(sizes[other] for other in near)


def _size(node: int, neighbours: _Neighbours, sizes: Sequence[int]) -> float:
    return sum(math.log(sizes[other]) for other in neighbours[node])


def _greedy(
    graph: _Neighbours, sizes: Sequence[int], stages: Sequence[Sequence[int]], score: _Score
) -> tuple[int, list[int]]:
    """The cost and the order that come of always eliminating the node with the lowest score."""
    neighbours = {node: set(near) for node, near in graph.items()}

    def scored(node: int) -> float:
        degree = len(neighbours[node])
        return score(node, neighbours, sizes) if degree <= _CROWD else 1e30 * degree

    cost, order = 0, []
    for stage in stages:
        scores = {node: scored(node) for node in stage}
        queue = [(value, node) for node, value in scores.items()]
        heapq.heapify(queue)
        while scores:
            value, node = heapq.heappop(queue)
            if scores.get(node) != value:
                continue
            del scores[node]
            order.append(node)
            near = neighbours.pop(node)
            cost += sizes[node] * math.prod(sizes[other] for other in near)
            changed = set(near)
            for other in near:
                own = neighbours[other]
                own.discard(node)
                added = near - own
                added.discard(other)
                if len(near) <= _CROWD:
                    for new in added:
                        changed |= own & neighbours[new]
                own |= added
            for other in changed:
                if other in scores and scores[other] != (value := scored(other)):
                    scores[other] = value
                    heapq.heappush(queue, (value, other))
    return cost, order


def _jittered(score: _Score, seed: int) -> _Score:
    noise = random.Random(seed).uniform
    return lambda node, neighbours, sizes: score(node, neighbours, sizes) * noise(1, 1.6)


def make_plan(
    scopes: Sequence[Scope], sizes: Mapping[Axis, int], stages: Sequence[Collection[Axis]]
) -> Plan:
    """Eliminate the axes of each stage before those of the next, in min-fill order.

    Other heuristics and seeded restarts are tried while the plan costs much more than they do.
    """
    numbers: dict[Axis, int] = {}
    graph: _Neighbours = {}
    for scope in scopes:
        nodes = [numbers.setdefault(axis, len(numbers)) for axis in scope]
        for node in nodes:
            graph.setdefault(node, set()).update(nodes)
    for node, near in graph.items():
        near.discard(node)
    axes = list(numbers)
    by_number = [sizes[axis] for axis in axes]
    numbered = [[numbers[axis] for axis in stage if axis in numbers] for stage in stages]
    best = _greedy(graph, by_number, numbered, _fill)
    restarts = (_jittered((_weighted_fill, _fill)[n % 2], n) for n in range(_MOST_RESTARTS))
    for tried, score in enumerate(chain([_weighted_fill, _size], restarts), 1):
        # Past 10**13 no luck with the order makes the plan fit, so refuse it promptly.
        if not _CHEAP * len(axes) * tried < best[0] < 10**13:
            break
        best = min(best, _greedy(graph, by_number, numbered, score))
    return follow(scopes, sizes, (axes[node] for node in best[1]))
