"""Answers and working about normal variables, as students write them."""

import pytest

import symbn

WALK = symbn.parse("X[0] ~ N(0, 1)\nX[t] ~ N(X[t-1], 2)\nY[t] ~ N(X[t], 1)")
SENSORS = symbn.parse("X ~ N(1, 4)\nY ~ N(2 X + 1, 9)\nZ ~ N(Y, 1)")
CONFOUNDED = symbn.parse("U ~ N(0, 1)\nX ~ N(U, 1)\nY ~ N(2 X + 3 U, 1)")
FILTERED = WALK, "P(X[1] | Y[1]=4)"
PAIR = SENSORS, "P(X, Y | Z=5)"


def verdict(model, question, answer):
    try:
        return symbn.check(model, question, answer).verdict
    except symbn.SymbnError:
        return "unread"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("N(3, 3/4)", "exact"),
        ("N(3; 0,75)", "exact"),
        ("(3, .75)", "exact"),
        ("N(3, sd = sqrt(3)/2)", "exact"),
        ("μ₁ = 3, σ₁² = 0.75", "exact"),
        ("X_1 \\sim \\mathcal{N}(3, \\frac{3}{4})", "exact"),
        ("p(x_1|y_1) = N(x_1; 3, 3/4)", "exact"),
        ("It is Gaussian with mean 3 and variance 0.75.", "exact"),
        ("E(X[1] | Y[1]=4) = 3, Var(X[1] | Y[1]=4) = 3/4", "exact"),
        ("N(3, 3/4) = N(3, 0.75)", "exact"),
        ("mean 3, variance 3/4, sd 0.87", "exact"),
        ('{"variables": ["X[1]"], "mean": ["3"], "covariance": [["3/4"]]}', "exact"),
        ("N(3, 3/4), so σ = 0.87", "exact"),
        ("mean 3, variance 0.75 (sd 0.87)", "exact"),
        ("N(3, 3/4) (mean, sd)", "unread"),
        ("N(3, 0.866), the second number is the standard deviation", "unread"),
        ("P = 3/4, x = 3", "exact"),
        ("P = 3, x = 3/4", "wrong"),
        ("x = 3, K = 3/4", "unread"),
        ("m = 3, s = 3/4", "unread"),
        ("N(3, sd: 0.866)", "rounded"),
        ("N(3, 0.87^2)", "rounded"),
        ("N(3/4, 3)", "wrong"),
        ("N(3, sd: 0.88)", "wrong"),
        ("mean 3", "unread"),
        ("mean 3, variance 3/4, sd 0.5", "unread"),
        ("X[2] ~ N(3, 3/4)", "unread"),
        ("X[1] | Y[1]=5 ~ N(3, 3/4)", "unread"),
        ("N(3, 3/4) or N(2, 1/2)", "unread"),
        ("not N(3, 3/4)", "unread"),
        ("3 ± 0.87", "unread"),
    ],
)
def test_one_variable(answer, expected):
    assert verdict(*FILTERED, answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("N([21/13, 64/13], [[20/13, 4/13], [4/13, 25/26]])", "exact"),
        ("N([21/13, 64/13], 1/26 [[40, 8], [8, 25]])", "exact"),
        ("means 21/13, 64/13; variances 20/13, 25/26; covariance 4/13", "exact"),
        ("(Y, X) ~ N([64/13, 21/13], [[25/26, 4/13], [4/13, 20/13]])", "exact"),
        ("N((1.615, 4.923), [1.538 0.308; 0.308 0.962])", "rounded"),
        ("mu_X=1.62, mu_Y=4.92, sigma_X=1.24, sigma_Y=0.98, cov = 0.31", "rounded"),
        ("N([21/13, 64/13], [[20/13, 0], [0, 25/26]])", "wrong"),
        ("N([64/13, 21/13], [[20/13, 4/13], [4/13, 25/26]])", "wrong"),
        ("N([21/13, 64/13], [[20/13, 4/13], [0, 25/26]])", "unread"),
        ("N([21/13, 64/13], [20/13, 25/26])", "unread"),
    ],
)
def test_two_variables(answer, expected):
    assert verdict(*PAIR, answer) == expected


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("P(X > 2)", "Φ(-0.5)", "exact"),
        ("P(X > 2)", "(1 - erf(1/(2*sqrt(2))))/2", "exact"),
        ("P(X > 2)", "P(Z > 0.5) = 0.3085", "rounded"),
        ("P(X > 2)", "0.31", "rounded"),
        ("P(X > 2 | Z=5)", "1 - Phi(0.31)", "close"),
        ("P(X > 2 | Z=5)", "1 - 0.6217", "close"),
        ("P(X > x)", "Phi((1 - x)/2)", "exact"),
        ("P(X > x)", "Phi((x - 1)/2)", "wrong"),
        ("E(Y | X)", "1 + 2X", "exact"),
        ("precision(X, Y)", "K = [25/36 -2/9; -2/9 1/9]", "exact"),
        ("E(Y | X)", "2x + 1", "exact"),
        ("E(Y)", "3x + 1", "unread"),
        ("E(X | Z=z)", "0.308 z + 0.077", "close"),
        ("E(X | Z=z)", "0.4 z + 0.077", "wrong"),
        ("SD(X | Z=5)", "sqrt(1.538)", "close"),
        ("SD(X | Z=5)", "sqrt(1.7)", "wrong"),
        ("P(X > 2)", "1 - norm.cdf(0.5)", "unread"),
        ("Var(Y)", "25 (standard deviation)", "unread"),
        ("Var(Y)", "σ = 25", "unread"),
        ("SD(Y)", "σ = 5", "exact"),
        ("Cov(X; Y)", "8, so they are independent", "unread"),
        ("X _|_ Y", "no, they are uncorrelated", "unread"),
        ("P(X, Y)", "X ~ N(1, 4), Y ~ N(3, 25), Cov(X, Y) = 8", "exact"),
        ("P(X, Y)", "X ~ N(1, 4), Y ~ N(3, 25)", "unread"),
        ("P(X, Y)", "X ~ N(1, 4)", "unread"),
        ("marginals", "Y ~ N(3, sd: 5), X ~ N(1, 4), Z ~ N(3, 26)", "exact"),
        ("marginals", "X: N(1, 4); Y: N(3, 5); Z: N(3, 26)", "wrong"),
        ("marginals", "X: N(1, 4); Y: N(3, 25)", "unread"),
        ("marginals", "1, 4, 3, 25, 3, 26", "exact"),
        ("marginals(Z=5)", "X ~ N(1.62, sd: 1.24), Y ~ N(4.92, 0.962)", "rounded"),
        ("precision(X, Y)", "Σ^-1 = [[25/36, -2/9], [-2/9, 1/9]]", "exact"),
        ("precision(X, Y)", "Σ = [[25/36, -2/9], [-2/9, 1/9]]", "unread"),
        ("precision(X, Y)", "[[25, -8], [-8, 4]]/36", "exact"),
        ("precision(X, Y)", r"\frac{1}{36}\begin{bmatrix}25&-8\\-8&4\end{bmatrix}", "exact"),
        ("precision(X, Y)", r"\begin{bmatrix}25/36&-2/9\\-2/9&1/9\end{bmatrix}", "exact"),
        ("precision(X, Y)", "[[4, 8], [8, 25]]", "wrong"),
    ],
)
def test_other_answers(question, answer, expected):
    assert verdict(SENSORS, question, answer) == expected


