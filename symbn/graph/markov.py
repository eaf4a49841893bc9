"""What can be read off a graph node by node: Markov statements, blankets, the moral graph."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from symbn.graph.separation import reachable
from symbn.model.dag import Dag
from symbn.model.statement import Statement


def in_order(dag: Dag, names: Collection[str]) -> tuple[str, ...]:
    """In the order of the model."""
    chosen = set(names)
    return tuple(node for node in dag.parents if node in chosen)


def edges_in_order(dag: Dag) -> list[tuple[str, str]]:
    """By parent and then by child, in the order of the model."""
    return [(parent, child) for parent, own in dag.children.items() for child in own]


def lone_nodes(dag: Dag) -> list[str]:
    return [node for node, own in dag.parents.items() if not own and not dag.children[node]]


def markov_statement(dag: Dag, node: str) -> Statement | None:
    """The node is independent of its other non-descendants, if it has any, given its parents."""
    excluded = dag.with_descendants([node]).union(dag.parents[node])
    others = tuple(other for other in dag.parents if other not in excluded)
    return Statement((node,), others, dag.parents[node]) if others else None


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


def blanket(dag: Dag, nodes: Collection[str]) -> frozenset[str]:
    return frozenset().union(*blanket_parts(dag, nodes))


def touched(dag: Dag, sources: Collection[str], given: Collection[str]) -> set[str]:
    """The given nodes at which the ball arrives. The others tell nothing more of the sources."""
    passed, observed = reachable(dag, sources, given), set(given)
    from_above = {child for node in passed for child in dag.children[node]} & observed
    # The ball goes up from a node only if it came from below: from a source or by a bounce.
    bounced = (parent for node in from_above for parent in dag.parents[node])
    rising = {*sources, *bounced}
    pending = list(rising - observed)
    while pending:
        fresh = set(dag.parents[pending.pop()]) - rising
        rising |= fresh
        pending += fresh - observed
    return from_above | (rising & observed)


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
