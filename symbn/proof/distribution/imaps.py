"""Graphs that fit a source of independences. An I-map claims only independences that hold."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from symbn.graph.markov import dag_with, elementary_statements, only_in, ordered_statements, touched
from symbn.graph.separation import AnyGraph, is_separated, neighbours_of, nodes_of
from symbn.inference.conditioned import Options
from symbn.inference.conversion import with_tables_from
from symbn.model.base import Model
from symbn.model.constructors import bare_graph
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.progress import SILENT, Progress
from symbn.proof.distribution.deciding import is_bare_above
from symbn.proof.distribution.independences import Holds

_Edges = frozenset[tuple[str, str]]


def false_claim(dag: Dag, holds: Holds) -> Statement | None:
    """A d-separation that does not hold, about two variables if possible. An I-map has none."""
    for statement in ordered_statements(dag):
        if not holds(statement):
            pairs = (Statement(statement.left, (n,), statement.given) for n in statement.right)
            return next((pair for pair in pairs if not holds(pair)), statement)
    return None


def missed_independence(
    graph: AnyGraph, holds: Holds, progress: Progress = SILENT
) -> Statement | None:
    """One that holds and is no separation. An I-map without any is a perfect map.

    Pairs are enough: sets that are independent and not separated hold such a pair.
    """
    statements = list(elementary_statements(list(nodes_of(graph))))
    connected = (s for s in progress.over(statements, "deciding") if not is_separated(graph, s))
    return next(filter(holds, connected), None)


def without_one(nodes: tuple[str, ...], screen: Iterable[str], member: str) -> Statement:
    """The statement that a screen, such as the nodes' parents, can spare this member."""
    return Statement(nodes, (member,), tuple(other for other in screen if other != member))


def spare_edge(dag: Dag, holds: Holds) -> Statement | None:
    """In an I-map, `child ⊥ parent | the other parents` for an edge that it can do without."""
    statements = (without_one((child,), dag.parents[child], parent) for parent, child in dag.edges)
    return next(filter(holds, statements), None)


def screening_set(nodes: tuple[str, ...], others: Sequence[str], holds: Holds) -> tuple[str, ...]:
    """A minimal set of the others, given which the nodes are independent of the rest of them.

    One pass is enough: by weak union, one that is needed once stays needed.
    """
    kept = tuple(others)
    for other in others:
        if holds(spared := without_one(nodes, kept, other)):
            kept = spared.given
    return kept


def minimal_imap(order: Sequence[str], holds: Holds, known: AnyGraph | None = None) -> Dag:
    """Each variable gets as parents a minimal set of earlier ones that screens off the rest.

    `known` is an I-map, if one is at hand; it rules out most candidates without any numbers.
    """
    parents: dict[str, Sequence[str]] = {}
    for place, node in enumerate(order):
        earlier = order[:place]
        if known is not None:
            near = touched(known, [node], earlier)
            earlier = [name for name in earlier if name in near]
        parents[node] = screening_set((node,), earlier, holds)
    return Dag(parents)


def lost_separations(own: AnyGraph, imap: AnyGraph) -> list[Statement]:
    """Separations of a graph that an I-map lacks, each with a minimal condition.

    There is one for each two nodes that only the I-map joins, if its nodes can separate them. For
    an I-map on all the nodes, the list is empty only if nothing is lost.
    """
    names, found = nodes_of(imap), []
    for a, b in (edge for edge in imap.edges if edge[1] not in neighbours_of(own, edge[0])):
        useful = own.with_ancestors((a, b)) if isinstance(own, Dag) else names
        given = tuple(name for name in names if name in useful and name not in (a, b))
        if is_separated(own, Statement((a,), (b,), given)):
            near = touched(own, [b], touched(own, [a], given))
            found.append(Statement((a,), (b,), tuple(name for name in given if name in near)))
    other = only_in(own, imap) if not found and len(names) == len(nodes_of(own)) else None
    return [other] if other else found


def network_on(dag: Dag, model: Model, options: Options) -> Model:
    """An I-map with the tables that the model gives it. That of a bare graph is bare too."""
    if model.is_continuous:
        return model.on_graph(dag)
    graph = bare_graph(dag.edges, map(model.variable, dag.parents))
    if is_bare_above(model, dag.parents):
        return graph
    return with_tables_from(model, graph, options)


def sparsest_imaps(names: Sequence[str], holds: Holds) -> list[Dag]:
    """All I-maps with the fewest edges. One on a set is one on a smaller set, and a last node."""

    def fewest_parents(node: str, earlier: tuple[str, ...]) -> list[tuple[str, ...]]:
        for size in range(len(earlier)):
            found = [
                parents
                for parents in combinations(earlier, size)
                if holds(Statement((node,), tuple(n for n in earlier if n not in parents), parents))
            ]
            if found:
                return found
        return [earlier]

    def extended(nodes: tuple[str, ...]) -> Iterator[_Edges]:
        for last in nodes:
            earlier = tuple(node for node in nodes if node != last)
            for parents in fewest_parents(last, earlier):
                yield from (edges | {(p, last) for p in parents} for edges in best(earlier))

    @cache
    def best(nodes: tuple[str, ...]) -> set[_Edges]:
        graphs = set(extended(nodes)) or {frozenset()}
        fewest = min(map(len, graphs))
        return {edges for edges in graphs if len(edges) == fewest}

    return [dag_with(names, edges) for edges in sorted(map(sorted, best(tuple(names))))]
