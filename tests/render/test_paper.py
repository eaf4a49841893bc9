"""What ranges, and the style of numbers, as a reader of working sees them."""

import re
from pathlib import Path

import pytest

import symbn
from symbn.render.documents import render
from symbn.render.models import model_blocks
from symbn.render.style import Style


@pytest.mark.parametrize("format", ["latex", "html", "markdown"])
@pytest.mark.parametrize("steps", [False, True])
def test_on_paper_a_sentence_says_what_ranges(format, steps, examples):
    answer = symbn.ask(symbn.load(examples / "burglary.bn"), "P(Burglary=* | John, Mary)")
    text = answer.render(format, steps=steps).split("</style>")[-1]
    assert not re.search(r"[*∗]|\\ast", text.replace("align*}", "").replace(r"\\*", ""))
    assert text.count("stands for each of its states") == 1


def test_beside_a_variable_that_ranges_its_being_true_is_written_out(examples):
    model = symbn.load(examples / "disease_test.bn")
    text = symbn.ask(model, "P(Test=*) / P(Test)").render("latex")
    assert r"\mathit{Test}{=}\mathit{true}" in text


@pytest.mark.parametrize(
    ("entries", "shown"),
    [
        ((".95", "0.55"), ["0.95", "0.55"]),
        (("95%", ".55"), ["0.95", "0.55"]),
        ((".95", "1/3"), ["19/20", "1/3"]),
    ],
)
def test_a_table_has_one_style_of_number(entries, shown):
    rows = [f"P(B | {a}) = {p}" for a, p in zip(("A", "~A"), entries, strict=True)]
    model = symbn.parse("\n".join(["P(A) = 1/2", *rows]))
    lines = render(model_blocks(model)[1:], Style()).splitlines()[1:]
    assert [line.split()[1] for line in lines] == shown


def test_viterbi_is_not_followed_by_a_forward_pass(examples):
    model = symbn.load(examples / "umbrella.bn")
    text = symbn.ask(model, "map(Rain[1..3] | Umbrella[1..3])").render(steps=True)
    assert "Viterbi" in text and "Forward" not in text
    full = symbn.ask(model, "map(Rain[1..3] | Umbrella[1..3])", detail="full")
    assert "Forward" in full.render(steps=True)


def test_a_value_keeps_its_style_from_one_table_to_the_next():
    rows = ["P(A) = 0.3", "P(B | A) = 1/2", "P(B | ~A) = 25%"]
    rows += [f"P({b} | {a}) = .75\nP({b} | ~{a}) = 0.25" for a, b in ("BC", "CD")]
    answer = symbn.ask(symbn.parse("\n".join(rows)), "P(A | D)", method="elimination")
    lines = answer.render(steps=True).splitlines()
    in_tables = [line for line in lines if line.split()[:1] in (["true"], ["false"])]
    assert in_tables and not [line for line in in_tables if "." in line or "%" in line]


def _plainly(paper):
    """LaTeX without what only sets its letters."""
    return re.sub(r"\\mathit|\\text|\\thinspace|[{}$]", "", paper).replace(r"\mid", "|")


def test_where_names_range_every_state_is_written_out(examples):
    answer = symbn.ask(symbn.load(examples / "disease_test.bn"), "entropy(Disease | Test=true)")
    text = _plainly(answer.render("markdown", steps=True))
    assert "P(Disease | Test=true)" in text
    assert not re.search(r"\bTest(?!=)[,)]|\\neg|\\lnot", text)


@pytest.mark.parametrize("format", ["latex", "markdown"])
def test_an_answer_below_a_table_does_not_look_like_it(format, run, examples):
    questions = "P(Disease=* | Test)", "P(Disease | Test)"
    result = run("ask", examples / "disease_test.bn", *questions, "--format", format)
    assert "P(Disease=true | Test=true) = " in _plainly(result.stdout)


def test_each_question_of_an_exam_says_what_ranges_in_it(run):
    Path("sheet.bn").write_text(
        "P(A) = p\nP(B | A) = .9\nP(B | ~A) = .1\np in 0.1..0.4\n"
        "ask Q1: P(A | B)\nask Q2: P(B | A=*)\nask Q3: P(A=* | B=*)\n",
        "utf-8",
    )
    run("exercise", "sheet.bn", "--variants", 1, "--seed", 1, "--format", "markdown", "-o", "exam")
    (handout,) = Path("exam/questions").glob("*.md")
    *_, one, two, three = _plainly(handout.read_text("utf-8")).split("####")
    assert "that A is true given that B is true" in one and "every" not in one
    assert "P(B=true | A)" in two and "every state of A" in two
    assert "P(A | B)" in three and "every combination of states of A and B" in three
