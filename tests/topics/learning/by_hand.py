"""Learning straight from its definitions, in Python's fractions, and random data to try it on.

Cases are dicts from names to states, with None for a gap and a `count`. A graph maps each name to
its parents, and tables map (name, the parents' states, state) to a number.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod

import networkx as nx
from hypothesis import strategies as st

import symbn
from tests import oracle


@st.composite
def cases(draw, variables, gaps=False, most=8):
    cells = {v.name: st.sampled_from([*v.states, *[None] * gaps]) for v in variables}
    one = st.fixed_dictionaries(cells | {"count": st.sampled_from([1, 1, 2, 3, 8])})
    found = draw(st.lists(one, min_size=1, max_size=most))
    first = variables[0]
    found[0][first.name] = found[0][first.name] or first.states[0]
    return found


def unconnected(variables):
    return symbn.bare_graph([], variables)


def graph_of(model):
    return {name: tuple(p.name for p in table.parents) for name, table in model.tables.items()}


def states_of(model):
    return {variable.name: variable.states for variable in model.variables}


def tables_of(model):
    """Without the rows that are undefined."""
    return {
        (name, given, state): oracle.fraction(value)
        for name, table in model.tables.items()
        for given in product(*(parent.states for parent in table.parents))
        for state, value in table.row(*given).items()
        if value.is_number
    }


def entries(graph, world):
    return [(name, tuple(world[p] for p in own), world[name]) for name, own in graph.items()]


def completions(states, case):
    choices = ([case[name]] if case.get(name) else own for name, own in states.items())
    return [dict(zip(states, own, strict=True)) for own in product(*choices)]


def joint(graph, tables, world):
    return prod(tables.get(entry, 0) for entry in entries(graph, world))


def chance(graph, states, tables, case):
    return sum(joint(graph, tables, world) for world in completions(states, case))


def likelihood(graph, states, tables, rows):
    return prod(chance(graph, states, tables, case) ** case["count"] for case in rows)


def counts(graph, rows):
    found = Counter()
    for case in rows:
        for entry in entries(graph, case):
            found[entry] += case["count"]
    return found


def estimate(graph, states, rows, pseudocount=0):
    seen, tables = counts(graph, rows), {}
    for name, parents in graph.items():
        for given in product(*(states[parent] for parent in parents)):
            tops = {state: seen[name, given, state] + pseudocount for state in states[name]}
            if len(tops) == 1:
                tops = dict.fromkeys(tops, 1)
            if total := sum(tops.values()):
                tables |= {(name, given, s): Fraction(top) / total for s, top in tops.items()}
    return tables


def em_step(graph, states, tables, rows, pseudocount=0):
    filled = []
    for case in rows:
        total = chance(graph, states, tables, case)
        for world in completions(states, case):
            filled.append(world | {"count": case["count"] * joint(graph, tables, world) / total})
    return estimate(graph, states, filled, pseudocount)


def bayesian_score(graph, states, rows, ess=None):
    """K2, or with `ess` BDeu: each case is predicted from those before it, as in Pólya's urn."""
    seen, score = Counter(), Fraction(1)
    for case in rows:
        for name, given, state in entries(graph, case) * case["count"]:
            size = len(states[name])
            cells = size * prod(len(states[parent]) for parent in graph[name])
            alpha = Fraction(ess) / cells if ess else Fraction(1)
            score *= (seen[name, given, state] + alpha) / (seen[name, given] + size * alpha)
            seen.update([(name, given, state), (name, given)])
    return score


def highest_likelihood(graph, states, rows):
    return likelihood(graph, states, estimate(graph, states, rows), rows)


def bic_squared(graph, states, rows):
    """exp(2 BIC), which is a fraction."""
    free = sum((len(states[n]) - 1) * prod(len(states[p]) for p in graph[n]) for n in graph)
    return highest_likelihood(graph, states, rows) ** 2 / sum(c["count"] for c in rows) ** free


def with_edges(names, edges):
    return {name: tuple(a for a, b in edges if b == name) for name in names}


def all_dags(names):
    """As sets of edges."""
    for choice in product(*([(a, b), (b, a), None] for a, b in combinations(names, 2))):
        edges = frozenset(filter(None, choice))
        if nx.is_directed_acyclic_graph(nx.DiGraph(list(edges))):
            yield edges


def all_trees(names):
    """As sets of edges that point away from the first name."""
    for edges in combinations(combinations(names, 2), len(names) - 1):
        tree = nx.Graph(list(edges))
        if len(tree) == len(names) and nx.is_tree(tree):
            yield frozenset(nx.bfs_edges(tree, names[0]))
