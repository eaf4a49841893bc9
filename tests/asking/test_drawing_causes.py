"""Pictures of causal graphs and of twin networks."""

import random
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import symbn
from symbn.model.causal_graph import CausalGraph
from symbn.render.pictures.diagrams import diagram_scene
from symbn.render.pictures.models import diagram_of
from symbn.render.pictures.scene import Group

NAPKIN = "W -> Z -> X -> Y\nW <-> X\nW <-> Y\n"
ROLES = "X <- U -> Y\nX -> M -> Y\nhidden U\nexposure X\noutcome Y\n"
BOW = "X -> Y\nX <-> Y\n"
SURVEY = BOW + "P(X) = .5\nP(Y | X) = .2\nP(Y | ~X) = .1\n"
SQUAD = "P(U) = 1/2\nP(W) = 1/2\nA := U or W\nB := U\nD := A or B\n"


def draw(text, **options):
    return symbn.draw(symbn.parse(text), **options)


def looks(diagram):
    """Of the edges, by texts such as `X<->Y`."""
    names = [node.name for node in diagram.nodes]
    return {
        f"{names[own.tail]}{'<->' if own.is_bidirected else '->'}{names[own.head]}": own.look
        for own in diagram.edges
    }


def having(diagram, look):
    return {text for text, own in looks(diagram).items() if own == look}


def groups(picture, kind):
    every = ElementTree.fromstring(picture.svg()).iter()
    return [own for own in every if own.get("class") == kind]


def worlds(diagram):
    return {own.title: {diagram.nodes[n].name for n in own.nodes} for own in diagram.worlds}


def test_a_bidirected_edge_is_dashed_and_has_two_heads():
    edges = groups(draw(NAPKIN), "edge")
    arcs = [own for own in edges if own.get("data-kind") == "bidirected"]
    assert {own.get("data-a") + own.get("data-b") for own in arcs} == {"WX", "WY"}
    for own in edges:
        line, *heads = own
        assert (len(heads), "stroke-dasharray" in line.attrib) == (1 + (own in arcs), own in arcs)


@pytest.mark.parametrize("text", [ROLES, ROLES + "M <-> Y"])
@pytest.mark.parametrize("options", [{}, {"paths": "X _|_ Y | M"}, {"given": "do(X)"}])
def test_roles_show_in_any_look(text, options):
    nodes = {own.get("data-variable"): own for own in groups(draw(text, **options), "node")}
    assert [name for name, own in nodes.items() if own[0].get("stroke-dasharray")] == ["U"]
    assert "exposure" in "".join(nodes["X"].itertext())
    assert nodes["Y"].get("data-role") == "outcome"


def placed(diagram):
    members = [own for own in diagram_scene(diagram).members if isinstance(own, Group)]
    ovals = {own.data["variable"]: own.members[0] for own in members if own.kind == "node"}
    return ovals, [own for own in members if own.kind == "edge"]


def test_bidirected_edges_leave_the_layers_alone():
    model = symbn.parse(NAPKIN + "A -> Y\nA <-> Z")
    ours, theirs = (placed(diagram_of(own))[0] for own in (model, model.with_arrows_alone))
    shifts = [np.subtract(ours[name].centre, theirs[name].centre) for name in ours]
    assert np.allclose(shifts, shifts[0])


@pytest.mark.parametrize(("size", "share"), [(2, 1), (5, 0.5), (7, 0.3), (9, 0.5), (16, 0.1)])
def test_no_edge_runs_behind_a_node(size, share):
    chance, names = random.Random(size), [f"V{n}" for n in range(size)]
    arrows, arcs = ([p for p in combinations(names, 2) if chance.random() < share] for _ in "ab")
    ovals, edges = placed(diagram_of(CausalGraph(arrows, arcs, names)))
    t = np.linspace(0.02, 0.98, 40)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    for edge in (own for own in edges if "kind" in own.data):
        curve = np.array(edge.members[0].points)
        points = np.vstack([weights @ curve[at : at + 4] for at in range(0, len(curve) - 1, 3)])
        for oval in ovals.values():
            apart = (points - oval.centre) / (oval.x_radius, oval.y_radius)
            assert np.hypot(*apart.T).min() > 0.95


def test_do_cuts_all_that_points_at_the_variable():
    assert having(draw(NAPKIN, given="do(W)").figure, "cut") == {"W<->X", "W<->Y"}
    assert having(draw(NAPKIN, given="do(X), W").figure, "cut") == {"Z->X", "W<->X"}


@pytest.mark.parametrize("options", [{"paths": "Z _|_ Y | X"}, {"ask": "dsep(Z; Y | X)"}])
def test_paths_tell_an_arrow_from_the_edge_beside_it(options):
    diagram = draw("Z -> X\n" + BOW, **options).figure
    assert looks(diagram) == {"Z->X": "open", "X->Y": "closed", "X<->Y": "open"}
    assert "2. Z → X ↔ Y: open" in [line.text for line in diagram.caption]


def test_answers_about_the_graph():
    gallery = draw(BOW, ask="paths(X; Y)").figure
    assert [having(own, "marked") for own in gallery.diagrams] == [{"X->Y"}, {"X<->Y"}]
    diagram = draw(NAPKIN, ask="parents(X)").figure
    assert [node.name for node in diagram.nodes if node.look == "marked"] == ["Z"]
    assert "W<->X" in looks(diagram)


