"""Answers about graphs as students type them."""

import pytest

import symbn
from symbn.errors import SymbnError
from symbn.topics.graphs.mistakes import MISTAKES

PRIMER = "X -> W -> Y -> T\nX -> Y -> Z -> T\nW -> Z"
KITE = "A -> B\nA -> C\nA -> D\nC -> B\nD -> B"
FORK = "A -> C <- B\nC -> D -> E"
CHAIN = "A -> B -> C"
RING = "A -- B -- C -- D -- A"
NUMBERED = "x1 -> x3 <- x2\nx3 -> x4 <- x5"
COLLIDER = "graphs(A _|_ B; not A _|_ B | C)"

RIGHT = {
    (PRIMER, "parents(Z)"): ["W, Y", "{Y, W}", "W and Y", "Pa(Z) = {W, Y}", "WY", "w y"],
    (PRIMER, "parents(X)"): ["none", "{}", "∅", "no parents", "It has no parents."],
    (PRIMER, "nondescendants(Y)"): ["ND(Y) = {X, W}"],
    (KITE, "paths(C; D)"): [
        "C -> B <- D; C <- A -> D; C <- A -> B <- D; C -> B <- A -> D",
        "C-B-D, C-A-D, C-A-B-D and C-B-A-D",
        "(C, B, D), (D, A, C), (C, A, B, D), (C, B, A, D)",
        "[[C, B, D], [C, A, D], [C, A, B, D], [C, B, A, D]]",
        "CBD, CAD, CABD, CBAD",
        "1. C → B ← D\n2. C, A, D\n3. C A B D\n4. C — B — A — D",
        "{C-B-D, C-A-D, C-A-B-D, C-B-A-D}",
    ],
    (CHAIN, "directed_paths(A; C)"): ["A -> B -> C", "C <- B <- A", "A, B, C", r"$A \to B \to C$"],
    (CHAIN, "directed_paths(C; A)"): ["none", "no directed paths", "There are none."],
    (RING, "paths(A; C)"): ["A -> B -> C, A -> D -> C", "A--B--C; C--D--A"],
    (FORK, "topological_order"): [
        *("B, A, C, D, E", "(B, A, C, D, E)", "BACDE", "B A C D E", "B < A < C < D < E"),
        *("B -> A -> C -> D -> E", "[A, B, C, D, E]", "order: B, A, C, D, E"),
    ],
    (FORK, "is_polytree"): ["yes", "true", "Yes, it is a polytree.", "polytree"],
    (KITE, "is_polytree"): ["no", "not a polytree"],
    (FORK, "ordered_markov(B, A, C, D)"): [
        "A _|_ B; D _|_ A, B | C",
        "I(B, {}, A), I(D, C, {A, B})",
    ],
    (FORK, "skeleton"): [
        "A - C - B, C - D - E",
        "{A, C}, {B, C}, {C, D}, {D, E}",
        "AC, BC, CD, DE",
    ],
    (NUMBERED, "immoralities"): [
        "x1 -> x3 <- x2, x5 -> x4 <- x3",
        "(x1, x3, x2), (x3, x4, x5)",
        "x1 - x3 - x2 and x3 - x4 - x5",
        "{x1, x2} -> x3; {x3, x5} -> x4",
        "x1 -> x3, x2 -> x3, x3 -> x4, x5 -> x4",
    ],
    (CHAIN, "immoralities"): ["none", "no v-structures", "{}"],
    (KITE, "cpdag"): [
        "A -> B, C -> B, D -> B, A -- C, A -- D",
        "B <- C - A - D -> B, A -> B",
        "{A, C, D} -> B; C – A – D",
        "A → B\nC → B ← D\nC <-> A and A <-> D",
    ],
    (FORK, "pc"): ["A -> C <- B, C -> D -> E"],
    (CHAIN, "equivalents"): [
        "A -> B -> C; A <- B -> C; A <- B <- C",
        "A -> B -> C, A <- B -> C, A <- B <- C",
        "A -> B -> C, A <- B -> C and A <- B <- C",
        "A -> B -> C or A <- B -> C or A <- B <- C",
        "{A -> B, B -> C}, {B -> A, B -> C}, {B -> A, C -> B}",
        "A -> B and B -> C\nB -> A, B -> C\nC -> B -> A",
    ],
    (CHAIN, COLLIDER): ["A -> C <- B", "B -> C, A -> C"],
    (CHAIN, "graphs(A _|_ B; not A _|_ B)"): ["none", "no such graph"],
    (CHAIN, "graphs(A _|_ B)"): ["A, B", "no edges"],
}


@pytest.mark.parametrize(
    ("model", "question", "answer"), [(*key, own) for key, texts in RIGHT.items() for own in texts]
)
def test_right_answers(model, question, answer):
    assert symbn.check(symbn.parse(model), question, answer).verdict == "exact"


@pytest.mark.parametrize(("model", "question"), RIGHT)
def test_an_answer_is_taken_as_it_is_printed_and_as_json(model, question):
    found = symbn.ask(model := symbn.parse(model), question)
    for answer in str(found), found.as_dict()["value"]:
        assert symbn.check(model, question, answer).verdict == "exact"


