"""What the questions about a graph share: the graph that they need, and limits on lists."""

from collections.abc import Iterable
from itertools import islice

from symbn.errors import TooLarge
from symbn.graph.orientation import skeleton_of
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.undirected import UndirectedGraph
from symbn.topics.independence.questions.base import T

_FOR_A_JOINT = "Find a graph for it with pc, or with imap(A, B, C)."
_FOR_UNDIRECTED = (
    "Ask for neighbours(X) or paths(X; Y), or build a directed graph with imap(A, B, C)."
)


def dag_for(word: str, model: Model) -> Dag:
    """The model's directed graph, or else the refusal of the question `word`."""
    if model.graph is not None:
        return model.graph
    if model.undirected is not None:
        raise model.lacks("arrows", word, _FOR_UNDIRECTED)
    raise model.lacks("a graph", word, _FOR_A_JOINT)


def skeleton_for(word: str, model: Model) -> UndirectedGraph:
    """The model's graph without directions, whether or not it has any."""
    return model.undirected or skeleton_of(dag_for(word, model))


def at_most(most: int, items: Iterable[T], what: str, advice: str) -> list[T]:
    """The items, or a refusal as soon as there are too many."""
    listed = list(islice(items, most + 1))
    if len(listed) > most:
        raise TooLarge(f"there are more than {most:,} {what}, which is the limit. {advice}")
    return listed
