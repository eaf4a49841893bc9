"""Whether an effect is identifiable: Tian and Pearl (2002), and Shpitser and Pearl (2006).

Q[C] is the distribution of a set C when all else is set. It is known for each district of the
graph. From Q[T] follows Q[A] for a set A that holds its ancestors in T, and from Q[A] that of each
district of A. An effect is a sum of products of such factors, and is identifiable just when this
narrowing reaches each of them. Where it sticks, there is a hedge.
"""

from dataclasses import replace
from typing import NamedTuple

from symbn.graph.projection import Nodes, Projection
from symbn.proof.kernel.formulas import Term


class Hedge(NamedTuple):
    """Two districts of ancestors of the `inner` one. Only the `outer` holds an action."""

    inner: Nodes
    outer: Nodes


def narrowing(graph: Projection, district: Nodes) -> list[Nodes]:
    """Sets of ancestors and districts in turn. The last is `district`, unless that has a hedge."""
    sets = [graph.ancestors(district, graph.nodes)]
    sets.append(graph.district(district, sets[-1]))
    while sets[-1] != district:
        narrower = (graph.district if len(sets) % 2 else graph.ancestors)(district, sets[-1])
        if narrower == sets[-1]:
            break
        sets.append(narrower)
    return sets


def affecting(graph: Projection, term: Term) -> Nodes:
    """The outcome and its ancestors, once the actions are cut off."""
    return graph.ancestors(term.outcome, graph.nodes - term.actions)


def may_set(graph: Projection, term: Term, names: Nodes) -> bool:
    """Whether rule 2 turns these observations into actions."""
    given = term.actions | (term.seen - names)
    return names.isdisjoint(graph.touched(term.outcome, given, term.actions, names))


def with_most_actions(graph: Projection, term: Term) -> Term:
    for name in graph.in_order(term.seen):
        if may_set(graph, term, frozenset([name])):
            term = replace(term, actions=term.actions | {name}, seen=term.seen - {name})
    return term


def joint_effect(graph: Projection, term: Term) -> Term:
    """The effect without conditions that is identifiable just when this one is."""
    term = with_most_actions(graph, term)
    return Term(term.outcome | term.seen, term.actions)


def narrowings(graph: Projection, term: Term) -> dict[Nodes, list[Nodes]]:
    """For each district that an effect without conditions is made of."""
    return {own: narrowing(graph, own) for own in graph.districts(affecting(graph, term))}


def find_hedge(graph: Projection, term: Term) -> Hedge | None:
    found = narrowings(graph, joint_effect(graph, term)).items()
    return next((Hedge(own, sets[-1]) for own, sets in found if sets[-1] != own), None)


def _depth(graph: Projection, term: Term) -> int | None:
    """The length of the longest narrowing, or None if one sticks."""
    found = narrowings(graph, term).items()
    return None if any(sets[-1] != own for own, sets in found) else max(len(s) for _, s in found)


def without_spare(graph: Projection, term: Term) -> Projection:
    """With each variable hidden that an identifiable effect without conditions can do without."""
    graph = graph.on(graph.ancestors(term.names, graph.nodes))
    depth = _depth(graph, term)
    assert depth is not None
    for name in graph.in_order(graph.nodes - term.names):
        own = _depth(smaller := graph.hiding(name), term)
        if own is not None and own <= depth:
            graph, depth = smaller, own
    return graph
