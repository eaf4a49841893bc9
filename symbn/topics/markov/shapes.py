"""Answers that are made of cliques."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, indented
from symbn.asking.shapes.sets import NameSets
from symbn.errors import SymbnError
from symbn.language.clique_trees import read_tree
from symbn.language.questions import Reader, whole
from symbn.model.clique_tree import Clique, CliqueTree, clique_text
from symbn.working.records import Block, Inline, Names, Text, separated


def braced(clique: Clique) -> Names:
    return Names(clique, is_set=True)


def _link_texts(tree: CliqueTree) -> Iterator[Text]:
    return (separated(map(braced, link), " -- ") for link in tree.links())


def tree_text(tree: CliqueTree) -> Text:
    """As it can be typed."""
    return tuple(part for link in _link_texts(tree) for part in (", ", *link))[1:]


def _typed_tree(text: str, reader: Reader) -> CliqueTree:
    line = "; ".join(part.strip(" ,") for part in words.split(r"[\n;]|\band\b", tidied(text)))
    return read_tree(reader.model, reader.sentences, [reader.parse(whole(line))])


@dataclass(frozen=True)
class Tree(Discrete):
    tree: CliqueTree

    @property
    def value(self) -> list[str]:
        return [" -- ".join(map(clique_text, link)) for link in self.tree.links()]

    def heading(self, question: Inline) -> Text:
        return question, ":"

    def below(self) -> list[Block]:
        return indented(_link_texts(self.tree))

    def read(self, text: str, reader: Reader) -> Self:
        return replace(self, tree=_typed_tree(text, reader))

    def is_same(self, other: Self) -> bool:
        return set(map(frozenset, self.tree.links())) == set(map(frozenset, other.tree.links()))


class Cliques(NameSets):
    """They may also be written as books do, as `AT, TLE, LEB`."""

    def read(self, text: str, reader: Reader) -> Self:
        try:
            return super().read(text, reader)
        except SymbnError as error:
            try:
                tree = _typed_tree(text, reader)
            except SymbnError:
                raise error from None
            if tree.edges:
                raise
            return replace(self, sets=tree.cliques)
