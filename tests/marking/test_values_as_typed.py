"""Values of Markov networks as people type them: named, scaled, in groups, and as messages."""

import pytest

import symbn

TREE = symbn.parse("""
A, B, C, D: 0, 1
factor f1(A, B) = 3, 1, 2, 4
factor f2(B, C) = 1, 2, 5, 1
factor f3(B, D) = 2, 0, 1, 3
factor g(A) = 1, 2
""")
LOG_LINEAR = symbn.parse("A, B: 0, 1\nfactor f(A, B) = exp(2), 1, 1, exp(1)")
ISING = symbn.parse("A, B: -1, 1\nfactor f(A, B) = exp(J), exp(-J), exp(-J), exp(J)")
OTHER_CLIQUES = "AB: 18, 24, 24, 192; BD: 42, 0, 54, 162"

ANSWERS = {
    (TREE, "treewidth"): {
        "exact": ["The treewidth is 1", "Treewidth: 1", "The tree-width of the graph is 1"],
        "wrong": ["The treewidth is 2", "treewidth", "treewidth + 0"],
    },
    (TREE, "Z"): {
        "exact": [
            "The partition function is 258",
            "Partition function: 258",
            "The partition function Z is 258",
            "The normalising constant is 258",
        ],
        "wrong": ["Partition function: 257", "partition()"],
        "unread": ["The treewidth is 258"],
    },
    (LOG_LINEAR, "mpe()"): {
        "exact": [
            "A=0, B=0 with weight exp(2)",
            "A=0, B=0 (weight e^2)",
            "A=0, B=0 with probability e^2/(e^2 + e + 2)",
        ],
        "wrong": ["A=0, B=0 with weight exp(1)", "A=0, B=0 with probability e^2"],
    },
    (TREE, "P(B=1)"): {
        "exact": [
            "216/Z with Z = 258",
            "Z = 258, so P(B=1) = 216/Z",
            "216/Z, where Z = 42 + 216 = 258",
            "w = 216, N = 258, so P(B=1) = w/N",
            "The partition function is 258, so P(B=1) = 216/258",
        ],
        "wrong": ["216/Z with Z = 250", "42/Z with Z = 258", "1 - P(B=0)"],
        "unread": ["108/Z with Z = 129", "216/Z", "216/Z with Z = 258 or 259"],
    },
    (TREE, "marginals(C=1)"): {
        "exact": [
            "A: 1/4, 3/4; B: 7/16, 9/16; C: 0, 1; D: 37/64, 27/64",
            "D: 37/64, 27/64, A: 1/4, 3/4, B: 7/16, 9/16",
            "P(A | C=1) = (1/4, 3/4)\nB = (7/16, 9/16)\nD = (37, 27)/64",
        ],
        "wrong": [
            "A: 3/4, 1/4; B: 7/16, 9/16; D: 37/64, 27/64",
            "A: 1/4, 3/4; B: 7/16, 9/16; C: 1, 0; D: 37/64, 27/64",
        ],
        "unread": [
            "A: 1/4, 3/4; B: 7/16, 9/16",
            "P(A | C=0) = (1/4, 3/4); B = (7/16, 9/16); D = (37, 27)/64",
        ],
    },
    (TREE, "calibrate"): {
        "exact": [
            "{B,C}: 14, 28, 180, 36; {A,B}: 18, 24, 24, 192; {B,D}: 42, 0, 54, 162",
            "BC: 14,28,180,36\nAB: 18,24,24,192\nBD: 42,0,54,162",
            f"β(C, B) = (14, 180, 28, 36); {OTHER_CLIQUES}",
        ],
        "wrong": [f"CB: 14, 28, 180, 36; {OTHER_CLIQUES}"],
        "unread": [OTHER_CLIQUES, f"BC: 1, 2, 3, 4; BC: 14, 28, 180, 36; {OTHER_CLIQUES}"],
    },
    (TREE, "calibrate({B, C})"): {
        "exact": ["{B,C}: 14, 28, 180, 36", "CB: 14, 180, 28, 36"],
        "unread": ["AB: 14, 28, 180, 36"],
    },
    (TREE, "P(B=*)"): {
        "exact": [
            "(42, 216)/258",
            "1/258 * (42, 216)",
            r"\frac{1}{258}[42, 216]",
            "P(B) = (42, 216)/258 = (7/43, 36/43)",
            "(42, 216)/Z with Z = 258",
        ],
        "wrong": ["(216, 42)/258", "(42, 216)/258 = (0.2, 0.9)"],
        "unread": ["258/(42, 216)", "(42, 216)/258 + 1", "(1 + 2(42, 216)/258)"],
    },
    (TREE, "P(A=*, B=*)"): {"exact": ["A=1: (24, 192)/258; A=0: (18, 24)/258"]},
    (ISING, "Z"): {
        "exact": ["4cosh(J)", r"4 \cosh J", "4 cosh^2(J)/cosh(J)", "4 sinh(J)/tanh(J)"],
        "wrong": ["4 sinh(J)", "4 cosh 2J"],
        "unread": ["cosh(cosh(J))"],
    },
    (ISING, "P(A=1 | B=1)"): {"exact": ["sigmoid(2J)", "(1 + tanh(J))/2"], "wrong": ["sigmoid(J)"]},
}