def test_the_numbers_of_a_causal_graph():
    picture = draw(SURVEY + "P(Y | do(X)) = .30", tables=True, given="X")
    assert {"1/5", "P(Y | do(X))", ".30", "The joint"} <= {
        own.text for own in ElementTree.fromstring(picture.svg()).iter()
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"factor_graph": True}, "needs factors"),
        ({"bars": True}, "needs numbers"),
        ({"given": "Y[X=true]"}, "no node of this graph"),
        ({"paths": "Y[X=true] _|_ X", "tables": True}, "no tables"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(symbn.QuestionError, match=message):
        draw(BOW, **options)


@pytest.mark.parametrize("text", [NAPKIN, ROLES, ROLES + 'X <-> Y\nM <-> "a <b>"'])
@pytest.mark.parametrize("options", [{}, {"given": "do(X)"}, {"paths": "X _|_ Y"}])
def test_a_picture_in_dot_reads_back(tmp_path, text, options):
    draw(text, **options).save(path := tmp_path / "a.dot")
    assert symbn.load(path) == symbn.parse(text)
    assert pytest.importorskip("pygraphviz").AGraph(str(path)).draw(format="svg", prog="dot")


def test_tables_beneath_a_picture_are_no_variables(tmp_path):
    draw(SURVEY, tables=True).save(path := tmp_path / "a.dot")
    assert symbn.load(path) == symbn.parse(BOW)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        (BOW, "Y[X=true] _|_ X"),
        ("Z -> X\n" + BOW, "Y[X=true] _|_ Z"),
        ("Z -> X\n" + BOW, "Z[X=true] _|_ Z"),
        (NAPKIN, "Y[X=true] _|_ Z | W"),
        (ROLES, "Y[X=true] _|_ X | U"),
        (ROLES, "Y[X=true] _|_ M[X=false] | U"),
        (ROLES, "Y[X=true, M=M[X=false]] _|_ Y | U, M"),
        (SQUAD, "D[A=false] _|_ A | U"),
    ],
)
def test_the_twin_network_has_the_verdict_of_dsep(text, statement):
    verdict = symbn.ask(symbn.parse(text), f"dsep({statement})").value
    for picture in draw(text, paths=statement), draw(text, ask=f"dsep({statement})"):
        assert (not having(picture.figure, "open")) is verdict
        assert len(groups(picture, "world")) == sum(map(bool, worlds(picture.figure)))


def test_the_worlds_share_their_noise():
    diagram = draw(BOW, paths="Y[X=true] _|_ X").figure
    assert worlds(diagram) == {
        "the actual world": {"X", "Y"},
        "": {"U1", "U_Y"},
        "had X been true": {"X[X=true]", "Y[X=true]"},
    }
    assert {node.name for node in diagram.nodes if node.role == "hidden"} == {"U1", "U_Y"}


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"paths": "Y[X=true] _|_ X", "direction": "right"}])
def test_every_format(tmp_path, options):
    picture = draw(ROLES + "M <-> Y", **options)
    for suffix, start in (".png", b"\x89PNG"), (".pdf", b"%PDF"), (".dot", b"digraph"):
        picture.save(path := tmp_path / f"a{suffix}")
        assert path.read_bytes().startswith(start)
    assert pytest.importorskip("pygraphviz").AGraph(str(path)).draw(format="svg", prog="dot")
    picture.save(tmp_path / "b.tex", standalone=True)
    program = shutil.which("pdflatex") or pytest.skip("pdflatex is not installed")
    command = program, "-interaction=batchmode", "-halt-on-error", "b.tex"
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def remarks(diagram):
    return {node.name: [own.text for own in node.remarks] for node in diagram.nodes if node.remarks}


def test_bars_after_do_are_those_that_can_be_identified():
    text = SURVEY + "X -> M\nP(M | X) = .9\nP(M | ~X) = .2"
    diagram = draw(text, given="do(X)").figure
    assert {n.name: n.bars[0].label for n in diagram.nodes if n.bars} == {"X": "1", "M": "9/10"}
    assert remarks(diagram)["Y"] == ["not identifiable"]


@pytest.mark.parametrize(
    "question", ["P(D[A=false] | D)", "E(D[A=false] | D)", "1 - P(~D[A=false] | D)"]
)
def test_a_counterfactual_is_drawn_as_its_twin_network(question):
    diagram = draw(SQUAD, ask=question).figure
    assert worlds(diagram) == {
        "the actual world": {"W", "A", "D"},
        "": {"U", "B"},
        "had A been false": {"A[A=false]", "D[A=false]"},
    }
    assert remarks(diagram) == {"D": ["observed: true"], "A[A=false]": ["set to false"]}
    assert "2/3" in diagram.caption[0].text


def test_a_mean_that_is_identified_gets_the_cut_graph():
    diagram = draw(SURVEY + "P(Y | do(X)) = .3", ask="E(Y | do(X))").figure
    assert having(diagram, "cut") == {"X<->Y"}


@pytest.mark.parametrize(("text", "question"), [(SQUAD, "PN(A; D)"), (SURVEY, "bounds(PN(X; Y))")])
def test_a_named_quantity_is_drawn_by_its_definition(text, question):
    diagram = draw(text, ask=question).figure
    assert sorted(node.look for node in diagram.nodes if node.look != "plain") == [
        "end", "observed", "observed", "set",
    ]  # fmt: skip


def test_a_hedge_is_drawn_without_a_part_of_its_two_models():
    diagram = draw("W -> X -> Z -> Y\nX <-> Z", ask="identify(P(Y | do(X)))").figure
    assert {node.name for node in diagram.nodes if node.look == "broken"} == {"X", "Z"}
    said = " ".join(line.text for line in diagram.caption)
    assert "form a hedge" in said
    assert "Both have" not in said
