"""Answers about normal variables, against sympy's matrices and published values."""

import math
import random
import re
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Matrix, Rational

import symbn
from symbn import gaussian
from symbn.asking.topics import VOCABULARY
from symbn.testing import gaussian_networks, holds, statements
from symbn.topics.gaussian import conditioning, methods
from symbn.topics.gaussian.working import rules
from symbn.working import expressions as ex

SENSORS = symbn.parse("X ~ N(1, 4)\nY ~ N(1 + 2X, 9)\nZ ~ N(Y, 1)\nS := X + Y")
R = Rational


def value(model, question):
    """With working that passes replay, all of which is checked."""
    model = symbn.parse(model) if isinstance(model, str) else model
    found = symbn.ask(model, question)
    assert "not checked" not in found.render(steps=True)
    return found.value


def loadings(model, settings=None):
    """The means, and each variable's multiples of the noises, from the inverse of I - B."""
    names, settings = list(model.equations), settings or {}
    own = [model.equations[name] for name in names]
    kept = sympy.diag(*(int(name not in settings) for name in names))
    arrows = kept * Matrix([[e.weights.get(name, 0) for name in names] for e in own])
    inverse = (sympy.eye(len(names)) - arrows).inv()
    return inverse * Matrix([settings.get(e.name, e.mean.constant) for e in own]), inverse * kept


def conditioned(model, targets, seen, values, world=None, actual=None):
    """Of the `targets` in one world, given what is `seen` in another. None if impossible."""
    names = list(model.equations)
    noise = sympy.diag(*(own.variance for own in model.equations.values()))
    (mean, rows), (other_mean, other_rows) = loadings(model, world), loadings(model, actual)
    a, b = ([names.index(name) for name in own] for own in (targets, seen))
    asked, known = rows[a, :], other_rows[b, :]
    if not seen:
        return mean[a, :], asked * noise * asked.T
    spread, gap = known * noise * known.T, Matrix(values) - other_mean[b, :]
    if spread.det() == 0 and spread * spread.pinv() * gap != gap:
        return None
    gain = asked * noise * known.T * (spread.pinv() if spread.det() == 0 else spread.inv())
    return mean[a, :] + gain * gap, (asked - gain * known) * noise * asked.T


def as_matrices(normal):
    return Matrix(normal.mean), Matrix(normal.covariance)


def test_the_chain_of_koller_and_friedman(examples):
    found = value(symbn.load(examples / "gaussian_chain.bn"), "P(X1, X2, X3)")
    assert found.mean == (1, R(-9, 2), R(17, 2))
    assert found.covariance == ((4, 2, -2), (2, 5, -5), (-2, -5, 8))


def test_the_pupil_of_the_primer():
    model = "X, U, V ~ N(0, 1)\nH := X/2 + U\nY := .7 X + .4 H + V"
    assert value(model, "E(Y[H=2] | X=.5, H=1, Y=1.5)") == R(19, 10)


def test_a_counterfactual_in_symbols():
    model = "U1, U2 ~ N(0, 1)\nX := U1\nZ := aX + U2\nY := bZ"
    a, b, x, z = sympy.symbols("a b x z")
    found = symbn.ask(symbn.parse(model), "E(Y[X=x] | Z=z)")
    assert sympy.cancel(found.value - a * b * x - b * z / (1 + a**2)) == 0
    assert not found.conditions


def test_the_second_number_is_the_variance():
    data = symbn.ask(SENSORS, "P(X, Y | Z=5)").as_dict()["value"]
    covariance = [["20/13", "4/13"], ["4/13", "25/26"]]
    assert data == {"variables": ["X", "Y"], "mean": ["21/13", "64/13"], "covariance": covariance}
    assert symbn.parse("X ~ N(1, sd: 2)") == symbn.parse("X ~ N(1, 4)")


@pytest.mark.parametrize(
    "question",
    ["P(X)", "P(X, Y)", "E(X)", "SD(X)", "Cov(X; Y)", "P(X > 2)", "marginals", "precision(X)"],
)
def test_every_answer_has_the_word_variance(question):
    assert "variance" in symbn.ask(SENSORS, question).text()


