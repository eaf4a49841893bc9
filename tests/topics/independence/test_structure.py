"""Questions about independence, against brute force on random models."""

import json
from itertools import permutations

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import symbn
from symbn import testing
from symbn.model.events import Compound
from symbn.render.documents import plain
from tests import oracle
from tests.graphs import all_dags, elementary, separated_by_networkx
from tests.worlds import independent_in, worlds_of

NETWORKS = testing.networks(min_variables=3, max_variables=4)
PLANTED = testing.planted(["A _|_ B | C"], also=["D"]) | testing.joints(min_variables=3)


def names(model):
    return [variable.name for variable in model.variables]


def is_imap(worlds, dag):
    claimed = (s for s in elementary(list(dag.parents)) if separated_by_networkx(dag, s))
    return all(independent_in(worlds, statement) for statement in claimed)


def unordered(statement):
    return frozenset(statement.left + statement.right), frozenset(statement.given)


@given(NETWORKS | PLANTED, st.data())
def test_a_statement_is_decided_as_its_definition_decides_it(model, data):
    statement = data.draw(testing.statements(model))
    answer = symbn.ask(model, str(statement))
    assert answer.value is independent_in(worlds_of(model), statement)
    assert answer.render(steps=True)


@given(oracle.networks(fewest=3, most=4, sizes=(2, 3)), st.data())
def test_a_context_is_one_case_of_the_condition(model, data):
    left, right, context = data.draw(st.permutations(model.variables))[:3]
    state = data.draw(st.sampled_from(context.states))
    kept = [(world, p) for world, p in worlds_of(model) if world[context.name] == state]
    truth = independent_in(kept, symbn.Statement((left.name,), (right.name,), ()))
    assert symbn.ask(model, f"{left} _|_ {right} | {context}={state}").value is truth


@pytest.mark.slow
@given(oracle.networks(fewest=2, most=3), st.data())
def test_events(model, data):
    a, b, c = (data.draw(oracle.sentences(model.variables, 2)) for _ in range(3))
    worlds = oracle.worlds(model)

    def chance(*parts):
        return oracle.probability(worlds, Compound("and", parts))

    truth = chance(a, b, c) * chance(c, c) == chance(a, c) * chance(b, c)
    assert symbn.independent_events(model, *(plain((event,)) for event in (a, b, c))) is truth


@settings(max_examples=30)
@given(oracle.networks(fewest=2, most=3, sizes=(2, 2, 3), symbols=True), st.data())
def test_with_symbols_it_holds_just_where_the_polynomials_vanish(model, data):
    statement = data.draw(testing.statements(model))
    found = symbn.ask(model, str(statement)).as_dict()
    at = data.draw(oracle.points())
    worlds = oracle.worlds(model, at)
    truth = independent_in(worlds, statement)
    if found["value"] or not found.get("polynomials"):
        assert truth is found["value"]
    else:
        values = {symbol.name: sympy.Rational(value) for symbol, value in at.items()}
        assert truth is all(sympy.sympify(text, values) == 0 for text in found["polynomials"])


@settings(max_examples=30)
@given(NETWORKS | PLANTED)
def test_all_independences_are_listed(model):
    worlds = worlds_of(model)
    true = {unordered(s) for s in elementary(names(model)) if independent_in(worlds, s)}
    assert set(map(unordered, symbn.independences(model))) == true


@pytest.mark.slow
@settings(max_examples=30)
@given(NETWORKS | PLANTED, st.data())
def test_the_imap_of_an_order_is_minimal_and_has_the_same_joint(model, data):
    order, worlds = data.draw(st.permutations(names(model))), worlds_of(model)
    found = symbn.minimal_imap(model, order)
    assert all(order.index(parent) < order.index(child) for parent, child in found.edges)
    assert is_imap(worlds, found.dag)
    assert symbn.is_minimal_imap(model, found)
    for edge in found.edges:
        fewer = symbn.bare_graph([other for other in found.edges if other != edge], order)
        assert not is_imap(worlds, fewer.dag)
        assert not symbn.is_imap(model, fewer)
    assert all(world in worlds_of(found) for world in worlds if world[1])


