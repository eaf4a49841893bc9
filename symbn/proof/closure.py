"""Everything that the axioms derive from some statements.

Only the strongest statements are kept: those that no other gives by symmetry, decomposition and
weak union. Two of them are combined by narrowing each just enough for contraction (or
intersection) to apply, which yields the strongest conclusion of that pair. So the work depends on
the number of strongest statements, which is n − 2 for a chain, and not on the 4ⁿ that there are.
"""

import heapq
from collections.abc import Iterable, Iterator
from itertools import count

from symbn.proof.ledger import Ledger
from symbn.proof.triples import Deadline, Triple, subsets

_Origin = tuple[str, Triple, Triple, Triple, Triple]
"""A rule, then for each of its two premises the statement at hand and what it is narrowed to."""


def _combinations(one: Triple, two: Triple, positive: bool) -> Iterator[tuple[Triple, _Origin]]:
    span = two.span
    if one.given & ~span or two.given & ~one.span:
        return
    for first in one, one.mirrored:
        y = first.right & span
        for second in two, two.mirrored:
            x = first.left & second.left
            if not x or not y:
                continue
            z = (first.given | second.given) & ~y
            if w := second.right & ~(z | y):
                narrowed = Triple(x, y, z), Triple(x, w, z | y)
                yield Triple(x, y | w, z), ("contraction", one, narrowed[0], two, narrowed[1])
            if positive and (w := second.right & first.span & ~y):
                z &= ~w
                narrowed = Triple(x, y, z | w), Triple(x, w, z | y)
                yield Triple(x, y | w, z), ("intersection", one, narrowed[0], two, narrowed[1])


class Closure:
    """With `positive`, intersection is allowed. It stops early at the goal or at the deadline."""

    def __init__(
        self,
        premises: Iterable[Triple],
        positive: bool = False,
        goal: Triple | None = None,
        deadline: Deadline | None = None,
    ) -> None:
        self.strongest: list[Triple] = []
        self._origins: dict[Triple, _Origin | None] = dict.fromkeys(premises)
        self._rank = count()
        pending = sorted(self._entry(triple, goal) for triple in self._origins)
        while pending and not (deadline and deadline.passed):
            new = heapq.heappop(pending)[-1]
            if self.source(new):
                continue
            self.strongest = [old for old in self.strongest if not new.gives(old)] + [new]
            if goal and new.gives(goal):
                break
            for old in self.strongest[:-1]:
                for one, two in (new, old), (old, new):
                    for triple, origin in _combinations(one, two, positive):
                        if triple not in self._origins:
                            self._origins[triple] = origin
                            heapq.heappush(pending, self._entry(triple, goal))

    def _entry(self, triple: Triple, goal: Triple | None) -> tuple[bool, int, int, Triple]:
        """Large statements go first, since they make many small ones needless."""
        size = (triple.left | triple.right).bit_count()
        return not (goal and triple.gives(goal)), -size, next(self._rank), triple

    def source(self, triple: Triple) -> Triple | None:
        return next((known for known in self.strongest if known.gives(triple)), None)

    def derive(self, goal: Triple, ledger: Ledger) -> bool:
        """Writes a derivation, if there is one, into a ledger that holds the premises."""
        source = self.source(goal)
        if source is None:
            return False
        needed = {source}
        for triple, origin in reversed(self._origins.items()):
            if origin and triple in needed:
                needed.update((origin[1], origin[3]))
        for triple, origin in self._origins.items():
            if origin and triple in needed:
                rule, one, first, two, second = origin
                ledger.add(triple, rule, ledger.narrow(one, first), ledger.narrow(two, second))
        ledger.narrow(source, goal)
        return True

    def statements(self) -> set[Triple]:
        """All of them, each with the smaller mask on the left."""
        return {
            Triple(min(left, right), max(left, right), known.given | moved)
            for known in self.strongest
            for left in subsets(known.left)
            if left
            for right in subsets(known.right)
            if right
            for moved in subsets(known.left & ~left | known.right & ~right)
        }
