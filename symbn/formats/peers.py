"""Models to and from the objects of pgmpy, pyAgrum and networkx.

Each library is imported only by the function that needs it. A float that comes in means the
decimal that it prints as. Tables that go out are rounded to floats.
"""

import importlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from symbn.errors import ModelError, SymbnError
from symbn.formats.builder import Builder, unsupported
from symbn.formats.export import integer_rows, numeric_network
from symbn.model.base import Model
from symbn.model.constructors import bare_graph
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


def _entries(array: Any) -> list[str]:
    """numpy prints a float with the fewest digits that tell it from others of its type."""
    return list(map(str, np.asarray(array).flat))


def _check_kind(value: object, function: str, wanted: str, names: Iterable[str]) -> None:
    kinds = [kind.__name__ for kind in type(value).__mro__]
    if set(kinds).isdisjoint(names):
        raise ModelError(f"{function} takes {wanted}, and symbn cannot represent a {kinds[0]}.")


def to_pgmpy(model: Model) -> Any:
    """A `DiscreteBayesianNetwork` with the same names. Its entries are floats."""
    network, _ = numeric_network(model, "pgmpy")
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


def from_pgmpy(model: Any) -> Network:
    """From a `DiscreteBayesianNetwork`. One without any CPD gives a bare graph."""
    _check_kind(model, "from_pgmpy", "a DiscreteBayesianNetwork", ["DiscreteBayesianNetwork"])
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
        builder.table(builder.family(str(node), map(str, parents)), _entries(values))
    return builder.network()


def to_pyagrum(model: Model) -> Any:
    """A `BayesNet` with the same names. Its entries are floats."""
    network, _ = numeric_network(model, "pyAgrum")
    agrum = imported("pyagrum")
    result = agrum.BayesNet()
    for variable in network.variables:
        result.add(agrum.LabelizedVariable(variable.name, variable.name, list(variable.states)))
    for name, table in network.tables.items():
        # The variable runs fastest, then its parents in the order in which they were added.
        for parent in reversed(table.parents):
            result.addArc(parent.name, name)
        result.cpt(name).fillWith(_floats(table).ravel().tolist())
    return result


def from_pyagrum(model: Any) -> Network:
    """From a `BayesNet`."""
    _check_kind(model, "from_pyagrum", "a BayesNet", ["BayesNet"])
    builder = Builder("the pyAgrum model")
    nodes = sorted(model.nodes())
    for variable in map(model.variable, nodes):
        builder.declare(variable.name(), variable.labels())
    for cpt in map(model.cpt, nodes):
        name, *parents = (cpt.variable(axis).name() for axis in range(cpt.nbrDim()))
        builder.table(builder.family(name, reversed(parents)), _entries(cpt.toarray()))
    return builder.network()


def to_networkx(model: Network) -> Any:
    """The graph as a `DiGraph`. Each node has the attribute `states`."""
    if not isinstance(model, Network):
        raise ModelError(
            "to_networkx takes a network. Make one with network_of or .unrolled(step)."
        )
    graph = imported("networkx").DiGraph()
    graph.add_nodes_from((v.name, {"states": v.states}) for v in model.variables)
    graph.add_edges_from(model.edges)
    return graph


def from_networkx(graph: Any) -> Network:
    """A bare graph from a `DiGraph`. A node without the attribute `states` is true or false."""
    _check_kind(graph, "from_networkx", "a directed graph (DiGraph)", ["DiGraph"])
    variables = [
        Variable(str(node), states)
        for node, states in graph.nodes(data="states", default=("true", "false"))
    ]
    if len({variable.name for variable in variables}) < len(variables):
        raise ModelError("two nodes print as the same name. Rename one.")
    return bare_graph(((str(one), str(other)) for one, other in graph.edges()), variables)
