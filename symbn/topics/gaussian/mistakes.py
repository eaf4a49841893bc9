"""Known mistakes with normal variables, in a number or in a whole distribution."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from symbn.algebra import arithmetic
from symbn.algebra.fields import Fractions, Matrix
from symbn.algebra.normal import Phi
from symbn.algebra.numbers import ZERO, Value
from symbn.asking.attempts import Attempt, Mistake, MistakenAnswers, Rewrites, in_each, rewritten
from symbn.asking.queries import unwrapped
from symbn.asking.reading.precision import Rounding
from symbn.asking.shapes.base import Shape
from symbn.inference.conditioned import Options
from symbn.model.evidence import Do
from symbn.model.names import Timed
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Expectation, Variance
from symbn.topics.expectation.questions.spread import StandardDeviation
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.equations import NormalEquation
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.filtering import (
    Filter,
    Gain,
    Sensing,
    carried,
    first_step_of,
    kalman_gain,
    single_update,
    state_space,
)
from symbn.topics.gaussian.networks import LinearModel
from symbn.topics.gaussian.over_time import TemporalGaussianNetwork
from symbn.topics.gaussian.questions.distributions import Distribution
from symbn.topics.gaussian.shapes import Normal, NormalShape
from symbn.topics.gaussian.tails import Tail
from symbn.topics.probability.mistakes import EARLY_ROUNDING
from symbn.topics.probability.mistakes.misreading import evidence_ignored
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.quantities import Quantity

_IN_A_TABLE = Rounding(4, is_significant=False)
_ON_THE_WAY = tuple(Rounding(places, is_significant=False) for places in (2, 3, 4))


def _of_normals(mistake: Callable[[Attempt, LinearModel], MistakenAnswers]) -> Mistake:
    return lambda own: mistake(own, own.model) if isinstance(own.model, LinearModel) else ()


def _in_distributions(mistake: Mistake) -> Mistake:
    """One that rewrites the evidence of a probability, for a whole distribution."""

    def made(attempt: Attempt) -> MistakenAnswers:
        if isinstance(asked := attempt.question, Distribution):
            for text, other in mistake(attempt.asking(asked.unwrapped())):
                assert isinstance(other, Attempt)
                yield text, attempt.asking(replace(asked, given=ex.evidence_of(other.question)))

    return made


def _root(value: Value) -> Value:
    return arithmetic.apply("sqrt", value)


def _evaluator(attempt: Attempt) -> Evaluator:
    return Evaluator(attempt.model, Options())


def _with_variances(normal: Normal, change: Callable[[Value], Value]) -> Shape:
    rows = (
        tuple(change(own) if across == down else own for across, own in enumerate(row))
        for down, row in enumerate(normal.covariance)
    )
    return NormalShape(replace(normal, covariance=tuple(rows)))


def _in_the_answer(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, Distribution):
        normal = asked.normal(_evaluator(attempt))
        said = "This has the standard deviation where the variance belongs, which is its square."
        yield f"{said} For a standard deviation, write N(1, sd: 2).", _with_variances(normal, _root)
        said = "This calls the variance a standard deviation, which is its root."
        yield said, _with_variances(normal, lambda own: own**2)
    elif isinstance(asked, StandardDeviation):
        said = "This is the variance. The standard deviation is its root."
        yield said, attempt.asking(Variance(asked.formula, asked.given))
    elif isinstance(asked, ex.Probability):
        formula = Tail.of(_evaluator(attempt), asked).formula()
        by_variance = rewritten(formula, lambda own: own.argument if _is_root(own) else None)
        said = "To standardise, divide by the standard deviation. This divides by the variance."
        yield said, replace(attempt, question=by_variance, is_worked=True)


def _is_root(node: object) -> bool:
    return isinstance(node, ex.Function) and node.name == "sqrt"


@_of_normals
def deviation_for_variance(attempt: Attempt, model: LinearModel) -> MistakenAnswers:
    yield from _in_the_answer(attempt)
    ways: dict[str, Callable[[NormalEquation], Value]] = {
        "This takes the second number of N(…) for a standard deviation. It is the variance.": (
            lambda own: own.variance**2 if own.deviation is None else own.variance
        ),
        "This calculates with the model's standard deviations. Square them: variances add.": (
            lambda own: _root(own.variance)
        ),
        "This takes the number after 'sd:' for a variance. Its square is the variance.": (
            lambda own: own.spread
        ),
    }
    tried = [model]
    for text, variance in reversed(ways.items()):
        other = model.with_equations(lambda own: own.with_variance(variance(own)))  # noqa: B023
        # Many roots, or many steps with one, make closed forms that nobody would reach.
        roots = {own for own in other.expressions if own.is_number}
        if other not in tried and len(roots) <= (0 if model.runs_over_time else 2):
            tried.append(other)
            yield text, replace(attempt, model=other)


@_of_normals
def prediction_left_out(attempt: Attempt, model: LinearModel) -> MistakenAnswers:
    if not isinstance(model, TemporalGaussianNetwork) or not (bases := carried(model)):
        return
    named = ex.mentioned(unwrapped(attempt.question))
    last = max((model.rank(own.name) for own in named), default=0)
    first = first_step_of(bases, model) + 1

    def standing_still(step: int, is_relative: bool = False) -> Iterator[NormalEquation]:
        for base in bases:
            now, before = (str(Timed(base, own, is_relative)) for own in (step, step - 1))
            yield NormalEquation(now, Combination.just(before))

    def having(equations: Iterator[NormalEquation]) -> Attempt:
        changed = {**model.equations, **{own.name: own for own in equations}}
        return replace(attempt, model=TemporalGaussianNetwork(changed.values()))

    right = "Before each reading, move the mean on and add the noise of the step to the variance."
    yield f"This never predicts. {right}", having(standing_still(0, is_relative=True))
    quiet = (model.equations[f"{base}[t]"].with_variance(ZERO) for base in bases)
    yield f"The prediction leaves out the noise of the step. {right}", having(quiet)
    if first < last:
        said = f"This takes the prior for that of step {first}, and it is that of step {first - 1}."
        yield f"{said} {right}", having(standing_still(first))
        yield (
            f"This does not predict from step {last - 1} to {last}. {right}",
            having(standing_still(last)),
        )


def _other_share(field: Fractions, own: Sensing) -> Matrix:
    """The share of the reading's noise in the place of that of the prediction, over H."""
    return field.solve(own.total * own.sensor * own.sensor, own.noise * own.sensor).unknowns


