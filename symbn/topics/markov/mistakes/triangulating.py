"""Mistakes on the way from a graph to its junction tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from typing import TypeAlias

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.numbers import OneValue
from symbn.graph.junction import flaws
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.clique_tree import CliqueTree
from symbn.model.markov_network import BareMarkovNetwork
from symbn.model.undirected import UndirectedGraph
from symbn.topics.markov import triangulation as tri
from symbn.topics.markov.questions.trees import IsJointree, Jointree
from symbn.topics.markov.questions.triangulation import OnMoralGraph, Treewidth, Triangulate
from symbn.topics.markov.shapes import Tree
from symbn.topics.markov.triangulation import Edge, Removal
from symbn.working.evaluation import Evaluator

_MOST_MARRIAGES, _MOST_MISSED = 6, 30
_FillIns: TypeAlias = Iterator[tuple[str, list[Edge]]]


@dataclass(frozen=True, kw_only=True)
class _AnyTree(Tree):
    """Stands for all the trees with some fault, which are too many to list."""

    has_fault: Callable[[CliqueTree], bool]

    def is_same(self, other: Tree) -> bool:
        return not other.slip and self.has_fault(other.tree)


def _trees_that(attempt: Attempt, has_fault: Callable[[CliqueTree], bool]) -> Tree:
    assert isinstance(attempt.question, Jointree)
    right = attempt.question.find(Evaluator(attempt.model, Options()))
    return _AnyTree(right, has_fault=has_fault)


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
        text = (
            f"This comes from the graph without {pairs}. The parents of a child share its table, "
            "so they are joined before the directions are dropped."
        )
        yield text, asked.answer(Evaluator(unmarried, Options())).shape
        if isinstance(asked, Jointree):
            yield text, _trees_that(attempt, partial(_leaves_apart, missed, unmarried))


def _leaves_apart(parents: list[Edge], unmarried: Model, tree: CliqueTree) -> bool:
    is_married = any(set(tree.holders(a)).intersection(tree.holders(b)) for a, b in parents)
    return not is_married and not any(flaws(tree, unmarried))


def _is_chordal(tree: CliqueTree) -> bool:
    graph = UndirectedGraph.of_scopes((), tree.cliques)
    return len(tri.order_without_fill_in(graph)) == len(graph.nodes)


def _without_one_edge(graph: UndirectedGraph, removals: list[Removal]) -> _FillIns:
    """Each edge left out: from the answer alone, and with all that follows from it."""
    right = tri.fill_in_of(removals)
    edges = ((done, edge) for done, own in enumerate(removals, 1) for edge in own.fill_in)
    for done, edge in islice(edges, _MOST_MISSED):
        text = f"Eliminating {removals[done - 1].node} adds {' -- '.join(edge)}, which is left out."
        yield text, [own for own in right if own != edge]
        so_far = [own for own in tri.fill_in_of(removals[:done]) if own != edge]
        left = tri.without(
            graph.with_edges(so_far), [r._replace(fill_in=()) for r in removals[:done]]
        )
        later = tri.eliminated(left, (own.node for own in removals[done:]))
        yield text, [*so_far, *tri.fill_in_of(later)]


def _from_first_neighbours(graph: UndirectedGraph, removals: list[Removal]) -> _FillIns:
    edges: list[Edge] = []
    for node, neighbours, _ in removals:
        first = (own for own in neighbours if graph.joins(node, own))
        edges += (pair for pair in combinations(first, 2) if not graph.joins(*pair))
    yield "This joins only the neighbours that each node had at the start.", edges


def fill_in_missed(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Jointree):
        text = "These cliques leave a cycle without a chord. Triangulate the graph first."
        yield text, _trees_that(attempt, lambda tree: not _is_chordal(tree))
    if not isinstance(asked, Triangulate):
        return
    evaluator = Evaluator(attempt.model, Options())
    graph = asked.graph(evaluator)
    removals = tri.eliminated(graph, asked.names or tri.completed_order(graph))
    rule = "All the neighbours that a node has when it goes are joined, by earlier fill-in too."
    for text, edges in (
        *_without_one_edge(graph, removals),
        *_from_first_neighbours(graph, removals),
    ):
        for beside in (), asked.marriages(evaluator), graph.edges:
            yield f"{text} {rule}", Graph([*beside, *edges], link="--")


def clique_size_for_width(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Treewidth):
        text = "This is the size of the largest clique. The treewidth is one less."
        yield text, OneValue(asked.value(Evaluator(attempt.model, Options()), {}) + 1)


def running_intersection(attempt: Attempt) -> MistakenAnswers:
    def is_broken(tree: CliqueTree) -> bool:
        """A list of cliques without edges is no attempt at a tree."""
        kinds = (flaw.kind for flaw in flaws(tree, attempt.model.representative_part()))
        return bool(tree.edges) and "running intersection" in kinds

    if isinstance(asked := attempt.question, Jointree):
        text = "The cliques that hold a variable must be joined among themselves."
        yield text, _trees_that(attempt, is_broken)
    if isinstance(asked, IsJointree):
        found = asked.find(Evaluator(attempt.model, Options()))
        if found and all(flaw.kind == "running intersection" for flaw in found):
            yield f"It is a tree and has room for each factor, but {found[0].message}.", True
