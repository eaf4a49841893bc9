"""The exported files, as marked by stand-ins for the platforms that share no code with symbn."""

import os
import re
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest

import symbn
from symbn.model.names import in_quotes
from tests.exams.sheets import (
    AWKWARD,
    TEST,
    exact,
    make,
    model_of,
    posterior_and_mistakes,
    to_digits,
)
from tests.platforms import canvas, moodle

DEMANDS = {
    "": {},
    ", 3 digits": {"digits": 3},
    ", 2 decimals": {"decimals": 2},
    ", within 0.005": {"within": "0.005"},
    ", within 1%": {"within": "1%"},
}


def in_moodle(folder):
    """The questions of each category that has any."""
    return [own for own in moodle.load(folder / "moodle.xml").values() if own]


def in_canvas(folder):
    return [group.questions for group in canvas.load(folder / "qti.zip").entries]


def tries(right):
    """Roundings, and numbers on both sides of every bound that a demand could set."""
    steps = (F(n, 10**places) for places in (3, 4, 5) for n in range(-12, 13))
    near = [f"{float(round(right, 5) + step):.5f}".rstrip("0") for step in steps]
    return [*(to_digits(right, digits) for digits in range(1, 9)), *near]


@pytest.mark.parametrize("demand", DEMANDS)
def test_a_number_is_marked_as_check_marks_it(tmp_path, demand):
    folder, _ = make(tmp_path, f"{TEST}ask P(D | T) [4 points{demand}, 25% for not-normalised]")
    (drawn,), (group,) = in_moodle(folder), in_canvas(folder)
    for variant, (question, item) in enumerate(zip(drawn, group, strict=True), 1):
        assert (question.kind, item.kind) == ("numerical", "numerical_question")
        assert question.points == item.points == 4
        model = model_of(folder, variant)
        right, mistakes = posterior_and_mistakes(model)
        verdicts = set()
        for text in tries(right):
            verdicts.add(passes := symbn.check(model, "P(D | T)", text, **DEMANDS[demand]).passes)
            assert (question.mark([text]) == 1) == (item.mark([text]) == 1) == passes, text
        assert verdicts == {True, False}
        for name, value in mistakes.items():
            for text in to_digits(value, 3), to_digits(value, 6):
                found = symbn.check(model, "P(D | T)", text, **DEMANDS[demand])
                cause = next(own for own in found.causes if own.name == name)
                share, feedback = question.fields[0].mark(text)
                assert share == (0.25 if name == "not-normalised" else 0)
                assert feedback.startswith(found.causes[0].message)
                assert item.mark([text]) == 0
            assert cause.message in item.general_feedback or found.causes[0] is not cause
        assert "Bayes" in question.general_feedback and "Bayes" in item.general_feedback
        assert "Bayes" not in question.html + item.html


def test_too_few_digits_earn_the_share_for_close(tmp_path):
    sheet = "P(D) = .3\nP(T | D) = .9\nP(T | ~D) = .2\nask P(D | T) [3 digits, 50% for close]"
    ((question,),) = in_moodle(make(tmp_path, sheet, variants=1)[0])
    # It is 27/41 = 0.65853…
    marks = {text: question.mark([text]) for text in ("0.659", "0.66", "0.658", "0.67")}
    assert marks == {"0.659": 1, "0.66": 0.5, "0.658": 0.5, "0.67": 0}
    assert "at least 3 significant digits" in question.fields[0].mark("0.66")[1]


def test_a_share_that_moodle_does_not_list_is_embedded(tmp_path):
    folder, _ = make(tmp_path, f"{TEST}ask P(D | T) [3 digits, 15% for complement]", variants=1)
    ((question,),) = in_moodle(folder)
    wrong = posterior_and_mistakes(model_of(folder, 1))[1]["complement"]
    assert (question.kind, question.mark([to_digits(wrong, 3)])) == ("cloze", 0.15)


