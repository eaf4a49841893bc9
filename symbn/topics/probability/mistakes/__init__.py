"""Known mistakes. Each is a function that says what a question becomes when it is made."""

from itertools import chain

from symbn.asking.attempts import Mistake
from symbn.topics.probability.mistakes import (
    calculating,
    explaining,
    logarithms,
    misreading,
    rounding,
    tables,
)

EARLY_ROUNDING = "early-rounding"
WRONG_BASE = "wrong-base"

MISREADINGS: dict[str, Mistake] = {
    "inverted-conditional": misreading.inverted_conditional,
    "seeing-for-doing": misreading.seeing_for_doing,
    "soft-evidence-kind": misreading.soft_evidence_kind,
    "evidence-ignored": misreading.evidence_ignored,
}
MISTAKES: dict[str, Mistake] = {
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
    "cells-for-parameters": tables.cells_for_parameters,
    "joint-for-parameters": tables.joint_for_parameters,
    WRONG_BASE: logarithms.wrong_base,
}
