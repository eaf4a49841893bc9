"""Sentences that say where a graph in an answer goes wrong."""

from collections.abc import Sequence

from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.paths import path_text
from symbn.graph.markov import dag_with
from symbn.graph.orientation import Oriented, Triple
from symbn.model.dag import Cycle, Dag
from symbn.render.documents import plain
from symbn.topics.graphs.working.edges import collider
from symbn.topics.graphs.working.orienting import reason_for
from symbn.topics.independence.questions.objections import graph_text, left_out


def direction_flaw(right: Oriented, immoralities: Sequence[Triple], claimed: Graph) -> str:
    """For an answer with the right skeleton: the first arrow that it lacks, or one too many."""
    given, arrows = set(claimed.arrows), right.graph.directed
    for a, child, b in immoralities:
        if (a, child) in arrows and (b, child) in arrows and not {(a, child), (b, child)} <= given:
            return f"{path_text(collider((a, child, b)))} is an immorality, and keeps its arrows."
    if missed := [step for own in right.rounds for step in own if step.arrow not in given]:
        return plain((*reason_for(missed[0]), "."))
    a, b = next(arrow for arrow in claimed.arrows if arrow not in arrows)
    return f"Nothing forces {a} -> {b}, so that edge stays undirected."


def as_dag(claimed: Graph, nodes: tuple[str, ...]) -> Dag | str:
    """One graph of an answer as a DAG on these nodes, or else why it is none."""
    if extra := sorted(claimed.nodes.difference(nodes)):
        return f"{extra[0]} is not among the variables of these graphs."
    try:
        return dag_with(nodes, claimed.arrows)
    except Cycle as cycle:
        return f"{' -> '.join(cycle.nodes)} is a cycle."


def missing_graphs(right: list[Dag], claimed: Graphs) -> str:
    named = {own.edge_set() for own in claimed.graphs}
    missing = [dag for dag in right if frozenset(dag.edges) not in named]
    return left_out([graph_text(Graph.of(dag)) for dag in missing])
