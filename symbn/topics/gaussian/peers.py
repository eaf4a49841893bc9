"""To and from pgmpy's linear Gaussian networks, which hold floats and standard deviations."""

import math
from typing import Any

from symbn.errors import ModelError
from symbn.formats.export import check_numeric
from symbn.formats.peers import imported
from symbn.topics.gaussian.equations import NormalEquation, normal
from symbn.topics.gaussian.networks import GaussianNetwork, LinearModel

_SURE_DIGITS = 14
"""Those of a variance that outlast a root and a square in floats."""


def to_pgmpy(model: LinearModel) -> Any:
    check_numeric(model, "pgmpy")
    result = imported("pgmpy.models").LinearGaussianBayesianNetwork()
    result.add_nodes_from(model.equations)
    cpd = imported("pgmpy.factors.continuous").LinearGaussianCPD
    for name, own in model.equations.items():
        numbers = [
            float(value) for value in (own.mean.constant, *own.weights.values(), own.variance)
        ]
        if not all(map(math.isfinite, numbers)):
            raise ModelError(f"the equation of {own.variable} has a number too large for a float.")
        result.add_edges_from((parent, name) for parent in own.weights)
        result.add_cpds(cpd(name, numbers[:-1], math.sqrt(numbers[-1]), list(own.weights)))
    return result


def _equation(cpd: Any) -> NormalEquation:
    """A standard deviation that is the root of a short variance stands for that variance."""
    if len(cpd.beta) != len(cpd.evidence) + 1:
        raise ModelError(f"the CPD of {cpd.variable} needs a constant, and a beta for each parent.")
    if not all(map(math.isfinite, (*cpd.beta, cpd.std))):
        raise ModelError(f"the CPD of {cpd.variable} has a number that is not finite. Correct it.")
    name, (mean, *betas), sd = str(cpd.variable), map(str, cpd.beta), float(cpd.std)
    weights = dict(zip(map(str, cpd.evidence), betas, strict=True))
    variance = f"{sd * sd:.{_SURE_DIGITS}g}"
    if len(variance) < len(repr(sd)) and math.sqrt(float(variance)) == sd:
        return normal(name, mean, weights=weights, variance=variance)
    return normal(name, mean, weights=weights, sd=str(cpd.std))


def from_pgmpy(model: Any) -> GaussianNetwork:
    cpds = {cpd.variable: cpd for cpd in model.cpds}
    for node in model.nodes:
        if node not in cpds:
            raise ModelError(f"{node} has no CPD. Add one with add_cpds.")
        if set(cpds[node].evidence) != set(model.predecessors(node)):
            raise ModelError(f"the CPD of {node} and the graph differ on its parents. Correct one.")
    return GaussianNetwork(_equation(cpds[node]) for node in model.nodes)
