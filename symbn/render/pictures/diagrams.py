"""A diagram as a scene, and a gallery of them."""

import math
from collections.abc import Iterator, Sequence

from symbn.render.pictures.arcs import in_layers_with_arcs
from symbn.render.pictures.cards import Card
from symbn.render.pictures.labels import Label
from symbn.render.pictures.layouts import Layout, Outline, Route, in_layers
from symbn.render.pictures.looks import edge_pen
from symbn.render.pictures.records import Caption, Diagram, EdgeLook, Gallery, Node, Point
from symbn.render.pictures.scene import (
    MARGIN,
    MUTED,
    RED,
    RULE,
    Box,
    Drawn,
    Group,
    Pen,
    Polygon,
    Polyline,
    Scene,
    Text,
    moved,
    text_width,
    wrapped,
)
from symbn.render.pictures.spreading import spread
from symbn.render.pictures.worlds import frames, in_worlds

_CAPTION_SIZE, _CAPTION_ROW, _SAMPLE = 12, 18, 38
_CAPTION_ROOM, _GALLERY_ROOM = 460, 900


def _middle(curve: Sequence[Point]) -> Point:
    """The middle of the longest piece of a Bézier spline."""
    pieces = (curve[start : start + 4] for start in range(0, len(curve) - 1, 3))
    piece = max(pieces, key=lambda points: math.dist(points[0], points[3]))
    x, y = ((a + 3 * b + 3 * c + d) / 8 for a, b, c, d in zip(*piece, strict=True))
    return x, y


def edge_line(route: Route, look: EdgeLook, mark: Point | None = None) -> Iterator[Drawn]:
    """One that is struck out has the strokes at `mark`, or else in its middle."""
    pen = edge_pen(look, route.tail_tip is not None)
    yield Polyline(route.curve, pen, curved=True)
    ends = (route.tip, route.curve[-1]), (route.tail_tip, route.curve[0])
    for tip, (x, y) in ((tip, base) for tip, base in ends if tip):
        flare = (2.6 + pen.width) / (math.dist(tip, (x, y)) or 1)
        across, down = (y - tip[1]) * flare, (tip[0] - x) * flare
        yield Polygon((tip, (x + across, y + down), (x - across, y - down)), pen.colour)
    if look in ("cut", "worse"):
        x, y = mark or _middle(route.curve)
        size, pen = (5, Pen(RED, 2.2)) if look == "cut" else (4, Pen(MUTED, 1.4))
        for slant in size, -size:
            yield Polyline(((x - size, y - slant), (x + size, y + slant)), pen)


def _caption_lines(caption: Sequence[Caption], room: float) -> Iterator[tuple[float, Caption]]:
    """Each line with its indent. Only the first line of a remark keeps its look."""
    for remark in caption:
        indent = 0 if remark.look == "plain" else _SAMPLE
        first, *others = wrapped(remark.text, _CAPTION_SIZE, room - indent)
        yield indent, Caption(first, remark.look)
        yield from ((indent, Caption(line)) for line in others)


def captioned(scene: Scene, caption: Sequence[Caption], has_arrows: bool) -> Scene:
    """With a margin, and the caption beneath."""
    lines = list(_caption_lines(caption, max(scene.width, _CAPTION_ROOM)))
    caption_width = max((at + text_width(r.text, _CAPTION_SIZE) for at, r in lines), default=0)
    width, height = max(scene.width, caption_width) + 2 * MARGIN, scene.height + 2 * MARGIN
    members = list(moved(scene.members, (width - scene.width) / 2, MARGIN))
    left = (width - caption_width) / 2
    for row, (indent, remark) in enumerate(lines, 1):
        y = height - 4 + row * _CAPTION_ROW
        if remark.look != "plain":
            sample = tuple((left + (7 if has_arrows else 10) * part, y - 4) for part in range(4))
            members += edge_line(
                Route(sample, (left + 30, y - 4) if has_arrows else None), remark.look
            )
        members.append(Text(left + indent, y, remark.text, _CAPTION_SIZE))
    height += _CAPTION_ROW * len(lines) + 8 * bool(lines)
    description = " ".join([scene.description, *(remark.text for remark in caption)])
    return Scene(width, height, tuple(members), description)


