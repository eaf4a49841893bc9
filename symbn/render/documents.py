"""Blocks of working, written out in a format. A format's writer is imported when it is used."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symbn.render.data import as_data
from symbn.render.dialect import Cast, Dialect
from symbn.render.notation import plain
from symbn.render.parts import groups, part_of
from symbn.render.ranging import with_word_on_ranging
from symbn.render.style import Style
from symbn.render.text import TextPage
from symbn.working import records as rec
from symbn.working.records import Block

__all__ = ["ResultWriter", "as_data", "body", "document", "for_platforms", "plain", "render"]


def _text(blocks: Sequence[Block], dialect: Dialect) -> str:
    dialect = replace(dialect, level="text")
    return TextPage(dialect.style).write(part_of(group, dialect) for group in groups(blocks))


class ResultWriter:
    """Results one after another. On paper, once bare names range, they do so in all that follow."""

    def __init__(self, style: Style) -> None:
        self._style, self._names_range = style, False

    def body(self, blocks: Sequence[Block]) -> str:
        """A whole result, without a final line break."""
        return _written(*self.prepared(blocks))

    def prepared(self, blocks: Sequence[Block]) -> tuple[Sequence[Block], Dialect]:
        """With any word on what ranges, and the dialect to lay them out in."""
        is_paper = self._style.format != "text"
        if is_paper:
            blocks = with_word_on_ranging(blocks)
        ranges = self._names_range or any(isinstance(block, rec.Ranges) for block in blocks)
        self._names_range = is_paper and ranges
        return blocks, Dialect("display", self._style, Cast(blocks), binds_all=ranges)


def body(blocks: Sequence[Block], style: Style) -> str:
    """A result that stands by itself."""
    return ResultWriter(style).body(blocks)


def _written(blocks: Sequence[Block], dialect: Dialect) -> str:
    style = dialect.style
    parts = (part_of(group, dialect) for group in groups(blocks))
    match style.format:
        case "text":
            return _text(blocks, dialect)
        case "markdown":
            from symbn.render import markdown

            as_text = (partial(_text, group, dialect) for group in groups(blocks))
            return "\n\n".join(map(markdown.write, parts, as_text))
        case "latex":
            from symbn.render.latex import LatexPage

            return LatexPage(style).write(parts)
        case "html":
            from symbn.render import html

            return html.write(parts)


def for_platforms(blocks: Sequence[Block], style: Style) -> str:
    """As the HTML that a learning platform shows."""
    from symbn.render import platform_html

    blocks, dialect = ResultWriter(replace(style, format="html")).prepared(blocks)
    return "\n".join(
        platform_html.write(part_of(group, dialect), partial(_text, group, dialect))
        for group in groups(blocks)
    )


def document(text: str, style: Style) -> str:
    """Results between the head and the foot that their format needs."""
    if not style.is_document:
        return text
    from symbn.render import html, latex

    return html.document(text) if style.format == "html" else latex.document(text)


def render(blocks: Sequence[Block], style: Style) -> str:
    return document(body(blocks, style), style)
