"""Drills in d-separation, each on a random graph."""

import random
import string
from collections.abc import Iterator
from itertools import combinations, cycle, islice

from symbn.asking.attempts import Attempt
from symbn.errors import QuestionError
from symbn.exams.template import Asked, Variant
from symbn.graph.separation import is_separated
from symbn.model.constructors import bare_graph
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.topics.independence.mistakes import collider, collider_descendant
from symbn.topics.independence.questions.separation import Separated

_NAMES = [name for name in string.ascii_uppercase if name not in "HIOP"]
"""Without those that are functions too, or look like a digit."""
_MOST_PARENTS, _MOST_GIVEN = 3, 3
_GRAPHS_PER_VARIANT, _STATEMENTS_PER_QUESTION = 200, 30
_STORY = "For each statement, say whether it is a d-separation in this graph: true or false."


def _graph(size: int, chance: random.Random) -> Network:
    """Connected, with a few more arrows than a tree. The names do not give away the order."""
    order = chance.sample(_NAMES[:size], size)
    joined = chance.sample(range(size), size)
    pairs = {tuple(sorted((chance.choice(joined[:n]), joined[n]))) for n in range(1, size)}
    pairs.update(chance.sample(list(combinations(range(size), 2)), size // 3))
    return bare_graph(sorted((order[a], order[b]) for a, b in pairs), _NAMES[:size])


def _statements(graph: Network, count: int, chance: random.Random) -> Iterator[Statement]:
    names, parents = list(graph.tables), graph.dag.parents
    apart = [
        (a, b) for a, b in combinations(names, 2) if a not in parents[b] and b not in parents[a]
    ]
    for _ in range(count if apart else 0):
        pair = chance.choice(apart)
        rest = [name for name in names if name not in pair]
        given = chance.sample(rest, chance.randint(0, min(_MOST_GIVEN, len(rest))))
        yield Statement(pair[:1], pair[1:], tuple(sorted(given)))


def _drill(graph: Network, count: int, chance: random.Random) -> list[Statement]:
    """About half are true, and about half turn on a collider. Empty if the graph has too few."""
    kinds: dict[tuple[bool, bool], list[Statement]] = {}
    for statement in dict.fromkeys(_statements(graph, count * _STATEMENTS_PER_QUESTION, chance)):
        attempt = Attempt(graph, Separated(statement))
        is_tricky = any(collider(attempt)) or any(collider_descendant(attempt))
        kinds.setdefault((is_separated(graph.dag, statement), is_tricky), []).append(statement)
    first = chance.random() < 0.5
    turns = [(first, True), (not first, True), (first, False), (not first, False)]
    chosen = []
    for holds, is_tricky in islice(cycle(turns), count):
        left = kinds.get((holds, is_tricky)) or kinds.get((holds, not is_tricky))
        if not left:
            return []
        chosen.append(left.pop())
    return chance.sample(chosen, count)


def drills(variants: int, questions: int, nodes: int, chance: random.Random) -> list[Variant]:
    found: dict[frozenset[tuple[str, str]], Variant] = {}
    failures = 0
    while len(found) < variants:
        graph = _graph(nodes, chance)
        parents = [len(table.parents) for table in graph.tables.values()]
        is_fit = 1 < max(parents) <= _MOST_PARENTS and frozenset(graph.dag.edges) not in found
        statements = _drill(graph, questions, chance) if is_fit else []
        failures = 0 if statements else failures + 1
        if failures > _GRAPHS_PER_VARIANT:
            raise QuestionError(
                f"graphs of {nodes} nodes are too small for {variants} variants of {questions} "
                "statements. Ask for more nodes, or fewer of those."
            )
        if statements:
            asked = (Asked(f"Q{n}", f"dsep({s})") for n, s in enumerate(statements, 1))
            variant = Variant("A drill in d-separation", _STORY, graph, tuple(asked))
            found[frozenset(graph.dag.edges)] = variant
    return list(found.values())
