"""Rules that put in what is known: numbers, the terms of a sum, and definitions."""

from dataclasses import dataclass
from typing import cast

from symbn.algebra.numbers import ZERO
from symbn.inference.conditional import assignments
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, key, mapped, operands
from symbn.working.evaluation import Evaluable
from symbn.working.forms import changes, terms_of
from symbn.working.reference import Reference
from symbn.working.rules.probability import is_complement


def written_out(node: ex.Expression) -> list[ex.Expression]:
    """The operands from left to right, with those of each term of a sum or maximum."""
    if isinstance(node, ex.Reduction):
        terms = (at_states(node.body, at) for at in assignments(node.variables, "a sum"))
        return [operand for term in terms for operand in written_out(term)]
    inner = list(operands(node))
    return (
        inner if inner == [node] else [operand for part in inner for operand in written_out(part)]
    )


def are_values_of(formula: ex.Expression, numbers: ex.Expression, reference: Reference) -> bool:
    """Whether each operand has become its value, or the whole has become one closed form."""
    if isinstance(numbers, ex.Constant):
        return True
    old, new = written_out(formula), list(operands(numbers))
    if len(old) != len(new) or not all(isinstance(number, ex.Constant) for number in new):
        return False
    return all(map(reference.is_equation, old, new))


def _replaced(
    before: ex.Expression, after: ex.Expression, reference: Reference
) -> list[ex.Expression]:
    """The operands whose values were put in. Empty if the step does anything else."""
    if isinstance(before, ex.Derivative | ex.Limit | ex.Where) and type(after) is type(before):
        old, new = (cast(ex.Expression, ex.parts(side)[0]) for side in (before, after))
        is_same = isinstance(new, ex.Constant) and mapped(before, lambda _: new) == after
        return [old] if is_same and reference.is_equation(old, new) else []
    named = [operand for operand in written_out(before) if not isinstance(operand, ex.Constant)]
    return named if are_values_of(before, after, reference) else []


def is_from_above(node: ex.Expression, reference: Reference) -> bool:
    """A name that was never defined has no value, so replay objects to it anyway."""
    return isinstance(node, ex.Named) or reference.stated(node) is not None


@dataclass(frozen=True)
class TableEntries(rec.Rule):
    are_several: bool = True

    @property
    def name(self) -> str:
        return "table entries" if self.are_several else "table look-up"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        named = _replaced(before, after, reference)
        return bool(named) and all(map(reference.is_entry, named))


@dataclass(frozen=True)
class FromAbove(rec.Rule):
    """The values that earlier lines have found."""

    name = "from above"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        named = _replaced(before, after, reference)
        return bool(named) and all(is_from_above(node, reference) for node in named)


@dataclass(frozen=True)
class EntriesAndAbove(rec.Rule):
    name = "table entries, and from above"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        named = _replaced(before, after, reference)
        others = [node for node in named if not reference.is_entry(node)]
        return 0 < len(others) < len(named) and all(is_from_above(n, reference) for n in others)


@dataclass(frozen=True)
class Normalising(rec.Rule):
    """The numbers for the quotient that an earlier line has given, or a share of a sum."""

    name = "normalising"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if isinstance(after, ex.Divide) and after.top in terms_of(after.bottom):
            return True
        quotient = reference.stated(before)
        return isinstance(quotient, ex.Divide) and are_values_of(quotient, after, reference)


@dataclass(frozen=True)
class WritingOut(rec.Rule):
    name = "writing out the sum"

    is_thinned: bool = False

    @property
    def detail(self) -> rec.Text:
        return ("without the cases of probability 0",) if self.is_thinned else ()

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        old, new = written_out(before), list(operands(after))
        has_sum = any(isinstance(operand, ex.Sum) for operand in operands(before))
        if not self.is_thinned:
            return has_sum and old == new
        return has_sum and len(new) < len(old) and {*old, ex.Constant(ZERO)}.issuperset(new)


@dataclass(frozen=True)
class ByDefinition(rec.Rule):
    """Of a quantity, whose `noun` this repeats."""

    noun: str

    @property
    def name(self) -> str:
        return f"definition of {self.noun}"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, Evaluable) or before.noun != self.noun:
            return False
        definition = before.definition(reference.model)
        return definition is not None and all(map(_is_same, changes(definition, after)))


def _is_same(pair: tuple[ex.Expression, ex.Expression]) -> bool:
    """But for the order of events, and for P(¬a | b) in the place of 1 − P(a | b)."""
    return key(pair[0]) == key(pair[1]) or is_complement(pair[1], pair[0])
