from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

import networkx as nx
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn import markov
from symbn.asking import asking
from symbn.inference.conditioned import Options
from symbn.testing import markov_networks, networks
from symbn.topics.markov.working.backtracking import Backtracking
from symbn.topics.markov.working.hugin import HuginRun
from symbn.topics.markov.working.loopy import Beliefs
from symbn.topics.markov.working.messages import Agrees, Sent
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.reference import Reference
from symbn.working.replay import replay
from tests.topics.markov.course import CHAIN, RING, TREE, ask, check, checked_steps

R = sympy.Rational
TRIANGLE = """
A, B, C: 0, 1
factor f1(A, B) = 2, 1, 1, 2
factor f2(B, C) = 2, 1, 1, 2
factor f3(C, A) = 2, 1, 1, 2
factor g(A) = 1, 2
"""
PIECES = "A, B, C: 0, 1\nfactor f(A, B) = 1, 2, 3, 4\nfactor g(C) = 2, 5"
SYMBOLIC = "A, B, C: 0, 1\nfactor f1(A, B) = w, 1, 1, 2 w + 1\nfactor f2(B, C) = 1, 2, 3, v"
NETWORK = "P(A) = .3\nP(B | A) = .9\nP(B | ~A) = .2\nP(C | B) = .5\nP(C | ~B) = 1"
HMM = """
P(Rain[0]) = .5
P(Rain[t] | Rain[t-1]) = .7
P(Rain[t] | ~Rain[t-1]) = .3
P(Umbrella[t] | Rain[t]) = .9
P(Umbrella[t] | ~Rain[t]) = .2
"""
STAR = """
A, B, C, D: 0, 1
factor f1(A, B) = 3, 1, 2, 4
factor f2(B, C) = 1, 2, 5, 1
factor f3(B, D) = 2, 0, 1, 3
"""
FIXED = f"{CHAIN}jointree {{B, C}} -- {{A, B}}\nclique {{B, C}}: g"
w, v = sympy.symbols("w v")


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        (TREE, "message(x3 -> C)", [510, 240]),
        (TREE, "message(C -> x1)", [19920, 25920]),
        (TREE, "message(x1 <- C(x1, x2, x3))", [19920, 25920]),
        (TREE, "message(C -> x1 | x2=1)", [9840, 16080]),
        (TREE, "message(x2 -> C | x2=1)", [0, 4]),
        (TREE, "message(x2 -> C | likelihood(x2=0: 1/2, x2=1: 3))", [2, 12]),
        (TREE, "message(x4 -> D)", [1, 1]),
        (TREE, "max_message(x3 -> C)", [384, 144]),
        (TREE, "sum_product(x1)", [R(83, 299), R(216, 299)]),
        (TREE, "belief(x1 | x2=1)", [R(41, 175), R(134, 175)]),
        (TREE, "belief(x1; 3)", [R(83, 299), R(216, 299)]),
        (
            TREE,
            "message({x1, x2, x3} -> {x3, x4})",
            [(8 * 6 + 16 * 8) * 51, (8 * 8 + 16 * 10) * 30],
        ),
        (TREE, "message({x3, x4} -> {x1, x2, x3})", [10, 8]),
        (TREE, "message({x3, x4} -> {x3, x5})", [10, 8]),
        (RING, "belief(A; 2)", [R(35, 46), R(11, 46)]),
        (RING, "belief(A; 0)", [R(1, 2), R(1, 2)]),
        (RING, "message(f2 -> C | A=1)", [110, 1001]),
        (RING, "message({B, C, D} -> {A, B, D})", [200, 10001, 10001, 200]),
        (RING, "hugin_message({B, C, D} -> {A, B, D})", [200, 10001, 10001, 200]),
        (RING, "hugin_message({A, B, D} -> {B, C, D})", [600200, 1300130, 5100510, 201000]),
        (TRIANGLE, "message(g -> A)", [1, 2]),
        (CHAIN, "message(A -> B)", [31, 15]),
        (CHAIN, "message({A, B} -> {B, C})", [62, 105]),
        (FIXED, "message({A, B} -> {B, C})", [31, 15]),
        (FIXED, "max_message({B, C} -> {A, B})", [200, 21]),
        (PIECES, "calibrate({C})", [20, 50]),
        (PIECES, "hugin", [7, 14, 21, 28, 20, 50]),
        (SYMBOLIC, "message(f1 -> B)", [w + 1, 2 * w + 2]),
        (SYMBOLIC, "message(f2 -> B) where v = 4", [3, 7]),
        (SYMBOLIC, "max_message(B -> f1) where v = 4", [2, 4]),
        (SYMBOLIC.replace("w, 1, 1", "w, 1, w + 2"), "max_message(f1 -> B)", [w + 2, 2 * w + 1]),
        (SYMBOLIC, "hugin({B, C} | A=0)", [w, 2 * w, 3, v]),
        (NETWORK, "message(f_B -> B)", [R(41, 100), R(59, 100)]),
        (NETWORK, "message(f_C -> B | C)", [R(1, 2), 1]),
        (NETWORK, "message(f_C -> C | do(B))", [R(1, 2), R(1, 2)]),
        (NETWORK, "hugin({A, B} | ~C)", [R(27, 200), 0, R(7, 100), 0]),
        (HMM, "message(f_Rain[2] -> Rain[1] | Umbrella[2])", [R(69, 100), R(41, 100)]),
    ],
)
def test_known_tables_with_their_working(text, question, expected):
    found = ask(text, question)
    assert [sympy.expand(own) for own in found.value.values()] == expected
    assert checked_steps(found)
    assert ask(text, found.question).value == found.value


