"""The choices that a user has in how an answer is derived."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from symbn.errors import QuestionError, listing

Method: TypeAlias = Literal[
    "auto", "lookup", "product", "worlds", "bayes", "enumeration", "elimination", "forward"
]
Detail: TypeAlias = Literal["brief", "normal", "full"]


class PageLimits(NamedTuple):
    """How much is written out before the working folds."""

    lines: int
    rows: int
    """Of one table."""
    terms: int
    """Of one sum or product."""


_LIMITS = {
    "brief": PageLimits(60, 32, 16),
    "normal": PageLimits(150, 32, 16),
    "full": PageLimits(5000, 1024, 256),
}


@dataclass(frozen=True, slots=True)
class DerivationOptions:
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
    def limits(self) -> PageLimits:
        return _LIMITS[self.detail]
