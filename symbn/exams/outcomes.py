"""The answer to each question at a candidate's numbers, found in the cheapest way that it allows.

A question that no symbol affects is answered once. A rational function is evaluated at every
candidate. Any other answer takes milliseconds, and is worked out only where the search asks for it.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import sympy
from flint import fmpq, fmpq_poly

from symbn.algebra.arithmetic import substitute
from symbn.algebra.numbers import Value
from symbn.algebra.polynomials import Polynomials
from symbn.asking.answer import Answer
from symbn.asking.asking import answer, guarded, with_values
from symbn.asking.reading.precision import Rounding, fraction
from symbn.asking.shapes.base import Shape
from symbn.asking.shapes.numbers import BestAssignments, Solutions, Valued
from symbn.asking.shapes.policies import BestPolicy
from symbn.errors import SymbnError, TooLarge, Undecided, UndefinedValue
from symbn.exams.candidates import Candidate, RationalFunctions
from symbn.exams.decimals import rounding_for
from symbn.exams.template import Template
from symbn.inference.conditioned import Options
from symbn.marking.papers import Task
from symbn.marking.points import Point
from symbn.marking.verdicts import is_real
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_CLOSED_FORM_SYMBOLS, _LOGARITHM_SYMBOLS = 16, 4
"""With more, closed forms grow too long, and those with logarithms too slow to tidy."""
_NO_FRACTION, _NO_SOLUTION = 40, 1000
"""The costs, as lengths in bits, of a root or logarithm, and of an equation without a solution."""
_PROBES, _MOST_PROBES = 3, 12
_INSIDE = sympy.Rational(1, 1009)
"""How far from the end of its range a symbol that stays is put."""


class Outcome(NamedTuple):
    """What the search needs to know of one answer."""

    numbers: Hashable = None
    """Equal wherever the values are. None if the answer has none."""
    choice: str | None = None
    """What of it is no number: an assignment, a policy, a truth, samples."""
    length: int = 0
    denominator: int = 1
    """The largest among its fractions."""
    ties: int = 0
    is_unsolved: bool = False
    has_logarithms: bool = False


@dataclass(frozen=True)
class Method:
    """How one question is answered. `outcome` raises a `SymbnError` where it has no answer."""

    outcome: Callable[[Candidate], Outcome]
    is_quick: bool
    is_affected: bool = True
    """Whether the symbols that get values could change the answer."""
    has_numbers: bool = True
    has_choice: bool = False
    guess: Callable[[Candidate], int] | None = None
    """A quick way to the `length` of a slow outcome, which is nearly always right."""


def _length(numbers: Iterable[fmpq]) -> int:
    return int(max((max(own.p.bit_length(), own.q.bit_length()) for own in numbers), default=0))


def _of_fractions(numbers: Sequence[fmpq]) -> Outcome:
    # Text is hashed many times faster than FLINT's fractions are.
    denominator = int(max((own.q for own in numbers), default=1))
    return Outcome(tuple(map(str, numbers)), None, _length(numbers), denominator)


def _of_values(values: Iterable[Value | None]) -> Outcome:
    """Irrational numbers are told apart by their digits, since one may have many forms."""
    defined = [own for own in values if own is not None]
    found = _of_fractions([fmpq(own.p, own.q) for own in defined if own.is_Rational])
    if all(own.is_Rational for own in defined):
        return found
    numbers = tuple(str(fraction(own)) if is_real(own) else own for own in defined)
    length, has_logarithms = max(found.length, _NO_FRACTION), any(v.has(sympy.log) for v in defined)
    return found._replace(numbers=numbers, length=length, has_logarithms=has_logarithms)


def _outcome(shape: Shape) -> Outcome:
    if isinstance(shape, BestAssignments):
        return _of_values(shape.values)._replace(choice=shape.typed(), ties=int(shape.ties > 1))
    if isinstance(shape, Solutions) and not shape.solutions:
        return Outcome(length=_NO_SOLUTION, is_unsolved=True)
    if isinstance(shape, Valued):
        return _of_values(shape.values)
    ties = 0
    if isinstance(shape, BestPolicy):
        policy = shape.policy
        rows = (cases for states, cases in policy.rows.items() if states not in policy.impossible)
        ties = sum(len(cases) == 1 and len(cases[0].choices) > 1 for cases in rows)
    return Outcome(choice=shape.typed(), ties=ties)


def _as_demanded(outcome: Outcome, rounding: Rounding) -> Outcome:
    """Numbers that round alike are one answer to a student."""

    def rounded(text: str) -> str:
        unit = rounding.unit(number := fmpq(text))
        return str((number / unit + fmpq(1, 2)).floor() * unit)

    if not isinstance(numbers := outcome.numbers, tuple):
        return outcome
    return outcome._replace(numbers=tuple(rounded(n) if isinstance(n, str) else n for n in numbers))


def _is_false_in_general(found: Answer) -> bool:
    """Whether it denies an independence that holds where some polynomials are 0."""
    return found.report.keys.get("polynomials", ["1"]) != ["1"]


def _length_of_roots(polynomial: fmpq_poly, low: fmpq | None, high: fmpq | None) -> int:
    def is_within(root: object) -> bool:
        return (low is None or low <= root) and (high is None or root <= high)

    lengths = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            root = -factor[0] / factor[1]
            lengths += [_length([root])] if is_within(root) else []
        elif any(own.imag == 0 and is_within(own.real) for own, _ in factor.complex_roots()):
            lengths.append(_NO_FRACTION)
    return max(lengths, default=_NO_SOLUTION)


class _Question:
    def __init__(self, template: Template, task: Task, options: Options) -> None:
        self._template, self._task, self._options = template, task, options
        self._question = template.questions[task]
        self._staying = [s for s in template.model.symbols if s not in template.ranges]

    def _answer(self, candidate: Candidate, more: Point | None = None) -> Answer:
        with guarded(self._task.line.place):
            attempt = candidate.attempt(self._question, more)
            return answer(attempt.model, attempt.question, self._options)

    def _ends(self) -> Iterable[Point]:
        """Values for the symbols that stay: all near their lowest, and all near their highest."""
        bounds = {symbol: self._template.model.region.bounds(symbol) for symbol in self._staying}
        if all(end.is_Rational for ends in bounds.values() for end in ends):
            for share in _INSIDE, 1 - _INSIDE:
                yield {s: low + share * (high - low) for s, (low, high) in bounds.items()}

    def _worked_out(self, candidate: Candidate) -> Outcome:
        """Where a symbol stays, a best assignment is compared only at the ends of its range.

        That rules out most that depend on it. The costly proof is left to the `Examiner`.
        """
        at_ends = []
        if self._staying and isinstance(self._question, MostProbable):
            with suppress(SymbnError):
                at_ends = [_outcome(self._answer(candidate, end).shape) for end in self._ends()]
        if not at_ends:
            return _outcome(self._answer(candidate).shape)
        low, high = at_ends
        if low.choice != high.choice:
            names = ", ".join(map(str, self._staying))
            raise Undecided(
                f"the best assignment depends on {names}. Give it a value with 'where'.",
                self._task.line.place,
            )
        return low._replace(numbers=(low.numbers, high.numbers), denominator=1)

    def _probed(self, candidates: Iterable[Candidate]) -> Iterable[Outcome]:
        for candidate in candidates:
            with suppress(SymbnError):
                yield self._worked_out(candidate)

    def _closed_form(self) -> Answer | None:
        try:
            with guarded(self._task.line.place):
                return answer(self._template.model, self._question, self._options)
        except (Undecided, TooLarge):
            return None

    def _guess(self) -> Callable[[Candidate], int] | None:
        """For a rational equation, the length of its roots within the bounds of the unknown."""
        model = self._template.model
        evaluator, asked = with_values(Evaluator(model, self._options), self._question)
        if not isinstance(asked, ex.Solve) or len(model.symbols) > _CLOSED_FORM_SYMBOLS:
            return None
        gap = evaluator.value(asked.left, {}) - evaluator.value(asked.right, {})
        ring = Polynomials([gap])
        if not ring.is_free or gap.free_symbols - self._template.ranges.keys() != {asked.symbol}:
            return None
        terms = sympy.Poly(ring.expression(ring.quotient(gap)[0]), asked.symbol).all_coeffs()
        coefficients = RationalFunctions(Polynomials(terms), terms[::-1])
        ends = evaluator.region().bounds(asked.symbol)
        low, high = (fraction(end) if end.is_finite else None for end in ends)
        return lambda own: _length_of_roots(fmpq_poly([*coefficients.at(own.fractions)]), low, high)

    def _by_working_out(self, seen: Sequence[Outcome]) -> Method:
        has_choice = any(own.choice is not None for own in seen)
        has_numbers = not has_choice or any(own.numbers is not None for own in seen)
        guess = None
        with suppress(SymbnError):
            guess = self._guess()
        return Method(self._worked_out, False, True, has_numbers, has_choice, guess)

    def _by_formulas(self, values: list[Value], nonzero: Sequence[Value]) -> Method:
        symbols = sorted(set().union(*(own.free_symbols for own in (*values, *nonzero))), key=str)
        ranged = [symbol for symbol in symbols if symbol in self._template.ranges]
        is_affected = any(own.has(*ranged) for own in values)
        if (functions := RationalFunctions.of([*values, *nonzero])) is None:
            known: dict[tuple[Value, ...], Outcome] = {}

            def substituted(candidate: Candidate) -> Outcome:
                if (key := tuple(candidate.point[symbol] for symbol in ranged)) not in known:
                    known[key] = _of_values(substitute(own, candidate.point) for own in values)
                return known[key]

            return Method(substituted, not ranged, is_affected)
        # Functions of a symbol that stays are told apart by their values at one odd point.
        staying = (symbol for symbol in symbols if symbol not in ranged)
        odd = {symbol: fmpq(37 + 4 * place, 101) for place, symbol in enumerate(staying)}
        are_numbers = not any(own.has(*odd) for own in values)

        def evaluated(candidate: Candidate) -> Outcome:
            try:
                numbers = functions.at(candidate.fractions | odd)
            except ZeroDivisionError:
                numbers = None
            if numbers is None or 0 in numbers[len(values) :]:
                raise UndefinedValue("this divides by zero.", self._task.line.place)
            found = _of_fractions(numbers[: len(values)])
            return found if are_numbers else found._replace(denominator=1)

        return Method(evaluated, True, is_affected)

    def method(self, candidates: Sequence[Candidate]) -> Method:
        seen = list(islice(self._probed(candidates[:_MOST_PROBES]), _PROBES))
        method = self._cheapest(candidates, seen)
        if (rounding := rounding_for(self._task.terms.precision)) and not method.has_choice:
            exactly = method.outcome
            method = replace(method, outcome=lambda own: _as_demanded(exactly(own), rounding))
        # Logarithms are all as long, so that none need be worked out to find a short one.
        if not method.is_quick and seen and all(own.has_logarithms for own in seen):
            return replace(method, guess=lambda _: _NO_FRACTION)
        return method

    def _is_costly(self, seen: Sequence[Outcome]) -> bool:
        if any(isinstance(own, ex.Solve | MostProbable) for own in ex.walk(self._question)):
            return True
        has_logarithms = any(own.has_logarithms for own in seen)
        most = _LOGARITHM_SYMBOLS if has_logarithms else _CLOSED_FORM_SYMBOLS
        return len(self._template.model.symbols) > most

    def _cheapest(self, candidates: Sequence[Candidate], seen: list[Outcome]) -> Method:
        # A costly closed form is sought only to learn whether the answer is always the same.
        if (self._is_costly(seen) and len(set(seen)) > 1) or (found := self._closed_form()) is None:
            return self._by_working_out(seen)
        shape, general = found.shape, _outcome(found.shape)
        if isinstance(shape, Valued):
            values = [own for own in shape.values if own is not None]
            if not isinstance(shape, Solutions | BestAssignments):
                return self._by_formulas(values, found.conditions)
            is_affected = any(own.has(*self._template.ranges) for own in values)
        else:
            # An answer read off the distribution, as an I-map is, changes where numbers coincide.
            halves = dict.fromkeys(self._template.ranges, sympy.S.Half)
            alike = sorted(candidates, key=lambda own: own.cost)[-_PROBES:]
            seen += self._probed([*alike, Candidate(self._template, halves)])
            is_affected = _is_false_in_general(found) or any(own != general for own in seen)
        if is_affected:
            return self._by_working_out([general, *seen])
        checked = self._by_formulas([], found.conditions).outcome

        def fixed(candidate: Candidate) -> Outcome:
            checked(candidate)
            return general

        outcome = fixed if found.conditions else lambda _: general
        return Method(outcome, True, is_affected=False, has_numbers=isinstance(shape, Valued))


def methods_for(
    template: Template, candidates: Sequence[Candidate], options: Options
) -> dict[Task, Method]:
    """A few of the candidates are tried, to learn what kind of answer each question has."""
    tasks = options.progress.over(template.questions, "reading the questions")
    return {task: _Question(template, task, options).method(candidates) for task in tasks}
