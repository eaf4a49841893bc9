"""Where a search writes down how it came by each statement."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from symbn.proof.kernel.derivations import PREMISE, Line
from symbn.proof.kernel.shannon import Certificate
from symbn.proof.triples import Triple, Universe

Weighted = tuple[tuple[Fraction, Triple], ...]


def certificate_of(identity: tuple[Weighted, Weighted], universe: Universe) -> Certificate:
    return Certificate(*(tuple((w, universe.claim(t)) for w, t in side) for side in identity))


class Reason(NamedTuple):
    rule: str
    uses: tuple[Triple, ...] = ()
    identity: tuple[Weighted, Weighted] | None = None


class Ledger:
    """The first reason for a statement stands, so no statement can come to rest on itself."""

    def __init__(self, premises: Iterable[Triple]) -> None:
        self.reasons = dict.fromkeys(premises, Reason(PREMISE))
        self._premises = list(self.reasons)

    def add(self, triple: Triple, rule: str, *uses: Triple) -> Triple:
        self.reasons.setdefault(triple, Reason(rule, uses))
        return triple

    def narrow(self, known: Triple, wanted: Triple) -> Triple:
        """Derives `wanted` from a statement that `gives` it."""
        aim = wanted if known.covers(wanted) else wanted.mirrored
        known = self._narrow_right(known, aim)
        if known.left != aim.left:
            known = self._narrow_right(self.add(known.mirrored, "symmetry", known), aim.mirrored)
        return self.add(wanted, "symmetry", known)

    def _narrow_right(self, known: Triple, aim: Triple) -> Triple:
        kept = known.right & (aim.right | aim.given)
        known = self.add(Triple(known.left, kept, known.given), "decomposition", known)
        moved = Triple(known.left, aim.right, known.given | kept & aim.given)
        return self.add(moved, "weak union", known)

    def support(self, goal: Triple) -> list[Triple]:
        """What the goal rests on, each statement after those that it uses, the premises first."""
        ordered: dict[Triple, None] = {}
        pending = [goal]
        while pending:
            missing = [use for use in self.reasons[pending[-1]].uses if use not in ordered]
            if missing:
                pending.append(missing[0])
            else:
                ordered[pending.pop()] = None
        return list(dict.fromkeys([*(p for p in self._premises if p in ordered), *ordered]))

    def lines(self, goals: Iterable[Triple], universe: Universe) -> list[Line]:
        needed = dict.fromkeys(triple for goal in goals for triple in self.support(goal))
        numbers = {triple: number for number, triple in enumerate(needed)}
        lines = []
        for triple in numbers:
            rule, uses, identity = self.reasons[triple]
            cited = tuple(numbers[use] for use in uses)
            certificate = certificate_of(identity, universe) if identity else None
            lines.append(Line(universe.claim(triple), rule, cited, certificate))
        return lines
