"""The samplers, against exact posteriors and the spread of their own estimates."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn.render.notation import evidence_text
from symbn.topics.sampling.at_random import samplers
from tests import oracle

COPY = "P(X) = 1/3\nP(Y | X) = 1\nP(Y | ~X) = 0"
STICKY = "P(X) = 1/2\nP(Y | X) = .95\nP(Y | ~X) = .05"
METHODS = ["rejection", "weighting", "gibbs"]


@pytest.fixture(scope="module")
def sprinkler(examples):
    return symbn.load(examples / "sprinkler.bn")


@settings(max_examples=40)
@given(oracle.networks(most=4), st.sampled_from(METHODS), st.data())
def test_estimates_are_near_the_posterior(model, method, data):
    evidence = data.draw(oracle.evidence(model.variables, soft=method != "rejection"))
    text = evidence_text(evidence)
    try:
        worlds = oracle.posterior(model, evidence)
    except oracle.Impossible:
        with pytest.raises(symbn.QuestionError):
            symbn.sample(model, given=text, method=method, samples=10**8)
        return
    variable = model.variables[0]
    run = symbn.sample(model, f"P({variable}=*)", given=text, method=method, samples=3000, seed=0)
    exact = oracle.marginal(worlds, [variable.name])
    for state, estimate in zip(variable.states, run.estimates, strict=True):
        assert oracle.fraction(estimate.exact) == exact.get((state,), 0)
        near = pytest.approx(float(estimate.exact), abs=5 * estimate.standard_error + 0.005)
        assert run.warnings or estimate.value == near


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "question", "method"),
    [
        (STICKY, "P(X | Y)", "rejection"),
        (STICKY, "P(X | Y)", "weighting"),
        (STICKY, "P(X)", "gibbs"),
    ],
)
def test_the_standard_error_is_the_spread_between_runs(text, question, method):
    model = symbn.parse(text)
    runs = (symbn.sample(model, question, method=method, samples=2500, seed=n) for n in range(80))
    found = [run.estimates[0] for run in runs]
    spread = math.sqrt(np.mean([(e.value - float(e.exact)) ** 2 for e in found]))
    assert np.mean([e.standard_error for e in found]) == pytest.approx(spread, rel=0.2)


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_fixes_the_samples_and_the_estimate_is_theirs(sprinkler, method, monkeypatch):
    def run(seed):
        return symbn.sample(sprinkler, "P(Rain | Wet)", method=method, samples=500, seed=seed)

    rows = list(run(7).rows())
    assert rows != list(run(8).rows())
    weights = Counter()
    for row in rows:
        weights[row[2]] += float(row[4]) if method == "weighting" else 1
    (whole,) = run(7).estimates
    assert whole.value == pytest.approx(weights["true"] / weights.total())
    monkeypatch.setattr(samplers, "_BATCH_CELLS", 12)
    if method != "gibbs":
        assert list(run(7).rows()) == rows
        (in_parts,) = run(7).estimates
        assert in_parts.value == pytest.approx(whole.value)
        assert in_parts.standard_error == pytest.approx(whole.standard_error)


def test_a_run_without_a_seed_tells_the_one_that_it_chose(sprinkler):
    first = symbn.sample(sprinkler, samples=50)
    assert symbn.sample(sprinkler, samples=50, seed=first.seed).as_dict() == first.as_dict()


def test_burn_in_and_thinning_pick_from_the_same_chain(sprinkler):
    def rows(**options):
        return list(symbn.sample(sprinkler, given="Wet", method="gibbs", seed=3, **options).rows())

    assert rows(samples=20, burn_in=7, thin=10) == rows(samples=207, burn_in=0)[16::10]


@pytest.mark.parametrize("method", METHODS)
def test_impossible_evidence_stops_a_sampler_at_once(method):
    chain = symbn.parse(COPY + "\nZ := Y")
    with pytest.raises(symbn.ImpossibleEvidence):
        symbn.sample(chain, given="X, ~Z", method=method, samples=10**8)


def test_evidence_that_is_only_rare_is_not_called_impossible():
    model = symbn.parse("P(X) = 1e-400\nY := X\nP(Z | Y) = 1/4\nP(Z | ~Y) = 1")
    with pytest.raises(symbn.UndefinedValue, match="so rare"):
        symbn.sample(model, given="Y", samples=100)
    (estimate,) = symbn.sample(model, "P(Z | Y)", method="gibbs", seed=1).estimates
    assert estimate.value == pytest.approx(0.25, abs=0.02)


def test_weights_may_be_smaller_than_any_float():
    model = symbn.parse("P(X) = 1/2\nP(Y | X) = 3e-500\nP(Y | ~X) = 1e-500")
    run = symbn.sample(model, "P(X | Y)", seed=1)
    assert run.estimates[0].value == pytest.approx(0.75, abs=0.02)
    assert {str(row[2]) for row in run.rows()} == {"3E-500", "1E-500"}


def test_a_chain_is_called_reducible_only_if_it_is(sprinkler):
    stuck = symbn.sample(symbn.parse(COPY), "P(X)", method="gibbs", samples=200, start="X, Y")
    assert stuck.estimates[0].value == 1 and "reducible" in stuck.warnings[0]
    assert not symbn.sample(sprinkler, given="Wet", method="gibbs", samples=200).warnings


def test_too_many_tied_variables_get_a_warning_of_doubt():
    model = symbn.parse("P(X0) = 1/2\n" + "\n".join(f"X{n + 1} := X{n}" for n in range(30)))
    assert "too many to check" in symbn.sample(model, method="gibbs", samples=5).warnings[0]


def test_a_few_heavy_samples_get_a_warning():
    model = symbn.parse("P(X) = 1/500\nP(Y | X) = 1\nP(Y | ~X) = 1/1000000")
    assert "unreliable" in symbn.sample(model, "P(X | Y)", seed=1).warnings[0]


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("earthquake_joint", "P(Burglary | Alarm)"),
        ("umbrella", "P(Rain[2] | Umbrella[1..2])"),
        ("murder", "P(david | factor(david: k)) where k = 3"),
        ("symbolic_chain", "P(X | Z) where a = .3, b0 = .1, b1 = .8, c0 = 0, c1 = sqrt(2)/2"),
    ],
)
def test_every_kind_of_model_can_be_sampled(examples, name, question):
    model = symbn.load(examples / f"{name}.bn")
    (estimate,) = symbn.sample(model, question, seed=1).estimates
    assert float(estimate.exact) == pytest.approx(float(symbn.ask(model, question).value))
    assert estimate.value == pytest.approx(float(estimate.exact), abs=4 * estimate.standard_error)


def test_the_plot_ends_at_the_estimate(sprinkler):
    run = symbn.sample(sprinkler, "P(Rain | Wet)", samples=1234, seed=1)
    plot = run.plot().figure
    assert plot.series[0].pieces[0][-1] == pytest.approx((1234, run.estimates[0].value))
    assert [line.label for line in plot.references] == ["exact: 509/719"]
