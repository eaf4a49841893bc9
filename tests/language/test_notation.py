"""Every way of writing a question, against sums over the worlds of one small network."""

import contextlib
from collections import namedtuple
from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational as R

import symbn
from symbn import ImpossibleEvidence, ParseError, QuestionError, TooLarge, Undecided, UnknownName

MODEL = symbn.parse("""
Grade: high, mid, low
P(A) = .3
P(B | A) = .9
P(B | ~A) = .2
P(Grade | B) = .5, .3, .2
P(Grade | ~B) = .1, .2, .7
""")
SYMBOLIC = symbn.parse("P(A) = p\nP(B | A) = q\nP(B | ~A) = 1/2")
TIMED = symbn.parse("P(Rain[0]) = 1\nP(Rain[t] | Rain[t-1]) = .7\nP(Rain[t] | ~Rain[t-1]) = .3")
p, q, k = sympy.symbols("p q k")

World = namedtuple("World", "a b grade")
GRADES = ["high", "mid", "low"]


def weight(w):
    b = R(9, 10) if w.a else R(1, 5)
    grade = ([5, 3, 2] if w.b else [1, 2, 7])[GRADES.index(w.grade)]
    return R(3 if w.a else 7, 10) * (b if w.b else 1 - b) * R(grade, 10)


def chance(event, given=lambda w: True):
    worlds = [
        w for w in map(World._make, product([True, False], [True, False], GRADES)) if given(w)
    ]
    return sum(weight(w) for w in worlds if event(w)) / sum(map(weight, worlds))


def value(question, model=MODEL):
    return symbn.ask(model, question).value


SENTENCES = {
    "A;a;+a;A=true;A = T;A==yes;A != false;~~A;(A);'A';𝐴": lambda w: w.a,
    "~A;¬a;-a;−a;!A;not A;NOT A;ā;A=false;A ≠ true": lambda w: not w.a,
    "A, ~B;A and not B;A & ~B;A ∧ ¬B;A && !B;A ∩ ~B;+a, -b": lambda w: w.a and not w.b,
    "A or B;A ∨ B;A ∪ B;not (~A and ~B)": lambda w: w.a or w.b,
    "A xor B;A ⊕ B;A != B": lambda w: w.a != w.b,
    "A iff B;A <-> B;A ⇔ B;A = B": lambda w: w.a == w.b,
    "A implies B;A => B;A -> B;B <- A": lambda w: not w.a or w.b,
    "Grade=low;low;grade=LOW;Grade='low';Grade not in {high, mid}": lambda w: w.grade == "low",
    "Grade != low;~low;not Grade=low;Grade in {high, mid};Grade ∈ {mid, high};Grade ∉ {low}": (
        lambda w: w.grade != "low"
    ),
    "A or B and low;A or (B, low)": lambda w: w.a or (w.b and w.grade == "low"),
    "A or B, low;[A or B] and low": lambda w: (w.a or w.b) and w.grade == "low",
    "Grade=low or not B": lambda w: w.grade == "low" or not w.b,
}


@pytest.mark.parametrize(
    ("text", "holds"), [(t, holds) for texts, holds in SENTENCES.items() for t in texts.split(";")]
)
def test_sentences_on_both_sides_of_the_bar(text, holds):
    assert value(f"P({text})") == chance(holds)
    assert value(f"Pr(mid or A | {text})") == chance(lambda w: w.grade == "mid" or w.a, holds)


NUMBERS = {
    "P(A|B)": R(27, 41),
    "p(a\u00a0∣\tb)": R(27, 41),
    "ℙ(A | B)  # a remark": R(27, 41),
    "P(B | A) * P(A) / P(B)": R(27, 41),
    "P(B | A) P(A) / P(B)": R(27, 41),
    "P(B | A)·P(A) ÷ P(B)": R(27, 41),
    "P(A, B) / (P(A) P(B))": R(90, 41),
    "1 − P(A)²": R(91, 100),
    "-P(A)^2": R(-9, 100),
    "2e-3": R(1, 500),
    "log2(8) + ln(1)": 3,
    "sum(B: P(a, B))": R(3, 10),
    "sum(A, B: P(A) P(B | A) P(high | B))": chance(lambda w: w.grade == "high"),
    "sum(A, B: P(A, B, ~A) P(high | A, ~A))": 0,
    "odds(A)": R(3, 7),
    "odds(A | B)": R(27, 14),
    "P(B | jeffrey(A: .7))": R(69, 100),
    "P(high | jeffrey(Grade=high: .7, Grade=mid: .3))": R(7, 10),
    "P(A | factor(A: 3))": R(9, 16),
    "P(A | factor(A: k))": 3 * k / (3 * k + 7),
    "P(A | likelihood(A: 4, ~A: 1))": R(12, 19),
    "P(A | jeffrey(A: .5), B)": R(9, 11),
    "P(A | B, jeffrey(A: .5))": R(1, 2),
    "P(A | do(B))": R(3, 10),
    "P(high | A, do(B=false))": R(1, 10),
    "limit(P(A | factor(A: k)), k -> oo)": 1,
    "limit(P(A | factor(A: k)), k → ∞)": 1,
    "entropy(A | jeffrey(A: .5))": 1,
    "ENT(A | A)": 0,
    "H(A, B) - H(A) - H(B | A)": 0,
    "MI(A; Grade | B)": 0,
    "KL(P(A=* | A); P(A=* | jeffrey(A: 1/4)))": 2,
    "KL(P(A | A) || P(A | jeffrey(A: 1/4)))": 2,
    "mpe()": R(7, 10) * R(4, 5) * R(7, 10),
    "map(A | B)": R(27, 41),
    "parameters": 7,
    "parameters(A, B)": 3,
}


