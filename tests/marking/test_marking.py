import csv
import datetime
import json
from pathlib import Path

import openpyxl
import pytest

import symbn

SHEET = """
P(Killer) = 2/3
P(Print | Killer) = .9
P(Print | ~Killer) = .3
ask Q1 "Who?": P(Killer | Print) [2 points]
ask Q2: P(Print) [1.5 points, 2 digits]
"""
CLEAN = "ID,Q1,Q2\n007,6/7,0.7\n7,0.857,0.3\n"


@pytest.fixture
def graded(run):
    def grade(table, *options, sheet=SHEET):
        Path("sheet.bn").write_text(sheet, "utf-8")
        if not isinstance(table, Path):
            Path("class.csv").write_bytes(table.encode() if isinstance(table, str) else table)
            table = "class.csv"
        return run("grade", "sheet.bn", table, "-o", "marks.csv", *options)

    return grade


def marks():
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def points():
    return [(row["id"], row["Q1"], row["Q2"], row["total"]) for row in marks()]


def one_column(*answers):
    book = openpyxl.Workbook()
    book.active.append(["id", "Q1", "Q2"])
    for number, answer in enumerate(answers):
        book.active.append([f"s{number}", answer, 0.7])
        if isinstance(answer, str):
            book.active.cell(number + 2, 2).data_type = "s"
    book.save("class.xlsx")
    return Path("class.xlsx")


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "Quiz 1;;\r\n;;\r\nid;q1;q2\r\n007;6/7;0,7\r\n;;\r\n7;0,857;0,3\r\n",
        "Name\tQ2\tStudent ID\tQ1\nx\t70%\t007\t85.7 %\ny\t30%\t7\t.86\n".encode("utf-16"),
        "Timestamp,Matrikelnummer,Who?,Question 2\nnoon,007,6/7,0.7\nlater,7,6/7,0.3\n",
        "id,Q1: who is it,2 (1.5 pts)\n007,6/7,0.7\n7,6/7,0.3\n",
    ],
)
def test_files_as_they_are_saved(graded, table):
    assert graded(table).exit_code == 0
    assert points() == [("007", "2", "1.5", "3.5"), ("7", "2", "0", "2")]
    assert "complement" in marks()[1]["feedback"]


def test_a_workbook_with_percentages_dates_and_padded_ids(graded):
    book = openpyxl.Workbook()
    for row in ["Quiz"], [], ["ID", "Q1", "Q2"], [7, datetime.date(2025, 6, 7), 0.7]:
        book.active.append(row)
    book.active["A4"].number_format, book.active["C4"].number_format = "000", "0%"
    book.save("class.xlsx")
    result = graded(Path("class.xlsx"))
    assert points() == [("007", "review", "1.5", "1.5")]
    assert "6/7, which is right" in marks()[0]["review"]
    assert "is a date" in result.stdout


@pytest.mark.parametrize(
    "date", ["07-Jun", "6-Jul", "Jun-07", "06. Jul", "6/7/2025", "6/7/25", "06.07.2025", "45815"]
)
def test_a_date_in_a_csv_file(graded, date):
    graded(f"id;Q1;Q2\na;{date};0.7\n")
    assert "6/7, which is right" in marks()[0]["review"]


def test_a_fraction_that_a_spreadsheet_worked_out_is_not_failed(graded):
    graded(one_column(6 / 7, 0.857), sheet=SHEET.replace("[2 points]", "[exact]"))
    assert [row["Q1"] for row in marks()] == ["review", "0"]


