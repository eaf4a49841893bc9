"""Finds the fractions that another tool rounded to decimals: 1/3 in 0.333333."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

from symbn.algebra import decimals
from symbn.algebra.numbers import Value, ratio
from symbn.formats.builder import Family
from symbn.formats.joint_table import SheetJoint
from symbn.model.base import Model
from symbn.model.joint import Joint
from symbn.model.table import Table

_FEWEST_DIGITS = 3
_TRUSTED_PLACES = 14
"""Beyond these, a double carries noise."""


def _places(value: Fraction) -> int | None:
    """How many the decimal has, if it ends."""
    most = min(value.denominator.bit_length(), decimals.MOST_PLACES)
    return next((n for n in range(most + 1) if 10**n % value.denominator == 0), None)


def _text(value: Fraction) -> str:
    places = _places(value)
    return str(value) if places is None else decimals.text(int(value * 10**places), places)


def _simplest(value: Fraction) -> Fraction:
    """A fraction less than a unit of the last place away, and too simple to be there by chance."""
    places = _places(value)
    if places is None or value * 10**places < 10 ** (_FEWEST_DIGITS - 1):
        return value
    unit = 10 ** min(places, _TRUSTED_PLACES)
    near = value.limit_denominator(max(9, math.isqrt(unit // 100)))
    return near if near and abs(near - value) * unit < 1 else value


class _Recovery:
    def __init__(self) -> None:
        self.changes: list[str] = []
        self._simplest = cache(_simplest)

    def _row(self, stated: Sequence[Fraction]) -> list[Fraction] | None:
        found = list(map(self._simplest, stated))
        return found if found != stated and sum(found) == 1 else None

    def _report(self, label: str, stated: Sequence[Fraction], found: Sequence[Fraction]) -> None:
        pairs = dict.fromkeys(
            pair for pair in zip(stated, found, strict=True) if pair[0] != pair[1]
        )
        changed = (
            f"{_text(old)} is now {min(str(new), _text(new), key=len)}" for old, new in pairs
        )
        self.changes.append(f"{label}: {', '.join(changed)}")

    def table(self, table: Table) -> Table:
        if table.is_bare:
            return table
        size = table.variable.size
        values, written = list(table.values.flat), dict(table.written)
        count = len(self.changes)
        for number, first in enumerate(range(0, len(values), size)):
            if table.weights is not None and table.places is not None:
                weights = table.weights.flat[first : first + size].tolist()
                stated = [Fraction(weight, 10**table.places) for weight in weights]
            else:
                stated = _fractions(values[first : first + size])
            if found := self._row(stated):
                self._report(Family(table.variable, table.parents).label(number), stated, found)
                for at, (old, new) in enumerate(zip(stated, found, strict=True), first):
                    values[at] = ratio(new.numerator, new.denominator)
                    written[at] = _text(old) if old == new else str(new)
        if len(self.changes) == count:
            return table
        return Table.of_values(table.variable, table.parents, values, written)

    def joint(self, joint: Model, worlds: Mapping[tuple[str, ...], Value]) -> Model:
        total = joint.stated_sum if isinstance(joint, SheetJoint) else 1
        stated = _fractions([value * total for value in worlds.values()])
        if not (found := self._row(stated)):
            return joint
        self._report(f"P({', '.join(map(str, joint.variables))})", stated, found)
        return Joint(joint.variables, dict(zip(worlds, found, strict=True)))


def _fractions(values: Sequence[Value]) -> list[Fraction]:
    """Nothing for a row with symbols."""
    is_numeric = all(value.is_Rational for value in values)
    return [Fraction(value.p, value.q) for value in values] if is_numeric else []


def recovered(model: Model) -> tuple[Model, list[str]]:
    """The model with fractions wherever a whole row then sums to 1, and a line for each row."""
    recovery = _Recovery()
    if model.worlds is not None:
        return recovery.joint(model, model.worlds), recovery.changes
    return model.with_tables(list(map(recovery.table, model.tables.values()))), recovery.changes
