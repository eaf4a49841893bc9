"""A typed function for each question about normal variables."""

from collections.abc import Sequence

from symbn.algebra.numbers import Value
from symbn.asking.arguments import (
    GivenLike,
    VariablesLike,
    one_variable,
    read_evidence,
    variables_named,
)
from symbn.asking.asking import checked_model, guarded
from symbn.errors import QuestionError
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.events import Ranging
from symbn.model.variable import Variable
from symbn.topics.expectation.questions.spread import Correlation
from symbn.topics.gaussian.evidence import linear_model
from symbn.topics.gaussian.questions.distributions import Distribution, Precision
from symbn.topics.gaussian.shapes import Normal, PrecisionMatrix
from symbn.topics.probability.functions import answer_to
from symbn.working.evaluation import Evaluator


def _evaluator(model: Model, asker: str) -> Evaluator:
    evaluator = Evaluator(checked_model(model), Options())
    linear_model(evaluator, asker)
    return evaluator


def _distinct(model: Model, names: VariablesLike) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(variables_named(model, names)))


def distribution(model: Model, variables: VariablesLike, given: GivenLike = None) -> Normal:
    """P(variables | given). Evidence is like `{"Z": 5}`, `symbn.do({"X": 1})`, a list, or text."""
    evaluator = _evaluator(model, "distribution")
    if not (targets := _distinct(model, variables)):
        raise QuestionError("a distribution is that of some variables. Name at least one.")
    with guarded(None):
        return Distribution(targets, read_evidence(model, given)).normal(evaluator)


def precision(
    model: Model, variables: VariablesLike = (), given: GivenLike = None
) -> PrecisionMatrix:
    """The inverse of the covariance matrix of these variables, or of all."""
    evaluator = _evaluator(model, "precision")
    with guarded(None):
        return Precision(_distinct(model, variables), read_evidence(model, given)).matrix(evaluator)


def partial_correlation(
    model: Model, left: str | Variable, right: str | Variable, given: VariablesLike = ()
) -> Value:
    """The correlation of two variables, whatever values those `given` have."""
    _evaluator(model, "partial_correlation")
    known: Sequence[Ranging] = [Ranging(own) for own in _distinct(model, given)]
    sides = one_variable(model, left), one_variable(model, right)
    return answer_to(model, Correlation(*sides, tuple(known))).value