def _above(scene: Scene, nodes: Sequence[Node]) -> Scene:
    """With rows of cards beneath."""
    rows: list[list[Card]] = []
    widths: list[float] = []
    for card in map(Card, nodes):
        if not rows or widths[-1] + MARGIN + card.width > max(scene.width, _CAPTION_ROOM):
            rows.append([])
            widths.append(-MARGIN)
        rows[-1].append(card)
        widths[-1] += MARGIN + card.width
    width, bottom = max([scene.width, *widths]), scene.height + MARGIN * bool(rows)
    members = list(moved(scene.members, (width - scene.width) / 2, 0))
    for row, own_width in zip(rows, widths, strict=True):
        left = (width - own_width) / 2
        for card in row:
            members.append(card.drawn((left + card.width / 2, bottom + MARGIN + card.height / 2)))
            left += card.width + MARGIN
        bottom += MARGIN + max(card.height for card in row)
    return Scene(width, bottom, tuple(members), scene.description)


def _way(route: Route) -> Point:
    """The direction in which an edge passes its label."""
    (a, b), (x, y) = route.curve[0], route.curve[-1]
    return x - a, y - b


def _layout(diagram: Diagram, nodes: Sequence[Outline], labels: Sequence[Outline | None]) -> Layout:
    if any(edge.is_bidirected for edge in diagram.edges):
        return in_layers_with_arcs(diagram, nodes, labels)
    return (in_layers if diagram.is_layered else spread)(diagram, nodes, labels)


def diagram_scene(diagram: Diagram) -> Scene:
    cards, labels = list(map(Card, diagram.nodes)), list(map(Label, diagram.edges))
    outlines = [Outline(card.width, card.height, card.is_oval, card.is_diamond) for card in cards]
    members: list[Drawn | Group] = []
    if diagram.worlds and (layout := in_worlds(diagram, outlines)):
        members += frames(diagram, outlines, layout)
    else:
        layout = _layout(diagram, outlines, [label.outline for label in labels])
    on_top: list[Drawn | Group] = []
    for edge, label, route in zip(diagram.edges, labels, layout.routes, strict=True):
        tail, head = diagram.nodes[edge.tail].name, diagram.nodes[edge.head].name
        ends = {"parent": tail, "child": head} if edge.is_directed else {"a": tail, "b": head}
        if edge.is_bidirected:
            ends = {"a": tail, "b": head, "kind": "bidirected"}
        members.append(
            Group("edge", ends | {"look": edge.look}, tuple(edge_line(route, edge.look)))
        )
        if route.label:
            on_top += label.drawn(route.label, _way(route), (tail, head))
    members += (*on_top, *map(Card.drawn, cards, layout.centres))
    arcs = sum(edge.is_bidirected for edge in diagram.edges)
    lines = sum(not edge.is_directed for edge in diagram.edges)
    arrows = len(diagram.edges) - arcs - lines
    summary = f"A graph. Nodes: {len(cards)}."
    summary += f" Arrows: {arrows}." if arrows or not lines else ""
    summary += f" Edges without a direction: {lines}." if lines else ""
    summary += f" Bidirected edges: {arcs}." if arcs else ""
    scene = Scene(layout.width, layout.height, tuple(members), summary)
    return captioned(_above(scene, diagram.cards), diagram.caption, has_arrows=not lines)


def gallery_scene(gallery: Gallery) -> Scene:
    """Rows of frames of one size."""
    scenes = list(map(diagram_scene, gallery.diagrams))
    width, height = max(own.width for own in scenes), max(own.height for own in scenes)
    rows = math.ceil(len(scenes) / max(2, _GALLERY_ROOM // width))
    columns = math.ceil(len(scenes) / rows)
    members: list[Drawn | Group] = []
    for place, scene in enumerate(scenes):
        row, column = divmod(place, columns)
        left, top = column * (width + MARGIN), row * (height + MARGIN)
        members.append(Box(left, top, width, height, None, Pen(RULE, 1), radius=7))
        inside = left + (width - scene.width) / 2, top + (height - scene.height) / 2
        members.append(Group("graph", {"number": str(place + 1)}, moved(scene.members, *inside)))
    size = columns * (width + MARGIN) - MARGIN, rows * (height + MARGIN) - MARGIN
    whole = Scene(*size, tuple(members), f"Graphs side by side: {len(scenes)}.")
    return captioned(whole, gallery.caption, has_arrows=True)
