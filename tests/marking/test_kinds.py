"""Every kind of question takes its own answer, and other right ones, and refuses wrong ones."""

from functools import cache
from pathlib import Path

import pytest

import symbn
from symbn.asking.topics import VOCABULARY

CHAIN = "P(A) = .3; P(B | A) = .8; P(B | ~A) = .1"
PROOF = "E _|_ A, B, D | C; E _|_ A, D | C; E _|_ D | A, C"
UNION = "prove(X _|_ W | Z, Y; X _|_ Y, W | Z)"
MEETING = "X _|_ Y, W | Z; X _|_ Y | Z, W; X _|_ W | Z, Y"
BY_INTERSECTION = "X _|_ Y | Z, W given\nX _|_ W | Z, Y given\nX _|_ Y, W | Z intersection"

OTHER_SPELLINGS = "ent", "H", "non_descendants", "neighbors", "v_structures"
OTHER_SPELLINGS += "expectation", "variance", "covariance", "ACE", "ATT"

# The question, a right answer, a wrong one.
CASES = {
    "burglary": [
        ("Burglary _|_ Earthquake | Alarm", "dependent", "yes"),
        ("I(John, Alarm, Mary)", "T", "F"),
        ("independent(Burglary; Earthquake)", "yes", "no"),
        ("dsep(John, {}, Mary)", "d-connected", "true"),
        ("reachable(John | Alarm)", "∅", "Mary"),
        ("markov(John)", "I(John, Alarm, {Mary, Burglary, Earthquake})", "John _|_ Mary | Alarm"),
        ("marginals(John | Alarm)", "0.9, 0.1", "0.1, 0.9"),
        ("odds(Burglary)", "1/999", "999"),
        ("mpe(John, Mary)", "~Burglary, ~Earthquake, Alarm", "Burglary, ~Earthquake, Alarm"),
        ("map(Burglary | John)", "~Burglary", "Burglary"),
        ("parameters", "10", "20"),
        ("parents(Alarm)", "Earthquake and Burglary", "Burglary"),
        ("children(Alarm)", "{Mary, John}", "{}"),
        ("ancestors(John)", "Alarm, Burglary, Earthquake", "Alarm"),
        ("descendants(Burglary)", "Alarm, John, Mary", "Alarm"),
        ("nondescendants(Burglary)", "Earthquake", "none"),
        ("paths(John; Mary)", "John <- Alarm -> Mary", "none"),
        ("directed_paths(Burglary; Mary)", "Burglary -> Alarm -> Mary", "none"),
        ("is_polytree", "yes", "no"),
        ("topological_order", "Earthquake, Burglary, Alarm, Mary, John", "Alarm, Burglary"),
        ("immoralities", "Earthquake -> Alarm <- Burglary", "none"),
        ("entropy(Burglary)", "0.0114", "1"),
        ("MI(Burglary; Earthquake)", "0", "1"),
        ("KL(P(Burglary | Earthquake); P(Burglary))", "0", "1"),
        ("blanket(Burglary)", "Earthquake and Alarm", "Alarm"),
        (
            "moral(John, Burglary)",
            "Burglary -- Earthquake -- Alarm -- Burglary, Alarm -- John",
            "none",
        ),
        ("independences(John, Mary, Alarm)", "Mary _|_ John | Alarm", "none"),
        ("independencies(John, Mary)", "none", "John _|_ Mary"),
        ("separations(John, Mary, Alarm)", "Mary _|_ John | Alarm", "none"),
        ("separators(Burglary; Earthquake)", "{}", "none"),
        ("separator(Burglary; Earthquake)", "the empty set", "Alarm"),
        ("separator(John; Alarm)", "none exists", "{}"),
        ("smallest_separator(John; Mary)", "Alarm", "Alarm, Burglary"),
        ("equivalent(John -> Mary)", "no", "yes"),
        ("is_imap(John -> Mary)", "no", "yes"),
        ("is_minimal_imap(John -> Mary)", "no", "yes"),
        ("is_perfect_map(John -> Mary)", "no", "yes"),
        ("is_faithful", "yes", "no"),
        ("imap(Mary, John, Alarm)", "Mary -> John -> Alarm <- Mary", "Mary -> Alarm <- John"),
        ("sparsest(John, Mary)", "John -> Mary; Mary -> John", "John -> Mary"),
        (
            "eliminate(P(John); Mary, Burglary, Earthquake, Alarm)",
            "Alarm; Earthquake, Alarm; Alarm; John",
            "none",
        ),
        ("best_order(P(Burglary | John))", "Mary, Earthquake, Alarm", "Alarm, Mary, Earthquake"),
    ],
    "two": [
        ("ordered_markov(A, B)", "none", "A _|_ B"),
        ("skeleton", "B -- A", "none"),
        ("cpdag", "A -- B", "A -> B"),
        ("equivalents", "B -> A; A -> B", "A -> B"),
        ("pc", "A -- B", "none"),
        ("graphs(not A _|_ B)", "B -> A; A -> B", "A -> B"),
        (
            "marginals()",
            "(B, true): .31; (B, false): .69; (A, true): .3; (A, false): .7",
            "0, 1, 0, 1",
        ),
        ("reverse(A -> B)", "A <- B", "A -> B"),
        ("faithful", CHAIN, CHAIN.replace(".8", ".1")),
        ("witness(A _|_ B)", CHAIN.replace("; ", "\n"), "P(A) = .5; P(B) = .5"),
        (UNION, "X _|_ Y, W | Z given; X _|_ W | Z, Y weak union", "X _|_ W | Z, Y contraction"),
        ("prove(X _|_ Y | Z; X _|_ Y)", "It does not follow.", "X _|_ Y; X _|_ Y | Z"),
        (f"prove({MEETING}; positive)", BY_INTERSECTION, "false"),
        (f"prove({MEETING})", "false", BY_INTERSECTION),
        ('likelihood("data.csv")', ".24^2 * .63", ".24 * .63"),
        ('loglikelihood("data.csv")', "-3.32", "-1"),
        ('learned(P(B | A); "data.csv", pseudocount: 1)', "75%", "1"),
        ('empirical(P(A); "data.csv")', "0.667", "0.5"),
        ('chow_liu("data.csv")', "B -> A", "none"),
        ('best_graph("data.csv")', "B -> A", "none"),
    ],
    "five_nodes": [("prove(D _|_ E | A, C)", PROOF, "yes")],
    "sampling": [
        (
            "sample(.31,.58,.04,.2,.7,.8,.1,.3)",
            "Cloudy, ~Sprinkler, Rain, Wet; ~Cloudy, ~Sprinkler, Rain, Wet",
            "none",
        ),
        ("weight(Cloudy, Rain | Sprinkler, Wet)", "0.099", "0.0396"),
        ("gibbs(Cloudy=* | Rain, Sprinkler, Wet)", "false: 5/9, true: 4/9", "0.5, 0.5"),
        ("transition(Cloudy | Rain, Sprinkler, Wet)", "[[4/9, 5/9], [4/9, 5/9]]", "1, 0, 0, 1"),
        ("estimate(Rain=*; Rain, ~Rain, Rain)", "0.67, 0.33", "1/2, 1/2"),
    ],
    "umbrella": [
        ("particles(Rain[0] = (T, F); move: (.1, .9))", "T, F", "T, T"),
        ("stationary(Rain)", "50%, 50%", "0.7, 0.3"),
    ],
    "markov_ring": [
        ("partition()", "7,201,840", "46"),
        ("partition(A=*)", "5901530, 1300310", "35, 11"),
        ("separated(A _|_ C | B, D)", "yes", "no"),
        ("local_markov(A)", "C ⊥ A | D, B", "A _|_ C | B"),
        ("pairwise_markov", "B _|_ D | A, C; A _|_ C | B, D", "A _|_ C | B, D"),
        ("global_markov", "B _|_ D | A, C; A _|_ C | B, D", "none"),
        ("is_pairwise_markov(A -- B -- C -- D)", "no", "yes"),
        ("is_local_markov(A -- B -- C -- D -- A)", "yes", "no"),
        ("is_global_markov(A -- B -- C -- D -- A)", "yes", "no"),
        ("undirected_imap", "A -- B -- C -- D -- A", "A -- B -- C -- D"),
        ("lost(A -- B -- C -- D -- A, A -- C)", "A _|_ C | B, D", "none"),
        ("neighbours(A)", "D, B", "B"),
        ("cliques", "{A, B}, {B, C}, {C, D}, {D, A}", "{A, B, C, D}"),
        ("is_chordal", "no", "yes"),
        ("triangulate(A, B, C, D)", "D -- B", "A -- C"),
        ("treewidth", "2", "3"),
        ("jointree", "{A, B, C} -- {A, C, D}", "{A, B} -- {B, C} -- {C, D} -- {D, A}"),
        ("is_jointree({A, B, C} -- {A, C, D})", "yes", "no"),
        ("belief(A; 2)", "35/46, 11/46", "0.8194, 0.1806"),
    ],
    "dice": [
        ("E(Total | Win)", "47/6", "7"),
        ("Var(Total)", "35/6", "35/3"),
        ("Cov(Die1; Total)", "35/12", "0"),
        ("SD(Total)", "2.415", "35/6"),
        ("Corr(Die1; Total)", "1/sqrt(2)", "1/2"),
    ],
    "used_car": [
        ("EU(~Test)", "28", "24"),
        ("MEU()", "31", "56"),
        ("policy(Buy)", "guarantee if Report=lemon, else plain", "plain"),
        ("VPI(Lemon)", "25", "56"),
        ("at_best(P(Buy=plain))", "0.8", "1"),
    ],
    "factor_tree": [
        ("message(C -> x1)", "(19920, 25920)", "(510, 240)"),
        ("max_message(x3 -> C)", "384, 144", "510, 240"),
        ("sum_product(x1)", "83/299, 216/299", "1/3, 2/3"),
        ("max_product", "x1=1, x2=1, x3=0, x4=0, x5=1", "x1=0, x2=1, x3=0, x4=0, x5=1"),
        ("hugin_message({x3, x4} -> {x1, x2, x3})", "10, 8", "8, 6"),
        ("calibrate({x3, x4})", "71808, 17952, 13440, 40320", "8, 2, 2, 6"),
        ("hugin({x3, x4})", "71808, 17952, 13440, 40320", "8, 2, 2, 6"),
    ],
    "back_doors": [
        ("backdoor(D, W; Y)", "{Z}, {C, X}", "{Z}"),
        ("backdoor_set(X; Y)", "{A, B, Z}", "{Z}"),
        ("frontdoor(X; Y)", "{W}", "none"),
        ("is_backdoor(X; Y | Z)", "no", "yes"),
        ("is_frontdoor(X; Y | W)", "yes", "no"),
        ("identify(P(Y | do(D)))", "Σ_c P(y | d, c) P(c)", "P(y | d)"),
    ],
    "lipid_study": [
        ("instruments(Took; Improved)", "Assigned", "none"),
        ("is_instrument(Assigned; Took; Improved)", "yes", "no"),
        ("identify(P(Improved=1 | do(Took=1)))", "not identifiable", "P(Improved | Took)"),
        ("bounds(ACE(Took; Improved))", "[.392, .78]", "[.392, .9]"),
    ],
    "firing_squad": [
        ("P(~Dead[A=false] | Dead)", "1/3", "1/2"),
        ("PN(A; Dead)", "1/3", "1/2"),
        ("PS(A; Dead)", "1", "1/2"),
        ("PNS(A; Dead)", "1/2", "1/3"),
    ],
    "homework": [
        ("NDE(Programme; Pass)", ".32", ".46"),
        ("NIE(Programme; Pass)", ".035", ".14"),
    ],
    "gaussian_chain": [
        ("P(X2 | X1=2)", "N(-4, sd: 2)", "N(-4, 2)"),
        ("precision(X1, X2)", "[5/16 -1/8; -1/8 1/4]", "[[4, 2], [2, 5]]"),
    ],
    "hidden_genotype": [
        ("P(Cancer | do(Smoking))", ".4525", ".8525"),
        ("ATE(Smoking; Cancer)", "-.045", ".755"),
        ("ETT(Smoking; Cancer)", "-.045", ".755"),
    ],
}
EVERY = [(name, *case) for name, cases in CASES.items() for case in cases]


