"""d-separation, by Bayes ball.

A path is blocked by an observed variable on it, unless both arrows point into that variable. Such
a collider blocks the path unless it, or a descendant of it, is observed. X and Y are d-separated
if all paths between them are blocked; then they are independent whatever the tables hold.

The ball finds all open paths at once. It passes through an unobserved node in every way but from
parent to parent, and an observed node only bounces it from a parent back to the parents. It
crosses each edge at most once in each direction, so the time is linear in the size of the graph.
"""

from collections.abc import Iterable

from symbn.model.dag import Dag
from symbn.model.statement import Statement


def reachable(dag: Dag, sources: Iterable[str], given: Iterable[str]) -> set[str]:
    """The unobserved nodes with an open path from a source, the sources included."""
    observed = set(given)
    sent_up: set[str] = set()
    sent_down: set[str] = set()
    balls = [(source, True) for source in sources]
    while balls:
        node, from_child = balls.pop()
        if from_child != (node in observed) and node not in sent_up:
            sent_up.add(node)
            balls += ((parent, True) for parent in dag.parents[node])
        if node not in observed and node not in sent_down:
            sent_down.add(node)
            balls += ((child, False) for child in dag.children[node])
    return sent_down


def is_separated(dag: Dag, statement: Statement) -> bool:
    return reachable(dag, statement.left, statement.given).isdisjoint(statement.right)
