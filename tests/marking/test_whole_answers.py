"""A verdict accounts for every part of an answer."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import symbn
from symbn.asking.shapes.words import NewTables, Proof
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key
from tests.marking.casebook import cases, model
from tests.marking.test_kinds import EVERY
from tests.marking.test_kinds import model as model_of_kind

MORE = [
    ("burglary", "P(Burglary | John)"),
    ("burglary", "P(John=* | Alarm=*)"),
    ("burglary", "P(Burglary) < P(John)"),
    ("symbolic_chain", "P(X | Z)"),
    ("symbolic_chain", "X _|_ Z"),
    ("murder", "solve(P(david | factor(david: k)) = 95%, k)"),
    ("umbrella", "map(Rain[1..3] | Umbrella[1..3])"),
    ("sampling", "sample(.31, .58, .04, .2, .7, .8 | Wet; weighting)"),
    ("sampling", "sample(.31, .58, .04, .2 | Sprinkler; rejection)"),
    ("asia", "separators(Smoker; Dyspnoea)"),
    ("three_bits", "mpe()"),
    ("markov_ring", "mpe(C=0)"),
    ("markov_ring", "Z(A=1) / Z"),
    ("markov_ring", "f1(A, B)"),
    ("markov_ring", "eliminate(partition(); A, B)"),
    ("factor_tree", "calibrate"),
    ("ising", "partition()"),
    ("ising", "P(A=* | B=up)"),
]
QUESTIONS = [*((name, question) for name, question, *_ in EVERY), *MORE]
JOINS = ("{}, {}", "{}; {}", "{}\n{}", "{} because {}", "{}, and {}", "{} ({})", "{}. Also {}.")
JOINS += ("{1}, so {0}", "{1}\n{0}", "{} {}", "{} = {}", "{} # {}")


def verdict(*task, **demand):
    try:
        return symbn.check(*task, **demand).verdict
    except symbn.SymbnError:
        return "none"


@pytest.mark.parametrize(("name", "question", "demand", "text", "expected"), cases("answers.txt"))
def test_case(name, question, demand, text, expected):
    word, _, value = (demand or "").partition("=")
    demands = {word: int(value) if value.isdigit() else value} if word else {}
    assert verdict(model(name), question, text, **demands) == expected


def printed_forms(answer):
    """All of it in each style, its value, and the answer without what is said of it."""
    yield from (answer.text(), answer.text(digits=7), answer.value, answer.shape.typed())
    yield from (answer.render(format) for format in ("markdown", "latex"))
    yield from (answer.render(notation=notation) for notation in ("bar", "sign"))
    yield answer.render(ascii=True)
    if isinstance(value := answer.as_dict()["value"], str | bool | list):
        yield value
    if answer.report.remarks and not answer.report.tables:
        yield replace(answer, report=replace(answer.report, remarks=(), conditions=())).text()


@pytest.mark.usefixtures("in_folder_with_data")
@pytest.mark.parametrize(("name", "question"), QUESTIONS)
def test_whatever_symbn_prints_as_an_answer_is_right(name, question):
    own = model_of_kind(name)
    for form in printed_forms(symbn.ask(own, question)):
        assert verdict(own, question, form) in ("exact", "rounded"), form


def false_claims(own):
    """Of any model. Its first variable is neither certain nor impossible."""
    table = next(iter(own.tables.values()), None)
    variable = table.variable if table else own.variables[0]
    event = f"{variable} > 0" if variable.is_continuous else f"{variable}={variable.states[0]}"
    claims = "1 = 2", "0.25 > 0.5", f"P({event}) = 7/5", f"P({event} | {event}) = 0.123"
    return st.sampled_from((*claims, f"P({event}) is 0", f"P({event}) = 1 + P({event})"))


@pytest.mark.slow
@pytest.mark.usefixtures("in_folder_with_data")
@pytest.mark.parametrize(("name", "question"), QUESTIONS)
def test_a_false_claim_never_leaves_an_answer_right(name, question):
    own = model_of_kind(name)
    key = Key(own, whole(question), Options())
    rights = [key.expected.shape.typed(), key.expected.text()]
    rights += (right for *task, right, _ in EVERY if task == [name, question])

    @settings(max_examples=25)
    @given(st.sampled_from(rights), st.sampled_from(JOINS), false_claims(own))
    def holds(right, join, claim):
        # Proofs and tables may have comments, and 0 times anything is 0.
        assume(not ("#" in join and isinstance(key.expected.shape, Proof | NewTables)))
        assume((right, join) != ("0", "{} {}"))
        with suppress(symbn.SymbnError):
            assert not key.check(whole(join.format(right, claim))).passes

    holds()


@pytest.mark.parametrize("last", ["John = 1 = 2", "John > 5", "John + John"])
def test_a_scope_holds_names_and_no_comparisons(last):
    own, question = (
        model_of_kind("burglary"),
        "eliminate(P(John); Mary, Burglary, Earthquake, Alarm)",
    )
    assert verdict(own, question, "Alarm; Earthquake, Alarm; Alarm; John=true") == "exact"
    with pytest.raises(symbn.ParseError):
        symbn.check(own, question, f"Alarm; Earthquake, Alarm; Alarm; {last}")


@pytest.mark.usefixtures("in_folder_with_data")
@pytest.mark.parametrize(("name", "question", "right"), [case[:3] for case in EVERY])
def test_a_true_reason_costs_nothing(name, question, right):
    assert verdict(model_of_kind(name), question, f"{right}\nbecause 1 + 1 = 2") in (
        "exact",
        "rounded",
    )


@given(st.fractions(0, 1, max_denominator=5000), st.integers(-30, 30))
def test_a_tolerance_is_a_distance(value, steps):
    coin, answer = symbn.parse(f"P(A) = {value}"), value + Fraction(steps, 4000)
    assert symbn.check(coin, "P(A)", answer, within="0.005").passes == (abs(steps) <= 20)
    is_near = abs(answer - value) * 100 <= value
    assert symbn.check(coin, "P(A)", answer, within="1%").passes == is_near


@pytest.mark.parametrize(
    ("question", "answer", "cause"),
    [
        ("entropy(Alarm)", "0.01757", "wrong-base"),
        ("MI(John; Alarm)", "0.002576", "wrong-base"),
        ("log(P(Burglary))", "-3", "wrong-base"),
        ("parameters", "31", "joint-for-parameters"),
        ("parameters", "32", "joint-for-parameters"),
        ("P(Burglary | John, Mary)", "<0.716, 0.284>", "complement"),
    ],
)
def test_a_cause_is_named(question, answer, cause):
    assert cause in [own.name for own in symbn.check(model("burglary"), question, answer).causes]


@pytest.mark.usefixtures("in_folder_with_data")
def test_a_log_likelihood_to_another_base():
    result = symbn.check(model_of_kind("two"), 'loglikelihood("data.csv")', "-4.784")
    assert "base 2" in result.causes[0].message
