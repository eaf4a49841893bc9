"""Many DAGs on the same nodes: those of an equivalence class, and all there are."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symbn.model.dag import Dag


def class_members(dag: Dag) -> Iterator[Dag]:
    """The DAGs that are Markov equivalent to this one, itself first.

    An arrow A → B is covered if B's other parents are just A's. Reversing it stays in the class,
    and such reversals lead to every member (Chickering, 1995).
    """
    rank = {node: place for place, node in enumerate(dag.parents)}
    members, seen = [dag], {frozenset(dag.edges)}
    yield dag
    for member in members:
        parents, edges = member.parents, frozenset(member.edges)
        for a, b in member.edges:
            if len(parents[b]) != len(parents[a]) + 1 or {a, *parents[a]} != {*parents[b]}:
                continue
            if (turned := edges ^ {(a, b), (b, a)}) not in seen:
                seen.add(turned)
                above = sorted((*parents[a], b), key=rank.__getitem__)
                members.append(Dag({**parents, a: above, b: parents[a]}))
                yield members[-1]


def all_dags(nodes: Sequence[str]) -> Iterator[Dag]:
    """Every DAG on the nodes."""
    pairs = list(combinations(nodes, 2))

    def grown(
        done: int, parents: dict[str, tuple[str, ...]], above: dict[str, set[str]]
    ) -> Iterator[Dag]:
        """`above` holds each node with its ancestors."""
        if done == len(pairs):
            yield Dag(parents)
            return
        yield from grown(done + 1, parents, above)
        for a, b in pairs[done], pairs[done][::-1]:
            if b not in above[a]:
                wider = {node: own | above[a] if b in own else own for node, own in above.items()}
                yield from grown(done + 1, {**parents, b: (*parents[b], a)}, wider)

    return grown(0, dict.fromkeys(nodes, ()), {node: {node} for node in nodes})
