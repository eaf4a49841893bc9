"""One family of errors. A message says what is wrong and how to fix it; a place says where."""

import math
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self, get_args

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

    @property
    def content(self) -> str:
        """The text of this stretch."""
        return self.text[self.start : self.end]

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


@dataclass(frozen=True, slots=True)
class Option:
    """An option that a message names, perhaps with a value. Each front end has its own spelling."""

    name: str
    value: str | int | None = None
    python: str = ""
    """What does the job in Python, if that is no keyword argument."""
    is_quoted: bool = False
    """For a value such as `.`, which would be lost in a sentence without quotation marks."""

    def __str__(self) -> str:
        if self.value is None:
            return f"the option {self.name}"
        return self.python or f"{self.name}={self.value!r}"

    def as_flag(self) -> str:
        flag = self.name.replace("_", "-")
        if self.value is False:
            return f"--no-{flag}"
        if self.value is None or self.value is True:
            return f"--{flag}"
        value = shlex.quote(str(self.value))
        return f"--{flag} '{value}'" if self.is_quoted and value[0] != "'" else f"--{flag} {value}"

    def in_question(self) -> str:
        """The spelling inside a question such as `learned(…)`."""
        if self.value is None:
            return str(self)
        is_bare = isinstance(self.value, int) or self.value.isidentifier()
        return f"{self.name}: {self.value}" if is_bare else f'{self.name}: "{self.value}"'


class Message(str):
    """The text of an error or a note, spelled for Python, which keeps its options as fields.

    Join it to other text with `+` or in another `Message`. An f-string loses the fields.

    >>> advice = Message("Use ", Option("max_parents", 1), ".")
    >>> advice, spelled(advice, Option.as_flag)
    ('Use max_parents=1.', 'Use --max-parents 1.')
    """

    parts: tuple[str | Option, ...]
    is_warning: bool
    """Whether a note matters so much that Python users are warned of it."""

    def __new__(cls, *parts: str | Option, is_warning: bool = False) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts, message.is_warning = parts, is_warning
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other, is_warning=self.is_warning)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self, is_warning=self.is_warning)


def spelled(text: str | Option, spelling: Callable[[Option], str]) -> str:
    """The message with each of its options in this spelling. Plain text stays as it is."""
    if isinstance(text, Message):
        return "".join(spelled(part, spelling) for part in text.parts)
    return spelling(text) if isinstance(text, Option) else text


class SymbnError(Exception):
    """Anything that symbn refuses. `str()` gives the whole message, with the place if known."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return self.text(str)

    def text(self, spelling: Callable[[Option], str]) -> str:
        """The whole message, with its options in this spelling."""
        message, place = spelled(self.message, spelling), self.place
        if place is None:
            return message
        where = f"{place.source}:{place.line}:{place.column}: " if place.source else ""
        return f"{where}{message}\n{place.excerpt()}"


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


class NoStates(TooLarge):
    """The states of a continuous variable would have to be listed."""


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


def check_choice(name: str, value: object, kind: object, may_be_none: bool = False) -> None:
    """Refuses a value that is not one of those of the `Literal` type `kind`."""
    if value not in get_args(kind) and not (may_be_none and value is None):
        raise QuestionError(
            f"there is no {name} {value!r}. Choose one of {listing(get_args(kind))}."
        )


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**20 else f"about 10^{math.log10(count):.0f}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count_text(count)} {one if count == 1 else many or one + 's'}"
