"""Arithmetic on users' values that refuses, quickly, what is undefined or would never finish."""

import math
from collections.abc import Iterable, Mapping

import sympy
from flint import fmpq

from symbn import limits
from symbn.algebra.cases import cases_of, joined, symbol_of
from symbn.algebra.normal import Phi
from symbn.algebra.numbers import ONE, Value, height, ratio
from symbn.algebra.numerals import check_digits
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import TooLarge, Undecided, UndefinedValue

FUNCTIONS = ("exp", "ln", "log", "log2", "sqrt")


def _defined(value: Value) -> Value:
    if value is sympy.nan or value is sympy.zoo:
        raise UndefinedValue("this arithmetic with an infinite value has no result.")
    return value


def total(terms: Iterable[Value]) -> Value:
    fraction, others = fmpq(), []
    for term in terms:
        if term.is_Rational:
            fraction += fmpq(term.p, term.q)
            check_digits(fraction.height_bits() * math.log10(2) - 1)
        else:
            others.append(term)
    return _defined(sympy.Add(ratio(fraction.p, fraction.q), *others))


def product(factors: Iterable[Value]) -> Value:
    fraction, others = fmpq(1), []
    for factor in factors:
        number, rest = factor.as_coeff_Mul(rational=True)
        fraction *= fmpq(number.p, number.q)
        check_digits(fraction.height_bits() * math.log10(2) - 1)
        others.append(rest)
    return _defined(sympy.Mul(ratio(fraction.p, fraction.q), *others))


def divide(top: Value, bottom: Value) -> Value:
    if is_zero(bottom):
        raise UndefinedValue("division by zero.")
    return product([top, ONE / bottom])


def power(base: Value, exponent: Value) -> Value:
    if base.is_number and not exponent.is_Integer and base.is_extended_negative:
        raise UndefinedValue("a root of a negative number is not real.")
    if exponent.is_extended_negative and is_zero(base):
        raise UndefinedValue("division by zero.")
    # sympy takes numbers out of an exponent and works their power out at once.
    size = max((abs(number) for number in exponent.atoms(sympy.Rational)), default=ONE)
    if exponent.is_number and not exponent.is_Rational:
        size = max(size, abs(exponent.evalf(5)))
    digits = math.log10(height(base))
    if size * digits > limits.DIGITS:
        raise TooLarge(
            f"this power would have more than {limits.DIGITS:,} digits, which is the limit."
        )
    index = max((number.q for number in exponent.atoms(sympy.Rational)), default=1)
    plain = base.is_Rational and exponent.is_Integer
    if not plain and max(size, index) > limits.DEGREE:
        raise TooLarge(f"this exponent is past {limits.DEGREE:,}, which is the limit.")
    if index > 1 and digits > limits.ROOT_DIGITS:
        raise TooLarge(f"a number under a root may have {limits.ROOT_DIGITS:,} digits at most.")
    return _defined(base**exponent)


def apply(function: str, argument: Value) -> Value:
    """One of `FUNCTIONS`, or `Phi`. `log` and `ln` are both the natural logarithm."""
    if function == "Phi":
        return Phi(reduced(argument))
    if function == "sqrt":
        return power(argument, sympy.S.Half)
    if function == "exp":
        # exp(n * log(b)) becomes b**n, so it falls under the limits of a power.
        for term in sympy.Add.make_args(argument):
            count, rest = term.as_coeff_Mul()
            if isinstance(rest, sympy.log):
                power(rest.args[0], count)
        return power(sympy.E, argument)
    if is_zero(argument) or (argument.is_number and argument.is_extended_negative):
        raise UndefinedValue("only a positive number has a logarithm.")
    return sympy.log(argument) / (sympy.log(2) if function == "log2" else 1)


def substitute(value: Value, bindings: Mapping[sympy.Symbol, Value]) -> Value:
    """`value` with all the symbols replaced at once, under the guards above."""
    if not value.args:
        return bindings.get(value, value)
    if value.free_symbols.isdisjoint(bindings):
        return value
    if isinstance(value, sympy.Piecewise):
        return _substituted_cases(value, bindings)
    arguments = [substitute(argument, bindings) for argument in value.args]
    if value.is_Pow:
        return power(*arguments)
    if isinstance(value, sympy.exp | sympy.log | Phi):
        return apply(value.func.__name__, arguments[0])
    return total(arguments) if value.is_Add else product(arguments)


def _substituted_cases(value: Value, bindings: Mapping[sympy.Symbol, Value]) -> Value:
    symbol, cases = symbol_of(value), cases_of(value)
    new = bindings.get(symbol, symbol)
    if new.is_number:
        return substitute(cases.at(new), bindings)
    if not new.is_Symbol:
        raise Undecided(f"this has cases for {symbol}, so give it a number, not a formula.")
    return joined(cases.mapped(lambda part: substitute(part, bindings)), new)


def fraction_at(value: Value, point: Mapping[sympy.Symbol, fmpq]) -> fmpq:
    """A rational function, or one by cases, at a point. sympy takes a hundred times as long.

    Any other function is a `KeyError`, and a pole a `ZeroDivisionError`.
    """
    if value.is_Rational:
        return fmpq(value.p, value.q)
    if value.is_Pow and value.exp.is_Integer:
        return fraction_at(value.base, point) ** int(value.exp)
    if value.is_Add or value.is_Mul:
        parts = (fraction_at(part, point) for part in value.args)
        return sum(parts) if value.is_Add else math.prod(parts)
    if isinstance(value, sympy.Piecewise):
        here = point[symbol_of(value)]
        return fraction_at(cases_of(value).at(ratio(here.p, here.q)), point)
    return point[value]
