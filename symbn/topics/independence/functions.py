"""A typed function for each question about independence and graphs."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeVar

from symbn.asking.arguments import (
    EventLike,
    GivenLike,
    VariablesLike,
    event_of,
    given_of,
    variable_names,
)
from symbn.asking.asking import checked_model, guarded
from symbn.errors import QuestionError
from symbn.graph.markov import edges_in_order
from symbn.inference.conditioned import Options
from symbn.language.structure import Edge
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.distribution.imaps import network_on
from symbn.topics.independence.axioms import AxiomReport, try_axioms
from symbn.topics.independence.questions import building, maps, reading_off, separation, surveys
from symbn.topics.independence.questions.base import Finding
from symbn.topics.independence.questions.independence import Independent, IndependentEvents
from symbn.working.evaluation import Evaluator

T = TypeVar("T")
GraphLike: TypeAlias = Network | Iterable[Edge]
"""A network, or pairs of names with the parent first."""


def _find(model: Model, question: Finding[T]) -> T:
    with guarded(None):
        return question.find(Evaluator(checked_model(model), Options()))


def _set(model: Model, names: VariablesLike) -> tuple[str, ...]:
    return tuple(dict.fromkeys(variable_names(model, names)))


def _statement(
    model: Model, left: VariablesLike, right: VariablesLike, given: VariablesLike = ()
) -> Statement:
    return Statement(_set(model, left), _set(model, right), _set(model, given))


def _edge(model: Model, edge: Edge) -> Edge:
    names = variable_names(model, edge) if isinstance(edge, tuple | list) else ()
    if len(names) != 2:
        raise QuestionError(f"an edge is a pair of names, the parent first, not {edge!r}.")
    return names[0], names[1]


def _graph(model: Model, graph: GraphLike) -> tuple[tuple[str, ...], tuple[Edge, ...]]:
    if not isinstance(graph, Network | Iterable) or isinstance(graph, str):
        raise QuestionError(f"a graph is a network or a list of pairs of names, not {graph!r}.")
    edges = tuple(_edge(model, e) for e in (graph.edges if isinstance(graph, Network) else graph))
    nodes = graph.tables if isinstance(graph, Network) else [n for edge in edges for n in edge]
    return _set(model, nodes), edges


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
    question = Independent(_statement(model, left, right, given), given_of(model, context))
    return _find(model, question)


def independent_events(
    model: Model, left: EventLike, right: EventLike, given: GivenLike = None
) -> bool:
    sides = event_of(model, left), event_of(model, right)
    return _find(model, IndependentEvents(*sides, given_of(model, given)))


def dsep(
    model: Model, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> bool:
    """Whether `given` d-separates `left` from `right`."""
    return _find(model, separation.Separated(_statement(model, left, right, given)))


def reachable(model: Model, sources: VariablesLike, *, given: VariablesLike = ()) -> frozenset[str]:
    """The other variables to which Bayes ball finds an open path."""
    return frozenset(_find(model, separation.Reachable(_set(model, sources), _set(model, given))))


def markov_statements(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """Those of these variables, or of all."""
    return _find(model, reading_off.Markov(_set(model, variables)))


def markov_blanket(model: Model, variables: VariablesLike) -> frozenset[str]:
    return frozenset(_find(model, reading_off.Blanket(_set(model, variables))))


def moral_graph(model: Model, variables: VariablesLike = ()) -> list[Edge]:
    """Its edges, which have no direction. With `variables`, that of them and their ancestors."""
    return _find(model, reading_off.Moral(_set(model, variables)))


def independences(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """All that hold between two single variables, given any others."""
    return _find(model, surveys.Independences(_set(model, variables)))


def separations(model: Model, variables: VariablesLike = ()) -> list[Statement]:
    """All d-separations of two single variables."""
    return _find(model, surveys.Separations(_set(model, variables)))


def minimal_separators(
    model: Model, left: VariablesLike, right: VariablesLike
) -> list[frozenset[str]]:
    """The smaller first."""
    found = _find(model, separation.Separators(_statement(model, left, right)))
    return list(map(frozenset, found))


def smallest_separator(
    model: Model, left: VariablesLike, right: VariablesLike
) -> frozenset[str] | None:
    """None if no set separates the two."""
    found = _find(model, separation.SmallestSeparator(_statement(model, left, right)))
    return frozenset(found[0]) if found else None


def equivalent(model: Model, graph: GraphLike) -> bool:
    """Whether the graph has the same d-separations as the model's."""
    return _find(model, maps.Equivalent.on(model, *_graph(model, graph)))


def is_imap(model: Model, graph: GraphLike) -> bool:
    """Whether every d-separation of the graph holds in the model."""
    return _find(model, maps.IsImap.on(model, *_graph(model, graph)))


def is_minimal_imap(model: Model, graph: GraphLike) -> bool:
    return _find(model, maps.IsMinimalImap.on(model, *_graph(model, graph)))


def is_perfect_map(model: Model, graph: GraphLike) -> bool:
    """Whether the graph's d-separations are just the model's independences."""
    return _find(model, maps.IsPerfectMap.on(model, *_graph(model, graph)))


def is_faithful(model: Model) -> bool:
    """Whether a network's numbers have no independence that its graph does not show."""
    return _find(model, maps.IsFaithful())


def minimal_imap(model: Model, order: VariablesLike) -> Network:
    """The network for this order of the variables, with the tables that the model gives it."""
    dag = _find(model, building.Imap(variable_names(model, order)))
    return network_on(dag, model.representative_part(dag.parents), Options())


def sparsest_imaps(model: Model, variables: VariablesLike = ()) -> list[list[Edge]]:
    """The arrows of each I-map that has the fewest."""
    return [edges_in_order(dag) for dag in _find(model, surveys.Sparsest(_set(model, variables)))]


def reverse_arc(model: Model, parent: str, child: str) -> Network:
    """A network with the same joint, in which this arrow is turned round."""
    return _find(model, building.Reverse(_edge(model, (parent, child)))).network


def faithful_network(model: Model) -> Network:
    """The model's graph, with tables whose independences are just its d-separations."""
    return _find(model, building.Faithful())


def witness_network(
    model: Model, left: VariablesLike, right: VariablesLike, *, given: VariablesLike = ()
) -> Network:
    """The model's graph, with tables in which this d-connected statement fails."""
    return _find(model, building.Witness(_statement(model, left, right, given)))


def check_axioms(model: Model, variables: VariablesLike = ()) -> AxiomReport:
    """The five graphoid axioms, tried on every instance."""
    with guarded(None):
        return try_axioms(model, _set(model, variables), Options())
