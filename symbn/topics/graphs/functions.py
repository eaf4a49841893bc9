"""A typed function for each question about the terms of a graph and its equivalence class."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from symbn.asking.arguments import VariablesLike, variable_names
from symbn.asking.asking import checked_model, guarded
from symbn.asking.topics import reader_for
from symbn.errors import QuestionError
from symbn.graph.markov import edges_in_order
from symbn.graph.orientation import Edge, Triple
from symbn.language import structure
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedEdge
from symbn.render.documents import plain
from symbn.topics.graphs.questions import classes, orders, relatives
from symbn.topics.graphs.questions.fitting import Fitting
from symbn.topics.graphs.questions.paths import AllPaths, DirectedPaths, IsPolytree
from symbn.topics.graphs.questions.pc import Pc
from symbn.topics.graphs.working.faithfulness import problems
from symbn.topics.independence.calling import find, name_set


@dataclass(frozen=True)
class PartlyDirectedGraph:
    nodes: tuple[str, ...]
    arrows: tuple[Edge, ...]
    """Each with the parent first."""
    undirected: tuple[Edge, ...]


@dataclass(frozen=True)
class PcResult(PartlyDirectedGraph):
    separators: Mapping[frozenset[str], frozenset[str]]
    """For each two variables without an edge, the first set that was found to separate them."""
    is_faithful: bool | None
    """Whether some DAG has just the model's independences. None if they are too many to tell."""
    problems: tuple[str, ...]
    """What shows that none has."""


def parents(model: Model, variables: VariablesLike) -> frozenset[str]:
    """Those of any of the variables, without the variables themselves. So for all that follow."""
    return frozenset(find(model, relatives.Parents(name_set(model, variables))))


def children(model: Model, variables: VariablesLike) -> frozenset[str]:
    return frozenset(find(model, relatives.Children(name_set(model, variables))))


def ancestors(model: Model, variables: VariablesLike) -> frozenset[str]:
    return frozenset(find(model, relatives.Ancestors(name_set(model, variables))))


def descendants(model: Model, variables: VariablesLike) -> frozenset[str]:
    return frozenset(find(model, relatives.Descendants(name_set(model, variables))))


def nondescendants(model: Model, variables: VariablesLike) -> frozenset[str]:
    """The parents are among them."""
    return frozenset(find(model, relatives.Nondescendants(name_set(model, variables))))


def neighbours(model: Model, variables: VariablesLike) -> frozenset[str]:
    """In a directed graph, the parents and the children."""
    return frozenset(find(model, relatives.Neighbours(name_set(model, variables))))


def paths(model: Model, start: VariablesLike, end: VariablesLike) -> list[tuple[str, ...]]:
    """The variables along each path, which may run against the arrows. The shortest come first."""
    return [
        own.nodes for own in find(model, AllPaths(name_set(model, start), name_set(model, end)))
    ]


def directed_paths(model: Model, start: VariablesLike, end: VariablesLike) -> list[tuple[str, ...]]:
    return [
        own.nodes
        for own in find(model, DirectedPaths(name_set(model, start), name_set(model, end)))
    ]


def topological_order(model: Model) -> list[str]:
    """One order in which parents come before their children."""
    return list(find(model, orders.TopologicalOrder()))


def is_polytree(model: Model) -> bool:
    """Whether at most one path joins any two variables."""
    return find(model, IsPolytree())


def ordered_markov(model: Model, order: VariablesLike = ()) -> list[Statement]:
    """Each variable against its other predecessors in a topological order, given its parents."""
    return find(model, orders.OrderedMarkov(variable_names(checked_model(model), order)))


def skeleton(model: Model) -> list[Edge]:
    """The edges, which have no direction."""
    return list(map(UndirectedEdge, find(model, classes.Skeleton())))


def immoralities(model: Model) -> list[Triple]:
    """Each with the child in the middle."""
    return find(model, classes.Immoralities())


def cpdag(model: Model) -> PartlyDirectedGraph:
    """The skeleton, with the arrows that all Markov equivalent graphs share."""
    found = find(model, classes.Cpdag())
    return PartlyDirectedGraph(
        found.skeleton.nodes, found.arrows, tuple(map(UndirectedEdge, found.lines))
    )


def equivalents(model: Model) -> list[list[Edge]]:
    """The arrows of each DAG of the class, the model's own first."""
    return list(map(edges_in_order, find(model, classes.Equivalents())))


def pc(model: Model, variables: VariablesLike = ()) -> PcResult:
    """What PC finds from the exact independences among these variables, or among all."""
    found = find(model, Pc(name_set(model, variables)))
    graph = found.run.oriented.graph
    separators = {ends: frozenset(sets[0]) for ends, sets in found.run.separators.items()}
    wrong = tuple(map(plain, problems(found)))
    parts = graph.skeleton.nodes, graph.arrows, tuple(map(UndirectedEdge, graph.lines))
    return PcResult(*parts, separators, found.is_faithful, wrong)


def fitting_graphs(
    model: Model, statements: str | Iterable[str | Statement], variables: VariablesLike = ()
) -> list[list[Edge]]:
    """The arrows of each DAG that agrees with statements such as `"not B _|_ C | D"`.

    The DAGs are on the variables that the statements name, and on any further `variables`.
    """
    if not isinstance(statements, Iterable):
        raise QuestionError(f"statements are texts such as 'A _|_ B | C', not {statements!r}.")
    text = statements if isinstance(statements, str) else "; ".join(map(str, statements))
    with guarded(None):
        reader = reader_for(checked_model(model))
        demands, listed = structure.demands(reader.sentences, reader.parse(whole(text)))
    question = Fitting(demands, listed + name_set(model, variables))
    return list(map(edges_in_order, find(model, question)))
