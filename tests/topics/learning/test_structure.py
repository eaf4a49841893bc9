"""An unknown graph: scores, exact search, hill climbing, Chow–Liu, and structural EM."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations

import networkx as nx
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from tests import oracle
from tests.topics.learning import by_hand

SCORES = st.sampled_from([("k2", None), ("bdeu", 1), ("bdeu", Fraction(5, 2)), ("bic", None)])


@st.composite
def tables_of_data(draw, fewest=2, most=4, gaps=False):
    variables = draw(oracle.variables(fewest, most, sizes=(2, 2, 3)))
    return by_hand.unconnected(variables), draw(by_hand.cases(variables, gaps))


def scorer(model, rows, name, ess, weight=1):
    """The score of a set of edges, with the prior. BIC comes as exp(2 BIC)."""
    states = by_hand.states_of(model)

    @cache
    def share(child, parents):
        graph = {child: parents}
        if name == "bic":
            return by_hand.bic_squared(graph, states, rows) * weight ** (2 * len(parents))
        return by_hand.bayesian_score(graph, states, rows, ess) * weight ** len(parents)

    return lambda edges: math.prod(
        share(*family) for family in by_hand.with_edges(states, sorted(edges)).items()
    )


def comparable(score, name):
    return oracle.fraction(sympy.exp(2 * score) if name == "bic" else score)


@given(oracle.networks(most=4), SCORES, st.data())
def test_scores_are_those_of_their_definitions(model, score, data):
    rows, (name, ess) = data.draw(by_hand.cases(model.variables)), score
    found = symbn.score(model, rows, name, ess=ess)
    assert comparable(found, name) == scorer(model, rows, name, ess)(model.edges)


def test_the_example_of_cooper_and_herskovits():
    cases = "100 111 001 111 000 011 111 000 111 000"
    rows = ["ABC", *cases.split()]
    for graph, published in ("A -> B -> C", 2.23e-9), ("C <- A -> B", 2.23e-10):
        found = symbn.score(symbn.parse(graph), map(list, rows), "k2")
        assert float(found) == pytest.approx(published, rel=0.005)


@pytest.mark.slow
@settings(max_examples=40)
@given(tables_of_data(), SCORES, st.sampled_from([1, 1, Fraction(1, 2)]), st.data())
def test_exact_search_finds_all_the_best_graphs(problem, score, weight, data):
    (model, rows), (name, ess) = problem, score
    names = list(model.tables)
    edges = data.draw(st.permutations(list(permutations(names, 2))))
    require, forbid = edges[: data.draw(st.integers(0, 1))], edges[1 : data.draw(st.integers(1, 3))]
    most = data.draw(st.sampled_from([None, 1, 2]))
    score_of = scorer(model, rows, name, ess, weight)
    scores = {
        graph: score_of(graph)
        for graph in by_hand.all_dags(names)
        if graph.issuperset(require) and graph.isdisjoint(forbid)
        if max(Counter(child for _, child in graph).values(), default=0) <= (most or 9)
    }
    top = max(scores.values())
    best = {graph for graph, own in scores.items() if own == top}
    found = symbn.learn(
        rows,
        model,
        structure="best",
        score=name,
        ess=ess,
        edge_prior=weight,
        require=require,
        forbid=forbid,
        max_parents=most,
    )
    assert comparable(found.score, name) == top
    assert frozenset(found.model.edges) in best
    tied = {frozenset(map(tuple, graph)) for graph in found.as_dict()["tied_graphs"]}
    assert tied <= best
    assert len(tied) == found.ties == min(len(best), 101)
    assert "The search" in found.render(steps=True)


@settings(max_examples=30)
@given(tables_of_data(3, 5), SCORES)
def test_no_single_change_improves_a_climbed_graph(problem, score):
    (model, rows), (name, ess) = problem, score
    found = symbn.learn(
        rows, model, structure="climb", score=name, ess=ess, require="B -> A", forbid="A -> C"
    )
    edges, score_of = set(found.model.edges), scorer(model, rows, name, ess)
    assert comparable(found.score, name) == score_of(edges)
    neighbours = [(edges ^ {(a, b)}) - {(b, a)} for a, b in permutations(model.tables, 2)]
    allowed = [
        own
        for own in [edges, *neighbours]
        if ("B", "A") in own and ("A", "C") not in own
        if nx.is_directed_acyclic_graph(nx.DiGraph(list(own)))
    ]
    assert max(allowed, key=score_of) == edges
    assert "local search" in found.render(steps=True)


@pytest.mark.slow
@settings(max_examples=40)
@given(tables_of_data(2, 5))
def test_chow_liu_finds_the_trees_of_highest_likelihood(problem):
    model, rows = problem
    states = by_hand.states_of(model)
    trees = {
        tree: by_hand.highest_likelihood(by_hand.with_edges(states, tree), states, rows)
        for tree in by_hand.all_trees(list(states))
    }
    found, top = symbn.learn(rows, model, structure="chow-liu"), max(trees.values())
    assert oracle.fraction(found.likelihood) == trees[frozenset(found.model.edges)] == top
    assert found.ties == list(trees.values()).count(top)
    assert ("trees tie exactly" in " ".join(found.render(steps=True).split())) == (found.ties > 1)
    total = sum(case["count"] for case in rows)
    frequencies = [(case, Fraction(case["count"], total)) for case in rows]
    for (a, b), value in found.mutual_information.items():
        one, other, both = (oracle.entropy(frequencies, own) for own in ([a], [b], [a, b]))
        assert abs(value.evalf(50) - (one + other - both)) < 1e-40


@pytest.mark.parametrize(("extra", "ties"), [(0, 3), (1, 2)])
def test_a_difference_too_small_for_floats_is_no_tie(extra, ties):
    many = 10**14
    rows = [["A", "B", "C", "count"], [0, 0, 0, 9 * many], [1, 1, 1, 9 * many]]
    rows += [[*map(int, cells), many] for cells in ("010", "101", "100", "011")]
    rows += [[0, 0, 1, many + extra], [1, 1, 0, many + extra]]
    found = symbn.learn(rows, structure="chow-liu")
    assert found.ties == ties
    assert ("A", "B") in found.model.edges


def test_a_tree_keeps_to_its_root_and_its_constraints(examples):
    def edges(**how):
        found = symbn.learn(examples / "weather.csv", structure="chow-liu", **how)
        return {f"{a[0]}{b[0]}" for a, b in found.model.edges}

    assert edges() == {"CR", "RW", "CS"}
    assert edges(root="wet") == {"WR", "RC", "CS"}
    assert edges(forbid="Rain -> Cloudy") == {"CS", "SW", "WR"}
    assert edges(require="Wet -> Cloudy") == {"WC", "CR", "CS"}


def test_one_edge_may_have_its_own_prior():
    rows = [["A", "B"], [0, 0], [0, 1], [1, 0], [1, 1]]
    assert not symbn.learn(rows).model.edges
    assert list(symbn.learn(rows, edge_prior="B -> A: 100").model.edges) == [("B", "A")]


def test_the_working_gives_the_posterior_of_each_graph():
    # K2 is 1/6 · 1/6 without an edge, and 1/6 · 1/4 with one.
    text = symbn.learn([["A", "B"], [0, 0], [1, 1]], score="k2").render(steps=True)
    assert text.count("3/8") == 2
    assert "1/4 " in next(line for line in text.splitlines() if "no edges" in line)


def test_many_variables_are_climbed_by_default():
    draw = random.Random(1)
    rows = [{f"X{n}": draw.randrange(2) for n in range(15)} for _ in range(30)]
    assert "hill climbing" in symbn.learn(rows, max_parents=1).method
    with pytest.raises(symbn.TooLarge, match="structure='climb'"):
        symbn.learn(rows, structure="best")


@pytest.mark.parametrize("structure", ["best", "climb", "chow-liu"])
def test_structural_em_recovers_a_chain_through_gaps(structure):
    links = (f"P({b} | {a}) = .9\nP({b} | ~{a}) = .2" for a, b in ("AB", "BC", "CD"))
    model, draw = symbn.parse("\n".join(["P(A) = .4", *links])), random.Random(1)
    run = symbn.sample(model, samples=1500, seed=1)
    rows = [[cell if draw.random() > 0.25 else "?" for cell in row] for row in run.rows()]
    found = symbn.learn([run.columns, *rows], structure=structure)
    assert symbn.equivalent(found.model, model)
    assert "structural EM, a local search" in found.method
    assert not found.is_exact


@settings(max_examples=15)
@given(tables_of_data(2, 3, gaps=True))
def test_structural_em_reports_the_bic_of_the_model_that_it_gives(problem):
    model, rows = problem
    found = symbn.learn(rows, model, structure="best", score="bic")
    states, graph = by_hand.states_of(model), by_hand.graph_of(found.model)
    rows = [case for case in rows if any(case[name] for name in states)]
    likelihood = by_hand.likelihood(graph, states, by_hand.tables_of(found.model), rows)
    free = sum(table.free_parameters for table in found.model.tables.values())
    penalty = free / 2 * math.log(sum(case["count"] for case in rows))
    assert float(found.score) == pytest.approx(math.log(likelihood) - penalty, abs=1e-6)
    assert "BIC" in found.render(steps=True)
