"""`mpe(evidence)` and `map(variables | evidence)`."""

from dataclasses import dataclass

from symbn.algebra.numbers import Value
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import conditions_of
from symbn.asking.queries import Query
from symbn.asking.shapes.numbers import BestAssignments
from symbn.errors import ParseError
from symbn.inference.explanation import Explanation, most_probable
from symbn.inference.updating import check_one_world, interventions
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Is, Ranging
from symbn.model.evidence import Given, check_states_named, observed
from symbn.topics.probability.working import maximising
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.quantities import Quantity

_MPE, _MAP = "mpe(A, ~B)", "map(X, Y | A)"


@dataclass(frozen=True)
class MostProbable(Quantity, Query):
    """The highest posterior of an assignment to `targets`, or to all variables if that is None.

    Asked by itself, its answer names the assignments too.
    """

    noun = "the most probable assignment"
    allows_decisions = True

    targets: ex.Variables | None
    given: Given = ()

    @property
    def is_about_all(self) -> bool:
        return self.targets is None

    def text(self) -> rec.Text:
        if self.targets is None:
            return rec.call("mpe", rec.Conditions(self.given))
        return rec.call("map", rec.names_of(self.targets), given=self.given)

    def definition(self, model: Model) -> ex.Expression | None:
        every = model.finite_part(ex.mentioned(self)).variables
        settled = {e.variable for e in observed(self.given) if isinstance(e, Is | Ranging)}
        settled |= set(interventions(self.given))
        named = every if self.targets is None else dict.fromkeys(self.targets)
        free = tuple(variable for variable in named if variable not in settled)
        if not set(free).isdisjoint(ex.free_variables(self)):
            return None
        return ex.Maximum(free, chance(map(Ranging, free), self.given))

    def explanation(self, evaluator: Evaluator, at: Assignment) -> Explanation:
        def make() -> Explanation:
            conditioned = evaluator.conditioned(self.given, self.targets or (), at)
            found = most_probable(conditioned, self.targets, evaluator.region)
            evaluator.divisors += found.nonzero
            return found

        return evaluator.remember((self, *at.items()), make)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        return self.explanation(evaluator, at).posterior

    def answer(self, evaluator: Evaluator) -> Report:
        check_states_named(self.given, "To find the most probable one, write map({} | …).")
        found = self.explanation(evaluator, {})
        named = [{v.name: state for v, state in best.items()} for best in found.assignments]
        shape = BestAssignments(found.posterior, assignments=named, ties=found.ties)
        return Report(shape, conditions_of(evaluator, found.posterior))

    def derive(self, page: Page) -> None:
        maximising.derive(page, self, self.explanation(page.evaluator, {}).assignments[0])

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return derivations.of_expression(evaluator, self, derivation)


def _read_mpe(reader: Reader, call: Node) -> MostProbable:
    if call.signs and (call.signs != ("|",) or call.children[0].children):
        raise ParseError(
            f"mpe takes only the evidence, as in {_MPE}. For some of the variables, write {_MAP}."
        )
    check_one_world(given := reader.given(call.children[-1].children), "mpe", _MAP)
    return MostProbable(None, given)


def _read_map(reader: Reader, call: Node) -> MostProbable:
    targets, given = reader.sections(call, "", "|")
    return MostProbable(reader.some_variables(targets, call), reader.given(given))


KINDS = {
    "mpe": Kind(_MPE, _read_mpe, is_quantity=True),
    "map": Kind(_MAP, _read_map, is_quantity=True),
}
