"""Every formula is the true effect, and every refusal has its two models."""

import random
from itertools import product

import pytest
from sympy import Rational

import symbn
from symbn import causal
from tests.causes import (
    Diagram,
    Tables,
    effect_text,
    every_diagram,
    every_effect,
    joint_text,
    random_diagram,
)

NAPKIN = "W -> Z -> X -> Y\nW <-> X\nW <-> Y"
FRONT_DOOR = "X -> M -> Y\nX <-> Y"
BOW = "X -> Y\nX <-> Y"


def assert_are_witnesses(texts, diagram, y, x, w):
    networks = list(map(symbn.parse, texts))
    for network in networks:
        for name in network.tables.keys() - set(diagram.names):
            assert not network.dag.parents[name]
            assert any(set(network.dag.children[name]) <= set(own) for own in diagram.confounded)
        assert {edge for edge in network.edges if edge[0] in diagram.names} <= set(diagram.arrows)
    first, second = map(Tables.of, networks)
    joint = first.joint(diagram.observed)
    assert joint == second.joint(diagram.observed)
    assert len(joint) == len(
        list(product(*(networks[0].variable(n).states for n in diagram.observed)))
    )
    assert first.effect(y, x, w) != second.effect(y, x, w)


def assert_is_answered(diagram, parts, chance, with_steps=True):
    y, x, w = ({name: chance.choice("01") for name in part} for part in parts)
    question = effect_text(y, x, w)
    answer = symbn.ask(symbn.parse(diagram.text()), f"identify({question})")
    assert not with_steps or "Too large" not in str(answer.steps)
    if answer.value is False:
        assert_are_witnesses(answer.as_dict()["witnesses"], diagram, y, x, w)
        return False
    truth = Tables.random(diagram, chance)
    table = joint_text(diagram.observed, truth.joint(diagram.observed))
    alone = symbn.parse(f"{', '.join(diagram.observed)}: 0, 1\n{table}")
    assert symbn.ask(alone, answer.value).value == Rational(truth.effect(y, x, w))
    beside = causal.CausalGraph(
        diagram.arrows, diagram.confounded, diagram.names, hidden=diagram.hidden, joint=alone
    )
    if diagram.arrows or diagram.confounded:
        beside = symbn.parse(diagram.text() + table)
    assert not beside.notes
    assert symbn.ask(beside, question).value == Rational(truth.effect(y, x, w))
    return True


@pytest.mark.parametrize("seed", range(120))
def test_random_graphs(seed):
    chance = random.Random(seed)
    diagram = random_diagram(chance, chance.randint(4, 6))
    *others, last = diagram.observed
    chance.shuffle(others)
    cut = chance.choice([1, 1, 2])
    assert_is_answered(diagram, [[last], others[:cut], others[cut:][: seed % 3]], chance)


@pytest.mark.slow
def test_all_graphs_of_three_variables():
    chance, diagrams = random.Random(0), list(every_diagram(3))
    found = [
        assert_is_answered(diagram, parts, chance, with_steps=False)
        for diagram in diagrams
        for parts in every_effect(diagram.names)
    ]
    assert (len(diagrams), len(found)) == (40, 720)
    assert 0 < found.count(False) < found.count(True)


