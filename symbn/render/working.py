"""Working that a Python user holds: a sequence of records that can show itself."""

from collections.abc import Iterable, Sequence
from typing import Any, overload

from symbn.render.documents import as_data, render
from symbn.render.notebook import Displayed
from symbn.render.style import Format, Style
from symbn.working.records import Block


class Working(Sequence[Block], Displayed):
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = tuple(blocks)

    @overload
    def __getitem__(self, index: int) -> Block: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Block]: ...
    def __getitem__(self, index: int | slice) -> Block | Sequence[Block]:
        return self._blocks[index]

    def __len__(self) -> int:
        return len(self._blocks)

    def blocks(self) -> Sequence[Block]:
        return self._blocks

    def render(self, format: Format = "text", **style: Any) -> str:
        """As text, markdown, latex or html. `style` takes the options of the command line."""
        return render(self._blocks, Style(format=format, **style))

    def as_list(self) -> list[dict[str, Any]]:
        """The `steps` of `--json`."""
        return as_data(self._blocks)

    def __repr__(self) -> str:
        return self.render()
