import json
import random
import re
import shlex
from pathlib import Path

import pytest

import symbn
from symbn.language.proof_file import split_kinds
from symbn.model.statement import Statement
from tests.structures import ALL_STATEMENTS, implies

FOLDER = Path(__file__).parents[3] / "worked_examples"
TASK = {"goal": "X _|_ W | Z", "given": ["X _|_ Y | Z", "X _|_ W | Y, Z"]}
PROOF = """\
1. X _|_ Y | Z       given
2. X _|_ W | Y, Z    given
3. X _|_ Y, W | Z    contraction from 1, 2
4. X _|_ W | Z       decomposition from 3
"""

SPELLINGS = [
    PROOF.replace("\n", "\r\n"),
    PROOF.replace("\n", "\n\n"),
    PROOF.replace("\n", "; "),
    PROOF.replace("_|_", "⊥⊥").replace("| ", "∣ "),
    PROOF.replace(" _|_ ", "⫫").replace(" | ", "|").replace(", ", ","),
    PROOF.replace(" ", "\u00a0"),
    re.sub(" +", " ", PROOF),
    re.sub("  +", ", ", PROOF),
    re.sub("  +", "\t", PROOF).replace(". ", "\t"),
    re.sub("  +", ";", PROOF).replace(". ", ";"),
    re.sub("  +", " -- ", PROOF),
    re.sub("  +(.*)", r" (\1)", PROOF),
    re.sub("  +(.*)", r" [\1]", PROOF),
    re.sub("  +(.*)", r": \1.", PROOF),
    re.sub("  +(.*)", r"  # \1", PROOF),
    re.sub("  +.*", "", PROOF),
    re.sub(r"\d\. |  +.*", "", PROOF),
    re.sub(r"\d\. ", "", PROOF),
    re.sub(r"\d\. ", "- ", PROOF),
    re.sub(r"(\d)\. ", r"(\1) ", PROOF),
    re.sub(r"(\d)\. ", r"\1) ", PROOF),
    re.sub(r"(\d)\. ", r"Step \1: ", PROOF),
    re.sub(r"(\d)\. (.*?)  +(.*)", r"| \1 | \2 | \3 |", PROOF),
    re.sub(r"(\d)\. (.*?)  +(.*)", r"\1. \3: \2", PROOF),
    re.sub(r"(\d)\. (.*?)  +(.*)", r"\2  (\1)  \3", PROOF),
    re.sub(r" from.*", "", PROOF),
    re.sub(r"\w+ from", "from", PROOF),
    PROOF.upper(),
    PROOF.replace("contraction from 1, 2", "Contr. (1-2)").replace("decomposition", "decompositon"),
    PROOF.replace("contraction from 1, 2", "by lines 2 and 1 and the contraction axiom"),
    PROOF.replace("from 3", "of L3, dropping Y"),
    PROOF.replace("Y, W", "Y ∪ W").replace("Y, Z", "{Y, Z}"),
    PROOF.replace("4. X _|_ W | Z", "4. (W _|_ X | Z)"),
    f"Homework 3\nName: A. Student\n\n2. Axioms\nShow that X _|_ W | Z.\nProof.\n{PROOF}QED\n∎",
    "1. I(X, Z, Y) premise\n2. I(X, {Y, Z}, W) premise\n3. I(X, Z, Y ∪ W) 1, 2\n4. I(X, Z, W)",
    "(a) I(X; Y | Z)\n(b) I(X; W | Y, Z)\n(c) I(X; Y, W | Z) (a), (b)\n(d) I(X; W | Z)",
    "I(X, Z, Y) and I(X, {Y, Z}, W) => I(X, Z, {Y, W})  contraction\n=> I(X, Z, W)  decomposition",
    "Given: X ⊥ Y | Z; X ⊥ W | Y, Z\nBy contraction, X ⊥ Y, W | Z.\nSo, X ⊥ W | Z, as required.",
    "Premises:\nX ⊥ Y | Z\nX ⊥ W | Y, Z\n\nProof:\nX ⊥ Y, W | Z\n∴ X ⊥ W | Z",
    "Assume X ⊥ Y | Z and X ⊥ W | Y, Z.\nThen X ⊥ Y, W | Z by contraction.\nHence X ⊥ W | Z.",
    r"""\item $X \perp Y \mid Z$ given
    \item $X \perp\!\!\!\perp W \mid Y, Z$ given
    \item $I_{Pr}(X, Z, \{Y, W\})$ by contraction \\
    \item $I_{Pr}(X, Z, W)$ by decomposition""",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_ways_of_typing_a_proof(text):
    assert symbn.verify(text, **TASK)
    alone = symbn.verify(text)
    assert {*alone.conclusion.left, *alone.conclusion.right} == {"X", "W"}
    assert len(alone.premises) == 2


@pytest.mark.parametrize("text", SPELLINGS)
def test_no_way_of_typing_hides_a_wrong_line(text):
    """The last W becomes V, of which nothing is known."""
    start, _, end = text.rpartition("W")
    assert not symbn.verify(f"{start}V{end}", given=TASK["given"])
    assert not symbn.verify(f"{start}V{end}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("X _|_ W | Z  weak union from 3", "gives Y, Z, not Z. It does follow by decomposition"),
        ("X _|_ W  decomposition from 3", "should be Z, not nothing. It does not follow from"),
        ("X _|_ W | Z  decomposition from 1", "cannot bring in W"),
        ("X _|_ W | Z  decomposition from 4", "no line 4 above"),
        ("X _|_ W | Z  decomposition from 1, 3", "takes one line, not 2"),
        ("X _|_ W | Z  contraction", "contraction does not give it from the lines above"),
        ("X _|_ W | Z  composition 1, 2", "composition is no axiom"),
        ("X _|_ W | Z  by d-separation", "d-separation is no axiom"),
        ("X _|_ W  by magic", "no rule is called 'magic'"),
        ("X _|_ W | Z  cited rule I20", "no rule I20"),
        ("X _|_ W | Z  given", "not one of the given statements"),
        ("X _|_ W | Z  Markov", "not one of the given statements"),
        ("X _|_ W | Z  contraction, decomposition", "Give each its own line"),
        ("X _|_ W  Shannon from 1, 2", "does not follow from the premises"),
        ("X _|_ W | W, Z", "must not overlap"),
        ("I(X, Z, {})", "both sides"),
    ],
)
def test_the_line_that_fails_and_why(line, message):
    result = symbn.verify("\n" + PROOF[: PROOF.index("4.")] + f"4. {line}", **TASK)
    assert (result.verdict, result.line) == ("invalid", 5)
    assert result.message.startswith("line 4: ")
    assert message in result.message


