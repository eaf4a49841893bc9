"""`odds(event | evidence)`."""

from dataclasses import dataclass

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.simplify import is_zero
from symbn.errors import UndefinedValue
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Event, negated
from symbn.model.evidence import Given, Soft
from symbn.topics.probability.working.soft_rules import Reweighting, last_soft
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, one_minus, times
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference
from symbn.working.rules.substitution import ByDefinition


@dataclass(frozen=True)
class Odds(Quantity):
    noun = "odds"
    is_ratio = True

    event: Event
    given: Given = ()

    def text(self) -> rec.Text:
        return rec.call("odds", self.event, given=self.given)

    def definition(self, model: Model) -> ex.Expression:
        probability = chance([self.event], self.given)
        return ex.Divide(probability, one_minus(probability))

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        probability = evaluator.probability(ex.Probability(self.event, self.given), at)
        if is_zero(ONE - probability):
            raise UndefinedValue("the event is certain, so its odds are not finite.")
        return evaluator.divide(probability, ONE - probability)

    def derive(self, page: Page) -> None:
        ratio, opposite = (
            self.definition(page.evaluator.model),
            chance([negated(self.event)], self.given),
        )
        if page.entries.find(opposite):
            ratio = ex.Divide(chance([self.event], self.given), opposite)
        page.expand(self, by_odds(page, self) or rec.Step(ratio, ByDefinition(self.noun)))


@dataclass(frozen=True)
class FromOdds(rec.Rule):
    name = "probability from odds"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Probability):
            return False
        odds = Odds(before.event, before.given)
        return after == ex.Divide(odds, ex.Add((ex.Constant(ONE), odds)))


def by_odds(page: Page, node: Odds) -> rec.Step | None:
    """New odds from old, where the last evidence is a Bayes factor on the event itself."""
    if not any(isinstance(item, Soft) for item in node.given):
        return None
    soft, before, after = last_soft(node.given)
    prior = Odds(node.event, (*before, *after))
    if soft.kind != "factor" or soft.events != (node.event,) or not page.is_defined(prior):
        return None
    return rec.Step(times([page.entries.shown(soft.weights[0]), prior]), Reweighting("factor"))


def _read(reader: Reader, call: Node) -> Odds:
    return Odds(*reader.conditional(call))


KINDS = {"odds": Kind("odds(A | B)", _read, is_quantity=True)}
