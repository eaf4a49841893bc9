"""The least and the greatest value that a question has in the models that fit the numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import reduced
from symbn.errors import ImpossibleEvidence
from symbn.inference.conditional import assignments
from symbn.render.notation import question_text
from symbn.topics.causal.counterfactuals import by_linearity, by_values
from symbn.topics.causal.programs import (
    CERTAIN,
    Certificate,
    NotLinear,
    Program,
    check_fit,
    combined,
    program_for,
    solved,
)
from symbn.topics.causal.responses import Polynomial, Responses
from symbn.topics.expectation.quantities import Expectation
from symbn.working import expressions as ex
from symbn.working.building import at_states
from symbn.working.evaluation import Evaluable, Evaluator

_Linear: TypeAlias = dict[ex.Probability | None, Value]
"""The coefficient of each unknown probability, and under None the constant."""
Known: TypeAlias = Callable[[ex.Expression], Value | None]
"""The value of a part, if it has one without a linear program."""


@dataclass(frozen=True)
class Range:
    """Without a `program`, the value is known and the two are equal."""

    lower: Value
    upper: Value
    program: Program | None = None
    certificates: tuple[Certificate, ...] = ()


def _scaled(linear: _Linear, factor: Value) -> _Linear:
    return {key: own * factor for key, own in linear.items()}


def _added(parts: list[_Linear]) -> _Linear:
    return {key: sum(own.get(key, ZERO) for own in parts) for part in parts for key in part}


def _linear(evaluator: Evaluator, node: ex.Expression, known: Known) -> _Linear:
    def inner(part: ex.Expression) -> _Linear:
        return _linear(evaluator, part, known)

    if (value := known(node)) is not None:
        return {None: value}
    match node:
        case ex.Probability():
            return {node: ONE}
        case ex.Add(terms):
            return _added(list(map(inner, terms)))
        case ex.Negative(operand):
            return _scaled(inner(operand), -ONE)
        case ex.Sum(variables, body):
            return _added([inner(at_states(body, at)) for at in assignments(variables, "a sum")])
        case ex.Multiply(factors):
            *constants, last = sorted(map(inner, factors), key=lambda own: own.keys() != {None})
            if all(own.keys() == {None} for own in constants):
                for constant in constants:
                    last = _scaled(last, constant[None])
                return last
        case ex.Divide(top, bottom) if (below := inner(bottom)).keys() == {None}:
            return _scaled(inner(top), evaluator.divide(ONE, below[None]))
        case Expectation():
            return inner(by_linearity(node) or by_values(node))
        case Evaluable() if definition := node.definition(evaluator.model):
            return inner(definition)
    raise NotLinear(
        f"{question_text(node)} is not linear in what is unknown. bounds takes sums and "
        "differences of probabilities and expectations, times numbers."
    )


def _quotient(responses: Responses, linear: _Linear) -> tuple[Polynomial, Polynomial]:
    parts = {node: responses.quotient(node) for node in linear if node is not None}
    if impossible := [node for node, (_, bottom) in parts.items() if not bottom]:
        raise ImpossibleEvidence(f"the evidence of {question_text(impossible[0])} is impossible.")
    one: Polynomial = {CERTAIN: ONE}
    bottoms = [bottom for _, bottom in parts.values()] or [one]
    if all(own == bottoms[0] for own in bottoms):
        tops = ((linear[node], top) for node, (top, _) in parts.items())
        return combined([*tops, (linear.get(None, ZERO), bottoms[0])]), bottoms[0]
    if any(own.keys() != {CERTAIN} for own in bottoms):
        raise NotLinear("this is not linear: its parts are divided by different unknown chances.")
    tops = ((linear[node] / bottom[CERTAIN], top) for node, (top, bottom) in parts.items())
    return combined([*tops, (linear.get(None, ZERO), one)]), one


def responses_of(evaluator: Evaluator) -> Responses:
    """Of a model whose measurements have been seen to fit its graph."""

    def make() -> Responses:
        check_fit(responses := Responses(evaluator), evaluator.region())
        return responses

    return evaluator.remember("responses", make)


def program_of(evaluator: Evaluator, node: ex.Expression, known: Known) -> Program | None:
    responses = responses_of(evaluator)
    return program_for(responses, *_quotient(responses, _linear(evaluator, node, known)))


def range_of(evaluator: Evaluator, node: ex.Expression, known: Known) -> Range:
    """Nothing ranges in the node."""
    responses = responses_of(evaluator)
    top, bottom = _quotient(responses, _linear(evaluator, node, known))
    program = program_for(responses, top, bottom)
    if program is None:
        value = reduced(evaluator.divide(top.get(CERTAIN, ZERO), bottom[CERTAIN]))
        return Range(value, value)
    certificates = solved(program, evaluator.region())
    lower, upper = (reduced(evaluator.divide(own.value, program.divisor)) for own in certificates)
    return Range(lower, upper, program, certificates)
