"""The choices that a user has in how an answer is derived."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from symbn.errors import QuestionError, listing

Method: TypeAlias = Literal[
    "auto", "lookup", "product", "worlds", "bayes", "enumeration", "elimination", "forward"
]
Detail: TypeAlias = Literal["brief", "normal", "full"]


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