def test_the_working_has_each_message_as_a_formula_and_then_as_numbers():
    text = checked_steps(ask(TREE, "message(C -> x1)"))
    lines = "μ_D→x3(x3) = Σ_x4 D(x3, x4) μ_x4→D(x4)", "10 · 51", "= 510", "μ_C→x1(x1) =", "= 19920"
    assert sorted(lines, key=text.index) == list(lines)


def test_backtracking():
    found = ask(TREE, "max_product(x1)")
    assert found.assignments == [{"x1": "1", "x2": "1", "x3": "0", "x4": "0", "x5": "1"}]
    assert "weighs 36864" in checked_steps(found)
    assert "μ_E→x3(x3=0) is reached at x5=1" in checked_steps(ask(TREE, "max_message(x3 -> C)"))


def test_messages_are_quantities():
    assert ask(TREE, "sum(x1: message(A -> x1) * message(C -> x1))").value == 143520
    assert checked_steps(ask(TREE, "message(C -> x1; x1=1) / message(C -> x1; x1=0)"))
    assert ask(SYMBOLIC, "solve(message(f2 -> B; B=1) = 5, v)").value == [2]
    assert checked_steps(ask(RING, "belief(A=0; 1) - P(A=0)"))


def test_loopy_is_not_exact():
    found = ask(TRIANGLE, "belief(A; 40)")
    assert round(float(found.value["1"]), 5) == 0.67791
    assert found.as_dict()["marginal"] == ["1/3", "2/3"]
    assert "not the true marginal" in found.text()


def test_beliefs_with_symbols():
    text = TRIANGLE.replace("1, 2\n", "1, w\n")
    closed = ask(text, "belief(A=1; 4)")
    assert closed.value.subs(w, 2) == ask(TRIANGLE, "belief(A=1; 4)").value
    assert checked_steps(closed)


def test_weights_that_are_irrational():
    text = "A, B: 0, 1\nfactor f(A, B) = exp(1/2), exp(-1/2), 1, exp(1)\nfactor g(A) = 1, 1"
    found = ask(text, "max_message(f -> B)")
    assert list(found.value.values()) == [sympy.exp(R(1, 2)), sympy.E]
    assert checked_steps(found)
    assert checked_steps(ask(text, "max_product"))


@pytest.mark.parametrize(
    ("text", "question", "said"),
    [
        (RING, "message(f1 -> B)", "loop .* jointree.*belief"),
        (RING, "sum_product(A)", "loop"),
        (RING, "max_product", "loop"),
        (RING, "message(f1 -> C)", "f1 sends to A, B"),
        (RING, "message(A -> C)", "A sends to f1, f4"),
        (RING, "message(f9 -> A)", "no variable or factor"),
        (RING, "message(f1 -> {A, B})", "two cliques"),
        (RING, "message({A, B} -> {B, C})", "no clique .A, B.* jointree"),
        (RING, "hugin_message(f1 -> A)", "between cliques"),
        (RING, "message(f1, A)", "written like this"),
        (RING, "belief(A; 1.5)", "whole number"),
        (RING, "belief(A; 1001)", "1,000 rounds"),
        (RING, "belief(A; 2 | do(B=1))", "do needs arrows"),
        (CHAIN, "message(f2 -> C | A=0 or B=0)", "one variable at a time"),
        (CHAIN, "message(f2 -> C | A=0, A=1)", "impossible"),
        (CHAIN, "message(f2 -> C | A=*)", "needs a state"),
        (CHAIN, "message(f2 -> C; A=0)", "named like C=0"),
        (SYMBOLIC, "max_message(f1 -> B)", "symbols leave open"),
        (NETWORK, "calibrate(~B, ~C)", "impossible"),
        (NETWORK, "belief(A; 1 | ~B, ~C)", "impossible"),
        ("A: 0, 1\nfactor f(A) = 0, 1\nfactor g(A) = 1, 0", "calibrate", "Z = 0"),
        ("A -- B", "message(A -> B)", "needs factors"),
        ("P(A, B):\n true true 1", "calibrate", "needs factors"),
    ],
)
def test_refusals(text, question, said):
    with pytest.raises(symbn.SymbnError, match=said):
        ask(text, question)


