"""Seeded undirected graphs and distributions, and separation as networkx sees it."""

from itertools import combinations, product

import networkx as nx
import sympy

import symbn
from symbn.model.joint import Joint
from symbn.model.markov_network import BareMarkovNetwork, MarkovFactor, MarkovNetwork
from symbn.model.statement import Statement

CHAIN = "A -- B -- C -- D"
NAMES = "ABCDEFG"


def random_graph(rng, size, density=0.4):
    graph = nx.empty_graph(NAMES[:size])
    graph.add_edges_from(pair for pair in combinations(graph, 2) if rng.random() < density)
    return graph


def bare(graph):
    return BareMarkovNetwork(map(symbn.Variable, graph), graph.edges)


def random_network(rng):
    """Five variables, with zeros and idle factors. The world of first states has some weight."""
    variables = [symbn.Variable(name, range(rng.choice([2, 2, 3]))) for name in NAMES[:5]]
    factors = []
    for number in range(4):
        scope = rng.sample(variables, rng.choice([1, 2, 2, 2, 3]))
        pool = rng.choice([[1], [0, 1], [0, 1, 2], [1, 2, 3, 5]])
        weights = [rng.choice(pool) for _ in product(*(v.states for v in scope))]
        factors.append(MarkovFactor(f"f{number}", scope, [1, *weights[1:]]))
    return MarkovNetwork(factors, variables=variables)


def random_joint(rng, size):
    """A few equally likely worlds, so that many variables are functions of others."""
    worlds = rng.sample(list(product("01", repeat=size)), rng.choice([2, 2, 3, 4]))
    variables = [symbn.Variable(name, range(2)) for name in NAMES[:size]]
    return Joint(variables, dict.fromkeys(worlds, sympy.Rational(1, len(worlds))))


def grid(size):
    edges = enumerate(nx.grid_2d_graph(size, size).edges)
    rows = (
        f"factor f{n}(X{a}_{b}, X{c}_{d}) = 3, 1, 2, {n % 5 + 1}" for n, ((a, b), (c, d)) in edges
    )
    return symbn.parse("\n".join(rows))


def every_statement(names):
    """About sets, each with only one of its two sides first."""
    for roles in product(range(4), repeat=len(names)):
        pairs = list(zip(names, roles, strict=True))
        left, right, given = (tuple(n for n, own in pairs if own == role) for role in range(3))
        if left and right and left < right:
            yield Statement(left, right, given)


def is_cut(graph, statement):
    rest = nx.restricted_view(graph, statement.given, [])
    return not any(nx.has_path(rest, a, b) for a in statement.left for b in statement.right)


def all_separations(graph):
    return [statement for statement in every_statement(list(graph)) if is_cut(graph, statement)]
