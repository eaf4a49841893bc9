from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbn

DISEASE = "disease_test", "P(Disease | Test)"
COLOUR = "cloth", "P(Colour | Sold)"
TEST = "disease_test", "P(Disease=* | Test)"
GRID = "disease_test", "P(Test=* | Disease=*)"
CHAIN = "symbolic_chain", "P(Z | X)"
MPE = "burglary", "mpe(John, Mary)"
DSEP = "asia", "dsep(Bronchitis _|_ Cancer | Smoker)"
SOLVE = "murder", "solve(P(david | factor(david: k)) = 95%, k)"
MORAL = "five_nodes", "moral"
IMAP = "five_nodes", "imap(A, B, C, D, E)"
REACH = "burglary", "reachable(Burglary)"


@cache
def model(name):
    return symbn.load(Path(__file__).parents[2] / "worked_examples" / f"{name}.bn")


def checked(case, answer, **demands):
    return symbn.check(model(case[0]), case[1], answer, **demands)


def cases(*groups):
    return [(case, answer) for case, *answers in groups for answer in answers]


EXACT = cases(
    (DISEASE, "95/2093", "190/4186", r"\frac{95}{2093}", r"$\dfrac{95}{2093}$", "95 / 2093."),
    (DISEASE, ".95*.001/(.95*.001+.02*.999)", "0,95·0,001/(0,95·0,001 + 0,02·0,999)", "95/2,093"),
    (DISEASE, "P(d|t) = 95/2093 ≈ 0.045", "=95/2093", "95/2093 (≈ 4.5%)", "95/2093 (0.0454)"),
    (DISEASE, r"\(P(D \mid T) = \frac{0.95 \times 0.001}{0.02093} \approx 4.5\,\%\)", "95 in 2093"),
    (DISEASE, "P(D|T) = P(T|D) P(D) / P(T) = 0.00095/0.02093", "Answer: 95/2093", "x = 95/2093"),
    (DISEASE, "0.95 x 0.001 / 0.02093", "９５/２０９３", "95⁄2093", "95/2093 = 0.0453"),
    (DISEASE, Fraction(95, 2093), sympy.Rational(95, 2093)),
    (("murder", "P(david)"), "0.(6)", r"0.\overline{6}", "⅔", r"\frac23"),
    (("murder", "odds(david)"), "2", "2:1", "2 to 1", "2.0", 2),
    (("burglary", "parameters"), "10", "1 + 1 + 4 + 2 + 2", "10 free parameters", "10 params"),
    (DISEASE, "95/2093 approx 0.045", "95/2093, or about 4.5%"),
    (DSEP, "Yes: P(B, C | S) = P(B | S) P(C | S)"),
    (REACH, "John & Mary & Alarm"),
    (MORAL, "(A,B),(A,C),(B,C),(B,D),(C,D),(E,C)", "{{A,B}, {A,C}, {B,C}, {B,D}, {C,D}, {E,C}}"),
    (IMAP, "(A,B),(A,C),(B,D),(C,D),(C,E)", "A -> {B, C} -> D, C -> E"),
    (("burglary", "best_order(P(Burglary | John))"), "Mary Earthquake Alarm"),
    (
        ("murder", "entropy(Killer)"),
        "log2(3) - 1/3",
        r"\log_2 3 - \frac13 bits",
        "ln(3)/ln(2) - 1/3",
    ),
    (COLOUR, "3/14, 3/14, 4/7", "<3/14; 3/14; 8/14>", "3/14 3/14 4/7", "3/14,3/14,4/7"),
    (COLOUR, "violet: 4/7, green: 3/14, blue: 3/14", "Colour=green: 3/14; blue = 3/14; violet 4/7"),
    (COLOUR, "P(green | Sold) = 3/14, P(Colour=blue | Sold) = 3/14 ≈ .21, P(violet) = 4/7"),
    (
        COLOUR,
        "green 3/14\nblue 3/14\nviolet 4/7",
        {"green": "3/14", "blue": "3/14", "violet": "4/7"},
    ),
    (GRID, ".95, .05, .02, .98", "[[.95, .05], [.02, .98]]", "0,95; 0,05; 0,02; 0,98"),
    (GRID, "(f, t): .05, (t, t): .95, (t, f): .02, (f, f): .98"),
    (
        GRID,
        "P(Test|Disease)=.95; P(~Test|Disease)=.05; P(Test|~Disease)=.02; P(~Test|~Disease)=.98",
    ),
    (CHAIN, "b1 c1 + (1 - b1) c0", "c0 + b1(c1 - c0)", "b_1c_1 + c_0 - b_1c_0", "c₀ + b₁(c₁ − c₀)"),
    (CHAIN, r"\frac{a b_{1} c_1 + a(1-b_1)c_0}{a}"),
    (("murder", "P(david | factor(david: k))"), "2k/(2k + 1)", "1 - 1/(1 + 2*k)"),
    (MPE, "~Burglary, ~Earthquake, Alarm", "Alarm ¬Burglary ¬Earthquake", "(f, f, t)", "F F T"),
    (MPE, "{Burglary: false, Earthquake: no, Alarm: 1}", "-burglary, -earthquake, +alarm, +john"),
    (MPE, "not Burglary and not Earthquake and Alarm", "mpe(John, Mary) = f, f, t"),
    (MPE, "628111260/2084100239"),
    (DSEP, "true", "Yes", "T", "TRUE", "d-separated", "Yes, they are independent.", True),
    (DSEP, "yes, because Smoker blocks the path", "not dependent"),
    (SOLVE, "19/2", "k = 9.5", "{19/2}", "k ∈ {9.5}"),
    (
        REACH,
        "{Alarm, John, Mary}",
        "mary john alarm",
        "John, Mary and Alarm",
        r"R = \{John; Mary; Alarm\}",
    ),
)
ROUNDED = cases(
    (
        DISEASE,
        "4.5%",
        "0.045",
        "0,045",
        "4.54e-2",
        "4,5 %",
        ".04539",
        "5%",
        "≈ 0.045",
        "~4.5 percent",
    ),
    (
        DISEASE,
        "4.54 × 10^-2",
        r"4{,}54\cdot 10^{-2}",
        "4.54×10⁻²",
        "0.045 (4.5%)",
        "0.0453…",
        0.045,
    ),
    (DISEASE, "0.00095/0.0209 = 0.045", "4,539%", "P(Disease | Test): 0.045", 95 / 2093),
    (DISEASE, "0.0454 (3 s.f.)", "0.045 to 3 dp", "4.5% chance", repr(95 / 2093)),
    (MPE, "~Burglary, ~Earthquake, Alarm (0.30)", "~Burglary, ~Earthquake, Alarm, 0.30"),
    (("murder", "entropy(Killer)"), "1.25", "1.252 bits"),
    (TEST, "<0.045, 0.955>", r"\langle 0.045, 0.955 \rangle", "0,045 0,955", "0,045, 0,955"),
    (TEST, "true: 4.5%, false: 95.5%", "α<0.00095, 0.01998> ≈ <0.045, 0.955>", "(.045,.955)"),
    (MPE, "0.3014", "~Burglary, ~Earthquake, Alarm with probability 0.30", "f, f, t (p = 30%)"),
)
CLOSE = cases(
    (DISEASE, "0.0453", "0.04", "0.00095/0.021", "0.04524", "1 - 0.9546", "0.04538939321548017500"),
    (TEST, "0.045, 0.954"),
)
WRONG = cases(
    (DISEASE, "0", "0.0", "0%", "1", "0.046", "95/2094", "4.5", "-0.045", "undefined", "1/22"),
    (DISEASE, "P(Disease | Test)", "P(Test | Disease) P(Disease) / P(Test)", "1*Pr(Disease|Test)"),
    (DISEASE, "1/21 ≈ 0.05", "sum(Disease: 1)"),
    (("murder", "P(david)"), "1", "0.68"),
    (("burglary", "parameters"), "11", "10.4", "9.6", "1,000"),
    (TEST, "0.955, 0.045", "false: 0.045, true: 0.955", "0, 1"),
    (CHAIN, "b1 c1", "1/2"),
    (
        MPE,
        "Burglary, ~Earthquake, Alarm",
        "~Burglary, Alarm",
        "~Burglary, ~Earthquake, Alarm, ~John",
    ),
    (MPE, "f, f, t with probability 0.5"),
    (DSEP, "no", "not independent", "d-connected"),
    (DSEP, "No: 0.46 != 0.264"),
    (MORAL, "(A,B),(A,C),(B,D),(C,D),(C,E)"),
    (IMAP, "(B,A),(A,C),(B,D),(C,D),(C,E)", "A->B, A->C, B->D, E"),
    (MPE, "~Burglary, ~Earthquake, Alarm (0.5)"),
    (SOLVE, "none", "19/2, 3", "9"),
    (REACH, "John, Mary", "∅", "none"),
)
UNREADABLE = cases(
    (DISEASE, "", "?", "no idea", "0.045 or 0.95", "0.045, 0.95", "95/2093 = 0.45", "1/0", "1:22"),
    (DISEASE, r"\frac{95}", r"1\frac{1}{2}", "__import__('os').getcwd()", "0.045 # 0.9", "< 0.05"),
    (DISEASE, "9^9^9^9", "(" * 500 + "1" + ")" * 500, "1" * 10**5, "exp(exp(exp(99)))", "1e999999"),
    (DISEASE, "+".join(f"sqrt({n})" for n in range(2, 60)), "{" * 900, r"\text" * 200),
    (CHAIN, "(a + b0 + b1 + c0 + c1)^9999", "z"),
    (TEST, "0.045", "0,045", "0.1, 0.2, 0.7", "true: .045, true: .955", "maybe: .045, false: .955"),
    (DSEP, "maybe", "yes, no", "true or false", "no, independent"),
    (MPE, "Burglary, ~Burglary", "dunno"),
    (REACH, "John, Marie"),
    (DSEP, "yes, 1 = 1, so no"),
    (IMAP, "A->B, A->C, B,C->D, C->E", "A->B,C; B->D; C->D,E", "{A,B},{A,C},{B,D},{C,D},{C,E}"),
)


