"""Mistakes in going from the weights of a Markov network to its probabilities."""

from collections.abc import Iterator
from dataclasses import replace

import sympy

from symbn.algebra.numbers import ONE
from symbn.algebra.simplify import is_zero
from symbn.asking.attempts import Attempt, Mistake, MistakenAnswers, Rewrites, in_each
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.numbers import TableOfValues
from symbn.errors import listing
from symbn.inference.conditioned import Options
from symbn.model.events import ALWAYS, Is, literals, variables_of
from symbn.model.evidence import observed, unobserved
from symbn.model.markov_network import MarkovFactor
from symbn.model.variable import Variable
from symbn.topics.probability.mistakes.explaining import best_of
from symbn.topics.probability.questions.marginals import AllMarginals
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working.building import chance, times
from symbn.working.evaluation import Evaluator
from symbn.working.partition import Partition, weight_of
from symbn.working.records import Text

_ALL_FACTORS = "A factor is no probability: multiply all factors, and only then normalise."


def _divide_by(total: Partition) -> Text:
    return "This is a weight, not yet a probability. Divide it by the total weight ", total, "."


@in_each(ex.Probability, MostProbable, is_worked=True)
def _weight_alone(attempt: Attempt, asked: ex.Probability | MostProbable) -> Rewrites:
    if not unobserved(asked.given):
        event = (
            literals(best_of(attempt, asked)) if isinstance(asked, MostProbable) else asked.event
        )
        seen = observed(asked.given)
        total, weight = (Partition.of(attempt.model, own) for own in (seen, [event, *seen]))
        yield _divide_by(total), weight


@in_each(ex.Probability, is_worked=True)
def _local_weight(attempt: Attempt, asked: ex.Probability) -> Rewrites:
    """Where all their neighbours are observed, only the factors with the targets are multiplied."""
    settings = Partition.of(attempt.model, [asked.event, *observed(asked.given)]).settings() or ()
    targets, known = variables_of(asked.event), set(variables_of(*settings))
    near = [factor for factor in attempt.factors if not set(targets).isdisjoint(factor.scope)]
    if near and not unobserved(asked.given) and all(known.issuperset(f.scope) for f in near):
        text = (
            f"This is the product of the factors that have {listing(targets)}, not yet a "
            "probability. Divide it by the sum of that product over all states."
        )
        yield (text,), times(weight_of(factor, settings) for factor in near)


def z_forgotten(attempt: Attempt) -> MistakenAnswers:
    asked, model = attempt.question, attempt.model
    if model.is_normalised:
        return
    yield from _weight_alone(attempt)
    yield from _local_weight(attempt)
    if isinstance(asked, AllMarginals) and not unobserved(asked.given):
        evaluator, total = Evaluator(model, Options()), Partition.of(model, observed(asked.given))
        shares, whole = asked.answer(evaluator).shape.value, evaluator.value(total, {})
        assert isinstance(shares, ValueTable)
        weights = {row: share * whole for row, share in shares.items()}
        yield _divide_by(total), TableOfValues(replace(shares, rows=weights))


def _as_table(factor: MarkovFactor) -> MarkovFactor:
    """Scaled to sum to 1 over its last variable, for each state of the others."""
    rows = factor.values.reshape(-1, factor.scope[-1].size)
    totals = (ONE if is_zero(total) else total for total in rows.sum(axis=1))
    shares = [value / total for row, total in zip(rows, totals, strict=True) for value in row]
    return MarkovFactor(factor.name, factor.scope, shares)


def _of_one_factor(attempt: Attempt, asked: ex.Probability) -> MistakenAnswers:
    settings = Partition.of(attempt.model, [asked.event, *observed(asked.given)]).settings() or ()
    for factor in attempt.factors:
        if set(variables_of(asked.event)) <= set(factor.scope):
            text = f"This normalises the factor {factor.name} by itself. {_ALL_FACTORS}"
            yield text, attempt.with_factors([factor])
        if {setting.variable for setting in settings} == set(factor.scope):
            entry = replace(attempt, question=weight_of(factor, settings), is_worked=True)
            yield f"This is an entry of the factor {factor.name}. {_ALL_FACTORS}", entry


def _totals_apart(attempt: Attempt) -> Iterator[tuple[str, sympy.Expr]]:
    right = "Multiply the factors in each world, and add up those products."
    yield f"This takes the factors for probabilities, whose product sums to 1. {right}", ONE
    sums = sympy.Mul(*(sympy.Add(*factor.values.flat) for factor in attempt.factors))
    yield f"This sums each factor by itself, as if it were a distribution. {right}", sums


def factor_as_conditional(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if attempt.is_worked or not attempt.factors:
        return
    if isinstance(asked, Partition) and asked.event == ALWAYS:
        yield from _totals_apart(attempt)
    if isinstance(asked, ex.Probability):
        yield from _of_one_factor(attempt, asked)
    if isinstance(asked, ex.Probability | MostProbable | AllMarginals):
        text = f"This makes a conditional table of each factor. {_ALL_FACTORS}"
        yield text, attempt.with_factors(map(_as_table, attempt.factors))


def sum_for_max(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if attempt.is_worked or not attempt.factors or not isinstance(asked, MostProbable):
        return
    free = list(best_of(attempt, asked))
    if len(free) < 2:
        return
    right = "Take the maximum over each variable that is asked for, and trace the states back."
    chosen: dict[Variable, str] = {}
    for variable in free:
        chosen |= best_of(attempt, replace(asked, targets=(variable,)))
        marginal = chance([Is(variable, chosen[variable])], asked.given)
        text = f"This sums out the other variables, and maximises only over {variable}. {right}"
        yield text, replace(attempt, question=marginal, is_worked=True)
    yield f"This sums out the other variables to choose each state. {right}", chosen


MISTAKES: dict[str, Mistake] = {
    "z-forgotten": z_forgotten,
    "factor-as-conditional": factor_as_conditional,
    "sum-for-max": sum_for_max,
}
