"""Answers and working on Markov networks, and the sheets that vary their weights."""

from pathlib import Path

import pytest

import symbn
from symbn.marking.mistakes import MISTAKES
from tests.topics.markov.course import RING, TREE
from tests.topics.markov.test_weights import ISING, METHODS, WITH_W

PAIR = "A, B: 0, 1\nfactor f1(A, B) = 1, 2, 3, 4\nfactor f2(B) = 5, 1"
BOOLEAN = "factor phi(A, B):\n true true 4\n true false 3\n false true 2\n false false 1\n"
BOOLEAN += "factor phi(B):\n true 1\n false 5"


@pytest.mark.parametrize(
    ("text", "question", "answer", "verdict"),
    [
        (RING, "partition()", "7201840", "exact"),
        (RING, "partition()", "Z = 7,201,840", "exact"),
        (RING, "partition()", "Z = 5901530 + 1300310 = 7201840", "exact"),
        (RING, "partition()", "7,201,841", "wrong"),
        (RING, "P(A=1)", "1,300,310 / 7,201,840", "exact"),
        (RING, "P(A=1)", "0,181", "rounded"),
        (TREE, "partition()", "143,520", "exact"),
        (TREE, "Z(x1=*)", "39,840; 103,680", "exact"),
        (RING, "partition()", "7.2e6", "rounded"),
        (RING, "partition()", "7201841", "wrong"),
        (TREE, "message(C -> x1 | x2=1)", "(9840, 16080)", "exact"),
        (TREE, "message(C -> x1 | x2=1)", "(2460, 4020)", "exact"),
        (TREE, "message(C -> x1 | x2=1)", "(2460, 16080)", "wrong"),
        (RING, "P(A=1)", "1300310/7201840", "exact"),
        (RING, "P(A=1)", "Z(A=1)/Z = 0.1806", "rounded"),
        (RING, "mpe()", "A=0, B=1, C=1, D=0 with weight 5000000", "exact"),
        (RING, "mpe()", "A=0, B=1, C=1, D=0 with probability 5000000", "wrong"),
        (RING, "mpe()", "A=0, B=1, C=1, D=0 with weight 300000", "wrong"),
        (RING, "mpe()", "0, 1, 1, 0", "exact"),
        (WITH_W, "partition()", "10w + 10", "exact"),
        (WITH_W, "P(A=1)", "(7w + 3)/(10w + 10)", "exact"),
        (WITH_W, "P(A=1)", "(7w + 3)/10", "wrong"),
        (ISING, "partition()", "2e^(4 theta) + 12 + 2e^(-4 theta)", "exact"),
        (ISING, "partition()", "(e^theta + e^-theta)^4 + (e^theta - e^-theta)^4", "exact"),
        (ISING, "partition()", "(exp(theta) + exp(-theta))^4", "wrong"),
        (ISING, "P(A=1 | B=1, D=1)", "1/(1 + exp(-4θ))", "exact"),
        (ISING, "P(A=1 | B=1, D=1)", "1/(1 + exp(-2 theta))", "wrong"),
        (ISING, "P(A=1 | B=1, D=1) where theta = 1/2", "0.881", "rounded"),
    ],
)
def test_verdict(text, question, answer, verdict):
    assert symbn.check(symbn.parse(text), question, answer).verdict == verdict


@pytest.mark.parametrize(
    ("text", "question", "answer", "cause"),
    [
        (TREE, "P(x1=1)", "103680", "z-forgotten"),
        (TREE, "P(x1=*)", "39840; 103680", "z-forgotten"),
        (TREE, "marginals(x1 |)", "39840; 103680", "z-forgotten"),
        (TREE, "mpe()", "36864", "z-forgotten"),
        (RING, "P(A=1 | B=0, D=1)", "100", "z-forgotten"),
        (WITH_W, "P(A=1)", "7w + 3", "z-forgotten"),
        (ISING, "P(A=1 | B=1, C=1, D=1)", "exp(4 theta)", "z-forgotten"),
        (RING, "P(B=0 | A=0)", "6/7", "factor-as-conditional"),
        (RING, "P(B=0 | A=0)", "30", "factor-as-conditional"),
        (RING, "P(A=0)", "35/46", "factor-as-conditional"),
        (RING, "partition()", "1", "factor-as-conditional"),
        (RING, "partition()", "46 * 202^3", "factor-as-conditional"),
        (RING, "mpe()", "590153/720184", "sum-for-max"),
        ("A, B: 0, 1\nfactor f(A, B) = 7, 0, 5, 6", "mpe()", "A=1, B=0", "sum-for-max"),
        (TREE, "partition()", "35880", "dropped-factor"),
        (PAIR, "partition()", "22", "wrong-entry"),
        (RING, "P(A=1 | C=0)", "1100110/7201840", "not-normalised"),
        (RING, "parameters", "16", "cells-for-parameters"),
        (RING, "parameters", "15", "joint-for-parameters"),
    ],
)
def test_a_cause_is_named(text, question, answer, cause):
    assert cause in [own.name for own in symbn.check(symbn.parse(text), question, answer).causes]


