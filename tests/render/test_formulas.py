"""A formula's text must mean what its tree means. The question language reads it back."""

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbn
from symbn.model.events import Is, Ranging, joined
from symbn.model.variable import Variable
from symbn.render import boxes
from symbn.render.breaking import Ruler
from symbn.render.dialect import Dialect
from symbn.render.documents import render
from symbn.render.formulas import Layout
from symbn.render.linear import linear
from symbn.render.notation import question_text
from symbn.render.style import Style
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.calculator import Calculator
from tests.render.samples import A, B, chance, no, number, plus, times, yes

p, q = sympy.symbols("p q")
AT = {p: sympy.Rational(2, 7), q: sympy.Rational(3, 11)}
MODEL = symbn.parse("P(A) = p\nP(B) = q")
TIMED = symbn.parse("P(U[0]) = 1/2\nP(U[t] | U[t-1]) = .7\nP(U[t] | ~U[t-1]) = .4")

leaves = st.sampled_from(
    [
        *map(number, ("2", "3", "2/4", ".5", "7/3")),
        *map(ex.Constant, (p, q, 1 - p, -q, 2 * p * q / 3, p / (p + q), sympy.Rational(-1, 3))),
    ]
)


def closed_form_text(value):
    return linear(Layout(Dialect("text")).value(value))


def _compounds(inner):
    several = st.lists(inner, min_size=2, max_size=3).map(tuple)
    return st.one_of(
        several.map(ex.Add),
        several.map(ex.Multiply),
        inner.map(ex.Negative),
        st.builds(ex.Divide, inner, leaves | st.tuples(leaves, leaves).map(ex.Multiply)),
        st.builds(ex.Power, inner, st.just(number("2"))),
    )


def read(text):
    return symbn.ask(MODEL, f"0 * (p + q) + ({text}) where p = 2/7, q = 3/11").value


def shown(part, **style):
    return render([rec.remark(part)], Style(**style))


@given(st.recursive(leaves, _compounds, max_leaves=8))
def test_brackets_keep_the_value(expression):
    expected = Calculator().value(expression, {}).subs(AT)
    assert read(question_text(expression)) == expected
    for ascii in False, True:
        assert read(shown(expression, ascii=ascii, width=10_000)) == expected


@given(st.recursive(leaves, _compounds, max_leaves=8))
def test_breaking_a_line_loses_nothing(expression):
    box = Layout(Dialect("text")).formula(expression)
    lines = Ruler(lambda b: len(linear(b)), cuts_leaves=False, slack=2).lines(box, 12)
    assert read(linear(boxes.Row(tuple(lines)))) == Calculator().value(expression, {}).subs(AT)


@pytest.mark.parametrize(
    "value",
    [
        2 * p / (2 * p + 1),
        -p * (1 - q) ** 2 / (3 * q),
        sympy.sqrt(p) / 2 - 1 / sympy.sqrt(q),
        sympy.exp(-p) * q + sympy.E,
        2 - 3 * sympy.log(3) / (4 * sympy.log(2)),
        -(1 - p) * sympy.log(1 - p) / sympy.log(2),
        sympy.log(p) ** 2 + p ** (q + 1) - 2**-q,
    ],
)
def test_closed_forms_keep_their_value(value):
    text = shown(ex.Constant(value), ascii=True)
    assert abs((read(text) - value.subs(AT)).evalf(30)) < 1e-25


def test_closed_forms_are_written_for_reading():
    assert closed_form_text(2 * p / (2 * p + 1)) == "2p / (2p + 1)"
    assert closed_form_text(p**2 * (1 - q)) == "p² (1 - q)"


def test_a_sum_does_not_take_in_the_factor_after_it():
    total = ex.Sum((A,), chance(Ranging(A)))
    assert shown(times(total, chance(yes(B)))) == "(Σ_A P(A)) P(B)"
    assert shown(times(chance(yes(B)), total)) == "P(B) Σ_A P(A)"
    assert shown(ex.Divide(total, chance(yes(B)))) == "(Σ_A P(A)) / P(B)"
    assert shown(ex.Sum((A,), plus(chance(Ranging(A)), number("1")))) == "Σ_A (P(A) + 1)"


@pytest.mark.parametrize(
    ("notation", "values", "ranging"),
    [
        ("not", "P(A | ¬B)", "P(A=* | B)"),
        ("bar", "Pr(a | b̄)", "Pr(A | b)"),
        ("sign", "P(+a | -b)", "P(A | +b)"),
    ],
)
def test_a_true_variable_is_told_from_one_that_ranges(notation, values, ranging):
    assert shown(chance(yes(A), no(B)), notation=notation) == values
    assert shown(chance(Ranging(A), yes(B)), notation=notation) == ranging


def test_a_bound_variable_that_is_true_says_so():
    assert shown(ex.Sum((A,), chance(yes(A), Ranging(A)))) == "Σ_A P(A=true | A)"
    assert shown(ex.Named("f", "12", (yes(A), Ranging(B)))) == "f₁₂(A=true, B)"


def test_names_keep_their_case_where_it_matters():
    event = joined("and", (yes(A), yes(Variable("a")), Ranging(Variable("rain"))))
    assert shown(chance(event), notation="bar") == "Pr(A, a, rain=*)"


def test_the_symbol_of_an_entry_is_shown_as_that_entry():
    symbol = ex.Constant(sympy.Symbol("theta_B_true__A_false"))
    assert shown(times(chance(yes(B), no(A)), symbol)) == "P(B | ¬A) θ(B | ¬A)"
    three = Is(Variable("A", ["true", "false", "unknown"]), "false")
    assert shown(times(chance(yes(B), three), symbol)) == "P(B | A=false) θ(B | A=false)"


@pytest.mark.parametrize(
    ("asked", "echo"),
    [
        ("P(U[41] | U[1..40])", "P(U[41] | U[1..40])"),
        ("P(U[0] | U[1], U[2], U[3], U[4], ~U[5..8])", "P(U[0] | U[1..4], ¬U[5..8])"),
        ("P(U[1..3], U[5..8])", "P(U[1], U[2], U[3], U[5..8])"),
        ("P(U[4], U[3], U[2], U[1])", "P(U[4], U[3], U[2], U[1])"),
        ("map(U[1..4] | U[5..8]=true)", "map(U[1..4] | U[5..8])"),
        ("H(U[0] | U[1..4], U[5..8]=true)", "entropy(U[0] | U[1..4], U[5..8]=true)"),
        ("sum(U[1..4]: P(U[1..5]))", "sum(U[1..4]: P(U[1..4], U[5]))"),
        ("P(U[1..4]=*)", "P(U[1..4]=*)"),
    ],
)
def test_runs_over_time_are_short_and_read_back(asked, echo):
    answer = symbn.ask(TIMED, asked)
    assert answer.question == echo
    assert symbn.ask(TIMED, echo).value == answer.value


@pytest.mark.parametrize(
    ("asked", "printed"),
    [("1/2", "1/2 = 0.5"), ("0.5", "0.5 = 1/2"), ("2/4", "2/4 = 1/2 = 0.5"), ("3", "3")],
)
def test_no_number_stands_twice(asked, printed):
    assert str(symbn.ask(MODEL, asked)) == printed
