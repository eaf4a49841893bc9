"""Eliminating the nodes of an undirected graph, and the junction tree that this gives.

To eliminate a node is to join its neighbours to each other, by fill-in edges, and to take it out.
With the fill-in of a whole order the graph is chordal: each cycle of four or more has a chord. A
graph is chordal already exactly if some order needs none. The maximal cliques of a chordal graph
can be joined to a junction tree.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise
from typing import NamedTuple, TypeAlias, cast

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.cliques import cliques_within, sorted_cliques
from symbn.graph.junction import path_between, ways_from
from symbn.inference.plan import make_plan
from symbn.model.base import Model
from symbn.model.clique_tree import Clique, CliqueTree
from symbn.model.undirected import UndirectedGraph

Edge: TypeAlias = tuple[str, str]


class Removal(NamedTuple):
    """A node that is eliminated, with the neighbours that it has by then."""

    node: str
    neighbours: Clique
    fill_in: tuple[Edge, ...]


def interaction_graph(model: Model, asker: str) -> UndirectedGraph:
    """Joins the variables that share a factor. For a Bayesian network it is the moral graph."""
    if model.undirected is not None:
        return model.undirected
    model.check_has_states(asker)
    if not model.potentials:
        advice = "Write it as a network, or build a graph for it with undirected_imap."
        raise model.lacks("a graph", asker, advice)
    scopes = (factor.axes for factor in model.potentials.values())
    return UndirectedGraph.of_scopes((variable.name for variable in model.variables), scopes)


def eliminated(graph: UndirectedGraph, order: Iterable[str]) -> list[Removal]:
    near = {node: set(own) for node, own in graph.neighbours.items()}
    removals, added = [], 0
    for node in order:
        neighbours = graph.in_order(near.pop(node))
        missing = (pair for pair in combinations(neighbours, 2) if pair[1] not in near[pair[0]])
        fill_in = tuple(islice(missing, limits.FILL_IN_EDGES + 1))
        if (added := added + len(fill_in)) > limits.FILL_IN_EDGES:
            raise TooLarge(
                f"this order adds more than {limits.FILL_IN_EDGES:,} fill-in edges, which is the "
                "limit. Eliminate the variables with the fewest neighbours first."
            )
        for other in neighbours:
            near[other].update(neighbours)
            near[other] -= {node, other}
        removals.append(Removal(node, neighbours, fill_in))
    return removals


def fill_in_of(removals: Iterable[Removal]) -> list[Edge]:
    return [edge for removal in removals for edge in removal.fill_in]


def without(graph: UndirectedGraph, removals: Sequence[Removal]) -> UndirectedGraph:
    """What these eliminations leave."""
    gone = {removal.node for removal in removals}
    edges = (edge for edge in (*graph.edges, *fill_in_of(removals)) if gone.isdisjoint(edge))
    return UndirectedGraph((node for node in graph.nodes if node not in gone), edges)


def order_without_fill_in(graph: UndirectedGraph) -> list[str]:
    """As far as it goes, which is through all the nodes exactly if the graph is chordal."""
    near = {node: set(own) for node, own in graph.neighbours.items()}
    order: list[str] = []
    pending = graph.nodes
    while pending:
        changed: set[str] = set()
        for node in pending:
            if all(len(near[node] - near[other]) == 1 for other in near[node]):
                for other in near[node]:
                    near[other].remove(node)
                changed |= near.pop(node)
                order.append(node)
        pending = graph.in_order(changed & near.keys())
    return order


def chordless_cycle(graph: UndirectedGraph) -> tuple[str, ...]:
    """Of four or more nodes. Empty for a chordal graph."""
    import networkx as nx

    core = without(graph, eliminated(graph, order_without_fill_in(graph)))
    links = nx.Graph(core.edges)
    for node, near in core.neighbours.items():
        for a, b in (pair for pair in combinations(near, 2) if not core.joins(*pair)):
            closed = {node, *near} - {a, b}
            if b in core.reachable([a], closed):
                return node, *nx.shortest_path(nx.restricted_view(links, closed, ()), a, b)
    return ()


def completed_order(graph: UndirectedGraph, first: Sequence[str] = ()) -> list[str]:
    """These nodes, and then always one that needs the fewest fill-in edges."""
    order = [*first, *order_without_fill_in(without(graph, eliminated(graph, first)))]
    rest = without(graph, eliminated(graph, order))
    scopes = [*((node,) for node in rest.nodes), *rest.edges]
    plan = make_plan(scopes, dict.fromkeys(rest.nodes, 2), [rest.nodes])
    return [*order, *(cast(str, step.variable) for step in plan.steps)]


def maximal_cliques(graph: UndirectedGraph) -> list[Clique]:
    found = cliques_within(graph, limits.LISTED_CLIQUES)
    if found is None:
        raise TooLarge(f"there are more than {limits.LISTED_CLIQUES:,} maximal cliques, the limit.")
    return found


def tree_of(graph: UndirectedGraph, removals: Sequence[Removal]) -> CliqueTree:
    """The junction tree of a whole order. Pieces of the graph are joined by empty separators."""
    turn = {removal.node: place for place, removal in enumerate(removals)}
    cliques: list[Clique] = []
    holder: dict[str, int] = {}
    edges = []
    for node, neighbours, _ in reversed(removals):
        # The clique of the next neighbour to go holds all the others.
        parent = holder[min(neighbours, key=turn.__getitem__)] if neighbours else len(cliques) - 1
        if neighbours and cliques[parent] == neighbours:
            holder[node], cliques[parent] = parent, graph.in_order((node, *neighbours))
            continue
        holder[node] = len(cliques)
        edges += [(parent, len(cliques))] if cliques else []
        cliques.append(graph.in_order((node, *neighbours)))
    places = {clique: place for place, clique in enumerate(sorted_cliques(graph, cliques))}
    pairs = ((places[cliques[a]], places[cliques[b]]) for a, b in edges)
    return _around_the_largest(CliqueTree(tuple(places), tuple(pairs)))


def _around_the_largest(tree: CliqueTree) -> CliqueTree:
    """Where cliques can be joined in several ways, each hangs as near the largest as it may."""
    root = max(range(len(tree.cliques)), key=lambda place: len(tree.cliques[place]))
    parents: dict[int, int] = {}
    for place, parent in ways_from(tree, root).items():
        shared = set(tree.separator(place, parent))
        while parent != root and shared.issubset(tree.cliques[parents[parent]]):
            parent = parents[parent]
        parents[place] = parent
    edges = ((min(edge), max(edge)) for edge in parents.items() if edge[0] != root)
    return CliqueTree(tree.cliques, tuple(sorted(edges)))


def with_edge(tree: CliqueTree, first: Clique, second: Clique) -> CliqueTree:
    """A junction tree on the same cliques in which these two are neighbours, if there is one."""
    a, b = tree.place_of(first), tree.place_of(second)
    if a is None or b is None:
        return tree
    for edge in pairwise(path_between(tree, a, b)):
        if len(tree.separator(*edge)) == len(tree.separator(a, b)):
            others = (own for own in tree.edges if set(own) != set(edge))
            return CliqueTree(tree.cliques, tuple(sorted([*others, (min(a, b), max(a, b))])))
    return tree


def junction_tree(graph: UndirectedGraph, first: Sequence[str] = ()) -> CliqueTree:
    return tree_of(graph, eliminated(graph, completed_order(graph, first)))
