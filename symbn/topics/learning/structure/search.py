"""The graph with the highest score: by exact search, or by hill climbing.

A graph is a tuple with each column's parents, as the bits of an integer.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from symbn import limits
from symbn.errors import Message, Option, QuestionError, TooLarge
from symbn.model.dag import Cycle, Dag
from symbn.progress import SILENT, Progress
from symbn.topics.learning.structure.scores import Family, Scorer, members

ParentMasks: TypeAlias = tuple[int, ...]
Edge: TypeAlias = tuple[str, str]
T = TypeVar("T")


@dataclass(frozen=True)
class Constraints:
    required: tuple[Edge, ...] = ()
    forbidden: tuple[Edge, ...] = ()
    most_parents: int | None = None

    def __post_init__(self) -> None:
        if both := set(self.required) & set(self.forbidden):
            parent, child = min(both)
            raise QuestionError(f"{parent} -> {child} is both required and forbidden. Choose one.")
        nodes = dict.fromkeys(node for edge in self.required for node in edge)
        parents = {node: {a for a, b in self.required if b == node} for node in nodes}
        try:
            Dag(parents)
        except Cycle as cycle:
            raise QuestionError(
                f"the required edges make a cycle: {' -> '.join(cycle.nodes)}. Leave one out."
            ) from None
        for node, own in parents.items():
            if self.most_parents is not None and len(own) > self.most_parents:
                raise QuestionError(
                    f"{len(own)} edges into {node} are required, and a variable may have only "
                    f"{self.most_parents}. Leave one out."
                )


class _Rules:
    """The constraints, on numbered columns. A table that could not be made is ruled out too."""

    def __init__(self, scorer: Scorer, constraints: Constraints) -> None:
        places = scorer.data.places

        def masks(edges: Iterable[Edge]) -> ParentMasks:
            found = [0] * len(places)
            for parent, child in edges:
                found[places[child]] |= 1 << places[parent]
            return tuple(found)

        self.required, self.forbidden = masks(constraints.required), masks(constraints.forbidden)
        self._scorer, self._most = scorer, constraints.most_parents

    def allow(self, child: int, parents: int) -> bool:
        required = self.required[child]
        return parents == required or (
            parents & required == required
            and not parents & self.forbidden[child]
            and (self._most is None or parents.bit_count() <= self._most)
            and self._scorer.cells(parents | 1 << child) <= limits.SEARCHED_CELLS
        )


def _highest(
    scorer: Scorer, options: Sequence[tuple[float, T]], compare: Callable[[T, T], int]
) -> list[tuple[float, T]]:
    """The options that tie exactly for the best score. Each comes with its rough score."""
    top = max((rough for rough, _ in options), default=0)
    best: list[tuple[float, T]] = []
    for rough, option in options:
        if rough >= top - scorer.margin:
            order = compare(option, best[0][1]) if best else 1
            if order > 0:
                best = []
            if order >= 0:
                best.append((rough, option))
    return best


def _preference(graph: ParentMasks) -> tuple[int, int, ParentMasks]:
    """Among tied graphs: the fewest edges, then the fewest against the order of the columns."""
    backward = sum((mask >> child).bit_count() for child, mask in enumerate(graph))
    return sum(mask.bit_count() for mask in graph), backward, graph


class _Parents(NamedTuple):
    rough: float
    tied: tuple[int, ...]


def _best_parents(scorer: Scorer, rules: _Rules, progress: Progress) -> list[dict[int, _Parents]]:
    """For each variable and each set of candidates, the best parents among those."""
    size = len(rules.required)
    best: list[dict[int, _Parents]] = [{} for _ in range(size)]
    for whole in progress.over(range(1, 1 << size), "scoring families"):
        for child in members(whole):
            mask, known = whole ^ 1 << child, best[child]
            smaller = (known.get(mask ^ 1 << other) for other in members(mask))
            options = [(own.rough, own.tied) for own in dict.fromkeys(smaller) if own]
            if rules.allow(child, mask):
                options.append((scorer.rough(child, mask), (mask,)))

            def compare(a: tuple[int, ...], b: tuple[int, ...], child: int = child) -> int:
                return scorer.compare([(child, a[0])], [(child, b[0])])

            if found := _highest(scorer, options, compare):
                tied = sorted({own for _, masks in found for own in masks}, key=int.bit_count)
                known[mask] = _Parents(found[0][0], tuple(tied[: limits.LISTED_TIES + 1]))
    return best


def best_graphs(
    scorer: Scorer, constraints: Constraints, progress: Progress = SILENT
) -> list[ParentMasks]:
    """All graphs with the highest score or, if they are many, one more than are listed.

    Some variable of the best graph is no parent. It takes its best parents among the others, and
    those form their own best graph (Silander and Myllymäki, 2006).
    """
    size = len(scorer.data.variables)
    if size > limits.SEARCHED_VARIABLES:
        ignoring = Message(", or leave columns out with ", Option("ignore"))
        raise TooLarge(
            f"exact search takes {limits.SEARCHED_VARIABLES} variables at most, and there are "
            f"{size}." + Message(" Use ", Option("structure", "climb"), ignoring, ".")
        )
    parents = _best_parents(scorer, _Rules(scorer, constraints), progress)
    best: dict[int, tuple[float, tuple[Family, ...]]] = {0: (0, ())}
    sinks: dict[int, list[int]] = {}
    for mask in progress.over(range(1, 1 << size), "searching"):
        options = []
        for sink in members(mask):
            rest = mask ^ 1 << sink
            if rest in best and (own := parents[sink].get(rest)):
                options.append((best[rest][0] + own.rough, (*best[rest][1], (sink, own.tied[0]))))
        if found := _highest(scorer, options, scorer.compare):
            best[mask], sinks[mask] = found[0], [families[-1][0] for _, families in found]

    @cache
    def tied(mask: int) -> list[ParentMasks]:
        graphs = {
            (*graph[:sink], own, *graph[sink + 1 :])
            for sink in sinks.get(mask, ())
            for own in parents[sink][mask ^ 1 << sink].tied
            for graph in tied(mask ^ 1 << sink)
        }
        return sorted(graphs, key=_preference)[: limits.LISTED_TIES + 1] or [(0,) * size]

    return tied((1 << size) - 1)


def all_graphs(scorer: Scorer, constraints: Constraints) -> Iterator[ParentMasks]:
    """For a very few variables."""
    rules, size = _Rules(scorer, constraints), len(scorer.data.variables)
    choices = (
        [mask for mask in range(1 << size) if not mask >> child & 1 and rules.allow(child, mask)]
        for child in range(size)
    )
    for graph in sorted(product(*choices), key=_preference):
        with suppress(Cycle):
            _ancestors(graph)
            yield graph


class Move(NamedTuple):
    kind: Literal["add", "remove", "reverse"]
    parent: int
    child: int
    before: tuple[Family, ...]
    after: tuple[Family, ...]


def _ancestors(graph: ParentMasks) -> list[int]:
    found = [0] * len(graph)
    for name in Dag({str(n): map(str, members(mask)) for n, mask in enumerate(graph)}).order:
        for parent in members(graph[int(name)]):
            found[int(name)] |= found[parent] | 1 << parent
    return found


def _moves(graph: ParentMasks, rules: _Rules) -> Iterator[Move]:
    above = _ancestors(graph)
    for parent, its_own in enumerate(graph):
        for child, own in enumerate(graph):
            changed = (child, own ^ 1 << parent)
            if child == parent or above[parent] >> child & 1 or not rules.allow(*changed):
                continue
            if not own >> parent & 1:
                yield Move("add", parent, child, ((child, own),), (changed,))
                continue
            yield Move("remove", parent, child, ((child, own),), (changed,))
            turned = (parent, its_own | 1 << child)
            has_detour = any(above[other] >> parent & 1 for other in members(own))
            if not has_detour and rules.allow(*turned):
                before = ((child, own), (parent, its_own))
                yield Move("reverse", parent, child, before, (changed, turned))


def _after(graph: ParentMasks, move: Move) -> ParentMasks:
    changed = dict(move.after)
    return tuple(changed.get(child, own) for child, own in enumerate(graph))


def _way_up(scorer: Scorer, rules: _Rules, graph: ParentMasks) -> list[Move]:
    """The best move that gains. Failing that, reversals that lose nothing and lead to one."""

    def compare(a: Move, b: Move) -> int:
        return scorer.compare(a.after + b.before, b.after + a.before)

    def gain(move: Move) -> float:
        pairs = zip(move.after, move.before, strict=True)
        return sum(scorer.rough(*new) - scorer.rough(*old) for new, old in pairs)

    level: list[tuple[ParentMasks, list[Move]]] = [(graph, [])]
    seen = {graph}
    for graph, way in level:
        options = [(gain(move), move) for move in _moves(graph, rules)]
        for _, move in _highest(scorer, options, compare)[:1]:
            if scorer.compare(move.after, move.before) > 0:
                return [*way, move]
        for rough, move in options:
            is_level = move.kind == "reverse" and abs(rough) <= scorer.margin
            if is_level and len(seen) < limits.PLATEAU and _after(graph, move) not in seen:
                seen.add(_after(graph, move))
                if scorer.compare(move.after, move.before) == 0:
                    level.append((_after(graph, move), [*way, move]))
    return []


def climb(
    scorer: Scorer, constraints: Constraints, start: Iterable[Family], progress: Progress
) -> tuple[ParentMasks, list[Move], ParentMasks]:
    """The first graph, the moves, and their end: a graph that no change of one edge improves.

    The edges of `start` that the constraints rule out are dropped first.
    """
    rules = _Rules(scorer, constraints)
    graph = rules.required
    for child, own in start:
        for parent in members(own):
            wider = graph[child] | 1 << parent
            if rules.allow(child, wider) and not _ancestors(graph)[parent] >> child & 1:
                graph = (*graph[:child], wider, *graph[child + 1 :])
    first, moves = graph, list[Move]()
    with progress.task("climbing"):
        while way := _way_up(scorer, rules, graph):
            for move in way:
                graph = _after(graph, move)
            moves += way
    return first, moves, graph
