"""From the arguments of the typed functions to questions, and to their values."""

from collections.abc import Iterable, Set
from typing import Any, Protocol, TypeAlias, TypeVar, cast, runtime_checkable

from symbn.asking.arguments import (
    VariablesLike,
    variable_names,
)
from symbn.asking.asking import checked_model, guarded, with_values
from symbn.errors import QuestionError
from symbn.inference.conditioned import Options
from symbn.language.structure import Edge
from symbn.model.base import Model
from symbn.model.markov_network import MarkovNetwork
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedEdge
from symbn.topics.independence.questions.base import Finding
from symbn.working.evaluation import Evaluator

T = TypeVar("T")


@runtime_checkable
class NetworkxGraph(Protocol):
    @property
    def nodes(self) -> Any: ...
    @property
    def edges(self) -> Any: ...
    def is_directed(self) -> bool: ...


GraphLike: TypeAlias = Network | MarkovNetwork | NetworkxGraph | Iterable[Edge | Set[str]]
"""A network of either kind, a graph of networkx, or edges.

A plain pair is an arrow, the parent first. A set of two names has no direction, and nor has a pair
that symbn gave as an undirected edge.
"""


def find(model: Model, question: Finding[T]) -> T:
    with guarded(None):
        question.check_model(checked_model(model))
        evaluator, own = with_values(Evaluator(model, Options()), question)
        return cast(Finding[T], own).find(evaluator)


def name_set(model: Model, names: VariablesLike) -> tuple[str, ...]:
    return tuple(dict.fromkeys(variable_names(model, names)))


def statement_of(
    model: Model, left: VariablesLike, right: VariablesLike, given: VariablesLike = ()
) -> Statement:
    return Statement(name_set(model, left), name_set(model, right), name_set(model, given))


def edge_of(model: Model, edge: Edge | list[str]) -> Edge:
    names = variable_names(model, edge) if isinstance(edge, tuple | list) else ()
    if len(names) != 2:
        raise QuestionError(f"an edge is a pair of names, the parent first, not {edge!r}.")
    return names[0], names[1]


def graph_parts(
    model: Model, graph: GraphLike, has_arrows: bool = True
) -> tuple[tuple[str, ...], list[Edge], list[Edge]]:
    """Its nodes, its arrows, and its edges without a direction.

    Unless it `has_arrows`, a pair of names has no direction either.
    """
    if isinstance(graph, Network | MarkovNetwork):
        nodes = name_set(model, [variable.name for variable in graph.variables])
        edges = [edge_of(model, edge) for edge in graph.edges]
        return (nodes, edges, []) if graph.graph else (nodes, [], edges)
    if isinstance(graph, NetworkxGraph):
        nodes = name_set(model, graph.nodes)
        edges = [edge_of(model, edge) for edge in graph.edges()]
        return (nodes, edges, []) if graph.is_directed() else (nodes, [], edges)
    if not isinstance(graph, Iterable) or isinstance(graph, str):
        raise QuestionError(f"a graph is a network or a list of pairs of names, not {graph!r}.")
    arrows: list[Edge] = []
    lines: list[Edge] = []
    for edge in graph:
        if isinstance(edge, Set):
            lines.append(edge_of(model, sorted(edge, key=str)))
        else:
            is_arrow = has_arrows and not isinstance(edge, UndirectedEdge)
            (arrows if is_arrow else lines).append(edge_of(model, edge))
    return name_set(model, [name for edge in arrows + lines for name in edge]), arrows, lines
