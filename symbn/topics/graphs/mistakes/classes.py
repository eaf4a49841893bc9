"""Mistakes with immoralities, CPDAGs and equivalent graphs."""

from collections.abc import Callable

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.paths import Triples, path_text, route
from symbn.graph.markov import edges_in_order
from symbn.graph.orientation import Edge, Oriented, Pdag, extension, orient, skeleton_of
from symbn.model.dag import Dag
from symbn.topics.graphs.mistakes.base import (
    TypicalGraph,
    TypicalGraphs,
    TypicalTriples,
    dag_asked,
    right_answer,
)
from symbn.topics.graphs.objections import as_dag
from symbn.topics.graphs.questions.classes import (
    Cpdag,
    Equivalents,
    Immoralities,
    cpdag_of,
    immoralities_of,
    shape_of,
)
from symbn.topics.graphs.questions.fitting import Fitting
from symbn.topics.graphs.questions.pc import Pc
from symbn.topics.graphs.working.classes import Colliders
from symbn.topics.graphs.working.edges import both_ways, collider


def shielded_collider(attempt: Attempt) -> MistakenAnswers:
    if not (dag := dag_asked(attempt, Immoralities, Cpdag)):
        return
    immoral = immoralities_of(dag)
    if not (shielded := Colliders.of(dag, immoral).shielded):
        return
    text = "A collider is an immorality only if no edge joins its two parents."
    if isinstance(attempt.question, Immoralities):
        # In the order of the right answer, so that no choice stands out.
        rank = skeleton_of(dag).rank
        both = sorted([*immoral, *shielded], key=lambda triple: rank[triple[1]])
        right, every = (list(map(collider, own)) for own in (immoral, both))
        least, most = set(map(route, right)), set(map(route, every))

        def fits(claimed: Triples) -> bool:
            return least < set(map(route, claimed.paths)) <= most

        yield text, TypicalTriples(every, fits=fits)
        return
    for taken in shielded, *([own] for own in shielded):
        found = orient(skeleton_of(dag), [*immoral, *taken])
        yield f"This keeps {path_text(collider(taken[0]))}. {text}", shape_of(found.graph)


def _oriented(attempt: Attempt) -> Oriented | None:
    if dag := dag_asked(attempt, Cpdag):
        return cpdag_of(dag)
    return right_answer(attempt).run.oriented if isinstance(attempt.question, Pc) else None


def _typical(graph: Pdag, fits: Callable[[set[Edge]], bool]) -> Graph:
    """It stands for the graphs with its skeleton whose arrows fit."""

    def is_like(claimed: Graph) -> bool:
        edges = both_ways([*claimed.arrows, *claimed.lines])
        return edges == both_ways(graph.skeleton.edges) and fits(set(claimed.arrows))

    return TypicalGraph(graph.arrows, shape_of(graph).lone, undirected=graph.lines, fits=is_like)


def meek_rule_missed(attempt: Attempt) -> MistakenAnswers:
    if not (found := _oriented(attempt)):
        return
    right = found.graph.directed
    done = right.difference(step.arrow for own in found.rounds for step in own)
    for steps in filter(None, found.rounds):
        after = done.union(step.arrow for step in steps)

        def fits(
            own: set[Edge], done: frozenset[Edge] = done, due: frozenset[Edge] = after
        ) -> bool:
            return done <= own <= right and not due <= own

        text = f"Meek's rule {steps[0].rule} still applies. Go on until no rule directs an edge."
        yield text, _typical(Pdag(found.graph.skeleton, done), fits)
        done = after


def immorality_missed(attempt: Attempt) -> MistakenAnswers:
    if (found := _oriented(attempt)) and (right := found.graph.directed):
        kept = right.difference(step.arrow for own in found.rounds for step in own)
        text = "An immorality is missed. Every graph of the class has both its arrows."
        yield (
            text,
            _typical(Pdag(found.graph.skeleton), lambda own: own < right and not kept <= own),
        )


def reversible_edge_directed(attempt: Attempt) -> MistakenAnswers:
    if (found := _oriented(attempt)) and isinstance(member := extension(found.graph), Dag):
        right = found.graph.directed
        text = "An edge gets an arrow only if it points that way in every graph of the class."
        directed = Pdag(found.graph.skeleton, frozenset(member.edges))
        yield text, _typical(directed, lambda own: right < own)


def equivalent_graph_missed(attempt: Attempt) -> MistakenAnswers:
    if not isinstance(attempt.question, Equivalents | Fitting):
        return
    classes: dict[Pdag, list[Graph]] = {}
    for dag in right_answer(attempt):
        classes.setdefault(cpdag_of(dag).graph, []).append(Graph.of(dag))
    groups = [set(map(Graph.edge_set, own)) for own in classes.values()]

    def fits(claimed: Graphs) -> bool:
        named = set(map(Graph.edge_set, claimed.graphs))
        return named < set().union(*groups) and all(named & own for own in groups)

    text = (
        "A graph is missing that is equivalent to one of these. Every way to direct the edges "
        "counts that keeps the immoralities and makes no cycle, the model's own too."
        if isinstance(attempt.question, Equivalents)
        else "A graph is missing that is equivalent to one of these, and so fits as well."
    )
    every = [graph for own in classes.values() for graph in own]
    yield text, TypicalGraphs([own[0] for own in classes.values()], fits=fits)
    if every[2:]:
        yield text, TypicalGraphs(every[:-1], fits=fits)


def new_immorality(attempt: Attempt) -> MistakenAnswers:
    if not (dag := dag_asked(attempt, Equivalents)):
        return
    right, skeleton = right_answer(attempt), skeleton_of(dag)
    own_triples = set(immoralities_of(dag))

    def is_one(graph: Graph) -> bool:
        own = as_dag(graph, skeleton.nodes)
        if isinstance(own, str) or skeleton_of(own) != skeleton:
            return False
        return not own_triples.issuperset(immoralities_of(own))

    edges = edges_in_order(dag)
    turned = (Graph([(b, a) if (a, b) == edge else (a, b) for a, b in edges]) for edge in edges)
    if example := next(filter(is_one, turned), None):
        text = "One of these has an immorality that the model's graph lacks."
        listed = [*map(Graph.of, right), example]
        yield text, TypicalGraphs(listed, fits=lambda own: any(map(is_one, own.graphs)))
