"""Answers about causes as students give them, and their derivations."""

import random

import pytest

import symbn
from tests.causes import effect_text, random_diagram

FORK = "Z -> X -> Y <- Z"
FRONT_DOOR = "X -> M -> Y\nX <-> Y"
SMOKING = "Smoking -> Tar -> Cancer\nSmoking <- Gene -> Cancer\nhidden Gene"
NAPKIN = "W -> Z -> X -> Y\nW <-> X\nW <-> Y"
BOW = "X -> Y\nX <-> Y"
PRIMER = "B -> A -> X -> W -> Y\nB -> Z -> X\nC -> Z -> Y\nC -> D -> Y"
SURVEY = BOW + "\nP(X) = .5\nP(Y | X) = 2/3\nP(Y | ~X) = .2"
MEASURED = (
    FRONT_DOOR
    + """
P(X) = .3
P(M | X) = .9
P(M | ~X) = .2
P(Y | X, M) = .8
P(Y | X, ~M) = .5
P(Y | ~X, M) = .4
P(Y | ~X, ~M) = .1"""
)
EFFECT, OF_CONTROL = "identify(P(Y | do(X)))", "identify(P(Y | do(~X)))"
BOUNDS = "bounds(P(Y | do(X)))"


def check(text, question, answer):
    return symbn.check(symbn.parse(text), question, answer)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        (FORK, EFFECT, "sum(Z: P(Z) P(Y | Z, X))"),
        (FORK, EFFECT, "Σ_z P(y|x,z)P(z)"),
        (FORK, EFFECT, "∑z P(y | x, z) · P(z)"),
        (FORK, EFFECT, "sum over z of P(y|x,z) p(z)"),
        (FORK, EFFECT, r"$\sum_{z} P(Y=y \mid X=x, Z=z)\,P(Z=z)$"),
        (FORK, EFFECT, "P(y|do(x)) = sum_z P(x,y,z)/P(x|z)"),
        (FORK, EFFECT, "P(Y|X,Z)P(Z) + P(Y|X,~Z)(1 - P(Z))"),
        (FORK, EFFECT, "Yes, it is identifiable: Σ_z P(y|x,z)P(z)"),
        (FORK, EFFECT, "Σ_z P(y|do(x),z)P(z|do(x)) = Σ_z P(y|x,z)P(z)"),
        (FORK, EFFECT, "Σ_z P(y|x,z)P(z), by the back-door criterion"),
        (FORK, OF_CONTROL, "Σ_z P(y|x,z)P(z)"),
        (FORK, EFFECT, "P(y|x,z)P(z) + P(y|x,z')P(z')"),
        (FORK, EFFECT, "P(y|x,z)P(z) + P(y|x,z̄)P(z̄)"),
        (FORK, EFFECT, "P(Y=1|X=1,Z)P(Z) + P(Y=1|X=1,Z=0)P(Z=0)"),
        (FRONT_DOOR, EFFECT, "Σ_m P(m|x) [P(y|m,x)P(x) + P(y|m,x')P(x')]"),
        (FRONT_DOOR, EFFECT, r"\sum_m P(m|x) \sum_{x^\prime} P(y|m,x^\prime)P(x^\prime)"),
        (MEASURED, "P(Y | do(X))", "Σ_m Σ_x' P(y|x',m)P(x')P(m|x) = 0.49"),
        (MEASURED, "ATE(X; Y)", "ATE = 0.21"),
        (MEASURED, "ATE(X; Y)", "The average treatment effect is 0.21"),
        (SURVEY, BOUNDS, "between 33 and 83%"),
        ("X1 -> Y", "identify(X1; Y)", "P(y | x_1)"),
        (FORK, OF_CONTROL, "Σ_z P(y|¬x,z)P(z)"),
        (FORK, OF_CONTROL, "P(Y|do(X)) = Σ_Z P(Y|X,Z)P(Z)"),
        (FORK, "identify(X; Y)", "Σ_Z P(Y|X,Z)P(Z)"),
        (FRONT_DOOR, EFFECT, "Σ_m P(m|x) Σ_x' P(y|x',m) P(x')"),
        (FRONT_DOOR, EFFECT, r"\sum_{m, x'} P(y | X=x', m) P(m | x) P(X=x')"),
        (FRONT_DOOR, "identify(X; Y)", "Σ_{x′} P(x′) Σ_m P(y|x′,m) P(m|x)"),
        (SMOKING, "identify(Smoking; Cancer)", "Σ_t P(t|s) Σ_s' P(c|s',t) P(s')"),
        (NAPKIN, EFFECT, r"\frac{\sum_w P(x,y|w,z)P(w)}{\sum_w P(x|w,z)P(w)}"),
        (PRIMER, EFFECT, "Σ_{a,z} P(y|x,a,z) P(a,z)"),
        (PRIMER, EFFECT, "Σ_w P(w|x) Σ_x' P(y|x',w) P(x')"),
        (BOW, EFFECT, "not identifiable"),
        (BOW, EFFECT, "No, the effect is not identifiable."),
        (BOW, EFFECT, "false"),
        (PRIMER, "backdoor(D, W; Y)", "{C, X} or {Z}"),
        ("X -> Y", "backdoor(X; Y)", "the empty set"),
        (BOW, "backdoor(X; Y)", "none"),
        (PRIMER, "is_backdoor(X; Y | Z)", "no"),
        (PRIMER, "instruments(X; Y)", "A given B; B | Z, D; C (given D, Z)"),
        ("Z -> X\n" + BOW, "instruments(X; Y)", "Z"),
        (BOW, "instruments(X; Y)", "there are no instruments"),
        (NAPKIN, "paths(X; Y)", "X -> Y; X <-> W <-> Y; X - Z - W - Y"),
        (SURVEY, BOUNDS, "[1/3, 5/6]"),
        (SURVEY, BOUNDS, "between 0.333 and 0.833"),
        (SURVEY, BOUNDS, "33.3% to 83.3%"),
        (SURVEY, BOUNDS, "1/3 ≤ P(Y | do(X)) ≤ 5/6"),
        (SURVEY, BOUNDS, "P(Y | do(X)) ∈ [1/3,5/6]"),
        (SURVEY, BOUNDS, "upper bound: 5/6, lower bound: 1/3"),
        (SURVEY, BOUNDS, "[1/3, 5/6] ≈ [0.33, 0.83]"),
    ],
)
def test_right_answers(text, question, answer):
    assert check(text, question, answer).passes