@given(gaussian_networks(max_variables=6, positive=False), st.randoms(use_true_random=True))
def test_posteriors_interventions_and_counterfactuals(model, chance):
    names = list(model.equations)
    targets, seen = (chance.sample(names, chance.randint(low, 2)) for low in (1, 0))
    values, (cause,) = [chance.randint(-3, 3) for _ in seen], chance.sample(names, 1)
    evidence = [f"{name}={own}" for name, own in zip(seen, values, strict=True)]
    imagined = [f"{name}[{cause}=2]" for name in targets]
    for asked, after, worlds in (
        (targets, evidence, ()),
        (targets, [f"do({cause}=2)", *evidence], ({cause: 2}, {cause: 2})),
        (imagined, evidence, ({cause: 2},)),
    ):
        question = f"P({', '.join(asked)} | {', '.join(after)})".replace(" | )", ")")
        if (expected := conditioned(model, targets, seen, values, *worlds)) is None:
            with pytest.raises(symbn.ImpossibleEvidence, match="contradicts a definition"):
                symbn.ask(model, question)
        else:
            assert as_matrices(value(model, question)) == expected


@pytest.mark.parametrize("seed", range(4))
def test_stages_of_any_size_agree(seed):
    chance, names = random.Random(seed), [f"X{n}" for n in range(14)]
    model = gaussian.GaussianNetwork(
        gaussian.normal(
            name,
            chance.randint(-2, 2),
            weights={
                own: R(chance.randint(-5, 5), 3) for own in chance.sample(names[:n], min(n, 2))
            },
            variance=chance.randint(1, 3),
        )
        for n, name in enumerate(names)
    )
    *seen, first, second = chance.sample(names, 6)
    expected = conditioned(model, [first, second], seen, [1, 2, 3, 4])
    for model.stage_size in 1, 2, 5, 64:
        found = gaussian.distribution(
            model, [first, second], dict(zip(seen, range(1, 5), strict=True))
        )
        assert as_matrices(found) == expected


@pytest.mark.parametrize("coefficient", ["a", "sqrt(2)", "1/(1 + a)"])
def test_closed_forms_as_coefficients(coefficient):
    model = symbn.parse(f"X ~ N(m, v)\nY ~ N(({coefficient}) X, 1)\nZ ~ N(X + Y, r)")
    mean, covariance = conditioned(model, ["X", "Y"], ["Z"], [sympy.Symbol("z")])
    found = as_matrices(value(model, "P(X, Y | Z=z)"))
    point = dict(zip(sympy.symbols("a m v r z"), (2, 3, 5, 7, 11), strict=True))
    gaps = [*(found[0] - mean).subs(point), *(found[1] - covariance).subs(point)]
    assert all(sympy.simplify(gap) == 0 for gap in gaps)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("E(2 X - Y/3 + 1)", "2"),
        ("Var(X - Y)", "13"),
        ("Cov(X + Y; Z | X=0)", "9"),
        ("SD(Y)", "5"),
        ("Corr(X; Y)", "4/5"),
        ("Corr(X; Z | Y)", "0"),
        ("E(Y | X)", "2*X + 1"),
        ("Var(Z | X, Y, S)", "1"),
        ("E(X | X + Y = 7)", "9/5"),
        ("E(X | X + Y = 7, S = 7)", "9/5"),
        ("E(X | Z=z) where z = 5", "21/13"),
        ("Var(E(Y | X)) + E(Var(Y | X))", "25"),
        ("ATE(X; S)", "3"),
        ("NDE(X; S; Y)", "1"),
        ("NIE(X; S; Y)", "2"),
        ("diff(E(Z | do(X=x)), x)", "2"),
    ],
)
def test_numbers(question, expected):
    assert value(SENSORS, question) == sympy.sympify(expected)


def test_an_answer_says_where_a_symbol_would_make_the_evidence_idle():
    found = symbn.ask(symbn.parse("X ~ N(0, 1)\nZ := a X"), "Var(X | Z=1)")
    assert (found.value, found.conditions) == (0, (sympy.Symbol("a"),))


@pytest.mark.parametrize(
    ("event", "stretches"),
    [
        ("X > 2", [(2, math.inf)]),
        ("3 - 2 X >= 1", [(-math.inf, 1)]),
        ("-1 < X <= 5/2", [(-1, 2.5)]),
        ("X < 0 or X > 3", [(-math.inf, 0), (3, math.inf)]),
        ("abs(X - 1) < 2", [(-1, 3)]),
        ("not (X > 0 xor X > 1)", [(-math.inf, 0), (1, math.inf)]),
        ("X > 2, X < 1", []),
        ("X = 2", []),
    ],
)
def test_probabilities_against_the_integral_of_the_density(event, stretches):
    expected = sum(mpmath.quad(lambda x: mpmath.npdf(x, 1, 2), ends) for ends in stretches)
    assert float(value(SENSORS, f"P({event})")) == pytest.approx(expected)
    as_json = symbn.ask(SENSORS, f"P({event})").as_dict()["value"]
    assert float(sympy.sympify(as_json)) == pytest.approx(expected)


