"""Arc reversal: Bayes' rule on two tables, which leaves the joint as it was.

It runs no plan: there are just two tables, and each row of their product is shown in the working.
"""

from dataclasses import dataclass

from symbn.algebra.arithmetic import total
from symbn.algebra.numbers import Value, ratio
from symbn.algebra.simplify import is_zero, reduced, vanishing_factors
from symbn.graph.equivalence import with_arc_reversed
from symbn.inference.conditional import assignments
from symbn.inference.enumeration import check_rows
from symbn.model.network import Network
from symbn.model.rows import row_label
from symbn.model.table import Table


@dataclass(frozen=True, slots=True)
class Reversal:
    network: Network
    nonzero: tuple[Value, ...]
    """With symbols: the factors of what was divided by."""


def reverse_arc(network: Network, parent: str, child: str) -> Reversal:
    dag = with_arc_reversed(network.dag, parent, child)
    upper, lower = network.tables[parent], network.tables[child]
    cause, effect = upper.variable, lower.variable
    shared = [network.variable(name) for name in dag.parents[child]]
    check_rows([*shared, effect, cause], "the new table")
    marginals: list[Value] = []
    posteriors: list[Value] = []
    notes = []
    for row in assignments([*shared, effect], "the new table"):
        worlds = (row | {cause: state} for state in cause.states)
        terms = [upper.entry(world) * lower.entry(world) for world in worlds]
        marginals.append(reduced(total(terms)))
        if is_zero(marginals[-1]):
            label = row_label(cause, [*shared, effect], tuple(row.values()))
            notes.append(f"{label} is uniform, since that case cannot occur.")
            posteriors += [ratio(1, cause.size)] * cause.size
        else:
            posteriors += (reduced(term / marginals[-1]) for term in terms)
    tables = dict(network.tables)
    tables[child] = Table.of_values(effect, shared, marginals)
    tables[parent] = Table.of_values(cause, [*shared, effect], posteriors)
    nonzero = dict.fromkeys(factor for value in marginals for factor in vanishing_factors(value))
    return Reversal(Network(tables.values(), notes=notes), tuple(nonzero))
