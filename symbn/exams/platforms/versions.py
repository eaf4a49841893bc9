"""A variant of a problem as HTML, pictures and fields, from which each platform makes its own."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from hashlib import sha256
from html import escape
from typing import NamedTuple

from symbn.asking.reading.precision import Precision
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.numbers import TableOfValues, Valued
from symbn.asking.shapes.policies import BestPolicy
from symbn.asking.shapes.sets import NameSet, NameSets, Order, Statements
from symbn.asking.shapes.words import Proof
from symbn.exams.handed import Handed, Part, demand_text, points_text
from symbn.exams.platforms.fields import Field, is_set
from symbn.exams.platforms.numerical import mistakes_beside, numerical_fields
from symbn.exams.platforms.options import choice_fields
from symbn.render.documents import for_platforms
from symbn.render.pictures.output import encoded, scene_of
from symbn.render.pictures.records import Diagram
from symbn.render.platform_html import prose
from symbn.render.style import Style

_HOW_TO_TYPE: dict[type, str] = {
    Graph: "Type the edges as in: A -> B, B -- C.",
    Graphs: "Type each graph as in: A -> B, B -> C. Put a semicolon between graphs.",
    NameSet: "Type a set as in: {A, B}.",
    Order: "Type an order as in: A, B, C.",
    BestPolicy: "Type rules as in: one choice if A=true; another if A=false.",
    NameSets: "Type sets as in: {A, B}, {C}.",
    Statements: "Type statements as in: A _|_ B | C; A _|_ D.",
    Proof: "Type each line as in A _|_ B | C, with its reason and then a semicolon.",
}
_FRACTION = r"(?<![\w\]])(?<!\w\[)-?[0-9]+(?:/[0-9]+)?"


class Picture(NamedTuple):
    name: str
    content: bytes
    width: int
    description: str

    def element(self, folder: str) -> str:
        return (
            f'<p><img src="{folder}/{self.name}" width="{self.width}" style="max-width: 100%" '
            f'alt="{escape(self.description).replace("{", "(").replace("}", ")")}"></p>'
        )


@cache
def _picture(diagram: Diagram, noun: str) -> Picture:
    content, scene = encoded(diagram, "png"), scene_of(diagram)
    name = f"{sha256(content).hexdigest()[:12]}.png"
    return Picture(name, content, round(scene.width * 4 / 3), f"The {noun}. {scene.description}")


@dataclass(frozen=True)
class Posed:
    """A part in one variant. Its texts are HTML."""

    place: int
    label: str
    points: Decimal
    wording: str
    precision: Precision
    fields: tuple[Field, ...]
    """None if it is answered in text."""
    how_to_type: str
    """For an answer in text."""
    solution: str
    mistakes: str
    """Those that no option of its fields stands for."""
    is_prose: bool
    has_angles: bool
    """Whether its answer has an arrow or an inequality."""
    shares: frozenset[str]
    """The mistakes that earn some of its points."""

    @property
    def heading(self) -> str:
        return f"<p><strong>{prose(self.label)}</strong> ({points_text(self.points)})</p>"

    @property
    def kinds(self) -> list[tuple[type, bool]]:
        return [(type(own), is_set(own)) for own in self.fields[:1]]


def _how_to_type(part: Part) -> str:
    demand = demand_text(part.key.precision)
    hint = _HOW_TO_TYPE.get(type(part.shape), "")
    if isinstance(part.shape, TableOfValues):
        row = ", ".join(f"{name}=…" for name in part.shape.table.variables)
        hint = f"Type each row as in '{row}: value', with a semicolon between rows."
    elif isinstance(part.shape, Valued) and part.shape.parts:
        are_fractions = all(own is not None and own.is_Rational for own in part.shape.values)
        hint = f"Type it as: {re.sub(_FRACTION, '…', part.shape.typed())}." if are_fractions else ""
    return "" if part.is_prose else f"{demand} {hint}".strip()


def _posed(place: int, part: Part, style: Style) -> Posed:
    fields = tuple(choice_fields(part) or numerical_fields(part))
    known = "".join(
        f"<li>{prose(answer)}: {prose(why)}</li>" for answer, why in mistakes_beside(part, fields)
    )
    return Posed(
        place,
        part.label,
        part.terms.points,
        for_platforms([*part.question, *(() if fields else part.choices())], style),
        part.key.precision,
        fields,
        _how_to_type(part),
        for_platforms(part.solution, style),
        f"<p>Known mistakes lead to these answers:</p><ul>{known}</ul>" if known else "",
        part.is_prose,
        bool({*"<>"} & {*part.shape.typed()}) and not part.is_prose,
        frozenset(name for name, points in part.terms.earned.items() if points),
    )


@dataclass(frozen=True)
class Version:
    """A variant of a problem, with all that the platforms need of it. Its texts are HTML."""

    variant: int
    title: str
    source: str
    story: str
    pictures: tuple[Picture, ...]
    model: str
    parts: tuple[Posed, ...]

    @staticmethod
    def of(handed: Handed, style: Style) -> "Version":
        return Version(
            handed.variant,
            handed.title,
            handed.text,
            for_platforms(handed.story, style),
            tuple(_picture(diagram, noun) for noun, diagram in handed.diagrams()),
            for_platforms(handed.model(), style),
            tuple(_posed(place, part, style) for place, part in enumerate(handed.parts)),
        )
