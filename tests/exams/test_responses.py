"""From a platform's export of responses to its gradebook. All students here are invented."""

import csv
import json
from pathlib import Path

import pytest

import symbn
from tests.exams.sheets import TEST, exact, make, model_of, posterior_and_mistakes, to_digits
from tests.exams.test_platforms import in_canvas, in_moodle
from tests.platforms import canvas, moodle

FIRST = f"""{TEST}ask a: P(D | T) [4 points, 3 digits, 1 point for not-normalised]
ask b: P(D=* | U) [2 points, 3 decimals]
ask c: blanket(D)
ask d: dsep(T _|_ U)
ask e: P(T) [2 points, exact]
ask f: prove(T _|_ U | D)
ask g "Why?": prose("Because.") [3 points]
"""
SECOND = "X ~ N(m, 2)\nY ~ N(X - 20, 1)\nm in 1..9\nask a: E(Y | X=1/3) + m [2 decimals]"
PROOF = "U _|_ T | D;\nT _|_ U | D;"


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    return make(tmp_path_factory.mktemp("responses"), FIRST, SECOND, variants=3)[0]


def student(number):
    names = {"first": "Student", "last": f"No. {number}", "name": f"Student {number}"}
    ids = {"id": 70 + number, "sis_id": f"00{number}", "idnumber": f"00{number}"}
    return names | ids | {"email": f"s{number}@example.org"}


def answers(exam, first, second):
    """Right ones, as they are typed."""
    one, two = model_of(exam / "problem-1", first), model_of(exam / "problem-2", second)
    table = exact(one, "P(D | U)")
    return {
        "a": [to_digits(exact(one, "P(D | T)"), 3)],
        "b": [f"{float(table):.3f}", f"{float(1 - table):.3f}"],
        "e": [str(exact(one, "P(T)"))],
        "last": [f"{float(exact(two, 'E(X) + 1/3 - 20')):.2f}"],
    }


def on_moodle(exam, first, second, **changes):
    drawn, written, last = in_moodle(exam)
    own = answers(exam, first, second) | {"c": [[0, 1]], "d": [1], "g": [None]} | changes
    return [
        (drawn[first - 1], own["a"] + own["b"] + own["c"] + own["d"]),
        *zip(written, (own["e"], [PROOF], own["g"]), strict=True),
        (last[second - 1], own["last"]),
    ]


def on_canvas(exam, quiz, first, second, **changes):
    drawn, *shared, last = (group.questions for group in quiz.entries)
    own = answers(exam, first, second) | {"c": [[0, 1]], "d": [1], "g": [None]} | changes
    given = own["c"], own["d"], own["e"], [PROOF], own["g"]
    return [
        (drawn[first - 1], own["a"] + own["b"]),
        *((question, typed) for (question,), typed in zip(shared, given, strict=True)),
        (last[second - 1], own["last"]),
    ]


def export(platform, exam, *attempts):
    """Each attempt is a student's number, the two variants, and the answers that are not right."""
    if platform == "moodle":
        work = [(student(n), on_moodle(exam, a, b, **own)) for n, a, b, own in attempts]
        text = moodle.responses_report(work, right_answer=True)
    else:
        quiz = canvas.load(exam / "qti.zip")
        work = [(student(n), on_canvas(exam, quiz, a, b, **own)) for n, a, b, own in attempts]
        text = canvas.student_analysis(quiz, work)
    Path("export.csv").write_text(text, "utf-8")
    return "export.csv"


def by_id(marks):
    return {script.id: script for script in marks.scripts}


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(params=["moodle", "canvas"])
def platform(request, run):
    return request.param


def test_each_student_is_marked_by_the_variants_drawn(exam, platform):
    joint = posterior_and_mistakes(model_of(exam / "problem-1", 3))[1]["not-normalised"]
    wrong = {"a": [to_digits(joint, 3)], "c": [[0]], "d": [0], "g": ["It is so."]}
    nothing = {"a": [None], "b": [None, None], "c": [None], "d": [None], "last": [None]}
    path = export(platform, exam, (1, 1, 3, {}), (2, 3, 2, wrong), (3, 2, 2, nothing))
    scripts = by_id(symbn.grade(exam, path))
    assert [scripts[own].variant for own in ("001", "002", "003")] == ["1 + 3", "3 + 2", "2"]
    points = {key: [mark.points for mark in own.marks.values()] for key, own in scripts.items()}
    assert points == {
        "001": [4, 2, 1, 1, 2, 1, 0, 1],
        "002": [1, 2, 0, 0, 2, 1, None, 1],
        "003": [0, 0, 0, 0, 2, 1, 0, 0],
    }
    assert scripts["002"].marks["1a"].causes[0].name == "not-normalised"
    assert scripts["003"].marks["1a"].verdict == "blank"
    assert scripts["002"].review == ["1g: in prose: 'It is so.'"]


