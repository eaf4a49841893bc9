"""Models to and from the objects of pgmpy, pyAgrum and networkx.

Each library is imported only by the function that needs it. A float that comes in means the
decimal that it prints as. Tables that go out are rounded to floats.
"""

import importlib
import warnings
from typing import Any

import numpy as np

from symbn import beyond_tables
from symbn.errors import ModelError, SymbnError
from symbn.formats import markov_peers
from symbn.formats.builder import Builder, unsupported
from symbn.formats.diagram_builder import DiagramBuilder
from symbn.formats.export import (
    check_numeric,
    integer_rows,
    node_parents,
    notes_on_roles,
    numeric_network,
)
from symbn.formats.markov_peers import printed, printed_plainly
from symbn.model.base import Model, is_diagram
from symbn.model.causal_graph import CausalGraph
from symbn.model.causes import Roles
from symbn.model.constructors import bare_graph
from symbn.model.influence_diagram import InfluenceDiagram
from symbn.model.markov_network import BareMarkovNetwork, MarkovNetwork
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable


def imported(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise SymbnError(f"this needs {package}. Install it: pip install {package}") from None


def _floats(table: Table) -> Any:
    rows = [(row, sum(row)) for row in integer_rows(table)]
    return np.array([[weight / total for weight in row] for row, total in rows])


def _kind_of(value: object, function: str, *names: str) -> str:
    """The nearest of the value's classes that has one of these names."""
    kinds = [kind.__name__ for kind in type(value).__mro__]
    if found := next((kind for kind in kinds if kind in names), None):
        return found
    wanted = f"{', '.join(names[:-1])} or {names[-1]}"
    raise ModelError(f"{function} takes a {wanted}, and symbn cannot represent a {kinds[0]}.")


def _is_markov(model: object) -> bool:
    return isinstance(model, Model) and model.undirected is not None


def _warn_of_roles(model: Model, target: str) -> None:
    for note in notes_on_roles(model, target):
        warnings.warn(note, stacklevel=3)


def to_pgmpy(model: Model, *, factor_graph: bool = False) -> Any:
    """A `DiscreteBayesianNetwork` or `DiscreteMarkovNetwork` with the same names, in floats.

    With `factor_graph`, either kind of model gives a `FactorGraph`. A model of normal variables
    gives a `LinearGaussianBayesianNetwork`.
    """
    if isinstance(model, Model) and model.is_continuous and not factor_graph:
        _warn_of_roles(model, "pgmpy")
        return beyond_tables.first("peers", "to_pgmpy", model)
    network = None if _is_markov(model) else numeric_network(model, "pgmpy")[0]
    _warn_of_roles(model, "pgmpy")
    if factor_graph or network is None:
        modules = imported("pgmpy.models"), imported("pgmpy.factors.discrete")
        return markov_peers.to_pgmpy(network or model, *modules, factor_graph)
    result = imported("pgmpy.models").DiscreteBayesianNetwork()
    result.add_nodes_from(network.tables)
    result.add_edges_from(network.edges)
    for name, table in network.tables.items():
        cpd = imported("pgmpy.factors.discrete").TabularCPD(
            name,
            table.variable.size,
            _floats(table).T,
            evidence=[parent.name for parent in table.parents],
            evidence_card=table.shape[:-1],
            state_names={variable.name: list(variable.states) for variable in table.family},
        )
        result.add_cpds(cpd)
    return result


def from_pgmpy(model: Any) -> Any:
    """From a `DiscreteBayesianNetwork`, a `DiscreteMarkovNetwork`, a `FactorGraph` or a
    `LinearGaussianBayesianNetwork`.

    A discrete network without any CPD or factor gives a bare graph. Latent variables are hidden.
    """
    found = _from_pgmpy(model)
    latents = getattr(model, "latents", ()) if found.causes is not None else ()
    return found.with_roles(Roles(tuple(str(node) for node in model.nodes if node in latents)))


def _from_pgmpy(model: Any) -> Any:
    discrete = "DiscreteBayesianNetwork", "DiscreteMarkovNetwork", "FactorGraph"
    kind = _kind_of(model, "from_pgmpy", *discrete, "LinearGaussianBayesianNetwork")
    if kind not in discrete:
        return beyond_tables.first("peers", "from_pgmpy", model)
    if kind != "DiscreteBayesianNetwork":
        if model.factors:
            return markov_peers.from_pgmpy(model, kind == "FactorGraph")
        if kind == "FactorGraph":
            raise ModelError("this factor graph has no factors. Add them with add_factors.")
        return from_networkx(model)
    cpds = {cpd.variable: cpd for cpd in model.cpds}
    if not cpds:
        return from_networkx(model)
    builder = Builder("the pgmpy model")
    for node in model.nodes:
        if node not in cpds:
            raise ModelError(f"{node} has no CPD. Add one with add_cpds.")
        if not hasattr(cpds[node], "state_names"):
            raise unsupported(str(node), "continuous or functional")
        builder.declare(str(node), map(str, cpds[node].state_names[node]))
    for node, cpd in cpds.items():
        parents = cpd.variables[1:]
        if set(parents) != set(model.predecessors(node)):
            raise ModelError(f"the CPD of {node} and the graph differ on its parents. Correct one.")
        values = np.moveaxis(np.asarray(cpd.values), 0, -1)
        for axis, parent in enumerate(parents):
            # Each CPD has its own list of a parent's states, perhaps in another order.
            listed, own = cpd.state_names[parent], cpds[parent].state_names[parent]
            if set(listed) != set(own):
                raise ModelError(
                    f"the CPDs of {node} and {parent} differ on the states of {parent}."
                )
            values = values.take([listed.index(state) for state in own], axis)
        builder.table(builder.family(str(node), map(str, parents)), printed(values))
    return builder.network()


def to_pyagrum(model: Model) -> Any:
    """A `BayesNet`, `MarkovRandomField` or `InfluenceDiagram` with the same names, in floats.

    A decision gets an arc from all that it knows, so `addNoForgettingAssumption` is not needed.
    """
    if _is_markov(model):
        return markov_peers.to_pyagrum(model, imported("pyagrum"))
    if is_diagram(model):
        check_numeric(model, "pyAgrum")
    else:
        model, _ = numeric_network(model, "pyAgrum")
    _warn_of_roles(model, "pyAgrum")
    agrum = imported("pyagrum")
    with markov_peers.loading_quietly():
        result = agrum.InfluenceDiagram() if is_diagram(model) else agrum.BayesNet()
    for variable in model.variables:
        add = result.addDecisionNode if variable.name in model.choices else result.add
        add(agrum.LabelizedVariable(variable.name, variable.name, list(variable.states)))
    for name in model.utilities:
        result.addUtilityNode(agrum.LabelizedVariable(name, name, 1))
    for name, parents in node_parents(model).items():
        # The variable runs fastest, then its parents in the order in which they were added.
        for parent in reversed(parents):
            result.addArc(result.idFromName(parent.name), result.idFromName(name))
    for name, table in model.tables.items():
        result.cpt(name).fillWith(_floats(table).ravel().tolist())
    for name, utility in model.utilities.items():
        _, values = markov_peers.in_floats([utility], "pyAgrum")
        result.utility(name).fillWith(values.ravel().tolist())
    return result


def from_pyagrum(model: Any) -> Network | MarkovNetwork | InfluenceDiagram:
    """From a `BayesNet`, a `MarkovRandomField` or an `InfluenceDiagram`."""
    kind = _kind_of(model, "from_pyagrum", "BayesNet", "MarkovRandomField", "InfluenceDiagram")
    if kind == "MarkovRandomField":
        return markov_peers.from_pyagrum(model)
    builder = DiagramBuilder("the pyAgrum model")
    names = {node: model.variable(node).name() for node in sorted(model.nodes())}
    for node, name in names.items():
        if kind == "BayesNet" or model.isChanceNode(node):
            builder.declare(name, model.variable(node).labels())
        elif model.isDecisionNode(node):
            builder.declare_decision(name, model.variable(node).labels())
        else:
            builder.declare_utility(name)
    for node, name in names.items():
        if name in builder.decisions:
            builder.decision(name, (names[parent] for parent in sorted(model.parents(node))))
        elif name in builder.utilities:
            table = model.utility(node)
            builder.utility(name, table.names[:0:-1], printed_plainly(table.toarray()))
        else:
            table = model.cpt(node)
            builder.table(builder.family(name, table.names[:0:-1]), printed(table.toarray()))
    return builder.model(forgetful="pyAgrum")


def to_networkx(model: Network | MarkovNetwork) -> Any:
    """The graph as a `DiGraph`, or as a `Graph` if it is undirected. Each node has `states`."""
    if is_diagram(model):
        raise ModelError(
            "to_networkx would lose which nodes are decisions and utilities. Use to_pyagrum, or "
            "draw the influence diagram as .dot."
        )
    if isinstance(model, CausalGraph):
        raise ModelError(
            "to_networkx would lose the hidden causes of a causal graph. Give it the graph's "
            "with_confounders, in which each X <-> Y is a node, or save it as .dot."
        )
    if not isinstance(model, Network | MarkovNetwork):
        raise ModelError(
            "to_networkx takes a network. Make one with network_of or .unrolled(step)."
        )
    _warn_of_roles(model, "networkx")
    networkx = imported("networkx")
    graph = networkx.Graph() if _is_markov(model) else networkx.DiGraph()
    graph.add_nodes_from((v.name, {"states": v.states}) for v in model.variables)
    graph.add_edges_from(model.edges)
    return graph


def from_networkx(graph: Any) -> Network | MarkovNetwork:
    """A bare graph from a `DiGraph` or a `Graph`. A node without `states` is true or false."""
    _kind_of(graph, "from_networkx", "DiGraph", "Graph")
    variables = [
        Variable(str(node), states)
        for node, states in graph.nodes(data="states", default=("true", "false"))
    ]
    if len({variable.name for variable in variables}) < len(variables):
        raise ModelError("two nodes print as the same name. Rename one.")
    edges = [(str(one), str(other)) for one, other in graph.edges()]
    if graph.is_directed():
        return bare_graph(edges, variables)
    return BareMarkovNetwork(variables, edges)
