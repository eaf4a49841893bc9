"""Causes: back doors and instruments, identification, counterfactuals and bounds.

>>> graph = CausalGraph([("X", "M"), ("M", "Y")], confounded=[("X", "Y")])
>>> frontdoor_sets(graph, "X", "Y")
[frozenset({'M'})]
>>> identify(graph, "P(Y | do(X))").formula
'sum(M: P(M | X) sum(X: P(Y | X, M) P(X)))'

`symbn.ask` answers the same questions from text, with their working.
"""

from symbn.model.causal_graph import CausalGraph
from symbn.topics.causal.functions import (
    Identified,
    average_effect,
    backdoor_sets,
    bounds,
    counterfactual,
    direct_effect,
    effect_on_treated,
    frontdoor_sets,
    identify,
    indirect_effect,
    instruments,
    is_backdoor,
    is_frontdoor,
    is_instrument,
    necessity,
    necessity_and_sufficiency,
    sufficiency,
)

__all__ = [
    "CausalGraph",
    "Identified",
    "average_effect",
    "backdoor_sets",
    "bounds",
    "counterfactual",
    "direct_effect",
    "effect_on_treated",
    "frontdoor_sets",
    "identify",
    "indirect_effect",
    "instruments",
    "is_backdoor",
    "is_frontdoor",
    "is_instrument",
    "necessity",
    "necessity_and_sufficiency",
    "sufficiency",
]
