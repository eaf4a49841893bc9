"""Whether a person's decimals could be the rounded values of working that is right."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

import sympy

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.numerals import DECIMAL, decimal_parts
from symbn.errors import UndefinedValue
from symbn.model.events import Assignment
from symbn.working import expressions as ex
from symbn.working.building import mapped
from symbn.working.evaluation import Evaluator

_MOST_DECIMALS = 64


def _half_unit(number: ex.Expression, fewest_digits: int) -> Value | None:
    written = number.written if isinstance(number, ex.Constant) else None
    match = re.fullmatch(rf"({DECIMAL})(%?)", written or "")
    if match is None:
        return None
    digits, power = decimal_parts(match[1])
    unit = sympy.Integer(10) ** (power - 2 * bool(match[2]))
    return unit / 2 if digits >= 10 ** (fewest_digits - 1) and unit < 1 else None


def _moved(node: ex.Expression, shifts: Mapping[ex.Expression, Value]) -> ex.Expression:
    if isinstance(node, ex.Constant):
        return ex.Constant(node.value + shifts.get(node, 0))
    return mapped(node, lambda part: _moved(part, shifts))


def could_be_rounded(
    evaluator: Evaluator,
    typed: ex.Expression,
    exact: Value,
    at: Assignment,
    entries: Collection[Value],
    fewest_digits: int = 2,
) -> bool:
    """Whether `typed` reaches `exact` when each decimal moves by half its last place at most.

    In a formula, a decimal that is one of the model's `entries`, or its complement, stays put.
    """
    units: dict[ex.Expression, Value] = {
        node: unit
        for node in ex.walk(typed)
        if isinstance(node, ex.Constant)
        and (unit := _half_unit(node, fewest_digits if node is typed else 2))
        and (node is typed or not (node.value in entries or ONE - node.value in entries))
    }
    if not 0 < len(units) <= _MOST_DECIMALS or not exact.is_number:
        return False

    def value(shifts: Mapping[ex.Expression, Value]) -> Value:
        return evaluator.simplified(_moved(typed, shifts), at)

    with suppress(UndefinedValue):
        if (middle := value({})).is_number:
            up = {n: unit if value({n: unit}) >= middle else -unit for n, unit in units.items()}
            return bool(value({n: -shift for n, shift in up.items()}) <= exact <= value(up))
    return False
