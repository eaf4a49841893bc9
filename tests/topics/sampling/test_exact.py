"""The exact questions, against sums over the worlds."""

from fractions import Fraction
from itertools import product

import networkx
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import symbn
from tests import oracle

COPY = "P(X) = 1/3\nP(Y | X) = 1\nP(Y | ~X) = 0"


@pytest.fixture(scope="module")
def sprinkler(examples):
    return symbn.load(examples / "sampling.bn")


def listed(states):
    return ", ".join(f'"{name}"="{state}"' for name, state in states.items())


def joint(model):
    """By the states of all variables, in their order."""
    chances = {}
    for states in product(*(variable.states for variable in model.variables)):
        world = dict(zip(model.tables, states, strict=True))
        chances[states] = Fraction(1)
        for name, table in model.tables.items():
            chances[states] *= oracle.fraction(
                table.row(*(world[parent.name] for parent in table.parents))[world[name]]
            )
    return chances


def with_evidence(model, data):
    """Some states for the last variables, and the weights of the others' states with them."""
    free = data.draw(st.integers(1, len(model.variables)))
    seen = {v.name: data.draw(st.sampled_from(v.states)) for v in model.variables[free:]}
    pairs = joint(model).items()
    weights = {s[:free]: chance for s, chance in pairs if s[free:] == tuple(seen.values())}
    assume(any(weights.values()))
    return model.variables[:free], " | " * bool(seen) + listed(seen), weights


def redrawn(weights, distribution, place):
    after = dict.fromkeys(weights, 0)
    for before, share in distribution.items():
        if share:
            line = [
                s
                for s in weights
                if s[:place] + s[place + 1 :] == before[:place] + before[place + 1 :]
            ]
            for states in line:
                after[states] += share * weights[states] / sum(map(weights.get, line))
    return after


@given(oracle.networks(most=4), st.sampled_from(["systematic", "random"]), st.data())
def test_the_matrix_is_that_of_redrawing_from_the_joint(model, scan, data):
    free, evidence, weights = with_evidence(model, data)
    names = ", ".join(map(str, free))
    answer = symbn.ask(model, f"transition({names}{evidence}; {scan})")
    moves = networkx.DiGraph()
    for before in filter(weights.get, weights):
        row = {before: Fraction(1)}
        if scan == "random":
            each = [redrawn(weights, row, place) for place in range(len(free))]
            row = {after: sum(one[after] for one in each) / len(free) for after in weights}
        for place in range(len(free)) if scan == "systematic" else ():
            row = redrawn(weights, row, place)
        assert {after: oracle.fraction(answer.value[before + after]) for after in weights} == row
        moves.add_edges_from((before, after) for after in row if row[after])
    assert answer.as_dict()["reducible"] is not networkx.is_strongly_connected(moves)
    assert "stationary" in answer.steps.render()


@given(oracle.networks(most=4), st.data())
def test_weighted_samples_have_the_posterior_as_their_distribution(model, data):
    free, evidence, weights = with_evidence(model, data)
    states = data.draw(st.sampled_from(list(weights)))
    sample = {variable.name: state for variable, state in zip(free, states, strict=True)}
    seen = evidence.removeprefix(" | ")
    proposal = f"P({listed(sample)}" + f" | do({seen})" * bool(seen) + ")"
    weight = symbn.ask(model, f"weight({listed(sample)}{evidence})").value
    assert oracle.fraction(weight * symbn.ask(model, proposal).value) == weights[states]


@given(oracle.networks(fewest=2, most=4), st.data())
def test_a_gibbs_draw_is_the_conditional_given_all_others(model, data):
    states = data.draw(st.sampled_from([s for s, chance in joint(model).items() if chance]))
    variable = data.draw(st.sampled_from(model.variables))
    others = {n: state for n, state in zip(model.tables, states, strict=True) if n != variable.name}
    inside = f"({variable}=* | {listed(others)})"
    assert symbn.ask(model, f"gibbs{inside}").value == symbn.ask(model, f"P{inside}").value


def test_a_number_on_a_boundary_goes_to_the_later_state_and_never_to_an_impossible_one():
    model = symbn.parse("X: never, a, nor, b, last\nP(X) = 0, 1/3, 0, 2/3, 0")
    answer = symbn.ask(model, "sample(0, .333, 1/3, 99.9%)")
    assert answer.value == ["X=a", "X=a", "X=b", "X=b"]