@pytest.mark.parametrize("question", NUMBERS)
def test_numbers(question):
    assert sympy.cancel(value(question) - NUMBERS[question]) == 0


TRUTHS = {
    "P(A | ~B) < P(A) ≤ P(A | B)": True,
    "P(a, b) = P(a) P(b)": False,
    "P(A) != 30%": False,
    "P(Grade | A, B) = P(Grade | B)": True,
    "P(Grade | B) > P(Grade)": False,
    "dsep(A, B, Grade)": True,
    "dsep(A, Grade, B)": False,
    "dsep(A, {}, {B, Grade})": False,
    "dsep(A, ∅, Grade)": False,
    "dsep(A _|_ Grade | B)": True,
    "dsep(A ⫫ Grade)": False,
}


@pytest.mark.parametrize("question", TRUTHS)
def test_true_or_false(question):
    assert value(question) is TRUTHS[question]


@pytest.mark.parametrize("question", [*NUMBERS, *TRUTHS])
def test_the_question_as_understood_can_be_asked_again(question):
    answer = symbn.ask(MODEL, question)
    again = symbn.ask(MODEL, answer.question)
    assert (again.question, again.value) == (answer.question, answer.value)


def test_a_variable_ranges_if_it_is_starred_or_not_boolean():
    assert dict(value("P(Grade | B)")) == {
        ("high",): R(1, 2),
        ("mid",): R(3, 10),
        ("low",): R(1, 5),
    }
    assert dict(value("P(A=* | B)")) == {("true",): R(27, 41), ("false",): R(14, 41)}
    assert value("P(A | Grade)")["low"] == chance(lambda w: w.a, lambda w: w.grade == "low")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("P(B) where p = 1/10, q = .3", R(12, 25)),
        ("P(A, B) where q = 2p, p = 1/4", R(1, 8)),
        ("P(A | B) where p = 0", 0),
        ("diff(P(B), p)", q - R(1, 2)),
        ("limit(P(A | B), q -> 0)", 0),
        ("P(A) - p", 0),
        ("solve(P(A)^2 = 1/4, p)", [R(1, 2)]),
        ("solve(P(A) = 2, p)", []),
    ],
)
def test_symbols(question, expected):
    assert value(question, SYMBOLIC) == expected


def test_a_name_is_a_variable_then_a_state_then_a_variable_in_another_case():
    model = symbn.parse("X: a, b, c\nP(X) = .1, .2\nP(A) = .3\nP(b) = .4\nP(D) = .5")
    assert [value(f"P({name})", model) for name in "bad"] == [R(2, 5), R(1, 10), R(1, 2)]


def test_variables_may_have_the_names_of_functions():
    model = symbn.parse("P(P) = .5\nP(H | P) = .2\nP(H | ~P) = .4\nP(I) = .1\nP(sum) = .7")
    assert value("P(H | P) + P(I, sum) + H(P)", model) == R(127, 100)


def test_ranges_of_steps():
    assert value("P(Rain[1..3])", TIMED) == R(7, 10) ** 3
    assert value("P(~rain[1..2])", TIMED) == R(3, 10) * R(7, 10)
    assert value("P(Rain[1..2]=false)", TIMED) == R(3, 10) * R(7, 10)