@pytest.mark.parametrize(
    ("model", "question", "answer", "mistake"),
    [
        (*FILTERED, "N(3, 0.866)", "deviation-for-variance"),
        (*FILTERED, "N(3, sd: 0.75)", "deviation-for-variance"),
        (SENSORS, "P(X | Z=5)", "mean 1.62, sd 1.54", "deviation-for-variance"),
        (SENSORS, "Var(Y)", "145", "deviation-for-variance"),
        (SENSORS, "SD(Y)", "25", "deviation-for-variance"),
        (SENSORS, "P(X > 2)", "0.4013", "deviation-for-variance"),
        (*FILTERED, "N(2, 1/2)", "prediction-left-out"),
        (WALK, "Var(X[2] | Y[1..2] = (4, 2))", "3/7", "prediction-left-out"),
        (WALK, "P(X[2] | Y[1]=4)", "N(3, 3/4)", "prediction-left-out"),
        (*FILTERED, "N(1, 3/4)", "gain-from-wrong-side"),
        (*FILTERED, "N(1, 9/4)", "gain-from-wrong-side"),
        (SENSORS, "E(X | Y=8)", "11", "gain-from-wrong-side"),
        (CONFOUNDED, "ATE(X; Y)", "7/2", "regression-for-effect"),
        (CONFOUNDED, "P(Y | do(X=1))", "N(3.5, 5.5)", "regression-for-effect"),
        (*FILTERED, "N(0, 3)", "evidence-ignored"),
    ],
)
def test_a_mistake_is_named(model, question, answer, mistake):
    found = symbn.check(model, question, answer)
    assert (found.verdict, found.causes[0].name) == ("wrong", mistake)


