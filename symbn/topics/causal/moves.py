"""Ways from one probability to another by the three rules, as the terms on the way."""

from dataclasses import replace

from symbn.graph.projection import Nodes, Projection
from symbn.proof.kernel.formulas import Term
from symbn.topics.causal.hedges import may_set


def _may_drop(graph: Projection, term: Term, actions: Nodes) -> bool:
    """By rule 3."""
    rest = term.actions - actions
    cut = rest | (actions - graph.ancestors(term.seen, graph.nodes - rest))
    return actions.isdisjoint(graph.touched(term.outcome, rest | term.seen, cut))


def _observing(term: Term, actions: Nodes) -> Term:
    return Term(term.outcome, term.actions - actions, term.seen | actions)


def _path(start: Term, *terms: Term) -> list[Term]:
    """Without the steps that change nothing."""
    return [own for before, own in zip((start, *terms), terms, strict=False) if own != before]


def without_observations(graph: Projection, term: Term) -> list[Term]:
    """By rule 1, without those that do not matter."""
    touched = graph.touched(term.outcome, term.actions | term.seen, term.actions)
    return _path(term, replace(term, seen=term.seen & touched))


def without_actions(graph: Projection, term: Term) -> list[Term]:
    """By rule 3, without those that do not matter: in one step, if that is allowed."""
    path = [term]
    # An action on a parent of the outcome never goes, and most actions here are such.
    for name in graph.in_order(term.actions - graph.parents_of(term.outcome)):
        if _may_drop(graph, path[-1], one := frozenset([name])):
            path.append(replace(path[-1], actions=path[-1].actions - one))
    is_one = path[2:] and _may_drop(graph, term, term.actions - path[-1].actions)
    return path[-1:] if is_one else path[1:]


def trimmed(graph: Projection, term: Term) -> list[Term]:
    path = [term]
    while True:
        length = len(path)
        path += without_actions(graph, path[-1])
        path += without_observations(graph, path[-1])
        if len(path) == length:
            return path[1:]


def to_observation(graph: Projection, term: Term) -> list[Term] | None:
    """To a term without actions, if the rules lead there without a sum."""
    path = [term, *trimmed(graph, term)]
    while (last := path[-1]).actions:
        groups = last.actions, *(frozenset([name]) for name in graph.in_order(last.actions))
        group = next((own for own in groups if may_set(graph, _observing(last, own), own)), None)
        if group is None:
            return None
        path.append(_observing(last, group))
        path += trimmed(graph, path[-1])
    return path[1:]


def towards(term: Term, target: Term) -> list[Term]:
    """For two terms that differ only outside the district of their outcome.

    What is no longer seen is set, then actions come and go, and last some are seen in their place.
    """
    seen, outcome = term.seen & target.seen, term.outcome
    old, new = (own.actions | (own.seen - seen) for own in (term, target))
    between = (Term(outcome, actions, seen) for actions in (old, old | new, new))
    return _path(term, *between, target)
