"""The layout of a twin network: a column for each world, and copies of a variable in one row."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symbn.render.pictures.arcs import MOST_ROUTED, Router, fitted
from symbn.render.pictures.layouts import Layout, Outline
from symbn.render.pictures.records import Diagram, Point, World
from symbn.render.pictures.scene import MUTED, RULE, Box, Group, Pen, Text, text_width

_NODE_GAP, _ROW_GAP, _WORLD_GAP = 26, 42, 30
_PADDING, _HEADING, _SIZE = 14, 20, 12
_ROOMS, _COST_OF_ROOM = (1, 1.4, 1.9, 2.6), 60
_SHADE = "#f7f8fa"


def _heading_width(world: World) -> float:
    return text_width(world.title, _SIZE)


def _centres(diagram: Diagram, nodes: Sequence[Outline], room: float) -> list[Point]:
    """From the corner of the first world. A row that is shorter than its column is centred."""
    is_down = diagram.direction == "down"
    sizes = [(own.width, own.height) if is_down else (own.height, own.width) for own in nodes]
    steps = [node.step or 0 for node in diagram.nodes]
    levels, along = {}, _PADDING + (_HEADING if is_down else 0.0)
    for step in sorted(set(steps)):
        depth = max(size[1] for size, own in zip(sizes, steps, strict=True) if own == step)
        levels[step], along = along + depth / 2, along + depth + room * _ROW_GAP
    centres, start, gap = {}, 0.0, room * _NODE_GAP
    for world in diagram.worlds:
        rows = defaultdict[int, list[int]](list)
        for node in world.nodes:
            rows[steps[node]].append(node)
        widths = {step: sum(sizes[n][0] + gap for n in row) - gap for step, row in rows.items()}
        width = max(*widths.values(), _heading_width(world) if is_down else 0)
        start += (_PADDING + (0 if is_down else _HEADING)) * bool(world.title)
        for step, row in rows.items():
            across = start + (width - widths[step]) / 2
            for node in row:
                centre = across + sizes[node][0] / 2, levels[step]
                centres[node] = centre if is_down else (centre[1], centre[0])
                across += sizes[node][0] + gap
        start += width + _PADDING * bool(world.title) + room**2 * _WORLD_GAP
    return [centres[node] for node in range(len(nodes))]


def _boxes(diagram: Diagram, nodes: Sequence[Outline], centres: Sequence[Point]) -> Iterator[Box]:
    """One for each world that has a title. All reach equally far along the arrows."""

    def span(members: Sequence[int], axis: int) -> Point:
        halves = [(centres[n][axis], (nodes[n].width, nodes[n].height)[axis] / 2) for n in members]
        return min(at - half for at, half in halves), max(at + half for at, half in halves)

    every, is_down = range(len(nodes)), diagram.direction == "down"
    for world in (own for own in diagram.worlds if own.title):
        left, right = span(world.nodes if is_down else every, 0)
        top, bottom = span(every if is_down else world.nodes, 1)
        width = max(right - left, _heading_width(world)) + 2 * _PADDING
        x, y = (left + right - width) / 2 if is_down else left - _PADDING, top - _PADDING - _HEADING
        yield Box(x, y, width, bottom + _PADDING - y, _SHADE, Pen(RULE, 1), radius=7)


def frames(diagram: Diagram, nodes: Sequence[Outline], layout: Layout) -> Iterator[Group]:
    titles = (world.title for world in diagram.worlds if world.title)
    for title, box in zip(titles, _boxes(diagram, nodes, layout.centres), strict=True):
        heading = Text(box.x + _PADDING, box.y + _HEADING - 2, title, _SIZE, colour=MUTED)
        yield Group("world", {"title": title}, (box, heading))


def in_worlds(diagram: Diagram, nodes: Sequence[Outline]) -> Layout | None:
    """None if some edge finds no way round the nodes."""
    best, least = None, math.inf
    for room in _ROOMS if len(diagram.edges) <= MOST_ROUTED else ():
        if _COST_OF_ROOM * room >= least:
            break
        centres = _centres(diagram, nodes, room)
        router = Router(centres, nodes)
        routes = router.routes(diagram.edges)
        if router.is_free and (cost := router.detours + _COST_OF_ROOM * room) < least:
            places = zip(centres, nodes, strict=True)
            far = [(x + own.width / 2, y + own.height / 2) for (x, y), own in places]
            far += ((b.x + b.width, b.y + b.height) for b in _boxes(diagram, nodes, centres))
            width, height = map(max, zip(*far, strict=True))
            best, least = fitted(Layout(width, height, tuple(centres), tuple(routes))), cost
    return best