def test_a_line_that_skips_a_step():
    assert "in more than one step" in symbn.verify("X _|_ W | Z", **TASK).message


def test_the_goal_must_be_reached():
    cut = symbn.prove(TASK["goal"], TASK["given"]).proof.rpartition("\n")[0]
    assert "none states the goal" in symbn.verify(cut).message


def test_a_set_task_cannot_be_changed_by_the_proof():
    assert not symbn.verify("Given: X _|_ W | Z\n1. X _|_ W | Z  given", **TASK)
    assert not symbn.verify("Goal: X _|_ Y | Z\n1. X _|_ Y | Z  given", **TASK)


@pytest.mark.parametrize(
    "text",
    ["X _|_ Y", "X _|_ Y | Z\nX _|_ Y", "X _|_ Y | Z\nX _|_ Y\nY _|_ X"],
)
def test_a_wrong_step_does_not_pass_for_a_premise(text):
    assert "If it is a premise" in symbn.verify(text).message


def test_symmetry_is_implicit_unless_strict():
    text = "1. X, W _|_ Y  given\n2. X _|_ Y  decomposition from 1"
    assert symbn.verify(text)
    assert "with symmetry on a line of its own" in symbn.verify(text, strict=True).message
    assert symbn.verify(text.replace("from", "and symmetry from"), strict=True)
    assert not symbn.verify("Y _|_ X  given", given="X _|_ Y", strict=True)
    assert not symbn.verify("X _|_ Y  given", goal="Y _|_ X", given="X _|_ Y", strict=True)


def test_decomposition_and_weak_union_in_one_line():
    text = "1. X _|_ Y, W, V  given\n2. X _|_ Y | W  decomposition, weak union"
    assert symbn.verify(text)
    assert not symbn.verify(text.replace("| W", "| U"))


