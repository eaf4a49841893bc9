"""The choices that a user has in how results are written."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from symbn.errors import QuestionError, check_choice

Format: TypeAlias = Literal["text", "markdown", "latex", "html"]
NotationName: TypeAlias = Literal["not", "bar", "sign"]

SUFFIXES: dict[Format, str] = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html"}

DEFAULT_DIGITS = 4
MOST_DIGITS = 10_000
DEFAULT_WIDTH = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    format: Format = "text"
    notation: NotationName = "not"
    """A false variable as in P(¬a), Pr(ā) or P(-a)."""
    digits: int = DEFAULT_DIGITS
    """Significant digits of the decimal beside an exact value."""
    ascii: bool = False
    standalone: bool = False
    """LaTeX as a whole document. HTML is always a whole page."""
    abridge: bool = False
    """Leave out the middle of very long values."""
    width: int = DEFAULT_WIDTH
    """Where lines of text break."""

    def __post_init__(self) -> None:
        if not isinstance(self.digits, int) or not 1 <= self.digits <= MOST_DIGITS:
            raise QuestionError(f"digits must be from 1 to {MOST_DIGITS:,}, not {self.digits!r}.")
        check_choice("format", self.format, Format)
        check_choice("notation", self.notation, NotationName)

    @property
    def is_document(self) -> bool:
        """Whether results stand between a head and a foot."""
        return self.format == "html" or (self.format == "latex" and self.standalone)
