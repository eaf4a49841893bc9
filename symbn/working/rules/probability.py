"""The rules of probability, which hold in every distribution."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from symbn.algebra.numbers import ONE, ZERO
from symbn.errors import TooLarge
from symbn.model.events import (
    Compound,
    Event,
    Is,
    Not,
    Ranging,
    conjuncts,
    negated,
    truth_table,
    variables_of,
)
from symbn.model.evidence import Do, observed, unobserved
from symbn.model.variable import worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, key, leaves
from symbn.working.forms import EventSets, are_exclusive, changes, in_joints, powers_of, terms_of
from symbn.working.reference import Reference

_MOST_WORLDS = 2**16


def _counted(node: ex.Expression) -> tuple[int, int]:
    """How many factors stand above the line, and how many below."""
    factors = powers_of(node)
    return (+factors).total(), (-factors).total()


def is_tautology(event: Event) -> bool:
    variables = variables_of(event)
    if worlds_of(variables) > _MOST_WORLDS:
        raise TooLarge("this sentence has too many cases.")
    return bool(truth_table(event, variables).all())


def is_complement(before: ex.Expression, after: ex.Expression) -> bool:
    match before, after:
        case ex.Probability(event), ex.Add((one, ex.Negative(ex.Probability() as other))):
            is_alike = (
                one == ex.Constant(ONE) and EventSets.of(other)[1:] == EventSets.of(before)[1:]
            )
            # De Morgan's law needs no table of truth, however many events there are.
            is_either = isinstance(event, Compound) and event.connective == "or"
            denied = event.operands if isinstance(event, Compound) and is_either else (event,)
            is_denial = set(map(negated, denied)) in ({other.event}, set(conjuncts(other.event)))
            return is_alike and (is_denial or is_tautology(Compound("xor", (event, other.event))))
    return False


@dataclass(frozen=True)
class Conditioning(rec.Rule):
    """P(a | b) = P(a, b) / P(b), in either direction."""

    name = "definition of conditioning"
    is_proof = True

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        (old_above, old_below), (new_above, new_below) = _counted(before), _counted(after)
        is_turned = old_above == new_above and old_below != new_below
        if isinstance(before, ex.Probability):
            # The two sides of the quotient may be alike, and then they cancel in the count.
            is_turned = isinstance(after, ex.Divide) and len(leaves(after)) == 2
        return is_turned and in_joints(before) == in_joints(after)


@dataclass(frozen=True)
class ProductRule(rec.Rule):
    """P(a, b) = P(a) P(b | a), in either direction. The longest joint has so many `events`."""

    is_proof = True

    events: int = 2

    @property
    def name(self) -> str:
        return "product rule" if self.events == 2 else "chain rule"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        longest = 0
        for old, new in changes(before, after):
            if in_joints(old) != in_joints(new) or -powers_of(old) != -powers_of(new):
                return False
            changed = powers_of(old).keys() ^ powers_of(new).keys()
            longest = max([longest, *(len(f.events) for f in changed if isinstance(f, EventSets))])
        return longest == self.events


@dataclass(frozen=True)
class BayesRule(rec.Rule):
    """P(a | b, c) = P(b | a, c) P(a | c) / P(b | c)."""

    name = "Bayes' rule"
    is_proof = True

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        match before, after:
            case ex.Probability(), ex.Divide(
                ex.Multiply((likelihood, prior)), ex.Probability() as bottom
            ):
                a, known, context = EventSets.of(before)
                b = EventSets.of(bottom).events
                c = known - b
                expected = (
                    EventSets(b, a | c, context),
                    EventSets(a, c, context),
                    EventSets(b, c, context),
                )
                found = (powers_of(part) for part in (likelihood, prior, bottom))
                return b <= known and all(f == {e: 1} for f, e in zip(found, expected, strict=True))
        return False


@dataclass(frozen=True)
class Complement(rec.Rule):
    name = "complement"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        return is_complement(before, after)


@dataclass(frozen=True)
class CasesSummed(rec.Rule):
    """P(a) = Σ_X P(a, X)."""

    name = "case analysis"
    is_proof = True

    on: ex.Variables

    @property
    def detail(self) -> rec.Text:
        return "on ", rec.names_of(self.on)

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        match before, after:
            case ex.Probability(), ex.Sum(variables, ex.Probability() as body):
                asked = EventSets.of(before)
                is_new = set(variables).isdisjoint(ex.mentioned(before)) and set(variables) == set(
                    self.on
                )
                return is_new and EventSets.of(body) == asked._replace(
                    events=asked.events.union(map(Ranging, variables))
                )
        return False


@dataclass(frozen=True)
class CaseAnalysis(rec.Rule):
    """A term for each case: P(a, x), or P(a | x) P(x). `on` is empty for the cases of an `or`."""

    name = "case analysis"

    on: ex.Variables = ()
    is_thinned: bool = False

    @property
    def detail(self) -> rec.Text:
        on = rec.names_of(self.on) if self.on else "events that exclude each other"
        return "on ", on, ", without impossible cases" if self.is_thinned else ""

    @staticmethod
    def _case(term: ex.Expression, asked: EventSets) -> frozenset[Event] | None:
        """The events of which the term is the probability, with what is known."""
        joints = Counter(in_joints(term))
        if asked.known:
            joints[EventSets(asked.known, frozenset(), asked.context)] += 1
        match [(factor, power) for factor, power in joints.items() if power]:
            case [(EventSets(events, _, context), 1)] if context == asked.context:
                return events
        return None

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability):
            return False
        asked = EventSets.of(before)
        cases = [self._case(term, asked) for term in terms_of(after)]
        if None in cases or not are_exclusive(filter(None, cases)):
            return False
        sentences = [event for event in asked.events if not isinstance(event, Is)]
        if sentences:
            is_on_these = set(self.on) in ({*variables_of(*sentences)}, set())
            return is_on_these and len(cases) > 1 and not self.is_thinned
        added = [case - asked.events - asked.known for case in filter(None, cases)]
        is_on_these = all(set(variables_of(*own)) == set(self.on) for own in added)
        return is_on_these and self.is_thinned == (len(cases) < worlds_of(self.on))


@dataclass(frozen=True)
class InclusionExclusion(rec.Rule):
    name = "inclusion–exclusion"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability):
            return False
        event = chance([before.event]).event
        if not isinstance(event, Compound) or event.connective != "or":
            return False
        groups = (
            g for size in range(len(event.operands)) for g in combinations(event.operands, size + 1)
        )
        expected = Counter((key(chance(g, before.given)), len(g) % 2 == 0) for g in groups)
        signed = (
            (t.operand, True) if isinstance(t, ex.Negative) else (t, False) for t in terms_of(after)
        )
        return expected == Counter((key(term), is_negative) for term, is_negative in signed)


@dataclass(frozen=True)
class ByLogic(rec.Rule):
    """What holds whatever the tables are, since events repeat or contradict each other."""

    reason: Literal[
        "the events exclude each other",
        "the event is certain",
        "what is given is certain",
        "what is set is certain",
        "it always holds",
        "it never holds",
        "the two events are the same",
    ]

    @property
    def name(self) -> str:
        return self.reason

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability):
            return False
        events = frozenset(conjuncts(before.event))
        seen = frozenset(observed(before.given))
        done = frozenset(
            p for item in before.given if isinstance(item, Do) for p in conjuncts(item.settings)
        )
        rest = unobserved(before.given)
        match self.reason:
            case "the events exclude each other":
                return after == ex.Constant(ZERO) and are_exclusive([events, seen | done])
            case "the event is certain":
                return after == ex.Constant(ONE) and events <= seen | done
            case "what is given is certain":
                left = chance(events - seen - done, before.given)
                return not events.isdisjoint(seen | done) and key(after) == key(left)
            case "what is set is certain":
                return bool(seen & done) and key(after) == key(
                    chance(events, (*rest, *seen - done))
                )
            case "it always holds":
                return after == ex.Constant(ONE) and is_tautology(before.event)
            case "it never holds":
                return after == ex.Constant(ZERO) and is_tautology(Not(before.event))
            case "the two events are the same":
                if not isinstance(after, ex.Probability) or after.given != before.given:
                    return False
                return is_tautology(Compound("iff", (before.event, after.event)))
