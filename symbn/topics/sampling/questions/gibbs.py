"""`gibbs`: the distribution from which a variable is drawn, given its Markov blanket."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.asking import derivations
from symbn.asking.answer import Answer
from symbn.errors import ImpossibleEvidence, ParseError, QuestionError, listing
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import (
    Assignment,
    Event,
    Is,
    Ranging,
    bound,
    event_text,
    literals,
    variables_of,
)
from symbn.model.evidence import Given, bound_evidence
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.topics.sampling.names import parts_of
from symbn.topics.sampling.questions import base
from symbn.topics.sampling.questions.case import Case, missing, states_in
from symbn.topics.sampling.questions.definitions import Definitions
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, plus, table_rows, times
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference
from symbn.working.rules.substitution import Normalising, are_values_of

States: TypeAlias = tuple[str, ...]
"""One for each of some variables."""


class Resampling(NamedTuple):
    chances: dict[States, Value]
    total: Value
    """What the weights were divided by."""


def resampling(case: Case, variables: ex.Variables, world: Assignment) -> Resampling:
    """The distribution of the variables, given the states of their blanket in the world."""
    factors, weights = case.factors_with(*variables), {}
    for states in parent_states(variables):
        changed = {**world, **dict(zip(variables, states, strict=True))}
        weights[states] = arithmetic.product(factor.entry(changed) for factor in factors)
    total = reduced(arithmetic.total(weights.values()))
    if is_zero(total):
        around = literals({member: world[member] for member in case.blanket(*variables)})
        raise ImpossibleEvidence(
            f"{event_text(around)} is impossible: it leaves no state of {listing(variables)} with "
            "a probability above 0."
        )
    return Resampling({states: reduced(w / total) for states, w in weights.items()}, total)


def product_for(case: Case, variable: Variable) -> ex.Expression:
    """The product of the entries that mention the variable. All but the evidence ranges."""
    return times(case.entry_name(own, case.fixed) for own in case.factors_with(variable))


@dataclass(frozen=True)
class GivenBlanket(Quantity):
    """P(target | given), where all of the target's blanket is given.

    It comes from the factors around the target, so it has a value even if others rule out `given`.
    """

    noun = "a Gibbs draw"

    target: Event
    given: Given

    def text(self) -> rec.Text:
        return (ex.Probability(self.target, self.given),)

    def definition(self, model: Model) -> ex.Expression:
        return ex.Probability(self.target, self.given)

    def case(self, model: Model, given: Given) -> Case:
        return Case.of(model, given, variables_of(self.target))

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        states = states_in([bound(self.target, at)])
        variables, given = tuple(states), tuple(bound_evidence(item, at) for item in self.given)

        def make() -> Resampling:
            case = self.case(evaluator.model, given)
            return resampling(case, variables, case.fixed)

        chances, total = evaluator.remember((type(self), variables, given), make)
        evaluator.divisors.append(total)
        return chances[tuple(states.values())]


@dataclass(frozen=True)
class Blanket(rec.Fact):
    variable: Variable
    members: ex.Variables
    given: Given
    parts: str
    """What the model is written in: tables or factors."""

    def shown(self) -> Iterator[rec.Record]:
        variable, blanket = self.variable, rec.names_of(self.members, is_set=True)
        others = "the others" if self.parts == "tables" else "Z and the others"
        yield rec.remark(
            "The Markov blanket of ", variable, " is ", blanket,
            f". Only the {self.parts} that mention ", variable,
            f" count: {others} are the same for all its states, and cancel.",
        )  # fmt: skip

    def is_true(self, reference: Reference) -> bool:
        definitions = Definitions(reference, self.given, [self.variable])
        return set(self.members) == definitions.blanket(self.variable)


@dataclass(frozen=True)
class DrawTable(rec.Fact):
    """A table whose last column fills in the `formula`. Values alone miss a slip beside a 0."""

    table: rec.Tabulation
    formula: ex.Expression

    def shown(self) -> Iterator[rec.Record]:
        yield self.table

    def is_true(self, reference: Reference) -> bool:
        for row in self.table.rows:
            reference.start_claim()
            at = dict(zip(self.table.variables, row.states, strict=True))
            if not are_values_of(at_states(self.formula, at), row.cells[-1][0], reference):
                return False
        return True


@dataclass(frozen=True)
class GibbsDraw(GivenBlanket, base.ExactQuantity):
    target: Is | Ranging

    def text(self) -> rec.Text:
        return rec.call("gibbs", self.target, given=self.given)

    def for_diagnosis(self) -> ex.Expression:
        return ex.Probability(self.target, self.given)

    def case(self, model: Model, given: Given) -> Case:
        case, variable = super().case(model, given), self.target.variable
        if variable in case.fixed:
            raise QuestionError(f"{variable} is being drawn, so leave it out after the bar.")
        case.check_possible(case.fixed, "what stands after the bar")
        if lacking := missing(case.factors_with(variable), [variable, *case.fixed]):
            raise QuestionError(
                f"{variable} is drawn given its whole Markov blanket. Give a state for {lacking}."
            )
        return case

    def _weights(self, page: Page) -> tuple[rec.Tabulation, ex.Expression]:
        """Defines the weight of each state. Returns their table, and the target's share of them."""
        variable, case = self.target.variable, self.case(page.evaluator.model, self.given)
        name = page.new_factor([Ranging(variable)])
        name = replace(name, index="") if name.index == "1" else name
        weight = rec.Definition(name, product_for(case, variable))
        blanket = Blanket(variable, tuple(case.blanket(variable)), self.given, parts_of(case.model))
        page.write(blanket, weight)
        each = {state: at_states(name, {variable: state}) for state in variable.states}
        top = each[self.target.state] if isinstance(self.target, Is) else name
        table = page.tabulated(name, weight.body, [variable])
        return table, ex.Divide(top, plus(each.values()))

    def derive(self, page: Page) -> None:
        table, share = self._weights(page)
        page.write(table)
        page.expand(self, rec.Step(share, Normalising()))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        """A whole distribution stands in one table with its weights."""
        if isinstance(self.target, Is):
            return super().working(evaluator, found, derivation)
        page = derivations.new_page(evaluator, derivation)
        table, share = self._weights(page)
        rows = (
            replace(row, cells=(*row.cells, page.cell(self, share, at)))
            for row, at in zip(table.rows, table_rows(self), strict=True)
        )
        whole = rec.Tabulation(table.variables, (*table.columns, self), tuple(rows), is_result=True)
        return [*page.blocks, DrawTable(whole, share)]


def _gibbs(reader: Reader, call: Node) -> ex.Question:
    head, given, _ = base.read_parts(reader, call)
    target = reader.sentences.conjunction(head)
    if not isinstance(target, Is | Ranging):
        raise ParseError("gibbs draws one variable. Before the bar, write A, X=low or X=*.")
    return GibbsDraw(target, given)


KINDS = {"gibbs": Kind("gibbs(A | B, ~C)", _gibbs, is_quantity=True)}
