"""The stand-in for Canvas behaves as Canvas's source and specs say."""

import csv
import io
import zipfile
from html import escape

import pytest

from tests.platforms import canvas

BOX = '<response_str ident="r"><render_fib fibtype="Decimal"/></response_str>'
SET = '<setvar action="Set" varname="SCORE">100</setvar>'
ADD = '<setvar action="Add" varname="SCORE">50</setvar>'
ANN = {"name": "Ann", "id": 1, "sis_id": "s1", "section": "A"}
BOB = {"name": "Bob", "id": 2, "sis_id": "s2", "section": "A"}


def text(content, kind="html"):
    return f'<material><mattext texttype="text/{kind}">{escape(content)}</mattext></material>'


def var(value, test="equal", response="r"):
    return f'<var{test} respident="{response}">{value}</var{test}>'


def when(test, then=SET):
    return f"<respcondition><conditionvar>{test}</conditionvar>{then}</respcondition>"


def menu(ident, labels, cardinality="Single"):
    body = "".join(
        f'<response_label ident="{key}">{text(label, "plain")}</response_label>'
        for key, label in labels.items()
    )
    head = f'<response_lid ident="{ident}" rcardinality="{cardinality}">'
    return f"{head}{text(ident)}<render_choice>{body}</render_choice></response_lid>"


def item(kind, html="Q", response="", conditions="", feedback=(), ident="i"):
    notes = "".join(
        f'<itemfeedback ident="{key}"><flow_mat>{text(note)}</flow_mat></itemfeedback>'
        for key, note in dict(feedback).items()
    )
    return (
        f'<item ident="{ident}" title="{ident}"><itemmetadata><qtimetadata><qtimetadatafield>'
        f"<fieldlabel>question_type</fieldlabel><fieldentry>{kind}_question</fieldentry>"
        f"</qtimetadatafield></qtimetadata></itemmetadata><presentation>{text(html)}{response}"
        '</presentation><resprocessing><outcomes><decvar varname="SCORE"/></outcomes>'
        f"{conditions}</resprocessing>{notes}</item>"
    )


def load(body):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        listing = '<resources><resource><file href="p/a.png"/></resource></resources>'
        package.writestr("imsmanifest.xml", f"<manifest>{listing}</manifest>")
        package.writestr("p/a.png", "")
        package.writestr("p/unlisted.png", "")
        exam = f'<assessment ident="q" title="T"><section ident="s">{body}</section></assessment>'
        package.writestr("q.xml", f"<questestinterop>{exam}</questestinterop>")
    return canvas.load(data)


def question(*args, **options):
    return load(item(*args, **options)).entries[0].questions[0]


def between(low, high):
    return var(low, "gte") + var(high, "lte")


def around(value, low, high, test="gte"):
    return f"<or>{var(value)}<and>{var(low, test)}{var(high, 'lte')}</and></or>"


@pytest.mark.parametrize(
    ("test", "typed", "mark"),
    [
        (between(3, -3), "-2.5", 1),
        (between(2.5, 3.5), "2.5", 1),
        (between(2.5, 3.5), "2.49", 0),
        (between(-1, 1), "1/3", 0),
        (between(-1, 1), None, 0),
        (between("1e-5", "3e-5"), "0.00002", 0),
        (around(-11.7, -11.72, -11.68), "-11.72", 1),
        (around(1, 0, 1.1), "0.5", 0),
        (around("0.0000123", "0.00001225", "0.00001235", "gt"), "0.00001239", 1),
        (around("0.0000123", "0.00001225", "0.00001235", "gt"), "0.00001229", 0),
    ],
)
def test_numbers(test, typed, mark):
    assert question("numerical", "Q", BOX, when(test)).mark([typed]) == mark


def test_a_listed_mistake_earns_full_points():
    mistake = when(between(5, 6), '<displayfeedback linkrefid="2_fb"/>')
    asked = question("numerical", "Q", BOX, when(between(1, 2)) + mistake, {"2_fb": "No"})
    assert asked.fields[0].mark("5.5") == (1, "No")
    blank = menu("response_a", {1: "Red", 2: "Blue"})
    asked = question("fill_in_multiple_blanks", "[a]", blank, when(var(1, response="response_a")))
    assert asked.mark([" BLUE "]) == 1