def test_digits_that_double_are_refused():
    pairs = [(a, b) for a in "ABCDE" for b in "ABCDE" if a < b]
    lines = (f"factor f{a}{b}({a}, {b}) = {n + 2}, 1, 3, 7" for n, (a, b) in enumerate(pairs))
    with pytest.raises(symbn.TooLarge, match=r"Ask for \d+ rounds at most"):
        ask("\n".join(["A, B, C, D, E: 0, 1", *lines]), "belief(A; 100)")


def test_a_long_chain():
    lines = (f"factor f{i}(X{i}, X{i + 1}) = 2, 1, 1, 2" for i in range(1500))
    found = ask("\n".join(lines), "message(f1499 -> X1500)")
    assert list(found.value.values()) == [3**1500] * 2
    assert "too many to write out" in str(found.steps)


def worlds(variables):
    return [
        dict(zip(variables, own, strict=True)) for own in product(*(v.states for v in variables))
    ]


def reduced(factors, variables, kept, evidence, by=sum):
    """The product of some factors, with all variables taken out but those that are kept."""
    weights = {}
    for world in worlds(variables):
        is_seen = all(world[v] == state for v, state in evidence.items() if v in world)
        weight = prod(factor.entry(world) for factor in factors) * int(is_seen)
        weights.setdefault(tuple(world[v] for v in kept), []).append(weight)
    return {states: by(own) for states, own in weights.items()}


MODELS = st.one_of(markov_networks(max_variables=5), networks(max_variables=4))


def evidence_in(data, model):
    seen = data.draw(st.lists(st.sampled_from(model.variables), max_size=2, unique=True))
    return {variable: data.draw(st.sampled_from(variable.states)) for variable in seen}


def by_name(evidence):
    return {variable.name: state for variable, state in evidence.items()}


@given(MODELS, st.data())
def test_a_message_is_the_weight_of_all_that_lies_behind_it(model, data):
    graph = nx.Graph((name, v) for name, own in model.potentials.items() for v in own.scope)
    sender, receiver = data.draw(st.permutations(data.draw(st.sampled_from(list(graph.edges)))))
    graph.remove_edge(sender, receiver)
    behind = nx.node_connected_component(graph, sender)
    if receiver in behind or not nx.is_tree(graph.subgraph(behind)):
        with pytest.raises(symbn.QuestionError, match="loop"):
            markov.message(model, sender, receiver)
        return
    evidence = {v: s for v, s in evidence_in(data, model).items() if v != receiver}
    kept = [receiver if isinstance(sender, str) else sender]
    factors = [model.potentials[own] for own in behind if isinstance(own, str)]
    variables = list({own for own in behind if not isinstance(own, str)} | {*kept})
    for function, by in (markov.message, sum), (markov.max_message, max):
        found = function(model, sender, receiver, by_name(evidence))
        assert dict(found) == reduced(factors, variables, kept, evidence, by)


@given(MODELS, st.data())
def test_calibrated_cliques_hold_their_total_weights(model, data):
    evidence, factors = evidence_in(data, model), list(model.potentials.values())
    if not reduced(factors, model.variables, (), evidence)[()]:
        with pytest.raises(symbn.ImpossibleEvidence):
            markov.calibrate(model, by_name(evidence))
        return
    for table in markov.calibrate(model, by_name(evidence)).values():
        kept = list(map(model.variable, table.variables))
        assert dict(table) == reduced(factors, model.variables, kept, evidence)