MISTAKEN = [
    ("parents-for-ancestors", PRIMER, "ancestors(Z)", "W, Y", "X is an ancestor of Z too"),
    ("parents-for-ancestors", FORK, "nondescendants(C)", "A, B, E", "E is not a non-descendant"),
    ("ancestors-for-parents", FORK, "children(C)", "D, E", "E is not a child of C"),
    ("ancestors-for-nondescendants", FORK, "nondescendants(A)", "none", "B is a non-descendant"),
    ("arrows-backwards", FORK, "parents(C)", "D", "D is not a parent"),
    ("arrows-backwards", FORK, "topological_order", "E, D, C, A, B", "D -> E needs D before E"),
    ("itself-included", FORK, "descendants(C)", "C, D, E", "C is not a descendant"),
    ("parents-left-out", FORK, "nondescendants(D)", "A, B", "C is a non-descendant"),
    ("parents-married", FORK, "neighbours(A)", "B, C", "B is not a neighbour"),
    ("parents-married", FORK, "skeleton", "A-B-C-A, C-D-E", "A and B does not belong"),
    ("against-arrows-missed", PRIMER, "paths(X; W)", "X -> W; X - Y - W", "leaves out X -> Y"),
    ("against-arrows-taken", PRIMER, "directed_paths(X; W)", "X-W; X-Y-W", "X -> Y <- W is no"),
    ("loop-overlooked", KITE, "is_polytree", "yes", ""),
    ("tree-for-polytree", FORK, "is_polytree", "no", ""),
    (
        "local-for-ordered",
        "A -> B\nA -> C -> D",
        "ordered_markov(A, B, C, D)",
        "B _|_ C, D | A; C _|_ B | A; D _|_ A, B | C",
        "B ⊥ C, D | A does not",
    ),
    ("shielded-collider", KITE, "immoralities", "C->B<-D, A->B<-C", "the graph has A -> C"),
    ("shielded-collider", "A -> B -> C <- A", "cpdag", "A - B -> C <- A", "Nothing forces"),
    ("immorality-missed", FORK, "pc", "A - C - B, C - D - E", "A -> C <- B is an immorality"),
    ("meek-rule-missed", KITE, "cpdag", "C -> B <- D, C - A - D, A - B", "Meek's rule 3"),
    ("meek-rule-missed", FORK, "cpdag", "A -> C <- B, C -> D - E", "D -> E, by Meek's rule 1"),
    ("reversible-edge-directed", KITE, "cpdag", "{A, C, D} -> B, C -> A - D", "forces C -> A"),
    ("equivalent-graph-missed", CHAIN, "equivalents", "A -> B -> C; C -> B -> A", "B -> A, B -> C"),
    ("new-immorality", CHAIN, "equivalents", "A -> B -> C; A -> B <- C", "has the immorality"),
    (None, FORK, "topological_order", "A, C, B, D, E", "The arrow B -> C needs B before C"),
    (None, FORK, "topological_order", "A, B, C, D", "leaves out E"),
    (None, FORK, "topological_order", "A, A, B, C, D, E", "A stands twice"),
    (None, CHAIN, "paths(A; C)", "A - C", "No edge joins A and C"),
    (None, CHAIN, "paths(A; C)", "A -> B <- C", "The graph has B -> C"),
    (None, CHAIN, "immoralities", "A -> B -> C", "there is no C -> B"),
    (None, FORK, "immoralities", "A <- C -> B", "there is no C -> A"),
    (None, FORK, "immoralities", "none", "leaves out A -> C <- B"),
    (None, FORK, "cpdag", "A -> C <- B, C -> D", "D and E is missing"),
    (None, CHAIN, COLLIDER, "A -> C -> B", "A ⊥ B is no d-separation"),
    (None, CHAIN, COLLIDER, "A -> B -> C -> A", "is a cycle"),
    (None, RING, "pc", "A -> B - C - D - A", "Nothing forces A -> B"),
]


@pytest.mark.parametrize(("name", "model", "question", "answer", "why"), MISTAKEN)
def test_wrong_answers(name, model, question, answer, why):
    found = symbn.check(symbn.parse(model), question, answer)
    assert found.verdict == "wrong" and why in " ".join(str(found).split())
    assert [cause.name for cause in found.causes[:1]] == ([name] if name else [])


def test_every_mistake_is_made_above():
    assert {case[0] for case in MISTAKEN} == {*MISTAKES, None}


@pytest.mark.parametrize(
    ("model", "question", "answer"),
    [
        (FORK, "immoralities", "{A, B, C}"),
        (FORK, "immoralities", "A -> C <- B, C -> D"),
        (FORK, "parents(C)", "no children"),
        (CHAIN, COLLIDER, "A -> C; B -> C"),
        (CHAIN, "paths(A; C)", "A -> B -> C, B"),
        (CHAIN, "directed_paths(C; A)", "no immoralities"),
        ("A -> B <- H -> C <- D", "pc(A, B, C, D)", "A -> B <- C <- D"),
    ],
)
def test_what_could_mean_two_things_goes_to_a_person(model, question, answer):
    with pytest.raises(SymbnError):
        symbn.check(symbn.parse(model), question, answer)
