"""One family of errors. A message says what is wrong and how to fix it; a place says where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

_EXCERPT_WIDTH = 100


@dataclass(frozen=True, slots=True)
class Place:
    """A stretch of one line of the user's text. A question typed by itself has no `source`."""

    text: str
    start: int = 0
    end: int = 0
    source: str | None = None
    line: int = 1

    @property
    def column(self) -> int:
        return self.start + 1

    def excerpt(self) -> str:
        """The line, cut down if it is long, over a row of carets."""
        left = max(0, self.start - _EXCERPT_WIDTH // 2) if self.end > _EXCERPT_WIDTH else 0
        shown = self.text[left : left + _EXCERPT_WIDTH]
        shown = "".join(char if char.isprintable() else " " for char in shown)
        carets = "^" * max(1, min(self.end - left, len(shown)) - (self.start - left))
        before = "…" if left else ""
        after = "…" if left + _EXCERPT_WIDTH < len(self.text) else ""
        indent = " " * (len(before) + self.start - left)
        return f"  {before}{shown.rstrip()}{after}\n  {indent}{carets}"


class SymbnError(Exception):
    """Anything that symbn refuses. `str()` gives the whole message, with the place if known."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        place = self.place
        if place is None:
            return self.message
        where = f"{place.source}:{place.line}:{place.column}: " if place.source else ""
        return f"{where}{self.message}\n{place.excerpt()}"


class ParseError(SymbnError):
    """Text that does not follow the grammar of its format."""


class UnknownName(SymbnError):
    """A name that is no variable, state or symbol of the model, or that could be several."""


class ModelError(SymbnError):
    """Parts that make no model: a cycle, a missing row, a row that is no distribution."""


class QuestionError(SymbnError):
    """A question that has no meaning on this model."""


class UndefinedValue(QuestionError):
    """Arithmetic without a real result, such as a division by zero."""


class ImpossibleEvidence(UndefinedValue):
    """Conditioning on something that has probability 0."""


class Undecided(SymbnError):
    """The answer depends on the values of the symbols, or symbn cannot show that it does not."""


class TooLarge(SymbnError):
    """Input or work past one of the limits in `symbn.limits`."""


class FileError(SymbnError):
    """A file that cannot be read or written."""


@contextmanager
def located(place: Place | None) -> Iterator[None]:
    """Give `place` to any error raised inside that has none of its own."""
    try:
        yield
    except SymbnError as error:
        error.place = error.place or place
        raise


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like this one, or nothing where none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = get_close_matches(name.casefold()[:100], by_folded, n=1)
    return by_folded[near[0]] if near else ""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing where none is near."""
    near = nearest(name, known)
    return f" Did you mean '{near}'?" if near else ""


def listing(items: Iterable[object], most: int = 12) -> str:
    """Items with commas between, cut short for a message."""
    texts = [str(item) for item in items]
    rest = f", … ({len(texts)} in all)" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest
