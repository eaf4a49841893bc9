"""Every question of the worked examples goes to both platforms, and its right answer comes back."""

import csv
import shutil
from pathlib import Path

import pytest

import symbn
from symbn.asking.claims import split_claim
from symbn.formats import bn
from symbn.formats.registry import load_document
from tests.exams.sheets import make
from tests.platforms import canvas, moodle

EXAMPLES = Path(__file__).parents[2] / "worked_examples"
MODELS = [p.name for p in sorted(EXAMPLES.glob("*.bn")) if "\ncheck " in p.read_text("utf-8")]
STUDENT = {"first": "A", "last": "B", "idnumber": "1", "email": "", "name": "A B", "id": 1}
MOST_PARTS = 12


def sheet_of(name):
    document = load_document(EXAMPLES / name)
    places = (split_claim(o.place)[0] if o.kind == "check" else o.place for o in document.requests)
    questions = list(dict.fromkeys(place.content for place in places))[:MOST_PARTS]
    return bn.write(document.model) + "".join(f"\nask {question}" for question in questions)


def right_in_moodle(field):
    return field.right_response()


def right_in_canvas(field):
    if field.kind == "numerical":
        return str((field.answers[0].first + field.answers[0].second) / 2)
    right = [place for place, answer in enumerate(field.answers) if answer.right]
    return {"text": field.choices[0], "single": right[0], "multiple": right}[field.kind]


def responses(question, right, key):
    """A text is the key's answer to the part that the question names, or to the first."""
    if question.fields[0].kind == "essay":
        text = key.get(question.name.rpartition("part ")[2], key["Q1"])
        return [text.replace("<-", "←").replace("<=", "≤")]
    given = list(map(right, question.fields))
    assert question.mark(given) == pytest.approx(1), question.name
    return given


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_right_answers_earn_all_points(name, tmp_path):
    for path in (path for path in EXAMPLES.iterdir() if path.suffix in (".csv", ".bn")):
        shutil.copy(path, tmp_path)
    folder, _ = make(tmp_path, sheet_of(name), variants=1)
    with (folder / "key.csv").open(encoding="utf-8-sig", newline="") as file:
        key = {row["label"]: row["answer"].removeprefix("'") for row in csv.DictReader(file)}
    questions = [own for group in moodle.load(folder / "moodle.xml").values() for own in group]
    work = [(own, responses(own, right_in_moodle, key)) for own in questions]
    reports = [moodle.responses_report([(STUDENT, work)])]
    quiz = canvas.load(folder / "qti.zip")
    work = [(g.questions[0], responses(g.questions[0], right_in_canvas, key)) for g in quiz.entries]
    reports.append(canvas.student_analysis(quiz, [(STUDENT, work)]))
    for report in reports:
        (tmp_path / "export.csv").write_text(report, "utf-8")
        (script,) = symbn.grade(folder, tmp_path / "export.csv").scripts
        assert (script.feedback, script.review, script.total) == ("", [], len(key))
