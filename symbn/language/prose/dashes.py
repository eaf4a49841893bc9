"""Paths that are drawn with single dashes, which elsewhere are minus signs or punctuation."""

import re

_NAME = r"\b(?:[A-Z]\w{0,40}|[a-z]_?[0-9]{1,9})\b"
_DASH = re.compile(r" ?[-–—−] ?")
_CHAIN = rf"{_NAME}(?:{_DASH.pattern}{_NAME}){{1,100}}+"
_PATH = re.compile(
    rf"(?:(?<=[Pp]ath )|(?<=[Tt]rail )|(?<=path, )){_CHAIN}"
    rf"|{_CHAIN}(?=(?::|,? is)(?: not)? (?:blocked|open|active|inactive|closed)\b)"
)


def with_plain_paths(text: str) -> str:
    """The text, with `--` for each dash of what its words call a path, or open or blocked."""
    return _PATH.sub(lambda path: _DASH.sub(" -- ", path[0]), text)
