"""A typed function for each question about independence and graphs."""

from collections.abc import Mapping
from typing import Any, overload

from symbn.asking.arguments import (
    EventLike,
    GivenLike,
    VariablesLike,
    event_of,
    given_of,
    variable_names,
)
from symbn.asking.asking import guarded
from symbn.errors import QuestionError
from symbn.graph.markov import edges_in_order
from symbn.inference.conditioned import Options
from symbn.language.structure import Edge
from symbn.model.base import Model
from symbn.model.markov_network import MarkovNetwork
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedEdge
from symbn.proof.distribution.imaps import network_on
from symbn.topics.independence.axioms import AxiomReport, try_axioms
from symbn.topics.independence.calling import (
    GraphLike,
    edge_of,
    find,
    graph_parts,
    name_set,
    statement_of,
)
from symbn.topics.independence.questions import building, maps, reading_off, separation, surveys
from symbn.topics.independence.questions.independence import Independent, IndependentEvents


def independent(
    model: Model,
    left: VariablesLike,
    right: VariablesLike,
    *,
    given: VariablesLike = (),
    context: GivenLike = None,
) -> bool:
    """In the distribution: for all states of the variables `given`, after evidence `context`."""
    if isinstance(given, Mapping):
        raise QuestionError("given takes names of variables. For their states, use context=.")
    question = Independent(statement_of(model, left, right, given), given_of(model, context))
    return find(model, question)


def independent_events(
    model: Model, left: EventLike, right: EventLike, given: GivenLike = None
) -> bool:
    sides = event_of(model, left), event_of(model, right)
    return find(model, IndependentEvents(*sides, given_of(model, given)))


def dsep(
    model: Model, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> bool:
    """Whether `given` d-separates `left` from `right` or, without arrows, separates them."""
    return find(model, separation.Separated(statement_of(model, left, right, given)))


def reachable(model: Model, sources: VariablesLike, *, given: VariablesLike = ()) -> frozenset[str]:
    """The other variables to which Bayes ball finds an open path."""
    return frozenset(
        find(model, separation.Reachable(name_set(model, sources), name_set(model, given)))
    )


def markov_statements(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """Those of these variables, or of all."""
    return find(model, reading_off.Markov(name_set(model, variables)))


def markov_blanket(model: Model, variables: VariablesLike) -> frozenset[str]:
    return frozenset(find(model, reading_off.Blanket(name_set(model, variables))))


def moral_graph(model: Model, variables: VariablesLike = ()) -> list[Edge]:
    """Its edges, which have no direction. With `variables`, that of them and their ancestors."""
    return list(map(UndirectedEdge, find(model, reading_off.Moral(name_set(model, variables)))))


def independences(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """All that hold between two single variables, given any others."""
    return find(model, surveys.Independences(name_set(model, variables)))


def separations(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """All d-separations of two single variables."""
    return find(model, surveys.Separations(name_set(model, variables)))


def minimal_separators(
    model: Model, left: VariablesLike, right: VariablesLike
) -> list[frozenset[str]]:
    """The smaller first."""
    found = find(model, separation.Separators(statement_of(model, left, right)))
    return list(map(frozenset, found))


def smallest_separator(
    model: Model, left: VariablesLike, right: VariablesLike
) -> frozenset[str] | None:
    """None if no set separates the two."""
    found = find(model, separation.SmallestSeparator(statement_of(model, left, right)))
    return frozenset(found[0]) if found else None


def equivalent(model: Model, graph: GraphLike) -> bool:
    """Whether the graph has the same d-separations as the model's."""
    return find(model, maps.Equivalent.on(model, *graph_parts(model, graph)))


def is_imap(model: Model, graph: GraphLike) -> bool:
    """Whether every d-separation of the graph holds in the model."""
    return find(model, maps.IsImap.on(model, *graph_parts(model, graph)))


def is_minimal_imap(model: Model, graph: GraphLike) -> bool:
    return find(model, maps.IsMinimalImap.on(model, *graph_parts(model, graph)))


def is_perfect_map(model: Model, graph: GraphLike) -> bool:
    """Whether the graph's d-separations are just the model's independences."""
    return find(model, maps.IsPerfectMap.on(model, *graph_parts(model, graph)))


def is_faithful(model: Model) -> bool:
    """Whether a network's numbers have no independence that its graph does not show."""
    return find(model, maps.IsFaithful())


def minimal_imap(model: Model, order: VariablesLike) -> Any:
    """The network for this order of the variables, with the tables that the model gives it.

    That of normal variables is a `GaussianNetwork`.
    """
    dag = find(model, building.Imap(variable_names(model, order)))
    return network_on(dag, model.representative_part(dag.parents), Options())


def sparsest_imaps(model: Model, variables: VariablesLike = ()) -> list[list[Edge]]:
    """The arrows of each I-map that has the fewest."""
    return [
        edges_in_order(dag) for dag in find(model, surveys.Sparsest(name_set(model, variables)))
    ]


def reverse_arc(model: Model, parent: str, child: str) -> Network:
    """A network with the same joint, in which this arrow is turned round."""
    return find(model, building.Reverse(edge_of(model, (parent, child)))).network


@overload
def faithful_network(model: MarkovNetwork) -> MarkovNetwork: ...  # type: ignore[overload-overlap]
@overload
def faithful_network(model: Model) -> Network: ...
def faithful_network(model: Model) -> Model:
    """The model's graph, with tables or factors whose independences are just its separations."""
    return find(model, building.Faithful())


@overload
def witness_network(  # type: ignore[overload-overlap]
    model: MarkovNetwork, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> MarkovNetwork: ...
@overload
def witness_network(
    model: Model, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> Network: ...
def witness_network(
    model: Model, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> Model:
    """The model's graph, with tables or factors in which this statement, no separation, fails."""
    return find(model, building.Witness(statement_of(model, left, right, given)))


def check_axioms(model: Model, variables: VariablesLike = ()) -> AxiomReport:
    """The five graphoid axioms, tried on every instance."""
    with guarded(None):
        return try_axioms(model, name_set(model, variables), Options())