def _one_variable(attempt: Attempt) -> tuple[Conditioned, Variable] | None:
    """If the question asks for the mean or the variance of one, or for both."""
    asked = attempt.question
    if not (
        attempt.model.is_continuous and isinstance(asked, Distribution | Expectation | Variance)
    ):
        return None
    first, *others = asked.variables if isinstance(asked, Distribution) else [asked.formula]
    is_one = isinstance(first, Variable) and not others
    return (
        (Conditioned(_evaluator(attempt), asked.given), cast(Variable, first)) if is_one else None
    )


def _as_answer(attempt: Attempt, mean: Value, variance: Value) -> Value | Shape:
    if isinstance(asked := attempt.question, Distribution):
        return NormalShape(Normal((asked.variables[0].name,), (mean,), ((variance,),)))
    return mean if isinstance(asked, Expectation) else variance


def _updated(
    conditioned: Conditioned, variable: Variable, gain: Gain
) -> tuple[Value, Value] | None:
    """The mean and the variance by this gain, in a scalar filter or after a single reading."""
    space = state_space(conditioned, [variable.name]) or single_update(conditioned, variable.name)
    if space is None or space.bases[1:] or any(own.readings[1:] for own in space.steps):
        return None
    run = Filter(space, gain)
    mean, variance = run.estimate()
    return run.field.value(mean[0, 0]), run.field.value(variance[0, 0])


def _over_own_variance(field: Fractions, own: Sensing) -> Matrix:
    return own.sensor


def gain_from_wrong_side(attempt: Attempt) -> MistakenAnswers:
    if (asked := _one_variable(attempt)) is None:
        return
    ways: dict[str, Gain] = {
        "The gain is the prediction's share of the two variances, so that a noisy reading counts "
        "for little. This takes the share of the reading's noise.": _other_share,
    }
    if not attempt.model.runs_over_time:
        said = "The gain is the covariance over the variance of what is observed."
        ways[f"{said} This divides by the variance of what is asked for."] = _over_own_variance
    right = asked[0].of_variables(asked[1:]).covariance(0, 0)
    for text, gain in ways.items():
        if found := _updated(*asked, gain):
            yield from ((text, _as_answer(attempt, found[0], own)) for own in (found[1], right))


def _rounded_gain(rounding: Rounding) -> Gain:
    def gain(field: Fractions, own: Sensing) -> Matrix:
        return field.of_values([[rounding(field.value(kalman_gain(field, own)[0, 0]))]])

    return gain


def early_rounding(attempt: Attempt) -> MistakenAnswers:
    """Of the gain, or of z for a printed table."""
    model, asked = attempt.model, attempt.question
    if not model.is_continuous or not model.has_only_fractions:
        return
    if isinstance(asked, ex.Probability):
        value = _evaluator(attempt).simplified(asked, {})
        for rounding in _ON_THE_WAY:
            said = f"This has z rounded to {rounding}, as for a printed table."
            rough = {own: Phi(rounding(own.args[0])) for own in value.atoms(Phi)}
            yield said, value.xreplace(rough)
            yield said, value.xreplace({own: _IN_A_TABLE(phi) for own, phi in rough.items()})
    elif one := _one_variable(attempt):
        for rounding in _ON_THE_WAY:
            if found := _updated(*one, _rounded_gain(rounding)):
                said = f"This has the gain rounded to {rounding}. Keep more digits until the end."
                yield said, _as_answer(attempt, *found)


@in_each(ex.Probability, Quantity)
def _observing(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    if attempt.model.is_continuous and any(isinstance(own, Do) for own in ex.evidence_of(asked)):
        given = tuple(own.settings if isinstance(own, Do) else own for own in asked.given)
        seen = replace(asked, given=given)
        why = (
            ", which goes by the regression coefficient. That also counts the paths that go "
            "against an arrow. The effect is the sum of the products along directed paths."
        )
        yield ("This answers ", seen, why), seen


def regression_for_effect(attempt: Attempt) -> MistakenAnswers:
    yield from _observing(attempt)
    yield from _in_distributions(_observing)(attempt)


MISREADINGS: dict[str, Mistake] = {
    "regression-for-effect": regression_for_effect,
    "evidence-ignored": _in_distributions(evidence_ignored),
}
MISTAKES: dict[str, Mistake] = {
    "deviation-for-variance": deviation_for_variance,
    "prediction-left-out": prediction_left_out,
    "gain-from-wrong-side": gain_from_wrong_side,
    EARLY_ROUNDING: early_rounding,
}
