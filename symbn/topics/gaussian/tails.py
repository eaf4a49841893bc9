"""The probability of an event about one linear formula, in the normal distribution function."""

from collections.abc import Callable, Iterator, Mapping
from functools import cmp_to_key
from itertools import groupby, pairwise
from typing import NamedTuple

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import QuestionError, Undecided
from symbn.model.events import (
    Compare,
    Compound,
    Event,
    Is,
    Not,
    Ranging,
    combined,
    event_text,
    joined,
    simple_events,
)
from symbn.model.formulas import Formula, Number, Operation
from symbn.model.names import Amount
from symbn.render.values import value_text
from symbn.topics.expectation.quantities import Expectation, Variance
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.evidence import Conditioned
from symbn.working import expressions as ex
from symbn.working.building import one_minus, plus, whole_number
from symbn.working.evaluation import Evaluator

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _is_absolute(side: Formula) -> bool:
    return isinstance(side, Operation) and side.operator == "abs"


def _comparison(left: Formula, relation: str, right: Formula) -> Event:
    """`abs(X) < 2` is two comparisons."""
    if relation in _TURNED and _is_absolute(right) and not _is_absolute(left):
        return _comparison(right, _TURNED[relation], left)
    if relation in _TURNED and isinstance(left, Operation) and _is_absolute(left):
        sides = left.operands[0], Operation("-", left.operands)
        both = (Compare((side, right), (relation,)) for side in sides)
        return joined("and" if relation[0] == "<" else "or", both)
    return Compare((left, right), (relation,))


def _in_pairs(event: Event) -> Event:
    """With only comparisons of two sides between its connectives."""
    match event:
        case Is(variable, Amount() as state):
            return Compare((variable, Number(state.value)), ("=",))
        case Compare(sides, relations):
            links = zip(pairwise(sides), relations, strict=True)
            return joined("and", (_comparison(a, relation, b) for (a, b), relation in links))
        case Not(operand):
            return Not(_in_pairs(operand))
        case Compound(connective, operands):
            return Compound(connective, tuple(map(_in_pairs, operands)))
    assert isinstance(event, Ranging)
    raise QuestionError(
        f"P({event.variable}) is a distribution, and no number. Ask for it by itself, or compare "
        f"{event.variable} with a value, as in P({event.variable} > 0)."
    )


def _holds(event: Event, sign: Callable[[Compare], int]) -> bool:
    """`sign` gives that of the left side of a comparison minus its right."""
    if isinstance(event, Compare):
        return sign(event) in ex.SIGNS[event.relations[0]]
    if isinstance(event, Not):
        return not _holds(event.operand, sign)
    assert isinstance(event, Compound)
    return bool(combined(event, [_holds(operand, sign) for operand in event.operands]))


class _Threshold(NamedTuple):
    """A comparison as `slope · (subject - cut)` against 0. Without a slope, `cut` is its value."""

    slope: int
    cut: Value


