"""The options that a result's remarks name, spelled for a front end."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from symbn.errors import Message, Option, spelled
from symbn.working.records import Block, Remark


def with_options_spelled(blocks: Iterable[Block], spelling: Callable[[Option], str]) -> list[Block]:
    def respelled(remark: Remark) -> Remark:
        text = (spelled(p, spelling) if isinstance(p, Message) else p for p in remark.text)
        return replace(remark, text=tuple(text))

    return [respelled(block) if isinstance(block, Remark) else block for block in blocks]
