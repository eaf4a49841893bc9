"""Working as JSON: objects, each with a `kind`. Formulas are written as they are typed."""

from collections.abc import Iterator, Sequence
from typing import Any

from symbn.render.notation import plain, question_text
from symbn.working import expressions as ex
from symbn.working import records as rec


def _equation(left: ex.Expression, right: ex.Expression) -> dict[str, Any]:
    return {
        "equation": question_text(ex.Comparison((left, right), ("=",))),
        "left": question_text(left),
        "right": question_text(right),
    }


def _row(row: rec.Row) -> dict[str, Any]:
    return {
        "states": list(row.states),
        "values": [question_text(cell[-1]) if cell else "undefined" for cell in row.cells],
        "working": [list(map(question_text, cell[:-1])) for cell in row.cells],
        "remark": plain(row.remark),
    }


def _objects(block: rec.Block) -> Iterator[dict[str, Any]]:
    match block:
        case rec.Chain(left, steps):
            for step in steps:
                yield {
                    "kind": "step",
                    **_equation(left, step.expression),
                    "rule": step.rule.name or "arithmetic",
                    "detail": plain(step.rule.detail),
                    "uses": [plain((statement,)) for statement in step.rule.uses],
                }
        case rec.Definition(name, body, remark):
            yield {"kind": "definition", **_equation(name, body), "detail": plain(remark)}
        case rec.Tabulation(variables, columns, rows):
            yield {
                "kind": "table",
                "variables": [variable.name for variable in variables],
                "columns": list(map(question_text, columns)),
                "rows": list(map(_row, rows)),
            }
        case rec.Heading(text):
            yield {"kind": "heading", "text": plain(text)}
        case rec.Remark(text):
            yield {"kind": "remark", "text": plain(text)}
        case rec.Items(items):
            yield {"kind": "list", "items": list(map(plain, items))}
        case rec.Grid(header, cells):
            top, *rest = (list(map(plain, row)) for row in (header, *cells))
            yield {"kind": "grid", "header": top, "rows": rest}
        case rec.Lines(lines):
            for number, (claim, why) in enumerate(lines, 1):
                yield {"kind": "line", "number": number, "claim": plain(claim), "rule": plain(why)}


def as_data(blocks: Sequence[rec.Block]) -> list[dict[str, Any]]:
    """The `steps` of JSON."""
    return [found for block in blocks for found in _objects(block)]
