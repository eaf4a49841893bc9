"""Students who make one mistake each, on random networks.

Their sums run over all worlds, in floats, and share no code with the mistakes that symbn knows.
"""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import networkx

World = dict[str, bool]
Blocks = Callable[[bool, bool], bool]
"""Whether a collider blocks, told whether it is given and whether a descendant of it is."""


@dataclass(frozen=True)
class Net:
    parents: dict[str, tuple[str, ...]]
    rows: dict[tuple[str, tuple[bool, ...]], float]
    """The probability of true, for a variable and its parents' states."""

    def worlds(self, known: World) -> Iterator[World]:
        free = [name for name in self.parents if name not in known]
        for states in product((True, False), repeat=len(free)):
            yield known | dict(zip(free, states, strict=True))

    def entry(self, name: str, world: World) -> float:
        chance = self.rows[name, tuple(world[parent] for parent in self.parents[name])]
        return chance if world[name] else 1 - chance

    def p(self, event: World, without: str = "") -> float:
        names = [name for name in self.parents if name != without]
        return sum(math.prod(self.entry(n, world) for n in names) for world in self.worlds(event))

    def given(self, event: World, evidence: World) -> float:
        return self.p(event | evidence) / self.p(evidence)

    @property
    def graph(self) -> networkx.DiGraph:
        return networkx.DiGraph(self.parents).reverse()

    def text(self) -> str:
        lines = []
        for (name, states), chance in self.rows.items():
            given = listed(dict(zip(self.parents[name], states, strict=True)))
            lines.append(f"P({name}{f' | {given}' * bool(given)}) = {chance}")
        return "\n".join(lines)


def listed(world: World) -> str:
    return ", ".join("~" * (not state) + name for name, state in world.items())


def with_numbers(parents: dict[str, tuple[str, ...]], chance: random.Random) -> Net:
    rows = (
        (name, states)
        for name, own in parents.items()
        for states in product((True, False), repeat=len(own))
    )
    return Net(parents, {row: chance.randint(1, 99) / 100 for row in rows})


def random_net(chance: random.Random, size: int = 0) -> Net:
    names = "ABCDEFG"[: size or chance.randint(3, 6)]
    parents = {
        name: tuple(chance.sample(names[:place], min(place, chance.randint(place > 1, 2))))
        for place, name in enumerate(names)
    }
    return with_numbers(parents, chance)


class Case(NamedTuple):
    """`P(target | evidence)`."""

    net: Net
    target: World
    evidence: World
    chance: random.Random

    @staticmethod
    def drawn(net: Net, chance: random.Random) -> "Case":
        first, *others = chance.sample(list(net.parents), chance.randint(2, 3))
        return Case(net, {first: True}, {name: chance.random() < 0.7 for name in others}, chance)

    @property
    def question(self) -> str:
        return f"P({listed(self.target)} | {listed(self.evidence)})"

    @property
    def opposite(self) -> World:
        return {name: not state for name, state in self.target.items()}

    @property
    def top(self) -> float:
        return self.net.p(self.target | self.evidence)

    @property
    def right(self) -> float:
        return self.top / self.net.p(self.evidence)

    @property
    def used(self) -> list[str]:
        asked = {*self.target, *self.evidence}
        return sorted(asked.union(*(networkx.ancestors(self.net.graph, name) for name in asked)))


class Planted(NamedTuple):
    model: str
    question: str
    answer: str


def _base_rate(case: Case) -> float:
    own, other = (case.net.given(case.evidence, side) for side in (case.target, case.opposite))
    return own / (own + other)


def _ignoring(case: Case) -> Case:
    dropped = case.chance.choice(list(case.evidence))
    return case._replace(evidence={n: s for n, s in case.evidence.items() if n != dropped})


