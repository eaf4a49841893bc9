"""`solve` lists every solution, or says that it cannot."""

import math
from itertools import pairwise

import pytest
import sympy

import symbn
from symbn.algebra.calculus import solve
from symbn.algebra.region import Region
from symbn.errors import Undecided

T = sympy.Symbol("t")


def crossings(difference):
    """Where its sign changes, on a fine grid of floats."""
    function = sympy.lambdify(T, difference, "math")

    def value(point):
        try:
            own = function(point)
        except (ValueError, OverflowError):
            return math.nan
        return math.nan if isinstance(own, complex) else own

    grid = [(n + 0.37) / 500 for n in range(-5000, 5000)]
    return [a for a, b in pairwise(grid) if value(a) * value(b) < 0]


@pytest.mark.parametrize(
    "text",
    [
        "exp(t) + exp(5*t) - 3",
        "exp(t) + exp(-t) - 3",
        "exp(t) + exp(-t) - 1",
        "exp(7*t) - 5*exp(2*t) + 1",
        "exp(t/2) + exp(5*t/3) - 3",
        "exp(t + 1) + exp(2*t) - 3",
        "exp(5*t) + sqrt(2)*exp(t) - 3",
        "exp(t**2) + exp(5*t**2) - 3",
        "2**t + 32**t - 3",
        "2**t - 3*3**t",
        "log(t)**5 + log(t) - 3",
        "log(t) - log(1 - t) - 1",
        "log(t) + log(t + 1) - log(6)",
        "log(1 + exp(t)) - 1",
        "sqrt(t) - t + 2",
        "sqrt(t) + sqrt(t + 5) - 5",
        "t**5 + sqrt(t) - 3",
        "t**4 - E",
        "t**3 + sqrt(2)",
    ],
)
def test_the_solutions_are_where_the_sign_changes(text):
    difference = sympy.sympify(text)
    found, _ = solve(difference, T, Region([]), [])
    assert list(map(float, found)) == pytest.approx(crossings(difference), abs=0.003)


@pytest.mark.parametrize(
    "text",
    ["exp(t) - t - 2", "2**t + 3**t - 4", "exp(t) + E*exp(5*t) - 3", "exp(t) + exp(9000*t) - 3"],
)
def test_what_has_a_solution_that_is_not_found_is_refused(text):
    with pytest.raises(Undecided, match="cannot solve"):
        solve(sympy.sympify(text), T, Region([]), [])


def test_a_root_of_a_polynomial_in_exponentials_is_worked_out_and_marked():
    model = symbn.parse("A: 0, 1\nfactor f(A) = exp(t), exp(5t)")
    (root,) = symbn.ask(model, "solve(Z = 3, t)").value
    assert math.exp(root) + math.exp(5 * root) == pytest.approx(3)
    verdicts = [symbn.check(model, "solve(Z = 3, t)", own).verdict for own in ("0.1249", "none")]
    assert verdicts == ["rounded", "wrong"]