@settings(max_examples=15)
@given(testing.planted(["A _|_ B | C"]) | testing.joints(min_variables=3, max_variables=3))
def test_the_sparsest_graphs_and_perfect_maps_against_all_graphs(model):
    worlds, statements = worlds_of(model), elementary("ABC")
    imaps = [dag for dag in all_dags("ABC") if is_imap(worlds, dag)]
    fewest = min(len(dag.edges) for dag in imaps)
    best = {frozenset(dag.edges) for dag in imaps if len(dag.edges) == fewest}
    assert set(map(frozenset, symbn.sparsest_imaps(model))) == best
    for dag in imaps:
        is_perfect = all(
            separated_by_networkx(dag, s) == independent_in(worlds, s) for s in statements
        )
        assert symbn.is_perfect_map(model, symbn.bare_graph(dag.edges, list("ABC"))) is is_perfect


@pytest.mark.slow
@given(NETWORKS, st.data())
def test_a_reversed_arc_keeps_the_joint(model, data):
    assume(model.edges)
    parent, child = data.draw(st.sampled_from(model.edges))
    others = [other for other in model.dag.children[parent] if other != child]
    if any(other in model.dag.with_ancestors([child]) for other in others):
        with pytest.raises(symbn.SymbnError, match="cycle"):
            symbn.reverse_arc(model, parent, child)
    else:
        turned = symbn.reverse_arc(model, parent, child)
        assert (child, parent) in turned.edges
        assert all(world in worlds_of(turned) for world in worlds_of(model))


@settings(max_examples=15)
@given(testing.planted(["A _|_ B | C"]) | testing.joints(min_variables=3, max_variables=3))
def test_the_count_of_the_axioms(model):
    worlds, tallies = worlds_of(model), symbn.check_axioms(model).as_dict()["axioms"]

    def true(left, right, given=""):
        return independent_in(worlds, symbn.Statement(tuple(left), tuple(right), tuple(given)))

    orders = list(permutations("ABC"))
    held = [(x, y, w) for x, y, w in orders if y < w and true(x, y, w) and true(x, w, y)]
    found = {tally["axiom"]: (tally["premises_held"], len(tally["failures"])) for tally in tallies}
    assert found["intersection"] == (len(held), sum(not true(x, y + w) for x, y, w in held))
    assert found["weak union"] == (sum(true(x, y + w) for x, y, w in orders), 0)
    assert found["contraction"] == (sum(true(x, y) and true(x, w, y) for x, y, w in orders), 0)


def test_the_lectures_32_equations(examples):
    model = symbn.load(examples / "sets_of_variables.bn")
    steps = symbn.ask(model, "I({A, B}, {D, E}, C)").as_dict(steps=True)["steps"]
    assert [len(step["rows"]) for step in steps if step["kind"] == "table"] == [32]


def test_the_graph_and_the_numbers_are_kept_apart():
    equal_rows = symbn.parse("P(A) = .3\nP(B | A) = .6\nP(B | ~A) = .6")
    assert not symbn.dsep(equal_rows, "A", "B")
    assert "though the graph does not guarantee it" in symbn.ask(equal_rows, "A _|_ B").render()
    bare = symbn.ask(symbn.parse("A -> B"), "A _|_ B").render(steps=True)
    assert "not guaranteed" in bare
    assert " dependent" not in bare


@pytest.mark.parametrize(
    ("graph", "question", "value"),
    [
        ("N -> P -> M\nN -> Q -> M", "equivalent(P -> N, Q -> N, M -> P, M -> Q)", False),
        ("U -> V", "separators(U; V)", []),
        ("U -> W <- V", "separators(U; V)", ["{}"]),
        ("R -> P -> X\nR -> Q -> X\nR -> Y", "separators(X; Y)", ["{R}", "{P, Q}"]),
        ("R -> P -> X\nR -> Q -> X\nR -> Y", "smallest_separator(X; Y)", ["R"]),
    ],
)
def test_pitfalls(graph, question, value):
    assert symbn.ask(symbn.parse(graph), question).as_dict()["value"] == value


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("A _|_ A", "stands"),
        ("A _|_ B | A", "stands"),
        ("I({}, B, A)", "both sides"),
        ("A _|_ Bee", "no variable"),
        ("sparsest", "variables"),
        ("independences", "variables"),
    ],
)
def test_bad_questions(question, message):
    model = symbn.bare_graph([("A", "B")], list("ABCDEFGHIJKL"))
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(model, question)


def test_the_axioms_command(run, examples):
    found = json.loads(run("axioms", examples / "three_copies.bn", "--json").stdout)
    failed = {tally["axiom"]: len(tally["failures"]) for tally in found["axioms"]}
    assert {axiom: count for axiom, count in failed.items() if count} == {"intersection": 3}
