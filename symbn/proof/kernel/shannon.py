"""Certificates from Shannon's inequalities.

MI(X; Y | Z) = H(X, Z) + H(Y, Z) − H(X, Y, Z) − H(Z) is never negative, and is 0 exactly when
X ⊥ Y | Z. So if terms that are known to be 0 add up, entropy for entropy, to a positive
combination of other terms, each of those is 0 too.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbn.proof.kernel.claims import Claim, Rejected, spelled

Terms = tuple[tuple[Fraction, Claim], ...]
"""A sum of mutual informations, each with its weight."""


@dataclass(frozen=True, slots=True)
class Certificate:
    """The identity `vanishing = bounded`."""

    vanishing: Terms
    bounded: Terms


def check_certificate(
    certificate: Certificate, premises: Sequence[Claim], conclusion: Claim
) -> None:
    known = {way for premise in premises for way in premise.both_ways}
    for _, claim in certificate.vanishing:
        if claim not in known:
            raise Rejected(f"the identity's left side needs {claim}, which is no line that it uses")
    if not any(claim in conclusion.both_ways for _, claim in certificate.bounded):
        raise Rejected("the identity's right side has no term for this line's statement")
    if any(weight <= 0 for weight, _ in certificate.bounded):
        raise Rejected("every weight on the identity's right side must be positive")
    excess: defaultdict[frozenset[str], Fraction] = defaultdict(Fraction)
    for sign, terms in (1, certificate.vanishing), (-1, certificate.bounded):
        for weight, claim in terms:
            if not isinstance(weight, int | Fraction):
                raise Rejected(f"the weight {weight} is no exact fraction")
            excess[claim.left | claim.given] += sign * weight
            excess[claim.right | claim.given] += sign * weight
            excess[claim.span] -= sign * weight
            excess[claim.given] -= sign * weight
    for names, weight in excess.items():
        if names and weight:
            raise Rejected(f"the identity is false: H({spelled(names)}) does not cancel")
