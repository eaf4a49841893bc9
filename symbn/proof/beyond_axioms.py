"""Proofs that need Shannon's inequalities, and perhaps the cited rules between their uses.

Each round finds all that the inequalities give, then applies the rules that lead further. Once
the goal is among the consequences, the proof is written backwards, for the needed facts alone.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

from symbn.proof import entropies
from symbn.proof.closure import Closure
from symbn.proof.kernel.cited import RULES
from symbn.proof.kernel.derivations import SHANNON
from symbn.proof.ledger import Ledger, Reason
from symbn.proof.premises import Problem
from symbn.proof.triples import Deadline, Triple, elementary, subsets, union

_Holds = Callable[[Triple], bool]


def _parts(mask: int) -> list[int]:
    return sorted(filter(None, subsets(mask)), key=int.bit_count)


def _cited_steps(size: int, holds: _Holds, deadline: Deadline) -> Iterator[tuple[Triple, Reason]]:
    everything = (1 << size) - 1
    for common in reversed(list(subsets(everything))):
        free = everything & ~common
        for a, b in product(_parts(free), repeat=2):
            for c in () if a & b else _parts(free & ~(a | b)):
                if deadline.passed:
                    return
                # Every rule's first premise is one of these two.
                if holds(Triple(a, b, common)) or holds(Triple(a, b, common | c)):
                    for d in _parts(free & ~(a | b | c)):
                        yield from _instances({"A": a, "B": b, "C": c, "D": d}, common, holds)


def _instances(
    roles: dict[str, int], common: int, holds: _Holds
) -> Iterator[tuple[Triple, Reason]]:
    def filled(pattern: tuple[str, str, str]) -> Triple:
        left, right, given = (union(roles[letter] for letter in letters) for letters in pattern)
        return Triple(left, right, given | common)

    # And its fourth is one of these.
    if holds(filled(("C", "D", "B"))) or holds(filled(("C", "D", "AB"))):
        for name, (*premises, conclusion) in RULES.items():
            if all(holds(filled(premise)) for premise in premises):
                yield filled(conclusion), Reason(name, tuple(map(filled, premises)))


def _intersections(size: int, holds: _Holds) -> Iterator[tuple[Triple, Reason]]:
    for term in entropies.elementary_triples(size):
        for x, y, z in term, term.mirrored:
            for w in (1 << place for place in range(size) if z >> place & 1):
                premises = Triple(x, y, z), Triple(x, w, z & ~w | y)
                if all(map(holds, premises)):
                    yield Triple(x, y | w, z & ~w), Reason("intersection", premises)


def _membership(forced: set[Triple]) -> _Holds:
    return cache(lambda triple: forced.issuperset(elementary(triple)))


class Rounds:
    """Writes a derivation, if it finds one, into a ledger that holds the premises."""

    def __init__(self, problem: Problem, ledger: Ledger, deadline: Deadline) -> None:
        self._problem, self._ledger, self._deadline = problem, ledger, deadline
        self._facts = list(problem.premises)
        self._steps: dict[Triple, tuple[Reason, int]] = {}
        """For a fact that a rule gave: how, and the number of facts that were known by then."""

    def reach_goal(self, positive: bool) -> bool:
        size, goal = self._problem.size, self._problem.goal
        while not self.justify(goal, self._facts):
            forced = entropies.consequences(size, self._facts, self._deadline)
            if forced is None:
                return False
            holds = _membership(forced)
            if positive and self._learn(_intersections(size, holds), holds):
                continue
            if not self._learn(_cited_steps(size, holds, self._deadline), holds):
                return False
        return True

    def _learn(self, steps: Iterator[tuple[Triple, Reason]], holds: _Holds) -> bool:
        known = len(self._facts)
        for conclusion, reason in steps:
            if not holds(conclusion) and conclusion not in self._steps:
                self._steps[conclusion] = reason, known
                self._facts.append(conclusion)
                if conclusion.gives(self._problem.goal):
                    break
        return len(self._facts) > known

    def justify(self, wanted: Triple, facts: Sequence[Triple]) -> bool:
        """Writes a proof from the facts into the ledger, after the proofs of the facts it uses."""
        if wanted in self._ledger.reasons:
            return True
        draft = Ledger(facts)
        closure = Closure(facts, goal=wanted, deadline=self._deadline.share(0.2))
        if not closure.derive(wanted, draft):
            found = entropies.identity(self._problem.size, facts, wanted, self._deadline)
            if found is None:
                return False
            draft.reasons[wanted] = Reason(SHANNON, tuple(fact for _, fact in found[0]), found)
        for triple in draft.support(wanted):
            reason = draft.reasons[triple]
            if triple in self._steps and not reason.uses:
                reason, known = self._steps[triple]
                if not all(self.justify(use, self._facts[:known]) for use in reason.uses):
                    return False
            self._ledger.reasons.setdefault(triple, reason)
        return True
