"""A `check` line, split into its question and the answer that it claims."""

from dataclasses import replace

from symbn.algebra.arithmetic import FUNCTIONS
from symbn.errors import ParseError
from symbn.language.syntax import Node
from symbn.language.tokens import at


def _asks_the_model(node: Node) -> bool:
    if node.kind == "call" and node.text.lower() not in FUNCTIONS:
        return True
    return node.text.lower() == "parameters" or any(map(_asks_the_model, node.children))


def _with_last_section(line: Node, items: tuple[Node, ...]) -> Node:
    *sections, last = line.children
    return replace(line, children=(*sections, replace(last, children=items)))


def _cut_at_last_equals(
    items: tuple[Node, ...], signs: int
) -> tuple[tuple[Node, ...], Node] | None:
    """Items up to the one with `signs` equals signs, and those from its last operand on."""
    for number, item in enumerate(items):
        if item.kind == "relation" and item.signs == ("=",) * signs:
            *before, first = item.children
            kept = (
                replace(item, children=tuple(before), signs=item.signs[1:])
                if signs > 1
                else before[0]
            )
            place = at(first.place, first.place.start, items[-1].place.end)
            answer = Node("items", place, children=(first, *items[number + 1 :]))
            return None if _asks_the_model(answer) else ((*items[:number], kept), answer)
    return None


def split_claim(line: Node) -> tuple[Node, Node | None]:
    """The question, and the items of the answer. A statement that is just asserted has none."""
    if "is" in line.signs:
        if line.signs.index("is") != len(line.signs) - 1 or not line.children[-1].children:
            raise ParseError("a check looks like: check QUESTION is ANSWER.", line.place)
        return replace(line, children=line.children[:-1], signs=line.signs[:-1]), line.children[-1]
    has_values = line.signs[-1:] == ("where",)
    if found := _cut_at_last_equals(line.children[-1].children, 2 if has_values else 1):
        return _with_last_section(line, found[0]), found[1]
    if line.signs == ("where",) and (found := _cut_at_last_equals(line.children[0].children, 1)):
        first = replace(line.children[0], children=found[0])
        return replace(line, children=(first, line.children[1])), found[1]
    return line, None
