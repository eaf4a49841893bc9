"""What the pages of an exam show of an undirected model."""

from pathlib import Path

import pytest

from tests.asking.test_drawing_markov import RING
from tests.render.pictures.test_formats import output_of, texts_in

SHEET = f"""{RING.replace("5, 1, 10", "5, 1, w")}
jointree {{A, B, C}} -- {{A, C, D}}
clique {{A, B, C}}: f1
w in 2..9
ask Q1: partition()
"""


@pytest.fixture
def questions(run):
    def made(sheet, page_format):
        Path("sheet.bn").write_text(sheet, "utf-8")
        run("exercise", "sheet.bn", "--format", page_format, "--variants", "1", "-o", "out")
        return Path("out/questions")

    return made


def test_a_page_has_the_graph_the_factors_and_the_clique_of_every_factor(questions):
    folder = questions(SHEET, "markdown")
    page, graph, tree = (
        (folder / f"variant-01{end}").read_text("utf-8") for end in (".md", ".svg", "-tree.svg")
    )
    assert graph.count("data-a=") == 4
    assert texts_in(tree) == {"A, B, C", "f1, f2", "A, C", "A, C, D", "f3, f4"}
    assert "(variant-01.svg)" in page
    assert "(variant-01-tree.svg)" in page
    assert "| 0 | 0 | $30$ |" in page
    assert "holds $f_{3}(C, D)$, $f_{4}(D, A)$" in page


@pytest.mark.slow
def test_a_long_graph_is_shrunk_to_the_page(questions):
    factors = "".join(f"factor f{n}(Node{n}, Node{n + 1}) = 1, 2, 3, w\n" for n in range(9))
    folder = questions(f"{factors}w in 2..9\nask Q1: P(Node0)\n", "latex")
    command = "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "variant-01.tex"
    assert "Overfull" not in output_of(*command, folder=folder)
    assert "scalebox" in (folder / "variant-01.tex").read_text("utf-8")
