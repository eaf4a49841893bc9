"""Mistakes on the way from a graph to its junction tree."""

from itertools import combinations

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.numbers import OneValue
from symbn.inference.conditioned import Options
from symbn.model.markov_network import BareMarkovNetwork
from symbn.topics.markov import triangulation as tri
from symbn.topics.markov.questions.trees import IsJointree
from symbn.topics.markov.questions.triangulation import OnMoralGraph, Treewidth, Triangulate
from symbn.working.evaluation import Evaluator

_MOST_MARRIAGES = 6


def parents_not_married(attempt: Attempt) -> MistakenAnswers:
    if not isinstance(asked := attempt.question, OnMoralGraph):
        return
    evaluator = Evaluator(attempt.model, Options())
    graph, marriages = asked.graph(evaluator), asked.marriages(evaluator)
    variables = list(map(attempt.model.variable, graph.nodes))
    each = [[edge] for edge in marriages] if 1 < len(marriages) <= _MOST_MARRIAGES else []
    for missed in filter(None, [marriages, *each]):
        unmarried = BareMarkovNetwork(variables, set(graph.edges).difference(missed))
        pairs = ", ".join(" -- ".join(edge) for edge in missed[:_MOST_MARRIAGES])
        yield (
            f"This comes from the graph without {pairs}. The parents of a child share its table, "
            "so they are joined before the directions are dropped.",
            asked.answer(Evaluator(unmarried, Options())).shape,
        )


def fill_in_missed(attempt: Attempt) -> MistakenAnswers:
    if not isinstance(asked := attempt.question, Triangulate):
        return
    evaluator = Evaluator(attempt.model, Options())
    graph, right = asked.graph(evaluator), asked.find(evaluator)
    removals = tri.eliminated(graph, asked.names or tri.completed_order(graph))
    rule = "All the neighbours that a node has when it goes are joined, by earlier fill-in too."

    def forms(edges: list[tri.Edge]) -> list[Graph]:
        return [
            Graph([*own, *edges], link="--")
            for own in ([], asked.marriages(evaluator), graph.edges)
        ]

    for done, (node, _, fill_in) in enumerate(removals):
        for edge in fill_in:
            text = f"Eliminating {node} adds {' -- '.join(edge)}, which is left out. {rule}"
            so_far = [own for own in tri.fill_in_of(removals[: done + 1]) if own != edge]
            left = tri.without(
                graph.with_edges(so_far), [own._replace(fill_in=()) for own in removals[: done + 1]]
            )
            later = tri.fill_in_of(tri.eliminated(left, (own.node for own in removals[done + 1 :])))
            for edges in [own for own in right if own != edge], [*so_far, *later]:
                yield from ((text, own) for own in forms(edges))
    gone: set[str] = set()
    naive: list[tri.Edge] = []
    for node, _, _ in removals:
        gone.add(node)
        near = (own for own in graph.neighbours[node] if own not in gone)
        naive += (pair for pair in combinations(near, 2) if not graph.joins(*pair))
    text = f"This joins only the neighbours that each node had at the start. {rule}"
    yield from ((text, own) for own in forms(naive))


def clique_size_for_width(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Treewidth):
        text = "This is the size of the largest clique. The treewidth is one less."
        yield text, OneValue(asked.value(Evaluator(attempt.model, Options()), {}) + 1)


def running_intersection(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, IsJointree):
        flaws = asked.find(Evaluator(attempt.model, Options()))
        if flaws and all(flaw.kind == "running intersection" for flaw in flaws):
            yield f"It is a tree and has room for each factor, but {flaws[0].message}.", True
