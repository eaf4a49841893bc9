"""Sets that separate two others.

In a DAG, a minimal separator holds only ancestors of the two sides, and among those, d-separation
is plain separation in the moral graph (Tian, Paz and Pearl, 1998). So it is found there.
"""

from collections.abc import Collection, Iterator

from symbn.graph.markov import blanket, moral_graph
from symbn.graph.separation import AnyGraph, is_separated
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph


def joining_edge(graph: AnyGraph, sides: Statement) -> tuple[str, str] | None:
    """An edge between the sides, which nothing can close."""
    left, right = set(sides.left), set(sides.right)
    return next((e for e in graph.edges if left.intersection(e) and right.intersection(e)), None)


class _TwoEnds:
    """The undirected graph that decides. Each side is drawn together into its first node."""

    def __init__(self, graph: AnyGraph, sides: Statement) -> None:
        self.start, self.end = sides.left[0], sides.right[0]
        merged = dict.fromkeys(sides.left, self.start) | dict.fromkeys(sides.right, self.end)
        if isinstance(graph, Dag):
            above = sorted(graph.with_ancestors(merged), key=graph.rank.__getitem__)
            graph = moral_graph(graph, above)
        edges = ((merged.get(a, a), merged.get(b, b)) for a, b in graph.edges)
        nodes = (merged.get(node, node) for node in graph.nodes)
        self.graph = UndirectedGraph(nodes, ((a, b) for a, b in edges if a != b))

    def nearest_separator(self, side: Collection[str]) -> frozenset[str] | None:
        border = blanket(self.graph, side)
        if self.end in border:
            return None
        return blanket(self.graph, self.graph.reachable([self.end], border))

    def links(self) -> dict[str, list[str]]:
        return {node: sorted(others) for node, others in self.graph.neighbours.items()}


def minimal_separators(graph: AnyGraph, sides: Statement) -> Iterator[frozenset[str]]:
    """Those with no node to spare. Each next one comes from pushing past a node of an earlier."""
    ends = _TwoEnds(graph, sides)
    first = ends.nearest_separator({ends.start})
    found = [] if first is None else [first]
    seen = set(found)
    for separator in found:
        yield separator
        side = ends.graph.reachable([ends.start], separator)
        for node in sorted(separator):
            pushed = ends.nearest_separator(side | {node})
            if pushed is not None and pushed not in seen:
                seen.add(pushed)
                found.append(pushed)


def smallest_separator(graph: AnyGraph, sides: Statement) -> frozenset[str] | None:
    """One with the fewest nodes: a minimum cut."""
    ends = _TwoEnds(graph, sides)
    first = ends.nearest_separator({ends.start})
    if first is None or len(first) <= 1:
        return first
    import networkx as nx

    return frozenset(nx.minimum_node_cut(nx.Graph(ends.links()), ends.start, ends.end))


def disjoint_paths(graph: UndirectedGraph, sides: Statement) -> list[tuple[str, ...]]:
    """As many paths between the sides as there can be without a shared inner node.

    By Menger's theorem a smallest separator has just as many nodes. It must have some.
    """
    import networkx as nx

    def beside(node: str, side: tuple[str, ...]) -> str:
        return next(own for own in side if graph.joins(own, node))

    ends = _TwoEnds(graph, sides)
    found = nx.node_disjoint_paths(nx.Graph(ends.links()), ends.start, ends.end)
    return [(beside(p[1], sides.left), *p[1:-1], beside(p[-2], sides.right)) for p in found]


def separates(graph: AnyGraph, sides: Statement, nodes: Collection[str]) -> bool:
    return set(nodes).isdisjoint(sides.left + sides.right) and is_separated(
        graph, Statement(sides.left, sides.right, tuple(nodes))
    )


def is_minimal_separator(graph: AnyGraph, sides: Statement, nodes: frozenset[str]) -> bool:
    """If a proper subset separates, then one does that lacks just one node."""
    spare = (node for node in nodes if separates(graph, sides, nodes - {node}))
    return separates(graph, sides, nodes) and next(spare, None) is None


def _pieces(graph: UndirectedGraph, removed: Collection[str]) -> Iterator[frozenset[str]]:
    seen = set(removed)
    for node in graph.nodes:
        if node not in seen:
            piece = frozenset(graph.reachable([node], removed))
            seen |= piece
            yield piece


def cut_statements(graph: UndirectedGraph) -> Iterator[Statement]:
    """Separations that give all the others without the axiom of intersection. They may be many.

    Each sets a piece that a minimal separator leaves, and that touches all of it, against all the
    rest. The separators come as in Berry, Bordat and Cogis (1999): those next to a node first.
    """
    removals = [{node, *own} for node, own in graph.neighbours.items()]
    seen: set[frozenset[str]] = set()
    for removed in removals:
        for separator in (blanket(graph, piece) for piece in _pieces(graph, removed)):
            if separator in seen:
                continue
            seen.add(separator)
            given, pieces = graph.in_order(separator), list(_pieces(graph, separator))
            removals += ({*given, *graph.neighbours[node]} for node in given)
            # Of two pieces, the second says what the first does.
            for piece in pieces[: 1 if len(pieces) == 2 else None]:
                if blanket(graph, piece) == separator:
                    rest = graph.in_order(set(graph.nodes) - piece - separator)
                    yield Statement(graph.in_order(piece), rest, given)
