"""Filtering, prediction and smoothing, against one conditioning of all steps in sympy."""

import random
from dataclasses import replace

import pytest
import sympy
from sympy import Matrix, Rational

import symbn
from symbn import gaussian
from symbn.topics.gaussian import filtering, methods

WALK = "X[0] ~ N(0, 1)\nX[t] ~ N(X[t-1], 2)\nY[t] ~ N(X[t], 1)"


def moments(text, question):
    """With the working, all of which is checked."""
    found = symbn.ask(symbn.parse(text), question)
    steps = found.render(steps=True)
    assert "not checked" not in steps
    return (*found.value.mean, *(own for row in found.value.covariance for own in row)), steps


@pytest.mark.parametrize(
    ("first", "expected"), [(0, (3, Rational(3, 4))), (1, (2, Rational(1, 2)))]
)
def test_where_the_filter_starts(first, expected):
    assert moments(WALK.replace("[0]", f"[{first}]"), "P(X[1] | Y[1]=4)")[0] == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_random_system_with_inputs_and_missing_readings(seed):
    chance, steps = random.Random(seed), 4

    def small(rows, columns):
        return Matrix(rows, columns, lambda *_: Rational(chance.choice([-2, -1, 1, 2, 3]), 2))

    motion, push, sensor, inputs = small(2, 2), small(2, 1), small(2, 2), small(steps, 1)
    noise = [chance.randint(0, 2), 1]
    lines = ["A[0], B[0] ~ N(1, 2)", f"U[1..{steps}] := {', '.join(map(str, inputs))}"]
    for n in range(2):
        mean = f"({motion[n, 0]}) A[t-1] + ({motion[n, 1]}) B[t-1] + ({push[n]}) U[t]"
        lines.append(f"{'AB'[n]}[t] ~ N({mean}, {noise[n]})")
        lines.append(f"{'YZ'[n]}[t] ~ N(({sensor[n, 0]}) A[t] + ({sensor[n, 1]}) B[t] + 1, 3)")
    # Each state as a constant, and then as multiples of all the noises so far.
    states = [Matrix([1, 1]).row_join(sympy.eye(2, 2 * steps + 2))]
    for step in range(1, steps + 1):
        states.append(motion * states[-1])
        states[-1][:, 0] += push * inputs[step - 1]
        states[-1][:, 2 * step + 1 : 2 * step + 3] = sympy.eye(2)
    seen = chance.sample([(step, n) for step in range(1, steps + 1) for n in range(2)], 4)
    values, target = small(4, 1), chance.randint(0, steps)
    read = Matrix.vstack(*(sensor[n, :] * states[step] for step, n in seen))
    spread, own = sympy.diag(0, 2, 2, *noise * steps), states[target]
    gain = own * spread * read.T * (read * spread * read.T + 3 * sympy.eye(4)).inv()
    mean = own[:, 0] + gain * (values - read[:, 0] - sympy.ones(4, 1))
    evidence = ", ".join(f"{'YZ'[n]}[{t}]={v}" for (t, n), v in zip(seen, values, strict=True))
    found, working = moments("\n".join(lines), f"P(A[{target}], B[{target}] | {evidence})")
    assert found == (*mean, *((own - gain * read) * spread * own.T))
    assert "The Kalman filter" in working


@pytest.mark.parametrize(
    ("lines", "evidence"),
    [
        ("U[1..2] := 1, -3", ""),
        ("U[1] := 1\nU[2] := -3", ""),
        ("U[t] := 1\nU[2] := -3", ""),
        ("U[1] := 1", ", do(U[2]=-3)"),
        ("U[t] ~ N(0, 5)", ", U[1..2] = (1, -3)"),
        ("U[t] ~ N(0, 5)", ", do(U[1]=1, U[2]=-3)"),
    ],
)
def test_ways_to_give_inputs(lines, evidence):
    text = f"{WALK.replace('X[t-1]', 'X[t-1] + U[t]')}\n{lines}"
    found, working = moments(text, f"P(X[2] | Y[1..2] = (5, 0){evidence})")
    assert found == (Rational(4, 15), Rational(11, 15))
    assert "predicted mean  predicted variance" in working


