"""What the working of a random run claims. Its floats are checked within a tolerance."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import sympy

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.inference.conditioned import ConditionedModel
from symbn.model.events import Assignment
from symbn.topics.sampling.exact.weights import holds_in
from symbn.working import records as rec
from symbn.working.reference import Reference

_TOLERANCE = 2e-5
"""The relative error that is allowed. Each of two sums is shown to six digits."""


@dataclass(frozen=True)
class FirstSamples(rec.Fact):
    """Samples that can be drawn, each with its weight if `columns` ends in one."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | Decimal, ...], ...]
    conditioned: ConditionedModel = field(compare=False)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark("The first samples that are kept:")
        cells = tuple(tuple((str(cell),) for cell in row) for row in self.rows)
        yield rec.Grid(tuple((name,) for name in self.columns), cells)

    def is_true(self, reference: Reference) -> bool:
        variables, observed = reference.model.variables, self.conditioned.observed
        for row in self.rows:
            world = dict(zip(variables, map(str, row), strict=False))
            entries = {v: reference.model.tables[v.name].entry(world) for v in variables}
            weight = self._weight_of_evidence(world) * math.prod(map(entries.pop, observed))
            if any(map(is_zero, entries.values())) or not observed.items() <= world.items():
                return False
            if len(row) == len(variables):
                if is_zero(weight):
                    return False
            elif abs(sympy.Float(str(row[-1])) - weight) > _TOLERANCE * weight:
                return False
        return True

    def _weight_of_evidence(self, world: Assignment) -> Value:
        """What soft evidence multiplies the world by, or 0 if it contradicts an event."""
        weight = ONE if all(holds_in(event, world) for event in self.conditioned.events) else ZERO
        for soft in self.conditioned.weightings:
            cases = zip(soft.events, soft.weights, strict=True)
            weight *= next((own for event, own in cases if holds_in(event, world)), soft.rest)
        return weight


@dataclass(frozen=True)
class Sums(rec.Fact):
    """Each estimate is its part of the total, with the two as they are printed."""

    corner: str
    labels: Sequence[rec.Inline]
    parts: tuple[str, ...]
    total: str
    estimates: tuple[float, ...]

    def shown(self) -> Iterator[rec.Record]:
        pairs = zip(self.labels, self.parts, strict=True)
        rows = tuple(((label,), (part,), (self.total,)) for label, part in pairs)
        yield rec.Grid(((self.corner,), ("Where it holds",), ("In all",)), rows)

    def is_true(self, reference: Reference) -> bool:
        total, *parts = (
            Decimal(text.removeprefix("≈ ").replace(",", "")) for text in (self.total, *self.parts)
        )
        return all(
            math.isclose(part / total, estimate, rel_tol=_TOLERANCE, abs_tol=sys.float_info.min)
            for part, estimate in zip(parts, self.estimates, strict=True)
        )
