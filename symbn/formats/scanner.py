"""A cursor over the text of another tool's file, which knows the line of every position."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from symbn.errors import ParseError, Place, SymbnError

_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*(?:.*?\*/|.*)', re.DOTALL)
_SPACE = re.compile(r"[\s\ufeff]*")


def _blank(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else re.sub(r"[^\n]", " ", match[0])


class Scanner:
    """Comments in the style of C count as spaces."""

    def __init__(self, text: str, source: str) -> None:
        self._original = text.replace("\r\n", "\n").replace("\r", "\n")
        has_comments = "//" in text or "/*" in text
        self.text = _COMMENT.sub(_blank, self._original) if has_comments else self._original
        self.source = source
        self.position = 0

    def place(self, start: int, end: int | None = None) -> Place:
        first = self.text.rfind("\n", 0, start) + 1
        last = self.text.find("\n", start)
        line = self._original[first : last if last >= 0 else None]
        number = self.text.count("\n", 0, start) + 1
        return Place(line, start - first, (end or start + 1) - first, self.source, number)

    @contextmanager
    def located(self, match: re.Match[str]) -> Iterator[None]:
        """As `errors.located`, but counts lines only once there is an error."""
        try:
            yield
        except SymbnError as error:
            error.place = error.place or self.place(*match.span())
            raise

    def at_end(self) -> bool:
        self.position = _SPACE.match(self.text, self.position).end()  # type: ignore[union-attr]
        return self.position == len(self.text)

    def accept(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = None if self.at_end() else pattern.match(self.text, self.position)
        if match is not None:
            self.position = match.end()
        return match

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        match = self.accept(pattern)
        if match is None:
            raise self.unexpected(what)
        return match

    def unexpected(self, what: str) -> ParseError:
        if self.at_end():
            last = max(0, len(self.text.rstrip()) - 1)
            return ParseError(
                f"the file ends where {what} should follow. Is it cut off?", self.place(last)
            )
        return ParseError(f"expected {what} here.", self.place(self.position))