@pytest.mark.parametrize(
    ("question", "working", "expected"),
    [
        ("P(X | Z=5)", "Y ~ N(2X + 1, 9)\nZ ~ N(3, 26)\nSo X ~ N(21/13, 20/13).", "valid"),
        (
            "P(X | Z=5)",
            "K = 8/26\nE(X | Z=5) = 1 + 2 K = 21/13\nVar(X | Z=5) = 4 - 8 K = 20/13",
            "valid",
        ),
        ("P(X | Z=5)", "P(X | Z=5) = N(1.62, sd: 1.24)", "valid"),
        ("P(X > 2)", "P(X > 2) = P(Z > (2 - 1)/2) = 1 - Φ(0.5) = 0.3085", "valid"),
        ("P(Z)", "Y | X ~ N(1 + 2X, sd: 3)\nAnswer: N(3, 26)", "valid"),
        ("P(X > 2)", "Z ~ N(0, 1)\nP(X > 2) = P(Z > 0.5) = 0.3085", "valid"),
        ("E(X | Y=2, Z=0.5)", "E(X | Z=1/2, Y=2) = 17/25", "valid"),
        ("Cov(X; Y)", "Cov(Y, X) = 8", "valid"),
        ("P(X)", "X ~ N(1, 4)", "valid"),
        ("P(X | Z=5)", "mean = 1 + 16/26 = 21/13\nvariance = 4 - 64/26 = 20/13", "valid"),
        ("P(X | Z=5)", "mean = 4 - 64/26 = 20/13\nvariance = 1 + 16/26 = 21/13", "incomplete"),
        ("Var(Y)", "Var(Y) = 25\nThe variance of Y is 25", "valid"),
        ("Var(Y)", "Var(Y) = 25\nThe mean of Y is 25", "incomplete"),
        ("Var(Y)", "Var(Y) = 25\nσ = 25", "incomplete"),
        ("P(X, Y)", "(X, Y) ~ N([1, 3], [[4, 8], [8, 25]])", "valid"),
        ("P(Y)", "E(Y) = 3\nVar(Y) = 25\nσ² = 25", "valid"),
        ("P(Y)", "E(Y) = 3\nVar(Y) = 25\nσ = 25", "incomplete"),
        ("P(Y)", "E(Y) = 3\nVar(Y) = 25\nso the standard deviation is 25", "incomplete"),
        ("Var(Y)", "Var(Y) = 4 Var(X) + Var(e) = 25", "incomplete"),
        ("E(X | Z=5)", "E(X | Z) = 21/13", "incomplete"),
        ("P(X | Z=5)", "Y ~ N(3, 17)\nX | Z=5 ~ N(21/13, 20/13)", "invalid"),
        ("Var(X + Y)", "Var(X + Y) = Var(X) + Var(Y) = 29", "invalid"),
        ("P(X | Z=5)", "E(X | Z=5) = 21/13", "incomplete"),
        ("Var(Y)", "Y ~ N(5X + 1, 9)\nVar(Y) = 25", "incomplete"),
        ("Var(Y)", "E(Y | X) = 2X + 1\nVar(Y) = 25", "incomplete"),
        ("Var(Y)", "(X, Y) ~ N([1, 3], [[4, 0], [0, 25]])\nVar(Y) = 25", "incomplete"),
    ],
)
def test_working(question, working, expected):
    assert symbn.verify(working, model=SENSORS, question=question).verdict == expected