@pytest.mark.parametrize(
    ("graph", "effect", "formula"),
    [
        ("X -> Y", "P(Y | do(X))", "P(Y | X)"),
        ("Y -> X", "P(Y | do(X))", "P(Y)"),
        ("Z -> X -> Y <- Z", "P(Y | do(~X))", "sum(Z: P(Y | ¬X, Z) P(Z))"),
        ("Z -> X -> Y <- Z", "P(Y | do(X), Z)", "P(Y | X, Z)"),
        ("X -> Y\nX <-> Z <-> Y", "P(Y | do(X))", "P(Y | X)"),
        (FRONT_DOOR, "P(Y | do(X))", "sum(M: P(M | X) sum(X: P(Y | X, M) P(X)))"),
        (FRONT_DOOR, "P(Y=* | do(X=*))", "sum(M: P(M | X=*) sum(X: P(Y=* | X, M) P(X)))"),
        (
            "X -> M -> Y <- U -> X\nhidden U",
            "P(Y | do(X))",
            "sum(M: P(M | X) sum(X: P(Y | X, M) P(X)))",
        ),
        (NAPKIN, "P(Y | do(X))", "sum(W: P(X, Y | W, Z) P(W)) / sum(W: P(X | W, Z) P(W))"),
        ("A -> L -> B -> Y <- A\nL <-> Y", "P(Y | do(A, B))", "sum(L: P(Y | A, B, L) P(L | A))"),
    ],
)
def test_textbook_formulas(graph, effect, formula):
    assert symbn.ask(symbn.parse(graph), f"identify({effect})").value == formula
    assert causal.identify(symbn.parse(graph), effect).formula == formula


def test_each_rule_names_its_separation():
    steps = symbn.ask(symbn.parse(FRONT_DOOR), "identify(P(Y | do(X)))").steps.as_list()
    rules = [(s["rule"], s["uses"]) for s in steps if s.get("rule", "").startswith("rule")]
    assert rules == [
        ("rule 2", ["M ⊥ X"]),
        ("rule 2", ["Y ⊥ M | X"]),
        ("rule 3", ["Y ⊥ X | M"]),
        ("rule 2", ["Y ⊥ M | X"]),
        ("rule 3", ["X ⊥ M"]),
    ]


def test_witnesses_keep_the_states_and_the_hidden_variables_of_the_graph():
    text = "X: low, mid, high\nY: 1..4\nU -> H -> X -> K -> Y <- U\nhidden U, H, K"
    answer = symbn.ask(symbn.parse(text), "identify(P(Y=3 | do(X=mid)))")
    arrows = ("U", "H"), ("H", "X"), ("X", "K"), ("K", "Y"), ("U", "Y")
    diagram = Diagram(("U", "H", "X", "K", "Y"), arrows, hidden=("U", "H", "K"))
    assert_are_witnesses(answer.as_dict()["witnesses"], diagram, {"Y": "3"}, {"X": "mid"}, {})
    assert answer.as_dict()["hedge"] == [["X", "Y"], ["Y"]]


def test_a_condition_can_spoil_an_effect():
    diagram = Diagram(("X", "Z", "Y"), (("X", "Z"), ("Z", "Y")), (("X", "Z"),))
    assert assert_is_answered(diagram, ["Y", "X", "Z"], random.Random(0))
    assert not assert_is_answered(diagram, ["Y", "X", ""], random.Random(0))
    collider = Diagram(("X", "Y", "Z"), (("X", "Z"), ("Y", "Z")), (("X", "Z"),))
    assert assert_is_answered(collider, ["Y", "X", ""], random.Random(0))
    assert not assert_is_answered(collider, ["Y", "X", "Z"], random.Random(0))


def test_a_hedge_too_large_for_witnesses_says_so():
    names = [f"V{n}" for n in range(24)]
    lines = " -> ".join(names), " <-> ".join(["V1", *names[2:], "V0"])
    model = symbn.parse("\n".join(lines))
    answer = symbn.ask(model, "identify(P(V23 | do(V0)))")
    assert answer.value is False
    assert "witnesses" not in answer.as_dict()
    assert "limit" in str(answer)


def test_an_effect_without_a_formula_is_refused():
    model = symbn.parse(BOW + "\nP(X) = .5\nP(Y | X) = .8\nP(Y | ~X) = .3")
    with pytest.raises(symbn.QuestionError, match=r"not identifiable.*bounds"):
        symbn.ask(model, "P(Y | do(X))")


