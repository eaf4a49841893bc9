"""Where the page puts the nodes and arrows of a graph, in pixels.

A node's size depends only on its names, so nothing moves when its numbers change. For arrows
alone, Graphviz runs in this process, which is already one that can be stopped.
"""

from collections.abc import Sequence

from symbn.model.variable import Variable
from symbn.render.pictures.arcs import in_layers_with_arcs
from symbn.render.pictures.dot import arrangement
from symbn.render.pictures.layouts import Outline, Route
from symbn.render.pictures.records import Diagram, Point
from symbn.render.pictures.scene import text_width
from symbn.render.pictures.spreading import spread
from symbn.web.jobs.form import Reply

_MARGIN, _WIDEST = 16, 300
_SHAPES = {"decision": "box", "utility": "diamond"}
# These three are also in graph.css.
_CARD_WIDTH, _TITLE_HEIGHT, _STATE_HEIGHT = 196, 36, 38


def oval_size(variable: Variable) -> Point:
    return min(max(64, text_width(variable.name, 15) + 36), _WIDEST), 52


def diamond_size(name: str) -> Point:
    return min(max(80, 1.4 * text_width(name, 15) + 28), _WIDEST), 64


def card_size(variable: Variable) -> Point:
    states = max((text_width(state, 13) for state in variable.states), default=0)
    width = max(_CARD_WIDTH, text_width(variable.name, 14, bold=True) + 24, states + 110)
    return min(width, _WIDEST), _TITLE_HEIGHT + _STATE_HEIGHT * len(variable.states)


def _as_in_pictures(diagram: Diagram, sizes: Sequence[Point], shape: str) -> Reply:
    outlines = [Outline(*size, is_oval=shape == "ellipse") for size in sizes]
    arrange = in_layers_with_arcs if diagram.is_layered else spread
    found = arrange(diagram, outlines, [None] * len(diagram.edges))

    def at(point: Point) -> str:
        return f"{point[0] + _MARGIN:.1f},{point[1] + _MARGIN:.1f}"

    def route(own: Route) -> str:
        start, *rest = map(at, own.curve)
        before = f"M{at(own.tail_tip)}L" if own.tail_tip else "M"
        return f"{before}{start}C{' '.join(rest)}" + (f"L{at(own.tip)}" if own.tip else "")

    return {
        "size": [found.width + 2 * _MARGIN, found.height + 2 * _MARGIN],
        "boxes": [
            [x + _MARGIN - width / 2, y + _MARGIN - height / 2, width, height]
            for (x, y), (width, height) in zip(found.centres, sizes, strict=True)
        ],
        "routes": list(map(route, found.routes)),
    }


def layout(diagram: Diagram, sizes: Sequence[Point], shape: str) -> Reply:
    """`boxes` and `routes` are in the order of the diagram's nodes and edges."""
    if not diagram.is_layered or any(edge.is_bidirected for edge in diagram.edges):
        return _as_in_pictures(diagram, sizes, shape)
    # Only here, since the workbench also runs where it cannot be installed.
    import pygraphviz

    # Without labels Graphviz needs no fonts, and so has no warnings of them to print.
    lines = f'node [label="", fixedsize=true, shape={shape}]', *arrangement(diagram)
    graph = pygraphviz.AGraph(string="digraph {" + "\n".join(lines) + "}")
    graph.graph_attr.update(nodesep=0.35, ranksep=0.6)
    for index, (width, height) in enumerate(sizes):
        own = _SHAPES.get(diagram.nodes[index].kind, shape)
        graph.add_node(f"n{index}", width=width / 72, height=height / 72, shape=own)
    ends = [(f"n{edge.tail}", f"n{edge.head}") for edge in diagram.edges]
    graph.add_edges_from(ends, arrowsize=1.1)
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.removeprefix("e,").split(","))
        return round(x - left + _MARGIN, 1), round(top - y + _MARGIN, 1)

    def box(index: int, size: Point) -> list[float]:
        x, y = point(graph.get_node(f"n{index}").attr["pos"])
        return [x - size[0] / 2, y - size[1] / 2, *size]

    def route(tail: str, head: str) -> str:
        tip, start, *curve = (
            "{},{}".format(*point(text)) for text in graph.get_edge(tail, head).attr["pos"].split()
        )
        return f"M{start}C{' '.join(curve)}L{tip}"

    return {
        "size": [right - left + 2 * _MARGIN, top - bottom + 2 * _MARGIN],
        "boxes": [box(*item) for item in enumerate(sizes)],
        "routes": [route(*pair) for pair in ends],
    }
