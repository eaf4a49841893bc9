"""Answers that are made of names: sets, several sets, an order, and statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, indented, parsed_list
from symbn.errors import ParseError
from symbn.language import structure
from symbn.language.questions import Reader, whole
from symbn.language.sentences import set_members
from symbn.language.syntax import Node
from symbn.model.events import variables_of
from symbn.model.names import variable_text
from symbn.model.statement import Statement
from symbn.working.records import Block, Inline, Names, Text

Members: TypeAlias = tuple[str, ...]


def _members(node: Node, reader: Reader) -> Members:
    return structure.names(reader.sentences, structure.items_of(node))


def _set_text(names: Members) -> str:
    return "{" + ", ".join(map(variable_text, names)) + "}"


@dataclass(frozen=True)
class NameSet(Discrete):
    """If it `may_be_none`, None says that there is no such set, which the empty set does not."""

    names: Members | None
    may_be_none: bool = False
    nouns: str = field(default="", compare=False)
    """What its members are, if an answer may say `no parents` for the empty set."""

    @property
    def value(self) -> frozenset[str] | str:
        return "none" if self.names is None else frozenset(self.names)

    def heading(self, question: Inline) -> Text:
        return question, ": ", "none" if self.names is None else Names(self.names, is_set=True)

    def typed(self) -> str:
        return "none" if self.names is None else _set_text(tuple(sorted(self.names)))

    def read(self, text: str, reader: Reader) -> Self:
        tidy = tidied(text)
        if self.nouns and words.is_none_of(tidy, self.nouns):
            return replace(self, names=())
        if not self.may_be_none or words.is_empty_set(tidy) or not words.is_nothing(tidy):
            return replace(self, names=_members(parsed_list(text, reader, is_set=True), reader))
        if self.names == ():
            raise ParseError("this may mean the empty set, {}, or that there is no separator.")
        return replace(self, names=None)


@dataclass(frozen=True)
class NameSets(Discrete):
    sets: Sequence[Members]

    @property
    def value(self) -> list[str]:
        return list(map(_set_text, self.sets))

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.sets else ": none"

    def below(self) -> list[Block]:
        return indented((Names(names, is_set=True),) for names in self.sets)

    def read(self, text: str, reader: Reader) -> Self:
        if words.is_empty_set(tidied(text)):
            return replace(self, sets=[()])
        groups = structure.groups_of(parsed_list(text, reader))
        return replace(self, sets=[_members(group, reader) for group in groups])

    def is_same(self, other: Self) -> bool:
        return set(map(frozenset, self.sets)) == set(map(frozenset, other.sets))


def _sections(claimed: Node) -> list[tuple[Node, ...]]:
    if claimed.kind != "items" and set(claimed.signs) - {";"}:
        raise ParseError("expected names, with commas or semicolons between them.")
    return [claimed.children] if claimed.kind == "items" else [s.children for s in claimed.children]


def _listed_sets(claimed: Node, expected: int) -> list[tuple[Node, ...]]:
    """From `A; B, C`, `{A}, {B, C}`, `[[A], [B, C]]` or `f1(A), f2(B, C)`."""

    def inside(node: Node) -> tuple[Node, ...]:
        if node.kind == "adjacent" and node.children[-1].kind != "brackets":
            return node.children
        node = node.children[1] if node.kind == "adjacent" and not node.children[2:] else node
        if node.kind == "brackets":
            return tuple(item for section in node.children for item in section.children)
        return set_members(node)

    sections = _sections(claimed)
    if len(sections) > 1:
        return [tuple(member for item in items for member in inside(item)) for items in sections]
    (items,) = sections
    is_wrapped = len(items) == 1 and items[0].kind == "brackets"
    if is_wrapped and (expected > 1 or any(node.kind == "brackets" for node in inside(items[0]))):
        return _listed_sets(items[0], expected)
    if expected == 1 and all(item.is_name for item in items):
        return [tuple(member for item in items for member in inside(item))]
    return list(map(inside, items))


@dataclass(frozen=True)
class SetSequence(Discrete):
    """Sets in an order that matters, such as the scopes of factors."""

    sets: Sequence[Members]

    @property
    def value(self) -> list[Members]:
        return list(self.sets)

    def heading(self, question: Inline) -> Text:
        return (question,)

    def read(self, text: str, reader: Reader) -> Self:
        node = (
            reader.parse(whole("{}"))
            if words.is_nothing(tidied(text))
            else parsed_list(text, reader)
        )
        events = (
            map(reader.sentences.event, nodes) for nodes in _listed_sets(node, len(self.sets))
        )
        return replace(self, sets=[tuple(v.name for v in variables_of(*own)) for own in events])

    def is_same(self, other: Self) -> bool:
        return list(map(set, self.sets)) == list(map(set, other.sets))


def _is_row(item: Node) -> bool:
    """As `A -> B -> C` and `A < B < C` are."""
    return set(item.signs) in ({"->"}, {"<"})


@dataclass(frozen=True)
class Order(Discrete):
    names: Members

    @property
    def value(self) -> list[str]:
        return list(self.names)

    def heading(self, question: Inline) -> Text:
        return question, ": ", Names(self.names) if self.names else "none"

    def read(self, text: str, reader: Reader) -> Self:
        items = [item for section in _sections(parsed_list(text, reader)) for item in section]
        items = [name for i in items for name in (i.children if _is_row(i) else [i])]
        return replace(self, names=tuple(v.name for v in reader.sentences.variables(items)))


@dataclass(frozen=True)
class Statements(Discrete):
    statements: Sequence[Statement]
    remarks: Mapping[Statement, str] = field(default_factory=dict, compare=False)
    """What follows some of them on their lines."""

    @property
    def value(self) -> list[str]:
        return list(map(str, self.statements))

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.statements else ": none"

    def below(self) -> list[Block]:
        return indented((own, self.remarks.get(own, "")) for own in self.statements)

    def read(self, text: str, reader: Reader) -> Self:
        found = structure.statements(reader.sentences, parsed_list(text, reader))
        return replace(self, statements=list(found))

    def is_same(self, other: Self) -> bool:
        return {own.key for own in self.statements} == {own.key for own in other.statements}
