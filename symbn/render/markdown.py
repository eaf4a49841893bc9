"""Working as Markdown with `$` mathematics, for GitHub and Jupyter."""

import re
from collections.abc import Callable, Sequence

from symbn.render import boxes as bx
from symbn.render import mathjax
from symbn.render.boxes import Row
from symbn.render.linear import linear
from symbn.render.parts import Bullets, Equations, LaidProof, LaidTable, Paragraph, Part

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]|:(?=\S)|(?<=www)\.|@")
_LIST_MARK = re.compile(r"^( *[0-9]*)([-+.)])(?= |$|-)")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    space = " " if "`" in text else ""
    return f"{_fence(text, 1)}{space}{text}{space}{_fence(text, 1)}"


def prose(text: str) -> str:
    # Only in an element of its own is a dollar sign safe from both.
    return _MARKUP.sub(r"\\\g<0>", text).replace("$", "<span>$</span>").replace("\n", " ")


def _running(text: Row) -> str:
    written = ""
    for item in text.items:
        if isinstance(item, bx.Leaf) and bx.is_text(item):
            written += prose(item.text) if item.kind == "prose" else _code(item.text)
        elif not mathjax.is_fit(item):
            written += _code(linear(item).strip())
        else:
            written += " ".join(f"${piece}$" for piece in mathjax.inline(item))
    return _LIST_MARK.sub(r"\1\\\2", written)


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. The cells are Markdown already."""
    header, *rest = ([c.replace("\\|", "|").replace("|", "\\|") for c in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, [":--"] * len(header), *rest))


def write(part: Part, as_text: Callable[[], str]) -> str:
    """`as_text` gives the same part as a terminal shows it."""
    match part:
        case Equations():
            if lines := mathjax.aligned(part):
                return f"$$\n{lines}\n$$"
            text = as_text()
            return f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"
        case LaidTable():
            return table([list(map(_running, row)) for row in (part.header, *part.rows)])
        case LaidProof(proved):
            return "\n".join(
                f"{number}. {_running(claim)} — {_running(reason)}".removesuffix(" — ")
                for number, (claim, reason) in enumerate(proved, 1)
            )
        case Paragraph(words, kind):
            return f"#### {_running(words)}" if kind == "heading" else _running(words)
        case Bullets(items):
            return "\n".join(f"- {_running(item)}" for item in items)
