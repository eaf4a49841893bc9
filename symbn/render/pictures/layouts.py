"""Where the nodes, edges and labels of a diagram go. A layout sees sizes, and no names."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbn.render.pictures import graphviz
from symbn.render.pictures.dot import arrangement
from symbn.render.pictures.placements import outwards
from symbn.render.pictures.records import Diagram, Point

_MANY_EDGES = 200


@dataclass(frozen=True, slots=True)
class Outline:
    width: float
    height: float
    is_oval: bool = False
    is_diamond: bool = False


@dataclass(frozen=True, slots=True)
class Route:
    curve: tuple[Point, ...]
    """A Bézier spline from the tail to the head."""
    tip: Point | None = None
    label: Point | None = None
    """The centre of its label."""
    tail_tip: Point | None = None
    """Of the second head of a bidirected edge."""


@dataclass(frozen=True, slots=True)
class Layout:
    """In points from the top left corner, and in the order of the diagram's nodes and edges."""

    width: float
    height: float
    centres: tuple[Point, ...]
    routes: tuple[Route, ...]


def _reversed_edges(diagram: Diagram) -> list[bool]:
    """For each edge, whether it is laid from its head: one without a direction leads outwards."""
    parts = outwards(len(diagram.nodes), [(edge.tail, edge.head) for edge in diagram.edges])
    rank = {node: place for part in parts for place, node in enumerate(part)}
    return [not edge.is_directed and rank[edge.head] < rank[edge.tail] for edge in diagram.edges]


def _skeleton(diagram: Diagram, nodes: Sequence[Outline], labels: Sequence[Outline | None]) -> str:
    def shape(name: str, outline: Outline) -> str:
        form = "ellipse" if outline.is_oval else "diamond" if outline.is_diamond else "box"
        return (
            f'{name} [label="", fixedsize=true, shape={form}, '
            f"width={outline.width / 72:.3f}, height={outline.height / 72:.3f}]"
        )

    lines = list(arrangement(diagram))
    if len(diagram.edges) > _MANY_EDGES:
        # Fewer rounds of polishing, which take minutes on such graphs.
        lines.append("graph [nslimit=2, nslimit1=2, mclimit=0.3]")
    if has_labels := any(labels):
        lines.append("graph [ranksep=0.3]")
    lines += (shape(f"n{index}", outline) for index, outline in enumerate(nodes))
    edges = zip(diagram.edges, labels, _reversed_edges(diagram), strict=True)
    for n, (edge, label, is_reversed) in enumerate(edges):
        tail, head = (edge.head, edge.tail) if is_reversed else (edge.tail, edge.head)
        start, style = f"n{tail}", "" if edge.is_directed else ", dir=none"
        if edge.is_bidirected:
            style = ", dir=both, constraint=false"
        if label:
            lines += shape(f"e{n}", label), f"{start} -> e{n} [id=to{n}, dir=none]"
            if (step := diagram.nodes[tail].step) is not None and step == diagram.nodes[head].step:
                lines.append(f"{{rank=same; {start}; e{n}}}")
            start = f"e{n}"
        elif has_labels:
            style += ", minlen=2"
        lines.append(f"{start} -> n{head} [id={n}{style}]")
    return "digraph {\n" + "\n".join(lines) + "\n}"


@lru_cache(maxsize=1)
def _laid(skeleton: str) -> bytes:
    """Kept, since the graphs of a gallery often differ only in their colours."""
    return graphviz.run(skeleton, "dot", "json0")


def in_layers(
    diagram: Diagram, nodes: Sequence[Outline], labels: Sequence[Outline | None]
) -> Layout:
    """By Graphviz's dot, which finds room for any graph. A label stands in it as a node."""
    laid = json.loads(_laid(_skeleton(diagram, nodes, labels)))
    left, bottom, right, top = map(float, laid["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return x - left, top - y

    centres = {item["name"]: point(item["pos"]) for item in laid["objects"] if "pos" in item}
    splines = {edge["id"]: list(map(point, edge["pos"].split())) for edge in laid.get("edges", ())}
    # Graphviz lists the tips first: any at the tail, and then any at the head.
    routes = []
    for n, is_reversed in enumerate(_reversed_edges(diagram)):
        curve = splines[str(n)]
        tail_tip = curve.pop(0) if diagram.edges[n].is_bidirected else None
        tip = curve.pop(0) if diagram.edges[n].is_directed else None
        if before := splines.get(f"to{n}"):
            curve = [*before, before[-1], curve[0], *curve]
        way = tuple(curve[::-1] if is_reversed else curve)
        routes.append(Route(way, tip, centres.get(f"e{n}"), tail_tip))
    places = tuple(centres[f"n{n}"] for n in range(len(nodes)))
    return Layout(right - left, top - bottom, places, tuple(routes))
