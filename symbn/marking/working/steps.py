"""The verdict on one claim."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from symbn.working.records import Text

Reach: TypeAlias = Literal["arithmetic", "always", "graph", "model", "numbers"]
"""`model` says that no wider claim was tried, as none is across worlds."""
Standing: TypeAlias = Literal["true", "rounded", "false"]


class Generality(NamedTuple):
    reach: Reach
    is_proved: bool = True


@dataclass(frozen=True)
class MarkedStep:
    """A statement has no `left` and no `sign`."""

    line: int
    left: Text
    sign: str
    right: Text
    truth: Standing
    reason: Text = ()
    """Why it is false."""
    generality: Callable[[], Generality] = lambda: Generality("numbers")
    """How widely it holds, if it is true. Only a report needs to know."""
    is_answer: bool = False
    """Whether it is a sentence that answers a question, such as `So it is true`."""
    goes_on: bool = False
    """Whether its left side is the right side of the step before."""
