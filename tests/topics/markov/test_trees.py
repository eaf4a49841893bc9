from dataclasses import replace
from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbn
from symbn import markov
from symbn.formats import bn
from symbn.model.clique_tree import CliqueTree
from symbn.testing import undirected_graphs
from symbn.topics.markov.triangulation import Removal
from symbn.topics.markov.working import trees, triangulation
from symbn.working.reference import Reference
from tests.topics.markov.course import ASIA, CHAIN, RING, ask, check, checked_steps

SIX = "x1 -- x2 -- x4 -- x1 -- x3 -- x4 -- x5 -- x3\nx4 -- x6 -- x5"
FIVE_RING = "A -- B -- C -- D -- E -- A"
BY_LB = "AT - TLE - LEB - SLB, LEB - EBD - EX"
BY_SE = "{A, T} -- {T, L, E} -- {S, L, E} -- {S, B, E} -- {E, B, D}; {E, X} -- {T, L, E}"
GRAPHS = undirected_graphs(max_variables=7)


def of_networkx(graph):
    return symbn.parse(
        "\n".join([*(f"n{n}" for n in graph), *(f"n{a} -- n{b}" for a, b in graph.edges)])
    )


def as_networkx(model):
    graph = nx.Graph(model.edges)
    graph.add_nodes_from(variable.name for variable in model.variables)
    return graph


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        (SIX, "cliques", ["{x1, x2, x4}", "{x1, x4, x3}", "{x4, x3, x5}", "{x4, x5, x6}"]),
        (SIX, "is_chordal", True),
        (ASIA, "is_chordal", False),
        (ASIA, "treewidth", 2),
        (ASIA, "2 * treewidth", 4),
        (ASIA, "triangulate(A, X, T, D, S, L, B, E)", ["L -- B"]),
        (ASIA, "triangulate(A, X, T, D, L, S, B, E)", ["E -- S"]),
        (FIVE_RING, "triangulate(A, B, C, D, E)", ["B -- E", "C -- E"]),
        (RING, "jointree(B, A, C, D)", ["{A, B, C} -- {A, C, D}"]),
        ("A -- B -- C -- A", "jointree", ["{A, B, C}"]),
        ("A -- B\nC", "jointree", ["{A, B} -- {C}"]),
        ("A -- B\nC", "is_jointree({A, B}, {C})", True),
        (CHAIN, "is_jointree({A, B} -- {B} -- {B, C})", True),
        (RING, "is_jointree({A, B} -- {B, C} -- {C, D} -- {D, A})", False),
        (RING, "is_jointree({A, B} -- {B, C} -- {C, D} -- {D, A} -- {A, B})", False),
        (RING, "is_jointree({A, B} -- {B, C} -- {C, D})", False),
    ],
)
def test_known_answers_with_their_working(text, question, value):
    found = ask(text, question)
    assert found.value == value
    assert checked_steps(found)
    assert ask(text, found.question).value == value


def test_the_cliques_of_the_chest_clinic():
    links = markov.jointree(symbn.parse(ASIA), list("AXTDSLBE"))
    cliques = {clique for link in links for clique in link}
    assert cliques == set(map(frozenset, ["AT", "TLE", "LEB", "SLB", "EBD", "EX"]))


def test_the_variable_that_breaks_the_running_intersection_is_named():
    found = ask(RING, "is_jointree({A, B} -- {B, C} -- {C, D} -- {D, A})")
    assert found.as_dict()["broken_by"] == ["A"]
    assert "A breaks the running intersection property" in found.text()