@pytest.mark.parametrize(
    ("text", "question", "answer", "why"),
    [
        (FORK, EFFECT, "P(y|x)", "seeing-for-doing"),
        (FORK, EFFECT, "Σ_z P(y|x,z)P(z|x)", "weighted-by-treated"),
        (FORK, EFFECT, "Σ_z P(y|x,z)", "In this model"),
        (FORK, EFFECT, "Σ_z P(y|¬x,z)P(z)", "In this model"),
        (FORK, EFFECT, "P(y|x) = Σ_z P(y|x,z)P(z)", "In this model"),
        (FORK, EFFECT, "P(y|do(x))", "still has do"),
        (FORK, EFFECT, "not identifiable", "is identifiable"),
        (FRONT_DOOR, EFFECT, "Σ_m P(y|x,m)P(m)", "adjusted-for-mediator"),
        (FRONT_DOOR, EFFECT, "Σ_{m,x} P(m|x) P(y|x,m) P(x)", "In this model"),
        (PRIMER, EFFECT, "Σ_z P(y|x,z)P(z)", "adjusted-for-collider"),
        (SMOKING, "identify(Smoking; Cancer)", "Σ_g P(c|s,g)P(g)", "Gene, which is hidden"),
        (NAPKIN, EFFECT, "P(y|x)", "In this model"),
        (BOW, EFFECT, "P(y|x)", "In this model"),
        (PRIMER, "backdoor(X; Y)", "{Z}", "adjusted-for-collider"),
        (PRIMER, "backdoor(X; Y)", "{A, Z}", "leaves out"),
        (PRIMER, "backdoor(X; Y)", "{A, B, Z}", "not minimal"),
        (PRIMER, "backdoor(X; Y)", "{A, Z, W}", "W is a descendant of X"),
        (PRIMER, "is_backdoor(X; Y | Z)", "yes", "adjusted-for-collider"),
        (PRIMER, "frontdoor(X; Y)", "{}", "X -> W -> Y avoids"),
        (PRIMER, "instruments(X; Y)", "A", "is open"),
        (NAPKIN, "paths(X; Y)", "X -> Y; X - Z - W - Y", "leaves out X <-> W <-> Y"),
        (SURVEY, BOUNDS, "[1/3, 2/3]", "upper bound is wrong"),
        (SURVEY, BOUNDS, "[5/6, 1/3]", "Both"),
        (MEASURED, "ATE(X; Y)", "-0.21", "reversed-difference"),
        (PRIMER, "backdoor_set(X; Y)", "Z", "adjusted-for-collider"),
    ],
)
def test_wrong_answers(text, question, answer, why):
    result = check(text, question, answer)
    assert result.verdict == "wrong"
    assert why in repr(result)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        (FORK, EFFECT, "identifiable"),
        (FORK, EFFECT, "yes"),
        (FORK, EFFECT, "Σ_z P(y|x,z)P(z), since Y _|_ X | Z by rule 2"),
        (FORK, EFFECT, "Σ_q P(y|x,q)P(q)"),
        (FORK, EFFECT, "Σ_z P(y|x,z)P(z) or P(y|x)"),
        (FORK, OF_CONTROL, "Σ_Z P(Y|X,Z)P(Z)"),
        (BOW, "paths(X; Y)", "X - Y"),
        (SURVEY, BOUNDS, "1/3"),
        (MEASURED, "ATE(X; Y)", "ETT = 0.21"),
        (MEASURED, "ATE(X; Y)", "the direct effect is 0.21"),
        (MEASURED, "ATE(~X; Y)", "a decrease of 0.21"),
        (MEASURED, "ATE(X; Y)", "it reduces the chance by 0.21"),
        (SURVEY, BOUNDS, "1/3 ≤ P(Y | X) ≤ 5/6"),
    ],
)
def test_answers_for_a_person(text, question, answer):
    with pytest.raises(symbn.SymbnError):
        check(text, question, answer)


