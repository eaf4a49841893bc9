"""`E`, `Var` and `Cov`: what they are, and their values."""

from dataclasses import dataclass

from symbn.algebra.numbers import Value
from symbn.asking.topics import offered
from symbn.inference.updating import is_beyond_tables
from symbn.model.base import Model
from symbn.model.events import Assignment, Compound, Indicator, Ranging
from symbn.model.evidence import Given
from symbn.model.formulas import Formula, variables_in
from symbn.model.variable import worlds_of
from symbn.render.arithmetic import as_tree
from symbn.topics.expectation.linear import times
from symbn.topics.expectation.moments import Moments
from symbn.working import building
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.numeric import OfFormulas, value_over, with_values
from symbn.working.page import Page
from symbn.working.quantities import Quantity

MOST_DEFINING = 128
"""The worlds of an expectation that is written as a sum over them."""


def shown(formula: Formula) -> rec.Inline:
    if isinstance(formula, Indicator) and not isinstance(formula.event, Compound):
        return formula.event
    return as_tree(formula)


class Moment(Quantity, OfFormulas):
    """Of one formula, or of two."""

    is_amount = allows_continuous = True

    given: Given

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        if is_beyond_tables(evaluator.model, variables_in(*self.formulas), self.given):
            return evaluator.beyond_tables(self, at)
        formulas = [with_values(own, evaluator) for own in self.formulas]

        def make() -> Value:
            conditioned = evaluator.conditioned(self.given, variables_in(*formulas), at)
            moments = Moments(evaluator, conditioned)
            return moments.covariance(*formulas) if formulas[1:] else moments.mean(*formulas)

        return evaluator.remember(building.at_states(self, at), make)

    def derive(self, page: Page) -> None:
        """Its working is made of these classes, so it lies in `methods`."""
        any(method(page, self) for method in reversed(offered("methods", "moment")))


@dataclass(frozen=True)
class Expectation(Moment):
    noun = "expectation"
    other_nouns = "expected value", "mean", "average", "mu", "μ", "EV"

    formula: Formula
    given: Given = ()

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return (self.formula,)

    def text(self) -> rec.Text:
        return rec.call("E", shown(self.formula), given=self.given)

    def definition(self, model: Model) -> ex.Expression | None:
        variables = variables_in(self.formula)
        if model.is_continuous or not variables or ex.free_variables(self):
            return None
        if worlds_of(variables) > MOST_DEFINING:
            return None
        return ex.Sum(variables, self.term())

    def term(self) -> ex.Multiply:
        """The value times the probability, in which the formula's variables range."""
        variables = variables_in(self.formula)
        chance = building.chance(map(Ranging, variables), self.given)
        return ex.Multiply((value_over(self.formula, variables), chance))


@dataclass(frozen=True)
class Variance(Moment):
    noun = "variance"
    other_nouns = ("var",)

    formula: Formula
    given: Given = ()

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.formula, self.formula

    def text(self) -> rec.Text:
        return rec.call("Var", shown(self.formula), given=self.given)

    def definition(self, model: Model) -> ex.Expression:
        square = ex.Power(Expectation(self.formula, self.given), building.whole_number(2))
        return ex.Add((Expectation(times(*self.formulas), self.given), ex.Negative(square)))


@dataclass(frozen=True)
class Covariance(Moment):
    noun = "covariance"
    other_nouns = ("cov",)

    left: Formula
    right: Formula
    given: Given = ()

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.left, self.right

    def text(self) -> rec.Text:
        return rec.call("Cov", *map(shown, self.formulas), given=self.given)

    def definition(self, model: Model) -> ex.Expression:
        means = ex.Multiply(tuple(Expectation(own, self.given) for own in self.formulas))
        return ex.Add((Expectation(times(*self.formulas), self.given), ex.Negative(means)))
