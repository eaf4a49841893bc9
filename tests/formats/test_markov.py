"""Markov networks and undirected graphs, in other tools' files and objects."""

import json
import math
import tempfile
import warnings
from fractions import Fraction
from itertools import product
from pathlib import Path

import networkx
import pytest
from hypothesis import given, settings

import symbn
from symbn.testing import markov_networks, undirected_graphs
from tests.formats.test_writers import peer

UAI = "MARKOV\n3\n2 3 2\n2\n2 1 0\n1 1\n\n6\n1 2\n3 4\n5 6\n\n3\n1 0.5 2e1\n"
UNEVEN = """
A: lo, hi
B: 0, 1, 2
C: x, y, z, zz
Lone: 0, 1
factor f(B, A) = 1, 2, 3, 4, 5, 6
factor g(A, B) = 1, 0.5, 0, 7, 1, 1
factor h(C, A, B) = {}
Lone
""".format(", ".join(map(str, range(1, 25))))


def weights(model):
    """Of every world, by brute force."""
    worlds = product(*(variable.states for variable in model.variables))
    at = (dict(zip(model.variables, states, strict=True)) for states in worlds)
    return [math.prod(own.entry(world) for own in model.potentials.values()) for world in at]


def saved(model, path):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        symbn.save(model, path)
    return " ".join(str(note.message) for note in notes)


def test_the_last_variable_of_a_scope_runs_fastest(read):
    model = read("a.uai", UAI)
    assert weights(model)[::2] == [1, Fraction(3, 2), 100, 2, 2, 120]
    assert symbn.ask(model, "partition()").value == 453
    assert symbn.posterior(model, "2") == {"0": Fraction(1, 2), "1": Fraction(1, 2)}
    assert not model.notes


@pytest.mark.parametrize(
    ("text", "z"),
    [
        ("MARKOV 1 2 2 0 1 0 1 2.5 2 1 3", 10),
        ("MARKOV 2 2 2 2 2 0 1 2 0 1 4 1 2 3 4 4 1 2 3 4", 30),
        ("MARKOV 2 2 100 0", 200),
        ("markov # a remark\r\n1\r\n1\r\n1\r\n1\t0\r\n1 1E+2", 100),
    ],
    ids=["constant", "equal factors", "no factors", "one state"],
)
def test_z_is_kept(read, tmp_path, text, z):
    model = read("a.uai", text)
    assert symbn.ask(model, "partition()").value == z
    symbn.save(model, tmp_path / "a.bn")
    assert symbn.load(tmp_path / "a.bn") == model


@pytest.mark.parametrize(
    ("old", "new", "line", "fault"),
    [
        ("2 1 0", "2 1 3", 5, "numbered 0 to 2"),
        ("2 1 0", "2 1 1", 5, "twice"),
        ("3 4", "3 -4", 10, "negative"),
        ("3 4", "3 inf", 10, "no number"),
        ("3 4", "3,5 4", 11, "needs 3 weights"),
        ("1 0.5 2e1", "0 0 0", 13, "all the weights"),
        ("1 0.5 2e1", "1 0.5", 14, "cut off"),
        ("2e1", "2e1 7", 14, "end of the file"),
        ("2 3 2", "2 3 9999999", 3, "too short"),
    ],
)
def test_faults_are_located(read, old, new, line, fault):
    with pytest.raises(symbn.SymbnError, match=f"(?s)a.uai:{line}:.*{fault}"):
        read("a.uai", UAI.replace(old, new))


def test_the_shared_files_have_their_reference_z(shared):
    folder = shared / "formats" / "more_kinds"
    listed = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    references = {own["file"]: own["reference"] for own in listed if own["file"].endswith(".uai")}
    assert len(references) == 4
    for name, reference in references.items():
        model = symbn.load(folder / name)
        assert float(symbn.ask(model, "partition()").value) == pytest.approx(reference["Z"], 1e-10)
        if evidence := reference.get("evidence"):
            event = ", ".join(f'"{variable}"={state}' for variable, state in evidence.items())
            found = math.log10(symbn.ask(model, f"partition({event})").value)
            assert found == pytest.approx(reference["log10_Z_with_evidence"], 1e-10)


