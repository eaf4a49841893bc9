"""A model in a notebook: its picture and its tables, as far as they are small enough to read."""

import math
from contextlib import suppress

from symbn.errors import SymbnError, counted
from symbn.model.base import Model
from symbn.render.models import model_blocks
from symbn.render.notebook import cell_html
from symbn.render.pictures import model_svg
from symbn.working.records import Block, remark

_MOST_NODES, _MOST_ENTRIES = 100, 2_000


def model_html(model: Model) -> str:
    picture = ""
    if len(model.tables or model.with_arrows_alone.variables) <= _MOST_NODES:
        # Without a graph, or past the limits of a picture, the tables are still worth showing.
        with suppress(SymbnError):
            picture = model_svg(model)
    bare = {table.name for table in model.tables.values() if table.is_bare}
    factors, noun = model.potentials.values(), "table" if model.tables else "factor"
    entries = sum(math.prod(factor.shape) for factor in factors if factor.name not in bare)
    blocks: list[Block] = [
        remark(f"{counted(len(factors), noun)} with {entries:,} entries: too many to show here.")
    ]
    return cell_html(blocks if entries > _MOST_ENTRIES else model_blocks(model), picture)
