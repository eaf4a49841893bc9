"""Answers that are made of names: sets, several sets, an order, and statements."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, permutations
from typing import Self, TypeAlias

from symbn.asking.reading import statements, words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, check_count, indented, parsed_list
from symbn.errors import ParseError, Undecided
from symbn.language import structure
from symbn.language.lines import replaced
from symbn.language.questions import Reader, whole
from symbn.language.sentences import set_members
from symbn.language.syntax import Node
from symbn.model.events import has_comparison, variables_of
from symbn.model.names import variable_text
from symbn.model.statement import Statement
from symbn.working.records import Block, Inline, Names, Text

Members: TypeAlias = tuple[str, ...]

_SETS = "(?:(?:minimal|maximal) )?(?:set|separator|clique)s?"
_STATEMENTS = "statements?|independenc(?:e|y|es|ies)|(?:d-)?separations?"
_THE_EMPTY_SET = r"∅|(?i:\bempty\b|\bno \w+ (?:is )?(?:needed|necessary))"
_OR = r",? (?i:or) "
_ADJUSTING = re.compile(
    r"(?i)^(?:we |just )?(?:adjust(?:ing)? for|control(?:ling)? for|condition(?:ing)? on) "
    r"(?!no(?:ne|thing)?\b)"
)
_NO_ADJUSTING = re.compile(r"(?i)no (?:adjustment|control|conditioning)s? (?:is |are )?needed")
_NONE_AS_EMPTY = re.compile(
    r"(?is)nothing$|\W*none\b.*?(?:∅|\{\}|\bempty\b|\bnothing\b|\balready|(?:\bno|\bnot|n't) need"
    r"|\b(?:un|not )confounded"
    r"|\bno (?:open )?(?:back[- ]?door paths?|confound|adjustment(?! set)|\w+ (?:is )?needed))"
)


def _without_adjusting(text: str) -> str:
    if _NONE_AS_EMPTY.match(text):
        raise Undecided("this may mean the empty set, {}, or that there is no such set.")
    return "{}" if _NO_ADJUSTING.fullmatch(text) else _ADJUSTING.sub("", text)


def _members(node: Node, reader: Reader) -> Members:
    return structure.names(reader.sentences, structure.items_of(node))


def set_text(names: Sequence[str]) -> str:
    return "{" + ", ".join(map(variable_text, names)) + "}"


@dataclass(frozen=True)
class NameSet(Discrete):
    """If it `may_be_none`, None says that there is no such set, which the empty set does not."""

    names: Members | None
    may_be_none: bool = False
    nouns: str = field(default="", compare=False)
    """What its members are, if an answer may say `no parents` for the empty set."""
    is_adjustment: bool = field(default=False, compare=False)
    """Whether an answer may say `adjust for A and B`."""

    @property
    def value(self) -> frozenset[str] | str:
        return "none" if self.names is None else frozenset(self.names)

    def heading(self, question: Inline) -> Text:
        return question, ": ", "none" if self.names is None else Names(self.names, is_set=True)

    def typed(self) -> str:
        return "none" if self.names is None else set_text(tuple(sorted(self.names)))

    def read(self, text: str, reader: Reader) -> Self:
        tidy = tidied(text)
        if self.is_adjustment:
            text = tidy = _without_adjusting(tidy)
        if self.nouns and words.is_none_of(tidy, self.nouns):
            return replace(self, names=())
        if self.may_be_none and words.unbracketed(tidy).count("{") > 1:
            raise Undecided("this gives several sets. Which one is meant?")
        if not self.may_be_none or words.is_empty_set(tidy) or not words.is_empty_list(tidy):
            return replace(self, names=_members(parsed_list(text, reader, is_set=True), reader))
        if self.names == ():
            raise ParseError("this may mean the empty set, {}, or that there is no separator.")
        return replace(self, names=None)


@dataclass(frozen=True)
class NameSets(Discrete):
    sets: Sequence[Members]
    is_adjustment: bool = field(default=False, compare=False)
    """Whether the question is what to adjust for. `none` may then mean the empty set."""

    @property
    def value(self) -> list[str]:
        return list(map(set_text, self.sets))

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.sets else ": none"

    def below(self) -> list[Block]:
        return indented((Names(names, is_set=True),) for names in self.sets)

    def read(self, text: str, reader: Reader) -> Self:
        listed, count = words.without_count(tidied(text), _SETS)
        if self.is_adjustment:
            listed = _without_adjusting(listed)
        if words.is_empty_set(listed):
            sets: list[Members] = [()]
        elif words.is_empty_list(listed) or words.is_none_of(listed, rf"(?:\w+ )?{_SETS}"):
            if self.is_adjustment and () in self.sets:
                raise ParseError("this may mean the empty set, {}, or that there is no such set.")
            sets = []
        else:
            groups = structure.groups_of(parsed_list(replaced(_OR, "; ", listed), reader))
            sets = [_members(group, reader) for group in groups]
        check_count(count, len(sets))
        return replace(self, sets=sets)

    def more_of_it(self, reader: Reader) -> str:
        return self.item_sign if () in self.sets else f"{self.item_sign}|{_THE_EMPTY_SET}"

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        sets = self.read(text, reader).sets
        if len(sets) == 1 and sets[0] and not set(text) & set("{[("):
            advice = "this may be one set or several. Put each in braces, as in {A}, {B, C}."
            yield replace(self, sets=[(name,) for name in sets[0]]), advice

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


def _scope(nodes: Sequence[Node], reader: Reader) -> Members:
    """An observed variable may stand with its state. A comparison says more than a name does."""
    events = list(map(reader.sentences.event, nodes))
    for node, event in zip(nodes, events, strict=True):
        if has_comparison(event):
            raise ParseError("expected the name of a variable, and no comparison.", node.place)
    return tuple(variable.name for variable in variables_of(*events))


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
        listed = _listed_sets(node, len(self.sets))
        return replace(self, sets=[_scope(nodes, reader) for nodes in listed])

    def is_same(self, other: Self) -> bool:
        return list(map(set, self.sets)) == list(map(set, other.sets))


def _in_a_row(item: Node) -> Sequence[Node]:
    """The steps of `A -> B -> C`, `A < B < C` or `A - B - C`. Anything else is one step."""
    is_row = set(item.signs) in ({"->"}, {"<"})
    return item.children if is_row else structure.dashed_steps(item) or [item]


def _tiers(items: Sequence[Node], reader: Reader) -> list[Members]:
    """The names in turn. Those in one pair of braces stand together, in no order."""
    tiers: list[Members] = []
    for step in (step for item in items for step in _in_a_row(item)):
        names = tuple(variable.name for variable in reader.sentences.variables([step]))
        is_set = step.kind == "brackets" and step.source.startswith("{")
        tiers += [names] if is_set else zip(names)
    return tiers


def _orders(tiers: Sequence[Members]) -> Iterator[Members]:
    """Every order that the tiers allow, one at a time: they may be too many to hold."""
    at = next((at for at, tier in enumerate(tiers) if tier[1:]), None)
    if at is None:
        yield tuple(chain(*tiers))
        return
    for own in permutations(tiers[at]):
        yield from ((*chain(*tiers[:at]), *own, *rest) for rest in _orders(tiers[at + 1 :]))


@dataclass(frozen=True)
class Order(Discrete):
    advice = "this allows several orders. Give one, without braces."

    names: Members

    @property
    def value(self) -> list[str]:
        return list(self.names)

    def heading(self, question: Inline) -> Text:
        return question, ": ", Names(self.names) if self.names else "none"

    def read(self, text: str, reader: Reader) -> Self:
        return next(self.readings(text, reader))

    def readings(self, text: str, reader: Reader) -> Iterator[Self]:
        """Lines that each have the same names are several orders, and others are parts of one."""
        listed = parsed_list(replaced(_OR, "; ", tidy := tidied(text)), reader)
        lines = [_tiers(items, reader) for items in _sections(listed)]
        if len({frozenset(chain(*tiers)) for tiers in lines}) > 1:
            if words.split(_OR, tidy)[1:]:
                raise ParseError("these orders are of different variables. Give one whole order.")
            lines = [list(chain(*lines))]
        return (replace(self, names=order) for tiers in lines for order in _orders(tiers))


@dataclass(frozen=True)
class Statements(Discrete):
    item_sign = rf"{statements.SIGN}|\b(?:I|dsep) ?\(|(?i:indep|separated)"
    advice = statements.ADVICE

    statements: Sequence[Statement]
    remarks: Mapping[Statement, str] = field(default_factory=dict, compare=False)
    """What follows some of them on their lines."""
    nodes: Sequence[str] = field(default=(), compare=False)
    """All the variables, if an answer may say `rest` for those that a statement leaves over."""

    @property
    def value(self) -> list[str]:
        return list(map(str, self.statements))

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.statements else ": none"

    def below(self) -> list[Block]:
        return indented((own, self.remarks.get(own, "")) for own in self.statements)

    def read(self, text: str, reader: Reader) -> Self:
        return next(self.readings(text, reader))

    def readings(self, text: str, reader: Reader) -> Iterator[Self]:
        listed, count = words.without_count(tidied(text), _STATEMENTS)
        for found in statements.StatementReader(reader, self.nodes).readings(listed):
            check_count(count, len(found))
            yield replace(self, statements=list(found))

    def is_same(self, other: Self) -> bool:
        return {own.key for own in self.statements} == {own.key for own in other.statements}