@pytest.mark.parametrize(("gain", "expected"), [("11/15", "valid"), ("3/4", "invalid")])
def test_one_letter_serves_for_the_gain_of_each_step(gain, expected):
    first = "K = 3/4\nE(X1 | Y1=4) = 4 K = 3"
    working = f"{first}\nK = {gain}\nE(X2 | Y1=4, Y2=2) = 3 - K = 34/15"
    question = "E(X[2] | Y[1..2] = (4, 2))"
    assert symbn.verify(working, model=WALK, question=question).verdict == expected


@pytest.mark.parametrize("answer", ["3 Y[1]/4", "0.75 y_1", "0.75*Y1"])
def test_a_reading_that_is_left_open_has_short_names(answer):
    assert verdict(WALK, "E(X[1] | Y[1])", answer) == "exact"


@pytest.mark.parametrize("word", ["backdoor", "frontdoor", "instruments"])
def test_an_answer_may_name_a_later_step_than_the_question(word):
    assert verdict(WALK, f"{word}(X[1]; X[2])", "{Y[5]}") == "wrong"


@pytest.mark.parametrize(
    ("question", "ending", "expected"),
    [
        ("P", "\nx = 0 + 4 K = 3\nP = (1 - K) * 3 = 3/4", "valid"),
        ("P", "", "incomplete"),
        ("P", "\nE(X1 | Y1=4) = 3", "incomplete"),
        ("Var", "", "incomplete"),
    ],
)
def test_a_gain_is_not_taken_for_the_variance(question, ending, expected):
    working, asked = f"P = 1 + 2 = 3\nK = P/(P + 1) = 3/4{ending}", f"{question}(X[1] | Y[1]=4)"
    assert symbn.verify(working, model=WALK, question=asked).verdict == expected


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Corr(A; B)", "rho"), ("SD(A)", "s1"), ("SD(B | A=1)", "s2 sqrt(1 - rho^2)")],
)
def test_the_bivariate_normal_of_the_books(question, answer):
    model = symbn.parse("A, B ~ N([m1, m2], [[s1^2, rho s1 s2], [rho s1 s2, s2^2]])")
    assert verdict(model, question, answer) == "exact"


FIRST_MEAN, SECOND = (WALK, "E(X[1] | Y[1]=4)"), (WALK, "P(X[2] | Y[1..2] = (4, 2))")
POSTERIOR, TAIL = (SENSORS, "P(X | Z=5)"), (SENSORS, "P(X > 2 | Z=5)")


def working_verdict(model, question, working):
    return symbn.verify(working, model=model, question=question).verdict


@pytest.mark.parametrize("name", ["estimate =", "new mean =", "my result =", "b =", "so", ""])
def test_a_number_on_the_way_is_not_the_answer(name):
    """The predicted variance is 3, and so is the mean."""
    start = "predicted variance = 1 + 2 = 3\n"
    wrong, right = f"K = 1/4\n{name} 0 + 4 K = 1", f"K = 3/4\n{name} 0 + 4 K = 3"
    assert working_verdict(*FIRST_MEAN, start + wrong) == "incomplete"
    assert working_verdict(*FIRST_MEAN, f"1 + 2 = 3\n{wrong}") == "incomplete"
    assert working_verdict(*FIRST_MEAN, start + right) == "valid"


