"""Sentences that say where a graph in an answer goes wrong."""

from collections.abc import Sequence

from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.paths import path_text
from symbn.graph.markov import dag_with
from symbn.graph.orientation import Oriented, Triple
from symbn.model.dag import Cycle, Dag
from symbn.render.documents import plain
from symbn.topics.graphs.working.edges import both_ways, collider
from symbn.topics.graphs.working.orienting import reason_for


def skeleton_flaw(right: Graph, claimed: Graph) -> str | None:
    """How the edges of an answer differ from the right ones, directions apart."""
    ours, theirs = ([*own.arrows, *own.lines] for own in (right, claimed))
    for edges, others, verb in (theirs, ours, "does not belong"), (ours, theirs, "is missing"):
        joined = both_ways(others)
        if odd := next((edge for edge in edges if edge not in joined), None):
            return f"The edge between {odd[0]} and {odd[1]} {verb}."
    extra = sorted(claimed.nodes - right.nodes)
    return f"{extra[0]} is not in this graph." if extra else None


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


def graph_text(graph: Graph) -> str:
    return ", ".join(graph.value) or "the graph without edges"


def missing_graphs(right: list[Dag], claimed: Graphs) -> str:
    named = {own.edge_set() for own in claimed.graphs}
    missing = [dag for dag in right if frozenset(dag.edges) not in named]
    more = f"; and {len(missing) - 1:,} more" if missing[1:] else ""
    return f"This leaves out {graph_text(Graph.of(missing[0]))}{more}."