INSTRUMENT = "Z -> X -> Y <- W\nX <-> Y\nW <-> X"


@pytest.mark.parametrize(
    ("text", "question", "answer", "is_open"),
    [
        (INSTRUMENT, "dsep(Z _|_ Y | X)", "No, because Z -> X <-> Y", True),
        (INSTRUMENT, "dsep(Z _|_ Y | X)", "No, because Z → X ↔ W → Y", True),
        (INSTRUMENT, "dsep(Z _|_ Y | X)", "No, although Z -> X -> Y", False),
        (INSTRUMENT, "dsep(Z _|_ Y | X, W)", "No, because Z -> X <- U -> Y", True),
        (INSTRUMENT, "is_backdoor(X; Y | W)", "No, because X <-> Y", True),
        (INSTRUMENT, "is_instrument(Z; X; Y)", "Yes, because Z -> X <-> Y", False),
        (PRIMER, "is_backdoor(X; Y | Z)", "No, because X <- A <- B -> Z <- C -> D -> Y", True),
        (PRIMER, "is_backdoor(X; Y | Z, C)", "Yes, because X <- Z -> Y", False),
        (FRONT_DOOR, "is_frontdoor(X; Y | M)", "Yes, because X <-> Y <- M", False),
        (FRONT_DOOR, "is_frontdoor(X; Y | M)", "Yes, because M <- X <-> Y", False),
        (SMOKING, "is_backdoor(Smoking; Cancer)", "No, because Smoking <- Gene -> Cancer", True),
        (SMOKING, "is_backdoor(Smoking; Cancer)", "No, because Smoking <-> Cancer", True),
    ],
)
def test_a_path_beside_an_answer_is_checked(text, question, answer, is_open):
    right, wrong = ("open", "blocked") if is_open else ("blocked", "open")
    assert check(text, question, f"{answer} is {right}").verdict == "exact"
    with pytest.raises(symbn.SymbnError, match=f"this path is {right}"):
        check(text, question, f"{answer} is {wrong}")


def test_a_path_needs_its_hidden_cause():
    with pytest.raises(symbn.SymbnError, match="no edge Z <-> Y"):
        check(INSTRUMENT, "dsep(Z _|_ Y | X)", "No, because Z <-> Y is open")


def test_a_wrong_formula_is_refuted_by_its_model():
    formula = "sum(Z: P(Y | X, Z) P(Z))"
    found = symbn.parse(check(PRIMER, EFFECT, formula).as_dict()["counterexample"])
    assert set(found.edges) == set(symbn.parse(PRIMER).edges)
    assert symbn.ask(found, formula).value != symbn.ask(found, "P(Y | do(X))").value


