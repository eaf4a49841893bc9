"""Sums of logarithms in a form where equal values look equal, without factoring large numbers.

Logarithms of pairwise coprime integers are linearly independent over the rationals. So it is
enough to split the numbers at hand by their greatest common divisors: a sum of multiples of the
logarithms of those parts is zero exactly when each multiple is.
"""

from collections import defaultdict
from collections.abc import Iterable

import sympy
from flint import fmpq, fmpz

from symbn.algebra.numbers import Value, ratio

# Primes of up to this many bits are split off, so that textbook answers show primes alone.
_SMALL_PRIME_BITS = 12


def _coprime_parts(numbers: Iterable[fmpz]) -> list[fmpz]:
    """Pairwise coprime integers above 1, such that each number is a product of their powers."""
    parts: list[fmpz] = []
    product = fmpz(1)
    pending = sorted(set(numbers), reverse=True)
    while pending:
        number = pending.pop()
        if number == 1:
            continue
        shared = number.gcd(product % number)
        if shared == 1:
            parts.append(number)
            product *= number
            continue
        part = next(part for part in parts if shared.gcd(part) != 1)
        common = part.gcd(number)
        if common == part:
            pending.append(number // part)
        else:
            parts.remove(part)
            product //= part
            pending += [number // common, part // common, common]
    return parts


def _factorings(numbers: set[int]) -> dict[int, dict[int, int]]:
    """Each positive number as powers of the same pairwise coprime integers."""
    rough = {n: fmpz(n).factor_smooth(_SMALL_PRIME_BITS, proved=0) for n in numbers}
    parts = _coprime_parts(factor for factors in rough.values() for factor, _ in factors)
    whole = set(parts)
    factorings: dict[int, dict[int, int]] = {}
    for number, factors in rough.items():
        powers: dict[int, int] = defaultdict(int)
        for factor, exponent in factors:
            for part in [factor] if factor in whole else parts:
                while factor % part == 0:
                    factor //= part
                    powers[int(part)] += exponent
        factorings[number] = powers
    return factorings


def sum_of_bits(terms: Iterable[tuple[Value, Value]]) -> Value:
    """The sum of `weight * log2(number)` over pairs of rationals, the numbers positive."""
    weights: dict[int, fmpq] = defaultdict(fmpq)
    for weight, number in terms:
        weights[number.p] += fmpq(weight.p, weight.q)
        weights[number.q] -= fmpq(weight.p, weight.q)
    multiples: dict[int, fmpq] = defaultdict(fmpq)
    for number, powers in _factorings({n for n, weight in weights.items() if weight != 0}).items():
        for part, exponent in powers.items():
            multiples[part] += exponent * weights[number]
    return sympy.Add(
        *(
            ratio(multiple.p, multiple.q) * sympy.log(part) / sympy.log(2)
            for part, multiple in multiples.items()
        )
    )


def _logarithm(argument: Value) -> Value:
    """With roots and exponentials taken out: log(sqrt(2)/2) is log(2)/2 - log(2)."""
    taken, rest = [], []
    for factor in sympy.Mul.make_args(argument):
        base, exponent = factor.as_base_exp()
        if base.is_number and base.is_positive and (exponent != 1 or argument.is_number):
            taken.append(exponent * sympy.log(base))
        else:
            rest.append(factor)
    return sympy.Add(*taken, sympy.log(sympy.Mul(*rest)))


def split_logarithms(value: Value) -> Value:
    """`value` with every logarithm of a rational written over one set of coprime integers."""
    others = (log for log in value.atoms(sympy.log) if not log.args[0].is_Rational)
    value = value.xreplace({log: _logarithm(log.args[0]) for log in others})
    logs = [log for log in value.atoms(sympy.log) if log.args[0].is_Rational]
    factorings = _factorings({n for log in logs for n in (log.args[0].p, log.args[0].q)})

    def expanded(number: int) -> Value:
        return sympy.Add(*(n * sympy.log(part) for part, n in factorings[number].items()))

    return value.xreplace({log: expanded(log.args[0].p) - expanded(log.args[0].q) for log in logs})
