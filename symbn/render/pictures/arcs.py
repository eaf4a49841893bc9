"""Edges that are routed once the nodes have their places: bidirected ones, and those of a grid.

Each takes the curve that passes no node, keeps clear of the edges so far, and bends least.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from symbn.render.pictures.layouts import Layout, Outline, Route, in_layers
from symbn.render.pictures.records import Diagram, Edge, Point

_Points = NDArray[np.complex128]
_Times = NDArray[np.float64]

MOST_ROUTED = 80
"""Each edge is held against all others, so the time grows with the square of their number."""

_CLEARANCE, _NEAR, _ARROWHEAD, _STEP = 7, 9, 10, 4
_BULGES = 1, 0.6, 1.4, 1.9, 2.5, 3.3, 4.4, 6
_SPREADS = 0.25, 0
_BEHIND_A_NODE = 10_000


def _blossom(controls: _Points, r: _Times, s: _Times, t: _Times) -> _Points:
    """Points of a cubic Bézier curve where r = s = t, and else the handles of its parts."""
    points = controls[:, None]
    for time in r, s, t:
        points = (1 - time) * points[:-1] + time * points[1:]
    return np.asarray(points[0])


def _along(controls: _Points, step: float) -> tuple[_Times, _Points]:
    times = np.linspace(0, 1, int(abs(np.diff(controls)).sum() / step) + 4)
    return times, _blossom(controls, times, times, times)


def _ink(route: Route) -> _Points:
    curve = np.array([complex(*point) for point in route.curve])
    pieces = (_along(curve[at : at + 4], _STEP)[1] for at in range(0, len(curve) - 1, 3))
    tips = [complex(*tip) for tip in (route.tip, route.tail_tip) if tip]
    return np.concatenate([*pieces, np.array(tips, complex)])


def _point(at: complex) -> Point:
    return float(at.real), float(at.imag)


class Router:
    """`detours` grows with each bend and crossing of the edges so far."""

    def __init__(
        self, centres: Sequence[Point], nodes: Sequence[Outline], routes: Iterable[Route] = ()
    ) -> None:
        self._centres = np.array([complex(*centre) for centre in centres])
        self._radii = np.array([complex(own.width, own.height) / 2 for own in nodes])
        self._is_oval = np.array([own.is_oval for own in nodes])
        self._ink = np.concatenate([np.empty(0, complex), *map(_ink, routes)])
        self.detours = 0.0
        self.is_free = True
        """Whether they all keep clear of the nodes."""

    def _inside(self, points: _Points, nodes: Sequence[int], margin: float) -> NDArray[np.bool_]:
        apart, radii = points[:, None] - self._centres[nodes], self._radii[nodes]
        x, y = abs(apart.real) / (radii.real + margin), abs(apart.imag) / (radii.imag + margin)
        return (np.where(self._is_oval[nodes], np.hypot(x, y), np.maximum(x, y)) < 1).any(axis=1)

    def _cost(self, edge: Edge, controls: _Points) -> float:
        ends, points = [edge.tail, edge.head], _along(controls, _STEP)[1]
        points = points[~self._inside(points, ends, 0)]
        others = [node for node in range(len(self._centres)) if node not in ends]
        length = abs(np.diff(points)).sum()
        if length < 3 * _ARROWHEAD:
            return math.inf
        if behind := self._inside(points, others, _CLEARANCE).sum():
            return float(_BEHIND_A_NODE * behind)
        off = self._ink - points.mean()
        near = self._ink[abs(off) < abs(points - points.mean()).max() + _NEAR]
        is_close = (abs(points[:, None] - near) < _NEAR).any(axis=1)
        # Arrowheads that touch are harder to read than lines that cross.
        return float(is_close.sum() + 3 * (is_close[:3].sum() + is_close[-3:].sum()))

    def _best(self, edge: Edge) -> _Points:
        start, end = self._centres[edge.tail], self._centres[edge.head]
        way = end - start
        across = 1j * way / abs(way)
        # Outwards first, and where neither side is, upwards or to the right.
        if (((start + end) / 2 - self._centres.mean() + 0.1 - 0.2j) / across).real < 0:
            across = -across
        radii = self._radii[[edge.tail, edge.head]]
        breadth = (radii.real * abs(across.real) + radii.imag * abs(across.imag)).min()
        usual = breadth + 14 + abs(way) / 7 if edge.is_bidirected else 12 + abs(way) / 12
        bulges = enumerate(_BULGES if edge.is_bidirected else sorted(_BULGES))
        shapes = [(rank, bulge, own) for rank, bulge in bulges for own in _SPREADS]
        best, least = np.linspace(start, end, 4), math.inf
        if not edge.is_bidirected and (least := self._cost(edge, best)) < _BEHIND_A_NODE:
            return best
        for rank, bulge, spread in shapes:
            if (penalty := (3 if edge.is_bidirected else 12) * rank + 2 * (not spread)) >= least:
                break
            for offset in usual * bulge * across, -usual * bulge * across:
                handles = start + spread * way + offset, end - spread * way + offset
                controls = np.array([start, *handles, end])
                if (cost := penalty + self._cost(edge, controls)) < least:
                    best, least = controls, cost
        self.detours += least
        self.is_free &= least < _BEHIND_A_NODE
        return best

    def route(self, edge: Edge) -> Route:
        controls = self._best(edge)
        times, points = _along(controls, 0.5)
        first = np.flatnonzero(self._inside(points, [edge.tail], 0))[-1]
        last = np.flatnonzero(self._inside(points, [edge.head], 0))[0]
        a = first + np.argmax(abs(points[first:] - points[first]) >= _ARROWHEAD)
        b = last - np.argmax(abs(points[last::-1] - points[last]) >= _ARROWHEAD)
        r, t = times[a if edge.is_bidirected else first], times[b]
        curve = _blossom(controls, *np.array([[r, r, r, t], [r, r, t, t], [r, t, t, t]]))
        tail_tip = _point(points[first]) if edge.is_bidirected else None
        route = Route(tuple(map(_point, curve)), _point(points[last]), tail_tip=tail_tip)
        self._ink = np.concatenate([self._ink, _ink(route)])
        return route

    def routes(self, edges: Sequence[Edge]) -> list[Route]:
        """The short ones are laid first, so that long ones go round them."""
        lengths = [abs(self._centres[own.head] - self._centres[own.tail]) for own in edges]
        order = sorted(range(len(edges)), key=lengths.__getitem__)
        found = {place: self.route(edges[place]) for place in order}
        return [found[place] for place in range(len(edges))]


def fitted(layout: Layout) -> Layout:
    """Grown and moved so as to hold all of its edges."""
    corners = np.array([0, complex(layout.width, layout.height)])
    ink = np.concatenate([corners, *map(_ink, layout.routes)])
    left, top = float(ink.real.min()), float(ink.imag.min())

    def moved(point: Point) -> Point:
        return point[0] - left, point[1] - top

    routes = (
        Route(
            tuple(map(moved, own.curve)),
            *(point and moved(point) for point in (own.tip, own.label, own.tail_tip)),
        )
        for own in layout.routes
    )
    size = float(np.ptp(ink.real)), float(np.ptp(ink.imag))
    return Layout(*size, tuple(map(moved, layout.centres)), tuple(routes))


def without_arcs(diagram: Diagram) -> Diagram:
    return replace(diagram, edges=tuple(own for own in diagram.edges if not own.is_bidirected))


def with_arcs(diagram: Diagram, nodes: Sequence[Outline], layers: Layout) -> tuple[Layout, bool]:
    """The layout of the arrows with the bidirected edges added, and whether those are free."""
    router = Router(layers.centres, nodes, layers.routes)
    arrows = iter(layers.routes)
    arcs = iter(router.routes([own for own in diagram.edges if own.is_bidirected]))
    routes = tuple(next(arcs if own.is_bidirected else arrows) for own in diagram.edges)
    return fitted(replace(layers, routes=routes)), router.is_free


def in_layers_with_arcs(
    diagram: Diagram, nodes: Sequence[Outline], labels: Sequence[Outline | None]
) -> Layout:
    """The arrows alone place the nodes. Only if an arc then finds no way does Graphviz make one."""
    if len(diagram.edges) <= MOST_ROUTED:
        own = [label for label, e in zip(labels, diagram.edges, strict=True) if not e.is_bidirected]
        layout, is_free = with_arcs(diagram, nodes, in_layers(without_arcs(diagram), nodes, own))
        if is_free:
            return layout
    return in_layers(diagram, nodes, labels)
