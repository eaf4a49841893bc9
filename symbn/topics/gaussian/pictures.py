"""A prior beside its posterior, and what stands under each node of a graph with evidence."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbn.algebra.numbers import Value
from symbn.asking.pictures.tracing import WIDEST
from symbn.model.evidence import Given
from symbn.model.formulas import Formula, formula_text
from symbn.model.variable import Variable
from symbn.render.pictures.models import value_label, with_decimal
from symbn.render.pictures.records import Guideline, Plot, Point, Series, shortened
from symbn.topics.expectation.quantities import Expectation, Variance
from symbn.topics.expectation.questions.spread import StandardDeviation
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.questions.distributions import Distribution, NormalMarginals
from symbn.topics.gaussian.tails import Tail
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_MOST_VARIABLES = 3
_REACH, _POINTS = 4, 80
"""A curve goes so many standard deviations each way, in so many steps."""


class _Curve(NamedTuple):
    label: str
    mean: Value
    variance: Value

    @property
    def can_be_drawn(self) -> bool:
        """Floats must tell its points apart."""
        if not (self.mean.is_number and self.variance.is_number):
            return False
        is_wide = self.variance == 0 or self.variance * 10**16 > self.mean**2 + 1 / WIDEST
        return bool(is_wide and abs(self.mean) < WIDEST and self.variance < WIDEST)

    def points(self) -> Iterator[Point]:
        mean, deviation = float(self.mean), math.sqrt(self.variance)
        for step in range(-_POINTS, _POINTS + 1):
            z = _REACH * step / _POINTS
            yield mean + z * deviation, math.exp(-z * z / 2) / (deviation * math.sqrt(math.tau))


def _curves(conditioned: Conditioned, formulas: Sequence[Formula]) -> Iterator[_Curve]:
    """The prior has no evidence or, beside observations, only the interventions."""
    before = conditioned.done if conditioned.observations else ()
    sides = {"prior": Conditioned.of(conditioned.evaluator, before)}
    if conditioned.given:
        sides["posterior" if conditioned.observations else "after do"] = conditioned
    for formula in formulas:
        lead = f"{shortened(formula_text(formula), 24)}, " if formulas[1:] else ""
        for word, side in sides.items():
            found = side.of_formulas(formula)
            yield _Curve(lead + word, found.mean(0), found.covariance(0, 0))


def figure(evaluator: Evaluator, asked: ex.Question) -> Plot | None:
    """None with symbols, and for many variables."""
    if not evaluator.model.is_continuous:
        return None
    formulas: Sequence[Formula]
    cuts: list[Value] = []
    if isinstance(asked, Distribution):
        formulas = asked.variables
    elif isinstance(asked, Expectation | Variance | StandardDeviation):
        formulas = [asked.formula]
    elif isinstance(asked, ex.Probability):
        tail = Tail.of(evaluator, asked)
        formulas, cuts = [tail.subject], [c for c in tail.cuts if c.is_number and abs(c) < WIDEST]
    else:
        return None
    if formulas[_MOST_VARIABLES:]:
        return None
    curves = list(_curves(Conditioned.of(evaluator, asked.given), formulas))
    if not all(own.can_be_drawn for own in curves) or all(own.variance == 0 for own in curves):
        return None
    series = (Series(own.label, (tuple(own.points()),)) for own in curves if own.variance != 0)
    marks = [Guideline(float(cut), value_label(cut), "x") for cut in cuts]
    marks += (Guideline(float(own.mean), own.label, "x") for own in curves if own.variance == 0)
    caption = (
        f"{own.label}: mean {with_decimal(own.mean)}, variance {with_decimal(own.variance)}"
        for own in curves
    )
    name = "Value" if formulas[1:] else shortened(formula_text(formulas[0]), 44)
    return Plot(tuple(series), name, "Density", tuple(marks), caption=tuple(caption))


def summaries(evaluator: Evaluator, given: Given) -> dict[Variable, tuple[str, ...]]:
    """The lines under each node, in the place of bars."""
    variables = evaluator.model.variables
    moments = NormalMarginals(variables, given).moments(evaluator).values()
    return {
        variable: (f"mean {with_decimal(mean)}", f"variance {with_decimal(variance)}")
        for variable, (mean, variance) in zip(variables, moments, strict=True)
    }
