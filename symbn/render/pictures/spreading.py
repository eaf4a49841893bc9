"""The layout of a graph without layers, in which a ring is a ring and a grid is a grid.

A placement is stretched until no shapes touch. An edge is straight, or bends round what is in its
way: one that ran behind a node would look like two.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from symbn.render.pictures.layouts import Layout, Outline, Route, in_layers
from symbn.render.pictures.placements import placements
from symbn.render.pictures.records import Diagram, Edge, Point

_Points = NDArray[np.complex128]

_NODE_GAP, _LABEL_GAP, _CLEARANCE, _ARROWHEAD = 30, 20, 6, 10
_ASPECTS = 1, 1.25, 0.8, 1.6, 2, 2.6, 3.4, 4.5
_BENDS = 0, *(sign * size for size in (0.25, 0.4, 0.55, 0.7, 0.9) for sign in (1, -1))
_MOST_STRETCH = 2.6
_FARTHEST = 1e9


def _stretched(points: _Points, aspect: float) -> _Points:
    return points.real * aspect + 1j * points.imag


def _least_scale(points: _Points, sizes: _Points) -> float:
    """That at which no two of these boxes overlap."""
    scale = 1.0
    for n in range(1, len(points)):
        apart, needed = points[:n] - points[n], (sizes[:n] + sizes[n]) / 2
        across = needed.real / np.maximum(abs(apart.real), 1 / _FARTHEST)
        down = needed.imag / np.maximum(abs(apart.imag), 1 / _FARTHEST)
        scale = max(scale, np.minimum(across, down).max())
    return scale


def _apart(points: _Points, sizes: _Points, unit: complex) -> _Points | None:
    """The points with room for their boxes, or None if some crowd so that all would be tiny.

    `unit` is the room that one edge takes, across and down.
    """

    def cost(aspect: float, scale: float) -> float:
        spread = _stretched(points, aspect) * scale
        width, height = np.ptp(spread.real) + unit.real, np.ptp(spread.imag) + unit.imag
        return float(width * height * max(aspect, 1 / aspect) ** 0.6)

    scales = {aspect: _least_scale(_stretched(points, aspect), sizes) for aspect in _ASPECTS}
    aspect, scale = min(scales.items(), key=lambda pair: cost(*pair))
    if aspect * scale**2 > _MOST_STRETCH**2 * unit.real * unit.imag:
        return None
    return _stretched(points, aspect) * scale


class _Router:
    """The shapes are the nodes, and then the labels."""

    def __init__(self, centres: _Points, shapes: Sequence[Outline]) -> None:
        self._centres = centres
        self._radii = np.array([complex(own.width, own.height) / 2 for own in shapes])
        self._is_oval = np.array([own.is_oval for own in shapes])
        self._middle = centres.mean()
        self.ink = [*(centres - self._radii), *(centres + self._radii)]

    def _inside(self, points: _Points, shapes: Sequence[int], margin: float) -> NDArray[np.bool_]:
        """For each point, whether it lies in one of these shapes."""
        apart, radii = points[:, None] - self._centres[shapes], self._radii[shapes]
        x, y = abs(apart.real) / (radii.real + margin), abs(apart.imag) / (radii.imag + margin)
        return (np.where(self._is_oval[shapes], np.hypot(x, y), np.maximum(x, y)) < 1).any(axis=1)

    def route(self, edge: Edge, label: int | None) -> tuple[list[complex], complex | None] | None:
        """A cubic curve and the tip of its arrow, or None if there is no free way."""
        start, end = self._centres[edge.tail], self._centres[edge.head]
        middle, across = (start + end) / 2, (end - start) * 1j
        if ((middle - self._middle) / across).real < 0:
            across = -across
        reach = abs(across) + abs(self._radii) + _CLEARANCE
        near = np.flatnonzero(abs(self._centres - middle) < reach).tolist()
        others = [n for n in near if n not in (edge.tail, edge.head, label)]
        times = np.linspace(0, 1, int(abs(across)) + 2)
        for bend in _BENDS if label is None else _BENDS[:1]:
            handle = middle + bend * across
            points = _blossom(start, handle, end, times, times)
            if self._inside(points[::4], others, _CLEARANCE).any():
                continue
            self.ink += points[:: len(points) // 8 + 1].tolist()
            last = np.flatnonzero(~self._inside(points, [edge.head], 0))[-1]
            tip = points[last] if edge.is_directed else None
            a = times[np.flatnonzero(self._inside(points, [edge.tail], 0))[-1]]
            b = times[last - _ARROWHEAD if edge.is_directed else last + 1]
            first, inner, final = _blossom(
                start, handle, end, np.array([a, a, b]), np.array([a, b, b])
            )
            return [first, (first + 2 * inner) / 3, (final + 2 * inner) / 3, final], tip
        return None


def _blossom(
    start: complex, handle: complex, end: complex, s: NDArray[np.float64], t: NDArray[np.float64]
) -> _Points:
    """Points of a quadratic Bézier curve where s = t, and else the handles of its parts."""
    return np.asarray((1 - s) * (1 - t) * start + (s + t - 2 * s * t) * handle + s * t * end)


def _routed(
    diagram: Diagram, centres: _Points, shapes: Sequence[Outline], labelled: dict[int, int]
) -> Layout | None:
    router, found = _Router(centres, shapes), []
    for n, edge in enumerate(diagram.edges):
        if (route := router.route(edge, labelled.get(n))) is None:
            return None
        found.append(route)
    ink = np.array(router.ink)

    def point(at: complex) -> Point:
        return float(at.real - left), float(at.imag - top)

    left, top = ink.real.min(), ink.imag.min()
    routes = (
        Route(
            tuple(map(point, curve)),
            None if tip is None else point(tip),
            point(centres[labelled[n]]) if n in labelled else None,
        )
        for n, (curve, tip) in enumerate(found)
    )
    places = tuple(map(point, centres[: len(diagram.nodes)]))
    return Layout(float(np.ptp(ink.real)), float(np.ptp(ink.imag)), places, tuple(routes))


def spread(diagram: Diagram, nodes: Sequence[Outline], labels: Sequence[Outline | None]) -> Layout:
    """The first placement that has room for everything or, if none has, one in layers."""
    boxes = {n: label for n, label in enumerate(labels) if label}
    labelled = {n: len(nodes) + place for place, n in enumerate(boxes)}
    gap = _LABEL_GAP if boxes else _NODE_GAP
    shapes = [*nodes, *boxes.values()]
    sizes = np.array([complex(own.width + gap, own.height + gap) for own in shapes])
    parts = sizes[: len(nodes)], sizes[len(nodes) :]
    unit = sum(complex(own.real.max(initial=0), own.imag.max(initial=0)) for own in parts)
    for places in placements(diagram):
        middles = (
            (places[diagram.edges[n].tail] + places[diagram.edges[n].head]) / 2 for n in boxes
        )
        points = np.array([*(places[n] for n in range(len(nodes))), *middles])
        if diagram.direction == "down":
            points = 1j * points.conjugate()
        if (centres := _apart(points, sizes, unit)) is not None:
            for room in 1, math.sqrt(2), 2:
                if found := _routed(diagram, centres * room, shapes, labelled):
                    return found
    return in_layers(diagram, nodes, labels)
