"""Mistakes with the plain terms of a graph: relatives, paths and orders."""

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.paths import Paths, route
from symbn.asking.shapes.sets import Order, Statements
from symbn.graph.markov import blanket, markov_statement, marriages
from symbn.graph.orientation import skeleton_of
from symbn.graph.paths import find_loop
from symbn.inference.conditioned import Options
from symbn.topics.graphs.mistakes.base import TypicalOrder, TypicalPaths, dag_asked, right_answer
from symbn.topics.graphs.questions.classes import (
    Skeleton,
)
from symbn.topics.graphs.questions.orders import OrderedMarkov, TopologicalOrder, broken_arrow
from symbn.topics.graphs.questions.paths import AllPaths, DirectedPaths, IsPolytree
from symbn.topics.graphs.questions.relatives import (
    Ancestors,
    Children,
    Descendants,
    Neighbours,
    Nondescendants,
    Parents,
    Relatives,
)
from symbn.topics.independence.questions.reading_off import Blanket
from symbn.working.evaluation import Evaluator


def _taken_for(attempt: Attempt, others: dict[type, type[Relatives]], why: str) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, Relatives) and (other := others.get(type(asked))):
        members = other(asked.names).members(asked.part(attempt.model))
        yield f"These are the {other.word}. {why}", frozenset(members.difference(asked.names))


def parents_for_ancestors(attempt: Attempt) -> MistakenAnswers:
    why = "Follow the arrows as far as they go, and not for one step only."
    yield from _taken_for(attempt, {Ancestors: Parents, Descendants: Children}, why)
    if (dag := dag_asked(attempt, Nondescendants)) and isinstance(
        asked := attempt.question, Relatives
    ):
        children = (child for name in asked.names for child in dag.children[name])
        text = "This leaves out only the children. Their descendants are descendants too."
        yield text, frozenset(dag.parents).difference(asked.names, children)


def ancestors_for_parents(attempt: Attempt) -> MistakenAnswers:
    why = "Only those count that one arrow joins directly."
    return _taken_for(attempt, {Parents: Ancestors, Children: Descendants}, why)


def ancestors_for_nondescendants(attempt: Attempt) -> MistakenAnswers:
    why = "A variable that is neither an ancestor nor a descendant is a non-descendant too."
    return _taken_for(attempt, {Nondescendants: Ancestors}, why)


def arrows_backwards(attempt: Attempt) -> MistakenAnswers:
    why = "An arrow points from a parent to its child."
    yield from _taken_for(attempt, {Parents: Children, Ancestors: Descendants}, why)
    yield from _taken_for(attempt, {Children: Parents, Descendants: Ancestors}, why)
    if (dag := dag_asked(attempt, TopologicalOrder)) and dag.edges:

        def is_reversed(claimed: Order) -> bool:
            is_whole = sorted(claimed.names) == sorted(dag.order)
            return is_whole and not broken_arrow(dag, claimed.names[::-1])

        text = "This order is backwards. Parents come before their children."
        yield text, TypicalOrder(dag.order[::-1], fits=is_reversed)


def itself_included(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Relatives):
        text = f"Here a variable is not among its own {asked.word}, though some books count it."
        yield text, frozenset(right_answer(attempt) + asked.names)
    elif isinstance(asked, Blanket):
        text = "A blanket screens a variable off from the rest, and so holds only other variables."
        yield text, frozenset(right_answer(attempt) + asked.names)


def parents_left_out(attempt: Attempt) -> MistakenAnswers:
    if (dag := dag_asked(attempt, Nondescendants)) and isinstance(
        asked := attempt.question, Relatives
    ):
        parents = (parent for name in asked.names for parent in dag.parents[name])
        text = "Here the parents are non-descendants too, though some books set them apart."
        yield text, frozenset(right_answer(attempt)).difference(parents)


def parents_married(attempt: Attempt) -> MistakenAnswers:
    """The moral graph, where the graph itself is asked about."""
    if (dag := dag_asked(attempt, Neighbours)) and isinstance(asked := attempt.question, Relatives):
        text = "This is the blanket. To share a child does not make two variables neighbours."
        yield text, blanket(dag, asked.names)
    if dag := dag_asked(attempt, Skeleton):
        text = "This is the moral graph. The skeleton only drops directions, and adds no edge."
        yield text, Graph(skeleton_of(dag).with_edges(marriages(dag, dag.parents)).edges, link="--")


def against_arrows_missed(attempt: Attempt) -> MistakenAnswers:
    if not dag_asked(attempt, AllPaths):
        return
    right = right_answer(attempt)
    directed = [path for path in right if "<-" not in path.links]
    known = Paths(right)

    def fits(claimed: Paths) -> bool:
        named = set(map(route, claimed.paths))
        is_between = set(map(route, directed)) <= named < set(map(route, right))
        return is_between and set(known.arrows).issuperset(claimed.arrows)

    text = "Only paths that run against an arrow are missing. A path may take an edge either way."
    yield text, TypicalPaths(directed, fits=fits)


def against_arrows_taken(attempt: Attempt) -> MistakenAnswers:
    if not (dag_asked(attempt, DirectedPaths) and isinstance(asked := attempt.question, AllPaths)):
        return
    every = AllPaths(asked.left, asked.right).find(Evaluator(attempt.model, Options()))
    least, most = (set(map(route, own)) for own in (right_answer(attempt), every))
    text = "This has a path that runs against an arrow. A directed path follows them all."
    yield text, TypicalPaths(every, fits=lambda own: least < set(map(route, own.paths)) <= most)


def loop_overlooked(attempt: Attempt) -> MistakenAnswers:
    if (dag := dag_asked(attempt, IsPolytree)) and find_loop(skeleton_of(dag)):
        yield "A polytree has no loop, even one that runs against some of its arrows.", True


def tree_for_polytree(attempt: Attempt) -> MistakenAnswers:
    if (dag := dag_asked(attempt, IsPolytree)) and right_answer(attempt):
        shared = [node for node, parents in dag.parents.items() if parents[1:]]
        if shared:
            yield f"{shared[0]} has several parents, but a polytree allows that.", False


def local_for_ordered(attempt: Attempt) -> MistakenAnswers:
    if (dag := dag_asked(attempt, OrderedMarkov)) and isinstance(
        asked := attempt.question, OrderedMarkov
    ):
        local = [own for node in asked.names or dag.order if (own := markov_statement(dag, node))]
        text = "These are the local statements. The ordered ones name only earlier variables."
        yield text, Statements(local)
