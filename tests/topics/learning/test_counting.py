"""A known graph and full data."""

import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbn
from tests import oracle
from tests.topics.learning import by_hand


@pytest.fixture
def cancer(examples):
    return lambda **how: symbn.learn(examples / "cancer.csv", examples / "cancer.bn", **how)


@pytest.mark.slow
@given(oracle.networks(most=4), st.sampled_from([0, 1, Fraction(1, 3)]), st.data())
def test_tables_are_ratios_of_counts(model, pseudocount, data):
    rows = data.draw(by_hand.cases(model.variables))
    graph, states = by_hand.graph_of(model), by_hand.states_of(model)
    found = symbn.learn(rows, model, pseudocount=pseudocount)
    tables = by_hand.estimate(graph, states, rows, pseudocount)
    assert by_hand.tables_of(found.model) == tables
    likelihood = by_hand.likelihood(graph, states, tables, rows)
    assert oracle.fraction(found.likelihood) == likelihood
    assert oracle.fraction(sympy.exp(found.log_likelihood)) == likelihood
    assert found.is_exact
    assert "The likelihood" in found.render(steps=True)


@given(oracle.networks(most=4), st.booleans(), st.data())
def test_the_likelihood_of_given_tables(model, gaps, data):
    rows = data.draw(by_hand.cases(model.variables, gaps))
    expected = by_hand.likelihood(
        by_hand.graph_of(model), by_hand.states_of(model), by_hand.tables_of(model), rows
    )
    assert oracle.fraction(symbn.score(model, rows, "likelihood")) == expected
    assert oracle.fraction(sympy.exp(symbn.score(model, rows))) == expected


def test_the_likelihood_of_symbols_is_a_closed_form():
    p = sympy.Symbol("p")
    rows = [["Heads", "count"], ["true", 3], ["false", 2]]
    found = symbn.score(symbn.parse("P(Heads) = p"), rows, "likelihood")
    assert sympy.expand(found - p**3 * (1 - p) ** 2) == 0


def test_an_unseen_row_is_undefined_also_in_the_saved_model(cancer, tmp_path):
    found = cancer()
    assert found.undefined == ["P(Cancer | Asbestos=1, Smoking=1)"]
    assert "pseudocount=1" in found.notes[0]
    assert found.as_dict()["tables"][2]["rows"][0]["value"] == "undefined"
    symbn.save(found.model, tmp_path / "learned.bn")
    saved = symbn.load(tmp_path / "learned.bn")
    assert "undefined" in str(symbn.ask(saved, "P(Cancer=1)").value)
    assert symbn.ask(saved, "P(Cancer=1 | Asbestos=0)").value == sympy.Rational(1, 5)


def test_a_pseudocount_may_be_a_symbol(cancer):
    value = symbn.ask(cancer(pseudocount="beta").model, "P(Asbestos=1)").value
    beta = sympy.Symbol("beta")
    assert sympy.cancel(value - (1 + beta) / (5 + 2 * beta)) == 0


@pytest.mark.parametrize(
    ("pseudocount", "question", "value"),
    [
        (0.1, "P(Asbestos=1)", "11/52"),
        (["Asbestos=1: 3", "1"], "P(Asbestos=1)", "4/9"),
        ({"Asbestos=1": 3, "Asbestos": 2}, "P(Asbestos=1)", "2/5"),
        ({"Asbestos": 2}, "P(Smoking=1)", "2/5"),
        ({"Cancer=1 | Smoking=0": 2}, "P(Cancer=1 | Asbestos=0, Smoking=0)", "1/2"),
        ({"Cancer=1 | Smoking=1": 2}, "P(Cancer=1 | Asbestos=0, Smoking=0)", "0"),
    ],
)
def test_a_dirichlet_prior_is_given_entry_by_entry(cancer, pseudocount, question, value):
    assert str(symbn.ask(cancer(pseudocount=pseudocount).model, question).value) == value


def test_counts_stay_exact_past_floats():
    rows = [["A", "count"], *[["true", 10**15 - 1]] * 11, ["false", "0.5"]]
    found = symbn.learn(rows, symbn.parse("A"))
    assert symbn.posterior(found.model, "A")["false"] == sympy.Rational(1, 22 * (10**15 - 1) + 1)


def test_a_long_likelihood_stays_a_product():
    found = symbn.learn([["A", "count"], ["true", 10**9], ["false", 2 * 10**9]], symbn.parse("A"))
    assert found.as_dict()["likelihood"] == "(1/3)**(1000000000)*(2/3)**(2000000000)"
    assert float(found.log_likelihood) == pytest.approx(10**9 * math.log(4 / 27))


@pytest.mark.slow
@pytest.mark.parametrize("file", ["samples.csv", "samples.xlsx"])
def test_a_network_is_recovered_from_its_samples(examples, tmp_path, file):
    model = symbn.load(examples / "sampling.bn")
    symbn.sample(model, samples=4000, seed=1).save(tmp_path / file)
    found = symbn.learn(tmp_path / file)
    assert symbn.equivalent(found.model, model)
    tables = by_hand.tables_of(symbn.learn(tmp_path / file, model).model)
    assert tables == pytest.approx(by_hand.tables_of(model), abs=0.04)


def test_weighted_samples_give_the_posterior(examples, tmp_path):
    model = symbn.load(examples / "sampling.bn")
    run = symbn.sample(model, "P(Cloudy | Wet)", samples=500, seed=1)
    run.save(tmp_path / "samples.csv")
    found = symbn.learn(tmp_path / "samples.csv", model).model
    assert float(symbn.posterior(found, "Cloudy")["true"]) == pytest.approx(run.estimates[0].value)
