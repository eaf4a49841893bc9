"""Answers that are graphs, with directions, without them, or with some."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, indented, parsed_list
from symbn.graph.markov import edges_in_order, lone_nodes
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.names import variable_text
from symbn.working.records import Block, Inline, Names, Path, Text, separated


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
        return self.read_node(parsed_list(text, reader), reader)

    def other_readings(self, text: str, reader: Reader) -> Iterator[Self]:
        return (self.read(other, reader) for other in words.regrouped(tidied(text)))

    def edge_set(self) -> frozenset[Collection[str]]:
        return frozenset([*self.arrows, *map(frozenset, self.lines)])

    def is_same(self, other: Self) -> bool:
        """An answer need not name the nodes without an edge, but may name no others."""
        return self.edge_set() == other.edge_set() and (
            not self.is_whole or other.nodes <= self.nodes
        )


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
        groups = structure.groups_of(parsed_list(text, reader))
        return replace(self, graphs=[Graph(()).read_node(group, reader) for group in groups])

    def other_readings(self, text: str, reader: Reader) -> Iterator[Self]:
        return (self.read(other, reader) for other in words.regrouped(tidied(text)))

    def is_same(self, other: Self) -> bool:
        return set(map(Graph.edge_set, self.graphs)) == set(map(Graph.edge_set, other.graphs))
