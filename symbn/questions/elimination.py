"""Kinds of question."""

from symbn.language.questions import Kind

KINDS: dict[str, Kind] = {}
