"""Answers that are graphs, with directions, without them, or with some."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, indented, parsed_list
from symbn.errors import ParseError
from symbn.graph.markov import edges_in_order, lone_nodes
from symbn.language import structure
from symbn.language.lines import replaced
from symbn.language.prose.names import ShortNames
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.names import variable_text
from symbn.working.records import Block, Inline, Names, Path, Text, separated

_AND = r"(?<![}),]),? (?i:and) |,? (?i:and) (?![{(])"


def _is_edgeless(text: str) -> bool:
    is_empty = text.lower() in ("empty graph", "the empty graph")
    return is_empty or ("none" not in text.lower() and words.is_none_of(text, "edges|arrows|arcs"))


def _parsed(text: str, reader: Reader) -> Node:
    """`A -> B and B -> C` has two edges, and `no edges` has none."""
    tidy = tidied(text)
    return parsed_list("none" if _is_edgeless(tidy) else replaced(_AND, ", ", tidy), reader)


def _with_dashes(text: str, reader: Reader) -> str:
    """`A -- B, B -- C` for `AB, BC`. Any other text stays as it is."""
    scope, items = reader.sentences.scope, words.split(r"[\n;,]", words.unbracketed(tidied(text)))
    pairs = [scope.initials(item) for item in items] if isinstance(scope, ShortNames) else []
    if not pairs or any(len(pair) != 2 for pair in pairs):
        return text
    return ", ".join(" -- ".join(variable_text(end.name) for end in pair) for pair in pairs)


@dataclass(frozen=True)
class Graph(Discrete):
    """Whatever its kind, it is made of its `arrows`, its `lines` and its `lone` nodes."""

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
            nodes, arrows, lines = structure.mixed_graph(reader.sentences, node)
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
        text = _with_dashes(text, reader) if self.link == "--" else text
        return self.read_node(_parsed(text, reader), reader)

    def other_readings(self, text: str, reader: Reader) -> Iterator[Self]:
        return (self.read(other, reader) for other in words.regrouped(tidied(text)))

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
    graphs: Sequence[Graph]

    @property
    def value(self) -> list[str]:
        return [", ".join([*own.value, *map(variable_text, own.lone)]) for own in self.graphs]

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.graphs else ": none"

    def below(self) -> list[Block]:
        return indented(graph.text() for graph in self.graphs)

    def read(self, text: str, reader: Reader) -> Self:
        if words.is_none_of(tidy := tidied(text), "graphs?|dags?"):
            return replace(self, graphs=[])
        if _is_edgeless(tidy):
            return replace(self, graphs=[Graph(())])
        groups = structure.groups_of(_parsed(replaced(r",? (?i:or) ", "; ", tidy), reader))
        graphs = [graph for group in groups for graph in _graphs_in(group, reader)]
        if len(self.graphs) == 1 and graphs[1:]:
            edges = [edge for graph in graphs for edge in graph.edges]
            if Counter(edges) == Counter(self.graphs[0].edges):
                raise ParseError(
                    "this may be one graph or several. Put commas between the arrows of one graph."
                )
        return replace(self, graphs=graphs)

    def other_readings(self, text: str, reader: Reader) -> Iterator[Self]:
        return (self.read(other, reader) for other in words.regrouped(tidied(text)))

    def is_same(self, other: Self) -> bool:
        return set(map(Graph.edge_set, self.graphs)) == set(map(Graph.edge_set, other.graphs))
