"""Reasons in words, reasons that cannot be read, and proofs that leave out their content."""

import pytest

import symbn
from symbn.errors import Undecided

CHAIN = symbn.parse("A -- B -- C -- D")
PAIRWISE = "prove(A _|_ C | B; pairwise; positive)"
TASK = {"goal": "A _|_ C | B", "model": CHAIN, "markov": "pairwise", "positive": True}


def proof(reason: str, joining: str = "intersection") -> str:
    premises = f"A _|_ C | B, D  {reason}; A _|_ D | B, C  {reason}"
    return f"{premises}; A _|_ C, D | B  {joining}; A _|_ C | B  decomposition"


@pytest.mark.parametrize(
    "reason",
    [
        "no edge",
        "since A and C are not adjacent",
        "A and C aren't connected",
        "non-adjacent",
        "(P)",
        "PMP",
        "no edge between A and C",
        "missing edge",
    ],
)
def test_a_premise_may_be_cited_in_words(reason):
    assert symbn.check(CHAIN, PAIRWISE, proof(reason)).verdict == "exact"
    assert symbn.verify(proof(reason), **TASK).verdict == "valid"


@pytest.mark.parametrize("reason", ["LMP", "(L)", "B is the only neighbour", "Markov blanket"])
def test_so_may_a_local_statement(reason):
    answer = f"A _|_ C, D | B  ({reason}); A _|_ C | B  decomposition"
    assert symbn.check(CHAIN, "prove(A _|_ C | B; local)", answer).verdict == "exact"


@pytest.mark.parametrize("text", [proof("obvious"), proof("Def. 2.7"), proof("PMP", "Schnitt")])
def test_a_reason_that_cannot_be_read_goes_to_a_person(text):
    with pytest.raises(Undecided, match="its reason cannot be read"):
        symbn.check(CHAIN, PAIRWISE, text)
    assert symbn.verify(text, **TASK).as_dict()["verdict"] == "incomplete"


def test_so_does_one_in_a_proof_without_a_graph():
    result = symbn.verify("1. X _|_ Y, W  given\n2. X _|_ Y  by magic")
    assert (result.verdict, result.line) == ("incomplete", 2)


@pytest.mark.parametrize(
    "answer",
    [
        "A _|_ C | B  no edge",
        "A _|_ C | B  obvious",
        "A _|_ C, D | B  no edge; A _|_ C | B  decomposition",
        "A _|_ C | B, D  obvious; A _|_ C | B  decomposition",
        "A _|_ C, D | B; A _|_ C | B",
        "A _|_ C | B, D; A _|_ C, D | B; A _|_ C | B  decomposition",
    ],
)
def test_words_and_gaps_do_not_stand_for_steps(answer):
    assert symbn.check(CHAIN, PAIRWISE, answer).verdict == "wrong"


def test_the_goal_alone_is_no_proof_from_the_local_statements():
    result = symbn.verify("1. C _|_ A | B\n2. A _|_ C | B", **TASK | {"markov": "local"})
    assert "it skips steps" in result.message


@pytest.mark.parametrize(
    "answer",
    [
        "A _|_ C, D | B  intersection; A _|_ C | B",
        "C _|_ A | B, D; A _|_ D | B, C; A _|_ C, D | B; A _|_ C | B",
    ],
)
def test_either_the_premises_or_the_axiom_may_be_left_out(answer):
    assert symbn.check(CHAIN, PAIRWISE, answer).verdict == "exact"


def test_a_dag_and_plain_premises_need_neither():
    assert symbn.verify("C _|_ A | B", goal="C _|_ A | B", model=symbn.parse("A -> B -> C"))
    assert symbn.verify("X _|_ Y, W", goal="X _|_ Y, W", given=["X _|_ Y", "X _|_ W | Y"])
