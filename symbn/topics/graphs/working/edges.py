"""The edges of the model's graph as the checks see them, and edges as text."""

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import Literal

from symbn.graph.orientation import Edge, Triple
from symbn.working.records import Path, Text, separated
from symbn.working.reference import Reference


def line(one: str, other: str) -> Path:
    return Path((one, other), ("--",))


def collider(triple: Triple) -> Path:
    return Path(triple, ("->", "<-"))


def lines_text(edges: Iterable[Edge]) -> Text:
    return separated(line(*edge) for edge in edges) or ("no edges",)


def drawn(nodes: Sequence[str], arrows: Container[Edge]) -> Path:
    """The path through these nodes, with a direction on each link that is one of the `arrows`."""

    def link(a: str, b: str) -> Literal["->", "<-", "--"]:
        return "->" if (a, b) in arrows else "<-" if (b, a) in arrows else "--"

    return Path(tuple(nodes), tuple(link(a, b) for a, b in pairwise(nodes)))


def both_ways(edges: Iterable[Edge]) -> set[Edge]:
    return {pair for a, b in edges for pair in ((a, b), (b, a))}


def arrows_in(reference: Reference) -> set[Edge]:
    """None, if the model's graph is undirected."""
    graph = reference.model.graph
    return {(p, child) for child, own in graph.parents.items() for p in own} if graph else set()


def joined_in(reference: Reference) -> set[Edge]:
    """The ends of each edge, in both orders."""
    undirected = reference.model.undirected
    return both_ways(undirected.edges if undirected else arrows_in(reference))


def linked(pairs: Iterable[Edge], nodes: Iterable[str]) -> dict[str, set[str]]:
    """For each node, the second members of the pairs that start with it."""
    found: dict[str, set[str]] = {node: set() for node in nodes}
    for a, b in pairs:
        found[a].add(b)
    return found


def nodes_in(reference: Reference) -> list[str]:
    return [variable.name for variable in reference.model.variables]