def _misreading(case: Case) -> Case:
    name, rows = case.chance.choice(case.used), dict(case.net.rows)
    first, *others = case.chance.sample(own := [r for r in rows if r[0] == name], len(own))
    if others and case.chance.random() < 0.5:
        rows[first], rows[others[0]] = rows[others[0]], rows[first]
    else:
        rows[first] = 1 - rows[first]
    return case._replace(net=replace(case.net, rows=rows))


def _dropped_factor(case: Case) -> float:
    name = case.chance.choice(case.used)
    top = case.net.p(case.target | case.evidence, name)
    return top / case.net.p(case.evidence, case.chance.choice([name, ""]))


def _dropped_term(case: Case) -> float:
    hidden = [name for name in case.used if name not in case.target | case.evidence]
    if not hidden:
        return case.right
    kept = {case.chance.choice(hidden): case.chance.random() < 0.5}
    bottom = case.evidence | case.chance.choice([kept, {}])
    return case.net.p(case.target | case.evidence | kept) / case.net.p(bottom)


def _independent(case: Case) -> float:
    def apart(given: World) -> float:
        return math.prod(case.net.given({n: s}, given) for n, s in case.evidence.items())

    if case.chance.random() < 0.5:
        return case.top / apart({})
    own, other = (case.net.p(side) * apart(side) for side in (case.target, case.opposite))
    return own / (own + other)


def _denominator(case: Case) -> float:
    net, evidence = case.net, case.evidence
    bottoms = (
        net.p(case.opposite | evidence),
        1 - net.p(evidence),
        net.given(evidence, case.opposite),
    )
    return case.top / case.chance.choice(bottoms)


def _rounding(case: Case) -> float:
    places, rest = case.chance.choice((2, 3)), case.net.p(case.opposite | case.evidence)
    top = round(case.top, places)
    bottom = case.chance.choice((top + round(rest, places), round(case.top + rest, places)))
    return top / bottom if top and bottom else case.right


CALCULATIONS: dict[str, Callable[[Case], float]] = {
    "inverted-conditional": lambda case: case.net.given(case.evidence, case.target),
    "not-normalised": lambda case: case.top,
    "base-rate-ignored": _base_rate,
    "complement": lambda case: 1 - case.right,
    "evidence-ignored": lambda case: _ignoring(case).right,
    "wrong-entry": lambda case: _misreading(case).right,
    "dropped-factor": _dropped_factor,
    "dropped-term": _dropped_term,
    "assumed-independent": _independent,
    "wrong-denominator": _denominator,
    "early-rounding": _rounding,
}


def four_digits(value: float) -> str:
    return f"{value:#.4g}"


def two_mistakes(chance: random.Random) -> tuple[set[str], Planted] | None:
    """None unless each of the two changes the answer."""
    case = Case.drawn(random_net(chance), chance)
    first, misread = chance.choice([("evidence-ignored", _ignoring), ("wrong-entry", _misreading)])
    second, other = chance.choice(("not-normalised", "complement")), misread(case)
    value = CALCULATIONS[second](other)
    if four_digits(value) in map(four_digits, (other.right, CALCULATIONS[second](case))):
        return None
    return {first, second}, Planted(case.net.text(), case.question, four_digits(value))


def _soft(case: Case) -> tuple[str, str]:
    net, name, weight = case.net, next(iter(case.evidence)), case.chance.randint(55, 95) / 100
    sides = [({name: True}, weight), ({name: False}, 1 - weight)]
    if case.chance.random() < 0.5:
        top = sum(w * net.p(case.target | side) for side, w in sides)
        value = top / sum(w * net.p(side) for side, w in sides)
        return f"P({listed(case.target)} | jeffrey({name}: {weight}))", four_digits(value)
    value = sum(w * net.given(case.target, side) for side, w in sides)
    evidence = f"likelihood({name}: {weight}, ~{name}: 1 - {weight})"
    return f"P({listed(case.target)} | {evidence})", four_digits(value)


def _seeing(case: Case) -> tuple[str, str]:
    return f"P({listed(case.target)} | do({listed(case.evidence)}))", four_digits(case.right)


