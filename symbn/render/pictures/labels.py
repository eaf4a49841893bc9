"""What stands on an edge: a separator or a weight in a box, and each message behind an arrow."""

import math
from collections.abc import Iterator

from symbn.render.pictures.layouts import Outline
from symbn.render.pictures.records import Edge, EdgeMessage, Point
from symbn.render.pictures.scene import (
    GREEN,
    INK,
    MUTED,
    PAPER,
    RED,
    RULE,
    Box,
    Drawn,
    Group,
    Pen,
    Polygon,
    Polyline,
    Text,
    text_width,
    wrapped,
)

_SIZE, _ROW, _BASELINE, _PADDING = 11, 17, 12.5, 5
_ARROW, _ROOM = 18, 170


def _lines(text: str) -> list[str]:
    # A decimal stays with its mark.
    return [own.replace("≈\0", "≈ ") for own in wrapped(text.replace("≈ ", "≈\0"), _SIZE, _ROOM)]


def _pointer(centre: Point, way: Point, colour: str) -> Iterator[Drawn]:
    length = math.hypot(*way) or 1
    dx, dy = way[0] / length, way[1] / length

    def at(along: float, across: float = 0) -> Point:
        return centre[0] + along * dx - across * dy, centre[1] + along * dy + across * dx

    yield Polyline((at(-6.5), at(2)), Pen(colour, 1.4))
    yield Polygon((at(7), at(0.5, 3.2), at(0.5, -3.2)), colour)


class Label:
    def __init__(self, edge: Edge) -> None:
        self._edge = edge
        self._title = _lines(title) if (title := edge.separator or edge.weight) else []
        self._messages = {message: _lines(message.text) for message in edge.messages}
        widths = [text_width(line, _SIZE, bold=True) for line in self._title]
        for message, lines in self._messages.items():
            widths += (_ARROW + text_width(line, _SIZE, message.is_marked) for line in lines)
        self.outline = (
            Outline(max(widths) + 2 * _PADDING, _ROW * len(widths) + 4) if widths else None
        )

    def drawn(self, centre: Point, way: Point, ends: tuple[str, str]) -> Iterator[Drawn | Group]:
        """`way` is that in which the edge runs here, and `ends` name its tail and its head."""
        assert self.outline is not None
        width, height = self.outline.width, self.outline.height
        left, top = centre[0] - width / 2, centre[1] - height / 2
        if self._edge.separator:
            pen = Pen(RED, 1.8, "dashed") if self._edge.look == "closed" else Pen(MUTED, 1)
            yield Box(left, top, width, height, PAPER, pen)
        else:
            yield Box(left, top, width, height, PAPER, Pen(RULE, 1), radius=5)
        top += 2
        for line in self._title:
            yield Text(centre[0], top + _BASELINE, line, _SIZE, "middle", bold=True)
            top += _ROW
        for message, lines in self._messages.items():
            sender, receiver = ends if message.is_forward else ends[::-1]
            members = self._message(message, left + _PADDING, top, way)
            yield Group("message", {"sender": sender, "receiver": receiver}, tuple(members))
            top += _ROW * len(lines)

    def _message(
        self, message: EdgeMessage, left: float, top: float, way: Point
    ) -> Iterator[Drawn]:
        colour, sign = GREEN if message.is_marked else INK, 1 if message.is_forward else -1
        yield from _pointer((left + 7, top + _ROW / 2), (sign * way[0], sign * way[1]), colour)
        for row, line in enumerate(self._messages[message]):
            baseline = top + row * _ROW + _BASELINE
            yield Text(left + _ARROW, baseline, line, _SIZE, colour=colour, bold=message.is_marked)
