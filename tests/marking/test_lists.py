"""Answers that are lists: all of one is read, or it gets no verdict."""

from itertools import permutations

import pytest

import symbn
from symbn.errors import SymbnError

LINE = "A -- B -- C -- D"
RING = "A -- B -- C -- D -- A\nC -- E"
DAG = "A -> C <- B\nC -> D -> F\nC -> E -> F\nB -> E"
CHAIN = "A -> B -> C -> D"
VEE = "A -> C <- B"
SHIELDED = "A -> C <- B\nD -> C\nA -> B"
WEIGHTS = """A, B, C, D: 0, 1
factor f(A, B) = 3, 1, 2, 8
factor g(B, C) = 1, 2, 5, 1
factor h(B, D) = 2, 0, 1, 3"""
SPINS = "A, B: -1, 1\nfactor f(A, B) = 1, 5, 1, 1"
ORDERED = "ordered_markov(A, B, C, D)"

RIGHT = {
    (CHAIN, ORDERED): [
        "C ⊥ A | B, D ⊥ {A,B} | C",
        "C ⊥ A | B, A, B ⊥ D | C",
        "C ⊥ A | B, and D ⊥ A and B | C",
        "C ⊥ A | B. D ⊥ A,B | C",
        "{C ⊥ A | B, (A, B) ⊥ D | C}",
        "I(D, C, {A,B}), C _|_ A given B",
        r"C \perp A \mid B, D \perp A,B \mid C",
        "C ⊥ A | B, D ⊥ A,B | C because each is given its parents",
    ],
    (LINE, "pairwise_markov"): ["A ⊥ C | B,D and A ⊥ D | B,C and B ⊥ D | A,C"],
    (LINE, "global_markov"): ["A ⊥ {C,D} | B, {A,B} ⊥ D | C", "A ⊥ C,D | B, A,B ⊥ D | C"],
    (LINE, "separations"): ["A ⊥ {C,D} | B, {A,B} ⊥ D | C"],
    (LINE, "local_markov(A)"): ["A ⊥ rest | B", "A ⊥ C,D | B, since A ⊥ C | B"],
    (RING, "pairwise_markov"): ["A⊥C|rest; A⊥E|rest; B⊥D|the rest, B⊥E|rest, D⊥E|all others"],
    ("A -- rest -- C -- D", "local_markov(A)"): ["A ⊥ C, D | rest"],
    (RING, "separators(A; E)"): ["C, {B,D}", "{C} or {B,D}", "2 separators: {C}; {B, D}"],
    (LINE, "cliques"): ["{A,B}, {B,C}\n{C,D}"],
    (DAG, "undirected_imap"): [
        "{A,B,C},{B,C,E},{C,D,E},{D,E,F}",
        "{{A,B,C},{B,C,E},{C,D,E},{D,E,F}}",
        "ABC, BCE, CDE, DEF",
        "A,B,C; B,C,E; C,D,E; D,E,F",
        "{A,B,C},{B,C,E},{C,D,E}, D-F, (E, F)",
    ],
    (VEE, "moral"): ["{A,B,C}", "ABC", "A-B, {A,C}, {B,C}"],
    (VEE, "skeleton"): ["{A, B, C}, {A - C, B - C}"],
    ("A -> B -> C <- A", "cpdag"): ["{A, B, C}"],
    (DAG, "topological_order"): ["A-B-C-D-E-F", "{A,B}, C, {D,E}, F", "ABCDEF or BACEDF"],
    (SHIELDED, "immoralities"): ["{A,D}->C, {B,D}->C", "A->C<-D, as well as C<-{B,D}"],
    (DAG, "paths(A; F)"): [
        "3 paths: ACDF, ACEF, ACBEF",
        "There are three paths:\nACDF\nACEF\nACBEF",
        "ACDF, ACEF, ACBEF (3 paths)",
    ],
    (DAG, "parents(A)"): ["-", "A has no parents"],
    (LINE, "triangulate"): ["no fill-in", "No fill-in edges.", "no chords"],
    (WEIGHTS, "mpe()"): ["1101", "A=B=D=1, C=0"],
    (SPINS, "mpe()"): ["-1 +1", "A=-1, B=+1", "(-1,+1)"],
}