NUMBERS = """P(Z) = .3
P(X | Z) = .85
P(X | ~Z) = .2
P(M | X) = .7
P(M | ~X) = .15
P(Y | M, Z) = .9
P(Y | M, ~Z) = .55
P(Y | ~M, Z) = .35
P(Y | ~M, ~Z) = .1
P(C | X, Y) = .95
P(C | X, ~Y) = .4
P(C | ~X, Y) = .65
P(C | ~X, ~Y) = .05"""
UNITS = "U: 1..3\nP(U) = 1/2, 1/3, 1/6\nX := U\nY := X + U"


@pytest.mark.parametrize(
    ("text", "question", "mistaken", "name"),
    [
        (NUMBERS, "P(Y | do(X))", "sum(M, Z: P(Y | X, M, Z) P(M, Z))", "adjusted-for-mediator"),
        (NUMBERS, "P(Y | do(X))", "sum(C, Z: P(Y | X, C, Z) P(C, Z))", "adjusted-for-collider"),
        (NUMBERS, "P(Y | do(X))", "sum(Z: P(Y | X, Z) P(Z | X))", "weighted-by-treated"),
        (NUMBERS, "ATE(X; Y)", "P(Y | X) - P(Y | ~X)", "weighted-by-treated"),
        (NUMBERS, "P(Y[X=false] | X)", "P(Y | do(~X))", "intervention-for-counterfactual"),
        (UNITS, "E(Y[X=2] | Y > 2)", "E(Y | do(X=2))", "intervention-for-counterfactual"),
    ],
)
def test_mistakes_in_numbers(text, question, mistaken, name):
    result = check(text, question, symbn.ask(symbn.parse(text), mistaken).value)
    assert name in [cause.name for cause in result.causes]


def test_an_identity_on_a_bare_graph():
    model, formula = symbn.parse(PRIMER), "sum(Z: P(Y | X, Z) P(Z))"
    answer = symbn.ask(model, f"P(Y | do(X)) = {formula}")
    assert answer.value is False
    assert "false in general" in str(answer) and "false in general" in str(answer.steps)
    assert symbn.ask(answer.model, f"P(Y | do(X)) = {formula}").value is False
    tested = symbn.ask(model, "P(Y | do(X)) = sum(Z, A: P(Y | X, Z, A) P(Z, A))")
    assert tested.value is True and tested.as_dict()["proved"] is False
    proved = symbn.ask(symbn.parse(FORK), f"P(Y | do(X)) = {formula}")
    assert proved.value is True and "proved" not in proved.as_dict()
    assert symbn.ask(symbn.parse(BOW), "P(Y=* | do(X=*)) = P(Y=* | X=*)").value is False


TYPED = """P(y | do(x)) = Σ_m P(y | m, do(x)) P(m | do(x))    law of total probability
  = Σ_m P(y | m, do(x)) P(m | x)     rule 2: M ⊥ X in G_{\\underline{X}}
  = Σ_m P(y | do(m), do(x)) P(m | x)   (Rule 2)
  = Σ_m P(y | do(m)) P(m | x)        by rule 3, since Y _|_ X | M
  = Σ_m Σ_x' P(y | do(m), x') P(x' | do(m)) P(m | x)
  = Σ_m Σ_x' P(y | m, x') P(x') P(m | x)   rules 2 and 3
"""
IN_LATEX = r"""\begin{align*}
P(y \mid \hat{x}) &= \sum_z P(y \mid z, \hat{x}) P(z \mid \hat{x}) \\
 &= \sum_z P(y \mid z, x) P(z \mid \hat{x}) && \text{(Rule 2)} \\
 &= \sum_z P(y \mid z, x) P(z) && \text{(Rule 3)}
\end{align*}"""


ADJUSTING = """P(y|do(x)) = Σ_z P(y|do(x),z) P(z|do(x))   sum rule
= Σ_z P(y|do(x),z) P(z)   {}
= Σ_z P(y|x,z) P(z)   rule 2"""


def verify(text, working, question=EFFECT):
    return symbn.verify(working, model=symbn.parse(text), question=question)


