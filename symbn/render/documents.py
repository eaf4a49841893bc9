"""Blocks of working, written out in a format."""

from collections.abc import Iterator, Sequence
from typing import Any

from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.model.events import Event
from symbn.render.columns import aligned
from symbn.render.notation import Notation
from symbn.render.outcome import Outcome
from symbn.render.style import Style
from symbn.render.values import decimal_text, value_text


def plain(text: rec.Text) -> str:
    """One line of plain text, as JSON has it."""

    def part(item: rec.Inline) -> str:
        if isinstance(item, rec.Number):
            return f"{value_text(item.value)} {decimal_text(item.value, 4)}".rstrip()
        if isinstance(item, rec.Names):
            return ("{%s}" if item.is_set else "%s") % ", ".join(item.names)
        if isinstance(item, rec.Path):
            links = (*item.links, "")
            return " ".join(w for pair in zip(item.nodes, links, strict=True) for w in pair).strip()
        if isinstance(item, rec.Typed):
            return item.text
        if isinstance(item, Event):
            return Notation().listed(item)
        return Notation().question(item) if isinstance(item, ex.Question) else str(item)

    return "".join(map(part, text))


def _lines(block: rec.Block) -> Iterator[str]:
    match block:
        case rec.Chain(left, steps):
            yield plain((left,))
            for s in steps:
                yield f"  = {plain((s.expression,))}    {s.rule} {plain((*s.detail, *s.uses))}"
        case rec.Definition(name, body, remark):
            yield plain((name, " = ", body, "    ", *remark))
        case rec.Tabulation(variables, columns, rows):
            body_rows = [
                [*row.states, *(plain(rec.separated(cell, " = ")) for cell in row.cells)]
                for row in rows
            ]
            yield from aligned([[plain((c,)) for c in (*variables, *columns)], *body_rows])
        case Outcome(text, indent):
            yield " " * indent + plain(text)
        case rec.Heading(text) | rec.Remark(text):
            yield plain(text)
        case rec.Items(items):
            yield from (f"- {plain(item)}" for item in items)
        case rec.Grid(header, cells):
            yield from aligned([list(map(plain, row)) for row in (header, *cells)])
        case rec.Lines(lines):
            yield from aligned([[f"{n}.", *map(plain, line)] for n, line in enumerate(lines, 1)])


def document(text: str, style: Style) -> str:
    return text


def render(blocks: Sequence[rec.Block], style: Style) -> str:
    return document(body(blocks, style), style)


def body(blocks: Sequence[rec.Block], style: Style) -> str:
    """A whole result, without a final line break."""
    return "\n".join(line for block in blocks for line in _lines(block))


def as_data(blocks: Sequence[rec.Block]) -> list[dict[str, Any]]:
    """The `steps` of JSON."""
    return [
        {"kind": type(block).__name__.lower(), "text": "\n".join(_lines(block))} for block in blocks
    ]
