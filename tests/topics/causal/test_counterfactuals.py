"""Counterfactuals and bounds, against models whose every unit is listed."""

import random
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Rational

import symbn
from symbn import causal
from tests.causes import Diagram, Functions, counterfactual_text, joint_text, random_diagram

SUMS = "U: 1..3\nP(U) = 1/2, 1/3, 1/6\nX := U\nY := X + U"
FIRING = "P(U) = 1/2\nP(W) = 1/2\nA := U or W\nB := U\nD := A or B"
TWO = "P(X) = 1/2\nP(Y | X) = 3/4\nP(Y | ~X) = 1/4"
BOW = "X -> Y\nX <-> Y\n"
TRIAL = "P(Y | do(X)) = 16/1000\nP(Y | do(~X)) = 14/1000\n"
SURVEY = "P(X) = 1/2\nP(Y | X) = 2/1000\nP(Y | ~X) = 28/1000\n"
HOMEWORK = """P(X) = 1/2
P(M | X) = .75
P(M | ~X) = .4
P(Y | X, M) = .8
P(Y | X, ~M) = .4
P(Y | ~X, M) = .3
P(Y | ~X, ~M) = .2"""
STRATIFIED = "Z -> X -> Y <- Z\nP(Z) = .3\nP(Y | do(X), Z) = .9\nP(Y | do(X), ~Z) = .5"
LIPIDS = {"0": ".919 0 .081 0", "1": ".315 .139 .073 .473"}
INSTRUMENT = "Z, X, Y: 0, 1\nZ -> X -> Y\nX <-> Y\n"
EFFECT = "P(Y=1 | do(X=1)) - P(Y=1 | do(X=0))"


def value(text, question):
    answer = symbn.ask(symbn.parse(text), question)
    assert "Too large" not in str(answer.steps)
    return answer.value


def random_question(chance, names):
    def settings(depth):
        chosen = chance.sample(names[:-1], chance.choice([1, 1, 2]))
        is_nested = [depth and chance.random() < 0.25 for _ in chosen]
        return tuple(
            (name, settings(0) if nested else chance.choice("01"))
            for name, nested in zip(chosen, is_nested, strict=True)
        )

    def event(is_imagined):
        name = chance.choice(names[-2:] if is_imagined else names)
        return name, settings(1) if is_imagined else (), chance.choice("01")

    events = [event(True), *(event(chance.random() < 0.6) for _ in range(chance.choice([0, 0, 1])))]
    return events, [event(chance.random() < 0.15) for _ in range(chance.randint(0, 2))]


@pytest.mark.parametrize("seed", range(60))
def test_functions_and_noise(seed):
    chance = random.Random(seed)
    diagram = random_diagram(chance, chance.randint(3, 4), 0, has_hidden=False)
    truth, parts = Functions(diagram, seed, 2 + seed % 2), random_question(chance, diagram.names)
    text, question = truth.tables_text(with_noise=True), counterfactual_text(*parts)
    if (expected := truth.probability(*parts)) is None:
        with pytest.raises(symbn.ImpossibleEvidence):
            value(text, question)
    else:
        assert value(text, question) == Rational(expected)


