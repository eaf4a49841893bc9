"""The choices that a model leaves open for a message, and on which books and students differ."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from symbn.graph.junction import ways_from
from symbn.model.clique_tree import CliqueTree
from symbn.model.potential import Potential
from symbn.topics.markov.clusters import ClusterGraph, Link

_MOST_WAYS = 256


def _free_branches(tree: CliqueTree, link: Link) -> list[Link]:
    """Each clique, with its parent, that could hang on either end of this edge instead."""
    shared, parents = set(tree.separator(*link)), ways_from(tree, link[0])
    below = (edge for edge in parents.items() if edge[0] not in link)
    return [edge for edge in below if shared.issuperset(tree.separator(*edge))]


def _rearranged(
    graph: ClusterGraph, branches: dict[Link, int], factors: dict[Potential, int]
) -> ClusterGraph:
    """With each of these branches and factors moved to the clique that is given for it."""
    near = [set(cluster.neighbours) for cluster in graph.clusters]
    held = [[own for own in cluster.factors if own not in factors] for cluster in graph.clusters]
    for (top, parent), place in branches.items():
        near[top].remove(parent)
        near[parent].remove(top)
        near[top].add(place)
        near[place].add(top)
    for factor, place in factors.items():
        held[place].append(factor)
    clusters = (
        cluster._replace(factors=tuple(own), neighbours=tuple(sorted(others)))
        for cluster, own, others in zip(graph.clusters, held, near, strict=True)
    )
    return replace(graph, clusters=tuple(clusters))


def open_choices(
    graph: ClusterGraph, link: Link, fixed: CliqueTree | None
) -> tuple[list[Link], list[Potential]]:
    """The branches and the factors of a junction tree that may lie on either side of an edge."""
    assert graph.tree is not None
    shared, placed = set(graph.separator(link)), dict(fixed.homes) if fixed else {}
    every = [*graph.model.potentials.values(), *graph.evidence.values()]
    free = [own for own in every if own.name not in placed and shared.issuperset(own.scope)]
    return [] if fixed else _free_branches(graph.tree, link), free


def other_graphs(
    graph: ClusterGraph, link: Link, fixed: CliqueTree | None
) -> Iterator[ClusterGraph]:
    """Those on which this message is as right. `fixed` is the model's own tree."""
    if graph.tree is None:
        yield graph.cut_at_evidence()
        return
    branches, factors = open_choices(graph, link, fixed)
    for way in islice(product(link, repeat=len(branches) + len(factors)), _MOST_WAYS):
        hung = dict(zip(branches, way, strict=False))
        yield _rearranged(graph, hung, dict(zip(factors, way[len(branches) :], strict=True)))
