"""Sentences that say where a list of statements, a set or a graph in an answer goes wrong."""

from collections.abc import Callable, Iterable, Sequence

from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.paths import path_text
from symbn.asking.shapes.sets import set_text
from symbn.errors import listing
from symbn.graph.paths import open_path
from symbn.graph.separation import AnyGraph, is_separated, nodes_of, path_around, separation_word
from symbn.graph.separators import separates
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.triples import names_in
from symbn.topics.independence.working.blocking import line
from symbn.topics.independence.working.valves import path_of


def left_out(missing: Sequence[object]) -> str:
    """Names the first, and counts the others."""
    more = f"; and {len(missing) - 1:,} more" if missing[1:] else ""
    return f"This leaves out {missing[0]}{more}."


def graph_text(graph: Graph) -> str:
    return ", ".join(graph.value) or "the graph without edges"


def _beyond(graph: AnyGraph, names: Iterable[str]) -> str | None:
    extra = [name for name in names if name not in nodes_of(graph)]
    return f"{extra[0]} lies beyond the steps that are asked about." if extra else None


def open_path_text(graph: AnyGraph, statement: Statement) -> str:
    """A path that shows the statement to be no separation."""
    if isinstance(graph, Dag):
        trail = open_path(graph, statement)
        assert trail is not None
        return path_text(path_of(trail))
    return path_text(line(*path_around(graph, statement) or ()))


def no_separation(graph: AnyGraph, statement: Statement) -> str | None:
    """Why the graph does not show the statement, or None if it does."""
    if beyond := _beyond(graph, names_in(statement)):
        return beyond
    if is_separated(graph, statement):
        return None
    path = open_path_text(graph, statement)
    return f"{statement} is no {separation_word(graph)}: the path {path} is open."


def list_flaw(
    right: Sequence[Statement], claimed: Sequence[Statement], why_not: Callable[[Statement], str]
) -> str:
    """For two lists that differ: why the first statement too many is one, or what is missing."""
    known, named = ({own.key for own in listed} for listed in (right, claimed))
    if extra := [own for own in claimed if own.key not in known]:
        return why_not(extra[0])
    return left_out(list({own.key: own for own in right if own.key not in named}.values()))


def separator_flaw(graph: AnyGraph, sides: Statement, nodes: tuple[str, ...]) -> str | None:
    """Why the nodes are no minimal separator, or None if they are one."""
    if beyond := _beyond(graph, nodes):
        return beyond
    if own := [node for node in nodes if node in sides.left + sides.right]:
        return f"{own[0]} is one of the variables to be separated, and so is in no separator."
    if not separates(graph, sides, nodes):
        path = open_path_text(graph, Statement(sides.left, sides.right, nodes))
        return f"Given {listing(nodes) or 'nothing'}, the path {path} is open."
    for node in nodes:
        if separates(graph, sides, set(nodes) - {node}):
            return f"{set_text(nodes)} separates them, but is not minimal: {node} can be spared."
    return None


def skeleton_flaw(right: Graph, claimed: Graph) -> str | None:
    """How the edges of an answer differ from the right ones, directions apart."""
    ours, theirs = ([*own.arrows, *own.lines] for own in (right, claimed))
    for edges, others, verb in (theirs, ours, "does not belong"), (ours, theirs, "is missing"):
        joined = set(map(frozenset, others))
        if odd := next((edge for edge in edges if frozenset(edge) not in joined), None):
            return f"The edge between {odd[0]} and {odd[1]} {verb}."
    extra = sorted(claimed.nodes - right.nodes)
    return f"{extra[0]} is not in this graph." if extra else None