@pytest.mark.parametrize(
    ("text", "question", "answer", "verdict", "cause"),
    [
        (ASIA, "jointree", BY_LB, "exact", None),
        (ASIA, "jointree", BY_SE, "exact", None),
        (
            ASIA,
            "jointree",
            "AT -[T]- TLE -[L, E]- LEB\nLEB — SLB\nLEB — EBD\nEX — LEB",
            "exact",
            None,
        ),
        (ASIA, "jointree", "AT - TLE - SLB - LEB - EBD - EX", "wrong", None),
        (ASIA, "jointree", "AT, TLE, LEB, SLB, EBD, EX", "wrong", None),
        (ASIA, "jointree(A, X, T, D, S, L, B, E)", BY_LB, "exact", None),
        (ASIA, "jointree(A, X, T, D, S, L, B, E)", BY_SE, "wrong", None),
        ("A -> C <- B", "jointree", "{A, C} -- {B, C}", "wrong", "parents-not-married"),
        (RING, "jointree", "ABD - BCD with separator BD", "exact", None),
        (RING, "jointree", "ABD - BCD; sepset: {A, D}", "wrong", None),
        (RING, "jointree", "ABD -[ABCD]- BCD", "wrong", None),
        (RING, "jointree", "AB - BC - CD - DA", "wrong", "running-intersection"),
        (RING, "jointree", "AB - BC - CD - DA - AB", "wrong", "fill-in-missed"),
        ("A -> C <- B\nC -> D", "jointree", "AC - BC - CD", "wrong", "parents-not-married"),
        (RING, "cliques", "AB BC CD DA", "exact", None),
        (RING, "cliques", "{AB, BC, CD, DA}", "exact", None),
        (RING, "is_chordal", "not chordal", "exact", None),
        (RING, "is_jointree({A, B, C, D})", "it is a junction tree", "exact", None),
        (ASIA, "triangulate", "L - B", "exact", None),
        (ASIA, "triangulate", "S -- E", "exact", None),
        (ASIA, "triangulate", "T-L, E-B, S-E", "exact", None),
        (ASIA, "triangulate", "none", "wrong", "fill-in-missed"),
        (FIVE_RING, "triangulate(A, B, C, D, E)", "E - C, B - E", "exact", None),
        (FIVE_RING, "triangulate(A, B, C, D, E)", f"{FIVE_RING}, B -- E -- C", "exact", None),
        (FIVE_RING, "triangulate(A, B, C, D, E)", "B -- E", "wrong", "fill-in-missed"),
        (FIVE_RING, "triangulate(A, B, C, D, E)", "A -- C, A -- D", "wrong", None),
        (ASIA, "cliques", "AT, TLE, EX, EBD, SL, SB", "exact", None),
        (ASIA, "cliques", "AT; TE; LE; EX; ED; BD; SL; SB", "wrong", "parents-not-married"),
        (ASIA, "treewidth", "3", "wrong", "clique-size-for-width"),
        ("A -> C <- B", "treewidth", "1", "wrong", "parents-not-married"),
        (
            RING,
            "is_jointree({A, B} -- {B, C} -- {C, D} -- {D, A})",
            "yes",
            "wrong",
            "running-intersection",
        ),
    ],
)
def test_marking(text, question, answer, verdict, cause):
    found, causes = check(text, question, answer)
    assert found == verdict
    assert cause is None or cause in causes


@given(GRAPHS)
def test_cliques_and_chordality_against_networkx(model):
    graph = as_networkx(model)
    assert markov.is_chordal(model) == nx.is_chordal(graph)
    complete = [set(own) for own in nx.enumerate_all_cliques(graph)]
    maximal = {frozenset(own) for own in complete if not any(own < other for other in complete)}
    assert set(markov.cliques(model)) == maximal
    for question in "cliques", "is_chordal", "treewidth", "triangulate", "jointree":
        assert checked_steps(symbn.ask(model, question))


@given(GRAPHS, st.data())
def test_the_tree_of_an_order(model, data):
    order = data.draw(st.permutations([variable.name for variable in model.variables]))
    filled = as_networkx(model)
    filled.add_edges_from(markov.triangulate(model, order))
    links = markov.jointree(model, order)
    tree = nx.Graph(link for link in links if len(link) == 2)
    tree.add_nodes_from(link[0] for link in links)
    assert nx.is_chordal(filled)
    assert nx.is_tree(tree)
    assert set(tree) == set(map(frozenset, nx.find_cliques(filled)))
    assert all(nx.is_connected(tree.subgraph(c for c in tree if name in c)) for name in order)
    assert checked_steps(symbn.ask(model, f"jointree({', '.join(order)})"))


@given(undirected_graphs(max_variables=4), st.data())
def test_any_tree_of_cliques(model, data):
    names = [variable.name for variable in model.variables]
    sets = st.frozensets(st.sampled_from(names), min_size=1)
    cliques = data.draw(st.lists(sets, min_size=1, max_size=4, unique=True))
    tree = nx.Graph(pair for pair in combinations(cliques, 2) if data.draw(st.booleans()))
    tree.add_nodes_from(cliques)
    holders = [tree.subgraph(own for own in tree if name in own) for name in names]
    expected = (
        nx.is_forest(tree)
        and all(own and nx.is_connected(own) for own in holders)
        and all(any(own.issuperset(edge) for own in tree) for edge in model.edges)
    )
    links = [*tree.edges, *([own] for own in cliques)]
    assert markov.is_jointree(model, links) == expected
    text = ", ".join(" -- ".join("{" + ", ".join(own) + "}" for own in link) for link in links)
    assert checked_steps(symbn.ask(model, f"is_jointree({text})"))


@given(undirected_graphs(max_variables=6))
def test_treewidth_against_every_order(model):
    def width(order):
        graph, most = as_networkx(model), 0
        for node in order:
            most = max(most, graph.degree(node))
            graph.add_edges_from(combinations(graph[node], 2))
            graph.remove_node(node)
        return most

    assert markov.treewidth(model) == min(map(width, permutations(as_networkx(model))))


@pytest.mark.parametrize(
    ("graph", "width"),
    [
        (nx.petersen_graph(), 4),
        (nx.grid_2d_graph(5, 5), 5),
        (nx.hypercube_graph(4), 6),
        (nx.heawood_graph(), 5),
        (nx.dodecahedral_graph(), 6),
        (nx.complete_bipartite_graph(4, 7), 4),
        (nx.cycle_graph(500), 2),
    ],
)
def test_published_treewidths(graph, width):
    assert markov.treewidth(of_networkx(nx.convert_node_labels_to_integers(graph))) == width