@pytest.mark.parametrize(
    ("line", "kinds", "right"),
    [
        ("dsep(T _|_ U | D)", ("truefalse", "true_false_question"), ["True"]),
        ("dsep(T _|_ U)", ("truefalse", "true_false_question"), ["False"]),
        ("blanket(D)", ("multichoice", "multiple_answers_question"), ["T", "U"]),
        ("parents(D)", ("multichoice", "multiple_answers_question"), ["None of these"]),
        ("parameters\n a) 7\n b) 5", ("multichoice", "multiple_choice_question"), ["(b) 5"]),
        ("mpe(T, U)", ("multichoice", "multiple_choice_question"), ["(a) D = true"]),
    ],
)
def test_each_kind_of_choice_is_the_platforms_own(tmp_path, line, kinds, right):
    folder, _ = make(tmp_path, f"{TEST}ask {line}", variants=1)
    questions = in_moodle(folder)[0][0], in_canvas(folder)[0][0]
    assert tuple(own.kind for own in questions) == kinds
    for question in questions:
        (field,) = question.fields
        places = [field.choices.index(text) for text in right]
        wrong = next(at for at in range(len(field.choices)) if at not in places)
        if field.kind == "multiple":
            assert question.mark([places]) == 1 > question.mark([[*places, wrong]])
        else:
            assert (question.mark(places), question.mark([wrong])) == (1, 0)


@pytest.mark.parametrize(
    "line",
    [
        "P(D | T) [exact]",
        "P(D | D) [exact]",
        "P(D) / 10^30",
        "diff(P(D | U), k)",
        "prove(T _|_ U | D)",
        "moral",
    ],
)
def test_what_a_platform_cannot_mark_is_a_text(tmp_path, line):
    sheet = TEST.replace("= .7", "= k") if "diff" in line else TEST
    folder, notes = make(tmp_path, f"{sheet}ask Q7: {line}")
    assert [own.kind for own in in_moodle(folder)[0]] == ["essay"] * 2
    assert [own.kind for own in in_canvas(folder)[0]] == ["essay_question"] * 2
    assert "Moodle cannot mark Q7" in notes and "Canvas cannot mark Q7" in notes


def test_the_parts_of_a_problem_are_drawn_together(tmp_path):
    asked = """ask a: P(T) [1 point, 3 digits]
ask b: P(D=* | T) [3 points, 3 decimals]
ask c: dsep(T _|_ U) [0.5 points]
ask d "Why?": prose("Because of {p}.") [2 points]
"""
    folder, notes = make(tmp_path, TEST + asked, variants=3)
    (drawn, written), (group, truth, essay) = in_moodle(folder), in_canvas(folder)
    assert [own.kind for own in (*written, *truth, *essay)] == [
        "essay",
        "true_false_question",
        "essay_question",
    ]
    assert (group[0].points, truth[0].points, essay[0].points) == (4, 0.5, 2)
    for variant, (question, item) in enumerate(zip(drawn, group, strict=True), 1):
        model = model_of(folder, variant)
        right, mistakes = posterior_and_mistakes(model)
        typed = [
            to_digits(exact(model, "P(T)"), 3),
            f"{float(right):.3f}",
            f"{float(1 - right):.3f}",
        ]
        assert question.mark([*typed, 1]) == item.mark(typed) == 1
        assert question.mark([typed[0], None, None, None]) == pytest.approx(1 / 4.5)
        assert item.mark([typed[0].lstrip("0"), "0.999", ""]) == pytest.approx(1 / 3)
        share, feedback = question.fields[1].mark(f"{float(mistakes['not-normalised']):.3f}")
        assert share == 0 and "Divide it by" in feedback
        assert f"Because of {float(exact(model, 'P(D)'))}." in question.general_feedback
        assert [content[1:4] for content in question.files.values()] == [b"PNG"]
    assert "a person must mark d." in notes
    assert "set its mark to 4.5" in notes
    assert "not by the points of a, b" in notes


def test_with_choices_a_mistake_is_an_answer_on_canvas_too(tmp_path):
    sheet = f"{TEST}ask P(D | T) [3 digits]\nask P(T) [3 digits]"
    folder, _ = make(tmp_path, sheet, options=["--choices", 4])
    for variant, item in enumerate(in_canvas(folder)[0], 1):
        assert item.kind == "multiple_dropdowns_question"
        model, field = model_of(folder, variant), item.fields[0]
        marks = [field.mark(place) for place in range(4)]
        for text, (share, feedback) in zip(field.choices, marks, strict=True):
            found = symbn.check(model, "P(D | T)", text.split()[-1], digits=3)
            assert share == found.passes
            assert found.passes or feedback.startswith(found.causes[0].message)
        assert sorted(share for share, _ in marks) == [0, 0, 0, 1]


