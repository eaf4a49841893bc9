"""On paper a variable that ranges is its bare name, and a sentence says so. `X=*` is for typing."""

import dataclasses
from collections.abc import Sequence

from symbn.model.events import Ranging
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working import records as rec


def _starred(thing: object, found: dict[Variable, None], bound: ex.Variables = ()) -> None:
    """Adds the variables whose bare name would otherwise mean that they are true."""
    if isinstance(thing, Ranging):
        if thing.variable.true_state not in (None, "1") and thing.variable not in bound:
            found[thing.variable] = None
    elif isinstance(thing, rec.Worded):
        _starred(
            thing.text(), found, bound + (thing.bound if isinstance(thing, ex.Expression) else ())
        )
    elif isinstance(thing, rec.Definition):
        _starred(thing.body, found, ex.free_variables(thing.name))
    elif isinstance(thing, rec.Tabulation):
        _starred(thing.columns, found, thing.variables)
    elif isinstance(thing, tuple | list):
        for part in thing:
            _starred(part, found, bound)
    elif dataclasses.is_dataclass(thing) and not isinstance(
        thing, Variable | ex.Constant | ex.Named
    ):
        inner = bound + thing.bound if isinstance(thing, ex.Expression) else bound
        _starred([getattr(thing, part.name) for part in dataclasses.fields(thing)], found, inner)


def with_word_on_ranging(blocks: Sequence[rec.Block]) -> Sequence[rec.Block]:
    """The sentence stands before the first block that needs it, or after a line that asks."""
    said = {v for block in blocks if isinstance(block, rec.Ranges) for v in block.variables}
    found: dict[Variable, None] = {}
    place = None
    for number, block in enumerate(blocks):
        _starred(block, found, tuple(said))
        if found and place is None:
            place = number + isinstance(block, rec.Outcome)
    return blocks if place is None else [*blocks[:place], rec.ranges(found), *blocks[place:]]
