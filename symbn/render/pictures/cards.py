"""One node: its name alone, or a card with remarks, a table and bars beneath the name.

A variable alone is an oval, a factor has square corners, and a clique has round ones. A decision
is a box, and a utility a diamond, which is drawn out to six corners where it holds a table.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbn.render.pictures.looks import REMARKS, node_paint
from symbn.render.pictures.records import Bar, Caption, CardTable, Node, Point, shortened
from symbn.render.pictures.scene import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    RULE,
    Box,
    Drawn,
    Group,
    Oval,
    Pen,
    Polygon,
    Polyline,
    Text,
    text_width,
    wrapped,
)

_TITLE_SIZE, _SIZE = 14, 11
_TITLE_HEIGHT, _ROW, _BASELINE = 26, 17, 12.5
_PADDING, _GAP, _BAR = 10, 8, 64
_SQUARE, _FACTOR_SIZE, _CLIQUE_ROOM = 26, 12, 240
_RADII = {"variable": 7, "factor": 0, "clique": 14, "decision": 0}
_POINT = 14
_ROLE_SIZE = 10


def _widest(texts: Iterable[str]) -> float:
    return max((text_width(text, _SIZE) for text in texts), default=0)


def _columns(table: CardTable) -> list[float]:
    return [_widest(column) + 1.5 * _GAP for column in zip(table.header, *table.rows, strict=True)]


class Card:
    def __init__(self, node: Node) -> None:
        is_bare = not (node.remarks or node.bars or node.table)
        if node.role and not is_bare:
            node = replace(node, remarks=(Caption(node.role, "faint"), *node.remarks))
        self.node = node
        # An oval that is hidden says so by its outline.
        self._role = node.role if node.role != "hidden" else None
        self.is_oval = is_bare and node.kind == "variable"
        self._is_square = is_bare and node.kind == "factor"
        self.is_diamond = is_bare and node.kind == "utility"
        self._is_bare = is_bare and node.kind in ("variable", "decision", "utility")
        self._titles = [node.title]
        if node.kind == "clique":
            self._titles = wrapped(node.title, _TITLE_SIZE, _CLIQUE_ROOM)
        self._states = _widest(shortened(bar.state) for bar in node.bars) + _GAP
        self._track = _BAR + _GAP if any(bar.share is not None for bar in node.bars) else 0
        self._labels = _widest(bar.label for bar in node.bars)
        decimals = _widest(bar.decimal for bar in node.bars)
        self._bars = self._states + self._track + self._labels + (decimals and decimals + _GAP)
        self.width, self.height = self._size()

    def _size(self) -> Point:
        node = self.node
        if self.is_oval and self._role:
            name, role = text_width(node.title, _TITLE_SIZE), text_width(self._role, _ROLE_SIZE)
            return 1.15 * max(name, role) + 20, 50
        if self.is_oval:
            return max(40, 1.1 * text_width(node.title, _TITLE_SIZE) + 26), 40
        if self.is_diamond:
            return max(64, 1.4 * text_width(node.title, _TITLE_SIZE) + 22), 54
        if self._is_bare:
            return max(40, text_width(node.title, _TITLE_SIZE) + 2 * _PADDING), 36
        if self._is_square:
            return max(_SQUARE, text_width(node.title, _FACTOR_SIZE) + _GAP), _SQUARE
        inside = max(
            *(text_width(title, _TITLE_SIZE, bold=True) for title in self._titles),
            _widest(remark.text for remark in node.remarks),
            sum(_columns(node.table)) if node.table else 0,
            self._bars,
        )
        rows = len(self._titles) - 1 + len(node.remarks) + len(node.bars)
        height = _TITLE_HEIGHT + _ROW * rows + 6
        beside = _PADDING + (_POINT if node.kind == "utility" else 0)
        return inside + 2 * beside, height + self._table_height()

    def _table_height(self) -> float:
        table = self.node.table
        return _ROW * (len(table.rows) + 1) + _GAP * bool(self.node.bars) if table else 0

    def drawn(self, centre: Point) -> Group:
        data = {self.node.kind: self.node.name, "look": self.node.look}
        data |= {"role": self.node.role} if self.node.role else {}
        return Group("node", data, tuple(self._members(centre)))

    def _outline(self, centre: Point) -> Drawn:
        (x, y), (fill, pen) = centre, node_paint(self.node)
        across, up = self.width / 2, self.height / 2
        if self.is_oval:
            return Oval(centre, across, up, fill, pen)
        if self.node.kind != "utility":
            return Box(x - across, y - up, 2 * across, 2 * up, fill, pen, _RADII[self.node.kind])
        level = (0.0,) if self.is_diamond else (_POINT - across, across - _POINT)
        upper = [(-across, 0.0), *((along, -up) for along in level)]
        corners = ((x + side * dx, y + side * dy) for side in (1, -1) for dx, dy in upper)
        return Polygon(tuple(corners), fill, pen)

    def _members(self, centre: Point) -> Iterator[Drawn | Group]:
        node, (x, y) = self.node, centre
        colour = MUTED if node.look == "faint" else INK
        yield self._outline(centre)
        if self._is_bare and self._role:
            yield Text(x, y - 1, node.title, _TITLE_SIZE, "middle", colour, bold=True)
            yield Text(x, y + 12, self._role, _ROLE_SIZE, "middle", MUTED)
            return
        if self._is_bare:
            yield Text(x, y + 5, node.title, _TITLE_SIZE, "middle", colour)
            return
        top = y - self.height / 2
        if self._is_square:
            yield Text(x, y + 4, node.title, _FACTOR_SIZE, "middle", colour)
            return
        for row, title in enumerate(self._titles):
            yield Text(x, top + 19 + row * _ROW, title, _TITLE_SIZE, "middle", colour, bold=True)
        top += _TITLE_HEIGHT + _ROW * (len(self._titles) - 1)
        for remark in node.remarks:
            yield Text(x, top + _BASELINE, remark.text, _SIZE, "middle", REMARKS[remark.look])
            top += _ROW
        if node.table:
            yield from _table(node.table, x, top)
            top += self._table_height()
        for row, bar in enumerate(node.bars):
            members = self._bar(bar, x - self._bars / 2, top + row * _ROW)
            yield Group("state", {"variable": node.name, "state": bar.state}, tuple(members))

    def _bar(self, bar: Bar, left: float, top: float) -> Iterator[Drawn]:
        baseline = top + _BASELINE
        # Unpainted, so that a click anywhere on the row finds the state.
        yield Box(left, top, self._bars, _ROW, None)
        left += self._states
        yield Text(left - _GAP, baseline, shortened(bar.state), _SIZE, "end")
        if bar.share is not None:
            is_known = self.node.look in ("observed", "set")
            yield Box(left, top + 3, _BAR, _ROW - 6, RULE)
            if bar.share:
                yield Box(left, top + 3, _BAR * bar.share, _ROW - 6, MUTED if is_known else BLUE)
        left += self._track
        yield Text(left, baseline, bar.label, _SIZE)
        if bar.decimal:
            yield Text(left + self._labels + _GAP, baseline, bar.decimal, _SIZE, colour=MUTED)


def _table(table: CardTable, middle: float, top: float) -> Iterator[Drawn]:
    widths, rule = _columns(table), Pen(FAINT, 0.8)
    left = middle - sum(widths) / 2
    yield Polyline(((left, top + _ROW), (left + sum(widths), top + _ROW)), rule)
    for column, width in enumerate(widths):
        if column == table.keys > 0:
            yield Polyline(((left, top + 2), (left, top + _ROW * (len(table.rows) + 1))), rule)
        for place, row in enumerate((table.header, *table.rows)):
            colour = INK if place and column >= table.keys else MUTED
            baseline = top + place * _ROW + _BASELINE
            yield Text(left + width / 2, baseline, row[column], _SIZE, "middle", colour)
        left += width
