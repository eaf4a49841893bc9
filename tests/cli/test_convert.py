from pathlib import Path

import pytest
from sympy import Rational

import symbn


def write_row(row):
    states = " ".join(f'"s{n}"' for n in range(len(row.split())))
    Path("a.net").write_text(
        f"node A {{ states = ({states}); }} potential (A) {{ data = ({row}); }}"
    )


@pytest.mark.parametrize("suffix", [".bif", ".xmlbif", ".xml", ".net", ".net.gz"])
def test_there_and_back(run, examples, suffix):
    result = run("convert", examples / "disease_test.bn", f"a{suffix}")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "without the ask and check lines" in result.stderr
    assert run("convert", f"a{suffix}", "a.bn").exit_code == 0
    for path in f"a{suffix}", "a.bn":
        assert "95/2093" in run("ask", path, "P(Disease | Test)").stdout


@pytest.mark.parametrize(
    ("row", "expected", "report"),
    [
        ("0.333333 0.666667", "1/3 2/3", "P(A): 0.333333 is now 1/3, 0.666667 is now 2/3"),
        ("0.333333 0.166666 0.5", "1/3 1/6 1/2", "0.166666 is now 1/6"),
        ("0.142857 0.857143", "1/7 6/7", "0.142857 is now 1/7"),
        ("0.6599999999999999 0.3400000000000001", ".66 .34", "is now 0.66"),
        ("0.333333 0.123457 0.54321", ".333333 .123457 .54321", "changed nothing"),
        ("0.33 0.67", ".33 .67", "changed nothing"),
        ("0.000001 0.999999", ".000001 .999999", "changed nothing"),
    ],
)
def test_fractions(run, row, expected, report):
    write_row(row)
    assert report in run("convert", "a.net", "a.bn", "--fractions").stderr
    found = symbn.posterior(symbn.load("a.bn"), "A")
    assert list(found.values()) == list(map(Rational, expected.split()))


def test_fractions_in_a_spreadsheet(run):
    Path("a.csv").write_text("A,p\nx,0.3333\ny,0.1666\nz,0.5")
    run("convert", "a.csv", "a.bn", "--fractions")
    assert symbn.posterior(symbn.load("a.bn"), "A")["y"] == Rational(1, 6)


def test_unrolling(run):
    Path("a.bn").write_text("P(R[0]) = 1\nP(R[t] | R[t-1]) = .7\nP(R[t] | ~R[t-1]) = .3")
    assert run("convert", "a.bn", "a.bif", "--unroll", 2).exit_code == 0
    assert symbn.posterior(symbn.load("a.bif"), "R[2]")["true"] == Rational(58, 100)


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        ("P(A) = p", "old.bif", "cannot hold the symbol p"),
        ("P(A) = 1/sqrt(2)", "old.net", "irrational"),
        ("A -> B", "old.xml", "bare graph"),
        ("P(R[0]) = 1\nP(R[t] | R[t-1]) = 1\nP(R[t] | ~R[t-1]) = 0", "old.bif", "--unroll"),
        ("P(A) = 2", "old.bn", "a.bn:1"),
        ("P(A) = 1", "old.xdsl", "must end in"),
        ("P(A) = 1", "a.bn", "would overwrite"),
    ],
)
def test_a_failure_leaves_the_old_file(run, text, target, message):
    Path(target).write_text("old")
    Path("a.bn").write_text(text)
    before = {path: path.read_text() for path in Path().iterdir()}
    result = run("convert", "a.bn", target)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert {path: path.read_text() for path in Path().iterdir()} == before


def test_the_output_may_be_given_as_in_other_commands(run, examples):
    assert run("convert", examples / "asia.bn", "-o", "a.bif").exit_code == 0
    assert symbn.load("a.bif") == symbn.load(examples / "asia.bn")
    assert run("convert", "a.bif").exit_code == 2
    assert run("convert", "a.bif", "b.bn", "-o", "c.bn").exit_code == 2
