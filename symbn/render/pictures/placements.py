"""Places in the plane for the nodes of a graph, in units of about one edge.

Graphviz's neato finds the form. It is then turned upright, and a grid is made exact.
"""

import cmath
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import TypeAlias

from symbn.render.pictures import graphviz
from symbn.render.pictures.records import Diagram

Link: TypeAlias = tuple[int, int]
Places: TypeAlias = dict[int, complex]
"""A point is x + yi, with y downwards."""

_MOST_ON_A_CIRCLE, _MOST_TURNS = 30, 40
_PAIRS, _FEWEST_ROUNDS, _MOST_ROUNDS = 20_000_000, 12, 200
_NEARLY_UPRIGHT, _NEARLY_IN_LINE = math.radians(25), 0.06


def _neighbours(nodes: Iterable[int], links: Iterable[Link]) -> dict[int, list[int]]:
    near: dict[int, list[int]] = {node: [] for node in nodes}
    for a, b in links:
        near[a].append(b)
        near[b].append(a)
    return near


def outwards(count: int, links: Sequence[Link]) -> list[list[int]]:
    """The nodes of each connected part, by their distance from its first."""
    near, parts, seen = _neighbours(range(count), links), [], set[int]()
    for first in near:
        if first not in seen:
            parts.append([first])
            seen.add(first)
            for node in parts[-1]:
                parts[-1] += (other for other in near[node] if other not in seen)
                seen.update(near[node])
    return parts


def _by_stress(count: int, links: Sequence[Link]) -> Places:
    if not links:
        return dict.fromkeys(range(count), 0j)
    # A round visits every pair of nodes.
    rounds = min(max(_PAIRS // count**2, _FEWEST_ROUNDS), _MOST_ROUNDS)
    lines = [
        f"graph [mode=sgd, maxiter={rounds}, epsilon=0.00001, pack=true]",
        'node [shape=point, label=""]',
        *map(str, range(count)),
        *(f"{a} -- {b}" for a, b in links),
    ]
    laid = json.loads(graphviz.run("graph {\n" + "\n".join(lines) + "\n}", "neato", "json0"))
    return {
        int(item["name"]): complex(*map(float, item["pos"].split(","))) / 72
        for item in laid["objects"]
    }


def _on_lattice(places: Places, links: Sequence[Link]) -> Places | None:
    """Whole coordinates, if each edge runs nearly along an axis and they agree."""
    near, first = _neighbours(places, links), next(iter(places))
    exact = {first: 0j}
    for node in (pending := [first]):
        for other in near[node]:
            step = places[other] - places[node]
            along = max((1, 1j, -1, -1j), key=lambda axis: (step / axis).real)
            if other not in exact:
                exact[other] = exact[node] + along
                pending.append(other)
            is_upright = abs(cmath.phase(step / along)) < _NEARLY_UPRIGHT
            if not is_upright or exact[other] != exact[node] + along:
                return None
    return exact if len(set(exact.values())) == len(exact) else None


def _in_line(values: Sequence[float]) -> list[float]:
    """Those that are nearly equal are made so."""
    moved, start = {}, -math.inf
    for value in sorted(values):
        start = value if value - start > _NEARLY_IN_LINE else start
        moved[value] = start
    return [moved[value] for value in values]


def _corner(points: Iterable[complex]) -> tuple[complex, complex]:
    """The top left corner of the points, and their width and height."""
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    return complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))


def _upright(places: Places, links: Sequence[Link]) -> Places:
    """Turned so that edges run along the axes, and the first nodes stand as words are read."""
    steps = [step / abs(step) for a, b in links if (step := places[b] - places[a])]
    mean = sum(step**4 for step in steps)
    if abs(mean) > len(steps) / 2:
        turn = cmath.rect(1, cmath.phase(mean) / 4)
    else:
        turn = max(steps[:_MOST_TURNS], key=lambda own: round((mean / own**4).real, 1), default=1)
    turned = {node: point / turn for node, point in places.items()}
    xs, ys = zip(*((point.real, point.imag) for point in turned.values()), strict=True)
    lined = dict(zip(turned, map(complex, _in_line(xs), _in_line(ys)), strict=True))
    turned = _on_lattice(turned, links) or lined
    first, second = [*sorted(places), min(places)][:2]

    def awkwardness(own: Places) -> tuple[bool, float, float]:
        corner, size = _corner(own.values())
        start, then = own[first] - corner, own[second] - corner
        return size.imag > 1.6 * size.real, round(start.real + start.imag, 1), round(then.imag, 1)

    mirrored = {node: point.conjugate() for node, point in turned.items()}
    images = (
        {node: point * axis for node, point in own.items()}
        for own in (turned, mirrored)
        for axis in (1, 1j, -1, -1j)
    )
    return min(images, key=awkwardness)


