"""What each reader makes of its format. Most samples hold the same network, `ORDER`."""

import gzip
from itertools import product

import pytest
from sympy import Rational

import symbn

ORDER = symbn.parse("""
A: a0, a1
B: b0, b1, b2
C: c0, c1
P(A) = 1/5, 4/5
P(B) = 1/10, 3/10, 3/5
P(C | A, B):
  a0 b0 .1
  a0 b1 .2
  a0 b2 .3
  a1 b0 .5
  a1 b1 .7
  a1 b2 .95
""")
NAMED = ["rows.bif", "table.bif", "version2.xml", "version3.xmlbif"]
NAMED += ["order.net", "order.xdsl", "order.dsc", "order.dne"]
SAVED_AS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "dos": lambda text: text.encode() + b"\x1a",
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", NAMED)
def test_tables_are_read_in_their_order(read, text_of, name, saved):
    model = read(name, SAVED_AS[saved](text_of(name)))
    assert model == ORDER
    assert symbn.ask(model, "P(c0)").value == Rational(357, 500)
    assert not model.notes


def test_uai_names_by_position(sample):
    model = sample("order.uai")
    assert symbn.posterior(model, "2") == {"0": Rational(357, 500), "1": Rational(143, 500)}


@pytest.mark.parametrize("name", ["A.BIF", "a.bif.gz", "a.BIF.GZ"])
@pytest.mark.parametrize("saved", ["plain", "gzip"])
def test_the_name_need_not_tell_the_packing(read, text_of, name, saved):
    assert read(name, SAVED_AS[saved](text_of("rows.bif"))) == ORDER


@pytest.mark.parametrize(("name", "own"), [("a.bif", "version3.xmlbif"), ("a.xml", "order.xdsl")])
def test_xml_under_a_shared_suffix(read, text_of, name, own):
    assert read(name, text_of(own)) == ORDER


@pytest.mark.parametrize("name", [*NAMED, "order.uai"])
def test_no_digit_is_lost(sample, name):
    low, high = "0.950000000000000000000000000001", "0.049999999999999999999999999999"
    table = list(sample(name, "0.05", high, "0.95", low).tables.values())[-1]
    assert table.values[1, 2, 0] == Rational(95 * 10**28 + 1, 10**30)


def test_a_rounded_row_is_divided_by_its_sum(read):
    text = "variable D { type discrete[7] {a b c d e f g}; } probability (D) { table %s; }"
    model = read("die.bif", text % (".142857 " * 7))
    assert set(symbn.posterior(model, "D").values()) == {Rational(1, 7)}
    assert ["1 row sums to nearly 1 (in D)" in note for note in model.notes] == [True]


@pytest.mark.parametrize(
    "states",
    [("very low", "<=5"), ("(0,5]", "(5,10]"), ("[0, 5)", "[5, 9)"), ("1", "01"), ("冬", "été")],
)
def test_bif_states_without_quotes(sample, states):
    model = sample("rows.bif", "a0", states[0], "a1", states[1])
    assert model.variables[0].states == states
    assert symbn.ask(model, "P(c0)").value == Rational(357, 500)


def test_a_bif_property_may_run_over_lines(sample):
    pieces = "position = (10, 20)", "one;\n(two)", '"url = http://example.org/{a;b}"', "a\n b"
    assert sample("table.bif", *pieces) == ORDER


@pytest.mark.parametrize(
    ("declared", "actual", "state", "is_guess"),
    [
        ("ISO-8859-2", "iso-8859-2", "żółć", False),
        ("GB2312", "gb2312", "冬天", False),
        ("ISO-8859-1", "utf-8", "冬天", False),
        ("ISO-8859-1", "cp1252", "œuf", True),
    ],
)
def test_encodings(read, text_of, declared, actual, state, is_guess):
    text = text_of("order.xdsl", "ISO-8859-1", declared, "a0", state)
    model = read("a.xdsl", text.encode(actual))
    assert (model.variables[0].states[0], bool(model.notes)) == (state, is_guess)


def test_noisy_max_is_the_strongest_of_its_effects(sample):
    def row(*percents):
        return [Rational(percent, 100) for percent in percents]

    off = row(0, 0, 100)
    of_a = {"a0": row(50, 30, 20), "a1": off}
    of_b = {"b1": row(10, 20, 70), "b2": row(25, 25, 50), "b0": off}
    table, leak = sample("noisy.xdsl").tables["Fever"], row(1, 9, 90)
    for a, b in product(of_a, of_b):
        expected = [0, 0, 0]
        for i, j, k in product(range(3), repeat=3):
            expected[min(i, j, k)] += of_a[a][i] * of_b[b][j] * leak[k]
        assert list(table.row(a, b).values()) == expected


def test_deterministic_nodes(sample):
    assert sample("noisy.xdsl").tables["D"].values[..., 0].tolist() == [[1, 1, 0], [0, 0, 1]]


