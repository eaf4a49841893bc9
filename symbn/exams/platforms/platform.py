"""What each platform must say for itself, and the XML that both write."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from symbn.exams.platforms.questions import Group, Question
from symbn.exams.platforms.versions import Posed
from symbn.formats.spreadsheets.writing import NOT_IN_XML
from symbn.marking.forms import Form


class Platform(ABC):
    name: ClassVar[str]
    file: ClassVar[Path]

    @abstractmethod
    def together(self, parts: Sequence[Sequence[Posed]]) -> list[int]:
        """The places of those that the drawn question answers. Each comes in all its variants."""

    @abstractmethod
    def content(self, title: str, groups: Sequence[Group]) -> bytes: ...

    @abstractmethod
    def form(self, question: Question) -> Form: ...

    @abstractmethod
    def notes(self, groups: Sequence[Group]) -> Iterator[str]:
        """On what it cannot express, and on what a teacher must do there."""


def child(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = text
    return element


def xml_bytes(root: Element) -> bytes:
    indent(root)
    text = NOT_IN_XML.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
