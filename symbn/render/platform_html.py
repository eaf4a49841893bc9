"""Working as HTML for a learning platform, which takes no style sheet and typesets TeX."""

import re
from collections.abc import Callable
from html import escape

from symbn.render import boxes as bx
from symbn.render import mathjax
from symbn.render.boxes import Box, Row
from symbn.render.linear import linear
from symbn.render.parts import Bullets, Equations, LaidProof, LaidTable, Paragraph, Part

_IGNORED = "mathjax_ignore tex2jax_ignore asciimath2jax_ignore"
_RULE = "1px solid #888"
_TABLE = (
    'cellpadding="6" style="display: inline-table; vertical-align: top; margin: .5em 1em; '
    f'border-collapse: collapse; border-top: {_RULE}; border-bottom: {_RULE}"'
)
"""Its cells have no style of their own, since Canvas limits the length of a question."""


def _literal(text: str) -> str:
    """Moodle looks for braces and the delimiters of TeX in the source, before entities are read."""
    return re.sub(r"[{}\\$~]", lambda sign: f"&#{ord(sign[0])};", escape(text))


def prose(text: str) -> str:
    may_be_typeset = re.search(r"[\\$`]", text)
    return f'<span class="{_IGNORED}">{_literal(text)}</span>' if may_be_typeset else _literal(text)


def _piece(item: Box) -> str:
    if isinstance(item, bx.Leaf) and item.kind == "prose":
        return prose(item.text)
    if isinstance(item, bx.Leaf) and item.kind == "code":
        return f"<code>{_literal(item.text)}</code>"
    if not mathjax.is_fit(item):
        return f"<code>{_literal(linear(item).strip())}</code>"
    return " ".join(rf"\({escape(piece)}\)" for piece in mathjax.inline(item))


def _running(text: Row) -> str:
    return "".join(map(_piece, text.items))


def _table(table: LaidTable) -> str:
    headings = "".join(
        f'<th scope="col" colspan="{len(columns)}" align="left">{_running(heading)}</th>'
        for heading, columns in table.headings()
    )
    head = f'<thead><tr style="border-bottom: {_RULE}">{headings}</tr></thead>'
    rows = ("".join(f"<td>{_running(cell)}</td>" for cell in row) for row in table.rows)
    return (
        f"<table {_TABLE}>{head if table.has_header else ''}<tbody>"
        + "\n".join(f"<tr>{row}</tr>" for row in rows)
        + "</tbody></table>"
    )


def write(part: Part, as_text: Callable[[], str]) -> str:
    """`as_text` gives the same part as a terminal shows it."""
    match part:
        case Equations():
            if lines := mathjax.aligned(part):
                return rf'<p style="overflow: auto">\({escape(lines)}\)</p>'
            return f"<pre>{_literal(as_text())}</pre>"
        case LaidTable():
            return _table(part)
        case LaidProof():
            return _table(part.table())
        case Paragraph(text, "heading"):
            return f"<p><strong>{_running(text)}</strong></p>"
        case Paragraph(text):
            return f"<p>{_running(text)}</p>"
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{_running(item)}</li>' for item in items)}</ul>"
