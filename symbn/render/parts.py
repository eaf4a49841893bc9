"""Blocks of working, with their formulas laid out. A format only places these parts on its page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from symbn.render import boxes as bx
from symbn.render.boxes import EMPTY, EQUALS, Box, Row
from symbn.render.dialect import Dialect
from symbn.render.formulas import Binding, Layout
from symbn.render.table_style import in_one_style
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.records import Outcome


class LaidStep(NamedTuple):
    formula: Row
    """Begins with its equals sign."""
    reason: Row


class LaidEquation(NamedTuple):
    left: Box
    steps: tuple[LaidStep, ...]
    kind: Literal["chain", "result", "definition"]

    @property
    def whole(self) -> Box:
        return bx.row(self.left, *(box for step in self.steps for box in step.formula.items))


@dataclass(frozen=True, slots=True)
class Equations:
    """Neighbours, whose reasons stand in one column."""

    equations: tuple[LaidEquation, ...]


@dataclass(frozen=True, slots=True)
class LaidTable:
    header: tuple[Row, ...]
    """A heading reaches over the empty ones after it."""
    rows: tuple[tuple[Row, ...], ...]
    is_result: bool = False

    def headings(self) -> Iterator[tuple[Row, range]]:
        """Each with its columns."""
        starts = [at for at, heading in enumerate(self.header) if heading.items or not at]
        for start, end in zip(starts, [*starts[1:], len(self.header)], strict=True):
            yield self.header[start], range(start, end)

    @property
    def has_header(self) -> bool:
        return any(heading.items for heading in self.header)


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Row
    kind: Literal["heading", "remark", "outcome"]
    indent: int = 0


@dataclass(frozen=True, slots=True)
class Bullets:
    items: tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class LaidProof:
    lines: tuple[tuple[Row, Row], ...]

    def table(self) -> LaidTable:
        rows = ((Row((bx.prose(f"{n}."),)), *line) for n, line in enumerate(self.lines, 1))
        return LaidTable((EMPTY,) * 3, tuple(rows))


Part: TypeAlias = Equations | LaidTable | Paragraph | Bullets | LaidProof


def reason_of(rule: rec.Rule) -> rec.Text:
    """`independence: A ⊥ B`, `case analysis on A`."""
    first = rule.detail[0] if rule.detail else ","
    is_attached = not rule.name or (isinstance(first, str) and first.startswith(tuple(",:; ")))
    named = (rule.name, "" if is_attached else " ", *rule.detail)
    lead = ": " if rule.uses and (rule.name or rule.detail) else ""
    return (*named, lead, *rec.separated(rule.uses, "; "))


def _cell(*boxes: Box) -> Row:
    return Row((bx.row(*boxes),)) if boxes else EMPTY


def _decimal(layout: Layout, last: ex.Expression, shown: Sequence[Box]) -> tuple[Box, ...]:
    """Unless it only repeats what is there."""
    if not isinstance(last, ex.Constant):
        return ()
    decimal = layout.decimal(last.value)
    is_decimal = bool(last.written) and "." in str(last.written) and "%" not in str(last.written)
    return () if is_decimal or (decimal and decimal[1] in shown) else decimal


def _chain(chain: rec.Chain, dialect: Dialect) -> LaidEquation:
    layout, in_prose = Layout(dialect), Layout(dialect.flat())
    sides, reasons = [layout.formula(chain.left, Binding.SUM)], []
    for step in chain.steps:
        side, reason = (
            layout.formula(step.expression, Binding.SUM),
            in_prose.spans(reason_of(step.rule)),
        )
        if side != sides[-1] or reason.items:
            sides.append(side)
            reasons.append(reason)
    steps = [LaidStep(Row((EQUALS, s)), r) for s, r in zip(sides[1:], reasons, strict=True)]
    last = chain.steps[-1].expression if chain.steps else chain.left
    ending = _decimal(layout, last, sides[-2:]) if chain.is_result else ()
    if chain.unit:
        ending += (bx.prose(f" {chain.unit}"),)
    if ending:
        formula, reason = steps.pop() if steps else LaidStep(EMPTY, EMPTY)
        steps.append(LaidStep(Row((*formula.items, *ending)), reason))
    return LaidEquation(sides[0], tuple(steps), "result" if chain.is_result else "chain")


def _definition(definition: rec.Definition, dialect: Dialect) -> LaidEquation:
    dialect = dialect.binding(ex.free_variables(definition.name))
    layout = Layout(dialect)
    body = Row((EQUALS, layout.formula(definition.body, Binding.SUM)))
    step = LaidStep(body, Layout(dialect.flat()).spans(definition.remark))
    return LaidEquation(layout.formula(definition.name), (step,), "definition")


def _table(header: list[Row], rows: list[list[Row]], is_result: bool = False) -> LaidTable:
    """Without its empty columns."""
    kept = [at for at, top in enumerate(header) if top.items or any(r[at].items for r in rows)]
    top, *rest = (tuple(cells[at] for at in kept) for cells in (header, *rows))
    return LaidTable(top, tuple(rest), is_result)


def _worked(layout: Layout, equal: Sequence[ex.Expression], is_result: bool) -> list[Row]:
    """The working, the value and its decimal, each in a column of its own."""
    if not equal:
        return [Row((bx.prose("undefined"),)), EMPTY, EMPTY]
    sides = [side for side, _ in groupby(layout.formula(e, Binding.SUM) for e in equal)]
    decimal = _cell(*_decimal(layout, equal[-1], sides[-2:])) if is_result else EMPTY
    if len(sides) == 1:
        return [_cell(*sides), EMPTY, decimal]
    return [_cell(bx.between(EQUALS, sides[:-1])), _cell(EQUALS, sides[-1]), decimal]


def _tabulation(table: rec.Tabulation, dialect: Dialect) -> LaidTable:
    # The columns of states show what ranges.
    layout = Layout((dialect.binding(table.variables) if dialect.is_typeset else dialect).flat())
    table = in_one_style(table)
    header = [_cell(layout.name(variable.name)) for variable in table.variables]
    header += (h for column in table.columns for h in (_cell(layout.formula(column)), EMPTY, EMPTY))
    rows = [
        [
            *(Row((bx.prose(state),)) for state in row.states),
            *(part for cell in row.cells for part in _worked(layout, cell, table.is_result)),
            layout.spans(row.remark),
        ]
        for row in table.rows
    ]
    return _table([*header, EMPTY], rows, table.is_result)


def _grid(grid: rec.Grid, layout: Layout) -> LaidTable:
    """The decimals of numbers get a column of their own."""

    def cells(text: rec.Text) -> tuple[Row, Row]:
        match text:
            case (rec.Number(value),):
                return _cell(layout.value(value)), _cell(*layout.decimal(value))
        return layout.spans(text), EMPTY

    count = max(map(len, (grid.header, *grid.rows)))
    header, *rows = (
        [cell for text in (*row, *[()] * (count - len(row))) for cell in cells(text)]
        for row in (grid.header, *grid.rows)
    )
    return _table(header, rows)


def groups(blocks: Sequence[rec.Block]) -> Iterator[Sequence[rec.Block]]:
    """The blocks that make up each part."""
    for are_equations, run in groupby(blocks, lambda b: isinstance(b, rec.Chain | rec.Definition)):
        found = tuple(run)
        yield from [found] if are_equations else zip(found)


def part_of(group: Sequence[rec.Block], dialect: Dialect) -> Part:
    in_prose, typed = Layout(dialect.flat()), replace(dialect, level="typed")
    match group[0]:
        case rec.Tabulation() as table:
            return _tabulation(table, dialect)
        case rec.Grid() as grid:
            return _grid(grid, in_prose)
        case Outcome(text, indent):
            layout = Layout(dialect if dialect.is_typeset else typed)
            return Paragraph(layout.spans(text), "outcome", indent)
        case rec.Remark(text):
            return Paragraph(in_prose.spans(text), "remark")
        case rec.Heading(text):
            return Paragraph(in_prose.spans(text), "heading")
        case rec.Items(items):
            return Bullets(tuple(map(in_prose.spans, items)))
        case rec.Lines(lines):
            spans = Layout(dialect.flat() if dialect.is_typeset else typed).spans
            return LaidProof(tuple((spans(claim), spans(reason)) for claim, reason in lines))
    return Equations(
        tuple(
            _chain(block, dialect) if isinstance(block, rec.Chain) else _definition(block, dialect)
            for block in group
            if isinstance(block, rec.Chain | rec.Definition)
        )
    )
