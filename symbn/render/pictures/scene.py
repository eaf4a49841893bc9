"""Shapes at fixed places, in points from the top left corner. Colours are as in `#1f2933`."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from symbn.render.pictures.records import Point

INK, MUTED, FAINT, RULE, PAPER = "#1f2933", "#56616d", "#a3acb6", "#e1e5ea", "#ffffff"
BLUE, GREEN, RED = "#2b7bba", "#007a5a", "#c8480a"
MARGIN = 12

Dash: TypeAlias = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True, slots=True)
class Pen:
    colour: str = INK
    width: float = 1.2
    dash: Dash = "solid"


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None
    pen: Pen | None = None
    radius: float = 0


@dataclass(frozen=True, slots=True)
class Oval:
    centre: Point
    x_radius: float
    y_radius: float
    fill: str
    pen: Pen


@dataclass(frozen=True, slots=True)
class Polyline:
    points: tuple[Point, ...]
    pen: Pen
    curved: bool = False
    """Then the first point is followed by three for each cubic Bézier curve."""


@dataclass(frozen=True, slots=True)
class Polygon:
    points: tuple[Point, ...]
    fill: str
    pen: Pen | None = None


@dataclass(frozen=True, slots=True)
class Text:
    """`y` is the baseline."""

    x: float
    y: float
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = INK
    bold: bool = False

    @property
    def width(self) -> float:
        return text_width(self.text, self.size, self.bold)


Drawn: TypeAlias = Box | Oval | Polyline | Polygon | Text


@dataclass(frozen=True, slots=True)
class Group:
    """Shapes that a page can find, by their kind and by what they stand for."""

    kind: Literal["node", "state", "edge", "message", "graph", "world", "series", "fork", "branch"]
    data: Mapping[str, str]
    members: tuple["Drawn | Group", ...]


@dataclass(frozen=True, slots=True)
class Scene:
    width: float
    height: float
    members: tuple[Drawn | Group, ...]
    description: str


def shapes(members: Iterable[Drawn | Group]) -> Iterator[Drawn]:
    for member in members:
        if isinstance(member, Group):
            yield from shapes(member.members)
        else:
            yield member


def moved(members: Iterable[Drawn | Group], right: float, down: float) -> tuple[Drawn | Group, ...]:
    def one(member: Drawn | Group) -> Drawn | Group:
        match member:
            case Group():
                return replace(member, members=moved(member.members, right, down))
            case Box() | Text():
                return replace(member, x=member.x + right, y=member.y + down)
            case Oval((x, y)):
                return replace(member, centre=(x + right, y + down))
            case Polyline() | Polygon():
                return replace(
                    member, points=tuple((x + right, y + down) for x, y in member.points)
                )

    return tuple(map(one, members))


def number(length: float) -> str:
    return f"{length:.2f}".rstrip("0").rstrip(".")


def _ems(char: str) -> float:
    if unicodedata.combining(char):
        return 0
    if char in "mwMW%@&…→←—" or unicodedata.east_asian_width(char) in "WF":
        return 1
    if char in " iljI.,:;|'/\\":
        return 0.33
    if char in 'frt()[]-!"':
        return 0.42
    return 0.64 if char.islower() or char.isdigit() else 0.74 if char.isupper() else 0.84


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Room enough in a wide sans-serif font. The reader's font is not known, so none is asked."""
    return sum(map(_ems, text)) * size * (1.18 if bold else 1.07)


def wrapped(text: str, size: float, room: float) -> list[str]:
    """Broken at spaces, into lines that fit the room wherever their words do."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
