"""Making expressions, and making new ones from old."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, cast

import sympy

from symbn.algebra.numbers import ONE, ZERO
from symbn.model.events import Assignment, Event, bound, conjuncts, joined
from symbn.model.evidence import Evidence, bound_evidence
from symbn.model.variable import Variable
from symbn.working import expressions as ex

ARITHMETIC = ex.Add | ex.Negative | ex.Multiply | ex.Divide | ex.Power | ex.Function | ex.Largest


def whole_number(number: int) -> ex.Constant:
    return ex.Constant(sympy.Integer(number))


def plus(terms: Iterable[ex.Expression]) -> ex.Expression:
    terms = tuple(terms)
    return ex.Add(terms) if len(terms) > 1 else terms[0] if terms else ex.Constant(ZERO)


def times(factors: Iterable[ex.Expression]) -> ex.Expression:
    flat = tuple(
        part for f in factors for part in (f.factors if isinstance(f, ex.Multiply) else (f,))
    )
    return ex.Multiply(flat) if len(flat) > 1 else flat[0] if flat else ex.Constant(ONE)


def one_minus(expression: ex.Expression) -> ex.Expression:
    return ex.Add((ex.Constant(ONE), ex.Negative(expression)))


def summed(variables: Iterable[Variable], body: ex.Expression) -> ex.Expression:
    variables = tuple(variables)
    return ex.Sum(variables, body) if variables else body


def chance(events: Iterable[Event], given: Iterable[Evidence] = ()) -> ex.Probability:
    """The probability that all the events hold."""
    parts = dict.fromkeys(part for event in events for part in conjuncts(event))
    return ex.Probability(joined("and", parts), tuple(given))


def mapped(node: ex.Expression, change: Callable[[ex.Expression], ex.Expression]) -> ex.Expression:
    """The node with each expression directly inside it changed."""
    match node:
        case ex.Add(terms):
            return ex.Add(tuple(map(change, terms)))
        case ex.Multiply(factors):
            return times(map(change, factors))
        case ex.Largest(operands):
            return ex.Largest(tuple(map(change, operands)))
        case ex.Negative(operand):
            return ex.Negative(change(operand))
        case ex.Divide(top, bottom):
            return ex.Divide(change(top), change(bottom))
        case ex.Power(base, exponent):
            return ex.Power(change(base), change(exponent))
        case ex.Function(name, argument):
            return ex.Function(name, change(argument))
        case ex.Divergence(p, q):
            return replace(node, p=change(p), q=change(q))
        case ex.Sum() | ex.Maximum() | ex.Derivative() | ex.Limit() | ex.Where():
            return replace(node, body=cast(Any, change)(node.body))
    return node


def with_operands(
    expression: ex.Expression, change: Callable[[ex.Expression], ex.Expression]
) -> ex.Expression:
    """The same arithmetic, on changed operands."""
    if isinstance(expression, ARITHMETIC):
        return mapped(expression, lambda part: with_operands(part, change))
    return change(expression)


def operands(expression: ex.Expression) -> Iterator[ex.Expression]:
    """What the arithmetic of an expression is done on, from left to right."""
    if isinstance(expression, ARITHMETIC):
        for part in ex.parts(expression):
            yield from operands(cast(ex.Expression, part))
    else:
        yield expression


def at_states(node: ex.Expression, at: Assignment) -> ex.Expression:
    """The expression with its free variables in these states."""
    if not at:
        return node

    def each(items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(bound_evidence(item, at) for item in items)

    match node:
        case ex.Probability(event, given) | ex.Odds(event, given) | ex.Entry(event, given):
            return replace(node, event=cast(Any, bound(event, at)), given=each(given))
        case ex.Entropy() | ex.MutualInformation() | ex.MostProbable():
            return replace(node, given=each(node.given))
        case ex.Stationary(event):
            return ex.Stationary(bound(event, at))
        case ex.Named(arguments=arguments):
            return replace(node, arguments=each(arguments))
        case ex.Sum(variables) | ex.Maximum(variables):
            at = {v: state for v, state in at.items() if v not in variables}
        case ex.Divergence():
            at = {v: state for v, state in at.items() if v not in node.p_over + node.q_over}
    return mapped(node, lambda part: at_states(part, at))
