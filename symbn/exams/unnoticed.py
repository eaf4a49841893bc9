"""The known mistakes that would not show in the answer to a question, at a candidate's numbers."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import cycle, islice
from operator import and_
from typing import NamedTuple

from flint import fmpq

from symbn.algebra.numbers import ratio
from symbn.asking.attempts import Mistake
from symbn.asking.reading.precision import Precision, fraction
from symbn.asking.shapes.numbers import Valued
from symbn.errors import SymbnError
from symbn.exams.candidates import Candidate
from symbn.exams.template import Template
from symbn.inference.conditioned import Options
from symbn.marking.checking import Key
from symbn.marking.diagnosis import Diagnoser, Slip
from symbn.marking.mistakes import MISTAKES
from symbn.marking.papers import Task
from symbn.marking.verdicts import Cause
from symbn.model.base import Model
from symbn.model.evidence import Soft
from symbn.model.network import Network
from symbn.topics.probability.mistakes import EARLY_ROUNDING
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

SLIPS = {name: mistake for name, mistake in MISTAKES.items() if name != EARLY_ROUNDING}
"""Rounding round numbers changes nothing, and that is no fault of a variant."""

MPE_FOR_MAP, MARGINAL_MAXIMA = "mpe-for-map", "marginal-maxima"
_WRONG_ENTRY = "wrong-entry"
"""It has so many ways that one of them is nearly always close to the right value."""
_NUDGES, _POINTS_FOR_DECISIONS = 20, 4


class Mistaken(NamedTuple):
    """Where one way to make a mistake leads."""

    name: str
    pairs: tuple[tuple[fmpq, fmpq], ...]
    """Each of its values, with the right one."""

    def passes(self, precision: Precision) -> bool:
        """Whether it would earn the points, as it is or rounded as demanded."""
        return all(_passes(own, right, precision) for own, right in self.pairs)


def _passes(number: fmpq, right: fmpq, precision: Precision) -> bool:
    margin = precision.margin(right) or 0
    if abs(number - right) <= margin:
        return True
    if precision.least is None or abs(number - right) > 4 * margin:
        return False
    return bool(abs(fraction(precision.least(ratio(number.p, number.q))) - right) <= margin)


def _equal(diagnoser: Diagnoser, name: str | None = None) -> Counter[Cause]:
    """The ways, of one mistake or of all, that give exactly the right values."""
    right, ways = diagnoser.right.numbers, diagnoser.ways(name) if name else diagnoser.every_way
    return Counter(slip.causes[0] for slip in ways if slip.values and slip.numbers == right)


def _by_name(causes: Counter[Cause]) -> Counter[str]:
    return Counter(cause.name for cause in causes.elements())


def _only(names: Collection[str]) -> dict[str, Mistake]:
    return {name: mistake for name, mistake in SLIPS.items() if name in names}


def _results(diagnoser: Diagnoser) -> list[object]:
    return [slip.values for slip in (diagnoser.right, *diagnoser.every_way)]


def _has_linear_weights(model: Model) -> bool:
    """Whether it is a network with one symbol, which stands in one table and to the first power."""
    tables = [own for own in model.tables.values() if own.expressions]
    if type(model) is not Network or len(model.symbols) != 1 or len(tables) != 1:
        return False
    return all(own.diff(*model.symbols).is_Rational for own in tables[0].expressions)


class Coincidence(Exception):
    """A known mistake gives exactly the right value, though not with all numbers."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


