"""Sets that d-separate two others.

A minimal separator holds only ancestors of the two sides, and among those, d-separation is plain
separation in the moral graph (Tian, Paz and Pearl, 1998). So it is found there.
"""

from collections.abc import Collection, Iterable, Iterator

from symbn.graph.markov import marriages
from symbn.graph.separation import is_separated
from symbn.model.dag import Dag
from symbn.model.statement import Statement


def joining_edge(dag: Dag, sides: Statement) -> tuple[str, str] | None:
    """An edge between the sides, which nothing can close."""
    left, right = set(sides.left), set(sides.right)
    return next((e for e in dag.edges if left.intersection(e) and right.intersection(e)), None)


class _MoralGraph:
    """Of the ancestors of both sides. Each side is drawn together into its first node."""

    def __init__(self, dag: Dag, sides: Statement) -> None:
        self.start, self.end = sides.left[0], sides.right[0]
        merged = dict.fromkeys(sides.left, self.start) | dict.fromkeys(sides.right, self.end)
        nodes = sorted(dag.with_ancestors(merged), key=dag.rank.__getitem__)
        self.links: dict[str, set[str]] = {merged.get(node, node): set() for node in nodes}
        edges = [(parent, node) for node in nodes for parent in dag.parents[node]]
        for edge in *edges, *marriages(dag, nodes):
            a, b = (merged.get(node, node) for node in edge)
            if a != b:
                self.links[a].add(b)
                self.links[b].add(a)

    def border(self, nodes: Collection[str]) -> frozenset[str]:
        return frozenset(other for node in nodes for other in self.links[node]).difference(nodes)

    def component(self, start: str, removed: Iterable[str]) -> set[str]:
        seen, found = {start, *removed}, [start]
        for node in found:
            found += self.links[node] - seen
            seen |= self.links[node]
        return set(found)

    def nearest_separator(self, side: Collection[str]) -> frozenset[str] | None:
        border = self.border(side)
        return None if self.end in border else self.border(self.component(self.end, border))


def minimal_separators(dag: Dag, sides: Statement) -> Iterator[frozenset[str]]:
    """Those with no node to spare. Each next one comes from pushing past a node of an earlier."""
    graph = _MoralGraph(dag, sides)
    first = graph.nearest_separator({graph.start})
    found = [] if first is None else [first]
    seen = set(found)
    for separator in found:
        yield separator
        side = graph.component(graph.start, separator)
        for node in sorted(separator):
            pushed = graph.nearest_separator(side | {node})
            if pushed is not None and pushed not in seen:
                seen.add(pushed)
                found.append(pushed)


def smallest_separator(dag: Dag, sides: Statement) -> frozenset[str] | None:
    """One with the fewest nodes: a minimum cut."""
    graph = _MoralGraph(dag, sides)
    first = graph.nearest_separator({graph.start})
    if first is None or len(first) <= 1:
        return first
    import networkx as nx

    links = {node: sorted(others) for node, others in graph.links.items()}
    return frozenset(nx.minimum_node_cut(nx.Graph(links), graph.start, graph.end))


def separates(dag: Dag, sides: Statement, nodes: Collection[str]) -> bool:
    return set(nodes).isdisjoint(sides.left + sides.right) and is_separated(
        dag, Statement(sides.left, sides.right, tuple(nodes))
    )


def is_minimal_separator(dag: Dag, sides: Statement, nodes: frozenset[str]) -> bool:
    """If a proper subset separates, then one does that lacks just one node."""
    spare = (node for node in nodes if separates(dag, sides, nodes - {node}))
    return separates(dag, sides, nodes) and next(spare, None) is None