@pytest.mark.parametrize(
    ("model", "question", "working", "expected"),
    [
        (*POSTERIOR, "mean = 21/13\nvariance = 20/13", "valid"),
        (*POSTERIOR, "mean = 1 + 16/26\n = 21/13\nvariance = 4 - 64/26\n = 20/13", "valid"),
        (*POSTERIOR, "mean = 20/13, variance = 21/13", "incomplete"),
        (*SECOND, "x = 34/15\nP = 11/15", "valid"),
        (SENSORS, "P(Y)", "mean = 3\nvariance = 2.5e1", "valid"),
        (*SECOND, "x2 = 34/15\nP_2 = 11/15", "valid"),
        (*SECOND, "x1 = 34/15\nP1 = 11/15", "incomplete"),
        (WALK, "E(X[2] | Y[1]=4)", "x1 = 0 + 3 = 3", "incomplete"),
        (*POSTERIOR, "X | Z=5 ~ N(21/13, 20/13)\nσ_post = 4 - 64/26 = 20/13", "incomplete"),
        (*SECOND, "x = 34/15\nK = 11/15", "incomplete"),
        (*SECOND, "x = 34/15\nP = 11/15\nP = 2 * 11/15 = 22/15", "incomplete"),
        (WALK, "P(X[2] | Y[1]=4)", "predicted mean = 3\npredicted variance = 11/4", "valid"),
        (SENSORS, "P(Y)", "μ_Y = 2*1 + 1 = 3\nσ_Y² = 16 + 9 = 25", "valid"),
        (SENSORS, "P(Y)", "μ_Y = 2*1 = 2\nσ_Y = 2*2 + 3 = 7\nY ~ N(3, 25)", "incomplete"),
        (SENSORS, "P(Y)", "E(Y) = 3\nVar(Y) = 25\nσ_Y = 25", "incomplete"),
        (SENSORS, "SD(Y)", "σ_Y² = 2 + 3 = 5", "incomplete"),
        (SENSORS, "Var(Y)", "σ_X² = 2 * 2 = 4\nσ_Y² = 16 + 9 = 25", "valid"),
    ],
)
def test_a_name_says_which_moment_a_number_is(model, question, working, expected):
    assert working_verdict(model, question, working) == expected


@pytest.mark.parametrize(
    ("model", "question", "working", "expected"),
    [
        (*POSTERIOR, "Given Z=5, E(X) = 21/13 and Var(X) = 20/13", "incomplete"),
        (*TAIL, "X ~ N(21/13, 20/13)\nP(X > 2 | Z=5) = 0.378", "incomplete"),
        (*TAIL, "P(X > 2) = 1 - Φ(0.31) = 0.378", "incomplete"),
        (SENSORS, "Var(Y)", "Given X=2, Y ~ N(5, 9)\nVar(Y) = 25", "incomplete"),
        (SENSORS, "Var(Y)", "Var(Y) = 25\nGiven X = 2:\nE(Y) = 5", "incomplete"),
        (SENSORS, "Var(Y)", "E(Y) = 5\nGiven X = 2:\nVar(Y) = 9", "invalid"),
        (SENSORS, "E(Y | do(X=2))", "After setting X to 2, Y ~ N(5, 9)", "incomplete"),
        (SENSORS, "E(Y | do(X=2))", "E(Y) = 5", "incomplete"),
        (*SECOND, "Update: X[1] ~ N(3, 3/4)\nUpdate: X[2] ~ N(34/15, 11/15)", "incomplete"),
        (*SECOND, "Update: X[1] ~ N(1, 3/4)\nUpdate: X[2] ~ N(34/15, 11/15)", "invalid"),
        (*POSTERIOR, "E(X) = 2", "invalid"),
        (CONFOUNDED, "E(Y | do(X=2))", "E(Y | do(X=2)) = E(Y | X=2) = 4", "invalid"),
    ],
)
def test_a_posterior_without_its_evidence_is_not_called_false(model, question, working, expected):
    assert working_verdict(model, question, working) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [("1 - 0.6217 = 0.3783", "incomplete"), ("0.3783", "incomplete"), ("0.3821", "invalid")],
)
def test_a_printed_table_of_phi_is_no_false_step(value, expected):
    assert working_verdict(*TAIL, f"Φ(0.31) = 0.6217\nP(X > 2 | Z=5) = {value}") == expected


@pytest.mark.parametrize(
    ("model", "question", "answer", "expected"),
    [
        (SENSORS, "Var(Y)", "σ_Y = 25", "unread"),
        (SENSORS, "Var(Y)", "σ_1 = 25", "unread"),
        (SENSORS, "Var(Y)", "σ2 = 25", "exact"),
        (SENSORS, "Var(Y)", "sigma2 = 25", "exact"),
        (SENSORS, "Var(Y)", "σ_Y² = 25", "exact"),
        (SENSORS, "SD(Y)", "σ_Y = 5", "exact"),
        (SENSORS, "Cov(X; Y)", "σ_XY = 8", "exact"),
        (*SECOND, "mu = 2.27, sigma2 = 0.733", "unread"),
        (*SECOND, "mu = 2.27, sigma2 = 0.856", "unread"),
        (*SECOND, "μ_2 = 2.27, σ_2 = 0.856", "rounded"),
        (*TAIL, "X ~ N(21/13, 20/13), so 0.378", "unread"),
        (*TAIL, "1 - Φ(0.25) = 0.4013 ≈ 0.4", "unread"),
        (*TAIL, "0.3783 ≈ 0.38", "rounded"),
        (*POSTERIOR, "N(1.64, 1.46) ≈ N(1.6, 1.5)", "unread"),
        (symbn.parse("X ~ N(1000, 2500)"), "P(X)", "mean 1,000, variance 2,500", "exact"),
        (symbn.parse("X ~ N(1, 500)"), "P(X)", "N(1,500)", "exact"),
    ],
)
def test_an_answer_with_two_readings(model, question, answer, expected):
    assert verdict(model, question, answer) == expected