def test_a_far_tail_keeps_its_digits():
    assert symbn.ask(SENSORS, "P(X > 61)").as_dict()["decimal"] == "4.907e-198"
    with pytest.raises(symbn.TooLarge, match="standard deviations"):
        symbn.ask(SENSORS, "P(X > 10^9)")


def test_a_value_that_is_certain():
    assert [value(SENSORS, f"P(S {own} 3 | X=1, Y=2)") for own in (">", ">=", "=")] == [0, 1, 1]


def test_a_standard_deviation_in_symbols_has_no_root():
    assert value("X ~ N(0, sd: s)", "SD(X)") == sympy.Symbol("s")
    assert value("X ~ N(0, s^2)", "SD(X)") == sympy.Symbol("s")
    assert value("X ~ N(s, s^2)", "SD(X)") != sympy.Symbol("s")
    assert value("X ~ N(0, 1)\nY := s X", "SD(Y)") != sympy.Symbol("s")


def test_the_root_of_a_product_of_two_close_numbers():
    assert value("X ~ N(0, 9999988468599999654049)", "SD(X)") ** 2 == 9999988468599999654049


@settings(max_examples=20)
@given(gaussian_networks())
def test_the_precision_matrix_is_the_inverse(model):
    _, covariance = conditioned(model, list(model.equations), [], [])
    assert Matrix(value(model, "precision").precision) == covariance.inv()


@given(st.data(), gaussian_networks(min_variables=3, positive=False))
def test_independence_is_a_partial_covariance_of_zero(data, model):
    own = data.draw(statements(model))
    means = dict(zip(model.equations, loadings(model)[0], strict=True))
    _, covariance = conditioned(
        model, own.left + own.right, own.given, [means[n] for n in own.given]
    )
    expected = covariance[: len(own.left), len(own.left) :].is_zero_matrix
    assert value(model, str(own)) == holds(model, own) == expected
    assert model.holds(own, by_definition=True) == expected


@settings(max_examples=25)
@given(gaussian_networks(min_variables=3, max_variables=4))
def test_all_five_axioms_hold(model):
    report = symbn.check_axioms(model)
    assert report.holds
    assert len(report.tallies) == 5


def test_composition_holds_and_is_put_to_the_test():
    tried = []

    @given(gaussian_networks(min_variables=4, max_variables=4, positive=False))
    def check(model):
        for x, y, w, z in "ABCD", "BACD", "CABD", "DABC":
            for rest in "", f" | {z}":
                if holds(model, f"{x} _|_ {y}{rest}") and holds(model, f"{x} _|_ {w}{rest}"):
                    tried.append(model)
                    assert holds(model, f"{x} _|_ {y}, {w}{rest}")

    check()
    assert len(tried) > 20


def test_intersection_may_fail_without_noise():
    report = symbn.check_axioms(symbn.parse("X ~ N(0, 1)\nY := X\nW := X"))
    assert [own.axiom for own in report.tallies if own.failures] == ["intersection"]


def test_paths_that_cancel(examples):
    model = symbn.load(examples / "cancelling_paths.bn")
    data = symbn.ask(model, "Exercise _|_ Weight").as_dict()
    assert (data["value"], data["polynomials"]) == (False, ["a*b + c"])
    cancelled = symbn.ask(model, "Exercise _|_ Weight where c = -a b").as_dict()
    assert (cancelled["value"], cancelled["guaranteed"]) == (True, False)
    assert "Their determinant is c." in symbn.ask(model, "Exercise _|_ Weight | Food").render(
        steps=True
    )


@settings(max_examples=20)
@given(st.data(), gaussian_networks(positive=False))
def test_an_imap_has_the_same_distribution(data, model):
    order = data.draw(st.permutations(list(model.equations)))
    other = symbn.minimal_imap(model, order)
    assert gaussian.distribution(other, order) == gaussian.distribution(model, order)


GRAPH_QUESTIONS = """markov; moral; cpdag; equivalents; separations; blanket(A); parents(B)
skeleton; topological_order
backdoor(A; B); backdoor_set(B; C); frontdoor(A; C); instruments(B; C)
separators(A; D); paths(A; D); dsep(A _|_ D | B); is_backdoor(A; B | C); reachable(A | B)"""