def test_a_wrong_tick_cancels_a_right_one():
    key = when(f"<and>{var(1)}{var(2)}<not>{var(3)}</not></and>")
    asked = question("multiple_answers", "Q", menu("r", {1: "a", 2: "b", 3: "c"}, "Multiple"), key)
    assert [asked.mark([ticks]) for ticks in ([0, 1], [0], [0, 1, 2], [2])] == [1, 0.5, 0.5, 0]


def test_true_comes_first_and_feedback_goes_by_ident():
    notes = {"1_fb": "Own", "general_fb": "<p>All</p>", "general_incorrect_fb": "Wrong"}
    asked = question("true_false", "Q", menu("r", {1: "false", 2: "true"}), when(var(2)), notes)
    assert asked.fields[0].choices == ["True", "False"]
    assert asked.fields[0].mark(1) == (0, "Own")
    assert (asked.general_feedback, asked.incorrect_feedback) == ("All", "Wrong")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (item("text_only", '<img src="p/unlisted.png">'), "missing"),
        (item("text_only", '<img src="data:image/png;base64,AA">'), "missing"),
        (item("text_only", "<svg></svg>"), "removed"),
        (item("text_only", "x" * 16385), "too long"),
        (item("essay", "Q", BOX, feedback={"general_fb": "<p>a &lt; b</p>"}), "entities"),
        (item("numerical", "Q", BOX, when(var(1))), "dropped"),
        (item("multiple_choice", "Q", menu("r", {1: "a"}), when(var(1)) + when(var(1), "")), "no"),
        (item("multiple_dropdowns", "[r]", menu("r", {1: "a"}), when(var(1))), "no right"),
        (item("fill_in_multiple_blanks", "[b]", menu("r", {1: "a"})), "not once"),
        (item("fill_in_multiple_blanks", "[0, 1) [r]", menu("r", {1: "a"})), "open bracket"),
    ],
    ids=lambda value: value[:12],
)
def test_rejections(body, message):
    with pytest.raises(canvas.Rejected, match=message):
        load(body)


def test_report():
    menus = menu("a", {1: "x"}) + menu("b", {2: "y, z"})
    key = when(var(1, response="a"), ADD) + when(var(2, response="b"), ADD)
    quiz = load(
        "<section><selection_ordering><selection><selection_number>1</selection_number>"
        "<selection_extension><points_per_item>2</points_per_item></selection_extension>"
        "</selection></selection_ordering>"
        + item("numerical", "One", BOX, when(between(0, 1)), ident="one")
        + item("numerical", "Two", BOX, when(between(0, 1)), ident="two")
        + "</section>"
        + item("multiple_dropdowns", '<p>1 &lt; 2</p><img src="p/a.png">[a][b]', menus, key)
    )
    (one, two), (last,) = (group.questions for group in quiz.entries)
    attempts = [(ANN, [(one, ["0.03125"]), (last, [None, 0])]), (BOB, [(two, [None])])]
    head, bob, ann = csv.reader(io.StringIO(canvas.student_analysis(quiz, attempts)))
    assert head[8:14] == ["5003: 1  2[a][b]", "1.0", "5002: Two", "2.0", "5001: One", "2.0"]
    assert bob[8:] == ["", "0.0", "", "0.0", "", "", "0", "2", "0.0"]
    assert ann[8:] == ["y\\, z", "0.5", "", "", "0.0313", "2.0", "2", "0", "2.5"]


def test_gradebook():
    table = (
        "\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;Exam (7);Exam Final Score\n"
        "  Points Possible;;;;;10;\n;;s1;;;7,5;1\nBob;;;;;;1\n"
    )
    assert canvas.import_grades(table, [ANN, BOB]) == {"Exam": {1: 7.5, 2: None}}
    with pytest.raises(canvas.Rejected, match="header"):
        canvas.import_grades("Student,ID,SIS User ID,Section,Exam\n", [ANN])
    with pytest.raises(canvas.Rejected, match="no student"):
        canvas.import_grades("Student,ID,Section,Exam\nEve,9,,1\n", [ANN])
