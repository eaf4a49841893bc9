"""Short proofs by the axioms: a search that always extends the proof with the fewest lines."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symbn.proof.kernel.derivations import PREMISE
from symbn.proof.ledger import Ledger, Reason
from symbn.proof.triples import Triple, subsets, union

_MOST_VARIABLES = 9
_MOST_STEPS = 25_000

_Step = tuple[Triple, str, tuple[Triple, ...]]


class _Steps:
    """The steps that each newly proved statement allows, alone or with an earlier one."""

    def __init__(self, relevant: int, positive: bool) -> None:
        self._relevant, self._positive = relevant, positive
        self._by_condition: defaultdict[tuple[int, int], list[Triple]] = defaultdict(list)
        self._by_rest: defaultdict[tuple[int, int], list[Triple]] = defaultdict(list)

    def after(self, new: Triple) -> Iterator[_Step]:
        x, y, z = new
        yield new.mirrored, "symmetry", (new,)
        for part in subsets(y & self._relevant):
            if part and part != y:
                yield Triple(x, part, z), "decomposition", (new,)
                if not y & ~self._relevant:
                    yield Triple(x, part, z | y & ~part), "weak union", (new,)
        for second in self._by_condition[x, y | z]:
            yield Triple(x, y | second.right, z), "contraction", (new, second)
        for first in self._by_rest[x, z]:
            yield Triple(x, y | first.right, first.given), "contraction", (first, new)
        for other in self._by_rest[x, y | z] if self._positive else ():
            if not other.right & y:
                yield Triple(x, y | other.right, z & other.given), "intersection", (other, new)
        self._by_condition[x, z].append(new)
        self._by_rest[x, y | z].append(new)


def shortened(ledger: Ledger, premises: Sequence[Triple], goal: Triple) -> Ledger:
    """A ledger with a shorter proof, if a fixed amount of search finds one. Else the same."""
    support = ledger.support(goal)
    derived = [triple for triple in support if ledger.reasons[triple].rule != PREMISE]
    joined = [triple for triple in derived if len(ledger.reasons[triple].uses) > 1]
    relevant = goal.span | union(triple.span for triple in joined)
    if len(derived) < 2 or relevant.bit_count() > _MOST_VARIABLES:
        return ledger
    steps = _Steps(relevant, any(ledger.reasons[t].rule == "intersection" for t in joined))
    shorter = Ledger(premises)
    lines: dict[Triple, int] = {}  # The lines of a statement's proof, as bits.
    best = dict.fromkeys(premises, 1)
    pending = [(1, rank, triple, Reason(PREMISE)) for rank, triple in enumerate(best)]
    tried = len(pending)
    while pending and tried < _MOST_STEPS:
        _, _, new, reason = heapq.heappop(pending)
        if new in lines:
            continue
        lines[new] = union(lines[use] for use in reason.uses) | 1 << len(lines)
        shorter.reasons.setdefault(new, reason)
        if new == goal:
            return shorter
        for triple, rule, uses in steps.after(new):
            tried += 1
            length = (lines[uses[0]] | lines[uses[-1]]).bit_count() + 1
            if length < best.get(triple, len(support)):
                best[triple] = length
                rank = -tried if triple == goal else tried
                heapq.heappush(pending, (length, rank, triple, Reason(rule, uses)))
    return ledger
