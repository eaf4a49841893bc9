"""Blocks of working, written out in a format."""

from collections.abc import Sequence

from symbn.derivation.records import Block
from symbn.render.data import as_data
from symbn.render.dialect import Cast, Dialect
from symbn.render.notation import plain
from symbn.render.parts import groups, part_of
from symbn.render.style import Style
from symbn.render.text import TextPage

__all__ = ["as_data", "body", "document", "plain", "render"]


def body(blocks: Sequence[Block], style: Style) -> str:
    """A whole result, without a final line break."""
    dialect = Dialect("text", style, Cast(blocks))
    return TextPage(style).write(part_of(group, dialect) for group in groups(blocks))


def document(text: str, style: Style) -> str:
    return text


def render(blocks: Sequence[Block], style: Style) -> str:
    return document(body(blocks, style), style)
