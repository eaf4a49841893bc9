"""A known graph, and data with gaps or hidden variables."""

import math
from fractions import Fraction
from itertools import pairwise

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import symbn
from symbn.topics.learning import em, posteriors
from symbn.topics.learning.estimation import Prior, families_of
from symbn.topics.learning.reading.columns import Reading, load_data
from tests import oracle
from tests.topics.learning import by_hand


@pytest.fixture
def candy(examples):
    return lambda **how: symbn.learn(examples / "candy.csv", examples / "candy.bn", **how)


@st.composite
def problems(draw, most=4, zeros=False):
    model = draw(oracle.networks(2, most, zeros=zeros))
    return model, draw(by_hand.cases(model.variables, gaps=True, most=5))


def parts(model):
    return by_hand.graph_of(model), by_hand.states_of(model), by_hand.tables_of(model)


def is_possible(model, rows):
    return by_hand.likelihood(*parts(model), rows) > 0


@pytest.mark.slow
@given(problems(5), st.sampled_from([0, 0, Fraction(1, 2)]), st.sampled_from([1, 2]))
def test_exact_steps_are_those_of_listing_every_completion(problem, pseudocount, iterations):
    model, rows = problem
    graph, states, tables = parts(model)
    for _ in range(iterations):
        tables = by_hand.em_step(graph, states, tables, rows, pseudocount)
    found = symbn.learn(rows, model, pseudocount=pseudocount, iterations=iterations)
    assert by_hand.tables_of(found.model) == tables


@given(problems(zeros=True))
def test_a_start_with_zeros_works_unless_it_rules_out_a_row_with_a_gap(problem):
    model, rows = problem
    if is_possible(model, rows):
        found = symbn.learn(rows, model, iterations=1)
        assert by_hand.tables_of(found.model) == by_hand.em_step(*parts(model), rows)
    elif not is_possible(model, [case for case in rows if None in case.values()]):
        with pytest.raises(symbn.ImpossibleEvidence, match=r"row \d"):
            symbn.learn(rows, model, iterations=1)


@settings(max_examples=25)
@given(problems(3))
def test_the_likelihood_never_falls(problem):
    model, rows = problem
    graph, states, tables = parts(model)
    likelihoods = [by_hand.likelihood(graph, states, tables, rows)]
    for iterations in 1, 2:
        found = symbn.learn(rows, model, iterations=iterations)
        likelihoods.append(by_hand.likelihood(*parts(found.model), rows))
        assert oracle.fraction(found.likelihood) == likelihoods[-1]
    assert likelihoods == sorted(likelihoods)