@given(markov_networks())
def test_uai_keeps_every_weight(model):
    with tempfile.TemporaryDirectory() as folder:
        saved(model, path := Path(folder, "a.uai"))
        assert weights(symbn.load(path)) == weights(model)


def test_uai_is_written_in_full_decimals_and_says_what_it_loses(tmp_path):
    model = symbn.parse("A: x, y\nB: 0, 1\nfactor f(B, A) = 1/3, 1/8, 1e20, 1e-20")
    notes = saved(model, path := tmp_path / "a.uai")
    *head, third, eighth, large, small = path.read_text().split()
    assert " ".join(head) == "MARKOV 2 2 2 1 2 1 0 4"
    assert list(map(Fraction, (eighth, large, small))) == [0.125, 10**20, Fraction(1, 10**20)]
    assert abs(Fraction(third) * 3 - 1) < 1e-16
    assert all(part in notes for part in ("1/3 in f is written as", "B is 1", "y is 1"))


def test_a_bayesian_network_is_written_as_bayes(examples, tmp_path):
    model = symbn.load(examples / "asia.bn")
    saved(model, path := tmp_path / "a.uai")
    ours, back = (symbn.marginals(own).values() for own in (model, symbn.load(path)))
    assert path.read_text().startswith("BAYES")
    assert [list(own.values()) for own in ours] == [list(own.values()) for own in back]


@pytest.mark.parametrize(
    ("text", "words", "fault"),
    [
        ("factor f(A) = 1, w", "b.uai", "the symbol w"),
        ("factor f(A) = 1, exp(1)", "b.uai", "irrational"),
        ("factor f(A) = 1, 1e-900", "b.uai", "too large or too small"),
        ("A -- B", "b.uai", "needs weights"),
        ("factor f(A) = 1, 2", "b.bif", "only Bayesian networks"),
        ("factor f(A) = 1, 2", "b.net", "only Bayesian networks"),
        ("A -- B", "b.xmlbif", "only Bayesian networks"),
        ("factor f(A) = 1, .333", "b.bn --fractions", "no such rows"),
    ],
)
def test_convert_refuses_with_the_reason(run, text, words, fault):
    Path("a.bn").write_text(text)
    assert fault in " ".join(run("convert", "a.bn", *words.split()).output.split())
    assert not Path(words.split()[0]).exists()


@pytest.mark.parametrize(
    "text",
    [
        "graph { A -- B -- C; D }",
        'strict graph "G" {\n node [shape=box]\n A; B -- {A C} [color=red]; A -- B; D }',
        "digraph { edge [dir=none]; A -> B; C -> B; D }",
    ],
)
def test_undirected_dot(text):
    model = symbn.parse(text)
    assert (model.is_bare, model.edges) == (True, (("A", "B"), ("B", "C")))
    assert model.undirected.nodes == ("A", "B", "C", "D")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("graph { A -- B\nB -> C }", "B -> C is an arrow, but A -- B on line 1"),
        ("digraph { A -> B\nB -> C [dir=none] }", "B -- C is undirected, but A -> B on line 1"),
        ("pdag { A -- B }", "leaves its direction open"),
        ("graph { A -- A }", "to itself"),
    ],
)
def test_dot_that_is_no_model(text, fault):
    with pytest.raises(symbn.ModelError, match=fault):
        symbn.parse(text)


@settings(max_examples=20)
@given(undirected_graphs())
def test_graphs_come_back_from_dot_and_networkx(model):
    graph = symbn.to_networkx(model)
    assert type(graph) is networkx.Graph
    assert symbn.from_networkx(graph) == model
    with tempfile.TemporaryDirectory() as folder:
        symbn.draw(model).save(path := Path(folder, "a.dot"))
        back = symbn.load(path)
    assert set(back.edges) == set(model.edges)


def test_pyagrum_objects():
    agrum, model = peer("pyagrum"), symbn.parse(UNEVEN)
    theirs = symbn.to_pyagrum(model)
    engine = agrum.ShaferShenoyMRFInference(theirs)
    for name, own in symbn.marginals(model).items():
        assert engine.posterior(name).tolist() == pytest.approx(list(map(float, own.values())))
    back = symbn.from_pyagrum(theirs)
    assert (back.variables, weights(back)) == (model.variables, weights(model))


