"""The stand-in for Moodle behaves as Moodle's source and Moodle's own tests say."""

import csv
import io

import pytest

from tests.platforms import moodle

ADA = {"first": "Ada", "last": "Byron", "idnumber": "007", "email": "ada@example.org"}


def xml(kind, text, rest="", name="Q", files=""):
    return (
        f'<question type="{kind}"><name><text>{name}</text></name><questiontext format="html">'
        f"<text><![CDATA[{text}]]></text>{files}</questiontext>{rest}</question>"
    )


def answers(*pairs):
    return "".join(f'<answer fraction="{f}"><text>{text}</text></answer>' for text, f in pairs)


@pytest.fixture
def load(tmp_path):
    def load(*questions):
        category = '<question type="category"><category><text>top/A</text></category></question>'
        path = tmp_path / "quiz.xml"
        path.write_text(f"<quiz>{category}{''.join(questions)}</quiz>", encoding="utf-8")
        return moodle.load(path)["top/A"]

    return load


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("3x10^8", 3e8), ("3.00x10**-8", 3e-8), ("1.e-1", 0.1), (".2", 0.2), ("1,000.00", 1000)],
        *[("1 frogs", 1), ("1/3", 1), ("25%", 25), ("0,25", 25), ("frog", None), (". m", None)],
    ],
)
def test_a_response_is_the_number_it_starts_with(typed, value):
    assert moodle.read_number(typed)[0] == value


def test_the_first_matching_number_wins_and_a_star_takes_only_numbers(load):
    [question] = load(xml("cloze", "{:NM:=0.3:0.1#Yes~%33.5%0.3:0.2#Near~*#No}"))
    marks = [question.fields[0].mark(typed) for typed in ("0.4", "0.5", "9", "frog", None)]
    assert marks == [(1, "Yes"), (0.335, "Near"), (0, "No"), (0, ""), (0, "")]


def test_a_cloze_is_weighted_and_summarised(load):
    text = "<p>The {1:SA:=Ow*} and <b>the</b> {3:MCV:Dog~=Cat}.</p>"
    [question] = load(xml("cloze", text, "<defaultgrade>9</defaultgrade>"))
    assert question.points == 4
    assert question.summary == "The _____ and THE {Dog; Cat}."
    assert [question.mark(given) for given in (["owl", None], ["Goat", 1], None)] == [0.25, 0.75, 0]


@pytest.mark.parametrize(
    ("body", "fraction"),
    [("=a~=b~c", 0), ("=a~=b~%0%c", 0), ("=a~=b~%0.0%c", 0.5), ("%30%a~%10%b~%-25%c", 0.5)],
)
def test_a_wrong_tick_cancels_a_right_one_unless_percents_are_given(load, body, fraction):
    [question] = load(xml("cloze", f"{{1:MR:{body}}}"))
    assert question.mark([[0, 2]]) == pytest.approx(fraction)


def test_escapes_in_a_cloze(load):
    body = r"==a&amp;\#126;&amp;lt;b\}#\(\frac{1\}{2\}\) #1~%0%x\~y\##&lt;gone&gt;"
    [question] = load(xml("cloze", f"&#123;1:SA:=x&#125; {{1:MCV:{body}}}"))
    [field] = question.fields
    assert field.choices == ["=a~<b}", r"x\~y#"]
    assert [field.mark(0), field.mark(1)] == [(1, r"\(\frac{1}{2}\) #1"), (0, "")]


def test_tags_between_braces_break_beside_tex():
    assert moodle.seen("{<i>A</i>}") == "{A}"
    assert moodle.seen(r"{<i>A</i>} \(x\)") == r"{<i>A</i>} \(x\)"


def test_grades_snap_to_the_list_and_pictures_are_read(load):
    rest = "<single>false</single>" + answers(("a", 33.333), ("b", 66.667), ("c", -100))
    file = '<file name="a b.png" encoding="base64">aGk=</file>'
    text = '<img src="@@PLUGINFILE@@/a%20b.png" alt="net">'
    [question] = load(xml("multichoice", text, rest, files=file))
    assert (question.files, question.summary) == ({"a b.png": b"hi"}, "[net]: a; b; c")
    assert [question.mark([ticks]) for ticks in ([0], [0, 2])] == [0.3333333, 0]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (xml("multichoice", "", answers(("a", 100), ("b", 33.33))), "not on Moodle's list"),
        (xml("multichoice", "", "<single>0</single>" + answers(("a", 50), ("b", 0))), "add up"),
        (xml("truefalse", "", answers(("yes", 100), ("no", 0))), "true and false"),
        (xml("cloze", "{1.5:NM:=1}"), "no embedded answer"),
        (xml("cloze", "{1:MULTIRESPONSE_V:=a~b}"), "no embedded answer"),
        (xml("cloze", "{1:NM:=1/3}"), "not a number"),
        (xml("cloze", "{1:NM:%50%1}"), "100%"),
        (xml("cloze", "{1:MC:=a}"), "too few"),
        (xml("cloze", "{1:MC:=a&#126;~b}"), "versions differ"),
        (xml("cloze", "{#1} {1:NM:=1}"), "holds a"),
        (xml("essay", "", name=""), "name"),
        (xml("essay", '<img src="@@PLUGINFILE@@/a.png">'), "not embedded"),
        ("<question>", "not XML"),
    ],
)
def test_rejections(load, question, message):
    with pytest.raises(moodle.Rejected, match=message):
        load(question)


def test_the_responses_report(load):
    questions = load(
        xml("description", "Read this."),
        xml("numerical", "<p>Is x&lt;1?</p>", answers(("0.50", 100))),
        xml("truefalse", "So?", answers(("false", 0), ("true", 100))),
        xml("cloze", "{1:MR:=a~=b~c} {1:NM:=2}"),
        xml("essay", "Why?"),
    )
    work = list(zip(questions, [[], ["-0.5"], [1], [[1, 0], None], [None]], strict=True))
    report = moodle.responses_report([(ADA, work)], right_answer=True)
    header, row = csv.reader(io.StringIO(report))
    assert header[0] == "\ufeffLast name"
    assert header[8:12] == ["Grade/10.00", "Question 1", "Response 1", "Right answer 1"]
    assert row[8:] == [
        "2.00",
        *["Is x", "'-0.5", "0.5"],
        *["So?", "False", "True"],
        *["{a; b; c} _____", "part 1: a; b; part 2:", "part 1: a; b; part 2: 2"],
        *["Why?", "-", "-"],
    ]


def test_the_grade_import():
    text = "\ufeffID,Exam\r\n007, 7.5\r\n8,-\r\n9,\r\n"
    assert moodle.import_grades(text, "ID", "Exam") == {"007": 7.5, "8": None, "9": None}


@pytest.mark.parametrize("row", ["7,3/4", '7,"7,5"', "7,-1", "7,nan", ",1", "7,1,2"])
def test_one_bad_row_stops_the_grade_import(row):
    with pytest.raises(moodle.Rejected):
        moodle.import_grades(f"ID,Exam\n1,1\n{row}\n", "ID", "Exam")
