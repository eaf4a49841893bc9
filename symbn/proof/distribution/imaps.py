"""Graphs that fit a source of independences. An I-map claims only independences that hold."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from symbn.graph.markov import dag_with, elementary_statements, ordered_statements, touched
from symbn.graph.separation import is_separated
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.independences import Holds, check_count

MOST_FOR_SPARSEST = 7

_Edges = frozenset[tuple[str, str]]


def false_claim(dag: Dag, holds: Holds) -> Statement | None:
    """A d-separation that does not hold, about two variables if possible. An I-map has none."""
    for statement in ordered_statements(dag):
        if not holds(statement):
            pairs = (Statement(statement.left, (n,), statement.given) for n in statement.right)
            return next((pair for pair in pairs if not holds(pair)), statement)
    return None


def missed_independence(dag: Dag, holds: Holds) -> Statement | None:
    """One that holds and is no d-separation. An I-map without any is a perfect map."""
    statements = elementary_statements(list(dag.parents))
    return next((s for s in statements if not is_separated(dag, s) and holds(s)), None)


def _without(node: str, parents: Iterable[str], parent: str) -> Statement:
    return Statement((node,), (parent,), tuple(other for other in parents if other != parent))


def spare_edge(dag: Dag, holds: Holds) -> Statement | None:
    """In an I-map, `child ⊥ parent | the other parents` for an edge that it can do without."""
    statements = (_without(child, dag.parents[child], parent) for parent, child in dag.edges)
    return next(filter(holds, statements), None)


def minimal_imap(order: Sequence[str], holds: Holds, known: Dag | None = None) -> Dag:
    """Each variable gets as parents a minimal set of earlier ones that screens off the rest.

    `known` is an I-map, if one is at hand; it rules out most candidates without any numbers. One
    pass is enough: by weak union, a parent that is needed once stays needed.
    """
    parents: dict[str, Sequence[str]] = {}
    for place, node in enumerate(order):
        own = order[:place]
        if known is not None:
            near = touched(known, [node], own)
            own = [name for name in own if name in near]
        for parent in list(own):
            statement = _without(node, own, parent)
            own = statement.given if holds(statement) else own
        parents[node] = own
    return Dag(parents)


def sparsest_imaps(names: Sequence[str], holds: Holds) -> list[Dag]:
    """All I-maps with the fewest edges. One on a set is one on a smaller set, and a last node."""
    check_count(names, "sparsest", MOST_FOR_SPARSEST)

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
