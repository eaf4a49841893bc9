"""On paper a variable that ranges is its bare name, and a sentence says so. `X=*` is for typing."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import pairwise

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
        thing, Variable | ex.Constant | ex.Weight | ex.Named
    ):
        inner = bound + thing.bound if isinstance(thing, ex.Expression) else bound
        _starred([getattr(thing, part.name) for part in dataclasses.fields(thing)], found, inner)


def _sections(blocks: Sequence[rec.Block]) -> Iterator[Sequence[rec.Block]]:
    """From each heading to the next, as for the questions of an exam."""
    starts = [at for at, block in enumerate(blocks) if not at or isinstance(block, rec.Heading)]
    return (blocks[start:end] for start, end in pairwise([*starts, len(blocks)]))


def _with_word(section: Sequence[rec.Block], said: ex.Variables) -> Sequence[rec.Block]:
    """The sentence stands before the first block that needs it, or after a line that asks."""
    found: dict[Variable, None] = {}
    place = None
    for number, block in enumerate(section):
        _starred(block, found, said)
        if found and place is None:
            place = number + isinstance(block, rec.Outcome | rec.Heading)
    return section if place is None else [*section[:place], rec.ranges(found), *section[place:]]


def with_word_on_ranging(blocks: Sequence[rec.Block]) -> list[rec.Block]:
    """Each section gets a sentence of its own, which names only what ranges there."""
    said = tuple(v for block in blocks if isinstance(block, rec.Ranges) for v in block.variables)
    return [block for section in _sections(blocks) for block in _with_word(section, said)]