@pytest.mark.parametrize(
    ("question", "samples", "unused"),
    [
        (".3, .05, .9, .5, .7", ["Cloudy, Sprinkler, ¬Rain, Wet"], 1),
        (
            ".3, .05, .9 | Wet; order: (Cloudy, Rain, Sprinkler)",
            ["Cloudy, ¬Sprinkler, Rain, Wet"],
            0,
        ),
        (".6, .3, .05, .9, .5 | Cloudy; rejection", [], 1),
        (".6, .3, .05, .9, .5 | Cloudy; rejection, early", ["Cloudy, Sprinkler, ¬Rain, Wet"], 0),
        (".6, .9, .95 | do(Sprinkler)", ["¬Cloudy, Sprinkler, ¬Rain, ¬Wet"], 0),
        (
            ".45, .22, .04, .81 | Sprinkler, Wet; gibbs, start: (Cloudy, Rain)",
            ["¬Cloudy, Sprinkler, ¬Rain, Wet", "Cloudy, Sprinkler, Rain, Wet"],
            0,
        ),
    ],
)
def test_each_method_uses_the_numbers_in_its_own_way(sprinkler, question, samples, unused):
    answer = symbn.ask(sprinkler, f"sample({question})")
    assert (answer.value, answer.as_dict()["unused"]) == (samples, unused)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("estimate(Rain | Wet; (Rain, Wet): 3, ~Wet: 5, (~Rain, Wet))", "3/4"),
        ("estimate(Rain or Wet; (Rain, ~Wet), (~Rain, ~Wet))", "1/2"),
        ("estimate(Rain | Wet; (Sprinkler, Rain): 2, (Sprinkler, ~Rain); weighting)", "11/16"),
        ("estimate(Rain; Rain: w, ~Rain) where w = 3", "3/4"),
        ("weight(Cloudy, Rain | do(Sprinkler), Wet)", "99/100"),
        ("gibbs(Cloudy | do(Sprinkler), Rain)", "4/5"),
        ("transition(Cloudy, Rain -> ~Cloudy, ~Rain | Sprinkler, Wet)", "200/459"),
        ("transition(Rain, Cloudy -> ~Cloudy, ~Rain | Sprinkler, Wet)", "100/567"),
        ("transition(Cloudy, Rain -> ~Cloudy, ~Rain | Sprinkler, Wet; random)", "0"),
    ],
)
def test_values_worked_by_hand(sprinkler, question, value):
    assert symbn.ask(sprinkler, question).value == sympy.Rational(value)


QUESTIONS = [
    "weight(~Sprinkler, Rain | Cloudy, Wet)",
    "gibbs(Cloudy | do(Sprinkler), Rain)",
    "gibbs(Rain=* | Cloudy, Sprinkler, Wet)",
    "transition(Cloudy, Rain, Sprinkler | Wet)",
    "transition(Cloudy, Rain -> ~Cloudy, Rain | Sprinkler, Wet; random)",
    "sample(.3, 1/3, .5, .2, .1 | Wet; gibbs, order: (Rain, Cloudy, Sprinkler), "
    "start: (Cloudy, Rain, Sprinkler))",
    "sample(.6, .3, .05, .9, .5 | Cloudy; rejection, early)",
    "estimate(Rain=* | Wet; (Sprinkler, Rain): 1/2, (Sprinkler, ~Rain); weighting)",
]


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_reads_back_as_it_was_understood(sprinkler, question):
    answer = symbn.ask(sprinkler, question)
    again = symbn.ask(sprinkler, answer.question)
    assert again.as_dict(steps=True) == answer.as_dict(steps=True)
    assert answer.steps


def test_symbols_give_closed_forms():
    model, (p, q) = symbn.parse("P(A) = p\nP(B | A) = q\nP(B | ~A) = 1/2"), sympy.symbols("p q")
    assert symbn.ask(model, "weight(A | B)").value == q
    draw = symbn.ask(model, "gibbs(A | B)")
    assert sympy.cancel(draw.value - 2 * p * q / (2 * p * q + 1 - p)) == 0 and draw.conditions
    assert "stationary" in symbn.ask(model, "transition(A, B; random)").steps.render()
    assert symbn.ask(model, "sample(.4 | B) where p = .3").value == ["¬A, B"]


def test_a_reducible_chain_is_named():
    shown = str(symbn.ask(symbn.parse(COPY), "transition(X, Y)"))
    assert "reducible: from X, Y it can never reach ¬X, ¬Y" in shown


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("weight(Rain | Wet)", "Give a state for Sprinkler"),
        ("weight(~Wet, Rain, Sprinkler | Wet)", "contradicts the evidence"),
        ("weight(Rain or Wet)", "names no one state"),
        ("weight(Rain | jeffrey(Wet: .5))", "no place here"),
        ("gibbs(Rain | Cloudy)", "whole Markov blanket"),
        ("gibbs(Rain | Rain)", "being drawn"),
        ("gibbs(Rain, Wet | Cloudy)", "one variable"),
        ("gibbs(Cloudy | ~Rain, ~Sprinkler, Wet)", "impossible"),
        ("transition(Cloudy | Wet)", "depend on Sprinkler, Rain"),
        ("transition(Cloudy, Wet | Wet)", "in the evidence"),
        ("transition(Cloudy | Rain, Sprinkler; randm)", "Did you mean 'random'"),
        ("transition(Cloudy -> Rain)", "same variables"),
        ("transition()", "written like this"),
        ("sample(.1, .2)", "takes 4 numbers"),
        ("sample(.1, .2, .3, 1)", "less than 1"),
        ("sample(.1, .2, .3 | Wet; forward)", "takes no evidence"),
        ("sample(.1, .2, .3 | Wet; gibbs)", "needs a start"),
        ("sample(.1, .2, .3 | Wet; order: (Rain, Cloudy, Sprinkler))", "before its parent"),
        ("sample(.1, .2, .3 | Wet; order: (Cloudy, Rain))", "must name each"),
        ("estimate(Rain)", "written like this"),
        ("estimate(Rain; Wet)", "needs a state for Rain"),
        ("estimate(Rain; Rain: -1)", "negative"),
        ("estimate(Rain | Wet; (Rain, ~Wet))", "no estimate"),
    ],
)
def test_a_question_without_an_answer_says_why(sprinkler, question, message):
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(sprinkler, question)