@pytest.mark.parametrize(
    "question",
    [
        *("P(A=1 | B=0, C=1)", "P(A=* | C=1)", "P(A=1 or B=1)", "odds(A=1 | C=0)", "Z(A=1)"),
        *("P(A=1 | jeffrey(B=1: .3))", "map(A, B | C=0)", "H(A | B)", "f1(0, 1) / Z", "marginals"),
    ],
)
def test_every_mistake_can_be_tried(question):
    from symbn.inference.conditioned import Options
    from symbn.language.questions import whole
    from symbn.marking.checking import Key

    key = Key(symbn.parse(RING.replace("5,", "0,")), whole(question), Options())
    names = {slip.name for slip in key.diagnoser.every_way}
    assert names
    assert names <= MISTAKES.keys() - {"seeing-for-doing", "filtering-for-smoothing"}


def verdict_on(working, text, question):
    return symbn.verify(working, model=symbn.parse(text), question=question).verdict


RIGHT = [
    (PAIR, "partition()", "Z = 1*5 + 2*1 + 3*5 + 4*1 = 26"),
    (PAIR, None, "Z = Σ_{A,B} f1(A, B) f2(B) = 26"),
    (PAIR, "partition()", "The partition function is 5 + 2 + 15 + 4 = 26."),
    (PAIR, None, "f1(A=0, B=1) = 2\nf1(1, 0) f2(0) = 15\nf_2(B=0) = 5"),
    (PAIR, "P(A=1)", "P(A, B) = f1(A, B) f2(B) / Z\nZ = 26\nP(A=1) = (15 + 4) / Z = 19/26"),
    (PAIR, "P(A=1)", "P(A) = (1/Z) Σ_B f1(A, B) f2(B)\nP(A=1) = 19/26"),
    (PAIR, "P(A=1)", "P(A) ∝ Σ_B f1(A, B) f2(B)\nP(A=1) = 19/(7 + 19)"),
    (PAIR, "P(A=1)", "g(A) = Σ_B f1(A, B) f2(B)\ng(A=1) = 19\nP(A=1) = g(A=1)/Z = 19/26"),
    (PAIR, "P(A=1)", "f1(A) = Σ_B f1(A, B) f2(B)\nP(A=1) = f1(A=1)/Z = 19/26"),
    (PAIR, "P(A=1)", "numerator = 15 + 4 = 19\ndenominator = 7 + 19 = 26\nP(A=1) = 19/26"),
    (PAIR, "P(A=1 | B=0)", "Z = 5 + 15 = 20\nP(A=1 | B=0) = 15/Z = 3/4"),
    (PAIR, "P(A=1 | B=0)", "P(A=1 | B=0) = Z(A=1, B=0) / Z(B=0) = 15/20"),
    (PAIR, "P(A=1 | B=0)", "Z = 26\nP(A=1 | B=0) = (15/Z) / (20/Z) = 3/4"),
    (BOOLEAN, "P(A)", "P(A, B) = phi(A, B) phi(B) / Z\nP(A) = 19/26"),
    (BOOLEAN, "P(A)", "P(a, ~b) = φ1(a, ~b) φ2(~b) / Z = 15/26\nP(A) = 19/26"),
    (WITH_W, "partition()", "Z = w(1 + 2) + (3 + 4) + (1 + 2) + w(3 + 4) = 10(w + 1)"),
    (ISING, "partition()", "Z = 2 exp(4 theta) + 12 + 2 exp(-4 theta)"),
]
RIGHT += (
    (PAIR, "P(A=1)", f"{name}(A=1) = 19\n{name}(A=0) = 7\nZ\n  = 19 + 7\n  = 26\nP(A=1) = 19/26")
    for name in ("p̃", "P~", r"\tilde{p}")
)
UNCLEAR = [
    (PAIR, "P(A=1 | B=0)", "Z = 1 + 3 = 4\nP(A=1 | B=0) = 3/Z = 3/4"),
    (PAIR, "P(A=1 | B=0)", "P(A | B=0) ∝ f1(A, B) f2(B)\nP(A=1 | B=0) = 3/4"),
    (PAIR, "P(B=1)", "f2(B) = Σ_A f1(A, B)\nf2(B=1) = 6\nP(B=1) = 6/26"),
    (PAIR, "P(A=1)", "Z = 40 + 60 = 100\nP(A=1) = 19/26"),
    (PAIR, "P(A=1)", "P(A=1) = 2 Z(A=1) / Z\nP(A=1) = 19/26"),
]
FALSE = [
    (PAIR, "partition()", "Z = 1 + 2 + 3 + 4 = 10"),
    (PAIR, None, "Z = 1 + 2 + 3 + 4 = 10"),
    (PAIR, None, "f1(A=0, B=1) = 3"),
    (TREE, None, "C(0,1,1) = 8"),
    (PAIR, "P(A=1)", "P(A, B) = f1(A, B) f2(B)\nP(A=1) = 19/26"),
    (PAIR, "P(A=1)", "P(A) ∝ Σ_B f1(A, B)\nP(A=1) = 19/26"),
    (PAIR, "P(A=1)", "Z = 7 + 19 = 25\nP(A=1) = 19/26"),
    (PAIR, "P(A=1)", "Z = 10\nP(A=1) = 7/10"),
    (PAIR, None, "P(B=1 | A=0) = f1(A=0, B=1)"),
    (ISING, "partition()", "Z = 2 exp(4 theta) + 14"),
]