@pytest.mark.parametrize("cheap", [0, math.inf], ids=["a plan for each pattern", "one plan"])
@settings(max_examples=30)
@given(problem=problems(5))
def test_steps_in_floats_follow_the_exact_ones_and_never_fall(cheap, problem):
    model, rows = problem
    data = load_data(rows, model, Reading(keeps_blank_rows=True)).data
    start = em.starting_tables(model, (), 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(posteriors, "_CHEAP_PLAN", cheap)
        run = em.converge(data, families_of(model), start, Prior(), most_steps=15)
    graph, states, tables = parts(model)
    for log in run.logs[:3]:
        chances = [(by_hand.chance(graph, states, tables, c), c["count"]) for c in rows]
        assert log == pytest.approx(sum(n * math.log(p) for p, n in chances), abs=1e-9)
        tables = by_hand.em_step(graph, states, tables, rows)
    assert all(after >= before - 1e-9 for before, after in pairwise(run.logs))


@settings(max_examples=25)
@given(problems(3, zeros=True), st.sampled_from([None, 1, 2]), st.sampled_from([0, 1]))
def test_every_run_shows_its_working(problem, iterations, pseudocount):
    model, rows = problem
    assume(is_possible(model, rows))
    found = symbn.learn(rows, model, iterations=iterations, pseudocount=pseudocount)
    assert ("E-step" in found.render(steps=True)) == (found.iterations > 0)
    assert found.as_dict(steps=True)["exact"] == (iterations is not None or not found.iterations)


@settings(max_examples=30)
@given(problems(3), st.data())
def test_the_bound_and_the_divergence_add_up_for_any_q(problem, data):
    model, rows = problem
    graph, states, tables = parts(model)
    chances = {v: data.draw(oracle.rows(v.size)) for v in model.variables}
    rows = [
        case
        for case in rows
        if all(chances[v][v.index(case[v.name])] for v in chances if case[v.name])
    ]
    assume(any(case[name] for case in rows for name in graph))
    q = symbn.Network(symbn.Table.of_values(v, [], row) for v, row in chances.items())
    lower = 0
    for case in rows:
        for world in by_hand.completions(states, case):
            share = by_hand.joint(*parts(q)[::2], world) / by_hand.chance(*parts(q), case)
            if share:
                ratio = by_hand.joint(graph, tables, world) / share
                lower += case["count"] * share * math.log(ratio)
    terms = symbn.elbo(model, rows, q)
    assert float(terms.lower_bound) == pytest.approx(lower, abs=1e-9)
    assert sympy.expand(terms.log_likelihood - terms.lower_bound - terms.divergence) == 0
    assert terms.divergence >= 0
    assert symbn.elbo(model, rows).divergence == 0


def test_q_may_have_symbols():
    model = symbn.parse("P(Z) = 1/2\nP(X | Z) = 3/4\nP(X | ~Z) = 1/4")
    terms = symbn.elbo(model, [{"X": "true"}], symbn.parse("P(Z) = q"))
    at = {sympy.Symbol("q"): sympy.Rational(3, 4)}
    assert terms.divergence.subs(at) == 0
    assert sympy.expand_log(terms.lower_bound.subs(at)) == terms.log_likelihood == -sympy.log(2)


def test_candy_converges_to_its_frequencies_in_floats(candy, examples):
    found = candy()
    # Seven parameters for seven free frequencies: the fit is perfect.
    best = sum(n * math.log(n / 1000) for n in (273, 93, 104, 90, 79, 100, 94, 167))
    assert found.log_likelihood == pytest.approx(best)
    assert float(symbn.score(found.model, examples / "candy.csv")) == pytest.approx(best)
    assert not found.is_exact
    assert found.likelihood is None
    assert "approximate" in found.method


def test_exact_steps_stop_at_the_limit_of_digits(candy, monkeypatch):
    monkeypatch.setattr(symbn.limits, "DIGITS", 1000)
    with pytest.raises(symbn.TooLarge, match=r"iterations=2\. Without the option iterations"):
        candy(iterations=50)
    assert candy(iterations=2).is_exact


def test_one_step_takes_a_symbol_as_its_pseudocount(candy):
    value = symbn.ask(candy(iterations=1, pseudocount="a").model, "P(Bag=1)").value
    assert value.subs(sympy.Symbol("a"), 0) == sympy.Rational(30891, 50440)
    with pytest.raises(symbn.QuestionError, match="iterations=1"):
        candy(pseudocount="a")


def test_a_row_of_only_gaps_counts_in_a_step_but_not_in_the_end():
    rows, model = [["A"], ["true"], ["true"], ["false"], ["?"]], symbn.parse("P(A) = 1/2")
    assert str(symbn.ask(symbn.learn(rows, model, iterations=1).model, "P(A)").value) == "5/8"
    found = symbn.learn(rows, model)
    assert str(symbn.ask(found.model, "P(A)").value) == "2/3"
    assert found.notes == ("rows that show no variable are left out: 1 of 4 cases.",)


@pytest.mark.parametrize("iterations", [None, 1])
def test_a_row_that_only_keeps_its_start_is_named(iterations):
    rows = [["A", "B", "C"], ["true", "true", "true"], ["false", "?", "?"]]
    model = symbn.parse("A -> B -> C")
    note = symbn.learn(rows, model, iterations=iterations).notes[1]
    assert "nothing about P(B | ¬A); P(C | ¬B):" in note
    rows[2][2] = "false"
    assert "nothing" not in " ".join(symbn.learn(rows, model, iterations=iterations).notes)


def test_a_hidden_variable_without_numbers_starts_from_a_seed(examples):
    model = symbn.parse("Bag -> Flavor\nBag -> Wrapper\nBag -> Holes")
    first, again, other = (
        symbn.learn(examples / "candy.csv", model, hidden="Bag", iterations=1, seed=seed).as_dict()
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_symmetric_start_gets_a_note():
    model = symbn.parse("P(Z) = 1/3\nP(X | Z) = 1/2\nP(X | ~Z) = 1/2")
    assert "never tell them apart" in symbn.learn([{"X": "true"}], model).notes[1]


def test_a_row_may_be_less_likely_than_any_float():
    names = [f"X{n}" for n in range(120)]
    lines = (f"P({name} | H) = 1/1000\nP({name} | ~H) = 1/1000" for name in names)
    model = symbn.parse("\n".join(["P(H) = 1/4", *lines]))
    found = symbn.learn([dict.fromkeys(names, "true")], model)
    assert symbn.posterior(found.model, "H")["true"] == sympy.Rational(1, 4)