def _in_rows(parts: Sequence[Places]) -> Places:
    boxes = [_corner(part.values()) for part in parts]
    room = max(4, 1.5 * math.sqrt(sum((size.real + 1) * (size.imag + 1) for _, size in boxes)))
    places: Places = {}
    left = top = bottom = 0.0
    for part, (corner, size) in zip(parts, boxes, strict=True):
        if left and left + size.real > room:
            left, top = 0, bottom + 1
        places |= {node: point - corner + complex(left, top) for node, point in part.items()}
        left, bottom = left + size.real + 1, max(bottom, top + size.imag)
    return places


@lru_cache(maxsize=8)
def _parts(count: int, links: tuple[Link, ...]) -> list[Places]:
    rough, near = _by_stress(count, links), _neighbours(range(count), links)
    return [
        _upright({a: rough[a] for a in part}, [(a, b) for a in part for b in near[a] if a < b])
        for part in outwards(count, links)
    ]


def _distinct(links: Iterable[Sequence[int]]) -> tuple[Link, ...]:
    """In one order, so that graphs with the same skeleton are placed alike."""
    return tuple(sorted({(min(link), max(link)) for link in links}))


def _widest_gap(taken: Sequence[complex]) -> complex:
    """The direction that is farthest from these; of equals, the one nearest to the top left."""
    angles = sorted(map(cmath.phase, taken)) or [math.pi / 2]
    gaps = pairwise([*angles, angles[0] + math.tau])
    ways = ((round(end - start, 1), cmath.rect(1, (start + end) / 2)) for start, end in gaps)
    return max(ways, key=lambda way: (way[0], -way[1].imag - way[1].real / 2))[1]


def _with_factors(variables: Places, scopes: dict[int, list[int]]) -> Places:
    """A factor stands amid its variables, or beside its only one. A unit is then half an edge."""
    places = {node: 2 * point for node, point in variables.items()}
    alike, taken = defaultdict[Sequence[int], list[int]](list), defaultdict[int, list[int]](list)
    for factor, scope in scopes.items():
        if scope[0] in variables:
            alike[tuple(sorted(scope))].append(factor)
    for own, factors in sorted(alike.items(), key=lambda item: -len(item[0])):
        centre = sum(places[node] for node in own) / len(own)
        for number, factor in enumerate(factors):
            if len(own) == 1:
                way = _widest_gap([places[other] - centre for other in taken[own[0]]])
                places[factor] = centre + way / max(abs(way.real), abs(way.imag))
            else:
                across = cmath.rect(1, cmath.phase(places[own[1]] - places[own[0]])) * 1j
                places[factor] = centre + across * (number - (len(factors) - 1) / 2)
            for node in own:
                taken[node].append(factor)
    return places


def placements(diagram: Diagram) -> Iterator[Places]:
    """Ways to place the nodes, the best first. Added edges leave the form of the others alone."""
    count, links = len(diagram.nodes), _distinct((e.tail, e.head) for e in diagram.edges)
    near = _neighbours(range(count), links)
    scopes = {n: near[n] for n, node in enumerate(diagram.nodes) if node.kind == "factor"}
    if scopes:
        pairs = _distinct(pair for scope in scopes.values() for pair in combinations(scope, 2))
        if len(pairs) <= 2 * len(links):
            yield _in_rows([_with_factors(own, scopes) for own in _parts(min(scopes), pairs)])
    own_links = _distinct((e.tail, e.head) for e in diagram.edges if e.look != "added")
    if own_links != links and len(outwards(count, own_links)) == len(outwards(count, links)):
        yield _in_rows(_parts(count, own_links))
    yield _in_rows(_parts(count, links))
    if 2 < count <= _MOST_ON_A_CIRCLE:
        radius = 1 / (2 * math.sin(math.pi / count))
        yield {n: cmath.rect(radius, math.tau * n / count - math.pi / 2) for n in range(count)}
