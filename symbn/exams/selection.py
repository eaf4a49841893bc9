"""Picks the variants: their answers differ, and no known mistake gives the right one."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from operator import and_
from typing import NamedTuple

import sympy
from flint import fmpq

from symbn.asking.reading.precision import Precision
from symbn.asking.shapes.numbers import Valued
from symbn.errors import QuestionError, SymbnError, listing
from symbn.exams.candidates import Candidate, Candidates, Values
from symbn.exams.template import Template, Variant
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key
from symbn.marking.diagnosis import Slip
from symbn.marking.mistakes import MISTAKES
from symbn.marking.papers import Task
from symbn.marking.points import Point
from symbn.topics.decisions.questions.policies import PolicyOf
from symbn.topics.probability.mistakes import EARLY_ROUNDING

SLIPS = {name: mistake for name, mistake in MISTAKES.items() if name != EARLY_ROUNDING}
"""Rounding round numbers changes nothing, and that is no fault of a variant."""

_PATIENCE, _MOST_TRIES = 3, 30
"""Candidates for each variant: until a near miss is put up with, and until the search ends."""
_SPARE_TRIES = 30
_LONG_DIGITS = 5
_NUDGES, _POINTS_FOR_DECISIONS = 20, 4


class _Unseen(NamedTuple):
    """The mistakes that do not show in the answer to one question."""

    equal: Counter[str]
    """By name, the ways that give exactly the right answer."""
    is_near: bool
    """Whether one passes at the demanded precision, or picks the right assignment."""


def _is_near(slip: Slip, right: Slip, precision: Precision) -> bool:
    if right.assignments:
        is_alike = any(right.assignments[0].items() <= best.items() for best in slip.assignments)
        return slip.name == "mpe-for-map" and is_alike
    if not slip.values or slip.name == "wrong-entry":
        return False
    pairs = zip(slip.numbers, right.numbers, strict=True)
    gaps = [(abs(a - b), precision.margin(b)) for a, b in pairs if a is not None and b is not None]
    return any(gap for gap, _ in gaps) and all(gap <= (margin or 0) for gap, margin in gaps)


def _unseen(variant: Variant, place: int, task: Task, options: Options) -> _Unseen:
    key = Key(variant.model, whole(variant.questions[place].question), options, mistakes=SLIPS)
    if key.diagnoser is None or not isinstance(key.expected.shape, Valued):
        return _Unseen(Counter(), False)
    right, ways = key.diagnoser.right, key.diagnoser.every_way
    equal = Counter(s.name for s in ways if s.values and s.numbers == right.numbers)
    return _Unseen(equal, any(_is_near(slip, right, task.terms.precision) for slip in ways))


def _nudged(point: Point, chance: random.Random, template: Template) -> Point:
    """A little off, so that nothing is equal by coincidence. A symbol with one value keeps it."""
    return {
        symbol: value + sympy.Rational(chance.randrange(-(10**6), 10**6), 10**11 + 3)
        if len(template.ranges[symbol].every) > 1
        else value
        for symbol, value in point.items()
    }


class _Search:
    def __init__(self, template: Template, count: int, seed: int, options: Options) -> None:
        self._template, self._count, self._options = template, count, options
        self.chance = random.Random(seed)
        self._ranked = Candidates(template, options).ranked(count, self.chance)
        if not self._ranked:
            raise QuestionError(
                "no values within the ranges make the model valid and every answer "
                f"defined. Give {listing(template.ranges)} other ranges, as in: p in 0.1..0.4"
            )
        self._harmless = self._in_general()
        self._near: dict[int, list[str] | None] = {}
        self.chosen: dict[int, Candidate] = {}
        self._uses: Counter[tuple[Task, Values]] = Counter()
        tasks = self._ranked[0].answers
        distinct = {t: len({c.answers.get(t) for c in self._ranked}) for t in tasks}
        self._quotas = {
            task: -(-count // number) for task, number in distinct.items() if number > 1
        }

    def _in_general(self) -> list[Counter[str]]:
        """What changes no answer whatever the numbers, as to misread an unused row."""
        found: list[list[Counter[str]]] = []
        # A best choice stays the same over whole stretches, so one point cannot tell.
        wanted = _POINTS_FOR_DECISIONS if self._template.model.decisions else 1
        for candidate in self._ranked[:_NUDGES]:
            # A nudge may lead out of the numbers that fit together.
            with suppress(SymbnError):
                variant = self._template.at(_nudged(candidate.point, self.chance, self._template))
                found.append([unseen.equal for unseen in self._unseen(variant)])
            if len(found) == wanted:
                break
        if found:
            return [reduce(and_, own) for own in zip(*found, strict=True)]
        return [u.equal for u in self._unseen(self._template.at(self._ranked[0].point))]

    def _unseen(self, variant: Variant) -> Iterable[_Unseen]:
        tasks = enumerate(self._template.questions)
        return (_unseen(variant, place, task, self._options) for place, task in tasks)

    def near_misses(self, rank: int) -> list[str] | None:
        """The labels of questions with one. None if a mistake gives the right answer exactly."""
        if rank not in self._near:
            self._near[rank], near = None, []
            try:
                every = self._unseen(self._template.at(self._ranked[rank].point))
                for task, unseen, harmless in zip(
                    self._template.questions, every, self._harmless, strict=True
                ):
                    if unseen.equal - harmless:
                        return None
                    if unseen.is_near:
                        near.append(task.label)
            except SymbnError:
                return None
            self._near[rank] = near
        return self._near[rank]

    def _sweep(self, is_strict: bool) -> Counter[Task]:
        """Takes what it can, the best first, and counts how often each question is in the way."""
        blocked: Counter[Task] = Counter()
        tries = self._count * (_PATIENCE if is_strict else _MOST_TRIES) + _SPARE_TRIES
        with self._options.progress.task("choosing variants", self._count) as advance:
            advance(len(self.chosen))
            for rank, candidate in enumerate(self._ranked):
                if len(self.chosen) == self._count:
                    break
                if len(self._near) > tries and rank not in self._near:
                    continue
                answers = [(task, candidate.answers.get(task, ())) for task in self._quotas]
                full = [t for t, values in answers if self._uses[t, values] >= self._quotas[t]]
                if rank in self.chosen or self._near.get(rank, []) is None:
                    continue
                blocked.update(full)
                near = None if full else self.near_misses(rank)
                if near is not None and not (near and is_strict):
                    self.chosen[rank] = candidate
                    self._uses.update(answers)
                    advance(1)
        return blocked

    def run(self) -> None:
        self._sweep(is_strict=True)
        while (blocked := self._sweep(is_strict=False)) and len(self.chosen) < self._count:
            self._quotas[blocked.most_common(1)[0][0]] += 1
        if len(self.chosen) < self._count:
            raise QuestionError(
                f"the ranges give only {len(self.chosen)} of {self._count} variants in which no "
                "known mistake leads to the right answer. Widen them, make more of the numbers "
                "symbols, or ask for fewer variants."
            )


def _digits(values: Values) -> int:
    return max((len(str(value.q)) for value in values if isinstance(value, fmpq)), default=0)


def _notes(chosen: Sequence[Candidate], near: Counter[str], equations: list[Task]) -> Iterable[str]:
    for task in equations:
        if count := sum(task not in candidate.answers for candidate in chosen):
            yield f"in {count} of the variants, {task.label} has no solution. Try other ranges."
    for task in chosen[0].answers:
        answers = {candidate.answers.get(task, ()) for candidate in chosen}
        if 1 < len(answers) < len(chosen):
            yield f"{task.label} has only {len(answers)} different answers. Wider ranges give more."
        if (digits := max(map(_digits, answers))) > _LONG_DIGITS:
            yield f"{task.label} has denominators of up to {digits} digits. Rounder numbers help."
    for label, count in near.items():
        yield f"in {count} of the variants, a known mistake in {label} could go unnoticed."


def _same_policies(template: Template, variants: list[Variant], options: Options) -> Iterable[str]:
    for place, (task, question) in enumerate(template.questions.items()):
        if isinstance(question, PolicyOf) and variants[1:]:
            keys = (
                Key(own.model, whole(own.questions[place].question), options) for own in variants
            )
            if len({key.expected.shape.typed() for key in keys}) == 1:
                yield f"{task.label} has the same policy in all variants. Other ranges may vary it."


def select(
    template: Template, count: int, seed: int, options: Options
) -> tuple[list[Variant], list[str]]:
    """The variants, and notes on their flaws."""
    search = _Search(template, count, seed, options)
    search.run()
    near = Counter(label for rank in search.chosen for label in search.near_misses(rank) or ())
    chosen = list(search.chosen.values())
    # So that the first variant is not always the easiest.
    search.chance.shuffle(chosen)
    notes = list(_notes(chosen, near, template.equations))
    variants = [template.at(c.point) for c in chosen]
    return variants, [*notes, *_same_policies(template, variants, options)]
