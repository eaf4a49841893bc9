"""The rules that rest on a network's graph, and those that move its sums about."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from symbn.model.events import Event, Is, Ranging, variables_of
from symbn.model.statement import Statement
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import leaves, operands
from symbn.working.forms import EventSets, changes, flattened, is_factorisation, powers_of
from symbn.working.reference import Reference


def _as_sets(statement: Statement) -> tuple[frozenset[str], ...]:
    return tuple(map(frozenset, (statement.left, statement.right, statement.given)))


def _names(events: Iterable[Event]) -> frozenset[str]:
    return frozenset(variable.name for variable in variables_of(*events))


@dataclass(frozen=True)
class Independence(rec.Rule):
    """P(x | y, z) = P(x | z). Each statement is a d-separation, and licenses such a change."""

    name = "independence"
    is_proof = True

    statements: tuple[Statement, ...]
    is_spelled_out: bool = True
    """False where the statements are too long to stand beside the step."""

    @property
    def uses(self) -> tuple[Statement, ...]:
        return self.statements if self.is_spelled_out else ()

    @staticmethod
    def _licence(old: object, new: object) -> tuple[frozenset[str], ...] | None:
        """The statement that lets one factor become the other."""
        if not (isinstance(old, EventSets) and isinstance(new, EventSets)):
            return None
        is_plain = all(isinstance(event, Is | Ranging) for event in old.events | old.known)
        if not is_plain or old.context != (frozenset(), ()) or old._replace(known=new.known) != new:
            return None
        dropped = old.known - new.known
        return (
            (_names(old.events), _names(dropped), _names(new.known))
            if new.known < old.known
            else None
        )

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        cited, used = set(map(_as_sets, self.statements)), set()
        for old, new in changes(before, after):
            gone, came = powers_of(old) - powers_of(new), powers_of(new) - powers_of(old)
            if -powers_of(old) or -powers_of(new) or gone.total() != came.total():
                return False
            for factor in gone.elements():
                licences = ((other, self._licence(factor, other)) for other in +came)
                shorter, licence = next(
                    (pair for pair in licences if pair[1] in cited), (None, None)
                )
                if shorter is None:
                    return False
                came[shorter] -= 1
                used.add(licence)
        return used == cited and bool(used) and all(map(reference.separates, self.statements))


@dataclass(frozen=True)
class NetworkChainRule(rec.Rule):
    """A joint probability is a product of table entries, summed over what is hidden."""

    name = "chain rule for networks"
    is_proof = True

    is_cut: bool = False

    @property
    def detail(self) -> rec.Text:
        return ("in the cut graph",) if self.is_cut else ()

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        has_names = any(isinstance(leaf, ex.Named) for leaf in leaves(after))
        is_cut = any(ex.evidence_of(leaf) for leaf in leaves(before))
        is_chance = all(isinstance(leaf, ex.Probability) for leaf in leaves(before))
        is_fit = is_chance and not has_names and is_cut == self.is_cut
        return is_fit and is_factorisation(before, after, reference)


@dataclass(frozen=True)
class ProductOfFactors(rec.Rule):
    """A total weight is the product of all factors, summed over what is hidden."""

    name = "product of the factors"
    is_proof = True

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        has_names = any(isinstance(leaf, ex.Named) for leaf in leaves(after))
        is_total = all(isinstance(leaf, ex.Total) for leaf in leaves(before))
        return is_total and not has_names and is_factorisation(before, after, reference)


@dataclass(frozen=True)
class FactorsLeft(rec.Rule):
    """The same product of tables, with the parts that elimination has named."""

    name = "the factors that are left"
    is_proof = True

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        has_sums = any(isinstance(factor, ex.Sum) for factor in operands(after))
        return not has_sums and is_factorisation(before, after, reference)


@dataclass(frozen=True)
class MovingInward(rec.Rule):
    is_proof = True

    what: Literal["sums", "maxima", "sums and maxima"] = "sums"

    @property
    def name(self) -> str:
        return f"moving {self.what} inward"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        old, new = flattened(before, reference), flattened(after, reference)
        if old is None or old != new or before == after:
            return False
        return ("sums" in self.what, "maxima" in self.what) == (
            bool(old.summed),
            bool(old.maximised),
        )


@dataclass(frozen=True)
class DroppingSums(rec.Rule):
    """The tables of variables on which nothing else depends go, with the sums over them."""

    is_proof = True

    over: ex.Variables

    @property
    def name(self) -> str:
        return "dropping sums that equal 1" if self.over[1:] else "dropping a sum that equals 1"

    @property
    def detail(self) -> rec.Text:
        return "over ", rec.names_of(self.over)

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        old, new = flattened(before, reference), flattened(after, reference)
        if (
            old is None
            or new is None
            or old.maximised
            or new.maximised
            or not new.factors <= old.factors
        ):
            return False
        gone = list((old.factors - new.factors).elements())
        if not all(map(reference.table_of, gone)) or not new.ranging.isdisjoint(self.over):
            return False
        owners = Counter(ex.own_events(entry)[0] for entry in gone)
        return owners == Counter(map(Ranging, self.over)) and old.summed == new.summed.union(
            self.over
        )
