"""What the working says: its method, its rules, and where it folds."""

from itertools import pairwise, permutations
from pathlib import Path

import pytest

import symbn
from symbn.working.reference import Reference
from symbn.working.replay import replay

EXAMPLES = Path(__file__).parents[3] / "worked_examples"


def example(name):
    return symbn.load(EXAMPLES / f"{name}.bn")


def rules(answer):
    return [step["rule"] for step in answer.as_dict(steps=True)["steps"] if step["kind"] == "step"]


@pytest.mark.parametrize(
    ("name", "question", "rule"),
    [
        ("disease_test", "P(Test | Disease)", "table look-up"),
        ("disease_test", "P(Disease | Test)", "Bayes' rule"),
        ("disease_test", "P(Test)", "case analysis"),
        ("burglary", "P(John or Mary)", "inclusion–exclusion"),
        ("burglary", "P(Burglary | Earthquake)", "independence"),
        ("burglary", "P(Burglary | John, Mary)", "moving sums inward"),
        ("burglary", "P(Burglary, Earthquake, Alarm, John, Mary)", "chain rule for networks"),
        ("murder", "P(david | factor(david: 3))", "Bayes factor"),
        ("cloth", "P(Sold | jeffrey(green: .7, blue: .25))", "Jeffrey's rule"),
    ],
)
def test_the_method_that_a_person_would_pick(name, question, rule):
    assert rule in rules(symbn.ask(example(name), question))


@pytest.mark.parametrize("method", ["lookup", "product", "forward"])
def test_a_method_that_does_not_fit_is_refused(method):
    with pytest.raises(symbn.QuestionError, match="method"):
        symbn.ask(example("burglary"), "P(Burglary | John)", method=method).render(steps=True)


def test_a_large_network_gets_its_plan():
    names = [f"X{n}" for n in range(400)]
    tables = (f"P({b} | {a}) = .9\nP({b} | ~{a}) = .2" for a, b in pairwise(names))
    model = symbn.parse("\n".join(["P(X0) = .5", *tables]))
    text = symbn.ask(model, "P(X0 | X399)").render(steps=True)
    assert "The largest of the 398 steps" in text
    assert "is left out" in text
    assert text.count("\n") < 40


def test_pruning_is_explained_and_can_be_switched_off():
    model, question = example("burglary"), "P(Burglary | John)"
    pruned = symbn.ask(model, question, method="elimination").render(steps=True)
    whole = symbn.ask(model, question, method="elimination", prune=False).render(steps=True)
    assert "Mary" in pruned
    assert "Sum out Mary" not in pruned
    assert "Sum out Mary" in whole


def test_best_orders_against_all_orders():
    model = example("asia")
    found = symbn.ask(model, "best_order(P(Cancer | Xray, Dyspnoea))")
    hidden, best = found.value, found.as_dict()
    widths = {}
    for order in permutations(hidden):
        text = f"eliminate(P(Cancer | Xray, Dyspnoea); {', '.join(order)})"
        widths[order] = max(map(len, symbn.ask(model, text).value))
    least = min(widths.values())
    assert widths[tuple(hidden)] == least
    assert int(best["largest_factor"]) == 2**least
    assert int(best["ties"]) == list(widths.values()).count(least)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("eliminate(P(Y | Z); X, T)", "f1(Z, T), f2(Z, U, V, W)", "exact"),
        ("eliminate(P(Y | Z); X, T)", "T; W, V, U", "exact"),
        ("eliminate(P(Y | Z); X, T)", "T; U, V", "wrong"),
        ("best_order(P(Y | Z))", "X, U, T, V, W", "exact"),
        ("best_order(P(Y | Z))", "X, T, U, V, W", "wrong"),
        ("best_order(P(Y | Z))", "X, U, T, V", "wrong"),
    ],
)
def test_answers_about_orders(question, answer, verdict):
    assert symbn.check(example("elimination_order"), question, answer).verdict == verdict


def test_an_mpe_of_many_worlds_keeps_its_small_tables():
    text = symbn.ask(example("asia"), "mpe(Dyspnoea)").render(steps=True)
    assert "Tracing the best states back" in text
    assert "left out" not in text


@pytest.mark.parametrize(
    ("question", "arithmetic"),
    [
        ("P(C | A, B)", "1 - (1 - 0.8) · (1 - 0.6) · (1 - 0.1)"),
        ("P(~C | ~A, B)", "(1 - 0.6) · (1 - 0.1)"),
    ],
)
def test_a_noisy_or_shows_its_causes(question, arithmetic):
    model = symbn.parse("P(A) = 0.3\nP(B) = 0.4\nP(C) = noisy_or(A: .8, B: .6, leak: .1)")
    answer = symbn.ask(model, question)
    assert arithmetic in answer.render(steps=True)
    assert not replay(answer.steps, Reference.of(model)).faults


def test_a_sensor_in_the_long_run_is_weighed_by_its_own_table():
    model = example("umbrella")
    answer = symbn.ask(model, "stationary(Umbrella=true)")
    assert ".9 · .5 + .2 · .5" in answer.render(steps=True)
    assert not replay(answer.steps, Reference.of(model)).faults


def test_an_entry_under_a_limit_is_looked_up_and_not_from_above():
    assert rules(symbn.ask(symbn.parse("P(A) = p"), "limit(P(A), p -> 0)"))[0] == "table look-up"


@pytest.mark.parametrize(
    "question",
    [
        "entropy(A | likelihood(~B: .8, B: .1))",
        "limit(P(A, A), p -> 0)",
        "solve(log2(1 / p) = 1/3, p)",
    ],
)
def test_replay_raises_no_false_alarm_on_roots_and_logarithms(question):
    model = symbn.parse("P(A) = 1/sqrt(2)\nP(B | A) = exp(-1)\nP(B | ~A) = .5\nP(C) = p")
    assert "not checked" not in symbn.ask(model, question, detail="full").render(steps=True)


def test_one_case_is_no_case_analysis():
    found = rules(symbn.ask(example("disease_test"), "P(Disease and (Disease or Test))"))
    assert "the two events are the same" in found
    assert "case analysis" not in found


@pytest.mark.slow
@pytest.mark.parametrize(
    "entries",
    [("p^2", "sqrt(p)", "0"), ("log2(3/2)", "2^(-1/3)", "1/3"), ("1e-300", "1-1e-200", "1e-400")],
)
def test_an_entropy_has_working_where_the_laws_of_logarithms_are_hard_to_apply(entries):
    model = symbn.parse("P(A) = {}\nP(B | A) = {}\nP(B | ~A) = {}".format(*entries))
    assert "term by term" in rules(symbn.ask(model, "entropy(A | B)"))


def test_a_number_past_a_hundred_stays_a_fraction_beside_decimal_entries():
    model = symbn.parse("P(A) = .995\nP(B | A) = .9\nP(B | ~A) = .2")
    assert "2 · 1791/2" in str(symbn.ask(model, "2 * odds(A | B)").steps)