class Tail:
    """The event as stretches of the values of one `subject`."""

    def __init__(self, evaluator: Evaluator, asked: ex.Probability) -> None:
        self._evaluator, self._asked, self._event = evaluator, asked, _in_pairs(asked.event)
        conditioned = Conditioned.of(evaluator, asked.given)
        gaps = {
            own: Combination.minus(*map(conditioned.combination, own.sides))
            for own in simple_events(self._event)
            if isinstance(own, Compare)
        }
        self._subject = self._common(next((g.weights for g in gaps.values() if g.weights), {}))
        self.subject = self._subject.formula()
        self._thresholds: dict[Compare, _Threshold] = {
            own: self._threshold(gap) for own, gap in gaps.items()
        }
        found = conditioned.posterior([self._subject])
        self.mean, self.variance = found.mean(0), found.covariance(0, 0)

    @staticmethod
    def of(evaluator: Evaluator, asked: ex.Probability) -> "Tail":
        return evaluator.remember((Tail, asked), lambda: Tail(evaluator, asked))

    @staticmethod
    def _common(weights: Mapping[str, Value]) -> Combination:
        """A single variable stands by itself, and a sum starts with a plus."""
        first = next(iter(weights.values()), ONE)
        scale = ONE / first if len(weights) == 1 and first.is_number else ONE
        scale = -scale if (scale * first).could_extract_minus_sign() else scale
        return Combination.total([(scale, Combination(weights))])

    def _sign(self, value: Value, may_vanish: bool = False) -> int:
        signs = self._evaluator.region().signs(value)
        signs = signs - {0} or signs if may_vanish else signs
        if len(signs) > 1:
            raise Undecided(
                f"this depends on the sign of {value_text(reduced(value))}. Give the symbols "
                "values with 'where', or ask for one comparison at a time."
            )
        return next(iter(signs))

    def _threshold(self, gap: Combination) -> _Threshold:
        if not gap.weights:
            return _Threshold(0, gap.constant)
        name, weight = next(iter(self._subject.weights.items()))
        scale = gap.weights.get(name, ZERO) / weight
        if Combination.total([(ONE, gap), (-scale, self._subject)]).weights:
            raise QuestionError(
                f"{event_text(self._asked.event)} is about several formulas at once, which has no "
                "closed form in the normal distribution function. Compare one formula, as in "
                "P(1 < X + Y < 2)."
            )
        return _Threshold(self._sign(scale), reduced(-gap.constant / scale))

    def _holds_where(self, side: Callable[[Value], int]) -> bool:
        """`side` says whether the subject is below a cut, on it, or above."""

        def sign(comparison: Compare) -> int:
            slope, cut = self._thresholds[comparison]
            return slope * side(cut) if slope else self._sign(cut)

        return _holds(self._event, sign)

    def _stretches(self) -> Iterator[tuple[Value | None, Value | None]]:
        """Those on which the event holds. None is for no end. Single points do not count."""
        cuts = dict.fromkeys(own.cut for own in self._thresholds.values() if own.slope)

        def compared(one: Value, other: Value) -> int:
            return self._sign(one - other, may_vanish=True)

        ends = sorted(cuts, key=cmp_to_key(compared))

        def holds(place: int) -> bool:
            return self._holds_where(lambda cut: 1 if cut in ends[:place] else -1)

        bounds = [None, *ends, None]
        for is_true, run in groupby(range(len(ends) + 1), holds):
            if is_true:
                places = list(run)
                yield bounds[places[0]], bounds[places[-1] + 1]

    def formula(self) -> ex.Expression:
        """In the mean and the variance of the subject."""
        given = self._asked.given
        return self._in(Expectation(self.subject, given), Variance(self.subject, given))

    def value(self) -> Value:
        formula = self._in(ex.Constant(self.mean), ex.Constant(self.variance))
        return self._evaluator.settled().simplified(formula, {})

    def _in(self, mean: ex.Expression, variance: ex.Expression) -> ex.Expression:
        if is_zero(self.variance):
            return whole_number(self._holds_where(lambda cut: self._sign(self.mean - cut)))
        deviation = ex.Function("sqrt", variance)

        def below(cut: Value) -> ex.Expression:
            gap = ex.Add((ex.Constant(cut), ex.Negative(mean)))
            return ex.Function("Phi", ex.Divide(gap, deviation))

        def between(low: Value | None, high: Value | None) -> ex.Expression:
            if high is None:
                return whole_number(1) if low is None else one_minus(below(low))
            return below(high) if low is None else ex.Add((below(high), ex.Negative(below(low))))

        return plus(between(*ends) for ends in self._stretches())

    @property
    def has_points(self) -> bool:
        """Whether the event speaks of single values."""
        return any(own.relations[0] not in _TURNED for own in self._thresholds)

    @property
    def cuts(self) -> list[Value]:
        return [end for ends in self._stretches() for end in ends if end is not None]