def test_a_large_matrix_is_refused_but_its_entries_are_not():
    names = [f"X{n}" for n in range(40)]
    model = symbn.parse("\n".join(f"P({name}) = 1/2" for name in names))
    with pytest.raises(symbn.TooLarge):
        symbn.ask(model, f"transition({', '.join(names)})")
    stay = f"transition(({', '.join(names)}) -> ({', '.join(names)}))"
    assert symbn.ask(model, stay).value == sympy.Rational(1, 2**40)


def test_samples_are_not_rejected_for_an_intervention(sprinkler):
    question = "estimate(Rain | do(Sprinkler); (Sprinkler, Rain), ({}Sprinkler, ~Rain))"
    assert symbn.ask(sprinkler, question.format("")).value == sympy.Rational(1, 2)
    with pytest.raises(symbn.QuestionError, match="not drawn under do"):
        symbn.ask(sprinkler, question.format("~"))


def test_the_working_lists_each_sample_once_in_its_result(sprinkler):
    found = symbn.ask(sprinkler, "sample(.31, .58, .04, .2, .7, .8, .1, .3)")
    assert found.render(steps=True).splitlines()[-3:] == found.text().splitlines()[:3]


SYMBOLIC = "P(A) = p\nP(B | A) = q\nP(B | ~A) = 1/2"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("2 * weight(A | B)", "2*q"),
        ("weight(A | B) where q = 1/2", "1/2"),
        ("gibbs(A | B) / P(A)", "2*q / (2*p*q + 1 - p)"),
        ("gibbs(A | B) + gibbs(B | A) where p = 1/2, q = 1/4", "7/12"),
        ("diff(gibbs(A | B), p)", "2*q / (2*p*q + 1 - p)**2"),
        ("sum(A: gibbs(A | B))", "1"),
        ("1 - transition((B, A) -> (B, A))", "1 - 2*p*q**2 / (2*p*q + 1 - p)"),
        ("2 * estimate(A; A: w, ~A) where w = 3", "3/2"),
        ("diff(estimate(A; A: w, ~A), w)", "1 / (w + 1)**2"),
        ("limit(estimate(A | B; A, ~A; weighting), q -> 1)", "2/3"),
    ],
)
def test_a_number_about_sampling_stands_in_arithmetic_with_its_working(question, value):
    answer = symbn.ask(symbn.parse(SYMBOLIC), question)
    assert sympy.cancel(answer.value - sympy.sympify(value)) == 0
    assert answer.steps[-1].steps[-1].expression.value == answer.value


def test_a_number_about_sampling_can_be_solved_for_and_plotted():
    model = symbn.parse(SYMBOLIC.replace("q", "1/4"))
    assert symbn.ask(model, "solve(gibbs(A | B) = 1/2, p)").value == [sympy.Rational(2, 3)]
    (series,) = symbn.draw(model, plot="gibbs(A | B)").figure.series
    assert all(y == pytest.approx(p / (2 - p)) for p, y in series.pieces[0])


@pytest.mark.parametrize("question", ["2 * transition(A, B)", "2 * sample(.1, .2)"])
def test_a_matrix_or_a_sample_is_no_number(question):
    with pytest.raises(symbn.ParseError, match="whole question"):
        symbn.ask(symbn.parse(SYMBOLIC), question)


@given(oracle.networks(most=3), st.sampled_from(["systematic", "random"]), st.data())
def test_one_entry_is_that_of_the_matrix(model, scan, data):
    free, evidence, weights = with_evidence(model, data)
    names = [variable.name for variable in free]
    before = data.draw(st.sampled_from([states for states in weights if weights[states]]))
    after = data.draw(st.sampled_from(list(weights)))
    old, new = (listed(dict(zip(names, end, strict=True))) for end in (before, after))
    matrix = symbn.ask(model, f"transition({', '.join(map(str, free))}{evidence}; {scan})")
    entry = symbn.ask(model, f"transition(({old}) -> ({new}){evidence}; {scan})")
    assert entry.value == matrix.value[before + after]