@pytest.mark.parametrize(
    ("changes", "label"), [({"b": ["0.5", None]}, "1b"), ({"c": [[0, 2]]}, "1c")]
)
def test_half_a_table_and_ticks_that_disagree_go_to_a_person(exam, platform, changes, label):
    (script,) = symbn.grade(exam, export(platform, exam, (1, 1, 1, changes))).scripts
    assert [own for own, mark in script.marks.items() if mark.points is None] == [label]


@pytest.mark.parametrize("typed", ["0.5; part 2: 0.5", "<0.5"])
def test_a_cell_that_moodle_garbles_is_not_marked(exam, run, typed):
    (script,) = symbn.grade(exam, export("moodle", exam, (1, 1, 1, {"a": [typed]}))).scripts
    assert [mark.verdict for mark in script.marks.values()][:5] == ["review"] * 4 + ["exact"]


def test_a_graph_that_moodle_may_have_cut_short_is_not_called_wrong(run, tmp_path):
    folder, _ = make(tmp_path, "A -> C <- B\nask cpdag", variants=1)
    ((question,),) = in_moodle(folder)
    typed = "A -> C, B -> C", "A -> C <- B"
    work = [(student(n), [(question, [text])]) for n, text in enumerate(typed)]
    Path("export.csv").write_text(moodle.responses_report(work), "utf-8")
    scripts = symbn.grade(folder, "export.csv").scripts
    assert [script.marks["Q1"].verdict for script in scripts] == ["exact", "review"]


def test_moodle_in_another_language(exam, run):
    text = Path(export("moodle", exam, (1, 2, 1, {}))).read_text("utf-8")
    for old, new in ("Response ", "Réponse "), ("Right answer ", "Réponse correcte "):
        text = text.replace(old, new)
    for number in range(1, 6):
        text = text.replace(f"part {number}:", f"partie {number}\u00a0:")
    Path("export.csv").write_text(text, "utf-8")
    assert symbn.grade(exam, "export.csv").scripts[0].total == 12


def test_an_unfinished_attempt_gets_no_marks(exam, run):
    path = Path(export("moodle", exam, (1, 2, 1, {})))
    path.write_text(path.read_text("utf-8").replace("Finished", "In progress"), "utf-8")
    assert symbn.grade(exam, path).scripts[0].total is None


def test_right_answers_are_not_taken_for_responses(exam, run):
    path = Path(export("moodle", exam, (1, 2, 1, {})))
    path.write_text(path.read_text("utf-8").replace("Response ", "Right answer "), "utf-8")
    assert "no column has the responses" in run("grade", exam, path).stderr


def test_a_report_without_the_questions_says_what_to_download(exam, run):
    report = moodle.responses_report([(student(1), on_moodle(exam, 1, 1))], question_text=False)
    Path("export.csv").write_text(report, "utf-8")
    assert "with the question text" in run("grade", exam, "export.csv").stderr


def test_the_export_of_another_run_is_refused(exam, platform, run, tmp_path):
    other, _ = make(tmp_path, FIRST, SECOND, options=["--seed", 5], variants=1)
    result = run("grade", other, export(platform, exam, (1, 2, 2, {})))
    assert result.exit_code == 2 and "is problem 1 of this exam" in result.stderr


def test_one_problem_can_be_marked_by_itself(exam, platform):
    marks = symbn.grade(exam / "problem-2", export(platform, exam, (1, 2, 3, {})))
    assert (marks.scripts[0].variant, marks.scripts[0].total) == ("3", 1)


def test_lists_that_canvas_leaves_out(run, tmp_path):
    sheet = f"{TEST}ask P(D | T)\nask P(T)\nask P(D | U)"
    folder, _ = make(tmp_path, sheet, options=["--choices", 3])
    quiz = canvas.load(folder / "qti.zip")
    item = quiz.entries[0].questions[1]
    right = [next(at for at in range(3) if field.mark(at)[0]) for field in item.fields]
    report = canvas.student_analysis(quiz, [(student(1), [(item, [None, *right[1:]])])])
    Path("export.csv").write_text(report, "utf-8")
    (script,) = symbn.grade(folder, "export.csv").scripts
    assert [mark.verdict for mark in script.marks.values()] == ["blank", "exact", "exact"]
    assert in_canvas(folder)[0][0].kind == "multiple_dropdowns_question"


