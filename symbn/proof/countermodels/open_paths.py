"""Counterexamples from graphs: dependence is passed along one open path, and nowhere else.

Each node on the path is the sum, modulo 2, of its parents on it. With fewer arrows a graph has
more independences, so all that the whole graph separates stays independent.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

from symbn.graph.markov import dag_with
from symbn.graph.separation import is_separated
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.countermodels import Worlds
from symbn.proof.distribution.parametrisations import carrying_tree
from symbn.proof.premises import Problem
from symbn.proof.triples import Deadline, Universe

MOST_ROWS = 2**14


def along_path(dag: Dag, goal: Statement, names: Sequence[str], positive: bool) -> Worlds | None:
    """A table on `names` in which a d-connected goal fails. None if it would be too large."""
    carrier, _ = carrying_tree(dag, goal)
    if 2 ** sum(positive or not parents for parents in carrier.parents.values()) > MOST_ROWS:
        return None
    worlds = {0: 1}  # A world has a bit for each node.
    for place, node in enumerate(carrier.order):
        parents = sum(1 << carrier.rank[parent] for parent in carrier.parents[node])
        chances = (1, 1) if not parents else (3, 1) if positive else (1,)
        worlds = {
            world | ((world & parents).bit_count() + flip) % 2 << place: weight * chance
            for world, weight in worlds.items()
            for flip, chance in enumerate(chances)
        }
    columns = [carrier.rank.get(name, len(carrier.order)) for name in names]
    table: Counter[tuple[int, ...]] = Counter()
    for world, weight in worlds.items():
        table[tuple(world >> column & 1 for column in columns)] += weight
    return table


def from_random_graph(
    problem: Problem, positive: bool, random: Random, deadline: Deadline
) -> Worlds | None:
    """One try: arrows and hidden common causes are added while the premises stay d-separated."""
    universe = Universe(map(str, range(problem.size)))
    premises = list(map(universe.statement, problem.premises))
    goal = universe.statement(problem.goal)
    pairs = list(combinations(random.sample(universe.names, problem.size), 2))
    random.shuffle(pairs)
    hidden_share = random.choice((0, 0.5))
    nodes = list(universe.names)
    edges: list[tuple[str, str]] = []
    for a, b in pairs:
        if deadline.passed:
            break
        hidden = [f"{a}&{b}"] if random.random() < hidden_share else []
        new = [(hidden[0], a), (hidden[0], b)] if hidden else [(a, b)]
        dag = dag_with(nodes + hidden, edges + new)
        if all(is_separated(dag, premise) for premise in premises):
            if not is_separated(dag, goal):
                return along_path(dag, goal, universe.names, positive)
            nodes, edges = nodes + hidden, edges + new
    return None
