"""XML as a tree whose elements know their positions. No entity is fetched or nested."""

import re
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from symbn.errors import ParseError
from symbn.formats.scanner import Scanner

# JavaBayes wrote the declaration in capitals, which XML forbids. The text is decoded already.
_DECLARATION = re.compile(r"\s*<\?xml\b[^>]*>", re.IGNORECASE)
_LONGEST_ENTITY = 40


@dataclass(slots=True)
class Element:
    """Tags and the names of attributes are in lower case, without a namespace."""

    tag: str
    position: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> "Element":
        found = self.all(tag)
        if len(found) != 1:
            raise ParseError(f"this element needs one <{tag}>, and has {len(found) or 'none'}.")
        return found[0]


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


class XmlTree:
    def __init__(self, text: str, source: str) -> None:
        self.scanner = Scanner(text, source)
        text = self.scanner.text
        if declaration := _DECLARATION.match(text):
            text = " " * declaration.end() + text[declaration.end() :]
        self._data = text.encode()
        self._byte = 0
        self._open = [Element("", 0)]
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        parser.CharacterDataHandler = lambda piece: self._open[-1].pieces.append(piece)
        parser.EntityDeclHandler = self._entity
        parser.SkippedEntityHandler = self._refuse_entity
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            place = self.scanner.place(self._position())
            if self.scanner.at_end() and len(self._open) > 1:
                raise self.scanner.unexpected(f"</{self._open[-1].tag}>") from None
            raise ParseError(
                f"this is not well-formed XML: {expat.ErrorString(error.code)}. "
                "Is the file cut off or garbled?",
                place,
            ) from None
        self.root = self._open[0].children[0]

    def entry(self, element: Element, number: int) -> int:
        """The position of one of the numbers in an element."""
        return self.scanner.item(self.scanner.text.find(">", element.position) + 1, number)

    def _position(self) -> int:
        """Moves the scanner, which counts characters, on to the parser, which counts bytes."""
        passed = self._data[self._byte : max(0, self._parser.CurrentByteIndex)]
        self._byte += len(passed)
        self.scanner.position += len(passed.decode(errors="ignore"))
        return self.scanner.position

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        named = {_local(name): value for name, value in attributes.items()}
        element = Element(_local(tag), self._position(), named)
        self.scanner.check_depth(len(self._open), "elements")
        self.scanner.count_parts()
        self._open[-1].children.append(element)
        self._open.append(element)

    def _entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or len(value) > _LONGEST_ENTITY or {"&", "<"} & set(value):
            self._refuse_entity(name)

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        raise ParseError(
            f"the entity '{name[:40]}' is not expanded: an entity may hold only a few words of "
            "plain text. Write its text in its place.",
            self.scanner.place(self._position()),
        )