ASKED = "μ_{f1→B} = (7, 9)\n"
WORKINGS = {
    "message(f1 -> B)": {
        "valid": [
            "μ_{f1→B}(0) = 3*1 + 2*2 = 7\nμ_{f1→B}(1) = 1*1 + 4*2 = 9",
            "mu_{f1->B}(B=0) = 7, m_{f1→B}(1) = 9",
            r"\mu_{f_1 \to B}(B) = \sum_A f_1(A,B) \mu_{A \to f_1}(A) = (7, 9)",
            "μ_f1→B(B) = Σ_A f1(A, B) μ_A→f1(A) = (3*1+2*2,1*1+4*2) = (7,9)",
            "μ_{A→B}: 7, 9",
            ASKED + "μ_{f2→B} = (3, 6)\nμ_{f3→B} = (2, 4)",
        ],
        "invalid": [
            "μ_{f1→B} = (9, 9)\nμ_{f2→B} = (3, 6)",
            ASKED + "μ_{f2→B} = (1, 3)",
            ASKED + "μ_{f2→B}(0) = 1 + 2 = 4",
        ],
        "incomplete": [
            "μ_{f1→B} = 7 and 9",
            ASKED + "μ_{f2→B} = (1, 2)",
            ASKED + "μ_{f2→B} = (0.3, 0.7)",
            ASKED + "μ_{f2→B}(0) = 1/3",
            ASKED + "μ_{f9→B} = (1, 3)",
            ASKED + "λ_{f2→B}(0) = 3",
            ASKED + "μ^{(1)}_{f2→B}(0) = 3",
        ],
    },
    "max_message(f1 -> B)": {
        "valid": ["μ_{f1→B}(B) = max_A f1(A,B) g(A) = (4, 8)"],
        "invalid": [ASKED],
    },
    "P(B=1 | C=1)": {"valid": ["μ_{f2→B} = (2, 1)\nP(B=1 | C=1) = 9/16"]},
    "message({B, C} -> {A, B})": {"valid": ["δ_{BC→AB} = (3, 6)"]},
    "Z": {
        "valid": [
            "Z = sum_{A,B,C,D} f1(A,B) f2(B,C) f3(B,D) g(A) = 258",
            "Z = Σ_B μ_{f1→B}(B) μ_{f2→B}(B) μ_{f3→B}(B) = 258",
        ],
        "invalid": ["Z = sum_{A,B,C,D} f1(A,B) f2(B,C) f3(B,D) g(A) = 259"],
    },
}


def cases(table):
    return [
        (key, text, verdict)
        for key, own in table.items()
        for verdict, texts in own.items()
        for text in texts
    ]


def verdict_on(model, question, answer):
    try:
        return symbn.check(model, question, answer).verdict
    except symbn.SymbnError:
        return "unread"


@pytest.mark.parametrize(("task", "answer", "verdict"), cases(ANSWERS))
def test_answers(task, answer, verdict):
    assert verdict_on(*task, answer) == verdict


@pytest.mark.parametrize(("question", "text", "verdict"), cases(WORKINGS))
def test_working(question, text, verdict):
    assert symbn.verify(text, model=TREE, question=question).verdict == verdict


