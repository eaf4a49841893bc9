"""Marking a person's chain of equations."""

from pathlib import Path

import pytest

import symbn
from tests.marking.casebook import cases, model


@pytest.fixture(scope="module")
def burglary(examples):
    return symbn.load(examples / "burglary.bn")


def verdicts(model, text):
    return [each["holds"] for each in symbn.verify(text, model=model).as_dict()["equations"]]


@pytest.mark.parametrize(
    ("equation", "holds"),
    [
        ("P(Burglary | John) = P(John | Burglary) P(Burglary) / P(John)", "always"),
        ("P(John or Mary) = P(John) + P(Mary) - P(John, Mary)", "always"),
        ("P(John) = Σ_Alarm P(John | Alarm) P(Alarm)", "always"),
        ("P(John) = Σ_{Alarm,Mary} P(John, Alarm, Mary) + 0", "always"),
        ("MI(John; Mary) = H(John) - H(John | Mary)", "always"),
        ("P(John | Alarm, Mary) = P(John | Alarm)", "graph"),
        ("P(Burglary, Earthquake) = P(Burglary) P(Earthquake)", "graph"),
        ("P(John | do(Alarm)) = P(John | Alarm)", "graph"),
        ("P(John | Alarm) = θ(John | Alarm)", "graph"),
        ("P(Earthquake) = 2 P(Burglary)", "numbers"),
        ("P(John | Alarm) = .9", "numbers"),
        ("1/2 + 1/3 = 5/6", "arithmetic"),
        ("P(Burglary | John, Mary) = 0.284", "rounded"),
        ("P(Burglary | John, Mary) = 28.4%", "rounded"),
        ("P(Burglary | John, Mary) ≈ 2/7", "rounded"),
        ("P(Burglary | John, Mary) = 2/7", "false"),
        ("P(Burglary | John, Mary) = 0.285", "false"),
        ("P(Burglary | Alarm) = P(Burglary | Alarm, Earthquake)", "false"),
        ("P(John=* | Alarm) = .9", "false"),
        ("P(John | Alarm, ~Alarm) = 1", "false"),
    ],
)
def test_how_widely_an_equation_holds(burglary, equation, holds):
    assert verdicts(burglary, equation) == [holds]


def test_an_independence_that_the_graph_lacks_holds_only_for_the_numbers():
    model = symbn.parse("P(A) = .3\nP(B | A) = .6\nP(B | ~A) = .6")
    assert verdicts(model, "P(B | A) = P(B)") == ["numbers"]


def test_a_large_identity_says_that_it_was_only_tested():
    model = symbn.parse("\n".join(f"P({name}) = .5" for name in "ABCDEFG"))
    result = symbn.verify(
        "P(A, B, C, D, E, F, G) = P(A | B, C, D, E, F, G) P(B, C, D, E, F, G)", model=model
    )
    assert [(e["holds"], e["proved"]) for e in result.as_dict()["equations"]] == [("always", False)]
    assert "tested on random tables" in " ".join(result.render().split())


def test_a_slip_is_marked_once_at_its_line(burglary):
    text = """Question 2

    (a) P(John, Mary | Alarm) = P(John | Alarm) P(Mary | Alarm)    by independence
                              = .9 *
                                .8       # a slip
                              = .72
    """
    result = symbn.verify(text, model=burglary)
    assert (result.verdict, result.line) == ("invalid", 4)
    assert "63/100" in result.message
    assert verdicts(burglary, text) == ["graph", "false", "arithmetic"]


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("disease_test", "P(Disease | Test)"),
        ("burglary", "P(Burglary | John, Mary)"),
        ("earthquake_joint", "P(Burglary | Alarm)"),
        ("simpson", "P(Recovery | do(Drug))"),
        ("cloth", "P(Colour | Sold)"),
        ("student", "P(l1 | i0, d0)"),
        ("umbrella", "map(Rain[1..2] | Umbrella[1..2])"),
    ],
)
def test_printed_working_verifies(examples, name, question):
    model = symbn.load(examples / f"{name}.bn")
    result = symbn.verify(symbn.ask(model, question).render(steps=True), model=model)
    assert result, result
    assert len(result.as_dict()["equations"]) >= 3


def test_a_proof_and_its_equations_are_both_checked(examples):
    model = symbn.parse("A -> B -> C")
    proof = symbn.prove("chain rule", model=model).proof
    assert symbn.verify(proof, model=model)
    assert not symbn.verify(proof + "\nP(A, C) = P(A) P(C)", model=model)


def test_true_equations_are_no_proof_of_a_goal(burglary):
    with pytest.raises(symbn.ParseError, match="equation, not an independence"):
        symbn.verify("P(John) = P(John)", model=burglary, goal="John _|_ Mary")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("P(John) =", "a value must follow"),
        ("P(John) = P(Jon)", "Did you mean 'John'"),
        ("P(John) = (0.3", "never closed"),
        ("P(John) = " + "1 + " * 6000, "20,000 characters"),
        ("so " * 400, "300 words"),
    ],
    ids=["side", "name", "bracket", "line", "sentence"],
)
def test_a_line_that_is_not_read_is_listed_and_the_others_are_marked(burglary, line, message):
    result = symbn.verify(f"P(Burglary) = .001\n\n{line}\nSo P(Earthquake) = .002", model=burglary)
    (unread,) = result.as_dict()["unread"]
    assert (result.verdict, result.line, unread["line"]) == ("incomplete", 3, 3)
    assert message in unread["message"]
    assert [own["line"] for own in result.as_dict()["equations"]] == [1, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [("P(John) = P(John)\n" * 1001, "2,000 lines and equations"), ("a" * 400_001, "400,000")],
    ids=["lines", "characters"],
)
def test_working_past_a_limit_is_an_error(burglary, text, message):
    with pytest.raises(symbn.TooLarge, match=message):
        symbn.verify(text, model=burglary)