def brief(value):
    return value[0] if isinstance(value, tuple) else str(value)[:40]


@pytest.mark.parametrize(
    ("verdict", "case", "answer"),
    [
        (verdict, *case)
        for verdict, group in {
            "exact": EXACT,
            "rounded": ROUNDED,
            "close": CLOSE,
            "wrong": WRONG,
        }.items()
        for case in group
    ],
    ids=brief,
)
def test_verdict(verdict, case, answer):
    assert checked(case, answer).verdict == verdict


@pytest.mark.parametrize(("case", "answer"), UNREADABLE, ids=brief)
def test_what_cannot_be_read_gets_no_verdict(case, answer):
    with pytest.raises(symbn.SymbnError):
        checked(case, answer)


@given(st.fractions(0, 1, max_denominator=2000).filter(bool), st.integers(2, 6))
def test_rounding_agrees_with_the_decimal_module(value, digits):
    coin = symbn.parse(f"P(A) = {value}")
    up, down, cut = (
        Context(digits, mode).divide(Decimal(value.numerator), Decimal(value.denominator))
        for mode in (ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_DOWN)
    )
    for rounded in up, down:
        assert symbn.check(coin, "P(A)", rounded).verdict == (
            "exact" if rounded == value else "rounded"
        )
    if cut not in (up, down):
        assert symbn.check(coin, "P(A)", cut).verdict == "close"
    beyond = up + 2 * Decimal(1).scaleb(up.adjusted() - digits + 1)
    assert not symbn.check(coin, "P(A)", beyond).passes