@settings(max_examples=30)
@given(MODELS, st.data())
def test_all_working_passes_replay(model, data):
    said = ", ".join(f"{v}={state}" for v, state in evidence_in(data, model).items())
    bar = f" | {said}" if said else ""
    first, links = model.variables[0], markov.jointree(model)
    questions = [f"{word}({said})" for word in ("calibrate", "hugin")]
    questions += [f"belief({first}; 2{bar})", f"sum_product({first}{bar})"]
    questions.append(f"max_product({first}{bar})")
    for link in [own for own in links if len(own) == 2][:2]:
        a, b = ("{" + ", ".join(own) + "}" for own in data.draw(st.permutations(link)))
        questions += (f"{own}message({a} -> {b}{bar})" for own in ("", "max_", "hugin_"))
    for question in questions:
        try:
            found = symbn.ask(model, question)
        except symbn.QuestionError as error:
            assert isinstance(error, symbn.ImpossibleEvidence) or "loop" in error.message
        else:
            assert checked_steps(found)


@given(markov_networks(positive=True), st.integers(0, 4))
def test_beliefs_against_a_plain_loop(model, rounds):
    factors = model.potentials.values()
    heard = {(f, v): dict.fromkeys(v.states, Fraction(1)) for f in factors for v in f.scope}

    def gathered(variable, but=None):
        tables = [own for (f, v), own in heard.items() if v == variable and f is not but]
        weights = {s: prod((own[s] for own in tables), start=Fraction(1)) for s in variable.states}
        return {state: weight / sum(weights.values()) for state, weight in weights.items()}

    for _ in range(rounds):
        told = {(f, v): gathered(v, f) for f, v in heard}
        heard = {key: dict.fromkeys(key[1].states, 0) for key in heard}
        for (f, v), world in ((key, own) for key in heard for own in worlds(key[0].scope)):
            others = prod(told[f, u][world[u]] for u in f.scope if u != v)
            heard[f, v][world[v]] += int(f.entry(world)) * others
    for variable in model.variables:
        assert markov.belief(model, variable, rounds) == gathered(variable)


@pytest.mark.parametrize(
    ("text", "question", "answer", "verdict", "cause"),
    [
        (TREE, "message(x3 -> C)", "(510, 240)", "exact", None),
        (TREE, "message(x3 -> C)", "x3=1: 240, x3=0: 510", "exact", None),
        (TREE, "message(x3 -> C)", "μ_{x3→C}(x3) = (510, 240)", "exact", None),
        (TREE, "message(x3 -> C)", "mu_x3->C = [510, 240]", "exact", None),
        (TREE, "message(x3 -> C)", r"$\mu_{x_3 \to \phi_C}(x_3) = (510, 240)$", "exact", None),
        (TREE, "message(x3 -> C)", "m(0) = 510, m(1) = 240", "exact", None),
        (TREE, "message(x3 -> C)", "μ_{x3→C}(x3=1) = 240; μ_{x3→C}(x3=0) = 510", "exact", None),
        (TREE, "message(x3 -> C)", r"\begin{pmatrix} 510 \\ 240 \end{pmatrix}", "exact", None),
        (TREE, "message(x3 -> C)", "(510, 240)^T", "exact", None),
        (FIXED, "message({A, B} -> {B, C})", "δ_{BA→BC}(B) = (31, 15)", "exact", None),
        (RING, "belief(A; 2)", "b(A) = (35/46, 11/46)", "exact", None),
        (TREE, "message(x3 -> C)", "[10*51, 8*30]", "exact", None),
        (TREE, "message(x3 -> C)", "(0.68, 0.32)", "wrong", "normalised"),
        (TREE, "message(x3 -> C)", "(384, 144)", "wrong", "max-for-sum"),
        (TREE, "message(x3 -> C)", "(51, 30)", "wrong", "message-left-out"),
        (TREE, "max_message(x3 -> C)", "(510, 240)", "wrong", "sum-for-max"),
        (TREE, "message(C -> x1)", "(39840, 103680)", "wrong", "message-sent-back"),
        (TREE, "message(C -> x1 | x2=1)", "(2460, 4020)", "exact", None),
        (TREE, "message(C -> x1 | x2=1)", "(19920, 25920)", "wrong", "evidence-ignored"),
        (TREE, "max_product(x1)", "x1=1, x2=1, x3=0, x4=0, x5=1", "exact", None),
        (TREE, "sum_product(x1)", "39840, 103680", "wrong", "z-forgotten"),
        (CHAIN, "message({A, B} -> {B, C})", "31, 15", "exact", None),
        (STAR, "message({B, C} -> {B, D})", "3, 6", "exact", None),
        (STAR, "message({B, C} -> {B, D})", "15, 30", "exact", None),
        (STAR, "message({B, C} -> {B, D})", "6, 24", "wrong", None),
        (FIXED, "message({A, B} -> {B, C})", "62, 105", "wrong", None),
        (CHAIN, "calibrate({A, B})", "6060, 140, 202, 280", "exact", None),
        (CHAIN, "calibrate({A, B})", ".9069, .02095, .03023, .0419", "wrong", "normalised"),
        (RING, "belief(A; 2)", "0.761, 0.239", "rounded", None),
        (RING, "belief(A; 2)", "0.8194, 0.1806", "wrong", "marginal-for-belief"),
        (TRIANGLE, "belief(B=1; 2)", "1/2", "wrong", "wrong-round"),
        (SYMBOLIC, "message(f1 -> B)", "(1 + w, 2(w + 1))", "exact", None),
    ],
)
def test_marking(text, question, answer, verdict, cause):
    found, causes = check(text, question, answer)
    assert found == verdict
    assert cause is None or cause in causes


