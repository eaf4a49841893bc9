"""An answer as symbn prints it, which a student or an answer key may hand back."""

from collections.abc import Iterator
from functools import cached_property
from typing import get_args

from symbn.asking.answer import Answer
from symbn.asking.shapes.base import indented
from symbn.render.documents import render
from symbn.render.style import Format, NotationName, Style
from symbn.working.records import Block, Outcome, Remark

_MOST_DIGITS = 12


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _styles() -> Iterator[Style]:
    for notation in get_args(NotationName):
        yield from (Style(format=own, notation=notation) for own in get_args(Format))
        yield Style(notation=notation, ascii=True)


class Printed:
    def __init__(self, expected: Answer) -> None:
        self._expected = expected

    def _forms(self) -> Iterator[list[Block]]:
        """Whole, without a first line that only repeats the question, and without closing words."""
        blocks = self._expected.blocks()
        yield from (blocks, self._expected.noted_blocks())
        if blocks[1:] and isinstance(blocks[-1], Remark) and not isinstance(blocks[-1], Outcome):
            yield blocks[:-1]
            blocks = blocks[:-1]
        first = _squeezed(render(blocks[:1], Style())).removesuffix(":")
        if blocks[1:] and first == self._expected.question:
            yield blocks[1:]

    @cached_property
    def _texts(self) -> set[str]:
        return {_squeezed(render(form, style)) for form in self._forms() for style in _styles()}

    def is_all_of(self, text: str) -> bool:
        own = _squeezed(text)
        return own in self._texts or (bool(self._expected.report.tables) and own in self._rounded)

    @cached_property
    def _rounded(self) -> set[str]:
        """With other digits. No shape reads the further tables that some questions print."""
        return {_squeezed(self._expected.text(digits)) for digits in range(2, _MOST_DIGITS + 1)}

    @cached_property
    def _remarks(self) -> set[str]:
        conditions = self._expected.blocks()[len(self._expected.lines()) :]
        blocks = [*indented(self._expected.report.remarks), *conditions]
        return {_squeezed(render([block], Style(width=10**6))) for block in blocks}

    def without_remarks(self, text: str) -> str:
        """Without the lines that symbn itself puts below this answer."""
        return "\n".join(line for line in text.splitlines() if _squeezed(line) not in self._remarks)
