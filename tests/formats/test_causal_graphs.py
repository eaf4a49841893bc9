"""Bidirected edges and roles, in dagitty text and DOT and in the formats that have neither."""

import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbn
from symbn.model.causal_graph import CausalGraph
from symbn.model.causes import Roles
from symbn.model.constructors import bare_graph
from symbn.model.network import Network

SUFFIXES = [".dagitty", ".dag", ".dot", ".gv"]
BOW = "X -> Y\nX <-> Y\n"
TRIAL = BOW + "P(Y | do(X)) = .3\nP(X) = .5\nP(Y | X) = .2\nP(Y | ~X) = .1\n"
WHOLE = "P(U) = .5\nX := U\nY := X or U\nhidden U\nexposure X\n"
NAMES = [
    "A", "node", "Graph", "subgraph", "n1", "2", "-1", "a b", 'say "x"', "a\\", "\\n", "a -> b",
    "// c", "/* c", "# c", "{}", "[latent]", "é", "<b>", "symbn-name:A:B",
]  # fmt: skip


def test_the_m_graph_of_dagitty(shared):
    model = symbn.load(shared / "formats/more_kinds/dagitty_m_bias.dagitty")
    assert model == symbn.parse("E -> D\nD <-> Z\nE <-> Z\nexposure E\noutcome D")
    assert not model.notes


@pytest.mark.parametrize(
    "text",
    [
        "dag { X -> Y X <-> Y }",
        "dag { Y <-> X -> Y; X <-> Y }",
        "digraph { X -> Y; X -> Y [dir=both, style=dashed] }",
        "digraph { X -> Y; edge [dir=both]; Y -> X }",
        "digraph { 0 [label=X]; 1 [label=Y]; 0 -> 1; 0 -> 1 [dir=both] }",
    ],
)
def test_a_bidirected_edge(text):
    assert symbn.parse(text) == symbn.parse(BOW)


@pytest.mark.parametrize(
    "marks",
    [
        "U [latent] X [exposure] Y [outcome]",
        "U [unobserved] X [source] Y [target]",
        'U [u] X [e] Y [o, pos="1,2"]',
        '{U} [l] X [Exposure] Y ["outcome"]',
        'U [latent=true] X [exposure=1] Y [outcome="yes"]',
        "{ node [latent=true]; U } X [latent=false, exposure] Y [outcome]",
        'U [latent, target="_blank"] X [exposure] Y [outcome]',
    ],
)
def test_marks_alone_leave_a_network(marks):
    model = symbn.parse(f"dag {{ {marks} X <- U -> Y }}")
    assert isinstance(model, Network)
    assert (model.roles, model.notes) == (Roles(("U",), ("X",), ("Y",)), ())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("dag { A [a] A -> B }", "'adjusted' on A"),
        ("dag { B [selected] A -> B }", "'selected' on B"),
        ("dag { A -> B [outcome] }", "on an edge"),
        ("dag { A [latent, exposure] A -> B }", "no exposure or outcome here: A"),
        ("graph { A [latent=true] A -- B }", "has no arrows"),
        ("mag { A -> B <-> C }", "MAG is read as a causal graph"),
    ],
)
def test_what_is_not_kept_gets_a_note(text, note):
    (said,) = symbn.parse(text).notes
    assert note in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dag {\nA [exposure, outcome] }", "as exposure and as outcome"),
        ("graph { A -- B\nB <-> C }", "is undirected"),
        ("dag { A <-> B\nA -> B -> A }", "cycle"),
    ],
)
def test_refusals_name_the_line(text, message):
    with pytest.raises(symbn.ModelError, match=message) as refusal:
        symbn.parse(text)
    assert refusal.value.place.line == 2


@st.composite
def graphs(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True))
    pairs = [(a, b) for place, a in enumerate(names) for b in names[place + 1 :]]
    arrows, confounded = (draw(st.lists(st.sampled_from(pairs), unique=True)) for _ in range(2))
    kinds = {name: draw(st.integers(0, 4)) for name in names}
    roles = Roles(*(tuple(name for name in names if kinds[name] == kind) for kind in range(3)))
    if confounded:
        return CausalGraph(arrows, confounded, names, **roles.by_word())
    return bare_graph(arrows, names).with_roles(roles)


@given(graphs(), st.sampled_from(SUFFIXES))
def test_a_graph_reads_back(model, suffix):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "dagitty itself")
        symbn.save(model, path := Path(folder, f"a{suffix}"))
        back = symbn.load(path)
        assert (back, back.variables, back.notes) == (model, model.variables, ())
        if suffix == ".dot":
            graph = pytest.importorskip("pygraphviz").AGraph(str(path))
            assert len(graph) == len(model.causes.arrows.parents)
            assert len(graph.edges()) == len(model.causes.arrows.edges + model.causes.confounded)


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        (TRIAL, "the joint; what was measured."),
        (WHOLE, "the tables."),
        (BOW + "X: 1..3", "the states of X."),
        ("factor f(A, B) = 1, 2, 3, 4", "the factors."),
    ],
)
def test_converting_says_what_is_left_out(run, text, lost):
    Path("m.bn").write_text(text, encoding="utf-8")
    assert f"Left out: {lost}" in " ".join(run("convert", "m.bn", "m.dot").stderr.split())
    back, model = symbn.load("m.dot"), symbn.parse(text)
    assert (back.causes, back.undirected, back.roles) == (
        model.causes,
        model.undirected,
        model.roles,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A -- B", "no arrows"),
        ("decision D\nutility U(D) = 1, 2", "decisions and utilities"),
        ("P(A, B):\n true true .5\n false false .5", "joint table has none"),
        ("P(A[0]) = .5\nP(A[t] | A[t-1]) = .9\nP(A[t] | ~A[t-1]) = .2", "over time"),
    ],
)
def test_what_has_no_such_graph_is_refused(tmp_path, text, message):
    with pytest.raises(symbn.ModelError, match=message):
        symbn.save(symbn.parse(text), tmp_path / "a.dagitty")


@pytest.mark.parametrize("suffix", [".bif", ".xmlbif", ".net", ".uai"])
def test_formats_of_tables(tmp_path, suffix):
    for text in BOW, TRIAL:
        with pytest.raises(symbn.ModelError, match="a causal graph has none"):
            symbn.save(symbn.parse(text), tmp_path / f"a{suffix}")
    with pytest.warns(UserWarning) as notes:
        symbn.save(symbn.parse(WHOLE), tmp_path / f"a{suffix}")
    assert any("Left out: hidden U; exposure X." in str(note.message) for note in notes)


@pytest.mark.parametrize("peer", ["pgmpy", "pyagrum", "networkx"])
def test_peers(peer):
    convert = getattr(symbn, f"to_{peer}")
    with pytest.raises(symbn.ModelError, match="a causal graph"):
        convert(symbn.parse(TRIAL))
    pytest.importorskip(peer)
    with pytest.warns(UserWarning, match="holds no roles"):
        convert(symbn.parse(WHOLE))


def test_recovering_fractions_keeps_the_graph(run):
    joint = "P(X, Y):\n true true {}\n false false {}\n"
    Path("m.bn").write_text(BOW + joint.format(".333333", ".666667"), encoding="utf-8")
    assert run("convert", "m.bn", "n.bn", "--fractions").exit_code == 0
    assert symbn.load("n.bn") == symbn.parse(BOW + joint.format("1/3", "2/3"))