def test_a_file_of_pyagrum_is_read_in_its_own_order(tmp_path):
    model, path = symbn.parse(UNEVEN), tmp_path / "a.uai"
    peer("pyagrum")
    symbn.to_pyagrum(model).saveUAI(str(path))
    assert weights(symbn.load(path)) == weights(model)
    path.write_text(path.read_text().replace("# {", "# (", 1))
    with pytest.raises(symbn.ModelError, match="pyAgrum wrote this"):
        symbn.load(path)


def test_weights_that_are_no_floats_are_refused():
    peer("pyagrum")
    with pytest.raises(symbn.ModelError, match="too large or too small"):
        symbn.to_pyagrum(symbn.parse("factor f(A) = 1, 1e-400"))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("factor_graph", [False, True])
def test_pgmpy_objects(factor_graph):
    peer("pgmpy")
    twice = symbn.parse("factor f(A, B) = 1, 2, 3, 4\nfactor g(A, B) = 1, 2, 3, 4")
    for model in symbn.parse(UNEVEN), twice:
        theirs = symbn.to_pgmpy(model, factor_graph=factor_graph)
        assert theirs.check_model()
        assert theirs.get_partition_function() == pytest.approx(float(sum(weights(model))))
        back = symbn.from_pgmpy(theirs)
        assert (back.variables, weights(back)) == (model.variables, weights(model))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_what_pgmpy_makes(tmp_path):
    factor = peer("pgmpy.factors.discrete").DiscreteFactor
    theirs = peer("pgmpy.models").DiscreteMarkovNetwork([("A", "f1"), ("f1", "C")])
    assert symbn.from_pgmpy(theirs).is_bare
    theirs.add_factors(
        factor(["f1", "A"], [2, 2], [1, 2, 3, 4], {"A": ["x", "y"], "f1": [0, 1]}),
        factor(["A"], [2], [10, 1], {"A": ["y", "x"]}),
    )
    with pytest.raises(symbn.ModelError, match="C is in no factor"):
        symbn.from_pgmpy(theirs)
    theirs.add_factors(factor(["C"], [1], [1]))
    model = symbn.from_pgmpy(theirs)
    assert (weights(model), model.edges) == ([1, 3, 20, 40], (("A", "f1"), ("f1", "C")))
    assert weights(symbn.from_pgmpy(theirs.to_factor_graph())) == [1, 3, 20, 40]
    # Its writer sorts variables by their sizes and names, and `Lone` would come second.
    ours, path = symbn.parse(UNEVEN.replace("Lone", "AA")), tmp_path / "a.uai"
    peer("pgmpy.readwrite").UAIWriter(symbn.to_pgmpy(ours)).write(str(path))
    assert weights(symbn.load(path))[:12] == weights(ours)[:24:2]


@given(markov_networks(max_variables=4))
def test_joint_of_divides_by_z(model):
    each = weights(model)
    states = product(*(variable.states for variable in model.variables))
    joint = symbn.joint_of(model).worlds
    assert [joint.get(world, 0) for world in states] == [own / sum(each) for own in each]


def test_data_can_be_counted_but_not_learned_from(run):
    Path("a.bn").write_text("A, B: 0, 1\nfactor f(A, B) = 1, 2, 3, 4")
    Path("a.csv").write_text("A,B\n0,1\n1,1\n1,1\n0,0\n")
    assert "2/3" in run("ask", "a.bn", 'empirical(P(A=1 | B=1); "a.csv")', "--steps").output
    for words in ("learn", "a.csv", "--model", "a.bn"), ("ask", "a.bn", 'likelihood("a.csv")'):
        assert "this is a Markov network" in " ".join(run(*words).output.split())


def test_to_pandas():
    peer("pandas")
    model = symbn.parse("A, B: 0, 1\nfactor f(A, B) = 1, 2, 3, 4")
    frame = symbn.to_pandas(symbn.ask(model, "P(A=*)"))
    assert frame.to_numpy().tolist() == [["0", Fraction(3, 10)], ["1", Fraction(7, 10)]]
