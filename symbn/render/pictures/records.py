"""What is to be drawn. All text is plain, and floats only say where the ink goes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

NodeKind: TypeAlias = Literal["variable", "factor", "clique", "decision", "utility"]
NodeLook: TypeAlias = Literal[
    "plain", "observed", "soft", "set", "end", "faint", "marked", "broken"
]
Role: TypeAlias = Literal["hidden", "exposure", "outcome"]
EdgeLook: TypeAlias = Literal[
    "plain", "cut", "open", "closed", "faint", "added", "marked",
    "seen", "order", "best", "sometimes", "worse",
]  # fmt: skip
Direction: TypeAlias = Literal["down", "right"]
Point: TypeAlias = tuple[float, float]

_LONGEST_CLIQUE = 400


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
    kind: NodeKind = "variable"
    state: str | None = None
    """It follows the name, as in `A = 1`."""
    role: Role | None = None

    @property
    def title(self) -> str:
        name = shortened(self.name, _LONGEST_CLIQUE if self.kind == "clique" else 80)
        return name if self.state is None else f"{name} = {shortened(self.state)}"


@dataclass(frozen=True, slots=True)
class EdgeMessage:
    text: str
    is_forward: bool
    """Whether it goes from the tail of its edge to the head."""
    is_marked: bool = False


@dataclass(frozen=True, slots=True)
class Edge:
    """The ends are places in `Diagram.nodes`."""

    tail: int
    head: int
    look: EdgeLook = "plain"
    is_directed: bool = True
    separator: str = ""
    """It stands in a box on the edge."""
    weight: str = ""
    """It stands on the edge too, as a coefficient does."""
    messages: tuple[EdgeMessage, ...] = ()
    confounder: str = ""
    """The name of the hidden cause that it stands for. It then has a head at each end."""

    @property
    def is_bidirected(self) -> bool:
        return bool(self.confounder)


@dataclass(frozen=True, slots=True)
class World:
    """Some nodes of a twin network, by their places. Without a title they get no frame."""

    title: str
    nodes: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Diagram:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    caption: tuple[Caption, ...] = ()
    """Lines beneath the graph. One that is not plain starts with a sample of its kind of arrow."""
    direction: Direction = "down"
    """Which way the arrows point or, without any, which way the picture is long."""
    is_layered: bool = True
    """Whether each edge leads on to a later layer. If not, the nodes spread over the plane."""
    cards: tuple[Node, ...] = ()
    """They stand in rows beneath the graph, and are no part of it."""
    worlds: tuple[World, ...] = ()
    """They stand side by side. If there are any, each node is in one, and has a `step`."""


@dataclass(frozen=True, slots=True)
class Gallery:
    """Diagrams side by side."""

    diagrams: tuple[Diagram, ...]
    caption: tuple[Caption, ...] = ()


@dataclass(frozen=True, slots=True)
class Fork:
    """A node of a decision tree, with all that follows it."""

    kind: Literal["decision", "chance", "leaf"]
    value: tuple[str, ...]
    """In lines."""
    branches: tuple["Branch", ...] = ()


@dataclass(frozen=True, slots=True)
class Branch:
    label: str
    fork: Fork
    remark: str = ""
    """Its probability, or when it is the best choice."""
    look: EdgeLook = "plain"


@dataclass(frozen=True, slots=True)
class Tree:
    root: Fork
    caption: tuple[Caption, ...] = ()


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    pieces: tuple[tuple[Point, ...], ...]
    """Each is drawn as one unbroken line."""
    holes: tuple[Point, ...] = ()
    """Points that the line passes, but that are not on it."""
    look: Literal["line", "band", "bars"] = "line"
    """A band is broad and pale, so that lines show on it. Bars rise from 0 to each point."""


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


Figure: TypeAlias = Diagram | Gallery | Tree | Plot