@pytest.mark.parametrize(
    ("model", "question", "answer"), [(*key, own) for key, texts in RIGHT.items() for own in texts]
)
def test_right(model, question, answer):
    assert symbn.check(symbn.parse(model), question, answer).verdict == "exact"


@pytest.mark.parametrize(
    ("model", "question", "answer", "why"),
    [
        (LINE, "local_markov(A)", "A ⊥ C,D | B, B ⊥ D | A,C", "no local statement of A"),
        (LINE, "local_markov", "A ⊥ C,D | B", "leaves out B ⊥ D | A, C; and 2 more"),
        (DAG, "markov(A)", "A ⊥ B | D", "the path A -> C <- B is open"),
        (LINE, "pairwise_markov", "A ⊥ C | B,D, A ⊥ D | B,C", "leaves out B ⊥ D | A, C"),
        (LINE, "pairwise_markov", "A ⊥ C | B", "no pairwise statement"),
        (LINE, "pairwise_markov", "A ⊥ B | rest", "the path A -- B is open"),
        # The comma may stand in two places, and the answer is wrong in both.
        (RING, "global_markov", "A ⊥ B | C, D, E ⊥ A", "is no separation"),
        (LINE, "separations", "A ⊥ C, D | B", "leaves out A ⊥ D | C"),
        (LINE, "lost(A--B--C--D--A)", "A ⊥ C | B, D", "is not lost"),
        (LINE, "lost(A--B--C--D--A)", "A ⊥ C", "the path A -- B -- C is open"),
        (LINE, "lost(A--B--C--D--A)", "A ⊥ C | B", "leaves out A ⊥ D | B"),
        (RING, "separator(A; E)", "B, C", "B can be spared"),
        (RING, "separator(A; E)", "B", "the path A -- D -- C -- E is open"),
        (RING, "separator(A; E)", "A", "is in no separator"),
        (RING, "separator(A; E)", "none", "There is one"),
        (RING, "smallest_separator(A; E)", "B, D", "{C} is smaller"),
        (RING, "separators(A; E)", "{C}", "leaves out {B, D}"),
        (RING, "blanket(A)", "A,B,D", "itself-included"),
        (RING, "blanket(A)", "B", "leaves out D"),
        (DAG, "reachable(A | C)", "B, E", "leaves out F"),
        (CHAIN, "imap(A, B, C)", "A -> B -> C, A -> C", "A -> C can be spared"),
        (CHAIN, "imap(A, B, C)", "B -> A, B -> C", "B -> A runs against the order"),
        (CHAIN, "imap(A, B, C)", "A -> B", "no I-map"),
        (VEE, "sparsest", "A -> B -> C", "is no I-map"),
        (VEE, "moral", "{A, B, C}, {A - C, B - C}", "A and B is missing"),
        (VEE, "skeleton", "{A, B, C}", "A and B does not belong"),
        (DAG, "topological_order", "{C, D}, A, B, E, F", "needs A before C"),
        (DAG, "immoralities", "(A,B,C),(D,E,F)", "The child stands in the middle"),
        (WEIGHTS, "mpe()", "1100", "This assignment has the probability"),
        (SPINS, "mpe()", "+1 -1", "This assignment has the probability"),
        (DAG, "paths(A; F)", "2 paths: ACDF, ACEF", "leaves out A -> C <- B"),
    ],
)
def test_wrong_with_a_reason(model, question, answer, why):
    found = symbn.check(symbn.parse(model), question, answer)
    assert found.verdict == "wrong" and why in " ".join(str(found).split())


