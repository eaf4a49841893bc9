"""From a probability with `do` to its formula in the observed variables, and its value."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.simplify import is_zero
from symbn.errors import ImpossibleEvidence, QuestionError, UndefinedValue, listing
from symbn.graph.projection import Projection
from symbn.inference.conditional import assignments
from symbn.inference.updating import interventions
from symbn.model.base import Model
from symbn.model.causes import Causes
from symbn.model.events import (
    Event,
    Is,
    Ranging,
    conjuncts,
    fixed_states,
    holds_at,
    joined,
    literals,
    variables_of,
)
from symbn.model.evidence import Do, Given, Soft, observed
from symbn.model.twin import Unsettled
from symbn.model.variable import Variable
from symbn.proof.kernel import formulas as kernel
from symbn.proof.kernel.claims import Rejected
from symbn.proof.kernel.do_calculus import Lemma, check_derivation
from symbn.proof.kernel.formulas import Formula, Term
from symbn.render.notation import question_text
from symbn.topics.causal.deriving import derivation
from symbn.topics.causal.hedges import Hedge, find_hedge
from symbn.working import expressions as ex
from symbn.working.building import at_states, chance, plus, times
from symbn.working.evaluation import Evaluator
from symbn.working.replay import withheld

States = Mapping[str, str]


class NotIdentifiable(Unsettled):
    pass


def causes_of(model: Model, asker: str) -> Causes:
    if model.causes is None:
        advice = (
            "Make one of its first steps with 'symbn convert --unroll'."
            if model.runs_over_time
            else "Write one with lines such as X -> Y and X <-> Y."
        )
        raise QuestionError(
            f"{asker} needs a network or a causal graph, and this is {model.noun}. {advice}"
        )
    return model.causes


def check_observed(causes: Causes, variables: Iterable[Variable]) -> None:
    for variable in variables:
        if getattr(variable.name, "base", variable.name) in causes.hidden:
            raise QuestionError(f"{variable} is hidden, so it can be neither seen nor set.")


def check_not_soft(given: Given) -> None:
    if soft := next((item for item in given if isinstance(item, Soft)), None):
        raise QuestionError(f"{soft.kind} needs a whole model, and cannot stand in this question.")


def parts_of(node: ex.Probability) -> tuple[list[Event], list[Event], list[Event]]:
    """What it is the probability of, what is set, and what is seen."""
    check_not_soft(node.given)
    done = (own for item in node.given if isinstance(item, Do) for own in conjuncts(item.settings))
    event, settings, seen = (
        list(dict.fromkeys(own)) for own in (conjuncts(node.event), done, observed(node.given))
    )
    return event, settings, seen


def term_of(node: ex.Probability) -> Term | None:
    """None unless it names different variables, each in a state or ranging."""
    parts = parts_of(node)
    every = [event for part in parts for event in part]
    is_plain = all(isinstance(own, Is | Ranging) for own in every)
    if not (parts[0] and is_plain and len(variables_of(*every)) == len(every)):
        return None
    return Term(*(frozenset(v.name for v in variables_of(*part)) for part in parts))


def has_do(formula: ex.Question) -> bool:
    return any(isinstance(own, Do) for node in ex.walk(formula) for own in ex.evidence_of(node))


def states_in(node: ex.Probability) -> dict[Variable, str]:
    return fixed_states(event for part in parts_of(node) for event in part)


def states_of(node: ex.Probability) -> dict[str, str]:
    return {variable.name: state for variable, state in states_in(node).items()}


def usual_state(variable: Variable) -> str:
    return variable.true_state or variable.states[0]


def by_cases(node: ex.Probability) -> ex.Expression:
    """Any probability in which nothing ranges, from those that are terms."""
    events, _, seen = parts_of(node)
    settings = interventions(node.given)
    done = (Do(literals(settings)),) if settings else ()
    known = fixed_states(seen) | settings
    rest = [own for own in seen if not isinstance(own, Is) or known[own.variable] != own.state]
    given = *done, *(Is(own, state) for own, state in known.items() if own not in settings)

    def total(event: Event) -> ex.Expression:
        variables = [own for own in variables_of(event) if own not in known]
        rows = list(assignments(variables, "an event"))
        kept = [row for row in rows if holds_at(event, row | known)]
        if len(kept) == len(rows):
            return ex.Constant(ONE)
        return plus(ex.Probability(literals(row), given) for row in kept)

    top = total(joined("and", [*events, *rest]))
    return ex.Divide(top, total(joined("and", rest))) if rest else top


@dataclass(frozen=True)
class Identification:
    """Of a term on a diagram: a hedge, or else a derivation."""

    causes: Causes
    term: Term

    @cached_property
    def graph(self) -> Projection:
        return Projection.of(self.causes)

    @cached_property
    def hedge(self) -> Hedge | None:
        return find_hedge(self.graph, self.term)

    @cached_property
    def lemmas(self) -> tuple[Lemma, ...]:
        return derivation(self.causes.full.parents, self.graph, self.term)

    @property
    def formula(self) -> Formula:
        return self.lemmas[-1].result

    @cached_property
    def spare(self) -> tuple[str, ...]:
        """The variables in the formula whose states make no difference."""
        return self.graph.in_order(kernel.free(self.formula) - self.term.names)

    def check(self) -> None:
        try:
            check_derivation(self.causes.full.parents, self.lemmas)
        except Rejected:
            raise withheld("the derivation of this formula failed its check") from None

    def expression(self, model: Model, formula: Formula, states: States) -> ex.Expression:
        """A free name ranges unless it has a state. The treatments stand first among conditions."""

        def events(names: kernel.Names) -> list[Event]:
            order = sorted(self.graph.in_order(names), key=lambda n: n not in self.term.actions)
            variables = map(model.variable, order)
            return [Is(v, states[v.name]) if v.name in states else Ranging(v) for v in variables]

        match formula:
            case Term(outcome, actions, seen):
                done = [Do(joined("and", events(actions)))] if actions else []
                return chance(events(outcome), (*done, *events(seen)))
            case kernel.Sum(over, body):
                inner = {name: state for name, state in states.items() if name not in over}
                variables = tuple(map(model.variable, self.graph.in_order(over)))
                return ex.Sum(variables, self.expression(model, body, inner))
            case kernel.Quotient(top, bottom):
                return ex.Divide(*(self.expression(model, own, states) for own in (top, bottom)))
        return times(self.expression(model, own, states) for own in formula.factors)

    def instances(self, model: Model, states: States) -> Iterator[ex.Expression]:
        """The formula at these states, for each choice of states of the `spare` variables."""
        for row in assignments(list(map(model.variable, self.spare)), "a formula"):
            spare = {variable.name: state for variable, state in row.items()}
            yield self.expression(model, self.formula, {**spare, **states})


def identification(evaluator: Evaluator, term: Term) -> Identification:
    causes = causes_of(evaluator.model, "this")
    return evaluator.remember(("identification", term), lambda: Identification(causes, term))


def _undefined(evaluator: Evaluator, formula: ex.Expression) -> ex.Probability | None:
    """The probability that keeps an expression from having a value, if one does."""
    try:
        evaluator.value(ex.Sum((), formula), {})
    except UndefinedValue:
        if isinstance(formula, ex.Probability):
            return formula
        parts = [part for part in ex.parts(formula) if isinstance(part, ex.Expression)]
        if isinstance(formula, ex.Sum):
            parts = [at_states(formula.body, at) for at in assignments(formula.variables, "a sum")]
        return next(filter(None, (_undefined(evaluator, part) for part in parts)), None)
    return None


def _lacks_stratum(evaluator: Evaluator, node: ex.Probability, formula: ex.Expression) -> str:
    said = "divides by 0"
    if needed := _undefined(evaluator, formula):
        stratum = question_text(chance(observed(needed.given)))
        said = f"needs {question_text(needed)}, and {stratum} is 0"
    return (
        f"the formula for {question_text(node)} {said}. The table says nothing of a case that "
        "never occurs. Ask for bounds(…)."
    )


def formula_for(evaluator: Evaluator, node: ex.Probability, term: Term) -> ex.Expression:
    """The first instance that has a value on the model's joint."""
    found, model = identification(evaluator, term), evaluator.model
    if found.hedge:
        outer, inner = (listing(found.graph.in_order(own)) for own in found.hedge[::-1])
        raise NotIdentifiable(
            f"{question_text(node)} is not identifiable: the graph has a hedge on {{{outer}}} and "
            f"{{{inner}}}. Ask identify(…) for two models that show it, or bounds(…) for its range."
        )
    evaluator.remember(("checked", term), found.check)
    formulas = list(found.instances(model, states_of(node)))
    for formula in formulas:
        try:
            evaluator.value(ex.Sum((), formula), {})
        except UndefinedValue:
            continue
        return formula
    raise ImpossibleEvidence(_lacks_stratum(evaluator, node, formulas[0]))


def identified_value(evaluator: Evaluator, node: ex.Probability, term: Term) -> Value:
    if term.seen:
        _, settings, seen = parts_of(node)
        condition = chance(seen, (Do(joined("and", settings)),))
        try:
            weight = identified_value(evaluator, condition, Term(term.seen, term.actions))
        except (Unsettled, UndefinedValue):
            weight = ONE
        if is_zero(weight):
            raise ImpossibleEvidence(
                f"the evidence is impossible: {question_text(condition)} = 0, so nothing can be "
                "conditioned on it."
            )
    # In a sum, a product with a factor of 0 is 0 even where another factor has no value.
    return evaluator.simplified(ex.Sum((), formula_for(evaluator, node, term)), {})
