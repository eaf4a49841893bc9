"""Answers that are made of cliques."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, indented
from symbn.asking.shapes.sets import NameSets
from symbn.asking.shapes.words import Truth
from symbn.errors import ParseError, SymbnError, listing
from symbn.language.clique_trees import WrongSeparator, read_tree
from symbn.language.questions import Reader, whole
from symbn.model.clique_tree import Clique, CliqueTree, clique_text
from symbn.model.variable import Variable
from symbn.working.records import Block, Inline, Names, Text, joined, separated

_SEPARATORS = re.compile(r"(?i)[\s,;.]++(?:with )?(?:the )?(?:separators?|sepsets?)\b:? *+")
_BLAME = re.compile(
    r"(?i)(?:(?P<verdict>no|false|(?:it is )?not a junction tree)[,;:. (]++|(?=\S+ (?:break|viol)))"
    r"(?:because |since |as )?(?:(?:it is |it's )?(?:broken|violated) (?:by|for) |it fails for )?"
    r"(?:the variable |variable )?(?P<names>[\w\[\]]+(?:(?:, ?| and )[\w\[\]]+)*?)"
    r"(?: (?:breaks?|violates?) (?:it|(?:the )?(?:RIP|running intersection(?: property)?)))?\)?"
)


def braced(clique: Clique) -> Names:
    return Names(clique, is_set=True)


def _link_texts(tree: CliqueTree) -> Iterator[Text]:
    return (separated(map(braced, link), " -- ") for link in tree.links())


def tree_text(tree: CliqueTree) -> Text:
    """As it can be typed."""
    return joined(_link_texts(tree))


def _typed_tree(text: str, reader: Reader) -> CliqueTree:
    line = "; ".join(part.strip(" ,") for part in words.split(r"[\n;]|\band\b", text))
    return read_tree(reader.model, reader.sentences, [reader.parse(whole(line))])


def _typed_cliques(text: str, reader: Reader) -> Sequence[Clique]:
    """As books list them: `AT, TLE, LEB`, also with spaces alone, or in braces."""
    listed = re.sub(r"(?<=[A-Z]{2}) (?=[A-Z]{2})", ", ", text)
    is_wrapped = re.fullmatch(r"\{[A-Z]{2,}(?:, ?[A-Z]+)*\}", listed)
    tree = _typed_tree(listed[1:-1] if is_wrapped else listed, reader)
    if tree.edges:
        raise ParseError("expected a list of cliques, such as {A, B}, {B, C}.")
    return tree.cliques


@dataclass(frozen=True)
class Tree(Discrete):
    tree: CliqueTree
    slip: str = ""
    """What an answer says of its separators that is false."""

    @property
    def value(self) -> list[str]:
        return [" -- ".join(map(clique_text, link)) for link in self.tree.links()]

    def heading(self, question: Inline) -> Text:
        return question, ":"

    def below(self) -> list[Block]:
        return indented(_link_texts(self.tree))

    def read(self, text: str, reader: Reader) -> Self:
        """The separators may be listed after it."""
        links, *listed = _SEPARATORS.split(tidied(text), maxsplit=1)
        try:
            tree = _typed_tree(links, reader)
        except WrongSeparator as error:
            return replace(self, tree=CliqueTree(()), slip=error.message)
        own = dict.fromkeys(filter(None, (tree.separator(*edge) for edge in tree.edges)))
        if not listed or own.keys() == set(_typed_cliques(listed[0], reader)):
            return replace(self, tree=tree)
        if set().union(*own) == set().union(*_typed_cliques(listed[0], reader)):
            raise ParseError("put each separator in braces, as in {B, C}, {D}.")
        slip = f"The separators of this tree are {listing(map(clique_text, own)) or 'empty'}."
        return replace(self, tree=tree, slip=slip)

    def is_same(self, other: Self) -> bool:
        ours, theirs = (set(map(frozenset, own.tree.links())) for own in (self, other))
        return (ours, self.slip) == (theirs, other.slip)


@dataclass(frozen=True)
class TreeTruth(Truth):
    """Whether a tree is a junction tree. An answer may name the variables that are at fault."""

    blamed: frozenset[str] = frozenset()

    def read(self, text: str, reader: Reader) -> Self:
        match = _BLAME.fullmatch(tidied(text))
        names = re.split(r", ?| and ", match["names"]) if match else []
        found = [reader.sentences.scope.find(name, states=False) for name in names]
        variables = [own for own in found if isinstance(own, Variable)]
        if not match or len(variables) < len(names):
            return replace(super().read(text, reader), blamed=frozenset())
        verdict = super().read(match["verdict"] or "no", reader)
        return replace(verdict, blamed=frozenset(variable.name for variable in variables))

    def is_same(self, other: Self) -> bool:
        return self.holds == other.holds and other.blamed <= self.blamed


class Cliques(NameSets):
    def read(self, text: str, reader: Reader) -> Self:
        try:
            return super().read(text, reader)
        except SymbnError as error:
            try:
                return replace(self, sets=_typed_cliques(tidied(text), reader))
            except SymbnError:
                raise error from None
