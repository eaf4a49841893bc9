"""`draw` on Markov networks, of factor graphs, and of answers."""

import random
from fractions import Fraction
from itertools import pairwise, product

import networkx as nx
import pytest
from click.testing import CliRunner

import symbn
from symbn.cli.main import main
from tests.asking.test_drawing import parts, words
from tests.render.pictures.test_formats import texts_in
from tests.topics.markov.course import RING, TREE

MEEK = "A -> B\nA -> C\nA -> D\nC -> B\nD -> B"
PRIMER = "X -> W -> Y -> T\nX -> Y -> Z -> T\nW -> Z"


def drawn(text, **options):
    return symbn.draw(symbn.parse(text), **options)


def edges(diagram, look=None):
    """Such as `AB` for an edge, and `A>B` for an arrow."""
    found = set()
    for edge in diagram.edges:
        ends = diagram.nodes[edge.tail].name, diagram.nodes[edge.head].name
        if look in (None, edge.look):
            found.add(">".join(ends) if edge.is_directed else "".join(sorted(ends)))
    return found


def nodes(diagram, look):
    return {node.name for node in diagram.nodes if node.look == look}


def caption(figure):
    return [line.text for line in figure.caption]


def test_the_bars_of_a_markov_network_are_those_of_enumeration():
    tables = (30, 5, 1, 10), (100, 1, 1, 100), (1, 100, 100, 1), (100, 1, 1, 100)
    weights = dict.fromkeys(product((0, 1), (1,), (0, 1), (0, 1)), 1)
    for world in weights:
        for table, (a, b) in zip(tables, pairwise(world + world[:1]), strict=True):
            weights[world] *= table[2 * a + b]
    for factor_graph in False, True:
        figure = drawn(RING, given="B=1", factor_graph=factor_graph).figure
        for place, node in enumerate(figure.nodes[:4]):
            share = sum(weight for world, weight in weights.items() if world[place])
            assert Fraction(node.bars[1].label) == Fraction(share, sum(weights.values()))
        assert nodes(figure, "observed") == {"B"}


def test_factors_stand_beneath_the_graph_as_they_were_typed():
    picture = drawn("A, B: 0, 1\nfactor f(B, A) = 2/6, .50, w, 7", tables=True)
    assert edges(picture.figure) == {"AB"}
    (card,) = (g for g in parts(picture, "node") if g.get("data-factor"))
    assert " ".join(words(card)) == "f B 0 0 1 1 A 0 1 0 1 f 2/6 .50 w 7"


def test_a_larger_factor_has_a_column_for_each_state_of_its_last_variable():
    weights = ", ".join(map(str, range(25)))
    text = f"A, B: a, b, c, d, e\nfactor f(A, B) = {weights}"
    table = drawn(text, tables=True, factor_graph=True).figure.nodes[2].table
    assert table.header == ("A", "B=a", "B=b", "B=c", "B=d", "B=e")
    assert table.rows[1] == ("b", "5", "6", "7", "8", "9")


def test_the_factor_graph_of_a_network_loses_the_causes_of_what_is_set():
    figure = drawn("A -> C <- B", factor_graph=True, given="do(C), A", tables=True).figure
    assert edges(figure) == {"Af_A", "Bf_B", "Af_C", "Bf_C", "Cf_C"}
    assert edges(figure, "cut") == {"Af_C", "Bf_C"}
    assert [node.title for node in figure.nodes if node.table] == ["f_A", "f_B"]
    assert figure.nodes[0].title == "A = true"


@pytest.mark.parametrize("seed", range(30))
def test_the_marked_paths_are_those_of_networkx(seed):
    graph = nx.relabel_nodes(
        nx.gnm_random_graph(7, 6 + seed // 2, seed), dict(enumerate("abcdefg"))
    )
    x, y, *given = random.Random(seed).sample(sorted(graph), 3 + seed % 3)
    text = "a, b, c, d, e, f, g: 0, 1\n" + "\n".join(f"{a} -- {b}" for a, b in graph.edges)
    figure = drawn(text, paths=f"{x} _|_ {y} | {', '.join(given)}").figure
    paths = list(nx.all_simple_paths(graph, x, y))
    free = [path for path in paths if set(path).isdisjoint(given)]
    assert caption(figure)[0].endswith("not separated") == bool(free)

    def steps(*some):
        return {"".join(sorted(pair)) for path in some for pair in pairwise(path)}

    if len(paths) <= 12:
        assert edges(figure, "open") == steps(*free)
        assert edges(figure, "closed") == steps(*paths) - steps(*free)
    elif free:
        shortest = min(map(len, free))
        assert edges(figure, "open") in [steps(path) for path in free if len(path) == shortest]
    else:
        assert all(edges(figure, "closed") & steps(path) for path in paths)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (RING, {"given": "do(A=1)", "bars": False}, "do needs arrows"),
        ("A -- B", {"factor_graph": True}, "a factor graph needs factors"),
        ("A -- B", {"bars": True}, "needs factors"),
        (RING, {"factor_graph": True, "paths": "A _|_ C"}, "Leave out the option factor_graph"),
        (RING, {"ask": "cliques", "given": "A=1"}, "Leave out the option given"),
        (RING, {"ask": "cliques", "plot": "P(A=1)"}, "Leave out the option ask"),
        (RING, {"ask": "parents(A)"}, "needs arrows"),
    ],
)
def test_what_cannot_be_drawn_is_refused(text, options, message):
    with pytest.raises(symbn.QuestionError, match=message):
        drawn(text, **options)


