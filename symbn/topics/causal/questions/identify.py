"""`identify(P(Y | do(X)))`: a formula in what is observed, or two models that rule one out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from symbn.asking.answer import Answer, Report
from symbn.asking.identities import Counterexample
from symbn.asking.queries import Query
from symbn.errors import QuestionError, TooLarge, UndefinedValue
from symbn.formats import bn
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Event, Ranging, joined
from symbn.model.evidence import Do
from symbn.proof.kernel.formulas import Term, terms
from symbn.render.notation import plain
from symbn.render.pictures.records import Diagram, NodeLook
from symbn.topics.causal.counterfactuals import counterfactuals_in
from symbn.topics.causal.effects import (
    Identification,
    causes_of,
    check_observed,
    identification,
    states_of,
    term_of,
    usual_state,
)
from symbn.topics.causal.hedges import joint_effect
from symbn.topics.causal.judge import Judge
from symbn.topics.causal.marks import marked_diagram
from symbn.topics.causal.questions.base import is_no_cause, marked_ends, name_sets
from symbn.topics.causal.shapes import EffectFormula
from symbn.topics.causal.witnesses import Witnesses, find_witnesses
from symbn.topics.causal.working.conditions import Members
from symbn.topics.causal.working.proofs import derivation_of
from symbn.topics.causal.working.refusals import HedgeFound, TwoModels, tables_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions

_USAGE = "identify(P(Y | do(X)))"


@dataclass(frozen=True)
class Identify(Query):
    effect: ex.Probability

    def __post_init__(self) -> None:
        if counterfactuals_in(self.effect):
            raise QuestionError(
                f"identify takes an intervention, as in {_USAGE}. For a counterfactual, put "
                "numbers beside the graph, and ask for its value or its bounds(…)."
            )
        if term_of(self.effect) is None:
            raise QuestionError(
                f"identify takes one state of each variable, or X=* for all, as in {_USAGE}. No "
                "variable may stand twice."
            )

    @property
    def term(self) -> Term:
        term = term_of(self.effect)
        assert term is not None
        return term

    def text(self) -> rec.Text:
        return rec.call("identify", self.effect)

    def is_idle(self, model: Model) -> bool:
        return is_no_cause(model, self.term.actions, self.term.outcome)

    def identification(self, evaluator: Evaluator) -> Identification:
        check_observed(causes_of(evaluator.model, "identify"), ex.mentioned(self.effect))
        return identification(evaluator, self.term)

    def formula(self, evaluator: Evaluator) -> ex.Expression | None:
        found, model = self.identification(evaluator), evaluator.model
        if found.hedge:
            return None
        spare = {name: usual_state(model.variable(name)) for name in found.spare}
        return found.expression(model, found.formula, spare | states_of(self.effect))

    def witnesses(self, evaluator: Evaluator) -> Witnesses:
        """They differ where each variable that ranges is true, or in its first state."""
        at = {own: usual_state(own) for own in ex.free_variables(self.effect)}
        effect = at_states(self.effect, at)
        assert isinstance(effect, ex.Probability)
        return evaluator.remember(
            (Witnesses, effect), lambda: find_witnesses(evaluator.model, self.term, effect)
        )

    def hedge(self, evaluator: Evaluator) -> HedgeFound:
        found = self.identification(evaluator)
        assert found.hedge is not None
        inner, outer = map(found.graph.in_order, found.hedge)
        return HedgeFound(joint_effect(found.graph, self.term), inner, outer)

    def judge(self, evaluator: Evaluator) -> Judge:
        return evaluator.remember((Judge, self), lambda: Judge(evaluator.model, self.effect))

    def _refusal(self, evaluator: Evaluator, shape: EffectFormula) -> Report:
        hedge = self.hedge(evaluator)
        keys: dict[str, Any] = {"hedge": [list(hedge.outer), list(hedge.inner)]}
        try:
            witnesses = self.witnesses(evaluator)
        except TooLarge as error:
            return Report(shape, remarks=[hedge.summary, (error.message.rstrip("."),)], keys=keys)
        return Report(
            shape,
            remarks=[hedge.summary, ("two ", *TwoModels(witnesses).summary)],
            tables=[block for _, blocks in tables_of(witnesses) for block in blocks],
            keys=keys | {"witnesses": list(map(bn.write, witnesses.models))},
        )

    def answer(self, evaluator: Evaluator) -> Report:
        shape = EffectFormula(self.formula(evaluator), self.judge(evaluator))
        if not shape:
            return self._refusal(evaluator, shape)
        (found := self.identification(evaluator)).check()
        any_state = [("it is the same for every state of ", rec.Names(found.spare))]
        return Report(shape, remarks=any_state if found.spare else [])

    def _reasons(self, evaluator: Evaluator, found: Answer, lines: int) -> Iterator[rec.Record]:
        own = self.identification(evaluator)
        if not own.hedge:
            yield derivation_of(own, evaluator.model, lines)
            return
        if self.term.seen:
            joint = own.expression(evaluator.model, self.hedge(evaluator).joint, {})
            said = "By rule 2 and the definition of a conditional, it is identifiable just when "
            yield rec.remark(said, joint, " is.")
        yield self.hedge(evaluator)
        if "witnesses" in found.report.keys:
            yield TwoModels(self.witnesses(evaluator))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        reasons = self._reasons(evaluator, found, derivation.limits.lines)
        return [*reasons, *(found.lines() if found else found.lines()[:1])]

    def diagram(self, evaluator: Evaluator, found: Answer) -> Diagram:
        own, term = self.identification(evaluator), self.term
        marks: dict[tuple[NodeLook, str], Members]
        if own.hedge:
            hedge = self.hedge(evaluator)
            marks = {
                ("broken", "in the hedge"): hedge.outer,
                ("broken", "in both its sets"): hedge.inner,
            }
        else:
            used = tuple(name for part in terms(own.formula) for name in part.names)
            marks = {("marked", "in the formula"): used, ("observed", "given"): (*term.seen,)}
            marks |= {("end", "treatment"): (*term.actions,), ("end", "outcome"): (*term.outcome,)}
        return marked_diagram(evaluator.model, marks)

    def _refutation(self, claimed: EffectFormula, evaluator: Evaluator) -> Counterexample | None:
        def make() -> Counterexample | None:
            sides = (own for own in (claimed.formula, *claimed.steps) if own is not None)
            found = (claimed.judge.refutation(self.effect, own) for own in sides)
            return next(filter(None, found), None)

        if claimed.formula is None or claimed.judge.unfit(claimed.formula):
            return None
        return evaluator.remember((self, claimed), make)

    def counterexample(self, claimed: EffectFormula, evaluator: Evaluator) -> Model | None:
        try:
            found = self._refutation(claimed, evaluator)
        except UndefinedValue:
            return None
        return found.model if found else None

    def objection(self, claimed: EffectFormula, evaluator: Evaluator) -> str | None:
        if claimed.formula is None:
            return "The effect is identifiable."
        if unfit := claimed.judge.unfit(claimed.formula):
            return unfit
        try:
            found = self._refutation(claimed, evaluator)
        except UndefinedValue:
            return "This has no value, even where every world is possible."
        if found:
            said = found.text("the effect is ", "the answer gives ")
            return plain(("In this model of the graph, ", *said, "."))
        return "No formula gives it." if self.identification(evaluator).hedge else None


def _of_names(reader: Reader, node: Node) -> ex.Probability:
    """`identify(X; Y)` is about all states."""

    def ranging(names: tuple[str, ...]) -> Event:
        return joined("and", (Ranging(reader.model.variable(name)) for name in names))

    given: tuple[str, ...] = ()
    if any(section.children for section in node.children):
        (x, y), given = name_sets(reader, node, 2)
    else:
        x, y = marked_ends(reader, "identify", _USAGE)
    return ex.Probability(ranging(y), (Do(ranging(x)), *([ranging(given)] if given else [])))


def _read(reader: Reader, node: Node) -> Identify:
    if (only := node.only()) is None:
        return Identify(_of_names(reader, node))
    effect = reader.expression(only) if only.kind == "call" else None
    if type(effect) is not ex.Probability:
        raise QuestionError(
            f"identify takes one probability, as in {_USAGE}. A difference or a mean is "
            "identifiable if its probabilities are."
        )
    return Identify(effect)


KINDS = {"identify": Kind(_USAGE, _read, may_be_bare=True)}
