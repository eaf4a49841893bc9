"""What the zeros in the tables rule out: the evidence itself, or a Gibbs chain's way around.

Tables without a zero have no say in either, so these questions stay small on a large network.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from symbn.algebra.region import Region
from symbn.algebra.rings import Integers
from symbn.inference.explanation import most_probable
from symbn.inference.factor import Factor, product
from symbn.inference.relevance import support
from symbn.model.events import Assignment, literals
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable, worlds_of
from symbn.topics.sampling.at_random.densities import Density, LogFactor
from symbn.topics.sampling.names import parts_of
from symbn.working import records as rec

_MOST_SEARCHED = 2**20


@dataclass(frozen=True)
class Gap:
    """Two possible assignments, between which no changes of one variable at a time lead."""

    start: Assignment
    end: Assignment

    def text(self, parts: str) -> rec.Text:
        """`parts` is what the model is written in: tables or factors."""
        return (
            f"Zeros in the {parts} make this chain reducible: from ", literals(self.start),
            " it can never reach ", literals(self.end),
            ". So where it settles depends on its start, and need not be the posterior.",
        )  # fmt: skip


def gap_in(variables: Sequence[Variable], possible: NDArray[np.bool_]) -> Gap | None:
    """A gap among the possible worlds, if any. `possible` has an axis for each variable."""

    def first(marked: NDArray[np.bool_]) -> Assignment:
        place = np.unravel_index(marked.argmax(), marked.shape)
        return {v: v.states[index] for v, index in zip(variables, place, strict=True)}

    reached = np.zeros_like(possible)
    reached.flat[possible.argmax()] = True
    count = 0
    while count < (count := int(reached.sum())):
        for axis in range(possible.ndim):
            reached = reached.any(axis, keepdims=True) & possible
    beyond = possible & ~reached
    return Gap(first(possible), first(beyond)) if beyond.any() else None


def _linked_by_zeros(density: Density) -> Iterator[tuple[list[Variable], list[LogFactor]]]:
    import networkx

    factors = [f for f in density.factors if f.variables and np.isneginf(f.logs).any()]
    graph = networkx.Graph((n, v) for n, factor in enumerate(factors) for v in factor.variables)
    for part in networkx.connected_components(graph):
        numbers = sorted(node for node in part if isinstance(node, int))
        variables = dict.fromkeys(v for n in numbers for v in factors[n].variables)
        yield list(variables), [factors[n] for n in numbers]


def chain_warnings(density: Density) -> list[rec.Text]:
    """Whether a Gibbs chain is reducible. It is, exactly if one of these groups has a gap."""
    unsearched: list[rec.Text] = []
    parts = parts_of(density.model)
    other = "that of weighting" if density.tables else "that from another start"
    for variables, factors in _linked_by_zeros(density):
        if worlds_of(variables) > _MOST_SEARCHED or len(variables) > 60:
            doubt = (
                f"Zeros in the {parts} may make this chain reducible: they tie {len(variables):,} "
                f"variables together, too many to check. Compare the result with {other}."
            )
            unsearched = [(doubt,)]
            continue
        flags = (Factor(factor.variables, np.isfinite(factor.logs)) for factor in factors)
        possible = product(flags, Integers()).along(variables)
        if gap := gap_in(variables, possible):
            return [gap.text(parts)]
    return unsearched


def possible_states(density: Density) -> Assignment:
    """States for the evidence's ancestors that agree with it, or else `ImpossibleEvidence`."""

    def flags(table: Table) -> Table:
        is_possible = np.isfinite(density.logs(table))
        if is_possible.all():
            return Table.uniform(table.variable)
        return Table.of_weights(table.variable, table.parents, is_possible.astype(int))

    relevant = support(density.conditioned, ())
    tables = (density.model.tables[variable.name] for variable in relevant.model.variables)
    sparse = replace(relevant, model=Network(map(flags, tables)))
    return most_probable(sparse, None, lambda: Region(())).assignments[0]