def _mpe_for_map(case: Case) -> tuple[str, str]:
    best = max(case.net.worlds(case.evidence), key=case.net.p)
    (name,) = case.target
    return f"map({name} | {listed(case.evidence)})", listed({name: best[name]})


def _marginal_maxima(case: Case) -> tuple[str, str]:
    free = (name for name in case.net.parents if name not in case.evidence)
    each = {name: case.net.given({name: True}, case.evidence) > 0.5 for name in free}
    return f"mpe({listed(case.evidence)})", listed(each)


def _is_separated(graph: networkx.DiGraph, nodes: list[str], blocks: Blocks) -> bool:
    left, right, *given = nodes

    def is_closed(before: str, node: str, after: str) -> bool:
        if graph.has_edge(before, node) and graph.has_edge(after, node):
            return blocks(node in given, bool(networkx.descendants(graph, node) & {*given}))
        return node in given

    paths = networkx.all_simple_paths(graph.to_undirected(), left, right)
    return all(any(map(is_closed, path, path[1:], path[2:])) for path in paths)


def _separation(blocks: Blocks, chance: random.Random) -> Planted:
    while True:
        net = random_net(chance, 7)
        graph = net.graph
        for _ in range(20):
            left, right, *given = nodes = chance.sample(list(graph), chance.randint(2, 4))
            claimed = _is_separated(graph, nodes, blocks)
            if claimed != networkx.is_d_separator(graph, left, right, set(given)):
                question = f"dsep({left}, {{{', '.join(given)}}}, {right})"
                return Planted(net.text(), question, str(claimed))


def _neighbours(case: Case) -> tuple[str, str]:
    (name,) = case.target
    return f"blanket({name})", "{" + ", ".join(networkx.all_neighbors(case.net.graph, name)) + "}"


def _nats(case: Case) -> tuple[str, str]:
    (name,) = case.target
    chances = [case.net.p({name: state}) for state in (True, False)]
    return f"entropy({name})", four_digits(-sum(own * math.log(own) for own in chances))


_OTHERS: dict[str, Callable[[Case], tuple[str, str]]] = {
    "soft-evidence-kind": _soft,
    "seeing-for-doing": _seeing,
    "mpe-for-map": _mpe_for_map,
    "marginal-maxima": _marginal_maxima,
    "cells-for-parameters": lambda case: ("parameters", str(2 * len(case.net.rows))),
    "joint-for-parameters": lambda case: ("parameters", str(2 ** len(case.net.parents) - 1)),
    "wrong-base": _nats,
    "missing-coparents": _neighbours,
}


def _filtering(chance: random.Random) -> Planted:
    parents = {f"X{t}": (f"X{t - 1}",) * (t > 1) for t in (1, 2, 3)}
    net = with_numbers(parents | {f"E{t}": (f"X{t}",) for t in (1, 2, 3)}, chance)
    seen, now = {f"E{t}": chance.random() < 0.5 for t in (1, 2, 3)}, chance.randint(1, 2)
    value = net.given({f"X{now}": True}, dict(list(seen.items())[:now]))
    return Planted(net.text(), f"P(X{now} | {listed(seen)})", four_digits(value))


_ON_THEIR_OWN: dict[str, Callable[[random.Random], Planted]] = {
    "filtering-for-smoothing": _filtering,
    "collider": partial(_separation, lambda is_given, _: is_given),
    "collider-descendant": partial(_separation, lambda is_given, _: not is_given),
}
NAMES = (*CALCULATIONS, *_OTHERS, *_ON_THEIR_OWN)


def planted(name: str, chance: random.Random) -> Planted:
    """The mistake may happen to make no difference."""
    if name in _ON_THEIR_OWN:
        return _ON_THEIR_OWN[name](chance)
    case = Case.drawn(random_net(chance), chance)
    if name in _OTHERS:
        return Planted(case.net.text(), *_OTHERS[name](case))
    return Planted(case.net.text(), case.question, four_digits(CALCULATIONS[name](case)))