def test_names_that_double_are_not_written_out_without_end(burglary):
    text = "".join(f"y{n} = y{n + 1} + y{n + 1}\n" for n in range(60)) + "y60 = 1\nP(John) = y0"
    assert symbn.verify(text, model=burglary).verdict == "incomplete"


@pytest.mark.parametrize(("name", "question", "_", "text", "verdict"), cases("working.txt"))
def test_case(name, question, _, text, verdict):
    assert symbn.verify(text, model=model(name), question=question).verdict == verdict


def test_the_command_says_what_is_missing(run, examples):
    Path("part.txt").write_text("P(Disease=true | Test) = 95/2093", encoding="utf-8")
    words = "verify", "part.txt", "--model", examples / "disease_test.bn", "--question"
    assert run(*words, "P(Disease | Test)").exit_code == 0
    result = run(*words, "P(Disease=* | Test)")
    assert (result.exit_code, result.stdout.split(":")[0]) == (1, "incomplete")
    assert "no value for P(¬Disease | Test)" in " ".join(result.stdout.split())
    assert "--model" in run("verify", "part.txt", "--question", "P(Test)").stderr


def test_an_equation_beside_a_proof_without_a_model_is_not_passed_over():
    proof = "1. X _|_ Y, W | Z given\n2. X _|_ W | Z decomposition\n"
    assert symbn.verify(proof)
    assert symbn.verify(proof + "So the answer is 45%.").verdict == "incomplete"


def test_the_command(run, examples):
    working, model = examples / "disease_test.working", examples / "disease_test.bn"
    assert run("verify", working, "--model", model).exit_code == 0
    assert "--model" in run("verify", working).stderr
    Path("wrong.txt").write_text("P(Disease | Test) = P(Test | Disease)", encoding="utf-8")
    assert run("verify", "wrong.txt", "--model", model).exit_code == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(Burglary | John, Mary) = .000592/.00208 = .285", ["rounded", "rounded"]),
        ("P(Burglary | John, Mary) = .000592/.00208 = .284", ["rounded", "rounded"]),
        ("P(Burglary | John, Mary) = .000592/.00218", ["false"]),
        ("P(John, Mary | Alarm) = .90 * .71", ["false"]),
        ("P(Burglary | John, Mary) ≈ .3", ["rounded"]),
        ("P(Burglary | John, Mary) = .3", ["false"]),
        ("P(Burglary | John, Mary) ≈ .286 ≈ .288", ["rounded", "false"]),
        ("Therefore, P(John | Alarm) = .9", ["numbers"]),
        ("So we get: P(John | Alarm) = .8", ["false"]),
    ],
)
def test_working_as_students_write_it(burglary, text, expected):
    assert verdicts(burglary, text) == expected


def test_an_equation_inside_a_remark_is_marked(burglary):
    assert verdicts(burglary, "P(Burglary) = .001    so P(John) = .9") == ["numbers", "false"]


@pytest.mark.parametrize("step", ["∝ P(John | Alarm) P(Alarm)", "= α P(John | Alarm) P(Alarm)"])
def test_a_step_with_a_hidden_constant_holds_for_every_distribution(burglary, step):
    assert verdicts(burglary, f"P(Alarm | John) {step}") == ["always"]


def test_named_factors(burglary):
    text = """
    f₁(Burglary, Alarm) = Σ_Earthquake P(Earthquake) P(Alarm | Burglary, Earthquake)
    f2(Burglary) = Σ_Alarm P(John | Alarm) f1(Burglary, Alarm)
    P(John | Burglary=*) = f2(Burglary)
    P(John | ~Burglary) = f2(~Burglary)
    P(John | Burglary) = f2(Burglary=false)
    P(John) = Σ_Burglary P(Burglary) f2(Burglary)
    """
    assert verdicts(burglary, text) == ["graph", "graph", "false", "graph"]


@pytest.mark.slow
@pytest.mark.parametrize("goal", ["A _|_ D | C", "A _|_ B", "A, B _|_ D | C"])
def test_the_algebra_of_a_proof_verifies(goal):
    model = symbn.parse("A -> C <- B\nC -> D")
    result = symbn.verify(symbn.prove(goal, model=model, algebra=True).proof, model=model)
    assert result, result


def test_names_range_below_the_sentence_that_says_so():
    model = symbn.parse("P(A) = 1/3")
    assert symbn.verify(
        "P(A) = 1/3\nHere A stands for each of its states.\nP(A=true) = 1/3", model=model
    )
    assert not symbn.verify("Here A stands for each of its states.\nP(A) = 1/3", model=model)


def test_a_named_factor_may_be_of_a_variable_called_p():
    model = symbn.parse("P(P) = 1/3\nP(Q) = 1/4")
    text = "g(P, Q) = P(P) P(Q)\ng(P=true, Q=false) = "
    assert symbn.verify(text + "1/4", model=model)
    assert not symbn.verify(text + "1/12", model=model)