@pytest.mark.parametrize(
    ("text", "question", "working", "verdict"),
    [
        (*case, verdict)
        for verdict, cases in {"valid": RIGHT, "incomplete": UNCLEAR, "invalid": FALSE}.items()
        for case in cases
    ],
)
def test_working(text, question, working, verdict):
    assert verdict_on(working, text, question) == verdict


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "question"),
    [
        (PAIR, "P(A=1)"),
        (BOOLEAN, "P(A=* | B)"),
        (RING, "Z"),
        (RING, "P(A=1 | C=0)"),
        (PAIR, "mpe()"),
    ],
)
def test_the_working_that_is_shown_is_never_false(text, question, method):
    working = symbn.ask(symbn.parse(text), question, method=method).steps
    assert verdict_on(str(working), text, None) != "invalid"


def test_how_widely_a_step_holds():
    lines = "Z = Σ_{A,B} f1(A, B) f2(B)\nZ = f2(B=0) * 5 + 1"
    shown = str(symbn.verify(lines, model=symbn.parse(PAIR)))
    assert shown.index("true for this graph") < shown.index("true only for these numbers")


SHEET = """# A chain
A, B, C: 0, 1
factor f1(A, B) = w, 1, 2, v
factor f2(B, C) = 1, 2, 3, exp(theta)
w in 2..9
theta in {0.5, 1, 2}
ask Q1: partition()
ask Q2: P(A=1 | C=0)
ask Q3: mpe(C=0)
ask Q4: eliminate(P(A); B, C)
ask Q5: f1(A=0, B=0) / Z(C=0)
"""


@pytest.mark.slow
def test_variants_of_a_sheet_with_weights(run):
    Path("sheet.bn").write_text(SHEET, "utf-8")
    made = run(
        "exercise", "sheet.bn", "--variants", "3", "--seed", "1", "--choices", "4", "-o", "v"
    )
    assert made.exit_code == 0, made.output
    models = [symbn.load(path) for path in sorted(Path("v").rglob("*.bn"))]
    assert len({symbn.ask(model, "Z").value for model in models}) == 3
    for model in models:
        w, _, _, v = model.potentials["f1"].values.flat
        assert {w, v} <= set(range(2, 10))
