"""Whether the joint table beside a causal graph has the independences that the graph claims."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from flint import fmpq

from symbn.graph.projection import Projection
from symbn.graph.separation import reachable
from symbn.model.causal_graph import CausalGraph
from symbn.model.causes import Causes
from symbn.model.network import Network
from symbn.model.statement import Statement

_MOST_FOR_EVERY_SET = 7
"""With more variables, only each one's independence of its predecessors is tested."""


def _claimed(model: CausalGraph) -> Iterator[Statement]:
    """The plainest first."""
    causes, names = model.causes, model.causes.observed
    for size in range(len(names) - 1) if len(names) <= _MOST_FOR_EVERY_SET else ():
        for given in combinations(names, size):
            for name in (own for own in names if own not in given):
                reached = reachable(causes.full, [name], given).union(given)
                if apart := tuple(own for own in names if own not in reached):
                    yield Statement((name,), apart, given)
    graph = Projection.of(causes)
    for place, name in enumerate(names):
        family = graph.district([name], frozenset(names[: place + 1]))
        near = family | graph.parents_of(family)
        if apart := tuple(own for own in names[:place] if own not in near):
            yield Statement((name,), apart, tuple(own for own in names[:place] if own in near))


def _holds(
    worlds: Mapping[tuple[str, ...], fmpq], names: Sequence[str], statement: Statement
) -> bool:
    parts = statement.left, statement.right, statement.given
    places = [[names.index(name) for name in part] for part in parts]
    whole, lefts, rights, givens = (defaultdict[object, fmpq](fmpq) for _ in range(4))
    keys = set()
    for states, value in worlds.items():
        keys.add(key := tuple(tuple(states[at] for at in own) for own in places))
        x, y, z = key
        whole[key] += value
        lefts[x, z] += value
        rights[y, z] += value
        givens[z] += value
    # Both sides sum to the same, so a world that is left out shows in those that are listed.
    return all(whole[x, y, z] * givens[z] == lefts[x, z] * rights[y, z] for x, y, z in keys)


def contradiction(model: CausalGraph) -> Statement | None:
    """A d-separation that a joint of fractions breaks, with as few variables as will show it."""
    if model.joint is None or not model.joint.has_only_fractions:
        return None
    worlds = {states: fmpq(p.p, p.q) for states, p in model.joint.worlds.items() if p}
    names = [variable.name for variable in model.variables]
    for claim in _claimed(model):
        if not _holds(worlds, names, claim):
            pairs = (Statement(claim.left, (name,), claim.given) for name in claim.right)
            return next((own for own in pairs if not _holds(worlds, names, own)), claim)
    return None


def left_out(causes: Causes, tables: Network) -> Statement | None:
    """An independence that the product of these tables would have, and that the graph does not."""
    order = tables.dag.order
    for place, name in enumerate(order):
        given = tables.dag.parents[name]
        reached = reachable(causes.full, [name], given)
        if other := next((own for own in order[:place] if own in reached), None):
            return Statement((name,), (other,), given)
    return None
