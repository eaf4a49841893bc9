"""Each wrong number is worked out here from the tables, and not by the code under test."""

from fractions import Fraction as F
from pathlib import Path

import pytest

import symbn
from benchmarks import _planting as planting
from benchmarks import marking


def ratio(top, rest):
    return top / (top + rest)


ALARM_IF_BURGLARY = 0.95 * 0.002 + 0.94 * 0.998
PLANTED = [
    ("disease_test", "P(Disease | Test)", "0.95", "inverted-conditional", "P(Test | Disease)"),
    ("disease_test", "P(Disease | Test)", "0.00095", "not-normalised", "P(Test)"),
    ("disease_test", "P(Disease | Test)", "95/97", "base-rate-ignored", "prior"),
    ("disease_test", "P(Disease | Test)", "95.5%", "complement", "¬Disease"),
    ("disease_test", "P(Disease | Test)", "0.001", "evidence-ignored", "Test"),
    (
        "disease_test",
        "P(Disease | Test)",
        ratio(0.00095, 0.98 * 0.999),
        "wrong-entry",
        "¬Test | ¬Disease",
    ),
    ("disease_test", "P(Disease | Test)", ratio(0.00002, 0.95 * 0.999), "wrong-entry", "rows"),
    ("disease_test", "P(Disease | Test)", 0.00095 / 0.01998, "wrong-denominator", "¬Disease"),
    ("disease_test", "P(Disease=* | Test)", "0.00095, 0.01998", "not-normalised", "joint"),
    ("disease_test", "P(Test)", "0.01998", "dropped-term", "Disease"),
    ("burglary", "P(Burglary | John, Mary)", "0.01628", "evidence-ignored", "evidence Mary"),
    ("burglary", "P(John | Burglary)", 0.9 * ALARM_IF_BURGLARY, "dropped-term", "¬Alarm"),
    (
        "burglary",
        "P(Burglary, ~Earthquake, Alarm, John)",
        0.001 * 0.998 * 0.9,
        "dropped-factor",
        "Alarm",
    ),
    ("burglary", "parameters", "20", "cells-for-parameters", "k − 1"),
    ("asia", "P(Dyspnoea)", "0.4393105", "assumed-independent", "Either and Bronchitis"),
    (
        "doubtful_neighbour",
        "P(Alarm | likelihood(Alarm: 4, ~Alarm: 1))",
        "0.8",
        "soft-evidence-kind",
        "Jeffrey",
    ),
    (
        "cloth",
        "P(Sold | jeffrey(green: .7, blue: .25, violet: .05))",
        0.13 / 0.305,
        "soft-evidence-kind",
        "likelihoods",
    ),
    ("simpson", "P(Recovery | do(Drug))", "0.78", "seeing-for-doing", "P(Recovery | Drug)"),
    (
        "simpson",
        "P(Recovery | do(Drug)) - P(Recovery | do(~Drug))",
        "-0.0457",
        "seeing-for-doing",
        "cut",
    ),
    ("umbrella", "P(Rain[1] | Umbrella[1..2])", "9/11", "filtering-for-smoothing", "Later"),
    ("two_tests", "map(Sex, Condition | Agree)", "female, ~Condition", "mpe-for-map", "sum"),
    ("symbolic_chain", "P(X | Y)", "a b1", "not-normalised", "P(Y)"),
    ("symbolic_chain", "P(X | Y)", "b1/(b0 + b1)", "base-rate-ignored", "prior"),
    ("murder", "odds(david)", "1/2", "complement", "ratio"),
    ("burglary", "dsep(Burglary _|_ Earthquake | Alarm)", "yes", "collider", "Alarm"),
    ("burglary", "dsep(Burglary _|_ Earthquake)", "no", "collider", "blocks"),
    ("burglary", "dsep(Burglary _|_ Earthquake | John)", "yes", "collider-descendant", "John"),
    ("burglary", "Burglary _|_ Earthquake | Alarm", "yes", "collider", "Alarm"),
    ("burglary", "blanket(Burglary)", "Alarm", "missing-coparents", "Earthquake"),
    ("sampling", "gibbs(Cloudy | Rain, Sprinkler, Wet)", "5/9", "complement", "¬Cloudy"),
]


