"""What a Jupyter notebook shows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from symbn.render.documents import body
from symbn.render.style import NotationName, Style
from symbn.working import records as rec

_MOST_ROWS = 200


def _shortened(block: rec.Block) -> list[rec.Block]:
    if not isinstance(block, rec.Grid | rec.Tabulation) or len(block.rows) <= _MOST_ROWS:
        return [block]
    rest = rec.remark(f"… and {len(block.rows) - _MOST_ROWS:,} more rows.")
    if isinstance(block, rec.Grid):
        return [rec.Grid(block.header, block.rows[:_MOST_ROWS]), rest]
    return [rec.Tabulation(block.variables, block.columns, block.rows[:_MOST_ROWS]), rest]


def abridged_html(blocks: Sequence[rec.Block], notation: NotationName = "not") -> str:
    """To stand within a page. Very long numbers and tables are abridged."""
    shown = [part for block in blocks for part in _shortened(block)]
    return body(shown, Style(format="html", notation=notation, abridge=True))


def cell_html(blocks: Sequence[rec.Block], picture: str = "") -> str:
    """With its own styles."""
    from symbn.render.html import stylesheet

    figure = f'<div class="symbn"><div class="picture">{picture}</div></div>' if picture else ""
    return f"<style>{stylesheet()}</style>{figure}{abridged_html(blocks)}"


class Displayed(ABC):
    """A result that shows itself in a notebook."""

    @abstractmethod
    def blocks(self) -> Sequence[rec.Block]: ...

    def _repr_html_(self) -> str:
        return cell_html(self.blocks())
