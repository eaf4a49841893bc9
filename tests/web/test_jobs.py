"""The jobs, without a server."""

import base64
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

import symbn
from symbn import limits
from symbn.web.jobs import JOBS
from symbn.web.jobs.form import Form

EXAMPLES = sorted((Path(__file__).parents[2] / "worked_examples").glob("*.bn"))


def job(job, /, **fields):
    return json.loads(json.dumps(JOBS[job](Form(fields, limits.MEMORY_BYTES))))


def priors(text, **fields):
    variables = job("model", text=text)["variables"]
    reply = job("posteriors", text=text, watched=variables[0]["name"], **fields)
    assert "problem" not in reply
    return {v["name"]: bars[0]["exact"] for v, bars in zip(variables, reply["bars"], strict=True)}


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_can_be_explored_and_asked(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    text = path.read_text(encoding="utf-8")
    outline = job("model", text=text)
    first, *others = outline["variables"]
    evidence = [[v["name"], state, "see"] for v in others[-1:] for state in v["states"][:1]]
    reply = job("posteriors", text=text, watched=first["name"], evidence=evidence)
    model = symbn.load(path)
    if model.is_bare:
        lacking = "numbers" if isinstance(model, symbn.causal.CausalGraph) else "factors"
        assert f"needs {lacking}" in str(reply["problem"])
    elif isinstance(model, symbn.causal.CausalGraph) and model.joint is None:
        assert "do not settle" in str(reply["problem"])
    elif model.is_continuous:
        assert "variance" in reply["watchedHtml"]
        assert not any(reply["bars"])
    else:
        # What follows from a decision that is still open has no distribution, and no bars.
        made = {name for name, _, _ in evidence if name in model.choices}
        waiting = set(model.choices) - made
        for name in model.graph.order if waiting else ():
            if name not in made and waiting & set(model.graph.parents[name]):
                waiting.add(name)
        shares = [sum(bar["share"] for bar in own) for own in reply["bars"]]
        assert shares == pytest.approx(
            [int(v["name"] not in waiting) for v in outline["variables"]]
        )
    if reply["sliders"]:
        assert "problem" not in job("curve", text=text, question=reply["question"])
    for offered in outline["questions"]:
        if job("answer", text=text, question=offered["question"])["hasSymbols"]:
            assert "plotHtml" in job("curve", text=text, question=offered["question"])
    for goal in outline["goals"]:
        assert job("prove", text=text, goal=goal)["verdict"] == "proved"


def test_the_bars_are_the_answers_to_their_questions(examples):
    text, chance = (examples / "student.bn").read_text(encoding="utf-8"), random.Random(1)
    model = symbn.parse(text)
    for _ in range(10):
        seen, forced = (
            (v.name, chance.choice(v.states)) for v in chance.sample(model.variables, 2)
        )
        evidence = [[*seen, "see"], [*forced, "do"]]
        found = job("posteriors", text=text, watched="Grade", evidence=evidence)["bars"]
        for variable, bars in zip(model.variables, found, strict=True):
            question = f"P({variable}=* | {'='.join(seen)}, do({'='.join(forced)}))"
            expected = symbn.ask(model, question).value.values()
            assert [bar["exact"] for bar in bars] == list(map(str, expected))


def test_lines_that_change_places_keep_their_numbers():
    for text in "P(A) = 1/3\nP(B) = 1/4", "P(B) = 1/4\nP(A) = 1/3":
        assert priors(text) == {"A": "1/3", "B": "1/4"}


@pytest.mark.parametrize(
    "text",
    [
        "X: a, b, c\nP(X) = p, q, 1 - p - q",
        "X: a, b, c, d, e, f\nX -> Y",
        "P(X) = 10*p",
        "P(X) = k / (k + 1)",
        "P(X) = a / (a + b)",
        "P(X) = exp(-t)",
        "P(X) = p^2\nP(Y) = 2*p^2",
        "P(X) = p - 7",
        "P(X) = p - q\nP(Y) = q",
    ],
)
def test_sliders_start_at_valid_values(text):
    assert priors(text)["X"] not in ("0", "1")


def test_a_sliders_stops_span_the_valid_values():
    (slider,) = job("posteriors", text="P(X) = 3*p", watched="X")["sliders"]
    assert list(map(Fraction, slider["stops"])) == [Fraction(n, 300) for n in range(101)]


@pytest.mark.parametrize("typed", ["", "half", "1/0", "q", "1e999999999", "-1"])
def test_a_bad_value_leaves_its_slider_there(typed):
    reply = job("posteriors", text="P(X) = p", watched="X", values=[["p", typed]])
    assert "bars" not in reply
    assert reply["problem"]["message"]
    assert reply["sliders"][0]["value"] == typed


def test_a_long_fraction_is_marked_as_cut():
    assert priors(f"P(X) = 1/{'7' * 40}") == {"X": "1/77777…77777"}


def test_offered_questions_give_no_answer_away():
    text = 'P(A) = p\ncheck P(A) = 1/4 where p = 1/4\ncheck parameters is 1\nask Q "Why?": P(~A)'
    assert job("model", text=text)["questions"] == [
        {"question": "P(A) where p = 1/4", "wording": ""},
        {"question": "parameters", "wording": ""},
        {"question": "P(~A)", "wording": "Why?"},
    ]


def test_a_sheets_demand_for_precision_holds_in_practice():
    text = "P(A) = 1/3\nask P(A) [3 digits]"
    verdicts = [
        job("check", text=text, question="P(A)", answer=a)["verdict"] for a in (".33", ".333")
    ]
    assert verdicts == ["close", "rounded"]


def test_a_proof_from_premises_may_not_lean_on_the_graph():
    task = {"text": "A\nB\nC", "goal": "A _|_ B", "answer": "A _|_ B, C  Markov\nA _|_ B"}
    assert job("verify", **task)["verdict"] == "valid"
    assert job("verify", **task, given="A _|_ C; B _|_ C")["verdict"] == "invalid"
    assert job("prove", **task, given="A _|_ C; B _|_ C")["verdict"] == "refuted"


def test_with_too_many_paths_the_valves_that_block_them_are_shown():
    middle = "\n".join(f"X -> M{n} -> Z" for n in range(20))
    roles = [["X", "x"], ["Y", "y"], ["Z", "given"]]
    reply = job("paths", text=f"{middle}\nZ -> Y", roles=roles)
    assert (reply["isSeparated"], reply["isComplete"]) == (True, False)
    assert {valve["node"] for path in reply["paths"] for valve in path["valves"]} == {"Z"}


def test_a_graph_that_is_too_large_to_draw_is_listed():
    chain = " -> ".join(f"X{n}" for n in range(limits.DRAWN_NODES + 1))
    outline = job("model", text=chain)
    assert len(outline["variables"]) == limits.DRAWN_NODES + 1
    assert "ovals" not in outline


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_files_of_other_tools_open_as_they_load(shared):
    opened = 0
    for path in sorted((shared / "formats").rglob("*.*")):
        try:
            model = symbn.load(path)
        except symbn.SymbnError:
            continue
        reply = job("open", name=path.name, data=base64.b64encode(path.read_bytes()).decode())
        assert symbn.parse(reply["text"]) == model, path.name
        opened += 1
    assert opened > 20


@pytest.mark.parametrize(
    ("question", "working", "verdict"),
    [
        ("dsep(A _|_ B)", "1 = 1", "incomplete"),
        ("dsep(A _|_ B)", "A -> B is an edge, so no.", "valid"),
        ("P(B)", "0.2 = 0.2", "incomplete"),
        ("P(B)", "P(B) = 1/3 * .5 = 0.1667\nCheck: P(~B) = 5/6", "valid"),
        ("P(B)", "P(B) ≈ 0.17", "incomplete"),
    ],
)
def test_working_must_answer_the_question_as_the_file_demands(question, working, verdict):
    text = "P(A) = 1/3\nP(B | A) = .5\nP(B | ~A) = 0\nask P(B) [3 digits]"
    assert job("verify", text=text, question=question, answer=working)["verdict"] == verdict
