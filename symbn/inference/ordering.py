"""Elimination orders, on the graph that links the axes which share a factor."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple, TypeAlias

Neighbours: TypeAlias = list[set[int]]
"""For each node, the nodes that it is linked to."""

# With more neighbours than this a node goes last anyway, and counting its fill is quadratic.
_CROWD = 40


class Heuristic(NamedTuple):
    """Scores a node by its neighbours, given those of all nodes and the size of each."""

    score: Callable[[set[int], Neighbours, Callable[[int], int]], float]
    counts_fill: bool = True
    """Whether a score changes when two of the node's neighbours become linked."""


def _size(near: set[int], neighbours: Neighbours, size: Callable[[int], int]) -> float:
    return math.prod(map(size, near))


def _fill(near: set[int], neighbours: Neighbours, size: Callable[[int], int]) -> float:
    """The links that eliminating the node adds. The smaller factor wins a tie."""
    missing = sum(map(len, map(near.difference, map(neighbours.__getitem__, near)))) - len(near)
    return missing + 1 - 1 / math.prod(map(size, near))


def _weighted_fill(near: set[int], neighbours: Neighbours, size: Callable[[int], int]) -> float:
    missing = 0
    for node in near:
        own = size(node)
        missing += own * (sum(map(size, near - neighbours[node])) - own)
    return missing + 1 - 1 / math.prod(map(size, near))


MIN_SIZE = Heuristic(_size, counts_fill=False)
MIN_FILL = Heuristic(_fill)
WEIGHTED_MIN_FILL = Heuristic(_weighted_fill)


def jittered(heuristic: Heuristic, seed: int) -> Heuristic:
    noise = random.Random(seed).random
    return Heuristic(lambda *graph: heuristic.score(*graph) * (1 + noise()), counts_fill=False)


def greedy_order(
    graph: Neighbours, sizes: Sequence[int], stages: Iterable[Iterable[int]], heuristic: Heuristic
) -> list[int]:
    """Within each stage, always the node with the lowest score."""
    neighbours, size, score = list(map(set, graph)), sizes.__getitem__, heuristic.score

    def scored(near: set[int]) -> float:
        return score(near, neighbours, size) if len(near) <= _CROWD else 1e300 * len(near)

    order = []
    for stage in stages:
        scores = {node: scored(neighbours[node]) for node in stage}
        queue = [(value, node) for node, value in scores.items()]
        heapify(queue)
        while scores:
            value, node = heappop(queue)
            if scores.get(node) != value:
                continue
            del scores[node]
            order.append(node)
            for other in _eliminate(node, neighbours, heuristic.counts_fill):
                if other in scores and scores[other] != (value := scored(neighbours[other])):
                    scores[other] = value
                    heappush(queue, (value, other))
    return order


def sweeping_order(graph: Neighbours, stages: Iterable[Iterable[int]]) -> list[int]:
    """Within each stage, from one end of the graph to the other, as a front.

    On a grid, a greedy order opens many holes, whose rims meet in a factor far wider than a front.
    """
    rank: dict[int, int] = {}
    for start in range(len(graph)):
        if start not in rank:
            part = _by_distance(graph, _by_distance(graph, start)[-1])
            rank |= {node: place for place, node in enumerate(part, len(rank))}
    return [node for stage in stages for node in sorted(stage, key=rank.__getitem__)]


def is_narrow(graph: Neighbours, order: Iterable[int]) -> bool:
    """Whether the nodes that are gone never have a crowd of neighbours left."""
    gone: set[int] = set()
    front: set[int] = set()
    for node in order:
        gone.add(node)
        front.discard(node)
        front |= graph[node] - gone
        if len(front) > _CROWD:
            return False
    return True


def _by_distance(graph: Neighbours, start: int) -> list[int]:
    """The nodes that can be reached from this one, the nearest first."""
    order, seen = [start], {start}
    for node in order:
        order += sorted(graph[node] - seen)
        seen |= graph[node]
    return order


def _eliminate(node: int, neighbours: Neighbours, counts_fill: bool) -> set[int]:
    """Links the node's neighbours to each other. Returns the nodes whose score may change."""
    near = neighbours[node]
    changed = set(near)
    for other in near:
        own = neighbours[other]
        own.discard(node)
        if counts_fill and len(near) <= _CROWD:
            for new in near - own:
                if new > other:
                    changed |= own & neighbours[new]
        own |= near
        own.discard(other)
    return changed
