"""Two graphs on the same nodes: whether they say the same, and turning an arrow round.

They have the same d-separations exactly if they have the same skeleton and the same
v-structures A → C ← B, in which no edge joins A and B (Verma and Pearl, 1990).
"""

from dataclasses import dataclass
from typing import Literal

from symbn.errors import QuestionError
from symbn.graph.markov import unjoined_parents
from symbn.model.dag import Cycle, Dag


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Literal["edge", "v-structure"]
    nodes: tuple[str, ...]
    in_first: bool
    """Which of the two graphs has it."""


def v_structures(dag: Dag) -> list[tuple[str, str, str]]:
    return [(a, child, b) for child in dag.parents for a, b in unjoined_parents(dag, child)]


def difference(first: Dag, second: Dag) -> Difference | None:
    """Why the graphs are not Markov equivalent, or None if they are."""
    both = (first, second, True), (second, first, False)
    for one, other, in_first in both:
        for a, b in one.edges:
            if a not in other.parents[b] and b not in other.parents[a]:
                return Difference("edge", (a, b), in_first)
    for one, other, in_first in both:
        for a, child, b in v_structures(one):
            if a not in other.parents[child] or b not in other.parents[child]:
                return Difference("v-structure", (a, child, b), in_first)
    return None


def with_arc_reversed(dag: Dag, parent: str, child: str) -> Dag:
    """Each of the two takes on the other's parents, so that the graph loses no distribution."""
    if parent not in dag.parents[child]:
        turned = f" It has {child} -> {parent}." if child in dag.parents[parent] else ""
        raise QuestionError(f"the graph has no arrow {parent} -> {child}.{turned}")
    shared = [node for node in dag.parents[parent] + dag.parents[child] if node != parent]
    shared = list(dict.fromkeys(shared))
    try:
        Dag({**dag.parents, child: shared, parent: [*dag.parents[parent], child]})
    except Cycle as cycle:
        raise QuestionError(
            f"reversing {parent} -> {child} would make a cycle, since another directed path "
            f"joins them, through {next(n for n in cycle.nodes if n not in (parent, child))}. "
            "Reverse an arrow of that path first."
        ) from None
    return Dag({**dag.parents, child: shared, parent: [*shared, child]})
