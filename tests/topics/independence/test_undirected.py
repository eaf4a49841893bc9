"""Independence in Markov networks and bare undirected graphs, against brute force and networkx."""

import math
import random
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import pytest

import symbn
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge
from symbn.model.statement import Statement
from symbn.proof.closure import Closure
from symbn.proof.triples import Universe
from symbn.topics.independence import undirected_functions as undirected
from tests.graphs import elementary
from tests.topics.independence.undirected_cases import (
    CHAIN,
    all_separations,
    bare,
    every_statement,
    grid,
    is_cut,
    random_graph,
    random_joint,
    random_network,
)
from tests.working.mutations import example
from tests.worlds import independent_in, worlds_of


def weighted_worlds(model):
    worlds = []
    for states in product(*(variable.states for variable in model.variables)):
        world = dict(zip(model.variables, states, strict=True))
        weight = math.prod(Fraction(str(f.entry(world))) for f in model.potentials.values())
        worlds.append(({v.name: state for v, state in world.items()}, Fraction(weight)))
    return worlds


def asked(function, model, statement):
    return function(model, statement.left, statement.right, given=statement.given)


@pytest.mark.parametrize("seed", range(12))
def test_independence_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    model = random_network(rng)
    worlds, names = weighted_worlds(model), [variable.name for variable in model.variables]
    for statement in rng.sample(list(every_statement(names)), 40):
        assert asked(symbn.independent, model, statement) == independent_in(worlds, statement)
    holding = {s.key for s in elementary(names) if independent_in(worlds, s)}
    assert {s.key for s in symbn.independences(model)} == holding
    graph = nx.Graph(model.edges)
    graph.add_nodes_from(names)
    shown = {s.key for s in elementary(names) if is_cut(graph, s)}
    assert symbn.is_faithful(model) == (holding == shown)


@pytest.mark.parametrize("seed", range(15))
def test_separation_and_separators_agree_with_networkx(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 6)
    model, names = bare(graph), list(graph)
    for statement in rng.sample(list(every_statement(names)), 30):
        assert asked(undirected.separated, model, statement) == is_cut(graph, statement)
        assert asked(symbn.independent, model, statement) == is_cut(graph, statement)
    a, b, *rest = rng.sample(names, 6)
    sets = (frozenset(own) for size in range(5) for own in combinations(rest, size))
    cuts = [own for own in sets if is_cut(graph, Statement((a,), (b,), tuple(own)))]
    minimal = {own for own in cuts if not any(other < own for other in cuts)}
    assert set(symbn.minimal_separators(model, a, b)) == minimal
    smallest = symbn.smallest_separator(model, a, b)
    assert smallest in minimal and len(smallest) == len(cuts[0]) if cuts else smallest is None
    assert symbn.markov_blanket(model, a) == set(graph[a])
    without = nx.restricted_view(graph, [b], [])
    assert symbn.reachable(model, a, given=b) == nx.node_connected_component(without, a) - {a}


@pytest.mark.parametrize("seed", range(25))
def test_the_three_properties_agree_with_their_definitions(seed):
    rng = random.Random(seed)
    model, graph = random_joint(rng, 5), random_graph(rng, 5, 0.55)
    worlds, nodes = worlds_of(model), set(graph)
    pairwise = [Statement((a,), (b,), (*(nodes - {a, b}),)) for a, b in nx.non_edges(graph)]
    rests = {node: tuple(nx.non_neighbors(graph, node)) for node in graph}
    local = [Statement((n,), rest, tuple(graph[n])) for n, rest in rests.items() if rest]
    for function, statements in (
        (undirected.is_pairwise_markov, pairwise),
        (undirected.is_local_markov, local),
        (undirected.is_global_markov, all_separations(graph)),
    ):
        assert function(model, graph.edges) == all(independent_in(worlds, s) for s in statements)
    assert {s.key for s in undirected.pairwise_markov(bare(graph))} == {s.key for s in pairwise}
    assert {s.key for s in undirected.local_markov(bare(graph))} == {s.key for s in local}


