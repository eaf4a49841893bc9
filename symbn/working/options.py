"""The choices that a user has in how an answer is derived."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from symbn.errors import check_choice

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
        check_choice("method", self.method, Method)
        check_choice("detail", self.detail, Detail)

    @property
    def limits(self) -> PageLimits:
        return _LIMITS[self.detail]