@pytest.mark.parametrize(
    ("text", "working"),
    [
        (FRONT_DOOR, TYPED),
        (FORK, IN_LATEX),
        (FORK, "By rule 3, P(z | do(x)) = P(z).\nSo P(y | do(x)) = Σ_z P(y | x, z) P(z)."),
        (FORK, "Theorem 3.3.2\nP(Y=true | do(X=true)) = Σ_z P(y | x, z) P(z)"),
        (FORK, ADJUSTING.format("since P(z|do(x)) = P(z)")),
        (FORK, ADJUSTING.format("rule three: P(z|do(x)) = P(z)")),
        (FORK, "P(z|do(x)) = P(z) and P(y|do(x),z) = P(y|x,z)\nP(y|do(x)) = Σ_z P(y|x,z) P(z)"),
        ("X -> Y", "1. P(Y | do(X)) = P(Y | X)  [R2]"),
    ],
)
def test_valid_derivations(text, working):
    assert verify(text, working).verdict == "valid"
    assert verify(text, working, None).verdict == "valid"


@pytest.mark.parametrize(
    ("old", "new", "verdict", "line", "why"),
    [
        ("(Rule 2)", "(Rule 1)", "invalid", 3, "by rule 2, not by rule 1"),
        ("P(y | do(m)) P", "P(y | m) P", "invalid", 4, "Y <-> X is open"),
        ("P(x') P(m", "P(x' | m) P(m", "invalid", 6, "is open"),
        ("P(m | do(x))  ", "P(m)  ", "invalid", 1, "in a model of the graph"),
        ("law of total probability", "rule 1", "invalid", 1, "laws of probability"),
        ("M ⊥ X in", "Y ⊥ X in", "invalid", 2, "its reason claims"),
        ("since Y _|_ X | M", "as X does not matter", "incomplete", 4, "not read"),
        ("P(x' | do(m))", "P(q | do(m))", "incomplete", 5, "not read"),
    ],
)
def test_faults_in_a_derivation(old, new, verdict, line, why):
    result = verify(FRONT_DOOR, TYPED.replace(old, new))
    assert (result.verdict, result.line) == (verdict, line)
    assert why in result.message


def test_a_derivation_that_goes_on_to_numbers():
    model = FORK + "\nP(Z) = .5\nP(X | Z) = .8\nP(X | ~Z) = .4\n"
    model += "P(Y | X, Z) = .9\nP(Y | X, ~Z) = .5\nP(Y | ~X, Z) = .3\nP(Y | ~X, ~Z) = .1"
    working = """# Exercise 3.1
P(Y | do(X)) = Σ_Z P(Y | do(X), Z) P(Z | do(X))
  = Σ_Z P(Y | X, Z) P(Z | do(X))   rule 2: Y ⊥ X | Z
  = Σ_Z P(Y | X, Z) P(Z)   rule 3: Z ⊥ X
  = .9 * .5 + .5 * .5 = 0.7"""
    assert verify(model, working, "P(Y | do(X))").verdict == "valid"
    assert verify(model, working.replace("rule 3", "rule 1"), "P(Y | do(X))").line == 4
    assert verify(model, working.replace("0.7", "0.8"), "P(Y | do(X))").verdict == "invalid"


@pytest.mark.parametrize(
    ("beside", "after", "verdict"),
    [
        ("since P(z|do(x)) = P(z|x)", "", "invalid"),
        ("Bayes' rule", "", "invalid"),
        ("rule two", "", "invalid"),
        ("", "If Z were not a confounder, P(y|do(x)) = P(y|x).", "incomplete"),
        ("", "P(y|do(x)) = P(y|x) would be wrong.", "incomplete"),
        ("", "So the effect is not identifiable.", "incomplete"),
        ("", "So the effect is identifiable.", "valid"),
    ],
)
def test_words_around_a_derivation(beside, after, verdict):
    assert verify(FORK, f"{ADJUSTING.format(beside)}\n{after}").verdict == verdict


@pytest.mark.parametrize(
    ("text", "question", "working", "verdict"),
    [
        (MEASURED, "P(Y | do(X))", "P(y|do(x)) = Σ_x' P(x') Σ_m P(m|x) P(y|x',m) = 0.49", "valid"),
        (MEASURED, "P(Y | do(X))", "P(y|do(x)) = Σ_m P(m|x) Σ_x' P(y|x,m)P(x) = 0.49", "invalid"),
        (MEASURED, "ATE(X; Y)", "ATE = 0.49 - 0.28 = 0.21", "valid"),
        (MEASURED, "ATE(X; Y)", "ATE = 0.8 - 0.2 = 0.6", "invalid"),
        (MEASURED, "ATE(X; Y)", "NDE = 0.21", "invalid"),
        (SURVEY, BOUNDS, "The bounds are [1/3, 5/6]", "valid"),
        (UNITS, "P(Y[X=2] = 4 | Y > 2)", "In the modified model, P(Y=4) = 2/3", "incomplete"),
    ],
)
def test_working_with_numbers(text, question, working, verdict):
    assert verify(text, working, question).verdict == verdict


