"""`bounds(…)`: the sharp range of a quantity that the numbers do not settle."""

from contextlib import suppress
from dataclasses import dataclass

from symbn import limits
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.intervals import Interval
from symbn.errors import QuestionError, SymbnError, TooLarge, Undecided
from symbn.inference.conditional import assignments
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.events import Ranging, joined
from symbn.model.joint import Joint
from symbn.model.twin import Unsettled
from symbn.model.variable import worlds_of
from symbn.topics.causal import values
from symbn.topics.causal.bounding import Range
from symbn.topics.causal.effects import causes_of
from symbn.topics.causal.programs import NotLinear
from symbn.topics.causal.questions.measures import AverageEffect, Measure
from symbn.topics.causal.working.programs import ProgramSolved
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions


def _as_observed(evaluator: Evaluator) -> Model:
    """The graph of a network, and the joint of its variables that are not hidden."""
    model, causes = evaluator.model, causes_of(evaluator.model, "bounds")
    variables = list(map(model.variable, causes.observed))
    if worlds_of(variables) > limits.MEASURED_WORLDS:
        raise TooLarge(f"bounds takes at most {limits.MEASURED_WORLDS:,} observed worlds.")
    table = ex.Probability(joined("and", map(Ranging, variables)))
    worlds = {tuple(at.values()): evaluator.value(table, at) for at in assignments(variables, "it")}
    joint = Joint(variables, worlds)
    return CausalGraph(
        causes.arrows.edges, (), model.variables, hidden=model.roles.hidden, joint=joint
    )


@dataclass(frozen=True)
class Bounds(Query):
    subject: ex.Expression

    def __post_init__(self) -> None:
        if ranging := ex.free_variables(self.subject):
            raise QuestionError(f"bounds takes one number. Name a state of {ranging[0]}.")

    def text(self) -> rec.Text:
        return rec.call("bounds", self.subject)

    def unwrapped(self) -> ex.Expression:
        return self.subject

    def _observer(self, evaluator: Evaluator) -> Evaluator:
        """Of a whole network with hidden variables, only what is observed counts as known."""
        model = evaluator.model
        causes_of(model, "bounds")
        if model.is_bare or any(table.is_bare for table in model.tables.values()):
            raise QuestionError(
                "bounds needs numbers. Put a joint table, or a trial, beside the graph."
            )
        if model.tables and model.roles.hidden:
            return evaluator.about("observed", lambda _: _as_observed(evaluator))
        return evaluator

    def _range(self, evaluator: Evaluator) -> Range:
        """A value from formulas or the twin network needs no program, unless trials must fit."""
        values.check_askable(evaluator.model, self.subject)
        model, value = evaluator.model, None
        with suppress(SymbnError):
            value = values.without_programs(evaluator, self.subject)
        if value is None or (isinstance(model, CausalGraph) and model.measurements):
            try:
                return values.range_for(evaluator, self.subject)
            except (NotLinear, TooLarge, Undecided):
                if value is None:
                    raise
        return Range(value, value)

    def _nouns(self) -> tuple[str, ...]:
        if isinstance(self.subject, Measure):
            return self.subject.other_nouns
        return (
            AverageEffect.other_nouns if isinstance(self.subject, ex.Add) else ("PN", "PS", "PNS")
        )

    def answer(self, evaluator: Evaluator) -> Report:
        found = self._range(self._observer(evaluator))
        return Report(Interval(found.lower, found.upper, self.subject, self._nouns()))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        observer = self._observer(evaluator)
        own, reasons = self._range(observer), list[rec.Record]()
        if own.program is None:
            # Where only the responses settle it, there is no formula to derive.
            with suppress(Unsettled):
                reasons += derivations.of_expression(observer, self.subject, derivation)
            reasons.append(rec.remark("The numbers settle it, so the two bounds meet."))
        else:
            reasons.append(ProgramSolved(self.subject, own, observer.model, derivation.limits.rows))
        if observer is not evaluator:
            said = rec.remark("Only the graph and the joint of the observed variables are used.")
            reasons = [rec.About(observer.model, (said, *reasons))]
        return [*reasons, *found.lines()]


def _read(reader: Reader, call: Node) -> Bounds:
    if (only := call.only()) is None:
        raise reader.misused(call)
    return Bounds(reader.expression(only))


KINDS = {"bounds": Kind("bounds(P(Y | do(X)) - P(Y | do(~X)))", _read)}