def test_intersection_is_carried_or_refused():
    given = ["X _|_ Y | W", "X _|_ W | Y"]
    assert symbn.verify("X _|_ Y, W", given=given).needs_positivity
    assert symbn.verify("X _|_ Y, W", given=given, goal="X _|_ Y, W", positive=True)
    assert "holds only for" in symbn.verify("X _|_ Y, W", given=given, goal="X _|_ Y, W").message


def test_a_proof_may_mix_all_three_kinds_of_step():
    text = """
    1. A _|_ B, E     given
    2. A _|_ B, C     given
    3. C _|_ D | A    given
    4. C _|_ D | B    given
    5. A _|_ B        decomposition 1
    6. A _|_ B | C    Shannon 2
    7. C _|_ D        {}
    """
    for reason in "I1 from 3-6", "cited", "3, 4, 5, 6":
        assert symbn.verify(text.format(reason)).method == "cited"
    assert not symbn.verify(text.format("I2 from 3-6"))


def test_a_typed_identity_is_checked():
    text = "1. A _|_ B, C given\n2. A _|_ B Shannon 1\nidentity for line 2:\n"
    assert symbn.verify(text + "2 MI(A; B, C)\n = 2 * MI(A; B) +\n 2 MI(A; C | B)")
    assert "does not cancel" in symbn.verify(text + "MI(A; B, C) = MI(A; B) + MI(A; C)").message


def test_markov_statements_are_those_of_the_model():
    model = symbn.load(FOLDER / "five_nodes.bn")
    assert symbn.verify("e _|_ d | c  decomposition of the Markov assumption", model=model)
    assert "of E is E ⊥ A, B, D | C" in symbn.verify("E _|_ A | C  Markov", model=model).message
    assert not symbn.verify("A _|_ B  given", model=model)
    assert "taken as given" in str(symbn.verify("A _|_ B  Markov"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("Homework", "no line of a proof"),
        ("1. X _|_ Y W | Z  given", "cannot read a statement"),
        ("1. X _|_ Y | Z W  given", "is W part of the statement"),
        ("1. V X _|_ Y  given", "is V part of the statement"),
        ("1. X _|_ Y | Z=1  given", "whole variables"),
        ("1. X _|_ YW  given\n2. X _|_ Y | W  weak union", "Y and W run together"),
        ("1. X _|_ Y  given\n2. Y indep X", "has no statement"),
        ("1. X _|_ Y  given\n2. Y _| X", "cannot read a statement"),
        ("1. X _|_ Y  given\n1. Y _|_ X", "two lines are numbered 1"),
        ("1. not X _|_ Y  given", "not dependences"),
        ("1. ¬I(X, Z, Y)  given", "not dependences"),
        (r"1. X \not\perp Y  given", "not dependences"),
        ("1, 2 _|_ 3", "a name that is a number"),
        ("1. I(X, Z, Y  given", "never closed"),
        ("1. Y _|_ X from X _|_ Y", "one statement a line"),
        ("X _|_ Y given\nidentity for line 1: MI(X; Y)", "two sums"),
        pytest.param("X _|_ Y\n" * 10_001, "10,000 lines", id="long"),
    ],
)
def test_text_that_cannot_be_read(text, message, run):
    Path("p.txt").write_text(text, encoding="utf-8")
    result = run("verify", "p.txt")
    assert result.exit_code == 2
    assert message in result.stderr


def mutations(lines, rng):
    """A line is lost, moved, or gets another statement, rule or reference."""
    for n, line in enumerate(lines):
        label, statement, reason = re.split(r"\s\s+", line.strip())
        rule = rng.choice(
            ["symmetry", "decomposition", "weak union", "contraction", "intersection"]
        )
        changed = [
            "",
            f"{label}  {rng.choice(ALL_STATEMENTS)}  {reason}",
            f"{label}  {statement}  {re.sub('^.*?(?= from|$)', rule, reason)}",
            f"{label}  {statement}  {re.sub('[0-9]+$', str(n + 1), reason)}",
        ]
        for new in changed:
            if new.split() != line.split():
                yield [*lines[:n], new, *lines[n + 1 :]]


