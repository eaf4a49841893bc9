"""A message names an option as its reader would type it: a flag only on the command line."""

import pickle
import re
from pathlib import Path

import pytest

import symbn
from symbn.cli.main import main
from symbn.errors import Message, Option, spelled
from symbn.web.jobs import JOBS
from symbn.web.jobs.form import Form, failure

FILES = {
    "g.bn": "A -> B\n",
    "ab.csv": "A,B\ntrue,true\ntrue,false\n",
    "a.csv": "A\ntrue\n",
    "gaps.csv": "A,B\ntrue,\nfalse,true\n",
    "na.csv": "A\nx\nn/a\n",
    "extra.csv": "A,B,Times\ntrue,true,3\nfalse,false,4\n",
    "empty.csv": "A,My notes\nx,\n",
    "sums.txt": "P(A) = 1 - P(~A)\n",
    "wide.bn": "".join(f"P(X{n}) = 1/2\n" for n in range(1100)),
    "time.bn": "P(X[0]) = 1/2\nP(X[t] | X[t-1]) = 1/3\nP(X[t] | ~X[t-1]) = 1/4\n",
}


def learning(*arguments, **options):
    return lambda: symbn.learn(*arguments, **options).notes


@pytest.mark.parametrize(
    ("command", "flag", "call", "keyword"),
    [
        (
            "learn ab.csv --model g.bn",
            "--pseudocount 1",
            learning("ab.csv", "g.bn"),
            "pseudocount=1",
        ),
        ("learn a.csv --model g.bn", "--hidden B", learning("a.csv", "g.bn"), "hidden='B'"),
        ("learn na.csv", "--missing 'n/a'", learning("na.csv"), "missing='n/a'"),
        ("learn empty.csv", "--ignore 'My notes'", learning("empty.csv"), "ignore='My notes'"),
        (
            "learn extra.csv --model g.bn",
            "with --count.",
            learning("extra.csv", "g.bn"),
            "the option count",
        ),
        ("learn g.bn", "--model", learning("g.bn"), "the option model"),
        (
            "learn gaps.csv --score k2",
            "--score bic",
            learning("gaps.csv", score="k2"),
            "score='bic'",
        ),
        (
            "learn ab.csv --root A",
            "--root is for --structure chow-liu",
            learning("ab.csv", root="A"),
            "root is for structure='chow-liu'",
        ),
        (
            "learn ab.csv --max-parents 99",
            "--max-parents must",
            learning("ab.csv", max_parents=99),
            "max_parents must",
        ),
        ("verify sums.txt", "--model", lambda: symbn.verify(FILES["sums.txt"]), "the option model"),
        (
            "draw wide.bn -o x.svg --bars",
            "--no-bars",
            lambda: symbn.draw(symbn.load("wide.bn"), bars=True),
            "bars=False",
        ),
        (
            "convert time.bn x.bif",
            "--unroll N",
            lambda: symbn.save(symbn.load("time.bn"), "x.bif"),
            ".unrolled(N)",
        ),
        (
            "prove X_|_Y,W --given X_|_Y|W --given X_|_W|Y",
            "(--positive)",
            lambda: symbn.prove("X _|_ Y, W", ["X _|_ Y | W", "X _|_ W | Y"]),
            "positive=True",
        ),
    ],
)
def test_each_front_end_has_its_own_spelling(run, command, flag, call, keyword):
    for name, text in FILES.items():
        Path(name).write_text(text)
    said = run(*command.split()).output
    assert flag in said
    options = main.get_command(None, command.split()[0]).params
    real = {name for option in options for name in (*option.opts, *option.secondary_opts)}
    assert set(re.findall(r"--[a-z][a-z-]+", said)) <= real
    try:
        said = str(call())
    except symbn.SymbnError as error:
        said = str(error)
    assert keyword in said
    assert not re.search("--[a-z]", said)


def test_a_users_own_dashes_are_left_alone(run):
    Path("d.csv").write_text("A,--seed\nx,\n")
    with pytest.raises(symbn.ParseError, match="ignore='--seed'"):
        symbn.learn("d.csv")


def test_options_outlast_joining_and_pickling():
    message = "No. " + Message("Use ", Option("pseudocount", 1)) + "."
    error = pickle.loads(pickle.dumps(symbn.QuestionError(message)))
    assert str(error) == error.message == "No. Use pseudocount=1."
    assert spelled(error.message, Option.in_question) == "No. Use pseudocount: 1."


def test_the_workbench_points_to_the_server_for_a_limit():
    error = symbn.TooLarge(Message("Raise it with ", Option("max_memory"), "."))
    assert failure(error) == {"message": "Raise it with symbn serve --max-memory."}


def test_the_workbench_names_its_own_switch_in_a_refutation():
    fields = {"goal": "X _|_ Y, W", "given": "X _|_ Y | W; X _|_ W | Y"}
    assert "(the option positive)" in JOBS["prove"](Form(fields, 2**30))["workingHtml"]