@pytest.mark.parametrize(
    ("model", "question", "answer"),
    [
        (CHAIN, ORDERED, "C ⊥ A | B so D ⊥ A,B | C"),
        (CHAIN, ORDERED, "C ⊥ A | B (D ⊥ A,B | C)"),
        (CHAIN, ORDERED, "C ⊥ A | B; D is independent of A and B given C"),
        (CHAIN, ORDERED, "C ⊥ A | B; D ⊥ A,B | C; also D is independent of A given B"),
        (CHAIN, ORDERED, "C ⊥ A | B; D ⊥ rest | C"),
        (LINE, "global_markov", "A ⊥ C, D | B; A ⊥ D | C, B, A ⊥ D | C; A ⊥ A"),
        (LINE, "global_markov", "A ⊥ C, D | B; A ⊥ D | C, B, D ⊥ A | C or so"),
        (LINE, "separations", "A ⊥ C, D | B; A ⊥ C | B, D, A ⊥ D | C, maybe"),
        (LINE, "separators(A; D)", "B, C"),
        (RING, "separators(A; E)", "{C}, B, D"),
        (RING, "separator(A; E)", "{C}, {B, D}"),
        (RING, "jointree(A, B, C, D, E)", "ABD - BCD, so BCD - CDE"),
        (RING, "jointree(A, B, C, D, E)", "ABD - BCD and so on"),
        (WEIGHTS, "mpe()", "A=1, B=1, C=0, D=1 with weight foo(2)"),
        (WEIGHTS, "P(B=1)", "P(B=1) = Z(B=1)/Z with Z = 246"),
        (WEIGHTS, "P(B=1)", "216/N with N = 246 in total"),
        (VEE, "moral", "A, B, C"),
        (VEE, "moral", "{A, B, C}, {A, C}, {B, C}"),
        ("A, B, C: 0, 1", "skeleton", "{A, B, C}"),
        (DAG, "undirected_imap", "{A,B,C} -- {B,C,E} -- {C,D,E} -- {D,E,F}"),
        (DAG, "topological_order", "{A,B,C},{D,E,F}"),
        (DAG, "topological_order", "ABCDEF or ABCDFE"),
        (DAG, "paths(A; F)", "4 paths: ACDF, ACEF, ACBEF"),
        (DAG, "paths(A; F)", "I found these: ACDF, ACEF, ACBEF"),
        (DAG, "paths(A; F)", "ACDF, ACEF, so A -> C <- B -> E -> F"),
        (DAG, "parents(A)", "B has no parents"),
        (DAG, "parents(A)", "A has no children"),
    ],
)
def test_no_verdict(model, question, answer):
    with pytest.raises(SymbnError):
        symbn.check(symbn.parse(model), question, answer)


def test_a_comma_that_decides_the_verdict_goes_to_a_person():
    model, answer = symbn.parse(LINE), "D ⊥ A | C{} B{} A ⊥ D | C; A ⊥ C, D | B"
    ways = (answer.format(*signs) for signs in (",;", ";,"))
    assert [symbn.check(model, "global_markov", way).verdict for way in ways] == ["wrong", "exact"]
    with pytest.raises(SymbnError, match="Put ; between statements"):
        symbn.check(model, "global_markov", answer.format(",", ","))


@pytest.mark.parametrize("joint", [", ", " and ", ", and ", ". "])
def test_a_joint_never_changes_the_verdict_on_statements(joint):
    model = symbn.parse(LINE)
    pool = ["A ⊥ C | B, D", "D ⊥ A | B, C", "B ⊥ D | A, C", "A ⊥ C | B"]
    for listed in (own for size in (2, 3, 4) for own in permutations(pool, size)):
        try:
            found = symbn.check(model, "pairwise_markov", joint.join(listed))
        except SymbnError:
            assert pool[3] in listed
        else:
            assert found.passes == (set(listed) == set(pool[:3]))


def test_a_line_from_a_variable_to_itself_is_no_cycle_of_arrows():
    with pytest.raises(SymbnError, match="joins A to itself"):
        symbn.ask(symbn.parse(LINE), "lost(A--A)")


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ("A and C are connected given B", False),
        ("Given B, A and C are connected", False),
        ("A is connected to C given D", True),
        ("A and C are not connected given B", True),
        ("A and C are disconnected given B", True),
        ("A and C are disconnected given D", False),
        ("A stays connected with C once we observe B", False),
        # Without a condition, the word may speak of an edge.
        ("A and C are not connected", True),
    ],
)
def test_connected_is_checked_in_working(sentence, holds):
    found = symbn.verify(f"A and D are separated given C.\n{sentence}.", model=symbn.parse(LINE))
    assert bool(found) == holds
