"""The workbench on Markov networks and on bare undirected graphs."""

import pytest
from playwright.sync_api import expect

from tests.asking.test_drawing_markov import RING, TREE
from tests.web.test_jobs import job

BARE = "a -- b -- c -- a\na -- d -- e -- b\n"


def test_the_outline_has_the_edges_and_the_factors():
    outline = job("model", text=RING)
    assert outline["isUndirected"]
    assert sorted(map("".join, outline["edges"])) == ["AB", "AD", "BC", "CD"]
    assert len(outline["cards"]["routes"]) == len(outline["ovals"]["boxes"]) == 4
    assert outline["tables"][3]["title"] == "f4(D, A)"
    assert outline["tables"][0]["grid"]["rows"][1] == ["0", "1", "5"]


@pytest.mark.parametrize("text", [RING, BARE])
def test_what_is_offered_can_be_answered_and_proved(text):
    outline = job("model", text=text)
    assert all("answerHtml" in job("answer", text=text, **own) for own in outline["questions"])
    assert {job("prove", text=text, goal=goal)["verdict"] for goal in outline["goals"]} == {
        "proved"
    }


def test_the_bars_are_the_published_marginals():
    for evidence, exact in ([], "216/299"), ([["x2", "1", "see"]], "134/175"):
        reply = job("posteriors", text=TREE, watched="x1", evidence=evidence)
        assert reply["bars"][0][1]["exact"] == exact


def test_a_weight_has_a_slider_that_goes_past_1():
    text = "A, B: 0, 1\nfactor f(A, B) = 1, 2, 3, w"
    reply = job("posteriors", text=text, watched="A", values=[["w", "14"]])
    assert (reply["sliders"][0]["stops"][0], reply["sliders"][0]["stops"][-1]) == ("0", "1000")
    assert reply["bars"][0][1]["exact"] == "17/20"
    assert "plotHtml" in job("curve", text=text, question="message(f -> A)")
    assert (
        "negative"
        in job("posteriors", text=text, watched="A", values=[["w", "-1"]])["problem"]["message"]
    )


def test_a_closed_form_follows_the_tree_of_the_sheet():
    text = RING.replace("5, 1, 10", "5, 1, w") + "factor g(A) = 1, 2\n"
    text += "jointree {A, B, C} -- {A, C, D}\n"
    question = "message({A, B, C} -> {A, C, D})"
    forms = {
        job("curve", text=f"{text}clique {{{home}}}: g", question=question)["formHtml"]
        for home in ("A, B, C", "A, C, D")
    }
    assert len(forms) == 2


@pytest.mark.parametrize(
    ("text", "evidence", "words"),
    [(BARE, [], "needs factors"), (RING.lower(), [["b", "1", "do"]], "do needs arrows")],
)
def test_what_has_no_probability_says_why(text, evidence, words):
    reply = job("posteriors", text=text, watched="a", evidence=evidence)
    assert words in reply["problem"]["message"]
    assert "bars" not in reply


def test_given_nodes_block_paths():
    roles = [["c", "x"], ["b", "given"], ["e", "y"]]
    reply = job("paths", text=BARE, roles=roles)
    assert (reply["isSeparated"], sum(path["isOpen"] for path in reply["paths"])) == (False, 1)
    assert job("paths", text=BARE, roles=[*roles, ["d", "given"]])["isSeparated"]
    assert job("paths", text=BARE, roles=[*roles[:2], ["a", "given"]])["cutOff"] == ["d", "e"]


@pytest.mark.slow
def test_the_page_shows_edges_takes_evidence_and_marks(bench):
    bench.tab("Explore")
    bench.click(bench.page.get_by_text("force it"))
    bench.write(TREE)
    expect(bench["#summary"]).to_have_text("5 variables, 5 edges")
    assert bench["#graph .arrow"].first.evaluate("e => getComputedStyle(e).markerEnd") == "none"
    bench.tab("Explore")
    assert not bench.page.get_by_text("force it").is_visible()
    bench.click(bench.state("x2", "1"))
    assert bench.exact("x1", "1") == "134/175"
    bench.tab("Independence")
    bench.click(bench.node("x1"), bench.node("x4"), bench.node("x3"))
    assert "Separated" in bench["#separation"].inner_text()
    assert "d-separated" not in bench["#independence"].inner_text()
    bench.tab("Practise")
    bench["#task"].fill("partition()")
    bench.enter("#attempt", "143520")
    expect(bench["#verdict"]).to_contain_text("This is exact.")