@pytest.mark.parametrize("seed", range(160))
def test_a_value_or_bounds_are_true_of_every_model_behind_the_numbers(seed):
    chance = random.Random(seed)
    diagram = random_diagram(chance, chance.randint(2, 3) + (seed % 8 == 0), 2 * (seed % 2), False)
    truth = Functions(diagram, seed, 3)
    names = diagram.names if len(diagram.names) > 2 else (diagram.names[0], *diagram.names)
    parts = random_question(chance, names)
    if any(len(dict(own[1])) < len(own[1]) for part in parts for own in part):
        parts = [(names[-1], ((names[0], "1"),), "1")], [(names[-1], (), "0")]
    text = truth.tables_text(with_noise=False) if not seed % 2 else diagram.text()
    text += joint_text(diagram.names, truth.joint(diagram.names)) if seed % 2 else ""
    question, expected = counterfactual_text(*parts), truth.probability(*parts)
    if expected is None or (seed % 2 and not (diagram.arrows or diagram.confounded)):
        question, expected = f"P({names[-1]}=1)", truth.probability([(names[-1], (), "1")])
        text = truth.tables_text(with_noise=False)
    try:
        lower, upper = value(text, f"bounds({question})")
    except symbn.SymbnError as error:
        assert "not linear" in str(error) or "set twice" in str(error)
        return
    assert lower <= Rational(expected) <= upper
    if lower == upper:
        assert value(text, question) == lower
    else:
        with pytest.raises(symbn.QuestionError, match="bounds"):
            value(text, question)


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        (SUMS, "P(Y[X=2] = 3)", "1/2"),
        (SUMS, "P(Y[X=2] > 3, Y[X=1] < 4)", "1/3"),
        (SUMS, "P(Y[X=3] > Y | Y > 2)", "2/3"),
        (SUMS, "E(Y[X=3] - Y)", "4/3"),
        (SUMS, "E[Y_{X=1} | Y[do(X=2)] >= 4]", "10/3"),
        (SUMS, "Var(Y[X=3] - Y[X=1])", "0"),
        (SUMS, "Cov(Y[X=1]; Y)", "10/9"),
        (SUMS, "H(X[U=1])", "0"),
        (SUMS, "ETT(X=3, X=1; Y)", "2"),
        (FIRING, "P(~D[A=false] | D)", "1/3"),
        (FIRING, "P(~D[~A] | D)", "1/3"),
        (FIRING, "PN(A; D)", "1/3"),
        (FIRING, "PS(A; D)", "1"),
        (FIRING, "PNS(A; D)", "1/2"),
        (FIRING, "odds(D[A=false] | D)", "2"),
        (HOMEWORK, "NDE(X; Y; M)", "0.32"),
        (HOMEWORK, "NDE(X; M; Y)", "0.32"),
        (HOMEWORK, "NIE(X; Y)", "0.035"),
        (HOMEWORK, "ATE(X; Y) + NIE(~X; Y)", "0.32"),
        (HOMEWORK, "E(Y[X=true, M=M[X=false]])", "0.56"),
        (HOMEWORK, "E(Y[X=true] - Y[X=false])", "0.46"),
        (HOMEWORK, "ETT(X; Y)", "0.46"),
        (TWO, "P(Y[X=true] | X, Y)", "1"),
        (TWO, "P(Y[X=false] | X)", "1/4"),
        (TWO.replace("1/4", "0"), "PN(X; Y)", "1"),
        (TWO.replace("3/4", "p"), "ETT(X; Y)", "p - 1/4"),
        (BOW + TRIAL + SURVEY, "PN(X; Y)", "1"),
        (BOW + TRIAL + SURVEY, "ETT(X; Y)", "1/500"),
        (BOW + TRIAL, "P(~Y | do(X))", "0.984"),
        (FIRING, "P(D[A=0] = 0 | D=1)", "1/3"),
        (STRATIFIED, "P(Y | do(X))", "0.62"),
        (STRATIFIED.replace(".3", "p"), "P(~Y | do(X))", "1/2 - 2*p/5"),
    ],
)
def test_values(text, question, expected):
    assert sympy.expand(value(text, question) - sympy.sympify(expected, rational=True)) == 0


def test_the_three_steps():
    steps = str(symbn.ask(symbn.parse(FIRING), "P(~D[A=false] | D)").steps)
    assert steps.index("Abduction") < steps.index("Action") < steps.index("Prediction")


def test_a_table_of_a_counterfactual():
    table = value(SUMS, "P(Y[X=2] | Y > 2)")
    assert {state: p for (state,), p in table.items() if p} == {
        "4": Rational(2, 3),
        "5": Rational(1, 3),
    }


def test_ignorability_in_the_twin_network():
    model = symbn.parse("Z -> X -> Y <- Z")
    assert symbn.ask(model, "dsep(Y[X=true] _|_ X | Z)").value is True
    assert symbn.ask(model, "Y[X=true] _|_ X").value is False
    assert symbn.ask(model, "dsep(Y[X=true] _|_ Y[X=false] | Z)").value is False


def test_tables_do_not_settle_a_counterfactual():
    with pytest.raises(symbn.QuestionError, match=r"from 0 to 1/3.*bounds"):
        value(TWO, "P(Y[X=false] | X, Y)")
    trial = "X -> Y\nP(Y | do(X)) = 3/4\nP(Y | do(~X)) = 1/4"
    for text in TWO, trial:
        assert value(text, "bounds(P(Y[X=false] | X, Y))") == [0, Rational(1, 3)]


def test_the_drug_of_the_primer():
    assert value(BOW + TRIAL + SURVEY, "bounds(P(~Y[X=false] | X, Y))") == [1, 1]
    assert "no arrows" in symbn.parse(TRIAL + SURVEY).notes[0]
    assert value(TRIAL + SURVEY, "bounds(PN(X; Y))") == [1, 1]


def test_the_lipid_study():
    worlds = [
        (z, y, x, p)
        for z, row in LIPIDS.items()
        for (y, x), p in zip(product("01", "01"), row.split(), strict=True)
    ]
    given = "P(Y, X | Z):\n" + "".join(f"  {z} {y} {x} {p}\n" for z, y, x, p in worlds)
    joint = joint_text("ZYX", {own[:3]: Fraction(own[3]) / 2 for own in worlds})
    for numbers in given, joint, given + "P(Z=1) = .3":
        assert value(INSTRUMENT + numbers, f"bounds({EFFECT})") == [
            Rational(".392"),
            Rational(".78"),
        ]