@pytest.mark.slow
def test_mutated_proofs_are_rejected():
    rng, count = random.Random(0), 0
    while count < 120:
        given = rng.sample(ALL_STATEMENTS, 3)
        goal = rng.choice([s for s in ALL_STATEMENTS if implies(given, s)])
        lines = re.findall(r"(?m)^ *[0-9]+\. .*", symbn.prove(goal, given).proof)
        assert symbn.verify("\n".join(lines), goal=goal, given=given, strict=True)
        for mutated in mutations(lines, rng) if len(lines) > 3 else ():
            count += 1
            assert not symbn.verify("\n".join(mutated), goal=goal, given=given, strict=True), (
                mutated
            )


def test_a_line_without_a_reason_is_accepted_only_if_it_is_true():
    given = [Statement(("A",), ("B", "C")), Statement(("D",), ("A",), ("B", "C"))]
    accepted = [s for s in ALL_STATEMENTS if symbn.verify(str(s), given=given)]
    assert len(accepted) == 14
    assert all(implies(given, statement) for statement in accepted)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.proof")), ids=lambda path: path.name)
def test_the_worked_examples(path, run):
    command = re.search(r"# symbn (verify .*)", path.read_text(encoding="utf-8"))[1]
    words = [FOLDER / word if "." in word else word for word in shlex.split(command)]
    result = run(*words, "--json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (0, "valid")


def test_a_failed_proof_exits_with_1(run):
    Path("p.txt").write_text(PROOF.replace("decomposition", "symmetry"), encoding="utf-8")
    result = run("verify", "p.txt", "--json")
    assert (result.exit_code, json.loads(result.stdout)["line"]) == (1, 4)


def test_proofs_and_equations_are_told_apart():
    equations = "P(a | b)\n  = P(a)   since A ⊥ B\n"
    assert split_kinds(PROOF) == (PROOF, "")
    assert split_kinds(equations) == ("", equations)
    proof, chains = split_kinds(PROOF + equations)
    assert (proof.strip(), chains) == (PROOF.strip(), "\n" * 4 + equations)


@pytest.mark.parametrize(
    "line",
    [
        "X _|_ Y | Z and Q decomposition from 1",
        "Q and X _|_ Y | Z decomposition from 1",
        "X _|_ Y | Z; Q decomposition from 1",
        "X _|_ Y | Z  Q  decomposition from 1",
        "X _|_ Y | Z and Rain",
        "X _|_ Y given Z",
        "X _|_ Y, given Z, by decomposition",
        "X _|_ Y conditional on Z",
    ],
)
def test_a_name_beside_a_statement_is_never_dropped(line):
    with pytest.raises(symbn.ParseError, match="part of the statement"):
        symbn.verify(f"1. X _|_ Y, W | Z given\n2. {line}")


@pytest.mark.parametrize("reason", ["follows from the given", "from given 1", "not given"])
def test_a_line_from_the_given_is_no_premise(reason):
    assert not symbn.verify(f"1. X _|_ Y | Z given\n2. X _|_ Y {reason}")
    task = {"goal": "X _|_ Y | Z", "given": "X _|_ Y, W | Z"}
    assert symbn.verify(f"1. X _|_ Y, W | Z given\n2. X _|_ Y | Z {reason}", **task)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Exercise 3. Prove X _|_ Y | Z from X _|_ Y, W | Z.", ""),
        ("Recall that decomposition says A _|_ B, C implies A _|_ B.", ""),
        ("", "QED. I (for one) worked alone."),
    ],
)
def test_prose_that_quotes_statements(above, below):
    proof = "1. X _|_ Y, W | Z given\n2. X _|_ Y | Z decomposition from 1"
    assert str(symbn.verify(f"{above}\n{proof}\n{below}").conclusion) == "X ⊥ Y | Z"


def test_in_a_set_task_a_shannon_step_needs_its_identity():
    given = ["X _|_ Y | Z", "X _|_ W | Z, Y"]
    text = f"1. {given[0]} given\n2. {given[1]} given\n3. X _|_ Y | Z, W Shannon from 1, 2"
    assert symbn.verify(text)
    assert "needs its identity" in symbn.verify(text, goal="X _|_ Y | Z, W", given=given).message


def test_sets_that_are_run_together():
    with pytest.raises(symbn.ParseError, match="Write Y, W"):
        symbn.verify("1. I(X, Z, YW) given\n2. I(X, ZY, W) weak union from 1")