@pytest.fixture
def checked(examples):
    def check(name, question, answer, **options):
        text = f"{answer:.4g}" if isinstance(answer, float) else answer
        return symbn.check(symbn.load(examples / f"{name}.bn"), question, text, **options)

    return check


@pytest.mark.parametrize(("name", "question", "answer", "cause", "words"), PLANTED)
def test_a_planted_mistake_is_named(checked, name, question, answer, cause, words):
    result = checked(name, question, answer)
    assert result.verdict == "wrong"
    assert any(words in found.message for found in result.causes if found.name == cause)


def test_the_published_causal_effect_was_rounded_early(checked):
    result = checked("simpson", "P(Recovery | do(Drug)) - P(Recovery | do(~Drug))", "0.0502")
    assert (result.verdict, result.causes[0].name) == ("close", "early-rounding")
    assert "2 decimal places" in result.causes[0].message


def test_marginal_maxima():
    joint = symbn.parse("P(A, B):\n true true .35\n true false .25\n false false .4")
    result = symbn.check(joint, "mpe()", "A, ~B")
    assert [cause.name for cause in result.causes] == ["marginal-maxima"]


def test_two_mistakes_need_enough_digits(checked):
    value = 1 - 0.016283729946769937
    result = checked("burglary", "P(Burglary | John, Mary)", f"{value:.6f}")
    assert result.together
    assert [cause.name for cause in result.causes] == ["evidence-ignored", "complement"]
    assert not checked("burglary", "P(Burglary | John, Mary)", f"{value:.2f}").together


@pytest.mark.parametrize("answer", ["0.1234", "0.6", "0.7316", "3/11", "0", "17"])
def test_no_cause_is_guessed(checked, answer):
    assert checked("burglary", "P(Burglary | John, Mary)", answer).causes == []


def test_a_path_that_is_simply_missed_gets_no_cause(checked):
    assert checked("burglary", "dsep(Burglary _|_ John)", "yes").causes == []


def test_a_teacher_can_add_a_mistake(checked):
    def specificity(attempt):
        yield "This is the specificity.", attempt.asking("P(~Test | ~Disease)")

    mistakes = {"specificity": specificity, **symbn.MISTAKES}
    result = checked("disease_test", "P(Disease | Test)", F(49, 50), mistakes=mistakes)
    assert result.as_dict()["causes"][0] == {
        "name": "specificity",
        "message": "This is the specificity.",
    }


def test_a_network_too_large_to_list_its_worlds():
    lines = [f"P(X{n + 1} | X{n}) = .9\nP(X{n + 1} | ~X{n}) = .2" for n in range(12)]
    chain = symbn.parse("\n".join(["P(X0) = .3", *lines]))
    forward = symbn.ask(chain, "P(X12 | X0)").value
    result = symbn.check(chain, "P(X0 | X12)", forward / symbn.ask(chain, "P(X12)").value)
    assert "dropped-factor" in [cause.name for cause in result.causes]


def test_the_joints_are_rounded_before_they_are_normalised():
    model = symbn.parse("P(A) = .37\nP(B | A) = .83\nP(B | ~A) = .3\nP(C) = .61")
    # The joints are .187331 and .11529.
    result = symbn.check(model, "P(A | B, C)", f"{0.19 / (0.19 + 0.12):.4f}")
    assert (result.verdict, result.causes[0].name) == ("close", "early-rounding")


def test_every_mistake_has_a_student_who_makes_it():
    """Those with graphs, factors and messages are made in the tests of their topics."""
    tests = Path(__file__).parents[1]
    texts = [path.read_text(encoding="utf-8") for path in tests.rglob("test_*.py")]
    others = symbn.MISTAKES.keys() - set(planting.NAMES)
    assert set(planting.NAMES) <= symbn.MISTAKES.keys()
    assert [name for name in others if not any(f'"{name}"' in text for text in texts)] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", planting.NAMES)
def test_mistakes_on_random_networks_are_named(name):
    assert marking.named(name, 3)[0] == 3


def test_few_random_answers_get_a_cause():
    wrong, caused = map(sum, zip(*marking.guesses(marking.random_keys(6)), strict=True))
    assert wrong > 500
    assert caused < wrong / 20


def test_odds_turned_over_are_put_down_to_that_first():
    assert symbn.check(symbn.parse("P(A) = .001"), "odds(A)", "999").causes[0].name == "complement"
