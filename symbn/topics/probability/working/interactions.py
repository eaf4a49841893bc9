"""The free parameters of a Markov network.

Its factors overlap, so it has fewer than they have entries. Each set of variables within a factor
has one for each combination of their states that avoids every variable's first.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeAlias

from symbn import limits
from symbn.errors import TooLarge, count_text
from symbn.graph.cliques import cliques_within
from symbn.model.base import Model
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference

Scope: TypeAlias = frozenset[Variable]

_MOST_SUBSETS = 50_000
_HEADER = ("Factor over",), ("Entries",), ("Counted above, or scale",), ("Parameters",)


class Share(NamedTuple):
    """What one factor adds to those before it."""

    scope: ex.Variables
    parameters: int


def scopes_of(model: Model) -> list[ex.Variables]:
    """Of its factors or, in a bare graph, of one factor for each maximal clique."""
    if not (model.is_bare and model.undirected):
        return [factor.scope for factor in model.potentials.values()]
    most = limits.PARAMETER_CLIQUES
    cliques = cliques_within(model.undirected, most)
    if cliques is None:
        raise TooLarge(f"parameters are counted for {most:,} maximal cliques at most.")
    return [tuple(map(model.variable, own)) for own in cliques]


def _added(scopes: Iterable[Scope]) -> Iterator[int]:
    """For each scope, its entries less those that its overlaps with earlier ones account for."""
    holders = defaultdict[Variable, list[Scope]](list)
    for scope in scopes:
        overlaps = {scope & other for variable in scope for other in holders[variable]}
        widest = (own for own in overlaps if not any(own < other for other in overlaps))
        yield 0 if scope in overlaps else worlds_of(scope) - 1 - sum(_added(widest))
        for variable in scope:
            holders[variable].append(scope)


def shares_of(model: Model) -> list[Share]:
    scopes = scopes_of(model)
    return list(map(Share, scopes, _added(map(frozenset, scopes))))


@dataclass(frozen=True)
class Shares(rec.Fact):
    """Those of the first factors of the model."""

    shares: Sequence[Share]

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "To scale a factor changes no probability, and neither does moving weights on shared "
            "variables from one factor to another. So not every entry is free."
        )
        counts = ((own.scope, worlds_of(own.scope), own.parameters) for own in self.shares)
        rows: Iterator[tuple[rec.Text, ...]] = (
            (
                (rec.names_of(scope),),
                (count_text(cells),),
                (count_text(cells - free),),
                (count_text(free),),
            )
            for scope, cells, free in counts
        )
        yield rec.Grid(_HEADER, tuple(rows))

    def is_true(self, reference: Reference) -> bool:
        if sum(2 ** len(share.scope) for share in self.shares) > _MOST_SUBSETS:
            raise TooLarge("these factors have too many subsets.")
        seen: set[Scope] = set()
        for (scope, parameters), own in zip(self.shares, scopes_of(reference.model), strict=False):
            parts = (part for size in range(len(scope)) for part in combinations(scope, size + 1))
            new = set(map(frozenset, parts)) - seen
            seen |= new
            if (scope, parameters) != (own, sum(math.prod(v.size - 1 for v in s) for s in new)):
                return False
        return True
