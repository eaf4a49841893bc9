"""Small graphs and statements, for the tests of graphs and of independence."""

import random
from itertools import combinations, product

import networkx as nx

from symbn.model.dag import Cycle, Dag
from symbn.model.statement import Statement


def dag_of(text):
    """`AB BC D` is A -> B -> C, and D alone."""
    edges = [word for word in text.split() if len(word) == 2]
    nodes = dict.fromkeys(text.replace(" ", ""))
    return Dag({node: [a for a, b in edges if b == node] for node in nodes})


def all_dags(nodes):
    pairs = list(combinations(nodes, 2))
    for directions in product((0, 1, -1), repeat=len(pairs)):
        edges = [pair[::way] for pair, way in zip(pairs, directions, strict=True) if way]
        try:
            yield Dag({node: [a for a, b in edges if b == node] for node in nodes})
        except Cycle:
            continue


def random_dag(rng, size):
    order, density = rng.sample("ABCDEFGHIJKL"[:size], size), rng.uniform(0.2, 0.6)
    parents = {n: [p for p in order[:i] if rng.random() < density] for i, n in enumerate(order)}
    return Dag(dict(sorted(parents.items())))


def random_statement(rng, names):
    first, second, *others = rng.sample(list(names), len(names))
    sets = [first], [second], [], []
    for name in others:
        rng.choices(sets, (1, 1, 3, 5))[0].append(name)
    return Statement(*map(tuple, sets[:3]))


def random_cases(count, sizes=(3, 4, 5, 6, 7)):
    rng = random.Random(count)
    for _ in range(count):
        dag = random_dag(rng, rng.choice(sizes))
        yield dag, random_statement(rng, dag.parents)


def subsets(names):
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


def elementary(names):
    return [
        Statement((a,), (b,), given)
        for a, b in combinations(names, 2)
        for given in subsets([name for name in names if name not in (a, b)])
    ]


def digraph(dag):
    graph = nx.DiGraph(dag.edges)
    graph.add_nodes_from(dag.parents)
    return graph


def separated_by_networkx(dag, statement):
    sets = statement.left, statement.right, statement.given
    return nx.is_d_separator(digraph(dag), *map(set, sets))
