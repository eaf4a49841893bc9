"""The choices that a user has in how an answer is derived."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from symbn.errors import QuestionError, listing

Method: TypeAlias = Literal[
    "auto", "lookup", "product", "worlds", "bayes", "enumeration", "elimination", "forward"
]
Detail: TypeAlias = Literal["brief", "normal", "full"]


class Room(NamedTuple):
    """How much is written out before the working folds."""

    lines: int
    rows: int
    """Of one table."""
    terms: int
    """Of one sum or product."""


_ROOM = {"brief": Room(60, 32, 16), "normal": Room(150, 32, 16), "full": Room(5000, 1024, 256)}


@dataclass(frozen=True, slots=True)
class Manner:
    method: Method = "auto"
    detail: Detail = "normal"
    prune: bool = True

    def __post_init__(self) -> None:
        for name, kind in ("method", Method), ("detail", Detail):
            if getattr(self, name) not in get_args(kind):
                raise QuestionError(
                    f"there is no {name} {getattr(self, name)!r}. "
                    f"Choose one of {listing(get_args(kind))}."
                )

    @property
    def room(self) -> Room:
        return _ROOM[self.detail]