def test_netica_levels_functions_and_certain_rows(sample):
    model = sample("levels.dne")
    assert model.variables[0].states == ("0 to 18", "18 to 65", "65 to INFINITY")
    assert symbn.posterior(model, "Band") == {
        "0 to 7.5": Rational(2, 5),
        "7.5 to 10": Rational(3, 5),
    }
    assert symbn.posterior(model, "Seat") == {"0": Rational(3, 10), "1": Rational(7, 10)}


def test_hugin_intervals_and_classes(sample, read, text_of):
    interval = 'subtype = interval; states = ("" ""); state_values = (0 5 10);'
    model = sample("order.net", 'states = ("a0" "a1");', interval)
    assert model.variables[0].states == ("0 to 5", "5 to 10")
    body = text_of("order.net").partition("}")[2]
    assert read("a.oobn", f"class Order {{ inputs = (); {body} }}") == ORDER


@pytest.mark.parametrize(
    ("name", "old", "new", "note"),
    [
        ("table.bif", "position = (10, 20)", "observed a0", "evidence on A is not applied"),
        ("version3.xmlbif", "position = (10, 20)", "observed b0", "evidence on B is not applied"),
        ("order.dne", "parents = ();", "evidence = a0;", "evidence on A is not applied"),
        ("order.dne", 'title = "A note";', "value = 3;", "constants (Note)"),
        ("order.xdsl", "</nodes>", '</nodes><cases><case name="Ann"/></cases>', "cases (Ann)"),
        ("order.net", "(B) {", "(B) { model_data = (Uniform(0, 1));", "not the expression"),
    ],
)
def test_what_is_passed_over_gets_a_note(sample, name, old, new, note):
    (found,) = sample(name, old, new).notes
    assert note in found


@pytest.mark.parametrize(
    ("name", "old", "new", "note"),
    [
        ("order.xdsl", "<genie>", '<genie app="aGrUM 3.3.1">', "tables of C may be wrong"),
        ("order.uai", "3 0 1 2", "3 0 1 2   # C", 'tables of "2" may be wrong'),
    ],
)
def test_a_doubt_about_the_numbers_is_a_warning_too(sample, name, old, new, note):
    with pytest.warns(UserWarning, match=note):
        (found,) = sample(name, old, new).notes
    assert note in found


def test_a_file_without_any_numbers_is_a_bare_graph(read):
    nodes = 'node A { states = ("x" "y"); } node B { states = ("x" "y"); }'
    model = read("a.net", nodes + "potential (A) {} potential (B | A) {}")
    assert (model.edges, model.tables["B"].is_bare) == ((("A", "B"),), True)
    assert "bare graph" in model.notes[0]


@pytest.mark.parametrize("name", ["graph.dot", "graph.dagitty", "graph.bnlearn"])
def test_graphs(sample, text_of, name):
    for model in sample(name), symbn.parse(text_of(name)):
        assert set(model.edges) == {("A", "C"), ("B", "C"), ("C", "Last one")}
        assert symbn.ask(model, "dsep(A, {}, B)").value is True
        assert symbn.ask(model, 'dsep(A, "Last one", B)').value is False


@pytest.mark.parametrize(
    ("text", "edges", "has_note"),
    [
        ('[1] "[A][B|A]"', ["AB"], False),
        ("strict digraph { A -> {B; C} -> D }", ["AB", "AC", "BD", "CD"], False),
        ("digraph { edge [dir=back]; A -> B }", ["BA"], False),
        ("digraph { 0 -> 1 [dir=both, arrowtail=none, arrowhead=normal] }", ["01"], False),
        ("digraph { A -> B [dir=both, arrowtail=normal, arrowhead=none] }", ["BA"], False),
        ("digraph { A -> B [arrowhead=vee, arrowtail=odot] }", ["AB"], False),
        ("graph { A -- B [dir=forward] }", ["AB"], False),
        ("digraph { A -> B; B -> C [style=invis] }", ["AB"], True),
        ('digraph { 0 [label="A"]; 1 [label=B]; 0 -> 1 }', ["AB"], True),
        ("dag { A [adjusted] A -> B }", ["AB"], True),
    ],
)
def test_graph_dialects(text, edges, has_note):
    model = symbn.parse(text)
    assert (sorted(map("".join, model.edges)), bool(model.notes)) == (edges, has_note)


@pytest.mark.parametrize(
    ("attributes", "fault"),
    [
        ("arrowhead=none", "undirected"),
        ('dir=back, arrowtail="none"', "undirected"),
        ("dir=both, arrowtail=none, arrowhead=none", "undirected"),
        ("dir=both, arrowtail=odot, arrowhead=normal", "circle"),
    ],
)
def test_an_edge_that_is_not_drawn_as_an_arrow_is_none(attributes, fault):
    for text in f"a -> b [{attributes}]", f"edge [{attributes}]; a -> b":
        with pytest.raises(symbn.ModelError, match=fault):
            symbn.parse(f"digraph {{ c -> d; {text} }}")


def test_unquoted_intervals_in_net(read):
    text = "node d { states = ([0;1.5[ [1.5;3] ); }\npotential (d) { data = (.25 .75); }"
    assert read("a.net", text).variable("d").states == ("[0;1.5[", "[1.5;3]")
