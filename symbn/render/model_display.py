"""A model in a notebook: its picture and its tables, as far as they are small enough to read."""

import math
from contextlib import suppress

from symbn.errors import SymbnError
from symbn.model.base import Model
from symbn.render.models import model_blocks
from symbn.render.notebook import cell_html
from symbn.render.pictures import model_svg
from symbn.working.records import Block, remark

_MOST_NODES, _MOST_ENTRIES = 100, 2_000


def model_html(model: Model) -> str:
    tables, picture = model.tables.values(), ""
    if 0 < len(tables) <= _MOST_NODES:
        # Past the limits of a picture, the tables are still worth showing.
        with suppress(SymbnError):
            picture = model_svg(model)
    entries = sum(math.prod(table.shape) for table in tables if not table.is_bare)
    blocks: list[Block] = [
        remark(f"{len(tables):,} tables with {entries:,} entries: too many to show here.")
    ]
    return cell_html(blocks if entries > _MOST_ENTRIES else model_blocks(model), picture)
