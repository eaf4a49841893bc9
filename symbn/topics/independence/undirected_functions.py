"""A typed function for each question that undirected graphs add."""

from symbn.asking.arguments import VariablesLike
from symbn.model.base import Model
from symbn.model.markov_network import MarkovNetwork
from symbn.model.statement import Statement
from symbn.topics.independence.calling import GraphLike, find, graph_parts, name_set, statement_of
from symbn.topics.independence.questions import converting, properties, reading_off, separation


def separated(
    model: Model, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> bool:
    """Whether `given` blocks every path from `left` to `right`. In a DAG, that is d-separation."""
    return find(model, separation.PlainlySeparated(statement_of(model, left, right, given)))


def pairwise_markov(model: Model) -> list[Statement]:
    """For each two variables that no edge joins, their independence given all the rest."""
    return find(model, properties.PairwiseMarkov())


def local_markov(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """For these variables, or for all, their independence of the rest given their neighbours."""
    return find(model, reading_off.LocalMarkov(name_set(model, variables)))


def global_markov(model: Model) -> list[Statement]:
    """Separations from which all the others follow, in any distribution."""
    return find(model, properties.GlobalMarkov())


def is_pairwise_markov(model: Model, graph: GraphLike) -> bool:
    """Whether the pairwise statements of this undirected graph hold in the model."""
    return find(model, properties.IsPairwiseMarkov.on(model, *graph_parts(model, graph, False)))


def is_local_markov(model: Model, graph: GraphLike) -> bool:
    """Whether the local statements of this undirected graph hold in the model."""
    return find(model, properties.IsLocalMarkov.on(model, *graph_parts(model, graph, False)))


def is_global_markov(model: Model, graph: GraphLike) -> bool:
    """Whether every separation of this undirected graph holds in the model."""
    return find(model, properties.IsGlobalMarkov.on(model, *graph_parts(model, graph, False)))


def undirected_imap(model: Model, variables: VariablesLike = ()) -> MarkovNetwork:
    """A minimal undirected I-map of these variables, or of all, as a graph without numbers."""
    graph = find(model, converting.UndirectedImap(name_set(model, variables)))
    return converting.bare_undirected(graph, model)


def lost_independences(model: Model, graph: GraphLike) -> list[Statement]:
    """Those about two single variables that the model has and the graph does not show."""
    return find(model, converting.Lost.on(model, *graph_parts(model, graph)))
