"""A cursor over the text of another tool's file, which knows the line of every position."""

import re
from itertools import islice

from symbn import limits
from symbn.errors import ParseError, Place, TooLarge

Match = re.Match[str]

STRING = r'"(?:[^"\\]|\\.)*+"'
"""With backslash escapes, and over several lines."""

C_COMMENTS = re.compile(rf"{STRING}?|//[^\n]*|/\*(?:.*?\*/|.*)", re.DOTALL)
"""A pattern for comments also matches the strings, in which they do not start."""

_SPACE = re.compile(r"[\s\ufeff]*")
_ITEM = re.compile(r"[^\s,()]+")
_LISTED = re.compile(rf'({STRING})|[^\s,()"]+', re.DOTALL)
_ESCAPE = re.compile(r"\\(\n\s*|.)")


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


def unquoted(word: str) -> str:
    """The text of a string, on one line. Any other word stays as it is."""
    if not word.startswith('"'):
        return word
    return _ESCAPE.sub(lambda m: {"\n": "", "n": " ", "t": " "}.get(m[1][0], m[1]), word[1:-1])


def items(text: str) -> list[str]:
    """The numbers or words of a list, however it is nested."""
    return text.replace(",", " ").replace("(", " ").replace(")", " ").split()


def check_names(text: str) -> None:
    if len(text) > limits.LINE_CHARACTERS:
        raise TooLarge(f"a list of names may have {limits.LINE_CHARACTERS:,} characters at most.")


def names(text: str) -> list[str]:
    """As `items`, but an item may be a string."""
    check_names(text)
    return [unquoted(match[0]) for match in _LISTED.finditer(text)]


def _blank(match: Match) -> str:
    return match[0] if match[0][0] == '"' else " " * len(match[0])


class Scanner:
    """Comments count as spaces."""

    def __init__(self, text: str, source: str, comments: re.Pattern[str] | None = None) -> None:
        # Programs for DOS ended a file with Ctrl-Z.
        text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
        self.text = self._original = text
        self.source = source
        self.position = self._parts = 0
        if comments:
            self.text, count = comments.subn(_blank, text, limits.FILE_PARTS + 1)
            self.count_parts(count)
            self._parts = 0

    def count_parts(self, more: int = 1) -> None:
        """Each part costs time and memory, and a small gzipped file can hold many millions."""
        self._parts += more
        if self._parts > limits.FILE_PARTS:
            raise TooLarge(
                f"the file has more than {limits.FILE_PARTS:,} statements, rows, comments or "
                "elements, which is the limit.",
                self.place(self.position),
            )

    def check_depth(self, depth: int, what: str) -> None:
        if depth > limits.NESTING:
            place = self.place(self.position)
            raise TooLarge(f"{what} are nested more than {limits.NESTING} deep.", place)

    def place(self, start: int, end: int | None = None) -> Place:
        first = self._original.rfind("\n", 0, start) + 1
        last = self._original.find("\n", start)
        line = self._original[first : last if last >= 0 else None]
        number = self._original.count("\n", 0, start) + 1
        if end is None:
            word = _ITEM.match(self.text, start)
            end = word.end() if word else start + 1
        return Place(line, start - first, end - first, self.source, number)

    def item(self, start: int, number: int) -> int:
        """The position of one of the `items` of a list."""
        found = next(islice(_ITEM.finditer(self.text, start), number, None), None)
        return found.start() if found else start

    def at_end(self) -> bool:
        self.position = _SPACE.match(self.text, self.position).end()  # type: ignore[union-attr]
        return self.position == len(self.text)

    def accept(self, pattern: re.Pattern[str]) -> Match | None:
        match = None if self.at_end() else pattern.match(self.text, self.position)
        if match is not None:
            self.count_parts()
            self.position = match.end()
        return match

    def accept_all(self, pattern: re.Pattern[str]) -> list[Match]:
        """A run of matches. The pattern takes the space after it."""
        matches: list[Match] = []
        match = self.accept(pattern)
        while match and len(matches) <= limits.FILE_PARTS:
            matches.append(match)
            self.position = match.end()
            match = pattern.match(self.text, self.position)
        self.count_parts(len(matches[1:]))
        return matches

    def expect(self, pattern: re.Pattern[str], what: str) -> Match:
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
        is_last = self._original.find("\n", self.position, len(self.text.rstrip())) < 0
        hint = " Is the file cut off?" if is_last and "\n" in self.text[: self.position] else ""
        return ParseError(f"expected {what} here.{hint}", self.place(self.position))
