"""Picks candidates one at a time, and examines each only as far as it stays the most promising.

A candidate passes through stages: its slow answers are worked out, then the known mistakes are made
on each question. A stage can drop it or add to its penalty, and so can the choice of another with
the same answer. Each stage has a queue by penalty, and an allowance for each variant. Once that is
spent, those that have passed the stage go first, unless they would repeat a number.
"""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbn.errors import QuestionError, SymbnError, listing
from symbn.exams.candidates import Candidate, draw_candidates
from symbn.exams.outcomes import Method, Outcome, methods_for
from symbn.exams.template import Template
from symbn.exams.unnoticed import Coincidence, Examiner, Mistaken
from symbn.inference.conditioned import Options
from symbn.marking.papers import Task


class _Allowance(NamedTuple):
    spare: int
    per_variant: int

    def of(self, variants: int) -> int:
        return self.spare + self.per_variant * variants


_FOR_ANSWERS, _FOR_MISTAKES = _Allowance(50, 6), _Allowance(20, 3)
_FOR_ASSIGNMENTS = _Allowance(200, 24)
"""Shared among the questions of the sheet."""
_SAMPLE = _Allowance(120, 6)
"""The candidates, cheap or not, among which the answers that are no numbers are first sought."""
_MOST_PASSED = _Allowance(300, 12)
_MOST_DROPPED = _Allowance(300, 30)
"""By one stage, for each candidate that has passed it."""
_DROPS_PER_PASS = 3
"""So many dropped candidates use as much of an allowance as one that passes."""
_UNSOLVED = 10
"""The repeats that an equation without a solution counts as."""
_NEAR_MISS, _SAME_ASSIGNMENT, _SAME_CHOICE = 60, 30, 8
"""The costs of flaws, in half bits by which every answer may be longer to avoid one."""
_PAST_ITS_SHARE = 3
_NEIGHBOURS, _PROMISE = 12, 15
"""Numbers at which a mistake picks another assignment are rare, but lie together. So many around
each that is found are tried sooner, as if they cost so much less."""
_EXAMPLES = 8
_STRIKES, _OWN_STRIKES = 16, 4
"""An answer is given up after so many drops, of which one by its own question counts more."""

_Answer: TypeAlias = tuple[Task, bool, Hashable]
"""The numbers of an answer or, with True, what of it is no number."""


class _Penalty(NamedTuple):
    repeats: int
    """Of numbers, and for equations without a solution."""
    ties: int
    cost: int
    """Of long numbers, mistakes that could go unnoticed, and repeats of what is no number."""


@dataclass(eq=False)
class Trial:
    """A candidate, and what is known of it so far."""

    candidate: Candidate
    outcomes: dict[Task, Outcome]
    lengths: dict[Task, int]
    """Guessed, until there is an outcome."""
    same_assignment: dict[Task, list[str]] = field(default_factory=dict)
    """The names of the mistakes that lead to the right assignment."""
    mistaken: dict[Task, list[Mistaken]] = field(default_factory=dict)
    """Only for questions that demand a precision."""
    unnoticed: int = 0
    """The cost of the mistakes that could go so."""
    promising: set[Task] = field(default_factory=set)
    """The questions for which its neighbour was free of those."""
    passed: int = 0
    """The number of stages."""
    is_dropped: bool = False
    coincidence: str = ""
    """The mistake that has ruled it out, and in which question."""

    @property
    def cost(self) -> int:
        lengths = self.lengths.values()
        return self.candidate.cost + sum(lengths) + 2 * max(lengths, default=0)


@dataclass(eq=False)
class _Stage:
    task: Task
    examine: Callable[[Trial], None]
    allowance: _Allowance
    passed: int = 0
    dropped: int = 0
    free: int = 0
    """What is outside the allowance: the sample, and those that turned out to repeat a number."""
    error: SymbnError | None = None

    @property
    def spent(self) -> int:
        return self.passed + self.dropped // _DROPS_PER_PASS - self.free