@cache
def model(name):
    if name == "two":
        return symbn.parse(CHAIN.replace("; ", "\n"))
    return symbn.load(Path(__file__).parents[2] / "worked_examples" / f"{name}.bn")


@pytest.mark.usefixtures("in_folder_with_data")
@pytest.mark.parametrize(("name", "question", "right", "wrong"), EVERY)
def test_right_and_wrong(name, question, right, wrong):
    own = symbn.ask(model(name), question).value
    assert symbn.check(model(name), question, own).verdict == "exact"
    assert symbn.check(model(name), question, right).passes
    assert not symbn.check(model(name), question, wrong).passes


def test_no_kind_is_left_out():
    like_likelihood = {"k2_score", "bdeu_score", "bic_score", "elbo"}
    asked = {question.partition("(")[0] for _, question, *_ in EVERY}
    assert set(VOCABULARY.words()) - asked - like_likelihood == {"⊥", "prose", *OTHER_SPELLINGS}


def test_none_is_not_guessed_to_be_the_empty_separator():
    with pytest.raises(symbn.ParseError, match="empty set"):
        symbn.check(model("burglary"), "separator(Burglary; Earthquake)", "none")


def test_a_proof_is_told_where_it_fails():
    result = symbn.check(model("two"), UNION, "1. X _|_ Y, W | Z given; 2. X _|_ W | Z weak union")
    assert "line 2" in result.as_dict()["remark"]


@pytest.mark.parametrize("copy", ["X _|_ W | Z, Y", "W ⊥ X | Y, Z"])
def test_the_goal_alone_is_no_proof(copy):
    assert "repeats the goal" in symbn.check(model("two"), UNION, copy).as_dict()["remark"]
    assert symbn.check(model("two"), UNION, "X _|_ W | Z, Y by weak union").passes
