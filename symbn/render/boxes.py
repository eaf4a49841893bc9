"""The layout of a formula, which every format shares. A writer only spells out these boxes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Leaf:
    """A `name` is the user's and is set in italics. A `word`, such as log, is upright."""

    kind: Literal["name", "word", "number", "prose", "code"]
    text: str


@dataclass(frozen=True, slots=True)
class Sign:
    """A line may break before a sign with space `around` it, and behind one with space `after`."""

    text: str
    space: Literal["around", "after", "none"] = "around"


@dataclass(frozen=True, slots=True)
class Row:
    """A line breaks at the signs of an outer row before it breaks inside an inner one."""

    items: tuple["Box", ...]


@dataclass(frozen=True, slots=True)
class Fenced:
    inside: "Box"
    fences: Literal["()", "{}", "[]"] = "()"


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Box"
    bottom: "Box"


@dataclass(frozen=True, slots=True)
class Script:
    base: "Box"
    script: "Box"
    place: Literal["sub", "sup", "under"] = "sub"


@dataclass(frozen=True, slots=True)
class Stack:
    """A list in several lines, under a Σ."""

    lines: tuple["Box", ...]


@dataclass(frozen=True, slots=True)
class Matrix:
    rows: tuple[tuple["Box", ...], ...]


@dataclass(frozen=True, slots=True)
class Root:
    inside: "Box"


@dataclass(frozen=True, slots=True)
class Overline:
    inside: "Box"


Composite: TypeAlias = Row | Fenced | Fraction | Script | Stack | Matrix | Root | Overline
Box: TypeAlias = Leaf | Sign | Composite

EMPTY = Row(())
COMMA, BAR, EQUALS = Sign(",", "after"), Sign("|"), Sign("=")
GAP = Sign("", "after")
"""Between factors that stand side by side."""
TIE = Sign(" ", "none")
"""A space that keeps Σ with what it sums."""
SUM = Sign("Σ", "none")


def name(text: str) -> Leaf:
    return Leaf("name", text)


def word(text: str) -> Leaf:
    return Leaf("word", text)


def number(text: str) -> Leaf:
    return Leaf("number", text)


def prose(text: str) -> Leaf:
    return Leaf("prose", text)


def tight(sign: str) -> Sign:
    return Sign(sign, "none")


def row(*items: Box) -> Box:
    return items[0] if len(items) == 1 else Row(items)


def between(sign: Box, items: Iterable[Box]) -> Box:
    return row(*[box for item in items for box in (sign, item)][1:])


def linked(items: Sequence[Box], signs: Iterable[Sign]) -> Box:
    """With one sign between each two items."""
    return row(items[0], *(box for pair in zip(signs, items[1:], strict=True) for box in pair))


def call(function: Box, inside: Box) -> Box:
    return Row((function, Fenced(inside)))


def is_text(box: Box) -> bool:
    """Whether this is no mathematics."""
    return isinstance(box, Leaf) and box.kind in ("prose", "code")


def walk(box: Box) -> Iterator[Box]:
    pending = [box]
    while pending:
        yield (box := pending.pop())
        match box:
            case Row(items) | Stack(items):
                pending += items
            case Fenced(inside) | Root(inside) | Overline(inside):
                pending.append(inside)
            case Fraction(one, other) | Script(one, other):
                pending += one, other
            case Matrix(rows):
                pending += (cell for cells in rows for cell in cells)


def is_tall(box: Box) -> bool:
    return any(
        isinstance(part, Fraction | Matrix) or (isinstance(part, Script) and part.place == "under")
        for part in walk(box)
    )


def _grouped(box: Box) -> Box:
    return box if isinstance(box, Leaf | Fenced) else Fenced(box)


def _loosened(box: Box) -> Box:
    if isinstance(box, Row):
        return Row(tuple(COMMA if item == tight(",") else item for item in box.items))
    return box


def opened(box: Composite) -> Row:
    """The same formula in a row, which a line can break."""
    match box:
        case Fenced(inside, fences):
            return Row((tight(fences[0]), inside, tight(fences[1])))
        case Fraction(top, bottom):
            return Row((_grouped(top), Sign("/"), _grouped(bottom)))
        case Script(base, script, place):
            return Row((base, tight("^" if place == "sup" else "_"), _grouped(_loosened(script))))
        case Stack(lines):
            return Row(tuple(map(_loosened, lines)))
        case Matrix(rows) if len(rows[0]) == 1:
            return opened(Fenced(between(COMMA, (cell for (cell,) in rows))))
        case Matrix(rows):
            lists = (Fenced(between(COMMA, cells), "[]") for cells in rows)
            return opened(Fenced(between(COMMA, lists), "[]"))
        case Root(inside):
            return Row((word("sqrt"), Fenced(inside)))
        case Overline(inside):
            return Row((tight("¬"), inside))
    return box