def test_a_derivation_must_reach_a_formula():
    assert "does not lead" in verify(FRONT_DOOR, TYPED.rpartition("  =")[0]).message
    assert (
        verify(SMOKING, "P(c | do(s)) = Σ_g P(c | s, g) P(g)", "identify(Smoking; Cancer)").verdict
        == "incomplete"
    )


@pytest.mark.parametrize("seed", range(40))
def test_its_own_derivations_are_valid(seed):
    chance = random.Random(seed)
    diagram = random_diagram(chance, 5, 3)
    model, (*others, last) = symbn.parse(diagram.text()), diagram.observed
    x, w = chance.sample(others, 2)
    question = f"identify({effect_text({last: 1}, {x: 0}, {w: 1} if seed % 3 == 0 else {})})"
    answer = symbn.ask(model, question)
    assert symbn.check(model, question, str(answer)).verdict == "exact"
    for style in ({}, {"ascii": True}, {"width": 60}, {"format": "latex"}) if answer else ():
        working = answer.steps.render(**style)
        assert symbn.verify(working, model=model, question=question).verdict == "valid", working


STRATA = """Z -> X -> Y <- Z
P(Z) = .4
P(X | Z) = .75
P(X | ~Z) = .25
P(Y | X, Z) = .7
P(Y | X, ~Z) = .9
P(Y | ~X, Z) = .6
P(Y | ~X, ~Z) = .85"""
M_BIAS = "X -> Y\nX <-> M\nM <-> Y"
GATE = "P(U) = 1/2\nP(W) = 1/2\nA := U or W\nD := A or U"


@pytest.mark.parametrize(
    ("text", "question", "answer", "verdict"),
    [
        (STRATA, "ATE(X; Y)", "E[Y^1] - E[Y^0] = 0.07", "exact"),
        (STRATA, "ATE(X; Y)", "E[Y(1)] - E[Y(0)] = 0.07", "exact"),
        (STRATA, "ATE(X; Y)", "E[Y^{x=1}] - E[Y^{x=0}] = 0.07", "exact"),
        (STRATA, "ATE(X; Y)", "E[Y_0] - E[Y_1] = 0.07", "wrong"),
        (STRATA, "P(Y | do(X))", "P(Y^1 = 1) = 0.82", "exact"),
        (STRATA, "P(Y | do(X))", "P(Y^x = 1) = 0.82", None),
        (STRATA, "E(Y^2)", "E[Y^2] = 0.7875", "exact"),
        (STRATA, EFFECT, "Σ_z P(y|x,z)P(z) = 0.82", None),
        (STRATA, "ATE(~X; Y)", "0.07 (decrease)", None),
        (GATE, "P(~D[A=0] | D)", "P(D' = 0 | D = 1) = 1/3", None),
        ("X -> Y", EFFECT, "P(y|do(x)) = P(y|x) by rule 2", "exact"),
        ("X -> Y", EFFECT, "P(y|do(x)) = P(y|x) by rule 3", "wrong"),
        (BOW, EFFECT, "P(y|do(x)) is not identifiable", "exact"),
        (BOW, "backdoor(X; Y)", "no such set exists", "exact"),
        (BOW, "backdoor(X; Y)", "∅", "wrong"),
        (BOW, "backdoor(X; Y)", "none, the empty set suffices", None),
        (M_BIAS, "backdoor(X; Y)", "none, the empty set suffices", None),
        (M_BIAS, "backdoor(X; Y)", "nothing", None),
        (M_BIAS, "backdoor(X; Y)", "{}, no adjustment is needed", "exact"),
    ],
)
def test_the_notations_of_other_books(text, question, answer, verdict):
    if verdict is None:
        with pytest.raises(symbn.SymbnError):
            check(text, question, answer)
    else:
        assert check(text, question, answer).verdict == verdict


