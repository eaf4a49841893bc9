"""Every known mistake, by its name."""

from collections.abc import Mapping
from itertools import chain
from types import MappingProxyType

from symbn.asking.attempts import Mistake
from symbn.topics.independence import mistakes as graphs
from symbn.topics.probability.mistakes import calculating, explaining, misreading, rounding, tables

EARLY_ROUNDING = "early-rounding"

# In a pair the earlier is made first: the question is misread, then the tables, then the sums.
MISTAKES: Mapping[str, Mistake] = MappingProxyType(
    {
        "inverted-conditional": misreading.inverted_conditional,
        "seeing-for-doing": misreading.seeing_for_doing,
        "filtering-for-smoothing": misreading.filtering_for_smoothing,
        "soft-evidence-kind": misreading.soft_evidence_kind,
        "evidence-ignored": misreading.evidence_ignored,
        "mpe-for-map": explaining.mpe_for_map,
        "wrong-entry": tables.wrong_entry,
        "dropped-factor": tables.dropped_factor,
        "base-rate-ignored": calculating.base_rate_ignored,
        "marginal-maxima": explaining.marginal_maxima,
        "not-normalised": lambda attempt: chain(
            calculating.not_normalised(attempt), explaining.joint_of_best(attempt)
        ),
        "assumed-independent": calculating.assumed_independent,
        "dropped-term": calculating.dropped_term,
        "wrong-denominator": calculating.wrong_denominator,
        "complement": calculating.complement,
        EARLY_ROUNDING: rounding.early_rounding,
        "cells-for-parameters": graphs.cells_for_parameters,
        "collider": graphs.collider,
        "collider-descendant": graphs.collider_descendant,
        "missing-coparents": graphs.missing_coparents,
    }
)
