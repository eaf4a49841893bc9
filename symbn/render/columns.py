"""Rows of text in aligned columns."""

import re
import unicodedata
from collections.abc import Sequence

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def width(text: str) -> int:
    """The cells that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    others = _NOT_ASCII.findall(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in others)
    return len(text) + wide - sum(bool(unicodedata.combining(char)) for char in others)


def padded(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def aligned(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(padded, row, widths)).rstrip() for row in rows]
