"""Models of normal variables in files, in pgmpy, and in pictures."""

import math
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings

import symbn
from symbn import gaussian
from symbn.formats import bn
from symbn.testing import gaussian_networks

PLAIN = "X ~ N(1, 4)\nY ~ N(2 X + 1, 9)\nZ := X + Y"


@pytest.mark.parametrize(
    "text",
    [
        "Z := Y + X\nY ~ N(1 + 2*X, 9)\nX ~ N(1, 4)",
        "X~N(1,4)\r\n\r\nY∼𝒩(2X+1; 9)  # noisy\r\nZ := X + Y",
        "X ~ normal(1, sd: 2)\nY | X ~ Gaussian(mean = 2 X + 1, variance = 9);\nZ ~ N(X + Y, 0)",
        "P(X) = N(1, 4)\np(Y | X) = Normal(y; 2 (X + 1/2), sd: 3)\nZ := X + Y",
        "X, Y ~ N([1, 3], [[4, 8], [8, 25]])\nZ := X + Y",
        "(X, Y) ~ N((1, 3), ((4, 8), (8, 25)))\nZ := X + Y",
        "X ~ N(1, 4)\nY ~ N(4/2 X + 1, 9)\nZ := 2/2 (X + Y)",
        "X -> Y -> Z\n  X ~ N(1, 2^2)\n  Y ~ N(2 (X + 1/2), sigma: 3)\nZ := (2 X + 2 Y) / 2",
    ],
)
def test_spellings(text):
    assert symbn.parse(text) == symbn.parse(PLAIN)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("W ~ N(X * Y, 1)", "X \\* Y is not linear"),
        ("W := X^2", "not linear"),
        ("W := X > 1", "not linear"),
        ("W ~ N(0, X)", "not linear"),
        ("W ~ N(0, -1)", "negative variance -1"),
        ("W ~ N(0, sd: -2)", "negative standard deviation"),
        ("W ~ N(0, -1 - v^2)", "negative variance"),
        ("W ~ N(0, -v^2)", "negative variance"),
        ("V, W ~ N(0, [[s^2, 2 s t], [2 s t, t^2]])", "no covariance matrix"),
        ("P(W) = 1/2", "mixes tables with normal"),
        ("W: low, high", "mixes tables with normal"),
        ("factor f(W) = 1, 2", "mixes tables with normal"),
        ("W ~ Uniform(0, 1)", "no distribution called Uniform"),
        ("W ~ N(0)", "written X ~ N"),
        ("W ~ N(0, 1,5)", "written X ~ N"),
        ("W ~ N(0, precision: 2)", "mean, variance or sd"),
        ("W := X + N(0, 1)", "noise is no term"),
        ("W = X + 1", "write a definition like"),
        ("W ~ N(U, 1)", "U has no equation"),
        ("W ~ N(2 x, 1)", "may be a symbol, or the variable X"),
        ("W ~ N(ax + b, 1)", "or a multiple of the variable X"),
        ("W ~ N(betaX, 1)", "or a multiple of the variable X"),
        ("W ~ N(X - mX, 1)", "or a multiple of the variable X"),
        ("W ~ N(2 x_2, 1)\nX2 ~ N(0, 1)", "or the variable X2"),
        ("W := 2 X + eps", "noise is no term"),
        ("P(W | X=x) = N(2 x, 1)", "each parent by its own name"),
        ("W := XY", "not linear"),
        ("W ~ N(0, oo)", "infinite"),
        ("W[t] ~ N(t, 1)", "the step t is no number"),
        ("W ~ 2 X + N(0, 1)", "noise is no term"),
        ("V, W ~ N(0, [[1, 2], [3, 9]])", "not symmetric"),
        ("V, W ~ N(0, [[1, 2], [2, 1]])", "no covariance matrix"),
        ("V, W ~ N(0, [[0, 1], [1, 1]])", "no covariance matrix"),
        ("V, W ~ N([0, 0], [1, 2])", "a covariance matrix of 2 rows"),
        ("W ~ N(W, 1)", "cycle"),
        ("X ~ N(0, 1)", "already, on line 1"),
        ("Y -> X", "the mean of X does not have Y"),
        ("X <-> Y", "a hidden cause is a variable"),
        ("W | X ~ N(Y, 1)", "must be those of the mean"),
        ("hidden W", "no variable is called 'W'"),
        ("W[t] ~ N(W[t-1], 1)", "looks back to before step 0"),
        ("W[t] ~ N(W[t], 1)", "cycle"),
        ("W[t] ~ N(u[t], 1)", "known input"),
        ("W[1..3] := 1, 2", "one for each step"),
    ],
)
def test_a_fault_is_named_with_its_line(line, message):
    with pytest.raises(symbn.SymbnError, match=message) as caught:
        symbn.parse(f"{PLAIN}\n{line}")
    assert caught.value.place.line == 4