@pytest.mark.parametrize("seed", range(10))
def test_the_global_statements_give_every_separation_and_no_more(seed):
    graph = random_graph(random.Random(seed), 6)
    universe = Universe(graph)
    closure = Closure(map(universe.triple, undirected.global_markov(bare(graph))))
    for statement in every_statement(list(graph)):
        assert bool(closure.source(universe.triple(statement))) == is_cut(graph, statement)


@pytest.mark.parametrize("seed", range(8))
def test_just_the_minimal_undirected_imaps_are_marked_right(seed):
    model = random_joint(random.Random(seed), 4)
    worlds, names = worlds_of(model), [variable.name for variable in model.variables]
    pairs = list(combinations(names, 2))
    holds = {s.key: independent_in(worlds, s) for s in every_statement(names)}

    def is_imap(edges):
        graph = nx.empty_graph(names)
        graph.add_edges_from(edges)
        return all(holds[s.key] for s in all_separations(graph))

    graphs = [frozenset(own) for size in range(7) for own in combinations(pairs, size)]
    imaps = list(filter(is_imap, graphs))
    minimal = [own for own in imaps if not any(other < own for other in imaps)]
    assert frozenset(undirected.undirected_imap(model).edges) in minimal
    for edges in graphs[::3] + minimal:
        typed = ", ".join(f"{a} -- {b}" for a, b in edges) or "none"
        assert bool(symbn.check(model, "undirected_imap", typed)) == (edges in minimal)
        if edges:
            assert symbn.is_minimal_imap(model, map(set, edges)) == (edges in minimal)


@pytest.mark.parametrize("seed", range(12))
def test_a_dag_and_an_undirected_graph_are_compared_by_all_their_separations(seed):
    rng = random.Random(seed)
    dag = nx.DiGraph(map(sorted, random_graph(rng, 5).edges))
    names = list("ABCDE")
    dag.add_nodes_from(names)
    directed = symbn.bare_graph(dag.edges, names)
    in_dag = {
        s.key
        for s in elementary(names)
        if nx.is_d_separator(dag, *map(set, (s.left, s.right, s.given)))
    }
    moral = undirected.undirected_imap(directed)
    assert set(map(frozenset, moral.edges)) == set(map(frozenset, nx.moral_graph(dag).edges))
    for graph in nx.moral_graph(dag), dag.to_undirected(), random_graph(rng, 5, 0.7):
        model = bare(graph)
        in_graph = {s.key for s in elementary(names) if is_cut(graph, s)}
        for one, other, ours, theirs in (
            (directed, model, in_dag, in_graph),
            (model, directed, in_graph, in_dag),
        ):
            assert symbn.is_imap(one, other) == (theirs <= ours)
            assert (
                symbn.is_perfect_map(one, other) == symbn.equivalent(one, other) == (ours == theirs)
            )
            assert {s.key for s in undirected.lost_independences(one, other)} == ours - theirs
    lost = symbn.ask(directed, "undirected_imap").as_dict()["lost"]
    assert bool(lost) == (not symbn.equivalent(directed, moral))
    assert all(symbn.ask(directed, s) and not symbn.ask(moral, s) for s in lost)


@pytest.mark.parametrize("seed", range(8))
def test_the_directed_imap_of_a_markov_network_has_its_distribution(seed):
    rng = random.Random(seed)
    model = random_network(rng)
    order = rng.sample([variable.name for variable in model.variables], 5)
    network, worlds = symbn.minimal_imap(model, order), weighted_worlds(model)
    total = sum(weight for _, weight in worlds)
    theirs = {frozenset(world.items()): p for world, p in worlds_of(network)}
    assert theirs == {frozenset(world.items()): weight / total for world, weight in worlds}
    assert symbn.is_minimal_imap(model, network)


