"""What can be read off a graph node by node: Markov statements, blankets, the moral graph."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from symbn.graph.separation import AnyGraph, nodes_of, reachable
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph


def in_order(graph: AnyGraph, names: Collection[str]) -> tuple[str, ...]:
    """In the order of the model."""
    chosen = set(names)
    return tuple(node for node in nodes_of(graph) if node in chosen)


def edges_in_order(dag: Dag) -> list[tuple[str, str]]:
    """By parent and then by child, in the order of the model."""
    return [(parent, child) for parent, own in dag.children.items() for child in own]


def lone_nodes(dag: Dag) -> list[str]:
    return [node for node, own in dag.parents.items() if not own and not dag.children[node]]


def markov_statement(graph: AnyGraph, node: str) -> Statement | None:
    """The local statement of a node, or None if that would have an empty side.

    Given its parents, the node is independent of its other non-descendants. Where there are no
    arrows: given its neighbours, of all the rest.
    """
    if isinstance(graph, Dag):
        given, excluded = graph.parents[node], graph.with_descendants([node])
    else:
        given, excluded = graph.neighbours[node], {node}
    excluded.update(given)
    others = tuple(other for other in nodes_of(graph) if other not in excluded)
    return Statement((node,), others, given) if others else None


def local_statements(graph: AnyGraph) -> Iterator[Statement]:
    return filter(None, (markov_statement(graph, node) for node in nodes_of(graph)))


def pairwise_statements(graph: UndirectedGraph) -> Iterator[Statement]:
    """Any two nodes that no edge joins are independent, given all the rest."""
    for a, b in combinations(graph.nodes, 2):
        if not graph.joins(a, b):
            yield Statement((a,), (b,), tuple(n for n in graph.nodes if n not in (a, b)))


def ordered_statements(dag: Dag) -> Iterator[Statement]:
    """Each node against the earlier ones only. Together they say all that the graph says."""
    for place, node in enumerate(dag.order):
        if others := tuple(n for n in dag.order[:place] if n not in dag.parents[node]):
            yield Statement((node,), others, dag.parents[node])


def blanket_parts(dag: Dag, nodes: Collection[str]) -> tuple[set[str], set[str], set[str]]:
    """Parents, children, and the children's other parents."""
    children = {child for node in nodes for child in dag.children[node]}.difference(nodes)
    parents, partners = (
        {parent for node in group for parent in dag.parents[node]}.difference(nodes)
        for group in (nodes, children)
    )
    return parents, children, partners


def blanket(graph: AnyGraph, nodes: Collection[str]) -> frozenset[str]:
    if isinstance(graph, Dag):
        return frozenset().union(*blanket_parts(graph, nodes))
    return frozenset(other for node in nodes for other in graph.neighbours[node]).difference(nodes)


def touched(graph: AnyGraph, sources: Collection[str], given: Collection[str]) -> set[str]:
    """The given nodes at which the ball arrives. The others tell nothing more of the sources."""
    passed, observed = reachable(graph, sources, given), set(given)
    if isinstance(graph, UndirectedGraph):
        return set(blanket(graph, passed))
    from_above = {child for node in passed for child in graph.children[node]} & observed
    # The ball goes up from a node only if it came from below: from a source or by a bounce.
    bounced = (parent for node in from_above for parent in graph.parents[node])
    rising = {*sources, *bounced}
    pending = list(rising - observed)
    while pending:
        fresh = set(graph.parents[pending.pop()]) - rising
        rising |= fresh
        pending += fresh - observed
    return from_above | (rising & observed)


def only_in(first: AnyGraph, second: AnyGraph) -> Statement | None:
    """A separation of two nodes that the first graph has and the second lacks, if there is any.

    Separation of either kind obeys the five axioms, by which a few statements give all the others.
    """
    for claim in ordered_statements(first) if isinstance(first, Dag) else local_statements(first):
        reached = reachable(second, claim.left, claim.given)
        for other in claim.right:
            if other in reached:
                return Statement(claim.left, (other,), claim.given)
    return None


def moral_graph(dag: Dag, nodes: Collection[str]) -> UndirectedGraph:
    """That of these nodes, which must hold their own ancestors."""
    return UndirectedGraph.of_scopes(nodes, ((*dag.parents[node], node) for node in nodes))


def marriages(dag: Dag, nodes: Iterable[str]) -> dict[tuple[str, str], str]:
    """Each two parents of one of these nodes that no edge joins, with their first such child."""
    found: dict[tuple[str, str], str] = {}
    for child in nodes:
        for a, b in unjoined_parents(dag, child):
            found.setdefault((b, a) if (b, a) in found else (a, b), child)
    return found


def unjoined_parents(dag: Dag, child: str) -> Iterator[tuple[str, str]]:
    pairs = combinations(dag.parents[child], 2)
    return ((a, b) for a, b in pairs if a not in dag.parents[b] and b not in dag.parents[a])


def elementary_statements(names: Sequence[str]) -> Iterator[Statement]:
    """Every statement about two single variables, those with less given first."""
    for size in range(len(names) - 1):
        for a, b in combinations(names, 2):
            for given in combinations([name for name in names if name not in (a, b)], size):
                yield Statement((a,), (b,), given)


def dag_with(nodes: Iterable[str], edges: Iterable[tuple[str, str]]) -> Dag:
    parents: dict[str, dict[str, None]] = {node: {} for node in nodes}
    for parent, child in edges:
        parents[child][parent] = None
    return Dag(parents)