class Examiner:
    """Makes the known mistakes on one question whose answer has numbers.

    A mistake that gives the right value even after the numbers are nudged does so for a reason,
    as to misread an unused row does, and is no fault of theirs.
    """

    def __init__(
        self,
        template: Template,
        task: Task,
        is_affected: bool,
        candidates: Sequence[Candidate],
        chance: random.Random,
        options: Options,
    ) -> None:
        self._template, self._chance, self._options = template, chance, options
        self._place = list(template.questions).index(task)
        self._question = template.questions[task]
        self._maximises = any(isinstance(own, MostProbable) for own in ex.walk(self._question))
        self._unused: dict[tuple[object, ...], Counter[Cause]] = {}
        """For each best assignment, the ways that were seen to leave its probability alone."""
        # A best choice stays the same over whole stretches, so more points are needed to tell.
        wanted = _POINTS_FOR_DECISIONS if template.model.decisions else 1 if is_affected else 2
        general = self._in_general(candidates, wanted)
        results = [] if is_affected else list(map(_results, general))
        self.is_constant = not is_affected and all(own == results[0] for own in results)
        """Whether neither the answer nor any mistaken one moves with the numbers."""
        equal = [_by_name(_equal(own)) for own in general]
        self._harmless = reduce(and_, equal) if equal else None
        self._caught = Counter[str]()
        ways = Counter(s.name for own in general[:1] for s in own.every_way if s.values)
        self.about_maximising = [
            name
            for name in (MPE_FOR_MAP, MARGINAL_MAXIMA)
            if general and general[0].right.assignments and ways[name] > equal[0][name]
        ]
        """The mistakes that are another method than the right one, and may pick its assignment."""

    def _diagnoser(self, candidate: Candidate, slips: Mapping[str, Mistake]) -> Diagnoser | None:
        variant = candidate.variant
        question = variant.questions[self._place].place
        key = Key(variant.model, question, self._options, mistakes=slips)
        return key.diagnoser if isinstance(key.expected.shape, Valued) else None

    def _in_general(self, candidates: Sequence[Candidate], wanted: int) -> list[Diagnoser]:
        found: list[Diagnoser] = []
        for candidate in islice(cycle(candidates), _NUDGES):
            # A nudge may lead out of the numbers that fit together.
            with suppress(SymbnError):
                if (diagnoser := self._diagnoser(candidate.nudged(self._chance), SLIPS)) is None:
                    break
                found += [diagnoser] if diagnoser.right else []
            if len(found) == wanted:
                break
        return found

    def _some_of(self, candidate: Candidate, names: Collection[str]) -> Diagnoser | None:
        """For a best assignment this spares the comparison of closed forms that a `Key` makes."""
        asked = self._question.for_diagnosis() if isinstance(self._question, MostProbable) else None
        if asked is None:
            return self._diagnoser(candidate, _only(names))
        attempt = candidate.attempt(asked, candidate.inside)
        return Diagnoser(attempt, [{}], _only(names), self._options)

    def picking_the_best(self, candidate: Candidate) -> list[str]:
        """The names of the mistakes that lead to the right assignment."""
        diagnoser = self._some_of(candidate, self.about_maximising)
        assert diagnoser is not None
        best = diagnoser.right.assignments[0].items()
        same = (s for s in diagnoser.every_way if any(best <= a.items() for a in s.assignments))
        return list(dict.fromkeys(slip.name for slip in same))

    def _outlasts_a_nudge(self, candidate: Candidate, name: str, ways: int) -> bool:
        try:
            diagnoser = self._some_of(candidate.nudged(self._chance), [name])
            return diagnoser is not None and _equal(diagnoser, name).total() >= ways
        except SymbnError:  # The numbers fit together only as they are.
            return self._harmless is not None and ways <= self._harmless[name]

    def _is_coincidence(self, candidate: Candidate, diagnoser: Diagnoser, name: str) -> bool:
        """Which entries go unused depends on what is best, and so is found out at the candidate."""
        assert self._harmless is not None
        equal = _equal(diagnoser, name)
        if self._maximises:
            best = tuple(tuple(own.items()) for own in diagnoser.right.assignments)
            unused = self._unused.setdefault(best, Counter()) if best else Counter()
            if equal - unused and not self._outlasts_a_nudge(candidate, name, equal.total()):
                return True
            unused |= equal
            return False
        if equal.total() <= self._harmless[name]:
            return False
        may_be_unused = bool(self._template.model.decisions) and name == _WRONG_ENTRY
        return not (may_be_unused and self._outlasts_a_nudge(candidate, name, equal.total()))

    def _is_best_throughout(self, candidate: Candidate) -> bool:
        """Whether an assignment is seen to be the best for all values of the symbol that stays.

        Where all weights are linear in it, one that is best at both ends is so between them.
        """
        asked, model = self._question, candidate.model
        if type(asked) is not MostProbable or not _has_linear_weights(model):
            return False
        (symbol,) = model.symbols
        ends = model.region.bounds(symbol)
        if any(isinstance(own, Soft) for own in asked.given) or not all(
            e.is_Rational for e in ends
        ):
            return False
        try:
            at_ends = [candidate.attempt(asked, {symbol: end}).model for end in ends]
            low, high = (asked.explanation(Evaluator(own, self._options), {}) for own in at_ends)
        except SymbnError:
            return False
        return any(own in high.assignments for own in low.assignments)

    def mistaken(self, candidate: Candidate) -> list[Mistaken]:
        """The wrong values that mistakes lead to. A right one raises a `Coincidence`."""
        is_proved = self._is_best_throughout(candidate)
        diagnoser = (
            self._some_of(candidate, SLIPS) if is_proved else self._diagnoser(candidate, SLIPS)
        )
        if diagnoser is None:
            return []
        if self._harmless is None:
            self._harmless = _by_name(_equal(diagnoser))
        # What ruled out others comes first, and the one with the most ways last.
        for name in sorted(SLIPS, key=lambda own: (own == _WRONG_ENTRY, -self._caught[own])):
            if self._is_coincidence(candidate, diagnoser, name):
                self._caught[name] += 1
                raise Coincidence(name)
        right = diagnoser.right
        slips = () if right.assignments else diagnoser.every_way
        found = (_mistaken(slip, right) for slip in slips if slip.name != _WRONG_ENTRY)
        return [own for own in found if any(a != b for a, b in own.pairs)]


def _mistaken(slip: Slip, right: Slip) -> Mistaken:
    pairs = zip(slip.numbers, right.numbers, strict=False)
    return Mistaken(slip.name, tuple((a, b) for a, b in pairs if a is not None and b is not None))