def test_a_weight_is_plotted_up_to_its_limit():
    text = "A, B: 0, 1\nfactor f(A, B) = 1, 2, 3, w"
    plot = drawn(text, plot="P(A=1)").figure
    assert all(y == pytest.approx((3 + w) / (6 + w)) for w, y in plot.series[0].pieces[0])
    assert [line.label for line in plot.references] == ["limit 1"]
    first, second = drawn(text, plot="message(f -> A)").figure.series
    assert (first.label, {y for _, y in first.pieces[0]}) == ("A=0", {3})
    assert all(y == pytest.approx(3 + w) for w, y in second.pieces[0])


def test_an_answer_that_is_a_graph_is_drawn_as_that_graph():
    assert edges(drawn(MEEK, ask="cpdag").figure) == {"A>B", "C>B", "D>B", "AC", "AD"}
    assert edges(drawn(MEEK, ask="moral").figure, "added") == {"CD"}
    assert edges(drawn(RING, ask="imap(A, B, C, D)").figure, "added") == {"A>C"}


def test_the_members_of_a_class_differ_only_in_their_arrowheads():
    picture = drawn(MEEK, ask="equivalents")
    turned = {frozenset(edges(own) - {"A>B", "C>B", "D>B"}) for own in picture.figure.diagrams}
    assert turned == set(map(frozenset, [("A>C", "A>D"), ("C>A", "A>D"), ("A>C", "D>A")]))
    heights = [[o.get("cy") for o in g.findall(".//{*}ellipse")] for g in parts(picture, "graph")]
    assert heights == [heights[0]] * 3


def test_a_gallery_says_what_it_leaves_out():
    gallery = drawn(" -> ".join(f"X{n}" for n in range(15)), ask="equivalents").figure
    assert len(gallery.diagrams) == 12
    assert caption(gallery) == ["equivalents", "These are the first 12 of 15."]


def test_a_set_or_a_path_is_marked_in_the_graph():
    figure = drawn(PRIMER, ask="ancestors(Z)").figure
    assert (nodes(figure, "marked"), nodes(figure, "end")) == ({"X", "W", "Y"}, {"Z"})
    panels = drawn(PRIMER, ask="directed_paths(W; Z)").figure.diagrams
    assert [edges(own, "marked") for own in panels] == [{"W>Z"}, {"W>Y", "Y>Z"}]
    assert caption(drawn(PRIMER, ask="directed_paths(Z; W)").figure) == [
        "directed_paths(Z; W): none"
    ]


def test_a_model_over_time_is_unrolled_as_far_as_the_answer(examples):
    figure = symbn.draw(symbn.load(examples / "umbrella.bn"), ask="blanket(Rain[7])").figure
    assert nodes(figure, "marked") == {"Rain[6]", "Rain[8]", "Umbrella[7]"}
    assert symbn.draw(symbn.load(examples / "umbrella.bn"), ask="stationary(Rain)").figure.nodes


def test_the_messages_of_the_textbook_stand_on_their_edges():
    picture = drawn(TREE, ask="message(C -> x1)")
    sent = {(g.get("data-sender"), g.get("data-receiver")): g for g in parts(picture, "message")}
    assert words(sent["x3", "C"]) == ["(510, 240)"]
    assert words(sent["C", "x1"]) == ["(19920, 25920)"]
    assert edges(picture.figure, "marked") == {"Cx1"}


def test_a_belief_says_that_it_is_no_marginal():
    lines = caption(drawn(RING, ask="belief(A; 2)").figure)
    assert "A=0: 35/46" in lines
    assert any("not the true marginal" in line for line in lines)


def test_a_long_answer_beneath_the_graph_is_a_decimal_that_says_so():
    figure = drawn("A: 0, 1\nfactor f(A) = 3^100, 1", ask="partition()").figure
    assert caption(figure) == ["partition() ≈ 5.154e47"]


def test_the_command_draws_a_junction_tree_and_a_dot_file_that_reads_back(tmp_path):
    (model := tmp_path / "ring.bn").write_text(RING + "jointree {A, B, C} -- {A, C, D}\n")
    for name, *options in ("t.svg", "--ask=jointree"), ("f.tex", "--factor-graph"), ("g.dot",):
        done = CliRunner().invoke(main, ["draw", str(model), "-o", str(tmp_path / name), *options])
        assert done.exit_code == 0, done.output
    assert 'data-clique="A, C, D"' in (tmp_path / "t.svg").read_text(encoding="utf-8")
    assert "{f4}" in (tmp_path / "f.tex").read_text(encoding="utf-8")
    assert symbn.load(tmp_path / "g.dot").undirected == symbn.parse(RING).undirected


def test_a_notebook_shows_the_graph_and_the_factors():
    page = symbn.parse(RING)._repr_html_()
    assert (page.count('class="edge"'), page.count("<table")) == (4, 4)
    assert 'data-a="A" data-b="B"' in symbn.parse("A -- B")._repr_html_()


def test_the_picture_in_the_manual_is_current(examples):
    picture = symbn.draw(symbn.load(examples / "factor_tree.bn"), ask="message(C -> x1)")
    kept = (examples.parent / "docs/images/messages.svg").read_text(encoding="utf-8")
    assert texts_in(kept) == texts_in(picture.svg())
