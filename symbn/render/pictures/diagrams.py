"""A diagram as a scene. Graphviz places empty shapes of the right size, and sees no names."""

import json
import math
from collections.abc import Iterator, Sequence

from symbn.render.pictures import graphviz
from symbn.render.pictures.cards import Card
from symbn.render.pictures.dot import arrangement
from symbn.render.pictures.looks import ARROWS
from symbn.render.pictures.records import Caption, Diagram, EdgeLook, Point
from symbn.render.pictures.scene import (
    MARGIN,
    RED,
    Drawn,
    Group,
    Pen,
    Polygon,
    Polyline,
    Scene,
    Text,
    text_width,
    wrapped,
)

_CAPTION_SIZE, _CAPTION_ROW, _SAMPLE = 12, 18, 38
_CAPTION_ROOM = 460
_MANY_EDGES = 200


def _skeleton(diagram: Diagram, cards: Sequence[Card]) -> str:
    lines = list(arrangement(diagram))
    if len(diagram.edges) > _MANY_EDGES:
        # Fewer rounds of polishing, which take minutes on such graphs.
        lines.append("graph [nslimit=2, nslimit1=2, mclimit=0.3]")
    lines += (
        f'n{index} [label="", fixedsize=true, shape={"ellipse" if card.is_oval else "box"}, '
        f"width={card.width / 72:.3f}, height={card.height / 72:.3f}]"
        for index, card in enumerate(cards)
    )
    lines += (f"n{edge.tail} -> n{edge.head} [id={n}]" for n, edge in enumerate(diagram.edges))
    return "digraph {\n" + "\n".join(lines) + "\n}"


def _middle(curve: Sequence[Point]) -> Point:
    """The middle of the longest piece of a Bézier spline."""
    pieces = (curve[start : start + 4] for start in range(0, len(curve) - 1, 3))
    piece = max(pieces, key=lambda points: math.dist(points[0], points[3]))
    x, y = ((a + 3 * b + 3 * c + d) / 8 for a, b, c, d in zip(*piece, strict=True))
    return x, y


def _arrow(curve: Sequence[Point], tip: Point, look: EdgeLook) -> Iterator[Drawn]:
    pen, (x, y) = ARROWS[look], curve[-1]
    yield Polyline(tuple(curve), pen, curved=True)
    spread = (2.6 + pen.width) / (math.dist(tip, (x, y)) or 1)
    across, down = (y - tip[1]) * spread, (tip[0] - x) * spread
    yield Polygon((tip, (x + across, y + down), (x - across, y - down)), pen.colour)
    if look == "cut":
        x, y = _middle(curve)
        for slant in 5, -5:
            yield Polyline(((x - 5, y - slant), (x + 5, y + slant)), Pen(RED, 2.2))


def _caption_lines(diagram: Diagram, room: float) -> Iterator[tuple[float, Caption]]:
    """Each line with its indent. Only the first line of a remark keeps its look."""
    for remark in diagram.caption:
        indent = 0 if remark.look == "plain" else _SAMPLE
        first, *others = wrapped(remark.text, _CAPTION_SIZE, room - indent)
        yield indent, Caption(first, remark.look)
        yield from ((indent, Caption(line)) for line in others)


def _caption(lines: Sequence[tuple[float, Caption]], left: float, top: float) -> Iterator[Drawn]:
    for row, (indent, remark) in enumerate(lines, 1):
        y = top + row * _CAPTION_ROW
        if remark.look != "plain":
            sample = [(left + 7 * part, y - 4) for part in range(4)]
            yield from _arrow(sample, (left + 30, y - 4), remark.look)
        yield Text(left + indent, y, remark.text, _CAPTION_SIZE)


def diagram_scene(diagram: Diagram) -> Scene:
    cards = [Card(node) for node in diagram.nodes]
    laid = json.loads(graphviz.run(_skeleton(diagram, cards), "dot", "json0"))
    left, bottom, right, top = map(float, laid["bb"].split(","))
    lines = list(_caption_lines(diagram, max(right - left, _CAPTION_ROOM)))
    caption_width = max((at + text_width(r.text, _CAPTION_SIZE) for at, r in lines), default=0)
    width = max(right - left, caption_width) + 2 * MARGIN

    def point(text: str) -> Point:
        x, y = map(float, text.removeprefix("e,").split(","))
        return x + (width - left - right) / 2, top - y + MARGIN

    members: list[Drawn | Group] = []
    routes = {int(edge["id"]): edge["pos"] for edge in laid.get("edges", ())}
    for index, edge in enumerate(diagram.edges):
        tip, *curve = map(point, routes[index].split())
        tail, head = diagram.nodes[edge.tail].name, diagram.nodes[edge.head].name
        data = {"parent": tail, "child": head, "look": edge.look}
        members.append(Group("edge", data, tuple(_arrow(curve, tip, edge.look))))
    centres = {item["name"]: item.get("pos") for item in laid["objects"]}
    members += (card.drawn(point(centres[f"n{n}"])) for n, card in enumerate(cards))
    height = top - bottom + 2 * MARGIN
    members += _caption(lines, (width - caption_width) / 2, height - 4)
    height += _CAPTION_ROW * len(lines) + 8 * bool(lines)
    summary = f"A graph. Nodes: {len(cards)}. Arrows: {len(diagram.edges)}."
    description = " ".join([summary, *(remark.text for remark in diagram.caption)])
    return Scene(width, height, tuple(members), description)
