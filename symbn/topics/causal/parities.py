"""Two models on a hedge that agree on all that is observed, as sums of parities.

Every variable and hidden bit is +1 or -1. A variable is +1 with the chance (1 + m) / 2, where m is
a weighted sum of products of its inputs. The hidden bits of a spanning tree of the hedge each go to
two variables, so a product that has any of them is seen only if the whole tree takes part.

In the first model they all do, and the parity of some observed variables is biased. In the second,
the inner district makes the same bias by itself. Setting a variable of the outer district destroys
it in the first model alone. This is the construction of Shpitser and Pearl (2006), with noise
that leaves every observed world possible.
"""

import math
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from symbn.graph.projection import Nodes, Projection
from symbn.proof.kernel.formulas import Term
from symbn.topics.causal import hedges

_RANDOM_TRIES = 60


class Bit(NamedTuple):
    """A fair one, which a hidden cause of the two variables gives to both."""

    ends: Nodes
    number: int


Parity: TypeAlias = frozenset[str | Bit]
Mechanism: TypeAlias = dict[Parity, Fraction]
Mechanisms: TypeAlias = dict[str, Mechanism]
"""A variable that is left out is fair, and has no inputs."""


def _without(links: Mapping[str, Nodes], *pairs: tuple[str, str]) -> dict[str, Nodes]:
    return {**links, **{node: links[node] - {other} for node, other in pairs}}


def smallest_part(graph: Projection, term: Term) -> Projection:
    """The graph without each edge that the effect has a hedge without. Fewer edges claim more."""

    def if_enough(smaller: Projection) -> Projection:
        return smaller if hedges.find_hedge(smaller, term) else graph

    for name in graph.in_order(graph.nodes - term.names):
        graph = if_enough(graph.on(graph.nodes - {name}))
    for name in graph.parents:
        for other in graph.in_order(graph.parents[name]):
            graph = if_enough(Projection(_without(graph.parents, (name, other)), graph.spouses))
        for other in graph.in_order(graph.spouses[name]):
            spouses = _without(graph.spouses, (name, other), (other, name))
            graph = if_enough(Projection(graph.parents, spouses))
    return graph


def _spanning_tree(graph: Projection, hedge: hedges.Hedge) -> list[Nodes]:
    """Of the outer district. Its first edges span the inner one."""
    reached, edges = list(graph.in_order(hedge.inner)[:1]), []
    for nodes in hedge:
        for node in reached:
            for other in graph.in_order((graph.spouses[node] & nodes).difference(reached)):
                reached.append(other)
                edges.append(frozenset((node, other)))
    return edges


def _bits(tree: list[Nodes], name: str, channel: int) -> Parity:
    """Each channel has its own product of bits, and two different ones average to 0."""
    numbers = [n + 1 for n in range(channel.bit_length()) if channel >> n & 1]
    return frozenset(Bit(edge, n) for edge in tree if name in edge for n in numbers)


def _pair(
    graph: Projection, hedge: hedges.Hedge, usual: Mechanisms, inputs: Mapping[str, Parity]
) -> tuple[Mechanisms, Mechanisms]:
    """Both have the `usual` mechanisms. `inputs` go into the bias that the inner district makes.

    In the second model that bias is multiplied by the usual chances of the rest of the hedge. The
    first matches each term of that product through a channel of its own.
    """
    tree, rest = _spanning_tree(graph, hedge), graph.in_order(hedge.outer - hedge.inner)
    last = graph.in_order(hedge.inner)[-1]
    channels = list(product(*([None, *usual.get(name, ())] for name in rest)))
    room = {name: Fraction(1, 2 if name in usual else 1) for name in hedge.outer}
    room = {name: own / 2 if name in usual or name == last else own for name, own in room.items()}
    first = {name: dict(usual.get(name, {})) for name in {*usual, *hedge.outer}}
    for channel, choices in enumerate(channels, 1):
        parities = {name: inputs.get(name, frozenset()) for name in hedge.inner}
        parities |= {name: own or frozenset() for name, own in zip(rest, choices, strict=True)}
        weights = {name: own / len(channels) for name, own in room.items()}
        for name, choice in zip(rest, choices, strict=True):
            if choice is None:
                parities[graph.in_order(graph.children[name] & hedge.outer)[0]] ^= {name}
            else:
                weights[last] *= usual[name][choice]
        for name, parity in parities.items():
            first[name][parity | _bits(tree, name, channel)] = weights[name]
    weights = {name: room[name] for name in hedge.inner}
    weights[last] *= math.prod(room[name] for name in rest) / len(channels) ** len(hedge.outer)
    second, inner = dict(first), tree[: len(hedge.inner) - 1]
    for name, weight in weights.items():
        parity = inputs.get(name, frozenset()) | _bits(inner, name, 1)
        second[name] = dict(usual.get(name, {}))
        second[name][parity] = second[name].get(parity, 0) + weight
    return first, second


def _routes(graph: Projection, term: Term, start: Nodes) -> dict[str, Parity]:
    """For each variable on the way from `start` to the outcome, those that hand on to it."""
    nodes, onward = hedges.affecting(graph, term), dict[str, str]()
    reached = list(graph.in_order(term.outcome))
    for node in reached:
        fresh = graph.in_order((graph.parents[node] & nodes).difference(reached))
        onward |= dict.fromkeys(fresh, node)
        reached += fresh
    found: dict[str, Parity] = dict.fromkeys(start, frozenset())
    for node in graph.in_order(onward):
        if node in found:
            found[onward[node]] = found.get(onward[node], frozenset()) | {node}
    return found


def candidates(graph: Projection, term: Term) -> Iterator[tuple[Mechanisms, Mechanisms]]:
    """Pairs that agree on what is observed, the plainest first.

    The first pair differs on an effect without conditions. A condition may hide the difference,
    until the variables also depend on their other inputs.
    """
    hedge, joint = hedges.find_hedge(graph, term), hedges.joint_effect(graph, term)
    assert hedge is not None
    half, routes = Fraction(1, 2), _routes(graph, joint, hedge.inner)
    usual = {name: {own: half} for name, own in routes.items() if name not in hedge.inner}
    yield _pair(graph, hedge, usual, routes)
    nodes = hedges.affecting(graph, joint)
    inputs: dict[str, list[str | Bit]] = {
        name: [
            *graph.in_order(graph.parents[name] & nodes),
            *(Bit(frozenset((name, n)), 0) for n in graph.in_order(graph.spouses[name] & nodes)),
        ]
        for name in graph.in_order(nodes)
    }
    yield _pair(
        graph, hedge, {n: {frozenset(own): half} for n, own in inputs.items() if own}, routes
    )
    chance = random.Random(0)

    def some(name: str) -> Parity:
        return frozenset(own for own in inputs[name] if chance.random() < 0.6)

    for _ in range(_RANDOM_TRIES):
        usual = {name: {some(name): half / 2, some(name): half / 3} for name in inputs}
        own = {name: frozenset(graph.parents[name] & some(name)) for name in hedge.inner}
        yield _pair(graph, hedge, usual, own)