@settings(max_examples=12)
@given(gaussian_networks(min_variables=4))
def test_questions_about_the_graph_are_as_on_the_bare_one(model):
    bare = symbn.parse("\n".join([*model.equations, *(f"{a} -> {b}" for a, b in model.edges)]))
    for question in re.split(r"\n|; (?![^(]*\))", GRAPH_QUESTIONS):
        ours, theirs = (symbn.ask(own, question) for own in (model, bare))
        assert ours.render(steps=True).split() and symbn.check(bare, question, ours.value).passes
        assert symbn.check(model, question, theirs.value).passes


NEEDING_STATES = """mpe(); map(X); entropy(X); MI(X; Y); parameters; θ(X); sum(X: P(X)); treewidth
bounds(P(Y > 0 | do(X=1))); bounds(E(Y | do(X=1))); identify(P(Y | do(X))); sample(.3, .5)
weight(X=1 | Y=1); transition(X | Y=1); belief(X; 1); 2 * belief(X=1; 1); partition(); calibrate
independent(X > 0; Y > 0); reverse(X -> Y); witness(X _|_ Y); eliminate(P(Y); X); jointree"""


@pytest.mark.parametrize("question", re.split(r"\n|; (?![^(]*\))", NEEDING_STATES))
def test_what_needs_states_is_refused(question):
    with pytest.raises(symbn.SymbnError, match=r"needs tables|continuous"):
        symbn.ask(SENSORS, question)


@pytest.mark.parametrize("word", VOCABULARY.words())
def test_no_word_crashes(word):
    for inside in "", "X", "X=1", "X; Y", "X | Y=1", "X -> Y", "X _|_ Y", "P(X > 0)":
        with suppress(symbn.SymbnError):
            assert symbn.ask(SENSORS, f"{word}({inside})").render(steps=True)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("E(X * Y)", "not linear"),
        ("E(X | Y^2 = 1)", "not linear"),
        ("E(P(Y > 0 | X))", "not linear"),
        ("P(X | Z > 0)", "no longer normal"),
        ("P(X > 0, Y > 0)", "several formulas"),
        ("P(a < X < b)", "sign of"),
        ("P(X | jeffrey(Z=1: .5))", "soft evidence"),
        ("P(Z | X=1, Y=2, S=4)", "S is 3, and not 4"),
        ("P(Z | X, X + Y = 1, S = 2)", "contradicts a definition"),
        ("P(Z | do(X=1), X=2)", "contradicts"),
        ("X _|_ Z | Y, S=1, S=2", "contradicts"),
        ("precision", "S is fixed"),
        ("2 * P(X)", "no number"),
    ],
)
def test_refusals(question, message):
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(SENSORS, question)


@pytest.mark.parametrize("size", [3, 20, 60])
def test_a_contradiction_among_many_observations_is_found(size):
    names = [f"X{n}" for n in range(size)]
    model = symbn.parse(f"W, {', '.join(names)} ~ N(0, 1)\nS := {' + '.join(names)}")
    assert gaussian.distribution(model, "W", dict.fromkeys(names, 1) | {"S": size}).mean == (0,)
    with pytest.raises(symbn.ImpossibleEvidence):
        gaussian.distribution(model, "W", dict.fromkeys([*names, "S"], 1))


def test_too_many_variables_at_once_are_refused(monkeypatch):
    monkeypatch.setattr(conditioning.limits, "JOINT_NORMALS", 2)
    with pytest.raises(symbn.TooLarge, match="at once"):
        symbn.ask(SENSORS, "P(X, Y, Z)")


def test_a_long_chain_needs_few_at_once():
    lines = [f"X{n} ~ N(X{n - 1}, 1)" for n in range(1, 700)]
    lines += (f"Y{n} := X{n}" for n in range(700))
    model = symbn.parse("\n".join(["X0 ~ N(0, 1)", *lines]))
    found = gaussian.distribution(model, "X699", {f"Y{n}": n for n in range(699)})
    assert (found.mean, found.covariance) == ((698,), ((1,),))


@pytest.mark.parametrize("name", rules.RULES)
def test_a_false_step_is_withheld(name, monkeypatch):
    right = rules.RULES[name]

    def one_too_many(conditioned, node):
        found = right(conditioned, node)
        return found and (found[0], ex.Add((found[1], ex.Constant(sympy.S.One))))

    monkeypatch.setitem(rules.RULES, name, one_too_many)
    asked = symbn.ask(SENSORS, "E(Z[Y=1] + X | Z=2, S=1, X + Y = 1)")
    with pytest.raises(symbn.SymbnError, match="withheld"):
        asked.render(steps=True)