@pytest.mark.parametrize("seed", range(12))
def test_the_formulas_of_balke_and_pearl(seed):
    diagram = Diagram(("Z", "X", "Y"), (("Z", "X"), ("X", "Y")), (("X", "Y"),))
    joint = Functions(diagram, seed, 4).joint("YXZ")

    def lower(flip):
        def p(y, x, z):
            total = sum(own for world, own in joint.items() if world[2] == z)
            return joint.get((str(int(y) ^ flip), x, z), 0) / total

        return max(
            own
            for a, b in ("01", "10")
            for own in (
                p("1", "1", a) + p("0", "0", b) - 1,
                p("1", "1", a) + p("0", "0", a) - 1,
                p("1", "1", a) - p("1", "1", b) - p("1", "0", b) - p("0", "1", a) - p("1", "0", a),
                p("0", "0", a) - p("0", "1", a) - p("1", "0", a) - p("0", "1", b) - p("0", "0", b),
            )
        )

    found = causal.bounds(symbn.parse(INSTRUMENT + joint_text("YXZ", joint)), EFFECT)
    assert found == (Rational(lower(0)), -Rational(lower(1)))


@pytest.mark.parametrize("seed", range(12))
def test_the_formulas_of_tian_and_pearl(seed):
    truth = Functions(Diagram(("X", "Y"), (("X", "Y"),), (("X", "Y"),)), seed, 4)
    p = {key: Rational(own) for key, own in truth.joint("XY").items()}
    y0, y1 = (Rational(truth.probability([("Y", (("X", x),), "1")])) for x in "01")
    y, head = p["0", "1"] + p["1", "1"], "X, Y: 0, 1\n" + BOW
    survey, trial = joint_text("XY", p), f"P(Y=1 | do(X=1)) = {y1}\nP(Y=1 | do(X=0)) = {y0}\n"
    alike, unlike = p["1", "1"] + p["0", "0"], p["1", "0"] + p["0", "1"]
    assert value(head + survey, "bounds(PNS(X; Y))") == [0, alike]
    assert value(head + survey, "bounds(PN(X; Y))") == [0, 1]
    assert value(head + survey, f"bounds({EFFECT})") == [-unlike, alike]
    assert value(head + trial, "bounds(PNS(X; Y))") == [max(0, y1 - y0), min(y1, 1 - y0)]
    assert value(head + trial, "bounds(PN(X; Y))") == [0, 1]
    both = head + survey + trial
    assert value(both, "bounds(PNS(X; Y))") == [
        max(0, y1 - y0, y - y0, y1 - y), min(y1, 1 - y0, alike, y1 - y0 + unlike),
    ]  # fmt: skip
    assert value(both, "bounds(PN(X; Y))") == [
        max(0, (y - y0) / p["1", "1"]), min(1, (1 - y0 - p["0", "0"]) / p["1", "1"]),
    ]  # fmt: skip
    assert value(both, "bounds(PS(X; Y))") == [
        max(0, (y1 - y) / p["0", "0"]), min(1, (y1 - p["1", "1"]) / p["0", "0"]),
    ]  # fmt: skip


def test_marginals_are_not_taken_for_independent():
    text = BOW + "P(X) = .5\nP(Y) = .6"
    assert "only a part" in symbn.parse(text).notes[0]
    assert value(text, "bounds(P(Y | do(X)))") == [Rational(1, 10), 1]
    assert value(text, "bounds(P(Y | X))") == [Rational(1, 5), 1]


def test_bounds_with_symbols():
    text, (a, b) = BOW + "P(X) = a\nP(Y | X) = b\nP(Y | ~X) = 1/3", sympy.symbols("a b")
    lower, upper = value(text, "bounds(P(Y | do(X)))")
    assert (sympy.expand(lower), sympy.expand(upper)) == (a * b, a * b + 1 - a)
    trial = BOW + "P(Y | do(X)) = a\nP(Y | do(~X)) = 1/2"
    with pytest.raises(symbn.Undecided, match="where"):
        value(trial, "bounds(PNS(X; Y))")
    assert value(trial, "bounds(PNS(X; Y)) where a = .7") == [Rational(1, 5), Rational(1, 2)]


def test_of_a_whole_model_bounds_know_only_what_is_observed():
    text = "P(U) = 1/2\nX := U\nY := X xor U\nhidden U"
    assert value(text, "P(Y | do(X))") == Rational(1, 2)
    assert value(text, "bounds(P(Y | do(X)))") == [0, Rational(1, 2)]


