"""What an answer says besides its value: whether it is true, and how it was read."""

import json
from pathlib import Path

import pytest

import symbn

SQUAD = "P(U) = .5\nP(W) = .5\nA := U or W\nB := U\nD := A or B"


@pytest.fixture(scope="module")
def burglary(examples):
    return symbn.load(examples / "burglary.bn")


@pytest.mark.parametrize(
    ("question", "truth"),
    [
        ("John _|_ Mary", False),
        ("John _|_ Mary | Alarm", True),
        ("dsep(John _|_ Mary)", False),
        ("P(John) < P(Mary)", False),
        ("P(John) > P(Mary)", True),
        ("prove(John _|_ Mary)", False),
        ("prove(John _|_ Mary | Alarm)", True),
        ("P(John, ~John)", True),
    ],
)
def test_an_answer_is_false_only_as_a_verdict(burglary, question, truth):
    assert bool(symbn.ask(burglary, question)) is truth


@pytest.mark.parametrize(
    ("answer", "truth"), [("1/1000", True), ("0.1%", True), ("1/2", False), ("1/1001", False)]
)
def test_a_check_is_true_if_it_passes(burglary, answer, truth):
    assert bool(symbn.check(burglary, "P(Burglary)", answer)) is truth


def test_a_false_statement_that_is_rightly_denied_passes(burglary):
    assert symbn.check(burglary, "John _|_ Mary", "false")


def test_proofs_verifications_and_axioms(examples):
    assert symbn.prove("X _|_ Y", given=["X _|_ Y, W"])
    assert not symbn.prove("X _|_ Y | W", given=["X _|_ Y"])
    assert symbn.verify("X _|_ Y, W  given\nX _|_ Y")
    assert not symbn.verify("X _|_ Y  given\nX _|_ Y | W")
    assert not symbn.check_axioms(symbn.load(examples / "three_copies.bn"))
    assert symbn.check_axioms(symbn.load(examples / "disease_test.bn"))


@pytest.mark.parametrize(
    ("question", "has_note"),
    [
        ("P(~D | D, do(~A))", True),
        ("1 - P(B | D or W, do(~A))", True),
        ("P(U | jeffrey(D: .5), do(~A))", True),
        ("mpe(D, do(~A))", True),
        ("marginals(D, do(~A))", True),
        ("P(~D | do(~A), D)", False),
        ("P(D | U, do(~A))", False),
        ("P(D | B, do(~A))", False),
    ],
)
def test_evidence_below_a_later_do_gets_a_note(question, has_note):
    notes = symbn.ask(symbn.parse(SQUAD), question).notes
    assert ["no counterfactual" in note for note in notes] == [True] * has_note


def test_the_note_explains_impossible_evidence():
    with pytest.raises(symbn.ImpossibleEvidence, match="no counterfactual"):
        symbn.ask(symbn.parse(SQUAD), "P(D | A, do(~A))")


def test_the_note_leaves_the_value_and_stdout_alone(run):
    Path("squad.bn").write_text(SQUAD)
    result = run("ask", "squad.bn", "P(~D | D, do(~A))")
    assert result.stdout == "P(¬D | D, do(¬A)) = 0\n"
    assert result.stderr.startswith("note: the evidence on D")
    printed = json.loads(run("ask", "squad.bn", "P(~D | D, do(~A))", "--json").stdout)
    assert (printed["value"], len(printed["notes"])) == ("0", 1)


@pytest.mark.parametrize(
    "words",
    [
        ["sample", "squad.bn", "P(U)", "--from", "d.csv"],
        ["ask", "squad.bn", 'empirical(P(U); "d.csv")'],
        ["ask", "squad.bn", 'likelihood("d.csv")'],
        ["ask", "squad.bn", 'learned(P(U); "d.csv")'],
        ["grade", "squad.bn", "a.csv"],
        ["learn", "d.csv", "--model", "squad.bn"],
    ],
)
def test_no_column_is_left_out_without_a_note(run, words):
    Path("squad.bn").write_text("P(U) = .5\nP(W) = .5\nask P(U)")
    Path("a.csv").write_text("id,name,Q1,wt\n7,Kim,1/2,3\n")
    Path("d.csv").write_text("U,W,wt\ntrue,true,3\nfalse,true,1\n")
    result = run(*words)
    (note,) = result.stderr.splitlines()
    assert result.exit_code == 0
    assert note.startswith("note: ") and ": wt." in note


def test_a_bare_value_warns_of_a_column_that_is_left_out():
    with pytest.warns(UserWarning, match="wt"):
        symbn.score(symbn.parse("P(U) = .5"), [{"U": True, "wt": 3}], "likelihood")
