"""Answers that are graphs, with directions, without them, or with some."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, check_count, indented, parsed_list
from symbn.asking.shapes.paths import LINK
from symbn.errors import ParseError, SymbnError
from symbn.graph.markov import edges_in_order, lone_nodes
from symbn.language import structure
from symbn.language.lines import replaced
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.names import variable_text
from symbn.working.records import Block, Inline, Names, Path, Text, separated

_AND = r"(?<![}),]),? (?i:and) |,? (?i:and) (?![{(])"
_SHARED_ARROW = (
    "a name beside an arrow may stand alone, or share the arrow. "
    "If it shares it, use braces, as in {A, B} -> C."
)
_LONE_OR_JOINED = "these names may stand alone, or be joined. Write each edge, as in A -- B."
_EDGES = "edges|arrows|arcs|chords|fill[- ]?ins?(?: edges)?"
_GRAPHS = "(?:equivalent )?(?:graphs?|dags?)"


def _is_edgeless(text: str) -> bool:
    is_empty = text.lower() in ("empty graph", "the empty graph")
    return is_empty or ("none" not in text.lower() and words.is_none_of(text, _EDGES))


def _parsed(text: str, reader: Reader) -> Node:
    """`A -> B and B -> C` has two edges, and `no edges` has none."""
    tidy = tidied(text)
    return parsed_list("none" if _is_edgeless(tidy) else replaced(_AND, ", ", tidy), reader)


def _names_in(line: str, reader: Reader) -> tuple[str, ...]:
    """Empty unless the line is only names, without brackets."""
    with suppress(SymbnError):
        items = parsed_list(line, reader).children
        if len(items) == 1 and all(item.is_name for item in items[0].children):
            return structure.names(reader.sentences, items[0].children)
    return ()


def _in_braces(names: Iterable[str]) -> str:
    return "{" + ", ".join(map(variable_text, names)) + "}"


def _with_cliques(text: str, reader: Reader, every_line: bool = False) -> str:
    """`{A, B}, {B, C, D}` for `AB, BCD`.

    A line of names is a clique too if `every_line`, or if two such lines share a name.
    """
    initials, lines = reader.sentences.scope.initials, []
    for line in words.split(r"[\n;]", text):
        items = words.split(r",? (?i:and) |,", inside := words.unbracketed(line))
        runs = [[variable.name for variable in initials(item)] for item in items]
        braced = (_in_braces(run) if run else item for item, run in zip(items, runs, strict=True))
        lines.append(", ".join(braced) if any(runs) and inside else line)
    listed = [_names_in(line, reader) if "-" not in line else () for line in lines]
    if every_line or sum(map(len, listed)) > len(set().union(*listed)):
        lines = [_in_braces(own) if own else line for line, own in zip(lines, listed, strict=True)]
    return "; ".join(lines)


@dataclass(frozen=True)
class Graph(Discrete):
    """Whatever its kind, it is made of its `arrows`, its `lines` and its `lone` nodes."""

    item_sign = rf"{LINK}|\{{"

    edges: Sequence[Edge]
    lone: Sequence[str] = ()
    """The nodes without an edge, where they are worth a mention."""
    link: Literal["->", "--"] = "->"
    may_be_directed: bool = False
    """Whether an answer may give directions to edges that have none."""
    is_whole: bool = False
    """Whether the edges and the `lone` nodes are all that the graph has."""
    undirected: Sequence[Edge] | None = None
    """Only in a partly directed graph: the edges that it has beside the directed `edges`."""

    @staticmethod
    def of(dag: Dag) -> "Graph":
        return Graph(edges_in_order(dag), lone_nodes(dag), is_whole=True)

    @staticmethod
    def partly_directed(
        arrows: Sequence[Edge], lines: Sequence[Edge], nodes: Iterable[str] = ()
    ) -> "Graph":
        """A whole graph, to which an answer may give edges of both kinds."""
        joined = {node for edge in (*arrows, *lines) for node in edge}
        lone = [node for node in nodes if node not in joined]
        return Graph(arrows, lone, is_whole=True, undirected=lines)

    @property
    def arrows(self) -> Sequence[Edge]:
        return self.edges if self.link == "->" else ()

    @property
    def lines(self) -> Sequence[Edge]:
        """The edges without a direction."""
        return self.edges if self.link == "--" else self.undirected or ()

    @property
    def nodes(self) -> set[str]:
        return set(self.lone).union(*self.arrows, *self.lines)

    def _links(self) -> list[Path]:
        arrows = (Path(edge, ("->",)) for edge in self.arrows)
        return [*arrows, *(Path(edge, ("--",)) for edge in self.lines)]

    @property
    def value(self) -> list[str]:
        return [f" {own.links[0]} ".join(map(variable_text, own.nodes)) for own in self._links()]

    def text(self) -> Text:
        """Its edges, and then the nodes that have none."""
        return separated([*self._links(), *(Names((node,)) for node in self.lone)])

    def heading(self, question: Inline) -> Text:
        return question, ": ", *(self.text() or ("none",))

    def read_node(self, node: Node, reader: Reader) -> Self:
        if self.undirected is not None:
            in_cliques, rest = structure.cliques_apart(reader.sentences, node)
            nodes, arrows, lines = structure.mixed_graph(reader.sentences, rest)
            lines = (*lines, *in_cliques)
            lone = [*set(nodes).difference(*arrows, *lines)]
            return replace(self, edges=arrows, undirected=lines, lone=lone)
        has_arrows = self.may_be_directed and any(
            i.kind == "arrows" for i in structure.items_of(node)
        )
        if self.link == "--" and not has_arrows:
            pairs = structure.undirected_edges(reader.sentences, node)
            return replace(self, edges=[(min(pair), max(pair)) for pair in pairs], lone=())
        nodes, edges = structure.graph(reader.sentences, node)
        return replace(self, edges=edges, lone=[*set(nodes).difference(*edges)], link="->")

    def read(self, text: str, reader: Reader) -> Self:
        text = _with_cliques(tidied(text), reader) if self.link == "--" else text
        return self.read_node(_parsed(text, reader), reader)

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        tidy = tidied(text)
        yield from ((self.read(other, reader), _SHARED_ARROW) for other in words.regrouped(tidy))
        if self.link == "--" or self.undirected is not None:
            others = [_with_cliques(tidy, reader, every_line=True)]
            others += [re.sub("[{}]", "", tidy)] if tidy.count("{") == 1 else []
            for other in others:
                with suppress(SymbnError):
                    yield self.read(other, reader), _LONE_OR_JOINED

    def edge_set(self) -> frozenset[Collection[str]]:
        return frozenset([*self.arrows, *map(frozenset, self.lines)])

    def is_same(self, other: Self) -> bool:
        """An answer need not name the nodes without an edge, but may name no others."""
        return self.edge_set() == other.edge_set() and (
            not self.is_whole or other.nodes <= self.nodes
        )


def _graphs_in(group: Node, reader: Reader) -> list[Graph]:
    """One graph, or several with only commas between them, as in `A -> B -> C, A <- B -> C`.

    No graph has arrows both ways, so a new one starts where two nodes are joined again.
    """
    whole = Graph(()).read_node(group, reader)
    if len(_joined(whole.edges)) == len(whole.edges):
        return [whole]
    parts: list[list[Edge]] = [[]]
    for item in structure.items_of(group):
        edges = Graph(()).read_node(item, reader).edges
        if _joined(edges) & _joined(parts[-1]):
            parts.append([])
        parts[-1] += edges
    if any(_joined(part) != _joined(whole.edges) for part in parts):
        raise ParseError("this joins two variables both ways. Put ; between graphs.")
    return list(map(Graph, parts))


def _joined(edges: Iterable[Edge]) -> set[frozenset[str]]:
    return set(map(frozenset, edges))


@dataclass(frozen=True)
class Graphs(Discrete):
    item_sign = LINK

    graphs: Sequence[Graph]

    @property
    def value(self) -> list[str]:
        return [", ".join([*own.value, *map(variable_text, own.lone)]) for own in self.graphs]

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.graphs else ": none"

    def below(self) -> list[Block]:
        return indented(graph.text() for graph in self.graphs)

    def read(self, text: str, reader: Reader) -> Self:
        tidy, count = words.without_count(tidied(text), _GRAPHS)
        graphs = self._listed_in(tidy, reader)
        check_count(count, len(graphs))
        return replace(self, graphs=graphs)

    def _listed_in(self, tidy: str, reader: Reader) -> list[Graph]:
        if words.is_none_of(tidy, _GRAPHS):
            return []
        if _is_edgeless(tidy):
            return [Graph(())]
        groups = structure.groups_of(_parsed(replaced(r",? (?i:or) ", "; ", tidy), reader))
        graphs = [graph for group in groups for graph in _graphs_in(group, reader)]
        if len(self.graphs) == 1 and graphs[1:]:
            edges = [edge for graph in graphs for edge in graph.edges]
            if Counter(edges) == Counter(self.graphs[0].edges):
                raise ParseError(
                    "this may be one graph or several. Put commas between the arrows of one graph."
                )
        return graphs

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        return ((self.read(own, reader), _SHARED_ARROW) for own in words.regrouped(tidied(text)))

    def is_same(self, other: Self) -> bool:
        return set(map(Graph.edge_set, self.graphs)) == set(map(Graph.edge_set, other.graphs))
