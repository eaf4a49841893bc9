"""The geometry of undirected graphs, factor graphs and clique trees, read back from their SVG."""

import math
import random
import re
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
import sympy

import symbn
from symbn import limits
from symbn.asking.pictures.drawing import Picture
from symbn.model.clique_tree import CliqueTree
from symbn.render.pictures import svg
from symbn.render.pictures.graphs import clique_tree_diagram, factor_graph_diagram, graph_diagram
from symbn.render.pictures.models import message_label
from symbn.render.pictures.records import Gallery
from tests.render.pictures.test_formats import NAMES, output_of, texts_in


def points_of(path):
    """Along a spline of cubic Bézier curves."""
    knots = [complex(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", path)]
    for start in range(0, len(knots) - 1, 3):
        a, b, c, d = knots[start : start + 4]
        for t in (n / 40 for n in range(41)):
            yield (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d


class Shape:
    def __init__(self, element):
        length = {key: float(v) for key, v in element.items() if re.fullmatch(r"[-\d.]+", v)}
        self.is_oval = "cx" in length
        if self.is_oval:
            self.centre = complex(length["cx"], length["cy"])
            self.radii = complex(length["rx"], length["ry"])
        else:
            self.radii = complex(length["width"], length["height"]) / 2
            self.centre = complex(length["x"], length["y"]) + self.radii

    def holds(self, point, margin=0):
        apart = point - self.centre
        x, y = apart.real / (self.radii.real + margin), apart.imag / (self.radii.imag + margin)
        return (math.hypot(x, y) if self.is_oval else max(abs(x), abs(y))) < 1

    def overlaps(self, other):
        apart, reach = self.centre - other.centre, self.radii + other.radii
        return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag


class Seen:
    def __init__(self, figure):
        self.root = ElementTree.fromstring(svg(figure))
        self.nodes = {
            g.get("data-variable") or g.get("data-factor") or g.get("data-clique"): Shape(g[0])
            for g in self.groups("node")
        }
        self.labels = list(map(Shape, self.root.findall("{*}rect")[1:]))
        self.edges = {
            (g.get("data-a"), g.get("data-b")): list(points_of(g[0].get("d")))
            for g in self.groups("edge")
        }

    def groups(self, kind):
        return self.root.findall(f".//*[@class='{kind}']")

    def assert_is_legible(self):
        """Nothing overlaps or is cut off, and an edge touches its own ends and no other node."""
        shapes, page = [*self.nodes.values(), *self.labels], Shape(self.root.find("{*}rect"))
        assert not any(a.overlaps(b) for a, b in combinations(shapes, 2))
        assert all(page.holds(s.centre + sign * s.radii) for s in shapes for sign in (1, -1))
        for (a, b), points in self.edges.items():
            assert self.nodes[a].holds(points[0], 3)
            assert self.nodes[b].holds(points[-1], 3)
            assert all(map(page.holds, points))
            others = (shape for name, shape in self.nodes.items() if name not in (a, b))
            assert not any(shape.holds(point, -1) for shape in others for point in points)


def diagram(graph, **options):
    return graph_diagram(map(str, graph), [(str(a), str(b)) for a, b in graph.edges], **options)


@pytest.mark.parametrize("size", [4, 5, 6, 9, 20])
def test_a_ring_goes_round_once(size):
    centres = [shape.centre for shape in Seen(diagram(nx.cycle_graph(size))).nodes.values()]
    sides = [b - a for a, b in zip(centres, centres[1:] + centres[:1], strict=True)]
    turns = [b / a for a, b in zip(sides, sides[1:] + sides[:1], strict=True)]
    assert all(turn.imag > 0 for turn in turns)
    assert sum(math.atan2(turn.imag, turn.real) for turn in turns) == pytest.approx(math.tau)


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 7), (3, 3), (4, 6), (12, 12)])
def test_a_grid_has_its_rows_and_columns_as_they_are_read(rows, columns):
    grid = nx.grid_2d_graph(rows, columns)
    nodes = Seen(diagram(grid, added=[("(0, 1)", "(1, 0)")])).nodes
    xs = sorted({shape.centre.real for shape in nodes.values()})
    ys = sorted({shape.centre.imag for shape in nodes.values()})
    assert all(nodes[str((r, c))].centre == complex(xs[c], ys[r]) for r, c in grid)


@pytest.mark.parametrize("seed", range(12))
def test_any_graph_is_legible(seed):
    chance = random.Random(seed)
    size = chance.randint(1, 14)
    graph = nx.gnm_random_graph(size, chance.randint(0, 3 * size), seed=seed)
    graph = nx.relabel_nodes(graph, {n: "x" * chance.choice([0, 1, 9]) + str(n) for n in graph})
    seen = Seen(diagram(graph))
    assert set(map(frozenset, seen.edges)) == set(map(frozenset, graph.edges))
    seen.assert_is_legible()