@pytest.mark.parametrize("seed", range(8))
def test_faithful_factors_and_witnesses_do_what_they_say(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 5)
    model = bare(graph)
    worlds = weighted_worlds(symbn.faithful_network(model))
    assert all(independent_in(worlds, s) == is_cut(graph, s) for s in elementary(list(graph)))
    open_ones = [s for s in every_statement(list(graph)) if not is_cut(graph, s)]
    for statement in rng.sample(open_ones, 4):
        witness = asked(symbn.witness_network, model, statement)
        assert witness.undirected == model.undirected
        assert not independent_in(weighted_worlds(witness), statement)


def test_the_course_problems():
    model = example("undirected_separation")
    assert undirected.separated(model, "x3", "x4", given=["x1", "x2"])
    assert symbn.markov_blanket(model, "x4") == {"x1", "x5"}
    assert symbn.minimal_separators(model, "x1", "x5") == [{"x2", "x4"}]
    ring, order = example("five_ring"), ["x1", "x2", "x3", "x4", "x5"]
    parents = {"x1": (), "x2": ("x1",), "x3": ("x1", "x2"), "x4": ("x2", "x3"), "x5": ("x3", "x4")}
    for model in ring, symbn.faithful_network(ring):
        assert symbn.minimal_imap(model, order).dag.parents == parents
    lost = symbn.ask(ring, "imap(x1, x2, x3, x4, x5)").as_dict()["lost"]
    assert lost == ["x2 ⊥ x3 | x1, x4", "x3 ⊥ x4 | x1, x5"]


def test_the_local_property_is_weaker_than_the_global():
    copies = symbn.parse("A, B, C, D: 0, 1\nP(A, B, C, D):\n  0 0 0 0 1/2\n  1 1 1 1 1/2")
    assert symbn.ask(copies, "is_local_markov(A -- B, C -- D)")
    assert not symbn.ask(copies, "is_global_markov(A -- B, C -- D)")


def test_a_property_word_with_a_graph_tries_that_graph():
    model = example("pairwise_only")
    verdicts = [symbn.ask(model, f"{kind}_markov({CHAIN})").value for kind in ("pairwise", "local")]
    assert verdicts == [True, False]


def test_with_symbols_the_answer_says_where_it_holds():
    model = symbn.parse("factor f(A, B) = exp(t), 1, 1, exp(t)\nfactor g(B, C) = 1, 2, 3, w")
    assert symbn.ask(model, "A _|_ C").as_dict()["polynomials"] == ["(1 - exp(t))*(6 - w)"]
    assert symbn.ask(model, "A _|_ C where w = 6")
    assert symbn.ask(model, "A _|_ C | B").as_dict()["guaranteed"]


def test_a_factor_beyond_the_condition_counts_if_it_rules_a_case_out():
    factors = "factor f(A, B, C) = 1, 1, 1, 5, 1, 1, 1, 1\nfactor g(C, D) = 1, 1, {0}, {0}"
    assert symbn.ask(symbn.parse(factors.format(0)), "A _|_ B | C")
    assert not symbn.ask(symbn.parse(factors.format(1)), "A _|_ B | C")


def test_a_grid_needs_no_joint():
    model = grid(12)
    column = [f"X{row}_5" for row in range(12)]
    assert symbn.independent(model, "X0_0", "X11_11", given=column)
    rest = [v.name for v in model.variables if v.name not in ("X3_3", "X3_4")]
    assert not symbn.independent(model, "X3_3", "X3_4", given=rest)
    with pytest.raises(TooLarge, match="more than 1,000 statements"):
        symbn.ask(grid(7), "global_markov")


@pytest.mark.parametrize("question", ["A _|_ C | B", "independences", "undirected_imap"])
def test_factors_without_any_weight_are_refused(question):
    model = symbn.parse("factor f(A, B) = 1, 0, 1, 0\nfactor g(B, C) = 0, 0, 1, 1")
    with pytest.raises(ImpossibleEvidence, match="Z = 0"):
        symbn.ask(model, question)