@pytest.mark.parametrize(
    ("answer", "demand", "verdict"),
    [
        ("0.045", {"digits": 3}, "close"),
        ("4.54%", {"digits": 3}, "rounded"),
        ("0.045", {"decimals": 3}, "rounded"),
        ("0.045", {"decimals": 4}, "close"),
        ("0.04539", {"exact": True}, "close"),
        ("95/2093", {"exact": True}, "exact"),
    ],
)
def test_a_teacher_can_demand_precision(answer, demand, verdict):
    assert checked(DISEASE, answer, **demand).verdict == verdict


def test_a_zero_that_a_spreadsheet_dropped_costs_nothing():
    assert symbn.check(symbn.parse("P(A) = .45001"), "P(A)", "0.45", digits=4).verdict == "rounded"


def test_closed_forms_that_agree_at_many_points_still_differ():
    coin = symbn.parse("P(A) = p")
    answer = "p + (2p - 1)(3p - 1)(4p - 1)(5p - 1)(10p - 1)(5p - 2)(8p - 1)/10^60"
    result = symbn.check(coin, "P(A)", answer)
    assert result.verdict == "wrong"
    point = result.differs_at["p"]
    assert 0 <= point <= 1
    assert symbn.ask(coin, f"{answer} where p = {point}").value != point


def test_every_tied_assignment_is_right():
    coins = symbn.parse("P(A) = 1/2\nP(B | A) = 1/4\nP(B | ~A) = 3/4")
    answers = "A, ~B", "~A, B", "A, B"
    assert [symbn.check(coins, "mpe()", a).verdict for a in answers] == ["exact", "exact", "wrong"]


@pytest.mark.slow
def test_an_answer_of_thousands_of_digits():
    tiny = symbn.parse("P(A) = (2/3)^10000")
    right = symbn.ask(tiny, "P(~A)").as_dict()["value"]
    assert len(right) > 2 * 4300
    assert symbn.check(tiny, "P(~A)", right).verdict == "exact"