@pytest.mark.parametrize("seed", range(12))
def test_any_factor_graph_is_legible_and_its_messages_point_to_their_receivers(seed):
    chance = random.Random(seed)
    names = [f"x{n}" for n in range(chance.randint(3, 6))]
    scopes = {f"f{n}": chance.sample(names, chance.randint(1, 3)) for n in range(seed // 2 + 1)}
    pairs = [pair for f, scope in scopes.items() for x in scope for pair in ((f, x), (x, f))]
    messages = {pair: f"({10**n}, 7)" for n, pair in enumerate(pairs[:12]) if chance.random() < 0.7}
    seen = Seen(factor_graph_diagram(names, scopes, messages=messages))
    assert set(seen.edges) == set(pairs[::2])
    assert all(shape.is_oval == (name in names) for name, shape in seen.nodes.items())
    seen.assert_is_legible()
    drawn = {(g.get("data-sender"), g.get("data-receiver")): g for g in seen.groups("message")}
    assert {pair: group[2].text for pair, group in drawn.items()} == messages
    for (sender, receiver), (shaft, *_) in drawn.items():
        a, b, x, y = map(float, re.findall(r"-?[\d.]+", shaft.get("d")))
        way = seen.nodes[receiver].centre - seen.nodes[sender].centre
        assert (complex(x - a, y - b) / way).real > 0


def test_added_edges_are_dashed_and_only_arrows_have_heads():
    figure = graph_diagram("ABCD", [("A", "B"), ("C", "B")], [("C", "D")], added=[("B", "C")])
    edges = ElementTree.fromstring(svg(figure)).findall(".//*[@class='edge']")
    looks = [(len(g), "stroke-dasharray" in g[0].attrib) for g in edges]
    assert looks == [(2, False), (1, False), (1, True)]


def test_a_clique_tree_shows_its_separators_factors_and_flaws():
    tree = CliqueTree((("A", "B"), ("C", "D"), ("B", "C")), ((0, 1), (1, 2)), (("f", 0), ("g", 0)))
    figure = clique_tree_diagram(
        tree, messages={(2, 1): "(3, 4)"}, broken_cliques=[1], broken_edges=[(2, 1)]
    )
    seen = Seen(figure)
    seen.assert_is_legible()
    assert texts_in(svg(figure)) == {"A, B", "f, g", "C, D", "B, C", "∅", "C", "(3, 4)"}
    assert [g.get("data-look") for g in seen.groups("node")] == ["plain", "broken", "plain"]
    assert [g.get("data-look") for g in seen.groups("edge")] == ["plain", "closed"]
    assert [g.get("data-receiver") for g in seen.groups("message")] == ["C, D"]


@pytest.mark.parametrize(
    ("values", "label"),
    [
        ([510, 240], "(510, 240)"),
        (["w + 1", "1/3"], "(w + 1, 1/3)"),
        (["3**100", 2], "(≈ 5.154e47, 2)"),
        ([1] * 64, f"({'1, ' * 16}… 64 in all)"),
    ],
)
def test_a_message_is_exact_or_says_that_it_is_not(values, label):
    assert message_label(map(sympy.sympify, values)) == label


def test_the_factors_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_NODES", 2)
    with pytest.raises(symbn.TooLarge, match="at most 2 nodes, not 3"):
        factor_graph_diagram("AB", {"f": "AB"})


@pytest.fixture(params=["factors", "cliques", "gallery"])
def odd(request):
    """Each of the `NAMES` stands alone in some text."""
    if request.param == "factors":
        scopes = dict.fromkeys(NAMES[3:5], NAMES[:3])
        messages = {(NAMES[3], NAMES[0]): NAMES[5], (NAMES[0], NAMES[3]): NAMES[6]}
        return Picture(factor_graph_diagram(NAMES[:3], scopes, messages=messages))
    if request.param == "cliques":
        cliques = tuple((NAMES[n], NAMES[n + 1]) for n in range(6))
        edges = (*((n, n + 1) for n in range(5)), (0, 5))
        return Picture(
            clique_tree_diagram(CliqueTree(cliques, edges, ((NAMES[0], 0), (NAMES[6], 1))))
        )
    return Picture(Gallery((graph_diagram(NAMES, [NAMES[:2]], [NAMES[2:4]]),) * 2))


def test_svg_and_dot_keep_names_as_text(odd, tmp_path):
    assert texts_in(odd.svg()) >= set(NAMES)
    odd.save(tmp_path / "odd.dot")
    graph = pytest.importorskip("pygraphviz").AGraph(str(tmp_path / "odd.dot"))
    text = "\n".join(texts_in(graph.draw(format="svg", prog="dot")))
    assert all(name in text for name in NAMES)


@pytest.mark.slow
def test_tikz_and_pdf_keep_names_as_text(odd, tmp_path):
    odd.save(tmp_path / "direct.pdf")
    odd.save(tmp_path / "odd.tex", standalone=True)
    output_of("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "odd.tex", folder=tmp_path)
    for file in "direct.pdf", "odd.pdf":
        text = output_of("pdftotext", str(tmp_path / file), "-")
        assert all(name in text for name in NAMES[:5])
        assert text.count("\f") == 1