@pytest.mark.parametrize(
    "text",
    [
        "B ~ N(0, 1)\nX[0] ~ N(0, 1)\nX[t] ~ N(X[t-1], 2)\nY[t] ~ N(X[t] + B, 1)",
        "X[0], X[1] ~ N(0, 1)\nX[t] ~ N(X[t-1] - X[t-2]/2, 2)\nY[t] ~ N(X[t], 1)",
        "X[0] ~ N(0, 1)\nW[t] ~ N(0, 1)\nX[t] ~ N(X[t-1] + W[t], 2)\nY[t] ~ N(X[t] + W[t], 1)",
        "X[0], Y[0] ~ N(0, 1)\nX[t] ~ N(X[t-1] - Y[t-1], 2)\nY[t] ~ N(X[t], 1)",
        "X[0] ~ N(0, 0)\nX[t] := X[t-1]\nY[t] ~ N(X[t], 1)",
        "X[0] ~ N(m, 1)\nX[t+1] ~ N(a X[t], 1)\nY[t] ~ N(X[t], 1)",
    ],
)
@pytest.mark.parametrize("step", [1, 3, 4])
def test_other_forms_agree_with_the_unrolled_network(text, step):
    question = f"P(X[{step}] | Y[1..3] = (1, 2, 4))"
    unrolled = symbn.ask(symbn.parse(text).unrolled(4), question).value
    assert moments(text, question)[0] == (*unrolled.mean, *unrolled.covariance[0])


def test_a_thousand_steps_reach_the_steady_state():
    readings = {f"Y[{step}]": 7 for step in range(1, 1001)}
    found = gaussian.distribution(symbn.parse(WALK), "X[1000]", readings)
    assert abs(found.covariance[0][0] - (sympy.sqrt(3) - 1)).evalf(700) < sympy.Float("1e-600")
    assert abs(found.mean[0] - 7) < Rational(1, 10**500)


def test_a_long_table_is_cut_and_says_that_it_has_decimals():
    working = moments(WALK, "P(X[40] | Y[1..40]=1)")[1]
    assert "…" in working
    assert "≈ 0.7321" in working
    assert "Long fractions are shown as decimals" in working


@pytest.mark.parametrize("part", ["predicted", "innovation", "gain", "estimate"])
def test_a_false_cell_is_withheld(part, monkeypatch):
    right, wrong = methods.FilterTable.of, ((sympy.Integer(9),),)

    def spoilt(*arguments):
        own = right(*arguments)
        last = own.rows[-1]._replace(**{part: wrong if part == "gain" else (wrong, wrong)})
        return replace(own, rows=(*own.rows[:-1], last), worked=0)

    monkeypatch.setattr(methods.FilterTable, "of", spoilt)
    with pytest.raises(symbn.SymbnError, match="withheld"):
        moments(WALK, "P(X[2] | Y[1..2]=1)")


def test_a_false_smoother_is_withheld(monkeypatch):
    right = filtering.Filter.smoothed

    def spoilt(run):
        return {step: own._replace(gain=own.gain * 2) for step, own in right(run).items()}

    monkeypatch.setattr(filtering.Filter, "smoothed", spoilt)
    with pytest.raises(symbn.SymbnError, match="withheld"):
        moments(WALK, "P(X[1] | Y[1..2]=1)")


def test_a_step_without_its_input_is_refused(examples):
    with pytest.raises(symbn.ModelError, match=r"U\[4\] has no value"):
        symbn.ask(symbn.load(examples / "cart.bn"), "P(X[4])")


def test_a_gain_with_nothing_to_divide_by_says_so():
    certain = "X[0] := 1\nX[t] := X[t-1]\nY[t] := X[t]\nW ~ N(0, 1)"
    assert "left out of the gain" in moments(certain, "P(X[1] | Y[1]=1)")[1]
    assert "left out of the gain" not in moments(WALK, "P(X[1] | Y[1..2]=1)")[1]


def test_two_steps_share_one_table():
    assert moments(WALK, "P(X[1], X[2] | Y[1..2]=1)")[1].count("The Kalman filter") == 1


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("text", "Q = [[0, 0], [0, 1/4]]"),
        ("markdown", "Q = [[0, 0], [0, 1/4]]"),
        ("latex", r"\begin{bmatrix}0 & 0 \\[3pt] 0 & 1/4\end{bmatrix}"),
        ("html", "<mtr><mtd><mn>0</mn></mtd><mtd><mn>0</mn></mtd></mtr>"),
    ],
)
def test_a_matrix_in_each_format(form, expected, run, examples):
    result = run("ask", examples / "cart.bn", "P(X[1] | Y[1]=1)", "--steps", "--format", form)
    assert expected in result.output


def test_a_proof_reaches_the_steps_of_an_input(examples):
    assert symbn.prove("U[3] _|_ X[0]", model=symbn.load(examples / "cart.bn")).verdict == "proved"
