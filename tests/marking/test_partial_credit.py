"""Shares for mistakes, follow-through, and scripts that answer another variant."""

import csv
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import symbn

MODEL = """
P(Fire) = .1
P(Smoke | Fire) = .9
P(Smoke | ~Fire) = .2
P(Call | Smoke) = .7
P(Call | ~Smoke) = .05
"""


@pytest.fixture
def marks(run):
    def grade(sheet, *answers):
        Path("sheet.bn").write_text(MODEL + sheet, "utf-8")
        labels = [f"Q{number + 1}" for number in range(len(answers))]
        with Path("class.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["id", *labels], ["s1", *answers]])
        return list(symbn.grade("sheet.bn", "class.csv").scripts[0].marks.values())

    return grade


def causes(mark):
    return [cause.name for cause in mark.causes]


X = Fraction(37, 100)
"""The student's own, wrong value of the earlier answer."""


@pytest.mark.parametrize(
    ("earlier", "later", "value"),
    [
        ("P(Smoke)", "P(Fire | Smoke)", Fraction(9, 100) / X),
        ("P(Smoke)", "P(~Smoke)", 1 - X),
        ("P(Smoke)", "P(Call)", Fraction(7, 10) * X + Fraction(5, 100) * (1 - X)),
        ("P(Smoke)", "P(Call, Smoke)", Fraction(7, 10) * X),
        ("P(Smoke)", "P(Fire or Smoke)", Fraction(1, 10) + X - Fraction(9, 100)),
        ("P(Smoke)", "2 P(Smoke) + 1", 2 * X + 1),
        ("P(Fire, Smoke)", "P(Fire | Smoke)", X / Fraction(27, 100)),
        ("P(Fire, Smoke)", "P(Fire | Smoke)", X / (X + Fraction(18, 100))),
        ("P(Fire | Smoke)", "odds(Fire | Smoke)", X / (1 - X)),
        ("P(Fire | Smoke)", "P(Fire | Smoke, Call)", X),
        ("P(Call | Fire)", "P(Fire | Call)", X / (X + 9 * Fraction(18, 100))),
    ],
)
@pytest.mark.parametrize("form", ["{}", "{:.3g}"])
def test_follow_through(marks, earlier, later, value, form):
    sheet = f"ask {earlier}\nask {later} [4 points, follow-through 75%]"
    answer = form.format(value if form == "{}" else float(value))
    first, second = marks(sheet, "0.37", answer)
    assert (first.points, second.verdict, second.points) == (0, "wrong", 3)
    assert causes(second) == ["follow-through"]
    assert "your answer to Q1" in second.explanation
    assert marks(sheet, "0.39", answer)[1].points == 0


def test_follow_through_is_said_without_a_share_and_only_forwards(marks):
    _, second = marks("ask P(Smoke)\nask P(Fire | Smoke)", "0.37", "0.243")
    assert (causes(second), second.points) == (["follow-through"], 0)
    first, _ = marks("ask P(Fire | Smoke) [follow-through 50%]\nask P(Smoke)", "0.243", "0.37")
    assert first.points == 0


def test_two_earlier_answers_follow_through_together(marks):
    sheet = "ask P(Fire, Smoke)\nask P(Smoke)\nask P(Fire | Smoke) [1 point for follow-through]"
    last = marks(sheet, "0.11", "0.37", "11/37")[2]
    assert (last.points, "answers to Q1, Q2" in last.explanation) == (1, True)


@pytest.mark.parametrize(
    ("terms", "answer", "points"),
    [
        ("2 points, 50% for inverted-conditional", "0.9", "1"),
        ("inverted-conditional: 0.25, 2 points", "0.9", "0.5"),
        ("2 points, 1.5 points for not-normalised", "0.09", "1.5"),
        ("2 points, 50% for inverted-conditional", "0.09", "0"),
        ("2 points, 3 digits, close 25%", "0.33", "0.5"),
        ("within 0.005", "0.338", "1"),
        ("within 0.005", "0.339", "0"),
        ("2 points, within 1%", "0.33", "2"),
        ("±0,01", "0.34", "1"),
    ],
)
def test_terms(marks, terms, answer, points):
    assert marks(f"ask P(Fire | Smoke) [{terms}]", answer)[0].points == Decimal(points)


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("1 point, 50% for complment", "Did you mean 'complement'"),
        ("1 point, 2 points for complement", "no share"),
        ("within 0", "above 0"),
        ("within 1%, 3 digits", "one precision"),
        ("50% for complement, complement 20%", "two shares"),
    ],
)
def test_bad_terms(marks, terms, words):
    with pytest.raises(symbn.SymbnError, match=words):
        marks(f"ask P(Fire) [{terms}]", "0.1")


