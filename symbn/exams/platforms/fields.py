"""The places to answer a part in, as far as a platform can mark them.

What an answer earns, and what is said to it, is what symbn's own marking gives for it.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from symbn.exams.handed import Part
from symbn.marking.classes.marker import Mark


class Option(NamedTuple):
    text: str
    answer: str
    """What symbn marks for it."""
    share: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class Choice:
    options: tuple[Option, ...]
    is_multiple: bool = False
    """Whether the options are the members of a set."""

    @property
    def is_truth(self) -> bool:
        return [option.text for option in self.options] == ["True", "False"]


class Band(NamedTuple):
    """The numbers that lie within `radius` of the `centre`, the bounds included."""

    centre: str
    radius: str
    share: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class Numerical:
    name: str
    """Which value it is, if the answer has several."""
    bands: tuple[Band, ...]
    """The first that holds a number counts. Those of right answers come first."""
    spellings: tuple[str, ...]
    """The usual ways to type a right answer, for where only text is compared."""


Field: TypeAlias = Choice | Numerical


def is_set(field: Field) -> bool:
    return isinstance(field, Choice) and field.is_multiple


def share_of(part: Part, mark: Mark) -> Fraction:
    if mark or not (mark.points and part.terms.points):
        return Fraction(bool(mark))
    return Fraction(mark.points) / Fraction(part.terms.points)


def causes_of(mark: Mark) -> str:
    """Without the names of mistakes, which are the teacher's."""
    return " And then: ".join(cause.message for cause in mark.causes)


def feedback_on(mark: Mark) -> str:
    return "" if mark else f"{mark.remark} {causes_of(mark)}".strip()