@pytest.mark.parametrize(
    ("line", "mean", "variance"),
    [
        ("W ~ N(aX + b, sX)", "a + b", "4*a**2 + sX"),
        ("W ~ N(mW + bX X, 1)", "mW + bX", "4*bX**2 + 1"),
        ("W ~ N(X - muX + mu_Y + bias, 0)", "1 - muX + mu_Y + bias", "4"),
    ],
)
def test_a_symbol_may_end_in_the_name_of_a_variable(line, mean, variance):
    model = symbn.parse(f"{PLAIN}\n{line}")
    found = gaussian.distribution(model, "W")
    assert sympy.expand(found.mean[0] - sympy.sympify(mean)) == 0
    assert sympy.expand(found.covariance[0][0] - sympy.sympify(variance)) == 0
    assert symbn.parse(bn.write(model)) == model


@given(gaussian_networks(min_variables=2, positive=False))
def test_a_joint_line_gives_back_its_means_and_matrix(model):
    names = [own.name for own in model.variables][::-1]
    joint = gaussian.distribution(model, names)
    rows = list(map(list, joint.covariance))
    other = symbn.parse(f"{', '.join(names)} ~ N({list(joint.mean)}, {rows})")
    assert gaussian.distribution(other, names) == joint
    assert "no causes" in other.notes[0]


def test_a_joint_line_stays_as_it_was_given(run):
    Path("sheet.bn").write_text("A, B ~ N([m, 0], [[v, 2], [2, 5]])\nask Q1: P(A | B=1)\n")
    assert run("exercise", "sheet.bn", "--variants", 1, "--seed", 1, "-o", "out").exit_code == 0
    assert "[2, 5]])" in Path("out/variant-01.bn").read_text(encoding="utf-8")
    handout = next(Path("out/questions").iterdir()).read_text(encoding="utf-8")
    assert handout.count("covariance matrix") == 1


def test_a_part_of_a_joint_line_is_written_by_itself():
    model = symbn.parse("A, B, C ~ N(0, [[4, 2, 0], [2, 5, 1], [0, 1, 3]])")
    for equations in (
        list(model.equations.values())[:2],
        model.with_settings({"C": sympy.S.One}).equations.values(),
    ):
        part = gaussian.GaussianNetwork(equations)
        assert symbn.parse(bn.write(part)) == part


def test_unrolling_says_where_an_input_ends(run, examples):
    result = run("convert", examples / "cart.bn", "cart9.bn", "--unroll", 9)
    assert "U[4] has no value" in result.stderr


def test_a_variable_is_not_its_own_value():
    with pytest.raises(symbn.ParseError, match="the variable itself"):
        symbn.ask(symbn.parse("X ~ N(0, 1)\nWeight ~ N(X, 1)"), "E(X | Weight=weight)")


def test_tables_before_a_normal_variable_are_refused_too():
    with pytest.raises(symbn.ModelError, match="mixes tables"):
        symbn.parse("P(A) = 1/2\nP(B | A):\nT .9\nF .2\nX ~ N(0, 1)")