def test_a_symbol_keeps_the_name_of_a_hyperbolic_function():
    model = symbn.parse("A: 0, 1\nfactor f(A) = cosh, 2*cosh")
    assert verdict_on(model, "Z", "cosh(1 + 2)") == "exact"


def test_hyperbolic_functions_are_read_in_working():
    texts = (f"Z = 2 exp(J) + 2 exp(-J) = 4 {name}(J)" for name in ("cosh", "sinh"))
    assert [symbn.verify(text, model=ISING).verdict for text in texts] == ["valid", "invalid"]


CHAIN = symbn.parse("A, B, C: 0, 1\nfactor f1(A,B) = 3,5,1,10\nfactor f2(B,C) = 7,1,2,4")
ONE_TABLE = symbn.parse("A: 0, 1\nP(A=0) = 27/61")
RING = symbn.parse("""
A, B, C, D: 0, 1
factor f1(A, B) = 30, 5, 1, 10
factor f2(B, C) = 100, 1, 1, 100
factor f3(C, D) = 1, 100, 100, 1
factor f4(D, A) = 100, 1, 1, 100
""")
MARGINAL = {
    "exact": ["1/122 (54,68)", "1/Z (54,68), Z=122", "(54,68) /122", "P(A) = (27/61, 34/61)"],
    "rounded": [
        "α(54,68) = (0.443,0.557)",
        "P(A) ∝ (54, 68) = (0.443, 0.557)",
        "P(A) ∝ (54,68) = (0.443,0.557)",
        "0,443 0,557",
    ],
    "wrong": ["1/122 (68,54)", "P(A) ∝ (54, 68) = (0.557, 0.443)", "P(A) = (34/61, 27/61)"],
    "unread": ["P(A) ∝ (54, 68)"],
}
TERSE_ANSWERS = {
    (CHAIN, "P(A=*)"): MARGINAL,
    (CHAIN, "sum_product(A)"): MARGINAL,
    (CHAIN, "P(A=0)"): {"unread": ["1/122 (54,68)"]},
    (ONE_TABLE, "P(A=*)"): {"rounded": ["P(A) ∝ (54, 68) = (0.443, 0.557)"]},
    (CHAIN, "mpe()"): {
        "exact": ["(A,B,C)=(1,1,1)", "A, B, C = 1, 1, 1", "(A,B,C)=(1,1,1) with weight 40"],
        "wrong": ["(A,B,C)=(1,0,1)"],
        "unread": ["(A,B,C)=(1,1)"],
    },
    (CHAIN, "mpe(C=0)"): {"exact": ["(A,B) = (0,0)"], "wrong": ["(B,A) = (0,1)"]},
}
LARGEST = {
    "valid": [
        "max(21,20) = 21",
        "max(3*7,5*4) = max{21,20} = 21",
        "max(0,21) = 21",
        "max(10,5*2; 20) = 21",
        "2*(10,5) = 21",
    ],
    "invalid": ["max(21,20) = 20", "max(3*7,5*5) = 21"],
}


@pytest.mark.parametrize(("task", "answer", "verdict"), cases(TERSE_ANSWERS))
def test_terse_answers(task, answer, verdict):
    assert verdict_on(*task, answer) == verdict


@pytest.mark.parametrize(
    ("question", "text", "verdict"), cases({"max_message(f1 -> A; A=0)": LARGEST})
)
def test_a_comma_without_a_space(question, text, verdict):
    assert (
        symbn.verify(f"μ_{{f1→A}}(0) = {text}", model=CHAIN, question=question).verdict == verdict
    )


@pytest.mark.parametrize(
    ("model", "question"),
    [
        *((RING, own) for own in ("belief(A; 2)", "calibrate", "hugin", "hugin(C=1)")),
        *(
            (TREE, own)
            for own in ("message(f1 -> A)", "max_message(f1 -> A)", "max_product()", "hugin")
        ),
    ],
)
def test_printed_working_is_never_called_false(model, question):
    text = symbn.ask(model, question).render("text", steps=True)
    assert symbn.verify(text, model=model, question=question).verdict != "invalid"
