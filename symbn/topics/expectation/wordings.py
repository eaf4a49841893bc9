"""The questions of this topic in plain words, for exam papers."""

from collections.abc import Callable
from typing import Any

from symbn.asking import phrases as say
from symbn.asking.phrases import Description, Descriptions, fill
from symbn.model.base import Model
from symbn.model.events import Indicator
from symbn.model.formulas import Formula, leaves
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Covariance, Expectation, Variance, shown
from symbn.topics.expectation.questions.spread import Correlation, StandardDeviation
from symbn.working import records as rec
from symbn.working.records import Text


def _counting(formulas: tuple[Formula, ...]) -> Text:
    """How what is true or false counts as a number, if the formulas have any."""
    has_truths = any(
        isinstance(leaf, Indicator)
        or (isinstance(leaf, Variable) and leaf.true_state not in (None, "1"))
        for formula in formulas
        for leaf in leaves(formula)
    )
    return ("Count what is true as 1, and what is false as 0.",) if has_truths else ()


def _moment(symbol: str, template: str) -> Callable[[Any, Model], Description]:
    def described(node: Any, model: Model) -> Description:
        arguments = tuple(map(shown, node.formulas[: template.count("{}")]))
        noun = (*fill(template, *arguments), *say.given(node.given))
        inside = say.Notation(rec.separated(arguments))
        notation = rec.call(symbol, inside, given=node.given) if say.is_standard(node.given) else ()
        return Description(noun, (), _counting(node.formulas), notation)

    return described


DESCRIPTIONS: Descriptions = {
    Expectation: _moment("E", "the expected value of {}"),
    Variance: _moment("Var", "the variance of {}"),
    StandardDeviation: _moment("SD", "the standard deviation of {}"),
    Covariance: _moment("Cov", "the covariance of {} and {}"),
    Correlation: _moment("Corr", "the correlation coefficient of {} and {}"),
}
