from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import symbn
from symbn.algebra import arithmetic
from symbn.algebra.decimals import short_decimal
from symbn.algebra.numbers import exact, ratio
from symbn.algebra.printing import abridged, decimal, python_text

p = sympy.Symbol("p")


@pytest.mark.parametrize(
    "entry",
    [0.1, ".1", "1/10", "10%", "1e-1", " 0.2/2 ", Fraction(1, 10), Decimal("0.1"), np.float32(0.1)],
)
def test_a_tenth_is_exact_however_it_is_given(entry):
    assert exact(entry) == Rational(1, 10)


def test_a_float_inside_an_expression_becomes_a_fraction():
    assert exact(0.1 * p) == p / 10


@pytest.mark.parametrize("entry", [float("nan"), float("inf"), "1,5", None, 1j, sympy.sin(p)])
def test_what_is_no_entry(entry):
    with pytest.raises(symbn.ModelError):
        exact(entry)


@given(st.integers(), st.integers().filter(bool))
def test_a_ratio_is_in_lowest_terms(top, bottom):
    found = ratio(top, bottom)
    assert (found.p, found.q) == Fraction(top, bottom).as_integer_ratio()
    assert found.is_Integer == (top % bottom == 0)


@given(st.fractions().filter(bool), st.integers(-400, 400), st.integers(1, 30))
def test_decimals_round_as_pythons_do(fraction, power, digits):
    fraction *= Fraction(10) ** power
    text, is_exact = decimal(Rational(fraction), digits)
    assert Decimal(text) == Context(digits, ROUND_HALF_UP).divide(*fraction.as_integer_ratio())
    assert is_exact == (Fraction(text) == fraction)


def test_the_decimal_of_a_difference_that_nearly_cancels():
    assert decimal(sympy.sqrt(10**100 + 1) - 10**50, 3) == ("5.00e-51", False)


def test_numbers_past_pythons_limit_on_digits():
    text = python_text(ratio(1, 10**5000))
    assert text == "1/1" + "0" * 5000
    assert abridged(text) == "1/100000000000…000000000000[5001 digits]"


@pytest.mark.parametrize(
    ("base", "exponent", "error"),
    [
        (9, 9**9, symbn.TooLarge),
        (p, 10**5, symbn.TooLarge),
        (0, -1, symbn.UndefinedValue),
        (-1, Rational(1, 2), symbn.UndefinedValue),
    ],
)
def test_powers_that_are_refused(base, exponent, error):
    with pytest.raises(error):
        arithmetic.power(sympy.S(base), sympy.S(exponent))


def test_substitution_notices_a_hidden_division_by_zero():
    with pytest.raises(symbn.UndefinedValue):
        arithmetic.substitute(1 / (1 + 1 / p), {p: sympy.S.Zero})


@given(st.integers(-(10**20), 10**20), st.integers(0, 14))
def test_a_short_decimal_has_every_digit_and_no_spare_zero(digits, places):
    written = Decimal(digits).scaleb(-places).normalize()
    assert short_decimal(Rational(digits, 10**places)) == f"{written:f}"


@pytest.mark.parametrize("value", [Rational(1, 3), Rational(1, 10**15), p, sympy.sqrt(2)])
def test_a_number_that_does_not_end_soon_has_no_short_decimal(value):
    assert short_decimal(value) is None