def test_odd_answers_stop_nothing_and_stay_text(graded, run):
    odd = [
        "9^9^9^9",
        "(" * 400,
        "__import__('os')",
        "1/0",
        "9" * 5000,
        "=SUM(A1)",
        "@x",
        "1e999999999",
    ]
    assert graded(one_column(*odd, "=1+1", None, "6/7")).exit_code == 0
    assert [row["Q1"] for row in marks()] == ["review"] * len(odd) + ["0", "0", "2"]
    Path("class.csv").write_text("id,Q1,Q2\n=1+1,=1+1,=x\n", "utf-8")
    for name in "marks.csv", "marks.xlsx":
        run("grade", "sheet.bn", "class.csv", "-o", name)
    assert marks()[0]["id"] == "'=1+1"
    cell = openpyxl.load_workbook("marks.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_doubts_about_whole_rows(graded):
    result = graded("id,Q1,Q2\nab,6/7,0.7\nAB,1,1\n,6/7,0.7\nc,0,857,0,7\n")
    assert [row["total"] for row in marks()] == ["3.5", "0", "3.5", "review"]
    reviews = [row["review"] for row in marks()]
    assert reviews[:3] == ["The ID is doubled, in rows 2, 3."] * 2 + ["The row has no ID."]
    assert "quotation marks" in reviews[3]
    assert "doubled" in result.stdout


@pytest.mark.parametrize("rest", ['b,1,"0,7"', 'b,"0,857",0.7'])
def test_an_open_quotation_mark_does_not_hide_the_next_student(graded, rest):
    graded(f'id,Q1,Q2\na,"6/7,0.7\n{rest}\nc,6/7,0.7\n')
    assert [row["total"] for row in marks()] == ["review", "3.5"]
    assert "not closed, and takes in what follows, from the line 'b," in marks()[0]["review"]


def test_moodle_has_the_answers_under_response(graded):
    graded("id,Question 1,Response 1,Question 2,Response 2\na,Who?,6/7,How?,0.7\n")
    assert points() == [("a", "2", "1.5", "3.5")]


def test_a_name_that_is_also_a_letter_is_not_guessed(graded):
    sheet = "A -> B\nC\nask Q1: blanket(A)\n a) {}\n b) {B, C}\n c) {B}\nask Q2: parameters"
    graded(one_column("B", "b", "c", "C", "{B}", "C: {B}", "{B} (c)"), sheet=sheet)
    assert [row["Q1"] for row in marks()] == ["review", "0", "1", "1", "1", "1", "1"]


def test_a_share_for_close_answers(graded):
    graded("id,Q1,Q2\na,0.85,\n", "--close", "25%")
    assert points() == [("a", "0.5", "0", "0.5")]


def test_choices(graded):
    sheet = SHEET.replace("[2 points]\n", "[2 points, exact]\n  a) 0.9\n  (b) 0.857\n")
    graded(one_column("B", "(b)", "b) 6/7", "6/7", "a", 0.9, "c", "a) 6/7"), sheet=sheet)
    assert [row["Q1"] for row in marks()] == ["2"] * 4 + ["0", "0", "review", "review"]
    assert "Answer: (b)" in marks()[4]["feedback"]
    assert "none of the choices" in graded(CLEAN, sheet=sheet.replace(") 0.", ") 0.0")).stderr


def test_a_page_for_each_student(graded):
    table = "id,Q1,Q2\n../up,<b>bold</b>,0.3\na,1,1\nA,1,1\n"
    graded(table, "--feedback", "pages", "--format", "html", "--steps")
    assert {p.name for p in Path("pages").iterdir()} == {"_up.html", "a.row3.html", "A.row4.html"}
    page = Path("pages/_up.html").read_text("utf-8")
    assert "&lt;b&gt;bold" in page
    assert "complement" in page
    assert "case analysis" in page


def test_json(graded):
    first, second = map(json.loads, graded(CLEAN, "--json").stdout.splitlines())
    assert (first["id"], first["total"], first["review"]) == ("007", 3.5, [])
    assert second["marks"]["Q2"]["causes"][0]["name"] == "complement"


@pytest.mark.parametrize(
    ("table", "sheet", "words"),
    [
        ("id,Q1\na,1\n", SHEET, "no column is headed Q2"),
        ("Q1,Q2\n1,1\n", SHEET, "no column for the students"),
        ("id,Q1,Q2\n", SHEET, "no rows"),
        ("id,variant,Q1,Q2\na,1,1,1\nb,2,1,1\n", SHEET, "several variants"),
        (CLEAN, SHEET.replace("Q2", "q1"), "own label"),
        (CLEAN, SHEET.replace("P(Print) ", "P(Prnt) "), "Did you mean"),
        (CLEAN, "P(A) = 1/2", "no ask lines"),
    ],
)
def test_refusals_write_nothing(graded, table, sheet, words):
    result = graded(table, sheet=sheet)
    assert (result.exit_code, Path("marks.csv").exists()) == (2, False)
    assert words in result.stderr


def test_the_answers_are_not_overwritten(graded, run):
    graded(CLEAN)
    assert run("grade", "sheet.bn", "class.csv", "-o", "class.csv").exit_code == 2
    assert Path("class.csv").read_text("utf-8") == CLEAN


def test_mistakes_are_worked_out_once_for_a_class(graded):
    calls = []

    def guess(attempt):
        calls.append(attempt)
        yield "This is the prior.", attempt.asking("P(Killer)")

    graded("id,Q1,Q2\na,2/3,0.7\nb,0.667,0.7\nc,0.12,0.7\n")
    scripts = symbn.grade("sheet.bn", "class.csv", mistakes={"prior": guess}).scripts
    assert ["prior" in script.feedback for script in scripts] == [True, True, False]
    assert len(calls) == 1