@pytest.mark.parametrize("options", [(), ("--choices", 3)])
def test_the_users_text_stays_text(tmp_path, options):
    name, words = in_quotes("x}#~/<&y"), AWKWARD.strip()
    sheet = f"""# {words}
# {words}
P({name}) = p
P(T | {name}) = .9
P(T | ~{name}) = .2
p in 0.1..0.4
ask a {in_quotes(words)}: P({name} | T) [3 digits]
ask b: P(T) [3 digits]
ask c: parents(T)
ask d {in_quotes(words)}: prose({in_quotes(words)})
"""
    folder, _ = make(tmp_path, sheet, options=["--title", words, *options])
    question, item = in_moodle(folder)[0][0], in_canvas(folder)[0][0]
    assert len(question.fields) == 3 and len(item.fields) == 2 + bool(options)
    assert moodle.seen(question.html).count(words) == 4
    assert canvas.to_text(item.html).replace("［", "[").count(words) == 4
    assert words in moodle.seen(question.general_feedback) and words in item.general_feedback
    assert any("x}#~/< &y" in text for text in question.fields[2].choices)
    assert any('"x}#~/<&y"' in moodle.seen(own.feedback) for own in question.fields[0].answers)
    assert canvas.load(folder / "qti.zip").title == words
    assert {len(re.split("(?<!/)/(?!/)", path)) for path in moodle.load(folder / "moodle.xml")} == {
        4
    }


def test_a_text_too_long_for_canvas_is_refused(run):
    Path("sheet.bn").write_text(f"{TEST}ask Q1 {in_quotes('word ' * 4000)}: P(T)", "utf-8")
    result = run("exercise", "sheet.bn", "--format", "qti", "--variants", 1)
    assert "Canvas takes 16,384" in result.stderr
    assert (result.exit_code, Path("variants").exists()) == (2, False)


def test_what_the_sheet_hides_stays_hidden(tmp_path):
    folder, _ = make(tmp_path, f"{TEST}hide graph\nhide table of U\nask P(U) [2 digits]")
    for question in in_moodle(folder)[0][0], in_canvas(folder)[0][0]:
        assert "<img" not in question.html and "0.85" not in question.html
        assert "0.15" in question.general_feedback


@pytest.mark.slow
def test_the_same_seed_gives_the_same_exports(tmp_path):
    (tmp_path / "sheet.bn").write_text(f"{TEST}ask P(D | T)\nask blanket(D)\nask mpe(T)", "utf-8")
    for name in "12":
        words = ["exercise", "sheet.bn", "sheet.bn", "--variants", "2", "-o", name]
        settings = os.environ | {
            "PYTHONHASHSEED": name,
            "PYTHONPATH": str(Path(symbn.__file__).parents[1]),
        }
        command = [sys.executable, "-m", "symbn", *words, "--format", "moodle", "--format", "qti"]
        subprocess.run(command, env=settings, cwd=tmp_path, check=True, capture_output=True)
    one, two = (
        {p.relative_to(tmp_path / n): p.read_bytes() for p in (tmp_path / n).rglob("*.*")}
        for n in "12"
    )
    assert one == two and Path("qti.zip") in one


def test_a_mistake_with_fewer_digits_keeps_its_share(tmp_path):
    sheet = (
        "P(D) = .25\nP(T | D) = .9\nP(T | ~D) = .2\nask P(D | T) [3 digits, 50% for not-normalised]"
    )
    ((question,),) = in_moodle(make(tmp_path, sheet, variants=1)[0])
    assert [question.mark([text]) for text in ("0.225", "0.23", "0.227")] == [0.5, 0.5, 0]


def test_a_rounding_up_to_the_next_power_is_right(tmp_path):
    folder, _ = make(tmp_path, "P(D) = 1/12\nask P(D)", variants=1)
    assert in_moodle(folder)[0][0].mark(["0.1"]) == in_canvas(folder)[0][0].mark(["0.1"]) == 1


def test_a_blank_lists_few_numbers_however_wide_the_tolerance(tmp_path):
    sheet = f"{TEST}ask 10^7 * P(T) [within 10000]\nask P(D) / 10^6 [2 digits]"
    folder, _ = make(tmp_path, sheet)
    wide, small = in_canvas(folder)[0][0].fields
    model = model_of(folder, 1)
    right = int(10**7 * exact(model, "P(T)"))
    assert len(wide.choices) < 100
    assert [wide.mark(str(right + off))[0] for off in (0, 5000, -10000, 20000)] == [1, 1, 1, 0]
    assert small.mark(f"{float(10 * exact(model, 'P(D)')):.1f}e-7")[0] == 1