WARM = symbn.parse("T ~ N(293, 4)\nR ~ N(T, 1)"), "E(T | R=296)"
SCORES = symbn.parse("T ~ N(100, 225)")


@pytest.mark.parametrize(
    ("model", "question", "working"),
    [
        (*POSTERIOR, "E(X | Z=5) = 1 + (8/26)(Z - 3) = 21/13"),
        (*POSTERIOR, "E(X | Z=5) = 1 + (8/26)(z - 3) = 21/13"),
        (SENSORS, "E(Y | X=3)", "E(Y | X=3) = 2x + 1 = 2*3 + 1 = 7"),
        (SENSORS, "E(Y | X=3)", "mean = 2X + 1 = 7"),
        (SENSORS, "P(Y)", "E(Y) = 2μ_X + 1 = 3\nVar(Y) = 4σ_X² + 9 = 25"),
        (*FILTERED, "P' = 1 + 2 = 3\nK = P'/(P' + 1) = 3/4\nx = 4 K = 3\nP = 3/4"),
        (*FILTERED, "Q = 2\nP = P + Q = 3\nK = P/(P + 1) = 3/4\nx = 4 K = 3\nP = 3/4"),
        (*SECOND, "x = 0\nx = x + (3/4)(y - x) = 3\nx = x + (11/15)(2 - x) = 34/15\nP = 11/15"),
        (*SECOND, "K = 11/15 = 0.73\nX[2] | Y[1]=4, Y[2]=2 ~ N(2.27, 0.74)"),
        (SENSORS, "E(Y | X=3)", "E(Y | X=3) = E(2X + 1) = 7"),
        (*FILTERED, "The sensor noise has Var(Y[1]) = 1\nX[1] | Y[1]=4 ~ N(3, 3/4)"),
        (*FILTERED, "The measurement says X[1] ~ N(4, 1)\nX[1] | Y[1]=4 ~ N(3, 3/4)"),
        (symbn.parse("X ~ N(2000, 10^6)"), "P(X)", "In thousands:\nX ~ N(2, 1)"),
        (SENSORS, "P(Y > 8)", "z = 3/6.32 = 0.474"),
        (SCORES, "P(T > 110)", "P(T > 110) = P((T - 100)/15 > 0.67) = 0.2514"),
        (SCORES, "P(T > 160)", "P(T > 160) = 1 - Φ(4) = 1 - 1.0000 = 0.0000"),
    ],
)
def test_loose_but_right_working_is_not_called_false(model, question, working):
    assert working_verdict(model, question, working) != "invalid"


@pytest.mark.parametrize(
    ("model", "question", "working"),
    [
        (*WARM, "E(T | R=296) ≈ 293.6"),
        (*WARM, "E(T | R=296) ≈ E(T) = 293"),
        (SENSORS, "E(X | Z=4)", "E(X | Z=4) = 1 + (8/26)(Z - E(X)) = 17/13"),
        (WALK, "Var(X[2] | Y[1]=4)", "P = 3/4 + 2 = 11/4\nresult = 11/4 + 1 = 15/4"),
        (*SECOND, "x = 34/15\nP = 11/15\nP_final = 11/15 + 1 = 26/15"),
        (*POSTERIOR, "prior mean = 21/13\nprior variance = 20/13"),
        (SENSORS, "E(Z)", "Y has mean = 3"),
        (SENSORS, "Cov(X; Y)", "ρ = 2*4 = 8"),
    ],
)
def test_wrong_working_near_the_answer_does_not_pass(model, question, working):
    assert working_verdict(model, question, working) == "incomplete"