def test_an_echo_in_loopy_propagation_is_named():
    echo = "A, B: 0, 1\nfactor f(A, B) = 30, 5, 1, 10"
    # B echoes f's (31, 15), so A hears (30·31 + 5·15, 31 + 10·15).
    assert "message-sent-back" in check(echo, "belief(A; 2)", "1005/1186, 181/1186")[1]


def _tampered(text, question, kind, change):
    found = ask(text, question)
    evaluator = Evaluator(symbn.parse(text), Options())
    about = asking.working(evaluator, found.asked, found, DerivationOptions())[0]
    records = list(about.records)
    assert not replay(records, Reference(evaluator)).faults
    place = max(i for i, record in enumerate(records) if isinstance(record, kind))
    records[place] = change(records[place])
    return replay(records, Reference(evaluator)).faults


def _with_body(sent, change):
    return replace(sent, definition=replace(sent.definition, body=change(sent.definition.body)))


def _other_choice(fact):
    first, *rest = fact.choices
    other = {variable: str(1 - int(state)) for variable, state in first.states.items()}
    return replace(fact, choices=(first._replace(states=other), *rest))


def _stale(run):
    (link, separator, _), *rest = run.passes
    return replace(run, passes=((link, separator, run.initial[link[1]]), *rest))


@pytest.mark.parametrize(
    ("text", "question", "kind", "change"),
    [
        (TREE, "message(x3 -> C)", Sent, lambda own: _with_body(own, lambda b: b.factors[0])),
        (
            TREE,
            "message(D -> x3)",
            Sent,
            lambda own: _with_body(own, lambda b: ex.Maximum(b.variables, b.body)),
        ),
        (TREE, "message(D -> x3)", Agrees, lambda own: replace(own, values=own.values[::-1])),
        (TREE, "max_product", Backtracking, _other_choice),
        (RING, "hugin", HuginRun, _stale),
        (TRIANGLE, "belief(A; 4)", Beliefs, lambda own: replace(own, rounds=own.rounds[::-1])),
    ],
)
def test_replay_finds_a_false_step(text, question, kind, change):
    assert any(isinstance(own, kind) for own in _tampered(text, question, kind, change))


def test_the_name_of_another_message_is_no_label():
    assert check(TREE, "message(x3 -> C)", "μ_{C→x3}(x3) = (510, 240)")[0] == "wrong"


def test_a_tree_that_is_left_open_gets_a_note():
    assert "several ways" in ask(STAR, "message({B, C} -> {B, D})").notes[0]
    assert not ask(CHAIN, "message({A, B} -> {B, C})").notes


def test_pictures_have_their_messages():
    assert "600200" in symbn.draw(symbn.parse(RING), ask="hugin").svg()
    assert "normalised" in symbn.draw(symbn.parse(RING), ask="belief(A; 2)").svg()


def test_over_time_the_best_world_reaches_its_root():
    found = ask(HMM, "max_product(Rain[2] | Umbrella[1])")
    assert found.assignments[0]["Rain[2]"] == "true"
    assert checked_steps(found)


@pytest.mark.parametrize("evidence", ["| C", "~C", "jeffrey(C: .1)", "do(B), factor(C: 3)"])
def test_the_best_world_under_all_kinds_of_evidence(evidence):
    found = ask(NETWORK, f"max_product({evidence})")
    assert found.value == ask(NETWORK, f"mpe({evidence})").value
    assert ask(NETWORK, found.question).value == found.value
    assert checked_steps(found)


def test_long_closed_forms_are_refused():
    lines = (f"factor ({a}, {b}) = a, b, c, 1" for a in "ABCDE" for b in "ABCDE" if a < b)
    with pytest.raises(symbn.TooLarge, match="5,000 terms"):
        ask("\n".join(lines), "belief(A; 6)")
