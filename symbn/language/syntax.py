"""The grammar, and the tree that it gives. The tree has no meaning yet: whether `-a` is a number or
an event, and what a function takes, is decided where the names are resolved.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import lark
from lark.lexer import Lexer

from symbn import limits
from symbn.errors import ParseError, Place, TooLarge
from symbn.language.tokens import PLAIN_SIGNS, Token, at, tokenize

# From the loosest binding to the tightest.
_GRAMMAR = """
sections: [items] (SEPARATOR [items])*
items: pair (COMMA pair)*
?pair: arrows ((COLON | DEFINE) arrows)?
?arrows: or (ARROW or)*
?or: xor (OR xor)*
?xor: and (XOR and)*
?and: not (AND not)*
?not: relation | NOT not -> prefix
?relation: sum (RELATION sum)*
?sum: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: adjacent | SIGN signed -> prefix
?adjacent: power+
?power: atom (POWER exponent)?
?exponent: power | SIGN exponent -> prefix
?atom: (NAME | QUOTED | NUMBER | ANY) -> leaf
     | atom PERCENT -> percent
     | FUNCTION OPEN sections CLOSE -> call
     | OPEN sections CLOSE -> brackets
%declare SEPARATOR COMMA COLON DEFINE ARROW OR XOR AND NOT RELATION SIGN TIMES POWER PERCENT
%declare NAME QUOTED NUMBER ANY FUNCTION OPEN CLOSE
"""


@dataclass(frozen=True, slots=True)
class Node:
    """`kind` is a rule of the grammar or, for a leaf, one of name, quoted, number and any.

    `signs` stand between the children. `text` is a leaf's text, a function's name, a prefix, or the
    opening bracket. A call or bracket has one `items` child for each section.
    """

    kind: str
    place: Place
    text: str = ""
    children: tuple["Node", ...] = ()
    signs: tuple[str, ...] = ()
    depth: int = 0

    @property
    def is_name(self) -> bool:
        return self.kind in ("name", "quoted")

    @property
    def source(self) -> str:
        """As typed, but with plain minus signs."""
        return self.place.content.translate(PLAIN_SIGNS)

    def only(self) -> "Node | None":
        """The one thing inside brackets or a line, if there are no separators."""
        if len(self.children) == 1 and len(self.children[0].children) == 1:
            return self.children[0].children[0]
        return None


class _Tokens(Lexer):
    """Hands lark the tokens that were already made."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.type, token, number) for number, token in enumerate(tokens))


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="sections", parser="lalr", lexer=_Tokens)


class _Builder(lark.visitors.Transformer_NonRecursive[lark.Token, Node]):
    def __init__(self, line: Place) -> None:
        super().__init__(visit_tokens=False)
        self._line = line

    def __default__(self, data: str, children: list[Any], meta: object) -> Node:
        kind = str(data)
        if kind == "sections":
            children = self._with_empty_sections(children)
        parts = [child.value if isinstance(child, lark.Token) else child for child in children]
        spans = [part if isinstance(part, Token) else part.place for part in (parts[0], parts[-1])]
        place = at(self._line, spans[0].start, spans[1].end)
        texts = tuple(part.text for part in parts if isinstance(part, Token))
        nodes = tuple(part for part in parts if isinstance(part, Node))
        depth = max((node.depth for node in nodes), default=0)
        depth += kind not in ("sections", "items", "brackets", "leaf")
        if depth > limits.NESTING:
            raise TooLarge(f"operators may be nested {limits.NESTING} deep at most.", place)
        if kind == "leaf":
            return Node(parts[0].type.lower(), place, texts[0])
        if kind in ("call", "brackets"):
            return Node(kind, place, texts[0], nodes[0].children, nodes[0].signs, depth)
        if kind == "prefix":
            return Node(kind, place, texts[0], nodes, (), depth)
        return Node(kind, place, "", nodes, texts, depth)

    def _with_empty_sections(self, children: list[Any]) -> list[Any]:
        edge = next(
            (c.value.start for c in children if isinstance(c, lark.Token)), self._line.start
        )
        filled = []
        for child in children:
            edge = child.value.end if isinstance(child, lark.Token) else edge
            filled.append(Node("items", at(self._line, edge, edge)) if child is None else child)
        return filled


def parse_tokens(tokens: Sequence[Token], line: Place) -> Node:
    """A `sections` node."""
    try:
        tree = _parser().parse(tokens)
        return _Builder(line).transform(tree)
    except lark.UnexpectedToken as error:
        ended = error.token.type == "$END"
        number = len(tokens) if ended else error.token.start_pos
        raise _syntax_error(tokens, number, line, "NAME" in error.expected) from None
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None


def _syntax_error(tokens: Sequence[Token], number: int, line: Place, wants: bool) -> ParseError:
    def typed(token: Token) -> str:
        return line.text[token.start : token.end]

    previous = tokens[number - 1]
    token = tokens[min(number, len(tokens) - 1)]
    if number == 0:
        message = f"this cannot start with '{typed(token)}'."
    elif wants and previous.type not in ("NAME", "QUOTED", "NUMBER", "ANY", "CLOSE", "PERCENT"):
        message = f"a name or a number must follow '{typed(previous)}'."
    else:
        message = f"'{typed(token)}' cannot follow '{typed(previous)}'. Is a comma missing?"
    if number < len(tokens) and (token.text.isalpha() or previous.text == "="):
        message += " If it belongs to a name, put the name in quotes."
    return ParseError(message, at(line, token.start, token.end))


def parse(place: Place, is_function: Callable[[str], bool]) -> Node:
    return parse_tokens(tokenize(place, is_function), place)
