"""The workbench on causal graphs."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.web.test_jobs import job

BARE = "H -> Z -> X -> Y\nX <-> Y\nhidden H\nexposure X\n"
MEASURED = (
    BARE + "P(Z) = .5\nP(X | Z) = .9\nP(X | ~Z) = .2\nP(Y | X, Z) = .3\nP(Y | X, ~Z) = .3\n"
    "P(Y | ~X, Z) = .1\nP(Y | ~X, ~Z) = .1\nP(Y | do(X)) = .3\n"
)
CLICKED = [["Z", "x"], ["Y", "y"], ["X", "given"]]


def test_the_outline():
    outline = job("model", text=MEASURED)
    roles = dict(zip((own["name"] for own in outline["variables"]), outline["roles"], strict=True))
    assert roles == {"H": "hidden", "Z": "", "X": "exposure", "Y": ""}
    assert (outline["edges"][-1], outline["edgeKinds"][-1]) == (["X", "Y"], "bidirected")
    assert (len(outline["cards"]["boxes"]), len(outline["ovals"]["routes"])) == (4, 4)
    assert "<table" in outline["jointHtml"] and "This is known" in outline["jointHtml"]


@pytest.mark.parametrize("text", [BARE, MEASURED, "X <-> Y"])
def test_what_is_offered_can_be_answered(text):
    offered = job("model", text=text)["questions"]
    assert offered and all("answerHtml" in job("answer", text=text, **own) for own in offered)


def test_paths_name_no_confounder():
    reply = job("paths", text=BARE, roles=CLICKED)
    closed, opened = reply["paths"]
    assert (closed["isOpen"], closed["edges"]) == (False, [["Z", "X"], ["X", "Y"]])
    assert opened["isOpen"] and ["X", "Y", "bidirected"] in opened["edges"]
    assert [valve["node"] for valve in opened["valves"]] == ["X"]
    assert "U" not in opened["pathHtml"] + opened["reasonsHtml"]
    assert job("prove", text=BARE, goal="H _|_ Y | Z")["verdict"] == "proved"
    assert job("prove", text=BARE, goal=reply["statement"])["verdict"] != "proved"


def test_too_many_paths_to_list():
    text = "A <-> B\n" + "".join(f"{a} <-> {b}\n" for a, b in combinations("BCDEFG", 2))
    reply = job("paths", text=text, roles=[["A", "x"], ["G", "y"]])
    assert (reply["isSeparated"], reply["isComplete"]) == (True, False)
    assert ["A", "B", "bidirected"] in reply["paths"][0]["edges"]


def test_a_graph_without_numbers_has_no_bars():
    assert "needs numbers" in job("posteriors", text=BARE, watched="Y")["problem"]["message"]


@pytest.mark.slow
def test_the_page_draws_the_graph_and_takes_clicks(bench):
    bench.write(MEASURED)
    expect(bench["#summary"]).to_have_text("4 variables, 3 arrows, 1 bidirected edge")
    expect(bench.node("H")).to_have_css("border-top-style", "dashed")
    bench.tab("Explore")
    bench.click(bench.state("Z", "true"))
    assert bench.exact("X", "true") == "9/10"
    bench.tab("Independence")
    bench.click(*map(bench.node, "ZYX"))
    expect(bench["#separation"]).to_contain_text("Not d-separated")
    assert bench["#graph .arrow.open[data-kind=bidirected]"].count() == 1
    assert bench.arrows("closed") == {("X", "Y")}
    bench.tab("Ask")
    bench.enter("#question", "P(X | Z)")
    assert bench.fractions("#answer") == ["9/10"]