class Search:
    def __init__(
        self, template: Template, count: int, chance: random.Random, options: Options
    ) -> None:
        self.template, self._count, self._options = template, count, options
        self.chosen: list[Trial] = []
        self._uses: Counter[_Answer] = Counter()
        self._strikes: Counter[_Answer] = Counter()
        self._shown: Counter[tuple[Task, str]] = Counter()
        """How much oftener a mistake has picked another assignment than the right one."""
        candidates = draw_candidates(template, count, chance, options)
        self.methods = methods_for(template, candidates, options)
        self._bits = 2 + sum(own.is_affected for own in self.methods.values())
        """What one more bit in every answer adds to the cost, where the longest counts thrice."""
        self.trials = list(self._trials(candidates))
        if not self.trials:
            raise self._no_values()
        choices = self._for_answers(lambda own: own.has_choice)
        self._sample(choices)
        self._quotas = self._fair_shares()
        for_assignments, for_values = self._for_mistakes(chance)
        self._stages = [
            *choices,
            *self._for_answers(lambda own: not (own.has_choice or own.guess)),
            *for_assignments,
            *self._for_answers(lambda own: own.guess is not None),
            *for_values,
        ]
        self._queues: list[list[tuple[_Penalty, int]]] = [[] for _ in range(len(self._stages) + 1)]
        for number, trial in enumerate(self.trials):
            if not trial.is_dropped:
                heapq.heappush(self._queues[trial.passed], (self._penalty(trial), number))

    def _trials(self, candidates: list[Candidate]) -> Iterator[Trial]:
        quick = {task: own for task, own in self.methods.items() if own.is_quick}
        for candidate in self._options.progress.over(candidates, "finding short answers"):
            with suppress(SymbnError):
                outcomes = {task: own.outcome(candidate) for task, own in quick.items()}
                lengths = {task: own.length for task, own in outcomes.items()}
                lengths |= {t: own.guess(candidate) for t, own in self.methods.items() if own.guess}
                affected = {t: own for t, own in lengths.items() if self.methods[t].is_affected}
                yield Trial(candidate, outcomes, affected)

    def _for_answers(self, is_wanted: Callable[[Method], bool]) -> list[_Stage]:
        tasks = (task for task, own in self.methods.items() if not own.is_quick and is_wanted(own))
        return [_Stage(task, partial(self._work_out, task), _FOR_ANSWERS) for task in tasks]

    def _sample(self, stages: list[_Stage]) -> None:
        """The cheapest, and as many by chance: a rare answer may need numbers that cost more."""
        half = _SAMPLE.of(self._count) // 2 if stages else 0
        cheapest = heapq.nsmallest(half, self.trials, key=lambda trial: trial.cost)
        sample = dict.fromkeys([*cheapest, *self.trials[:half]])
        for trial in self._options.progress.over(sample, "looking for different answers"):
            all(self._passes(stage, trial) for stage in stages)
        for stage in stages:
            stage.free = stage.spent

    def _fair_shares(self) -> dict[tuple[Task, bool], int]:
        """How often each answer must come, going by the number of those that are known."""
        known = {answer for trial in self.trials for answer in self._answers(trial)}
        kinds = Counter((task, is_choice) for task, is_choice, _ in known)
        return {kind: -(-self._count // number) for kind, number in kinds.items()}

    def _for_mistakes(self, chance: random.Random) -> tuple[list[_Stage], list[_Stage]]:
        """The stages for the assignments that mistakes lead to, and those for their values."""
        furthest = sorted(self.trials, key=lambda trial: (trial.is_dropped, -trial.passed))
        candidates = [trial.candidate for trial in furthest]
        tasks = [task for task, method in self.methods.items() if method.has_numbers]
        # Those that can put a candidate back come first, before time is spent on the others.
        tasks.sort(key=lambda task: not _has_margin(task))
        early, late = [], []
        share = _Allowance(*(own // self._bits for own in _FOR_ASSIGNMENTS))
        for task in self._options.progress.over(tasks, "trying known mistakes"):
            is_affected = self.methods[task].is_affected
            examiner = Examiner(self.template, task, is_affected, candidates, chance, self._options)
            if is_affected and examiner.about_maximising:
                examine = partial(self._compare_assignments, task, examiner)
                early.append(_Stage(task, examine, share))
            if not examiner.is_constant:
                late.append(_Stage(task, partial(self._diagnose, task, examiner), _FOR_MISTAKES))
        return early, late

    def _work_out(self, task: Task, trial: Trial) -> None:
        trial.outcomes[task] = outcome = self.methods[task].outcome(trial.candidate)
        trial.lengths[task] = outcome.length

    def _compare_assignments(self, task: Task, examiner: Examiner, trial: Trial) -> None:
        trial.same_assignment[task] = names = examiner.picking_the_best(trial.candidate)
        trial.unnoticed += _SAME_ASSIGNMENT * len(names)
        for name in examiner.about_maximising:
            self._shown[task, name] += -1 if name in names else 1
        showing = (name for name in examiner.about_maximising if name not in names)
        if any(self._shown[task, name] < 0 for name in showing):
            for number in self._neighbours(trial):
                other = self.trials[number]
                if not (
                    other.is_dropped or task in other.same_assignment or task in other.promising
                ):
                    other.promising.add(task)
                    heapq.heappush(self._queues[other.passed], (self._penalty(other), number))

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        """A row for each trial: where its values lie in their ranges, in thousandths."""
        scales = {
            symbol: {value: 1000 * n // len(values) for n, value in enumerate(values)}
            for symbol, own in self.template.ranges.items()
            for values in [sorted({*own.round, *own.every})]
        }
        points = (trial.candidate.point for trial in self.trials)
        return np.array([[own[p[s]] for s, own in scales.items()] for p in points], np.int64)

    def _neighbours(self, trial: Trial) -> list[int]:
        distances = ((self._places - self._places[self.trials.index(trial)]) ** 2).sum(axis=1)
        return [int(number) for number in distances.argsort(kind="stable")[: _NEIGHBOURS + 1]]

    def _diagnose(self, task: Task, examiner: Examiner, trial: Trial) -> None:
        mistaken = examiner.mistaken(trial.candidate)
        if _has_margin(task):
            trial.mistaken[task] = mistaken
            if any(own.passes(task.terms.precision) for own in mistaken):
                trial.unnoticed += _NEAR_MISS

    def _passes(self, stage: _Stage, trial: Trial) -> bool:
        try:
            stage.examine(trial)
        except Coincidence as coincidence:
            trial.coincidence = f"{coincidence.name} in {stage.task.label}"
            for answer in self._answers(trial):
                self._strikes[answer] += _OWN_STRIKES if answer[0] is stage.task else 1
        except SymbnError as error:
            stage.error = stage.error or error
        else:
            stage.passed += 1
            trial.passed += 1
            return True
        stage.dropped += 1
        trial.is_dropped = True
        return False

    def _answers(self, trial: Trial) -> Iterator[_Answer]:
        for task, outcome in trial.outcomes.items():
            if self.methods[task].is_affected:
                if outcome.numbers is not None:
                    yield task, False, outcome.numbers
                if outcome.choice is not None:
                    yield task, True, outcome.choice

    def _penalty(self, trial: Trial) -> _Penalty:
        """A new answer is best, and then one that has not had its share."""
        repeats = [0, 0]
        for answer in self._answers(trial):
            uses, is_choice = self._uses.get(answer, 0), answer[1]
            if uses:
                shares = uses // self._quotas.get(answer[:2], 1)
                repeats[is_choice] += shares + (_PAST_ITS_SHARE if shares else 1)
            given_up = self._strikes.get(answer, 0) // (_STRIKES * (1 + uses))
            repeats[is_choice] += given_up * (_PAST_ITS_SHARE + 2)
        outcomes, flaws = trial.outcomes.values(), trial.unnoticed + _SAME_CHOICE * repeats[True]
        flaws -= _PROMISE * len(trial.promising - trial.same_assignment.keys())
        return _Penalty(
            repeats[False] + _UNSOLVED * sum(own.is_unsolved for own in outcomes),
            sum(own.ties for own in outcomes),
            trial.cost + flaws * self._bits // 2,
        )

    def _first(self, place: int) -> _Penalty | None:
        """Of the best in a queue. Its penalty may have grown since it was put there."""
        queue = self._queues[place]
        while queue:
            known, number = queue[0]
            trial = self.trials[number]
            # One that was moved up stands in its queue twice.
            if trial.is_dropped or trial.passed != place:
                heapq.heappop(queue)
            elif (penalty := self._penalty(trial)) == known:
                return penalty
            else:
                heapq.heapreplace(queue, (penalty, number))
        return None

    def _next_place(self) -> int | None:
        """The queue whose first trial is to go on."""
        ranked: list[tuple[int, int, _Penalty, int, int]] = []
        spent_ahead = 0
        for place in reversed(range(len(self._queues))):
            for stage in self._stages[place : place + 1]:
                spent_ahead += stage.spent >= stage.allowance.of(len(self.chosen) + 1)
                has_enough = stage.passed >= _MOST_PASSED.of(self._count) and ranked
                if has_enough or stage.dropped >= _MOST_DROPPED.of(stage.passed):
                    return min(ranked)[-1] if ranked else None
            if penalty := self._first(place):
                ranked.append((penalty.repeats, spent_ahead, penalty, -place, place))
        return min(ranked)[-1] if ranked else None

    def run(self) -> None:
        with self._options.progress.task("choosing variants", self._count) as advance:
            while len(self.chosen) < self._count:
                if (place := self._next_place()) is None:
                    raise self._too_few()
                before, number = heapq.heappop(self._queues[place])
                trial = self.trials[number]
                if place == len(self._stages):
                    self.chosen.append(trial)
                    self._uses.update(self._answers(trial))
                elif self._passes(self._stages[place], trial):
                    penalty = self._penalty(trial)
                    self._stages[place].free += 0 < penalty.repeats - before.repeats < _UNSOLVED
                    heapq.heappush(self._queues[place + 1], (penalty, number))
                advance(int(place == len(self._stages)))

    def example(self, trials: Iterable[Trial]) -> Trial | None:
        """The one with the roundest numbers that could be a variant, if one of a few could."""
        left = [trial for trial in trials if not trial.is_dropped]
        ranked = sorted(left, key=lambda trial: trial.candidate.cost)
        complete = (trial for trial in ranked if trial.passed == len(self._stages))
        for trial in chain(ranked[:_EXAMPLES], complete):
            if all(self._passes(stage, trial) for stage in self._stages[trial.passed :]):
                return trial
        return None

    def _no_values(self, stage: _Stage | None = None) -> QuestionError:
        message = (
            "no values within the ranges make the model valid and every answer defined. "
            f"Give {listing(self.template.ranges)} other ranges, as in: p in 0.1..0.4"
        )
        if stage is None or stage.error is None:
            return QuestionError(message)
        label = stage.task.label
        return QuestionError(f"{message}\nIn {label}, {stage.error.message}", stage.task.line.place)

    def _too_few(self) -> QuestionError:
        causes = Counter(trial.coincidence for trial in self.trials if trial.coincidence)
        hopeless = (own for own in self._stages if own.error and not own.passed)
        if not causes and (stage := next(hopeless, None)):
            return self._no_values(stage)
        commonest = (cause for cause, _ in causes.most_common(3))
        mostly = f" Others fail on {listing(commonest)}." if causes else ""
        return QuestionError(
            f"the ranges give only {len(self.chosen)} of {self._count} variants in which no "
            f"known mistake leads to the right answer.{mostly} Widen the ranges, make more of the "
            "numbers symbols, or ask for fewer variants."
        )


def _has_margin(task: Task) -> bool:
    return bool(task.terms.precision.least or task.terms.precision.within)
