"""Working as HTML with MathML. `page.css` styles it, and docs/output.md lists its classes.

A formula is a run of `<math>` pieces, because browsers break lines only between such elements.
"""

from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files

from symbn.render import boxes as bx
from symbn.render.boxes import Box, Row
from symbn.render.breaking import Ruler
from symbn.render.mathml import mathml
from symbn.render.parts import (
    Bullets,
    Equations,
    LaidEquation,
    LaidProof,
    LaidTable,
    Paragraph,
    Part,
)
from symbn.render.tex_math import em_width

# In ems: what fits on a phone, and what fits on the page. Only a fraction may be so wide.
_NARROW, _WIDE = 17, 31
_HALF_LINE = 24
_RULER = Ruler(em_width, cuts_leaves=True, slack=2.2, widest_fraction=_WIDE)

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 58rem; margin: 2rem auto; padding: 0 1rem; font-size: 1.1rem; }}
{css}</style>
</head>
<body>
{text}
</body>
</html>"""


@cache
def stylesheet(name: str = "page.css") -> str:
    """That for working touches nothing outside an element of the class `symbn`."""
    return files("symbn.render").joinpath(name).read_text(encoding="utf-8")


def document(text: str, title: str = "symbn", more_css: str = "") -> str:
    return _PAGE.format(title=escape(title), css=stylesheet() + more_css, text=text)


def _formula(box: Box, display: bool) -> str:
    pieces = _RULER.pieces(box, _NARROW)
    return "<wbr>".join(mathml(piece, display) for piece in pieces)


def _running(text: Row, display: bool = False) -> str:
    def piece(item: Box) -> str:
        if not (isinstance(item, bx.Leaf) and bx.is_text(item)):
            return _formula(item, display)
        return escape(item.text) if item.kind == "prose" else f"<code>{escape(item.text)}</code>"

    return "".join(map(piece, text.items))


def _step(formula: Box, reason: Row, kind: str = "step") -> str:
    rule = f'<div class="rule">{_running(reason)}</div>' if reason.items else ""
    return f'<div class="{kind}"><div class="formula">{_formula(formula, True)}</div>{rule}</div>'


def _equation(equation: LaidEquation) -> str:
    reasons = [step.reason for step in equation.steps if step.reason.items]
    width, is_single = em_width(equation.whole), len(equation.steps) == 1
    is_short = width <= (_HALF_LINE * is_single if reasons else 2 * _HALF_LINE)
    if is_short or equation.kind == "definition":
        lines = [_step(equation.whole, reasons[0] if reasons else bx.EMPTY, "step whole")]
    else:
        lines = [_step(equation.left, bx.EMPTY, "left"), *(_step(*step) for step in equation.steps)]
    kind = "chain result" if equation.kind == "result" else equation.kind
    return "\n".join([f'<div class="block {kind}">', *lines, "</div>"])


def _table(table: LaidTable) -> str:
    headings = "".join(
        f'<th scope="col" colspan="{len(columns)}">{_running(heading)}</th>'
        for heading, columns in table.headings()
    )
    rows = ("".join(f"<td>{_running(cell)}</td>" for cell in row) for row in table.rows)
    return "\n".join(
        [
            f'<div class="block table{" result" if table.is_result else ""}"><table>',
            f"<thead><tr>{headings}</tr></thead><tbody>" if table.has_header else "<tbody>",
            *(f"<tr>{row}</tr>" for row in rows),
            "</tbody></table></div>",
        ]
    )


def _part(part: Part) -> str:
    match part:
        case Equations(equations):
            return "\n".join(map(_equation, equations))
        case LaidTable():
            return _table(part)
        case Paragraph(text, "heading"):
            return f'<h3 class="block heading">{_running(text)}</h3>'
        case Paragraph(text, kind, indent):
            classes = f"block {kind} note" if indent else f"block {kind}"
            return f'<p class="{classes}">{_running(text, display=kind == "outcome")}</p>'
        case Bullets(items):
            listed = (f"<li>{_running(item)}</li>" for item in items)
            return "\n".join(['<ul class="block items">', *listed, "</ul>"])
        case LaidProof(lines):
            steps = (
                f'<li><div class="step whole"><div class="formula">{_running(claim)}</div>'
                f'<div class="rule">{_running(reason)}</div></div></li>'
                for claim, reason in lines
            )
            return "\n".join(['<ol class="block proof">', *steps, "</ol>"])


def write(parts: Iterable[Part]) -> str:
    # The other classes keep a notebook's MathJax from reading a name such as $x$.
    opening = '<section class="symbn tex2jax_ignore mathjax_ignore">'
    return "\n".join([opening, *map(_part, parts), "</section>"])
