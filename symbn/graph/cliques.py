"""The maximal cliques of an undirected graph."""

from collections.abc import Iterable
from itertools import islice

from symbn.model.clique_tree import Clique
from symbn.model.undirected import UndirectedGraph


def sorted_cliques(graph: UndirectedGraph, cliques: Iterable[Clique]) -> list[Clique]:
    return sorted(cliques, key=lambda clique: [graph.rank[node] for node in clique])


def cliques_within(graph: UndirectedGraph, most: int) -> list[Clique] | None:
    """The maximal ones, in the order of the model. None if there are more than `most`."""
    import networkx as nx

    found = list(islice(nx.find_cliques(nx.Graph(dict(graph.neighbours))), most + 1))
    return None if len(found) > most else sorted_cliques(graph, map(graph.in_order, found))