def imported(platform, path):
    """The totals by the students' numbers, as the gradebook takes them."""
    text = Path(path).read_text("utf-8")
    if platform == "moodle":
        return {
            int(who): own for who, own in moodle.import_grades(text, "ID number", "exam").items()
        }
    grades = canvas.import_grades(text, [student(number) for number in range(1, 5)])
    return {who - 70: own for who, own in grades["exam"].items()}


@pytest.mark.parametrize("gradebook", ["moodle", "canvas"])
def test_a_total_reaches_the_gradebook_once_all_is_marked(exam, platform, gradebook, run):
    attempts = (1, 1, 2, {}), (2, 2, 1, {"g": ["So."]}), (3, 1, 1, {}), (3, 2, 2, {})
    words = "grade", exam, export(platform, exam, *attempts)
    result = run(*words, "-o", "upload.csv", "--gradebook", gradebook)
    assert imported(gradebook, "upload.csv") == {1: 12, 2: None, 3: None}
    assert "review" not in Path("upload.csv").read_text("utf-8")
    assert "no total for" in result.stderr

    run(*words, "-o", "marks.csv", "--names")
    marks = Path("marks.csv")
    assert any("No. 2" in row.values() or "Student 2" in row.values() for row in rows(marks))
    marks.write_text(marks.read_text("utf-8").replace(",1,review,", ",1,2.5,"), "utf-8")
    run(*words, "-o", "upload.csv", "--gradebook", gradebook, "--reviewed", marks)
    assert imported(gradebook, "upload.csv") == {1: 12, 2: 14.5, 3: None}

    marks.write_text(marks.read_text("utf-8").replace(",1,2.5,", ",1,3.5,"), "utf-8")
    assert "no number of points from 0 to 3" in run(*words, "--reviewed", marks).stderr


def test_a_damaged_list_of_questions_is_one_error(run, tmp_path):
    folder, _ = make(tmp_path, f"{TEST}ask P(T)", variants=1)
    Path("class.csv").write_text("id,variant,Q1\n1,1,0.5\n", "utf-8")
    assert json.loads((folder / "platforms.json").read_text("utf-8"))["version"] == 1
    (folder / "platforms.json").write_text('{"questions": {"a": 1}}', "utf-8")
    assert "is damaged" in run("grade", folder, "class.csv").stderr


def test_responses_without_questions_are_refused_for_one_variant_too(run, tmp_path):
    folder, _ = make(tmp_path, f"{TEST}ask P(D | T) [exact]\nask P(T)", variants=1)
    work = [(own, ["0.5"]) for (own,) in in_moodle(folder)]
    for has_text, sheet, words in (False, folder, "question text"), (True, "sheet0.bn", "folder"):
        report = moodle.responses_report([(student(1), work)], question_text=has_text)
        Path("export.csv").write_text(report, "utf-8")
        result = run("grade", sheet, "export.csv")
        assert result.exit_code == 2 and words in result.stderr


def test_a_dash_for_the_grade_is_an_unfinished_attempt_in_any_language(exam, run):
    (row,) = rows(export("moodle", exam, (1, 2, 1, {})))
    with Path("export.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, (row | {"Status": "Offen", "Grade/10.00": "-"}).values()])
    assert symbn.grade(exam, "export.csv").scripts[0].total is None


def test_a_student_without_a_number_keeps_the_id_of_canvas(exam, run):
    path = Path(export("canvas", exam, *((number, 1, 1, {}) for number in range(1, 5))))
    path.write_text(path.read_text("utf-8").replace(",72,002,", ",72,,"), "utf-8")
    run("grade", exam, path, "-o", "upload.csv", "--gradebook", "canvas")
    assert imported("canvas", "upload.csv") == dict.fromkeys(range(1, 5), 12)


def test_a_state_with_a_less_than_sign_comes_back(run, tmp_path):
    sheet = 'Age: "<30", "30+"\nP(Age) = .7, .3\nask map(Age)\nask P(Age="30+")'
    folder, _ = make(tmp_path, sheet, variants=1)
    report = moodle.responses_report([(student(1), [(in_moodle(folder)[0][0], [0, "0.3"])])])
    Path("export.csv").write_text(report, "utf-8")
    assert symbn.grade(folder, "export.csv").scripts[0].total == 2