@pytest.mark.parametrize(
    ("text", "question", "reason"),
    [
        (CHAIN, "moral", "needs arrows"),
        (CHAIN, "reverse(A -> B)", "needs arrows"),
        (CHAIN, "A _|_ C | do(B)", "needs arrows"),
        (CHAIN, "witness(A _|_ C | B)", "whatever the factors are"),
        (CHAIN, "is_imap(A -- B, B -> C)", "both kinds"),
        (CHAIN, "is_local_markov(A -> B)", "without arrows"),
        ("B: only\nA -- B -- C", "A _|_ C", "one state"),
        ("A -> B", "pairwise_markov", "needs an undirected graph"),
        ("A -> B -> C", "prove(A _|_ C | B; pairwise)", "needs an undirected graph"),
    ],
)
def test_refusals_give_the_true_reason(text, question, reason):
    with pytest.raises(QuestionError, match=reason):
        symbn.ask(symbn.parse(text), question)


def test_the_axioms_are_tried_on_graphs_and_on_factors():
    assert symbn.check_axioms(symbn.parse(CHAIN))
    copies = symbn.parse("factor f(A, B) = 1, 0, 0, 1\nfactor g(B, C) = 1, 0, 0, 1")
    failing = [tally.axiom for tally in symbn.check_axioms(copies).tallies if tally.failures]
    assert failing == ["intersection"]


COLLIDER = "A -> C <- B\nC -> D\nC -> E"


@pytest.mark.parametrize(
    ("text", "question", "answer", "mistake"),
    [
        (COLLIDER, "moral", "A-C, B-C, D-C-E", "parents-not-married"),
        (COLLIDER, "undirected_imap", "A -- C -- B, D -- C -- E", "parents-not-married"),
        (COLLIDER, "moral", "A-C-B, C-D-E-C", "children-married"),
        (COLLIDER, "moral(A, B)", "A -- B", "not-only-ancestors"),
        (CHAIN, "separated(A _|_ C | B)", "false", "collider-rule"),
        (CHAIN, "A _|_ C", "independent", "collider-rule"),
        (CHAIN, "blanket(A)", "B, C", "collider-rule"),
        (f"{CHAIN} -- A", "dsep(A _|_ C | B)", "true", "path-overlooked"),
        (CHAIN, "imap(A, C, B, D)", "A -> B <- C -> D", "edges-only-directed"),
        ("pairwise_only", "undirected_imap", "none", "pairwise-for-global"),
        ("pairwise_only", "is_imap(A -- B -- C -- D)", "true", "pairwise-for-global"),
    ],
)
def test_mistakes_are_named(text, question, answer, mistake):
    model = example(text) if text.isidentifier() else symbn.parse(text)
    found = symbn.check(model, question, answer)
    assert (found.verdict, [cause.name for cause in found.causes]) == ("wrong", [mistake])


@pytest.mark.parametrize(
    ("question", "answer", "is_right"),
    [
        ("global_markov", "A _|_ C, D | B; D _|_ A, B | C", True),
        ("global_markov", "A _|_ C | B, D; A _|_ D | B, C; B _|_ D | A, C", False),
        ("global_markov", "A _|_ C, D | B; D _|_ A, B | C; A _|_ D", False),
        ("pairwise_markov", "C _|_ A | D, B; I(A, {B, C}, D); B ⊥ D | A, C", True),
        ("lost(A -> B -> C -> D, A -> C)", "A _|_ C, D | B", True),
        ("lost(A -> B -> C -> D, A -> C)", "A _|_ C | B", False),
        ("separator(A; D)", "C", True),
        ("smallest_separator(A; D)", "B, C", False),
        ("witness(A _|_ B)", "A, B, C, D: 0, 1\nfactor f(A, B) = 1, 2, 3, 4", True),
        ("witness(A _|_ B)", "A, B, C, D: 0, 1\nfactor f(A, B) = 1, 2, 2, 4", False),
        ("witness(A _|_ C)", "A, B, C, D: 0, 1\nfactor f(A, C) = 1, 2, 3, 4", False),
        ("faithful", "A, B, C, D: 0, 1\nfactor f(A, B) = 1, 2, 3, 4", False),
    ],
)
def test_every_right_answer_is_taken_and_no_other(question, answer, is_right):
    assert bool(symbn.check(symbn.parse(CHAIN), question, answer)) == is_right