def test_the_new_words_take_no_name():
    old = symbn.parse(
        "P(A) = Phi\nP(N) = precision\nP(B | A, N):\nA N .1\nA ~N (1 - Phi)\n~A N .3\n~A ~N erf"
    )
    assert symbn.ask(old, "P(B | A, ~N)").value == 1 - sympy.Symbol("Phi")
    assert symbn.ask(old, "Phi(1 - Phi) where Phi = 1/2").value == sympy.Rational(1, 4)
    assert symbn.ask(old, "precision").value == sympy.Symbol("precision")


@pytest.mark.parametrize(
    "name", ["gaussian_chain", "cancelling_paths", "encouragement", "random_walk", "cart"]
)
def test_an_example_is_written_and_read_back(name, examples):
    model = symbn.load(examples / f"{name}.bn")
    assert symbn.parse(bn.write(model)) == model
    assert "normal with mean" in model._repr_html_()


@given(gaussian_networks(positive=False))
def test_any_network_is_written_and_read_back(model):
    assert symbn.parse(bn.write(model)) == model


def test_names_and_symbols_that_a_file_would_take_for_slips_are_read_back():
    model = gaussian.GaussianNetwork(
        [
            gaussian.normal("ask", "Mu", variance="N"),
            gaussian.normal("heart rate", "x", weights={"ask": "-1/3"}, sd=0.5),
            gaussian.normal("X", variance=0),
        ]
    )
    assert symbn.parse(bn.write(model)) == model


@pytest.mark.parametrize("suffix", [".bif", ".uai", ".net"])
def test_a_format_of_tables_refuses_it(suffix, tmp_path):
    with pytest.raises(symbn.ModelError, match="only tables"):
        symbn.save(symbn.parse(PLAIN), tmp_path / f"model{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@settings(max_examples=15)
@given(gaussian_networks())
def test_pgmpy_agrees_and_gives_the_model_back(model):
    pytest.importorskip("pgmpy")
    networkx, peer = pytest.importorskip("networkx"), symbn.to_pgmpy(model)
    mean, covariance = peer.to_joint_gaussian()
    found = gaussian.distribution(model, list(networkx.topological_sort(peer)))
    ours = [*found.mean, *(own for row in found.covariance for own in row)]
    assert list(map(float, ours)) == pytest.approx([*mean, *covariance.flat], abs=1e-6)
    assert symbn.from_pgmpy(peer) == model


def test_the_graph_has_its_coefficients_and_posteriors():
    model = symbn.parse(PLAIN.replace("2 X", "-7/3 X"))
    diagram = symbn.draw(model, given="Y=1").figure
    assert [edge.weight for edge in diagram.edges] == ["-7/3", "1", "1"]
    assert diagram.nodes[0].remarks[1].text.startswith("variance 324/277")


def test_a_prior_stands_beside_its_posterior():
    plot = symbn.draw(symbn.parse(PLAIN), ask="P(X | Y=8)").figure
    peaks = {own.label: max(own.pieces[0], key=lambda point: point[1]) for own in plot.series}
    height = 1 / math.sqrt(math.tau)
    assert peaks["prior"] == pytest.approx((1, height / 2))
    assert peaks["posterior"] == pytest.approx((2.6, height / 1.2))


@pytest.mark.parametrize(
    "question", ["P(X | Y=y)", "P(Z | X=1, Y=1)", "NIE(X; Z; Y)", "Z[Y=1] _|_ Y"]
)
def test_other_questions_have_pictures(question):
    assert symbn.draw(symbn.parse(PLAIN), ask=question).svg().startswith("<")


def test_variants_have_numbers_everywhere_and_mistakes_as_choices(run):
    Path("sheet.bn").write_text(
        "X ~ N(1, v)\nY ~ N(2 X, sd: 3)\nz in 5..9\nask Q1: P(X | Y=z)\nask Q2: E(Y[X=z] | Y=1)\n"
    )
    result = run("exercise", "sheet.bn", "--variants", 2, "--seed", 1, "--choices", 3, "-o", "out")
    assert result.exit_code == 0, result.output
    text = Path("out/variant-01.bn").read_text(encoding="utf-8")
    assert "z" not in text
    assert text.count(") mean ") == 3
    assert "standard deviation $3$" in next(Path("out/questions").iterdir()).read_text(
        encoding="utf-8"
    )