DROPPED = "P(x|do(m)) = P(x)   rule 3: X ⊥ M in G"
ADJUSTED = "P(y|do(x)) = Σ_z P(y|x,z)P(z)    "
THROUGH = "P(y|do(x)) = Σ_m P(m|x) Σ_x' P(y|x',m)P(x')    "
IN_PROSE = """In the graph with the arrows into X removed, Z ⊥ X.
So P(z|do(x)) = P(z).
In the graph with X's outgoing arrows deleted, Y ⊥ X | Z.
So P(y|do(x),z) = P(y|x,z)."""


@pytest.mark.parametrize(
    ("text", "working", "verdict"),
    [
        (FRONT_DOOR, DROPPED, "invalid"),
        (FRONT_DOOR, f"{DROPPED}'", "valid"),
        (FRONT_DOOR, f"{DROPPED} with incoming edges to M removed", "valid"),
        (FRONT_DOOR, f"{DROPPED} with the arrows out of M removed", "invalid"),
        (FRONT_DOOR, f"{DROPPED} without the edge X -> M", "incomplete"),
        (FRONT_DOOR, THROUGH + "by the front-door criterion", "valid"),
        (FRONT_DOOR, THROUGH + "by the back-door criterion", "incomplete"),
        (FRONT_DOOR, "P(y|do(m)) = Σ_x' P(y|x',m)P(x')    back-door", "valid"),
        (FORK, ADJUSTED + "(back-door adjustment)", "valid"),
        (FORK, ADJUSTED + "by the front-door criterion", "incomplete"),
        (FORK, ADJUSTED + "law of total probability", "incomplete"),
        (FORK, IN_PROSE, "valid"),
        (STRATA, "P(Y^1 = 1) = P(Y = 1)", "incomplete"),
        (STRATA + "\nexposure X", "E[Y(1)] = 0.7875", "invalid"),
        (STRATA + "\nexposure X", "E[Y(1)] = 0.82", "valid"),
    ],
)
def test_reasons_in_other_words(text, working, verdict):
    assert verify(text, working, None).verdict == verdict


@pytest.mark.parametrize(
    ("text", "working", "verdict"),
    [
        (FORK, "X _|_ Y[X=1] | Z", "incomplete"),
        ("X -> Z <- Y", "X ⊥ Y[X=1] | Z", "incomplete"),
        (GATE, "D[A=0] = W", "incomplete"),
        (GATE, "D_1 ≤ D_0", "incomplete"),
        (GATE, "P(D[A=1]) = P(D | do(A))", "valid"),
        (GATE, "PN(A; D) = P(~D[A=0] | A, D) = 1/3", "valid"),
        (GATE, "P(D[A=0]) = P(D | do(A))", "invalid"),
        (STRATA, "For Z=1, ATE(X; Y) = 0.1", "incomplete"),
        (STRATA, "Z=1: ATE(X; Y) = 0.07", "incomplete"),
        (STRATA, "Among the treated, E(Y[X=1]) = 0.82", "incomplete"),
        (STRATA, "Under do(X=1), P(Y=1) = 0.7875", "incomplete"),
        (STRATA, "Had everyone been treated, P(Y=1) = 0.82", "incomplete"),
        (STRATA, "Adjusting for Z, ATE(X; Y) = 0.07", "valid"),
        (STRATA, "For Z=1, ATE(X; Y | Z=1) = 0.1", "valid"),
        (FORK, ADJUSTED + "since Z blocks all back-door paths", "valid"),
        (FORK, ADJUSTED + "since the empty set satisfies the back-door criterion", "incomplete"),
        (f"{FORK}\nX -> M", ADJUSTED + "back-door criterion with {M}", "incomplete"),
        (FRONT_DOOR, THROUGH + "front-door criterion with M", "valid"),
        (FRONT_DOOR, "P(y|do(x),m) = P(y|do(m))  rule 3", "incomplete"),
        (FRONT_DOOR, "P(y|do(x),m) = P(y|do(m))  rules 2 and 3", "valid"),
    ],
)
def test_nothing_that_a_line_says_is_dropped(text, working, verdict):
    assert verify(text, working, None).as_dict()["verdict"] == verdict


@pytest.mark.parametrize(
    "answer", ["For Z=1, ATE = 0.07", "Among the treated, ATE = .07", "the risk ratio is 0.07"]
)
def test_the_right_number_for_something_else(answer):
    with pytest.raises(symbn.Undecided):
        check(STRATA, "ATE(X; Y)", answer)
