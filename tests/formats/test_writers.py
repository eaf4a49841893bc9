"""What symbn writes, read back by symbn, pyAgrum and pgmpy; and the peers' objects."""

import subprocess
import sys
import warnings

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import symbn
from symbn.testing import strategies

SUFFIXES = [".bif", ".xmlbif", ".net"]
AWKWARD = ["1", "01", "True", "None", "no way", "no_way", "été", "冬", "(0,5]", "table", "node"]
AWKWARD += ['"', "a\\", "-->", "]]>", "&amp;", "//", "/*", "%", " a", "a  b", "-1", "1e5", "{;}"]
names = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories="LMNPS"), min_size=1, max_size=4
)
MODEL = symbn.parse("""
"Wet grass": "no way", "(0,5]", été
Die: 2, 0, 1
node: table, None
P(Die) = 1/2, 1/3, 1/6
P(node) = 1e-30
P("Wet grass" | node, Die):
  table 2  .1 .2 .7
  table 0  1/7 2/7 4/7
  table 1  0 0 1
  None  2  .3 .3 .4
  None  0  .123456789012 .5 .376543210988
  None  1  .9 .05 .05
""")


def save(model, path):
    with warnings.catch_warnings(record=True, action="always") as notes:
        symbn.save(model, path)
    return [str(note.message) for note in notes]


def peer(module):
    with warnings.catch_warnings(action="ignore"):
        return pytest.importorskip(module)


@st.composite
def named_networks(draw):
    def distinct(count):
        return draw(st.lists(names, min_size=count, max_size=count, unique=True))

    network = draw(strategies.networks(min_variables=1, max_variables=4))
    pairs = zip(network.variables, distinct(len(network.variables)), strict=True)
    new = {old: symbn.Variable(name, distinct(old.size)) for old, name in pairs}
    return symbn.Network(
        table.renamed(new[table.variable], [new[parent] for parent in table.parents])
        for table in network.tables.values()
    )


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".bn", *SUFFIXES, ".xml.gz"])
@given(named_networks())
def test_any_names_and_fractions_come_back(tmp_path_factory, suffix, network):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    save(network, path)
    assert symbn.load(path) == network


@given(strategies.joints(max_variables=3), st.sampled_from(SUFFIXES))
def test_a_joint_comes_back_as_a_network(tmp_path_factory, joint, suffix):
    path = tmp_path_factory.getbasetemp() / f"joint{suffix}"
    assert "holds no joint table" in save(joint, path)[0]
    assert symbn.joint_of(symbn.load(path)) == joint


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_what_a_format_cannot_hold_is_reported(sample, tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    assert save(sample("rows.bif"), path) == []
    *renaming, rounding = save(MODEL, path)
    assert "1/7 in P(" in rounding and "1 more row is rounded" in rounding
    assert ["'Wet grass' as Wet_grass" in note for note in renaming] == [True] * (
        suffix != ".xmlbif"
    )


def test_a_long_fraction_is_rounded_for_good(tmp_path):
    (note,) = save(symbn.parse("P(A) = 1/3^99"), tmp_path / "a.bif")
    assert "Keep the .bn file" in note
    value = symbn.ask(symbn.load(tmp_path / "a.bif"), "P(A)").value
    assert 0 < abs(value * 3**99 - 1) < Rational(1, 10**15)


def assert_same_cells(theirs):
    """By position, since the peer may see other names. Parents may come in another order."""
    names = dict(zip(theirs.tables, MODEL.tables, strict=True))
    for name, table in theirs.tables.items():
        ours, family = MODEL.tables[names[name]], [names[v.name] for v in table.family]
        cells = table.values.astype(float).transpose([family.index(v.name) for v in ours.family])
        np.testing.assert_allclose(cells, ours.values.astype(float), rtol=1e-7)


@pytest.mark.parametrize("suffix", [".bif", ".bifxml", ".net"])
def test_pyagrum_reads_our_files(tmp_path, suffix):
    save(MODEL, path := tmp_path / f"a{suffix}")
    assert_same_cells(symbn.from_pyagrum(peer("pyagrum").loadBN(str(path))))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["BIF", "XMLBIF", "NET"])
def test_pgmpy_reads_our_files(tmp_path, kind):
    save(MODEL, path := tmp_path / f"a.{kind}")
    reader = getattr(peer("pgmpy.readwrite"), f"{kind}Reader")
    assert_same_cells(symbn.from_pgmpy(reader(str(path)).get_model()))


@pytest.mark.parametrize("suffix", [".bif", ".bifxml", ".net"])
def test_pyagrum_objects_and_files(sample, tmp_path, suffix):
    agrum, model = peer("pyagrum"), sample("rows.bif")
    theirs = symbn.to_pyagrum(model)
    assert agrum.getPosterior(theirs, target="C")[0] == pytest.approx(0.714)
    assert symbn.from_pyagrum(theirs) == model
    agrum.saveBN(theirs, path := str(tmp_path / f"theirs{suffix}"))
    assert symbn.ask(symbn.load(path), "P(c0)").value == Rational(357, 500)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["BIF", "XMLBIF", "NET", "XDSL"])
def test_pgmpy_objects_and_files(sample, tmp_path, kind):
    inference, model = peer("pgmpy.inference"), sample("rows.bif")
    theirs = symbn.to_pgmpy(model)
    answer = inference.VariableElimination(theirs).query(["C"], show_progress=False)
    assert answer.get_value(C="c0") == pytest.approx(0.714)
    assert symbn.from_pgmpy(theirs) == model
    getattr(peer("pgmpy.readwrite"), f"{kind}Writer")(theirs).write(path := f"{tmp_path}/b.{kind}")
    assert symbn.ask(symbn.load(path), "P(c0)").value == Rational(357, 500)


def test_networkx():
    graph = symbn.to_networkx(MODEL)
    assert set(graph.edges) == {("Die", "Wet grass"), ("node", "Wet grass")}
    back = symbn.from_networkx(graph)
    assert (back.variables, set(back.edges)) == (MODEL.variables, set(MODEL.edges))
    with pytest.raises(symbn.ModelError, match="DiGraph or Graph"):
        symbn.from_networkx([(0, 1)])
    with pytest.raises(symbn.ModelError, match="cycle"):
        symbn.from_networkx(networkx.cycle_graph(3, networkx.DiGraph))


def test_pandas():
    peer("pandas")
    rows = [["2", Rational(1, 2)], ["0", Rational(1, 3)], ["1", Rational(1, 6)]]
    frame = symbn.to_pandas(symbn.ask(MODEL, "P(Die)"))
    assert (list(frame), frame.to_numpy().tolist()) == (["Die", "value"], rows)
    assert symbn.to_pandas(symbn.posterior(MODEL, "Die")).to_numpy().tolist() == rows
    assert symbn.to_pandas(symbn.ask(MODEL, "P(Die=0)"), floats=True)["value"][0] == 1 / 3
    assert symbn.to_pandas(symbn.ask(MODEL, "map(Die)")).to_numpy().tolist() == rows[:1]


def test_no_peer_is_required(monkeypatch):
    code = "import symbn, sys; print(sys.modules.keys() & {'pandas', 'pgmpy', 'pyagrum'})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    monkeypatch.setitem(sys.modules, "pyagrum", None)
    with pytest.raises(symbn.SymbnError, match="pip install pyagrum"):
        symbn.to_pyagrum(MODEL)