# A $ marks the place that the error must point at.
BAD = [
    (MODEL, "$", ParseError, "the question is empty"),
    (MODEL, "P$(A | B", ParseError, "never closed"),
    (MODEL, "$P(A |)", ParseError, "nothing follows '|'"),
    (MODEL, "$P(A | B | low)", ParseError, "only one bar"),
    (MODEL, "P($A B)", ParseError, "commas between events"),
    (MODEL, "P$[A | B]", ParseError, "round brackets"),
    (MODEL, "P(a, b) / $P(a) P(b)", ParseError, "a / (b c)"),
    (MODEL, "P($A -> B -> low)", ParseError, "Add brackets"),
    (MODEL, "$entorpy(A)", ParseError, "Did you mean 'entropy'?"),
    (MODEL, "P(A | $jefrey(B: .7))", ParseError, "Did you mean 'jeffrey'?"),
    (MODEL, "$MI(A, B)", ParseError, "MI(X; Y | Z)"),
    (MODEL, "P(A | $Grad)", UnknownName, "Did you mean 'Grade'?"),
    (MODEL, "P(Grade=$hihg)", UnknownName, "Did you mean 'high'?"),
    (MODEL, "P($true)", UnknownName, "A=true, B=true"),
    (MODEL, "H($low)", UnknownName, "is a state"),
    (MODEL, "$A", UnknownName, "write P(A)"),
    (MODEL, "P(A) where $x = 1", UnknownName, "has no symbols"),
    (MODEL, "P($A[1])", UnknownName, "Leave out [1]"),
    (MODEL, "P($~Grade)", QuestionError, "Grade != high"),
    (MODEL, "$P(A) / 0", symbn.UndefinedValue, "division by zero"),
    (MODEL, "$P(A | B, ~B)", ImpossibleEvidence, "impossible"),
    (MODEL, "$P(A | likelihood(high: 2))", QuestionError, "every case"),
    (MODEL, "$9^9^9^9", TooLarge, "100,000 digits"),
    (MODEL, "$P(A)^99999999", TooLarge, "100,000 digits"),
    (SYMBOLIC, "$P(A) < P(B)", Undecided, "where"),
    (SYMBOLIC, "P(A) where $r = 1", UnknownName, "The symbols are p, q"),
    (TIMED, "P($Rain)", UnknownName, "as in Rain[1]"),
    (TIMED, "P($rain)", UnknownName, "as in Rain[1]"),
    (TIMED, "P($rain[t])", UnknownName, "as in Rain[1]"),
    (TIMED, "P($Rian[2])", UnknownName, "Did you mean 'Rain[2]'?"),
    (TIMED, "P($Rain_3)", UnknownName, "Did you mean 'Rain[3]'?"),
    (TIMED, "P($Rain[1:3])", ParseError, "Rain[1..3]"),
    (TIMED, "P($Rain[3..1])", UnknownName, "earlier step first"),
    (TIMED, "P($Rain[1..999999])", TooLarge, "100,000 steps"),
]


@pytest.mark.parametrize(("model", "marked", "kind", "words"), BAD, ids=[case[1] for case in BAD])
def test_a_bad_question_gets_one_message_at_the_right_place(model, marked, kind, words):
    with pytest.raises(kind) as caught:
        symbn.ask(model, marked.replace("$", ""))
    assert words in caught.value.message
    assert caught.value.place.start == marked.index("$")


@pytest.mark.parametrize(
    "event",
    ["(" * 5000 + "A" + ")" * 5000, "~" * 5000 + "A", "A" + " " * 10**6],
    ids=["brackets", "signs", "length"],
)
def test_huge_questions_are_refused(event):
    with pytest.raises(TooLarge):
        value(f"P({event})")


def test_a_range_with_thousands_of_digits_is_no_range():
    with pytest.raises(UnknownName):
        value(f'P("Rain[1..{"9" * 5000}]")', TIMED)


def test_a_long_flat_sentence_is_not_nesting():
    assert value(f"P({' or '.join(['A'] * 2000)})") == R(3, 10)


CALLS = ["P", "odds", "sum", "H", "MI", "KL", "mpe", "map", "diff", "limit", "solve", "dsep"]
CALLS += ["do", "jeffrey", "factor", "stationary", "log"]
WORDS = [*"ABpk01*", "Grade", "low", "{}", "A=*", "P(A)", "P(Grade)", "Rain[1]", "parameters"]
SIGNS = [*",|;:=<+-/^∉", "!=", "->", "or", "in", "where", "_|_"]
JUMBLES = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from([*CALLS, "", "~"]), inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(SIGNS), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=500)
@given(st.sampled_from([MODEL, SYMBOLIC, TIMED]), st.sampled_from(CALLS), JUMBLES)
def test_nothing_but_a_symbn_error_comes_from_a_jumbled_question(model, call, text):
    with contextlib.suppress(symbn.SymbnError):
        assert symbn.ask(model, f"{call}({text})").as_dict()["question"]