def test_a_script_that_answers_another_variant(run, examples):
    run("exercise", examples / "screening.bn", "--variants", 3, "--seed", 1, "-o", "week")
    with Path("week/key.csv").open(encoding="utf-8-sig") as file:
        third = [row["answer"] for row in csv.DictReader(file) if row["variant"] == "3"]
    rows = ["id,variant,Q1,Q2,Q3", *(",".join([f"s{v}", v, *third]) for v in "13"), "s2,2,.1,.2,.3"]
    Path("class.csv").write_text("\n".join(rows), "utf-8")
    copied, own, guessed = symbn.grade("week", "class.csv").scripts
    assert (copied.total, own.review, guessed.review) == (0, [], [])
    assert "Q1, Q2, Q3 would be right in variant-03" in copied.review[0]
    assert causes(copied.marks["Q1"]) == ["other-variant"]


def test_variants_keep_the_terms(run):
    sheet = "P(A) = p\nP(B | A) = .9\nP(B | ~A) = .2\nask P(B) [within 1%, 50% for complement]"
    Path("sheet.bn").write_text(sheet, "utf-8")
    assert run("exercise", "sheet.bn", "--variants", 1, "-o", "week").exit_code == 0
    assert "[within 1%, 50% for complement]" in Path("week/variant-01.bn").read_text("utf-8")
    assert "within 1% of" in Path("week/questions/variant-01.md").read_text("utf-8")


def test_the_format_of_the_pages_is_not_that_of_the_terminal(run, examples):
    files = examples / "quiz.bn", examples / "quiz_answers.csv"
    result = run("grade", *files, "--feedback", "pages", "--format", "html")
    assert "12 scripts" in result.stdout and "<" not in result.stdout
    assert "<html" in Path("pages/0001.html").read_text("utf-8")


def test_a_person_decides_on_a_share_beside_a_false_claim(marks):
    sheet = "ask P(Smoke) [50% for complement]\nask P(Fire | Smoke) [50% for follow-through]"
    assert [own.points for own in marks(sheet, "0.73", "0.123")] == [Decimal("0.5")] * 2
    claimed = marks(sheet, "0.73 because P(Fire) = 0.7", "1/3")[0]
    followed = marks(sheet, "0.73", "0.123 because P(Fire) = 0.7")[1]
    assert [own.verdict for own in (claimed, followed)] == ["review", "review"]


def test_one_variant_does_not_mark_the_scripts_of_another(run):
    Path("sheet.bn").write_text("P(A) = p\nask P(~A)", "utf-8")
    assert run("exercise", "sheet.bn", "--variants", 2, "-o", "week").exit_code == 0
    Path("class.csv").write_text("id,variant,Q1\ns1,2,0.5", "utf-8")
    assert len(symbn.grade("week/variant-02.bn", "class.csv").scripts) == 1
    with pytest.raises(symbn.SymbnError, match="answers another variant"):
        symbn.grade("week/variant-01.bn", "class.csv")


def test_a_lucky_choice_does_not_point_to_another_variant(run):
    Path("week").mkdir()
    for number, p in enumerate(["0.123", "0.456"], 1):
        sheet = f"P(A) = {p}\nask Q1: P(~A)\n  a) 0.544\n  b) 0.877"
        Path(f"week/variant-0{number}.bn").write_text(sheet, "utf-8")
    Path("class.csv").write_text("id,variant,Q1\ns1,1,a", "utf-8")
    (script,) = symbn.grade("week", "class.csv").scripts
    assert script.marks["Q1"].verdict == "wrong" and not script.review
