"""Working about causes that leans on its words: named effects, headings, and rules that lead."""

import pytest

import symbn

# ATE = 0.61, NDE = 0.36 and NIE = 0.1, by the mediation formula.
MEDIATED = """X, M, Y: 0, 1
P(X=1) = .4
P(M=1 | X=0) = .2
P(M=1 | X=1) = .7
P(Y=1 | X=0, M=0) = .1
P(Y=1 | X=0, M=1) = .3
P(Y=1 | X=1, M=0) = .4
P(Y=1 | X=1, M=1) = .9"""
# ATE = .7 · .2 + .3 · .1 = 0.17, and ATT = 13/95.
CONFOUNDED = """Z, X, Y: 0, 1
P(Z=1) = .3
P(X=1 | Z=0) = .2
P(X=1 | Z=1) = .8
P(Y=1 | X=0, Z=0) = .1
P(Y=1 | X=0, Z=1) = .5
P(Y=1 | X=1, Z=0) = .3
P(Y=1 | X=1, Z=1) = .6"""
BOW = "X, Y: 0, 1\nX -> Y\nX <-> Y\nP(X=1) = .4\nP(Y=1 | X=1) = .7\nP(Y=1 | X=0) = .25"
# PN = .56 / .76 = 14/19.
STRUCTURAL = """U1, U2, U3: 0, 1
P(U1=1) = 0.6
P(U2=1) = 0.3
P(U3=1) = 0.2
X := U1
M := X xor U2
Y := (X and M) or U3"""
ATE, NIE, PN = "ATE(X; Y)", "NIE(X; Y; M)", "PN(X; Y)"
STRATA = "{}\nATE = 0.3 - 0.1 = 0.2\nOverall:\nATE = 0.7*0.2 + 0.3*0.1 = 0.17"


def verdict_on(text, question, working):
    return symbn.verify(working, model=symbn.parse(text), question=question).verdict


@pytest.mark.parametrize(
    ("text", "question", "working", "verdict"),
    [
        (MEDIATED, NIE, "NIE = ATE - NDE\nNIE = 0.1", "invalid"),
        (MEDIATED, NIE, "NIE = 0.1\nNDE = NIE", "invalid"),
        (MEDIATED, NIE, "NIE = 0.1\nTE = NDE + NIE = 0.46", "invalid"),
        (MEDIATED, NIE, "ATE = 0.61\nATT = ATE\nNIE = 0.1", "valid"),
        (CONFOUNDED, ATE, "ATE = 0.17\nATT = ATE", "invalid"),
        (CONFOUNDED, ATE, "The ATE is the average effect, unlike the ATT.\nATE = 0.17", "valid"),
        (CONFOUNDED, ATE, "We want the ATE.\nSo the ATE is 0.17", "valid"),
        (BOW, f"bounds({ATE})", "ATE = 0.7 - 0.25 = 0.45\n[-0.27, 0.73]", "incomplete"),
        (BOW, f"bounds({ATE})", "ATE = P(Y=1|do(X=1)) - P(Y=1|do(X=0))\n[-.27, .73]", "incomplete"),
        (BOW, "P(Y=1 | X=1) - P(Y=1 | X=0)", "ATE = 0.7 - 0.25 = 0.45", "incomplete"),
        (CONFOUNDED, ATE, STRATA.format("For Z=0:"), "incomplete"),
        (CONFOUNDED, ATE, STRATA.format("Case 1 (Z = 0)"), "incomplete"),
        (CONFOUNDED, ATE, STRATA.format("First:"), "invalid"),
        (CONFOUNDED, ATE, "For Z=0:\n0.3 - 0.1 = 0.4\nATE = 0.17", "invalid"),
        (STRUCTURAL, PN, "In the world where X=0, P(Y=0) = 14/19\nPN = 14/19", "incomplete"),
        (STRUCTURAL, PN, "Now set X=0.\nP(Y=0) = 14/19\nPN = 14/19", "incomplete"),
        (STRUCTURAL, PN, "Condition on X=1, Y=1.\nP(U3=0) = 14/19\nPN = 14/19", "incomplete"),
        (STRUCTURAL, PN, "P(U3=0) = 14/19\nPN = 14/19", "invalid"),
    ],
)
def test_named_effects_and_headings(text, question, working, verdict):
    assert verdict_on(text, question, working) == verdict


def test_a_false_equation_of_effects_makes_an_answer_wrong():
    model = symbn.parse(MEDIATED)
    assert symbn.check(model, NIE, "0.1 because NIE = ATE - NDE").verdict == "wrong"
    assert symbn.check(model, ATE, "0.61, ATT = ATE").verdict == "exact"


FIRST, SECOND = "P(m|do(x)) = P(m|x)", "P(x|do(m)) = P(x)"


@pytest.mark.parametrize(
    "working",
    [
        "By rule {}, FIRST. By rule {}, SECOND.",
        "By rule {} FIRST; by rule {} SECOND",
        "Rule {} gives FIRST and rule {} gives SECOND",
        "FIRST by rule {}. Next, rule {}:\nSECOND",
        "FIRST (rule {}). Now rule {} gives\nSECOND",
        "FIRST rule #{}\nSECOND rule #{}",
    ],
)
@pytest.mark.parametrize(
    ("rules", "verdict"), [((2, 3), "valid"), ((3, 3), "invalid"), ((2, 2), "invalid")]
)
def test_a_rule_goes_with_its_own_equation(working, rules, verdict):
    working = working.format(*rules).replace("FIRST", FIRST).replace("SECOND", SECOND)
    working += "\nP(y|do(x)) = Σ_m P(m|x) Σ_x' P(y|m,x') P(x')"
    assert verdict_on("X -> M -> Y\nX <-> Y", "identify(X; Y)", working) == verdict


@pytest.mark.parametrize(
    ("working", "verdict"),
    [
        ("P(y|do(x)) = P(y|x) by definition of no confounding", "valid"),
        ("P(y|do(x)) = P(y|x) by definition of conditional probability", "invalid"),
        ("P(y|do(x)) = P(y|x). We shall need rule 3 later", "incomplete"),
        ("P(y|do(x)) = P(y|x). Rule 3: P(x|do(y)) = P(x)\n= P(x, y) / P(x)", "incomplete"),
    ],
)
def test_words_after_a_step(working, verdict):
    assert verdict_on("X -> Y", "identify(X; Y)", working) == verdict


@pytest.mark.parametrize(("last", "verdict"), [("{Z}", "valid"), ("{M}", "invalid")])
def test_another_set_is_not_the_answer(last, verdict):
    working = f"Forbidden set = {{M}}\nThe adjustment set is {last}"
    assert verdict_on("Z -> X -> M -> Y <- Z", "backdoor_set(X; Y)", working) == verdict
