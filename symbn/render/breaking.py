"""Breaking a formula into lines, at its loosest joints first."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from symbn.render import boxes as bx
from symbn.render.boxes import Box

_WORDS = re.compile(r"[^ ]+ *| +")
_FRESH_LINE = bx.Row(())
"""Among pieces: a term that takes several lines shares none with its neighbours."""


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
    slack: float
    """The room that a piece leaves on its line for signs and brackets."""
    widest_fraction: float = 0
    """A fraction up to this wide stays stacked, even on a narrower line."""

    def pieces(self, box: Box, most: float) -> list[Box]:
        """Parts that are at most so wide, and no more of them than that takes."""
        return [piece for piece in self._pieces(box, most) if piece is not _FRESH_LINE]

    def _pieces(self, box: Box, most: float) -> list[Box]:
        allowed = max(most, self.widest_fraction) if isinstance(box, bx.Fraction) else most
        if self.width(box) <= allowed or isinstance(box, bx.Sign):
            return [box]
        if isinstance(box, bx.Leaf):
            if len(words(box)) > 1:
                return self._pieces(bx.Row((box,)), most)
            return self._cut(box, most) if self.cuts_leaves else [box]
        found: list[Box] = []
        was_split = False
        for group in _groups(bx.opened(box)):
            own = self._glued(group, most)
            is_term = isinstance(group[0], bx.Sign) and group[0].space == "around"
            if found and is_term and (was_split or len(own) > 1):
                found.append(_FRESH_LINE)
            found += own
            was_split = len(own) > 1
        return found

    def _glued(self, group: list[Box], most: float) -> list[Box]:
        """Signs and brackets stay with their neighbours."""
        found: list[Box] = []
        for before, item in pairwise([bx.EMPTY, *group]):
            first, *rest = self._pieces(item, most)
            if found and self._holds(found[-1], first, most, may_part=before == bx.TIE):
                first = bx.row(found.pop(), first)
            found += first, *rest
        return found

    def _holds(self, left: Box, right: Box, most: float, may_part: bool) -> bool:
        widths = self.width(left), self.width(right)
        if sum(widths) <= most + self.slack:
            return True
        # What is too wide anyway takes its sign along.
        return not may_part and (not self.cuts_leaves or max(widths) > most + self.slack)

    def _cut(self, leaf: bx.Leaf, most: float) -> list[Box]:
        widest = max(self.width(bx.Leaf(leaf.kind, char)) for char in set(leaf.text))
        size = max(1, min(10, int(most / widest)))
        return [
            bx.Leaf(leaf.kind, leaf.text[at : at + size]) for at in range(0, len(leaf.text), size)
        ]

    def lines(self, box: Box, most: float) -> list[Box]:
        if self.width(box) <= most:
            return [box]
        lines: list[list[Box]] = [[]]
        used = 0.0
        for piece in self._pieces(box, max(most - self.slack, most / 2)):
            width = self.width(piece)
            if lines[-1] and used + width > (most / 3 if piece is _FRESH_LINE else most):
                lines.append([])
                used = 0
            if piece is not _FRESH_LINE:
                lines[-1].append(piece)
            used += width
        return [bx.row(*line) for line in lines]