def test_a_false_path_is_withheld(monkeypatch):
    right = methods.paths_between
    monkeypatch.setattr(
        methods, "paths_between", lambda *own: [p._replace(top=p.nodes[-1]) for p in right(*own)]
    )
    with pytest.raises(symbn.SymbnError, match="withheld"):
        symbn.ask(SENSORS, "Cov(X; Z)").render(steps=True)


def test_a_false_counterfactual_is_withheld(monkeypatch):
    right = methods.ThreeSteps.of
    monkeypatch.setattr(
        methods.ThreeSteps,
        "of",
        lambda *own: replace(right(*own), result=right(*own).changes[0][1]),
    )
    with pytest.raises(symbn.SymbnError, match="withheld"):
        symbn.ask(SENSORS, "E(Z[X=1] | Y=2)").render(steps=True)


def test_partial_correlations_are_those_of_the_precision_matrix():
    model = symbn.parse("A ~ N(0, 1)\nB ~ N(A, 2)\nC ~ N(A - B/2, 3)")
    inverse = Matrix(gaussian.precision(model).precision)
    for (i, a), (j, b) in combinations(enumerate("ABC"), 2):
        found = gaussian.partial_correlation(model, a, b, set("ABC") - {a, b})
        assert (
            sympy.simplify(found + inverse[i, j] / sympy.sqrt(inverse[i, i] * inverse[j, j])) == 0
        )


@pytest.mark.parametrize("event", ["X in [0, 2]", "X ∈ (0, 2)", "2 X IN [0, 4]", "~(X ∉ [0, 2])"])
def test_brackets_hold_an_interval_and_braces_a_set(event):
    assert float(value(SENSORS, f"P({event})")) == pytest.approx(math.erf(0.5 / math.sqrt(2)))
    assert value(SENSORS, "P(X in {0, 2})") == 0


def test_a_correlation_past_one_is_refused_beside_other_symbols():
    model = symbn.parse("A, B ~ N(0, [[s^2, r s t], [r s t, t^2]])")
    assert symbn.ask(model, "Var(B | A=0) where r = 1").value == 0
    with pytest.raises(symbn.SymbnError, match="negative variance"):
        symbn.ask(model, "Var(B | A=0) where r = 2")


def test_a_certain_value_is_not_standardised():
    shown = symbn.ask(SENSORS, "P(S > 0 | X=1, Y=2)").render("text", steps=True)
    assert "the variance is 0" in shown and "standardising" not in shown


def test_a_symbol_that_stands_for_a_deviation_takes_no_negative_value():
    with pytest.raises(symbn.SymbnError, match="cannot be negative"):
        symbn.ask(symbn.parse("X ~ N(0, s^2)"), "P(X > s) where s = -2")


def test_an_independence_that_fails_for_one_value_is_not_claimed_for_all():
    model = symbn.parse("X ~ N(0, 1)\nY := a X\nZ ~ N(X, 1)\nW ~ N(X, 1)")
    assert not symbn.ask(model, "Z _|_ W | Y where a = 0").value
    shown = symbn.ask(model, "Z _|_ W | Y").text()
    assert "a ≠ 0" in shown and "all values" not in shown


@pytest.mark.parametrize(
    "text", ["U ~ N(0, 1)\nX ~ N(U, 1)", "P(U) = 1/2\nP(X | U) = 1/2\nP(X | ~U) = 1/4"]
)
def test_latents_of_pgmpy_are_hidden(text):
    pytest.importorskip("pgmpy")
    peer = symbn.to_pgmpy(symbn.parse(text))
    peer.latents = {"U"}
    assert symbn.from_pgmpy(peer) == symbn.parse(f"{text}\nhidden U")


def test_a_number_of_pgmpy_that_is_not_finite_is_no_symbol():
    pytest.importorskip("pgmpy")
    peer = symbn.to_pgmpy(symbn.parse("X ~ N(0, 1)"))
    peer.cpds[0].beta[0] = math.nan
    with pytest.raises(symbn.ModelError, match="not finite"):
        symbn.from_pgmpy(peer)


@pytest.mark.parametrize("event", ["X > a", "a*X + Y > 0", "X > a | Y=a", "abs(Y) < a"])
def test_a_value_that_holds_its_own_symbol_goes_in_once(event):
    model, a = symbn.parse("X ~ N(1, 1)\nY ~ N(b + X, a)"), sympy.Symbol("a")
    doubled = symbn.ask(model, f"P({event}) where a = 2*a, b = 1").value
    assert doubled.subs(a, 3) == symbn.ask(model, f"P({event}) where a = 6, b = 1").value
