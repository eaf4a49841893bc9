"""Mistakes in reading an undirected graph, and in going from one kind of graph to the other."""

from collections.abc import Iterator
from itertools import combinations, islice

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.asking.queries import statement_of
from symbn.asking.shapes.graphs import Graph
from symbn.graph.markov import blanket, marriages, moral_graph
from symbn.graph.paths import MOST_PATHS, simple_paths
from symbn.graph.separation import path_around
from symbn.inference.conditioned import Options
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.distribution.undirected_imaps import UndirectedFit
from symbn.topics.independence.questions.building import Imap
from symbn.topics.independence.questions.converting import UndirectedImap
from symbn.topics.independence.questions.independence import Independent
from symbn.topics.independence.questions.maps import IsImap
from symbn.topics.independence.questions.reading_off import Blanket, Moral
from symbn.topics.independence.questions.separation import Separated
from symbn.topics.independence.working.blocking import line
from symbn.working.evaluation import Evaluator

_MOST_SINGLES = 30
_NO_COLLIDERS = "An undirected graph has no colliders"


def _separation(attempt: Attempt) -> Iterator[tuple[UndirectedGraph, Statement]]:
    """The graph and the statement, if the question is whether one holds in an undirected graph."""
    graph, statement = attempt.model.undirected, statement_of(attempt.question)
    if graph and statement and isinstance(attempt.question, Separated | Independent):
        yield graph, statement


def _blocked(graph: UndirectedGraph, statement: Statement) -> Iterator[tuple[str, ...]]:
    paths = simple_paths(graph.neighbours, statement.left, set(statement.right))
    return (p for p in islice(paths, MOST_PATHS) if not set(p).isdisjoint(statement.given))


def collider_rule(attempt: Attempt) -> MistakenAnswers:
    for graph, statement in _separation(attempt):
        opened, blocked = path_around(graph, statement), next(_blocked(graph, statement), None)
        if blocked and not opened:
            node = next(node for node in blocked if node in statement.given)
            text = f", {node} is given. {_NO_COLLIDERS}: a given variable blocks, and never opens."
            yield ("On ", line(*blocked), text), False
        elif opened and opened[2:] and not blocked:
            text = f", nothing is given. {_NO_COLLIDERS}: only a given variable blocks."
            yield ("On ", line(*opened), text), True
    asked, own = attempt.question, attempt.model.undirected
    if isinstance(asked, Blanket) and own:
        near = blanket(own, asked.names)
        text = (
            f"This takes the neighbours' neighbours too. {_NO_COLLIDERS}, and so no other parents: "
            "the blanket is just the neighbours."
        )
        yield text, near | blanket(own, near).difference(asked.names)


def path_overlooked(attempt: Attempt) -> MistakenAnswers:
    for graph, statement in _separation(attempt):
        opened, blocked = path_around(graph, statement), next(_blocked(graph, statement), None)
        if opened and blocked:
            paths = "The path ", line(*blocked), " is blocked, but ", line(*opened), " is open."
            yield (*paths, " Separation needs every path to be blocked."), True


def _moralised(attempt: Attempt) -> Dag | None:
    """The DAG whose moral graph the answer is, or is close to."""
    asked = attempt.question
    if isinstance(asked, Moral):
        return asked.kept(Evaluator(attempt.model, Options()))
    if isinstance(asked, UndirectedImap) and not asked.names:
        return attempt.model.representative_part().graph
    return None


def parents_not_married(attempt: Attempt) -> MistakenAnswers:
    if (dag := _moralised(attempt)) is None:
        return
    joined = marriages(dag, dag.parents)
    singly = [[pair] for pair in islice(joined, _MOST_SINGLES)]
    for missing in [list(joined), *singly] if len(joined) > 1 else singly:
        why = (
            f": both are parents of {joined[missing[0]]}. Given their child they are dependent, "
            "so join any two parents of a child before dropping the directions."
        )
        edges = [*dag.edges, *(pair for pair in joined if pair not in missing)]
        yield ("This lacks ", line(*missing[0]), why), Graph(edges, link="--")


def children_married(attempt: Attempt) -> MistakenAnswers:
    if (dag := _moralised(attempt)) is None:
        return
    right = moral_graph(dag, dag.parents)
    pairs = (pair for own in dag.children.values() for pair in combinations(own, 2))
    if siblings := [pair for pair in pairs if not right.joins(*pair)]:
        why = ", two children of one parent. It is the parents of one child that are joined."
        for edges in dag.edges, right.edges:
            yield ("This joins ", line(*siblings[0]), why), Graph([*edges, *siblings], link="--")


def not_only_ancestors(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, Moral) and asked.names:
        whole = attempt.model.representative_part(asked.names).graph
        assert whole is not None
        kept, edges = whole.with_ancestors(asked.names), moral_graph(whole, whole.parents).edges
        text = "This moralises the whole graph. First remove all but these and their ancestors."
        for own in edges, [edge for edge in edges if kept.issuperset(edge)]:
            yield text, Graph(own, link="--")


def edges_only_directed(attempt: Attempt) -> MistakenAnswers:
    asked, graph = attempt.question, attempt.model.undirected
    if isinstance(asked, Imap) and graph:
        arrows = [(a, b) for a, b in combinations(asked.names, 2) if graph.joins(a, b)]
        text = (
            "This only gives the edges directions. A variable also needs each earlier one that it "
            "reaches through later ones, since those are not given."
        )
        yield text, Graph(arrows)


def pairwise_taken_for_global(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    text = (
        "The pairwise statements of this graph hold, but not all its separations. That step takes "
        "the axiom of intersection, which can fail where some worlds have probability 0."
    )
    if isinstance(asked, UndirectedImap):
        fit = asked.fit(Evaluator(attempt.model, Options()))
        if not fit.has_intersection:
            yield text, Graph(fit.dependence_graph().edges, link="--")
    elif isinstance(asked, IsImap) and isinstance(graph := asked.graph, UndirectedGraph):
        fit = UndirectedFit(attempt.model.representative_part(graph.nodes), Options(), graph.nodes)
        if fit.false_claim(graph) and not fit.false_statement(graph, "pairwise"):
            yield text, True


MISTAKES = {
    "collider-rule": collider_rule,
    "path-overlooked": path_overlooked,
    "parents-not-married": parents_not_married,
    "children-married": children_married,
    "not-only-ancestors": not_only_ancestors,
    "edges-only-directed": edges_only_directed,
    "pairwise-for-global": pairwise_taken_for_global,
}
