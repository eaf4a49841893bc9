"""Entropy, mutual information and KL divergence, in bits. A term of weight 0 counts as 0."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import sympy

from symbn.algebra.logarithms import sum_of_bits
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_zero, reduced, weighted
from symbn.model.variable import Variable

Terms: TypeAlias = list[tuple[Value, Value]]
"""Pairs (weight, number) that stand for the sum of weight * log2(number)."""


class Distribution:
    """Probabilities by states, for some variables, and the marginals of these."""

    def __init__(
        self, variables: Sequence[Variable], values: Mapping[tuple[str, ...], Value]
    ) -> None:
        self._variables = tuple(variables)
        self.values = values

    def marginal_by_row(self, variables: Iterable[Variable]) -> list[Value]:
        """For each row, the probability that these variables are as they are in that row."""
        places = sorted({self._variables.index(variable) for variable in variables})
        keys = [tuple(states[place] for place in places) for states in self.values]
        groups: dict[tuple[str, ...], list[Value]] = {}
        for key, value in zip(keys, self.values.values(), strict=True):
            groups.setdefault(key, []).append(value)
        totals = {key: reduced(sympy.Add(*group)) for key, group in groups.items()}
        return [totals[key] for key in keys]


def bits(terms: Terms) -> Value:
    if all(weight.is_Rational and number.is_Rational for weight, number in terms):
        return sum_of_bits(terms)
    weights: dict[Value, Value] = {}
    for weight, number in terms:
        number = reduced(number)
        weights[number] = weights.get(number, ZERO) + weight
    return sympy.Add(*(weighted(weight, _log2(number)) for number, weight in weights.items()))


def _log2(number: Value) -> Value:
    if number.is_Rational:
        return sum_of_bits([(sympy.S.One, number)])
    return sympy.log(number) / sympy.log(2)


def entropy(joint: Distribution, known: Sequence[Variable]) -> Value:
    """Of all the variables of `joint`, given those that are `known`."""
    rows = zip(joint.values.values(), joint.marginal_by_row(known), strict=True)
    return bits([(-p, p / given) for p, given in rows if p != 0])


def mutual_information(
    joint: Distribution,
    left: Sequence[Variable],
    right: Sequence[Variable],
    known: Sequence[Variable],
) -> Value:
    marginals = (joint.marginal_by_row([*side, *known]) for side in (left, right, ()))
    rows = zip(joint.values.values(), *marginals, strict=True)
    return bits([(p, p * z / (xz * yz)) for p, xz, yz, z in rows if p != 0])


def divergence(pairs: Iterable[tuple[Value, Value]]) -> Value:
    """KL(p; q) from the pairs (p, q). It is infinite if q rules out something that p allows."""
    possible = [(p, q) for p, q in pairs if not is_zero(p)]
    if any(is_zero(q) for _, q in possible):
        return sympy.oo
    return bits([(p, p / q) for p, q in possible])