@pytest.mark.parametrize("seed", range(12))
def test_the_search_for_a_treewidth_passes_replay(seed):
    assert checked_steps(symbn.ask(of_networkx(nx.gnp_random_graph(11, 0.45, seed)), "treewidth"))


@pytest.mark.slow
def test_what_grows_exponentially_is_refused():
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(12, 12))
    with pytest.raises(symbn.TooLarge, match="lies between"):
        markov.treewidth(of_networkx(grid))
    with pytest.raises(symbn.TooLarge, match="maximal cliques"):
        markov.cliques(of_networkx(nx.complete_multipartite_graph(*[3] * 20)))
    with pytest.raises(symbn.TooLarge, match="fill-in"):
        markov.triangulate(of_networkx(nx.star_graph(1000)), "n0")


def test_a_sheet_fixes_its_tree_through_saving_and_substituting():
    text = f"{CHAIN.replace('2, 7', '2, w')}jointree {{B, C}} -- {{B}} -- {{A, B}}\nclique {{B}}: g"
    model = symbn.parse(bn.write(symbn.parse(text)))
    assert symbn.ask(model, "jointree").value == ["{B, C} -- {B}", "{B} -- {A, B}"]
    found = symbn.ask(model, "message({B} -> {B, C}) where w = 3")
    assert list(found.value.values()) == [62, 45]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("jointree {A, B} -- {C} -- {B, C}", "B breaks the running intersection"),
        ("jointree {A, B} -- {C}", "no clique holds all of .B, C."),
        ("jointree {A, B} -- {B, X}", "no variable is called 'X'"),
        ("clique {A, B}: f1", "no junction tree"),
        ("jointree {A, B} -- {B, C}\nclique {A, B}: f2", "does not fit"),
        ("jointree {A, B} -- {B, C}\nclique {A, B}: g\nclique {B, C}: g", "counts once"),
        ("jointree {A, B} -- {B, C}\nclique {A, B, C}: g", "has no clique"),
        ("jointree {A, B} -- {B, C}\nclique {A, B}: h", "no factor is called 'h'"),
        ("jointree {A, B} -- {B, C}\nclique {A, B}", "gets its factors like this"),
    ],
)
def test_a_bad_tree_in_a_sheet(lines, said):
    with pytest.raises(symbn.SymbnError, match=said) as error:
        symbn.parse(CHAIN + lines)
    assert error.value.place.line > 5


def test_facts_can_fail():
    reference = Reference.of(symbn.parse("A -- B -- C -- D -- A"))
    first = Removal("A", ("B", "D"), (("B", "D"),))
    rest = Removal("B", ("C", "D"), ()), Removal("C", ("D",), ()), Removal("D", (), ())
    order, singles = (first, *rest), tuple((name,) for name in "ABCD")
    tree = CliqueTree((("A", "B", "D"), ("B", "C", "D")), ((0, 1),))
    cases = [
        (triangulation.Eliminations(order, 9), {"removals": (first._replace(fill_in=()),)}),
        (triangulation.ChordlessCycle(tuple("ABCD")), {"cycle": tuple("ABDC")}),
        (triangulation.WholeOrder(order, 1), {"removals": order[:3]}),
        (triangulation.CliqueList(("AB", "BC", "CD", "AD"), 9), {"cliques": ("AB", "BC")}),
        (triangulation.LeastWidth(order, 2, singles), {"groups": (("A", "C"), ("B",), ("D",))}),
        (trees.KeptCliques(order, tree.cliques), {"cliques": (*tree.cliques, ("C", "D"))}),
        (trees.TreeLayout(tree, 9), {"tree": replace(tree, edges=())}),
        (trees.RunningIntersection(tree, (("B", True),), 9), {"joined": (("B", False),)}),
        (trees.IsJunctionTree(tree, True), {"holds": False}),
    ]
    for fact, change in cases:
        assert fact.is_true(reference)
        assert not replace(fact, **change).is_true(reference)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("no", "exact"),
        ("no, B", "exact"),
        ("B breaks the running intersection property", "exact"),
        ("No, because B violates RIP.", "exact"),
        ("no, E breaks the running intersection property", "wrong"),
        ("false, broken by D", "wrong"),
        ("no (B and D)", "wrong"),
    ],
)
def test_the_variable_that_an_answer_blames(answer, verdict):
    question = "is_jointree({A, B, E} -- {C, D, E} -- {B, C, E})"
    assert check(FIVE_RING, question, answer)[0] == verdict


def test_cliques_in_square_brackets():
    assert check(FIVE_RING, "jointree", "[ABE]--BE--[BCE]--CE--[CDE]")[0] == "exact"


def test_an_answer_that_contradicts_itself_gets_no_verdict():
    with pytest.raises(symbn.SymbnError):
        check(FIVE_RING, "is_chordal", "no, it is chordal")


def test_a_bare_graph_with_many_parents_needs_no_table():
    star = "\n".join(f"A{number} -> C" for number in range(25))
    assert len(ask(star, "parents(C)").value) == ask(star, "treewidth").value == 25