def test_a_stratum_that_never_occurs():
    rows = (
        "Z -> X -> Y <- Z\nZ, X, Y: 0, 1\nP(Z, X, Y):\n 0 0 0 .2\n 0 0 1 .3\n 1 0 1 .1\n 1 1 1 .4"
    )
    with pytest.raises(symbn.ImpossibleEvidence, match=r"P\(X=1, Z=0\) is 0"):
        symbn.ask(symbn.parse(rows), "P(Y=1 | do(X=1))")
    assert symbn.ask(symbn.parse(rows), "P(Y=1 | do(X=0))").value == Rational(4, 5)
    assert symbn.ask(symbn.parse(rows), "bounds(P(Y=1 | do(X=1)))").value == [Rational(1, 2), 1]


def test_a_stratum_of_no_weight_is_not_needed():
    rows = "Z -> X -> Y <- Z\nZ, X, Y: 0, 1\nP(Z, X, Y):\n 1 0 0 .2\n 1 1 0 .2\n 1 1 1 .6"
    answer = symbn.ask(symbn.parse(rows), "P(Y=1 | do(X=1))")
    assert answer.value == Rational(3, 4)
    assert answer.steps


def test_a_table_that_contradicts_the_graph_gets_a_note():
    model = symbn.parse("A -> B -> C\nA, B, C: 0, 1\nP(A, B, C):\n 0 0 0 .5\n 1 0 1 .5")
    (note,) = model.notes
    assert "A ⊥ C | B" in note


@pytest.mark.parametrize(
    "question",
    [
        "P(Y=* | do(X=*))", "P(Y or M | do(X))", "P(Y, X | do(X))", "P(Y | do(X), M or Y)",
        "P(~X | do(X))", "E(Y + 2 M | do(X))", "Var(Y | do(~X))", "odds(Y | do(X))",
        "P(Y | do(X), ~M)", "ATE(X; Y)", "ETT(X; Y)", "P(Y[X=true])", "NIE(X; Y)",
    ],
)  # fmt: skip
def test_any_event_beside_a_joint_is_as_in_the_whole_model(question):
    whole = symbn.parse(
        "P(U) = .3\nP(X | U) = .8\nP(X | ~U) = .1\nP(M | X) = p\nP(M | ~X) = .2\n"
        "P(Y | M, U) = .9\nP(Y | M, ~U) = .6\nP(Y | ~M, U) = .5\nP(Y | ~M, ~U) = .1"
    )
    joint = symbn.ask(whole, "P(X=*, M=*, Y=*)").value
    model = symbn.parse(FRONT_DOOR + "\n" + joint_text("XMY", joint))
    for asked in question, f"{question} where p = .7":
        assert symbn.check(model, asked, symbn.ask(whole, asked).value).verdict == "exact"
    assert symbn.ask(model, f"{question} where p = .7").steps


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("identify(P(Y | do(U)))", "U is hidden"),
        ("identify(P(Y | do(X), Y))", "twice"),
        ("identify(P(Y or X | do(X)))", "one state of each"),
        ("identify(P(Y[X=true] | X))", "counterfactual"),
        ("identify(P(Y | do(X)) - 1)", "one probability"),
        ("identify", "exposure X"),
    ],
)
def test_refusals(question, message):
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(symbn.parse("U -> X -> Y <- U\nhidden U"), question)


def test_the_exposure_and_the_outcome_need_not_be_repeated():
    model = symbn.parse("Z -> X -> Y <- Z\nexposure X\noutcome Y")
    assert symbn.ask(model, "identify").value == "sum(Z: P(Y=* | X=*, Z) P(Z))"
    assert symbn.ask(model, "backdoor").value == ["{Z}"]


def test_the_python_result():
    found = causal.identify(symbn.parse(BOW), "P(Y | do(X))")
    assert not found
    assert found.hedge == ({"X", "Y"}, {"Y"})
    assert len({symbn.ask(own, "P(Y | do(X))").value for own in found.witnesses}) == 2
    assert "hedge" in str(found.steps)