@pytest.mark.parametrize(
    ("text", "question", "message"),
    [
        (BOW + SURVEY, "bounds(P(Y | do(X)) * P(Y | do(~X)))", "not linear"),
        (BOW + SURVEY, "bounds(P(Y | do(X)) / P(Y | do(~X)))", "not linear"),
        (BOW + SURVEY, "bounds(P(Y=* | do(X)))", "Name a state of Y"),
        (HOMEWORK, "bounds(PN(X; Y))", "not linear.*M.*Y"),
        (
            BOW + "Z <-> X\nP(X, Y, Z) = .5\nP(~X, Y, Z) = .5",
            "bounds(P(Y | do(X)))",
            "not linear.*several hidden",
        ),
        (BOW + SURVEY + "P(Y | do(X)) = .9", "bounds(PN(X; Y))", "no model"),
        ("X -> Y\n" + SURVEY + TRIAL, "bounds(PN(X; Y))", "no model"),
        (INSTRUMENT + "P(Z, X, Y):\n 0 1 0 .5\n 1 1 1 .5", f"bounds({EFFECT})", "no model"),
        (BOW, "bounds(P(Y | do(X)))", "needs numbers"),
        ("X -> Y\n" + SURVEY + TRIAL, "ATE(X; Y)", "no model"),
        (BOW + SURVEY + "P(Y | do(X)) = .9", "P(Y | do(X))", "no model"),
        (BOW, "P(Y[X=true])", "no numbers"),
        (BOW + "X, Y: 1..9\nP(Y=1 | do(X=1)) = 0", "bounds(P(Y[X=1] = Y))", "limit"),
        (FIRING, "P(D[A=false] | do(B))", "in which worlds"),
        (FIRING, "P(D[A=false, A=true])", "set twice"),
        (FIRING, "P(D[A or B])", "one state"),
        (FIRING, "P(D[A=B[U=true]])", "of its own"),
        (FIRING, "sum(A: P(D[A]))", "Name a state"),
        (FIRING, "P(D[A=false][B=true])", "one pair"),
        (SUMS, "PN(X; Y=2)", "its control"),
        (SUMS, "PN(X=1, X=2; Y)", "needs an event"),
        (TWO, "NDE(X; Y)", "needs a mediator"),
        (TWO, "H(Y[X=true], Y)", "go together"),
        ("P(X, Y):\n true true 1", "P(Y[X=false])", "needs a network or a causal graph"),
    ],
)
def test_refusals(text, question, message):
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(symbn.parse(text), question)


def test_the_python_functions():
    firing, homework = symbn.parse(FIRING), symbn.parse(HOMEWORK)
    assert causal.counterfactual(firing, "~D[A=false]", "D") == Rational(1, 3)
    assert causal.necessity(firing, "A", "D") == Rational(1, 3)
    assert causal.sufficiency(firing, "A", "D") == 1
    assert causal.necessity_and_sufficiency(firing, "A", "D", {"W": True}) == Rational(1, 2)
    assert causal.average_effect(homework, ("X", False, True), "Y") == Rational("-.46")
    assert causal.effect_on_treated(homework, "X", "Y") == Rational(".46")
    assert causal.direct_effect(homework, "X", "Y", "M") == Rational(".32")
    assert causal.indirect_effect(homework, "X", "Y") == Rational(".035")


GATES = "P(U) = .3\nP(V) = .4\nA := U or V\nD := A xor U"


@pytest.mark.parametrize(
    ("question", "answer", "passes"),
    [
        ("map(D[A=0] | D)", "D[A=false]=false", True),
        ("map(D[A=0] | D)", "~D[A=0]", True),
        ("map(D[A=0] | D)", "D[A=0]", False),
        ("P(D[A=0]=*)", "D[A=0]=false: .7, D[A=0]=true: .3", True),
        ("P(D[A=0]=*)", "P(D[A=0]) = .3, P(~D[A=0]) = .7", True),
        ("P(D[A=0]=*)", "D[A=0]: .7, ~D[A=0]: .3", False),
    ],
)
def test_an_answer_may_name_a_counterfactual(question, answer, passes):
    assert symbn.check(symbn.parse(GATES), question, answer).passes == passes


@pytest.mark.parametrize("question", ["mpe(D[A=0])", "marginals(D[A=0])"])
def test_all_variables_are_not_of_one_world(question):
    with pytest.raises(symbn.QuestionError, match="of which world"):
        symbn.ask(symbn.parse(GATES), question)


def test_bounds_that_only_the_responses_settle_have_working():
    model = symbn.parse("P(U) = p\nP(V) = .4\nX := U or V\nM := X and V\nY := M xor U\nhidden U")
    assert "the two bounds meet" in symbn.ask(model, "bounds(NDE(X; Y))").steps.render()
