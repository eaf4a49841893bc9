"""Breaking a formula into lines, at its loosest joints first."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symbn.render import boxes as bx
from symbn.render.boxes import Box

_WORDS = re.compile(r"[^ ]+ *| +")


def words(box: Box) -> list[Box]:
    """Of prose, each with the spaces after it."""
    if isinstance(box, bx.Leaf) and box.kind == "prose":
        return [bx.prose(word) for word in _WORDS.findall(box.text)]
    return [box]


def _groups(row: bx.Row) -> Iterator[list[Box]]:
    """The stretches between the places where this row may break."""
    group: list[Box] = []
    for item in row.items:
        for part in words(item):
            if group and isinstance(part, bx.Sign) and part.space == "around":
                yield group
                group = []
            group.append(part)
            if _ends_in_space(part):
                yield group
                group = []
    if group:
        yield group


def _ends_in_space(box: Box) -> bool:
    if isinstance(box, bx.Sign):
        return box.space == "after"
    return isinstance(box, bx.Leaf) and box.kind == "prose" and box.text.endswith(" ")


@dataclass(frozen=True, slots=True)
class Ruler:
    width: Callable[[Box], float]
    cuts_leaves: bool
    """Whether a number or name that is wider than a line goes on in the next."""
    widest_fraction: float = 0
    """A fraction up to this wide stays stacked, even on a narrower line."""

    def pieces(self, box: Box, most: float) -> list[Box]:
        """Parts that are at most so wide, and no more of them than that takes."""
        allowed = max(most, self.widest_fraction) if isinstance(box, bx.Fraction) else most
        if self.width(box) <= allowed or isinstance(box, bx.Sign):
            return [box]
        if isinstance(box, bx.Leaf):
            if len(words(box)) > 1:
                return self.pieces(bx.Row((box,)), most)
            return self._cut(box, most) if self.cuts_leaves else [box]
        return [piece for group in _groups(bx.opened(box)) for piece in self._glued(group, most)]

    def _glued(self, group: list[Box], most: float) -> list[Box]:
        """Signs and brackets stay with their neighbours, so room is left for them."""
        widths = [self.width(item) for item in group]
        if sum(widths) <= most:
            return [bx.row(*group)]
        room = max(most - sum(widths) + max(widths), most / 2)
        found: list[Box] = []
        for item in group:
            first, *rest = self.pieces(item, room)
            is_glued = found and (
                not self.cuts_leaves
                or self.width(first) > most
                or self.width(found[-1]) + self.width(first) <= most
            )
            found += [bx.row(found.pop(), first) if is_glued else first, *rest]
        return found

    def _cut(self, leaf: bx.Leaf, most: float) -> list[Box]:
        widest = max(self.width(bx.Leaf(leaf.kind, char)) for char in set(leaf.text))
        size = max(1, min(10, int(most / widest)))
        return [
            bx.Leaf(leaf.kind, leaf.text[at : at + size]) for at in range(0, len(leaf.text), size)
        ]

    def lines(self, box: Box, most: float) -> list[Box]:
        lines: list[list[Box]] = [[]]
        used = 0.0
        for piece in self.pieces(box, most):
            width = self.width(piece)
            if lines[-1] and used + width > most:
                lines.append([])
                used = 0
            lines[-1].append(piece)
            used += width
        return [bx.row(*line) for line in lines]
