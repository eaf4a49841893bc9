"""What is to be drawn. All text is plain, and floats only say where the ink goes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

NodeLook: TypeAlias = Literal["plain", "observed", "soft", "set", "end", "faint"]
EdgeLook: TypeAlias = Literal["plain", "cut", "open", "closed", "faint"]
Direction: TypeAlias = Literal["down", "right"]
Point: TypeAlias = tuple[float, float]


def shortened(text: str, most: int = 80) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


@dataclass(frozen=True, slots=True)
class Bar:
    state: str
    label: str
    share: float | None
    """How much of the bar is filled. A closed form has no bar."""
    decimal: str = ""


@dataclass(frozen=True, slots=True)
class CardTable:
    """A table. Its first `keys` columns name the row."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    keys: int


@dataclass(frozen=True, slots=True)
class Caption:
    text: str
    look: EdgeLook = "plain"


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    look: NodeLook = "plain"
    remarks: tuple[Caption, ...] = ()
    bars: tuple[Bar, ...] = ()
    table: CardTable | None = None
    step: int | None = None
    """Nodes of one step stand side by side, across the direction of the diagram."""
    track: str = ""
    """Nodes of one track stand in line, along the direction of the diagram."""

    @property
    def title(self) -> str:
        return shortened(self.name)


@dataclass(frozen=True, slots=True)
class Edge:
    """The ends are places in `Diagram.nodes`."""

    tail: int
    head: int
    look: EdgeLook = "plain"


@dataclass(frozen=True, slots=True)
class Diagram:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    caption: tuple[Caption, ...] = ()
    """Lines beneath the graph. One that is not plain starts with a sample of its kind of arrow."""
    direction: Direction = "down"


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    pieces: tuple[tuple[Point, ...], ...]
    """Each is drawn as one unbroken line."""
    holes: tuple[Point, ...] = ()
    """Points that the line passes, but that are not on it."""


@dataclass(frozen=True, slots=True)
class Guideline:
    """A straight line across the plot, where x or y is `at`."""

    at: float
    label: str = ""
    axis: Literal["x", "y"] = "y"


@dataclass(frozen=True, slots=True)
class Plot:
    """A range that is left out fits the points. Lines are cut off at the ends of a range."""

    series: tuple[Series, ...]
    x_label: str
    y_label: str
    references: tuple[Guideline, ...] = ()
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    log_x: bool = False
    """Then every x must be positive."""
    caption: tuple[str, ...] = ()


Figure: TypeAlias = Diagram | Plot
