"""Boxes as MathML Core."""

from html import escape

from symbn.render import boxes as bx
from symbn.render.boxes import Box

_SIGNS = {"-": "−", "Σ": "∑", "*": "∗", "": "\u2062"}
_SPACES = {"around": (0.25, 0.25), "after": (0, 0.2), "none": (0, 0)}
_SCRIPTS = {"sub": "msub", "sup": "msup", "under": "munder"}


def _leaf(leaf: bx.Leaf) -> str:
    text = escape(leaf.text)
    match leaf.kind:
        case "number":
            return f"<mn>{text}</mn>"
        case "name" if len(leaf.text) > 1:
            return f'<mi class="name">{text}</mi>'
        case "name" | "word":
            return f"<mi>{text}</mi>"
    # MathML drops the spaces at the ends of a text.
    return "<mtext>" + text.replace(" ", "\u00a0") + "</mtext>"


def _operator(text: str, space: str = "none", stretchy: bool = False) -> str:
    """Spaces are spelled out, since a sign that begins a line would lose its own."""
    left, right = (1, 1) if text in ("where", "if") else _SPACES[space]
    spacing = f'lspace="{left}em" rspace="{right}em"'
    is_rigid = not stretchy and text in tuple("(){}[]|‖→←↔⇒⇔^_")
    rigid = ' stretchy="false"' if is_rigid else ""
    return f"<mo {spacing}{rigid}>{escape(_SIGNS.get(text, text))}</mo>"


def _element(box: Box) -> str:
    match box:
        case bx.Leaf():
            return _leaf(box)
        case bx.TIE:
            return '<mspace width="0.17em"></mspace>'
        case bx.Sign(text, space):
            return _operator(text, space)
        case bx.Row(items):
            return f"<mrow>{''.join(map(_element, items))}</mrow>"
        case bx.Fenced(inside, fences):
            left, right = (_operator(fence, stretchy=bx.is_tall(inside)) for fence in fences)
            return f"<mrow>{left}{_element(inside)}{right}</mrow>"
        case bx.Fraction(top, bottom):
            return f"<mfrac>{_element(top)}{_element(bottom)}</mfrac>"
        case bx.Script(base, script, place):
            return f"<{_SCRIPTS[place]}>{_element(base)}{_element(script)}</{_SCRIPTS[place]}>"
        case bx.Stack(lines):
            rows = (f"<mtr><mtd>{_element(line)}</mtd></mtr>" for line in lines)
            return f"<mtable>{''.join(rows)}</mtable>"
        case bx.Matrix(entries):
            cells = ("".join(f"<mtd>{_element(own)}</mtd>" for own in row) for row in entries)
            table = "".join(f"<mtr>{row}</mtr>" for row in cells)
            left, right = (_operator(fence, stretchy=True) for fence in "[]")
            return f'<mrow class="matrix">{left}<mtable>{table}</mtable>{right}</mrow>'
        case bx.Root(inside):
            return f"<msqrt>{_element(inside)}</msqrt>"
        case bx.Overline(inside):
            return f'<mrow class="false">{_element(inside)}</mrow>'


def mathml(box: Box, display: bool = False) -> str:
    style = ' displaystyle="true"' if display else ""
    return f"<math{style}>{_element(box)}</math>"
