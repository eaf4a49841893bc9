import csv
from pathlib import Path

import networkx as nx
import pytest

import symbn

RING = "# A ring\nA -- B -- C -- D -- E -- A\nA -- F\n"
DAG = "A -> B -> C <- D -> E\n"


def make(run, text, *options):
    Path("sheet.bn").write_text(text, encoding="utf-8")
    return run("exercise", "sheet.bn", "--variants", 4, "--format", "html", "-o", "out", *options)


@pytest.mark.parametrize(
    ("graph", "questions", "options"),
    [
        (RING, ["cliques", "triangulate(A, B, C, D, E, F)", "jointree", "blanket(A)"], ()),
        (DAG, ["cpdag", "ancestors(C)", "immoralities", "moral"], ("--shuffle", "--choices", 3)),
    ],
)
def test_the_shape_stays_and_the_answers_differ(run, graph, questions, options):
    result = make(run, graph + "".join(f"ask {own}\n" for own in questions), *options)
    assert result.exit_code == 0, result.output
    models = [symbn.load(path) for path in sorted(Path("out").glob("*.bn"))]
    kind = nx.DiGraph if "->" in graph else nx.Graph
    assert all(nx.is_isomorphic(kind(own.edges), kind(symbn.parse(graph).edges)) for own in models)
    answers = [[symbn.ask(own, question).shape.typed() for question in questions] for own in models]
    assert len({own[0] for own in answers}) == len(models) == 4
    with Path("class.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([number, number, *own] for number, own in enumerate(answers, 1))
        csv.writer(file).writerows([["id", "variant", "Q1", "Q2", "Q3", "Q4"], *rows])
    assert run("grade", "out", "class.csv", "-o", "marks.csv").exit_code == 0
    with Path("marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["total"] for row in csv.DictReader(file)] == ["4"] * 4


def test_answers_that_repeat_get_a_note(run):
    assert "Q1 has 1 answer in these 4 variants" in make(run, f"{RING}ask treewidth").stderr


def test_only_a_bare_graph_is_shuffled(run):
    result = make(run, "P(A) = p\nask P(A)", "--shuffle")
    assert (result.exit_code, "only a bare graph" in result.stderr) == (2, True)


def test_a_sheet_with_its_own_choices_keeps_its_graph(run):
    assert "the same graph" in make(run, f"{RING}ask neighbours(B)\na) A, C\nb) A").stderr
    assert symbn.load("out/variant-03.bn") == symbn.parse(RING)
    assert "b) A" in Path("out/variant-03.bn").read_text(encoding="utf-8")


def test_an_order_that_few_graphs_follow(run):
    text = (
        "A -> C <- B\nC -> D -> F\nC -> E -> F\nB -> E\nask ordered_markov(A, B, C, D)\nask cpdag"
    )
    assert "Q2 has 1 answer" not in make(run, text, "--shuffle").stderr


def test_choices_are_even_and_counts_are_whole(run):
    result = make(run, f"{RING}ask treewidth\nask separator(A; B)", "--choices", 4)
    assert "Q2 has no choices" in result.stderr
    lines = Path("out/variant-01.bn").read_text(encoding="utf-8").splitlines()
    choices = [int(line[5:]) for line in lines if line.startswith("  ")]
    assert len(choices) == 4
    assert {2, 3} < set(choices)
