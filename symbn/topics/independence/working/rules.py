"""The reasons in an argument by sums and products. Each form is a proof, for any tables."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from symbn.model.evidence import observed
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, key, leaves, operands
from symbn.working.forms import EventSets, flattened, in_joints, is_factorisation, powers_of
from symbn.working.reference import Reference
from symbn.working.rules import networks, probability


def _has_names(expression: ex.Expression) -> bool:
    return any(isinstance(leaf, ex.Named) for leaf in leaves(expression))


class Conditioning(probability.Conditioning):
    name = "conditioning"


class RowSumsToOne(networks.DroppingSums):
    name = "a row sums to 1"
    detail = ()


@dataclass(frozen=True)
class _ByForm(rec.Rule):
    is_proof = True


class ChainRule(_ByForm):
    """A joint probability is a product with one factor for each variable."""

    name = "chain rule"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        are_single = all(isinstance(f, EventSets) and len(f.events) == 1 for f in powers_of(after))
        return are_single and in_joints(before) == in_joints(after)


class ProductOfTables(_ByForm):
    """P(x | z) is the network's product for P(x, z), over P(z)."""

    name = "chain rule"
    detail = ("of the network",)

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability) or _has_names(after):
            return False
        known = observed(before.given)
        if known:
            if not isinstance(after, ex.Divide) or key(after.bottom) != key(chance(known)):
                return False
            after = after.top
        return is_factorisation(chance([before.event, *known]), after, reference)


class AsEntries(_ByForm):
    """Each factor P(x | u) is the entry θ(x | u)."""

    name = "table entries"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        are_entries = all(
            isinstance(f, ex.Entry) and reference.is_entry(f) for f in operands(after)
        )
        return are_entries and powers_of(before) == powers_of(after)


class Cancelling(_ByForm):
    name = "cancelling"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        return len(leaves(after)) < len(leaves(before)) and powers_of(before) == powers_of(after)


class Grouping(_ByForm):
    """The same sum of products, with parts of it named."""

    name = "grouping"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        old = flattened(before, reference)
        return _has_names(after) and old is not None and old == flattened(after, reference)


class SummingOut(_ByForm):
    """A joint probability is the named parts of the network's product, summed over all else."""

    name = "summing out"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        return _has_names(after) and is_factorisation(before, after, reference)


@dataclass(frozen=True)
class ByLinesAbove(_ByForm):
    """The sides are alike once each joint probability is what a line above found it to be."""

    reason: Literal["the lines above", "conditioning"] = "the lines above"

    @property
    def name(self) -> str:
        return self.reason

    @staticmethod
    def _filled_in(side: ex.Expression, reference: Reference) -> "Counter[Hashable]":
        """Its factors, once each joint is what a line above has said it is."""
        powers = Counter[Hashable]()
        for factor, power in in_joints(side).items():
            parts = Counter([factor])
            if isinstance(factor, EventSets):
                found = reference.stated(chance(factor.events))
                parts = parts if found is None else powers_of(found)
            powers.update({part: own * power for part, own in parts.items()})
        return powers

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if any(map(ex.evidence_of, leaves(after))) != (self.reason == "conditioning"):
            return False
        return self._filled_in(before, reference) == self._filled_in(after, reference)
