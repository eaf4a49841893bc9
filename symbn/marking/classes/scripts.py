"""What one student handed in, marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from symbn.formats.spreadsheets.writing import Cell
from symbn.marking.classes.marker import Mark, Marker, as_number
from symbn.marking.classes.students import Detail, Kind
from symbn.marking.papers import VARIANT

REVIEW = "review"
"""Stands in the place of points that a person must give."""


@dataclass(frozen=True, eq=False, repr=False)
class Script:
    id: str
    row: int
    variant: str
    marks: Mapping[str, Mark]
    """By label."""
    markers: Sequence[Marker]
    """Empty if the row as a whole could not be marked."""
    doubts: Sequence[str]
    """About the row as a whole."""
    details: Sequence[Detail] = ()
    """Who the student is."""

    @property
    def total(self) -> Decimal | None:
        """Of the answers that could be marked."""
        points = [mark.points for mark in self.marks.values() if mark.points is not None]
        return sum(points, Decimal(0)) if self.markers or points else None

    @property
    def out_of(self) -> Decimal:
        return sum((marker.task.terms.points for marker in self.markers), Decimal(0))

    @property
    def review(self) -> list[str]:
        """All that a person must look at."""
        return [*self.doubts, *(f"{q}: {m.doubt}" for q, m in self.marks.items() if m.doubt)]

    @property
    def feedback(self) -> str:
        lines = (
            f"{label}: {mark.verdict}. {mark.explanation}".strip() + f" Answer: {marker.solution}"
            for (label, mark), marker in zip(self.marks.items(), self.markers, strict=False)
            if mark.verdict in ("close", "wrong", "blank")
        )
        return " // ".join(lines)

    def said(self, kind: Kind) -> list[str]:
        """Its details of this kind."""
        return [detail.text for detail in self.details if detail.kind == kind]

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        total = self.total
        return {
            "id": self.id,
            "row": self.row,
            **({VARIANT: self.variant} if self.variant else {}),
            "total": None if total is None else as_number(total),
            "marks": {label: mark.as_dict() for label, mark in self.marks.items()},
            "review": self.review,
        }

    def __repr__(self) -> str:
        points = (
            ""
            if self.total is None
            else f": {points_shown(self.total)} of {points_shown(self.out_of)}"
        )
        return f"<Script {self.id}{points}{', to review' if self.review else ''}>"


def points_shown(points: Decimal | None) -> Cell:
    return REVIEW if points is None else as_number(points)
