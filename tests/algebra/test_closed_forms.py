from contextlib import suppress
from unittest.mock import patch

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, exp, log, sqrt

import symbn
from symbn.algebra import readable
from symbn.algebra.logarithms import sum_of_bits
from symbn.algebra.long_sums import sum_of_terms
from symbn.algebra.polynomials import Polynomials
from symbn.algebra.printing import python_text
from symbn.algebra.region import Region
from symbn.algebra.rings import ring_for
from symbn.algebra.simplify import is_zero, reduced

p, q, k, t = sympy.symbols("p q k t")
CHANCES = Region([p, 1 - p, q, 1 - q])

polynomials = st.recursive(
    st.sampled_from([p, q, 1 - p, 1 - q, k, Rational(1, 3), Rational(-2)]),
    lambda inner: st.builds(sympy.Add, inner, inner) | st.builds(sympy.Mul, inner, inner),
    max_leaves=8,
)
nonzero = polynomials.filter(lambda value: value.expand() != 0)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (k / (k + Rational(1, 2)), "2*k/(2*k + 1)"),
        (1 - p - q + p * q, "(1 - p)*(1 - q)"),
        ((p**2 - 1) / (p - 1), "p + 1"),
        (p * k + q - p * q, "k*p + q*(1 - p)"),
        (1 / (1 + sqrt(2)), "sqrt(2) - 1"),
    ],
)
def test_a_form_is_reduced_and_readable(value, text):
    assert python_text(reduced(value)) == text


@given(polynomials, nonzero)
def test_reducing_keeps_the_value_and_leaves_no_common_factor(top, bottom):
    found = reduced(top / bottom)
    assert sympy.cancel(found - top / bottom) == 0
    assert sympy.gcd(*sympy.fraction(sympy.together(found))).is_number


@given(st.lists(st.builds(lambda a, b: a / b, polynomials, nonzero), min_size=1, max_size=3))
def test_a_ring_clears_denominators_and_gives_the_values_back(values):
    ring = ring_for(values)
    elements, denominator = ring.scaled(values)
    for element, value in zip(elements, values, strict=True):
        assert sympy.cancel(ring.ratio(element, denominator) - value) == 0


@pytest.mark.parametrize(
    "value",
    [
        (1 + sqrt(2)) ** 2 - 3 - 2 * sqrt(2),
        sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2),
        (1 - exp(-t)) * (1 + exp(-t)) - 1 + exp(-2 * t),
        log(6) - log(2) - log(3),
        log(p * q) - log(p) - log(q),
    ],
)
def test_a_hidden_zero_is_found_and_a_near_miss_is_not(value):
    assert is_zero(value)
    assert not is_zero(value + Rational(1, 10**80))


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(1, 10**30)), max_size=5))
def test_a_sum_of_logarithms_cancels_against_that_of_the_product(pairs):
    terms = [(Rational(weight), Rational(number)) for weight, number in pairs]
    whole = sympy.Mul(*(number**weight for weight, number in terms))
    assert sum_of_bits([*terms, (Rational(-1), whole)]) == 0
    assert sum_of_bits([*terms, (Rational(-1), whole / 8)]) == 3


@pytest.mark.parametrize(
    ("value", "signs"),
    [
        (p * (1 - q), {0, 1}),
        (1 + p - p * q, {1}),
        ((2 * p - 1) ** 2, {0, 1}),
        (p**2 - p + 1, {1}),
        (p * q - 2, {-1}),
        (p - q, {-1, 0, 1}),
    ],
)
def test_signs_among_probabilities(value, signs):
    assert CHANCES.signs(value) == signs


@given(polynomials, st.lists(st.sampled_from([0, 1, Rational(1, 2), Rational(1, 7)]), min_size=3))
def test_no_sign_is_ever_missed(value, values):
    point = dict(zip((p, q, k), values, strict=False))
    assert sympy.sign(value.subs(point)) in Region([*CHANCES.constraints, k]).signs(value)


@given(
    st.dictionaries(
        st.tuples(*[st.sampled_from([0, 0, 1, 1, 2, 10])] * 4),
        st.sampled_from([1, -1, 2, -2, 3, 10**30]),
        max_size=40,
    )
)
def test_a_long_sum_is_the_very_expression_that_sympy_builds(terms):
    ring = Polynomials([*sympy.symbols("p2 p10 Q"), sympy.Symbol("a", positive=True)])
    products = (sympy.Mul(n, *map(pow, ring.generators, powers)) for powers, n in terms.items())
    assert sum_of_terms(ring.context.from_dict(terms), ring.generators) == sympy.Add(*products)


@given(nonzero, nonzero)
def test_factoring_by_gcds_finds_the_factors_that_flint_does(left, right):
    polynomial, _ = Polynomials([p, q, k]).quotient(left * right)
    constant, factors = readable.factorise(polynomial)
    with patch.object(readable, "_QUICKLY_FACTORED", 0):
        by_gcds = readable.factorise(polynomial)
    assert (by_gcds[0], sorted(map(str, by_gcds[1]))) == (constant, sorted(map(str, factors)))


@given(st.integers(-3, 3), st.tuples(*[st.integers(-1, 3)] * 4))
def test_a_monomial_is_printed_as_sympy_prints_it(number, exponents):
    monomial = sympy.Mul(number, *map(pow, sympy.symbols("p2 p10 Q a"), exponents))
    assert python_text(monomial) == str(monomial)


def test_equal_logarithms_of_numbers_are_never_told_apart():
    """An exponential inside made them look free of any relation, as √2 · √2 = 2 is one."""
    root, rest = sympy.sqrt(2), 1 - sympy.exp(-1)
    gap = sympy.log(root / rest) - sympy.log(root * (2 - root) * (2 + root) / (2 * rest))
    with suppress(symbn.Undecided):
        assert is_zero(gap)
