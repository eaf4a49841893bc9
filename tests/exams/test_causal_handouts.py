"""Variants and handouts of sheets on causal graphs."""

from collections import Counter
from pathlib import Path

import pytest

import symbn

GRAPH = "Z -> X -> M -> Y\nZ <- H -> Y\nhidden H\nexposure X\noutcome Y\n"
TRIAL = """\
X -> Y
X <-> Y
H -> Y
hidden H
outcome Y
P(X) = 1/2
P(Y | X) = p
P(Y | ~X) = .25
P(Y | do(X)) = p / 2 + .1
p in 0.1..0.4
ask P(X | Y)
"""


def variants(run, text, *options):
    Path("sheet.bn").write_text(text, encoding="utf-8")
    result = run("exercise", "sheet.bn", "--variants", 3, "-o", "out", *options)
    assert result.exit_code == 0, result.output
    return [symbn.load(path) for path in sorted(Path("out").glob("*.bn"))]


def test_variants_keep_the_graph_and_the_trial(run):
    sheet, models = symbn.parse(TRIAL), variants(run, TRIAL)
    for model in models:
        p = symbn.ask(model, "P(Y | X)").value
        assert model == sheet.substituted({sheet.symbols[0]: p})
        assert model.measurements[0].written.startswith("0.")
    page = Path("out/questions/variant-01.md").read_text(encoding="utf-8")
    for said in "hidden common cause", "is hidden", "The outcome is", "do", "variant-01.svg":
        assert said in page
    assert "bidirected" in Path("out/questions/variant-01.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("arcs", ["", "X <-> Y\nZ <-> M\n"])
def test_shuffling_keeps_the_shape(run, arcs):
    def shape(causes):
        ends = Counter(end for pair in causes.confounded for end in pair)
        parents, children = causes.arrows.parents, causes.arrows.children
        return sorted((len(parents[n]), len(children[n]), ends[n], n == "H") for n in parents)

    sheet = symbn.parse(GRAPH + arcs)
    models = variants(run, f"{GRAPH}{arcs}ask ancestors(Y)\nask paths(X; Y)", "--shuffle")
    assert len({model.causes for model in models}) == 3
    for model in models:
        assert (type(model), model.roles) == (type(sheet), sheet.roles)
        assert shape(model.causes) == shape(sheet.causes)
    assert "is hidden" in Path("out/questions/variant-01.html").read_text(encoding="utf-8")


def test_a_notebook_shows_the_graph_and_the_numbers():
    html = symbn.parse(TRIAL)._repr_html_()
    assert all(part in html for part in ('data-kind="bidirected"', "<table", "This is known too"))


def test_in_each_variant_the_treatment_is_a_cause(run):
    for model in variants(run, "X -> M -> Y\nX <-> Y\nask frontdoor(X; Y)"):
        assert "Y" in symbn.ask(model, "descendants(X)").value


@pytest.mark.slow
def test_a_survey_and_a_trial_get_numbers_that_fit_together(run):
    numbers = "P(Y | do(X)) = a\nP(Y | do(~X)) = b\nP(X) = 1/2\nP(Y | X) = c\nP(Y | ~X) = d"
    sheet = f"X -> Y\nX <-> Y\n{numbers}\nask bounds(PN(X; Y))"
    for model in variants(run, sheet, "--seed", 2):
        lower, upper = symbn.ask(model, "bounds(PN(X; Y))").value
        assert 0 <= lower <= upper <= 1
